//! Chooses the element that holds a page's text, and clears it of what is not the text.

use std::collections::HashSet;

use dom_query::{Document, NodeId, NodeRef};

use crate::scrape::context::{self, EXTRA_NAMES, LAYOUT_NAMES, LAYOUT_TAGS, Names};
use crate::value::{is_one_of, url};

#[rustfmt::skip]
const MORE_EXTRA_NAMES: &[&str] = &[
    "comment", "respond", "share", "sharing", "sharedaddy", "social", "ad", "ads", "advert", "advertisement", "sponsor", "cookie", "newsletter",
    "navheader", "navfooter", "sphinxsidebar",
];
const BOXES: &[&str] = &[
    "div", "section", "aside", "header", "footer", "form", "ul", "ol", "dl", "table", "p", "center",
];
/// Elements that are a part of a text, and never the frame around one.
#[rustfmt::skip]
const PARTS: &[&str] = &[
    "section", "p", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "tr", "tbody", "thead", "a", "code", "em", "b", "i", "figure",
    "h1", "h2", "h3", "h4", "h5", "h6",
];
/// The region holds at least this share of the text that Readability found, and grows until it holds this share of the prose.
const NEARLY_ALL: f32 = 0.9;
/// With less of the page's prose than this, Readability has missed the text.
const MOST: f32 = 0.6;

const LITTLE_PROSE_BYTES: usize = 400;

/// An element, in a list of them in the page's order. Amounts of text are in bytes, and include the descendants'.
struct Measured<'a> {
    node: NodeRef<'a>,
    parent: usize,
    /// The index after its last descendant.
    end: usize,
    /// Text that Readability kept.
    found: usize,
    linked: usize,
    unlinked: usize,
    /// Unlinked text outside any clutter.
    prose: usize,
    has_code: bool,
    is_clutter: bool,
}

/// The element that holds the text, given the text nodes that Readability kept.
pub fn find_region<'a>(document: &'a Document, found: &HashSet<NodeId>) -> Option<NodeRef<'a>> {
    let mut elements = measure(*document.select_single("body").nodes().first()?, found);
    mark_clutter(&mut elements);
    let (region, is_marked) = choose(&elements);
    let has_little_prose = elements[region].prose < LITTLE_PROSE_BYTES;
    let mut index = region + 1;
    while index < elements[region].end {
        let element = &elements[index];
        let name = element.node.node_name().unwrap_or_default();
        // A manual's page may be little but a list of links.
        let may_be_links = (is_marked || has_little_prose)
            && (is_one_of(&name, &["ul", "ol", "dl", "table"])
                || Names::from_element(&element.node).has(&["toc", "toctree"]))
            || is_marked && &*name == "section";
        let is_links = is_one_of(&name, BOXES)
            && element.found == 0
            && element.linked > 3 * element.unlinked
            && !element.has_code;
        let is_references = is_reference_list(&elements, index);
        if element.is_clutter
            || is_links && !may_be_links && !is_references && !(is_marked && &*name == "p")
        {
            element.node.remove_from_parent();
        }
        index = if element.is_clutter || is_links || is_references || &*name == "pre" {
            element.end
        } else {
            index + 1
        };
    }
    Some(elements[region].node)
}

/// Whether the element at `index` is a list of references: it follows a paragraph of the text, and cites by absolute URL or precedes more text.
fn is_reference_list(elements: &[Measured<'_>], index: usize) -> bool {
    const MAX_LOOKAHEAD_ELEMENTS: usize = 8;
    let element = &elements[index];
    let is_list = |node: &NodeRef<'_>| {
        node.node_name()
            .is_some_and(|name| is_one_of(&name, &["ul", "ol", "dl"]))
    };
    let has_list = is_list(&element.node)
        || element
            .node
            .first_element_child()
            .is_some_and(|child| is_list(&child));
    let is_external = || {
        let mut hrefs = elements[index..element.end]
            .iter()
            .filter_map(|inner| inner.node.attr("href"));
        hrefs.any(|href| url::is_http(&href))
    };
    let precedes_text = elements[element.end..]
        .iter()
        .take(MAX_LOOKAHEAD_ELEMENTS)
        .any(|later| later.found > 0);
    let follows_paragraph = element.node.prev_element_sibling().is_some_and(|previous| {
        previous
            .node_name()
            .is_some_and(|name| is_one_of(&name, &["p", "h2", "h3", "h4"]))
    });
    let is_toc = [index, element.parent]
        .iter()
        .any(|index| Names::from_element(&elements[*index].node).has(&["toc"]));
    has_list && follows_paragraph && !is_toc && (is_external() || precedes_text)
}

