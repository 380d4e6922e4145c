//! A bounded cache of what element names mean.
//!
//! A feed repeats a few names. After the first time, a name costs one hash and one vector comparison.

use fearless_simd::Simd;

use super::scan::{SHORT_BYTES, count_common_prefix, find_colon};
use super::simple::ShortName;
use crate::model::{NodeKind, Span, TreeNode, ValueEncoding};
use crate::xml::context::DocumentContext;
use crate::xml::grammar::ElementRule;
use crate::xml::namespaces::NameContext;

/// An entry's index is a byte, and this value ends a chain.
const NO_ENTRY: u8 = u8::MAX;
const BUCKET_COUNT: usize = 256;
const INITIAL_CAPACITY: usize = 32;

/// The meaning of an element's name in one context.
#[derive(Clone, Copy)]
pub struct ResolvedName {
    /// The element's node, without its spans.
    pub node: TreeNode,
    pub rule: ElementRule,
    /// No rule applies to it: it is in the right letter case, and is no record's name.
    pub is_ordinary: bool,
}

impl ResolvedName {
    #[inline(always)]
    fn resolve(source: &str, name: Span, context: NameContext, document: &DocumentContext) -> Self {
        let qualified = name.slice(source);
        let parts = match find_colon(source.as_bytes(), name) {
            Some(index) => (&qualified[..index], &qualified[index + 1..]),
            None => ("", qualified),
        };
        let (name, prefix) = document
            .namespaces
            .resolve_split_name(context, qualified, parts);
        let rule = document.grammar().find_rule(context.scope(), name);
        let mut node = TreeNode::new(
            NodeKind::Element,
            Span::EMPTY,
            Span::EMPTY,
            ValueEncoding::Literal,
        );
        node.set_namespace(prefix.namespace, prefix.uri_index);
        node.set_prefix_flags(name.has_prefix(), prefix.is_undeclared);
        node.set_definition(rule.definition, rule.is_foreign_dialect);
        Self {
            node,
            rule,
            is_ordinary: !rule.is_miscased && !document.has_record_name(name.qualified),
        }
    }
}

struct Entry {
    /// The name, and whatever followed it.
    bytes: [u8; SHORT_BYTES],
    resolved: ResolvedName,
    context: NameContext,
    length: u8,
    next: u8,
}

pub struct NameTable {
    is_enabled: bool,
    /// For each hash, the index of its latest entry.
    buckets: [u8; BUCKET_COUNT],
    entries: Vec<Entry>,
}

impl NameTable {
    pub fn new(is_enabled: bool) -> Self {
        Self {
            is_enabled,
            buckets: [NO_ENTRY; BUCKET_COUNT],
            entries: Vec::with_capacity(INITIAL_CAPACITY),
        }
    }

    pub fn clear(&mut self) {
        self.buckets = [NO_ENTRY; BUCKET_COUNT];
        self.entries.clear();
    }

    /// Returns the meaning of the element `name` in `source`.
    #[inline(always)]
    pub fn resolve<S: Simd>(
        &mut self,
        simd: S,
        source: &str,
        name: Span,
        context: NameContext,
        document: &DocumentContext,
    ) -> ResolvedName {
        match ShortName::from_span(source.as_bytes(), name) {
            Some(name) if self.is_enabled => {
                *self.resolve_short(simd, source, name, context, document)
            }
            _ => resolve_uncached(source, name, context, document),
        }
    }

    #[inline(always)]
    pub fn resolve_short<S: Simd>(
        &mut self,
        simd: S,
        source: &str,
        name: ShortName<'_>,
        context: NameContext,
        document: &DocumentContext,
    ) -> &ResolvedName {
        let mut index = usize::from(self.buckets[compute_hash(name, context)]);
        while index < self.entries.len() {
            let entry = &self.entries[index];
            if usize::from(entry.length) == name.len()
                && entry.context == context
                && count_common_prefix(simd, &entry.bytes, name.bytes()) >= name.len()
            {
                return &self.entries[index].resolved;
            }
            index = usize::from(entry.next);
        }
        self.insert(source, name.span(), context, document)
    }

    /// Adds an entry for the short `name`.
    #[cold]
    #[inline(never)]
    fn insert(
        &mut self,
        source: &str,
        name: Span,
        context: NameContext,
        document: &DocumentContext,
    ) -> &ResolvedName {
        if self.entries.len() == usize::from(NO_ENTRY) {
            self.clear();
        }
        let short_name = ShortName::from_span(source.as_bytes(), name).expect("the name is short");
        let bucket = &mut self.buckets[compute_hash(short_name, context)];
        let next = std::mem::replace(bucket, self.entries.len() as u8);
        let entry = self.entries.push_mut(Entry {
            bytes: *short_name.bytes(),
            resolved: ResolvedName::resolve(source, name, context, document),
            context,
            length: name.len() as u8,
            next,
        });
        &entry.resolved
    }
}

#[inline(never)]
fn resolve_uncached(
    source: &str,
    name: Span,
    context: NameContext,
    document: &DocumentContext,
) -> ResolvedName {
    ResolvedName::resolve(source, name, context, document)
}

#[inline(always)]
fn compute_hash(name: ShortName<'_>, context: NameContext) -> usize {
    // Names with one prefix differ near their end.
    let last = usize::from(name.bytes()[name.len().wrapping_sub(1) % SHORT_BYTES]);
    let inner = usize::from(name.bytes()[name.len() * 3 / 4]);
    (9 * last + 2 * inner + 5 * name.len() + usize::from(context.scope())) % BUCKET_COUNT
}
