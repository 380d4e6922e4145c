//! When a field is set or cleared, the elements that supplied it follow it.

#![cfg(all(feature = "write", feature = "serde"))]

use crate::common;

use std::time::Duration;

use common::round_trip::{fill_description_and_date, get_expected_body};
use fastrand::Rng;
use feedpull::write::{Target, to_string};
use feedpull::{
    Category, Channel, Enclosure, Feed, Image, Item, Link, Person, TextType, Timestamp, ns, parse,
};

const TARGETS: [Target; 3] = [Target::Rss, Target::Atom, Target::Json];

const NAMESPACES: &str = "xmlns:atom='http://www.w3.org/2005/Atom' xmlns:dc='http://purl.org/dc/elements/1.1/' \
    xmlns:dcterms='http://purl.org/dc/terms/' xmlns:itunes='http://www.itunes.com/dtds/podcast-1.0.dtd' \
    xmlns:media='http://search.yahoo.com/mrss/' xmlns:g='http://base.google.com/ns/1.0' xmlns:x='urn:x' \
    xmlns:content='http://purl.org/rss/1.0/modules/content/' xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'";

// In these templates, `$` becomes a unique word, and `@` nothing or a foreign attribute.
const SHARED_FALLBACKS: &[&str] = &[
    "<dc:title>$</dc:title>",
    "<dc:creator@>$</dc:creator>",
    "<dc:creator><rdf:Seq><rdf:li>$</rdf:li><rdf:li>$</rdf:li></rdf:Seq></dc:creator>",
    "<dc:contributor>$</dc:contributor>",
    "<dc:subject>$</dc:subject>",
    "<dc:rights>$</dc:rights>",
    "<dc:language>fr</dc:language>",
    "<dc:date>2020-01-02</dc:date>",
    "<dc:description>$</dc:description>",
    "<dcterms:modified>2020-02-03T04:05:06Z</dcterms:modified>",
    "<dcterms:created>2019-02-03T04:05:06Z</dcterms:created>",
    "<itunes:author@>$</itunes:author>",
    "<itunes:title>$</itunes:title>",
    "<itunes:summary>$</itunes:summary>",
    "<itunes:image href='https://example.org/$.jpg'@/>",
    "<media:thumbnail url='https://example.org/$.jpg' width='4' height='3'/>",
];
const ITEM_FALLBACKS: &[&str] = &[
    "<itunes:duration>1:02:03</itunes:duration>",
    "<g:id>$</g:id>",
    "<g:title>$</g:title>",
    "<g:link>https://example.org/$</g:link>",
    "<g:description>$</g:description>",
    "<g:image_link>https://example.org/$.jpg</g:image_link>",
    "<media:title>$</media:title>",
    "<media:content url='https://example.org/$.jpg' medium='image'/>",
    "<media:content url='https://example.org/$.mp3' duration='90'><media:thumbnail url='https://example.org/$.png'/></media:content>",
    "<media:group><media:title>$</media:title><media:content url='https://example.org/$.mp4' duration='7'/>\
     <media:content url='https://example.org/$.webm' duration='8'/><media:description>$</media:description></media:group>",
];
const RSS_SHARED: &[&str] = &[
    "<title@>$</title>",
    "<link@>https://example.org/$</link>",
    "<description@>$</description>",
    "<pubDate@>Tue, 04 Jun 2024 08:30:00 GMT</pubDate>",
    "<category@>$</category>",
    "<atom:link href='https://example.org/$'@/>",
    "<atom:author><atom:name>$</atom:name></atom:author>",
    "<atom:updated@>2021-01-01T00:00:00Z</atom:updated>",
];
const RSS_CHANNEL: &[&str] = &[
    "<atom:link rel='self' href='https://example.org/$'@/>",
    "<language@>de</language>",
    "<copyright@>$</copyright>",
    "<managingEditor@>$&#64;example.org</managingEditor>",
    "<image@><url>https://example.org/$.png</url><title>$</title><x:y/></image>",
];
const RSS_ITEM: &[&str] = &[
    "<guid@>https://example.org/$</guid>",
    "<guid isPermaLink='false'@>$</guid>",
    "<author@>$&#64;example.org</author>",
    "<content:encoded@>$</content:encoded>",
    "<comments@>https://example.org/$</comments>",
    "<enclosure url='https://example.org/$.mp3' length='1' type='audio/mpeg'@/>",
    "<atom:link rel='enclosure' href='https://example.org/$.mp3'/>",
    "<atom:summary>$</atom:summary>",
    "<image>https://example.org/$.png</image>",
];
const ATOM_SHARED: &[&str] = &[
    "<title@>$</title>",
    "<title type='html'>&lt;b>$&lt;/b></title>",
    "<id@>urn:example:$</id>",
    "<link href='https://example.org/$'@/>",
    "<link href='https://example.org/$' type='application/pdf'/>",
    "<updated@>2024-06-04T08:30:00Z</updated>",
    "<author@><name>$</name><x:y/></author>",
    "<contributor><name>$</name></contributor>",
    "<category term='$'@/>",
    "<rights@>$</rights>",
];
const ATOM_CHANNEL: &[&str] = &[
    "<link rel='self' href='https://example.org/$'@/>",
    "<subtitle@>$</subtitle>",
    "<logo@>https://example.org/$.png</logo>",
];
const ATOM_ITEM: &[&str] = &[
    "<summary@>$</summary>",
    "<description>$</description>",
    "<content type='xhtml'><div xmlns='http://www.w3.org/1999/xhtml'><p>$</p></div></content>",
    "<published@>2023-06-04T08:30:00Z</published>",
    "<link rel='enclosure' href='https://example.org/$.mp3' length='5'@/>",
    "<link rel='replies' type='text/html' href='https://example.org/$'@/>",
];
const JSON_ITEM: &[&str] = &[
    r#""id":7"#,
    r#""title":"$""#,
    r#""url":"https://example.org/$""#,
    r#""content_html":"$""#,
    r#""content_text":"$""#,
    r#""summary":"$""#,
    r#""image":"https://example.org/$.png""#,
    r#""banner_image":"https://example.org/$.png""#,
    r#""author":{"name":"$"}"#,
    r#""authors":[{"name":"$","avatar":"https://example.org/$.png"}]"#,
    r#""tags":["$",7]"#,
    r#""attachments":[{"url":"https://example.org/$.mp3","duration_in_seconds":5,"_x":1}]"#,
];

