//! What a feed says about itself.

use super::provenance::Unstored;
use super::{Category, Extensions, Format, Image, Link, Person, Prefixes, TextType, Timestamp};

/// An RSS channel, or the top level of an Atom or JSON feed, without its items.
///
/// Each field lists its sources, strongest first. Text is trimmed, and an empty value is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Channel {
    /// The format the feed was written in.
    pub format: Format,
    /// `atom:id` or `rdf:about`, as written.
    pub id: Option<String>,
    /// Plain text from `title`, else `dc:title`.
    pub title: Option<String>,
    /// The site: `link`, or the first alternate `atom:link`.
    pub link: Option<String>,
    /// The feed's own address: the `atom:link` with `rel="self"`.
    pub self_link: Option<String>,
    /// `description`, `atom:subtitle` or `tagline`, else `dc:description` or `itunes:summary`.
    ///
    /// **Not sanitised.** Show it through `feedpull::safe_html` (feature `sanitize`).
    pub description: Option<String>,
    /// Whether `description` is text or HTML.
    pub description_type: Option<TextType>,
    /// `language`, else `dc:language`, else `xml:lang`.
    pub language: Option<String>,
    /// Plain text from `copyright` or `atom:rights`, else `dc:rights`.
    pub copyright: Option<String>,
    /// The name of the program that wrote the feed.
    pub generator: Option<String>,
    /// `atom:generator`'s `uri`.
    pub generator_url: Option<String>,
    /// `atom:generator`'s `version`.
    pub generator_version: Option<String>,
    /// `pubDate`, else `dc:date` or `dcterms:issued`.
    pub published: Option<Timestamp>,
    /// `lastBuildDate`, `atom:updated` or `modified`, else `dcterms:modified`.
    pub updated: Option<Timestamp>,
    /// Minutes for which the feed may be cached.
    pub ttl: Option<u32>,
    /// `image` or `atom:logo`, else `itunes:image` or `media:thumbnail`.
    pub image: Option<Image>,
    /// `atom:icon`, or JSON Feed's `favicon`.
    pub icon: Option<String>,
    /// `managingEditor` or `atom:author`, else `dc:creator` or `itunes:author`.
    pub authors: Vec<Person>,
    /// `atom:contributor`, else `dc:contributor`.
    pub contributors: Vec<Person>,
    /// `webMaster`.
    pub web_master: Option<Person>,
    /// `category`, else `dc:subject`.
    pub categories: Vec<Category>,
    /// Every `atom:link`, and JSON Feed's `next_url` and hubs.
    pub links: Vec<Link>,
    /// `docs`: the address of the format's documentation.
    pub docs: Option<String>,
    /// `rating`: a PICS label.
    pub rating: Option<String>,
    /// `cloud`.
    pub cloud: Option<Cloud>,
    /// `textInput`.
    pub text_input: Option<TextInput>,
    /// `skipHours`: hours from 0 to 23, in GMT.
    pub skip_hours: Vec<u8>,
    /// `skipDays`: English day names, as written.
    pub skip_days: Vec<String>,
    /// Whatever has no field here. [`Origin`](crate::Origin) says why each element was kept.
    pub extensions: Extensions,
    /// The prefixes that the root declares, which the writer declares again. Empty when extensions are off.
    pub namespaces: Prefixes,
    /// How many authors it had when it was parsed or deserialised.
    pub(crate) author_count: Unstored<usize>,
}

/// An rssCloud service that announces changes to the feed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Cloud {
    /// The host name.
    pub domain: Option<String>,
    /// The TCP port.
    pub port: Option<u16>,
    /// The path of the endpoint.
    pub path: Option<String>,
    /// The procedure that registers a listener.
    pub register_procedure: Option<String>,
    /// `xml-rpc`, `soap` or `http-post`.
    pub protocol: Option<String>,
}

/// A text box to show with the channel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct TextInput {
    /// The submit button's label.
    pub title: Option<String>,
    /// What the box is for.
    pub description: Option<String>,
    /// The text field's name.
    pub name: Option<String>,
    /// The address that takes the text.
    pub link: Option<String>,
}
