//! Storage for extension elements: one string and one list of nodes for a whole record.
//!
//! The nodes are in document order, so nothing here recurses, however deep the elements nest.

use std::ops::Range;

use crate::model::field_set::FieldSet;
use crate::model::namespace::NamespaceId;
use crate::model::span::Span;
use crate::model::tree_node::{NodeKind, TreeNode, ValueEncoding};

/// Neighbouring nodes nearly always share a namespace, so only this many are searched for a stored URI.
const URI_SEARCH_NODE_COUNT: usize = 8;

#[derive(Clone, Default)]
pub struct NodeStore {
    /// The names, values and namespace URIs that the nodes point into.
    text: String,
    nodes: Vec<TreeNode>,
}

/// A node with its spans resolved.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub kind: NodeKind,
    pub namespace: Option<NamespaceId>,
    pub uri: &'a str,
    pub name: &'a str,
    pub value: &'a str,
    pub descendant_count: usize,
}

impl NodeStore {
    #[inline]
    pub fn nodes(&self) -> &[TreeNode] {
        &self.nodes
    }

    #[inline]
    pub fn nodes_mut(&mut self) -> &mut [TreeNode] {
        &mut self.nodes
    }

    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    /// The memory that the elements take.
    #[inline]
    pub fn size_bytes(&self) -> usize {
        self.text.len() + size_of_val(self.nodes.as_slice())
    }

    pub fn capacity_bytes(&self) -> usize {
        self.text.capacity() + self.nodes.capacity() * size_of::<TreeNode>()
    }

    #[inline]
    pub fn get_name(&self, node: &TreeNode) -> &str {
        node.name().slice(&self.text)
    }

    #[inline]
    pub fn get_value(&self, node: &TreeNode) -> &str {
        if node.has_children() {
            ""
        } else {
            node.value().slice(&self.text)
        }
    }

    #[inline]
    pub fn get_uri(&self, node: &TreeNode) -> &str {
        node.resolve_uri(&self.text)
    }

    #[inline(always)]
    pub fn resolve_node(&self, index: usize) -> Node<'_> {
        let node = &self.nodes[index];
        Node {
            kind: node.kind(),
            namespace: node.namespace(),
            uri: self.get_uri(node),
            name: self.get_name(node),
            value: self.get_value(node),
            descendant_count: node.descendant_count(),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.text.clear();
        self.nodes.clear();
    }

    /// Most records have nothing allocated yet, and `Vec::reserve` is the slower way to begin.
    #[inline]
    pub fn reserve(&mut self, node_count: usize, text_bytes: usize) {
        if self.nodes.capacity() == 0 {
            self.nodes = Vec::with_capacity(node_count);
            self.text = String::with_capacity(text_bytes);
        } else {
            self.nodes.reserve(node_count);
            self.text.reserve(text_bytes);
        }
    }

    /// Appends `nodes` with the `range` of `source` that they point into. The caller then stores
    /// the values and namespace URIs that lie elsewhere.
    #[inline]
    pub fn append_source_nodes(&mut self, nodes: &[TreeNode], source: &str, range: Range<usize>) {
        let stored = self.store_text(&source[range.clone()]);
        let distance = stored.start().wrapping_sub(range.start) as u32;
        self.nodes
            .extend(nodes.iter().map(|node| node.shift(distance)));
    }

    /// Appends a node, and returns its index. An element takes in the later nodes when it is closed.
    pub fn push_node(&mut self, kind: NodeKind, uri: &str, name: &str, value: &str) -> usize {
        let namespace = NamespaceId::from_uri(uri).map(|(namespace, _)| namespace);
        self.push_resolved_node(kind, namespace, uri, name, value)
    }

    /// As `push_node`, for a `uri` whose id is `namespace`. It may be empty if it is the standard spelling.
    #[inline]
    pub fn push_resolved_node(
        &mut self,
        kind: NodeKind,
        namespace: Option<NamespaceId>,
        uri: &str,
        name: &str,
        value: &str,
    ) -> usize {
        let uri_index = namespace
            .is_none_or(|namespace| namespace.has_versions() && !uri.is_empty())
            .then(|| self.find_or_store_uri(uri));
        let mut node = TreeNode::new(
            kind,
            self.store_text(name),
            self.store_text(value),
            ValueEncoding::Literal,
        );
        node.set_namespace(namespace, uri_index);
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Makes all later nodes the descendants of the element at `index`.
    pub fn close_element(&mut self, index: usize) {
        let descendant_count = self.nodes.len() - index - 1;
        self.nodes[index].set_descendants(descendant_count, false);
    }

    /// Appends a copy of the nodes of `other` in `range`.
    pub fn append_copy(&mut self, other: &Self, range: Range<usize>) {
        for original in &other.nodes[range] {
            let mut node = *original;
            let uri_index = node
                .uri_index()
                .map(|_| self.find_or_store_uri(other.get_uri(original)));
            node.set_namespace(node.namespace(), uri_index);
            node.set_name(self.store_text(other.get_name(original)));
            node.set_value(
                self.store_text(other.get_value(original)),
                ValueEncoding::Literal,
            );
            self.nodes.push(node);
        }
    }

    /// Replaces the value of the node at `index`.
    #[inline]
    pub fn set_value(&mut self, index: usize, value: &str) {
        let span = self.store_text(value);
        self.nodes[index].set_value(span, ValueEncoding::Literal);
    }

    /// Records that no element supplies `fields` any longer.
    pub fn revoke_supplied_fields(&mut self, fields: FieldSet) {
        for node in &mut self.nodes {
            node.set_supplied_fields(node.supplied_fields().difference(fields));
        }
    }

    /// Stores a namespace URI, and returns its index.
    pub fn store_uri(&mut self, uri: &str) -> usize {
        let index = self.store_text(uri).start();
        self.text.push('\0');
        index
    }

    fn find_or_store_uri(&mut self, uri: &str) -> usize {
        let mut recent = self.nodes.iter().rev().take(URI_SEARCH_NODE_COUNT);
        let found = recent.find_map(|node| node.uri_index().filter(|_| self.get_uri(node) == uri));
        found.unwrap_or_else(|| self.store_uri(uri))
    }

    #[inline]
    fn store_text(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text.push_str(text);
        assert!(
            self.text.len() < Span::MAX_BYTES,
            "the extensions of one record hold less than 4 GiB"
        );
        Span::from_range(start..self.text.len())
    }
}
