//! Every front end gives the same result, hands records out promptly, and reads no further than it must.

use crate::common;

use std::io::{self, Read};

use common::properties::{self, outcome};
use common::rss;
use feedpull::{ErrorKind, Event, Item, Options, Parser, Reader, elements};

#[test]
fn chunk_size_changes_nothing() {
    for input in common::corpus() {
        for size in [1, 2, 7, 64, 1000, 70_000] {
            properties::chunking_changes_nothing(&input, &[size], &Options::new());
        }
        properties::chunking_changes_nothing(&input, &[3, 50], &Options::new().strict(true));
        properties::chunking_changes_nothing(
            &input,
            &[3, 50],
            &Options::new().max_record_bytes(300).max_depth(6),
        );
        assert_eq!(
            outcome(Reader::new(&input[..]).into_feed()),
            outcome(feedpull::parse(&input))
        );
        properties::elements_balance(&input);
    }
}

#[test]
fn the_accelerator_changes_nothing() {
    for input in common::corpus() {
        properties::the_accelerator_changes_nothing(&properties::stretched(&input));
    }
}

#[test]
fn collecting_after_some_events_loses_no_item() {
    let input = rss(
        "<item><title>One</title></item><item><title>Two &</title></item><item><title>Three</title></item>",
    );
    for taken in 0..5 {
        let mut reader = Reader::new(input.as_bytes());
        let before = reader
            .by_ref()
            .take(taken)
            .filter(|event| matches!(event, Ok(Event::Item(_))))
            .count();
        assert_eq!(before + reader.into_feed().unwrap().items.len(), 3);
    }
}

#[test]
fn the_channel_is_an_error_once_the_items_have_failed() {
    let input = rss(&format!(
        "<item/><item><title>{}</title></item>",
        "x".repeat(500)
    ));
    let mut items =
        Reader::with_options(input.as_bytes(), Options::new().max_record_bytes(200)).items();
    assert!(items.read_channel().is_ok());
    assert_eq!(
        items.by_ref().map(|item| item.is_ok()).collect::<Vec<_>>(),
        [true, false]
    );
    assert_eq!(
        items.read_channel().unwrap_err().kind(),
        ErrorKind::RecordLimit
    );
}

#[test]
fn a_reused_item_keeps_nothing_of_the_one_before() {
    let mut item = Item::default();
    for input in common::corpus() {
        let (mut items, mut read) = (Reader::new(&input[..]).items(), Vec::new());
        while items.read_item(&mut item).unwrap_or(false) {
            read.push(item.clone());
        }
        let whole = outcome(feedpull::parse(&input)).0.items;
        assert_eq!(read, whole);
        assert!(
            read.iter()
                .map(Item::offset)
                .eq(whole.iter().map(Item::offset))
        );
    }
}

#[test]
fn events_come_in_the_promised_order() {
    let names = |inner: &str| {
        let name = |event| match event {
            Ok(Event::Channel(_)) => "channel",
            Ok(Event::Image(_)) => "image",
            Ok(Event::Item(_)) => "item",
            Ok(Event::Warning(_)) => "warning",
            Ok(Event::End(_)) => "end",
            _ => "error",
        };
        Reader::new(rss(inner).as_bytes())
            .map(name)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(names(""), "channel end");
    assert_eq!(
        names("<image><url>a</url></image><item/><item><title>&</title></item>"),
        "channel image item warning item end"
    );
    assert_eq!(
        names("<item/><image><url>a</url></image>"),
        "channel item image end"
    );
}

#[test]
fn an_item_is_handed_out_as_soon_as_its_last_byte_arrives() {
    let item = format!(
        "<item><description><![CDATA[{}]]></description></item>",
        "<p>tide</p>".repeat(3000)
    );
    for size in [1, 100, 1400] {
        let mut parser = Parser::new();
        parser.push(b"<rss><channel>");
        for _ in 0..3 {
            let mut items = 0;
            for chunk in item.as_bytes().chunks(size) {
                parser.push(chunk);
                items += std::iter::from_fn(|| parser.next_event().unwrap())
                    .filter(|event| matches!(event, Event::Item(_)))
                    .count();
            }
            assert_eq!(items, 1);
        }
    }
}

#[test]
fn stopping_early_reads_no_further() {
    let input = rss(&"<item><title>Tides</title></item>".repeat(100_000));
    let mut rest = input.as_bytes();
    let mut items = Reader::new(&mut rest).items();
    assert_eq!(
        items.read_channel().unwrap().title.as_deref(),
        Some("Notes")
    );
    assert!(
        items.next().unwrap().is_ok()
            && items
                .channel()
                .is_some_and(|channel| channel.title.is_some())
    );
    drop(items);
    assert!(input.len() - rest.len() <= 8 << 10);
}

struct Failing(Vec<io::ErrorKind>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(self.0.remove(0).into())
    }
}

