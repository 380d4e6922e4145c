//! The Media RSS elements that fill a field.

use super::body;
use super::element_def::scope::{ITEM, MEDIA_CONTENT, MEDIA_GROUP, RECORD};
use super::element_def::{ElementDef, define, define_rich_text, define_value};
use super::setters;
use crate::model::{Enclosure, FieldSet, Image, media_type};
use crate::records::field::Field;
use crate::records::record::Priority::{Fallback, Weak};
use crate::records::record::RecordBuilder;
use crate::xml::{Role, Scope};

const ALL_FIELDS: FieldSet = FieldSet::IMAGE
    .union(FieldSet::ENCLOSURES)
    .union(FieldSet::DURATION)
    .union(FieldSet::TITLE)
    .union(FieldSet::SUMMARY);
const MEDIA: Scope = MEDIA_GROUP | MEDIA_CONTENT;

pub const ELEMENTS: &[ElementDef] = &[
    define(ITEM, "group", Role::Unknown, ALL_FIELDS, read_group)
        .with_children(MEDIA_GROUP)
        .extension(Fallback),
    define(
        ITEM | MEDIA_GROUP,
        "content",
        Role::Unknown,
        ALL_FIELDS,
        read_content,
    )
    .with_children(MEDIA_CONTENT)
    .extension(Fallback),
    define_value(RECORD | MEDIA, "thumbnail", FieldSet::IMAGE, set_thumbnail).extension(Fallback),
    define_rich_text(ITEM | MEDIA, "title", FieldSet::TITLE, set_title).extension(Weak),
    define_rich_text(
        ITEM | MEDIA,
        "description",
        FieldSet::SUMMARY,
        set_description,
    )
    .extension(Weak),
];

/// A group's files are versions of one, so only the first is an enclosure.
fn read_group(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let enclosure_count = record.item.enclosures.len();
    field.read_children(record);
    record.item.enclosures.truncate(enclosure_count + 1);
}

fn read_content(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let url = field.take_attribute("url").unwrap_or("");
    let medium = field.take_attribute("medium");
    let stated_type = field.take_attribute("type");
    let is_kind = |kind: &str| match medium {
        Some(medium) => medium.eq_ignore_ascii_case(kind),
        None => media_type::is(kind, stated_type, url),
    };
    record.is_in_picture = is_kind("image");
    if record.is_in_picture {
        // Some blogs list the author's portrait first.
        field.set_with_priority(Weak, FieldSet::IMAGE, &mut record.item.image, |field| {
            read_picture(field).filter(|_| !url.contains("/avatar/"))
        });
    } else if is_kind("audio") || is_kind("video") {
        add_media_enclosure(record, field);
    }
    field.read_children(record);
    record.is_in_picture = false;
}

fn add_media_enclosure(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let duration = field
        .take_attribute("duration")
        .and_then(setters::parse_whole_seconds);
    field.set_priority(Weak);
    field.set_if_higher_priority(FieldSet::DURATION, &mut record.item.duration, |_| duration);
    field.append(FieldSet::ENCLOSURES, &mut record.item.enclosures, |field| {
        Some(Enclosure {
            url: field.read_url_attribute("url")?,
            media_type: field.read_attribute("type"),
            length: field
                .take_attribute("fileSize")
                .and_then(|size| size.parse().ok()),
            title: None,
            duration,
        })
    });
}

fn set_thumbnail(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::IMAGE, &mut record.item.image, read_picture);
}

fn read_picture(field: &mut Field<'_, '_>) -> Option<Image> {
    let url = field
        .read_url_attribute("url")
        .or_else(|| field.read_url())?;
    let width = field
        .take_attribute("width")
        .and_then(|size| size.parse().ok());
    let height = field
        .take_attribute("height")
        .and_then(|size| size.parse().ok());
    Some(Image {
        width,
        height,
        ..Image::new(url)
    })
}

/// A picture's title is not the item's.
fn set_title(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if !record.is_in_picture {
        setters::set_title(record, field);
    }
}

/// A picture's caption is not the item's summary.
fn set_description(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if !record.is_in_picture {
        body::set_summary(record, field, body::read_media_text);
    }
}
