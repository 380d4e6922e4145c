//! JSON Feed 1.1.

mod members;
mod object;

use std::borrow::Cow;

use serde::Serialize;

use self::members::KeptEntries;
use self::object::{KeySet, ObjectWriter};
use super::body::{get_description, resolve_urls, to_plain_text};
use super::format::{ChannelPart, FormatWriter};
use super::required::get_media_type;
use crate::derived::supply::Record;
use crate::model::{Channel, Enclosure, Extensions, Item, Link, Person, TextType};

#[derive(Debug, Default)]
pub struct JsonWriter {
    /// The keys of the top-level object.
    channel_keys: KeySet,
    item_keys: KeySet,
    /// serde_json writes bytes, which are validated once for each part.
    bytes: Vec<u8>,
    has_items: bool,
}

impl JsonWriter {
    fn drain_bytes(&mut self, out: &mut String) {
        out.push_str(simdutf8::basic::from_utf8(&self.bytes).expect("serde_json writes UTF-8"));
        self.bytes.clear();
    }
}

/// The members of an object have no order, so no field is required before the items.
impl FormatWriter for JsonWriter {
    fn write_start(&mut self, out: &mut String, part: &ChannelPart<'_>) {
        self.bytes.push(b'{');
        self.channel_keys.reserve("items");
        let mut object = ObjectWriter::new(&mut self.bytes, &mut self.channel_keys);
        object.write_member("version", Some("https://jsonfeed.org/version/1.1"));
        write_channel(&mut object, part);
        self.bytes.extend(b",\"items\":[");
        self.drain_bytes(out);
    }

    fn write_item(&mut self, out: &mut String, item: &Item, _: &Channel) {
        if std::mem::replace(&mut self.has_items, true) {
            self.bytes.push(b',');
        }
        self.bytes.extend(b"\n{");
        self.item_keys.clear();
        write_item(
            &mut ObjectWriter::new(&mut self.bytes, &mut self.item_keys),
            item,
        );
        self.bytes.push(b'}');
        self.drain_bytes(out);
    }

    fn write_end(&mut self, out: &mut String, part: &ChannelPart<'_>) {
        self.bytes.extend(b"\n]");
        let mut object = ObjectWriter::new(&mut self.bytes, &mut self.channel_keys);
        write_channel(&mut object, part);
        object.write_member("title", Some(""));
        self.bytes.extend(b"}\n");
        self.drain_bytes(out);
    }
}

fn write_channel(object: &mut ObjectWriter<'_>, part: &ChannelPart<'_>) {
    let channel = part.pending;
    let description = get_description(channel);
    object.write_member("title", channel.title.as_ref());
    object.write_member("home_page_url", channel.link.as_ref());
    object.write_member("feed_url", channel.self_link.as_ref());
    object.write_member(
        "description",
        description
            .as_ref()
            .map(|(text, text_type)| to_plain_text(text, *text_type)),
    );
    object.write_member("next_url", get_urls(&channel.links, "next").next());
    object.write_member("icon", channel.image.as_ref().map(|image| &image.url));
    object.write_member("favicon", channel.icon.as_ref());
    object.write_member("language", channel.language.as_ref());
    write_authors(object, &channel.authors, &channel.extensions);
    let mut kept_hubs = KeptEntries::new(&channel.extensions, &["hubs"], &["url"]);
    let hubs = get_urls(&channel.links, "hub").map(|url| {
        let extra = kept_hubs.take_extra_members(url, &["url"]);
        let protocol = (!extra.contains_key("type")).then_some("WebSub");
        members::Entry {
            own: Hub { protocol, url },
            extra,
        }
    });
    object.write_list("hubs", hubs);
    members::write_extensions(object, Record::Channel(part.original), &channel.extensions);
}

