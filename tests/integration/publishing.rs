//! Builders and typed setters.

#![cfg(feature = "write")]

use crate::common;

use std::time::Duration;

use feedpull::ext::itunes::{EpisodeType, ShowType};
use feedpull::ext::podcast::*;
use feedpull::ext::syndication::Period;
use feedpull::write::{ChannelBuilder, ItemBuilder, Target, to_string};
use feedpull::{Channel, Enclosure, Feed, Item, Timestamp, ns, parse};

const URL: &str = "https://example.org/a?b&c";

fn write_and_parse(channel: Channel, item: Item) -> Feed {
    let mut feed = Feed::default();
    feed.channel = channel;
    feed.items.push(item);
    let output = to_string(&feed, Target::Rss);
    roxmltree::Document::parse(&output).unwrap();
    parse(output).unwrap()
}

#[test]
fn a_body_is_html_or_text_by_name() {
    let item = ItemBuilder::new()
        .summary_html("<p>High</p>")
        .content_text("a <b> c")
        .build();
    let item = &write_and_parse(Channel::default(), item).items[0];
    assert_eq!(item.summary.as_deref(), Some("<p>High</p>"));
    assert_eq!(item.content.as_deref(), Some("a &lt;b&gt; c"));
}

#[test]
fn a_built_podcasts_image_and_author_become_itunes_elements() {
    let channel = ChannelBuilder::new()
        .author("The desk")
        .image(URL)
        .itunes(|itunes| itunes.set_explicit(false));
    let item = ItemBuilder::new()
        .authors(["A", "B"])
        .image(URL)
        .duration(Duration::from_mins(2));
    let feed = write_and_parse(channel.build(), item.build());
    assert_eq!(
        (
            feed.channel.itunes().author(),
            feed.channel.itunes().image()
        ),
        (Some("The desk"), Some(URL))
    );
    let itunes = feed.items[0].itunes();
    assert_eq!(
        (itunes.author(), itunes.image(), itunes.duration()),
        (Some("A, B"), Some(URL), Some(Duration::from_mins(2)))
    );
    assert_eq!(
        (feed.channel.authors.len(), feed.items[0].authors.len()),
        (1, 2)
    );
}

#[test]
fn a_usual_prefix_with_no_namespace_gets_its_usual_one() {
    let channel = ChannelBuilder::new()
        .extension("", "itunes:block", &[], "Yes")
        .build();
    let feed = write_and_parse(channel, Item::default());
    assert_eq!(
        feed.channel.extensions.text(ns::ITUNES, "block"),
        Some("Yes")
    );
}

#[test]
fn the_itunes_view_reads_what_the_setters_wrote() {
    let mut item = Item::default();
    item.itunes_mut()
        .set_title("a")
        .set_author("b")
        .set_subtitle("c")
        .set_summary("<p>d</p>")
        .set_image(URL)
        .set_duration(Duration::from_secs(61))
        .set_explicit(true)
        .set_episode(1)
        .set_episode(2)
        .set_season(3)
        .set_episode_type(EpisodeType::Bonus)
        .set_show_type(ShowType::Serial)
        .set_block(true)
        .set_complete(false)
        .set_new_feed_url(URL)
        .set_owner("e", "e@example.org")
        .add_category("Old", &[])
        .remove("category")
        .add_category("Kids & Family", &["Pets & Animals"])
        .set_keywords(&["f", "g"]);
    let feed = write_and_parse(Channel::default(), item);
    let expected = serde_json::json!({
        "title": "a", "author": "b", "subtitle": "c", "summary": "<p>d</p>", "image": URL, "duration": {"secs": 61, "nanos": 0},
        "explicit": true, "episode": 2, "season": 3, "episode_type": "bonus", "show_type": "serial", "block": true, "complete": false,
        "new_feed_url": URL, "owner": {"name": "e", "email": "e@example.org"},
        "categories": [{"name": "Kids & Family", "subcategories": ["Pets & Animals"]}], "keywords": ["f", "g"],
    });
    assert_eq!(
        serde_json::to_value(feed.items[0].itunes()).unwrap(),
        expected
    );
}

#[test]
fn a_field_follows_the_setter_of_the_element_that_supplied_it() {
    let input = common::rss(
        "<item><itunes:author>Old</itunes:author><itunes:duration>7</itunes:duration></item>",
    );
    let mut item = parse(input).unwrap().items.remove(0);
    item.itunes_mut().set_author("New").remove("duration");
    let item = &write_and_parse(Channel::default(), item).items[0];
    assert_eq!(
        (&item.authors[..], item.duration),
        (&["New".into()][..], None)
    );
    assert_eq!(item.extensions.iter().count(), 1);
}

