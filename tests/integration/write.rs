//! The writer.

#![cfg(all(feature = "write", feature = "json"))]

use crate::common;

use common::{round_trip, sample};
use feedpull::write::{Target, Writer, to_string};
use feedpull::{Category, Channel, Enclosure, Feed, Item, Person, parse};

#[test]
fn every_feed_converts_to_each_format_and_reads_back() {
    common::corpus()
        .iter()
        .filter_map(|bytes| parse(bytes).ok())
        .for_each(|feed| round_trip::check(&feed));
}

#[test]
fn a_feed_in_its_own_format_loses_nothing() {
    for (name, target) in [("blog.xml", Target::Rss), ("podcast.xml", Target::Rss)] {
        let feed = sample(name);
        let again = parse(to_string(&feed, target)).unwrap();
        assert_eq!(
            (&again.items, &again.channel.extensions, &again.warnings),
            (&feed.items, &feed.channel.extensions, &Vec::new())
        );
    }
    assert_eq!(
        parse(to_string(&sample("blog.xml"), Target::Rss)).unwrap(),
        sample("blog.xml")
    );
    let (feed, again) = (
        sample("atom.xml"),
        parse(to_string(&sample("atom.xml"), Target::Atom)).unwrap(),
    );
    assert_eq!(
        (&again.channel, &again.items[1], again.items[0].links.len()),
        (&feed.channel, &feed.items[1], 3)
    );
}

#[test]
fn extensions_survive_in_atom() {
    for feed in [sample("blog.xml"), sample("podcast.xml")] {
        let again = parse(to_string(&feed, Target::Atom)).unwrap();
        assert_eq!(again.items[0].extensions, feed.items[0].extensions);
        assert_eq!(
            again.channel.podcast().live_items().len(),
            feed.channel.podcast().live_items().len()
        );
    }
}

#[test]
fn a_channel_extension_named_as_the_other_formats_item_stays_an_extension() {
    for (name, target) in [
        ("entry", Target::Rss),
        ("item", Target::Atom),
        ("channel", Target::Atom),
    ] {
        let mut feed = feedpull::Feed::default();
        feed.channel
            .extensions
            .push_nested("", name, &[], |inner| inner.push("", "title", &[], "A"));
        let again = parse(to_string(&feed, target)).unwrap();
        assert_eq!(
            (
                again.items.len(),
                again.warnings.len(),
                again.channel.extensions.iter().count()
            ),
            (0, 0, 1)
        );
    }
}

#[test]
fn the_text_of_a_field_with_children_keeps_its_spaces() {
    for (inner, id) in [
        ("a</-b>\n<i>c</i>", "a</-b>\nc"),
        ("a<!--</b-->\n<i>c</i>", "a\nc"),
        ("<b>a</b>\n<!-- note -->\n<i>c</i>", "a c"),
        ("a<b xmlns='urn:b'><b/>b </b>\n<i>c</i>", "a c"),
    ] {
        let feed = parse(common::rss(&format!("<item><guid>{inner}</guid></item>"))).unwrap();
        let again = parse(to_string(&feed, Target::Rss)).unwrap();
        assert_eq!(
            [feed.items[0].id.as_deref(), again.items[0].id.as_deref()],
            [Some(id); 2],
            "{inner}"
        );
    }
}

#[test]
fn an_extension_named_channel_does_not_become_the_channel() {
    let feed = parse(
        "<channel><title>Notes</title><item/><channel><title>Other</title></channel></channel>",
    )
    .unwrap();
    let again = parse(to_string(&feed, Target::Rss)).unwrap();
    assert_eq!(
        (again.channel.title.as_deref(), again.warnings.len()),
        (Some("Notes"), 0)
    );
    assert_eq!(
        again
            .channel
            .extensions
            .iter()
            .map(|own| own.name())
            .collect::<Vec<_>>(),
        ["channel"]
    );
}

#[test]
fn an_rss_extension_named_like_an_atom_field_fills_none_in_atom() {
    let feed = parse(common::rss(
        "<item><Summary>A</Summary><Published>2024-06-04</Published></item>",
    ))
    .unwrap();
    let again = parse(to_string(&feed, Target::Atom)).unwrap();
    assert_eq!(
        (
            &again.items[0].summary,
            again.items[0].published,
            again.warnings.len()
        ),
        (&None, None, 0)
    );
    assert_eq!(
        again.items[0]
            .extensions
            .iter()
            .map(|own| own.name())
            .collect::<Vec<_>>(),
        ["Summary", "Published"]
    );
}

#[test]
fn a_relation_counts_however_it_is_spelt() {
    let source = r#"<feed xmlns="http://www.w3.org/2005/Atom"><link rel="Hub" href="https://hub.example.org/"/>
        <link rel="http://www.iana.org/assignments/relation/next" href="https://example.org/2"/></feed>"#;
    let channel = parse(to_string(&parse(source).unwrap(), Target::Json))
        .unwrap()
        .channel;
    assert_eq!(
        (channel.hub(), channel.next_page()),
        (
            Some("https://hub.example.org/"),
            Some("https://example.org/2")
        )
    );
}

