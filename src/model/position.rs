//! Positions in the input.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A position in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Position {
    /// The line, counted from 1. It is 0 if the reader has skipped part of the input, so that the line is unknown.
    pub line: u64,
    /// Bytes from the start of the input, counted from 0.
    pub offset: u64,
}

impl Position {
    /// Converts a `line` that is counted from this position into one that is counted from the start of the input.
    #[cfg(feature = "parallel")]
    pub(crate) fn rebase_line(self, line: u64) -> u64 {
        if self.line == 0 {
            0
        } else {
            self.line + line - 1
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}, ", self.line)?;
        }
        write!(f, "byte {}", self.offset)
    }
}

/// A feed's address is copied into the URLs of each item that has no link, so a longer one is not used for that.
pub const MAX_SITE_BYTES: usize = 512;

/// Where a record stood in its input. It is no part of what the record says, so all are equal.
#[derive(Clone, Default)]
pub struct SourceInfo {
    pub offset: Option<u64>,
    /// The address of the feed, for an item that has no link.
    pub site: Option<Arc<String>>,
    /// The item was parsed or deserialised, and not built by the caller.
    pub is_read: bool,
    /// How many authors it then had.
    pub author_count: usize,

    /// The length in bytes that its content then had.
    pub content_length: Option<usize>,
}

impl PartialEq for SourceInfo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for SourceInfo {}

impl Hash for SourceInfo {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for SourceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.offset.fmt(f)
    }
}
