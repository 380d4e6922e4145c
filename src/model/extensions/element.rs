//! Borrowed views of one extension element.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::store::{Node, NodeStore};
#[cfg(any(feature = "serde", feature = "write"))]
use crate::model::field_set::FieldSet;
use crate::model::namespace::{NamespaceId, same_uri, split_name};
use crate::model::tree_node::{NodeKind, Origin, TreeNode};

/// One element in [`Extensions`](crate::Extensions).
#[derive(Clone, Copy)]
pub struct Extension<'a> {
    store: &'a NodeStore,
    index: usize,
}

/// An attribute of an extension or of an element event. Namespace declarations are not attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attribute<'a> {
    /// The namespace URI, or `""`.
    pub namespace: &'a str,
    /// The name as written, with its prefix.
    pub name: &'a str,
    /// The value, with references decoded.
    pub value: &'a str,
}

impl<'a> Extension<'a> {
    /// The namespace URI, or `""`. Those in [`ns`](crate::ns) come in their standard spelling, except
    /// that WordPress's keep the version that the document has.
    pub fn namespace(self) -> &'a str {
        self.store.get_uri(self.tree_node())
    }

    /// The prefix the publisher used, or `""`.
    pub fn prefix(self) -> &'a str {
        split_name(self.qualified_name()).0
    }

    /// The name without its prefix.
    pub fn name(self) -> &'a str {
        split_name(self.qualified_name()).1
    }

    /// Why it is among the extensions.
    pub fn origin(self) -> Origin {
        self.tree_node().origin()
    }

    /// The text before the first child element, trimmed. Not sanitised.
    pub fn text(self) -> &'a str {
        self.leading_text().trim()
    }

    /// The text of this element and of everything in it, in order.
    pub fn all_text(self) -> String {
        let nodes = self
            .tree_nodes()
            .iter()
            .filter(|node| node.kind() != NodeKind::Attribute);
        nodes.map(|node| self.store.get_value(node)).collect()
    }

    /// The value of the attribute with this name as written, in any letter case.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let node = self
            .attribute_nodes()
            .find(|node| self.store.get_name(node).eq_ignore_ascii_case(name))?;
        Some(self.store.get_value(node))
    }

    /// The attributes, in order.
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        self.attribute_nodes().map(move |node| Attribute {
            namespace: self.store.get_uri(node),
            name: self.store.get_name(node),
            value: self.store.get_value(node),
        })
    }

    /// The child elements, in order.
    pub fn children(self) -> Children<'a> {
        Children::new(self.store, self.index + 1..self.node_range().end)
    }

    /// The first child with this namespace URI and local name.
    pub fn child(self, namespace: &str, name: &str) -> Option<Self> {
        self.children().named(namespace, name).next()
    }

    /// The elements in it at any depth, in order.
    #[cfg(feature = "write")]
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        let elements = self
            .node_range()
            .skip(1)
            .map(move |index| Self { index, ..self });
        elements.filter(|element| element.tree_node().is_element())
    }

    /// The name as written, with its prefix.
    #[inline]
    pub(crate) fn qualified_name(self) -> &'a str {
        self.store.get_name(self.tree_node())
    }

    /// The fields whose values came from this element.
    #[cfg(any(feature = "serde", feature = "write"))]
    #[inline]
    pub(crate) fn supplied_fields(self) -> FieldSet {
        self.tree_node().supplied_fields()
    }

    #[cfg(any(feature = "serde", feature = "write"))]
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.index
    }

    #[inline]
    pub(crate) fn node(self) -> Node<'a> {
        self.store.resolve_node(self.index)
    }

    /// This element's node and its descendants, in document order.
    #[inline]
    pub(crate) fn nodes(self) -> impl Iterator<Item = Node<'a>> {
        self.node_range()
            .map(move |index| self.store.resolve_node(index))
    }

    /// Whether it has this namespace and, in any letter case, this local name.
    #[inline]
    pub(crate) fn is(self, namespace: NamespaceId, name: &str) -> bool {
        self.tree_node().namespace() == Some(namespace) && self.has_local_name(name)
    }

    #[inline]
    pub(crate) fn tree_node(self) -> &'a TreeNode {
        &self.store.nodes()[self.index]
    }

    /// What two equal elements have in common: the kind, namespace URI, local name, value and depth of each node.
    pub(in crate::model) fn canonical_nodes(
        self,
    ) -> impl Iterator<Item = (NodeKind, &'a str, &'a str, &'a str, usize)> {
        let mut last_indices = Vec::new();
        self.nodes().enumerate().filter_map(move |(index, node)| {
            while last_indices.pop_if(|last| *last < index).is_some() {}
            let depth = last_indices.len();
            if node.descendant_count > 0 {
                last_indices.push(index + node.descendant_count);
            }
            let is_empty_text = node.kind == NodeKind::Text && node.value.is_empty();
            (!is_empty_text).then(|| {
                (
                    node.kind,
                    node.uri,
                    split_name(node.name).1,
                    node.value,
                    depth,
                )
            })
        })
    }

    #[inline]
    pub(super) fn leading_text(self) -> &'a str {
        let nodes = self.tree_nodes();
        let first_child = nodes[1..]
            .iter()
            .find(|node| node.kind() != NodeKind::Attribute);
        let first_text = first_child.filter(|node| node.kind() == NodeKind::Text);
        self.store.get_value(first_text.unwrap_or(&nodes[0]))
    }

    /// The text between this element and its next sibling. `parent_end` is the index after its parent's last node.
    #[cfg(feature = "serde")]
    pub(super) fn trailing_text(self, parent_end: usize) -> &'a str {
        match self.store.nodes()[..parent_end].get(self.node_range().end) {
            Some(next) if next.kind() == NodeKind::Text => self.store.get_value(next),
            _ => "",
        }
    }

    #[inline]
    pub(super) fn store(self) -> &'a NodeStore {
        self.store
    }

    #[inline]
    pub(super) fn node_range(self) -> Range<usize> {
        self.index..self.index + 1 + self.tree_node().descendant_count()
    }

    #[inline]
    fn tree_nodes(self) -> &'a [TreeNode] {
        &self.store.nodes()[self.node_range()]
    }

    #[inline]
    fn attribute_nodes(self) -> impl Iterator<Item = &'a TreeNode> {
        self.tree_nodes()[1..]
            .iter()
            .take_while(|node| node.kind() == NodeKind::Attribute)
    }

    #[inline]
    fn has_local_name(self, name: &str) -> bool {
        let qualified = self.qualified_name().as_bytes();
        qualified
            .len()
            .checked_sub(name.len())
            .is_some_and(|start| {
                (start == 0 || qualified[start - 1] == b':')
                    && qualified[start..].eq_ignore_ascii_case(name.as_bytes())
            })
    }
}

