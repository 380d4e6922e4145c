//! Repairs, and what is said about them.

use crate::common;

use common::{kinds, rss, titles};
use feedpull::WarningKind::*;
use feedpull::{ErrorKind, Feed, Options, parse, parse_date, parse_with};

#[test]
fn each_fault_is_repaired_and_named() {
    for (broken, title, kind) in [
        ("<title>A</titel>", "A", UnclosedElement),
        ("<titel>A</title>", "A", UnclosedElement),
        ("<title>A<title>", "A", UnclosedElement),
        ("<title>A< /title>", "A", UnclosedElement),
        ("<title>A/<\\/title>\t", "A/", UnclosedElement),
        ("<title>A<\\title>", "A", UnclosedElement),
        ("<title>A//title>", "A/", UnclosedElement),
        ("<title>A > subtitle>", "A > subtitle>", UnclosedElement),
        ("< title>A</title>", "A", MalformedTag),
        ("< title lang='en'>A</title>", "A", MalformedTag),
        ("title>A</title>", "A", MalformedTag),
        ("<title A</title>", "A", MalformedTag),
        ("<![CDATA[A]]></title>", "A", MalformedTag),
        (
            "Title &amp; deed > A</title>",
            "Title & deed > A",
            MalformedTag,
        ),
        (
            "<enclosure url='x'type='y'/><title>A</title>",
            "A",
            MalformedAttribute,
        ),
        ("<title>A</title></p>", "A", StrayCloser),
        ("<title>A</title<link>x</link>", "A", MalformedTag),
        ("<enclosure url=\"x/><title>A</title>", "A", MalformedTag),
        (
            "<enclosure url=“x” url='y'/><title>A</title>",
            "A",
            MalformedAttribute,
        ),
        ("<TITLE>A</TITLE>", "A", LetterCase),
        ("<title>A</Title>", "A", LetterCase),
        ("<title>Vec<T></title>", "Vec<T>", RawMarkup),
        ("<title>a <b and c</title>", "a <b and c", BareCharacter),
        ("<title>&#146;&#xD83D;&#xDE00;</title>", "’😀", Reference),
        ("<title>&nope;</title>", "&nope;", Reference),
        ("<title><![cdata[A]]></title>", "A", Cdata),
        ("<title><![CDATA[A]></title>", "A", Cdata),
        ("<title>A]]></title>", "A", Cdata),
        ("<title><![CDATA[<![CDATA[A]]>]]></title>", "A", Cdata),
        (
            "<title>the </item> tag</title>",
            "the </item> tag",
            RawMarkup,
        ),
        ("<title>Vec<T></titel>", "Vec<T>", UnclosedElement),
        ("<dc:title xmlns:dc=''>A</dc:title>", "A", Namespace),
        ("<title>A\0\x0cB</title>", "A B", ControlCharacter),
        ("<dc:title>A</dc:title>", "A", Namespace),
        ("oops<title>A</title>", "A", Junk),
        (
            "<title>A</title><pubDate>Tue, 4 Jun 2024 08:30 XYZ</pubDate>",
            "A",
            Date,
        ),
        ("<title>A</title><enclosure type='audio/mpeg'/>", "A", Value),
    ] {
        let input = rss(&format!(
            "\n<item>{broken}</item>\n<item><title>Next</title><description><![CDATA[B]]></description></item>"
        ));
        let feed = parse(&input).unwrap();
        assert_eq!(titles(&feed), [title, "Next"], "{broken}");
        assert!(
            !feed.warnings.is_empty()
                && feed
                    .warnings
                    .iter()
                    .all(|warning| (warning.kind, warning.line) == (kind, 2)),
            "{broken}: {:?}",
            feed.warnings
        );
        let error = parse_with(&input, Options::new().strict(true)).unwrap_err();
        assert_eq!(
            (error.kind(), error.position().offset),
            (ErrorKind::Strict, feed.warnings[0].offset)
        );
        assert_eq!(error.into_partial().unwrap().items, []);
    }
}

#[test]
fn an_item_that_lost_its_start_tag_is_still_read() {
    for inner in [
        "<title>One</title></item><item><title>Two</title></item>",
        "<itme><title>One</title></item><title>Two</title></item>",
    ] {
        let feed = parse(rss(inner)).unwrap();
        assert_eq!(
            (titles(&feed), feed.channel.title.as_deref()),
            (vec!["One", "Two"], Some("Notes"))
        );
    }
}

