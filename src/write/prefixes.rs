//! The namespace prefixes that are in scope in the output.
//!
//! A prefix is bound when it is first used, and its declaration is then inserted into the enclosing root, item or extension.

use std::borrow::Cow;
use std::ops::Range;

use super::name_cache::NameCache;
use super::names::to_valid_name;
use super::xml;
use crate::model::namespace::{NamespaceId, split_name};
use crate::model::{Channel, Node, NodeKind};
use crate::value::bytes::has_any;
use crate::value::strip_prefix_any_case;

/// Past this many, a namespace is declared on each element that uses it, so that lookups stay short.
const MAX_ADDED_PREFIXES: usize = 48;
const MAX_SOURCE_PREFIXES: usize = 1024;
/// The namespace for elements whose own name would be invalid, or mean something else, in the target format.
pub const FOREIGN: Namespace<'static> = Namespace {
    id: None,
    uri: "urn:feedpull:foreign",
};

/// The root's bindings, followed by those of the current scope.
#[derive(Debug)]
pub struct Prefixes {
    bindings: Vec<Binding>,
    source_count: usize,
    /// No start tag is available for a new declaration.
    is_frozen: bool,
    /// The prefixes and URIs of `bindings`.
    text: String,
    /// A bit for each known namespace that the root binds to its usual prefix.
    usual_ids: u64,
    pub names: NameCache,
}

#[derive(Debug)]
struct Binding {
    id: Option<NamespaceId>,
    prefix: Range<usize>,
    uri: Range<usize>,
}

/// A namespace to write a name in.
#[derive(Clone, Copy)]
pub struct Namespace<'a> {
    pub id: Option<NamespaceId>,
    pub uri: &'a str,
}

/// The spellings of a known namespace are equal, except that each version of WordPress's is its own namespace.
impl PartialEq for Namespace<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
            && (self.id.is_some_and(|id| id != NamespaceId::WordPress) || self.uri == other.uri)
    }
}

impl<'a> Namespace<'a> {
    #[inline]
    pub fn from_id(id: NamespaceId) -> Self {
        Self {
            id: Some(id),
            uri: id.uri(),
        }
    }

    /// Returns the namespace of `node`, or [`FOREIGN`] if XML does not allow that one.
    #[inline]
    pub fn from_node(node: Node<'a>) -> Self {
        let namespace = match node.namespace {
            Some(NamespaceId::None) => NamespaceId::from_usual_prefix(split_name(node.name).0)
                .map_or(FOREIGN, Self::from_id),
            None if !is_bindable_uri(node.uri) => FOREIGN,
            id => Self { id, uri: node.uri },
        };
        match namespace.id {
            Some(NamespaceId::Xml) if node.kind == NodeKind::Element => FOREIGN,
            _ => namespace,
        }
    }
}

fn is_bindable_uri(uri: &str) -> bool {
    !uri.is_empty()
        && !uri.starts_with("http://www.w3.org/2000/xmlns")
        && !has_any(uri, [0..=b' ', 0xEF..=0xEF])
}

fn is_bindable_prefix(prefix: &str) -> bool {
    !prefix.starts_with('_')
        && to_valid_name(prefix) == prefix
        && strip_prefix_any_case(prefix, "xml").is_none()
}

impl Prefixes {
    /// Binds the prefixes of the source's root, since some consumers look only there, and the `usual` namespaces.
    pub fn new(usual: &[NamespaceId], channel: &Channel) -> Self {
        let mut prefixes = Self {
            bindings: Vec::with_capacity(16),
            source_count: 0,
            is_frozen: false,
            text: String::with_capacity(1000),
            usual_ids: 0,
            names: NameCache::default(),
        };
        for (prefix, uri) in channel.namespaces.iter().take(MAX_SOURCE_PREFIXES) {
            let id = NamespaceId::from_uri(uri).map(|(id, _)| id);
            let is_reserved = matches!(id, Some(NamespaceId::None | NamespaceId::Xml));
            if is_bindable_prefix(prefix)
                && is_bindable_uri(uri)
                && !is_reserved
                && !prefixes.is_bound(prefix)
            {
                prefixes.push_binding(Namespace { id, uri }, prefix);
            }
        }
        prefixes.source_count = prefixes.bindings.len();
        for &id in usual {
            let is_usual =
                prefixes.find_or_bind(Namespace::from_id(id), id.prefix()) == Some(id.prefix());
            prefixes.usual_ids |= u64::from(is_usual) << id as u32;
        }
        prefixes
    }

