//! Atom 1.0 (RFC 4287) and Atom 0.3.

use super::body;
use super::element_def::scope::{CHANNEL, CONTAINER, DOCUMENT, ITEM, PERSON, RECORD};
use super::element_def::{ElementDef, define, define_container, define_rich_text, define_value};
use super::setters::{
    add_author, add_contributor, add_enclosure, set_id, set_published, set_updated,
};
use crate::model::namespace::NamespaceId;
use crate::model::{Category, FieldSet, Format, Image, Link, TextType, relation};
use crate::records::field::Field;
use crate::records::record::{Priority, RecordBuilder};
use crate::value::text_construct::DeclaredType;
use crate::value::{clean, nonempty, plain, url};
use crate::xml::{Content, Role};

pub const LINK_FIELDS: FieldSet = FieldSet::LINK
    .union(FieldSet::LINKS)
    .union(FieldSet::ENCLOSURES)
    .union(FieldSet::COMMENTS);

pub const ELEMENTS: &[ElementDef] = &[
    define_container(DOCUMENT, "feed", CHANNEL, set_format),
    define(CONTAINER, "entry", Role::Record, FieldSet::EMPTY, |_, _| {}).with_children(ITEM),
    define_value(CHANNEL, "id", FieldSet::ID, set_id).core_in_rss(),
    define_value(ITEM, "id", FieldSet::ID.union(FieldSet::LINK), set_entry_id),
    define_rich_text(RECORD, "title", FieldSet::TITLE, set_title),
    define_value(RECORD, "link", LINK_FIELDS, add_link).core_in_rss(),
    define_value(RECORD, "category", FieldSet::CATEGORIES, add_category),
    define_value(CHANNEL, "updated", FieldSet::UPDATED, set_updated),
    define_value(ITEM, "updated", FieldSet::UPDATED, set_updated).core_in_rss(),
    define_value(RECORD, "modified", FieldSet::UPDATED, set_updated),
    define_value(RECORD, "published", FieldSet::PUBLISHED, set_published),
    define_value(RECORD, "issued", FieldSet::PUBLISHED, set_published),
    define_value(ITEM, "created", FieldSet::PUBLISHED, set_published).extension(Priority::Weak),
    define_rich_text(RECORD, "rights", FieldSet::COPYRIGHT, set_rights),
    define_rich_text(RECORD, "copyright", FieldSet::COPYRIGHT, set_rights),
    define(RECORD, "author", Role::Group, FieldSet::AUTHORS, add_author).with_children(PERSON),
    define(
        RECORD,
        "contributor",
        Role::Group,
        FieldSet::CONTRIBUTORS,
        add_contributor,
    )
    .with_children(PERSON),
    define_rich_text(ITEM, "summary", FieldSet::SUMMARY, set_summary),
    define_rich_text(ITEM, "content", FieldSet::CONTENT, set_content),
    define(ITEM, "source", Role::Group, FieldSet::SOURCE, set_source).with_children(CHANNEL),
    define_rich_text(CHANNEL, "subtitle", FieldSet::SUMMARY, set_summary),
    define_rich_text(CHANNEL, "tagline", FieldSet::SUMMARY, set_summary),
    define_value(CHANNEL, "generator", FieldSet::CHANNEL_ONLY, set_generator),
    define_value(CHANNEL, "logo", FieldSet::IMAGE, set_logo),
    define_value(CHANNEL, "icon", FieldSet::CHANNEL_ONLY, set_icon).core_in_rss(),
];

pub const PERSON_ELEMENTS: &[ElementDef] = &[
    define_value(PERSON, "name", FieldSet::CHANNEL_ONLY, |record, field| {
        field.set_if_unset(&mut record.person.name, Field::read_name);
    }),
    define_value(PERSON, "email", FieldSet::CHANNEL_ONLY, |record, field| {
        field.set_if_unset(&mut record.person.email, Field::read_string);
    }),
    define_value(PERSON, "uri", FieldSet::CHANNEL_ONLY, |record, field| {
        field.set_if_unset(&mut record.person.uri, Field::read_url);
    }),
    define_value(PERSON, "url", FieldSet::CHANNEL_ONLY, |record, field| {
        field.set_if_unset(&mut record.person.uri, |field| {
            field.read_misplaced(Field::read_url)
        });
    }),
];

fn set_format(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let is_version_03 = match field.element().node().namespace() {
        Some(NamespaceId::Atom) => false,
        Some(NamespaceId::Atom03) => true,
        _ => field
            .take_attribute("version")
            .is_some_and(|version| version.starts_with("0.")),
    };
    record.is_feed = true;
    record.channel().format = if is_version_03 {
        Format::Atom03
    } else {
        Format::Atom10
    };
}

/// An entry with no link often has its page's URL as its id.
fn set_entry_id(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if field.set_if_higher_priority(FieldSet::ID, &mut record.item.id, Field::read_string)
        && url::is_http(field.peek_text())
    {
        field.set_with_priority(
            Priority::Hint,
            FieldSet::LINK,
            &mut record.item.link,
            Field::read_string,
        );
    }
}

fn set_title(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::TITLE, &mut record.item.title, |field| {
        read_plain_text(field).map(clean::into_one_line)
    });
}

