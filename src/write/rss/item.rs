//! The fields of an RSS item.

use core::fmt::NumBuffer;

use crate::derived::supply::Value;
use crate::model::namespace::NamespaceId::{Atom, Content, Dc};
use crate::model::{Channel, Extension, FieldSet, Item, Origin};
use crate::value::{clean, is_one_of, url};
use crate::write::links::{LinkMode, resolve_item_links};
use crate::write::record_writer::{Name, RecordWriter};
use crate::write::required::get_media_type;
use crate::write::shared_fields::*;
use crate::write::spelling::{escape_short_value, is_plain_url, to_uri};

use super::fields::*;

pub fn write_item<'a>(
    writer: &mut RecordWriter<'a, '_>,
    item: &'a Item,
    channel_kind: PodcastKind,
) {
    let is_converted = !writer.source_format.has_rss_root();
    writer.open_record("item", ITEM_NAMES, &[], false);
    // Many readers show only `description` and `pubDate`.
    let summary = match (&item.summary, &item.content) {
        (Some(summary), _) => Some(Body::new(summary, item.summary_type, item.base.as_deref())),
        (None, Some(content)) if is_converted => {
            Some(Body::new(content, item.content_type, item.base.as_deref()))
        }
        _ => None,
    };
    let published = item.published.or(item.updated.filter(|_| is_converted));
    // An item must have a title or a description.
    let needs_title = summary.is_none()
        && !writer
            .fallbacks
            .has_unread(FieldSet::TITLE.union(FieldSet::SUMMARY));
    let title = item.title.as_deref().or(needs_title.then_some(""));
    writer.write_field(rss("title"), &["title"], title.map(Value::Text));
    write_link(writer, item.link.as_deref());
    write_guid(writer, item);
    write_date(writer, "pubDate", PUBLISHED_NAMES, published);
    let kept_updated = writer.find_kept(UPDATED_NAMES);
    if let Some(updated) = item
        .updated
        .filter(|_| kept_updated.is_some() || !writer.fallbacks.covers(FieldSet::UPDATED))
    {
        writer.write_value(Name(Atom, "updated"), Value::Date(updated), kept_updated);
    }
    let max_author_count = get_max_author_count(writer, item.source_info.author_count);
    write_authors(writer, "author", &item.authors, max_author_count);
    write_contributors(writer, &item.contributors);
    writer.write_categories(&item.categories);
    write_url(writer, rss("comments"), item.comments.as_deref());
    if let Some(summary) = summary {
        writer.write_body(
            rss("description"),
            &summary,
            writer.find_kept(SUMMARY_NAMES),
        );
    }
    if let Some(content) = &item.content {
        let body = Body::new(content, item.content_type, item.base.as_deref());
        let kept = writer
            .get_kept(CONTENT_NAMES)
            .find(|kept| kept.attribute("src").is_none());
        writer.write_body(Name(Content, "encoded"), &body, kept);
    }
    writer.write_content_url(item);
    write_enclosures(writer, item);
    if !item.links.is_empty() {
        write_atom_links(
            writer,
            &resolve_item_links(item, LinkMode::Rss),
            item.link.as_deref(),
        );
    }
    if let Some(source) = &item.source {
        write_source(writer, source);
    }
    if let Some(copyright) = item
        .copyright
        .as_deref()
        .filter(|_| !writer.fallbacks.covers(FieldSet::COPYRIGHT))
    {
        writer.write_value(Name(Dc, "rights"), Value::Text(copyright), None);
    }
    if let Some(language) = item
        .language
        .as_deref()
        .filter(|_| !writer.fallbacks.covers(FieldSet::LANGUAGE))
    {
        writer.write_value(Name(Dc, "language"), Value::Token(language), None);
    }
    if channel_kind == PodcastKind::Built {
        write_itunes_author(writer, &item.authors, &item.extensions);
    }
    let needs_image = item.image.is_some() && !writer.fallbacks.covers(FieldSet::IMAGE);
    let is_podcast = needs_image
        && channel_kind.max(PodcastKind::from_extensions(&item.extensions)) != PodcastKind::None;
    writer.write_media(item, is_podcast);
    writer.write_extensions(&[Origin::Extension, Origin::Unread, Origin::Root]);
    writer.out.text.push_str("</item>\n");
}

fn write_guid(writer: &mut RecordWriter<'_, '_>, item: &Item) {
    let kept = writer.find_kept(ID_NAMES);
    let Some(id) = item
        .id
        .as_deref()
        .filter(|_| kept.is_some() || !writer.fallbacks.covers(FieldSet::ID))
    else {
        return;
    };
    if kept.is_none() && item.link.as_deref() == Some(id) && url::is_http(id) && is_plain_url(id) {
        return writer.write_plain(rss("guid"), id);
    }
    let is_unchanged = |kept: Extension<'_>| {
        let is_permalink = kept
            .attribute("isPermaLink")
            .is_none_or(|flag| !is_one_of(flag.trim(), &["false", "0", "no"]));
        let would_supply_link = is_permalink
            && item.link.is_none()
            && (url::is_http(id) || kept.supplied_fields().intersects(FieldSet::LINK));
        Value::Token(id).matches(kept) && !would_supply_link
    };
    if !writer.copy_unchanged(rss("guid"), kept, is_unchanged) {
        let is_permalink = item.link.as_deref() == Some(id) && url::is_http(id) && to_uri(id) == id;
        writer.write_text(
            rss("guid"),
            &[("isPermaLink", (!is_permalink).then_some("false"))],
            id,
            kept,
        );
    }
}

fn write_enclosures<'a>(writer: &mut RecordWriter<'a, '_>, item: &'a Item) {
    if item.enclosures.is_empty() {
        return;
    }
    let mut kept_list = writer.index_kept(&["enclosure"], |kept| {
        let url = kept
            .attribute("url")
            .or(kept.attribute("href"))
            .unwrap_or(kept.text());
        Some((clean::short(url.trim()), "".into()))
    });
    for enclosure in &item.enclosures {
        let kept = kept_list.take(&enclosure.url, "");
        let url = to_uri(&enclosure.url);
        let mut digits = NumBuffer::new();
        let length = format_length(enclosure.length, kept, &mut digits)
            .filter(|length| !length.trim().is_empty());
        let attributes = [
            ("url", Some(&*escape_short_value(&url))),
            ("length", Some(length.unwrap_or("0"))),
            ("type", Some(get_media_type(enclosure))),
        ];
        writer.write_empty(rss("enclosure"), &attributes, kept);
    }
}

fn write_source(writer: &mut RecordWriter<'_, '_>, source: &Channel) {
    let kept = writer.find_kept(&["source"]);
    let url = [&source.self_link, &source.link, &source.id]
        .into_iter()
        .flatten()
        .next();
    // RSS requires the URL.
    if url.is_none() && !writer.source_format.has_rss_root() {
        return;
    }
    let url = to_uri(url.map_or("", String::as_str));
    let title = source.title.as_deref().unwrap_or("");
    let is_unchanged = |kept: Extension<'_>| {
        kept.attribute("url") == Some(&url) && Value::Name(title).matches(kept)
    };
    if !writer.copy_unchanged(rss("source"), kept, is_unchanged) {
        writer.write_text(
            rss("source"),
            &[("url", Some(&escape_short_value(&url)))],
            &escape_short_value(title),
            kept,
        );
    }
}
