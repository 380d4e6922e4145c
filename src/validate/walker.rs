//! Applies the tables to an XML document, one event at a time.

use std::collections::HashSet;

use super::checker::{Checker, Node};
use super::declaration::check_declaration;
use super::index::{Index, NameSet, Row};
use super::report::{Location, Segment};
use super::rule::Rule;
use super::schema::{AttributeDef, Content, Coverage, Occurs, Parents};
use super::source::{Attribute, Element, XmlEvent};
use super::tables::parents::{ATOM_PARENTS, DOCUMENT, EMPTY_ELEMENT, FEED, RSS_CHANNELS};
use crate::model::namespace::NamespaceId;
use crate::value::Excerpt;

/// The `kind` of a parent whose children are not checked.
const UNCHECKED: Parents = 0;

pub struct Walker {
    rules: ElementRules,
    /// The document, and then each open container.
    containers: Vec<Container>,
}

struct Container {
    /// The qualified name, which is empty for the document.
    name: String,
    children: Siblings,
    item_count: u64,
}

/// What is known about the children of one parent so far.
#[derive(Default)]
struct Siblings {
    kind: Parents,
    names: NameSet,
    /// The first unique key. Most parents have no second one, and so allocate no set.
    first_key: Option<u64>,
    later_keys: Option<HashSet<u64>>,
}

impl Siblings {
    fn new(kind: Parents) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    /// Adds `key`, and returns whether it is new.
    fn insert_key(&mut self, key: u64) -> bool {
        let Some(first_key) = self.first_key else {
            self.first_key = Some(key);
            return true;
        };
        key != first_key && self.later_keys.get_or_insert_default().insert(key)
    }
}

impl Walker {
    pub fn new(index: &'static Index) -> Self {
        let document = Container {
            name: String::new(),
            children: Siblings::new(DOCUMENT),
            item_count: 0,
        };
        Self {
            rules: ElementRules { index, alias: None },
            containers: vec![document],
        }
    }

    pub fn handle(&mut self, event: XmlEvent<'_>, checker: &mut Checker) {
        match event {
            XmlEvent::Declaration(text) => check_declaration(text, &mut checker.report),
            XmlEvent::Start(element) => self.open_container(element, checker),
            XmlEvent::End if self.containers.len() > 1 => self.close_container(checker),
            XmlEvent::End => {}
            XmlEvent::Item(element) => self.check_item(element, checker),
            XmlEvent::Field(element) => self.check_field(element, checker),
            XmlEvent::EndOfInput => {
                while !self.containers.is_empty() {
                    self.close_container(checker);
                }
            }
        }
    }

    fn open_container(&mut self, element: Element<'_>, checker: &mut Checker) {
        checker
            .report
            .open_container(Segment::Child(element.name()));
        let node = Node {
            element,
            location: Location::CURRENT,
        };
        self.check_root(&node, checker);
        let parent = get_innermost(&mut self.containers);
        let row = self
            .rules
            .check_start_tag(&node, &parent.name, &mut parent.children, checker);
        let kind = match row.map(|row| row.definition.content) {
            Some(Content::Children(kind)) => kind,
            _ => UNCHECKED,
        };
        self.containers.push(Container {
            name: element.name().to_owned(),
            children: Siblings::new(kind),
            item_count: 0,
        });
    }

    fn close_container(&mut self, checker: &mut Checker) {
        if let Some(container) = self.containers.pop() {
            self.rules
                .check_conditions(None, &container.name, &container.children, checker);
            checker.report.close_container();
        }
    }

    fn check_item(&mut self, element: Element<'_>, checker: &mut Checker) {
        let parent = get_innermost(&mut self.containers);
        parent.item_count += u64::from(!parent.name.is_empty());
        checker.report.begin_item(element.name(), parent.item_count);
        let node = Node {
            element,
            location: Location::CURRENT,
        };
        self.check_root(&node, checker);
        let parent = get_innermost(&mut self.containers);
        self.rules
            .check_element(&node, &parent.name, &mut parent.children, checker);
        for check in self.rules.index.item_checks() {
            check(&node, checker);
        }
    }

    fn check_field(&mut self, element: Element<'_>, checker: &mut Checker) {
        let parent = get_innermost(&mut self.containers);
        let kind = parent.children.kind;
        if kind == UNCHECKED {
            return;
        } else if element.is_text_run() {
            return checker.check_no_text(&Location::CURRENT, &parent.name, element);
        }
        let node = Node::new(&Location::CURRENT, element);
        if parent.item_count > 0 {
            // RFC 4287, 4.1.1, and the RSS Best Practices Profile, 4.1.1.
            if kind == FEED && element.namespace() == Some(NamespaceId::Atom) {
                let message =
                    format_args!("{node} follows an entry; expected it before all entries");
                checker.add(Rule::MisplacedElement, &node, message);
            } else if kind & RSS_CHANNELS != 0 {
                let message = format_args!("{node} follows an item; expected it before all items");
                checker.add(Rule::ElementOrder, &node, message);
            }
        }
        self.rules
            .check_element(&node, &parent.name, &mut parent.children, checker);
    }