fn generate_elements(random: &mut Rng, tables: &[&[&str]], separator: &str) -> String {
    let templates = tables.concat();
    let chosen: Vec<_> = (0..random.usize(..10))
        .map(|_| common::pick(random, &templates))
        .collect();
    let expand = |c| match c {
        '$' => format!("old{}", random.u32(..)),
        '@' => common::pick(random, &["", " x:a='1'"]).to_owned(),
        c => c.to_string(),
    };
    chosen.join(separator).chars().map(expand).collect()
}

fn generate_feed(random: &mut Rng) -> String {
    let dialect = random.usize(..7);
    let [shared, channel, item] = if dialect < 4 {
        [RSS_SHARED, RSS_CHANNEL, RSS_ITEM]
    } else {
        [ATOM_SHARED, ATOM_CHANNEL, ATOM_ITEM]
    };
    let channel = generate_elements(random, &[shared, channel, SHARED_FALLBACKS], "");
    let item = generate_elements(
        random,
        &[shared, item, SHARED_FALLBACKS, ITEM_FALLBACKS],
        "",
    );
    let language = common::pick(random, &["", " xml:lang='it'"]);
    match dialect {
        0..3 => format!(
            "<rss version='2.0' {NAMESPACES}><channel>{channel}<item{language}>{item}</item></channel></rss>"
        ),
        3 => format!(
            "<rdf:RDF xmlns='{}' {NAMESPACES}><channel{language}>{channel}</channel><item rdf:about='urn:old'>{item}</item></rdf:RDF>",
            ns::RSS_10
        ),
        4..6 => format!(
            "<feed xmlns='{}' {NAMESPACES}{language}>{channel}<entry{language}>{item}</entry></feed>",
            ns::ATOM
        ),
        _ => format!(
            r#"{{"version":"https://jsonfeed.org/version/1.1","items":[{{{}}}]}}"#,
            generate_elements(random, &[JSON_ITEM], ",")
        ),
    }
}

/// Generates the new values, each of which is absent one time in three.
struct Values(Rng);

impl Values {
    fn generate<T>(&mut self, build: impl Fn(u32) -> T) -> Option<T> {
        (self.0.usize(..3) > 0).then(|| build(self.0.u32(1..1_000_000)))
    }

    fn generate_list<T>(&mut self, build: impl Fn(u32) -> T) -> Vec<T> {
        (0..self.0.usize(..3))
            .map(|_| build(self.0.u32(1..1_000_000)))
            .collect()
    }

    fn generate_text(&mut self) -> Option<String> {
        self.generate(|number| format!("new <{number}> & more"))
    }

    fn generate_url(&mut self) -> Option<String> {
        self.generate(|number| format!("https://example.net/{number}"))
    }

