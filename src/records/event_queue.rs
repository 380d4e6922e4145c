//! The order in which record events are emitted, whatever the format.

use std::collections::VecDeque;
use std::sync::Arc;

use super::record::RecordBuilder;
use super::string_pool::StringPool;
use crate::model::{Channel, Event, Extensions, Image, Item, MAX_SITE_BYTES};

/// Holds the events of one step in their documented order: the channel, its image, items, and the final channel.
#[derive(Default)]
pub struct EventQueue {
    /// Everything but items. These come before the item, if there is one.
    events: VecDeque<Event>,
    /// Each item is built here, and taken from here.
    record: RecordBuilder,
    strings: StringPool,
    site: Option<Arc<String>>,
    has_item: bool,
    /// The record holds an earlier item's values.
    needs_recycling: bool,
    has_emitted_channel: bool,
    latest_item_offset: Option<u64>,
    is_scanning: bool,
    is_collecting: bool,
}

impl EventQueue {
    /// Returns a queue for a part of the input whose channel has been emitted already.
    pub fn after_channel() -> Self {
        Self {
            has_emitted_channel: true,
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.has_item && self.events.is_empty()
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.has_item = false;
    }

    /// Prepares for parsing the input again from its first byte.
    pub fn reset(&mut self) {
        self.clear();
        self.latest_item_offset = None;
    }

    /// Returns the next event, unless it is the item.
    #[inline]
    pub fn pop_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    #[inline]
    pub fn take_item(&mut self) -> Item {
        self.has_item = false;
        self.needs_recycling = false;
        std::mem::take(&mut self.record.item)
    }

    /// Emits the item in place. Whatever the caller leaves in it is reused.
    #[inline]
    pub fn lend_item(&mut self) -> &mut Item {
        self.has_item = false;
        &mut self.record.item
    }

    /// The item of the latest step, if it has not been emitted.
    pub fn peek_item(&self) -> Option<&Item> {
        self.has_item.then_some(&self.record.item)
    }

    pub fn has_emitted_channel(&self) -> bool {
        self.has_emitted_channel
    }

    /// Where the latest item began, even if it was only scanned.
    #[inline]
    pub fn latest_item_offset(&self) -> Option<u64> {
        self.latest_item_offset
    }

    /// While scanning, items are found but not built, and the channel's later data is not emitted.
    pub fn set_scanning(&mut self, is_scanning: bool) {
        self.is_scanning = is_scanning;
    }

    /// Says that the feed is collected whole, so that nothing needs the channel before it is final.
    pub fn set_collecting(&mut self) {
        self.is_collecting = true;
    }

    pub(super) fn is_collecting(&self) -> bool {
        self.is_collecting
    }

    /// Records that an item begins at `offset`.
    #[inline]
    pub(super) fn set_item_offset(&mut self, offset: u64) {
        self.latest_item_offset = Some(offset);
    }

    /// Returns an empty record for the next item, with strings for it, unless items are only scanned.
    #[inline]
    pub(super) fn begin_item(&mut self) -> Option<(&mut RecordBuilder, &mut StringPool)> {
        if self.is_scanning {
            return None;
        }
        if std::mem::replace(&mut self.needs_recycling, true) {
            self.strings.recycle_item(&mut self.record.item);
        }
        Some((&mut self.record, &mut self.strings))
    }

    /// Emits the item that has been built. `site` is the URL of its feed.
    #[inline]
    pub(super) fn emit_item(&mut self, site: Option<&str>, is_truncated: bool) {
        let item = &mut self.record.item;
        item.record_provenance();
        item.truncated = is_truncated;
        item.source_info.offset = self.latest_item_offset;
        item.source_info.site = site
            .filter(|site| item.link.is_none() && site.len() <= MAX_SITE_BYTES)
            .map(|site| {
                self.site.take_if(|cached| **cached != site);
                Arc::clone(self.site.get_or_insert_with(|| Arc::new(site.to_owned())))
            });
        self.has_item = true;
    }

    /// Emits the channel as known so far, the first time that it is called.
    #[inline]
    pub(super) fn emit_channel(&mut self, build_channel: impl FnOnce() -> Box<Channel>) {
        if !std::mem::replace(&mut self.has_emitted_channel, true) && !self.is_collecting {
            let channel = build_channel();
            let image = channel.image.clone();
            self.push(Event::Channel(channel));
            self.events.extend(image.map(Event::Image));
        }
    }

    /// Emits an image that was found or replaced after the channel was emitted.
    pub(super) fn emit_image(&mut self, image: Option<&Image>) {
        if self.has_emitted_channel
            && !self.is_scanning
            && let Some(image) = image
        {
            self.push(Event::Image(image.clone()));
        }
    }

    pub(super) fn emit_extensions(&mut self, extensions: Extensions) {
        if !extensions.is_empty() && !self.is_scanning {
            self.push(Event::Extensions(extensions));
        }
    }

    pub fn emit_end(&mut self, channel: Box<Channel>) {
        self.emit_channel(|| channel.clone());
        self.push(Event::End(channel));
    }

    /// An event is as large as an item, so the queue grows by as little as it can.
    fn push(&mut self, event: Event) {
        self.events.reserve_exact(1);
        self.events.push_back(event);
    }
}
