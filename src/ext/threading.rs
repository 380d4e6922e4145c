//! Atom threading (RFC 4685).

use super::attribute;
use crate::model::namespace::{NamespaceId, split_name};
use crate::{Extension, Timestamp, ns, parse_date};

view! {
    /// The `thr:` elements and attributes.
    Threading, threading, Threading, |e| {
        /// What this entry answers.
        in_reply_to: Vec<InReplyTo<'a>> = e.list("in-reply-to", InReplyTo::read),
        /// The number of replies.
        total: Option<u64> = e.number("total"),
        /// The `replies` links that carry a count or a date. [`Item::links`](crate::Item::links) has them all.
        replies: Vec<Replies<'a>> = e.within(NamespaceId::Atom).list("link", |link| Replies::read(link).filter(|_| attribute(link, "rel") == Some("replies"))),
    }
}

fn own_attribute<'a>(element: Extension<'a>, local: &str) -> Option<&'a str> {
    element
        .attributes()
        .find(|attribute| {
            attribute.namespace == ns::THREADING && split_name(attribute.name).1 == local
        })
        .map(|attribute| attribute.value.trim())
}

record! {
    /// The resource that an entry answers.
    InReplyTo(e) {
        /// Its id.
        id: &'a str = attribute(e, "ref")?,
        /// Its address.
        url: Option<&'a str> = attribute(e, "href"),
        /// Its media type.
        media_type: Option<&'a str> = attribute(e, "type"),
        /// The address of the feed that holds it.
        source: Option<&'a str> = attribute(e, "source"),
    }
}

record! {
    /// Where replies are.
    Replies(e) {
        /// The address.
        url: &'a str = attribute(e, "href")?,
        /// How many are there.
        count: Option<u64> = own_attribute(e, "count").and_then(|count| count.parse().ok()),
        /// When the latest changed.
        updated: Option<Timestamp> = own_attribute(e, "updated").and_then(parse_date),
    }
}
