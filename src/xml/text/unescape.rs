//! Copies text with vector instructions, as far as it has only XML's own references and CRLF line ends.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use crate::value::block::{
    BLOCK_BYTES, Block, Suspects, build_low_mask, find_first_bit, get_array,
};
use crate::value::reference;

/// Long text is decoded in chunks of this size, which stay in the processor's cache.
const CHUNK_BYTES: usize = 4 << 10;
/// Most feeds decode nothing longer than this, so the scratch buffer starts at this size.
const SHORT_CHUNK_BYTES: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// An element's text.
    Text,
    /// An attribute value, whose whitespace is normalised.
    Attribute,
    /// The body of a CDATA section.
    Cdata,
    /// Keeps tags and references as written, so that escaped text never becomes a live tag.
    Markup,
    /// As `Markup`, where every `<` is known to begin a tag.
    WellFormedMarkup,
}

/// Appends as much of the `range` of `source` as it can to `output`, and returns the index at which it stopped.
#[inline]
pub fn copy_prefix(
    source: &str,
    range: Range<usize>,
    mode: Mode,
    scratch: &mut Vec<u8>,
    output: &mut String,
) -> usize {
    match mode {
        Mode::Text | Mode::Attribute => {
            dispatch!(Level::new(), simd => copy_decoding_references(simd, source, range, mode, scratch, output))
        }
        _ => {
            dispatch!(Level::new(), simd => copy_keeping_references(simd, source, range, mode, output))
        }
    }
}

/// Returns the bytes other than `&` that may end a copy which keeps references.
#[inline(always)]
fn find_stops<S: Simd>(block: Block<S>, mode: Mode) -> u64 {
    block.find_irregular()
        | match mode {
            Mode::Markup => block.find_pair(b']', b']') | block.find_equal(b'<'),
            Mode::WellFormedMarkup => block.find_pair(b']', b']'),
            _ => 0,
        }
}

/// Whether the `]` or the 0xEF that `bytes` begins with turns out to be ordinary text.
#[inline]
fn is_false_stop(bytes: &[u8]) -> bool {
    match *bytes {
        [b']', next, ..] => next != b']',
        [0xEF, second, third, ..] => second != 0xBF || third < 0xBE,
        _ => false,
    }
}

#[inline(always)]
fn copy_keeping_references<S: Simd>(
    simd: S,
    source: &str,
    range: Range<usize>,
    mode: Mode,
    output: &mut String,
) -> usize {
    let bytes = &source.as_bytes()[..range.end];
    let mut copied_end = range.start;
    let mut end = range.end;
    'blocks: for block_start in range.step_by(BLOCK_BYTES) {
        let block = Block::load(simd, source.as_bytes(), block_start);
        if mode != Mode::Markup && block.find_suspects(&Suspects::IN_MARKUP) == 0 {
            continue;
        }
        let ampersands = if mode == Mode::Cdata {
            0
        } else {
            block.find_equal(b'&')
        };
        let mut stops = find_stops(block, mode) | ampersands;
        while stops != 0 {
            let index = block_start + find_first_bit(stops);
            match bytes.get(index..).unwrap_or_default() {
                [] => break,
                [b'\r', b'\n', ..] => {
                    output.push_str(&source[copied_end..index]);
                    copied_end = index + 1;
                }
                rest @ [b'&', ..] if reference::read_char(rest).is_some() => {}
                rest if is_false_stop(rest) => {}
                _ => {
                    end = index;
                    break 'blocks;
                }
            }
            stops &= stops - 1;
        }
    }
    output.push_str(&source[copied_end..end]);
    end
}

#[inline(always)]
fn copy_decoding_references<S: Simd>(
    simd: S,
    source: &str,
    range: Range<usize>,
    mode: Mode,
    scratch: &mut Vec<u8>,
    output: &mut String,
) -> usize {
    let mut index = range.start;
    while index < range.end {
        let chunk = index..source.floor_char_boundary(range.end.min(index + CHUNK_BYTES));
        if scratch.len() < chunk.len() + 2 * BLOCK_BYTES {
            let capacity = if chunk.len() < SHORT_CHUNK_BYTES {
                SHORT_CHUNK_BYTES
            } else {
                CHUNK_BYTES
            };
            *scratch = vec![0; capacity + 2 * BLOCK_BYTES];
        }
        let (read_end, length) = decode_chunk(
            simd,
            source.as_bytes(),
            chunk.clone(),
            range.end,
            mode,
            scratch,
        );
        output.push_str(
            simdutf8::basic::from_utf8(&scratch[..length]).expect("whole characters were copied"),
        );
        index = read_end;
        if read_end < chunk.end {
            break;
        }
    }
    index
}