    fn generate_date(&mut self) -> Option<Timestamp> {
        self.generate(|number| Timestamp::from_unix(1_500_000_000 + i64::from(number), 0).unwrap())
    }

    fn generate_people(&mut self) -> Vec<Person> {
        self.generate_list(|number| match number % 2 {
            0 => Person::new(format!("Desk {number}")),
            _ => Person::new(format!("Desk {number}")).with_email(format!("{number}@example.net")),
        })
    }
}

/// Defines functions that edit one field of a record by name, and that format the field for comparison.
macro_rules! define_fields {
    ($names:ident, $edit:ident, $format:ident, $record:ty, |$values:ident| { $($field:ident = $value:expr,)* }) => {
        const $names: &[&str] = &[$(stringify!($field)),*];

        fn $edit(record: &mut $record, name: &str, $values: &mut Values) {
            match name {
                $(stringify!($field) => record.$field = $value,)*
                _ => unreachable!("{name}"),
            }
        }

        fn $format(record: &$record, name: &str) -> String {
            match name {
                $(stringify!($field) => format!("{:?}", record.$field),)*
                _ => unreachable!("{name}"),
            }
        }
    };
}

define_fields!(ITEM_FIELDS, edit_item, format_item_field, Item, |values| {
    id = values.generate(|number| format!("urn:new:{number}")),
    title = values.generate_text(),
    link = values.generate_url(),
    summary = values.generate_text(),
    content = values.generate_text(),
    published = values.generate_date(),
    updated = values.generate_date(),
    comments = values.generate_url(),
    duration = values.generate(|number| Duration::from_secs(number.into())),
    image = values.generate_url().map(Image::new),
    authors = values.generate_people(),
    contributors = values.generate_people(),
    categories = values.generate_list(|number| Category::new(format!("new{number}"))),
    enclosures = values.generate_list(|number| Enclosure::new(format!("https://example.net/{number}")).with_media_type("audio/ogg").with_length(9)),
    copyright = values.generate_text(),
    language = values.generate(|_| "sv".to_owned()),
});

define_fields!(CHANNEL_FIELDS, edit_channel, format_channel_field, Channel, |values| {
    title = values.generate_text(),
    link = values.generate_url(),
    self_link = values.generate_url(),
    description = values.generate(|number| format!("new {number}")),
    published = values.generate_date(),
    updated = values.generate_date(),
    image = values.generate_url().map(Image::new),
    authors = values.generate_people(),
    contributors = values.generate_people(),
    categories = values.generate_list(|number| Category::new(format!("new{number}"))),
    copyright = values.generate_text(),
    language = values.generate(|_| "sv".to_owned()),
});

/// Returns the item that `target` must give back, by the manual's tables, or `None` if it derives or cannot hold `field`.
fn get_expected_item(feed: &Feed, item: &Item, field: &str, target: Target) -> Option<Item> {
    let mut expected = item.clone();
    let has_url_for_id = item.key().starts_with("http");
    let is_exempt = match (target, field) {
        (Target::Atom | Target::Json, "id") => item.id.is_none(),
        (Target::Atom, "updated") => item.updated.is_none(),
        (Target::Atom, "link") => item.link.is_none() && has_url_for_id,
        (Target::Json, "content") => {
            item.content.is_none() && item.summary.is_some() || item.base.is_some()
        }
        (Target::Json, "summary") => {
            item.summary.is_some() && item.summary_type == Some(TextType::Html)
        }
        (Target::Json, "duration") => item.enclosures.is_empty(),
        (Target::Json, "comments" | "contributors" | "copyright") => true,
        _ => false,
    };
    if target == Target::Rss && (!feed.channel.format.is_rss() || feed.channel.format.is_rdf()) {
        fill_description_and_date(&mut expected);
    }
    if target == Target::Json
        && let Some(first) = expected.enclosures.first_mut()
    {
        first.duration = item.duration;
    }
    expected.summary =
        get_expected_body(&expected.summary, expected.summary_type, target).map(|body| body.0);
    expected.content =
        get_expected_body(&expected.content, expected.content_type, target).map(|body| body.0);
    (!is_exempt).then_some(expected)
}

fn is_channel_field_exempt(channel: &Channel, field: &str, target: Target) -> bool {
    match (target, field) {
        (Target::Rss, "link") => channel.link.is_none(),
        (Target::Atom, "updated") => channel.updated.is_none(),
        (Target::Atom, "authors") => channel.authors.is_empty(),
        (Target::Json, "published" | "updated" | "contributors" | "categories" | "copyright") => {
            true
        }
        _ => false,
    }
}

