//! Reads a book's list of chapters, which may be in a frame and may span many pages.

use std::collections::{BTreeMap, HashSet};

use url::Url;

use super::first_list::find_first_list;
use super::labels::{self, Navigation};
use super::list::{self, Pattern, order};
use super::pagination::{self, NumberedUrl};
use super::parsed_page::{Link, ParsedPage};
use super::rate_limit::RateLimitedClient;
use super::sequence::{Direction, Evidence};
use super::urls::{self, PageKeys};
use super::{Chapter, Error, ErrorKind, page_title};
use crate::fetch::Request;

const MAX_PAGES: usize = 2000;
/// Sorts archive pages after the numbered pages.
const ARCHIVE_PAGE_NUMBER: u64 = u64::MAX;

pub struct Contents {
    pub chapters: Vec<Chapter>,
    pub keys: PageKeys,
    /// The keys of the pages that hold the list.
    pub page_keys: HashSet<String>,
    /// The first page that holds the list.
    pub first_page: ParsedPage,
    pub warnings: Vec<Error>,
    /// There is no list: `chapters` is only `first_page`, whose next link leads to the rest.
    pub is_sequence: bool,
}

/// The position of a page in the list: its page number, and a counter that orders pages without one.
type PageIndex = (u64, usize);

/// A page of the list that has not been fetched yet.
struct PendingPage {
    url: String,
    /// It is certainly a page of the list, so the list is incomplete if it cannot be read.
    is_certain: bool,
    /// Only a next link is evidence for it, so it may be the first chapter.
    may_be_chapter: bool,
}

/// Visits each page that a pager or an archive reveals.
struct Crawler<'a> {
    client: &'a mut RateLimitedClient,
    request: &'a Request,
    selector: Option<&'a str>,
    first_url: Url,
    pattern: Pattern,
    keys: PageKeys,
    /// The keys of the fetched and the pending pages.
    page_keys: HashSet<String>,
    chapter_keys: HashSet<String>,
    /// A numbered URL of the pager, once one is known.
    series: Option<NumberedUrl>,
    page_numbers: HashSet<u64>,
    queued_count: usize,
    pending: BTreeMap<PageIndex, PendingPage>,
    lists: BTreeMap<PageIndex, Vec<Chapter>>,
    warnings: Vec<Error>,
}

impl Contents {
    pub fn read(
        client: &mut RateLimitedClient,
        request: &Request,
        front_page: ParsedPage,
        selector: Option<&str>,
    ) -> Result<Self, Error> {
        let front_url = front_page.url.clone();
        let (first_page, list) = find_first_list(client, request, front_page, selector)?;
        let keys = PageKeys::from_chapters(&list.chapters);
        let mut crawler = Crawler {
            client,
            request,
            selector,
            first_url: first_page.url.clone(),
            pattern: list.pattern,
            page_keys: [&front_url, &first_page.url]
                .map(|url| keys.get_key(url))
                .into(),
            keys,
            chapter_keys: HashSet::new(),
            series: NumberedUrl::parse(&first_page.url).filter(NumberedUrl::has_page_word),
            page_numbers: HashSet::new(),
            queued_count: 0,
            pending: BTreeMap::new(),
            lists: BTreeMap::new(),
            warnings: Vec::new(),
        };
        let is_sequence =
            matches!(&list.chapters[..], [only] if only.url == first_page.url.as_str());
        if is_sequence {
            crawler.lists.insert((1, 0), list.chapters);
        } else {
            crawler.crawl(&first_page, list.chapters)?;
        }
        let Crawler {
            keys,
            page_keys,
            lists,
            warnings,
            ..
        } = crawler;
        let mut chapters: Vec<_> = lists.into_values().flatten().collect();
        order::reverse_if_descending(&mut chapters);
        Ok(Self {
            chapters,
            keys,
            page_keys,
            first_page,
            warnings,
            is_sequence,
        })
    }
}

impl PendingPage {
    fn new(url: impl ToString, is_certain: bool) -> Self {
        Self {
            url: url.to_string(),
            is_certain,
            may_be_chapter: false,
        }
    }
}

