//! Bytes to text: this module chooses the encoding, and `encoding_rs` decodes.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::encoding::{DetectedEncoding, detect_encoding};

use super::locator::Locator;
use super::repair::Repair;
use crate::options::Options;

/// How far into the input the XML declaration may begin.
const MAX_DECLARATION_OFFSET: usize = 4096;
/// `encoding_rs` touches every page of a string's unused capacity. Above this capacity, text goes through a scratch string.
const MAX_DIRECT_CAPACITY: usize = 256 << 10;

pub struct Decoder {
    option_label: Option<String>,
    http_label: Option<String>,
    /// The first bytes, held until the encoding is known.
    held_bytes: Vec<u8>,
    state: State,
    detected_encoding: Option<&'static Encoding>,
    label_problem: Option<LabelProblem>,
}

enum State {
    /// The encoding is not chosen yet.
    Initial,
    Decoding(encoding_rs::Decoder),
    /// The input has ended, or has so far been decoded by the caller.
    Idle,
}

struct EncodingChoice {
    encoding: &'static Encoding,
    bom_length: usize,
    /// The input itself gave the encoding, or nothing did.
    is_detected: bool,
    label_problem: Option<LabelProblem>,
}

pub enum LabelProblem {
    Unknown(String),
    /// The HTTP charset, which the declaration contradicts.
    Conflict(&'static Encoding),
}

impl LabelProblem {
    pub fn to_repair(&self, used: &'static Encoding) -> Repair<'_> {
        let used = used.name();
        match self {
            Self::Unknown(label) => Repair::UnknownEncoding { label, used },
            Self::Conflict(served) => Repair::ConflictingEncodings {
                served: served.name(),
                used,
            },
        }
    }
}

impl Decoder {
    pub fn new(options: &Options) -> Self {
        Self {
            option_label: options.charset.clone(),
            http_label: options.http_charset.clone(),
            held_bytes: Vec::new(),
            state: State::Initial,
            detected_encoding: None,
            label_problem: None,
        }
    }

    /// Prepares for the first byte of the input again.
    pub fn reset(&mut self) {
        self.state = State::Initial;
    }

    /// Prepares for bytes from the middle of an input, starting at a character boundary.
    pub fn restart(&mut self, encoding: &'static Encoding) {
        self.state = State::Decoding(encoding.new_decoder_without_bom_handling());
    }

    pub fn has_encoding(&self) -> bool {
        !matches!(self.state, State::Initial)
    }

    /// The encoding, unless the caller or an HTTP header chose it.
    pub fn detected_encoding(&self) -> Option<&'static Encoding> {
        self.detected_encoding
    }

    #[inline]
    pub fn has_label_problem(&self) -> bool {
        self.label_problem.is_some()
    }

    pub fn take_label_problem(&mut self) -> Option<LabelProblem> {
        self.label_problem.take()
    }

    /// Returns the whole input as text, if decoding would not change it.
    pub fn borrow_as_text<'a>(&mut self, bytes: &'a [u8]) -> Option<&'a str> {
        let choice = self.choose_encoding(bytes, true)?;
        if choice.encoding != UTF_8 || choice.label_problem.is_some() {
            return None;
        }
        let text = simdutf8::basic::from_utf8(bytes).ok()?;
        self.detected_encoding = choice.is_detected.then_some(UTF_8);
        Some(text)
    }

    /// Appends to `output` text that the caller has decoded.
    pub fn append_text(&mut self, text: &str, output: &mut String, locator: &mut Locator) {
        if !self.held_bytes.is_empty() {
            self.decode(&[], true, output, locator);
        }
        output.push_str(self.strip_bom(text, locator));
    }

    /// Returns decoded text without the byte order mark that the input may begin with.
    pub fn strip_bom<'a>(&mut self, text: &'a str, locator: &mut Locator) -> &'a str {
        if self.has_encoding() || text.is_empty() {
            return text;
        }
        self.state = State::Idle;
        let stripped = text.trim_prefix('\u{FEFF}');
        locator.set_encoding(UTF_8, text.len() - stripped.len());
        stripped
    }

    /// Appends the text of `bytes` to `output`.
    pub fn decode(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        output: &mut String,
        locator: &mut Locator,
    ) {
        match self.state {
            State::Decoding(_) => return self.decode_chunk(bytes, is_last, output, locator),
            State::Idle if bytes.is_empty() => return,
            State::Idle | State::Initial => {}
        }
        let mut held_bytes = std::mem::take(&mut self.held_bytes);
        let mut bytes = bytes;
        if !held_bytes.is_empty() {
            held_bytes.extend_from_slice(bytes);
            bytes = &held_bytes;
        }
        let Some(choice) = self.choose_encoding(bytes, is_last) else {
            self.held_bytes = bytes.to_vec();
            return;
        };
        locator.set_encoding(choice.encoding, choice.bom_length);
        self.restart(choice.encoding);
        self.detected_encoding = choice.is_detected.then_some(choice.encoding);
        self.label_problem = choice.label_problem;
        self.decode_chunk(&bytes[choice.bom_length..], is_last, output, locator);
    }

    fn decode_chunk(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        output: &mut String,
        locator: &mut Locator,
    ) {
        let State::Decoding(decoder) = &mut self.state else {
            return;
        };
        locator.add_source(bytes);
        let capacity = if decoder.encoding() == UTF_8 {
            bytes.len() + 4
        } else {
            decoder
                .max_utf8_buffer_length(bytes.len())
                .unwrap_or(bytes.len())
        };
        output.reserve(capacity);
        if output.capacity() - output.len() <= MAX_DIRECT_CAPACITY.max(capacity) {
            decode_with_replacement(decoder, bytes, is_last, output, 0, locator);
        } else {
            let mut scratch = String::with_capacity(capacity);
            decode_with_replacement(decoder, bytes, is_last, &mut scratch, output.len(), locator);
            output.push_str(&scratch);
        }
        if is_last {
            self.state = State::Idle;
        }
    }

    /// Returns `None` if the choice needs more bytes.
    ///
    /// The byte order mark wins, then the option, the declaration and the HTTP charset. RFC 7303 puts
    /// HTTP before the declaration, but a server's default is wrong more often.
    fn choose_encoding(&self, bytes: &[u8], is_last: bool) -> Option<EncodingChoice> {
        let choose = |encoding, bom_length, is_detected| {
            Some(EncodingChoice {
                encoding,
                bom_length,
                is_detected,
                label_problem: None,
            })
        };
        if bytes.len() < 4 && !is_last {
            return None;
        }
        let option_encoding = self.option_label.as_deref().and_then(look_up_label);
        if let Some((encoding, bom_length)) = Encoding::for_bom(bytes) {
            return choose(encoding, bom_length, option_encoding.is_none());
        }
        if let Some(encoding) = option_encoding {
            return choose(encoding, 0, false);
        }
        let label = match detect_encoding(bytes) {
            Some(DetectedEncoding::Utf16LeLike) => return choose(UTF_16LE, 0, true),
            Some(DetectedEncoding::Utf16BeLike) => return choose(UTF_16BE, 0, true),
            _ => find_declared_label(bytes, is_last)?,
        };
        let declared = label.and_then(look_up_declared_label);
        let http_label = self.http_label.as_deref().filter(|_| !is_json(bytes));
        let served = http_label.and_then(look_up_label);
        let encoding = declared.or(served).unwrap_or(UTF_8);
        let unknown_label = match declared {
            Some(_) => self.option_label.as_deref(),
            None => self
                .option_label
                .as_deref()
                .or(label)
                .or(http_label.filter(|_| served.is_none())),
        };
        let label_problem = match unknown_label {
            Some(label) => Some(LabelProblem::Unknown(label.to_owned())),
            None => served
                .filter(|served| *served != encoding)
                .map(LabelProblem::Conflict),
        };
        let is_detected = declared.is_some() || served.is_none();
        Some(EncodingChoice {
            encoding,
            bom_length: 0,
            is_detected,
            label_problem,
        })
    }
}

