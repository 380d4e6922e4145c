//! The text that one step may read.

use super::interrupt::Interrupt;

/// What lies beyond the last byte of a [`View`].
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)] // A view with padding bytes is slower to copy.
pub enum InputEnd {
    /// Text that has not arrived yet.
    Pending,
    /// Nothing: the input ends here.
    Final,
    /// Text that a limit hides.
    Limit,
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    text: &'a str,
    end: InputEnd,
    text_offset: u64,
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn new(text: &'a str, end: InputEnd, text_offset: u64) -> Self {
        Self {
            text,
            end,
            text_offset,
        }
    }

    /// Returns a view of `text` as a complete input.
    pub fn from_complete_text(text: &'a str) -> Self {
        Self::new(text, InputEnd::Final, 0)
    }

    #[inline]
    pub fn text(&self) -> &'a str {
        self.text
    }

    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub fn end(&self) -> InputEnd {
        self.end
    }

    /// Returns the number of text bytes from the start of the input to `index`. State that outlives
    /// a step stores these offsets, since indices are relative to one step.
    #[inline]
    pub fn to_text_offset(self, index: usize) -> u64 {
        self.text_offset + index as u64
    }

    /// The inverse of [`to_text_offset`](Self::to_text_offset). An offset before the view gives 0.
    #[inline]
    pub fn to_index(self, text_offset: u64) -> usize {
        text_offset.saturating_sub(self.text_offset) as usize
    }

    /// Returns the view of at most the first `max_bytes`.
    #[inline]
    pub fn truncate(self, max_bytes: usize) -> Self {
        if self.text.len() <= max_bytes {
            return self;
        }
        let length = self.text.floor_char_boundary(max_bytes);
        Self::new(&self.text[..length], InputEnd::Limit, self.text_offset)
    }

    /// Returns the view from `start` on.
    #[cfg(feature = "json")]
    pub fn skip(self, start: usize) -> Self {
        Self::new(&self.text[start..], self.end, self.to_text_offset(start))
    }

    /// For a search that reached the end of the view: returns `result` if the input ends there.
    #[inline]
    pub fn require_final<T>(&self, result: T) -> Result<T, Interrupt> {
        match self.end {
            InputEnd::Final => Ok(result),
            InputEnd::Pending | InputEnd::Limit => Err(Interrupt::Incomplete),
        }
    }

    /// For a search that reached the end of the view: returns `result` if the view cannot grow.
    #[inline]
    pub fn require_final_or_limit<T>(&self, result: T) -> Result<T, Interrupt> {
        match self.end {
            InputEnd::Final | InputEnd::Limit => Ok(result),
            InputEnd::Pending => Err(Interrupt::Incomplete),
        }
    }

    #[inline]
    pub fn find_byte(&self, byte: u8, start: usize) -> Option<usize> {
        memchr::memchr(byte, &self.bytes()[start..]).map(|distance| start + distance)
    }

    /// Returns the index of the next `byte`, or the view's length if the view has none and cannot grow.
    pub fn find_byte_or_end(&self, byte: u8, start: usize) -> Result<usize, Interrupt> {
        match self.find_byte(byte, start) {
            Some(index) => Ok(index),
            None => self.require_final_or_limit(self.len()),
        }
    }

    /// Returns the index of the first byte at or after `start` that is not whitespace.
    #[inline]
    pub fn skip_whitespace(&self, start: usize) -> usize {
        let mut index = start;
        while self
            .bytes()
            .get(index)
            .is_some_and(|byte| is_whitespace(*byte))
        {
            index += 1;
        }
        index
    }

    /// Returns the first byte at or after `start` that is not whitespace.
    #[inline]
    pub fn peek_after_whitespace(&self, start: usize) -> Option<u8> {
        self.bytes().get(self.skip_whitespace(start)).copied()
    }
}

/// Whitespace, as XML and JSON both define it.
#[inline]
pub fn is_whitespace(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\t' | b'\r')
}
