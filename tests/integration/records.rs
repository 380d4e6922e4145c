//! What the fields of clean feeds mean.

use crate::common;

use std::time::{Duration, SystemTime};

use common::{rss, sample};
use feedpull::{ErrorKind, Format, Item, TextType, Timestamp, ns, parse};

fn only_item(inner: &str) -> Item {
    parse(rss(&format!("<item>{inner}</item>")))
        .unwrap()
        .items
        .remove(0)
}

#[test]
fn rss_fills_every_field_of_its_spec() {
    let feed = sample("blog.xml");
    let (channel, item) = (&feed.channel, &feed.items[0]);
    assert_eq!(feed.warnings, []);
    assert_eq!(
        (
            channel.format,
            channel.ttl,
            &channel.skip_hours[..],
            &channel.skip_days[..]
        ),
        (
            Format::Rss20,
            Some(60),
            &[0, 1][..],
            &["Sunday".to_owned()][..]
        )
    );
    assert_eq!(
        (
            channel.authors[0].name.as_deref(),
            channel.web_master.clone().unwrap().email.as_deref()
        ),
        (Some("News Desk"), Some("web@example.org"))
    );
    assert_eq!(
        channel.updated.unwrap().to_string(),
        "2024-06-05T10:00:00+01:00"
    );
    assert_eq!(
        channel.self_link.as_deref(),
        Some("https://example.org/feed.xml")
    );
    let image = channel.image.as_ref().unwrap();
    assert_eq!(
        (&*image.url, image.width, image.height),
        ("https://example.org/logo.png", Some(88), Some(31))
    );
    assert_eq!(
        (
            channel.cloud.as_ref().unwrap().port,
            channel.text_input.as_ref().unwrap().name.as_deref()
        ),
        (Some(80), Some("q"))
    );
    assert!(
        channel.docs.is_some()
            && channel.rating.is_some()
            && channel.copyright.is_some()
            && channel.generator.is_some()
    );
    assert_eq!(
        (item.summary.as_deref(), item.summary_type),
        (Some("High water comes <b>early</b>."), Some(TextType::Html))
    );
    assert_eq!(
        item.source.as_ref().unwrap().title.as_deref(),
        Some("Tide Office")
    );
    assert_eq!(
        feed.items[1].link.as_deref(),
        Some("https://example.org/sale")
    );
}

#[test]
fn atom_fills_every_field_of_its_spec() {
    let feed = sample("atom.xml");
    let (channel, entry, copy) = (&feed.channel, &feed.items[0], &feed.items[1]);
    assert_eq!(feed.warnings, []);
    assert_eq!(
        (channel.title.as_deref(), channel.language.as_deref()),
        (Some("Boat yard & slip"), Some("en"))
    );
    assert_eq!(
        (channel.description.as_deref(), channel.description_type),
        (Some("Hulls < 12 m"), Some(TextType::Text))
    );
    assert_eq!(
        channel.authors[0].uri.as_deref(),
        Some("https://example.org/yard/about")
    );
    assert_eq!(
        (
            channel.generator_version.as_deref(),
            channel.icon.as_deref()
        ),
        (Some("2"), Some("https://example.org/yard/icon.png"))
    );
    assert_eq!(
        entry.content.as_deref(),
        Some("<p>Use <code>&lt;script&gt;</code> with care.</p>")
    );
    assert_eq!(
        (entry.base.as_deref(), entry.link.as_deref()),
        (
            Some("https://example.org/yard/"),
            Some("https://example.org/yard/2024/keel")
        )
    );
    assert_eq!(
        (
            entry.links.len(),
            entry.enclosures[0].length,
            entry.contributors.len()
        ),
        (3, Some(1024), 1)
    );
    assert_eq!(
        entry.published.unwrap().to_string(),
        "2024-06-03T17:00:00.250+01:00"
    );
    assert_eq!(
        (copy.content.as_deref(), copy.link.as_deref()),
        (Some("Slip is free"), None)
    );
    assert_eq!(
        copy.source.as_ref().unwrap().id.as_deref(),
        Some("urn:example:other")
    );
}

#[test]
fn rdf_is_read_with_its_entities_and_image() {
    let feed = sample("rdf.xml");
    assert_eq!(
        (
            feed.channel.format,
            feed.warnings.len(),
            feed.channel.extensions.is_empty()
        ),
        (Format::Rss10, 0, true)
    );
    assert_eq!(feed.channel.image.unwrap().title.as_deref(), Some("Light"));
    assert_eq!(
        (
            feed.items[0].id.as_deref(),
            &*feed.items[0].categories[0].term
        ),
        (Some("https://example.org/tides"), "Tides")
    );
}

#[test]
#[cfg(feature = "json")]
fn json_feed_fills_the_same_records() {
    let feed = sample("feed.json");
    let item = &feed.items[0];
    assert_eq!(
        (
            feed.channel.format,
            feed.channel.language.as_deref(),
            feed.warnings.len()
        ),
        (Format::Json11, Some("en"), 0)
    );
    assert_eq!(
        (item.id.as_deref(), item.link.as_deref(), item.duration),
        (
            Some("1"),
            Some("https://example.org/tides"),
            Some(Duration::from_secs(61))
        )
    );
    assert_eq!(
        item.content.as_deref(),
        Some("<p>High water comes \"early\" ⚓</p>")
    );
    assert_eq!(
        item.extensions
            .get(ns::JSON_FEED, "_harbour")
            .unwrap()
            .children()
            .map(|berth| berth.text())
            .collect::<Vec<_>>(),
        ["9", "10"]
    );
    assert_eq!(feed.items[1].body(), Some(("a < b", TextType::Text)));
}

