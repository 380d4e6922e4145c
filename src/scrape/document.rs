//! A page as the kind of tree that selectors and dom_smoothie work on.

use std::collections::HashSet;

use dom_query::{Document, Matcher, NodeRef};
use html5ever::interface::{ElementFlags, NodeOrText, TreeSink};

use super::{Error, ErrorKind};
use crate::html::tree::{Tree, Visit};

pub fn parse(html: &str) -> Result<Document, Error> {
    let tree = Tree::of_page(html).map_err(|limit| {
        Error::new(ErrorKind::Page, format!("the page cannot be read: {limit}"))
    })?;
    let document = Document::default();
    let mut open = vec![document.get_document()];
    for visit in tree.walk() {
        let parent = open[open.len() - 1];
        match visit {
            Visit::Start(element) => {
                let id = document.create_element(
                    element.name.clone(),
                    element.attributes.clone(),
                    ElementFlags::default(),
                );
                // What is in a template is not on the page.
                if &*element.name.local != "template" {
                    document.append(&parent, NodeOrText::AppendNode(id));
                }
                open.push(id);
            }
            Visit::End(_) => drop(open.pop()),
            Visit::Text(text) => document.append(&parent, NodeOrText::AppendText(text.clone())),
        }
    }
    Ok(document)
}

pub fn parse_selector(selector: &str) -> Result<Matcher, Error> {
    Matcher::new(selector).map_err(|_| {
        Error::new(
            ErrorKind::Selector,
            format!("\"{selector}\" is not a valid CSS selector"),
        )
    })
}

/// The elements that `selector` matches, but for those inside another.
pub fn select_outermost<'a>(
    document: &'a Document,
    selector: &str,
) -> Result<Vec<NodeRef<'a>>, Error> {
    let mut inside = HashSet::new();
    let mut nodes = document
        .select_matcher(&parse_selector(selector)?)
        .nodes()
        .to_vec();
    nodes.retain(|node| {
        !inside.contains(&node.id) && {
            inside.extend(node.descendants_it().map(|inner| inner.id));
            true
        }
    });
    Ok(nodes)
}
