//! The navigation of a book: previous, next and contents links after each chapter.

use std::fmt::{self, Display};

use super::contents::{Contents, ItemId};
use crate::model::{Channel, Item};

/// Whether a feed that starts with `first_item` is a book, as `scrape` writes one.
///
/// No feed format can declare that, so it is inferred. The item must be a titled page that its URL
/// identifies, and the feed must lack what a subscription has: a URL of its own, and dates or metadata.
pub fn is_book(channel: &Channel, first_item: &Item) -> bool {
    let is_page = first_item.title.is_some()
        && first_item.link.is_some()
        && first_item.id == first_item.link
        && first_item.enclosures.is_empty();
    let has_description = channel.description.is_some() && channel.description != channel.title;
    let has_metadata = has_description || channel.id.is_some();
    is_page && channel.self_link.is_none() && (first_item.date().is_none() || !has_metadata)
}

/// The links at the end of the chapter `current`.
pub struct ChapterNavigation<'a> {
    pub current: ItemId,
    pub next: Option<ItemId>,
    pub contents: &'a Contents,
}

impl Display for ChapterNavigation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<nav class=\"chapter\" lang=\"en\" dir=\"ltr\">")?;
        if let Some(previous) = self.current.get_previous() {
            write!(f, "<a href=\"#{previous}\" rel=\"prev\">Previous</a> ")?;
        }
        let row_id = self.contents.get_row_id(self.current);
        write!(f, "<a href=\"#{row_id}\" rel=\"contents\">Contents</a>")?;
        if let Some(next) = self.next {
            write!(f, " <a href=\"#{next}\" rel=\"next\">Next</a>")?;
        }
        writeln!(f, "</nav>")
    }
}
