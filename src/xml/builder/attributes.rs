//! Turns the attributes of one tag into nodes and namespace declarations.

use std::collections::HashSet;

use crate::input::{Interrupt, Limits, Repair, WarningBuffer};
use crate::model::namespace::split_name;
use crate::model::{NodeKind, Span, TreeNode, ValueEncoding};
use crate::value::bytes::has_any;
use crate::xml::context::DocumentContext;
use crate::xml::namespaces::NameContext;
use crate::xml::text::{Decoder, Mode};
use crate::xml::tokenizer::{Tag, find_colon, parse_attributes, parse_attributes_leniently};

/// Up to this many attributes are compared with each other to find duplicates. More are hashed.
const MAX_COMPARED_ATTRIBUTES: usize = 12;
/// However low the limits are, this many declarations may be in force, and may take this much memory.
const MIN_DECLARATION_COUNT: usize = 64;
const MIN_DECLARATION_BYTES: usize = 1 << 20;

pub struct AttributeReader<'a> {
    pub(super) source: &'a str,
    pub(super) nodes: &'a mut Vec<TreeNode>,
    pub(super) document: &'a mut DocumentContext,
    pub(super) warnings: &'a mut WarningBuffer,
    pub(super) limits: &'a mut Limits,
}

impl AttributeReader<'_> {
    /// Appends the attributes of `tag`, and returns `context` with the tag's declarations in force.
    #[inline]
    pub fn read(&mut self, tag: &Tag, mut context: NameContext) -> Result<NameContext, Interrupt> {
        let first = self.nodes.len();
        let text = &self.source[tag.attributes()];
        let mut names = NameSummary::default();
        let is_well_formed = parse_attributes(
            text,
            #[inline(always)]
            |name, value| self.push_node(tag, name, value, &mut names),
        );
        if !is_well_formed || tag.is_malformed() {
            self.repair_syntax(tag, first, is_well_formed);
            names = NameSummary::UNKNOWN;
        }
        if self.nodes.len() > self.limits.max_node_count() {
            return Err(self.limits.memory_error());
        }
        if names.has_hash_collision && self.may_have_duplicates(first) {
            self.remove_duplicates(first, tag.start());
        }
        if tag.may_declare_namespace() {
            self.extract_declarations(first, &mut context)?;
        }
        if names.may_have_prefix {
            self.resolve_prefixes(first, context);
        }
        Ok(context)
    }

    #[inline(always)]
    fn push_node(&mut self, tag: &Tag, name: &str, value: &str, names: &mut NameSummary) {
        let is_literal =
            tag.is_literal() || !has_any(value, [0..=0x1F, b'&'..=b'&', b'<'..=b'<', 0xEF..=0xEF]);
        let encoding = if is_literal {
            ValueEncoding::Literal
        } else {
            ValueEncoding::Escaped
        };
        let name = find_span(self.source, name);
        names.add(self.source.as_bytes(), name);
        if self.nodes.len() <= self.limits.max_node_count() {
            self.nodes.push(TreeNode::new(
                NodeKind::Attribute,
                name,
                find_span(self.source, value),
                encoding,
            ));
        }
    }

    /// Warns of the malformed `tag`. Unless its attributes, from the node at `first`, `are_well_formed`, they are read again.
    #[cold]
    fn repair_syntax(&mut self, tag: &Tag, first: usize, are_well_formed: bool) {
        let source = self.source;
        if !are_well_formed {
            self.nodes.truncate(first);
            parse_attributes_leniently(&source[tag.attributes()], |name, value| {
                self.push_node(tag, name, value, &mut NameSummary::default());
            });
        }
        let name = tag.name(source);
        let repair = if tag.is_malformed() {
            Repair::MalformedStartTag { name }
        } else {
            Repair::MalformedAttributes { name }
        };
        self.warnings.add(tag.start(), repair);
    }

    /// For a long list, returns true without looking.
    #[inline(never)]
    fn may_have_duplicates(&self, first: usize) -> bool {
        let attributes = &self.nodes[first..];
        let have_same_name = |left: &TreeNode, right: &TreeNode| {
            left.name().len() == right.name().len()
                && left.name().slice(self.source) == right.name().slice(self.source)
        };
        attributes.len() > MAX_COMPARED_ATTRIBUTES
            || (1..attributes.len()).any(|index| {
                attributes[..index]
                    .iter()
                    .any(|earlier| have_same_name(earlier, &attributes[index]))
            })
    }

    #[cold]
    fn remove_duplicates(&mut self, first: usize, tag_start: usize) {
        let source = self.source;
        let mut names = HashSet::with_capacity(self.nodes.len() - first);
        for duplicate in self
            .nodes
            .extract_if(first.., |node| !names.insert(node.name().slice(source)))
        {
            self.warnings.add(
                tag_start,
                Repair::DuplicateAttribute {
                    name: duplicate.name().slice(source),
                },
            );
        }
    }

    /// Removes the namespace declarations from the attributes, and puts them in force in `context`.
    #[inline(never)]
    fn extract_declarations(
        &mut self,
        first: usize,
        context: &mut NameContext,
    ) -> Result<(), Interrupt> {
        let mut kept_end = first;
        for index in first..self.nodes.len() {
            let node = self.nodes[index];
            match node.name().slice(self.source).strip_prefix("xmlns") {
                Some("") => self.declare("", &node, context)?,
                Some(rest) if rest.starts_with(':') => self.declare(&rest[1..], &node, context)?,
                _ => {
                    self.nodes[kept_end] = node;
                    kept_end += 1;
                }
            }
        }
        self.nodes.truncate(kept_end);
        Ok(())
    }

    fn declare(
        &mut self,
        prefix: &str,
        attribute: &TreeNode,
        context: &mut NameContext,
    ) -> Result<(), Interrupt> {
        let index = attribute.name().start();
        let mut decoded = String::new();
        let mut uri = attribute.value().slice(self.source);
        if attribute.encoding().needs_decoding() {
            let mut decoder = Decoder {
                source: self.source,
                entities: &self.document.entities,
                scratch: &mut Vec::new(),
                output: &mut decoded,
                warnings: self.warnings,
                limits: self.limits,
            };
            decoder.decode(attribute.value().range(), Mode::Attribute)?;
            uri = &decoded;
        }
        let namespaces = &mut self.document.namespaces;
        if let Some(expected) = namespaces.declare(context, prefix, uri) {
            self.warnings
                .add(index, Repair::MisspeltNamespace { uri, expected });
        }
        if namespaces.count_in_force(*context) > self.limits.max_depth().max(MIN_DECLARATION_COUNT)
        {
            return Err(self.limits.depth_error(index, "namespace declarations"));
        }
        if namespaces.size_bytes() > self.limits.max_record_bytes().max(MIN_DECLARATION_BYTES) {
            return Err(self
                .limits
                .size_error("the text of the namespace declarations"));
        }
        Ok(())
    }

    #[inline(never)]
    fn resolve_prefixes(&mut self, first: usize, context: NameContext) {
        for attribute in &mut self.nodes[first..] {
            let prefix = split_name(attribute.name().slice(self.source)).0;
            if !prefix.is_empty() {
                let resolved = self.document.namespaces.resolve_prefix(context, prefix);
                attribute.set_namespace(resolved.namespace, resolved.uri_index);
                attribute.set_prefix_flags(true, resolved.is_undeclared);
            }
        }
    }
}

/// What the names of one tag's attributes may need.
#[derive(Default)]
struct NameSummary {
    /// A bit for the hash of each name.
    hash_bits: u64,
    has_hash_collision: bool,
    may_have_prefix: bool,
}

impl NameSummary {
    const UNKNOWN: Self = Self {
        hash_bits: 0,
        has_hash_collision: true,
        may_have_prefix: true,
    };

    #[inline(always)]
    fn add(&mut self, source: &[u8], name: Span) {
        let hash = 5 * name.len() + usize::from(source[name.end() - 1]);
        let bit = 1 << (hash % 64);
        self.has_hash_collision |= self.hash_bits & bit != 0;
        self.hash_bits |= bit;
        self.may_have_prefix |= find_colon(source, name).is_some();
    }
}

#[inline]
fn find_span(source: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - source.as_ptr().addr();
    Span::from_range(start..start + part.len())
}
