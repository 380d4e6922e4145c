//! Reading feeds from memory.

use std::hint::black_box;
use std::io;

use feedpull::write::Target;
use feedpull::{Parser, Reader};

use super::generate::{self, CHINESE, ENGLISH, RUSSIAN, Shape};
use super::inputs::{feeds, generated, sizes};
use super::{Contest, Entrant, Run, contest, keep};

fn feed_rs(bytes: &[u8]) -> Option<usize> {
    Some(
        black_box(
            feed_rs::parser::Builder::new()
                .sanitize_content(false)
                .build()
                .parse(bytes)
                .ok()?,
        )
        .entries
        .len(),
    )
}

fn feedparser_rs(bytes: &[u8]) -> Option<usize> {
    let options = feedparser_rs::ParseOptions {
        sanitize_html: false,
        ..Default::default()
    };
    Some(
        black_box(feedparser_rs::parse_with_options(bytes, &options).ok()?)
            .entries
            .len(),
    )
}

fn rss(bytes: &[u8]) -> Option<usize> {
    Some(black_box(rss::Channel::read_from(bytes).ok()?).items.len())
}

fn atom_syndication(bytes: &[u8]) -> Option<usize> {
    Some(
        black_box(atom_syndication::Feed::read_from(bytes).ok()?)
            .entries
            .len(),
    )
}

pub fn parse() -> Vec<Contest> {
    beside_peers(feeds())
}

pub fn namespaces() -> Vec<Contest> {
    beside_peers(generated(&[Shape::Declaring]))
}

/// A peer takes part only where it reads every item, since giving up early is quick.
fn beside_peers(feeds: Vec<(String, Vec<u8>)>) -> Vec<Contest> {
    let each = |(name, bytes): (String, Vec<u8>)| {
        let items = Some(feedpull::parse(&bytes).expect("it is a feed").items.len());
        let peers: [(bool, Run<Vec<u8>>); 4] = [
            (
                feed_rs(&bytes) == items,
                ("feed-rs", |bytes| keep(feed_rs(bytes))),
            ),
            (
                feedparser_rs(&bytes) == items,
                ("feedparser-rs", |bytes| keep(feedparser_rs(bytes))),
            ),
            (rss(&bytes) == items, ("rss", |bytes| keep(rss(bytes)))),
            (
                atom_syndication(&bytes) == items,
                ("atom_syndication", |bytes| keep(atom_syndication(bytes))),
            ),
        ];
        let mut runs: Vec<Run<Vec<u8>>> = vec![("feedpull", |bytes| keep(feedpull::parse(bytes)))];
        runs.extend(
            peers
                .into_iter()
                .filter(|(is_able, _)| *is_able)
                .map(|(_, run)| run),
        );
        contest(&name, bytes.len(), bytes, &runs)
    };
    feeds.into_iter().map(each).collect()
}

fn pull(bytes: &[u8]) {
    Reader::new(bytes).items().for_each(keep);
}

fn quick_xml_events(bytes: &[u8]) -> Option<()> {
    let mut reader = quick_xml::Reader::from_reader(bytes);
    while black_box(reader.read_event().ok()?) != quick_xml::events::Event::Eof {}
    Some(())
}

fn read_items_in_place(reader: Reader<&[u8]>) {
    let mut items = reader.items();
    let mut item = feedpull::Item::default();
    while let Ok(true) = items.read_item(&mut item) {
        black_box(&item);
    }
}

pub fn stream() -> Vec<Contest> {
    beside_bare_loop(("Reader", |bytes| pull(bytes)))
}

pub fn reusing() -> Vec<Contest> {
    beside_bare_loop(("read_item", |bytes| read_items_in_place(Reader::new(bytes))))
}

pub fn read_four_fields() -> Vec<Contest> {
    beside_bare_loop(("four fields", |bytes| {
        let options = feedpull::Options::new().only_fields(["id", "title", "link", "published"]);
        read_items_in_place(Reader::with_options(&bytes[..], options));
    }))
}

pub fn element_events() -> Vec<Contest> {
    beside_bare_loop(("elements", |bytes| elements(bytes)))
}

/// `own` beside quick-xml's bare event loop, on the feeds that it can read.
fn beside_bare_loop(own: Run<Vec<u8>>) -> Vec<Contest> {
    let runs = &[
        own,
        ("quick-xml events", |bytes| keep(quick_xml_events(bytes))),
    ];
    feeds()
        .into_iter()
        .filter(|(_, bytes)| quick_xml_events(bytes).is_some())
        .map(|(name, bytes)| contest(&name, bytes.len(), bytes, runs))
        .collect()
}

fn push(bytes: &[u8], chunk_bytes: usize) {
    let mut parser = Parser::new();
    for chunk in bytes.chunks(chunk_bytes).map(Some).chain([None]) {
        match chunk {
            Some(chunk) => parser.push(chunk),
            None => parser.finish(),
        }
        std::iter::from_fn(|| parser.next_event().expect("it is a feed")).for_each(keep);
    }
}

