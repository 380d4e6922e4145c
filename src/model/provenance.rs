//! What a record notes about its own values when it is read, so that the writer can tell an edit from the publisher's text.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Channel, Item, Link};

/// Where an entry of `links` came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkProvenance {
    /// The caller added it.
    #[default]
    Added,
    /// It was read, and supplied no other field.
    Parsed,
    /// It was read, and has the URL of `link`, `self_link`, `comments` or an enclosure.
    Supplier,
}

/// A value that is not serialised, and is ignored when records are compared or hashed.
#[derive(Clone, Copy, Default)]
pub struct Unstored<T>(pub T);

impl<T> PartialEq for Unstored<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Unstored<T> {}

impl<T> Hash for Unstored<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T: fmt::Debug> fmt::Debug for Unstored<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Item {
    /// Must be called once an item has been parsed or deserialised.
    #[inline]
    pub(crate) fn record_provenance(&mut self) {
        self.source_info.author_count = self.authors.len();
        self.source_info.is_read = true;
        self.source_info.content_length = self.content.as_ref().map(String::len);
        // Enclosures that came from links are in the order of those links.
        let mut enclosures = self.enclosures.iter().peekable();
        for link in &mut self.links {
            let is_enclosure = link.has_relation("enclosure")
                && enclosures.next_if(|next| next.url == link.url).is_some();
            let is_supplier = is_enclosure
                || link.has_target("alternate", self.link.as_deref())
                || link.has_target("replies", self.comments.as_deref());
            link.set_parsed(is_supplier);
        }
    }
}

impl Channel {
    /// Must be called once a channel has been parsed or deserialised.
    pub(crate) fn record_provenance(&mut self) {
        self.author_count.0 = self.authors.len();
        for link in &mut self.links {
            let is_supplier = link.has_target("alternate", self.link.as_deref())
                || link.has_target("self", self.self_link.as_deref());
            link.set_parsed(is_supplier);
        }
    }
}

impl Link {
    fn has_target(&self, relation: &str, url: Option<&str>) -> bool {
        url == Some(&self.url) && self.has_relation(relation)
    }

    fn set_parsed(&mut self, is_supplier: bool) {
        self.provenance.0 = match is_supplier {
            true => LinkProvenance::Supplier,
            false => LinkProvenance::Parsed,
        };
    }
}
