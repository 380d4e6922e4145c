//! An item's reading depends only on the document's head and its own bytes.

use crate::common;

use std::ops::Range;

use common::generate::{self, ENGLISH, Shape};
use common::{isolation, rss, titles};
use fastrand::Rng;
use feedpull::{ErrorKind, Feed, Options, WarningKind, parse, parse_with};

fn good(count: usize) -> String {
    (0..count)
        .map(|n| {
            format!(
                "<item><guid>g{n}</guid><title>T</title><description>real</description></item>\n"
            )
        })
        .collect()
}

fn count_good(feed: &Feed) -> usize {
    feed.items
        .iter()
        .filter(|item| {
            item.id.as_ref().is_some_and(|id| id.starts_with('g'))
                && item.summary.as_deref() == Some("real")
        })
        .count()
}

/// A generated feed, and where the inside of each item is.
fn subject(shape: Shape) -> (String, Vec<Range<usize>>) {
    let (mut text, mut spans) = (generate::frame(shape).0.to_owned(), Vec::new());
    for number in 0..5 {
        let start = text.len();
        generate::item(&mut text, shape, ENGLISH, number);
        spans.push(start + 8..text.len() - 9);
    }
    (text + generate::frame(shape).1, spans)
}

#[test]
fn one_random_edit_changes_no_other_item() {
    let markers = [
        "<!--",
        "<?php ",
        "<![CDATA[",
        "]]>",
        "-->",
        "<",
        "\"",
        "&",
        "</",
        "[",
        "{",
        "}",
        "]",
        "\\",
    ];
    let shapes = [
        Shape::News,
        Shape::Blog,
        Shape::Podcast,
        Shape::Atom,
        #[cfg(feature = "json")]
        Shape::Json,
    ];
    for shape in shapes {
        let (text, spans) = subject(shape);
        let (clean, mut random) = (parse(&text).unwrap().items, Rng::with_seed(7));
        for _ in 0..3000 {
            let index = random.usize(..spans.len());
            let marks: Vec<_> = spans[index]
                .clone()
                .filter(|at| b"<>]\"{}".contains(&text.as_bytes()[*at]))
                .collect();
            let at = if random.bool() {
                marks[random.usize(..marks.len())]
            } else {
                random.usize(spans[index].clone())
            };
            let edited = match random.bool() {
                true => [&text[..at], random.choice(markers).unwrap(), &text[at..]].concat(),
                false => [
                    &text[..at],
                    &text[(at + random.choice([1, 3, 40, 900]).unwrap()).min(spans[index].end)..],
                ]
                .concat(),
            };
            let feed = parse(&edited).unwrap();
            let is_whole = clean
                .iter()
                .enumerate()
                .all(|(n, item)| n == index || feed.items.contains(item));
            let is_excused = roxmltree::Document::parse(&edited).is_ok()
                && feed.warnings.iter().any(feedpull::Warning::is_data_loss);
            assert!(
                is_whole || is_excused,
                "at {at} in\n{edited}\n{:#?}",
                feed.warnings
            );
        }
    }
}

#[test]
fn any_content_costs_no_other_item() {
    let xml = [
        "<title>",
        "</title>",
        "<description>",
        "</description>",
        "<!--",
        "<?a ",
        "<![CDATA[",
        "]]>",
        "<a b=\"",
        "<b>",
        "x",
        "</channel>",
        "</rss>",
    ];
    let json = [
        "\"",
        "\"tags\":",
        "\"authors\":",
        "[",
        "]",
        "{",
        "}",
        ",",
        ":",
        "\\",
        "1",
        "\"x\"",
        "\n",
    ];
    let mut random = Rng::with_seed(3);
    for _ in 0..20_000 {
        let mut damage = |pieces: &[&'static str]| {
            (0..random.usize(1..9))
                .map(|_| *random.choice(pieces).unwrap())
                .collect::<String>()
        };
        isolation::in_xml(damage(&xml).as_bytes());
        if cfg!(feature = "json") {
            isolation::in_json(damage(&json).as_bytes());
        }
    }
}

#[test]
fn much_damage_stays_linear_and_costs_no_good_item() {
    for damage in [
        "<item><title>a <!-- b</title></item>",
        "<item><title>a <?php b</title></item>",
        "<item><description><![CDATA[cut",
        "<item><description>cut",
        "<item><title>no end tag</title>",
        "<title>no start tag</title></item>",
    ] {
        let last = "<item><description><![CDATA[--> ?>]]></description></item>";
        let feed = parse(rss(&((good(2).replace(">T<", "><![CDATA[T]]><") + damage)
            .repeat(10_000)
            + &good(1).replace(">T<", "><![CDATA[T]]><")
            + last)))
        .unwrap();
        assert_eq!(
            (count_good(&feed), feed.items.len()),
            (20_001, 30_002),
            "{damage}"
        );
    }
}

