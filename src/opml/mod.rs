//! Subscription lists in OPML, read with the same repairs as feeds, and written.
//!
//! ```
//! let list = feedpull::opml::parse(
//!     r#"<opml><body><outline text="Boats">
//!          <outline text="Rope & tackle" xmlUrl="https://example.org/feed?a=1&b=2"/>
//!        </outline></body></opml>"#,
//! )?;
//! assert_eq!(list.feeds[0].url, "https://example.org/feed?a=1&b=2");
//! assert_eq!(list.feeds[0].folders, ["Boats"]);
//! assert_eq!(feedpull::opml::parse(feedpull::opml::to_string(&list))?.feeds, list.feeds);
//! # Ok::<(), feedpull::Error>(())
//! ```

mod grammar;
mod read;
mod write;

pub use read::{parse, parse_with};
pub use write::to_string;

use crate::model::Warning;

/// A list of feeds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Opml {
    /// The list's own title.
    pub title: Option<String>,
    /// The feeds, in the order they were written. An outline with `isComment="true"` is skipped, with its descendants.
    pub feeds: Vec<Subscription>,
    /// The first [`Feed::MAX_WARNINGS`](crate::Feed::MAX_WARNINGS) repairs.
    pub warnings: Vec<Warning>,
}

/// One feed in a list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Subscription {
    /// The feed's address: `xmlUrl`.
    pub url: String,
    /// `title`, else `text`.
    pub title: Option<String>,
    /// The names of the outlines around it, outermost first.
    pub folders: Vec<String>,
    /// The site's address: `htmlUrl`.
    pub site: Option<String>,
}

impl Subscription {
    /// The feed at `url`.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            ..Self::default()
        }
    }
}
