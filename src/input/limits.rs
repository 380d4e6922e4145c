//! The limits, and what has been charged against them.
//!
//! Exceeding a limit is always an error that names it. It never changes how anything is read.

use std::fmt;

use super::interrupt::Interrupt;
use crate::error::ErrorKind;
use crate::options::Options;

/// What one element, attribute or run of text is charged, beyond its own bytes.
pub const NODE_BYTES: usize = 32;
/// This much of a namespace URI or base URL is copied without a charge against the feed's quota.
const FREE_COPY_BYTES: usize = 256;
/// How fast each quota of the whole feed grows, for each byte read.
const ENTITY_BYTES_PER_BYTE: u64 = 4;
const COPIED_BYTES_PER_BYTE: u64 = 8;
const REREAD_BYTES_PER_BYTE: u64 = 16;
/// The initial quota for rereading, however low `max_record_bytes` is.
const MIN_REREAD_BYTES: u64 = 256 << 20;
/// The smallest record takes more memory than a very low `max_record_bytes`, which then bounds only its source.
const MIN_PARSED_BYTES: usize = 4 << 10;

#[derive(Clone, Copy)]
pub enum RecordKind {
    Item,
    Channel,
}

pub struct Limits {
    max_record_bytes: usize,
    max_parsed_bytes: usize,
    max_depth: usize,
    max_entity_bytes: usize,
    /// The number of text bytes before the current step.
    text_offset: u64,
    record: RecordUsage,
    feed: FeedUsage,
    /// The usage after the latest complete step.
    committed_feed: FeedUsage,
}

#[derive(Clone, Copy, Default)]
struct RecordUsage {
    parsed_bytes: usize,
    entity_bytes: usize,
    has_used_context: bool,
}

/// What the whole feed has been charged against its quotas.
#[derive(Clone, Copy, Default)]
pub struct FeedUsage {
    entity_bytes: u64,
    copied_bytes: u64,
    reread_bytes: u64,
}

impl Limits {
    pub fn new(options: &Options) -> Self {
        Self::with_sizes(
            options.max_record_bytes,
            options.max_depth,
            options.max_entity_bytes,
        )
    }

    /// Limits for decoding again what has been charged once.
    pub fn unlimited() -> Self {
        Self::with_sizes(usize::MAX / 8, usize::MAX, usize::MAX)
    }

    fn with_sizes(max_record_bytes: usize, max_depth: usize, max_entity_bytes: usize) -> Self {
        Self {
            max_record_bytes,
            max_parsed_bytes: max_record_bytes.max(MIN_PARSED_BYTES),
            max_depth,
            max_entity_bytes,
            text_offset: 0,
            record: RecordUsage::default(),
            feed: FeedUsage::default(),
            committed_feed: FeedUsage::default(),
        }
    }

    #[inline]
    pub fn max_record_bytes(&self) -> usize {
        self.max_record_bytes
    }

    /// The most memory that one parsed record may take.
    #[inline]
    pub fn max_parsed_bytes(&self) -> usize {
        self.max_parsed_bytes
    }

    #[inline]
    pub fn max_depth(&self) -> usize {
        self.max_depth
    }

    #[inline]
    pub fn max_node_count(&self) -> usize {
        self.max_parsed_bytes / NODE_BYTES
    }

    /// What the current step has been charged for memory.
    #[inline]
    pub fn parsed_bytes(&self) -> usize {
        self.record.parsed_bytes
    }

    /// Whether the current step has expanded a declared entity or resolved a relative URL.
    pub fn has_used_context(&self) -> bool {
        self.record.has_used_context
    }

    /// Makes the charges so far final. The next step begins at `text_offset`.
    #[inline]
    pub(super) fn commit(&mut self, text_offset: u64) {
        self.text_offset = text_offset;
        self.record = RecordUsage::default();
        self.committed_feed = self.feed;
    }

    /// Undoes the charges since the latest commit.
    pub(super) fn roll_back(&mut self) {
        self.record = RecordUsage::default();
        self.feed = self.committed_feed;
    }

    /// Undoes every charge.
    pub(super) fn reset(&mut self) {
        *self = Self::with_sizes(self.max_record_bytes, self.max_depth, self.max_entity_bytes);
    }

    /// Charges memory that the record takes. [`check`](Self::check) reports an excess.
    #[inline]
    pub fn charge_memory(&mut self, byte_count: usize) {
        self.record.parsed_bytes = self.record.parsed_bytes.saturating_add(byte_count);
    }

    /// Charges a copy of text that the input holds only once, such as a namespace URI or a JSON key.
    #[inline]
    pub fn charge_copy(&mut self, byte_count: usize) {
        self.charge_memory(byte_count);
        if byte_count > FREE_COPY_BYTES {
            self.feed.copied_bytes += (byte_count - FREE_COPY_BYTES) as u64;
            if self.exceeds_copy_quota() {
                self.charge_memory(usize::MAX);
            }
        }
    }

