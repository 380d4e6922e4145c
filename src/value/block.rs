//! Tests on 64 bytes at a time. Each gives a mask with a bit for each byte, the first byte lowest.
//!
//! Vector code takes the processor's features from the function that it is inlined into, which is
//! why so much of it is `inline(always)`.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

pub const BLOCK_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub struct Block<S: Simd>(pub u8x64<S>);

/// A few bytes, and all that [`Block::find_irregular`] may find. A byte's low four bits choose what it is compared with.
pub struct Suspects {
    equal: [u8; 16],
    at_most: [u8; 16],
}

impl Suspects {
    pub const IN_TEXT: Self = Self::from_bytes(b"<&]");
    pub const IN_CDATA: Self = Self::from_bytes(b"[]");
    pub const IN_MARKUP: Self = Self::from_bytes(b"&]");
    /// Tab and line feed are among these.
    pub const IN_ATTRIBUTE: Self = Self {
        at_most: [0x1F; 16],
        ..Self::from_bytes(b"&")
    };

    const fn from_bytes(mut bytes: &[u8]) -> Self {
        let mut equal = [0; 16];
        let mut at_most = [0x1F; 16];
        // Tab and line feed are allowed, and the two controls that share their low bits are not.
        at_most[0x9] = 0;
        at_most[0xA] = 0;
        equal[0x9] = 0x19;
        equal[0xA] = 0x1A;
        equal[0xF] = 0xEF;
        while let [byte, rest @ ..] = bytes {
            assert!(
                equal[*byte as usize % 16] == 0,
                "the low bits of the bytes differ"
            );
            equal[*byte as usize % 16] = *byte;
            bytes = rest;
        }
        Self { equal, at_most }
    }
}

impl<S: Simd> Block<S> {
    /// The bytes from `index` on. Past the end they are all `<`, at which every search stops.
    #[inline(always)]
    pub fn load(simd: S, bytes: &[u8], index: usize) -> Self {
        #[cold]
        #[inline(never)]
        fn padded(bytes: &[u8], index: usize) -> [u8; BLOCK_BYTES] {
            let (mut block, tail) = ([b'<'; BLOCK_BYTES], bytes.get(index..).unwrap_or_default());
            block[..tail.len()].copy_from_slice(tail);
            block
        }
        match get_array::<BLOCK_BYTES>(bytes, index) {
            Some(block) => Self::from_array(simd, block),
            None => Self::from_array(simd, &padded(bytes, index)),
        }
    }

    #[inline(always)]
    pub fn from_array(simd: S, bytes: &[u8; BLOCK_BYTES]) -> Self {
        Self(u8x64::from_slice(simd, bytes))
    }

    #[inline(always)]
    pub fn store(self, out: &mut [u8]) {
        self.0.store_slice(&mut out[..BLOCK_BYTES]);
    }

    #[inline(always)]
    pub fn find_equal(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    #[cfg(feature = "write")]
    #[inline(always)]
    pub fn find_below(self, byte: u8) -> u64 {
        self.0.simd_lt(byte).to_bitmask()
    }

    /// `first` with `second` after it, or with the block's end after it.
    #[inline(always)]
    pub fn find_pair(self, first: u8, second: u8) -> u64 {
        self.find_equal(first) & (self.find_equal(second) >> 1 | 1 << (BLOCK_BYTES - 1))
    }

    /// Any of `suspects`. It is the quicker test.
    #[inline(always)]
    pub fn find_suspects(self, Suspects { equal, at_most }: &Suspects) -> u64 {
        (self.0.simd_eq(self.look_up(equal)) | self.0.simd_le(self.look_up(at_most))).to_bitmask()
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> u8x64<S> {
        u8x64::block_splat(u8x16::from_slice(self.0.simd, table))
            .swizzle_dyn_within_blocks(self.0 & 0x0F)
    }

    /// Carriage returns, and where a character that XML forbids may begin: a control, U+FFFE or U+FFFF.
    #[inline(always)]
    pub fn find_irregular(self) -> u64 {
        (self.0.simd_lt(b' ') & !(self.0.simd_eq(b'\n') | self.0.simd_eq(b'\t'))).to_bitmask()
            | self.find_pair(0xEF, 0xBF)
    }
}

/// The `N` bytes at `index`, if there are so many. An index fits a `Span`, and saying so halves the bounds checks.
#[inline(always)]
pub fn get_array<const N: usize>(bytes: &[u8], index: usize) -> Option<&[u8; N]> {
    let index = index as u32 as usize;
    bytes.get(index..index + N)?.first_chunk()
}

/// The index of the first bit that is set, or [`BLOCK_BYTES`].
#[inline(always)]
pub fn find_first_bit(mask: u64) -> usize {
    mask.trailing_zeros() as usize
}

/// The mask of the first `count` bytes.
#[inline(always)]
pub fn build_low_mask(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

/// Appends `text`, with replacements. Wherever `stops` has a bit, `replacement` is shown the bytes from there on,
/// and may say what to write for how many of them.
#[cfg(any(feature = "write", feature = "sanitize"))]
#[inline(always)]
pub fn replace<S: Simd>(
    simd: S,
    text: &str,
    out: &mut String,
    stops: impl Fn(Block<S>) -> u64,
    replacement: impl Fn(&[u8]) -> Option<(&'static str, usize)>,
) {
    let (bytes, mut copied) = (text.as_bytes(), 0);
    for start in (0..bytes.len()).step_by(BLOCK_BYTES) {
        let mut stops = stops(Block::load(simd, bytes, start))
            & build_low_mask(BLOCK_BYTES.min(bytes.len() - start));
        while stops != 0 {
            let index = start + find_first_bit(stops);
            stops &= stops - 1;
            if let Some((written, length)) = replacement(&bytes[index..]) {
                out.push_str(&text[copied..index]);
                out.push_str(written);
                copied = index + length;
            }
        }
    }
    out.push_str(&text[copied..]);
}

#[test]
fn suspects_are_the_bytes_asked_for_and_the_irregular_ones() {
    for byte in 0..=u8::MAX {
        let found = fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
            let block = Block::load(simd, &[byte; BLOCK_BYTES], 0);
            [block.find_suspects(&Suspects::IN_TEXT), block.find_suspects(&Suspects::IN_CDATA)].map(|mask| mask != 0)
        });
        let is_irregular = byte < b' ' && !b"\t\n".contains(&byte) || byte == 0xEF;
        assert_eq!(
            found,
            [&b"<&]"[..], b"]["].map(|asked| is_irregular || asked.contains(&byte)),
            "{byte}"
        );
    }
}