/// Prefixes do not count.
impl PartialEq for Extension<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.origin() == other.origin() && self.canonical_nodes().eq(other.canonical_nodes())
    }
}

impl Eq for Extension<'_> {}

impl Hash for Extension<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical_nodes().for_each(|node| node.hash(state));
    }
}

impl fmt::Debug for Extension<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nodes().try_for_each(|node| match node.kind {
            NodeKind::Element => write!(f, "<{}>{:?}", node.name, node.value),
            NodeKind::Attribute => write!(f, " @{}={:?}", node.name, node.value),
            NodeKind::Text => write!(f, "{:?}", node.value),
        })
    }
}

/// An iterator over sibling extension elements.
#[derive(Clone)]
pub struct Children<'a> {
    store: &'a NodeStore,
    indices: Range<usize>,
}

impl<'a> Children<'a> {
    pub(super) fn new(store: &'a NodeStore, indices: Range<usize>) -> Self {
        Self { store, indices }
    }

    /// Only the elements with this namespace URI and local name, in any letter case.
    pub fn named<'q>(
        self,
        namespace: &'q str,
        name: &'q str,
    ) -> impl Iterator<Item = Extension<'a>> + use<'a, 'q> {
        let id = NamespaceId::from_uri(namespace).map(|(id, _)| id);
        self.filter(move |element| match id {
            Some(id) => element.is(id, name),
            None => element.has_local_name(name) && same_uri(element.namespace(), namespace),
        })
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Extension<'a>;

    #[inline]
    fn next(&mut self) -> Option<Extension<'a>> {
        loop {
            let index = self.indices.next()?;
            let node = &self.store.nodes()[index];
            if node.is_element() {
                self.indices.start += node.descendant_count();
                return Some(Extension {
                    store: self.store,
                    index,
                });
            }
        }
    }
}

impl fmt::Debug for Children<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
