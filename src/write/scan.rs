//! Tests whether a short text has any byte of a constant set.
//!
//! Unlike `value::bytes`, the set is a type, so that its bounds are constants in the vector code.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x16, u8x16};

/// A set of bytes.
pub trait ByteSet {
    /// The first and last byte of each range. A range whose last byte is the lower one wraps around.
    const RANGES: &'static [(u8, u8)];

    #[inline(always)]
    fn contains(byte: u8) -> bool {
        Self::RANGES
            .iter()
            .any(|&(first, last)| byte.wrapping_sub(first) <= last.wrapping_sub(first))
    }

    /// Whether any byte of `text` is in the set.
    #[inline(always)]
    fn occurs_in(text: &str) -> bool {
        let bytes = text.as_bytes();
        dispatch!(Level::baseline(), simd => {
            let Some(last) = bytes.last_chunk() else {
                let [front, back] = load_short(bytes);
                let chunk = (u128::from(front) << 64 | u128::from(back)).to_ne_bytes();
                return !bytes.is_empty() && find_matches(simd, &chunk, Self::RANGES).any_true();
            };
            let mut matches = find_matches(simd, last, Self::RANGES);
            for chunk in bytes[..bytes.len() - 1].as_chunks().0 {
                matches |= find_matches(simd, chunk, Self::RANGES);
            }
            matches.any_true()
        })
    }
}

/// Defines types that implement [`ByteSet`].
macro_rules! define_byte_sets {
    ($($(#[$doc:meta])* $visibility:vis $name:ident = $ranges:expr;)*) => {$(
        $(#[$doc])*
        $visibility struct $name;

        impl $crate::write::scan::ByteSet for $name {
            const RANGES: &'static [(u8, u8)] = &$ranges;
        }
    )*};
}

pub(super) use define_byte_sets;

#[inline(always)]
fn find_matches<S: Simd>(simd: S, chunk: &[u8; 16], ranges: &[(u8, u8)]) -> mask8x16<S> {
    let chunk = u8x16::from_slice(simd, chunk);
    let mut matches = mask8x16::splat(simd, false);
    for &(first, last) in ranges {
        matches |= match first == last {
            true => chunk.simd_eq(first),
            false => (chunk - first).simd_le(last.wrapping_sub(first)),
        };
    }
    matches
}

/// Returns two words that hold each of `bytes`, of which there are at most 16, and no other value unless it is empty.
#[inline(always)]
pub fn load_short(bytes: &[u8]) -> [u64; 2] {
    if let (Some(front), Some(back)) = (bytes.first_chunk(), bytes.last_chunk()) {
        return [u64::from_ne_bytes(*front), u64::from_ne_bytes(*back)];
    }
    let [front, back] = match (bytes.first_chunk(), bytes.last_chunk(), bytes) {
        (Some(front), Some(back), _) => [*front, *back],
        (_, _, []) => [[0; 4]; 2],
        _ => {
            [[
                bytes[0],
                bytes[0],
                bytes[bytes.len() / 2],
                bytes[bytes.len() - 1],
            ]; 2]
        }
    };
    [u64::from(u32::from_ne_bytes(front)) << 32 | u64::from(u32::from_ne_bytes(back)); 2]
}

#[test]
fn every_byte_of_every_length_is_tested() {
    define_byte_sets!(NotLowerA = [(b'b', b'`')];);
    for length in 0..50 {
        let plain = "a".repeat(length);
        assert!(!NotLowerA::occurs_in(&plain));
        for (offset, other) in (0..length).zip(["b", "`", "é"].into_iter().cycle()) {
            let text = [&plain[..offset], other, &plain[offset + 1..]].concat();
            assert!(NotLowerA::occurs_in(&text), "{text}");
        }
    }
}
