//! Namespace declarations, as a chain from each binding to the one that was in force before it.
//!
//! Nothing is undone when an element ends, since its parent has its own position in the chain. A
//! declaration that is repeated gets the same binding again, so names cached for it stay valid.

use super::grammar::{Name, Scope};
use crate::model::Span;
use crate::model::namespace::{NamespaceId, split_name};

/// The start of every chain, which binds no prefix to no namespace.
const NO_BINDING: u32 = 0;
/// How many of the bindings with the same parent are searched for a repeated declaration.
const MAX_SEARCHED_BINDINGS: usize = 8;
/// Bindings that are no longer in force are discarded once they take this much.
const MAX_UNUSED_BYTES: usize = 32 << 10;

/// Everything that the meaning of a name depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct NameContext {
    /// The innermost binding in force.
    binding: u32,
    /// The binding that the root or the channel is written in.
    native_binding: u32,
    /// A [`Scope`]. With no padding after it, a copy of the context never waits for a narrower store.
    scope: u32,
}

impl NameContext {
    /// The context of the root.
    pub const OUTSIDE: Self = Self {
        binding: NO_BINDING,
        native_binding: NO_BINDING,
        scope: 0,
    };

    #[inline]
    pub fn scope(self) -> Scope {
        self.scope as Scope
    }

    #[inline]
    pub fn with_scope(self, scope: Scope) -> Self {
        Self {
            scope: scope.into(),
            ..self
        }
    }

    /// Returns this context with the declarations that are in force in `other`.
    pub fn with_declarations_of(self, other: Self) -> Self {
        Self {
            binding: other.binding,
            ..self
        }
    }

    pub fn has_declarations(self) -> bool {
        self.binding != NO_BINDING
    }

    /// The greatest binding index that the context refers to.
    pub fn last_binding(self) -> u32 {
        self.binding
    }
}

/// The namespace of one prefix.
#[derive(Clone, Copy)]
pub struct ResolvedPrefix {
    pub namespace: Option<NamespaceId>,
    /// The URI's index in [`Namespaces::text`], unless it is the standard spelling of `namespace`.
    pub uri_index: Option<usize>,
    pub is_undeclared: bool,
    binding: u32,
}

#[derive(Clone, Copy)]
struct Binding {
    prefix: Span,
    prefix_key: u64,
    /// The URI as it was written.
    uri: Span,
    namespace: Option<NamespaceId>,
    is_misspelt: bool,
    /// Its names keep the URI as it was written, since `namespace` does not determine that.
    has_own_uri: bool,
    parent: u32,
    /// The binding of the default namespace here.
    default: u32,
    /// How many bindings are in force, with this one.
    chain_length: u32,
    latest_child: u32,
    previous_sibling: u32,
}

#[derive(Clone)]
pub struct Namespaces {
    /// Each prefix, and each URI with a NUL after it.
    text: String,
    bindings: Vec<Binding>,
}

impl Default for Namespaces {
    fn default() -> Self {
        let mut bindings = Vec::with_capacity(16);
        bindings.push(Binding {
            prefix: Span::EMPTY,
            prefix_key: 0,
            uri: Span::EMPTY,
            namespace: Some(NamespaceId::None),
            is_misspelt: false,
            has_own_uri: false,
            parent: NO_BINDING,
            default: NO_BINDING,
            chain_length: 0,
            latest_child: NO_BINDING,
            previous_sibling: NO_BINDING,
        });
        Self {
            text: String::with_capacity(512),
            bindings,
        }
    }
}

