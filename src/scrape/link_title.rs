//! Extracts the title from a link, without the date, excerpt or arrow around it.

use dom_query::NodeRef;

use super::context::{HEADINGS, Names};
use super::labels::{self, collapse_whitespace};
use crate::value::is_one_of;
use crate::value::plain::parts_words;

/// Class names of the metadata that a list shows beside a title.
#[rustfmt::skip]
const DETAIL_NAMES: &[&str] = &[
    "date", "time", "datetime", "published", "updated", "views", "view", "hits", "count", "meta", "badge", "excerpt", "byline",
    "summary", "description", "desc", "arrow",
];
const ARROWS: [char; 10] = ['→', '←', '›', '‹', '⟶', '⟵', '▶', '▸', '❯', '↗'];
/// The number of a card's nodes that are searched for its heading.
const MAX_CARD_NODES: usize = 64;
/// The text of deeper elements is not filtered.
const MAX_DEPTH: usize = 4;

pub fn get_title(anchor: &NodeRef<'_>) -> String {
    let heading = anchor
        .descendants_it()
        .take(MAX_CARD_NODES)
        .find(is_heading);
    let mut text = match heading {
        Some(heading) => collapse_whitespace(&heading.text()),
        None => find_title_block(anchor).unwrap_or_else(|| join_title_lines(anchor)),
    };
    if text.is_empty() {
        text = collapse_whitespace(&anchor.text());
    }
    let tooltip = collapse_whitespace(&anchor.attr("title").unwrap_or_default());
    // Lists shorten long labels, and keep the whole one in `title`.
    let is_shortened = text
        .strip_suffix("...")
        .or(text.strip_suffix('…'))
        .is_some_and(|start| tooltip.starts_with(start.trim_end()));
    if is_shortened && !tooltip.is_empty() {
        tooltip
    } else {
        labels::strip_detail(strip_arrows(&text)).to_owned()
    }
}

/// Returns the unlinked heading of the card that contains `anchor`, an overlay or a "read more" link.
pub fn get_card_title(anchor: &NodeRef<'_>) -> Option<String> {
    let has_text = !anchor.text().trim().is_empty();
    // An icon beside a heading is a button, such as "print".
    let is_icon = anchor
        .first_element_child()
        .is_some_and(|child| child.has_name("i") || child.has_name("svg"));
    if is_icon && !has_text {
        return None;
    }
    let card = anchor
        .ancestors_it(Some(1 + usize::from(has_text)))
        .map(|node| {
            node.descendants_it()
                .take(MAX_CARD_NODES)
                .collect::<Vec<_>>()
        })
        .find(|nodes| nodes.iter().any(is_heading))?;
    let mut headings = card.iter().filter(|node| is_heading(node));
    let heading = headings
        .next()
        .filter(|_| headings.next().is_none() && card.len() < MAX_CARD_NODES)?;
    let href = anchor.attr("href");
    let has_labelled_link = card.iter().any(|node| {
        node.id != anchor.id && node.attr("href") == href && !node.text().trim().is_empty()
    });
    let is_linked = heading.descendants_it().any(|node| node.has_name("a"));
    let title = collapse_whitespace(&heading.text());
    (!has_labelled_link && !is_linked && !title.is_empty()).then_some(title)
}

/// Whether `anchor` is a card that contains its own heading.
pub fn has_heading(anchor: &NodeRef<'_>) -> bool {
    anchor
        .descendants_it()
        .take(MAX_CARD_NODES)
        .any(|node| is_heading(&node))
}

/// Whether an element inside `anchor` is marked as a date.
pub fn has_date(anchor: &NodeRef<'_>) -> bool {
    anchor
        .descendants_it()
        .take(MAX_CARD_NODES)
        .filter(NodeRef::is_element)
        .any(|node| node.has_name("time") || Names::from_element(&node).has(&["date"]))
}

fn is_heading(node: &NodeRef<'_>) -> bool {
    node.node_name()
        .is_some_and(|name| is_one_of(&name, HEADINGS) || is_one_of(&name, &["h5", "h6"]))
}

