//! Builds a tree from tags and character data, whether the tokenizer or a repair rule found them.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::attributes::AttributeReader;
use super::decode::DecodedText;
use crate::input::{Interrupt, Limits, Repair, Step, WarningBuffer};
use crate::model::namespace::{NamespaceId, split_name};
use crate::model::{NodeKind, Span, TreeNode, ValueEncoding};
use crate::xml::context::DocumentContext;
use crate::xml::grammar::{ElementRule, Role};
use crate::xml::namespaces::NameContext;
use crate::xml::tokenizer::simple::Leaf;
use crate::xml::tokenizer::{CharacterData, NameTable, Section, Tag, TagKind, Tokenizer, simple};
use crate::xml::tree::Tree;

/// Buffers that have grown beyond this are released after use.
const MAX_RETAINED_BYTES: usize = 1 << 20;
/// Each undeclared prefix gets one warning, as long as there are no more than this many, of this length.
const MAX_REPORTED_PREFIXES: usize = 32;
const MAX_REPORTED_PREFIX_BYTES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum WhitespaceMode {
    /// Whitespace between elements is dropped, except a single space, which may be part of a sentence.
    DropIgnorable,
    Preserve,
}

impl WhitespaceMode {
    /// Whitespace between elements that is longer than this is ignorable.
    #[inline(always)]
    pub(super) fn max_kept_bytes(self) -> usize {
        match self {
            Self::DropIgnorable => 1,
            Self::Preserve => usize::MAX,
        }
    }

    /// Returns the value of an element that holds only `data`.
    #[inline(always)]
    pub(super) fn to_leaf_value(self, data: CharacterData) -> (Span, ValueEncoding) {
        if data.is_padded_cdata() && self == Self::Preserve {
            data.to_whole_value()
        } else {
            data.to_trimmed_value()
        }
    }
}

/// An element whose start tag has been read.
#[derive(Clone, Copy)]
pub struct OpenElement {
    name: Span,
    /// The index in the source after its start tag.
    content_start: u32,
    node_index: u32,
    /// The index of the first node after its attributes.
    first_child_index: u32,
    /// The context of its children.
    context: NameContext,
    role: Role,
    /// The projection excludes it or an element around it.
    is_skipped: bool,
}

impl OpenElement {
    fn container(context: NameContext) -> Self {
        Self {
            name: Span::EMPTY,
            content_start: 0,
            node_index: 0,
            first_child_index: 0,
            context,
            role: Role::Container,
            is_skipped: false,
        }
    }

    pub fn name(self) -> Span {
        self.name
    }

    #[inline]
    pub fn content_start(self) -> usize {
        self.content_start as usize
    }

    #[inline]
    pub fn role(self) -> Role {
        self.role
    }

    #[inline]
    pub fn context(self) -> NameContext {
        self.context
    }
}

pub struct TreeBuilder {
    pub(super) document: DocumentContext,
    pub(super) names: NameTable,
    pub(super) level: Level,
    pub(super) whitespace_mode: WhitespaceMode,
    pub(super) nodes: Vec<TreeNode>,
    decoded: DecodedText,
    /// The innermost open element, or the container of the tree.
    pub(super) current: OpenElement,
    /// The elements around `current`, beginning with the container.
    ancestors: Vec<OpenElement>,
    first: OpenElement,
    /// The contexts outside and inside the first element.
    contexts: [NameContext; 2],
    /// How many elements may be open in the tree.
    max_open_count: usize,
    /// The index in the source at which `read_content` continues.
    pub(super) index: usize,
    pub(super) allowed_record_start: usize,
    /// The sections that `read_content` has passed, and that may hide records.
    pub(super) sections: Vec<Section>,
    pub(super) ignores_projection: bool,
    is_decoded: bool,
    has_undeclared_prefix: bool,
    warnings: WarningBuffer,
    /// The undeclared prefixes that have had their warning.
    reported_prefixes: Vec<Box<str>>,
}

