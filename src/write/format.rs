//! The interface between the writer and an output format.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::summary::FeedSummary;
use crate::model::{Channel, Extensions, FieldSet, Item};

/// Appends the parts of one document to a string. Items may be formatted before the start is.
pub trait FormatWriter: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Whether the channel has every field that the format requires before the items.
    fn is_complete(&self, _channel: &Channel) -> bool {
        true
    }

    /// Fills the required fields that the channel lacks. Unless it is final, more items and channel fields may follow.
    fn fill_required(&self, _channel: &mut Channel, _summary: &FeedSummary, _is_final: bool) {}

    /// Appends everything that precedes the items.
    fn write_start(&mut self, out: &mut String, part: &ChannelPart<'_>);

    fn write_item(&mut self, out: &mut String, item: &Item, channel: &Channel);

    /// Appends extensions that the channel does not hold, if the format can have them between items.
    fn write_extensions(
        &mut self,
        _out: &mut String,
        _extensions: &Extensions,
        _channel: &Channel,
    ) {
    }

    /// Appends everything that follows the items.
    fn write_end(&mut self, out: &mut String, part: &ChannelPart<'_>);
}

/// The channel data to write at the start or the end of a document.
pub struct ChannelPart<'a> {
    /// The channel as the caller gave it.
    pub original: &'a Channel,
    /// `original` with its required fields filled.
    pub completed: &'a Channel,
    /// The fields and extensions of `completed` that belong in this part.
    pub pending: &'a Channel,
    /// What the start of the document has, if this part is the end.
    pub written: Option<&'a Channel>,
    /// The fields that are supplied by extensions which are written separately.
    pub streamed_fields: FieldSet,
}
