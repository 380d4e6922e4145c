//! Removes the lines of a page that only lead elsewhere, such as "Previous | Contents | Next".

use std::collections::HashSet;

use dom_query::{Document, NodeRef};

use crate::scrape::parsed_page::Link;
use crate::scrape::sequence::has_relation;
use crate::value::is_one_of;
use crate::value::plain::parts_words;

/// Beside its links, such a line has no more letters than "Next: Previous: Up:" has.
const MAX_LETTERS: usize = 24;

pub fn remove_navigation(document: &Document, links: &[Link]) {
    let mut seen = HashSet::new();
    for link in links
        .iter()
        .filter(|link| !link.is_option && !link.context.in_heading)
    {
        let anchor = NodeRef::new(link.node, &document.tree);
        if !(link.navigation.is_some() && !link.label.is_empty()
            || has_relation(&anchor, &["next", "prev", "up"]))
        {
            continue;
        }
        let outermost = anchor
            .ancestors_it(Some(8))
            .take_while(is_inline)
            .last()
            .unwrap_or(anchor);
        let is_code = |node: NodeRef<'_>| {
            node.node_name()
                .is_some_and(|name| is_one_of(&name, &["pre", "code", "dt", "li"]))
        };
        if seen.contains(&outermost.id)
            || anchor
                .ancestors_it(Some(4))
                .chain(anchor.first_element_child())
                .any(is_code)
        {
            continue;
        }
        let before = std::iter::successors(outermost.prev_sibling(), NodeRef::prev_sibling)
            .take_while(is_inline);
        let after =
            std::iter::successors(Some(outermost), NodeRef::next_sibling).take_while(is_inline);
        let line: Vec<_> = before.chain(after).collect();
        seen.extend(line.iter().map(|node| node.id));
        let words: String = line.iter().map(text_outside_links).collect();
        if words.chars().filter(|c| c.is_alphanumeric()).count() <= MAX_LETTERS
            && !words.contains(['.', '!', '?', '。', '！', '？', '”', '」'])
        {
            line.iter().for_each(NodeRef::remove_from_parent);
        } else if anchor
            .next_sibling()
            .is_none_or(|next| !next.text().contains(char::is_alphanumeric))
            && anchor
                .prev_sibling()
                .is_none_or(|before| !before.text().trim_end().ends_with(char::is_alphanumeric))
        {
            // It follows the last sentence, on the same line.
            anchor.remove_from_parent();
        }
    }
}

fn is_inline(node: &NodeRef<'_>) -> bool {
    node.node_name().is_none_or(|name| {
        !parts_words(&name) && !is_one_of(&name, &["body", "main", "nav", "form"])
    })
}

fn text_outside_links(node: &NodeRef<'_>) -> String {
    let (mut text, mut waiting) = (String::new(), vec![*node]);
    while let Some(node) = waiting.pop() {
        if node.is_text() {
            text.push_str(&node.text());
        } else if !(node.has_name("a") && node.has_attr("href")) {
            waiting.extend(node.children_it(true));
        }
    }
    text
}