    /// If `node` is the root, checks its format and namespace.
    fn check_root(&mut self, node: &Node<'_>, checker: &mut Checker) {
        let [document] = &mut self.containers[..] else {
            return;
        };
        let element = node.element;
        let expected = match (element.local_name(), element.namespace()) {
            (_, Some(NamespaceId::Atom03 | NamespaceId::Rss11)) => {
                let uri = element.namespace_uri();
                let message = format_args!(
                    "{node} is in the obsolete namespace \"{uri}\"; expected Atom 1.0, RSS 1.0 or RSS 2.0"
                );
                checker.add(Rule::UnsupportedFormat, node, message);
                document.children.kind = UNCHECKED;
                return;
            }
            ("rss", _) => NamespaceId::None,
            ("feed" | "entry", _) => NamespaceId::Atom,
            ("RDF", _) => NamespaceId::Rdf,
            _ => {
                let message =
                    format_args!("the root element is {node}; expected <rss>, <feed> or <rdf:RDF>");
                checker.add(Rule::NotAFeed, node, message);
                document.children.kind = UNCHECKED;
                return;
            }
        };
        if element.namespace() != Some(expected) {
            let uri = element.namespace_uri();
            let message = format_args!(
                "{node} has xmlns=\"{}\"; expected xmlns=\"{}\"",
                Excerpt(uri),
                expected.uri()
            );
            checker.add(Rule::Namespace, node, message);
            self.rules.alias = Some((uri.to_owned(), expected));
        }
    }
}

fn get_innermost(containers: &mut [Container]) -> &mut Container {
    containers
        .last_mut()
        .expect("the document is open until the input ends")
}

/// Checks single elements. Its recursion is as deep as the tables nest, whatever the input is.
struct ElementRules {
    index: &'static Index,
    /// The wrong namespace URI of the root, and the namespace as which its elements are checked.
    alias: Option<(String, NamespaceId)>,
}

impl ElementRules {
    fn check_element(
        &self,
        node: &Node<'_>,
        parent_name: &str,
        siblings: &mut Siblings,
        checker: &mut Checker,
    ) {
        let Some(row) = self.check_start_tag(node, parent_name, siblings, checker) else {
            return;
        };
        let element = node.element;
        match &row.definition.content {
            Content::Text(_) if element.has_child_elements() && is_rdf_literal(element) => {}
            Content::Text(value_type) => {
                checker.check_text(node, element.text().trim_ascii(), value_type);
            }
            Content::Exact(value_type) => checker.check_text(node, element.text(), value_type),
            Content::Children(kind) => self.check_children(node, *kind, checker),
            // Elements of other namespaces may extend an empty element.
            Content::Empty if element.has_child_elements() => {
                self.check_children(node, EMPTY_ELEMENT, checker);
            }
            Content::Empty => checker.check_no_text(&node.location, element.name(), element),
            Content::Any => {}
        }
    }

    fn check_children(&self, node: &Node<'_>, kind: Parents, checker: &mut Checker) {
        let name = node.element.name();
        let mut children = Siblings::new(kind);
        checker.check_no_text(&node.location, name, node.element);
        for child in node.element.children() {
            if child.is_text_run() {
                checker.check_no_text(&node.location, name, child);
            } else {
                let child = Node::new(&node.location, child);
                self.check_element(&child, name, &mut children, checker);
            }
        }
        self.check_conditions(Some(&node.location), name, &children, checker);
    }

    fn check_conditions(
        &self,
        location: Option<&Location<'_>>,
        parent_name: &str,
        children: &Siblings,
        checker: &mut Checker,
    ) {
        for condition in self.index.get_conditions(children.kind) {
            if !condition.is_met(&children.names) {
                let message = match parent_name {
                    "" => format_args!("the document {}", condition.message),
                    _ => format_args!("<{}> {}", Excerpt(parent_name), condition.message),
                };
                checker.report.add(condition.rule, location, message);
            }
        }
    }

