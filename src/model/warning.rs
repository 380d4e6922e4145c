//! What was repaired or left out, and where.

use std::fmt;

use super::Position;

/// A repair, or a value that was left out. Reading went on.
///
/// ```
/// let feed = feedpull::parse("<rss><channel>\n<title>Q&A</title></channel></rss>")?;
/// assert_eq!(feed.warnings[0].kind, feedpull::WarningKind::BareCharacter);
/// assert_eq!(feed.warnings[0].line, 2);
/// # Ok::<(), feedpull::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[non_exhaustive]
pub struct Warning {
    /// The class of the fault, for programs to match on.
    pub kind: WarningKind,
    /// Bytes from the start of the input, counted from 0.
    pub offset: u64,
    /// The line, counted from 1. It is 0 if the reader has skipped part of the input, so that the line is unknown.
    pub line: u64,
    /// One line for the publisher. Quoted input is shortened and has no control characters.
    pub message: String,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) data_loss: bool,
}

impl Warning {
    /// Whether part of the feed is missing from the records: the input is truncated, or an item or
    /// a channel was dropped or merged into another. Any other warning is a repair, or a single
    /// value that is kept as an extension.
    ///
    /// ```
    /// let feed = feedpull::parse("<rss><channel><item><title>Q&A</title></item>")?;
    /// assert!(!feed.warnings[0].is_data_loss());
    /// assert!(feed.warnings[1].is_data_loss());
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    pub fn is_data_loss(&self) -> bool {
        // Warnings that 0.2.0 stored have no flag.
        self.data_loss || self.kind == WarningKind::Truncated
    }

    /// The line and the byte offset.
    pub fn position(&self) -> Position {
        Position {
            line: self.line,
            offset: self.offset,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "byte {}: {}", self.offset, self.message),
            line => write!(f, "line {line}: {}", self.message),
        }
    }
}

/// The class of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum WarningKind {
    /// An element has no end tag, or a misspelt one.
    UnclosedElement,
    /// An end tag matches no open element.
    StrayCloser,
    /// A tag is malformed, or an item's start tag is missing.
    MalformedTag,
    /// An attribute has wrong quotes, no value, or appears twice.
    MalformedAttribute,
    /// A name is in the wrong letter case.
    LetterCase,
    /// A field holds tags that do not balance.
    RawMarkup,
    /// A `&` or `<` begins nothing and was read as text.
    BareCharacter,
    /// An entity is not declared, or a character reference names no usable character.
    Reference,
    /// A CDATA marker is malformed or missing.
    Cdata,
    /// A control character that XML forbids was dropped.
    ControlCharacter,
    /// Bytes do not fit the encoding, or its label is unknown.
    Encoding,
    /// A prefix is not declared, or a namespace is misspelt.
    Namespace,
    /// Text or markup outside any field was skipped.
    Junk,
    /// The input ends before the document does.
    Truncated,
    /// JSON syntax was repaired, or a part that is beyond repair was skipped.
    Json,
    /// A date is unreadable or ambiguous and was left out.
    Date,
    /// A number, duration or other value is unreadable and was left out.
    Value,
}
