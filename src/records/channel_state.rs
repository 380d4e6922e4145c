//! One channel of an XML document while it is read, and how much of it is held in memory.

use super::event_queue::EventQueue;
use super::record::{FieldSources, RecordBuilder};
use crate::error::ErrorKind;
use crate::input::{Interrupt, RecordKind, Repair, Step};
use crate::model::{Channel, Extension, Extensions, FieldSet, Origin, TreeNode};
use crate::value::url::{has_scheme, resolve};

/// A channel holds this much of the extensions that follow its first item, and as much again of
/// list entries. With the `stream_channel` option, it holds this much of the extensions before it.
const MAX_HELD_BYTES: usize = 1 << 20;
/// Extensions that are not held are emitted in batches of this size.
const BATCH_BYTES: usize = 256 << 10;
/// A feed that is collected whole may have this much of them before its first item.
const MAX_COLLECTED_BYTES: usize = 1 << 30;

pub struct ChannelState {
    /// Its extensions are those that may still be emitted as a batch.
    pub(super) record: RecordBuilder,
    pub(super) sources: FieldSources,
    /// The extensions that stay with the channel. They precede those in `record`.
    retained: Extensions,
    /// What the channel's relative URLs resolve against, when nothing else says.
    pub(super) url: Option<String>,
    /// The memory that its fields take.
    field_bytes: usize,
    /// The same, when its first item began.
    field_bytes_at_first_item: Option<usize>,
    is_streaming: bool,
    /// While extensions are streamed, how much more of the core elements among them may stay with the channel.
    retention_quota_bytes: usize,
}

impl ChannelState {
    pub fn new() -> Self {
        Self {
            record: RecordBuilder::for_channel(),
            sources: FieldSources::default(),
            retained: Extensions::default(),
            url: None,
            field_bytes: 0,
            field_bytes_at_first_item: None,
            is_streaming: false,
            retention_quota_bytes: 0,
        }
    }

    pub fn has_title_or_link(&self) -> bool {
        self.record.item.title.is_some() || self.record.item.link.is_some()
    }

    /// Whether the categories, links and other list entries between the items have filled their quota.
    #[inline]
    pub fn has_full_lists(&self) -> bool {
        self.field_bytes_at_first_item
            .is_some_and(|start| self.field_bytes - start > MAX_HELD_BYTES)
    }

    /// Sets the channel's URL: its link, or else its self link, which also resolves the link.
    pub fn update_url(&mut self) {
        let self_link = self.record.self_link().filter(|url| has_scheme(url));
        let link = self
            .record
            .item
            .link
            .as_deref()
            .map(|link| resolve(link, self_link));
        self.url = link
            .clone()
            .filter(|url| has_scheme(url))
            .or_else(|| self_link.map(str::to_owned));
        self.record.item.link = link;
    }

    /// Records that the extensions of earlier steps no longer supply the fields that this step has overridden.
    #[inline]
    pub fn revoke_overridden_fields(&mut self) {
        let fields = self.sources.take_overridden();
        if fields != FieldSet::EMPTY {
            self.retained.store_mut().revoke_supplied_fields(fields);
            self.record
                .item
                .extensions
                .store_mut()
                .revoke_supplied_fields(fields);
        }
    }

    /// Charges the memory that a step has added to the fields, which must fit in one record.
    #[inline]
    pub fn charge_fields(
        &mut self,
        byte_count: usize,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        self.field_bytes += byte_count;
        let limits = step.limits();
        if self.field_bytes > limits.max_parsed_bytes() {
            return Err(limits.record_size_error(RecordKind::Channel));
        }
        Ok(())
    }

