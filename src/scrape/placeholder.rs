//! Detects a placeholder page, which a site returns instead of a chapter: a sign-in form, a notice, or another chapter.

use std::collections::HashMap;

use url::Url;

use super::parsed_page::ParsedPage;
use super::urls::get_stem;
use super::{Chapter, Error, ErrorKind, labels, page_title, pagination};
use crate::model::stable_hash;

/// A notice is no longer than this.
const NOTICE_BYTES: usize = 600;
/// A text this short is taken for a notice by its own words, whatever its page is called.
const SHORT_NOTICE_BYTES: usize = 250;

/// The title, headings and final URL of a page, recorded before text extraction modifies it.
pub struct PageIdentity {
    title: String,
    headings: String,
    /// Both of those, in lower case.
    names: String,
    has_password: bool,
    has_parent: bool,
    /// Where the chapter's URL led, if that is not the same file's.
    moved_to: Option<Url>,
}

impl PageIdentity {
    pub fn from_page(page: &ParsedPage, chapter: &Chapter) -> Self {
        let (title, headings) = page_title::get_title_and_headings(page);
        let file = |url: &Url| {
            get_stem(url.path())
                .trim_end_matches("/index")
                .rsplit('/')
                .next()
                .unwrap_or("")
                .to_owned()
        };
        let has_moved = Url::parse(&chapter.url)
            .is_ok_and(|requested| !page.url.path().contains(&file(&requested)));
        Self {
            names: format!("{title} {}", headings.join(" ")).to_lowercase(),
            title,
            headings: headings.join(" "),
            has_password: page.document.select_single("input[type=password]").exists(),
            has_parent: page.parent_url.is_some(),
            moved_to: has_moved.then(|| page.url.clone()),
        }
    }

    /// Whether the title and headings of `page` differ from these by at most a page number.
    pub fn is_continued_by(&self, page: &ParsedPage) -> bool {
        let (title, headings) = page_title::get_title_and_headings(page);
        pagination::is_same_title(&self.title, &title)
            && pagination::is_same_title(&self.headings, &headings.join(" "))
    }

    /// Whether the page's title or a heading has the chapter's title, with or without its number.
    fn names_chapter(&self, chapter: &Chapter) -> bool {
        let title = chapter.title.to_lowercase();
        let words = title.trim_start_matches(|c: char| !c.is_alphabetic());
        self.names
            .contains(if words.is_empty() { &title } else { words })
    }

    pub fn check(&self, chapter: &Chapter, text: &str) -> Result<(), Error> {
        let is_named = self.names_chapter(chapter);
        let is_short = text.len() <= NOTICE_BYTES;
        let is_phrase_in_title = labels::find_placeholder_phrase(&chapter.title).is_some();
        // A part's front page may only list its sections, one of which is about signing in.
        let is_list = || {
            text.lines().filter(|line| !line.is_empty()).count() > 3
                && !text
                    .lines()
                    .any(|line| line.ends_with(['.', '!', '。', '！']))
        };
        let in_text = || {
            labels::find_placeholder_phrase(text).filter(|_| {
                text.len() <= SHORT_NOTICE_BYTES && !is_list() || !is_named || self.has_password
            })
        };
        // A page that has its own title and its position in a manual is that page.
        let is_manual_page = is_named && self.has_parent && !self.has_password;
        let phrase = (is_short && !is_phrase_in_title && !is_manual_page)
            .then(|| {
                labels::find_placeholder_phrase(&self.names)
                    .filter(|_| !is_named)
                    .or_else(in_text)
            })
            .flatten();
        let is_doubtful = |url: &Url| {
            is_short
                || self.has_password
                || url.path() == "/"
                || labels::find_placeholder_phrase(url.path()).is_some()
        };
        let message = match (&self.moved_to, phrase) {
            (Some(url), _) if !is_named && is_doubtful(url) => {
                format!("it redirects to {url}, which is not the chapter")
            }
            (_, Some(words)) => {
                format!("the site gave a notice in its place, which says \"{words}\"")
            }
            _ if self.has_password
                && !is_phrase_in_title
                && !is_named
                && (is_short || labels::find_placeholder_phrase(&self.names).is_some()) =>
            {
                "the site gave a sign-in page in its place".to_owned()
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::WrongPage, message))
    }
}

/// The texts that the book has so far, so that none is taken twice.
#[derive(Default)]
pub struct TextIndex(HashMap<u128, String>);

impl TextIndex {
    pub fn add(&mut self, text: &str, title: &str) {
        if !text.is_empty() {
            self.0
                .entry(stable_hash([text]))
                .or_insert_with(|| title.to_owned());
        }
    }

    /// Whether a chapter with a similar `title` has `text`.
    pub fn contains(&self, text: &str, title: &str) -> bool {
        let other_title = self.0.get(&stable_hash([text]));
        other_title.is_some_and(|other| other.ends_with(title) || title.ends_with(other))
    }

    /// A text may repeat under the same title, and so may a stub or a manual's page that names its own chapter.
    pub fn check(
        &self,
        chapter: &Chapter,
        identity: &PageIdentity,
        text: &str,
    ) -> Result<(), Error> {
        // Another chapter's page keeps the heading that was left out of that chapter's own text.
        let without_heading = text
            .split_once("\n\n")
            .filter(|_| !identity.names_chapter(chapter));
        let forms = [text, without_heading.map_or(text, |(_, rest)| rest)];
        let may_repeat = (text.len() <= SHORT_NOTICE_BYTES || identity.has_parent)
            && identity.names_chapter(chapter);
        match forms
            .iter()
            .find_map(|form| self.0.get(&stable_hash([*form])))
            .filter(|other| !may_repeat && **other != chapter.title)
        {
            Some(other) => {
                let message = format!(
                    "the site gave the same text as for \"{}\"",
                    crate::value::Excerpt(other)
                );
                Err(Error::new(ErrorKind::WrongPage, message))
            }
            None => Ok(()),
        }
    }
}