impl TreeBuilder {
    #[inline]
    pub fn new(
        document: DocumentContext,
        whitespace_mode: WhitespaceMode,
        tokenizer: &Tokenizer,
    ) -> Self {
        let container = OpenElement::container(NameContext::OUTSIDE);
        Self {
            document,
            names: NameTable::new(tokenizer.is_accelerated()),
            level: tokenizer.level(),
            whitespace_mode,
            nodes: Vec::with_capacity(32),
            decoded: DecodedText::default(),
            current: container,
            ancestors: Vec::with_capacity(8),
            first: container,
            contexts: [NameContext::OUTSIDE; 2],
            max_open_count: 0,
            index: 0,
            allowed_record_start: 0,
            sections: Vec::new(),
            ignores_projection: false,
            is_decoded: false,
            has_undeclared_prefix: false,
            warnings: WarningBuffer::default(),
            reported_prefixes: Vec::new(),
        }
    }

    /// Returns a builder for another part of the same document.
    pub fn fork(&self, tokenizer: &Tokenizer) -> Self {
        let reported_prefixes = self.reported_prefixes.clone();
        Self {
            reported_prefixes,
            ..Self::new(self.document.clone(), self.whitespace_mode, tokenizer)
        }
    }

    /// Begins a tree in `context` that may be `max_open_count` deep. No namespace binding after
    /// `last_binding` is still in force.
    #[inline]
    pub fn begin_tree(&mut self, context: NameContext, last_binding: u32, max_open_count: usize) {
        if self.document.namespaces.discard_unused(last_binding) {
            self.names.clear();
        }
        self.max_open_count = max_open_count;
        self.ignores_projection = false;
        self.clear_tree(context);
    }

    /// Abandons the tree with its warnings, and begins another in the same context.
    #[inline]
    pub fn restart_tree(&mut self) {
        self.clear_tree(self.container_context());
    }

    #[inline(always)]
    fn clear_tree(&mut self, context: NameContext) {
        if self.decoded.capacity_bytes() + self.nodes.capacity() * size_of::<TreeNode>()
            > MAX_RETAINED_BYTES
        {
            std::hint::cold_path();
            self.decoded = DecodedText::default();
            self.nodes = Vec::new();
        }
        self.nodes.clear();
        self.decoded.clear();
        self.ancestors.clear();
        self.sections.clear();
        self.warnings.clear();
        self.contexts = [context; 2];
        self.current = OpenElement::container(context);
        self.first = OpenElement::container(context);
        self.allowed_record_start = 0;
        self.is_decoded = false;
        self.has_undeclared_prefix = false;
    }

    /// Makes this tree read the elements that the projection excludes too. Returns whether any may have been skipped so far.
    pub fn ignore_projection(&mut self) -> bool {
        let was_ignored = std::mem::replace(&mut self.ignores_projection, true);
        !was_ignored && self.document.grammar().has_projection()
    }

    /// Lets `read_content` read the record that begins with `tag` as content.
    pub fn allow_nested_record(&mut self, tag: &Tag) {
        self.allowed_record_start = tag.start();
    }

    /// Adds the element that `tag` begins, with its attributes. It stays open unless the tag is an empty-element tag.
    #[inline]
    pub fn start_element(&mut self, tag: &Tag, step: &mut Step<'_>) -> Result<(), Interrupt> {
        dispatch!(self.level, simd => self.start_element_with(simd, tag, step))
    }

