//! Counts lines.

use fearless_simd::{Level, dispatch};

use super::block::{BLOCK_BYTES, Block};

/// Counts each line feed, carriage return, and carriage return with a line feed after it, as one line end.
pub fn count_line_ends(bytes: &[u8]) -> usize {
    dispatch!(Level::new(), simd => {
        let (blocks, tail) = bytes.as_chunks::<BLOCK_BYTES>();
        let mut counter = LineCounter::default();
        for block in blocks {
            counter.add(Block::from_array(simd, block));
        }
        counter.add(Block::load(simd, tail, 0));
        counter.count
    })
}

#[derive(Default)]
struct LineCounter {
    count: usize,
    /// It is 1 if the previous block ended with a carriage return.
    carry: u64,
}

impl LineCounter {
    #[inline(always)]
    fn add<S: fearless_simd::Simd>(&mut self, block: Block<S>) {
        let returns = block.find_equal(b'\r');
        let lone_line_feeds = block.find_equal(b'\n') & !(returns << 1 | self.carry);
        self.count += (returns | lone_line_feeds).count_ones() as usize;
        self.carry = returns >> (BLOCK_BYTES - 1);
    }
}

#[test]
fn each_kind_of_line_end_counts_once_at_any_alignment() {
    for padding in 0..2 * BLOCK_BYTES {
        let text = " ".repeat(padding) + "a\r\nb\rc\n\nd\r";
        assert_eq!(count_line_ends(text.as_bytes()), 5);
    }
}
