//! Compiles the tables into a hash index of rows, and their constraints into bit masks.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::profile::Profile;
use super::rule::Rule;
use super::schema::{Check, ConstraintKind, Coverage, ElementDef, Occurs, Parents, Table};
use super::source::Element;
use super::tables::{self, parents::ATOM_PARENTS};
use crate::model::namespace::NamespaceId;

const BUCKET_COUNT: usize = 1024;

/// A set of element names, by their [`Row::name_id`].
#[derive(Clone, Copy, Default)]
pub struct NameSet([u64; 6]);

impl NameSet {
    /// Adds `name_id`, and returns whether it is new.
    #[inline]
    pub fn insert(&mut self, name_id: usize) -> bool {
        let word = &mut self.0[name_id / 64];
        let bit = 1 << (name_id % 64);
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    #[inline]
    fn contains(&self, name_id: usize) -> bool {
        self.0[name_id / 64] & 1 << (name_id % 64) != 0
    }
}

pub struct Row {
    pub definition: &'static ElementDef,
    pub coverage: Coverage,
    /// The same for all rows that have the same prefix, name and selector suffix.
    pub name_id: usize,
    namespace: NamespaceId,
}

impl Row {
    #[inline]
    fn has_name(&self, namespace: NamespaceId, name: &str) -> bool {
        self.namespace == namespace && self.definition.name == name
    }
}

/// A constraint for one kind of parent.
pub struct Condition {
    pub rule: Rule,
    /// The part of the message that follows the parent's name.
    pub message: String,
    kind: ConstraintKind,
    name_ids: Vec<usize>,
}

impl Condition {
    #[inline]
    pub fn is_met(&self, children: &NameSet) -> bool {
        let mut name_ids = self.name_ids.iter();
        match self.kind {
            ConstraintKind::AtLeastOne => name_ids.any(|id| children.contains(*id)),
            ConstraintKind::NotAll => !name_ids.all(|id| children.contains(*id)),
            ConstraintKind::FirstImpliesSecond => {
                !children.contains(self.name_ids[0]) || children.contains(self.name_ids[1])
            }
        }
    }
}

pub struct Index {
    buckets: Vec<Vec<Row>>,
    /// By the bit index of the parent.
    conditions: [Vec<Condition>; Parents::BITS as usize],
    tables: [Option<&'static Table>; NamespaceId::COUNT],
    item_checks: Vec<Check>,
}

impl Index {
    pub fn for_profile(profile: Option<Profile>) -> &'static Self {
        static BASE: LazyLock<Index> = LazyLock::new(|| Index::build(&[]));
        static PODCAST: LazyLock<Index> = LazyLock::new(|| Index::build(tables::PODCAST_PROFILE));
        static MERCHANT: LazyLock<Index> = LazyLock::new(|| Index::build(tables::MERCHANT_PROFILE));
        match profile {
            None => &BASE,
            Some(Profile::Podcast) => &PODCAST,
            Some(Profile::Merchant) => &MERCHANT,
        }
    }

    /// Returns the row that applies to `element` as a child of `parent`.
    #[inline]
    pub fn find_row(
        &self,
        parent: Parents,
        namespace: NamespaceId,
        element: Element<'_>,
    ) -> Option<&Row> {
        let name = element.local_name();
        self.buckets[hash_name(namespace, name)].iter().find(|row| {
            let definition = row.definition;
            definition.parents & parent != 0
                && row.has_name(namespace, name)
                && definition
                    .selector
                    .is_none_or(|selector| (selector.matches)(element))
        })
    }

    /// Whether a name has a row for any parent.
    pub fn is_defined(&self, namespace: NamespaceId, name: &str) -> bool {
        let bucket = &self.buckets[hash_name(namespace, name)];
        bucket.iter().any(|row| row.has_name(namespace, name))
    }

    pub fn find_table(&self, namespace: NamespaceId) -> Option<&'static Table> {
        self.tables[namespace as usize]
    }

    pub fn item_checks(&self) -> &[Check] {
        &self.item_checks
    }

    /// Returns the conditions on the children of `parent`, which has at most one bit.
    pub fn get_conditions(&self, parent: Parents) -> &[Condition] {
        let conditions = self.conditions.get(parent.trailing_zeros() as usize);
        conditions.map_or(&[], Vec::as_slice)
    }