#[test]
fn items_before_a_failed_read_are_kept() {
    let source = || {
        (&b"<rss><channel>\n<item><title>One</title></item><item><ti"[..]).chain(Failing(vec![
            io::ErrorKind::Interrupted,
            io::ErrorKind::ConnectionReset,
        ]))
    };
    let results: Vec<_> = Reader::new(source()).items().collect();
    let [Ok(item), Err(error)] = &results[..] else {
        panic!("{results:?}")
    };
    assert_eq!(
        (item.title.as_deref(), error.kind(), error.position().line),
        (Some("One"), ErrorKind::Io, 2)
    );
    assert_eq!(
        error.io_error().unwrap().kind(),
        io::ErrorKind::ConnectionReset
    );
    assert_eq!(
        Reader::new(source())
            .into_feed()
            .unwrap_err()
            .into_partial()
            .unwrap()
            .items
            .len(),
        1
    );
}

#[test]
fn handlers_see_balanced_tags_with_their_paths() {
    #[derive(Default)]
    struct Log(Vec<String>);
    impl elements::Handler for Log {
        fn start_element(&mut self, element: elements::Element<'_>, path: elements::Path<'_>) {
            self.0.push(format!(
                "<{} {} {}{}",
                element.local_name(),
                path.depth(),
                element.namespace(),
                element.attribute("a").unwrap_or("")
            ));
        }
        fn end_element(&mut self, path: elements::Path<'_>) {
            self.0.push(format!("/{}", path.name()));
        }
        fn character_data(&mut self, text: &str, path: elements::Path<'_>) {
            self.0.push(format!("{path}={text}"));
        }
    }
    let mut log = Log::default();
    elements::Reader::new(
        &b"<rss><item><x:y xmlns:x='u' a='&lt;'>1<b>2</b></x:y><title>T</rss>"[..],
    )
    .run(&mut log)
    .unwrap();
    let expected = [
        "<rss 1 ",
        "<item 2 ",
        "<y 3 u<",
        "rss/item/x:y=1",
        "<b 4 ",
        "rss/item/x:y/b=2",
        "/b",
        "/x:y",
        "<title 3 ",
        "rss/item/title=T",
        "/title",
        "/item",
        "/rss",
    ];
    assert_eq!(log.0, expected);
}

#[cfg(feature = "tokio")]
mod asynchronous {
    use std::time::Duration;

    use feedpull::AsyncReader;
    use tokio::io::AsyncWriteExt;

    use super::*;

    #[tokio::test]
    async fn both_sources_agree_with_parse() {
        for input in common::corpus() {
            let expected = outcome(feedpull::parse(&input));
            let chunks = futures_util::stream::iter(
                input
                    .chunks(33)
                    .flat_map(|chunk| [chunk, &[]])
                    .map(Ok::<_, io::Error>),
            );
            assert_eq!(
                outcome(AsyncReader::new(chunks).into_feed().await),
                expected
            );
            assert_eq!(
                outcome(
                    AsyncReader::from_tokio(&input[..], Options::new())
                        .into_feed()
                        .await
                ),
                expected
            );
        }
    }

    #[tokio::test]
    async fn a_cancelled_call_loses_nothing() {
        let (mut sender, receiver) = tokio::io::duplex(1 << 16);
        let mut reader = AsyncReader::from_tokio(receiver, Options::new());
        let mut items = Vec::new();
        for chunk in common::read("feeds/blog.xml").chunks(150) {
            sender.write_all(chunk).await.unwrap();
            while let Ok(item) =
                tokio::time::timeout(Duration::from_millis(1), reader.next_item()).await
            {
                items.extend(item.unwrap());
            }
        }
        assert_eq!(items, common::sample("blog.xml").items);
    }
}
