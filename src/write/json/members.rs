//! Writes the JSON members that a record holds as extensions.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::value::RawValue;

use super::object::ObjectWriter;
use crate::derived::supply::{Record, Value};
use crate::model::namespace::NamespaceId;
use crate::model::{Extension, Extensions, FieldSet, Origin};
use crate::write::fallbacks::is_added;

/// The attribute in which the parser keeps a member's source text.
const SOURCE_ATTRIBUTE: &str = "json";

type Members = BTreeMap<String, Box<RawValue>>;

/// An object in a list: the members that come from a field, and the others that the source's object had.
#[derive(Serialize)]
pub struct Entry<T> {
    #[serde(flatten)]
    pub own: T,
    #[serde(flatten)]
    pub extra: Members,
}

/// The objects in a kept member, such as `authors`, by the value that identifies each.
pub struct KeptEntries {
    entries: BTreeMap<String, VecDeque<Members>>,
}

impl KeptEntries {
    /// Indexes the objects in the members named `names` by the first of `identifying_keys` that each has.
    pub fn new(extensions: &Extensions, names: &[&str], identifying_keys: &[&str]) -> Self {
        let mut entries: BTreeMap<String, VecDeque<Members>> = BTreeMap::new();
        let members = names
            .iter()
            .flat_map(|name| get_members_named(extensions, name));
        for source in members.filter_map(get_source_text) {
            let values: Vec<&RawValue> =
                serde_json::from_str(source.get()).unwrap_or_else(|_| vec![source]);
            for object in values
                .iter()
                .filter_map(|value| serde_json::from_str::<Members>(value.get()).ok())
            {
                let read_string =
                    |key: &&str| serde_json::from_str::<String>(object.get(*key)?.get()).ok();
                if let Some(key) = identifying_keys.iter().find_map(read_string) {
                    entries
                        .entry(key.trim().to_owned())
                        .or_default()
                        .push_back(object);
                }
            }
        }
        Self { entries }
    }

    /// Removes the object that `key` identifies, and returns its members other than `own_keys`.
    pub fn take_extra_members(&mut self, key: &str, own_keys: &[&str]) -> Members {
        let mut members = self
            .entries
            .get_mut(key)
            .and_then(VecDeque::pop_front)
            .unwrap_or_default();
        members.retain(|key, _| !own_keys.contains(&&**key));
        members
    }
}

pub fn has_member(extensions: &Extensions, name: &str) -> bool {
    get_members_named(extensions, name).next().is_some()
}

fn get_members_named<'a>(
    extensions: &'a Extensions,
    name: &str,
) -> impl Iterator<Item = Extension<'a>> {
    extensions.iter().filter(move |element| {
        element.node().namespace == Some(NamespaceId::JsonFeed) && element.node().name == name
    })
}

/// Writes the members that stand for no field. One that is a fallback follows the field of `record`.
pub fn write_extensions(
    object: &mut ObjectWriter<'_>,
    record: Record<'_>,
    extensions: &Extensions,
) {
    let members = extensions
        .iter()
        .filter(|element| element.node().namespace == Some(NamespaceId::JsonFeed));
    for group in group_repeats(members) {
        let element = group.0[0];
        if element.origin() == Origin::Field || is_readable_repeat(element) {
            continue;
        }
        let name = element.node().name;
        let field = match name {
            "author" | "authors"
                if element
                    .children()
                    .any(|child| matches!(child.name(), "name" | "url")) =>
            {
                FieldSet::AUTHORS
            }
            _ if element.text().is_empty() => FieldSet::EMPTY,
            _ => record.lookup_fields(false, element),
        };
        match record.get_value(field, name) {
            None if field != FieldSet::EMPTY && !is_added(element) => {}
            // `content_text` is another version of the HTML that was read.
            Some(Value::Body(content, _))
                if !is_added(element) && has_other_length(record, content) => {}
            Some(Value::Image(image)) if element.supplied_fields().intersects(field) => {
                object.write_custom_member(name, &image.url)
            }
            _ => object.write_custom_member(name, &group),
        }
    }
}

/// Whether `element` is a repeated key whose value would fill its field, now that the first is not written.
fn is_readable_repeat(element: Extension<'_>) -> bool {
    let is_array = get_source_text(element).is_some_and(|source| source.get().starts_with('['));
    let takes_any_string = !matches!(
        element.name(),
        "date_published" | "date_modified" | "attachments" | "hubs"
    );
    element.origin() == Origin::Unread
        && takes_any_string
        && !is_array
        && !element.text().is_empty()
}

/// Whether `content` differs in length from the content that `record` had when it was read.
fn has_other_length(record: Record<'_>, content: &str) -> bool {
    let original_length = record
        .as_item()
        .and_then(|item| item.source_info.content_length);
    original_length.is_some_and(|length| length != content.len())
}

/// Returns the JSON that `element` was read from.
fn get_source_text(element: Extension<'_>) -> Option<&RawValue> {
    let mut attributes = element.attributes();
    let attribute = attributes.find(|attribute| {
        attribute.namespace == NamespaceId::JsonFeed.uri() && attribute.name == SOURCE_ATTRIBUTE
    })?;
    serde_json::from_str(attribute.value).ok()
}

/// Adjacent elements with one name, which stand for an array.
struct Repeats<'a>(Vec<Extension<'a>>);

fn group_repeats<'a>(
    elements: impl Iterator<Item = Extension<'a>>,
) -> impl Iterator<Item = Repeats<'a>> {
    let mut elements = elements.peekable();
    std::iter::from_fn(move || {
        let first = elements.next()?;
        let is_repeat = |next: &Extension<'_>| {
            next.node().name == first.node().name && next.origin() == first.origin()
        };
        let repeats = std::iter::from_fn(|| elements.next_if(is_repeat));
        Some(Repeats(std::iter::once(first).chain(repeats).collect()))
    })
}

impl Serialize for Repeats<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// An element that the caller built may be too deep to recurse into, and is then written as its text.
        const MAX_NODES: usize = 1024;
        match (get_source_text(self.0[0]), &self.0[..]) {
            (Some(value), _) => value.serialize(serializer),
            (None, [only])
                if only.children().next().is_none() || only.node().descendant_count > MAX_NODES =>
            {
                only.all_text().serialize(serializer)
            }
            (None, [only]) => {
                let mut object = serializer.serialize_map(None)?;
                for group in group_repeats(only.children()) {
                    object.serialize_entry(group.0[0].node().name, &group)?;
                }
                object.end()
            }
            (None, several) => {
                serializer.collect_seq(several.iter().map(|element| Repeats(vec![*element])))
            }
        }
    }
}
