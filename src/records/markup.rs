//! An element's children as HTML or as text.

use std::borrow::Cow;

use crate::model::namespace::{NamespaceId, split_name};
use crate::model::{NodeKind, ValueEncoding};
use crate::value::plain::parts_words;
use crate::value::scripts::Script;
use crate::value::{html, is_one_of, xhtml};
use crate::xml::{Content, Element, Role};

/// How many prefixes of XHTML, SVG and MathML are removed from one body.
const MAX_HTML_PREFIXES: usize = 8;

/// Returns the one `<div>` that wraps XHTML, which is no part of it (RFC 4287, section 3.1.1.3).
pub fn find_wrapping_div(element: Element<'_>) -> Option<Element<'_>> {
    let mut children = element
        .children()
        .filter(|child| child.node().is_element() || child.is_significant_text());
    let first = children.next()?;
    (first.node().is_element() && first.local_name() == "div" && children.next().is_none())
        .then_some(first)
}

/// Returns the content of `element` as HTML.
pub fn to_html(element: Element<'_>) -> String {
    match element.content() {
        Content::Text => return html::escape(element.text()).into_owned(),
        Content::Cdata | Content::UnbalancedMarkup => return element.text().to_owned(),
        Content::Markup => {}
    }
    let tree = element.tree();
    let mut html_prefixes: Vec<(&str, &str)> = Vec::new();
    let mut has_self_closed_element = false;
    let mut has_void_end_tag = false;
    for node in element
        .descendants()
        .iter()
        .filter(|node| node.is_element())
    {
        if node.value().is_empty() {
            let is_void = html::VOID.contains(&split_name(tree.get_name(node)).1);
            let is_self_closed = node.encoding() == ValueEncoding::SelfClosed;
            has_self_closed_element |= is_self_closed && !is_void;
            has_void_end_tag |= !is_self_closed && is_void;
        }
        if node.has_prefix() && html_prefixes.len() < MAX_HTML_PREFIXES {
            let prefix = split_name(tree.get_name(node)).0;
            let uri = tree.get_uri(node);
            let is_html = node.namespace() == Some(NamespaceId::Xhtml)
                || xhtml::EMBEDDED.iter().any(|(embedded, _)| *embedded == uri);
            if is_html && html_prefixes.iter().all(|(listed, _)| *listed != prefix) {
                html_prefixes.push((prefix, uri));
            }
        }
    }
    let markup = element.to_markup();
    let changes_any_tag = has_void_end_tag || !html_prefixes.is_empty();
    if has_self_closed_element || changes_any_tag {
        xhtml::to_html(&markup, &html_prefixes, changes_any_tag)
    } else {
        markup
    }
}

/// Returns the text of `element` and its descendants. A short value that has text of its own leaves out extensions.
pub fn collect_text(element: Element<'_>, role: Role) -> Cow<'_, str> {
    if !element.node().has_children() {
        return element.text().into();
    }
    let tree = element.tree();
    let skips_extensions =
        role != Role::RichText && element.children().any(Element::is_significant_text);
    let nodes = element.descendants();
    let mut text = String::new();
    // The index after each open element whose end separates words.
    let mut block_ends = Vec::new();
    // Each open superscript or subscript, where its text begins, and the index after its last node.
    let mut open_scripts = Vec::new();
    let mut index = 0;
    while let Some(node) = nodes.get(index) {
        while block_ends.pop_if(|end| *end <= index).is_some() {
            separate_words(&mut text);
        }
        if tree.follows_whitespace(node) {
            separate_words(&mut text);
        }
        index += 1;
        let name = split_name(tree.get_name(node)).1;
        let is_extension = match node.namespace() {
            Some(NamespaceId::None) => node.has_prefix(),
            namespace => {
                namespace != Some(NamespaceId::Xhtml) && namespace != element.node().namespace()
            }
        };
        match node.kind() {
            NodeKind::Attribute => {}
            NodeKind::Text if tree.get_value(node) == " " => separate_words(&mut text),
            NodeKind::Text => text.push_str(tree.get_value(node)),
            NodeKind::Element
                if skips_extensions && is_extension || is_one_of(name, &["script", "style"]) =>
            {
                index += node.descendant_count();
            }
            NodeKind::Element => {
                if parts_words(name) {
                    separate_words(&mut text);
                    block_ends.push(index + node.descendant_count());
                }
                open_scripts.extend(
                    Script::from_tag_name(name)
                        .map(|script| (script, text.len(), index + node.descendant_count())),
                );
                text.push_str(tree.get_value(node));
            }
        }
        while let Some((script, start, _)) = open_scripts.pop_if(|(_, _, end)| *end <= index) {
            script.apply(&mut text, start);
        }
    }
    text.into()
}

fn separate_words(text: &mut String) {
    if !text.ends_with(char::is_whitespace) {
        text.push(' ');
    }
}