/// Returns the index up to which it read, and the number of bytes that it wrote. A reference that
/// begins in `chunk` may extend to `text_end`.
#[inline(always)]
fn decode_chunk<S: Simd>(
    simd: S,
    bytes: &[u8],
    chunk: Range<usize>,
    text_end: usize,
    mode: Mode,
    output: &mut [u8],
) -> (usize, usize) {
    let text = &bytes[..text_end];
    let expected_suspects = if mode == Mode::Attribute {
        &Suspects::IN_ATTRIBUTE
    } else {
        &Suspects::IN_TEXT
    };
    let mut read_end = chunk.start;
    let mut output_length = 0;
    // A whole block is copied whatever is needed of it, since that takes no loop. The excess is overwritten.
    while read_end < chunk.end {
        let block_start = read_end;
        let block_length = BLOCK_BYTES.min(chunk.end - block_start);
        let block = Block::load(simd, bytes, block_start);
        block.store(&mut output[output_length..]);
        let mut suspects = block.find_suspects(expected_suspects) & build_low_mask(block_length);
        while suspects != 0 {
            let index = block_start + find_first_bit(suspects);
            suspects &= suspects - 1;
            output_length += index - read_end;
            if let Some(reference) = ShortReference::find(text, index) {
                output[output_length] = reference.character;
                output_length += 1;
                read_end = index + usize::from(reference.length);
            } else if let Some((read_count, written_count)) =
                decode_suspect(&text[index..], &mut output[output_length..])
            {
                output_length += written_count;
                read_end = index + read_count;
            } else {
                return (index, output_length);
            }
            copy_block(bytes, read_end, &mut output[output_length..]);
        }
        let block_end = block_start + block_length;
        if read_end <= block_end {
            output_length += block_end - read_end;
            read_end = block_end;
        } else {
            // As a branch, this lets the next block be loaded before this one's references are read.
            std::hint::cold_path();
        }
    }
    (read_end, output_length)
}

/// Copies a block's length of `bytes` from `start` on, or as many as there are.
#[inline(always)]
fn copy_block(bytes: &[u8], start: usize, output: &mut [u8]) {
    if let Some(block) = get_array::<BLOCK_BYTES>(bytes, start) {
        output[..BLOCK_BYTES].copy_from_slice(block);
    } else {
        std::hint::cold_path();
        output[..bytes.len() - start].copy_from_slice(&bytes[start..]);
    }
}

/// Decodes what `text` begins with, and returns the numbers of bytes read and written. Returns `None` if that ends the copy.
#[inline(always)]
fn decode_suspect(text: &[u8], output: &mut [u8]) -> Option<(usize, usize)> {
    match text {
        [b'&', ..] => {
            let (character, length) = reference::read_char(text)?;
            Some((length, character.encode_utf8(output).len()))
        }
        [b'\r', b'\n', ..] => Some((1, 0)),
        _ => is_false_stop(text).then_some((0, 0)),
    }
}

/// One of the commonest references, which is recognised with no branch on its name.
#[derive(Clone, Copy)]
struct ShortReference {
    bytes: u64,
    mask: u64,
    length: u8,
    character: u8,
}

/// Each is at the index that the low bits of its second byte give.
static SHORT_REFERENCES: [ShortReference; 32] = {
    let mut rest: &[(&[u8], u8)] = &[
        (b"&lt;", b'<'),
        (b"&gt;", b'>'),
        (b"&amp;", b'&'),
        (b"&quot;", b'"'),
        (b"&#39;", b'\''),
    ];
    let mut table = [ShortReference::new(rest[0].0, rest[0].1); 32];
    while let [(text, character), others @ ..] = rest {
        table[text[1] as usize % table.len()] = ShortReference::new(text, *character);
        rest = others;
    }
    table
};

impl ShortReference {
    const fn new(text: &[u8], character: u8) -> Self {
        let mut bytes = [0; 8];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text);
        Self {
            bytes: u64::from_le_bytes(bytes),
            mask: (1 << (8 * text.len())) - 1,
            length: text.len() as u8,
            character,
        }
    }

    #[inline(always)]
    fn find(text: &[u8], index: usize) -> Option<&'static Self> {
        let bytes = get_array::<8>(text, index)?;
        let reference = &SHORT_REFERENCES[usize::from(bytes[1]) % SHORT_REFERENCES.len()];
        (u64::from_le_bytes(*bytes) & reference.mask == reference.bytes).then_some(reference)
    }
}

#[test]
fn vector_copy_agrees_with_quick_xml() {
    let parts = [
        "a", "tide ", "港", "\u{FF01}", "] ", "&lt;", "&gt;", "&amp;", "&quot;", "&apos;",
        "&#233;", "\r\n",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let source: String = (0..random.usize(..2000))
            .map(|_| parts[random.usize(..parts.len())])
            .collect();
        let mut output = String::new();
        let end = copy_prefix(
            &source,
            0..source.len(),
            Mode::Text,
            &mut Vec::new(),
            &mut output,
        );
        assert_eq!(end, source.len());
        assert_eq!(
            output,
            quick_xml::escape::unescape(&source)
                .unwrap()
                .replace("\r\n", "\n")
        );
    }
}
