//! What Apple Podcasts and PSP-1, the Podcast RSS Standard, require of a feed.

use super::prelude::*;
use super::rss::ENCLOSURE;
use crate::validate::value::iri;
use crate::value::is_one_of;

const MAX_DESCRIPTION_BYTES: usize = 4000;
const MEDIA_TYPES: &[&str] = &[
    "audio/mpeg",
    "audio/x-m4a",
    "audio/mp4",
    "video/quicktime",
    "video/mp4",
    "video/x-m4v",
    "application/pdf",
];

#[rustfmt::skip]
const RSS_ELEMENTS: &[ElementDef] = &[
    define_element(RSS_20_CHANNEL, "description", Required, Text(Custom(check_description))),
    define_element(RSS_20_ITEM, "enclosure", Optional, Empty).with_attributes(ENCLOSURE).with_check(check_enclosure),
];

pub const RSS: Table = Table {
    constraints: &[
        expect_any(DOCUMENT, &["rss"], Rule::PodcastRequired),
        expect_any(
            RSS_CHANNELS,
            &["atom:link rel=\"self\""],
            Rule::PodcastRequired,
        ),
        expect_any(RSS_CHANNELS, &["language"], Rule::PodcastRequired),
        expect_any(RSS_CHANNELS, &["itunes:category"], Rule::PodcastRequired),
        expect_any(RSS_CHANNELS, &["itunes:explicit"], Rule::PodcastRequired),
        expect_any(RSS_CHANNELS, &["itunes:image"], Rule::PodcastRequired),
        expect_any(RSS_CHANNELS, &["item"], Rule::PodcastRequired),
        expect_any(RSS_CHANNELS, &["itunes:author"], Rule::MissingRecommended),
        expect_any(RSS_CHANNELS, &["podcast:guid"], Rule::MissingRecommended),
        expect_any(RSS_CHANNELS, &["podcast:locked"], Rule::MissingRecommended),
        expect_any(RSS_ITEMS, &["title"], Rule::PodcastRequired),
        expect_any(RSS_ITEMS, &["enclosure"], Rule::PodcastRequired),
        expect_any(RSS_ITEMS, &["guid"], Rule::PodcastRequired),
        expect_any(RSS_20_ITEM, &["pubDate"], Rule::MissingRecommended),
        expect_any(RSS_20_ITEM, &["description"], Rule::MissingRecommended),
        expect_any(RSS_20_ITEM, &["itunes:duration"], Rule::MissingRecommended),
    ],
    item_check: Some(check_episode),
    ..Table::new(NamespaceId::None, "", RSS_ELEMENTS)
};

#[rustfmt::skip]
pub const ITUNES: Table = Table::new(NamespaceId::Itunes, "itunes:", &[
    define_element(RECORDS, "image", Optional, Empty).with_attributes(&[require_attribute("href", Custom(check_artwork))]),
]);

fn check_description(text: &str) -> Verdict {
    if text.len() > MAX_DESCRIPTION_BYTES {
        let expected = format!("at most {MAX_DESCRIPTION_BYTES} bytes, not {}", text.len());
        return reject(Rule::InvalidValue, expected);
    }
    RequiredText.check(text)
}

fn check_artwork(url: &str) -> Verdict {
    iri::check_http_url(url)?;
    require(
        iri::has_extension(url, &["jpg", "jpeg", "png"]),
        Rule::InvalidValue,
        "the URL of a .jpg or .png file",
    )
}

fn check_enclosure(node: &Node<'_>, checker: &mut Checker) {
    if let Some(media_type) = node.element.find_attribute("type") {
        checker.check_attribute(node, "type", media_type, &Custom(check_supported_type));
    }
    if let Some(url) = node.element.find_attribute("url") {
        checker.check_unique_id(&node.location, "enclosure URL", url);
    }
}

fn check_supported_type(media_type: &str) -> Verdict {
    require(
        is_one_of(media_type, MEDIA_TYPES),
        Rule::DiscouragedValue,
        "a type that Apple Podcasts supports, such as audio/mpeg, audio/x-m4a or video/mp4",
    )
}

fn check_episode(item: &Node<'_>, checker: &mut Checker) {
    checker.check_not_blank(item, &["title"], Rule::PodcastRequired);
    checker.check_not_blank(item, &["guid"], Rule::PodcastRequired);
    check_episode_number(item, checker);
}

/// Trailers and bonus episodes need no number.
fn check_episode_number(item: &Node<'_>, checker: &mut Checker) {
    let find_child = |name| item.element.find_child(NamespaceId::Itunes, name);
    let is_full = |episode_type: Element<'_>| {
        episode_type
            .text()
            .trim_ascii()
            .eq_ignore_ascii_case("full")
    };
    if checker.facts.is_serial_podcast
        && find_child("episode").is_none()
        && find_child("episodeType").is_none_or(is_full)
    {
        let message =
            format_args!("{item} has no <itunes:episode>, which a serial podcast requires");
        checker.add(Rule::PodcastRequired, item, message);
    }
}
