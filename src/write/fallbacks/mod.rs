//! Decides what becomes of each extension that a reader could take for a field, so that the output reads back as the record.
//!
//! | The field is | The element | It is |
//! |---|---|---|
//! | empty | has a value, and was not added by the caller | removed |
//! | set | supplied it, and now differs | given the field's value, or removed |
//! | set | was outranked | left as it is |
//! | either | would be taken for the target format's own element | moved to the foreign namespace |

mod patch;
mod people;

use self::patch::build_patch;
use super::rdf;
use super::stored_element::Patches;
use crate::derived::supply::{Candidate, Lists, Record, Value, get_namespace_id, visit_candidates};
use crate::model::namespace::NamespaceId;
use crate::model::{Extension, FieldSet, Format, Origin};
use crate::records::{is_item_element, is_structural_name, lookup_fields};
use crate::value::is_one_of;

/// The single-valued fields that some format has no element for, so that a fallback may be their only copy.
const FALLBACK_ONLY_FIELDS: FieldSet = FieldSet::ID
    .union(FieldSet::PUBLISHED)
    .union(FieldSet::UPDATED)
    .union(FieldSet::DURATION)
    .union(FieldSet::IMAGE)
    .union(FieldSet::COPYRIGHT)
    .union(FieldSet::LANGUAGE);

/// What an XML output format has of its own.
pub struct Dialect {
    /// The default namespace.
    pub namespace: NamespaceId,
    /// Whether an element with this namespace and local name, in an item or else a channel, is one that the format writes from a field.
    pub is_core_element: fn(NamespaceId, &str, bool) -> bool,
}

impl Dialect {
    pub fn is_atom(&self) -> bool {
        self.namespace == NamespaceId::Atom
    }
}

/// The decisions for one record.
pub struct Fallbacks<'a> {
    record: Record<'a>,
    dialect: &'static Dialect,
    source_format: Format,
    lists: Lists<'a>,
    patches: Patches,
    /// The fields that have had a candidate with a value.
    seen_fields: FieldSet,
    /// The fields that a reader will get from the extensions as they are written.
    covered_fields: FieldSet,
    /// The fields that have an element in the target's own namespace which could not be read.
    unread_fields: FieldSet,
    /// The candidates for the authors and contributors that will be written.
    people: Vec<Candidate<'a>>,
    /// The first candidate for the authors, if its text is the only author's name. It precedes `people`.
    sole_author: Option<Candidate<'a>>,
    has_outranking_image: bool,
}

impl<'a> Fallbacks<'a> {
    #[inline]
    pub fn new(record: Record<'a>, dialect: &'static Dialect, source_format: Format) -> Self {
        Self {
            record,
            dialect,
            source_format,
            lists: record.get_lists(),
            patches: Patches::new(),
            seen_fields: FieldSet::EMPTY,
            covered_fields: FieldSet::EMPTY,
            unread_fields: FieldSet::EMPTY,
            people: Vec::new(),
            sole_author: None,
            has_outranking_image: false,
        }
    }

    pub fn get_patches(&self) -> &Patches {
        &self.patches
    }

    /// Whether the extensions already give a reader the value of the single-valued `field`.
    pub fn covers(&self, field: FieldSet) -> bool {
        self.covered_fields.intersects(field)
    }

    pub fn add_covered_fields(&mut self, fields: FieldSet) {
        self.covered_fields = self.covered_fields.union(fields);
    }

    /// Whether an unreadable element of the target format will stand where one for `fields` is required.
    pub fn has_unread(&self, fields: FieldSet) -> bool {
        self.unread_fields.intersects(fields)
    }

    /// Decides on a top-level element that can fill `fields`. Unless `follows_fields`, its value is not compared with the record's.
    #[inline(always)]
    pub fn add_element(
        &mut self,
        element: Extension<'a>,
        namespace: Option<NamespaceId>,
        fields: FieldSet,
        follows_fields: bool,
    ) {
        let is_inert = fields == FieldSet::EMPTY
            && self.record.as_item().is_some()
            && !self.source_format.is_rdf()
            && !is_obsolete(namespace)
            && !has_supplied(element);
        if !is_inert {
            self.add_significant_element(element, namespace, fields, follows_fields);
        }
    }

