//! The extension modules whose elements map directly to fields.

use super::element_def::scope::{ITEM, RECORD};
use super::element_def::{ElementDef, define, define_rich_text, define_value};
use super::enclosures::read_enclosure_parts;
use super::setters::*;
use crate::model::FieldSet;
use crate::records::record::Priority::{Fallback, Hint, Weak};
use crate::xml::Role;

pub const CONTENT: &[ElementDef] = &[define_rich_text(
    ITEM,
    "encoded",
    FieldSet::CONTENT,
    set_html_content,
)];

pub const DUBLIN_CORE: &[ElementDef] = &[
    define_rich_text(RECORD, "title", FieldSet::TITLE, set_title).extension(Fallback),
    define_rich_text(RECORD, "description", FieldSet::SUMMARY, set_html_summary)
        .extension(Fallback),
    define_value(RECORD, "creator", FieldSet::AUTHORS, add_author).extension(Fallback),
    define_value(RECORD, "author", FieldSet::AUTHORS, add_author).extension(Fallback),
    define_value(
        RECORD,
        "contributor",
        FieldSet::CONTRIBUTORS,
        add_contributor,
    )
    .extension(Fallback),
    define_value(RECORD, "subject", FieldSet::CATEGORIES, add_subject).extension(Fallback),
    define_rich_text(RECORD, "rights", FieldSet::COPYRIGHT, set_copyright).extension(Fallback),
    define_value(RECORD, "language", FieldSet::LANGUAGE, set_language).extension(Fallback),
    define_value(RECORD, "date", FieldSet::PUBLISHED, set_published).extension(Fallback),
];

pub const DUBLIN_CORE_TERMS: &[ElementDef] = &[
    define_value(RECORD, "issued", FieldSet::PUBLISHED, set_published).extension(Fallback),
    define_value(RECORD, "created", FieldSet::PUBLISHED, set_published).extension(Weak),
    define_value(RECORD, "modified", FieldSet::UPDATED, set_updated).extension(Fallback),
];

pub const ENCLOSURE: &[ElementDef] = &[define(
    ITEM,
    "enclosure",
    Role::Unknown,
    FieldSet::ENCLOSURES,
    read_enclosure_parts,
)
.extension(Fallback)];

pub const ITUNES: &[ElementDef] = &[
    define_rich_text(RECORD, "title", FieldSet::TITLE, set_title).extension(Fallback),
    define_value(RECORD, "author", FieldSet::AUTHORS, add_author).extension(Fallback),
    define_rich_text(RECORD, "summary", FieldSet::SUMMARY, set_html_summary).extension(Fallback),
    define_rich_text(RECORD, "subtitle", FieldSet::SUMMARY, set_html_summary).extension(Hint),
    define_value(RECORD, "image", FieldSet::IMAGE, set_image_url).extension(Fallback),
    define_value(ITEM, "duration", FieldSet::DURATION, set_duration).extension(Fallback),
];

pub const MERCHANT: &[ElementDef] = &[
    define_value(ITEM, "id", FieldSet::ID, set_id).extension(Fallback),
    define_rich_text(ITEM, "title", FieldSet::TITLE, set_title).extension(Fallback),
    define_rich_text(ITEM, "description", FieldSet::SUMMARY, set_html_summary).extension(Fallback),
    define_value(ITEM, "link", FieldSet::LINK, set_link).extension(Fallback),
    define_value(ITEM, "image_link", FieldSet::IMAGE, set_image_url).extension(Fallback),
];

pub const WORDPRESS: &[ElementDef] = &[define_value(
    ITEM,
    "post_date_gmt",
    FieldSet::PUBLISHED,
    |record, field| {
        // A draft has a date of zeros.
        if !field.peek_text().starts_with("0000") {
            set_published(record, field);
        }
    },
)
.extension(Weak)];
