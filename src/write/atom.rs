//! Atom 1.0 (RFC 4287).

use super::body::get_description;
use super::fallbacks::Dialect;
use super::format::{ChannelPart, FormatWriter};
use super::links::{LinkMode, resolve_item_links, resolve_pending_links};
use super::prefixes::Prefixes;
use super::record_writer::{Name, RecordWriter};
use super::required::fill_atom_feed;
use super::shared_fields::*;
use super::spelling::{escape_short_value, to_identifier_iri, to_iri};
use super::summary::FeedSummary;
use super::xml;
use crate::derived::supply::{Record, Value, get_declared_type, get_text};
use crate::model::namespace::NamespaceId::{self, Atom, Dc, Itunes, Media};
use crate::model::{Channel, Extension, Extensions, FieldSet, Item, Origin, Person, Timestamp};
use crate::value::text_construct::DeclaredType;
use crate::value::{clean, html};

const DIALECT: Dialect = Dialect {
    namespace: Atom,
    is_core_element,
};

const EXTENSION_ORIGINS: &[Origin] = &[Origin::Extension, Origin::Unread, Origin::Root];

fn is_core_element(namespace: NamespaceId, local_name: &str, is_item: bool) -> bool {
    /// RSS's names, which Atom feeds use in Atom's namespace, and Atom 0.3's `created`.
    const FALLBACK_NAMES: &[&str] = &[
        "description",
        "pubDate",
        "guid",
        "enclosure",
        "comments",
        "image",
        "language",
        "managingEditor",
        "webMaster",
        "lastBuildDate",
        "docs",
        "rating",
        "ttl",
        "cloud",
        "textInput",
        "textinput",
        "skipHours",
        "skipDays",
    ];
    namespace == Atom
        && !FALLBACK_NAMES.contains(&local_name)
        && !(is_item && local_name == "created")
}

const fn atom(local_name: &'static str) -> Name {
    Name(Atom, local_name)
}

#[derive(Debug)]
pub struct AtomWriter {
    prefixes: Prefixes,
    stylesheet_url: Option<String>,
}

impl AtomWriter {
    pub fn new(channel: &Channel, stylesheet_url: Option<String>) -> Self {
        Self {
            prefixes: Prefixes::new(&[Dc, Itunes, Media], channel),
            stylesheet_url,
        }
    }
}

impl FormatWriter for AtomWriter {
    fn is_complete(&self, channel: &Channel) -> bool {
        channel.id.is_some()
            && channel.title.is_some()
            && channel.updated.is_some()
            && !channel.authors.is_empty()
    }

    fn fill_required(&self, channel: &mut Channel, summary: &FeedSummary, is_final: bool) {
        fill_atom_feed(channel, summary, is_final);
    }

    fn write_start(&mut self, out: &mut String, part: &ChannelPart<'_>) {
        xml::write_prolog(out, self.stylesheet_url.as_deref());
        let mut writer = RecordWriter::for_channel(out, &mut self.prefixes, &DIALECT, part);
        let name_end = writer.open_record("feed", CHANNEL_NAMES, &[], true);
        write_feed_fields(&mut writer, part);
        writer.write_extensions(EXTENSION_ORIGINS);
        self.prefixes.insert_declarations(out, name_end, 0);
        out.insert_str(name_end, &format!(" xmlns=\"{}\"", Atom.uri()));
    }

    fn write_item(&mut self, out: &mut String, item: &Item, channel: &Channel) {
        let mut writer = RecordWriter::new(
            out,
            &mut self.prefixes,
            &DIALECT,
            Record::Item(item),
            channel.format,
        );
        writer.set_extensions(&item.extensions, true);
        writer.write_scoped(|writer| write_entry(writer, item, channel));
    }

    fn write_extensions(&mut self, out: &mut String, extensions: &Extensions, channel: &Channel) {
        RecordWriter::for_extensions(out, &mut self.prefixes, &DIALECT, channel, extensions)
            .write_detached_extensions(EXTENSION_ORIGINS);
    }

    fn write_end(&mut self, out: &mut String, part: &ChannelPart<'_>) {
        let mut writer = RecordWriter::for_channel(out, &mut self.prefixes, &DIALECT, part);
        writer.write_detached_fields(|writer| {
            let language = part
                .pending
                .language
                .as_deref()
                .filter(|_| !writer.fallbacks.covers(FieldSet::LANGUAGE));
            writer.write_field(Name(Dc, "language"), &[], language.map(Value::Token));
            write_feed_fields(writer, part);
        });
        writer.write_detached_extensions(EXTENSION_ORIGINS);
        out.push_str("</feed>\n");
    }
}

