//! Finds a page's date of publication, in its markup or in a visible line.

use dom_query::{Document, NodeRef};

use crate::scrape::labels::collapse_whitespace;
use crate::value::strip_prefix_any_case;

/// The number of text nodes after the first heading that are searched.
const MAX_TEXT_NODES: usize = 8;
const MAX_LINE_BYTES: usize = 120;
#[rustfmt::skip]
const PREFIXES: &[&str] = &["posted on", "published on", "written on", "posted", "published", "date", "on ", "发表于", "发布于", "发布时间", "投稿日", "公開日"];

/// Returns the date in RFC 3339.
pub fn find_published_date(document: &Document) -> Option<String> {
    let marked = document.select_single(
        "[itemprop~=datePublished], time[pubdate], time.published, time.dt-published",
    );
    let unique = [
        "article time",
        "time",
        "article .date, main .date",
        ".date, .post-date, .entry-date, .published",
    ]
    .into_iter()
    .map(|selector| document.select(selector))
    .filter(|selection| selection.length() == 1);
    std::iter::once(marked)
        .chain(unique)
        .find_map(|selection| parse_element(selection.nodes().first()?))
        .or_else(|| find_date_after_heading(document))
}

pub fn format_date(text: &str) -> Option<String> {
    crate::parse_date(text).map(|time| time.to_string())
}

fn parse_element(element: &NodeRef<'_>) -> Option<String> {
    let value = element.attr("datetime").or_else(|| element.attr("content"));
    value
        .and_then(|value| format_date(&value))
        .or_else(|| parse_line(&element.text()))
}

/// Searches the short lines between the title and the first paragraph.
fn find_date_after_heading(document: &Document) -> Option<String> {
    let heading = ["article h1", "main h1", "h1", "h2"]
        .into_iter()
        .find_map(|selector| document.select_single(selector).nodes().first().copied())?;
    document
        .root()
        .descendants_it()
        .skip_while(|node| node.id != heading.id)
        .skip(heading.descendants_it().count() + 1)
        .filter(|node| node.is_text() && !node.text().trim().is_empty())
        .take(MAX_TEXT_NODES)
        .take_while(|node| node.text().trim().len() <= MAX_LINE_BYTES)
        .take_while(|node| !node.text().to_lowercase().contains("updated"))
        .filter(|node| {
            !node
                .ancestors_it(Some(3))
                .any(|parent| parent.has_name("pre") || parent.has_name("td"))
        })
        .find_map(|node| parse_line(&node.text()))
}

/// Parses a line such as "Posted on 3 March 2025 · 4 min", of which one part is only a date.
fn parse_line(line: &str) -> Option<String> {
    let line = collapse_whitespace(line);
    if line.len() > MAX_LINE_BYTES {
        return None;
    }
    line.split(['·', '|', '•', '—'])
        .flat_map(|part| part.split(" by "))
        .find_map(|part| {
            let part = part.trim();
            let date = PREFIXES
                .iter()
                .find_map(|prefix| strip_prefix_any_case(part, prefix))
                .unwrap_or(part);
            let date = date.trim_matches([':', '：', ' ', ',']);
            let mut numbers = date.split(|c: char| !c.is_ascii_digit());
            let has_year = numbers.any(|digits| digits.len() == 4);
            format_date(date)
                .filter(|_| has_year && date.len() >= 8 && date.split(' ').count() <= 7)
        })
}
