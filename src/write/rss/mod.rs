//! RSS 2.0, with Atom, Dublin Core, iTunes and Media RSS elements for the fields that it lacks.

mod channel;
mod fields;
mod item;

use self::channel::write_channel_fields;
use self::fields::{PodcastKind, write_itunes_author};
use self::item::write_item;

use super::fallbacks::Dialect;
use super::format::{ChannelPart, FormatWriter};
use super::prefixes::Prefixes;
use super::record_writer::RecordWriter;
use super::required::fill_rss_channel;
use super::shared_fields::*;
use super::summary::FeedSummary;
use super::xml;
use crate::derived::supply::Record;
use crate::model::namespace::NamespaceId::{self, Atom, Content, Dc, Itunes, Media};
use crate::model::{Channel, Extensions, Item, Origin};
use crate::value::is_one_of;

const DIALECT: Dialect = Dialect {
    namespace: NamespaceId::None,
    is_core_element,
};

const EXTENSION_ORIGINS: &[Origin] = &[Origin::Extension, Origin::Unread];

fn is_core_element(namespace: NamespaceId, local_name: &str, is_item: bool) -> bool {
    /// Atom's names, which RSS feeds use without a namespace.
    const FALLBACK_NAMES: &[&str] = &[
        "id",
        "updated",
        "modified",
        "published",
        "issued",
        "created",
        "rights",
        "contributor",
        "summary",
        "content",
        "subtitle",
        "tagline",
        "logo",
        "icon",
    ];
    match (namespace, is_item) {
        (NamespaceId::None, true) if is_one_of(local_name, &["image", "copyright"]) => false,
        (NamespaceId::None, _) => !FALLBACK_NAMES.contains(&local_name),
        (Content, _) => true,
        (Atom, true) => is_one_of(local_name, &["link", "updated"]),
        (Atom, false) => is_one_of(local_name, &["link", "id", "icon"]),
        _ => false,
    }
}

#[derive(Debug)]
pub struct RssWriter {
    prefixes: Prefixes,
    stylesheet_url: Option<String>,
    podcast: PodcastKind,
}

impl RssWriter {
    pub fn new(channel: &Channel, stylesheet_url: Option<String>) -> Self {
        Self {
            prefixes: Prefixes::new(&[Atom, Content, Dc, Itunes, Media], channel),
            stylesheet_url,
            podcast: PodcastKind::from_extensions(&channel.extensions),
        }
    }
}

impl FormatWriter for RssWriter {
    fn is_complete(&self, channel: &Channel) -> bool {
        channel.title.is_some() && channel.link.is_some() && channel.description.is_some()
    }

    fn fill_required(&self, channel: &mut Channel, summary: &FeedSummary, is_final: bool) {
        fill_rss_channel(channel, summary, is_final);
    }

    fn write_start(&mut self, out: &mut String, part: &ChannelPart<'_>) {
        xml::write_prolog(out, self.stylesheet_url.as_deref());
        let is_built_podcast = self.podcast == PodcastKind::Built;
        let mut writer = RecordWriter::for_channel(out, &mut self.prefixes, &DIALECT, part);
        let name_end = writer.open_record("rss", &["rss"], &[("version", Some("2.0"))], false);
        writer.write_extensions(&[Origin::Root]);
        writer.open_record("channel", CHANNEL_NAMES, &[], false);
        write_channel_fields(&mut writer, part);
        if is_built_podcast {
            let channel = part.pending;
            write_itunes_author(&mut writer, &channel.authors, &channel.extensions);
            if let Some(image) = channel
                .image
                .as_ref()
                .filter(|_| channel.itunes().image().is_none())
            {
                writer.write_itunes_image(image);
            }
        }
        writer.write_extensions(EXTENSION_ORIGINS);
        self.prefixes
            .insert_declarations(out, name_end + " version=\"2.0\"".len(), 0);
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
        writer.write_scoped(|writer| write_item(writer, item, self.podcast));
    }

    fn write_extensions(&mut self, out: &mut String, extensions: &Extensions, channel: &Channel) {
        RecordWriter::for_extensions(out, &mut self.prefixes, &DIALECT, channel, extensions)
            .write_detached_extensions(EXTENSION_ORIGINS);
    }

    fn write_end(&mut self, out: &mut String, part: &ChannelPart<'_>) {
        let mut writer = RecordWriter::for_channel(out, &mut self.prefixes, &DIALECT, part);
        writer.write_detached_fields(|writer| write_channel_fields(writer, part));
        writer.write_detached_extensions(EXTENSION_ORIGINS);
        writer.out.text.push_str("</channel>\n");
        writer.write_detached_extensions(&[Origin::Root]);
        out.push_str("</rss>\n");
    }
}