impl Namespaces {
    /// Binds `prefix` inside `context`. If `uri` is a misspelling, returns the right spelling.
    pub fn declare(
        &mut self,
        context: &mut NameContext,
        prefix: &str,
        uri: &str,
    ) -> Option<&'static str> {
        // XML 1.0 does not let a prefix be bound to nothing, so it stays undeclared.
        if uri.is_empty() && !prefix.is_empty() {
            return None;
        }
        context.binding = match self.find_child(context.binding, prefix, uri) {
            Some(index) => index,
            None => self.add_binding(context.binding, prefix, uri),
        };
        let binding = self.get_binding(context.binding);
        binding
            .namespace
            .filter(|_| binding.is_misspelt)
            .map(NamespaceId::uri)
    }

    fn find_child(&self, parent: u32, prefix: &str, uri: &str) -> Option<u32> {
        let mut index = self.get_binding(parent).latest_child;
        for _ in 0..MAX_SEARCHED_BINDINGS {
            if index == NO_BINDING {
                break;
            }
            let binding = self.get_binding(index);
            if binding.uri.slice(&self.text) == uri && binding.prefix.slice(&self.text) == prefix {
                return Some(index);
            }
            index = binding.previous_sibling;
        }
        None
    }

    fn add_binding(&mut self, parent_index: u32, prefix: &str, uri: &str) -> u32 {
        let index = self.bindings.len() as u32;
        let parent = *self.get_binding(parent_index);
        let found = NamespaceId::from_uri(uri);
        // Both spellings of Media RSS and iTunes are published widely enough to count as right.
        let is_misspelt = found.is_some_and(|(namespace, is_published)| {
            !is_published && !matches!(namespace, NamespaceId::Media | NamespaceId::Itunes)
        });
        let prefix_start = self.text.len();
        let uri_start = prefix_start + prefix.len();
        self.text.push_str(prefix);
        self.text.push_str(uri);
        self.text.push('\0');
        self.bindings.push(Binding {
            prefix: Span::from_range(prefix_start..uri_start),
            prefix_key: compute_key(prefix),
            uri: Span::from_range(uri_start..uri_start + uri.len()),
            namespace: found.map(|(namespace, _)| namespace),
            is_misspelt,
            has_own_uri: found
                .is_none_or(|(namespace, _)| namespace.has_versions() && namespace.uri() != uri),
            parent: parent_index,
            default: if prefix.is_empty() {
                index
            } else {
                parent.default
            },
            chain_length: parent.chain_length + 1,
            latest_child: NO_BINDING,
            previous_sibling: parent.latest_child,
        });
        self.bindings[parent_index as usize].latest_child = index;
        index
    }

    /// Makes the namespace of `name` the document's own. RDF only wraps a feed, which is in the default namespace.
    pub fn set_native(&self, context: &mut NameContext, name: &str) {
        context.native_binding = [split_name(name).0, ""]
            .into_iter()
            .map(|prefix| self.resolve_prefix(*context, prefix))
            .find(|resolved| resolved.namespace != Some(NamespaceId::Rdf))
            .map_or(NO_BINDING, |resolved| resolved.binding);
    }

    #[inline]
    pub fn resolve_name<'a>(
        &self,
        context: NameContext,
        qualified: &'a str,
    ) -> (Name<'a>, ResolvedPrefix) {
        self.resolve_split_name(context, qualified, split_name(qualified))
    }

    /// As [`resolve_name`](Self::resolve_name), for a name whose prefix and local part are known.
    #[inline(always)]
    pub fn resolve_split_name<'a>(
        &self,
        context: NameContext,
        qualified: &'a str,
        (prefix, local): (&str, &'a str),
    ) -> (Name<'a>, ResolvedPrefix) {
        let resolved = self.resolve_prefix(context, prefix);
        let is_native = !resolved.is_undeclared
            && self.is_same_binding(resolved.binding, context.native_binding);
        let namespace = resolved
            .namespace
            .filter(|id| !resolved.is_undeclared || *id != NamespaceId::None);
        (
            Name {
                qualified,
                local,
                namespace,
                is_native,
            },
            resolved,
        )
    }

    /// A usual prefix that is not declared has its usual meaning.
    #[inline(always)]
    pub fn resolve_prefix(&self, context: NameContext, prefix: &str) -> ResolvedPrefix {
        let found = match prefix {
            "" => Some(self.get_binding(context.binding).default),
            _ => self.find_binding(context, prefix),
        };
        let Some(index) = found else {
            return resolve_unbound_prefix(prefix);
        };
        let binding = self.get_binding(index);
        ResolvedPrefix {
            namespace: binding.namespace,
            uri_index: binding.has_own_uri.then_some(binding.uri.start()),
            is_undeclared: false,
            binding: index,
        }
    }

    /// Whether some prefix is bound to `namespace` in `context`.
    pub fn is_declared(&self, context: NameContext, namespace: NamespaceId) -> bool {
        self.iter_chain(context)
            .any(|index| self.get_binding(index).namespace == Some(namespace))
    }

    /// Returns the prefixes and URIs that are declared in `inner` and not in `outer`, in order.
    pub fn list_declarations(&self, outer: NameContext, inner: NameContext) -> Vec<(&str, &str)> {
        let count = self.count_in_force(inner) - self.count_in_force(outer);
        let mut declarations = Vec::with_capacity(count);
        declarations.extend(
            self.iter_chain(inner)
                .take(count)
                .map(|index| self.get_spelling(index)),
        );
        declarations.reverse();
        declarations
    }

    pub fn count_in_force(&self, context: NameContext) -> usize {
        self.get_binding(context.binding).chain_length as usize
    }

    /// The text that URI indices point into.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    #[inline]
    pub fn size_bytes(&self) -> usize {
        self.text.len() + size_of_val(self.bindings.as_slice())
    }

    /// Discards the bindings after `last_binding` if they take much memory, and returns whether it did.
    #[inline]
    pub fn discard_unused(&mut self, last_binding: u32) -> bool {
        self.size_bytes() > MAX_UNUSED_BYTES && self.discard_if_large(last_binding)
    }

    #[cold]
    fn discard_if_large(&mut self, last_binding: u32) -> bool {
        let binding_count = last_binding as usize + 1;
        let text_length = self
            .bindings
            .get(binding_count)
            .map_or(self.text.len(), |next| next.prefix.start());
        if self.size_bytes() - text_length - binding_count * size_of::<Binding>()
            <= MAX_UNUSED_BYTES
        {
            return false;
        }
        self.bindings.truncate(binding_count);
        self.text.truncate(text_length);
        for binding in &mut self.bindings {
            binding.latest_child = NO_BINDING;
        }
        true
    }

    #[inline]
    fn get_binding(&self, index: u32) -> &Binding {
        &self.bindings[index as usize]
    }

    fn iter_chain(&self, context: NameContext) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(context.binding), |index| {
            Some(self.get_binding(*index).parent)
        })
        .take_while(|index| *index != NO_BINDING)
    }

    #[inline]
    fn find_binding(&self, context: NameContext, prefix: &str) -> Option<u32> {
        let key = compute_key(prefix);
        let mut index = context.binding;
        while index != NO_BINDING {
            let binding = self.get_binding(index);
            if binding.prefix_key == key
                && (prefix.len() < size_of::<u64>() || binding.prefix.slice(&self.text) == prefix)
            {
                return Some(index);
            }
            index = binding.parent;
        }
        None
    }

    #[inline]
    fn is_same_binding(&self, first: u32, second: u32) -> bool {
        first == second
            || self.get_binding(first).namespace == self.get_binding(second).namespace
                && self.get_spelling(first) == self.get_spelling(second)
    }

    /// Returns the prefix and the URI, in which a misspelling is corrected.
    fn get_spelling(&self, index: u32) -> (&str, &str) {
        let binding = self.get_binding(index);
        let uri = match binding.namespace {
            Some(namespace) if binding.is_misspelt => namespace.uri(),
            _ => binding.uri.slice(&self.text),
        };
        (binding.prefix.slice(&self.text), uri)
    }
}

/// Packs the first seven bytes of `prefix` into a number, after a marker that tells whether those are all.
#[inline]
fn compute_key(prefix: &str) -> u64 {
    let bytes = &prefix.as_bytes()[..prefix.len().min(size_of::<u64>() - 1)];
    let marker = 1 + u64::from(bytes.len() < prefix.len());
    bytes
        .iter()
        .fold(marker, |key, byte| key << 8 | u64::from(*byte))
}

#[inline(never)]
fn resolve_unbound_prefix(prefix: &str) -> ResolvedPrefix {
    let is_xml = prefix == "xml";
    let namespace = if is_xml {
        Some(NamespaceId::Xml)
    } else {
        NamespaceId::from_usual_prefix(prefix)
    };
    ResolvedPrefix {
        namespace: namespace.or(Some(NamespaceId::None)),
        uri_index: None,
        is_undeclared: !is_xml,
        binding: NO_BINDING,
    }
}
