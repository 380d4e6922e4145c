//! Resolves the steps of a parsed path against the schema, and evaluates them on nodes.

use std::ops::ControlFlow::{self, Break, Continue};

use super::node::{COMPUTED_FIELDS, ITEM_MEMBERS, Member, Node, Schema};
use super::value::ValueType;
use crate::model::namespace::{NamespaceId, split_name};
use crate::model::{Extension, NodeKind};
use crate::value::path_syntax::StepSyntax;

#[derive(Clone, PartialEq)]
pub struct Step {
    selector: Selector,
    predicates: Vec<Predicate>,
}

#[derive(Clone, PartialEq)]
enum Selector {
    /// An index into the members of a record.
    Member(usize),
    /// An index into [`COMPUTED_FIELDS`].
    Computed(usize),
    Element(NameTest),
    AnyElement,
    Attribute(NameTest),
}

/// Holds if any node at `steps` has the text `value`.
#[derive(Clone, PartialEq)]
struct Predicate {
    steps: Vec<Step>,
    value: String,
}

#[derive(Clone, PartialEq)]
struct NameTest {
    qualified_name: String,
    /// The namespace of which the name has the usual prefix, and the local name.
    expanded_name: Option<(NamespaceId, String)>,
}

/// Resolves `syntax` from a node of `schema`, and returns the steps with the schema of the nodes that they select.
///
/// Returns `None` if the schema has no such path. On an item, that makes it a path into the extensions.
pub fn resolve_steps(syntax: &[StepSyntax], schema: Schema) -> Option<(Vec<Step>, Schema)> {
    let Some((first, rest)) = syntax.split_first() else {
        return Some((Vec::new(), schema));
    };
    let resolve_with = |selector, schema| {
        let step = Step::resolve(selector, first, schema)?;
        let (mut steps, last_schema) = resolve_steps(rest, schema)?;
        steps.insert(0, step);
        Some((steps, last_schema))
    };
    let resolve_member = |members: &[Member]| {
        let index = members
            .iter()
            .position(|member| member.name == first.name)?;
        resolve_with(Selector::Member(index), members[index].schema)
    };
    let resolve_computed = || {
        let index = COMPUTED_FIELDS
            .iter()
            .position(|field| field.name == first.name)?;
        let schema = Schema::Scalar(COMPUTED_FIELDS[index].value_type);
        resolve_with(Selector::Computed(index), schema)
    };
    let resolve_element = || resolve_with(Selector::Element(NameTest::new(first)), Schema::Element);
    match schema {
        Schema::Scalar(_) => None,
        Schema::Element | Schema::Extensions | Schema::Item if first.is_attribute => resolve_with(
            Selector::Attribute(NameTest::new(first)),
            Schema::Scalar(ValueType::Text),
        ),
        Schema::Record(_) if first.is_attribute => None,
        Schema::Element | Schema::Extensions => resolve_element(),
        Schema::Record(members) => resolve_member(members),
        // Without this step, `extensions/a` and `a` are equal wherever both mean the element.
        Schema::Item if first.name == "extensions" && first.predicates.is_empty() => match rest {
            [] => resolve_with(Selector::AnyElement, Schema::Element),
            _ => resolve_steps(rest, Schema::Extensions),
        },
        Schema::Item if first.name == "extensions" => resolve_element(),
        Schema::Item => resolve_member(ITEM_MEMBERS)
            .or_else(resolve_computed)
            .or_else(resolve_element),
    }
}

/// Returns the node that results from taking the first match of each step.
#[inline]
pub fn find_first<'a>(steps: &[Step], start: Node<'a>) -> Option<Node<'a>> {
    steps.iter().try_fold(start, |node, step| {
        step.visit_matches(node, Break).break_value()
    })
}

/// Visits every node at `steps` in document order, and `None` for each node on the way that lacks the next step.
pub fn visit_entries<'a, B>(
    steps: &[Step],
    start: Node<'a>,
    visit: &mut impl FnMut(Option<Node<'a>>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let Some((step, rest)) = steps.split_first() else {
        return visit(Some(start));
    };
    step.visit_matches(start, |node| {
        let lacks_next_step = !rest.is_empty() && find_first(&rest[..1], node).is_none();
        if lacks_next_step {
            visit(None)
        } else {
            visit_entries(rest, node, visit)
        }
    })
}

/// Collects what [`visit_entries`] visits, converted by `convert`.
pub fn collect_entries<'a, T>(
    steps: &[Step],
    start: Node<'a>,
    convert: impl Fn(Option<Node<'a>>) -> T,
) -> Vec<T> {
    let mut entries = Vec::new();
    let _: ControlFlow<()> = visit_entries(steps, start, &mut |node| {
        entries.push(convert(node));
        Continue(())
    });
    entries
}

/// Whether any node at `steps` satisfies `test`.
pub fn has_match<'a>(steps: &[Step], start: Node<'a>, test: impl Fn(Node<'a>) -> bool) -> bool {
    let mut stop_at_match = |node: Option<Node<'a>>| match node {
        Some(node) if test(node) => Break(()),
        _ => Continue(()),
    };
    visit_entries(steps, start, &mut stop_at_match).is_break()
}

