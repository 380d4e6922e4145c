//! One item or field, as a flat list of nodes in document order that point into the source.

use super::context::DocumentContext;
use super::namespaces::NameContext;
use super::text::{Decoder, Mode};
use crate::input::is_whitespace;
use crate::model::namespace::{NamespaceId, split_name};
use crate::model::{NodeKind, TreeNode, ValueEncoding};

/// The nodes of one step, with the text that they point into.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub(super) source: &'a str,
    pub(super) decoded: &'a str,
    pub(super) nodes: &'a [TreeNode],
    pub(super) document: &'a DocumentContext,
    /// The contexts outside and inside the first element.
    pub(super) contexts: &'a [NameContext; 2],
}

/// What an element holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    /// Text, at least part of it from a CDATA section.
    Cdata,
    /// Child elements.
    Markup,
    /// Tags that do not balance and may not be meant as tags. What was escaped beside them stays escaped.
    UnbalancedMarkup,
}

impl<'a> Tree<'a> {
    #[inline]
    pub fn source(&self) -> &'a str {
        self.source
    }

    #[inline]
    pub fn nodes(&self) -> &'a [TreeNode] {
        self.nodes
    }

    /// The top-level elements and runs of text.
    #[inline]
    pub fn top_level(&'a self) -> Siblings<'a> {
        Siblings {
            tree: self,
            nodes: self.nodes,
        }
    }

    #[inline]
    pub fn first_element(&'a self) -> Element<'a> {
        self.get_element(0)
    }

    #[inline]
    pub fn get_element(&'a self, index: usize) -> Element<'a> {
        Element {
            tree: self,
            node: &self.nodes[index],
        }
    }

    /// Returns the index of one of its nodes. Computing it keeps an [`Element`] small enough for two registers.
    #[inline]
    pub fn get_index(&self, node: &TreeNode) -> usize {
        (std::ptr::from_ref(node).addr() - self.nodes.as_ptr().addr()) / size_of::<TreeNode>()
    }

    #[inline]
    pub fn get_name(&self, node: &TreeNode) -> &'a str {
        node.name().slice(self.source)
    }

    /// Whether the node has this qualified name, in any letter case.
    #[inline(always)]
    pub fn has_name(&self, node: &TreeNode, name: &str) -> bool {
        if node.name().len() != name.len() {
            return false;
        }
        let actual = &self.source.as_bytes()[node.name().start()..][..name.len()];
        actual == name.as_bytes() || actual.eq_ignore_ascii_case(name.as_bytes())
    }

    /// Returns the decoded value. An element with children has none.
    #[inline]
    pub fn get_value(&self, node: &TreeNode) -> &'a str {
        if node.has_children() {
            return "";
        }
        node.value().slice(if node.is_decoded() {
            self.decoded
        } else {
            self.source
        })
    }

    #[inline]
    pub fn get_uri(&self, node: &TreeNode) -> &'a str {
        node.resolve_uri(self.document.namespaces.text())
    }

    /// Whether `node` is an element with whitespace before its tag. If that is ignorable, no text node has it.
    pub fn follows_whitespace(&self, node: &TreeNode) -> bool {
        let before = &self.source.as_bytes()[..node.name().start()];
        node.is_element() && matches!(before, [.., byte, b'<'] if is_whitespace(*byte))
    }

    /// Returns the prefixes and URIs that the first element declares, in order.
    pub fn list_declarations(&self) -> Vec<(&'a str, &'a str)> {
        let [outside, inside] = *self.contexts;
        self.document.namespaces.list_declarations(outside, inside)
    }

    /// Whether some prefix is bound to `namespace` on the first element.
    pub fn is_declared(&self, namespace: NamespaceId) -> bool {
        self.document
            .namespaces
            .is_declared(self.contexts[1], namespace)
    }
}

/// An element, or a run of text beside elements.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree<'a>,
    node: &'a TreeNode,
}

impl<'a> Element<'a> {
    #[inline]
    pub fn tree(self) -> &'a Tree<'a> {
        self.tree
    }