fn write_feed_fields<'a>(writer: &mut RecordWriter<'a, '_>, part: &ChannelPart<'a>) {
    let channel = part.pending;
    if let Some(id) = &channel.id {
        write_id(writer, id);
    }
    if let Some(title) = &channel.title {
        write_title(writer, title);
    }
    let kept_description = writer.find_kept(SUMMARY_NAMES);
    if let Some((text, text_type)) = get_description(channel) {
        writer.write_body(
            atom("subtitle"),
            &Body::new(&text, Some(text_type), None),
            kept_description,
        );
    }
    writer.write_field(
        atom("updated"),
        UPDATED_NAMES,
        channel.updated.map(Value::Date),
    );
    if let Some(published) = channel.published {
        // Atom has no element for a feed's publication time, but one that the source had is kept.
        let kept = writer
            .find_kept(&["published"])
            .filter(|kept| writer.is_native(*kept, atom("published")));
        if kept.is_some() || !writer.fallbacks.covers(FieldSet::PUBLISHED) {
            let name = if kept.is_some() {
                atom("published")
            } else {
                Name(Dc, "date")
            };
            writer.write_value(name, Value::Date(published), kept);
        }
    }
    writer.write_links(
        &resolve_pending_links(part, LinkMode::for_atom(writer.source_format)),
        |_, _| true,
    );
    write_people(writer, "author", AUTHOR_NAMES, &channel.authors);
    write_people(
        writer,
        "contributor",
        &["contributor"],
        &channel.contributors,
    );
    writer.write_categories(&channel.categories);
    write_rights(writer, channel.copyright.as_deref());
    write_generator(writer, channel);
    let icon = channel.icon.as_deref().map(to_iri);
    writer.write_field(atom("icon"), &["icon"], icon.as_deref().map(Value::Url));
    let logo = channel.image.as_ref().map(|image| to_iri(&image.url));
    writer.write_field(atom("logo"), &["logo"], logo.as_deref().map(Value::Url));
}

fn write_generator(writer: &mut RecordWriter<'_, '_>, channel: &Channel) {
    let url = channel.generator_url.as_deref().map(to_iri);
    let version = channel.generator_version.as_deref();
    let name = channel.generator.as_deref().unwrap_or("");
    if name.is_empty() && url.is_none() && version.is_none() {
        return;
    }
    let kept = writer.find_kept(&["generator"]);
    let is_unchanged = |kept: Extension<'_>| {
        get_text(kept) == name
            && kept.attribute("uri").or(kept.attribute("url")) == url.as_deref()
            && kept.attribute("version") == version
    };
    if !writer.copy_unchanged(atom("generator"), kept, is_unchanged) {
        let url = url.as_deref().map(escape_short_value);
        let attributes = [("uri", url.as_deref()), ("version", version), ("url", None)];
        writer.write_text(atom("generator"), &attributes, name, kept);
    }
}

fn write_entry<'a>(writer: &mut RecordWriter<'a, '_>, item: &'a Item, channel: &Channel) {
    writer.open_record("entry", ITEM_NAMES, &[], true);
    write_id(writer, &item.key());
    write_title(writer, item.title.as_deref().unwrap_or(""));
    if item.updated.is_some() || !writer.fallbacks.has_unread(FieldSet::UPDATED) {
        let updated = item
            .updated
            .or(item.published)
            .or(channel.updated)
            .or(channel.published);
        writer.write_field(
            atom("updated"),
            UPDATED_NAMES,
            Some(Value::Date(updated.unwrap_or(Timestamp::UNIX_EPOCH))),
        );
    }
    writer.write_field(
        atom("published"),
        PUBLISHED_NAMES,
        item.published.map(Value::Date),
    );
    let links = resolve_item_links(item, LinkMode::for_atom(writer.source_format));
    writer.write_links(&links, |_, _| true);
    write_people(writer, "author", AUTHOR_NAMES, &item.authors);
    write_people(writer, "contributor", &["contributor"], &item.contributors);
    writer.write_categories(&item.categories);
    write_rights(writer, item.copyright.as_deref());
    write_bodies(
        writer,
        item,
        links.iter().any(|link| link.has_relation("alternate")),
    );
    if let Some(source) = &item.source {
        write_source(writer, source);
    }
    writer.write_media(item, false);
    writer.write_extensions(EXTENSION_ORIGINS);
    writer.out.text.push_str("</entry>\n");
}

