//! Tests on all the bytes of a text, which are quick for a short one too.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

/// Whether `text` has a byte that is in one of `ranges`.
#[inline(always)]
pub fn has_any<const N: usize>(text: &str, ranges: [RangeInclusive<u8>; N]) -> bool {
    dispatch!(Level::baseline(), simd => any_run(text, #[inline(always)] |run| within(simd, run, &ranges) != 0))
}

/// Whether every byte of `text` is in one of `ranges`.
#[inline(always)]
pub fn has_only<const N: usize>(text: &str, ranges: [RangeInclusive<u8>; N]) -> bool {
    dispatch!(Level::baseline(), simd => !any_run(text, #[inline(always)] |run| within(simd, run, &ranges) != 0xFFFF))
}

/// A bit for each byte of `run` that is in one of `ranges`.
#[inline(always)]
fn within<S: Simd>(simd: S, run: &[u8; 16], ranges: &[RangeInclusive<u8>]) -> u64 {
    let (run, mut found) = (
        u8x16::from_slice(simd, run),
        fearless_simd::mask8x16::splat(simd, false),
    );
    for range in ranges {
        let (first, last) = (*range.start(), *range.end());
        found |= if first == last {
            run.simd_eq(first)
        } else {
            (run - first).simd_le(last - first)
        };
    }
    found.to_bitmask()
}

/// Shows `test` every byte, sixteen at a time. The last run overlaps the others, and a short text is repeated to fill one.
#[inline(always)]
fn any_run(text: &str, test: impl Fn(&[u8; 16]) -> bool) -> bool {
    let bytes = text.as_bytes();
    if let Some(last) = bytes.last_chunk() {
        for run in bytes.as_chunks().0 {
            if test(run) {
                return true;
            }
        }
        return test(last);
    }
    let (front, back) = match (bytes.first_chunk().zip(bytes.last_chunk()), bytes) {
        (Some((front, back)), _) => (u64::from_ne_bytes(*front), u64::from_ne_bytes(*back)),
        (_, []) => return false,
        _ => {
            let [front, back] = match bytes.first_chunk().zip(bytes.last_chunk()) {
                Some((front, back)) => [*front, *back],
                None => {
                    [[
                        bytes[0],
                        bytes[0],
                        bytes[bytes.len() / 2],
                        bytes[bytes.len() - 1],
                    ]; 2]
                }
            };
            let both =
                u64::from(u32::from_ne_bytes(front)) << 32 | u64::from(u32::from_ne_bytes(back));
            (both, both)
        }
    };
    test(&(u128::from(front) << 64 | u128::from(back)).to_ne_bytes())
}

#[test]
fn every_byte_of_every_length_is_seen() {
    for length in 0..50 {
        let plain = "a".repeat(length);
        assert!(has_only(&plain, [b'a'..=b'z']) && !has_any(&plain, [0..=b'`', b'b'..=u8::MAX]));
        for at in 0..length {
            let odd = [&plain[..at], "{", &plain[at + 1..]].concat();
            assert!(
                !has_only(&odd, [b'a'..=b'z']) && has_any(&odd, [b'{'..=b'{']),
                "{odd}"
            );
        }
    }
}
