//! The small values that channels and items share.

use std::fmt;
use std::time::Duration;

use super::provenance::{LinkProvenance, Unstored};

/// How to read a summary, content or description.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum TextType {
    /// Plain text: `<` and `&` stand for themselves. Text with no stated type is written as this.
    #[default]
    Text,
    /// HTML, as the publisher wrote it.
    Html,
}

/// Writes `text` or `html`.
impl fmt::Display for TextType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Text => "text",
            Self::Html => "html",
        })
    }
}

/// A picture that stands for a channel or an item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Image {
    /// The address of the picture.
    pub url: String,
    /// Text to show in its place.
    pub title: Option<String>,
    /// Where a click on it leads.
    pub link: Option<String>,
    /// A longer caption.
    pub description: Option<String>,
    /// The width in pixels.
    pub width: Option<u32>,
    /// The height in pixels.
    pub height: Option<u32>,
}

impl Image {
    /// The image at `url`.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            ..Self::default()
        }
    }
}

/// An author or contributor. At least one field is set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Person {
    /// The name.
    pub name: Option<String>,
    /// The email address.
    pub email: Option<String>,
    /// The home page.
    pub uri: Option<String>,
}

impl Person {
    /// A person known by name.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: Some(name.into()),
            ..Self::default()
        }
    }

    /// Sets the email address.
    #[must_use]
    pub fn with_email(mut self, email: impl Into<String>) -> Self {
        self.email = Some(email.into());
        self
    }

    /// Sets the home page.
    #[must_use]
    pub fn with_uri(mut self, uri: impl Into<String>) -> Self {
        self.uri = Some(uri.into());
        self
    }
}

/// A category or tag.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Category {
    /// The category itself.
    pub term: String,
    /// The taxonomy it belongs to: Atom's `scheme` or RSS's `domain`.
    pub scheme: Option<String>,
    /// A name to show for it.
    pub label: Option<String>,
}

impl Category {
    /// The category `term`.
    pub fn new(term: impl Into<String>) -> Self {
        Self {
            term: term.into(),
            ..Self::default()
        }
    }
}

/// An Atom link.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Link {
    /// The target.
    pub url: String,
    /// The relation, as written. None means `alternate`.
    pub rel: Option<String>,
    /// The media type, such as `audio/mpeg`.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub media_type: Option<String>,
    /// A name for the target.
    pub title: Option<String>,
    /// The target's language.
    pub hreflang: Option<String>,
    /// The target's size in bytes.
    pub length: Option<u64>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) provenance: Unstored<LinkProvenance>,
}

impl Link {
    /// A link to `url`.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            ..Self::default()
        }
    }

    /// Sets the relation, such as `hub` or `next`.
    #[must_use]
    pub fn with_rel(mut self, rel: impl Into<String>) -> Self {
        self.rel = Some(rel.into());
        self
    }

    pub(crate) fn has_relation(&self, name: &str) -> bool {
        relation(self.rel.as_deref()).eq_ignore_ascii_case(name)
    }
}

/// The name of a relation, which may be written as the IRI that IANA gives it.
pub(crate) fn relation(rel: Option<&str>) -> &str {
    rel.map_or("alternate", |rel| {
        rel.trim_prefix("http://www.iana.org/assignments/relation/")
    })
}

/// A file that comes with an item, such as a podcast episode.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Enclosure {
    /// The address of the file.
    pub url: String,
    /// The media type, such as `audio/mpeg`.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub media_type: Option<String>,
    /// The size in bytes, as the publisher states it.
    pub length: Option<u64>,
    /// A name for the file: JSON Feed's `title`.
    pub title: Option<String>,
    /// Its playing time in whole seconds: JSON Feed's `duration_in_seconds`, or Media RSS's `duration`.
    #[cfg_attr(
        feature = "serde",
        serde(deserialize_with = "super::serialize::seconds")
    )]
    pub duration: Option<Duration>,
}

impl Enclosure {
    /// The file at `url`.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            ..Self::default()
        }
    }

    /// Sets the media type, such as `audio/mpeg`.
    #[must_use]
    pub fn with_media_type(mut self, media_type: impl Into<String>) -> Self {
        self.media_type = Some(media_type.into());
        self
    }

    /// Sets the size in bytes.
    #[must_use]
    pub fn with_length(mut self, length: u64) -> Self {
        self.length = Some(length);
        self
    }

    pub(crate) fn is_image(&self) -> bool {
        super::media_type::is("image", self.media_type.as_deref(), &self.url)
    }
}

/// Lets a string stand for the value that `new` makes from it, as in `ItemBuilder::author("The desk")`.
macro_rules! impl_from_string {
    ($($type:ty)*) => {$(
        impl From<&str> for $type {
            fn from(text: &str) -> Self {
                Self::new(text)
            }
        }

        impl From<String> for $type {
            fn from(text: String) -> Self {
                Self::new(text)
            }
        }
    )*};
}

impl_from_string!(Image Person Category Link Enclosure);
