//! What users store: records in serde formats, keys and fingerprints.

#![cfg(all(feature = "serde", feature = "json"))]

use crate::common;

use std::collections::HashSet;

use feedpull::{Event, Feed, Reader};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

fn through_every_format<T: Serialize + DeserializeOwned>(value: &T) -> [T; 5] {
    let config = bincode::config::standard();
    [
        serde_json::from_slice(&serde_json::to_vec(value).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(value).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(value).unwrap()).unwrap(),
        bincode::serde::decode_from_slice(
            &bincode::serde::encode_to_vec(value, config).unwrap(),
            config,
        )
        .unwrap()
        .0,
        postcard::from_bytes(&postcard::to_vec(value).unwrap()).unwrap(),
    ]
}

#[test]
fn feeds_and_events_survive_any_serde_format() {
    for bytes in common::corpus() {
        let Ok(feed) = feedpull::parse(&bytes) else {
            continue;
        };
        through_every_format(&feed)
            .iter()
            .for_each(|again| assert_eq!(*again, feed));
        let events: Vec<Event> = Reader::new(&bytes[..]).map(Result::unwrap).collect();
        through_every_format(&events)
            .iter()
            .for_each(|again| assert_eq!(*again, events));
        assert_eq!(HashSet::from(through_every_format(&feed)).len(), 1);
    }
}

#[test]
fn json_stored_by_version_0_1_opens_whole() {
    for line in String::from_utf8(common::read("stored/records-v1.jsonl"))
        .unwrap()
        .lines()
    {
        let feed: Feed = serde_json::from_str(line).unwrap();
        assert_eq!(
            serde_json::to_value(feed).unwrap(),
            serde_json::from_str::<Value>(line).unwrap()
        );
    }
}

#[test]
fn a_typed_view_serialises_the_values_that_it_has() {
    let feed = feedpull::parse(common::rss(
        "<item><itunes:episode>7</itunes:episode><itunes:episodeType>bonus</itunes:episodeType></item>",
    ))
    .unwrap();
    assert_eq!(
        serde_json::to_value(feed.items[0].itunes()).unwrap(),
        json!({"episode": 7, "episode_type": "bonus"})
    );
    assert!(
        postcard::to_vec(&common::sample("podcast.xml").items[0].podcast())
            .unwrap()
            .len()
            > 30
    );
}

fn keys(items: &[&str]) -> Vec<String> {
    let items: String = items
        .iter()
        .map(|item| format!("<item>{item}</item>"))
        .collect();
    feedpull::parse(common::rss(&items))
        .unwrap()
        .items
        .iter()
        .map(|item| item.key().into_owned())
        .collect()
}

#[test]
fn distinct_items_get_distinct_keys() {
    let keys = keys(&[
        "<link>https://example.org/show</link><enclosure url='https://example.org/1.mp3'/>",
        "<link>https://example.org/show</link><enclosure url='https://example.org/2.mp3'/>",
        "<link>https://example.org/status</link><title>Down</title><pubDate>2024-06-04 10:00</pubDate>",
        "<link>https://example.org/status</link><title>Down</title><pubDate>2024-06-04 11:00</pubDate>",
        "<link>https://example.org/status</link><title>Down</title>",
        "<link>https://example.org/status</link><title>Up</title>",
        "<link>https://example.org/status</link><title>Down</title><pubDate>2024-06-04T11:00:00.5Z</pubDate>",
        "<sku>1</sku>",
        "<sku>2</sku>",
        "<title>Tides</title><description>Monday</description>",
        "<title>Tides</title><description>Tuesday</description>",
    ]);
    assert_eq!(HashSet::<_>::from_iter(&keys).len(), keys.len());
}

#[test]
fn editing_a_body_keeps_a_key_that_has_anything_else_to_go_on() {
    for rest in [
        "<guid>7</guid>",
        "<link>https://example.org/a</link>",
        "<link>https://example.org/a</link><title>T</title>",
        "<title>T</title><pubDate>2024-06-04</pubDate>",
    ] {
        let keys = keys(&[
            &format!("{rest}<description>Old</description>"),
            &format!("{rest}<description>New</description>"),
        ]);
        assert_eq!(keys[0], keys[1]);
    }
}

/// The values were worked out apart from the library, from the definition in `docs/fields.md`.
#[test]
fn digests_never_change() {
    let feed = feedpull::parse(common::rss(
        "<item><title>Tides</title><description>High</description></item>",
    ))
    .unwrap();
    assert_eq!(feed.items[0].key(), "hash:ebbed1a1da29510213d0cf63c6023e9e");
    assert_eq!(
        feed.items[0].fingerprint().to_string(),
        "91e9ba644f3a75f93214475a4b1c8bb9"
    );
}

/// The changelog's upgrade step: a key that 0.2.0 stored is the new key without its ` #` suffix.
#[test]
fn a_key_of_version_0_2_is_the_new_key_without_its_suffix() {
    for (item, stored_key, new_key) in [
        (
            "<guid>a #1</guid><link>https://example.org/a</link><title>T</title>",
            "a #1",
            "a #1",
        ),
        (
            "<link>https://example.org/a</link>",
            "https://example.org/a",
            "https://example.org/a",
        ),
        (
            "<link>https://example.org/a</link><pubDate>1970-01-02</pubDate>",
            "https://example.org/a",
            "https://example.org/a #86400",
        ),
    ] {
        let feed = feedpull::parse(common::rss(&format!("<item>{item}</item>"))).unwrap();
        let key = feed.items[0].key();
        assert_eq!(key, new_key);
        let suffixed = key.rsplit_once(" #").filter(|_| feed.items[0].id.is_none());
        assert_eq!(suffixed.map_or(&*key, |(previous, _)| previous), stored_key);
    }
}