    fn add_significant_element(
        &mut self,
        element: Extension<'a>,
        namespace: Option<NamespaceId>,
        fields: FieldSet,
        follows_fields: bool,
    ) {
        let namespace = if namespace == Some(NamespaceId::None) {
            get_namespace_id(element)
        } else {
            namespace
        };
        if self.source_format.is_rdf()
            && let Some(mut patch) = rdf::adapt_element(element, fields)
        {
            // A foreign element is no fallback, but would still show a value that has been edited.
            visit_candidates(element, element.supplied_fields(), &mut |candidate| {
                let matches = || {
                    candidate
                        .get_value(self.record)
                        .is_some_and(|value| value.matches(element))
                };
                patch.is_removed |= !candidate.is_listed(&self.lists).unwrap_or_else(matches);
            });
            self.patches.insert(element.index(), patch);
            return;
        }
        // It supplied a field in the source's format, and would not in this one, or only from outside any namespace.
        let is_former_supplier = has_supplied(element)
            && (fields == FieldSet::EMPTY
                || self.dialect.is_atom()
                    && self.source_format.is_rss()
                    && namespace == Some(NamespaceId::None));

        if is_former_supplier || self.is_misleading(element, namespace, fields) {
            return self.retire_element(element, fields);
        }
        let Some(namespace) = namespace.filter(|_| fields != FieldSet::EMPTY) else {
            return;
        };
        if matches!(
            namespace,
            NamespaceId::None | NamespaceId::Atom | NamespaceId::Content
        ) && (self.dialect.is_core_element)(
            namespace,
            element.name(),
            self.record.as_item().is_some(),
        ) {
            self.add_core_element(element, namespace, fields);
        } else if follows_fields {
            let covered_before = self.covered_fields;
            visit_candidates(element, fields, &mut |candidate| {
                self.add_candidate(candidate, element)
            });
            if self
                .patches
                .get(&element.index())
                .is_some_and(|patch| patch.is_removed)
            {
                self.covered_fields = covered_before;
            }
        }
    }