    /// Charges the copy of a base URL into a relative URL.
    #[inline]
    pub fn charge_base_url(&mut self, byte_count: usize) {
        self.record.has_used_context = true;
        self.charge_copy(byte_count);
    }

    /// Charges the replacement text of the entity reference at `index`.
    pub fn charge_entity(&mut self, byte_count: usize, index: usize) -> Result<(), Interrupt> {
        self.charge_memory(byte_count);
        self.record.has_used_context = true;
        self.record.entity_bytes += byte_count;
        self.feed.entity_bytes += byte_count as u64;
        if self.record.entity_bytes > self.max_entity_bytes
            || self.feed.entity_bytes > self.compute_quota().entity_bytes
        {
            return Err(self.entity_error(index));
        }
        self.check()
    }

    /// Charges text that was read in vain because it is malformed, and will be read again.
    pub fn charge_reread(&mut self, byte_count: usize) -> Result<(), Interrupt> {
        self.feed.reread_bytes += byte_count as u64;
        if self.feed.reread_bytes <= self.compute_quota().reread_bytes {
            return Ok(());
        }
        let cause = format_args!(
            "the search for the ends of malformed records exceeds the look-ahead limit of {} bytes",
            self.initial_reread_quota()
        );
        Err(build_error(
            ErrorKind::LookaheadLimit,
            0,
            cause,
            "max_record_bytes",
        ))
    }

    #[cfg(feature = "parallel")]
    pub(super) fn feed_usage(&self) -> FeedUsage {
        self.feed
    }

    /// Charges what another parser used for the text that follows, unless that might exceed a quota.
    #[cfg(feature = "parallel")]
    pub(super) fn try_charge_usage(&mut self, usage: FeedUsage) -> bool {
        let quota = self.compute_quota();
        let total = FeedUsage {
            entity_bytes: self.feed.entity_bytes + usage.entity_bytes,
            copied_bytes: self.feed.copied_bytes + usage.copied_bytes,
            reread_bytes: self.feed.reread_bytes + usage.reread_bytes,
        };
        let is_allowed = total.entity_bytes <= quota.entity_bytes
            && total.copied_bytes <= quota.copied_bytes
            && total.reread_bytes <= quota.reread_bytes;
        if is_allowed {
            self.feed = total;
        }
        is_allowed
    }

    /// Fails if the current record takes too much memory.
    #[inline]
    pub fn check(&self) -> Result<(), Interrupt> {
        if self.record.parsed_bytes <= self.max_parsed_bytes {
            Ok(())
        } else if self.exceeds_copy_quota() {
            Err(self.size_error("what a long namespace URI, base URL or key adds to the records"))
        } else {
            Err(self.memory_error())
        }
    }

    fn exceeds_copy_quota(&self) -> bool {
        self.feed.copied_bytes > self.compute_quota().copied_bytes
    }

    fn compute_quota(&self) -> FeedUsage {
        FeedUsage {
            entity_bytes: (self.max_entity_bytes as u64)
                .saturating_add(ENTITY_BYTES_PER_BYTE * self.text_offset),
            copied_bytes: self.max_parsed_bytes as u64 + COPIED_BYTES_PER_BYTE * self.text_offset,
            reread_bytes: self.initial_reread_quota() + REREAD_BYTES_PER_BYTE * self.text_offset,
        }
    }

    fn initial_reread_quota(&self) -> u64 {
        (4 * self.max_record_bytes as u64).max(MIN_REREAD_BYTES)
    }

    #[cold]
    pub fn record_size_error(&self, kind: RecordKind) -> Interrupt {
        self.size_error(match kind {
            RecordKind::Item => "an item",
            RecordKind::Channel => "the channel's own data",
        })
    }

    #[cold]
    pub fn memory_error(&self) -> Interrupt {
        self.size_error("the memory of one parsed record")
    }

    #[cold]
    pub fn size_error(&self, subject: &str) -> Interrupt {
        let cause = format_args!(
            "{subject} exceeds the record limit of {} bytes",
            self.max_record_bytes
        );
        build_error(ErrorKind::RecordLimit, 0, cause, "max_record_bytes")
    }

    #[cold]
    pub fn depth_error(&self, index: usize, subjects: &str) -> Interrupt {
        let cause = format_args!(
            "{subjects} exceed the nesting depth limit of {}",
            self.max_depth
        );
        build_error(ErrorKind::DepthLimit, index, cause, "max_depth")
    }

    #[cold]
    pub fn entity_error(&self, index: usize) -> Interrupt {
        let cause = format_args!(
            "DOCTYPE entities expand past the entity limit of {} bytes",
            self.max_entity_bytes
        );
        build_error(ErrorKind::EntityLimit, index, cause, "max_entity_bytes")
    }
}

fn build_error(
    kind: ErrorKind,
    index: usize,
    cause: fmt::Arguments<'_>,
    option: &str,
) -> Interrupt {
    Interrupt::failure(
        kind,
        index,
        format!("{cause}; the {option} option raises it"),
    )
}
