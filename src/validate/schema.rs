//! The types that the rule tables are written in.

use super::checker::{Checker, Node};
use super::rule::Rule;
use super::source::Element;
use super::value::ValueType;
use crate::model::namespace::NamespaceId;

/// A set of parent elements, with one bit for each kind of element that has children.
pub type Parents = u64;

/// A rule that relates several values, and so is a function.
pub type Check = fn(&Node<'_>, &mut Checker);

/// The rules of one namespace.
pub struct Table {
    pub namespace: NamespaceId,
    /// The prefix by which messages and constraints name its elements, with the colon.
    pub prefix: &'static str,
    pub coverage: Coverage,
    /// For each element, the first row that matches applies.
    pub elements: &'static [ElementDef],
    /// The attributes in this namespace, which any element may have. If it is empty, none is checked.
    pub attributes: &'static [AttributeDef],
    pub constraints: &'static [Constraint],
    /// A rule for each item or entry, whatever its format.
    pub item_check: Option<Check>,
}

impl Table {
    pub const fn new(
        namespace: NamespaceId,
        prefix: &'static str,
        elements: &'static [ElementDef],
    ) -> Self {
        Self {
            namespace,
            prefix,
            coverage: Coverage::Complete,
            elements,
            attributes: &[],
            constraints: &[],
            item_check: None,
        }
    }
}

/// What follows for a name that has no row in a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    /// The name is an error.
    Complete,
    /// The specification is still being extended, so the name is a warning.
    Evolving,
    /// The table lists only some elements, so the name is ignored.
    Partial,
}

/// One row of a table.
#[derive(Clone, Copy)]
pub struct ElementDef {
    pub parents: Parents,
    pub name: &'static str,
    pub occurs: Occurs,
    pub content: Content,
    pub attributes: &'static [AttributeDef],
    pub selector: Option<Selector>,
    pub unique_key: Option<UniqueKey>,
    pub check: Option<Check>,
}

/// How often an element may occur in one parent.
#[derive(Clone, Copy, PartialEq)]
pub enum Occurs {
    Required,
    /// At most once, with a warning if it is missing.
    Recommended,
    Optional,
    /// Any number of times, with a warning if it is repeated.
    PreferablyOnce,
    Repeated,
    AtLeastOnce,
}

#[derive(Clone, Copy)]
pub enum Content {
    /// Text, of which leading and trailing whitespace is ignored.
    Text(ValueType),
    /// Text, of which all whitespace is part of the value.
    Exact(ValueType),
    /// The elements whose rows have this bit among their parents, and no text.
    Children(Parents),
    Empty,
    /// Anything, unless the row's check restricts it.
    Any,
}

/// Restricts a row to some elements of its name.
#[derive(Clone, Copy)]
pub struct Selector {
    /// What follows the name in messages and constraints, such as ` rel="self"`.
    pub suffix: &'static str,
    pub matches: fn(Element<'_>) -> bool,
}

/// A value that must differ among the siblings that have one row.
#[derive(Clone, Copy)]
pub struct UniqueKey {
    pub description: &'static str,
    pub compute: fn(Element<'_>) -> u64,
}

pub const fn define_element(
    parents: Parents,
    name: &'static str,
    occurs: Occurs,
    content: Content,
) -> ElementDef {
    ElementDef {
        parents,
        name,
        occurs,
        content,
        attributes: &[],
        selector: None,
        unique_key: None,
        check: None,
    }
}

impl ElementDef {
    pub const fn with_attributes(mut self, attributes: &'static [AttributeDef]) -> Self {
        self.attributes = attributes;
        self
    }

    pub const fn with_selector(
        mut self,
        suffix: &'static str,
        matches: fn(Element<'_>) -> bool,
    ) -> Self {
        self.selector = Some(Selector { suffix, matches });
        self
    }

    pub const fn with_unique_key(
        mut self,
        description: &'static str,
        compute: fn(Element<'_>) -> u64,
    ) -> Self {
        self.unique_key = Some(UniqueKey {
            description,
            compute,
        });
        self
    }

    pub const fn with_check(mut self, check: Check) -> Self {
        self.check = Some(check);
        self
    }
}

#[derive(Clone, Copy)]
pub struct AttributeDef {
    pub namespace: NamespaceId,
    pub name: &'static str,
    pub is_required: bool,
    pub value_type: ValueType,
}

pub const fn allow_attribute(name: &'static str, value_type: ValueType) -> AttributeDef {
    AttributeDef {
        namespace: NamespaceId::None,
        name,
        is_required: false,
        value_type,
    }
}

pub const fn require_attribute(name: &'static str, value_type: ValueType) -> AttributeDef {
    AttributeDef {
        is_required: true,
        ..allow_attribute(name, value_type)
    }
}

impl AttributeDef {
    pub const fn in_namespace(mut self, namespace: NamespaceId) -> Self {
        self.namespace = namespace;
        self
    }
}

/// A condition on which children an element has. It names them with their tables' prefixes.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub parents: Parents,
    pub kind: ConstraintKind,
    pub names: &'static [&'static str],
    pub rule: Rule,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ConstraintKind {
    AtLeastOne,
    NotAll,
    FirstImpliesSecond,
}

/// Reports `rule` if a parent has none of `names`.
pub const fn expect_any(
    parents: Parents,
    names: &'static [&'static str],
    rule: Rule,
) -> Constraint {
    Constraint {
        parents,
        kind: ConstraintKind::AtLeastOne,
        names,
        rule,
    }
}

/// Warns if a parent has both of `names`.
pub const fn discourage_pair(parents: Parents, names: &'static [&'static str; 2]) -> Constraint {
    Constraint {
        parents,
        kind: ConstraintKind::NotAll,
        names,
        rule: Rule::RedundantElement,
    }
}

/// Warns if a parent has the first of `names` without the second.
pub const fn recommend_with(parents: Parents, names: &'static [&'static str; 2]) -> Constraint {
    Constraint {
        parents,
        kind: ConstraintKind::FirstImpliesSecond,
        names,
        rule: Rule::MissingRecommended,
    }
}
