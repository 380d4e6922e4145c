//! Serialises stored elements, with valid names and the namespace declarations that they need.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use super::escape::{self, EscapeContext};
use super::names::to_valid_name;
use super::prefixes::{FOREIGN, Namespace, Prefixes};
use super::xml;
use crate::derived::supply::get_declared_type;
use crate::model::namespace::{NamespaceId, split_name};
use crate::model::{Extension, Node, NodeKind};
use crate::records::is_structural_name;
use crate::value::text_construct::DeclaredType;

/// The changes to make to one element as it is written.
#[derive(Default)]
pub struct Patch {
    pub is_removed: bool,
    /// A top-level element moves to the [`FOREIGN`] namespace.
    pub is_foreign: bool,
    /// Replaces its text and children.
    pub text: Option<String>,
    /// Sets or removes these attributes.
    pub attributes: Vec<(&'static str, Option<String>)>,
}

/// Patches by `Extension::index`.
pub type Patches = BTreeMap<usize, Patch>;

/// The XML being written, with the namespaces that are in scope at its end.
pub struct Output<'a> {
    pub text: &'a mut String,
    pub prefixes: &'a mut Prefixes,
    /// The default namespace: none for RSS, or Atom's.
    pub dialect: NamespaceId,
}

struct OpenElement<'a> {
    name_range: Range<usize>,
    /// The number of nodes that precede its end tag.
    end_offset: usize,
    default_namespace: Namespace<'a>,
}

