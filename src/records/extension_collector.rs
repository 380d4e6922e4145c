//! Copies the elements of a tree that have no field into a record's extensions.
//!
//! Neighbouring elements are copied as one byte range of the source and one slice of nodes.

use std::ops::Range;

use super::markup::find_wrapping_div;
use crate::input::{Limits, NODE_BYTES};
use crate::model::namespace::{NamespaceId, split_name};
use crate::model::{FieldSet, NodeKind, NodeStore, Origin, TreeNode};
use crate::xml::{Element, Tree};

/// A byte range ends at a decoded value of this length, so that the value's source is not copied too.
const MIN_SKIPPED_BYTES: usize = 96;
/// The capacity that is reserved for the namespace URIs of a record, and for each of a few core elements.
const USUAL_ELEMENT_BYTES: usize = 128;
const MAX_RESERVED_CORE_COUNT: usize = 16;
/// How many of the latest namespace URIs are searched before one is stored again.
const MAX_SEARCHED_URIS: usize = 8;
/// How many of the prefixes in a body's markup get their declarations kept.
const MAX_MARKUP_PREFIXES: usize = 16;

#[derive(Default)]
pub struct ExtensionCollector {
    /// The ranges of nodes to copy, in order.
    node_ranges: Vec<NodeRange>,
    /// The core elements that hold more than their fields do.
    core_elements: Vec<CoreElement>,
    /// The node index of each element that supplied fields.
    supplied: Vec<(usize, FieldSet)>,
    /// The node index of each value of a core element that is kept in a normalised form.
    normalized: Vec<(usize, String)>,
    segments: Vec<Segment>,
    uris: Vec<StoredUri>,
}

/// Neighbouring extensions, or one that has mixed content.
struct NodeRange {
    nodes: Range<usize>,
    is_mixed: bool,
}

/// A namespace URI that has been copied to the extensions.
#[derive(Clone, Copy)]
struct StoredUri {
    tree_index: usize,
    store_index: usize,
    length: usize,
}

struct CoreElement {
    definition: u8,
    index: usize,
    origin: Origin,
    keeps_spacing: bool,
}

/// Nodes of the tree, and the byte range of the source that they point into.
struct Segment {
    nodes: Range<usize>,
    source: Range<usize>,
    /// The index of the first node's copy.
    store_index: usize,
    has_external_text: bool,
    /// It is one element with mixed content, which is copied node by node, with the whitespace between its words.
    is_mixed: bool,
}

impl ExtensionCollector {
    /// Keeps `element`. With `keeps_spacing`, whitespace between its children is kept, since it separates the words of a field.
    #[inline]
    pub fn keep(&mut self, element: Element<'_>, origin: Origin, keeps_spacing: bool) {
        let index = element.index();
        if origin != Origin::Extension {
            let keeps_spacing = keeps_spacing && origin == Origin::Field;
            self.core_elements.push(CoreElement {
                definition: element.node().definition(),
                index,
                origin,
                keeps_spacing,
            });
            return;
        }
        let end = index + 1 + element.node().descendant_count();
        let is_mixed = element.node().has_children() && has_mixed_content(element);
        match self.node_ranges.last_mut() {
            Some(last) if last.nodes.end == index && !last.is_mixed && !is_mixed => {
                last.nodes.end = end
            }
            _ => self.node_ranges.push(NodeRange {
                nodes: index..end,
                is_mixed,
            }),
        }
    }

    /// Forgets what was recorded for `element`, which is not kept.
    #[inline]
    pub fn discard(&mut self, element: Element<'_>) {
        while self
            .normalized
            .pop_if(|(index, _)| *index >= element.index())
            .is_some()
        {}
        while self
            .supplied
            .pop_if(|(index, _)| *index >= element.index())
            .is_some()
        {}
    }

    /// Gives the node at `index` another `value`, if it is kept in a core element.
    pub fn normalize(&mut self, index: usize, value: &str) {
        self.normalized.push((index, value.to_owned()));
    }

    #[inline]
    pub fn set_supplied_fields(&mut self, element: Element<'_>, fields: FieldSet) {
        self.supplied.push((element.index(), fields));
    }

