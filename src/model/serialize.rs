//! Serialises records for any serde format.
//!
//! A format that people read names its fields, so empty ones are left out. A binary format may
//! tell fields apart by position alone, so it gets every one.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Category, Channel, Cloud, Enclosure, Feed, Image, Item, Link, Person, TextInput};

/// Writes a struct. Each field has its name, its value, and whether it says anything.
macro_rules! serialize_fields {
    ($serializer:ident, $name:expr, { $($key:expr => $value:expr, if $is_present:expr;)* }) => {{
        use serde::ser::SerializeStruct as _;
        let is_positional = !$serializer.is_human_readable();
        let written_flags = [$(is_positional || $is_present,)*];
        let mut record = $serializer.serialize_struct($name, written_flags.iter().filter(|is_written| **is_written).count())?;
        let mut written_flags = written_flags.into_iter();
        $(if written_flags.next() == Some(true) { record.serialize_field($key, $value)? } else { record.skip_field($key)? })*
        record.end()
    }};
}

/// Lists a record's fields in the order they are declared in, which is the order they are read back in.
macro_rules! records {
    ($($record:ident { $($field:ident $(as $key:literal)? $(by $convert:ident)? ),* $(; $unstored:ident)? })*) => {$(
        impl Serialize for $record {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Self { $($field,)* $($unstored: _)? } = self;
                serialize_fields!(serializer, stringify!($record), {$(
                    [$($key,)? stringify!($field)][0] => &$($convert)?($field), if !$field.is_absent();
                )*})
            }
        }
    )*};
}

/// Calls a macro with the members that each record has in its JSON.
macro_rules! with_members {
    ($then:ident) => { $then! {
        Item {
            id, title, link, summary, summary_type, content, content_type, content_url, published, updated, comments,
            duration by whole_seconds, truncated, image, authors, contributors, categories, links, enclosures, copyright,
            language, source, base, extensions; source_info
        }
        Channel {
            format, id, title, link, self_link, description, description_type, language, copyright, generator,
            generator_url, generator_version, published, updated, ttl, image, icon, authors, contributors, web_master,
            categories, links, docs, rating, cloud, text_input, skip_hours, skip_days, extensions, namespaces;
            author_count
        }
        Cloud { domain, port, path, register_procedure, protocol }
        TextInput { title, description, name, link }
        Image { url, title, link, description, width, height }
        Person { name, email, uri }
        Category { term, scheme, label }
        Link { url, rel, media_type as "type", title, hreflang, length; provenance }
        Enclosure { url, media_type as "type", length, title, duration by whole_seconds }
    } };
}

with_members!(records);

impl Serialize for Feed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_fields!(serializer, "Feed", {
            "items" => &self.items, if true;
            "channel" => &self.channel, if true;
            "warnings" => &self.warnings, if !self.warnings.is_empty();
            "more_warnings" => &self.more_warnings, if self.more_warnings > 0;
        })
    }
}

impl Serialize for super::Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_fields!(serializer, "Warning", {
            "kind" => &self.kind, if true;
            "offset" => &self.offset, if true;
            "line" => &self.line, if true;
            "message" => &self.message, if true;
            "data_loss" => &self.data_loss, if self.data_loss;
        })
    }
}

/// Whether a field says nothing.
pub trait Absent {
    fn is_absent(&self) -> bool {
        false
    }
}

macro_rules! absent {
    ($([$($generics:tt)*] $type:ty $(, $value:ident => $test:expr)?;)*) => {$(
        impl<$($generics)*> Absent for $type {
            $(fn is_absent(&self) -> bool { let $value = self; $test })?
        }
    )*};
}

absent! {
    [T] Option<T>, value => value.is_none();
    [T] Vec<T>, list => list.is_empty();
    [] bool, flag => !flag;
    [] super::Extensions, extensions => extensions.is_empty();
    [] super::Prefixes, prefixes => prefixes.is_empty();
    [] String;
    [] super::Format;
}

fn whole_seconds(duration: &Option<Duration>) -> Option<u64> {
    duration.map(|duration| duration.as_secs())
}

pub fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    Ok(Option::deserialize(deserializer)?.map(Duration::from_secs))
}
