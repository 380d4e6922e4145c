//! The title of a page, and the title of the book whose contents it is.

use super::labels::{self, collapse_whitespace};
use super::parsed_page::ParsedPage;
use super::urls::strip_index_file;

const MAX_HEADINGS: usize = 8;
const SEPARATORS: [&str; 8] = [" | ", " - ", " – ", " — ", " · ", " :: ", " » ", "｜"];

/// Returns the page's `<title>` and its first `<h1>` headings.
pub fn get_title_and_headings(page: &ParsedPage) -> (String, Vec<String>) {
    let title = collapse_whitespace(&page.document.select_single("title").text());
    (title, get_headings(page, "h1"))
}

/// Returns a heading that the `<title>` repeats, else `link_label`, else the `<title>`.
pub fn get_chapter_title(page: &ParsedPage, link_label: Option<&str>) -> Option<String> {
    let (title, _) = get_title_and_headings(page);
    let headings = get_headings(page, "h1, h2, h3, h4");
    let is_prefix = |heading: &&String| title.starts_with(*heading);
    let has_label = |heading: &&String| link_label.is_some_and(|label| heading.contains(label));
    let is_suffix = |heading: &&String| title.ends_with(*heading);
    let heading = headings
        .iter()
        .find(has_label)
        .or_else(|| {
            headings
                .iter()
                .filter(is_prefix)
                .max_by_key(|text| text.len())
        })
        .or_else(|| {
            headings
                .iter()
                .rfind(is_suffix)
                .filter(|_| link_label.is_none())
        });
    let title = heading.map(String::as_str).or(link_label).unwrap_or(&title);
    (!title.is_empty()).then(|| title.to_owned())
}

/// Returns the first candidate that is not generic, as "Posts" is, or else the host.
pub fn get_book_title(page: &ParsedPage) -> Option<String> {
    let (title, headings) = get_title_and_headings(page);
    let heading = headings
        .iter()
        .find(|heading| title.is_empty() || title.starts_with(*heading));
    let parts = SEPARATORS.iter().fold(vec![&*title], |parts, separator| {
        parts
            .iter()
            .flat_map(|part| part.split(separator))
            .collect()
    });
    let specific_title = if parts.iter().any(|part| labels::is_generic_title(part)) {
        parts
            .into_iter()
            .find(|part| !labels::is_generic_title(part))
    } else {
        Some(&*title)
    };
    let site_name = page
        .document
        .select_single("meta[property='og:site_name']")
        .attr("content")
        .map(|name| collapse_whitespace(&name));
    let home_labels = page
        .links
        .iter()
        .filter(|link| strip_index_file(link.url.path()) == "/" && link.url.query().is_none())
        .map(|link| &*link.label);
    [
        heading.map(String::as_str),
        specific_title,
        site_name.as_deref(),
    ]
    .into_iter()
    .flatten()
    .chain(headings.iter().map(String::as_str))
    .chain(home_labels)
    .find(|candidate| !labels::is_generic_title(candidate))
    .or(page.url.host_str())
    .map(str::to_owned)
}

fn get_headings(page: &ParsedPage, selector: &str) -> Vec<String> {
    let selection = page.document.select(selector);
    selection
        .nodes()
        .iter()
        .take(MAX_HEADINGS)
        .map(|node| labels::clean_heading(&node.text()))
        .filter(|text| !text.is_empty())
        .collect()
}
