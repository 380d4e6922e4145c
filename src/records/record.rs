//! A record under construction, and the priority of the source that each of its fields has.

use crate::model::{Channel, FieldSet, Image, Item, Person};

/// An item or a channel. The fields that they share are collected in `item` for both.
#[derive(Default)]
pub struct RecordBuilder {
    pub(super) item: Item,
    /// The fields that only a channel has. It is `None` for an item.
    channel: Option<Box<Channel>>,
    /// The document has shown itself to be a feed, which RDF need not be.
    pub(super) is_feed: bool,
    /// The group whose children are being read.
    pub(super) image: Image,
    pub(super) person: Person,
    pub(super) is_in_picture: bool,
}

impl RecordBuilder {
    pub fn for_channel() -> Self {
        Self {
            channel: Some(Box::default()),
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_item(&self) -> bool {
        self.channel.is_none()
    }

    /// The fields that only a channel has.
    #[inline]
    pub fn channel(&mut self) -> &mut Channel {
        self.channel.get_or_insert_default()
    }

    pub fn self_link(&self) -> Option<&str> {
        self.channel.as_ref()?.self_link.as_deref()
    }

    /// Takes the finished channel: its own fields, and the shared ones that were collected in `item`.
    pub fn take_channel(&mut self) -> Box<Channel> {
        let mut channel = self.channel.take().unwrap_or_default();
        let item = &mut self.item;
        macro_rules! move_fields {
            ($($field:ident)*) => { $(std::mem::swap(&mut channel.$field, &mut item.$field);)* };
        }
        move_fields!(id title link language copyright published updated image authors contributors categories links extensions);
        channel.description = item.summary.take();
        channel.description_type = item.summary_type;
        channel.record_provenance();
        channel
    }

    /// Returns the channel as collected so far.
    pub fn clone_channel(&self) -> Box<Channel> {
        Self {
            item: self.item.clone(),
            channel: self.channel.clone(),
            ..Self::default()
        }
        .take_channel()
    }
}

/// A higher priority wins whatever the order. Among equals, the first that is not empty wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Priority {
    #[default]
    Unset,
    /// A last resort, such as an id that may be a link.
    Hint,
    /// A value that is meant as something else, such as a link to a PDF for the item's link.
    Weak,
    Fallback,
    Core,
}

/// For each field that has more than one source, the source that filled it.
#[derive(Default)]
pub struct FieldSources {
    priorities: [Priority; 32],
    /// For a list, the definition of the elements that it came from.
    definitions: [u8; 32],
    /// The fields in which one source has replaced another.
    overridden: FieldSet,
}

impl FieldSources {
    #[inline]
    pub fn get_priority(&self, field: FieldSet) -> Priority {
        self.priorities[field.to_index()]
    }

    #[inline]
    pub fn get_definition(&self, field: FieldSet) -> u8 {
        self.definitions[field.to_index()]
    }

    /// Sets the source of `field`, and returns whether that replaces one of a lower priority.
    #[inline]
    pub fn set(&mut self, field: FieldSet, priority: Priority, definition: u8) -> bool {
        self.definitions[field.to_index()] = definition;
        let previous = std::mem::replace(&mut self.priorities[field.to_index()], priority);
        let is_override = previous != Priority::Unset && previous != priority;
        if is_override {
            self.overridden = self.overridden.union(field);
        }
        is_override
    }

    #[inline]
    pub fn take_overridden(&mut self) -> FieldSet {
        std::mem::take(&mut self.overridden)
    }
}