    #[inline]
    pub fn node(self) -> &'a TreeNode {
        self.node
    }

    #[inline]
    pub fn index(self) -> usize {
        self.tree.get_index(self.node)
    }

    /// The qualified name.
    #[inline]
    pub fn name(self) -> &'a str {
        self.tree.get_name(self.node)
    }

    pub fn local_name(self) -> &'a str {
        split_name(self.name()).1
    }

    #[inline]
    pub fn is_in(self, namespace: NamespaceId) -> bool {
        self.node.namespace() == Some(namespace)
    }

    /// The index in the source at which it begins.
    pub fn source_index(self) -> usize {
        self.node
            .name()
            .start()
            .saturating_sub(usize::from(self.node.is_element()))
    }

    /// For a run of text, returns the index in the source of its first character that is not whitespace.
    pub fn find_text_start(self) -> usize {
        let source = self.tree.source;
        source.len() - source[self.node.name().start()..].trim_ascii_start().len()
    }

    /// Its decoded text. An element with children has none of its own.
    #[inline]
    pub fn text(self) -> &'a str {
        self.tree.get_value(self.node)
    }

    /// Whether it is a run of text with more than whitespace in it.
    pub fn is_significant_text(self) -> bool {
        self.node.kind() == NodeKind::Text && !self.text().trim().is_empty()
    }

    #[inline]
    pub fn content(self) -> Content {
        match self.node.encoding() {
            _ if self.node.has_children() => Content::Markup,
            ValueEncoding::LiteralCdata | ValueEncoding::Cdata | ValueEncoding::MixedCdata => {
                Content::Cdata
            }
            ValueEncoding::UnbalancedMarkup => Content::UnbalancedMarkup,
            _ => Content::Text,
        }
    }

    /// Its attributes, text and child elements, and theirs.
    #[inline]
    pub fn descendants(self) -> &'a [TreeNode] {
        match self.node.descendant_count() {
            0 => &[],
            count => &self.tree.nodes[self.index() + 1..][..count],
        }
    }

    /// Namespace declarations are not among them.
    #[inline]
    pub fn attributes(self) -> &'a [TreeNode] {
        let descendants = self.descendants();
        if !self.node.has_children() {
            return descendants;
        }
        &descendants[..descendants
            .iter()
            .take_while(|node| node.kind() == NodeKind::Attribute)
            .count()]
    }

    /// Returns the attribute with this qualified name, in any letter case.
    #[inline]
    pub fn find_attribute(self, name: &str) -> Option<&'a TreeNode> {
        self.attributes()
            .iter()
            .find(|node| self.tree.has_name(node, name))
    }

    #[inline]
    pub fn get_attribute(self, name: &str) -> Option<&'a str> {
        self.find_attribute(name)
            .map(|node| self.tree.get_value(node))
    }

    /// The child elements, and the runs of text beside them.
    #[inline]
    pub fn children(self) -> Siblings<'a> {
        Siblings {
            tree: self.tree,
            nodes: &self.descendants()[self.attributes().len()..],
        }
    }

    /// What follows it in the tree, at its own level or above.
    #[inline]
    pub fn following(self) -> Siblings<'a> {
        Siblings {
            tree: self.tree,
            nodes: &self.tree.nodes[self.index() + 1 + self.node.descendant_count()..],
        }
    }

    /// Returns the content of an element with children. Tags and references stay as written, so
    /// that escaped text never becomes a live tag.
    pub fn to_markup(self) -> String {
        let has_sections = self.descendants().iter().any(|node| {
            !matches!(
                node.encoding(),
                ValueEncoding::Literal | ValueEncoding::SelfClosed | ValueEncoding::Escaped
            )
        });
        let mode = if has_sections {
            Mode::Markup
        } else {
            Mode::WellFormedMarkup
        };
        Decoder::decode_again(
            self.tree.source,
            self.node.value().range(),
            mode,
            &self.tree.document.entities,
        )
    }
}

#[derive(Clone)]
pub struct Siblings<'a> {
    tree: &'a Tree<'a>,
    nodes: &'a [TreeNode],
}

impl<'a> Iterator for Siblings<'a> {
    type Item = Element<'a>;

    #[inline]
    fn next(&mut self) -> Option<Element<'a>> {
        let (node, rest) = self.nodes.split_first()?;
        self.nodes = &rest[node.descendant_count()..];
        Some(Element {
            tree: self.tree,
            node,
        })
    }
}
