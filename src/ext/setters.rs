//! What the typed setters share: replacing and appending the elements of one namespace.

use std::fmt::Display;

use crate::model::namespace::NamespaceId;
use crate::model::{Channel, Extensions, FieldSet, Item};

/// The record that a setter changes.
#[derive(Debug)]
pub enum RecordMut<'a> {
    Item(&'a mut Item),
    Channel(&'a mut Channel),
}

impl RecordMut<'_> {
    pub fn get_extensions(&mut self) -> &mut Extensions {
        match self {
            Self::Item(item) => &mut item.extensions,
            Self::Channel(channel) => &mut channel.extensions,
        }
    }

    /// Removes the elements with this name, and returns the fields that they supplied.
    pub fn remove_elements(&mut self, namespace: NamespaceId, local_name: &str) -> FieldSet {
        let extensions = self.get_extensions();
        let mut fields = FieldSet::EMPTY;
        if extensions
            .iter()
            .any(|element| element.is(namespace, local_name))
        {
            extensions.retain(|element| {
                let is_removed = element.is(namespace, local_name);
                if is_removed {
                    fields = fields.union(element.supplied_fields());
                }
                !is_removed
            });
        }
        fields.difference(FieldSet::ADDED)
    }

    pub fn append_element(&mut self, namespace: NamespaceId, element: &NewElement) {
        element.push_to(self.get_extensions(), namespace);
    }

    /// Replaces the elements that have the name of `element`, and returns the fields that they supplied.
    pub fn replace_elements(&mut self, namespace: NamespaceId, element: &NewElement) -> FieldSet {
        let fields = self.remove_elements(namespace, element.local_name);
        self.append_element(namespace, element);
        fields
    }
}

/// An element to add, whose children are in its own namespace.
pub struct NewElement {
    local_name: &'static str,
    attributes: Vec<(&'static str, String)>,
    text: String,
    children: Vec<NewElement>,
}

impl NewElement {
    pub fn new(local_name: &'static str) -> Self {
        Self {
            local_name,
            attributes: Vec::new(),
            text: String::new(),
            children: Vec::new(),
        }
    }

    pub fn with_text(self, text: impl Display) -> Self {
        self.with_optional_text(Some(text))
    }

    pub fn with_optional_text(mut self, text: Option<impl Display>) -> Self {
        self.text = text.map(|text| text.to_string()).unwrap_or_default();
        self
    }

    pub fn with_attribute(self, name: &'static str, value: impl Display) -> Self {
        self.with_optional_attribute(name, Some(value))
    }

    pub fn with_optional_attribute(
        mut self,
        name: &'static str,
        value: Option<impl Display>,
    ) -> Self {
        self.attributes
            .extend(value.map(|value| (name, value.to_string())));
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn push_to(&self, extensions: &mut Extensions, namespace: NamespaceId) {
        let name = format!("{}:{}", namespace.prefix(), self.local_name);
        let attributes: Vec<_> = self
            .attributes
            .iter()
            .map(|(name, value)| (*name, &**value))
            .collect();
        if self.children.is_empty() {
            return extensions.push(namespace.uri(), &name, &attributes, &self.text);
        }
        extensions.push_nested(namespace.uri(), &name, &attributes, |inner| {
            self.children
                .iter()
                .for_each(|child| child.push_to(inner, namespace));
        });
    }
}

pub fn to_yes_or_no(flag: bool) -> &'static str {
    if flag { "yes" } else { "no" }
}

/// Defines the setter type of one namespace, and the method that gives it on items and channels.
macro_rules! define_setters {
    ($(#[$doc:meta])* $name:ident, $accessor:ident) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<'a>(crate::ext::setters::RecordMut<'a>);

        define_setters!(@accessor Item, $name, $accessor);
        define_setters!(@accessor Channel, $name, $accessor);
    };
    (@accessor $record:ident, $name:ident, $accessor:ident) => {
        impl crate::$record {
            #[doc = concat!("Returns typed setters for the record's extensions. See [`", stringify!($name), "`].")]
            pub fn $accessor(&mut self) -> $name<'_> {
                $name(crate::ext::setters::RecordMut::$record(self))
            }
        }
    };
}

pub(super) use define_setters;