pub fn add_link(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let Some(url) = read_href(field) else {
        field.keep_if(true);
        return;
    };
    let rel = field.take_attribute("rel");
    let media_type = field.take_attribute("type");
    let is_html = || {
        media_type.is_none_or(|name| {
            name.as_bytes()
                .windows(4)
                .any(|part| part.eq_ignore_ascii_case(b"html"))
        })
    };
    let has_relation = |name: &str| relation(rel).eq_ignore_ascii_case(name);
    let copy_url = |field: &mut Field<'_, '_>| Some(field.copy_text(&url));
    if has_relation("alternate") {
        let is_web_page = is_html() && (url::is_http(&url) || !url::has_scheme(&url));
        let priority = if is_web_page {
            Priority::Core
        } else {
            Priority::Weak
        };
        field.set_with_priority(priority, FieldSet::LINK, &mut record.item.link, copy_url);
    } else if has_relation("enclosure") {
        add_enclosure(record, field, url.clone());
    } else if has_relation("replies") && media_type.is_some() && is_html() {
        field.set_with_priority(
            Priority::Fallback,
            FieldSet::COMMENTS,
            &mut record.item.comments,
            copy_url,
        );
    } else if has_relation("self") && !record.is_item() {
        field.set_if_unset(&mut record.channel().self_link, copy_url);
    }
    let link = Link {
        url,
        rel: rel.map(|rel| field.copy_text(rel)),
        media_type: media_type.map(|name| field.copy_text(name)),
        title: field.read_attribute("title"),
        hreflang: field.read_attribute("hreflang"),
        length: field.read_number_attribute("length"),
        ..Link::default()
    };
    if field.push(&mut record.item.links, link) {
        field.add_supplied(FieldSet::LINKS);
    }
}

#[inline]
fn read_href(field: &mut Field<'_, '_>) -> Option<String> {
    let url = field
        .read_url_attribute("href")
        .or_else(|| field.read_misplaced(Field::read_url));
    if url.is_some() {
        return url;
    }
    match field.take_attribute_node("href") {
        // An empty reference is valid, and means the base itself.
        Some((node, _)) => Some(field.resolve_url_in(node, "")).filter(|url| !url.is_empty()),
        None => field.require(None, "href"),
    }
}

pub fn add_category(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let read_other_term = |field: &mut Field<'_, '_>| {
        field
            .read_name()
            .or_else(|| field.read_name_attribute("label"))
    };
    let term = field
        .read_name_attribute("term")
        .or_else(|| field.read_misplaced(read_other_term));
    let term = field.require(term, "term");
    field.append(FieldSet::CATEGORIES, &mut record.item.categories, |field| {
        let scheme = field.read_attribute("scheme");
        field.keep_if(scheme.as_ref().is_some_and(|scheme| !url::is_iri(scheme)));
        Some(Category {
            term: term?,
            scheme,
            label: field.read_name_attribute("label"),
        })
    });
}

fn set_generator(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let channel = record.channel();
    if channel.generator.is_none() {
        field.set_if_unset(&mut channel.generator, Field::read_string);
        field.set_if_unset(&mut channel.generator_url, |field| {
            field
                .read_url_attribute("uri")
                .or_else(|| field.read_misplaced(|field| field.read_url_attribute("url")))
        });
        field.set_if_unset(&mut channel.generator_version, |field| {
            field.read_attribute("version")
        });
    }
}

fn set_logo(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::IMAGE, &mut record.item.image, |field| {
        field.read_url().map(Image::new)
    });
}

fn set_icon(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_unset(&mut record.channel().icon, Field::read_url);
}

fn set_rights(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_if_higher_priority(FieldSet::COPYRIGHT, &mut record.item.copyright, |field| {
        let text = read_plain_text(field)?;
        field.keep_if(text != field.peek_text());
        Some(text)
    });
}

fn set_summary(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    body::set_summary(record, field, body::read_atom_text);
}

fn set_content(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if field.set_if_unset(&mut record.item.content_url, |field| {
        field.read_url_attribute("src")
    }) {
        field.add_supplied(FieldSet::CONTENT);
        if field.peek_text().is_empty() && !field.has_children() {
            // RSS has no other way to say where the content is.
            if field.element().is_in(NamespaceId::Atom) {
                field.mark_core();
            }
            return;
        }
        field.keep_if(true);
    }
    body::set_content(record, field, body::read_atom_text);
}

/// The children of a `source` describe another channel, which has extensions of its own.
fn set_source(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if field.set_if_unset(&mut record.item.source, |field| {
        let mut source = field.has_children().then(|| field.read_channel())?;
        source.format = Format::Atom10;
        Some(source)
    }) {
        field.add_supplied(FieldSet::SOURCE);
    }
}

/// Reads a text construct without its markup.
fn read_plain_text(field: &mut Field<'_, '_>) -> Option<String> {
    if field.has_children() {
        body::take_type(field);
        return field.read_string();
    }
    let body = body::read_atom_text(field)?;
    field.set_body(false);
    if body.text_type == TextType::Text {
        return field.copy_unless_empty(body.text);
    }
    let is_unbalanced = field.content() == Content::UnbalancedMarkup;
    if is_unbalanced
        && DeclaredType::from_attribute(field.element().get_attribute("type")) == DeclaredType::Text
    {
        return Some(clean::short(&body.text).into_owned());
    }
    if memchr::memchr2(b'<', b'&', body.text.as_bytes()).is_none() {
        return field.copy_unless_empty(body.text);
    }
    field.keep_if(body.text.contains('<') && !is_unbalanced);
    let text = nonempty(plain::line_of_html(&body.text));
    // If they were kept as text, the unbalanced tags would be read as a title the next time.
    if text.is_none() && is_unbalanced {
        field.mark_all_taken();
    }
    text
}
