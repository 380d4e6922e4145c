//! Follows the links from chapters to unlisted pages.

use url::Url;

use super::Traversal;
use crate::scrape::reading_order::Position;
use crate::scrape::scope::Verdict;
use crate::scrape::sequence::SequenceLink;
use crate::scrape::{Chapter, Error, ErrorKind, page_title};

impl Traversal {
    /// Appends the pages that only the chapters' text links to, if no next links define the book's extent.
    pub(super) fn follow_cross_references(&mut self) {
        if self
            .order
            .states()
            .iter()
            .any(|state| state.next_key.is_some())
        {
            return;
        }
        while self.extends_list()
            && let Some(url) = self.evidence.cross_references.pop_first()
        {
            if self.order.is_known(&url) {
                continue;
            }
            let result = self.fetch_page(url.as_str());
            let title = match &result {
                Ok(page) => page_title::get_chapter_title(page, None),
                // A dead link or a download in a text is no evidence of a missing chapter.
                Err(error) if error.is_not_found() || error.kind() == ErrorKind::NoText => {
                    self.order.exclude(&url);
                    continue;
                }
                Err(_) => None,
            };
            self.store_prefetched(&url, result);
            let url = url.to_string();
            let title = title.unwrap_or_else(|| url.clone());
            return self.insert_chapters(vec![(Position::End, Chapter { url, title })]);
        }
    }

    /// Returns the chapter that `link` on the page at `source_url` leads to, if it is unlisted and belongs to the book.
    pub(super) fn follow_link(&mut self, source_url: &Url, link: &SequenceLink) -> Option<Chapter> {
        if self.order.is_known(&link.url) {
            return None;
        }
        let mut title = link.title.clone();
        let mut verdict = if link.is_certain() {
            Verdict::Uncertain
        } else {
            Verdict::Outside
        };
        if self.scope.as_ref()?.permits_link(source_url, &link.url) {
            let result = self.fetch_page(link.url.as_str());
            match &result {
                Ok(target) if self.order.is_known(&target.url) => return None,
                Ok(target) => {
                    title = page_title::get_chapter_title(target, link.title.as_deref());
                    verdict =
                        self.scope
                            .as_ref()?
                            .judge_page(&self.order, source_url, link, target);
                }
                // The error is reported in the chapter's turn.
                Err(_) if link.is_certain() => verdict = Verdict::Chapter,
                Err(_) => {}
            }
            if matches!(verdict, Verdict::Chapter) {
                self.store_prefetched(&link.url, result);
            }
        }
        let url = link.url.to_string();
        match verdict {
            Verdict::Chapter => {
                return Some(Chapter {
                    title: title.unwrap_or_else(|| url.clone()),
                    url,
                });
            }
            Verdict::Uncertain => {
                let message = format!(
                    "{url} is left out: a next or previous link on {source_url} leads to it, but it seems to be outside the book"
                );
                self.warnings.push(Error::new(ErrorKind::Doubt, message));
                self.order.exclude(&link.url);
            }
            Verdict::Outside => {}
        }
        None
    }
}