#[test]
fn hostile_text_and_names_stay_well_formed() {
    let text = format!(
        "]]> \"'<&amp;\u{0}\u{1b}\r\u{FFFF}<![CDATA[ {}",
        "long enough for a CDATA section ".repeat(3)
    );
    let mut item = Item::default();
    (
        item.id,
        item.title,
        item.summary,
        item.content,
        item.language,
    ) = [(); 5].map(|()| Some(text.clone())).into();
    (item.authors, item.categories, item.enclosures) = (
        vec![Person::new(&text)],
        vec![Category::new(&text)],
        vec![Enclosure::new(&text)],
    );
    for namespace in [
        "",
        "urn:x",
        &text,
        "http://www.w3.org/2000/xmlns/",
        feedpull::ns::ATOM,
    ] {
        for name in ["title", "item", "1 <bad>", "xmlns:a", "xml:b", ""] {
            item.extensions.push(
                namespace,
                name,
                &[(name, &text), (name, ""), ("xmlns", "urn:y")],
                &text,
            );
        }
    }
    (0..100).for_each(|n| item.extensions.push(&format!("urn:{n}"), "p:e", &[], "x"));
    let mut feed = Feed::default();
    (feed.channel.title, feed.channel.extensions) = (item.title.clone(), item.extensions.clone());
    feed.items.push(item);
    round_trip::check(&feed);
    assert_eq!(
        parse(to_string(&feed, Target::Rss)).unwrap().items[0]
            .extensions
            .text("urn:99", "e"),
        Some("x")
    );
}

#[test]
fn required_fields_are_derived_from_the_feed() {
    let feed = parse(common::rss(
        "<item><guid>7</guid><pubDate>2024-06-04</pubDate></item><item><link>https://example.org/a</link></item>",
    ))
    .unwrap();
    let required = |target, path: &[&str], names: &[&str]| {
        let text = to_string(&feed, target);
        let document = roxmltree::Document::parse(&text).unwrap();
        let parent = path.iter().fold(document.root_element(), |node, name| {
            node.children()
                .find(|child| child.tag_name().name() == *name)
                .unwrap()
        });
        let fields = parent
            .children()
            .take_while(|child| child.tag_name().name() != "entry");
        names
            .iter()
            .map(|name| {
                fields
                    .clone()
                    .find(|child| child.tag_name().name() == *name)
                    .expect(name)
                    .text()
                    .unwrap_or("")
                    .trim()
                    .to_owned()
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        required(Target::Rss, &["channel"], &["title", "link", "description"]),
        ["Notes", "https://example.org/", ""]
    );
    assert_eq!(
        required(Target::Atom, &[], &["title", "updated", "author", "id"])[..2],
        ["Notes", "2024-06-04T00:00:00Z"]
    );
    assert_eq!(
        required(
            Target::Atom,
            &["entry"],
            &["id", "updated", "title", "content"]
        ),
        ["urn:feedpull:id:7", "2024-06-04T00:00:00Z", "", ""]
    );
    let json: serde_json::Value = serde_json::from_str(&to_string(&feed, Target::Json)).unwrap();
    assert_eq!(
        json["items"][1],
        serde_json::json!({"id": "https://example.org/a", "url": "https://example.org/a", "content_text": ""})
    );
}

#[test]
fn late_channel_fields_are_written_once() {
    let whole = sample("blog.xml");
    for (target, copies) in [
        (Target::Rss, 1),
        (Target::Atom, 1),
        (Target::Atom, 2000),
        (Target::Json, 1),
    ] {
        let mut early = Channel::default();
        early.link.clone_from(&whole.channel.link);
        let mut writer = Writer::new(Vec::new(), target, &early).unwrap();
        (0..copies).for_each(|_| writer.item(&whole.items[0]).unwrap());
        let text = String::from_utf8(writer.finish_with(&whole.channel).unwrap()).unwrap();
        let channel = parse(&text).unwrap().channel;
        assert_eq!(
            (&channel.title, &channel.language, &channel.link),
            (
                &whole.channel.title,
                &whole.channel.language,
                &whole.channel.link
            )
        );
        assert_eq!(text.matches("News from the quay").count(), 1);
    }
}

/// Splices pieces of feeds into one another, which moves elements between dialects and damages their syntax.
#[test]
fn spliced_feeds_convert_to_each_format_and_read_back() {
    let mut corpus = common::corpus();
    corpus.retain(|bytes| (1..20_000).contains(&bytes.len()));
    let seed_count = std::env::var("FEEDPULL_SEEDS").map_or(2000, |count| count.parse().unwrap());
    for seed in 0..seed_count {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = corpus[random.usize(..corpus.len())].clone();
        for _ in 0..3 {
            let donor = &corpus[random.usize(..corpus.len())];
            let start = find_random_tag(donor, &mut random);
            let end =
                start + find_random_tag(&donor[start..donor.len().min(start + 400)], &mut random);
            let offset = find_random_tag(&bytes, &mut random);
            bytes.splice(offset..offset, donor[start..end].iter().copied());
        }
        if let Ok(feed) = parse(&bytes) {
            let result = std::panic::catch_unwind(|| round_trip::check(&feed));
            assert!(
                result.is_ok(),
                "seed {seed}: {}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

/// Returns the offset of a random `<` in `bytes`, or 0.
fn find_random_tag(bytes: &[u8], random: &mut fastrand::Rng) -> usize {
    let offsets: Vec<usize> = (0..bytes.len())
        .filter(|offset| bytes[*offset] == b'<')
        .collect();
    random.choice(offsets).unwrap_or(0)
}