    /// Emits the extensions as a batch if there are too many to hold.
    #[inline]
    pub fn limit_extensions(
        &mut self,
        streams_channel: bool,
        queue: &mut EventQueue,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        let max_bytes = step.limits().max_parsed_bytes();
        let size = self.record.item.extensions.store().size_bytes();
        if size <= BATCH_BYTES.min(max_bytes) {
            return Ok(());
        }
        if !self.is_streaming {
            self.retention_quota_bytes = max_bytes / 2;
            self.decide_on_streaming(streams_channel, queue, step)?;
        }
        self.flush_extensions(queue);
        Ok(())
    }

    fn decide_on_streaming(
        &mut self,
        streams_channel: bool,
        queue: &EventQueue,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        let max_bytes = step.limits().max_parsed_bytes();
        let store = self.record.item.extensions.store();
        let size = store.size_bytes();
        if self.field_bytes_at_first_item.is_some() || streams_channel && !queue.is_collecting() {
            self.is_streaming = size > MAX_HELD_BYTES.min(max_bytes);
        } else if queue.is_collecting() && size > MAX_COLLECTED_BYTES {
            let message = "the channel's extensions exceed the limit of 1 GiB for a feed in memory; read it as events";
            return Err(Interrupt::failure(
                ErrorKind::RecordLimit,
                0,
                message.to_owned(),
            ));
        } else if !queue.is_collecting()
            && store.text_bytes().max(size - store.text_bytes()) > max_bytes
        {
            step.warn(0, Repair::StreamedChannelExtensions);
            self.is_streaming = true;
        }
        Ok(())
    }

    /// If the extensions are being streamed, emits them, except core elements that fit in the retention quota.
    fn flush_extensions(&mut self, queue: &mut EventQueue) {
        if !self.is_streaming {
            return;
        }
        let follows_item = self.field_bytes_at_first_item.is_some();
        let is_retained = |element: Extension<'_>| match element.origin() {
            Origin::Extension => false,
            Origin::Unread | Origin::Root => !follows_item,
            _ => element.tree_node().definition() != TreeNode::NO_DEFINITION,
        };
        let mut batch = std::mem::take(&mut self.record.item.extensions);
        if batch.iter().any(is_retained) {
            batch.retain(|element| !(is_retained(element) && self.try_retain(element)));
        }
        queue.emit_channel(|| self.to_channel());
        queue.emit_extensions(batch);
    }

    /// Returns false if `element` exceeds the retention quota.
    fn try_retain(&mut self, element: Extension<'_>) -> bool {
        let mut copy = Extensions::default();
        copy.push_copy(element);
        let Some(quota) = self
            .retention_quota_bytes
            .checked_sub(copy.store().size_bytes())
        else {
            return false;
        };
        self.retention_quota_bytes = quota;
        append_extensions(&mut self.retained, copy);
        true
    }

    /// Emits the channel, whose extensions so far stay with it.
    pub fn begin_items(&mut self, queue: &mut EventQueue) {
        self.record.is_feed = true;
        if self.field_bytes_at_first_item.is_none() {
            self.flush_extensions(queue);
            self.retain_extensions();
            self.field_bytes_at_first_item = Some(self.field_bytes);
        }
        queue.emit_channel(|| self.to_channel());
    }

    /// Returns the channel as known so far.
    pub fn to_channel(&self) -> Box<Channel> {
        let mut channel = self.record.clone_channel();
        let pending = std::mem::replace(&mut channel.extensions, self.retained.clone());
        append_extensions(&mut channel.extensions, pending);
        channel
    }

    /// Emits the final channel.
    pub fn finish(&mut self, queue: &mut EventQueue) {
        self.flush_extensions(queue);
        self.retain_extensions();
        let mut channel = self.record.take_channel();
        channel.extensions = std::mem::take(&mut self.retained);
        queue.emit_end(channel);
    }

    fn retain_extensions(&mut self) {
        append_extensions(
            &mut self.retained,
            std::mem::take(&mut self.record.item.extensions),
        );
    }
}

fn append_extensions(target: &mut Extensions, extensions: Extensions) {
    if target.is_empty() {
        *target = extensions;
        return;
    }
    for element in &extensions {
        target.push_copy(element);
    }
}