fn write_source(entry_writer: &mut RecordWriter<'_, '_>, source: &Channel) {
    let part = ChannelPart {
        original: source,
        completed: source,
        pending: source,
        written: None,
        streamed_fields: FieldSet::EMPTY,
    };
    let out = &mut entry_writer.out;
    let mut writer = RecordWriter::new(
        out.text,
        out.prefixes,
        &DIALECT,
        Record::Channel(source),
        entry_writer.source_format,
    );
    writer.set_extensions(&source.extensions, true);
    writer.open_record("source", &["source"], &[], true);
    write_feed_fields(&mut writer, &part);
    writer.write_extensions(EXTENSION_ORIGINS);
    writer.out.text.push_str("</source>\n");
}

/// Section 4.1.2: an entry needs content or an alternate link, and a summary if its content is out of line or binary.
fn write_bodies(writer: &mut RecordWriter<'_, '_>, item: &Item, has_alternate_link: bool) {
    let base = item.base.as_deref();
    let has_other_content = item.content.is_none()
        && (item.content_url.is_some() || writer.fallbacks.has_unread(FieldSet::CONTENT));
    let kept_content = writer.find_kept(CONTENT_NAMES);
    let is_binary =
        kept_content.is_some_and(|kept| get_declared_type(kept) == DeclaredType::Binary);
    let needs_summary =
        (has_other_content || is_binary) && !writer.fallbacks.has_unread(FieldSet::SUMMARY);
    if let Some(text) = item.summary.as_deref().or(needs_summary.then_some("")) {
        writer.write_body(
            atom("summary"),
            &Body::new(text, item.summary_type, base),
            writer.find_kept(SUMMARY_NAMES),
        );
    }
    let needs_content = !has_alternate_link && !has_other_content;
    match item.content.as_deref().or(needs_content.then_some("")) {
        Some(text) => {
            let body = Body {
                url: item.content_url.as_deref(),
                ..Body::new(text, item.content_type, base)
            };
            writer.write_body(atom("content"), &body, kept_content);
        }
        None => writer.write_content_url(item),
    }
}

fn write_id(writer: &mut RecordWriter<'_, '_>, id: &str) {
    let kept = writer.find_kept(ID_NAMES);
    if !writer.copy_unchanged(atom("id"), kept, |kept| Value::Token(id).matches(kept)) {
        writer.write_text(atom("id"), &[], &to_identifier_iri(id, "id"), kept);
    }
}

/// An empty `title` stands for a missing one, which an unreadable element also does.
fn write_title(writer: &mut RecordWriter<'_, '_>, title: &str) {
    if !title.is_empty() || !writer.fallbacks.has_unread(FieldSet::TITLE) {
        write_plain_text(writer, atom("title"), &["title"], title);
    }
}

fn write_rights(writer: &mut RecordWriter<'_, '_>, copyright: Option<&str>) {
    if let Some(copyright) = copyright {
        write_plain_text(writer, atom("rights"), COPYRIGHT_NAMES, copyright);
    }
}

/// Writes a text construct (section 3.1).
fn write_plain_text(
    writer: &mut RecordWriter<'_, '_>,
    name: Name,
    kept_names: &[&str],
    text: &str,
) {
    let kept = writer.find_kept(kept_names);
    if writer.copy_unchanged(name, kept, |kept| Value::Text(text).matches(kept)) {
        return;
    }
    // A reader removes CDATA markers from text, but not from HTML in which they are escaped.
    let is_html = clean::unmarked(text).len() < text.len();
    let text = if is_html {
        html::escape(text)
    } else {
        text.into()
    };
    writer.write_leaf(
        name,
        &[("type", is_html.then_some("html")), ("mode", None)],
        &text,
        kept,
    );
}

fn write_people<'a>(
    writer: &mut RecordWriter<'a, '_>,
    local_name: &'static str,
    kept_names: &[&str],
    people: &'a [Person],
) {
    if people.is_empty() {
        return;
    }
    let mut kept_list = writer.index_kept_people(kept_names);
    for person in people {
        let kept = kept_list.take(get_person_key(person), "");
        if writer.copy_unchanged(atom(local_name), kept, |kept| {
            Value::Person(person).matches(kept)
        }) {
            continue;
        }
        let uri = person.uri.as_deref().map(to_iri);
        let parts = [
            (
                "name",
                Some(Value::Name(
                    person.name.as_deref().unwrap_or(get_person_key(person)),
                )),
            ),
            ("email", person.email.as_deref().map(Value::Token)),
            ("uri", uri.as_deref().map(Value::Url)),
        ];
        writer.write_group(atom(local_name), &parts, kept);
    }
}
