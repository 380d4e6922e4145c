//! Finds where a name, a run of whitespace, text or a CDATA section ends.
//!
//! Vector code takes the processor's features from the function that it is inlined into, so every
//! function that has a `Simd` parameter is `inline(always)`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32};

use crate::input::View;
use crate::model::Span;
use crate::value::block::{BLOCK_BYTES, Block, Suspects, find_first_bit, get_array};

/// The size of the vectors that names and whitespace are scanned with.
pub const SHORT_BYTES: usize = 32;

static IS_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b':' | b'_' | b'-' | b'.' | 0x80..);
        byte += 1;
    }
    table
};

#[inline]
pub fn is_name_start(byte: u8) -> bool {
    byte > b':' && IS_NAME_BYTE[usize::from(byte)]
}

/// Returns the index of the first byte at or after `start` that cannot be part of a name.
#[inline]
pub fn find_name_end(bytes: &[u8], start: usize) -> usize {
    start
        + bytes[start..]
            .iter()
            .take_while(|byte| IS_NAME_BYTE[usize::from(**byte)])
            .count()
}

/// Returns the index in `name` of its first colon.
#[inline(always)]
pub fn find_colon(source: &[u8], name: Span) -> Option<usize> {
    let index = match get_array::<16>(source, name.start()) {
        Some(bytes) if name.len() <= bytes.len() => {
            dispatch!(Level::baseline(), simd => find_first_bit(u8x16::from_slice(simd, bytes).simd_eq(b':').to_bitmask()))
        }
        _ => memchr::memchr(b':', &source[name.range()])?,
    };
    (index < name.len()).then_some(index)
}

/// For the low four bits of a byte, a bit for each value of the high four with which it can be part of a name.
/// No control character can, so the lowest bit stands for all bytes outside ASCII.
const NAME_ROWS: [u8; 16] = {
    let mut rows = [1; 16];
    let mut byte = 0;
    while byte < 0x80 {
        rows[byte % 16] |= (IS_NAME_BYTE[byte] as u8) << (byte / 16);
        byte += 1;
    }
    rows
};
const NAME_ROW_BITS: [u8; 16] = [0, 2, 4, 8, 16, 32, 64, 128, 1, 1, 1, 1, 1, 1, 1, 1];

/// Each whitespace character, at the index that its low four bits give.
const WHITESPACE: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n\0\0\r\0\0";

#[inline(always)]
fn look_up<S: Simd>(table: &[u8; 16], indices: u8x32<S>) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(indices.simd, table)).swizzle_dyn_within_blocks(indices)
}

/// Returns how many bytes at the start of `bytes` can be part of a name.
#[inline(always)]
pub fn measure_name<S: Simd>(simd: S, bytes: &[u8; SHORT_BYTES]) -> usize {
    let vector = u8x32::from_slice(simd, bytes);
    let classes = look_up(&NAME_ROWS, vector & 0x0F) & look_up(&NAME_ROW_BITS, vector >> 4);
    (classes.simd_eq(0).to_bitmask() as u32).trailing_zeros() as usize
}

/// Returns how many bytes `left` and `right` have in common at their start.
#[inline(always)]
pub fn count_common_prefix<S: Simd>(
    simd: S,
    left: &[u8; SHORT_BYTES],
    right: &[u8; SHORT_BYTES],
) -> usize {
    u8x32::from_slice(simd, left)
        .simd_eq(u8x32::from_slice(simd, right))
        .to_bitmask()
        .trailing_ones() as usize
}

/// Returns the length of the whitespace at the start of `bytes`.
#[inline(always)]
pub fn measure_whitespace<S: Simd>(simd: S, bytes: &[u8; SHORT_BYTES]) -> usize {
    let vector = u8x32::from_slice(simd, bytes);
    (vector
        .simd_eq(look_up(&WHITESPACE, vector & 0x0F))
        .to_bitmask() as u32)
        .trailing_ones() as usize
}

/// As [`View::skip_whitespace`], for whitespace that is likely to be an indentation.
#[inline]
pub fn skip_indentation(view: View<'_>, start: usize) -> usize {
    let length = get_array::<16>(view.bytes(), start).map_or(0, |bytes| {
        dispatch!(Level::baseline(), simd => {
            let vector = u8x16::from_slice(simd, bytes);
            let whitespace = vector.simd_eq(b' ') | vector.simd_eq(b'\n') | vector.simd_eq(b'\t') | vector.simd_eq(b'\r');
            whitespace.to_bitmask().trailing_ones() as usize
        })
    });
    view.skip_whitespace(start + length)
}

/// Returns a bit for each of `bytes` that is `byte`.
#[inline(always)]
pub fn find_equal<S: Simd>(simd: S, bytes: &[u8; SHORT_BYTES], byte: u8) -> u64 {
    u8x32::from_slice(simd, bytes).simd_eq(byte).to_bitmask()
}

