//! Finds the table of contents of a book that is one file.

use std::collections::BTreeMap;

use dom_query::NodeId;
use percent_encoding::percent_decode_str;
use url::Url;

use crate::scrape::labels::{self, Navigation};
use crate::scrape::parsed_page::{Link, ParsedPage};

/// The maximum text between consecutive links of a table of contents, which may summarize each chapter.
const MAX_LINK_DISTANCE_BYTES: usize = 600;
/// The minimum mean length of the chapters.
const MIN_CHAPTER_BYTES: usize = 100;

/// Returns the element that the fragment of `url` names on `page`, and its offset in the page's text.
pub fn find_target(page: &ParsedPage, url: &Url) -> Option<(NodeId, usize)> {
    let fragment = url.fragment()?;
    let decoded = percent_decode_str(fragment).decode_utf8_lossy();
    let targets = &page.fragment_targets;
    targets
        .get(fragment)
        .or_else(|| targets.get(&*decoded))
        .copied()
}

/// Returns the run of fragment links that leads to the most headings and divides most of the page's text, in the targets' order.
pub fn find_fragment_list(page: &ParsedPage) -> Option<Vec<&Link>> {
    let mut runs: Vec<BTreeMap<usize, &Link>> = Vec::new();
    let mut previous_end = 0;
    let mut previous_offset = 0;
    for link in &page.fragment_links {
        let is_footnote = !link.label.contains(char::is_alphabetic)
            && (link.follows_text || link.label.starts_with('['));
        let is_title = matches!(link.navigation, None | Some(Navigation::MenuWord)) && !is_footnote;
        let Some((_, offset)) = find_target(page, &link.url)
            .filter(|(_, offset)| is_title && *offset >= link.text_range.end)
        else {
            continue;
        };
        let start = link.text_range.start;
        let is_continuation = runs.last().is_some_and(|run| {
            // A list of illustrations follows the contents, and starts again near the beginning of the text.
            let starts_again = offset < previous_offset / 2 + link.text_range.end / 2
                && !run.contains_key(&offset);
            !starts_again
                && start <= previous_end + MAX_LINK_DISTANCE_BYTES
                && run.keys().nth(1).is_none_or(|second| start < *second)
        });
        if !is_continuation {
            runs.push(BTreeMap::new());
        }
        previous_end = link.text_range.end;
        previous_offset = offset;
        // A row may link its number, its title and its page number to one target.
        let count_letters = |link: &Link| link.label.chars().filter(|c| c.is_alphabetic()).count();
        let entry = runs.last_mut()?.entry(offset).or_insert(link);
        if count_letters(link) > count_letters(entry) {
            *entry = link;
        }
    }
    let run = runs
        .into_iter()
        .filter(|run| is_table_of_contents(page, run))
        .max_by_key(|run| (count_headings(page, run), run.len()))?;
    Some(run.into_values().collect())
}

/// Counts the targets of `run` that a heading follows, with at most a navigation line in between.
fn count_headings(page: &ParsedPage, run: &BTreeMap<usize, &Link>) -> usize {
    const MAX_DISTANCE_BYTES: usize = 200;
    let precedes_heading = |offset: &&usize| {
        let index = page
            .heading_offsets
            .partition_point(|heading| heading < offset);
        page.heading_offsets
            .get(index)
            .is_some_and(|heading| heading - *offset <= MAX_DISTANCE_BYTES)
    };
    run.keys().filter(precedes_heading).count()
}

fn is_table_of_contents(page: &ParsedPage, run: &BTreeMap<usize, &Link>) -> bool {
    let covered_bytes = run.keys().next().map_or(0, |first| page.text_bytes - first);
    let min_count = if labels::has_chapter_labels(run.values().map(|link| &*link.label)) {
        2
    } else {
        3
    };
    run.len() >= min_count
        && covered_bytes * 2 > page.text_bytes
        && covered_bytes >= run.len() * MIN_CHAPTER_BYTES
}
