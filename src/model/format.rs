//! The formats a feed comes in.

use std::fmt;
use std::str::FromStr;

/// The format and version of a feed. It is shown as its name, such as `rss2.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Format {
    /// RSS 0.90 (RDF).
    #[cfg_attr(feature = "serde", serde(rename = "rss0.90"))]
    Rss090,
    /// RSS 0.91.
    #[cfg_attr(feature = "serde", serde(rename = "rss0.91"))]
    Rss091,
    /// RSS 0.92.
    #[cfg_attr(feature = "serde", serde(rename = "rss0.92"))]
    Rss092,
    /// RSS 0.93.
    #[cfg_attr(feature = "serde", serde(rename = "rss0.93"))]
    Rss093,
    /// RSS 0.94.
    #[cfg_attr(feature = "serde", serde(rename = "rss0.94"))]
    Rss094,
    /// RSS 1.0 (RDF).
    #[cfg_attr(feature = "serde", serde(rename = "rss1.0"))]
    Rss10,
    /// RSS 2.0, and any `<rss>` of unknown version.
    #[default]
    #[cfg_attr(feature = "serde", serde(rename = "rss2.0"))]
    Rss20,
    /// Atom 0.3.
    #[cfg_attr(feature = "serde", serde(rename = "atom0.3"))]
    Atom03,
    /// Atom 1.0.
    #[cfg_attr(feature = "serde", serde(rename = "atom1.0"))]
    Atom10,
    /// JSON Feed 1.0.
    #[cfg_attr(feature = "serde", serde(rename = "json1.0"))]
    Json10,
    /// JSON Feed 1.1.
    #[cfg_attr(feature = "serde", serde(rename = "json1.1"))]
    Json11,
    /// RSS 1.1 (RDF).
    #[cfg_attr(feature = "serde", serde(rename = "rss1.1"))]
    Rss11,
}

const NAMES: [(Format, &str); 12] = [
    (Format::Rss090, "rss0.90"),
    (Format::Rss091, "rss0.91"),
    (Format::Rss092, "rss0.92"),
    (Format::Rss093, "rss0.93"),
    (Format::Rss094, "rss0.94"),
    (Format::Rss10, "rss1.0"),
    (Format::Rss20, "rss2.0"),
    (Format::Atom03, "atom0.3"),
    (Format::Atom10, "atom1.0"),
    (Format::Json10, "json1.0"),
    (Format::Json11, "json1.1"),
    (Format::Rss11, "rss1.1"),
];

impl Format {
    /// Whether it is any version of RSS, those based on RDF included.
    ///
    /// ```
    /// use feedpull::Format;
    /// assert!(Format::Rss10.is_rss() && Format::Rss10.is_rdf());
    /// assert!(Format::Atom03.is_atom() && Format::Json11.is_json());
    /// ```
    pub fn is_rss(self) -> bool {
        self.has_rss_root() || self.is_rdf()
    }

    /// Whether it is RSS 0.90, 1.0 or 1.1, the versions based on RDF.
    pub fn is_rdf(self) -> bool {
        matches!(self, Self::Rss090 | Self::Rss10 | Self::Rss11)
    }

    /// Whether it is Atom 0.3 or 1.0.
    pub fn is_atom(self) -> bool {
        matches!(self, Self::Atom03 | Self::Atom10)
    }

    /// Whether it is JSON Feed 1.0 or 1.1.
    pub fn is_json(self) -> bool {
        matches!(self, Self::Json10 | Self::Json11)
    }

    /// Whether its root element is `<rss>`.
    pub(crate) fn has_rss_root(self) -> bool {
        matches!(
            self,
            Self::Rss091 | Self::Rss092 | Self::Rss093 | Self::Rss094 | Self::Rss20
        )
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

/// Reads the name that a format is shown as.
impl FromStr for Format {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        NAMES
            .iter()
            .find(|(_, name)| name.eq_ignore_ascii_case(text))
            .map(|(format, _)| *format)
            .ok_or(ParseError("a feed format"))
    }
}

/// Text that is not the kind of value it was to be read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the text is not {0}")]
pub struct ParseError(pub(crate) &'static str);
