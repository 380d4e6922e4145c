//! RSS 0.90 to 2.0, with RDF's containers.

use super::atom;
use super::element_def::scope::{
    CHANNEL, CONTAINER, DOCUMENT, IMAGE, ITEM, PERSON, RDF_LIST, RECORD, ROOT, SKIP_LIST,
    TEXT_INPUT,
};
use super::element_def::{ElementDef, define, define_container, define_rich_text, define_value};
use super::enclosures::read_rss_enclosure;
use super::setters::{self, *};
use crate::model::namespace::{NamespaceId, split_name};
use crate::model::{Category, Channel, Cloud, FieldSet, Format, Image, TextInput};
use crate::records::field::Field;
use crate::records::record::{Priority, RecordBuilder};
use crate::value::{clean, is_one_of, trim, url};
use crate::xml::Role;

const OTHER: FieldSet = FieldSet::CHANNEL_ONLY;

/// A setter that stores what the method `$read` returns in a field that has one source.
macro_rules! set_once {
    (|$record:ident| $target:expr, $read:expr) => {
        |$record, field| {
            field.set_if_unset(&mut $target, $read);
        }
    };
}

pub const ELEMENTS: &[ElementDef] = &[
    // A root takes a channel's fields too, in case the channel's own tags are missing.
    define_container(DOCUMENT, "rss", ROOT | CHANNEL, set_rss_format),
    define_container(ROOT, "channel", CHANNEL, begin_channel),
    define_container(DOCUMENT, "channel", CHANNEL, set_rdf_id),
    define_container(DOCUMENT, "Channel", CHANNEL, set_rss_11_format),
    define_container(CONTAINER, "items", CHANNEL | RDF_LIST, ignore_element),
    define(CONTAINER, "item", Role::Record, FieldSet::ID, set_rdf_id).with_children(ITEM),
    define_rich_text(RECORD, "title", FieldSet::TITLE, set_title),
    define_value(RECORD, "link", atom::LINK_FIELDS, set_link),
    define_rich_text(RECORD, "description", FieldSet::SUMMARY, set_html_summary),
    define_value(RECORD, "pubDate", FieldSet::PUBLISHED, set_published),
    define_value(RECORD, "category", FieldSet::CATEGORIES, add_category),
    define(
        RECORD,
        "author",
        Role::GroupOrValue,
        FieldSet::AUTHORS,
        add_author,
    )
    .with_children(PERSON),
    define_value(ITEM, "guid", FieldSet::ID.union(FieldSet::LINK), set_guid),
    define_value(ITEM, "enclosure", FieldSet::ENCLOSURES, read_rss_enclosure),
    define_value(ITEM, "comments", FieldSet::COMMENTS, set_comments),
    define_value(ITEM, "source", FieldSet::SOURCE, set_source),
    define(
        ITEM,
        "image",
        Role::GroupOrValue,
        FieldSet::IMAGE,
        set_image,
    )
    .with_children(IMAGE)
    .extension(Priority::Core),
    define(CHANNEL, "image", Role::Group, FieldSet::IMAGE, set_image).with_children(IMAGE),
    define_value(CHANNEL, "language", FieldSet::LANGUAGE, set_language),
    define_rich_text(CHANNEL, "copyright", FieldSet::COPYRIGHT, set_copyright),
    define_value(CHANNEL, "managingEditor", FieldSet::AUTHORS, add_author),
    define_value(
        CHANNEL,
        "webMaster",
        OTHER,
        set_once!(|record| record.channel().web_master, read_person_text),
    ),
    define_value(CHANNEL, "lastBuildDate", FieldSet::UPDATED, set_updated),
    define_value(
        CHANNEL,
        "generator",
        OTHER,
        set_once!(|record| record.channel().generator, Field::read_string),
    ),
    define_value(
        CHANNEL,
        "docs",
        OTHER,
        set_once!(|record| record.channel().docs, Field::read_url),
    ),
    define_value(
        CHANNEL,
        "rating",
        OTHER,
        set_once!(|record| record.channel().rating, Field::read_string),
    ),
    define_value(
        CHANNEL,
        "ttl",
        OTHER,
        set_once!(|record| record.channel().ttl, Field::read_number),
    ),
    define_value(
        CHANNEL,
        "cloud",
        OTHER,
        set_once!(|record| record.channel().cloud, read_cloud),
    ),
    define(CHANNEL, "textInput", Role::Group, OTHER, set_text_input).with_children(TEXT_INPUT),
    define(CHANNEL, "textinput", Role::Group, OTHER, set_text_input).with_children(TEXT_INPUT),
    define(CHANNEL, "skipHours", Role::Group, OTHER, read_children).with_children(SKIP_LIST),
    define(CHANNEL, "skipDays", Role::Group, OTHER, read_children).with_children(SKIP_LIST),
    define_value(SKIP_LIST, "hour", OTHER, add_skip_hour),
    define_value(SKIP_LIST, "day", OTHER, add_skip_day),
    define_value(IMAGE, "url", OTHER, set_url_of_image),
    define_rich_text(
        IMAGE,
        "title",
        OTHER,
        set_once!(|record| record.image.title, Field::read_title),
    ),
    define_value(
        IMAGE,
        "link",
        OTHER,
        set_once!(|record| record.image.link, Field::read_url),
    ),
    define_rich_text(
        IMAGE,
        "description",
        OTHER,
        set_once!(|record| record.image.description, Field::read_name),
    ),
    define_value(
        IMAGE,
        "width",
        OTHER,
        set_once!(|record| record.image.width, Field::read_number),
    ),
    define_value(
        IMAGE,
        "height",
        OTHER,
        set_once!(|record| record.image.height, Field::read_number),
    ),
    define_rich_text(TEXT_INPUT, "title", OTHER, |record, field| {
        set_text_input_part(
            record,
            field,
            |input| &mut input.title,
            |field| field.read_title(),
        );
    }),
    define_rich_text(TEXT_INPUT, "description", OTHER, |record, field| {
        set_text_input_part(
            record,
            field,
            |input| &mut input.description,
            |field| field.read_name(),
        );
    }),
    define_value(TEXT_INPUT, "name", OTHER, |record, field| {
        set_text_input_part(
            record,
            field,
            |input| &mut input.name,
            |field| field.read_string(),
        );
    }),
    define_value(TEXT_INPUT, "link", OTHER, |record, field| {
        set_text_input_part(
            record,
            field,
            |input| &mut input.link,
            |field| field.read_url(),
        );
    }),
];

