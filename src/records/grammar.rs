//! Finds the definition of an element's name.

use super::definitions::scope::{CONTAINER, DOCUMENT, IN_ATOM, ITEM, RECORD, ROOT};
use super::definitions::{DEFINITIONS, ElementDef, find_candidates};
use super::projection::Projection;
use crate::model::FieldSet;
use crate::model::namespace::NamespaceId;
use crate::xml::{ElementRule, Grammar, Name, Role, Scope};

const RECORD_NAMES: &[&str] = &["item", "entry"];
const ROOT_NAMES: &[&str] = &["rss", "feed", "RDF"];

/// The vocabularies of feeds.
#[derive(Default)]
pub struct FeedGrammar {
    /// The part of each item that is built, if it is not all of it.
    projection: Option<Projection>,
}

impl FeedGrammar {
    pub(super) fn new(projection: Option<Projection>) -> Self {
        Self { projection }
    }
}

impl Grammar for FeedGrammar {
    fn find_root_rule(&self, name: Name<'_>) -> Option<ElementRule> {
        let tables = [NamespaceId::None, NamespaceId::Atom, NamespaceId::Rdf];
        if let Some(rule) = tables
            .into_iter()
            .find_map(|table| find_in_table(table, DOCUMENT, name.local))
        {
            return Some(rule);
        }
        let is_atom = name.namespace == Some(NamespaceId::Atom) || !name.has_prefix();
        let entry = find_in_table(NamespaceId::Atom, CONTAINER, name.local).filter(|_| is_atom)?;
        Some(ElementRule {
            scope: CONTAINER | IN_ATOM,
            ..entry
        })
    }

    fn find_rule(&self, scope: Scope, name: Name<'_>) -> ElementRule {
        if scope == 0 {
            return ElementRule::UNKNOWN;
        }
        let rule = find_known_rule(scope, name).unwrap_or(ElementRule::UNKNOWN);
        let is_excluded = |projection: &Projection| {
            let fields = get_definition(rule.definition)
                .map_or(FieldSet::EMPTY, |definition| definition.fields);
            !fields.intersects(projection.fields())
                && !projection.includes_extension(name.namespace, name.qualified)
        };
        if scope & ITEM != 0 && self.projection.as_ref().is_some_and(is_excluded) {
            return ElementRule {
                definition: ElementRule::SKIPPED,
                ..rule
            };
        }
        rule
    }

    fn find_misplaced_rule(&self, scope: Scope, local_name: &str) -> Option<ElementRule> {
        find_in_table(get_dialect(scope), scope & (ROOT | CONTAINER), local_name).or_else(|| {
            let rule = find_in_table(get_dialect(!scope), ROOT | CONTAINER, local_name)?;
            Some(ElementRule {
                is_foreign_dialect: true,
                ..rule
            })
        })
    }

    fn record_names(&self) -> &'static [&'static str] {
        RECORD_NAMES
    }

    fn root_names(&self) -> &'static [&'static str] {
        ROOT_NAMES
    }

    fn channel_names(&self) -> &'static [&'static str] {
        &["channel"]
    }

    fn has_projection(&self) -> bool {
        self.projection.is_some()
    }

    fn describe_roots(&self) -> &'static str {
        "<rss>, <feed> or <rdf:RDF>"
    }
}

#[inline]
pub(super) fn get_definition(index: u8) -> Option<&'static ElementDef> {
    DEFINITIONS.get(usize::from(index))
}

/// Returns the table of the format that `scope` is in. `!scope` gives the other format's.
#[inline]
fn get_dialect(scope: Scope) -> NamespaceId {
    if scope & IN_ATOM == 0 {
        NamespaceId::None
    } else {
        NamespaceId::Atom
    }
}

#[inline(always)]
fn find_known_rule(scope: Scope, name: Name<'_>) -> Option<ElementRule> {
    if name.is_native
        && let Some(definition) = find_exact_definition(get_dialect(scope), scope, name.local)
    {
        return Some(build_rule(definition, scope));
    }
    find_foreign_rule(scope, name)
}

/// Looks up a name that is not exactly that of an element of the document's own format.
fn find_foreign_rule(scope: Scope, name: Name<'_>) -> Option<ElementRule> {
    if name.is_native
        && let Some(rule) = find_in_table(get_dialect(scope), scope, name.local)
    {
        return Some(rule);
    }
    if let Some(rule) = find_by_namespace(scope, name) {
        return Some(rule);
    }
    if !name.is_native && name.namespace != Some(NamespaceId::None) {
        return None;
    }
    // Many feeds use a field of the other format without its namespace.
    let rule = find_in_table(get_dialect(!scope), scope & (RECORD | IN_ATOM), name.local)?;
    (!rule.is_miscased
        && !get_definition(rule.definition)?
            .fields
            .intersects(FieldSet::SOURCE))
    .then_some(rule)
}