    /// Records that the elements so far no longer supply `field`.
    pub fn revoke_supplied_field(&mut self, field: FieldSet) {
        for (_, fields) in &mut self.supplied {
            *fields = fields.difference(field);
        }
    }

    /// Appends everything that is kept to `store`.
    #[inline]
    pub fn copy_to(&mut self, tree: &Tree<'_>, store: &mut NodeStore, limits: &mut Limits) {
        if !self.node_ranges.is_empty() || !self.core_elements.is_empty() {
            self.copy_elements(tree, store, limits);
        }
    }

    /// The core elements follow the other extensions, in an order that does not depend on the source's.
    fn copy_elements(&mut self, tree: &Tree<'_>, store: &mut NodeStore, limits: &mut Limits) {
        self.copy_extensions(tree, store, limits);
        if !self.core_elements.is_empty() {
            self.core_elements
                .sort_unstable_by_key(|core| (core.definition, core.index));
            self.normalized.sort_by_key(|(index, _)| *index);
            self.supplied.sort_unstable_by_key(|(index, _)| *index);
            for core in &self.core_elements {
                self.copy_core_element(core, tree, store, limits);
            }
            self.core_elements.clear();
        }
        self.supplied.clear();
        self.normalized.clear();
    }

    fn copy_extensions(&mut self, tree: &Tree<'_>, store: &mut NodeStore, limits: &mut Limits) {
        let (node_count, text_bytes) = self.split_into_segments(tree);
        let core_count = self.core_elements.len().min(MAX_RESERVED_CORE_COUNT);
        limits.charge_memory(node_count * NODE_BYTES);
        store.reserve(
            node_count + 3 * core_count,
            text_bytes + USUAL_ELEMENT_BYTES * core_count,
        );
        self.uris.clear();
        for position in 0..self.segments.len() {
            self.segments[position].store_index = store.nodes().len();
            let segment = &self.segments[position];
            if segment.is_mixed {
                self.copy_mixed_element(tree.get_element(segment.nodes.start), store, limits);
                continue;
            }
            let nodes = &tree.nodes()[segment.nodes.clone()];
            store.append_source_nodes(nodes, tree.source(), segment.source.clone());
            if segment.has_external_text {
                for (index, node) in (segment.store_index..).zip(nodes) {
                    copy_external_text(tree, node, index, &mut self.uris, store, limits);
                }
            }
        }
        for &(index, fields) in &self.supplied {
            let position = self
                .segments
                .partition_point(|segment| segment.nodes.end <= index);
            if let Some(segment) = self
                .segments
                .get(position)
                .filter(|segment| segment.nodes.start <= index)
            {
                store.nodes_mut()[segment.store_index + index - segment.nodes.start]
                    .set_supplied_fields(fields);
            }
        }
    }

    /// Turns the node ranges into segments. Returns their node count and about how much text they need.
    fn split_into_segments(&mut self, tree: &Tree<'_>) -> (usize, usize) {
        self.segments.clear();
        let mut node_count = 0;
        let mut text_bytes = 0;
        let mut has_uris = false;
        for NodeRange {
            nodes: mut range,
            is_mixed,
        } in self.node_ranges.drain(..)
        {
            while !range.is_empty() {
                let mut segment = Segment {
                    nodes: range.start..range.start,
                    source: tree.nodes()[range.start].name().range(),
                    store_index: 0,
                    has_external_text: false,
                    is_mixed,
                };
                if is_mixed {
                    self.segments.push(segment);
                    break;
                }
                for node in &tree.nodes()[range.clone()] {
                    let is_in_source = !node.is_decoded() && !node.has_children();
                    let value = if is_in_source {
                        node.value()
                    } else {
                        node.name()
                    };
                    segment.nodes.end += 1;
                    segment.source.start = segment
                        .source
                        .start
                        .min(node.name().start())
                        .min(value.start());
                    segment.source.end = segment.source.end.max(node.name().end()).max(value.end());
                    if node.is_decoded() || node.uri_index().is_some() {
                        segment.has_external_text = true;
                        has_uris |= node.uri_index().is_some();
                        let decoded_bytes = if node.is_decoded() {
                            node.value().len()
                        } else {
                            0
                        };
                        text_bytes += decoded_bytes;
                        if decoded_bytes >= MIN_SKIPPED_BYTES {
                            break;
                        }
                    }
                }
                range.start = segment.nodes.end;
                node_count += segment.nodes.len();
                text_bytes += segment.source.len();
                self.segments.push(segment);
            }
        }
        (
            node_count,
            text_bytes + USUAL_ELEMENT_BYTES * usize::from(has_uris),
        )
    }