#[test]
fn items_of_the_other_format_are_read_by_its_rules() {
    let entry = "<entry><title type='html'>&lt;b>One&lt;/b></title><link href='http://a/'/><summary>S</summary></entry>";
    let item = "<item><title>One</title><link>http://a/</link><description>S</description></item>";
    let atom = |inner: &str| {
        format!("<feed xmlns='http://www.w3.org/2005/Atom'><title>Notes</title>{inner}</feed>")
    };
    for input in [
        rss(&entry.repeat(2)),
        rss(&entry.replace("</entry>", "").repeat(2)),
        rss(&format!("{entry}{item}")),
        atom(&item.repeat(2)),
        atom(&item.replace("</description></item>", "").repeat(2)),
        atom(&format!("{item}{entry}")),
        atom(&format!("<channel>{item}{item}</channel>")),
    ] {
        let feed = parse(&input).unwrap();
        assert_eq!(
            (titles(&feed), feed.channel.title.as_deref()),
            (vec!["One"; 2], Some("Notes")),
            "{input}"
        );
        for item in &feed.items {
            assert_eq!(
                (item.link.as_deref(), item.summary.as_deref()),
                (Some("http://a/"), Some("S")),
                "{input}"
            );
        }
        assert_eq!(feed.warnings[0].kind, MalformedTag);
    }
    let kept = parse(rss(
        "<entry><fee>5</fee></entry><item><entry><title>A</title></entry></item>",
    ))
    .unwrap();
    assert_eq!((kept.items.len(), kinds(&kept)), (1, vec![]));
    assert!(kept.channel.extensions.get("", "entry").is_some());
    assert!(kept.items[0].extensions.get("", "entry").is_some());
}

#[test]
fn an_item_of_the_other_format_is_handed_out_before_the_next_has_come() {
    let mut parser = feedpull::Parser::new();
    parser.push(b"<rss><channel>");
    for _ in 0..3 {
        parser.push(b"<entry><title>One</title></entry>\n");
        let events: Vec<_> = std::iter::from_fn(|| parser.next_event().unwrap()).collect();
        std::assert_matches!(events.last(), Some(feedpull::Event::Item(_)), "{events:?}");
    }
}

#[test]
fn items_are_found_inside_wrappers_and_after_the_root() {
    let feed = parse(
        rss("<list><item><title>One</title></item></list>") + "<item><title>Two</title></item>",
    )
    .unwrap();
    assert_eq!(titles(&feed), ["One", "Two"]);
}

#[test]
fn a_bare_root_after_junk_counts_only_if_it_holds_a_channel_or_item() {
    assert_eq!(
        titles(
            &parse("<b>Notice</b><rss><channel><item><title>One</title></item></channel></rss>")
                .unwrap()
        ),
        ["One"]
    );
    assert_eq!(
        parse("<p>Every feed begins with <rss> and so on")
            .unwrap_err()
            .kind(),
        ErrorKind::NotAFeed
    );
}

#[test]
fn what_is_not_a_feed_is_refused_as_such_in_strict_mode_too() {
    let strict = || Options::new().strict(true);
    for (input, kind) in [
        ("<html><p>Down</html>", ErrorKind::NotAFeed),
        ("Notice<rss/>", ErrorKind::Strict),
    ] {
        assert_eq!(parse_with(input, strict()).unwrap_err().kind(), kind);
        let mut elements = feedpull::elements::Reader::with_options(input.as_bytes(), strict());
        assert_eq!(elements.next_event().unwrap_err().kind(), kind);
        assert!(elements.next_event().unwrap().is_none());
    }
}

#[test]
fn a_cut_item_keeps_its_prose_but_no_half_value() {
    let item = |tail: &str| {
        parse(format!("<rss><channel><item>{tail}"))
            .unwrap()
            .items
            .remove(0)
    };
    let (prose, link) = (
        item("<description><![CDATA[<p>The line went de"),
        item("<link>https://example.org/12"),
    );
    assert_eq!(
        (prose.truncated, prose.summary.as_deref()),
        (true, Some("<p>The line went de"))
    );
    assert_eq!((link.truncated, link.link), (true, None));
}

#[test]
fn offsets_count_source_bytes_in_any_encoding() {
    let text = format!(
        "<?xml version='1.0' encoding='@'?>\r\n{}",
        rss(&format!(
            "{}\r<item><title>Я & ты</title></item>",
            "<item><title>Паром</title></item>\n".repeat(5000)
        ))
    );
    let utf16 = format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    let encoded = |encoding: &'static encoding_rs::Encoding| {
        encoding
            .encode(&text.replace('@', encoding.name()))
            .0
            .into_owned()
    };
    for (bytes, lead) in [
        (encoded(encoding_rs::UTF_8), 0),
        (encoded(encoding_rs::WINDOWS_1251), 0),
        (encoded(encoding_rs::GBK), 0),
        (utf16, 1),
    ] {
        let warning = parse(&bytes).unwrap().warnings.remove(0);
        assert_eq!(
            (warning.line, warning.offset as usize + lead),
            (5003, bytes.iter().rposition(|b| *b == b'&').unwrap())
        );
    }
}