    /// Whether `element` is in an obsolete format's namespace, or would be read as an item or a container of items.
    #[inline]
    fn is_misleading(
        &self,
        element: Extension<'_>,
        namespace: Option<NamespaceId>,
        fields: FieldSet,
    ) -> bool {
        let is_in_item = self.record.as_item().is_some();
        if is_obsolete(namespace)
            || !is_in_item && is_item_element(self.dialect.is_atom(), namespace, element.name())
        {
            return true;
        } else if is_in_item
            || !element.prefix().is_empty() && namespace != Some(self.dialect.namespace)
        {
            return false;
        }
        let is_field = |child: Extension<'_>| {
            let namespace = if child.prefix().is_empty() {
                Some(self.dialect.namespace)
            } else {
                child.node().namespace
            };
            let name = child.node().name;
            is_structural_name(name)
                || [true, false].into_iter().any(|is_item| {
                    lookup_fields(self.dialect.is_atom(), is_item, namespace, name)
                        != FieldSet::EMPTY
                })
        };
        let is_record = |element: Extension<'_>| {
            is_structural_name(element.name()) && element.children().any(is_field)
        };
        let own_names: &[&str] = if self.dialect.is_atom() {
            &["entry"]
        } else {
            &["item", "items"]
        };
        is_record(element)
            || [Some(self.dialect.namespace), Some(NamespaceId::None)].contains(&namespace)
                && is_one_of(element.name(), own_names)
            || fields == FieldSet::EMPTY && element.descendants().any(is_record)
    }

    /// Takes `element` out of its namespace, or removes it if the writer writes its value from the field.
    fn retire_element(&mut self, element: Extension<'a>, fields: FieldSet) {
        let mut is_redundant = has_supplied(element);
        visit_candidates(element, fields, &mut |candidate| {
            is_redundant |= match candidate.get_value(self.record) {
                Some(value) => value.matches(element),
                None => self.is_cleared(candidate),
            };
        });
        let patch = self.patches.entry(element.index()).or_default();
        patch.is_removed = is_redundant;
        patch.is_foreign = true;
    }

    /// Whether the empty field of `candidate` would have been filled by it when the record was parsed.
    fn is_cleared(&self, candidate: Candidate<'_>) -> bool {
        let source_fields = || {
            self.record
                .lookup_fields(self.source_format.is_atom(), candidate.element)
        };
        !is_added(candidate.element)
            && candidate.has_value()
            && source_fields().intersects(candidate.field)
    }

    /// Decides on an element that has the name of one which the format writes from a field.
    fn add_core_element(
        &mut self,
        element: Extension<'a>,
        namespace: NamespaceId,
        fields: FieldSet,
    ) {
        if is_added(element)
            && element.is(NamespaceId::Atom, "link")
            && element.attribute("rel").is_some()
        {
            return;
        } else if element.origin() != Origin::Unread {
            return self.retire_element(element, fields);
        }
        visit_candidates(element, fields, &mut |candidate| {
            let is_superseded = match candidate.get_value(self.record) {
                None => candidate.has_value(),
                // A format allows one of these, and the unreadable one is no repeat.
                Some(Value::Date(_)) => !candidate.has_value(),
                Some(Value::Body(..)) => {
                    candidate.field == FieldSet::CONTENT && !candidate.has_value()
                }
                Some(_) => false,
            };
            if is_superseded {
                self.patches.entry(element.index()).or_default().is_removed = true;
            } else if namespace == self.dialect.namespace {
                self.unread_fields = self.unread_fields.union(candidate.field);
            }
        });
    }

    /// Decides on a fallback, which is `top_element` or one of its descendants.
    fn add_candidate(&mut self, candidate: Candidate<'a>, top_element: Extension<'a>) {
        let Candidate { element, field } = candidate;
        let Some(value) = candidate.get_value(self.record) else {
            if is_added(top_element) || !candidate.has_value() {
                return;
            } else if candidate.is_in_module() || self.is_cleared(candidate) {
                return self.remove_candidate(candidate, top_element);
            }
            self.patches.entry(element.index()).or_default().is_foreign = true;
            return;
        };
        // In RSS, an item's first `<image>` outranks every element that the writer has for the field.
        let is_outranking = field == FieldSet::IMAGE
            && !self.dialect.is_atom()
            && self.record.as_item().is_some()
            && !candidate.is_in_module()
            && candidate.has_value()
            && !std::mem::replace(&mut self.has_outranking_image, true);
        let is_supplier = is_outranking || element.supplied_fields().intersects(field);
        match field {
            FieldSet::AUTHORS | FieldSet::CONTRIBUTORS => self.add_person(candidate, is_supplier),
            FieldSet::CATEGORIES | FieldSet::ENCLOSURES
                if is_supplier && candidate.is_listed(&self.lists) == Some(false) =>
            {
                self.remove_candidate(candidate, top_element);
            }
            FieldSet::CATEGORIES | FieldSet::ENCLOSURES => {}
            _ if is_supplier => self.add_supplier(candidate, value, top_element),
            _ if field.intersects(FALLBACK_ONLY_FIELDS.difference(self.seen_fields))
                && !element.is(NamespaceId::Media, "content") =>
            {
                self.add_first_candidate(candidate, value, top_element);
            }
            _ => {}
        }
    }

    /// Decides on the first fallback of a field that another element supplied, or that the caller set.
    fn add_first_candidate(
        &mut self,
        candidate: Candidate<'a>,
        value: Value<'_>,
        top_element: Extension<'a>,
    ) {
        let is_item = self.record.as_item().is_some();
        // A feed has one `itunes:duration`, and a `dc:language` outranks the `xml:lang` that the writer would use.
        let is_sole_source = candidate.field == FieldSet::DURATION
            || candidate.field == FieldSet::LANGUAGE
                && (is_item || self.dialect.is_atom())
                && candidate.has_value();
        if is_sole_source && (candidate.has_value() || !self.covers(candidate.field)) {
            return self.add_supplier(candidate, value, top_element);
        } else if !candidate.has_value() {
            return;
        }
        self.seen_fields = self.seen_fields.union(candidate.field);
        if candidate.field != FieldSet::ID
            && !is_json_member(candidate.element)
            && value.matches(candidate.element)
        {
            self.add_covered_fields(candidate.field);
        }
    }

    fn add_supplier(
        &mut self,
        candidate: Candidate<'a>,
        value: Value<'_>,
        top_element: Extension<'a>,
    ) {
        if !value.matches(candidate.element) {
            let Some(patch) = build_patch(candidate, value) else {
                return self.remove_candidate(candidate, top_element);
            };
            self.patches.insert(candidate.element.index(), patch);
        }
        self.seen_fields = self.seen_fields.union(candidate.field);
        if !is_json_member(candidate.element) {
            self.add_covered_fields(candidate.field);
        }
    }

    fn remove_candidate(&mut self, candidate: Candidate<'_>, top_element: Extension<'_>) {
        // The files in a `media:group` are versions of one enclosure.
        let element = if candidate.field == FieldSet::ENCLOSURES {
            top_element
        } else {
            candidate.element
        };
        let patch = self.patches.entry(element.index()).or_default();
        match candidate.field {
            FieldSet::DURATION if element.is(NamespaceId::Media, "content") => {
                patch.attributes.push(("duration", None))
            }
            _ => patch.is_removed = true,
        }
    }
}

/// Whether the caller added `element`, and not the parser.
pub fn is_added(element: Extension<'_>) -> bool {
    element.supplied_fields().intersects(FieldSet::ADDED)
}

#[inline]
fn is_obsolete(namespace: Option<NamespaceId>) -> bool {
    use NamespaceId::{Atom03, Rss10, Rss11, Rss090};
    matches!(namespace, Some(Atom03 | Rss090 | Rss10 | Rss11))
}

#[inline]
fn has_supplied(element: Extension<'_>) -> bool {
    element.supplied_fields().difference(FieldSet::ADDED) != FieldSet::EMPTY
}

fn is_json_member(element: Extension<'_>) -> bool {
    element.node().namespace == Some(NamespaceId::JsonFeed)
}