    #[inline(always)]
    pub fn has_usual_prefix(&self, id: NamespaceId) -> bool {
        self.usual_ids & 1 << id as u32 != 0
    }

    pub fn set_frozen(&mut self, is_frozen: bool) {
        self.is_frozen = is_frozen;
    }

    /// Returns the number of bindings, which identifies the start of a scope.
    pub fn get_binding_count(&self) -> usize {
        self.bindings.len()
    }

    /// Inserts at `offset`, inside a start tag in `out`, the declarations of the bindings from `first_index` on.
    #[inline]
    pub fn insert_declarations(&self, out: &mut String, offset: usize, first_index: usize) {
        if first_index < self.bindings.len() {
            let mut declarations = String::with_capacity(1000);
            for binding in &self.bindings[first_index..] {
                xml::attribute(
                    &mut declarations,
                    ("xmlns", self.get_prefix(binding)),
                    self.get_namespace(binding).uri,
                );
            }
            out.insert_str(offset, &declarations);
        }
    }

    /// As `insert_declarations`, and removes those bindings.
    #[inline]
    pub fn close_scope(&mut self, out: &mut String, offset: usize, first_index: usize) {
        self.insert_declarations(out, offset, first_index);
        if let Some(first) = self.bindings.get(first_index) {
            self.text.truncate(first.prefix.start);
        }
        self.bindings.truncate(first_index);
        self.names.invalidate_spellings();
    }

    /// Returns a prefix for `namespace`, which is `preferred` if possible. Returns `None` if it can bind no more.
    #[inline]
    pub fn find_or_bind(&mut self, namespace: Namespace<'_>, preferred: &str) -> Option<&str> {
        let index = self
            .find_index(namespace, preferred)
            .or_else(|| self.bind(namespace, preferred))?;
        Some(self.get_prefix(&self.bindings[index]))
    }

    /// Whether `namespace` has no second prefix.
    pub fn is_bound_once(&self, namespace: Namespace<'_>) -> bool {
        self.find_indexes(namespace).nth(1).is_none()
    }

    fn find_index(&self, namespace: Namespace<'_>, preferred: &str) -> Option<usize> {
        let has_prefix = |index: &usize| self.get_prefix(&self.bindings[*index]) == preferred;
        self.find_indexes(namespace)
            .find(has_prefix)
            .or_else(|| self.find_indexes(namespace).next())
    }

    fn find_indexes(&self, namespace: Namespace<'_>) -> impl Iterator<Item = usize> {
        let is_match = move |binding: &Binding| {
            binding.id == namespace.id && self.get_namespace(binding) == namespace
        };
        (0..self.bindings.len()).filter(move |index| is_match(&self.bindings[*index]))
    }

    fn get_prefix(&self, binding: &Binding) -> &str {
        &self.text[binding.prefix.clone()]
    }

    fn get_namespace(&self, binding: &Binding) -> Namespace<'_> {
        Namespace {
            id: binding.id,
            uri: &self.text[binding.uri.clone()],
        }
    }

    fn is_bound(&self, prefix: &str) -> bool {
        self.bindings.iter().any(|binding| {
            binding.prefix.len() == prefix.len() && self.get_prefix(binding) == prefix
        })
    }

    fn bind(&mut self, namespace: Namespace<'_>, preferred: &str) -> Option<usize> {
        if self.is_frozen || self.bindings.len() >= self.source_count + MAX_ADDED_PREFIXES {
            return None;
        }
        let usual = namespace.id.map_or("", NamespaceId::prefix);
        let prefix = [preferred, usual]
            .into_iter()
            .map(Cow::from)
            .chain((1..).map(|number| format!("ns{number}").into()))
            .find(|prefix| is_bindable_prefix(prefix) && !self.is_bound(prefix))?;
        self.push_binding(namespace, &prefix);
        Some(self.bindings.len() - 1)
    }

    fn push_binding(&mut self, namespace: Namespace<'_>, prefix: &str) {
        let [prefix, uri] = [prefix, namespace.uri].map(|part| {
            self.text.push_str(part);
            self.text.len() - part.len()..self.text.len()
        });
        self.bindings.push(Binding {
            id: namespace.id,
            prefix,
            uri,
        });
    }
}
