//! `str::parse` for a feed.

use std::str::FromStr;

use crate::{Error, Feed};

/// The same as [`parse`](crate::parse).
///
/// ```
/// let feed: feedpull::Feed = "<rss><channel><title>Notes</title></channel></rss>".parse()?;
/// assert_eq!(feed.channel.title.as_deref(), Some("Notes"));
/// # Ok::<(), feedpull::Error>(())
/// ```
impl FromStr for Feed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        crate::parse(text)
    }
}