pub const RDF_ELEMENTS: &[ElementDef] = &[
    define_container(DOCUMENT, "RDF", ROOT | CHANNEL, set_rdf_format),
    // The table of contents only repeats the items' URLs.
    define_container(RDF_LIST, "Seq", RDF_LIST, ignore_element),
    define_value(RDF_LIST, "li", OTHER, ignore_element),
];

fn set_rss_format(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    record.is_feed = true;
    record.channel().format = match field.take_attribute("version") {
        Some("0.91") => Format::Rss091,
        Some("0.92") => Format::Rss092,
        Some("0.93") => Format::Rss093,
        Some("0.94") => Format::Rss094,
        _ => Format::Rss20,
    };
}

/// RDF is a feed only if it uses an RSS namespace or has a channel.
fn set_rdf_format(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let tree = field.element().tree();
    let is_rss_090 = tree.is_declared(NamespaceId::Rss090);
    record.is_feed = is_rss_090 || tree.is_declared(NamespaceId::Rss10);
    record.channel().format = if is_rss_090 {
        Format::Rss090
    } else {
        Format::Rss10
    };
}

fn begin_channel(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    record.is_feed = true;
    if record.channel().format == Format::Rss10 && field.element().is_in(NamespaceId::Rss090) {
        record.channel().format = Format::Rss090;
    }
    set_rdf_id(record, field);
}

fn set_rss_11_format(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    record.is_feed = field.element().is_in(NamespaceId::Rss11);
    record.channel().format = if record.is_feed {
        Format::Rss11
    } else {
        Format::Rss20
    };
    set_rdf_id(record, field);
}

fn set_rdf_id(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.set_with_priority(
        Priority::Fallback,
        FieldSet::ID,
        &mut record.item.id,
        |field| take_rdf_attribute(field, "about").map(str::to_owned),
    );
}

/// Returns the attribute with this `local_name`, whatever its prefix. RSS 2.0 has no such attribute, so there it is left over.
fn take_rdf_attribute<'a>(field: &mut Field<'a, '_>, local_name: &str) -> Option<&'a str> {
    let element = field.element();
    let mut names = element
        .attributes()
        .iter()
        .map(|node| element.tree().get_name(node));
    let name = names.find(|name| split_name(name).1 == local_name)?;
    if element.is_in(NamespaceId::None) {
        element
            .get_attribute(name)
            .map(trim)
            .filter(|value| !value.is_empty())
    } else {
        field.take_attribute(name)
    }
}

/// Returns the URL by which RDF points to an element or describes it.
fn take_rdf_reference<'a>(field: &mut Field<'a, '_>) -> Option<&'a str> {
    take_rdf_attribute(field, "resource").or_else(|| take_rdf_attribute(field, "about"))
}

fn set_link(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if field.peek_text().is_empty()
        && field
            .element()
            .get_attribute("href")
            .is_some_and(|url| !url.is_empty())
    {
        field.set_priority(Priority::Fallback);
        field.keep_if(true);
        atom::add_link(record, field);
    } else {
        setters::set_link(record, field);
    }
}

