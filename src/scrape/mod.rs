//! A feed for a site that has none: finds the chapter list on a contents page, and each chapter's text.
//!
//! No rule names a site. [`chapters`] and [`main_text`] work on one page with no network. [`Book`]
//! fetches within a rate limit, checks the list against the links of the fetched pages, joins split
//! chapters, and saves to a directory that it can resume.
//!
//! ```
//! use feedpull::discover::Page;
//!
//! let html = r#"<a href="/">Home</a> <ul><li><a href="1.html">Chapter 1</a><li><a href="2.html">Chapter 2</a></ul>"#;
//! let chapters = feedpull::scrape::chapters(&Page::new(html, "https://example.org/novel/")?, None)?;
//! assert_eq!(chapters[1].url, "https://example.org/novel/2.html");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod book;
mod completeness;
mod contents;
mod context;
mod directory;
mod document;
mod first_list;
mod labels;
mod link_title;
mod list;
mod manifest;
mod menus;
mod page_title;
mod pagination;
mod parsed_page;
mod placeholder;
mod rate_limit;
mod reading_order;
mod robots;
mod scope;
mod sequence;
mod text;
mod traversal;
mod truncation;
mod urls;

pub use book::{Book, Settings};
pub use directory::{Progress, Summary};
use parsed_page::ParsedPage;

use crate::discover::Page;
use crate::fetch;

/// One entry of a contents list.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Chapter {
    /// Its absolute URL. It has a fragment only if the book is one file.
    pub url: String,
    /// The link's label.
    pub title: String,
}

/// The chapters that one page lists, in reading order.
///
/// `selector` is a CSS selector for the links or what holds them, in place of the automatic choice.
///
/// # Errors
/// When the page has no list or has it in a frame, the selector is not valid, or the page nests more than 1,024 deep.
pub fn chapters(page: &Page, selector: Option<&str>) -> Result<Vec<Chapter>, Error> {
    let page = ParsedPage::parse(page)?;
    let found = list::find_list(&page, selector);
    // Beside a frame that is named as the contents, a few links in the text are not the list.
    let has_own = found
        .as_ref()
        .is_ok_and(|list| selector.is_some() || list.chapters.len() >= 10);
    if let Some(frame) = page
        .frames
        .iter()
        .find(|frame| frame.is_contents && !has_own)
    {
        return Err(Error::new(
            ErrorKind::NoChapters,
            format!(
                "the list is in a frame, {}; give that page, or the book's URL",
                frame.url
            ),
        ));
    }
    let mut chapters = found?.chapters;
    list::order::reverse_if_descending(&mut chapters);
    Ok(chapters)
}

/// The paragraphs of a page's main text, without its navigation. Each line of code is one, and keeps its indentation.
///
/// # Errors
/// When the page has no text, or nests more than 1,024 deep.
pub fn main_text(page: &Page) -> Result<Vec<String>, Error> {
    let text = text::Text::from_page(ParsedPage::parse(page)?, "", None)?.to_plain_text();
    Ok(text
        .lines()
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect())
}

/// Scraping failed, for the book or for one chapter.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A page could not be fetched, or robots.txt forbids it.
    Fetch(fetch::ErrorKind),
    /// A page, list or chapter passes a limit.
    Page,
    /// The page has no chapter list.
    NoChapters,
    /// The page has no main text.
    NoText,
    /// The CSS selector is not valid.
    Selector,
    /// The output directory cannot be written, is in use, or holds something else.
    Folder,
    /// The site gave something else in a chapter's place, such as a sign-in page or another chapter.
    WrongPage,
    /// There is evidence that pages are missing or truncated.
    Incomplete,
    /// Something may be missing: a single link is dead, or leads to a page that was left out.
    Doubt,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    fn with_context(self, context: std::fmt::Arguments<'_>) -> Self {
        Self::new(self.kind, format!("{context}: {}", self.message))
    }

    fn is_not_found(&self) -> bool {
        matches!(
            self.kind,
            ErrorKind::Fetch(fetch::ErrorKind::Status(404 | 410))
        )
    }
}

impl From<fetch::Error> for Error {
    fn from(error: fetch::Error) -> Self {
        Self::new(ErrorKind::Fetch(error.kind()), error.to_string())
    }
}