#[test]
fn damage_that_runs_past_the_record_limit_is_still_repaired() {
    for damage in [
        "<item><title>a <?php b</title></item>",
        "<item><description>cut",
        "<item><title>no end tag</title>",
    ] {
        let feed = parse_with(
            rss(&format!("{damage}{}", good(500))),
            Options::new().max_record_bytes(2000),
        )
        .unwrap();
        assert_eq!(
            (count_good(&feed), feed.items.len()),
            (500, 501),
            "{damage}"
        );
    }
}

#[test]
fn well_formed_quotations_are_never_items() {
    let quoted = good(20_000);
    for inner in [
        format!(
            "<description><![CDATA[{}{quoted}]]></description>",
            "<![CDATA[x]]]]><![CDATA[>".repeat(20)
        ),
        format!("<description>{quoted}</description>"),
        format!("<!--{quoted}--><?quote <? {quoted}?>"),
    ] {
        let feed = parse(rss(&format!("<item><title>One</title>{inner}</item>"))).unwrap();
        assert_eq!((titles(&feed), common::kinds(&feed)), (vec!["One"], vec![]));
    }
    let too_large = rss(&format!(
        "<item><description><![CDATA[{quoted}]]></description></item>"
    ));
    assert_eq!(
        parse_with(too_large, Options::new().max_record_bytes(2000))
            .unwrap_err()
            .kind(),
        ErrorKind::RecordLimit
    );
}

#[test]
fn items_that_well_formed_xml_hides_are_said_to_be_lost() {
    let whole = "<item><description><![CDATA[text]]></description></item>";
    for (inner, kind) in [
        (
            format!("{}{}{whole}", whole.replace("]]>", ""), good(2)),
            WarningKind::Cdata,
        ),
        (
            format!(
                "<item><title>a<!--</title></item>{}<item><title>--></title></item>",
                good(2)
            ),
            WarningKind::UnclosedElement,
        ),
    ] {
        let feed = parse(rss(&inner)).unwrap();
        assert_eq!((feed.items.len(), common::kinds(&feed)), (1, vec![kind]));
        assert!(!feed.is_complete());
    }
    let nested = parse(rss(
        "<item><title>One</title><item><title>Inner</title></item></item>",
    ))
    .unwrap();
    assert!(
        titles(&nested) == ["One"]
            && !nested.is_complete()
            && nested.items[0].extensions.get("", "item").is_some()
    );
}

#[test]
fn a_channel_link_between_items_changes_no_item() {
    let feed = parse(rss(
        "<item><link>a</link></item><link>https://example.org/</link><item><link>a</link></item>",
    ))
    .unwrap();
    assert_eq!(feed.items[0], feed.items[1]);
}

#[test]
#[cfg(feature = "json")]
fn json_items_are_found_whatever_stands_before_them() {
    let items: Vec<_> = (0..50)
        .map(|n| format!(r#"{{"id":"g{n}","title":"T","summary":"real"}}"#))
        .collect();
    let keyed: Vec<_> = items
        .iter()
        .enumerate()
        .map(|(n, item)| format!("\"{n}\":{item}"))
        .collect();
    let (items, keyed) = (items.join(",\n"), keyed.join(","));
    for rest in [
        format!(
            r#""items":[{{"id":"1","content_html":"[caption id="x" width="300"]pic[/caption]"}},{items}]}}"#
        ),
        format!(
            r#""items":[{{"id":"1","authors: [{{"name":"A"}}],"content_text":"y"}},{items}]}}"#
        ),
        format!(r#""items":[{{"id":"1","authors":[{{"name":"A"}},{items}]}}"#),
        format!(r#""items":[{{"id":"1"}},[],"a]b",{items}]}}"#),
        format!(r#""items":[{{"id":"1","tags":[$]}}],"hubs":[{{"url":"x"}},{items}]}}"#),
        format!(r#""description":"x,"items":[{items}]}}"#),
        format!(r#""author":{{"name":"x","items":[{items}]}}"#),
        format!(r#""icon":"a"}},"items":[{items}]}}"#),
        format!(r#""items":{{{keyed}}}}}"#),
        format!(r#""items":[{{{keyed}}}}}"#),
    ] {
        let input = format!(r#"{{"version":"https://jsonfeed.org/version/1.1","title":"t",{rest}"#);
        let feed = parse(&input).unwrap();
        assert_eq!(
            (
                count_good(&feed),
                feed.channel.title.as_deref(),
                feed.warnings.is_empty()
            ),
            (50, Some("t"), false),
            "{}",
            &rest[..60]
        );
        common::properties::chunking_changes_nothing(input.as_bytes(), &[1, 50], &Options::new());
    }
}

#[cfg(feature = "json")]
#[test]
fn a_bracket_in_json_junk_does_not_end_the_items() {
    for junk in [r#"x]"authors":[{"a":"""#, r#",]"authors":[{"a":"""#] {
        isolation::in_json(format!(r#""a":b]{junk}"#).as_bytes());
    }
    let feed = parse(
        r#"{"version":"https://jsonfeed.org/version/1.1","items":[{"id":"1"},null],"title":"Notes"}"#,
    );
    assert_eq!(feed.unwrap().channel.title.as_deref(), Some("Notes"));
}