/// Sets each value, and asserts that the view of the written feed gives it back.
macro_rules! assert_setters_round_trip {
    ($($setter:ident, $getter:ident: $value:expr;)*) => {$(
        let mut channel = Channel::default();
        channel.podcast_mut().$setter($value);
        let feed = write_and_parse(channel, Item::default());
        assert_eq!(Vec::from_iter(feed.channel.podcast().$getter()), [$value]);
    )*};
}

#[test]
fn the_podcast_view_reads_what_the_setters_wrote() {
    let time = Duration::from_millis(1500);
    let date = Timestamp::from_unix(1_700_000_000, 0).unwrap();
    let remote = || {
        RemoteItem::new("a")
            .with_feed_url(URL)
            .with_item_guid("b")
            .with_medium("music")
            .with_title("c")
    };
    let recipient = || {
        Recipient::new("node", "a", 9)
            .with_name("b")
            .with_fee(true)
            .with_custom(("c", "d"))
    };
    let split = || {
        TimeSplit::new(time, time * 2)
            .with_remote_start(time * 3)
            .with_remote_percentage(9.5)
            .with_remote_item(remote())
            .with_recipient(recipient())
    };
    assert_setters_round_trip! {
        set_guid, guid: "a";
        set_medium, medium: "music";
        set_srcset, srcset: "a.png 1w";
        set_uses_podping, uses_podping: true;
        add_transcript, transcripts: Transcript::new(URL, "text/vtt").with_language("en").with_rel("captions");
        set_chapters, chapters: Chapters::new(URL, "application/json+chapters");
        add_funding, funding: Funding::new(URL).with_text("a");
        add_soundbite, soundbites: Soundbite::new(time, time * 2).with_title("a");
        add_person, people: Person::new("a").with_role("editor", "writing").with_image(URL).with_url("b");
        add_location, locations: Location::new("a").with_rel("subject").with_geo("geo:1,2").with_osm("R1").with_country("GB");
        set_season, season: Season::new(1).with_name("a");
        set_episode, episode: Episode::new(1.5).with_display("a");
        add_trailer, trailers: Trailer::new(URL, "a", date).with_length(1).with_media_type("audio/mpeg").with_season(2);
        set_license, license: License::new("a").with_url(URL);
        add_alternate_enclosure, alternate_enclosures: AlternateEnclosure::new("audio/opus").with_length(1).with_bitrate(2.5).with_height(3)
            .with_language("en").with_title("a").with_rel("b").with_codecs("c").with_integrity(("sri", "d"))
            .with_source(Source::new(URL).with_content_type("e"));
        add_value, values: Value::new("lightning", "keysend").with_suggested(0.000_000_15).with_recipient(recipient()).with_time_split(split());
        add_image, images: Image::new(URL).with_alt("a").with_aspect_ratio("1/1").with_width(1).with_height(2).with_media_type("b").with_purpose("c");
        add_social_interact, social_interacts: SocialInteract::new("a").with_uri(URL).with_account_id("b").with_account_url("c").with_priority(1);
        add_block, blocks: Block::new(true).with_service("a");
        add_txt, txt: Txt::new("a").with_purpose("verify");
        add_remote_item, remote_items: remote();
        set_publisher, publisher: remote();
        set_update_frequency, update_frequency: UpdateFrequency::new("a").with_complete(true).with_start(date).with_rule("FREQ=DAILY");
        add_content_link, content_links: ContentLink::new(URL).with_text("a");
        set_chat, chat: Chat::new("a", "irc").with_account_id("b").with_space("c");
    }

    let stream = ItemBuilder::new()
        .title("Live")
        .id("1")
        .enclosure(Enclosure::new(URL))
        .itunes(|itunes| itunes.set_season(2))
        .build();
    let mut channel = Channel::default();
    channel
        .podcast_mut()
        .set_locked(true, Some("a@example.org"))
        .set_podroll(&[remote()])
        .add_live_item("live", date, None, &stream);
    let feed = write_and_parse(channel, Item::default());
    let podcast = feed.channel.podcast();
    let live = &podcast.live_items()[0];
    assert_eq!(
        (podcast.locked(), podcast.locked_owner(), podcast.podroll()),
        (Some(true), Some("a@example.org"), vec![remote()])
    );
    assert_eq!(
        (
            live.title,
            live.start,
            live.enclosure_url,
            live.itunes().season()
        ),
        (Some("Live"), Some(date), Some(URL), Some(2))
    );
}

#[test]
fn typed_enums_display_and_parse_their_names() {
    assert_eq!(
        format!(
            "{} {} {} {}",
            EpisodeType::Trailer,
            ShowType::Serial,
            Period::Daily,
            Target::Atom
        ),
        "trailer serial daily atom"
    );
    assert_eq!("Bonus".parse(), Ok(EpisodeType::Bonus));
    assert!("weekly ".parse::<Period>().is_err());
}
