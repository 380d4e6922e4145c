//! Collects a page's links, frames and fragment targets in one traversal of its tree.

use std::ops::Range;

use dom_query::{Document, NodeRef};
use url::Url;

use super::{Frame, Link, MAX_STANDALONE_LETTERS, ParsedPage};
use crate::scrape::context::{self, ElementContext, HEADINGS};
use crate::scrape::labels::{self, Navigation, collapse_whitespace};
use crate::scrape::sequence::{self, SequenceLink};
use crate::scrape::{link_title, urls};
use crate::value::is_one_of;
use crate::value::plain::parts_words;

/// A date belongs to a link if at most this much text separates them.
const MAX_DATE_DISTANCE_BYTES: usize = 40;

#[derive(Default)]
struct OpenElement<'a> {
    next_child: Option<NodeRef<'a>>,
    context: ElementContext,
    first_link_index: usize,
    /// The index of its first date that no link has been associated with yet.
    first_date_index: usize,
    is_block: bool,
}

/// The line of text that the traversal is in.
#[derive(Default)]
struct Line {
    first_link_index: usize,
    unlinked_letter_count: usize,
}

impl ParsedPage {
    pub(super) fn collect_links(&mut self, document: &Document) {
        let mut line = Line::default();
        let mut date_offsets = Vec::new();
        let mut stack = vec![OpenElement {
            next_child: document.root().first_child(),
            ..OpenElement::default()
        }];
        while let Some(open) = stack.last_mut() {
            let Some(node) = open.next_child else {
                let range = open.first_link_index..self.links.len();
                if !range.is_empty() {
                    for offset in date_offsets.drain(open.first_date_index..) {
                        mark_dated_links(&mut self.links[range.clone()], offset);
                    }
                }
                if range.len() > 1 && self.containers.last() != Some(&range) {
                    self.containers.push(range);
                }
                if open.is_block {
                    self.end_line(&mut line);
                }
                stack.pop();
                continue;
            };
            open.next_child = node.next_sibling();
            let outer = &mut open.context;
            let Some(name) = node.node_name() else {
                let text = node.text();
                if labels::is_detail(&text) {
                    date_offsets.push(self.text_bytes);
                }
                line.unlinked_letter_count += text.chars().filter(|c| c.is_alphabetic()).count();
                self.text_bytes += text.trim().len();
                continue;
            };
            if is_one_of(&name, HEADINGS) && !outer.in_heading {
                self.heading_offsets.push(self.text_bytes);
                outer.is_announced |= labels::announces_contents(&node.text());
            }
            let context = *outer;
            self.add_fragment_target(&node);
            match &*name {
                "script" | "style" => {}
                "a" if node.has_attr("href") => self.add_anchor(&node, context, &line),
                "link" => self.add_head_link(&node),
                "select" => self.add_options(&node, context.enter(&node)),
                "iframe" | "frame" => self.add_frame(&node, context.enter(&node)),
                _ => {
                    let is_block = parts_words(&name);
                    if is_block {
                        self.end_line(&mut line);
                    } else if &*name == "time" {
                        date_offsets.push(self.text_bytes);
                    }
                    self.has_main |= context::is_main(&node);
                    stack.push(OpenElement {
                        next_child: node.first_child(),
                        context: context.enter(&node),
                        first_link_index: self.links.len(),
                        first_date_index: date_offsets.len(),
                        is_block,
                    });
                }
            }
        }
        self.end_line(&mut line);
    }

    fn end_line(&mut self, line: &mut Line) {
        for link in &mut self.links[line.first_link_index..] {
            link.line_letter_count = line.unlinked_letter_count;
        }
        line.first_link_index = self.links.len();
        line.unlinked_letter_count = 0;
    }

    fn add_fragment_target(&mut self, node: &NodeRef<'_>) {
        let name = node.attr("name").filter(|_| node.has_name("a"));
        for id in [node.id_attr(), name].into_iter().flatten() {
            self.fragment_targets
                .entry(id.to_string())
                .or_insert((node.id, self.text_bytes));
        }
    }

    fn add_head_link(&mut self, node: &NodeRef<'_>) {
        if !sequence::has_relation(node, &["next", "prev", "previous", "up"]) {
            return;
        }
        if let Some(url) = node.attr("href").and_then(|href| self.resolve_link(&href)) {
            let title = collapse_whitespace(&node.attr("title").unwrap_or_default());
            self.add_relations(node, &url, &title);
        }
    }

    /// Records a link to the parent, next or previous page. Returns whether it is certainly one of the last two.
    fn add_relations(&mut self, node: &NodeRef<'_>, url: &Url, label: &str) -> bool {
        if *url == self.url {
            return false;
        }
        if sequence::is_parent_link(node) {
            self.parent_url.get_or_insert_with(|| url.clone());
        }
        let link = SequenceLink::from_element(node, url, label);
        let is_certain = link.as_ref().is_some_and(SequenceLink::is_certain);
        self.sequence_links.extend(link);
        is_certain
    }

