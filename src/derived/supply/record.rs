//! One view of the fields of an item or a channel.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::value::Value;
use crate::model::namespace::NamespaceId;
use crate::model::{
    Category, Channel, Enclosure, Extension, Extensions, FieldSet, Item, Person, TextType,
};

/// An item or a channel.
#[derive(Clone, Copy)]
pub enum Record<'a> {
    Item(&'a Item),
    Channel(&'a Channel),
}

/// Borrows a field that items and channels both have.
macro_rules! get_shared {
    ($record:ident.$field:ident) => {
        match $record {
            Record::Item(item) => &item.$field,
            Record::Channel(channel) => &channel.$field,
        }
    };
}

impl<'a> Record<'a> {
    pub fn as_item(self) -> Option<&'a Item> {
        match self {
            Self::Item(item) => Some(item),
            Self::Channel(_) => None,
        }
    }

    pub fn get_extensions(self) -> &'a Extensions {
        get_shared!(self.extensions)
    }

    /// Returns the authors or the contributors, and nothing for any other `field`.
    pub fn get_people(self, field: FieldSet) -> &'a [Person] {
        match field {
            FieldSet::AUTHORS => get_shared!(self.authors),
            FieldSet::CONTRIBUTORS => get_shared!(self.contributors),
            _ => &[],
        }
    }

    pub fn get_categories(self) -> &'a [Category] {
        get_shared!(self.categories)
    }

    pub fn get_enclosures(self) -> &'a [Enclosure] {
        self.as_item().map_or(&[], |item| &item.enclosures)
    }

    pub fn get_lists(self) -> Lists<'a> {
        Lists {
            record: self,
            keys: OnceCell::new(),
        }
    }

    /// Returns the value of `field`. `local_name` selects among the fields that only a channel has.
    pub fn get_value(self, field: FieldSet, local_name: &str) -> Option<Value<'a>> {
        let body = |text: &'a Option<String>, text_type: Option<TextType>| {
            Some(Value::Body(text.as_deref()?, text_type.unwrap_or_default()))
        };
        let opaque = |is_set: bool| is_set.then_some(Value::Opaque);
        match (field, self) {
            (FieldSet::ID, _) => get_shared!(self.id).as_deref().map(Value::Token),
            (FieldSet::TITLE, _) => get_shared!(self.title).as_deref().map(Value::Text),
            (FieldSet::LINK, _) => get_shared!(self.link).as_deref().map(Value::Url),
            (FieldSet::PUBLISHED, _) => get_shared!(self.published).map(Value::Date),
            (FieldSet::UPDATED, _) => get_shared!(self.updated).map(Value::Date),
            (FieldSet::IMAGE, _) => get_shared!(self.image).as_ref().map(Value::Image),
            (FieldSet::COPYRIGHT, _) => get_shared!(self.copyright).as_deref().map(Value::Text),
            (FieldSet::LANGUAGE, _) => get_shared!(self.language).as_deref().map(Value::Token),
            (FieldSet::AUTHORS | FieldSet::CONTRIBUTORS, _) => {
                opaque(!self.get_people(field).is_empty())
            }
            (FieldSet::CATEGORIES, _) => opaque(!self.get_categories().is_empty()),
            (FieldSet::ENCLOSURES, _) => opaque(!self.get_enclosures().is_empty()),
            (FieldSet::SUMMARY, Self::Item(item)) => body(&item.summary, item.summary_type),
            (FieldSet::SUMMARY, Self::Channel(channel)) => {
                body(&channel.description, channel.description_type)
            }
            (FieldSet::CONTENT, Self::Item(item)) => {
                body(&item.content, item.content_type).or(opaque(item.content_url.is_some()))
            }
            (FieldSet::COMMENTS, Self::Item(item)) => item.comments.as_deref().map(Value::Url),
            (FieldSet::DURATION, Self::Item(item)) => item.duration.map(Value::Duration),
            (FieldSet::SOURCE, Self::Item(item)) => opaque(item.source.is_some()),
            (FieldSet::CHANNEL_ONLY, Self::Channel(channel)) => {
                get_channel_value(channel, local_name)
            }
            _ => None,
        }
    }

    /// Returns the fields of this record that `element` could fill in an Atom or an RSS document.
    #[inline]
    pub fn lookup_fields(self, is_atom_document: bool, element: Extension<'_>) -> FieldSet {
        let name = element.node().name;
        match get_namespace_id(element) {
            None => FieldSet::EMPTY,
            Some(NamespaceId::JsonFeed) => self.lookup_member_fields(name),
            namespace => crate::records::lookup_fields(
                is_atom_document,
                self.as_item().is_some(),
                namespace,
                name,
            ),
        }
    }

    /// The JSON Feed members that are fallbacks for a field.
    fn lookup_member_fields(self, name: &str) -> FieldSet {
        match (name, self) {
            ("banner_image", Self::Item(_)) => FieldSet::IMAGE,
            ("content_text", Self::Item(_)) => FieldSet::CONTENT,
            _ => FieldSet::EMPTY,
        }
    }
}

