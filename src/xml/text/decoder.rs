//! Decodes one value, and repairs what XML does not allow in it.

use std::ops::Range;

pub use super::unescape::Mode;
use super::unescape::copy_prefix;
use crate::input::{Interrupt, Limits, Repair, View, WarningBuffer};
use crate::value::html;
use crate::value::reference::{self, Reference};
use crate::xml::entities::Entities;
use crate::xml::tokenizer::{
    CDATA_END, CDATA_END_FINDER, CDATA_START, LenientToken, SectionKind, TagKind, Tokenizer,
    measure_cdata_start,
};

/// What is left of a `]]>` that was misspelt.
const MALFORMED_CDATA_ENDS: [&str; 5] = ["]] >", "] ]>", "]]&gt;", "]]", "]>"];

pub struct Decoder<'a> {
    pub(in crate::xml) source: &'a str,
    pub(in crate::xml) entities: &'a Entities,
    pub(in crate::xml) scratch: &'a mut Vec<u8>,
    pub(in crate::xml) output: &'a mut String,
    pub(in crate::xml) warnings: &'a mut WarningBuffer,
    pub(in crate::xml) limits: &'a mut Limits,
}

/// The state of a value that holds more than the vector copy handles.
struct ValueState<'a> {
    /// The source up to the end of the value.
    view: View<'a>,
    tokenizer: Tokenizer,
    mode: Mode,
    /// How many kept tags are open.
    depth: usize,
}

impl ValueState<'_> {
    fn keeps_markup(&self) -> bool {
        matches!(self.mode, Mode::Markup | Mode::WellFormedMarkup)
    }
}