    /// A profile's rows and constraints come first, and so take precedence.
    fn build(profile_tables: &'static [&'static Table]) -> Self {
        let mut index = Self {
            buckets: (0..BUCKET_COUNT).map(|_| Vec::new()).collect(),
            conditions: std::array::from_fn(|_| Vec::new()),
            tables: [None; NamespaceId::COUNT],
            item_checks: Vec::new(),
        };
        let all_tables = || profile_tables.iter().chain(tables::SPECIFICATIONS);
        let mut name_ids = HashMap::new();
        for table in all_tables() {
            index.tables[table.namespace as usize] = Some(table);
            index.item_checks.extend(table.item_check);
            for definition in table.elements {
                let next_id = name_ids.len();
                let name = format_name(table, definition);
                index.buckets[hash_name(table.namespace, definition.name)].push(Row {
                    definition,
                    coverage: table.coverage,
                    name_id: *name_ids.entry(name).or_insert(next_id),
                    namespace: table.namespace,
                });
            }
        }
        assert!(
            name_ids.len() <= 8 * size_of::<NameSet>(),
            "a NameSet has a bit for every name"
        );
        for table in all_tables() {
            index.add_table_conditions(table, &name_ids);
        }
        index
    }

    fn add_table_conditions(&mut self, table: &Table, name_ids: &HashMap<String, usize>) {
        let mut add_condition = |parents: Parents, kind, names: &[&str], rule| {
            let ids: Vec<usize> = names.iter().map(|name| name_ids[*name]).collect();
            for bit_index in (0..Parents::BITS as usize).filter(|bit| parents >> bit & 1 != 0) {
                let conditions = &mut self.conditions[bit_index];
                // An earlier condition on the same first name is a profile's, and replaces this one.
                let is_replaced = kind == ConstraintKind::AtLeastOne
                    && conditions
                        .iter()
                        .any(|earlier| earlier.kind == kind && earlier.name_ids[0] == ids[0]);
                if !is_replaced {
                    conditions.push(Condition {
                        rule,
                        message: format_message(1 << bit_index, kind, names, rule),
                        kind,
                        name_ids: ids.clone(),
                    });
                }
            }
        };
        for definition in table.elements {
            let rule = match definition.occurs {
                Occurs::Required | Occurs::AtLeastOnce => Rule::MissingElement,
                Occurs::Recommended => Rule::MissingRecommended,
                Occurs::Optional | Occurs::PreferablyOnce | Occurs::Repeated => continue,
            };
            let name = format_name(table, definition);
            add_condition(
                definition.parents,
                ConstraintKind::AtLeastOne,
                &[&name],
                rule,
            );
        }
        for constraint in table.constraints {
            add_condition(
                constraint.parents,
                constraint.kind,
                constraint.names,
                constraint.rule,
            );
        }
    }
}

#[inline]
fn hash_name(namespace: NamespaceId, name: &str) -> usize {
    let first = usize::from(name.bytes().next().unwrap_or(0));
    let last = usize::from(name.bytes().next_back().unwrap_or(0));
    (namespace as usize * 157 + name.len() * 61 + first * 23 + last) % BUCKET_COUNT
}

fn format_name(table: &Table, definition: &ElementDef) -> String {
    let suffix = definition.selector.map_or("", |selector| selector.suffix);
    [table.prefix, definition.name, suffix].concat()
}

fn format_message(parent: Parents, kind: ConstraintKind, names: &[&str], rule: Rule) -> String {
    let default_prefix = if parent & ATOM_PARENTS == 0 {
        ""
    } else {
        "atom:"
    };
    let tags: Vec<String> = names
        .iter()
        .map(|name| format!("<{}>", name.trim_prefix(default_prefix)))
        .collect();
    let obligation = rule.describe_obligation();
    match kind {
        ConstraintKind::AtLeastOne => format!("has no {}, which {obligation}", tags.join(" or ")),
        ConstraintKind::NotAll => format!("has both {}; expected only one", tags.join(" and ")),
        ConstraintKind::FirstImpliesSecond => {
            format!("has no {}, which {obligation} with {}", tags[1], tags[0])
        }
    }
}