    #[cold]
    fn copy_mixed_element(&self, element: Element<'_>, store: &mut NodeStore, limits: &mut Limits) {
        let index = store.nodes().len();
        self.copy_subtree(element, false, store, limits);
        store.close_element(index);
        let node = element.node();
        store.nodes_mut()[index].set_definition(node.definition(), node.is_foreign_dialect());
    }

    fn copy_core_element(
        &self,
        core: &CoreElement,
        tree: &Tree<'_>,
        store: &mut NodeStore,
        limits: &mut Limits,
    ) {
        let element = tree.get_element(core.index);
        let first_index = store.nodes().len();
        match core.origin {
            Origin::Tag => self.copy_start_tag(element, store, limits),
            Origin::Markup => {
                self.copy_start_tag(element, store, limits);
                declare_markup_prefixes(element, first_index, store, limits);
                if let Some(div) =
                    find_wrapping_div(element).filter(|div| div.is_in(NamespaceId::Xhtml))
                {
                    self.copy_start_tag(div, store, limits);
                }
            }
            _ => self.copy_subtree(element, core.keeps_spacing, store, limits),
        }
        store.close_element(first_index);
        let supplied = self
            .supplied
            .binary_search_by_key(&core.index, |(index, _)| *index);
        let node = &mut store.nodes_mut()[first_index];
        node.set_origin(core.origin);
        node.set_definition(core.definition, false);
        node.set_supplied_fields(
            supplied.map_or(FieldSet::EMPTY, |position| self.supplied[position].1),
        );
    }

    /// Copies `element` and its attributes, without its content.
    fn copy_start_tag(&self, element: Element<'_>, store: &mut NodeStore, limits: &mut Limits) {
        let tree = element.tree();
        let index = copy_node(tree, element.node(), "", store, limits);
        for attribute in element.attributes() {
            copy_node(
                tree,
                attribute,
                self.get_value(tree, attribute),
                store,
                limits,
            );
        }
        store.close_element(index);
    }

    /// Whitespace before a tag becomes a space in mixed content, and with `keeps_spacing` everywhere.
    fn copy_subtree(
        &self,
        element: Element<'_>,
        keeps_spacing: bool,
        store: &mut NodeStore,
        limits: &mut Limits,
    ) {
        let tree = element.tree();
        // The index of each open descendant's copy, and the position of its last node.
        let mut open_elements: Vec<(usize, usize)> = Vec::new();
        let mut follows_space = false;
        // The position after the descendants whose spacing is kept.
        let mut spaced_end = if keeps_spacing || has_own_text(element) {
            usize::MAX
        } else {
            0
        };
        copy_node(
            tree,
            element.node(),
            self.get_value(tree, element.node()),
            store,
            limits,
        );
        for (position, node) in element.descendants().iter().enumerate() {
            if position < spaced_end && !follows_space && tree.follows_whitespace(node) {
                store.push_node(NodeKind::Text, "", "", " ");
            }
            if position >= spaced_end && has_own_text(tree.get_element(tree.get_index(node))) {
                spaced_end = position + 1 + node.descendant_count();
            }
            let value = self.get_value(tree, node);
            let index = copy_node(tree, node, value, store, limits);
            if node.descendant_count() > 0 {
                open_elements.push((index, position + node.descendant_count()));
            }
            follows_space = node.kind() == NodeKind::Text && value.ends_with(char::is_whitespace);
            while let Some((index, _)) = open_elements.pop_if(|(_, last)| *last == position) {
                store.close_element(index);
                follows_space = false;
            }
        }
    }