impl Step {
    fn resolve(selector: Selector, syntax: &StepSyntax, schema: Schema) -> Option<Self> {
        let mut predicates = Vec::new();
        for predicate in &syntax.predicates {
            predicates.push(Predicate {
                steps: resolve_steps(&predicate.steps, schema)?.0,
                value: predicate.value.clone(),
            });
        }
        Some(Self {
            selector,
            predicates,
        })
    }

    /// Whether it selects a member or a computed field, and not an extension.
    pub fn is_built_in(&self) -> bool {
        matches!(self.selector, Selector::Member(_) | Selector::Computed(_))
    }

    /// The qualified name, if it selects elements by name.
    #[inline]
    pub fn element_name(&self) -> Option<&str> {
        match &self.selector {
            Selector::Element(test) => Some(&test.qualified_name),
            _ => None,
        }
    }

    /// Whether it selects elements by name, and `element` has that name and satisfies its predicates.
    pub fn selects_element(&self, element: Extension<'_>) -> bool {
        matches!(&self.selector, Selector::Element(test) if test.matches(element))
            && self.satisfies_predicates(Node::Element(element))
    }

    /// Whether this step of a column refers to the node that `row_step` selected, whatever its own predicates say of it.
    ///
    /// Two steps with different predicates refer to different nodes.
    pub fn refers_to(&self, row_step: &Self, row_node: Option<Node<'_>>) -> bool {
        let has_same_name = match (&self.selector, row_node) {
            (Selector::Element(test), Some(Node::Element(element))) => test.matches(element),
            _ => self.selector == row_step.selector,
        };
        has_same_name
            && (self.predicates.is_empty()
                || row_step.predicates.is_empty()
                || self.predicates == row_step.predicates)
    }

    /// Visits the children of `parent` that this step selects.
    #[inline]
    pub fn visit_matches<'a, B>(
        &self,
        parent: Node<'a>,
        mut visit: impl FnMut(Node<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let visit_candidate = |node| {
            if self.predicates.is_empty() || self.satisfies_predicates(node) {
                visit(node)
            } else {
                Continue(())
            }
        };
        match (&self.selector, parent, parent.child_elements()) {
            (Selector::Element(test), _, Some(elements)) => elements
                .filter(|element| test.matches(*element))
                .map(Node::Element)
                .try_for_each(visit_candidate),
            (Selector::AnyElement, _, Some(elements)) => {
                elements.map(Node::Element).try_for_each(visit_candidate)
            }
            (Selector::Member(index), ..) => (0..)
                .map_while(|occurrence| parent.as_record()?.get_member(*index, occurrence))
                .try_for_each(visit_candidate),
            (Selector::Computed(index), Node::Item(item), _) => {
                std::iter::once(Node::Computed(item, &COMPUTED_FIELDS[*index]))
                    .try_for_each(visit_candidate)
            }
            (Selector::Attribute(test), Node::Element(element), _) => test
                .find_attribute(element)
                .map(Node::Attribute)
                .into_iter()
                .try_for_each(visit_candidate),
            _ => Continue(()),
        }
    }

    pub fn satisfies_predicates(&self, node: Node<'_>) -> bool {
        self.predicates.iter().all(|predicate| {
            has_match(&predicate.steps, node, |candidate| {
                let value = candidate.to_value();
                value.is_some_and(|value| value.to_text() == predicate.value)
            })
        })
    }
}

impl NameTest {
    fn new(syntax: &StepSyntax) -> Self {
        let (prefix, local_name) = split_name(&syntax.name);
        let namespace = Some(prefix)
            .filter(|prefix| !prefix.is_empty())
            .and_then(NamespaceId::from_usual_prefix);
        Self {
            qualified_name: syntax.name.clone(),
            expanded_name: namespace.map(|namespace| (namespace, local_name.to_owned())),
        }
    }

    #[inline]
    fn matches(&self, element: Extension<'_>) -> bool {
        let node = element.node();
        self.matches_name(node.namespace, node.name)
    }

    #[inline]
    fn matches_name(&self, namespace: Option<NamespaceId>, qualified_name: &str) -> bool {
        let matches_by_namespace = |(expected_namespace, local_name): &(NamespaceId, String)| {
            namespace == Some(*expected_namespace)
                && qualified_name.ends_with(local_name.as_str())
                && split_name(qualified_name).1.len() == local_name.len()
        };
        qualified_name == self.qualified_name
            || self
                .expanded_name
                .as_ref()
                .is_some_and(matches_by_namespace)
    }

    /// An exact match comes first. Otherwise the name matches in any letter case, as in [`Extension::attribute`].
    fn find_attribute<'a>(&self, element: Extension<'a>) -> Option<&'a str> {
        let descendants = element.nodes().skip(1);
        descendants
            .take_while(|node| node.kind == NodeKind::Attribute)
            .find(|attribute| self.matches_name(attribute.namespace, attribute.name))
            .map(|attribute| attribute.value)
            .or_else(|| element.attribute(&self.qualified_name))
    }
}
