//! The setters that more than one table uses.
//!
//! They pass closures where a method's name would do, since only a closure is sure to be inlined.

use std::time::Duration;

use super::body;
use crate::model::{Category, Enclosure, FieldSet, Image, Person, TreeNode};
use crate::records::field::Field;
use crate::records::record::{Priority, RecordBuilder};
use crate::value::{duration, person};

pub fn ignore_element(_: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.mark_all_taken();
}

pub fn read_children(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let is_used = field.read_children(record);
    field.mark_used_if(is_used);
}

pub fn set_id(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::ID, &mut record.item.id, |field| {
        field.read_string()
    });
}

pub fn set_title(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::TITLE, &mut record.item.title, |field| {
        field.read_title()
    });
}

pub fn set_link(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::LINK, &mut record.item.link, |field| {
        field.read_url()
    });
}

pub fn set_html_summary(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    body::set_summary(record, field, body::read_html);
}

pub fn set_html_content(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    body::set_content(record, field, body::read_html);
}

pub fn set_published(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::PUBLISHED, &mut record.item.published, |field| {
        field.read_date()
    });
}

pub fn set_updated(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::UPDATED, &mut record.item.updated, |field| {
        field.read_date()
    });
}

pub fn set_copyright(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::COPYRIGHT, &mut record.item.copyright, |field| {
        field.read_name()
    });
}

pub fn set_language(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::LANGUAGE, &mut record.item.language, |field| {
        field.read_string()
    });
}

pub fn set_duration(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::DURATION, &mut record.item.duration, |field| {
        field.parse_value(field.peek_text(), "duration", parse_whole_seconds)
    });
}

pub fn parse_whole_seconds(text: &str) -> Option<Duration> {
    duration::parse(text).map(|duration| Duration::from_secs(duration.as_secs()))
}

/// Sets an image whose URL is an attribute, or else the text.
pub fn set_image_url(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::IMAGE, &mut record.item.image, |field| {
        let url = field
            .read_url_attribute("href")
            .or_else(|| field.read_url_attribute("url"));
        url.or_else(|| field.read_url()).map(Image::new)
    });
}

pub fn add_subject(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.append(FieldSet::CATEGORIES, &mut record.item.categories, |field| {
        field.read_name().map(Category::new)
    });
}

pub fn add_enclosure(record: &mut RecordBuilder, field: &mut Field<'_, '_>, url: String) {
    field.append(FieldSet::ENCLOSURES, &mut record.item.enclosures, |field| {
        let media_type = field.read_attribute("type");
        let length = field.read_number_attribute("length");
        Some(Enclosure {
            url,
            media_type,
            length,
            title: None,
            duration: None,
        })
    });
}

/// Reads a person who is written as one string.
pub fn read_person_text(field: &mut Field<'_, '_>) -> Option<Person> {
    let text = field.take_clean_text();
    let (name, email) = person::split(&text);
    let name = field.copy_unless_empty(name.into());
    let email = field.copy_unless_empty(email.into());
    (name.is_some() || email.is_some()).then_some(Person {
        name,
        email,
        uri: None,
    })
}

/// Whether the grammar knows any child of the element.
pub fn has_known_child(field: &Field<'_, '_>) -> bool {
    field.has_children()
        && field
            .element()
            .children()
            .any(|child| child.node().definition() != TreeNode::NO_DEFINITION)
}

/// Reads a person who is written as one string, or as child elements.
fn read_person(record: &mut RecordBuilder, field: &mut Field<'_, '_>) -> Option<Person> {
    let has_parts = has_known_child(field);
    field.keep_if(has_parts != field.is_atom());
    if !has_parts {
        return read_person_text(field);
    }
    field.read_children(record);
    let person = std::mem::take(&mut record.person);
    (person.name.is_some() || person.email.is_some() || person.uri.is_some()).then_some(person)
}

/// Where one element has only an email address and another only a name, they are taken to be one person.
pub fn add_author(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let has_only_email = |person: &Person| person.name.is_none() && person.email.is_some();
    let current_priority = field.get_current_priority(FieldSet::AUTHORS);
    let is_weaker = field.priority() < current_priority;
    if is_weaker && !matches!(&record.item.authors[..], [only] if has_only_email(only)) {
        return;
    }
    let mut person = read_person(record, field);
    if let Some(new) = &mut person
        && let Some(existing) = record.item.authors.first_mut()
    {
        let replaces_fallback =
            field.priority() == Priority::Core && current_priority < Priority::Core;
        if is_weaker && new.email.is_none() {
            existing.name = new.name.take();
            field.add_supplied(FieldSet::AUTHORS);
        } else if replaces_fallback && has_only_email(new) && existing.email.is_none() {
            new.name = existing.name.take();
        }
    }
    field.append(FieldSet::AUTHORS, &mut record.item.authors, |_| person);
}

pub fn add_contributor(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let person = read_person(record, field);
    field.append(
        FieldSet::CONTRIBUTORS,
        &mut record.item.contributors,
        |_| person,
    );
}
