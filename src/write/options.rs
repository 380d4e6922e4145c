//! The output format and the writer's settings.

use std::fmt;
use std::str::FromStr;

use super::summary::FeedSummary;
use crate::model::ParseError;

/// The format to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// RSS 2.0.
    Rss,
    /// Atom 1.0.
    Atom,
    /// JSON Feed 1.1.
    Json,
}

impl Target {
    fn as_str(self) -> &'static str {
        match self {
            Self::Rss => "rss",
            Self::Atom => "atom",
            Self::Json => "json",
        }
    }
}

/// Writes `rss`, `atom` or `json`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Reads `rss`, `atom` or `json`.
impl FromStr for Target {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        [Self::Rss, Self::Atom, Self::Json]
            .into_iter()
            .find(|target| target.as_str().eq_ignore_ascii_case(text))
            .ok_or(ParseError("rss, atom or json"))
    }
}

/// Settings for a [`Writer`](super::Writer).
///
/// ```
/// use feedpull::write::{Target, WriterOptions, to_string_with};
///
/// let options = WriterOptions::new().stylesheet("/feed.xsl");
/// let output = to_string_with(&feedpull::Feed::default(), Target::Rss, options);
/// assert!(output.contains(r#"<?xml-stylesheet href="/feed.xsl" type="text/xsl"?>"#));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriterOptions {
    pub(super) stylesheet_url: Option<String>,
    pub(super) summary: Option<FeedSummary>,
}

impl WriterOptions {
    /// Returns the defaults: no style sheet and no summary.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an `xml-stylesheet` processing instruction to RSS and Atom output.
    ///
    /// Its type is `text/css` if the path of `url` ends in `.css`, and otherwise `text/xsl`.
    pub fn stylesheet(mut self, url: impl Into<String>) -> Self {
        self.stylesheet_url = Some(url.into());
        self
    }

    /// Supplies the result of a first pass over the feed, and declares that the channel is final.
    ///
    /// The writer then buffers nothing, and derives required fields from all of the items.
    pub fn summary(mut self, summary: FeedSummary) -> Self {
        self.summary = Some(summary);
        self
    }
}