fn reload(feed: &Feed) -> Feed {
    serde_json::from_str(&serde_json::to_string(feed).unwrap()).unwrap()
}

/// Edits a few fields of the channel and the first item, and returns a message for each that does not read back.
fn check_random_edits(mut feed: Feed, random: &mut Rng) -> Vec<String> {
    let storage = random.usize(..4);
    if storage == 0 {
        feed = reload(&feed);
    }
    feed.items.truncate(1);
    let values = &mut Values(random.fork());
    let item_fields: Vec<_> = (0..3 * feed.items.len())
        .map(|_| common::pick(random, ITEM_FIELDS))
        .collect();
    let channel_fields = [(); 2].map(|()| common::pick(random, CHANNEL_FIELDS));
    item_fields
        .iter()
        .for_each(|field| edit_item(&mut feed.items[0], field, values));
    channel_fields
        .iter()
        .for_each(|field| edit_channel(&mut feed.channel, field, values));
    if storage == 1 {
        feed = reload(&feed);
    }
    let mut failures = Vec::new();
    for target in TARGETS {
        let output = to_string(&feed, target);
        let mut actual = parse(&output).unwrap();
        // RSS requires an image's title and link.
        actual.channel.image = actual.channel.image.map(|image| Image::new(image.url));
        let mut compare = |field: &str, expected: String, actual: String| {
            if expected != actual {
                failures.push(format!("{target} {field}, storage {storage}: expected {expected}, got {actual} from\n{output}"));
            }
        };
        for field in &item_fields {
            if let Some(expected) = get_expected_item(&feed, &feed.items[0], field, target) {
                compare(
                    field,
                    format_item_field(&expected, field),
                    format_item_field(&actual.items[0], field),
                );
            }
        }
        for field in channel_fields
            .iter()
            .filter(|field| !is_channel_field_exempt(&feed.channel, field, target))
        {
            compare(
                &format!("channel {field}"),
                format_channel_field(&feed.channel, field),
                format_channel_field(&actual.channel, field),
            );
        }
    }
    failures
}

fn get_seed_count(default: u64) -> u64 {
    std::env::var("FEEDPULL_SEEDS").map_or(default, |count| count.parse().unwrap())
}

fn assert_no_failures(failures: &[String]) {
    assert!(
        failures.is_empty(),
        "{} failures\n{}",
        failures.len(),
        failures[..failures.len().min(40)].join("\n\n")
    );
}

#[test]
fn random_edits_to_generated_feeds_read_back() {
    let mut failures = Vec::new();
    for seed in 0..get_seed_count(4000) {
        let random = &mut Rng::with_seed(seed);
        let input = generate_feed(random);
        let messages = check_random_edits(parse(&input).unwrap(), random);
        failures.extend(
            messages
                .first()
                .map(|message| format!("seed {seed}: {message}\ninput: {input}")),
        );
    }
    assert_no_failures(&failures);
}

#[test]
fn random_edits_to_the_corpus_read_back() {
    let mut failures = Vec::new();
    for mut feed in common::corpus()
        .iter()
        .filter_map(|bytes| parse(bytes).ok())
    {
        feed.items.truncate(1);
        for seed in 0..get_seed_count(4000) / 400 {
            failures.extend(
                check_random_edits(feed.clone(), &mut Rng::with_seed(seed))
                    .into_iter()
                    .take(1),
            );
        }
    }
    assert_no_failures(&failures);
}

#[test]
fn unedited_feeds_keep_every_value_and_a_reload_changes_nothing() {
    let mut failures = Vec::new();
    for seed in 0..get_seed_count(4000) {
        let input = generate_feed(&mut Rng::with_seed(seed));
        let feed = parse(&input).unwrap();
        common::round_trip::check(&feed);
        let target = match feed.channel.format {
            format if format.is_atom() => Target::Atom,
            format if format.is_rss() && !format.is_rdf() => Target::Rss,
            _ => continue,
        };
        let output = to_string(&feed, target);
        let words = input
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| word.starts_with("old"));
        let lost: Vec<_> = words.filter(|word| !output.contains(word)).collect();
        if !lost.is_empty() || to_string(&reload(&feed), target) != output {
            failures.push(format!(
                "seed {seed}: lost {lost:?}\n{output}\ninput: {input}"
            ));
        }
    }
    assert_no_failures(&failures);
}

/// Returns the RSS and Atom output of `body` after `edit`, for the parsed feed and for one loaded from JSON.
fn write_edited(body: &str, edit: impl Fn(&mut Feed)) -> Vec<String> {
    let parsed = parse(format!(
        "<rss version='2.0' {NAMESPACES}><channel>{body}</channel></rss>"
    ))
    .unwrap();
    let write = |mut feed: Feed| {
        edit(&mut feed);
        [Target::Rss, Target::Atom].map(|target| to_string(&feed, target))
    };
    [reload(&parsed), parsed]
        .into_iter()
        .flat_map(write)
        .collect()
}

