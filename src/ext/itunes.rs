//! Apple Podcasts tags.

use std::time::Duration;

#[cfg(feature = "write")]
pub use super::itunes_setters::ItunesMut;
use super::{Elements, attribute, choice, comma_separated, flag, text};
use crate::value::duration;

view! {
    /// The `itunes:` elements.
    Itunes, itunes, Itunes, |e| {
        /// The title without episode or season numbers.
        title: Option<&'a str> = e.text("title"),
        /// Who makes the show.
        author: Option<&'a str> = e.text("author"),
        /// A one-line description.
        subtitle: Option<&'a str> = e.text("subtitle"),
        /// A description, which may be HTML.
        summary: Option<&'a str> = e.text("summary"),
        /// The address of the artwork.
        image: Option<&'a str> = e.first("image", |image| attribute(image, "href").or(text(image))),
        /// The playing time.
        duration: Option<Duration> = e.first("duration", |element| duration::parse(element.text())),
        /// Whether the content is explicit. The older `explicit` and `clean` count too.
        explicit: Option<bool> = e.first("explicit", |element| flag(element.text()).or(choice(element.text(), &[("explicit", true), ("clean", false)]))),
        /// The episode number.
        episode: Option<u32> = e.number("episode"),
        /// The season number.
        season: Option<u32> = e.number("season"),
        /// What kind of episode this is.
        episode_type: Option<EpisodeType> = e.first("episodeType", |element| choice(element.text(), EPISODE_TYPES)),
        /// How the show is meant to be heard.
        show_type: Option<ShowType> = e.first("type", |element| choice(element.text(), SHOW_TYPES)),
        /// Whether to hide the show or episode from directories.
        block: Option<bool> = e.first("block", |element| flag(element.text())),
        /// Whether the show will have no more episodes.
        complete: Option<bool> = e.first("complete", |element| flag(element.text())),
        /// Where the feed has moved to.
        new_feed_url: Option<&'a str> = e.text("new-feed-url"),
        /// Whom directories should contact.
        owner: Option<Owner<'a>> = e.first("owner", Owner::read),
        /// The show's categories.
        categories: Vec<Category<'a>> = e.list("category", Category::read),
        /// Search words.
        keywords: Vec<&'a str> = comma_separated(e.text("keywords")),
    }
}

/// What kind of episode an item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum EpisodeType {
    /// A regular episode.
    Full,
    /// A preview.
    Trailer,
    /// Extra material.
    Bonus,
}

const EPISODE_TYPES: &[(&str, EpisodeType)] = &[
    ("full", EpisodeType::Full),
    ("trailer", EpisodeType::Trailer),
    ("bonus", EpisodeType::Bonus),
];

impl_names!(EpisodeType, EPISODE_TYPES, "full, trailer or bonus");

/// How a show is meant to be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum ShowType {
    /// In any order.
    Episodic,
    /// Oldest first.
    Serial,
}

const SHOW_TYPES: &[(&str, ShowType)] = &[
    ("episodic", ShowType::Episodic),
    ("serial", ShowType::Serial),
];

impl_names!(ShowType, SHOW_TYPES, "episodic or serial");

record! {
    /// A show's contact.
    Owner(e) {
        /// The name.
        name: Option<&'a str> = Elements::inside(e).text("name"),
        /// The email address.
        email: Option<&'a str> = Elements::inside(e).text("email"),
    }
}

record! {
    /// One of Apple's categories.
    Category(e) {
        /// The category's name.
        name: &'a str = attribute(e, "text").or(text(e))?,
        /// The names of its subcategories.
        subcategories: Vec<&'a str> = Elements::inside(e).list("category", |inner| attribute(inner, "text")),
    }
}
