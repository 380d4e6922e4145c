//! Derives the values that a format requires and the records lack.
//!
//! An empty string is written as an empty element, which reads back as no value.

use super::summary::FeedSummary;
use crate::model::{Channel, Enclosure, Person, Timestamp, media_type, stable_hash};
use crate::value::url;

/// RSS allows a channel's elements after its items, so nothing is derived until the channel `is_final`.
pub fn fill_rss_channel(channel: &mut Channel, summary: &FeedSummary, is_final: bool) {
    if !is_final {
        return;
    }
    if channel.link.is_none() {
        channel.link = Some(derive_rss_link(channel, summary).to_owned());
    }
    channel.title.get_or_insert_default();
    channel.description.get_or_insert_default();
}

fn derive_rss_link<'a>(channel: &'a Channel, summary: &'a FeedSummary) -> &'a str {
    let candidates = [&channel.self_link, &channel.id, &summary.site_url];
    if let Some(url) = candidates
        .into_iter()
        .flatten()
        .find(|url| url::is_http(url))
    {
        return url;
    }
    // RSS requires a URI. Readers resolve relative links against it, which only an http(s) one is fit for.
    if channel.format.is_rss() || summary.has_relative_link {
        return "";
    }
    channel
        .id
        .as_deref()
        .filter(|id| url::is_iri(id))
        .unwrap_or("about:blank")
}

/// Unless the channel `is_final`, its title may still come, and a later entry may have no author.
pub fn fill_atom_feed(channel: &mut Channel, summary: &FeedSummary, is_final: bool) {
    let url = channel.self_link.as_ref().or(channel.link.as_ref());
    if channel.id.is_none() {
        let hash_parts =
            [&channel.title, &summary.first_key].map(|part| part.as_deref().unwrap_or(""));
        channel.id = Some(
            url.cloned()
                .unwrap_or_else(|| format!("hash:{:032x}", stable_hash(hash_parts))),
        );
    }
    if channel.updated.is_none() {
        channel.updated = Some(
            summary
                .latest_date
                .max(channel.published)
                .unwrap_or(Timestamp::UNIX_EPOCH),
        );
    }
    if channel.authors.is_empty() && (summary.has_item_without_author || !is_final) {
        let name = channel.title.as_ref().or(url).or(channel.id.as_ref());
        channel.authors.extend(name.map(Person::new));
    }
    if is_final {
        channel.title.get_or_insert_default();
    }
}

pub fn get_media_type(enclosure: &Enclosure) -> &str {
    enclosure
        .media_type
        .as_deref()
        .or_else(|| media_type::of_url(&enclosure.url))
        .unwrap_or("application/octet-stream")
}