fn drive(mut reader: feedpull::AsyncReader<'_>) {
    use futures_util::FutureExt;
    let read =
        async { while black_box(reader.next_item().await.expect("it is a feed")).is_some() {} };
    read.now_or_never().expect("memory is always ready");
}

fn elements(bytes: &[u8]) {
    let mut reader = feedpull::elements::Reader::new(bytes);
    while black_box(reader.next_event().expect("it is a feed")).is_some() {}
}

fn typed(bytes: &[u8]) {
    for item in Reader::new(bytes).items().flatten() {
        let (itunes, podcast) = (item.itunes(), item.podcast());
        keep((
            itunes.episode(),
            itunes.season(),
            itunes.explicit(),
            itunes.image(),
            podcast.transcripts(),
            podcast.chapters(),
        ));
    }
}

pub fn interfaces() -> Vec<Contest> {
    let runs: &[Run<Vec<u8>>] = &[
        ("Reader", |bytes| pull(bytes)),
        ("push 1 KB", |bytes| push(bytes, 1 << 10)),
        ("push 64 KB", |bytes| push(bytes, 64 << 10)),
        ("async stream", |bytes| {
            drive(feedpull::AsyncReader::new(futures_util::stream::iter(
                bytes.chunks(64 << 10).map(Ok::<_, io::Error>),
            )))
        }),
        ("tokio", |bytes| {
            drive(feedpull::AsyncReader::from_tokio(
                &bytes[..],
                Default::default(),
            ))
        }),
        ("elements", |bytes| elements(bytes)),
        ("typed podcast", |bytes| typed(bytes)),
    ];
    feeds()
        .into_iter()
        .map(|(name, bytes)| contest(&name, bytes.len(), bytes, runs))
        .collect()
}

/// The same feed with one fault in every item, with odd dates, and in other encodings.
pub fn damage() -> Vec<Contest> {
    let each = |bytes: usize| {
        let clean = generate::feed(Shape::Blog, ENGLISH, bytes);
        let encoded = |encoding: &'static encoding_rs::Encoding, words| {
            let text = format!(
                "<?xml version=\"1.0\" encoding=\"{}\"?>{}",
                encoding.name(),
                generate::feed(Shape::Blog, words, bytes * 3 / 2)
            );
            encoding.encode(&text).0.into_owned()
        };
        let changed = |from: &str, to: &str| clean.replace(from, to).into_bytes();
        let variants = [
            ("clean", clean.clone().into_bytes()),
            ("bare &", changed("</title>", " R&D</title>")),
            ("unclosed", changed("</link>\n", "\n")),
            (
                "raw HTML",
                changed("</description>\n  <dc", "<br>more<p></description>\n  <dc"),
            ),
            ("broken CDATA", changed("]]></content", "]]</content")),
            (
                "odd dates",
                changed("Jun 2024 08:30:00 +0000", "juin 2024 8:30 PM CEST"),
            ),
            ("CRLF", changed("\n", "\r\n")),
            ("windows-1251", encoded(encoding_rs::WINDOWS_1251, RUSSIAN)),
            ("GBK", encoded(encoding_rs::GBK, CHINESE)),
        ];
        let entrants = variants
            .into_iter()
            .map(|(name, bytes)| Entrant::new(name, bytes.len(), move || pull(&bytes)));
        let decoders = [
            (
                "windows-1251, only decoded",
                encoding_rs::WINDOWS_1251,
                RUSSIAN,
            ),
            ("GBK, only decoded", encoding_rs::GBK, CHINESE),
        ];
        let decoders = decoders.map(|(name, encoding, words)| {
            let bytes = encoded(encoding, words);
            Entrant::new(name, bytes.len(), move || {
                black_box(encoding.decode(&bytes));
            })
        });
        Contest {
            input: format!("blog-{bytes}"),
            entrants: entrants.chain(decoders).collect(),
        }
    };
    sizes().into_iter().map(each).collect()
}

pub fn json() -> Vec<Contest> {
    let inputs = match std::env::var("FEEDPULL_FEEDS") {
        Ok(_) => feeds()
            .into_iter()
            .map(|(name, bytes)| {
                (
                    name,
                    feedpull::write::to_string(
                        &feedpull::parse(bytes).expect("it is a feed"),
                        Target::Json,
                    )
                    .into_bytes(),
                )
            })
            .collect(),
        Err(_) => generated(&[Shape::Json]),
    };
    let runs: &[Run<Vec<u8>>] = &[
        ("feedpull", |bytes| keep(feedpull::parse(bytes))),
        ("feed-rs", |bytes| keep(feed_rs(bytes))),
    ];
    inputs
        .into_iter()
        .filter(|(_, bytes)| feed_rs(bytes).is_some())
        .map(|(name, bytes)| contest(&name, bytes.len(), bytes, runs))
        .collect()
}
