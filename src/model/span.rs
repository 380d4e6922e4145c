//! A byte range in a string, in half the size of a `Range<usize>`.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub const EMPTY: Self = Self { start: 0, end: 0 };
    /// The greatest length of the string.
    pub const MAX_BYTES: usize = u32::MAX as usize - 1;

    #[inline]
    pub fn from_range(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    #[inline]
    pub fn start(self) -> usize {
        self.start as usize
    }

    #[inline]
    pub fn end(self) -> usize {
        self.end as usize
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn slice(self, text: &str) -> &str {
        &text[self.range()]
    }

    /// Moves the span by `distance`, which is negative in two's complement for a move backward.
    #[inline]
    pub fn shift(self, distance: u32) -> Self {
        Self {
            start: self.start.wrapping_add(distance),
            end: self.end.wrapping_add(distance),
        }
    }
}