/// Returns the text of a block element that is named as the title.
fn find_title_block(anchor: &NodeRef<'_>) -> Option<String> {
    let block = anchor.descendants_it().take(MAX_CARD_NODES).find(|node| {
        node.node_name().is_some_and(|name| parts_words(&name))
            && Names::from_element(node).has(&["title", "headline"])
    })?;
    Some(join_title_lines(&block)).filter(|title| !title.is_empty())
}

/// Returns the first line of `element`, and the second too if the first is only a number or a short prefix.
fn join_title_lines(element: &NodeRef<'_>) -> String {
    const MAX_PREFIX_WORDS: usize = 2;
    const MIN_EXCERPT_BYTES: usize = 100;
    let mut text = String::new();
    append_text(element, 0, &mut text);
    let mut lines = text
        .split('\0')
        .map(collapse_whitespace)
        .filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let is_prefix = first.split(' ').count() <= MAX_PREFIX_WORDS
        && (labels::parse_chapter_label(&first).is_some() || !first.contains(char::is_alphabetic));
    let is_excerpt =
        |line: &String| line.len() >= MIN_EXCERPT_BYTES || line.ends_with(['.', '…', '。']);
    match lines.next() {
        Some(second) if is_prefix || !is_excerpt(&second) => format!("{first} {second}"),
        _ => first,
    }
}

/// Appends the text of `element` without its metadata. NUL, which the HTML parser never emits, separates blocks.
fn append_text(element: &NodeRef<'_>, depth: usize, output: &mut String) {
    for child in element.children_it(false) {
        let Some(name) = child.node_name().filter(|_| depth < MAX_DEPTH) else {
            output.push_str(&child.text());
            continue;
        };
        let names = Names::from_element(&child);
        let is_detail = is_one_of(&name, &["time", "script", "style", "svg", "rt", "rp"])
            || names.has(DETAIL_NAMES) && !names.has(&["title", "name"])
            || labels::is_detail(&child.text());
        let separator = match &*name {
            "rt" | "rp" => "",
            "br" => " ",
            name if parts_words(name) => "\0",
            _ if is_detail => " ",
            _ => "",
        };
        output.push_str(separator);
        if !is_detail {
            append_text(&child, depth + 1, output);
        }
        output.push_str(separator);
        if is_followed_by_word(&child) {
            output.push(' ');
        }
    }
}

/// Whether a style sheet must be what separates `element` from the next word, as with adjacent `<span>` elements.
fn is_followed_by_word(element: &NodeRef<'_>) -> bool {
    let is_label_part = |node: &NodeRef<'_>| node.has_name("span") || node.has_name("small");
    let Some(next) = element.next_sibling() else {
        return false;
    };
    let text = element.text();
    let is_number = text.starts_with(|c: char| c.is_ascii_digit())
        && !text.contains(char::is_alphabetic)
        || matches!(labels::parse_chapter_label(&text), Some(Some(_)));
    let is_code = element
        .parent()
        .is_some_and(|parent| parent.has_name("code"));
    !is_code
        && !text.ends_with(['_', '-', '/', '(', ':'])
        && next.text().starts_with(char::is_alphanumeric)
        && (is_number || is_label_part(element) && is_label_part(&next))
}

/// Removes arrows from the ends of `text`, unless it has nothing else. `«Title»` and `Vec<T>` are unchanged.
fn strip_arrows(text: &str) -> &str {
    let mut title = text.trim_matches(|c: char| ARROWS.contains(&c) || c == ' ');
    if !title.contains(['«', '<']) {
        title = title
            .trim_end_matches('»')
            .trim_suffix(" >>")
            .trim_suffix(" >");
    }
    if !title.contains(['»', '>']) {
        title = title.trim_start_matches('«');
    }
    Some(title.trim())
        .filter(|title| !title.is_empty())
        .unwrap_or(text)
}