    fn add_anchor(&mut self, node: &NodeRef<'_>, context: ElementContext, line: &Line) {
        let start = self.text_bytes;
        self.text_bytes += node.text().trim().len();
        let href = node.attr("href").unwrap_or_default();
        let href = href.trim();
        let is_local = href.is_empty() || href.starts_with('#');
        let url = if is_local {
            // The copy is charged to the resolver's quota, like that of any relative URL.
            self.resolver.resolve("").map(|_| self.url.clone())
        } else {
            self.resolve_link(href)
        };
        let Some(url) = url else { return };
        let mut link = Link::new(node.id, url, link_title::get_title(node), context);
        link.text_range = start..self.text_bytes;
        link.follows_text = line.unlinked_letter_count > MAX_STANDALONE_LETTERS;
        let fragment = href.split_once('#').map_or("", |(_, fragment)| fragment);
        if link.url == self.url && !fragment.is_empty() {
            let mut link = link.clone();
            link.url.set_fragment(Some(fragment));
            self.fragment_links.push(link);
        }
        // A sidebar may link to the current page as "#".
        let is_current = || fragment.is_empty() && node.has_class("current");
        if is_local && !is_current() {
            return;
        }
        link.is_sequence_link = self.add_relations(node, &link.url, &link.label);
        let needs_title = link.label.is_empty() || link.navigation == Some(Navigation::ReadMore);
        if needs_title
            && !link.is_sequence_link
            && let Some(title) = link_title::get_card_title(node)
        {
            link.navigation = labels::parse_navigation(&title);
            link.label = title;
            link.context.in_heading = true;
        }
        if link.is_sequence_link && link.label.parse::<u32>().is_ok() {
            link.navigation = Some(Navigation::Other);
        }
        link.is_dated = link_title::has_date(node) || urls::has_date(&link.url);
        link.context.in_heading |= link_title::has_heading(node);
        self.links.push(link);
    }

    /// An option's value is a URL, or replaces the selected option's value in the page's URL.
    fn add_options(&mut self, select: &NodeRef<'_>, context: ElementContext) {
        let options: Vec<_> = select
            .descendants_it()
            .filter(|node| node.has_name("option"))
            .collect();
        let own = self.url[url::Position::BeforePath..].to_owned();
        let selected = options
            .iter()
            .position(|option| option.has_attr("selected"));
        let slot = selected.filter(|_| context.in_contents).and_then(|index| {
            let value = options[index]
                .attr("value")
                .filter(|value| !value.is_empty())?;
            let is_whole = |range: &Range<usize>| {
                own[..range.start].ends_with(['/', '='])
                    && own[range.end..]
                        .chars()
                        .next()
                        .is_none_or(|c| "/?&.".contains(c))
            };
            own.rmatch_indices(&*value)
                .map(|(offset, found)| offset..offset + found.len())
                .find(is_whole)
        });
        for (index, option) in options.iter().enumerate() {
            let value = option.attr("value").unwrap_or_default();
            let url = match &slot {
                _ if value.contains(['/', '?']) || value.contains(".htm") => {
                    self.resolve_link(&value)
                }
                Some(slot) if !value.is_empty() => {
                    self.resolve_link(&[&own[..slot.start], &value, &own[slot.end..]].concat())
                }
                _ => None,
            };
            let Some(url) = url else { continue };
            let label = collapse_whitespace(&option.text());
            let navigation = match labels::names_pages(&label) {
                true if index == selected.unwrap_or(0) + 1 => Some(Navigation::NextPage),
                true => Some(Navigation::Other),
                false => labels::parse_navigation(&label),
            };
            self.links.push(Link {
                navigation,
                is_option: true,
                ..Link::new(option.id, url, label, context)
            });
        }
    }

    fn add_frame(&mut self, node: &NodeRef<'_>, context: ElementContext) {
        if let Some(url) = node
            .attr("src")
            .and_then(|source| self.resolve_link(&source))
            .filter(|url| *url != self.url)
        {
            let mut words = url
                .path()
                .rsplit('/')
                .next()
                .unwrap_or("")
                .split(|c: char| !c.is_ascii_alphabetic());
            let is_contents =
                context.in_contents || words.any(|word| is_one_of(word, &["toc", "contents"]));
            self.frames.push(Frame { url, is_contents });
        }
    }
}

/// Marks the nearest links on each side of the date at `offset`. `links` are those of the date's innermost ancestor that has any.
fn mark_dated_links(links: &mut [Link], offset: usize) {
    let index = links.partition_point(|link| link.text_range.start < offset);
    for link in links
        .iter_mut()
        .take(index + 1)
        .skip(index.saturating_sub(1))
    {
        link.is_dated |= link.text_range.start <= offset + MAX_DATE_DISTANCE_BYTES
            && offset <= link.text_range.end + MAX_DATE_DISTANCE_BYTES;
    }
}
