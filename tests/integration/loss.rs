//! Every item is delivered, or the caller cannot miss that it was not.

#![cfg(feature = "json")]

use crate::common;

use std::io::Cursor;

use common::{loss, rss, splitting, titles};
use fastrand::Rng;
use feedpull::{ErrorKind, Event, Item, Options, Reader, Threads, WarningKind, ns, parse};

fn build_items(numbers: std::ops::Range<usize>) -> String {
    numbers
        .map(|number| format!("<item><title>{number}</title><link>{number}.html</link></item>\n"))
        .collect()
}

fn build_document(host: &str, items: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<rss><channel><title>Shop</title><link>https://{host}/</link>{items}</channel></rss>\n"
    )
}

#[test]
fn edited_feeds_lose_no_item_silently() {
    const SEED_COUNT: u64 = 20_000;
    let whole_count = (0..SEED_COUNT)
        .filter(|seed| {
            loss::assert_no_silent_loss(&loss::generate_input(&mut Rng::with_seed(*seed)))
        })
        .count();
    assert!(whole_count as u64 > SEED_COUNT * 95 / 100, "{whole_count}");
}

#[test]
fn edited_feeds_read_the_same_in_ranges_threads_and_chunks() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let text = loss::generate_input(random).text;
        println!("{text}");
        let input = text.as_bytes();
        let options = if random.bool() {
            Options::new()
        } else {
            Options::new().max_record_bytes(random.usize(300..900))
        };
        let cuts: Vec<_> = (0..3).map(|_| random.u64(..=input.len() as u64)).collect();
        splitting::ranges_add_up(input, &cuts, &options);
        splitting::resuming_gives_the_rest(input, random.usize(..), &options);
        splitting::threads_change_nothing(
            input,
            Threads::new(2).piece_bytes(random.u64(20..400)),
            &options,
        );
        common::properties::chunking_changes_nothing(input, &[random.usize(1..40)], &options);
    }
}

#[test]
fn a_restarted_download_gives_every_item_of_the_second_attempt() {
    let whole = build_document("shop.example", &build_items(0..50));
    let first_item = whole.find("<item>").unwrap();
    for cut in first_item..first_item + 130 {
        let feed = parse([&whole[..cut], &whole].concat()).unwrap();
        let expected = parse(&whole).unwrap().items;
        assert!(feed.items.ends_with(&expected), "cut at {cut}");
        assert!(!feed.is_complete(), "cut at {cut}");
    }
}

#[test]
fn a_download_that_is_cut_at_any_byte_and_restarted_has_the_second_attempts_links() {
    let build = |host| build_document(host, &format!("<!-- note -->{}", build_items(0..2)));
    let first = build("a.example");
    let second = build("b.example");
    for second in [&second, second.split_once('\n').unwrap().1] {
        for cut in 0..first.len() {
            let feed = parse([&first[..cut], second].concat())
                .unwrap_or_else(|error| panic!("cut at {cut}: {error}"));
            assert_eq!(
                feed.items.last().unwrap().link.as_deref(),
                Some("https://b.example/1.html"),
                "cut at {cut}"
            );
        }
    }
}

#[test]
fn a_channel_inside_another_has_its_own_base_url() {
    let inner = format!(
        "<channel><link>https://b.example/</link>{}</channel>",
        build_items(1..2)
    );
    for inner in [format!("<rss version='2.0'>{inner}</rss>"), inner] {
        let feed = parse(build_document(
            "a.example",
            &[build_items(0..1), inner, build_items(2..3)].concat(),
        ))
        .unwrap();
        let links: Vec<_> = feed
            .items
            .iter()
            .filter_map(|item| item.link.as_deref())
            .collect();
        assert_eq!(
            links,
            [
                "https://a.example/0.html",
                "https://b.example/1.html",
                "https://a.example/2.html"
            ]
        );
    }
}