#[inline]
fn find_by_namespace(scope: Scope, name: Name<'_>) -> Option<ElementRule> {
    let table = match name.namespace? {
        NamespaceId::None if name.is_native => return None,
        NamespaceId::None => {
            // In Atom, a field in no namespace has left Atom's. As in RSS, it must then be spelt exactly.
            let rule = find_in_table(get_dialect(scope), scope, name.local)?;
            let is_foreign_dialect =
                scope & IN_ATOM != 0 && scope & RECORD != 0 && rule.role.is_field();
            return (!is_foreign_dialect || !rule.is_miscased).then_some(ElementRule {
                is_foreign_dialect,
                ..rule
            });
        }
        NamespaceId::Rss10 | NamespaceId::Rss11 | NamespaceId::Rss090 => NamespaceId::None,
        NamespaceId::Atom03 => NamespaceId::Atom,
        table => table,
    };
    find_in_table(table, scope, name.local)
}

/// A definition whose name is exactly `name` wins over one in another letter case.
#[inline]
fn find_in_table(table: NamespaceId, scope: Scope, name: &str) -> Option<ElementRule> {
    if let Some(definition) = find_exact_definition(table, scope, name) {
        return Some(build_rule(definition, scope));
    }
    let definition = find_candidates(table, name).find(|definition| {
        definition.parents & scope != 0 && definition.name.eq_ignore_ascii_case(name)
    })?;
    Some(ElementRule {
        is_miscased: true,
        ..build_rule(definition, scope)
    })
}

#[inline(always)]
fn find_exact_definition(
    table: NamespaceId,
    scope: Scope,
    name: &str,
) -> Option<&'static ElementDef> {
    find_candidates(table, name)
        .find(|definition| definition.parents & scope != 0 && definition.name == name)
}

#[inline(always)]
fn build_rule(definition: &ElementDef, scope: Scope) -> ElementRule {
    let is_format = matches!(definition.namespace, NamespaceId::None | NamespaceId::Atom);
    // What is inside an item or a channel is in that element's format.
    let sets_format = is_format && matches!(definition.role, Role::Container | Role::Record);
    let child_dialect = if sets_format {
        definition.namespace
    } else {
        get_dialect(scope)
    };
    let has_atom_children = child_dialect == NamespaceId::Atom && definition.child_scope != 0;
    ElementRule {
        role: definition.role,
        scope: definition.child_scope | if has_atom_children { IN_ATOM } else { 0 },
        definition: definition.index(),
        is_foreign_dialect: is_format && definition.namespace != child_dialect,
        is_miscased: false,
    }
}

/// Returns the fields that an element could fill as a child of an item, or else of a channel.
#[cfg(any(feature = "serde", feature = "write"))]
pub fn lookup_fields(
    is_atom_document: bool,
    is_item: bool,
    namespace: Option<NamespaceId>,
    qualified_name: &str,
) -> FieldSet {
    let parent = if is_item {
        ITEM
    } else {
        super::definitions::scope::CHANNEL
    };
    lookup_definition(is_atom_document, parent, namespace, qualified_name)
        .map_or(FieldSet::EMPTY, |definition| definition.fields)
}

/// Whether an element is an item as a child of a channel, whatever it holds.
#[cfg(feature = "write")]
pub fn is_item_element(
    is_atom_document: bool,
    namespace: Option<NamespaceId>,
    qualified_name: &str,
) -> bool {
    lookup_definition(is_atom_document, CONTAINER, namespace, qualified_name)
        .is_some_and(|definition| definition.role == Role::Record)
}

#[cfg(any(feature = "serde", feature = "write"))]
fn lookup_definition(
    is_atom_document: bool,
    parent: Scope,
    namespace: Option<NamespaceId>,
    qualified_name: &str,
) -> Option<&'static ElementDef> {
    let scope = parent | if is_atom_document { IN_ATOM } else { 0 };
    let name = Name {
        qualified: qualified_name,
        local: crate::model::namespace::split_name(qualified_name).1,
        namespace,
        is_native: namespace == Some(get_dialect(scope)),
    };
    get_definition(find_known_rule(scope, name)?.definition)
}

/// Whether an element with this name may be read as an item, a channel or a root.
#[cfg(feature = "write")]
pub fn is_structural_name(local_name: &str) -> bool {
    [RECORD_NAMES, ROOT_NAMES, &["items", "channel"]]
        .iter()
        .any(|names| crate::value::is_one_of(local_name, names))
}
