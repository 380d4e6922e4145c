//! What a rule works with: the current element, the report, and the facts known about the feed so far.

use std::collections::HashSet;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::report::{Location, Report, Segment};
use super::rule::Rule;
use super::source::Element;
use super::value::{ValueType, Violation};
use crate::model::namespace::NamespaceId;
use crate::value::Excerpt;

/// An element with its location. It is displayed as `<name>`.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub element: Element<'a>,
    pub location: Location<'a>,
}

impl<'a> Node<'a> {
    #[inline]
    pub fn new(parent: &'a Location<'a>, element: Element<'a>) -> Self {
        Self {
            element,
            location: parent.join(Segment::Child(element.name()), element.index()),
        }
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", Excerpt(self.element.name()))
    }
}

#[derive(Default)]
pub struct Checker {
    pub report: Report,
    pub facts: FeedFacts,
}

/// What the rules for one element need to know about earlier elements.
#[derive(Default)]
pub struct FeedFacts {
    pub has_feed_author: bool,
    pub is_serial_podcast: bool,
    /// The fingerprints of the RSS channel's `<title>` and `<link>`.
    pub channel_title: Option<u64>,
    pub channel_link: Option<u64>,
    /// The fingerprints of all ids. This is the only state that grows with the number of items.
    id_fingerprints: HashSet<u64>,
}

impl FeedFacts {
    /// Records `id`, and returns whether it is new.
    pub fn insert_id(&mut self, id: impl Hash) -> bool {
        self.id_fingerprints.insert(compute_fingerprint(id))
    }
}

/// Returns a 64-bit hash that is the same in every run.
pub fn compute_fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

impl Checker {
    /// Reports `rule` if `parent` has children with these local `names` and all are blank. Returns the first that is not.
    pub fn check_not_blank<'a>(
        &mut self,
        parent: &Node<'a>,
        names: &[&str],
        rule: Rule,
    ) -> Option<Element<'a>> {
        let is_named = |child: &Element<'_>| {
            let is_own = child.namespace() == parent.element.namespace()
                || child.namespace() == Some(NamespaceId::Merchant);
            is_own && !child.is_text_run() && names.contains(&child.local_name())
        };
        let mut children = parent.element.children().filter(is_named).peekable();
        let first = *children.peek()?;
        let found = children
            .find(|child| child.has_child_elements() || !child.text().trim_ascii().is_empty());
        if found.is_none() {
            let node = Node::new(&parent.location, first);
            self.add(
                rule,
                &node,
                format_args!("{node} is empty; expected a value"),
            );
        }
        found
    }

    pub fn add(&mut self, rule: Rule, node: &Node<'_>, message: fmt::Arguments<'_>) {
        self.report.add(rule, Some(&node.location), message);
    }

    /// Checks that `node` has no child element, and that `text`, its value, is of `value_type`.
    #[inline]
    pub fn check_text(&mut self, node: &Node<'_>, text: &str, value_type: &ValueType) {
        if node.element.has_child_elements() {
            self.report_markup(node);
        } else if let Err(violation) = value_type.check(text) {
            self.add_violation(&node.location, node, text, &violation);
        }
    }

    /// Checks that `value`, the attribute `name` of `node`, is of `value_type`.
    #[inline]
    pub fn check_attribute(
        &mut self,
        node: &Node<'_>,
        name: &str,
        value: &str,
        value_type: &ValueType,
    ) {
        if let Err(violation) = value_type.check(value) {
            let location = node
                .location
                .join(Segment::Attribute(name), node.location.index);
            let subject = format_args!("the {} attribute of {node}", Excerpt(name));
            self.add_violation(&location, &subject, value, &violation);
        }
    }

    /// Reports an error if an earlier item had `id`. Ids of different `kind`s are never equal.
    pub fn check_unique_id(&mut self, location: &Location<'_>, kind: &str, id: &str) {
        if !id.is_empty() && !self.facts.insert_id((kind, id)) {
            let id = Excerpt(id);
            let message =
                format_args!("an earlier item has the {kind} \"{id}\"; expected a unique value");
            self.report.add(Rule::DuplicateId, Some(location), message);
        }
    }

    #[cold]
    pub fn add_violation(
        &mut self,
        location: &Location<'_>,
        subject: &dyn fmt::Display,
        value: &str,
        violation: &Violation,
    ) {
        let (verb, quoted) = match &violation.range {
            Some(range) => ("contains", &value[range.clone()]),
            None => ("is", value),
        };
        let message = format_args!(
            "{subject} {verb} \"{}\"; expected {}",
            Excerpt(quoted),
            violation.expected
        );
        self.report.add(violation.rule, Some(location), message);
    }

    /// Reports the first child element of `node`, which allows only text.
    #[cold]
    pub fn report_markup(&mut self, node: &Node<'_>) {
        if let Some(child) = node.element.descendants().next() {
            let child = Node::new(&node.location, child);
            let message = format_args!(
                "{node} contains the element {child}; expected only text, with any markup escaped"
            );
            self.add(Rule::UnexpectedMarkup, node, message);
        }
    }

    /// Reports the text of `holder` unless it is whitespace. `holder` is the element at `location`,
    /// which is named `name`, or a text run in it.
    #[inline]
    pub fn check_no_text(&mut self, location: &Location<'_>, name: &str, holder: Element<'_>) {
        let text = holder.text().trim_ascii();
        if !text.is_empty() {
            let location = Location {
                index: holder.index(),
                ..*location
            };
            let message = format_args!(
                "<{}> contains the text \"{}\"; expected no text",
                Excerpt(name),
                Excerpt(text)
            );
            self.report
                .add(Rule::UnexpectedText, Some(&location), message);
        }
    }
}