#[test]
fn a_fallback_takes_the_new_value_and_keeps_its_attributes() {
    let body = "<atom:link rel='self' href='https://example.org/old' x:a='1'/><itunes:image href='https://example.org/old.jpg'/>\
        <item><g:title x:a='2'>old</g:title><itunes:duration>0:07</itunes:duration><itunes:author>old</itunes:author></item>";
    let edit = |feed: &mut Feed| {
        feed.channel.self_link = Some("https://example.org/new".into());
        feed.channel.image = Some(Image::new("https://example.org/new.jpg"));
        feed.items[0].title = Some("Tides".into());
        feed.items[0].duration = Some(Duration::from_mins(1));
        feed.items[0].authors = vec![Person::new("The desk")];
    };
    for output in write_edited(body, edit) {
        let feed = parse(&output).unwrap();
        let title = feed.items[0]
            .extensions
            .get(ns::GOOGLE_MERCHANT, "title")
            .unwrap();
        assert!(!output.contains("old"), "{output}");
        assert_eq!((title.text(), title.attribute("x:a")), ("Tides", Some("2")));
        assert_eq!(
            feed.items[0]
                .extensions
                .get_all(ns::ITUNES, "duration")
                .count(),
            1
        );
        assert_eq!(feed.items[0].itunes().author(), Some("The desk"));
        assert_eq!(
            feed.channel.itunes().image(),
            Some("https://example.org/new.jpg")
        );
        assert_eq!(feed.channel.links.len(), 1);
        assert_eq!(
            feed.channel
                .extensions
                .get(ns::ATOM, "link")
                .unwrap()
                .attribute("x:a"),
            Some("1")
        );
    }
}

#[test]
fn an_outranked_fallback_keeps_its_own_value() {
    let body = "<item><title>7: Tides</title><itunes:title>Tides</itunes:title></item>";
    for output in write_edited(body, |feed| feed.items[0].title = Some("8: Tides".into())) {
        assert_eq!(
            parse(output).unwrap().items[0].itunes().title(),
            Some("Tides")
        );
    }
}

#[test]
fn what_the_caller_adds_is_written_beside_an_empty_field() {
    let mut feed = parse(common::rss("<item><title>Tides</title></item>")).unwrap();
    feed.items[0]
        .extensions
        .push(ns::ITUNES, "itunes:author", &[], "The desk");
    feed.channel
        .links
        .push(Link::new("https://example.org/feed").with_rel("self"));
    let actual = parse(to_string(&feed, Target::Rss)).unwrap();
    assert_eq!(
        actual.channel.self_link.as_deref(),
        Some("https://example.org/feed")
    );
    for feed in [reload(&feed), feed] {
        let actual = parse(to_string(&feed, Target::Rss)).unwrap();
        assert_eq!(actual.items[0].itunes().author(), Some("The desk"));
    }
}

#[test]
fn json_members_follow_their_fields_and_keep_their_other_members() {
    let input = r#"{"version":"https://jsonfeed.org/version/1.1","hubs":[{"type":"rssCloud","url":"https://example.org/hub"}],"items":[{"id":7,
        "content_html":"<p>old</p>","content_text":"old","banner_image":"https://example.org/old.png",
        "authors":[{"name":"old"},{"name":"Desk","avatar":"https://example.org/a.png"}],
        "attachments":[{"url":"https://example.org/1.mp3","mime_type":"audio/mpeg","duration_in_seconds":5,"_x":{"y":1}}]}]}"#;
    let mut feed = parse(input).unwrap();
    let item = &mut feed.items[0];
    item.authors.remove(0);
    item.content = Some("<p>Newer</p>".into());
    item.image = None;
    item.duration = Some(Duration::from_secs(6));
    let actual: serde_json::Value = serde_json::from_str(&to_string(&feed, Target::Json)).unwrap();
    let expected = serde_json::json!({
        "id": "7",
        "content_html": "<p>Newer</p>",
        "authors": [{"name": "Desk", "avatar": "https://example.org/a.png"}],
        "attachments": [{"url": "https://example.org/1.mp3", "mime_type": "audio/mpeg", "duration_in_seconds": 6, "_x": {"y": 1}}],
    });
    assert_eq!(actual["items"][0], expected);
    assert_eq!(actual["hubs"][0]["type"], "rssCloud");
}