    /// Finds the row for `node`, and checks all of it but the content.
    #[inline]
    fn check_start_tag(
        &self,
        node: &Node<'_>,
        parent_name: &str,
        siblings: &mut Siblings,
        checker: &mut Checker,
    ) -> Option<&'static Row> {
        let element = node.element;
        let namespace = match &self.alias {
            Some((uri, namespace)) if uri == element.namespace_uri() => *namespace,
            _ => element.namespace()?,
        };
        let table = self.index.find_table(namespace)?;
        let Some(row) = self.index.find_row(siblings.kind, namespace, element) else {
            if siblings.kind != UNCHECKED && table.coverage != Coverage::Partial {
                self.report_unknown(node, namespace, parent_name, siblings.kind, checker);
            }
            return None;
        };
        let definition = row.definition;
        if !siblings.names.insert(row.name_id) {
            report_repetition(node, definition.occurs, parent_name, checker);
        }
        if let Some(key) = definition.unique_key
            && !siblings.insert_key((key.compute)(element))
        {
            let message = format_args!(
                "{node} has the same {} as an earlier one; expected a unique value",
                key.description
            );
            checker.add(Rule::DuplicateValue, node, message);
        }
        self.check_attributes(node, row, checker);
        if let Some(check) = definition.check {
            check(node, checker);
        }
        Some(row)
    }

    #[cold]
    fn report_unknown(
        &self,
        node: &Node<'_>,
        namespace: NamespaceId,
        parent_name: &str,
        parent: Parents,
        checker: &mut Checker,
    ) {
        let local_name = node.element.local_name();
        let coverage = self.index.find_table(namespace).map(|table| table.coverage);
        let parent_name = Excerpt(parent_name);
        if namespace == NamespaceId::None && local_name != node.element.name() {
            // The undeclared prefix is already a syntax error.
            return;
        }
        // To Atom, an element without a namespace is foreign markup (RFC 4287, 6.1).
        if namespace == NamespaceId::None && parent & ATOM_PARENTS != 0 {
            let message =
                format_args!("{node} has no namespace; expected an extension's namespace");
            checker.add(Rule::UnrecognizedName, node, message);
        } else if self.index.is_defined(namespace, local_name) {
            let message = format_args!("{node} is not allowed in <{parent_name}>");
            checker.add(Rule::MisplacedElement, node, message);
        } else if coverage == Some(Coverage::Evolving) {
            let message = format_args!("{node} is not a known element of its namespace");
            checker.add(Rule::UnrecognizedName, node, message);
        } else {
            let message = format_args!(
                "{node} is not defined in <{parent_name}>; expected a standard element, or one in an extension's namespace"
            );
            checker.add(Rule::UnknownElement, node, message);
        }
    }

    #[inline]
    fn check_attributes(&self, node: &Node<'_>, row: &Row, checker: &mut Checker) {
        let definitions = row.definition.attributes;
        let mut present_mask = 0u32;
        for attribute in node.element.attributes() {
            match find_attribute_index(definitions, attribute) {
                Some(index) => {
                    present_mask |= 1 << index;
                    let value_type = &definitions[index].value_type;
                    checker.check_attribute(node, attribute.name, attribute.value, value_type);
                }
                None => self.check_unlisted_attribute(node, attribute, row.coverage, checker),
            }
        }
        for (index, definition) in definitions.iter().enumerate() {
            if definition.is_required && present_mask & 1 << index == 0 {
                let table = self.index.find_table(definition.namespace);
                let message = format_args!(
                    "{node} has no {}{} attribute, which is required",
                    table.map_or("", |table| table.prefix),
                    definition.name
                );
                checker.add(Rule::MissingAttribute, node, message);
            }
        }
    }

    /// Checks an attribute that the element's row does not list. `coverage` is that of the row's table.
    fn check_unlisted_attribute(
        &self,
        node: &Node<'_>,
        attribute: Attribute<'_>,
        coverage: Coverage,
        checker: &mut Checker,
    ) {
        let rule = match attribute.namespace {
            Some(NamespaceId::None) if attribute.name.contains(':') => return,
            Some(NamespaceId::None) if coverage == Coverage::Evolving => Rule::UnrecognizedName,
            Some(NamespaceId::None) => Rule::UnknownAttribute,
            namespace => {
                let table = namespace.and_then(|namespace| self.index.find_table(namespace));
                let definitions = table.map_or(&[][..], |table| table.attributes);
                if let Some(index) = find_attribute_index(definitions, attribute) {
                    let value_type = &definitions[index].value_type;
                    checker.check_attribute(node, attribute.name, attribute.value, value_type);
                    return;
                } else if definitions.is_empty() {
                    return;
                }
                Rule::UnknownAttribute
            }
        };
        let location = node
            .location
            .join(Segment::Attribute(attribute.name), node.location.index);
        let message = format_args!(
            "the {} attribute is not defined for {node}",
            Excerpt(attribute.name)
        );
        checker.report.add(rule, Some(&location), message);
    }
}

#[inline]
fn find_attribute_index(definitions: &[AttributeDef], attribute: Attribute<'_>) -> Option<usize> {
    definitions.iter().position(|definition| {
        definition.name == attribute.local_name && Some(definition.namespace) == attribute.namespace
    })
}

fn report_repetition(node: &Node<'_>, occurs: Occurs, parent_name: &str, checker: &mut Checker) {
    let (rule, expected) = match occurs {
        Occurs::Repeated | Occurs::AtLeastOnce => return,
        Occurs::PreferablyOnce => (Rule::RedundantElement, "many consumers read only one"),
        Occurs::Required | Occurs::Recommended | Occurs::Optional => {
            (Rule::DuplicateElement, "expected at most one")
        }
    };
    let message = format_args!(
        "{node} is repeated in <{}>; {expected}",
        Excerpt(parent_name)
    );
    checker.add(rule, node, message);
}

/// Whether `rdf:parseType` declares the content of `element` to be markup.
fn is_rdf_literal(element: Element<'_>) -> bool {
    element.attributes().any(|attribute| {
        attribute.namespace == Some(NamespaceId::Rdf) && attribute.local_name == "parseType"
    })
}
