//! Media RSS 1.5.
//!
//! A detail such as a title may be written on the content, its group, the item or the channel.
//! The innermost wins.
//!
//! ```
//! let feed = feedpull::parse(
//!     r#"<rss xmlns:media="http://search.yahoo.com/mrss/"><channel><media:rating>nonadult</media:rating><item>
//!          <media:group><media:title>Seals</media:title><media:content url="https://example.org/seals.mp4"/></media:group>
//!        </item></channel></rss>"#,
//! )?;
//! let video = &feed.items[0].media().inheriting(&feed.channel).contents()[0];
//! assert_eq!(video.details.title(), Some("Seals"));
//! assert_eq!(video.details.ratings()[0].value, "nonadult");
//! # Ok::<(), feedpull::Error>(())
//! ```

use std::time::Duration;

use super::{Elements, attribute, comma_separated, decimal, flag, number, text};
use crate::model::namespace::NamespaceId;
use crate::value::duration;
use crate::{Channel, Children, Extension, Item, TextType};

/// The `media:` elements of one level, with those of the levels around it.
#[derive(Clone, Debug)]
pub struct Media<'a> {
    /// Innermost first. Each holds only details, so that a thousand contents do not each search the other 999.
    levels: Vec<std::sync::Arc<Details<'a>>>,
    own: Elements<'a>,
}

/// The elements of one level that inner levels inherit, by name.
type Details<'a> = [Vec<Extension<'a>>; INHERITED.len()];

const INHERITED: [&str; 10] = [
    "title",
    "description",
    "keywords",
    "thumbnail",
    "credit",
    "category",
    "rating",
    "player",
    "copyright",
    "license",
];

impl Item {
    /// The `media:` elements.
    pub fn media(&self) -> Media<'_> {
        Media::new(self.extensions.iter(), &[])
    }
}

impl Channel {
    /// The `media:` elements.
    pub fn media(&self) -> Media<'_> {
        Media::new(self.extensions.iter(), &[])
    }
}

