//! The engine for records.

use super::engine::{Engine, Output};
use super::record_stage::RecordStage;
use crate::error::Error;
use crate::model::{Event, Feed, Item};
use crate::options::Options;

/// How many items a collected feed reserves memory for at a time, unless it already has twice as many.
const MAX_RESERVED_ITEMS: usize = 4096;

pub type FeedEngine<'a> = Engine<'a, Box<RecordStage>>;

/// The next event. An item is large, so it is left in place for the caller to take or borrow.
#[allow(clippy::large_enum_variant, reason = "it is only ever returned")]
pub enum NextEvent {
    Item,
    Other(Event),
    /// Nothing, until there is more input or ever again.
    None,
}

impl FeedEngine<'_> {
    pub fn for_records(options: &Options) -> Self {
        Self::new(options, RecordStage::new(options.clone()))
    }

    #[inline]
    pub fn poll_event(&mut self) -> Result<NextEvent, Error> {
        Ok(match self.advance()? {
            Output::Event => self
                .stage_mut()
                .queue_mut()
                .pop_event()
                .map_or(NextEvent::Item, NextEvent::Other),
            Output::Warning(warning) => NextEvent::Other(Event::Warning(warning)),
            Output::None => NextEvent::None,
        })
    }

    #[inline]
    pub fn take_event(&mut self, next: NextEvent) -> Option<Event> {
        match next {
            NextEvent::Item => Some(Event::Item(self.take_item())),
            NextEvent::Other(event) => Some(event),
            NextEvent::None => None,
        }
    }

    #[inline]
    pub fn take_item(&mut self) -> Item {
        self.stage_mut().queue_mut().take_item()
    }

    /// Emits the item in place. Whatever the caller leaves in it is reused.
    #[inline]
    pub fn lend_item(&mut self) -> &mut Item {
        self.stage_mut().queue_mut().lend_item()
    }

    /// Adds to `feed` what the input so far holds, and returns whether that is all. An error takes the feed with it.
    pub fn collect_into(&mut self, feed: &mut Feed) -> Result<bool, Error> {
        self.stage_mut().queue_mut().set_collecting();
        loop {
            match self.poll_event() {
                Ok(NextEvent::Item) => {
                    if feed.items.len() == feed.items.capacity() {
                        feed.items
                            .reserve_exact(self.estimate_remaining_items(&feed.items));
                    }
                    // Unlike `push`, this moves the item only once.
                    feed.items.extend(std::iter::once_with(|| self.take_item()));
                }
                Ok(NextEvent::Other(event)) => feed.add(event),
                Ok(NextEvent::None) => return Ok(self.is_done()),
                Err(error) => {
                    feed.add(Event::End(self.stage().to_channel()));
                    return Err(error.with_partial(std::mem::take(feed)));
                }
            }
        }
    }

    /// An item is large, so the list is sized by the length of the `items` so far and of the text that is left.
    #[cold]
    fn estimate_remaining_items(&self, items: &[Item]) -> usize {
        let offset_of = |item: Option<&Item>| item.and_then(Item::offset).unwrap_or(0);
        let earlier_bytes = (offset_of(items.last()) - offset_of(items.first())) as usize;
        let item_bytes = (earlier_bytes + self.input().step_length()) / items.len().max(1);
        let estimate = 1 + self.input().unread_bytes() * 5 / 4 / item_bytes.max(1);
        estimate.min(MAX_RESERVED_ITEMS).max(items.len() / 2)
    }
}
