//! Splits a book in one file at the targets of its table of contents.

use std::collections::{HashMap, HashSet};

use dom_query::{NodeId, NodeRef};
use url::Url;

use super::{NEVER_TEXT, hidden};
use crate::scrape::Chapter;
use crate::scrape::context::HEADINGS;
use crate::scrape::list::fragments::find_target;
use crate::scrape::parsed_page::ParsedPage;
use crate::value::{html, is_one_of};

/// Only the innermost elements around a boundary are reopened, which bounds the size of the sections.
const MAX_REOPENED_ELEMENTS: usize = 4;

/// Returns the markup of each of `chapters` that is a fragment of `page`, by the chapter's URL.
pub fn split_sections(page: ParsedPage, chapters: &[Chapter]) -> HashMap<String, String> {
    let mut boundaries = HashMap::<NodeId, Vec<&str>>::new();
    let mut ancestors = HashSet::new();
    for chapter in chapters {
        let Some((id, _)) = Url::parse(&chapter.url)
            .ok()
            .and_then(|url| find_target(&page, &url))
        else {
            continue;
        };
        let target = NodeRef::new(id, &page.document.tree);
        let is_heading = |node: &NodeRef<'_>| {
            node.node_name()
                .is_some_and(|name| is_one_of(&name, HEADINGS))
        };
        let boundary = target
            .ancestors_it(Some(2))
            .find(is_heading)
            .unwrap_or(target);
        boundaries
            .entry(boundary.id)
            .or_default()
            .push(&chapter.url);
        for node in std::iter::once(boundary).chain(boundary.ancestors_it(None)) {
            if !ancestors.insert(node.id) {
                break;
            }
        }
    }
    if boundaries.is_empty() {
        return HashMap::new();
    }
    hidden::remove_hidden(&page.document, &ancestors);
    for node in page
        .document
        .select(&format!("{NEVER_TEXT}, body > footer"))
        .nodes()
    {
        if !ancestors.contains(&node.id) {
            node.remove_from_parent();
        }
    }
    let base = format!(
        "<base href=\"{}\">",
        page.base.as_str().replace('&', "&amp;").replace('"', "%22")
    );
    let mut sections: Vec<(&str, String)> = Vec::new();
    let mut stack = vec![(page.document.root().first_child(), String::new())];
    while let Some((next, name)) = stack.last_mut() {
        let markup = if let Some(node) = *next {
            *next = node.next_sibling();
            for url in boundaries.get(&node.id).into_iter().flatten() {
                let open_elements =
                    &stack[stack.len().saturating_sub(MAX_REOPENED_ELEMENTS).max(1)..];
                let start_tags: String = open_elements
                    .iter()
                    .map(|(_, name)| format!("<{name}>"))
                    .collect();
                let base = if page.base == page.url { "" } else { &base };
                sections.push((url, format!("{base}{start_tags}")));
            }
            if ancestors.contains(&node.id) && node.first_child().is_some() {
                let name = node.node_name().unwrap_or_default().to_string();
                let start_tag = format!("<{name}>");
                stack.push((node.first_child(), name));
                start_tag
            } else if node.is_text() {
                html::escape(&node.text()).to_string()
            } else {
                node.html().to_string()
            }
        } else {
            let end_tag = if name.is_empty() {
                String::new()
            } else {
                format!("</{name}>")
            };
            stack.pop();
            end_tag
        };
        if let Some((_, section)) = sections.last_mut() {
            section.push_str(&markup);
        }
    }
    sections
        .into_iter()
        .map(|(url, markup)| (url.to_owned(), markup))
        .collect()
}