impl Decoder<'_> {
    /// Decodes a `range` whose repairs have been reported, and whose entities have been charged.
    pub fn decode_again(
        source: &str,
        range: Range<usize>,
        mode: Mode,
        entities: &Entities,
    ) -> String {
        let mut output = String::with_capacity(range.len());
        let mut decoder = Decoder {
            source,
            entities,
            scratch: &mut Vec::new(),
            output: &mut output,
            warnings: &mut WarningBuffer::default(),
            limits: &mut Limits::unlimited(),
        };
        // The same text was decoded within the limits before.
        let _ = decoder.decode(range, mode);
        output
    }

    /// Appends the text of `range` to the output.
    #[inline]
    pub fn decode(&mut self, range: Range<usize>, mode: Mode) -> Result<(), Interrupt> {
        let index = self.copy_text(range.clone(), mode);
        if index == range.end {
            Ok(())
        } else {
            self.decode_rest(index..range.end, mode)
        }
    }

    fn decode_rest(&mut self, range: Range<usize>, mode: Mode) -> Result<(), Interrupt> {
        let view = View::from_complete_text(&self.source[..range.end]);
        let mut state = ValueState {
            view,
            tokenizer: Tokenizer::new(true),
            mode,
            depth: 0,
        };
        let mut index = range.start;
        while index < range.end {
            let next = match view.bytes()[index] {
                b'&' => self.decode_reference(index, &state)?,
                b'<' => self.decode_markup(index, &mut state)?,
                _ => self.decode_square_brackets(index, &state),
            };
            index = self.copy_text(next..range.end, mode);
        }
        Ok(())
    }

    /// Copies up to the first `&`, `<` or `]` that needs attention in `mode`, and returns its index.
    /// Line ends and whitespace are normalised as in XML 1.0, sections 2.11 and 3.3.3.
    fn copy_text(&mut self, range: Range<usize>, mode: Mode) -> usize {
        let mut index = range.start;
        loop {
            index = copy_prefix(
                self.source,
                index..range.end,
                mode,
                self.scratch,
                self.output,
            );
            let rest = &self.source[index..range.end];
            let Some(character) = rest.chars().next() else {
                return index;
            };
            match character {
                '&' | '<' | ']' => return index,
                '\r' if rest.starts_with("\r\n") => {}
                '\r' | '\n' | '\t' if mode == Mode::Attribute => self.output.push(' '),
                '\r' => self.output.push('\n'),
                '\0'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}' => {
                    if matches!(character, '\u{B}' | '\u{C}') {
                        self.output.push(' ');
                    }
                    self.warnings
                        .add(index, Repair::ControlCharacter { character });
                }
                _ => self.output.push(character),
            }
            index += character.len_utf8();
        }
    }

    /// Decodes the `&` at `start`, and returns the index after its reference.
    fn decode_reference(
        &mut self,
        start: usize,
        state: &ValueState<'_>,
    ) -> Result<usize, Interrupt> {
        let Some((parsed, length)) = reference::read(&state.view.text()[start..]) else {
            self.warnings.add(start, Repair::BareAmpersand);
            self.output.push('&');
            return Ok(start + 1);
        };
        let reference = &self.source[start..start + length];
        match parsed {
            Reference::Char(character) => {
                if reference.starts_with("&#X") {
                    self.warnings
                        .add(start, Repair::UppercaseHexReference { reference });
                }
                if state.keeps_markup() {
                    self.output.push_str(reference);
                } else {
                    self.output.push(character);
                }
            }
            Reference::Misnumbered(character) => {
                self.warnings
                    .add(start, Repair::MisnumberedReference { reference });
                self.output.push(character);
            }
            Reference::Forbidden(replacement) => {
                self.warnings
                    .add(start, Repair::ForbiddenReference { reference });
                self.output.push_str(replacement);
            }
            Reference::Named(name) => self.decode_entity(start, reference, name, state)?,
        }
        Ok(start + length)
    }

    fn decode_entity(
        &mut self,
        start: usize,
        reference: &str,
        name: &str,
        state: &ValueState<'_>,
    ) -> Result<(), Interrupt> {
        let output_start = self.output.len();
        if self
            .entities
            .expand(name, start, self.output, self.limits)?
        {
            let text = self.output.split_off(output_start);
            match state.mode {
                Mode::Text | Mode::Cdata => self.output.push_str(&text),
                Mode::Attribute => self.output.push_str(&text.replace(['\n', '\t'], " ")),
                Mode::Markup | Mode::WellFormedMarkup => self
                    .output
                    .push_str(&html_escape::encode_quoted_attribute(&text)),
            }
        } else if let Some(text) = reference::html_entity(name) {
            if !self.entities.has_external_dtd() {
                self.warnings.add(start, Repair::HtmlEntity { reference });
            }
            self.output.push_str(if state.keeps_markup() {
                reference
            } else {
                text
            });
        } else {
            self.warnings
                .add(start, Repair::UndeclaredEntity { reference });
            self.output.push_str(reference);
        }
        Ok(())
    }

    /// Decodes the `<` at `start`, and returns the index at which text continues.
    fn decode_markup(
        &mut self,
        start: usize,
        state: &mut ValueState<'_>,
    ) -> Result<usize, Interrupt> {
        let rest = &state.view.bytes()[start..];
        if let Some(length) = measure_cdata_start(rest) {
            return Ok(self.decode_cdata(start..start + length, state));
        }
        let token = state.tokenizer.read_lenient_token(state.view, start)?;
        if let LenientToken::SectionStart(kind) = token
            && let Some(section) = state.tokenizer.read_section(state.view, kind, start)?
        {
            if state.keeps_markup() && kind == SectionKind::Comment {
                self.copy_text(start..section.end(), Mode::Cdata);
            }
            return Ok(section.end());
        }
        match token {
            LenientToken::Tag(tag) if state.keeps_markup() => {
                match tag.kind() {
                    TagKind::Start => state.depth += 1,
                    TagKind::Empty => {}
                    TagKind::End => state.depth = state.depth.saturating_sub(1),
                }
                self.output.push('<');
            }
            _ => {
                self.warnings.add(start, Repair::BareLessThan);
                let needs_escaping =
                    state.keeps_markup() && !rest.starts_with(b"<![") && !rest.starts_with(b"<!D");
                self.output
                    .push_str(if needs_escaping { "&lt;" } else { "<" });
            }
        }
        Ok(start + 1)
    }

    /// Decodes the CDATA section that begins with `delimiter`, and returns the index after it. It
    /// ends at its terminator, or else with the value.
    fn decode_cdata(&mut self, delimiter: Range<usize>, state: &ValueState<'_>) -> usize {
        let rest = &state.view.text()[delimiter.end..];
        let mut repair =
            (&self.source[delimiter.clone()] != CDATA_START).then_some(Repair::MalformedCdataStart);
        let (body_end, end) = match CDATA_END_FINDER.find(rest.as_bytes()) {
            Some(terminator) if state.depth > 0 => (terminator, terminator + CDATA_END.len()),
            Some(terminator) => {
                let (body_end, end) = find_last_terminator(rest, terminator);
                if end > terminator + CDATA_END.len() {
                    repair = Some(Repair::CdataEndInCdata);
                }
                (body_end, end)
            }
            None => {
                repair = Some(Repair::UnterminatedCdata);
                let text = rest.trim_ascii_end();
                let body = MALFORMED_CDATA_ENDS
                    .iter()
                    .find_map(|end| text.strip_suffix(end))
                    .unwrap_or(text);
                (body.len(), rest.len())
            }
        };
        if let Some(repair) = repair {
            self.warnings.add(delimiter.start, repair);
        }
        let is_wrapped_twice =
            end > body_end + CDATA_END.len() && rest[..body_end].starts_with(CDATA_START);
        let body_start = if is_wrapped_twice {
            CDATA_START.len()
        } else {
            0
        };
        let output_start = self.output.len();
        self.copy_text(
            delimiter.end + body_start..delimiter.end + body_end,
            Mode::Cdata,
        );
        // Beside tags, a section holds HTML. Inside a tag, it is that element's text.
        if state.depth > 0 {
            let text = self.output.split_off(output_start);
            self.output.push_str(&html::escape(&text));
        }
        delimiter.end + end
    }

    /// Copies the run of `]` at `start`, and returns the index after it. A `]]>` that ends the value is dropped.
    fn decode_square_brackets(&mut self, start: usize, state: &ValueState<'_>) -> usize {
        let view = state.view;
        let end = start
            + view.bytes()[start..]
                .iter()
                .take_while(|byte| **byte == b']')
                .count();
        let is_terminator = end - start >= 2 && view.bytes().get(end) == Some(&b'>');
        let ends_value = is_terminator && view.skip_whitespace(end + 1) == view.len();
        if ends_value || is_terminator && state.mode == Mode::Text {
            self.warnings.add(end - 2, Repair::StrayCdataEnd);
        }
        if ends_value {
            self.output.push_str(&self.source[start..end - 2]);
            return end + 1;
        }
        self.output.push_str(&self.source[start..end]);
        end
    }
}

/// A `]]>` that ends nothing shows that the one at `first_terminator` was meant as text. Returns the end of
/// the body, and the index after the last terminator before the next section. A doubled terminator is dropped.
fn find_last_terminator(text: &str, first_terminator: usize) -> (usize, usize) {
    let search_start = first_terminator + CDATA_END.len();
    let mut body_end = first_terminator;
    let mut end = search_start;
    for distance in memchr::memchr2_iter(b']', b'<', &text.as_bytes()[search_start..]) {
        let index = search_start + distance;
        if SectionKind::detect(&text.as_bytes()[index..]).is_some() {
            break;
        }
        if text[index..].starts_with(CDATA_END) {
            let is_doubled = index == end && body_end + CDATA_END.len() == end;
            if !is_doubled {
                body_end = index;
            }
            end = index + CDATA_END.len();
        }
    }
    (body_end, end)
}