#[test]
fn a_section_that_runs_on_over_items_and_a_truncated_further_document_are_data_loss() {
    let items = build_items(0..2);
    for input in [
        rss(&format!("<!-- a {items}<!-- b -->")),
        rss(&format!("<?php a {items}<?php b ?>")),
        rss(&items) + "<?xml version='1.0'?><rs",
        rss(&items) + "<rss vers",
        r#"{"version":"https://jsonfeed.org/version/1.1","items":[]}{"version":"https://jsonf"#
            .to_owned(),
    ] {
        assert!(!parse(&input).unwrap().is_complete(), "{input}");
    }
}

#[test]
fn items_are_found_in_any_container() {
    for (start_tag, end_tag) in [
        ("<category>", "</category>"),
        ("<image>", "</image>"),
        ("<x:all xmlns:x='urn:x'>", "</x:all>"),
    ] {
        let feed = parse(rss(&format!(
            "{start_tag}{}{end_tag}{}",
            build_items(0..2),
            build_items(2..3)
        )))
        .unwrap();
        assert_eq!(titles(&feed), ["0", "1", "2"], "{start_tag}");
        assert!(feed.is_complete());
    }
}

#[test]
fn an_item_that_begins_with_text_after_an_unclosed_channel_field_is_an_item() {
    for field in ["<generator>Tool", "<extra>", "<extra"] {
        let item = "<item>Stray<title>0</title></item>";
        let feed = parse(rss(&format!("{field}{item}{}", build_items(1..2)))).unwrap();
        assert_eq!(titles(&feed), ["0", "1"], "{field}");
    }
}

#[test]
fn a_document_that_begins_inside_a_comment_is_read() {
    let first =
        "<rss><channel><link>https://first.example/</link><item><title>A</title><description><!-- ";
    let second = "<rss><channel><link>https://second.example/</link><item><description>--></description></item>";
    let feed = parse(format!(
        "{first}{second}<item><link>/last</link></item></channel></rss>"
    ))
    .unwrap();
    let last_link = feed.items.last().unwrap().link.as_deref();
    assert_eq!(last_link, Some("https://second.example/last"));
    assert!(!feed.is_complete());
}

#[test]
fn a_doctype_that_is_cut_short_hides_no_item() {
    let items = format!("{}<item><title>[1]></title></item>", build_items(0..1));
    let empty = rss("");
    for (before, after) in [("", &rss(&items)), (&empty, &rss(&items)), (&empty, &items)] {
        let input = format!("{before}<!DOCTYPE rss [{after}");
        assert_eq!(titles(&parse(&input).unwrap()), ["0", "[1]>"], "{input}");
    }
    let well_formed = format!(
        "<!DOCTYPE rss [<!-- An <item> is one post. -->]>{}",
        rss(&items)
    );
    assert_eq!(parse(well_formed).unwrap().warnings, []);
}

#[test]
fn a_raw_line_end_in_a_json_item_costs_no_field_and_invents_no_item() {
    let feed = parse("{\"version\":\"https://jsonfeed.org/version/1.1\",\"items\":[{\"id\":\"1\",\"content_text\":\"a\nb\",\"_parts\":[{\"id\":\"p\"},{\"id\":\"q\"}],\"title\":\"One\"},{\"id\":\"2\",\"title\":\"Two\"}]}").unwrap();
    assert_eq!(titles(&feed), ["One", "Two"]);
    assert_eq!(common::kinds(&feed), [WarningKind::Json]);
    assert!(feed.is_complete());
}

