//! One entry of a feed.

use std::time::Duration;

use super::position::SourceInfo;
use super::{Category, Channel, Enclosure, Extensions, Image, Link, Person, TextType, Timestamp};

/// An RSS item, Atom entry or JSON Feed item, as the publisher wrote it.
///
/// Each field lists its sources, strongest first. Text is trimmed, and an empty value is `None`.
///
/// ```
/// let mut item = feedpull::Item::default();
/// item.title = Some("Tide tables".into());
/// item.link = Some("https://example.org/tides".into());
/// assert!(item.key().starts_with("https://example.org/tides #"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Item {
    /// `guid` or `atom:id`, else `rdf:about` or `g:id`, as written. [`Item::key`] is there when this is not.
    pub id: Option<String>,
    /// Plain text from `title`, else `dc:title`, `itunes:title` or `g:title`, else `media:title`.
    pub title: Option<String>,
    /// `link` or the first alternate `atom:link`, else `g:link`, else a permalink id that is an http(s) URL.
    pub link: Option<String>,
    /// `description` or `atom:summary`, else `dc:description`, `itunes:summary` or `g:description`, else `media:description`.
    ///
    /// **Not sanitised.** Show it through `Item::safe_html` (feature `sanitize`).
    pub summary: Option<String>,
    /// Whether `summary` is text or HTML.
    pub summary_type: Option<TextType>,
    /// `content:encoded` or `atom:content`.
    ///
    /// **Not sanitised.** Show it through `Item::safe_html` (feature `sanitize`).
    pub content: Option<String>,
    /// Whether `content` is text or HTML.
    pub content_type: Option<TextType>,
    /// Where the content is, when `atom:content` has a `src`.
    pub content_url: Option<String>,
    /// `pubDate`, `atom:published` or `issued`, else `dc:date` or `dcterms:issued`.
    pub published: Option<Timestamp>,
    /// `atom:updated` or `modified`, else `dcterms:modified`.
    pub updated: Option<Timestamp>,
    /// The comments page: `comments`, else an HTML `atom:link` with `rel="replies"`.
    pub comments: Option<String>,
    /// `itunes:duration`, else that of a `media:content`, in whole seconds.
    pub duration: Option<Duration>,
    /// The input ended inside this item, so fields may be missing and its text cut short.
    pub truncated: bool,
    /// The item's own `image`, else `itunes:image`, `media:thumbnail` or `g:image_link`, else a `media:content` that is a picture.
    pub image: Option<Image>,
    /// `author`, else `dc:creator` or `itunes:author`. The channel's authors are not copied here.
    pub authors: Vec<Person>,
    /// `atom:contributor`, else `dc:contributor`.
    pub contributors: Vec<Person>,
    /// `category`, else `dc:subject`.
    pub categories: Vec<Category>,
    /// Every `atom:link`.
    pub links: Vec<Link>,
    /// `enclosure`, else every `atom:link` with `rel="enclosure"`, else every `media:content` that is audio or video.
    pub enclosures: Vec<Enclosure>,
    /// `atom:rights`, else `dc:rights`.
    pub copyright: Option<String>,
    /// `dc:language`, else the item's own `xml:lang`.
    pub language: Option<String>,
    /// The feed this item was copied from: `atom:source`, or RSS `source` as a title and a `self_link`.
    pub source: Option<Box<Channel>>,
    /// The `xml:base` that URLs inside `content` or `summary` are relative to.
    pub base: Option<String>,
    /// Whatever has no field here. [`Origin`](crate::Origin) says why each element was kept.
    pub extensions: Extensions,
    pub(crate) source_info: SourceInfo,
}

impl Item {
    /// The byte of the input at which the item begins, if it was read from one.
    ///
    /// It is not stored with the item, and does not count when items are compared.
    pub fn offset(&self) -> Option<u64> {
        self.source_info.offset
    }

    /// The fullest text of the item with its type: the content, else the summary. Not sanitised.
    pub fn body(&self) -> Option<(&str, TextType)> {
        match (&self.content, &self.summary) {
            (Some(content), _) => Some((content, self.content_type.unwrap_or_default())),
            (None, summary) => Some((summary.as_deref()?, self.summary_type.unwrap_or_default())),
        }
    }
}
