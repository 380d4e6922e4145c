//! Fetches a book's chapters, joins their pages, and checks the list against what those pages link to.

mod follow;
mod join;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use url::Url;

use self::join::JoinedPages;
use super::completeness::{self, DeadLink, Evidence};
use super::contents::Contents;
use super::list::order::find_gaps;
use super::parsed_page::ParsedPage;
use super::placeholder::{PageIdentity, TextIndex};
use super::rate_limit::RateLimitedClient;
use super::reading_order::{MAX_UNLISTED_PAGES, Position, ReadingOrder};
use super::scope::Scope;
use super::sequence::{Direction, SequenceLink};
use super::text::{self, Text};
use super::{Chapter, Error, ErrorKind};
use crate::fetch::Request;
use crate::value::Excerpt;

/// The maximum number of parsed pages that are kept until their turn. Others are fetched again.
const MAX_PREFETCHED_PAGES: usize = 16;

/// The content and links of a chapter, as a scrape directory stores them.
#[derive(Default, Serialize, Deserialize)]
pub struct ChapterData {
    #[serde(flatten)]
    pub text: Text,
    /// The unlisted pages that the chapter revealed.
    pub subpages: Vec<Chapter>,
    pub next: Option<String>,
    pub previous: Option<String>,
    #[serde(default, rename = "truncated")]
    pub is_truncated: bool,
    /// Its links were checked for unlisted pages, which releases before 0.3.0 did only in part.
    #[serde(default, rename = "checked")]
    pub is_checked: bool,
}

pub struct Traversal {
    pub order: ReadingOrder,
    pub texts: TextIndex,
    client: RateLimitedClient,
    /// The request that reached the contents page.
    request: Request,
    /// `None` if the list is not to be extended.
    scope: Option<Scope>,
    text_selector: Option<String>,
    /// The markup of each chapter of a book in one file, by the chapter's URL.
    sections: HashMap<String, String>,
    /// Pages that were fetched to judge a link, by key.
    prefetched: HashMap<String, Result<ParsedPage, Error>>,
    /// Chapters that revealed earlier ones, which are delivered first, by key.
    deferred: HashMap<String, ChapterData>,
    evidence: Evidence,
    warnings: Vec<Error>,
    /// The number of `warnings` that concern the contents pages.
    contents_warning_count: usize,
}

impl Traversal {
    pub fn new(
        client: RateLimitedClient,
        request: Request,
        contents: Contents,
        has_selector: bool,
        text_selector: Option<String>,
    ) -> Self {
        let Contents {
            chapters,
            keys,
            page_keys,
            first_page,
            mut warnings,
            is_sequence,
        } = contents;
        let contents_warning_count = warnings.len();
        if is_sequence {
            let message = "the page has no chapter list, so the other chapters are only found by fetching each in turn";
            warnings.push(Error::new(ErrorKind::Doubt, message));
        }
        warnings.extend(
            find_gaps(&chapters)
                .iter()
                .map(|gap| completeness::describe_gap(gap, ErrorKind::Doubt)),
        );
        Self {
            scope: Scope::from_contents(&first_page, &chapters).filter(|_| !has_selector),
            sections: text::split_sections(first_page, &chapters),
            order: ReadingOrder::new(chapters, keys, page_keys),
            texts: TextIndex::default(),
            client,
            request,
            text_selector,
            prefetched: HashMap::new(),
            deferred: HashMap::new(),
            evidence: Evidence::default(),
            warnings,
            contents_warning_count,
        }
    }

    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    pub fn extends_list(&self) -> bool {
        self.scope.is_some()
    }

    /// Prepares to visit every chapter from the first.
    pub fn restart(&mut self) {
        self.order.restart();
        self.deferred.clear();
        self.texts = TextIndex::default();
        self.evidence = Evidence::default();
        self.warnings.truncate(self.contents_warning_count);
    }

    /// Returns the index of the next chapter to visit, which may be one that this call appends.
    pub fn find_pending_index(&mut self) -> Option<usize> {
        if self.order.find_pending_index().is_none() {
            self.follow_cross_references();
        }
        self.order.find_pending_index()
    }

    /// Settles the order and the warnings, after the last chapter.
    pub fn finish(&mut self) {
        if self.extends_list() {
            self.order.sort_by_next_links();
        }
        self.warnings
            .extend(std::mem::take(&mut self.evidence).into_warnings(&self.order));
    }

    /// Marks the chapter at `index` as done with the `data` that an earlier run stored.
    pub fn keep_chapter(&mut self, index: usize, data: &ChapterData) {
        self.evidence
            .add_chapter(&self.order.chapters()[index].url, false);
        self.order.mark_done(index);
        self.order
            .set_links(index, data.next.as_deref(), data.previous.as_deref());
        if self.extends_list() {
            self.evidence.unchecked_count += usize::from(!data.is_checked);
            let position = Position::After(self.order.states()[index].key.clone());
            self.insert_chapters(
                data.subpages
                    .iter()
                    .map(|page| (position.clone(), page.clone()))
                    .collect(),
            );
        }
    }

