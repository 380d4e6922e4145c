//! Joins the pages of a chapter that is split over several.

use std::collections::HashSet;

use url::Url;

use super::{ChapterData, Traversal};
use crate::scrape::completeness::DeadLink;
use crate::scrape::parsed_page::ParsedPage;
use crate::scrape::placeholder::PageIdentity;
use crate::scrape::reading_order::Position;
use crate::scrape::sequence::{Direction, SequenceLink};
use crate::scrape::text::Text;
use crate::scrape::urls::is_sibling;
use crate::scrape::{Chapter, Error, ErrorKind, menus, pagination};

const MAX_CHAPTER_PAGES: usize = 100;

#[derive(Default)]
pub struct JoinedPages {
    pub data: ChapterData,
    /// The unlisted pages that the menus reveal.
    pub additions: Vec<(Position, Chapter)>,
    /// It is never empty.
    pub pages: Vec<PageLinks>,
}

/// The links of one page of a chapter, which outlive the page's document.
pub struct PageLinks {
    pub url: Url,
    pub next: Option<SequenceLink>,
    pub previous: Option<SequenceLink>,
}

impl Traversal {
    /// Reads `page`, the first of the chapter at `index`, and its continuations.
    pub(super) fn join_pages(
        &mut self,
        index: usize,
        mut page: ParsedPage,
        first_identity: &PageIdentity,
    ) -> Result<JoinedPages, Error> {
        let chapter = self.order.chapters()[index].clone();
        let first_url = page.url.clone();
        let mut visited = HashSet::new();
        let mut joined = JoinedPages::default();
        for page_number in 1..=MAX_CHAPTER_PAGES {
            visited.insert(self.order.keys.get_key(&page.url));
            if let Some(scope) = &self.scope {
                self.evidence
                    .cross_references
                    .extend(menus::find_cross_references(&page, &self.order, scope));
                joined.additions.extend(menus::find_unlisted_pages(
                    &page,
                    &self.order,
                    scope,
                    index,
                ));
            }
            let is_visited = |url: &Url| visited.contains(&self.order.keys.get_key(url));
            // A page that a menu lists is a chapter of its own.
            let is_in_menu = |url: &Url| {
                joined
                    .additions
                    .iter()
                    .any(|(_, chapter)| chapter.url == url.as_str())
            };
            let is_new =
                |url: &Url| !is_visited(url) && !self.order.is_known(url) && !is_in_menu(url);
            let find_link = |direction| {
                page.get_sequence_links(direction)
                    .find(|link| !is_visited(&link.url))
                    .cloned()
            };
            let links = PageLinks {
                url: page.url.clone(),
                next: find_link(Direction::Next),
                previous: find_link(Direction::Previous),
            };
            let continuation_url =
                pagination::find_continuation(&page, &first_url, page_number, is_new).cloned();
            let sibling_url = links
                .next
                .as_ref()
                .map(|link| link.url.clone())
                .filter(|url| {
                    page.parent_url.is_none() && is_sibling(&first_url, url) && is_new(url)
                });
            joined.data.is_truncated |= page.is_truncated;
            let identity = PageIdentity::from_page(&page, &chapter);
            let text = Text::from_page(page, &chapter.title, self.text_selector.as_deref())?;
            identity.check(&chapter, &text.to_plain_text())?;
            joined.data.text.append(text);
            joined.pages.push(links);
            let continuation = match (continuation_url, sibling_url) {
                (Some(url), _) => self.fetch_continuation(&url)?,
                (None, Some(url)) => self.take_page_with_same_title(&url, first_identity),
                (None, None) => None,
            };
            // A redirect may have led back into the book.
            let is_unread = |page: &ParsedPage| {
                !self.order.is_known(&page.url)
                    && !visited.contains(&self.order.keys.get_key(&page.url))
            };
            match continuation.filter(is_unread) {
                Some(next_page) => page = next_page,
                None => return Ok(joined),
            }
        }
        Err(Error::new(
            ErrorKind::Page,
            format!("it passes the limit of {MAX_CHAPTER_PAGES} pages"),
        ))
    }

    /// Fetches a further page of a chapter. A dead link is evidence, and any other error fails the chapter.
    fn fetch_continuation(&mut self, url: &Url) -> Result<Option<ParsedPage>, Error> {
        let result = self.fetch_page(url.as_str());
        match result.map_err(|error| error.with_context(format_args!("the next page, {url}"))) {
            Err(error) if error.is_not_found() => {
                let key = self.order.keys.get_key(url);
                self.evidence.add_dead_link(DeadLink {
                    key,
                    error,
                    is_at_boundary: false,
                });
                self.order.exclude(url);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Returns the page at `url` if it continues the chapter, and otherwise keeps it for its own turn.
    fn take_page_with_same_title(
        &mut self,
        url: &Url,
        first_identity: &PageIdentity,
    ) -> Option<ParsedPage> {
        let result = self.fetch_page(url.as_str());
        if result
            .as_ref()
            .is_ok_and(|page| first_identity.is_continued_by(page))
        {
            return result.ok();
        }
        self.store_prefetched(url, result);
        None
    }
}