impl<'a> Media<'a> {
    fn new(elements: Children<'a>, outer: &[std::sync::Arc<Details<'a>>]) -> Self {
        let mut details = Details::default();
        for element in elements.clone() {
            if let Some(index) = INHERITED
                .iter()
                .position(|name| element.is(NamespaceId::Media, name))
            {
                details[index].push(element);
            }
        }
        let levels = [details.into()]
            .into_iter()
            .chain(outer.iter().cloned())
            .collect();
        Self {
            levels,
            own: Elements {
                all: elements,
                namespace: NamespaceId::Media,
            },
        }
    }

    /// Falls back to the details that `channel` gives for all its items.
    #[must_use]
    pub fn inheriting(mut self, channel: &'a Channel) -> Self {
        self.levels.extend(channel.media().levels);
        self
    }

    /// Every media object, in order, those in groups included.
    pub fn contents(&self) -> Vec<Content<'a>> {
        let mut contents = Vec::new();
        for element in self.own.all.clone() {
            if element.is(NamespaceId::Media, "content") {
                contents.push(Content::read(element, self));
            } else if element.is(NamespaceId::Media, "group") {
                let group = self.inner(element);
                contents.extend(
                    group
                        .own
                        .named("content")
                        .map(|content| Content::read(content, &group)),
                );
            }
        }
        contents
    }

    /// The groups. Each holds versions of the same thing.
    pub fn groups(&self) -> Vec<Self> {
        self.own
            .named("group")
            .map(|group| self.inner(group))
            .collect()
    }

    /// The title.
    pub fn title(&self) -> Option<&'a str> {
        self.first("title", text)
    }

    /// The description, and whether it is text or HTML.
    pub fn description(&self) -> Option<(&'a str, TextType)> {
        let text_type = |element| {
            if attribute(element, "type") == Some("html") {
                TextType::Html
            } else {
                TextType::Text
            }
        };
        self.first("description", |element| {
            Some((text(element)?, text_type(element)))
        })
    }

    /// Search words.
    pub fn keywords(&self) -> Vec<&'a str> {
        comma_separated(self.first("keywords", text))
    }

    /// Preview pictures, most important first.
    pub fn thumbnails(&self) -> Vec<Thumbnail<'a>> {
        self.list("thumbnail", Thumbnail::read)
    }

    /// Who had a part in it.
    pub fn credits(&self) -> Vec<Term<'a>> {
        self.list("credit", Term::read)
    }

    /// Its categories.
    pub fn categories(&self) -> Vec<Term<'a>> {
        self.list("category", Term::read)
    }

    /// The audiences it suits.
    pub fn ratings(&self) -> Vec<Term<'a>> {
        self.list("rating", Term::read)
    }

    /// The address of a page that plays it.
    pub fn player(&self) -> Option<&'a str> {
        self.first("player", |player| attribute(player, "url"))
    }

    /// The copyright notice.
    pub fn copyright(&self) -> Option<&'a str> {
        self.first("copyright", text)
    }

    /// The address of the licence.
    pub fn license(&self) -> Option<&'a str> {
        self.first("license", |license| attribute(license, "href"))
    }

    fn inner(&self, element: Extension<'a>) -> Self {
        Self::new(element.children(), &self.levels)
    }

    fn by_level(&self, name: &str) -> impl Iterator<Item = &[Extension<'a>]> {
        let index = INHERITED
            .iter()
            .position(|other| *other == name)
            .expect("the name is in the table");
        self.levels.iter().map(move |details| &details[index][..])
    }

    fn first<T>(&self, name: &str, read: impl Fn(Extension<'a>) -> Option<T>) -> Option<T> {
        self.by_level(name).flatten().copied().find_map(read)
    }

    fn list<T>(&self, name: &str, read: impl Fn(Extension<'a>) -> Option<T>) -> Vec<T> {
        let mut lists = self.by_level(name).map(|elements| {
            elements
                .iter()
                .copied()
                .filter_map(&read)
                .collect::<Vec<_>>()
        });
        lists.find(|list| !list.is_empty()).unwrap_or_default()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Media<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_methods!(serializer, self, Media {
            contents title description keywords thumbnails credits categories ratings player copyright license
        })
    }
}

/// One media object.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Content<'a> {
    /// Its address. Without one, it is reached through its [`player`](Media::player).
    pub url: Option<&'a str>,
    /// Its media type.
    pub media_type: Option<&'a str>,
    /// `image`, `audio`, `video`, `document` or `executable`.
    pub medium: Option<&'a str>,
    /// Its size in bytes.
    pub file_size: Option<u64>,
    /// Whether it is the one to use from its group.
    pub is_default: bool,
    /// `full`, `sample` or `nonstop`.
    pub expression: Option<&'a str>,
    /// Kilobits per second.
    pub bitrate: Option<f64>,
    /// Frames per second.
    pub framerate: Option<f64>,
    /// Thousands of samples per second.
    pub sampling_rate: Option<f64>,
    /// The number of audio channels.
    pub channels: Option<u32>,
    /// The playing time.
    pub duration: Option<Duration>,
    /// The width in pixels.
    pub width: Option<u32>,
    /// The height in pixels.
    pub height: Option<u32>,
    /// Its language.
    pub language: Option<&'a str>,
    /// Its title, thumbnails and other details, its own or inherited.
    pub details: Media<'a>,
}

impl<'a> Content<'a> {
    fn read(e: Extension<'a>, outer: &Media<'a>) -> Self {
        let rate = |name| attribute(e, name).and_then(decimal);
        Self {
            url: attribute(e, "url"),
            media_type: attribute(e, "type"),
            medium: attribute(e, "medium"),
            file_size: number(e, "fileSize"),
            is_default: attribute(e, "isDefault").and_then(flag).unwrap_or(false),
            expression: attribute(e, "expression"),
            bitrate: rate("bitrate"),
            framerate: rate("framerate"),
            sampling_rate: rate("samplingrate"),
            channels: number(e, "channels"),
            duration: attribute(e, "duration").and_then(duration::parse),
            width: number(e, "width"),
            height: number(e, "height"),
            language: attribute(e, "lang"),
            details: outer.inner(e),
        }
    }
}

record! {
    /// A preview picture.
    Thumbnail(e) {
        /// Its address.
        url: &'a str = attribute(e, "url")?,
        /// Its width in pixels.
        width: Option<u32> = number(e, "width"),
        /// Its height in pixels.
        height: Option<u32> = number(e, "height"),
        /// The moment of the video that it shows.
        time: Option<Duration> = attribute(e, "time").and_then(duration::parse),
    }
}

record! {
    /// A credit, category or rating.
    Term(e) {
        /// The name or value.
        value: &'a str = text(e)?,
        /// The scheme it comes from.
        scheme: Option<&'a str> = attribute(e, "scheme"),
        /// A credit's role.
        role: Option<&'a str> = attribute(e, "role"),
        /// A category's name for people.
        label: Option<&'a str> = attribute(e, "label"),
    }
}