impl Crawler<'_> {
    fn crawl(&mut self, first_page: &ParsedPage, chapters: Vec<Chapter>) -> Result<(), Error> {
        let first_number = self.series.as_ref().map_or(1, |url| url.number);
        let is_blog = !labels::has_chapter_labels(chapters.iter().map(|chapter| &*chapter.title));
        let is_single_file = chapters.iter().any(|chapter| chapter.url.contains('#'));
        self.page_numbers.insert(first_number);
        self.add_chapters((first_number, 0), first_page, chapters);
        if is_single_file {
            return Ok(());
        }
        self.enqueue_pager_links(first_page, first_number);
        let follows_archives = is_blog
            && self.selector.is_none()
            && self.pending.values().all(|page| !page.is_certain);
        if follows_archives {
            self.enqueue_archive_links(first_page);
        }
        let mut page_count = 1;
        while let Some((index, pending)) = self.pending.pop_first() {
            page_count += 1;
            if page_count > MAX_PAGES {
                let message = format!("the contents list passes the limit of {MAX_PAGES} pages");
                return Err(Error::new(ErrorKind::Page, message));
            }
            if let Some(page) = self.read_page(index, &pending) {
                self.enqueue_pager_links(&page, index.0);
                if follows_archives {
                    self.enqueue_archive_links(&page);
                }
            }
        }
        if let Some(total) = pagination::find_page_count(first_page)
            && total > page_count as u64
            && self.warnings.is_empty()
        {
            let message = format!(
                "the list is incomplete: its pager shows {total} pages, and links lead to {page_count}"
            );
            self.warnings
                .push(Error::new(ErrorKind::Incomplete, message));
        }
        if self.lists.len() == 1 && pagination::has_load_more_button(first_page) {
            self.report_unreadable_page(first_page.url.as_str(), "a script loads the rest of it");
        }
        Ok(())
    }

    /// Adds the chapters on a pending page, and returns the page if its links are to be followed.
    fn read_page(&mut self, index: PageIndex, pending: &PendingPage) -> Option<ParsedPage> {
        let page = match self.client.fetch_link(self.request, &pending.url) {
            Ok(page) => page,
            Err(error) => {
                if pending.is_certain || !error.is_not_found() {
                    self.report_unreadable_page(&pending.url, &error.to_string());
                }
                return None;
            }
        };
        let is_listed = |link: &Link| self.chapter_keys.contains(&self.keys.get_key(&link.url));
        let mut chapters = match self.selector {
            Some(_) => list::find_list(&page, self.selector)
                .map(|list| list.chapters)
                .unwrap_or_default(),
            None => self
                .pattern
                .find_continuation(&page, |link| !is_listed(link)),
        };
        let found_count = chapters.len();
        let listed_count = page.links.iter().filter(|link| is_listed(link)).count();
        chapters.retain(|chapter| {
            let key = self.keys.parse_key(&chapter.url);
            !self.chapter_keys.contains(&key) && !self.page_keys.contains(&key)
        });
        // A chapter's sidebar repeats the list, and a site may return its last page for any later one.
        let is_duplicate = if chapters.is_empty() {
            listed_count >= 2
        } else {
            chapters.len() * 2 <= found_count
        };
        if pending.may_be_chapter && (is_duplicate || chapters.is_empty() && !pending.is_certain) {
            self.page_keys.remove(&self.keys.parse_key(&pending.url));
            self.add_front_matter(&page);
            return None;
        }
        if chapters.is_empty() && index.0 != ARCHIVE_PAGE_NUMBER {
            if pending.is_certain && listed_count == 0 {
                self.report_unreadable_page(&pending.url, "it has no chapters");
            }
            return None;
        }
        self.page_keys.insert(self.keys.get_key(&page.url));
        self.add_chapters(index, &page, chapters);
        Some(page)
    }

    /// Adds `page`, the successor of the contents page, if its own next link leads to the first listed chapter.
    fn add_front_matter(&mut self, page: &ParsedPage) {
        let first_key = self
            .lists
            .values()
            .flatten()
            .next()
            .map(|chapter| self.keys.parse_key(&chapter.url));
        let next_link = page.get_sequence_links(Direction::Next).next();
        if next_link.map(|link| self.keys.get_key(&link.url)) == first_key
            && self.is_new(&page.url)
            && let Some(title) = page_title::get_chapter_title(page, None)
        {
            let url = page.url.to_string();
            self.add_chapters((0, 0), page, vec![Chapter { url, title }]);
        }
    }

    fn add_chapters(&mut self, index: PageIndex, page: &ParsedPage, mut chapters: Vec<Chapter>) {
        if page.is_truncated {
            self.report_unreadable_page(page.url.as_str(), "the response is truncated");
        }
        chapters.retain(|chapter| self.chapter_keys.insert(self.keys.parse_key(&chapter.url)));
        self.lists.insert(index, chapters);
    }

    fn report_unreadable_page(&mut self, url: &str, cause: &str) {
        let message = format!("the list is incomplete: contents page {url}: {cause}");
        self.warnings
            .push(Error::new(ErrorKind::Incomplete, message));
    }

    fn is_new(&self, url: &Url) -> bool {
        let key = self.keys.get_key(url);
        !self.chapter_keys.contains(&key) && !self.page_keys.contains(&key)
    }

    fn enqueue(&mut self, page_number: u64, page: PendingPage) {
        if self.page_keys.insert(self.keys.parse_key(&page.url)) {
            self.queued_count += 1;
            self.pending.insert((page_number, self.queued_count), page);
        }
    }

    /// Enqueues the pages that the pager of `page` numbers or, if there are none, the target of its next link.
    fn enqueue_pager_links(&mut self, page: &ParsedPage, page_number: u64) {
        let mut has_pager = false;
        for link in &page.links {
            if !self.is_new(&link.url) {
                has_pager |= self
                    .parse_pager_link(page, link)
                    .is_some_and(|url| url.number > page_number);
                continue;
            }
            let Some(url) = self.parse_pager_link(page, link) else {
                if self.is_first_page_link(link) {
                    self.page_numbers.insert(1);
                    self.enqueue(1, PendingPage::new(&link.url, true));
                }
                continue;
            };
            has_pager |= url.number > page_number;
            // A repeated number is an alias, such as `/page/1/`, or is in a pager that counts from zero.
            let is_certain = self.page_numbers.insert(url.number);
            let number = if page_number == ARCHIVE_PAGE_NUMBER {
                page_number
            } else {
                url.number
            };
            let may_be_chapter = !url.has_page_word() && link.is_sequence_link;
            self.enqueue(
                number,
                PendingPage {
                    may_be_chapter,
                    ..PendingPage::new(&link.url, is_certain)
                },
            );
            self.series = Some(url);
        }
        if has_pager {
            self.enqueue_skipped_page(page_number);
        } else {
            self.enqueue_next_link(page, page_number);
        }
    }

    fn parse_pager_link(&self, page: &ParsedPage, link: &Link) -> Option<NumberedUrl> {
        let url = NumberedUrl::parse(&link.url)?;
        let has_label = pagination::has_pager_label(link);
        let is_in_series = self
            .series
            .as_ref()
            .is_some_and(|series| series.is_same_series(&url));
        let is_related = is_in_series
            || url.extends(&self.first_url)
            || url.has_page_word() && url.extends(&page.url);
        // A numbered pager may have any URL, if its labels are the numbers in it.
        let is_own_number = link.context.in_pager && link.label.parse() == Ok(url.number);
        let is_chapter = self.chapter_keys.contains(&self.keys.get_key(&link.url))
            || self.pattern.has_template(link) && !is_own_number
            || urls::is_date_archive(&link.url);
        (!is_chapter && (is_related && (has_label || url.has_page_word()) || is_own_number))
            .then_some(url)
    }

    /// Whether `link` leads to the unnumbered first page of a list that was entered at a later page.
    fn is_first_page_link(&self, link: &Link) -> bool {
        !self.page_numbers.contains(&1)
            && pagination::has_pager_label(link)
            && self
                .series
                .as_ref()
                .is_some_and(|series| series.extends(&link.url))
    }

    /// Enqueues the page after `page_number` if the pager skips it, as "1 2 3 … 16" does.
    fn enqueue_skipped_page(&mut self, page_number: u64) {
        let next_number = page_number.saturating_add(1);
        let counts_pages = page_number >= 2 && self.page_numbers.contains(&(page_number - 1));
        if let Some(series) = &self.series
            && counts_pages
            && self.page_numbers.insert(next_number)
        {
            self.enqueue(
                next_number,
                PendingPage::new(series.format_with_number(next_number), true),
            );
        }
    }

    fn enqueue_next_link(&mut self, page: &ParsedPage, page_number: u64) {
        let next_label = page_number.saturating_add(1).to_string();
        let is_next = |link: &&Link| {
            matches!(
                link.navigation,
                Some(Navigation::Next | Navigation::NextPage)
            ) || link.label.trim_matches(['[', ']']) == next_label
        };
        let labelled = page
            .links
            .iter()
            .filter(is_next)
            .filter(|link| {
                link.navigation.is_some()
                    || link.context.in_pager
                    || urls::get_template(link.url.as_str())
                        == urls::get_template(page.url.as_str())
            })
            .map(|link| {
                (
                    &link.url,
                    link.navigation == Some(Navigation::NextPage) || link.context.in_pager,
                )
            });
        let marked = page
            .get_sequence_links(Direction::Next)
            .filter(|link| {
                link.evidence != Evidence::Hint
                    || link.url.path() == page.url.path()
                    || link.url.query().is_some()
            })
            .map(|link| (&link.url, false));
        // In a manual, the next link of the contents page leads to a chapter.
        let is_manual = page.parent_url.is_some();
        if let Some((url, is_certain)) = labelled
            .chain(marked)
            .find(|(url, _)| !is_manual && self.is_new(url))
        {
            let is_same_template =
                urls::get_template(url.as_str()) == urls::get_template(page.url.as_str());
            let pending = PendingPage {
                may_be_chapter: true,
                ..PendingPage::new(url, is_certain || is_same_template)
            };
            self.enqueue(page_number.saturating_add(1), pending);
        }
    }

    /// Enqueues the archives under a blog's front page, which may list only the latest posts.
    fn enqueue_archive_links(&mut self, page: &ParsedPage) {
        let first_url = urls::strip_index_file(self.first_url.as_str()).to_owned();
        for link in &page.links {
            let is_archive = urls::is_date_archive(&link.url)
                || labels::is_archive_title(&link.label)
                || self.pattern.has_posts && labels::is_blog_title(&link.label);
            if is_archive && link.url.as_str().starts_with(&first_url) && self.is_new(&link.url) {
                self.enqueue(ARCHIVE_PAGE_NUMBER, PendingPage::new(&link.url, false));
            }
        }
    }
}