fn get_channel_value<'a>(channel: &'a Channel, local_name: &str) -> Option<Value<'a>> {
    let opaque = |is_set: bool| is_set.then_some(Value::Opaque);
    match local_name {
        "generator" => channel.generator.as_deref().map(Value::Token),
        "rating" => channel.rating.as_deref().map(Value::Token),
        "icon" => channel.icon.as_deref().map(Value::Url),
        "docs" => channel.docs.as_deref().map(Value::Url),
        "ttl" => channel.ttl.map(Value::Number),
        "webMaster" => channel.web_master.as_ref().map(Value::Person),
        "cloud" => opaque(channel.cloud.is_some()),
        "textInput" | "textinput" => opaque(channel.text_input.is_some()),
        "skipHours" => opaque(!channel.skip_hours.is_empty()),
        "skipDays" => opaque(!channel.skip_days.is_empty()),
        _ => Some(Value::Opaque),
    }
}

/// Returns the namespace of `element`. A usual prefix with no namespace has its usual meaning.
#[inline]
pub fn get_namespace_id(element: Extension<'_>) -> Option<NamespaceId> {
    match element.node().namespace {
        Some(NamespaceId::None) => NamespaceId::from_usual_prefix(element.prefix()),
        known => known,
    }
}

/// Membership tests on a record's list fields, in constant time.
pub struct Lists<'a> {
    record: Record<'a>,
    keys: OnceCell<HashSet<(&'static str, &'a str)>>,
}

impl<'a> Lists<'a> {
    /// Whether the list `field` has an entry with this key: a person's name, email address or URI, a term or a URL.
    pub fn contains(&self, field: FieldSet, key: &str) -> bool {
        let Some(list_name) = LISTS.iter().find(|list| list.0 == field).map(|list| list.1) else {
            return false;
        };
        if self.get_first_keys(field).any(|other| other == key) {
            return true;
        }
        let keys = self.keys.get_or_init(|| {
            let get_pairs = |&(field, name)| self.get_keys(field).map(move |key| (name, key));
            LISTS.iter().flat_map(get_pairs).collect()
        });
        keys.contains(&(list_name, key))
    }

    /// Returns as many keys of the list `field` as may be scanned for each element.
    pub fn get_first_keys(&self, field: FieldSet) -> impl Iterator<Item = &'a str> + use<'a> {
        const MAX_SCANNED_KEYS: usize = 64;
        self.get_keys(field).take(MAX_SCANNED_KEYS)
    }

    fn get_keys(&self, field: FieldSet) -> impl Iterator<Item = &'a str> + use<'a> {
        let people = self.record.get_people(field).iter();
        let categories = if field == FieldSet::CATEGORIES {
            self.record.get_categories()
        } else {
            &[]
        };
        let enclosures = if field == FieldSet::ENCLOSURES {
            self.record.get_enclosures()
        } else {
            &[]
        };
        people
            .flat_map(|person| {
                [
                    person.name.as_deref(),
                    person.email.as_deref(),
                    person.uri.as_deref(),
                ]
            })
            .flatten()
            .chain(categories.iter().map(|category| &*category.term))
            .chain(enclosures.iter().map(|enclosure| &*enclosure.url))
    }
}

const LISTS: &[(FieldSet, &str)] = &[
    (FieldSet::AUTHORS, "authors"),
    (FieldSet::CONTRIBUTORS, "contributors"),
    (FieldSet::CATEGORIES, "categories"),
    (FieldSet::ENCLOSURES, "enclosures"),
];