#[test]
fn bad_bytes_and_labels_name_the_encoding_and_the_option() {
    for input in [
        &b"<rss><title>\xA35</title></rss>"[..],
        b"<?xml version='1.0' encoding='klingon'?><rss/>",
    ] {
        let warning = parse(input).unwrap().warnings.remove(0);
        assert!(
            warning.kind == Encoding
                && warning.message.contains("UTF-8")
                && warning.message.contains("charset"),
            "{warning}"
        );
    }
}

#[test]
fn collected_warnings_are_capped_and_harmless_to_a_terminal() {
    let feed = parse(rss(
        &"<item><pubDate>\u{9b}2J\nsoon</pubDate></item>".repeat(1200)
    ))
    .unwrap();
    assert_eq!(
        (feed.warnings.len(), feed.more_warnings),
        (Feed::MAX_WARNINGS, 200)
    );
    assert!(!feed.warnings[0].message.contains(char::is_control));
}

#[test]
#[cfg(feature = "json")]
fn damage_in_one_json_item_costs_no_other() {
    let feed = parse("{\"items\": [{\"title\": \"Say \"hi\"\nnow\", \"content_text\": \"\",} {\"title\": \"Two\"},], \"version\": \"https://jsonfeed.org/version/1\"}").unwrap();
    assert_eq!(
        (titles(&feed), feed.channel.format),
        (vec!["Say \"hi\" now", "Two"], feedpull::Format::Json10)
    );
    assert!(kinds(&feed).iter().all(|kind| *kind == Json));
    let cut = parse(r#"{"version": "https://jsonfeed.org/version/1.1", "items": [{"title": "One"}, {"title": "Two", "url": "https://exa"#).unwrap();
    assert_eq!(
        (titles(&cut), cut.items[1].truncated, &cut.items[1].link),
        (vec!["One", "Two"], true, &None)
    );
}

#[test]
fn dates_are_never_guessed() {
    for (text, expected) in [
        ("Tue, 4 Jun 2024 08:30 IST", None),
        ("Tue, 4 Jun 2024 08:30 A", None),
        ("Tue, 4 Jun 2024 08:30 SAT", None),
        ("4 Jun 2024 08:30 (Moscow time)", None),
        ("4 Jun 2024 08:30 +2500", None),
        ("4 Jun 2024 08:30 EST PST", None),
        ("4 jui 2024", None),
        ("June 2024", None),
        ("24-06-04", None),
        ("Mon, 01 Jan 0001 00:00:00 GMT", None),
        ("4 Jun 2024 13:30 AM", None),
        ("3 days ago", None),
        ("4 Jun 2024 08:30 EST+1", None),
        (
            "4 Jun 2024 08:30 +0530 IST",
            Some("2024-06-04T08:30:00+05:30"),
        ),
        (
            "2024-06-04 08:30:00 -0300 -03",
            Some("2024-06-04T08:30:00-03:00"),
        ),
        (
            "4 Jun 2024 08:30 Pacific Daylight Time",
            Some("2024-06-04T08:30:00-07:00"),
        ),
        (
            "２０２４年６月４日（火）８：３０",
            Some("2024-06-04T08:30:00Z"),
        ),
        ("4 Jun 2024 08:30 (EST)", Some("2024-06-04T08:30:00-05:00")),
        ("2024年6月4日 08:30 CST", Some("2024-06-04T08:30:00+08:00")),
        ("令和6年6月4日 8時30分", Some("2024-06-04T08:30:00Z")),
        ("平成30年6月4日", Some("2018-06-04T00:00:00Z")),
        ("民國113年6月4日", Some("2024-06-04T00:00:00Z")),
        ("平成30/06/04", None),
        ("令和2024年6月4日", None),
        ("08:30 04-Jun-2024", Some("2024-06-04T08:30:00Z")),
        ("mar. 4 juin 2024 à 8h30", Some("2024-06-04T08:30:00Z")),
        ("4. Juni 2024, 8.30 Uhr", Some("2024-06-04T08:30:00Z")),
        ("Mar 4, 2024 5pm", Some("2024-03-04T17:00:00Z")),
        (
            "terça-feira, 1º de outubro de 2024",
            Some("2024-10-01T00:00:00Z"),
        ),
        (
            "2024년 6월 4일 화요일 오후 3시 5분",
            Some("2024-06-04T15:05:00Z"),
        ),
    ] {
        assert_eq!(
            parse_date(text).map(|time| time.to_string()).as_deref(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn xhtml_whose_div_has_lost_its_end_keeps_its_text() {
    for markup in [
        r#"<div xmlns="http://www.w3.org High water.</p></div>"#,
        r#"<div class="a High water.</p>Low</div>"#,
    ] {
        let feed = parse(format!(
            r#"<feed><entry><content type="xhtml">{markup}</content></entry></feed>"#
        ))
        .unwrap();
        assert_eq!(feed.items[0].content.as_deref(), Some(markup));
    }
}