fn measure<'a>(body: NodeRef<'a>, found: &HashSet<NodeId>) -> Vec<Measured<'a>> {
    let (mut elements, mut waiting) = (Vec::new(), vec![(body, 0, false)]);
    while let Some((node, parent, in_link)) = waiting.pop() {
        let is_link = node.has_name("a")
            && node
                .attr("href")
                .is_some_and(|href| !href.starts_with('#') || href.len() == 1);
        // An address that is written out is something to read.
        let is_link = is_link
            && !node
                .first_child()
                .is_some_and(|first| first.is_text() && url::is_http(&first.text()));
        let (in_link, index) = (in_link || is_link, elements.len());
        let (mut all, mut kept) = (0, 0);
        for text in node.children_it(false).filter(NodeRef::is_text) {
            let bytes = text.text().trim().len();
            (all, kept) = (
                all + bytes,
                kept + if found.contains(&text.id) { bytes } else { 0 },
            );
        }
        let (linked, unlinked) = if in_link { (all, 0) } else { (0, all) };
        let has_code = node.has_name("pre");
        elements.push(Measured {
            node,
            parent,
            end: index + 1,
            found: kept,
            linked,
            unlinked,
            prose: unlinked,
            has_code,
            is_clutter: false,
        });
        waiting.extend(
            node.children_it(true)
                .filter(NodeRef::is_element)
                .map(|child| (child, index, in_link)),
        );
    }
    for index in (1..elements.len()).rev() {
        let Measured {
            parent,
            end,
            found,
            linked,
            unlinked,
            has_code,
            ..
        } = elements[index];
        let parent = &mut elements[parent];
        (parent.end, parent.has_code) = (parent.end.max(end), parent.has_code || has_code);
        (parent.found, parent.linked, parent.unlinked) = (
            parent.found + found,
            parent.linked + linked,
            parent.unlinked + unlinked,
        );
    }
    elements
}

/// Marks the boxes that are named as something other than the text, and sums up the prose outside them.
fn mark_clutter(elements: &mut [Measured<'_>]) {
    let is_found = |element: &Measured<'_>| element.found > 0;
    let last_found = elements.iter().rposition(is_found).unwrap_or(0);
    let first_found = (0..elements.len())
        .filter(|&index| is_found(&elements[index]))
        .map(|index| elements[index].end)
        .min()
        .unwrap_or(0);
    let (page_found, page_unlinked) = (elements[0].found, elements[0].unlinked);
    for index in (1..elements.len()).rev() {
        let element = &elements[index];
        let name = element.node.node_name().unwrap_or_default();
        let is_clutter = is_one_of(&name, BOXES) && !context::is_main(&element.node) && {
            let names = Names::from_element(&element.node);
            let is_extra = names.has(EXTRA_NAMES) || names.has(MORE_EXTRA_NAMES);
            let is_side_note = &*name == "aside"
                && element.linked < element.unlinked
                && elements[element.parent].found > 0
                && element.parent > 0;
            let is_in_text =
                (first_found..last_found).contains(&index) && element.linked < element.unlinked;
            let is_layout = (is_one_of(&name, LAYOUT_TAGS) || names.has(LAYOUT_NAMES))
                && !is_in_text
                && !is_side_note;
            let is_menu = is_one_of(&name, &["ul", "table"])
                && names.has(&["menu"])
                && page_unlinked < LITTLE_PROSE_BYTES;
            // A wrapper's name may tell of the layout inside it, as "with-sidebar" does.
            let is_wrapper = element.found * 2 > page_found && element.unlinked > element.linked
                || is_layout && element.unlinked * 2 > page_unlinked;
            // On a very short page, the small print may be most of the text.
            let is_wrapper =
                is_wrapper && !(&*name == "footer" && element.unlinked < LITTLE_PROSE_BYTES);
            let is_comments = names.has(&["comments"]);
            (is_extra || is_layout) && !is_wrapper && !is_menu && (is_comments || !element.has_code)
        };
        let (parent, prose) = (element.parent, if is_clutter { 0 } else { element.prose });
        elements[index].is_clutter = is_clutter;
        elements[parent].prose += prose;
    }
}

/// The index of the element, and whether the page marks it as its content.
fn choose(elements: &[Measured<'_>]) -> (usize, bool) {
    let share = |part: usize, whole: usize| part as f32 / whole.max(1) as f32;
    let innermost =
        |holds: &dyn Fn(&Measured<'_>) -> bool| elements.iter().rposition(holds).unwrap_or(0);
    let upward = |start: usize| {
        std::iter::successors(Some(start), |&index| {
            (index > 0).then(|| elements[index].parent)
        })
    };
    let page = &elements[0];
    let mut start = innermost(&|element| share(element.found, page.found) >= NEARLY_ALL);
    let is_marked = |index: &usize| context::is_main(&elements[*index].node);
    let marked = upward(start)
        .find(|index| is_marked(index) && share(elements[*index].prose, page.prose) >= 0.3);
    // On a page with next to no prose, even a list of links in the marked part is the text.
    let holds_most = |element: &Measured<'_>| {
        share(element.prose, page.prose) >= 0.5
            || page.prose < LITTLE_PROSE_BYTES && element.linked > element.prose
    };
    if let Some(marked) = marked.or_else(|| {
        (0..elements.len())
            .rev()
            .find(|index| is_marked(index) && holds_most(&elements[*index]))
    }) {
        return (marked, true);
    }
    if share(elements[start].prose, page.prose) < MOST {
        start = innermost(&|element| {
            !element.is_clutter && share(element.prose, page.prose) >= NEARLY_ALL
        });
    }
    (
        upward(start)
            .find(|&index| !is_part(&elements[index].node))
            .unwrap_or(0),
        false,
    )
}

fn is_part(element: &NodeRef<'_>) -> bool {
    let is_section = |word: &str| {
        ["sect", "subsect", "subsubsect", "refsect"]
            .iter()
            .any(|start| word.starts_with(start))
    };
    element
        .node_name()
        .is_some_and(|name| is_one_of(&name, PARTS))
        || element.has_class("table")
        || element.has_class("table-contents")
        || Names::from_element(element).words().any(is_section)
}
