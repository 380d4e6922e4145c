//! The table of contents. It is written last, and the style sheet shows it first.

use std::fmt::{self, Display, Write};

use super::text::Text;

/// Past this size the list stops growing, so that memory stays constant.
const MAX_BYTES: usize = 1 << 20;
const MAX_TITLE_CHARS: usize = 120;

#[derive(Debug, Default)]
pub struct Contents {
    rows: String,
    item_count: u64,
    listed_count: u64,
}

/// An item's position on the page, from 1. `Display` writes the id of its `<article>`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemId(u64);

impl ItemId {
    pub fn get_previous(self) -> Option<Self> {
        (self.0 > 1).then(|| Self(self.0 - 1))
    }
}

impl Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "item-{}", self.0)
    }
}

impl Contents {
    pub fn add_item(&mut self, title: Option<&str>) -> ItemId {
        self.item_count += 1;
        let id = ItemId(self.item_count);
        if self.rows.len() < MAX_BYTES {
            let title = title.unwrap_or("…");
            let (title, ellipsis) = match title.char_indices().nth(MAX_TITLE_CHARS) {
                Some((end, _)) => (&title[..end], "…"),
                None => (title, ""),
            };
            let _ = writeln!(
                self.rows,
                "<li id=\"contents-{id}\" dir=\"auto\"><a href=\"#{id}\">{}{ellipsis}</a></li>",
                Text(title)
            );
            self.listed_count += 1;
        }
        id
    }

    pub fn item_count(&self) -> u64 {
        self.item_count
    }

    /// Returns the id of the item's row, or of the list if it has none. A link to either opens the `<details>`.
    pub fn get_row_id(&self, id: ItemId) -> String {
        if id.0 <= self.listed_count {
            format!("contents-{id}")
        } else {
            "contents".to_owned()
        }
    }
}

impl Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "<nav class=\"contents\"><details><summary lang=\"en\">Contents ({})</summary>\n<ul id=\"contents\">\n{}</ul>",
            self.item_count, self.rows
        )?;
        if self.item_count > self.listed_count {
            writeln!(
                f,
                "<p class=\"note\" lang=\"en\">{} more items follow these.</p>",
                self.item_count - self.listed_count
            )?;
        }
        writeln!(f, "</details></nav>")
    }
}