impl Output<'_> {
    /// Writes `element` and its descendants.
    #[inline]
    pub fn write_element(&mut self, element: Extension<'_>, patches: &Patches) {
        let node_indexes = || element.index()..=element.index() + element.node().descendant_count;
        let is_patched = !patches.is_empty() && patches.range(node_indexes()).next().is_some();
        if is_patched || !self.write_verbatim(element) {
            self.write_tree(element, patches);
        }
    }

    /// Writes the text and the children of `element`.
    pub fn write_content(&mut self, element: Extension<'_>) {
        self.write_text_node(element.node().value);
        let mut children = element.children();
        let mut nodes = element.nodes().skip(1);
        while let Some(node) = nodes.next() {
            if node.kind == NodeKind::Text {
                self.write_text_node(node.value);
            } else if node.kind == NodeKind::Element
                && let Some(child) = children.next()
            {
                self.write_inline(child);
                nodes.by_ref().take(node.descendant_count).for_each(drop);
            }
        }
    }

    /// Writes `element` with no line end after it.
    pub fn write_inline(&mut self, element: Extension<'_>) {
        self.write_element(element, &Patches::new());
        self.text.pop();
    }

    pub(super) fn write_tree(&mut self, root: Extension<'_>, patches: &Patches) {
        let root_patch = patches.get(&root.index());
        if root_patch.is_some_and(|patch| patch.is_removed) {
            return;
        }
        let foreign_source = root_patch
            .filter(|patch| patch.is_foreign)
            .map(|_| Namespace::from_node(root.node()));
        let mut descendants = root.descendants();
        let mut open: Vec<OpenElement<'_>> = Vec::new();
        let mut nodes = root.nodes().enumerate().peekable();
        while let Some((offset, node)) = nodes.next() {
            let mut next_offset = offset + 1;
            if node.kind == NodeKind::Text {
                self.write_text_node(node.value);
            } else {
                let patch = match offset {
                    0 => root_patch,
                    _ if patches.is_empty() => None,
                    _ => descendants
                        .next()
                        .and_then(|element| patches.get(&element.index())),
                };
                let end_offset = offset + 1 + node.descendant_count;
                let mut is_open = false;
                if !patch.is_some_and(|patch| patch.is_removed) {
                    let mut default_namespace = open
                        .last()
                        .map_or(Namespace::from_id(self.dialect), |parent| {
                            parent.default_namespace
                        });
                    let namespace = Namespace::from_node(node);
                    let local_name = split_name(node.name).1;
                    let name_range = match foreign_source {
                        Some(source) if namespace == source || is_structural_name(local_name) => {
                            self.write_prefixed_name(FOREIGN, "", local_name)
                        }
                        _ => self.write_name(namespace, node.name, &mut default_namespace),
                    };
                    let attributes = std::iter::from_fn(|| {
                        nodes.next_if(|(_, next)| next.kind == NodeKind::Attribute)
                    });
                    let attributes = attributes
                        .map(|(_, attribute)| attribute)
                        .inspect(|_| next_offset += 1);
                    self.write_patched_attributes(attributes, patch);
                    let new_text = patch.and_then(|patch| patch.text.as_deref());
                    is_open = new_text.is_none() && next_offset < end_offset;
                    if is_open {
                        self.text.push('>');
                        xml::text(self.text, node.value);
                        open.push(OpenElement {
                            name_range,
                            end_offset,
                            default_namespace,
                        });
                    } else {
                        let text = new_text.unwrap_or(node.value);
                        // In an element of type XHTML, readers take the tags in a CDATA section for markup.
                        let is_xhtml = offset == 0
                            && !text.is_empty()
                            && get_declared_type(root) == DeclaredType::Xhtml;
                        self.finish_leaf(
                            name_range,
                            text,
                            if is_xhtml {
                                EscapeContext::EscapedContent
                            } else {
                                EscapeContext::Content
                            },
                        );
                    }
                }
                while !is_open
                    && let Some((_, skipped)) = nodes.next_if(|(offset, _)| *offset < end_offset)
                {
                    next_offset += 1;
                    if skipped.kind == NodeKind::Element {
                        descendants.next();
                    }
                }
            }
            while let Some(parent) = open.pop_if(|parent| parent.end_offset == next_offset) {
                self.write_end_tag(parent.name_range);
            }
        }
        self.text.push('\n');
    }

    pub(super) fn write_text_node(&mut self, text: &str) {
        if text == " " || !text.trim_ascii().is_empty() {
            return xml::text(self.text, text);
        }
        // Unescaped, this would be read as ignorable whitespace.
        for byte in text.bytes() {
            let _ = write!(self.text, "&#{byte};");
        }
    }

    #[inline]
    fn finish_leaf(&mut self, name_range: Range<usize>, text: &str, context: EscapeContext) {
        if text.is_empty() {
            return self.text.push_str("/>");
        }
        self.text.push('>');
        escape::append(self.text, text, context);
        self.write_end_tag(name_range);
    }

    #[inline]
    pub fn write_end_tag(&mut self, name_range: Range<usize>) {
        self.text.push_str("</");
        self.text.extend_from_within(name_range);
        self.text.push('>');
    }

    /// Writes `<`, an element's name and any declaration that it needs. Returns the byte range of the name.
    #[inline]
    pub(super) fn write_name<'n>(
        &mut self,
        namespace: Namespace<'n>,
        name: &str,
        default_namespace: &mut Namespace<'n>,
    ) -> Range<usize> {
        let (prefix, local_name) = split_name(name);
        let is_unprefixed = match namespace.id {
            _ if namespace == *default_namespace => {
                prefix.is_empty() || namespace.id == Some(self.dialect)
            }
            Some(NamespaceId::None) => true,
            Some(NamespaceId::Xhtml) | None => prefix.is_empty(),
            // Unprefixed, an Atom element in RSS could be taken for RSS's own.
            Some(_) => false,
        };
        if !is_unprefixed {
            return self.write_prefixed_name(namespace, prefix, local_name);
        }
        self.text.push('<');
        let start = self.text.len();
        self.text.push_str(&to_valid_name(local_name));
        let name_range = start..self.text.len();
        if std::mem::replace(default_namespace, namespace) != namespace {
            xml::attribute(self.text, "xmlns", namespace.uri);
        }
        name_range
    }

    #[inline]
    pub fn write_prefixed_name(
        &mut self,
        namespace: Namespace<'_>,
        preferred_prefix: &str,
        local_name: &str,
    ) -> Range<usize> {
        self.text.push('<');
        let start = self.text.len();
        let prefix = self.prefixes.find_or_bind(namespace, preferred_prefix);
        self.text.push_str(prefix.unwrap_or("_x"));
        self.text.push(':');
        self.text.push_str(&to_valid_name(local_name));
        let name_range = start..self.text.len();
        if prefix.is_none() {
            xml::attribute(self.text, "xmlns:_x", namespace.uri);
        }
        name_range
    }

    fn write_patched_attributes<'n>(
        &mut self,
        nodes: impl Iterator<Item = Node<'n>>,
        patch: Option<&Patch>,
    ) {
        let replacements = patch.map_or(&[][..], |patch| &patch.attributes);
        let is_replaced = |node: &Node<'_>| {
            let local_name = split_name(node.name).1;
            let is_eligible = local_name == node.name || node.namespace == Some(NamespaceId::Rdf);
            is_eligible
                && replacements
                    .iter()
                    .any(|(name, _)| name.eq_ignore_ascii_case(local_name))
        };
        for (name, value) in replacements {
            if let Some(value) = value {
                xml::attribute(self.text, *name, value);
            }
        }
        self.write_further_attributes(
            nodes.filter(|node| replacements.is_empty() || !is_replaced(node)),
            |local_name| replacements.iter().any(|(name, _)| *name == local_name),
        );
    }

    /// Writes attributes into an open start tag. Of those that would have the same name, only the first is written.
    pub fn write_attributes<'n>(&mut self, nodes: impl Iterator<Item = Node<'n>>) {
        self.write_further_attributes(nodes, |_| false);
    }

    /// As [`write_attributes`](Self::write_attributes), for a tag that has the unprefixed attributes for which `is_written` holds.
    pub fn write_further_attributes<'n>(
        &mut self,
        nodes: impl Iterator<Item = Node<'n>>,
        is_written: impl Fn(&str) -> bool,
    ) {
        let mut names = AttributeNames::default();
        for (index, node) in nodes.enumerate() {
            let (prefix, stored_name) = split_name(node.name);
            let namespace = match node.namespace {
                Some(NamespaceId::None) if prefix.is_empty() => Namespace {
                    id: node.namespace,
                    uri: "",
                },
                _ => Namespace::from_node(node),
            };
            // Declarations are written where they are needed, and a JSON member's source text means nothing in XML.
            let is_omitted = prefix == "xmlns"
                || stored_name == "xmlns"
                || namespace.id == Some(NamespaceId::JsonFeed);
            let local_name = to_valid_name(stored_name);
            if is_omitted
                || namespace.id == Some(NamespaceId::None) && is_written(&local_name)
                || !names.insert(namespace.uri, local_name.clone())
            {
                continue;
            }
            let prefix = match namespace.id {
                Some(NamespaceId::None) => Some(""),
                Some(NamespaceId::Xml) => Some("xml"),
                _ => self.prefixes.find_or_bind(namespace, prefix),
            };
            if let Some(prefix) = prefix {
                xml::attribute(self.text, (prefix, &*local_name), node.value);
            } else {
                let prefix = format!("_x{index}");
                xml::attribute(self.text, ("xmlns", &*prefix), namespace.uri);
                xml::attribute(self.text, (&*prefix, &*local_name), node.value);
            }
        }
    }
}

/// A set of namespace URIs and local names that does not allocate for the usual few.
#[derive(Default)]
struct AttributeNames<'a> {
    inline: [(&'a str, &'a str); 8],
    inline_count: usize,
    overflow: Option<HashSet<(&'a str, Cow<'a, str>)>>,
}

impl<'a> AttributeNames<'a> {
    /// Returns false if the name was already present.
    #[inline]
    fn insert(&mut self, uri: &'a str, local_name: Cow<'a, str>) -> bool {
        if self.inline[..self.inline_count]
            .iter()
            .any(|other| other.1 == local_name && other.0 == uri)
        {
            return false;
        }
        match local_name {
            Cow::Borrowed(name)
                if self.overflow.is_none() && self.inline_count < self.inline.len() =>
            {
                self.inline[self.inline_count] = (uri, name);
                self.inline_count += 1;
                true
            }
            _ => self
                .overflow
                .get_or_insert_default()
                .insert((uri, local_name)),
        }
    }
}

/// Returns the attribute nodes of `element`.
pub fn get_attribute_nodes(element: Extension<'_>) -> impl Iterator<Item = Node<'_>> {
    element
        .nodes()
        .skip(1)
        .take_while(|node| node.kind == NodeKind::Attribute)
}