    fn get_value<'a>(&'a self, tree: &Tree<'a>, node: &TreeNode) -> &'a str {
        match self
            .normalized
            .binary_search_by_key(&tree.get_index(node), |(index, _)| *index)
        {
            Ok(position) if !node.has_children() => &self.normalized[position].1,
            _ => tree.get_value(node),
        }
    }
}

/// Whether `element` or a descendant has text beside child elements. A group of fields never counts.
#[inline(never)]
fn has_mixed_content(element: Element<'_>) -> bool {
    let tree = element.tree();
    let is_text = |node: &TreeNode| {
        node.kind() == NodeKind::Text
            && tree.get_element(tree.get_index(node)).is_significant_text()
    };
    let descendants = element.descendants();
    descendants.iter().any(is_text)
        && descendants
            .iter()
            .all(|node| node.definition() == TreeNode::NO_DEFINITION)
}

/// Whether `element` has text beside its child elements.
#[inline]
fn has_own_text(element: Element<'_>) -> bool {
    element.node().has_children() && element.children().any(Element::is_significant_text)
}

/// Stores the decoded value and the namespace URI of `node` for its copy at `index`.
#[inline]
fn copy_external_text(
    tree: &Tree<'_>,
    node: &TreeNode,
    index: usize,
    uris: &mut Vec<StoredUri>,
    store: &mut NodeStore,
    limits: &mut Limits,
) {
    if node.is_decoded() {
        store.set_value(index, tree.get_value(node));
    }
    let Some(tree_index) = node.uri_index() else {
        return;
    };
    let recent = uris
        .iter()
        .rev()
        .take(MAX_SEARCHED_URIS)
        .find(|uri| uri.tree_index == tree_index);
    let uri = recent.copied().unwrap_or_else(|| {
        let text = if limits.check().is_ok() {
            tree.get_uri(node)
        } else {
            ""
        };
        let uri = StoredUri {
            tree_index,
            store_index: store.store_uri(text),
            length: text.len(),
        };
        uris.push(uri);
        uri
    });
    // It is stored once, but it is printed with every element.
    limits.charge_copy(uri.length);
    store.nodes_mut()[index].set_namespace(node.namespace(), Some(uri.store_index));
}

/// Appends a copy of `node` with another `value`, and returns its index.
fn copy_node(
    tree: &Tree<'_>,
    node: &TreeNode,
    value: &str,
    store: &mut NodeStore,
    limits: &mut Limits,
) -> usize {
    let mut uri = "";
    limits.charge_memory(NODE_BYTES);
    if node.uri_index().is_some() && limits.check().is_ok() {
        uri = tree.get_uri(node);
        limits.charge_copy(uri.len());
    }
    store.push_resolved_node(
        node.kind(),
        node.namespace(),
        uri,
        tree.get_name(node),
        value,
    )
}

/// Markup is kept as text, so the prefixes in it need their declarations on the copy of its tag, at `tag_index`.
fn declare_markup_prefixes(
    element: Element<'_>,
    tag_index: usize,
    store: &mut NodeStore,
    limits: &mut Limits,
) {
    let tree = element.tree();
    let mut prefixes = Vec::new();
    for node in element
        .descendants()
        .iter()
        .filter(|node| node.has_prefix())
    {
        let prefix = split_name(tree.get_name(node)).0;
        let needs_declaration = !matches!(
            node.namespace(),
            Some(NamespaceId::None | NamespaceId::Xml | NamespaceId::Xhtml)
        );
        if needs_declaration && prefixes.len() < MAX_MARKUP_PREFIXES && !prefixes.contains(&prefix)
        {
            prefixes.push(prefix);
            limits.charge_copy(tree.get_uri(node).len());
            store.push_node(
                NodeKind::Attribute,
                "",
                &format!("xmlns:{prefix}"),
                tree.get_uri(node),
            );
        }
    }
    store.nodes_mut()[tag_index + 1..].rotate_right(prefixes.len());
}
