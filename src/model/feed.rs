//! A whole feed, and the events that it is made of.

use super::{Channel, Extensions, Image, Item, Warning};

/// A whole feed in memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Feed {
    /// The items, in the order they were written.
    pub items: Vec<Item>,
    /// The channel, with any fields that followed the items.
    pub channel: Channel,
    /// The first [`Feed::MAX_WARNINGS`] warnings. If none of those reports data loss and a later one does, that one follows.
    pub warnings: Vec<Warning>,
    /// How many warnings there were beyond those.
    pub more_warnings: u64,
    /// How many of the channel's last extensions came from [`Event::Extensions`], until the feed has ended.
    #[cfg_attr(feature = "serde", serde(skip))]
    streamed_extension_count: usize,
}

impl Feed {
    /// The most warnings a `Feed` holds. The streaming readers emit every one.
    pub const MAX_WARNINGS: usize = 1000;

    /// Whether nothing was lost: no warning [reports data loss](Warning::is_data_loss).
    ///
    /// ```
    /// assert!(feedpull::parse("<rss><channel><title>Q&A</title></channel></rss>")?.is_complete());
    /// assert!(!feedpull::parse("<rss><channel><item><title>Cut sh")?.is_complete());
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    pub fn is_complete(&self) -> bool {
        !self.warnings.iter().rev().any(Warning::is_data_loss)
    }

    /// Takes in one event, as [`parse`](crate::parse) does with each.
    #[inline]
    pub fn add(&mut self, event: Event) {
        match event {
            Event::Item(item) => self.items.push(item),
            Event::Channel(channel) => self.channel = *channel,
            Event::Image(image) => self.channel.image = Some(image),
            Event::Extensions(extensions) => {
                for element in &extensions {
                    self.channel.extensions.push_copy(element);
                    self.streamed_extension_count += 1;
                }
            }
            Event::Warning(warning) => self.add_warning(warning),
            Event::End(channel) => self.set_final_channel(channel),
        }
    }

    fn add_warning(&mut self, warning: Warning) {
        if self.warnings.len() < Self::MAX_WARNINGS || warning.is_data_loss() && self.is_complete()
        {
            self.warnings.push(warning);
        } else {
            self.more_warnings += 1;
        }
    }

    /// The extensions that were streamed are not in the final `channel`, so they are appended to its own.
    #[inline]
    fn set_final_channel(&mut self, mut channel: Box<Channel>) {
        let streamed_count = std::mem::take(&mut self.streamed_extension_count);
        if streamed_count > 0 {
            let earlier = &self.channel.extensions;
            for element in earlier
                .iter()
                .skip(earlier.iter().count().saturating_sub(streamed_count))
            {
                channel.extensions.push_copy(element);
            }
        }
        self.channel = *channel;
    }
}

/// One record, emitted as soon as it is complete.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
#[allow(
    clippy::large_enum_variant,
    reason = "nearly every event is an item, and a box would cost each an allocation"
)]
pub enum Event {
    /// The channel as known so far. It comes once, before the first item, also in an empty feed.
    Channel(Box<Channel>),
    /// The channel's image. It follows `Channel`, and comes again if a later element replaces it.
    Image(Image),
    /// An item.
    Item(Item),
    /// A repair. It comes before the item it was made in.
    Warning(Warning),
    /// The final channel, with any fields that followed the items. It is the last event.
    End(Box<Channel>),
    /// The next of the channel's extensions, in a feed that has too many to hold. They follow `Channel`,
    /// and are not in `End`. [`Options::stream_channel`](crate::Options::stream_channel) says when this happens.
    Extensions(Extensions),
}