/// `output` begins at `output_index` in the input's buffer.
fn decode_with_replacement(
    decoder: &mut encoding_rs::Decoder,
    mut bytes: &[u8],
    is_last: bool,
    output: &mut String,
    output_index: usize,
    locator: &mut Locator,
) {
    loop {
        let (result, read_count) =
            decoder.decode_to_string_without_replacement(bytes, output, is_last);
        bytes = &bytes[read_count..];
        match result {
            DecoderResult::InputEmpty => return,
            DecoderResult::OutputFull => output.reserve(bytes.len() + 4),
            DecoderResult::Malformed(source_length, _) => {
                locator.add_replacement(output_index + output.len(), source_length);
                output.push(char::REPLACEMENT_CHARACTER);
            }
        }
    }
}

fn is_json(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"{")
}

fn look_up_label(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
fn look_up_declared_label(label: &str) -> Option<&'static Encoding> {
    if label.eq_ignore_ascii_case("utf-8") {
        return Some(UTF_8);
    }
    look_up_label(label).map(Encoding::output_encoding)
}

/// Whether `bytes` begin with the XML declaration that most feeds have, which then needs no parsing.
#[inline]
pub fn starts_with_usual_declaration(bytes: &[u8]) -> bool {
    bytes.starts_with(br#"<?xml version="1.0" encoding="UTF-8"?>"#)
        || bytes.starts_with(br#"<?xml version="1.0" encoding="utf-8"?>"#)
}

/// Returns the encoding that an XML declaration names. UTF-16 counts as UTF-8.
pub fn find_declared_encoding(declaration: &str) -> Option<&'static Encoding> {
    find_label(declaration.as_bytes()).and_then(look_up_declared_label)
}

/// Returns the label in the XML declaration, which may follow junk but not the root element.
/// The outer `None` means that more bytes are needed.
fn find_declared_label(bytes: &[u8], is_last: bool) -> Option<Option<&str>> {
    let not_found = (is_last || bytes.len() >= MAX_DECLARATION_OFFSET).then_some(None);
    let bytes = &bytes[..bytes.len().min(MAX_DECLARATION_OFFSET)];
    if starts_with_usual_declaration(bytes) {
        return Some(Some("utf-8"));
    }
    if is_json(bytes) {
        return Some(None);
    }
    for tag_start in memchr::memchr_iter(b'<', bytes) {
        let rest = &bytes[tag_start + 1..];
        let Some(length) = memchr::memchr2(b'>', b'<', rest) else {
            return not_found;
        };
        let tag = &rest[..length];
        let starts_with = |word: &[u8]| {
            tag.get(..word.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        if starts_with(b"?xml") && tag.get(4).is_some_and(u8::is_ascii_whitespace) {
            return Some(find_label(tag));
        }
        if starts_with(b"rss") || starts_with(b"feed") || starts_with(b"rdf:") {
            return Some(None);
        }
    }
    not_found
}

/// Words are separated by any byte that no label has, so wrong quotes do no harm.
fn find_label(declaration: &[u8]) -> Option<&str> {
    let mut words = declaration
        .split(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'-' | b'_' | b'.' | b':'))
        .filter(|word| !word.is_empty());
    words.find(|word| word.eq_ignore_ascii_case(b"encoding"))?;
    let label = std::str::from_utf8(words.next()?).ok()?;
    (label != "standalone").then_some(label)
}
