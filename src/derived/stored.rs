//! Deserialises items and channels.
//!
//! A stored record does not say which of its extensions supplied a field. That is inferred on
//! loading, by comparing each field with its candidate elements, so that a later edit reaches them.

use std::time::Duration;

use serde::{Deserialize, Deserializer};

use super::supply::{Record, Value, visit_candidates};
use crate::model::namespace::NamespaceId;
use crate::model::{
    Category, Channel, Cloud, Enclosure, Extensions, FieldSet, Format, Image, Item, Link, Origin,
    Person, Prefixes, SourceInfo, TextInput, TextType, Timestamp, Unstored,
};

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut item = StoredItem::deserialize(deserializer)?;
        for (index, fields) in infer_supplied_fields(Record::Item(&item)) {
            item.extensions.set_supplied_fields(index, fields);
        }
        item.record_provenance();
        Ok(item)
    }
}

impl<'de> Deserialize<'de> for Channel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut channel = StoredChannel::deserialize(deserializer)?;
        for (index, fields) in infer_supplied_fields(Record::Channel(&channel)) {
            channel.extensions.set_supplied_fields(index, fields);
        }
        channel.record_provenance();
        Ok(channel)
    }
}

/// Returns the index of each element that supplied a field, with those fields.
fn infer_supplied_fields(record: Record<'_>) -> Vec<(usize, FieldSet)> {
    let mut suppliers: Vec<(usize, FieldSet)> = Vec::new();
    let mut add = |index, fields: FieldSet| match suppliers.last_mut() {
        Some(last) if last.0 == index => last.1 = last.1.union(fields),
        _ => suppliers.push((index, fields)),
    };
    let lists = record.get_lists();
    let mut first_image_index = None;
    for element in record.get_extensions() {
        if element.supplied_fields().intersects(FieldSet::ADDED) {
            continue;
        }
        if element.origin() == Origin::Tag {
            let language = record.get_value(FieldSet::LANGUAGE, "");
            let attribute = element.attribute("xml:lang").map(str::trim);
            if matches!(language, Some(Value::Token(language)) if attribute == Some(language)) {
                add(element.index(), FieldSet::LANGUAGE);
            }
        } else if element.origin() == Origin::Extension {
            let fields = record
                .lookup_fields(false, element)
                .union(record.lookup_fields(true, element));
            visit_candidates(element, fields, &mut |candidate| {
                let element = candidate.element;
                if candidate.field == FieldSet::IMAGE
                    && candidate.is_field_set(record)
                    && candidate.has_value()
                {
                    first_image_index.get_or_insert(element.index());
                }
                if candidate.has_probably_supplied(record, &lists) {
                    add(element.index(), candidate.field);
                } else if element.prefix().is_empty()
                    && candidate.is_in_module()
                    && element.node().namespace != Some(NamespaceId::JsonFeed)
                    && !candidate.is_field_set(record)
                {
                    // Version 0.2 stored no flag for a pushed element. Publishers write a module's elements with a prefix.
                    add(element.index(), FieldSet::ADDED);
                }
            });
        }
    }
    // Only an extension can have supplied an item's image. If none has its URL, the field was edited before it was stored.
    if record.as_item().is_some()
        && !suppliers
            .iter()
            .any(|(_, fields)| fields.intersects(FieldSet::IMAGE))
    {
        suppliers.extend(first_image_index.map(|index| (index, FieldSet::IMAGE)));
    }
    suppliers
}

#[derive(Deserialize)]
#[serde(remote = "Item", rename = "Item", default = "Item::default")]
struct StoredItem {
    id: Option<String>,
    title: Option<String>,
    link: Option<String>,
    summary: Option<String>,
    summary_type: Option<TextType>,
    content: Option<String>,
    content_type: Option<TextType>,
    content_url: Option<String>,
    published: Option<Timestamp>,
    updated: Option<Timestamp>,
    comments: Option<String>,
    #[serde(deserialize_with = "crate::model::deserialize_seconds")]
    duration: Option<Duration>,
    truncated: bool,
    image: Option<Image>,
    authors: Vec<Person>,
    contributors: Vec<Person>,
    categories: Vec<Category>,
    links: Vec<Link>,
    enclosures: Vec<Enclosure>,
    copyright: Option<String>,
    language: Option<String>,
    source: Option<Box<Channel>>,
    base: Option<String>,
    extensions: Extensions,
    #[serde(skip)]
    source_info: SourceInfo,
}

#[derive(Deserialize)]
#[serde(remote = "Channel", rename = "Channel", default = "Channel::default")]
struct StoredChannel {
    format: Format,
    id: Option<String>,
    title: Option<String>,
    link: Option<String>,
    self_link: Option<String>,
    description: Option<String>,
    description_type: Option<TextType>,
    language: Option<String>,
    copyright: Option<String>,
    generator: Option<String>,
    generator_url: Option<String>,
    generator_version: Option<String>,
    published: Option<Timestamp>,
    updated: Option<Timestamp>,
    ttl: Option<u32>,
    image: Option<Image>,
    icon: Option<String>,
    authors: Vec<Person>,
    contributors: Vec<Person>,
    web_master: Option<Person>,
    categories: Vec<Category>,
    links: Vec<Link>,
    docs: Option<String>,
    rating: Option<String>,
    cloud: Option<Cloud>,
    text_input: Option<TextInput>,
    skip_hours: Vec<u8>,
    skip_days: Vec<String>,
    extensions: Extensions,
    namespaces: Prefixes,
    #[serde(skip)]
    author_count: Unstored<usize>,
}
