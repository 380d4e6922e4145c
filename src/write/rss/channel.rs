//! The fields of an RSS channel.

use crate::derived::supply::Value;
use crate::model::namespace::NamespaceId::Atom;
use crate::model::{Channel, Cloud, Extension, FieldSet, Image, TextInput, TextType};
use crate::write::body::to_rss_description;
use crate::write::format::ChannelPart;
use crate::write::links::{LinkMode, resolve_pending_links};
use crate::write::record_writer::{Name, RecordWriter};
use crate::write::shared_fields::*;
use crate::write::spelling::{to_identifier_iri, to_uri};

use super::fields::*;

pub fn write_channel_fields<'a>(writer: &mut RecordWriter<'a, '_>, part: &ChannelPart<'a>) {
    let channel = part.pending;
    let is_needed = |text: &&str, field| !text.is_empty() || !writer.fallbacks.has_unread(field);
    let title = channel
        .title
        .as_deref()
        .filter(|title| is_needed(title, FieldSet::TITLE));
    let link = channel
        .link
        .as_deref()
        .filter(|link| is_needed(link, FieldSet::LINK));
    let description =
        to_rss_description(channel).filter(|text| is_needed(&&**text, FieldSet::SUMMARY));
    writer.write_field(rss("title"), &["title"], title.map(Value::Text));
    write_link(writer, link);
    if let Some(text) = description {
        let body = Body::new(&text, Some(TextType::Html), None);
        writer.write_body(rss("description"), &body, writer.find_kept(SUMMARY_NAMES));
    }
    let id = channel.id.as_deref().map(|id| {
        if channel.format.is_rdf() {
            to_identifier_iri(id, "id")
        } else {
            id.into()
        }
    });
    writer.write_field(Name(Atom, "id"), ID_NAMES, id.as_deref().map(Value::Token));
    write_atom_links(
        writer,
        &resolve_pending_links(part, LinkMode::Rss),
        part.completed.link.as_deref(),
    );
    writer.write_field(
        rss("language"),
        &["language"],
        channel.language.as_deref().map(Value::Token),
    );
    writer.write_field(
        rss("copyright"),
        COPYRIGHT_NAMES,
        channel.copyright.as_deref().map(Value::Text),
    );
    let written_count = part.written.map_or(0, |written| written.authors.len());
    let max_count =
        get_max_author_count(writer, part.original.author_count.0).saturating_sub(written_count);
    write_authors(writer, "managingEditor", &channel.authors, max_count);
    write_contributors(writer, &channel.contributors);
    writer.write_field(
        rss("webMaster"),
        &["webMaster"],
        channel.web_master.as_ref().map(Value::Person),
    );
    write_date(writer, "pubDate", PUBLISHED_NAMES, channel.published);
    write_date(writer, "lastBuildDate", UPDATED_NAMES, channel.updated);
    writer.write_categories(&channel.categories);
    writer.write_field(
        rss("generator"),
        &["generator"],
        channel.generator.as_deref().map(Value::Token),
    );
    write_url(writer, rss("docs"), channel.docs.as_deref());
    if let Some(cloud) = &channel.cloud {
        write_cloud(writer, cloud);
    }
    writer.write_field(rss("ttl"), &["ttl"], channel.ttl.map(Value::Number));
    if let Some(image) = &channel.image {
        write_image(writer, image, part.completed);
    }
    write_url(writer, Name(Atom, "icon"), channel.icon.as_deref());
    writer.write_field(
        rss("rating"),
        &["rating"],
        channel.rating.as_deref().map(Value::Token),
    );
    if let Some(input) = &channel.text_input {
        write_text_input(writer, input);
    }
    writer.write_runs(rss("skipHours"), "hour", &channel.skip_hours);
    writer.write_runs(rss("skipDays"), "day", &channel.skip_days);
}

/// All five attributes are required, though they may be empty.
fn write_cloud(writer: &mut RecordWriter<'_, '_>, cloud: &Cloud) {
    let kept = writer.find_kept(&["cloud"]);
    let kept_port = kept
        .and_then(|kept| kept.attribute("port"))
        .filter(|port| port.trim().parse().ok() == cloud.port);
    let port = kept_port
        .map(str::to_owned)
        .or(cloud.port.map(|port| port.to_string()));
    let attributes = [
        ("domain", &cloud.domain),
        ("port", &port),
        ("path", &cloud.path),
        ("registerProcedure", &cloud.register_procedure),
        ("protocol", &cloud.protocol),
    ];
    let attributes = attributes.map(|(name, value)| (name, Some(value.as_deref().unwrap_or(""))));
    writer.write_empty(rss("cloud"), &attributes, kept);
}

fn write_image(writer: &mut RecordWriter<'_, '_>, image: &Image, channel: &Channel) {
    let url = to_uri(&image.url);
    let title = image.title.as_deref().or(channel.title.as_deref());
    let link = [&image.link, &channel.link]
        .into_iter()
        .flatten()
        .find(|link| !link.is_empty());
    let link = to_uri(link.unwrap_or(&image.url));
    let parts = [
        ("url", Some(Value::Url(&url))),
        ("title", Some(Value::Text(title.unwrap_or("")))),
        ("link", Some(Value::Url(&link))),
        ("width", image.width.map(Value::Number)),
        ("height", image.height.map(Value::Number)),
        ("description", image.description.as_deref().map(Value::Text)),
    ];
    writer.write_group(rss("image"), &parts, find_kept_group(writer, "image"));
}

fn write_text_input(writer: &mut RecordWriter<'_, '_>, input: &TextInput) {
    let link = to_uri(input.link.as_deref().unwrap_or(""));
    let parts = [
        (
            "title",
            Some(Value::Text(input.title.as_deref().unwrap_or(""))),
        ),
        (
            "description",
            Some(Value::Text(input.description.as_deref().unwrap_or(""))),
        ),
        (
            "name",
            Some(Value::Token(input.name.as_deref().unwrap_or(""))),
        ),
        ("link", Some(Value::Url(&link))),
    ];
    writer.write_group(
        rss("textInput"),
        &parts,
        find_kept_group(writer, "textInput"),
    );
}

/// In RDF, the channel has an empty element that refers to the one with the children.
fn find_kept_group<'a>(writer: &RecordWriter<'a, '_>, local_name: &str) -> Option<Extension<'a>> {
    writer
        .get_kept(&[local_name])
        .min_by_key(|kept| kept.children().next().is_none())
}