#[test]
fn a_json_item_that_has_a_feeds_keys_is_an_item() {
    for members in [
        r#""id":"1","title":"One","version":"2","url":"https://jsonfeed.org/","items":[]"#,
        r#""version":"2","title":"One","content_text":"See jsonfeed.org""#,
        r#""title":"One","home_page_url":"https://a.example/","feed_url":"https://a.example/feed""#,
    ] {
        let items = format!(r#"[{{{members}}},{{"id":"2","title":"Two"}}]"#);
        let feed = parse(format!(
            r#"{{"version":"https://jsonfeed.org/version/1.1","items":{items}}}"#
        ))
        .unwrap();
        assert_eq!(titles(&feed), ["One", "Two"], "{members}");
        assert!(feed.is_complete(), "{members}");
    }
}

#[test]
fn a_resumed_reader_has_the_base_url_of_its_own_channel() {
    let input = build_document("a.example", &build_items(0..500))
        + &build_document("b.example", &build_items(500..1000));
    let offset = input.rfind("<item>").unwrap() as u64;
    let options = Options::new().max_record_bytes(1000);
    let resumed = Reader::resume(Cursor::new(&input), offset, options.clone()).unwrap();
    let ranged = Reader::with_range(Cursor::new(&input), offset - 5.., options).unwrap();
    for reader in [resumed, ranged] {
        let item = reader.items().next().unwrap().unwrap();
        assert_eq!(item.link.as_deref(), Some("https://b.example/999.html"));
    }
}

#[test]
fn concatenated_documents_have_their_own_entities() {
    let build = |name: &str| {
        format!(
            "<!DOCTYPE rss [<!ENTITY shop '{name}'>]><rss><channel><item><title>&shop;</title></item></channel></rss>"
        )
    };
    assert_eq!(
        titles(&parse(build("First") + &build("Second")).unwrap()),
        ["First", "Second"]
    );
}

#[test]
fn a_change_of_encoding_is_refused() {
    let second = b"<?xml version='1.0' encoding='windows-1252'?><rss><channel><item><title>Caf\xE9</title></item></channel></rss>";
    let error = parse(
        [
            build_document("a.example", &build_items(0..1)).as_bytes(),
            second,
        ]
        .concat(),
    )
    .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Encoding);
    assert_eq!(error.into_partial().unwrap().items.len(), 1);
}

#[test]
fn channel_data_between_items_takes_constant_memory() {
    let input = rss(&"<item><title>a</title></item><term><name>Rope and tackle</name></term><category>Rope</category>".repeat(150_000));
    let mut streamed_count = 0;
    let usage = allocation_counter::measure(|| {
        for event in Reader::new(input.as_bytes()) {
            if let Event::Extensions(batch) = event.unwrap() {
                streamed_count += batch.get_all("", "term").count();
            }
        }
    });
    assert_eq!(streamed_count, 150_000);
    assert!(usage.bytes_max < 8 << 20, "{}", usage.bytes_max);
}

#[test]
fn read_item_ends_with_an_error_after_data_loss() {
    let input = format!("<rss><channel>{}", build_items(0..1));
    let mut items = Reader::new(input.as_bytes()).items();
    let mut item = Item::default();
    assert!(items.read_item(&mut item).unwrap());
    assert_eq!(
        items.read_item(&mut item).unwrap_err().kind(),
        ErrorKind::Incomplete
    );
    assert!(!items.read_item(&mut item).unwrap());
}

#[test]
fn every_wordpress_export_version_is_one_namespace() {
    for version in ["1.0", "1.1", "1.2"] {
        let uri = format!("http://wordpress.org/export/{version}/");
        let feed = parse(format!("<rss xmlns:wp='{uri}'><channel><item><wp:status>private</wp:status></item></channel></rss>")).unwrap();
        assert_eq!(
            feed.items[0].extensions.text(ns::WORDPRESS, "status"),
            Some("private")
        );
        assert!(feed.warnings.is_empty());
        #[cfg(feature = "write")]
        assert!(
            feedpull::write::to_string(&feed, feedpull::write::Target::Rss)
                .contains(&format!("xmlns:wp=\"{uri}\""))
        );
    }
}

#[cfg(feature = "cli")]
#[test]
fn every_command_finishes_its_output_and_exits_with_3_after_data_loss() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("cut.xml");
    std::fs::write(
        &path,
        format!("<rss><channel><title>Shop</title>{}", build_items(77..78)),
    )
    .unwrap();
    for arguments in [
        &["parse"][..],
        &["table"],
        &["fields"],
        &["convert", "--to", "atom"],
        &["render"],
    ] {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_feedpull"))
            .args(arguments)
            .arg(&path)
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(3), "{arguments:?}");
        assert!(
            String::from_utf8_lossy(&output.stdout).contains("77"),
            "{arguments:?}"
        );
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("cut.xml"),
            "{arguments:?}"
        );
    }
}