    /// Fetches the first pending chapter, which is at `index`.
    ///
    /// Returns `None` if it has been removed as a dead link or an alias, or if it revealed
    /// earlier chapters, after which it is pending again.
    pub fn fetch_chapter(&mut self, index: usize) -> Option<Result<ChapterData, Error>> {
        let chapter = self.order.chapters()[index].clone();
        let key = self.order.states()[index].key.clone();
        let is_listed = self.order.states()[index].is_listed;
        let result = match self.deferred.remove(&key) {
            Some(data) => Ok(Some(data)),
            None => self.read_chapter(index, &chapter),
        };
        let result = match result {
            Ok(Some(data))
                if self.order.states()[index].key != key
                    || self.order.find_pending_index() != Some(index) =>
            {
                self.deferred.insert(key, data);
                return None;
            }
            Ok(Some(data)) => {
                self.evidence.add_chapter(&chapter.url, data.is_truncated);
                Ok(data)
            }
            Ok(None) => {
                self.order.remove(index);
                return None;
            }
            Err(error) if error.is_not_found() && !is_listed => {
                self.evidence.add_dead_link(DeadLink {
                    key,
                    error: error.with_context(format_args!("{}", chapter.url)),
                    is_at_boundary: index == 0 || index + 1 == self.order.chapters().len(),
                });
                self.order.remove(index);
                return None;
            }
            Err(error) => {
                let title = Excerpt(&chapter.title);
                Err(error.with_context(format_args!(
                    "chapter {}, \"{title}\" ({})",
                    index + 1,
                    chapter.url
                )))
            }
        };
        self.order.mark_done(index);
        Some(result)
    }

    /// Returns `None` for an unlisted page that is an alias of another page. On success, inserts the pages that it reveals.
    fn read_chapter(
        &mut self,
        index: usize,
        chapter: &Chapter,
    ) -> Result<Option<ChapterData>, Error> {
        if let Some(section) = self.sections.get(&chapter.url) {
            let text = Text::from_section(section, chapter, self.text_selector.as_deref())?;
            return Ok(Some(ChapterData {
                text,
                is_checked: true,
                ..ChapterData::default()
            }));
        }
        let is_listed = self.order.states()[index].is_listed;
        let page = self.fetch_page(&chapter.url)?;
        if self.order.keys.get_key(&page.url) != self.order.states()[index].key
            && self.order.is_known(&page.url)
        {
            let message = format!("it redirects to another page of the book, {}", page.url);
            return if is_listed {
                Err(Error::new(ErrorKind::WrongPage, message))
            } else {
                Ok(None)
            };
        }
        if let Some(scope) = &mut self.scope {
            scope.observe_chapter(&page);
        }
        let identity = PageIdentity::from_page(&page, chapter);
        let JoinedPages {
            mut data,
            mut additions,
            pages,
        } = self.join_pages(index, page, &identity)?;
        let first_page = &pages[0];
        let last_page = &pages[pages.len() - 1];
        let get_url = |link: &Option<SequenceLink>| link.as_ref().map(|link| link.url.to_string());
        data.next = get_url(&last_page.next);
        data.previous = get_url(&first_page.previous);
        data.is_checked = true;
        self.order
            .set_links(index, data.next.as_deref(), data.previous.as_deref());
        let plain_text = data.text.to_plain_text();
        if !is_listed
            && self.texts.contains(&plain_text, &chapter.title)
            && self.order.has_duplicate_links(index)
        {
            return Ok(None);
        }
        self.texts.check(chapter, &identity, &plain_text)?;
        self.texts.add(&plain_text, &chapter.title);
        for page in &pages {
            self.order.exclude(&page.url);
        }
        for (page, link) in [
            (last_page, &last_page.next),
            (first_page, &first_page.previous),
        ] {
            if let Some(link) = link
                && !(link.direction == Direction::Previous
                    && self.order.is_page_of_predecessor(index, &link.url))
                && !additions
                    .iter()
                    .any(|(_, chapter)| chapter.url == link.url.as_str())
                && let Some(chapter) = self.follow_link(&page.url, link)
            {
                additions.push((self.order.get_position(index, link.direction), chapter));
            }
        }
        additions.retain(|(_, chapter)| {
            Url::parse(&chapter.url).is_ok_and(|url| !self.order.is_known(&url))
        });
        data.subpages = additions
            .iter()
            .map(|(_, chapter)| chapter.clone())
            .collect();
        self.insert_chapters(additions);
        Ok(Some(data))
    }

    fn insert_chapters(&mut self, additions: Vec<(Position, Chapter)>) {
        if !self.order.insert(additions) {
            let message = format!("the unlisted pages pass the limit of {MAX_UNLISTED_PAGES}");
            self.warnings
                .push(Error::new(ErrorKind::Incomplete, message));
            self.scope = None;
        }
    }

    fn fetch_page(&mut self, url: &str) -> Result<ParsedPage, Error> {
        match self.prefetched.remove(&self.order.keys.parse_key(url)) {
            Some(result) => result,
            None => self.client.fetch_link(&self.request, url),
        }
    }

    fn store_prefetched(&mut self, url: &Url, result: Result<ParsedPage, Error>) {
        if self.prefetched.len() >= MAX_PREFETCHED_PAGES {
            self.prefetched.clear();
        }
        self.prefetched.insert(self.order.keys.get_key(url), result);
    }
}