/// Returns the index of the next `<` or the end of `bytes`, and whether the text before it needs no decoding.
#[inline(always)]
pub fn scan_text<S: Simd>(simd: S, bytes: &[u8], mut index: usize) -> (usize, bool) {
    loop {
        let block = Block::load(simd, bytes, index);
        let suspects = block.find_suspects(&Suspects::IN_TEXT);
        if suspects != 0 {
            let first_suspect = index + find_first_bit(suspects);
            if get_array(bytes, first_suspect) == Some(b"<") {
                return (first_suspect, true);
            }
            let stops = block.find_equal(b'<')
                | block.find_equal(b'&')
                | block.find_pair(b']', b']')
                | block.find_irregular();
            if stops != 0 {
                let end = scan_to_bracket(simd, bytes, index);
                return (end, end == index + find_first_bit(stops));
            }
        }
        index += BLOCK_BYTES;
    }
}

/// Returns the index of the next `<` or the end of `bytes`.
#[inline(always)]
pub fn scan_to_bracket<S: Simd>(simd: S, bytes: &[u8], mut index: usize) -> usize {
    loop {
        match Block::load(simd, bytes, index).find_equal(b'<') {
            0 => index += BLOCK_BYTES,
            brackets => return index + find_first_bit(brackets),
        }
    }
}

/// The text after a tag's name, up to the next `<` or `>`.
pub struct AttributeScan {
    pub bracket_index: usize,
    /// No value needs decoding.
    pub is_literal: bool,
    /// It has only one kind of quote, in pairs, so the bracket is outside any value.
    pub has_paired_quotes: bool,
    /// It may hold `xmlns`.
    pub may_declare_namespace: bool,
}

#[inline(always)]
pub fn scan_attributes<S: Simd>(simd: S, bytes: &[u8], mut index: usize) -> AttributeScan {
    let mut special_bytes = 0;
    let mut declarations = 0;
    let mut single_quote_count = 0;
    let mut double_quote_count = 0;
    loop {
        let block = Block::load(simd, bytes, index);
        // `<` and `>` differ in one bit.
        let brackets = (block.0 | 0x02).simd_eq(b'>').to_bitmask();
        let before_bracket = !brackets & brackets.wrapping_sub(1);
        let special = block.0.simd_eq(b'&') | block.0.simd_lt(b' ') | block.0.simd_eq(0xEF);
        special_bytes |= special.to_bitmask() & before_bracket;
        let letters_x = block.find_equal(b'x') & before_bracket;
        if letters_x != 0 {
            declarations |= letters_x
                & Block::load(simd, bytes, index + 3).find_equal(b'n')
                & Block::load(simd, bytes, index + 1).find_equal(b'm');
        }
        single_quote_count += (block.find_equal(b'\'') & before_bracket).count_ones();
        double_quote_count += (block.find_equal(b'"') & before_bracket).count_ones();
        if brackets != 0 {
            return AttributeScan {
                bracket_index: index + find_first_bit(brackets),
                is_literal: special_bytes == 0,
                may_declare_namespace: declarations != 0,
                has_paired_quotes: single_quote_count.min(double_quote_count) == 0
                    && (single_quote_count + double_quote_count).is_multiple_of(2),
            };
        }
        index += BLOCK_BYTES;
    }
}

/// Returns the index of the `]]>` that ends a CDATA section, and whether its text needs no decoding.
/// Returns `None` if the section does not end, or holds the start of another.
#[inline(always)]
pub fn scan_cdata<S: Simd>(simd: S, bytes: &[u8], mut index: usize) -> Option<(usize, bool)> {
    let mut is_literal = true;
    while index < bytes.len() {
        for array in bytes[index..].as_chunks::<BLOCK_BYTES>().0 {
            let suspects = Block::from_array(simd, array).find_suspects(&Suspects::IN_CDATA);
            if suspects != 0 {
                let first_suspect = index + find_first_bit(suspects);
                if get_array(bytes, first_suspect) == Some(b"]]>") {
                    return Some((first_suspect, is_literal));
                }
                break;
            }
            index += BLOCK_BYTES;
        }
        let block = Block::load(simd, bytes, index);
        let irregular = block.find_irregular();
        let mut brackets = block.find_equal(b']') | block.find_equal(b'[');
        while brackets != 0 {
            let bracket = index + find_first_bit(brackets);
            match bytes[bracket..] {
                [b']', b']', b'>', ..] => {
                    return Some((
                        bracket,
                        is_literal && find_first_bit(irregular) > find_first_bit(brackets),
                    ));
                }
                [b'[', b'C', b'D', b'A', b'T', b'A', b'[', ..] => return None,
                _ => brackets &= brackets - 1,
            }
        }
        is_literal &= irregular == 0;
        index += BLOCK_BYTES;
    }
    None
}

#[test]
fn vector_classes_agree_with_the_scalar_ones() {
    for byte in 0..=u8::MAX {
        let bytes = [byte; SHORT_BYTES];
        let (name_length, whitespace_length) = dispatch!(Level::new(), simd => (measure_name(simd, &bytes), measure_whitespace(simd, &bytes)));
        assert_eq!(name_length, find_name_end(&bytes, 0), "{byte}");
        let expected_length = usize::from(crate::input::is_whitespace(byte)) * SHORT_BYTES;
        assert_eq!(whitespace_length, expected_length, "{byte}");
    }
}
