//! The byte range of the input whose items are delivered.

use std::ops::{Bound, Range, RangeBounds};

use crate::input::{InputEnd, Step};

/// Each step belongs to the range that holds its first byte, and so do its item and its warnings.
#[derive(Clone)]
pub struct ItemRange {
    bytes: Range<u64>,
    /// Where the first item at or after the range's start begins, and the first at or after its end.
    first_offset: Option<u64>,
    next_offset: Option<u64>,
}

impl ItemRange {
    pub fn new(bounds: impl RangeBounds<u64>) -> Self {
        let start = match bounds.start_bound() {
            Bound::Included(start) => *start,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match bounds.end_bound() {
            Bound::Included(last) => last.saturating_add(1),
            Bound::Excluded(end) => *end,
            Bound::Unbounded => u64::MAX,
        };
        Self {
            bytes: start..end.max(start),
            first_offset: None,
            next_offset: None,
        }
    }

    pub fn start(&self) -> u64 {
        self.bytes.start
    }

    pub fn end(&self) -> u64 {
        self.bytes.end
    }

    #[inline]
    pub fn first_offset(&self) -> Option<u64> {
        self.first_offset
    }

    #[inline]
    pub fn next_offset(&self) -> Option<u64> {
        self.next_offset
    }

    #[inline]
    pub fn contains(&self, step: &Step<'_>) -> bool {
        self.bytes.contains(&find_owning_offset(step))
    }

    /// Excludes the steps before `step`, since they have been delivered.
    pub fn start_at(&mut self, step: &Step<'_>) {
        self.bytes.start = find_owning_offset(step).clamp(self.bytes.start, self.bytes.end);
    }

    /// Records that an item begins at `offset`.
    #[inline]
    pub fn add_item(&mut self, offset: u64) {
        if offset >= self.bytes.start {
            self.first_offset.get_or_insert(offset);
            self.next_offset = (offset >= self.bytes.end).then_some(offset);
        }
    }
}

/// What happens at the end of the input belongs to its last byte.
#[inline]
fn find_owning_offset(step: &Step<'_>) -> u64 {
    let is_at_end = step.text().is_empty() && step.view().end() == InputEnd::Final;
    step.offset().saturating_sub(u64::from(is_at_end))
}