fn set_guid(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if !field.set_if_higher_priority(FieldSet::ID, &mut record.item.id, |field| {
        field.read_string()
    }) {
        return;
    }
    let id = field.peek_text();
    let flag = field.take_attribute("isPermaLink");
    let is_permalink = flag.is_none_or(|flag| !is_one_of(flag, &["false", "0", "no"]));
    // The fields imply that an id is a permalink exactly if it is the item's link, so any other flag is kept.
    let find_later_link = || {
        field
            .element()
            .following()
            .find(|sibling| sibling.name() == "link")
            .map(|link| trim(link.text()))
    };
    let has_other_flag = if url::is_http(id) {
        !is_permalink
            || record
                .item
                .link
                .as_deref()
                .or_else(find_later_link)
                .is_some_and(|link| link != id)
    } else {
        is_permalink && flag.is_some()
    };
    field.keep_if(has_other_flag);
    if is_permalink {
        field.set_with_priority(
            Priority::Weak,
            FieldSet::LINK,
            &mut record.item.link,
            |field| {
                if url::is_http(id) {
                    return Some(field.copy_text(id));
                }
                (flag.is_some() && may_be_relative_url(id))
                    .then(|| field.resolve_url(id))
                    .filter(|url| url::is_http(url))
            },
        );
    }
}

/// Many feeds call a number, a UUID or a hash a permalink.
fn may_be_relative_url(id: &str) -> bool {
    let is_opaque = id
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    id.starts_with('/') || !is_opaque && !id.contains([' ', ':', '@', '{'])
}

/// Some feeds put the number of comments here, and some the comments themselves.
fn set_comments(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if !field.peek_text().bytes().all(|byte| byte.is_ascii_digit()) {
        field.set_if_higher_priority(FieldSet::COMMENTS, &mut record.item.comments, |field| {
            field.read_url()
        });
    }
}

fn add_category(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if field.peek_text().is_empty() {
        field.keep_if(true);
        return atom::add_category(record, field);
    }
    field.append(FieldSet::CATEGORIES, &mut record.item.categories, |field| {
        Some(Category {
            term: field.read_name()?,
            scheme: field.read_attribute("domain"),
            label: None,
        })
    });
}

fn set_source(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let is_set = field.set_if_unset(&mut record.item.source, |field| {
        let title = field.read_name().map(clean::into_one_line);
        let self_link = field.read_url_attribute("url");
        (title.is_some() || self_link.is_some()).then(|| {
            Box::new(Channel {
                title,
                self_link,
                ..Channel::default()
            })
        })
    });
    if is_set {
        field.add_supplied(FieldSet::SOURCE);
    }
}

/// In RDF, the channel points to an image that is described further on. Both name it by its URL.
fn set_image(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let reference = take_rdf_reference(field).map(|url| field.resolve_url(url));
    if !has_known_child(field) {
        field.keep_if(reference.is_none());
        set_image_url(record, field);
        field.mark_used_if(reference.is_some());
        field.set_with_priority(
            Priority::Weak,
            FieldSet::IMAGE,
            &mut record.item.image,
            |_| reference.map(Image::new),
        );
        return;
    }
    field.read_children(record);
    let mut image = std::mem::take(&mut record.image);
    let read_other_url = |field: &mut Field<'_, '_>| {
        field
            .read_url_attribute("url")
            .or_else(|| field.read_url_attribute("href"))
    };
    let url = Some(std::mem::take(&mut image.url)).filter(|url| !url.is_empty());
    let url = url
        .or(reference)
        .or_else(|| field.read_misplaced(read_other_url));
    let url = field.require(url, "<url>");
    field.set_if_higher_priority(FieldSet::IMAGE, &mut record.item.image, |_| {
        Some(Image { url: url?, ..image })
    });
}

fn set_url_of_image(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if record.image.url.is_empty() {
        record.image.url = field.read_url().unwrap_or_default();
        field.mark_used_if(!record.image.url.is_empty());
    }
}

/// In RDF, the channel points to a text input that is described further on.
fn set_text_input(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if record.channel().text_input.is_none() {
        read_children(record, field);
    }
    let has_reference = take_rdf_reference(field).is_some();
    field.mark_used_if(has_reference);
}

fn set_text_input_part(
    record: &mut RecordBuilder,
    field: &mut Field<'_, '_>,
    get_part: fn(&mut TextInput) -> &mut Option<String>,
    read: fn(&mut Field<'_, '_>) -> Option<String>,
) {
    if !field.peek_text().is_empty() {
        field.set_if_unset(
            get_part(record.channel().text_input.get_or_insert_default()),
            read,
        );
    }
}

fn read_cloud(field: &mut Field<'_, '_>) -> Option<Cloud> {
    let cloud = Cloud {
        domain: field.read_attribute("domain"),
        port: field.read_number_attribute("port"),
        path: field.read_attribute("path"),
        register_procedure: field.read_attribute("registerProcedure"),
        protocol: field.read_attribute("protocol"),
    };
    (cloud != Cloud::default()).then_some(cloud)
}

/// RSS 0.91 counts hours from 1 to 24.
fn add_skip_hour(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let text = field.take_text();
    if let Some(hour) = field.parse_value(text, "hour", |text| {
        text.parse::<u8>().ok().filter(|hour| *hour <= 24)
    }) {
        field.keep_if(hour == 24 || text.len() > 1 && text.starts_with('0'));
        field.push(&mut record.channel().skip_hours, hour % 24);
    }
}

fn add_skip_day(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    if let Some(day) = field.read_string() {
        field.push(&mut record.channel().skip_days, day);
    }
}
