//! Extensions as nested serde data: `{namespace, prefix, name, attributes, text, children, tail, origin}`.

use ::serde::ser::{self, SerializeSeq};
use ::serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::element::{Attribute, Children, Extension};
use super::list::Extensions;
use super::store::NodeStore;
use crate::model::field_set::FieldSet;
use crate::model::namespace::split_name;
use crate::model::tree_node::{NodeKind, Origin};

/// serde recurses once for each level, so the depth must be bounded whatever the options allowed.
const MAX_LEVELS: usize = 1024;

impl Serialize for Extensions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Siblings {
            elements: self.iter(),
            end: self.store().nodes().len(),
            level: 1,
        }
        .serialize(serializer)
    }
}

/// It has the shape of one entry of [`Extensions`].
impl Serialize for Extension<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        NestedElement {
            element: *self,
            tail: "",
            level: 1,
        }
        .serialize(serializer)
    }
}

impl Serialize for Attribute<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_fields!(serializer, "Attribute", {
            "namespace" => self.namespace, if !self.namespace.is_empty();
            "name" => self.name, if true;
            "value" => self.value, if true;
        })
    }
}

struct Siblings<'a> {
    elements: Children<'a>,
    /// The index after their parent's last node.
    end: usize,
    level: usize,
}

impl Serialize for Siblings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.elements.clone().count()))?;
        for element in self.elements.clone() {
            list.serialize_element(&NestedElement {
                element,
                tail: element.trailing_text(self.end),
                level: self.level,
            })?;
        }
        list.end()
    }
}

struct Attributes<'a>(Extension<'a>);

impl Serialize for Attributes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.attributes().count()))?;
        self.0
            .attributes()
            .try_for_each(|attribute| list.serialize_element(&attribute))?;
        list.end()
    }
}

struct NestedElement<'a> {
    element: Extension<'a>,
    tail: &'a str,
    level: usize,
}

impl Serialize for NestedElement<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            element,
            tail,
            level,
        } = *self;
        if level > MAX_LEVELS {
            return Err(ser::Error::custom(format_args!(
                "extensions nest deeper than {MAX_LEVELS} levels"
            )));
        }
        let (node, text) = (element.node(), element.leading_text());
        let (prefix, name) = split_name(node.name);
        let is_added = level == 1 && element.supplied_fields().intersects(FieldSet::ADDED);
        let children = Siblings {
            elements: element.children(),
            end: element.node_range().end,
            level: level + 1,
        };
        serialize_fields!(serializer, "Element", {
            "namespace" => node.uri, if !node.uri.is_empty();
            "prefix" => prefix, if !prefix.is_empty();
            "name" => name, if true;
            "attributes" => &Attributes(element), if node.descendant_count > 0 && element.attributes().next().is_some();
            "text" => text, if !text.is_empty();
            "children" => &children, if element.children().next().is_some();
            "tail" => tail, if !tail.is_empty();
            "origin" => &element.origin(), if element.origin() != Origin::Extension;
            "added" => &is_added, if is_added;
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename = "Element")]
struct StoredElement {
    namespace: String,
    prefix: String,
    name: String,
    attributes: Vec<StoredAttribute>,
    text: String,
    children: Vec<StoredElement>,
    tail: String,
    origin: Origin,
    added: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename = "Attribute")]
struct StoredAttribute {
    namespace: String,
    name: String,
    value: String,
}

impl<'de> Deserialize<'de> for Extensions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut extensions = Self::default();
        Vec::deserialize(deserializer)?
            .iter()
            .for_each(|element| store_element(element, extensions.store_mut()));
        Ok(extensions)
    }
}

fn store_element(element: &StoredElement, store: &mut NodeStore) {
    let colon = if element.prefix.is_empty() { "" } else { ":" };
    let name = format!("{}{colon}{}", element.prefix, element.name);
    let (own_text, leading_text) = if element.children.is_empty() {
        (&*element.text, "")
    } else {
        ("", &*element.text)
    };
    let index = store.push_node(NodeKind::Element, &element.namespace, &name, own_text);
    for attribute in &element.attributes {
        store.push_node(
            NodeKind::Attribute,
            &attribute.namespace,
            &attribute.name,
            &attribute.value,
        );
    }
    store_text(leading_text, store);
    for child in &element.children {
        store_element(child, store);
        store_text(&child.tail, store);
    }
    store.nodes_mut()[index].set_origin(element.origin);
    if element.added {
        store.nodes_mut()[index].set_supplied_fields(FieldSet::ADDED);
    }
    store.close_element(index);
}

fn store_text(text: &str, store: &mut NodeStore) {
    if !text.is_empty() {
        store.push_node(NodeKind::Text, "", "", text);
    }
}