fn write_item(object: &mut ObjectWriter<'_>, item: &Item) {
    object.write_member("id", Some(item.key()));
    object.write_member("url", item.link.as_ref());
    object.write_member("external_url", get_urls(&item.links, "related").next());
    object.write_member("title", item.title.as_ref());
    // Content is required, has no base URL of its own, and a summary is plain text.
    match (item.body(), &item.base) {
        (Some((html, TextType::Html)), Some(base)) => {
            object.write_member("content_html", Some(resolve_urls(html, base)))
        }
        (Some((html, TextType::Html)), None) => object.write_member("content_html", Some(html)),
        (body, _) => object.write_member("content_text", Some(body.map_or("", |(text, _)| text))),
    }
    let summary = item
        .summary
        .as_deref()
        .map(|text| to_plain_text(text, item.summary_type.unwrap_or_default()));
    object.write_member("summary", summary.filter(|text| !text.is_empty()));
    object.write_member("image", item.image.as_ref().map(|image| &image.url));
    object.write_member(
        "date_published",
        item.published.as_ref().map(|time| time.to_string()),
    );
    object.write_member(
        "date_modified",
        item.updated.as_ref().map(|time| time.to_string()),
    );
    write_authors(object, &item.authors, &item.extensions);
    object.write_list(
        "tags",
        item.categories.iter().map(|category| &category.term),
    );
    object.write_member("language", item.language.as_ref());
    write_attachments(object, item);
    members::write_extensions(object, Record::Item(item), &item.extensions);
}

/// Version 1.0's `author` is written beside `authors` if the source had it.
fn write_authors(object: &mut ObjectWriter<'_>, people: &[Person], extensions: &Extensions) {
    let Some(first) = people.first() else { return };
    let to_entry = |kept: &mut KeptEntries, person| {
        let own = Author::from_person(person);
        let extra = kept.take_extra_members(
            own.name.or(own.url.as_deref()).unwrap_or(""),
            &["name", "url"],
        );
        members::Entry { own, extra }
    };
    let mut kept = KeptEntries::new(extensions, &["authors", "author"], &["name", "url"]);
    object.write_list(
        "authors",
        people.iter().map(|person| to_entry(&mut kept, person)),
    );
    if members::has_member(extensions, "author") {
        let mut kept = KeptEntries::new(extensions, &["author"], &["name", "url"]);
        object.write_member("author", Some(to_entry(&mut kept, first)));
    }
}

/// An item's duration is that of its first attachment that has one, or else of its first.
fn write_attachments(object: &mut ObjectWriter<'_>, item: &Item) {
    if item.enclosures.is_empty() {
        return;
    }
    let timed_index = item
        .enclosures
        .iter()
        .position(|enclosure| enclosure.duration.is_some())
        .unwrap_or(0);
    let mut kept = KeptEntries::new(&item.extensions, &["attachments"], &["url"]);
    // A reader fills an item's duration from its enclosures.
    let is_cleared = item.duration.is_none() && item.source_info.is_read;
    let entries = item
        .enclosures
        .iter()
        .enumerate()
        .map(|(index, enclosure)| {
            let duration = match item.duration {
                Some(duration) if index == timed_index => Some(duration),
                _ => enclosure.duration.filter(|_| !is_cleared),
            };
            let own = Attachment::new(enclosure, duration.map(|time| time.as_secs()));
            let own_keys = [
                "url",
                "mime_type",
                "title",
                "size_in_bytes",
                "duration_in_seconds",
            ];
            members::Entry {
                extra: kept.take_extra_members(own.url, &own_keys),
                own,
            }
        });
    object.write_list("attachments", entries);
}

fn get_urls<'a>(links: &'a [Link], relation: &'a str) -> impl Iterator<Item = &'a str> {
    links
        .iter()
        .filter(move |link| link.has_relation(relation))
        .map(|link| &*link.url)
}

#[derive(Serialize)]
struct Hub<'a> {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    protocol: Option<&'a str>,
    url: &'a str,
}

#[derive(Serialize)]
struct Author<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<Cow<'a, str>>,
}

impl<'a> Author<'a> {
    fn from_person(person: &'a Person) -> Self {
        let mailto = || {
            person
                .email
                .as_ref()
                .map(|email| format!("mailto:{email}").into())
        };
        Self {
            name: person.name.as_deref(),
            url: person.uri.as_deref().map(Cow::from).or_else(mailto),
        }
    }
}

#[derive(Serialize)]
struct Attachment<'a> {
    url: &'a str,
    mime_type: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size_in_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration_in_seconds: Option<u64>,
}

impl<'a> Attachment<'a> {
    fn new(enclosure: &'a Enclosure, duration_in_seconds: Option<u64>) -> Self {
        Self {
            url: &enclosure.url,
            mime_type: get_media_type(enclosure),
            title: enclosure.title.as_deref(),
            size_in_bytes: enclosure.length,
            duration_in_seconds,
        }
    }
}
