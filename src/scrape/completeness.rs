//! Collects evidence of missing pages, and turns it into warnings.

use std::collections::{BTreeSet, HashSet};

use url::Url;

use super::list::order::{self, Gap};
use super::reading_order::ReadingOrder;
use super::{Error, ErrorKind};

const MAX_EXAMPLE_URLS: usize = 5;

#[derive(Default)]
pub struct Evidence {
    dead_links: Vec<DeadLink>,
    /// The URLs of the chapters whose responses seemed truncated.
    truncated_urls: Vec<String>,
    has_untruncated_chapter: bool,
    /// The number of stored chapters whose links are unknown.
    pub unchecked_count: usize,
    /// Pages in the book's directory that a chapter's text links to.
    pub cross_references: BTreeSet<Url>,
}

pub struct DeadLink {
    pub key: String,
    pub error: Error,
    /// It precedes the first chapter or follows the last, where generators leave links to nothing.
    pub is_at_boundary: bool,
}

impl Evidence {
    pub fn add_dead_link(&mut self, link: DeadLink) {
        self.dead_links.push(link);
    }

    pub fn add_chapter(&mut self, url: &str, is_truncated: bool) {
        if is_truncated {
            self.truncated_urls.push(url.to_owned());
        } else {
            self.has_untruncated_chapter = true;
        }
    }

    /// Returns the warnings for a book whose chapters have all been visited.
    pub fn into_warnings(self, order: &ReadingOrder) -> Vec<Error> {
        let states = order.states();
        let next_keys: HashSet<_> = states
            .iter()
            .filter_map(|state| state.next_key.as_ref())
            .collect();
        let previous_keys: HashSet<_> = states
            .iter()
            .filter_map(|state| state.previous_key.as_ref())
            .collect();
        let inner_count = self
            .dead_links
            .iter()
            .filter(|link| !link.is_at_boundary)
            .count();
        let mut warnings = Vec::new();
        for link in self.dead_links {
            let is_linked_twice =
                next_keys.contains(&link.key) && previous_keys.contains(&link.key);
            warnings.push(
                if is_linked_twice || inner_count > 1 && !link.is_at_boundary {
                    Error::new(
                        ErrorKind::Incomplete,
                        format!("a linked page is missing: {}", link.error),
                    )
                } else {
                    Error::new(ErrorKind::Doubt, format!("a link is dead: {}", link.error))
                },
            );
        }
        let omitted: Vec<_> = self
            .cross_references
            .iter()
            .filter(|url| !order.is_known(url))
            .map(Url::as_str)
            .collect();
        if !omitted.is_empty() {
            let examples = omitted[..omitted.len().min(MAX_EXAMPLE_URLS)].join(", ");
            let message = format!(
                "the text links to pages in the book's directory that are in no list and are left out ({} in all): {examples}",
                omitted.len()
            );
            warnings.push(Error::new(ErrorKind::Doubt, message));
        }
        if self.unchecked_count > 0 {
            let message = format!(
                "the links of {} chapters that an earlier release saved were not checked for missing pages; scrape into a new directory to check them",
                self.unchecked_count
            );
            warnings.push(Error::new(ErrorKind::Doubt, message));
        }
        // If every page ends early, that is how the site writes its pages.
        if self.has_untruncated_chapter {
            warnings.extend(self.truncated_urls.iter().map(|url| {
                let message = format!("{url} is truncated; the next run fetches it again");
                Error::new(ErrorKind::Incomplete, message)
            }));
        }
        warnings.extend(order::find_gaps(order.chapters()).iter().map(|gap| {
            // A later volume starts at a high number, and a next link across a gap shows that the author skipped it.
            let is_explained = gap.index == 0
                || states[gap.index - 1].next_key.as_ref() == Some(&states[gap.index].key);
            describe_gap(
                gap,
                if is_explained {
                    ErrorKind::Doubt
                } else {
                    ErrorKind::Incomplete
                },
            )
        }));
        warnings
    }
}

pub fn describe_gap(gap: &Gap, kind: ErrorKind) -> Error {
    let message = format!(
        "the list has no chapters numbered {} to {}",
        gap.numbers.start(),
        gap.numbers.end()
    );
    Error::new(kind, message)
}