#[test]
fn precedence_does_not_depend_on_order() {
    let parts = [
        "<dc:title>Weak</dc:title><dc:creator>Weak</dc:creator><guid>https://example.org/weak</guid>",
        "<title/><title>Own</title><author>Own</author><link>https://example.org/own</link>",
    ];
    for inner in [parts.concat(), format!("{}{}", parts[1], parts[0])] {
        let item = only_item(&inner);
        assert_eq!(
            (item.title.as_deref(), item.link.as_deref()),
            (Some("Own"), Some("https://example.org/own"))
        );
        assert_eq!(item.authors, [feedpull::Person::new("Own")]);
    }
}

#[test]
fn an_rss_title_decodes_surviving_references_and_keeps_brackets() {
    for (written, title) in [
        ("<![CDATA[It&#8217;s]]>", "It’s"),
        ("Vec&lt;T&gt;", "Vec<T>"),
        ("the <div> tag", "the <div> tag"),
        ("<b>Bold</b> move", "Bold move"),
    ] {
        assert_eq!(
            only_item(&format!("<title>{written}</title>"))
                .title
                .as_deref(),
            Some(title)
        );
    }
}

#[test]
fn a_balanced_item_inside_a_description_is_content() {
    let markup = "See <item><title>Inner</title></item> here";
    let feed = parse(rss(&format!(
        "<item><description>{markup}</description></item>"
    )))
    .unwrap();
    assert_eq!(
        (
            feed.items.len(),
            feed.items[0].summary.as_deref(),
            feed.warnings.len()
        ),
        (1, Some(markup), 0)
    );
}

#[test]
fn a_string_is_not_decoded_again() {
    let text = format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?>{}",
        rss("<item><title>Паром</title></item>")
    );
    assert_eq!(common::titles(&parse(&text).unwrap()), ["Паром"]);
    let mut parser = feedpull::Parser::new();
    parser.push_str(&text);
    parser.finish();
    assert!(
        std::iter::from_fn(|| parser.next_event().unwrap())
            .any(|event| matches!(event, feedpull::Event::Item(item) if item.title.as_deref() == Some("Паром")))
    );
}

#[test]
fn every_way_of_saving_a_feed_gives_the_same_records() {
    let original = String::from_utf8(common::read("feeds/blog.xml")).unwrap();
    let declared = |label: &str| original.replace("UTF-8", label);
    let utf16 = |text: String, to_bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
    };
    for bytes in [
        original.replace('\n', "\r\n").into_bytes(),
        original.replace('\n', "\r").into_bytes(),
        format!("\u{FEFF}{original}").into_bytes(),
        utf16(format!("\u{FEFF}{original}"), u16::to_le_bytes),
        utf16(declared("UTF-16"), u16::to_be_bytes),
        encoding_rs::WINDOWS_1252
            .encode(&declared("ISO-8859-1"))
            .0
            .into_owned(),
        encoding_rs::GB18030
            .encode(&declared("gb18030"))
            .0
            .into_owned(),
    ] {
        assert_eq!(parse(bytes).unwrap(), sample("blog.xml"));
    }
}

#[test]
fn what_is_not_a_feed_is_named() {
    for (input, looks_like) in [
        (&b" \n"[..], "is empty"),
        (
            b"<!DOCTYPE html><p>Use <pre><rss version='2.0'></pre>",
            "an HTML page",
        ),
        (
            b"<?xml version='1.0'?><urlset><feed>x</feed></urlset>",
            "root is <urlset>",
        ),
        (
            b"<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><Person/></rdf:RDF>",
            "is RDF",
        ),
        (b"{\"items\": [{\"kind\": \"video\"}]}", "is JSON"),
        (b"\x1f\x8b\x08\0\0", "gzip"),
        (b"Access denied", "\"Access denied\""),
    ] {
        let error = parse(input).unwrap_err();
        assert!(
            error.kind() == ErrorKind::NotAFeed && error.to_string().contains(looks_like),
            "{error}"
        );
    }
}

#[test]
fn keys_never_change() {
    assert_eq!(
        only_item("<guid>g</guid><link>https://example.org/</link>").key(),
        "g"
    );
    assert_eq!(
        only_item("<enclosure url='https://example.org/a.mp3'/>").key(),
        "https://example.org/a.mp3"
    );
    assert_eq!(
        only_item("<title>Tides</title><pubDate>2024-06-04</pubDate>").key(),
        "hash:6e80d4eb773dd3e99ea4560e33555f4e"
    );
}

#[test]
fn timestamps_convert() {
    let time = feedpull::parse_date("1969-12-31T23:59:59.5-01:00").unwrap();
    assert_eq!(
        SystemTime::from(time),
        SystemTime::UNIX_EPOCH + Duration::from_millis(3_599_500)
    );
    assert_eq!(Timestamp::from(SystemTime::from(time)), time);
    assert_eq!(
        Timestamp::from(SystemTime::UNIX_EPOCH - Duration::from_millis(500)).to_string(),
        "1969-12-31T23:59:59.500Z"
    );
    assert_eq!(
        time.rfc2822().to_string(),
        "Wed, 31 Dec 1969 23:59:59 -0100"
    );
    #[cfg(feature = "jiff")]
    assert_eq!(jiff::Timestamp::from(time).as_millisecond(), 3_599_500);
}

#[test]
#[cfg(feature = "serde")]
fn records_survive_serde() {
    for feed in common::corpus()
        .iter()
        .filter_map(|bytes| parse(bytes).ok())
    {
        assert_eq!(
            serde_json::from_str::<feedpull::Feed>(&serde_json::to_string(&feed).unwrap()).unwrap(),
            feed
        );
    }
}