    #[inline(always)]
    fn start_element_with<S: Simd>(
        &mut self,
        simd: S,
        tag: &Tag,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        let source = step.text();
        let limits = step.limits();
        let node_index = self.nodes.len();
        if self.is_at_depth_limit() {
            return Err(limits.depth_error(tag.start(), "elements"));
        }
        if node_index > limits.max_node_count() {
            return Err(limits.memory_error());
        }
        let (value, encoding) = tag.to_empty_value();
        let mut context = self.current.context;
        // The tag's own declarations may change what its name means.
        self.nodes.push(TreeNode::new(
            NodeKind::Element,
            tag.name_span(),
            value,
            encoding,
        ));
        if !tag.attributes().is_empty() || tag.is_malformed() {
            context = self.read_attributes(source, *tag, node_index, limits)?;
        }
        let name = self
            .names
            .resolve(simd, source, tag.name_span(), context, &self.document);
        let rule = name.rule;
        let attribute_count = self.nodes.len() - node_index - 1;
        let node = &mut self.nodes[node_index];
        *node = name.node;
        node.set_name(tag.name_span());
        node.set_value(value, encoding);
        node.set_descendants(attribute_count, false);
        if rule.is_miscased {
            self.warn_of_letter_case(tag.name_span(), source);
        }
        let element = self.describe_element(tag, node_index, rule, context);
        if tag.kind() != TagKind::Empty {
            self.open_element(element);
        }
        if node_index == 0 {
            self.set_first(element);
        }
        self.index = tag.end();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn set_first(&mut self, element: OpenElement) {
        self.first = element;
        self.contexts[1] = element.context;
    }

    #[inline(always)]
    pub(super) fn is_at_depth_limit(&self) -> bool {
        self.ancestors.len() >= self.max_open_count
    }

    /// Describes the element that `tag` begins in `context`, whose attributes are the last nodes.
    #[inline(always)]
    pub(super) fn describe_element(
        &self,
        tag: &Tag,
        node_index: usize,
        rule: ElementRule,
        context: NameContext,
    ) -> OpenElement {
        OpenElement {
            name: tag.name_span(),
            content_start: tag.end() as u32,
            node_index: node_index as u32,
            first_child_index: self.nodes.len() as u32,
            context: context.with_scope(rule.scope),
            role: rule.role,
            is_skipped: self.current.is_skipped || rule.definition == ElementRule::SKIPPED,
        }
    }

    #[inline(always)]
    pub(super) fn open_element(&mut self, element: OpenElement) {
        self.ancestors.push(self.current);
        self.current = element;
    }

    /// Adds the attributes of `tag` to the last node, at `node_index`. Returns the current context with their declarations in force.
    #[inline(never)]
    pub(super) fn read_attributes(
        &mut self,
        source: &str,
        tag: Tag,
        node_index: usize,
        limits: &mut Limits,
    ) -> Result<NameContext, Interrupt> {
        // In an element that is skipped, only a declaration matters.
        if self.current.is_skipped && !self.ignores_projection && !tag.may_declare_namespace() {
            return Ok(self.current.context);
        }
        let mut reader = AttributeReader {
            source,
            nodes: &mut self.nodes,
            document: &mut self.document,
            warnings: &mut self.warnings,
            limits,
        };
        let context = reader.read(&tag, self.current.context)?;
        let attribute_count = self.nodes.len() - node_index - 1;
        self.nodes[node_index].set_descendants(attribute_count, false);
        Ok(context)
    }

    #[cold]
    fn warn_of_letter_case(&mut self, name: Span, source: &str) {
        self.warn(
            name.start().saturating_sub(1),
            Repair::MiscasedName {
                name: name.slice(source),
            },
        );
    }

    /// Gives the first element, whose content has not been read, another `rule`.
    pub fn set_first_rule(&mut self, rule: ElementRule, source: &str) {
        self.nodes[0].set_definition(rule.definition, rule.is_foreign_dialect);
        if rule.is_miscased {
            self.warn_of_letter_case(self.first.name, source);
        }
        self.first.role = rule.role;
        self.set_first_context(self.first.context.with_scope(rule.scope));
    }

    /// Makes the namespace of the first element, whose content has not been read, the document's own.
    pub fn make_first_native(&mut self, source: &str) {
        let mut context = self.first.context;
        self.document
            .namespaces
            .set_native(&mut context, self.first.name.slice(source));
        self.set_first_context(context);
    }

    fn set_first_context(&mut self, context: NameContext) {
        self.first.context = context;
        self.contexts[1] = context;
        if self.has_open_element() {
            self.current = self.first;
        }
    }

    /// Adds character data that a tag follows.
    #[inline(always)]
    pub fn add_text(&mut self, source: &str, data: CharacterData) {
        let span = data.span();
        let is_significant = !data.is_whitespace()
            || self.whitespace_mode == WhitespaceMode::Preserve && !span.is_empty()
            || span.len() == 1 && source.as_bytes()[span.start()] == b' ';
        if is_significant {
            let (value, encoding) = data.to_whole_value();
            let position = Span::from_range(span.start()..span.start());
            self.nodes
                .push(TreeNode::new(NodeKind::Text, position, value, encoding));
        }
    }

    /// Adds the last character data of the innermost open element, and ends that element.
    #[inline(always)]
    pub fn end_element(&mut self, source: &str, data: CharacterData) {
        let element = self.current;
        let node_index = element.node_index as usize;
        let has_children = self.nodes.len() > element.first_child_index as usize;
        let (value, encoding) = if has_children {
            self.add_text(source, data);
            (
                Span::from_range(element.content_start()..data.span().end()),
                ValueEncoding::Literal,
            )
        } else {
            self.whitespace_mode.to_leaf_value(data)
        };
        let descendant_count = self.nodes.len() - node_index - 1;
        let node = &mut self.nodes[node_index];
        node.set_value(value, encoding);
        node.set_descendants(descendant_count, has_children);
        self.current = self.ancestors.pop().expect("an element is open");
    }

    /// As [`add_text`](Self::add_text), for a `range` of the source that the tokenizer has not classified.
    pub fn add_text_range(&mut self, source: &str, range: Range<usize>) {
        let is_ignorable = (range.is_empty()
            || range.len() > self.whitespace_mode.max_kept_bytes())
            && simple::is_all_whitespace(&source.as_bytes()[range.clone()]);
        if !is_ignorable {
            self.add_text(source, self.classify_range(source, range));
        }
    }

    /// Makes `leaf` the content of the innermost open element, and ends that element.
    pub fn end_element_with_leaf(&mut self, source: &str, leaf: Leaf) {
        let (value, encoding) = leaf.to_value();
        self.end_element(source, CharacterData::new(value.range(), encoding));
    }

    /// As [`end_element`](Self::end_element), for a `range` of the source that the tokenizer has not classified.
    pub fn end_element_with_range(&mut self, source: &str, range: Range<usize>) {
        self.end_element(source, self.classify_range(source, range));
    }

    #[inline]
    fn classify_range(&self, source: &str, range: Range<usize>) -> CharacterData {
        dispatch!(self.level, simd => simple::scan_text_range(simd, source.as_bytes(), range.clone()))
            .unwrap_or_else(|| CharacterData::classify(source, range))
    }

    /// Ends the innermost open element directly after its start tag.
    pub fn end_element_without_content(&mut self, source: &str) {
        let start = self.current.content_start();
        self.end_element(
            source,
            CharacterData::new(start..start, ValueEncoding::Literal),
        );
    }

    /// Makes `range`, which holds tags that do not balance, the content of the innermost open element, and ends that element.
    pub fn end_element_with_markup(&mut self, source: &str, range: Range<usize>) {
        self.end_element(
            source,
            CharacterData::new(range, ValueEncoding::UnbalancedMarkup),
        );
    }

    /// Reports a repair that was made to this tree.
    #[inline]
    pub fn warn(&mut self, index: usize, repair: Repair<'_>) {
        self.warnings.add(index, repair);
    }

    #[inline]
    pub fn warnings(&mut self) -> &mut WarningBuffer {
        &mut self.warnings
    }

    /// Decodes every value of the complete tree that needs it, except in elements that are skipped.
    #[inline]
    pub fn decode_values(&mut self, step: &mut Step<'_>) -> Result<(), Interrupt> {
        if std::mem::replace(&mut self.is_decoded, true) {
            return Ok(());
        }
        let needs_attention = |node: &TreeNode| {
            node.encoding().needs_decoding()
                || node.has_undeclared_prefix()
                || node.definition() == ElementRule::SKIPPED
        };
        let mut index = 0;
        let mut field_end = 0;
        while let Some(distance) = self.nodes[index..].iter().position(needs_attention) {
            index += distance;
            let node = &self.nodes[index];
            if node.definition() == ElementRule::SKIPPED && !self.ignores_projection {
                index += node.descendant_count();
            } else {
                field_end = self.decode_node(index, field_end, step)?;
            }
            index += 1;
        }
        Ok(())
    }

    /// `field_end` is the index after a field at or before `index`. Returns the index after the field that holds `index`.
    fn decode_node(
        &mut self,
        index: usize,
        mut field_end: usize,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        while field_end <= index {
            let is_record = field_end == 0 && self.first.role == Role::Record;
            field_end += 1 + if is_record {
                0
            } else {
                self.nodes[field_end].descendant_count()
            };
            self.warnings.begin_field();
        }
        let node = &mut self.nodes[index];
        self.has_undeclared_prefix |= node.has_undeclared_prefix();
        if node.encoding().needs_decoding() {
            self.decoded.decode_node(
                node,
                step.text(),
                &self.document.entities,
                &mut self.warnings,
                step.limits(),
            )?;
        }
        // Whitespace around a comment is ignorable too.
        if node.kind() == NodeKind::Text
            && node.encoding() == ValueEncoding::Mixed
            && self.whitespace_mode == WhitespaceMode::DropIgnorable
            && node
                .value()
                .slice(self.decoded.as_str())
                .trim_ascii()
                .is_empty()
        {
            node.set_decoded_value(Span::EMPTY);
        }
        Ok(field_end)
    }

    /// Accepts the complete tree as the result of `step`, which receives its warnings.
    #[inline]
    pub fn commit(&mut self, step: &mut Step<'_>) -> Result<(), Interrupt> {
        self.decode_values(step)?;
        if self.has_undeclared_prefix {
            self.warn_of_undeclared_prefixes(step.text());
        }
        step.warnings().append(&mut self.warnings);
        Ok(())
    }

    #[cold]
    fn warn_of_undeclared_prefixes(&mut self, source: &str) {
        for node in self
            .nodes
            .iter()
            .filter(|node| node.has_undeclared_prefix())
        {
            let prefix = split_name(node.name().slice(source)).0;
            if self
                .reported_prefixes
                .iter()
                .any(|reported| **reported == *prefix)
            {
                continue;
            }
            if self.reported_prefixes.len() < MAX_REPORTED_PREFIXES
                && prefix.len() < MAX_REPORTED_PREFIX_BYTES
            {
                self.reported_prefixes.push(prefix.into());
            }
            let uri = NamespaceId::from_usual_prefix(prefix).map_or("…", NamespaceId::uri);
            let index = node
                .name()
                .start()
                .saturating_sub(usize::from(node.is_element()));
            self.warnings.begin_field();
            self.warnings
                .add(index, Repair::UndeclaredPrefix { prefix, uri });
        }
    }

    /// Whether a tag named `name` would begin or end a record, if it stood beside the tree.
    #[inline]
    pub fn is_record_name(&self, name: &str) -> bool {
        self.document.has_record_name(name)
            && (!name.contains(':') || self.is_prefixed_record_name(name))
    }

    fn is_prefixed_record_name(&self, name: &str) -> bool {
        let context = self
            .container_context()
            .with_declarations_of(self.first.context);
        self.document.find_rule(context, name).role == Role::Record
    }

    /// Returns the tree. `source` is the text of the step in which it was built.
    #[inline]
    pub fn to_tree<'a>(&'a self, source: &'a str) -> Tree<'a> {
        Tree {
            source,
            decoded: self.decoded.as_str(),
            nodes: &self.nodes,
            document: &self.document,
            contexts: &self.contexts,
        }
    }

    #[inline]
    pub fn document(&self) -> &DocumentContext {
        &self.document
    }

    pub fn document_mut(&mut self) -> &mut DocumentContext {
        &mut self.document
    }

    #[inline]
    pub fn whitespace_mode(&self) -> WhitespaceMode {
        self.whitespace_mode
    }

    #[inline]
    pub fn nodes(&self) -> &[TreeNode] {
        &self.nodes
    }

    /// The first element of the tree, or the container if the tree begins with none.
    #[inline]
    pub fn first(&self) -> OpenElement {
        self.first
    }

    /// The innermost open element, or the container if none is open.
    #[inline]
    pub fn current(&self) -> OpenElement {
        self.current
    }

    #[inline]
    pub fn container_context(&self) -> NameContext {
        self.contexts[0]
    }

    #[inline]
    pub fn has_open_element(&self) -> bool {
        !self.ancestors.is_empty()
    }

    /// The open elements, outermost first.
    pub fn open_elements(&self) -> impl Iterator<Item = OpenElement> {
        self.ancestors
            .iter()
            .chain([&self.current])
            .skip(1)
            .copied()
    }

    /// The index in the source after the latest tag.
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    #[inline]
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    pub fn reported_prefix_count(&self) -> usize {
        self.reported_prefixes.len()
    }
}
