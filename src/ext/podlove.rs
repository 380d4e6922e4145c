//! Podlove Simple Chapters 1.2.

use std::time::Duration;

use super::{Elements, attribute};
use crate::value::duration;

view! {
    /// The `psc:` elements.
    Podlove, podlove, Podlove, |e| {
        /// The episode's chapters, in the order they are written.
        chapters: Vec<Chapter<'a>> = e.named("chapters").flat_map(|list| Elements::inside(list).list("chapter", Chapter::read)).collect(),
    }
}

record! {
    /// A chapter mark.
    Chapter(e) {
        /// Where in the episode it begins.
        start: Duration = duration::parse(attribute(e, "start")?)?,
        /// Its title.
        title: Option<&'a str> = attribute(e, "title"),
        /// The address of a page about it.
        url: Option<&'a str> = attribute(e, "href"),
        /// The address of a picture.
        image: Option<&'a str> = attribute(e, "image"),
    }
}
