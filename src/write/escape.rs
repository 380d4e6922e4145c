//! Text as XML must have it. Characters that XML forbids are dropped.

use fearless_simd::{Level, Simd, dispatch};

use super::scan::{ByteSet, define_byte_sets};
use crate::value::block::{self, BLOCK_BYTES, Block, Suspects, find_first_bit};

#[derive(Clone, Copy, PartialEq)]
pub enum EscapeContext {
    Content,
    /// Content that would mean something else in a CDATA section.
    EscapedContent,
    Attribute,
}

define_byte_sets! {
    /// The bytes that may need more than copying, in some context. 0xEF begins U+FFFE and U+FFFF.
    Special = [(0, 0x1F), (b'"', b'"'), (b'&', b'&'), (b'<', b'<'), (b'>', b'>'), (0xEF, 0xEF)];
}

pub fn append(out: &mut String, text: &str, context: EscapeContext) {
    if text.len() <= 3 * BLOCK_BYTES && !Special::occurs_in(text) {
        out.push_str(text);
    } else {
        append_special(out, text, context);
    }
}

#[inline(never)]
fn append_special(out: &mut String, text: &str, context: EscapeContext) {
    dispatch!(Level::new(), simd => append_long(simd, out, text, context));
}

#[inline(always)]
fn append_long<S: Simd>(simd: S, out: &mut String, text: &str, context: EscapeContext) {
    let bytes = text.as_bytes();
    // Markup goes in a CDATA section where it can, which is shorter and faster to write and to read.
    if context == EscapeContext::Content
        && text.len() > BLOCK_BYTES
        && (bytes[0] == b'<' || memchr::memchr(b'<', bytes).is_some())
        && fits_cdata(simd, bytes)
    {
        out.push_str("<![CDATA[");
        out.push_str(text);
        return out.push_str("]]>");
    }
    // Much text has nothing to replace, which is quicker to find out.
    if context != EscapeContext::Attribute
        && text.len() > BLOCK_BYTES
        && !has_markup_characters(simd, bytes)
    {
        return out.push_str(text);
    }
    block::replace(
        simd,
        text,
        out,
        #[inline(always)]
        |block| {
            let in_attribute = if context == EscapeContext::Attribute {
                block.find_equal(b'"') | block.find_below(b' ')
            } else {
                0
            };
            block.find_equal(b'<')
                | block.find_equal(b'>')
                | block.find_equal(b'&')
                | block.find_irregular()
                | in_attribute
        },
        |rest| match rest {
            [b'<', ..] => Some(("&lt;", 1)),
            [b'>', ..] => Some(("&gt;", 1)),
            [b'&', ..] => Some(("&amp;", 1)),
            [b'"', ..] => Some(("&quot;", 1)),
            [b'\r', ..] => Some(("&#13;", 1)),
            [b'\n', ..] => Some(("&#10;", 1)),
            [b'\t', ..] => Some(("&#9;", 1)),
            [0xEF, 0xBF, 0xBE | 0xBF, ..] => Some(("", 3)),
            [0xEF, ..] => None,
            _ => Some(("", 1)),
        },
    );
}

/// A CDATA section that contains `<![CDATA[` is well-formed, but a lenient reader may treat it as unclosed.
#[inline(always)]
fn fits_cdata<S: Simd>(simd: S, bytes: &[u8]) -> bool {
    for (start, chunk) in get_blocks(bytes) {
        let block = Block::from_array(simd, chunk);
        if block.find_suspects(&Suspects::IN_CDATA) == 0 {
            continue;
        }
        let mut stops =
            block.find_pair(b']', b']') | block.find_pair(b'[', b'C') | block.find_irregular();
        while stops != 0 {
            match &bytes[start + find_first_bit(stops)..] {
                [b']', b']', b'>', ..] | [0xEF, 0xBF, 0xBE | 0xBF, ..] | [0..=0x1F, ..] => {
                    return false;
                }
                rest if rest.starts_with(b"[CDATA[") => return false,
                _ => stops &= stops - 1,
            }
        }
    }
    true
}

#[inline(always)]
fn has_markup_characters<S: Simd>(simd: S, bytes: &[u8]) -> bool {
    for (_, chunk) in get_blocks(bytes) {
        let block = Block::from_array(simd, chunk);
        if block.find_suspects(&Suspects::IN_TEXT) | block.find_equal(b'>') != 0 {
            return true;
        }
    }
    false
}

/// Returns the blocks of `bytes`, which is at least one block long, with their offsets. The last overlaps the one before it.
#[inline(always)]
fn get_blocks(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8; BLOCK_BYTES])> {
    let last_offset = bytes.len() - BLOCK_BYTES;
    let offsets = (0..bytes.len().div_ceil(BLOCK_BYTES))
        .map(move |index| (index * BLOCK_BYTES).min(last_offset));
    offsets.map_while(|offset| Some((offset, bytes[offset..].first_chunk()?)))
}
