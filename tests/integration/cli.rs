//! The program.

#![cfg(feature = "cli")]

use crate::common;

use std::io::{BufRead, BufReader, Write};

use common::generate::{self, ENGLISH, Shape};
use common::program::{lines, run, start};
use serde_json::Value;

#[test]
fn parse_prints_a_line_for_each_record_from_a_file_or_gzipped_input() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(&common::read("feeds/blog.xml")).unwrap();
    let (status, out, errors) = run(&["parse", "feeds/blog.xml"], b"");
    assert_eq!(
        lines(&out)
            .iter()
            .map(|line| line["type"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["channel", "item", "item", "end"]
    );
    assert_eq!(
        run(&["parse", "-"], &encoder.finish().unwrap()),
        (status, out, errors)
    );
}

#[test]
fn the_json_document_is_the_librarys_feed() {
    let document = |arguments: &[&str]| {
        serde_json::from_str::<feedpull::Feed>(&run(arguments, b"").1).unwrap()
    };
    assert_eq!(
        document(&[
            "parse",
            "--format",
            "json",
            "--extensions",
            "feeds/podcast.xml"
        ]),
        common::sample("podcast.xml")
    );
    assert!(
        document(&["parse", "--format", "json", "feeds/podcast.xml"]).items[0]
            .extensions
            .is_empty()
    );
}

#[test]
fn a_failure_is_one_line_that_names_the_input_and_keeps_the_items() {
    let input = common::rss(&format!("<item/><item>{}</item>", "x".repeat(2000)));
    let (status, out, errors) = run(
        &["parse", "--format", "json", "--max-record-bytes", "1K", "-"],
        input.as_bytes(),
    );
    assert!(
        status == 1 && errors.lines().count() == 1 && errors.contains("--max-record-bytes"),
        "{errors}"
    );
    assert_eq!(lines(&out)[0]["items"].as_array().unwrap().len(), 1);
    for input in ["missing.xml", "faults/not-a-feed/challenge-page.html"] {
        let (status, out, errors) = run(&["parse", input], b"");
        assert!(
            status == 1 && out.is_empty() && errors.starts_with(&format!("feedpull: {input}: ")),
            "{errors}"
        );
    }
    assert_eq!(
        [&["parse"][..], &["discover", "discover/02-relative.html"]]
            .map(|arguments| run(arguments, b"").0),
        [2, 2]
    );
}

#[test]
fn a_record_is_printed_before_more_input_is_awaited_and_a_closed_pipe_is_silent() {
    let mut child = start(&["parse", "-"]);
    let mut input = child.stdin.take().unwrap();
    input
        .write_all(b"<rss><channel><item><title>Tides</title></item>")
        .unwrap();
    assert!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .any(|line| line.unwrap().contains("Tides"))
    );
    while input.write_all(b"<item><title>More</title></item>").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn many_inputs_keep_their_order_and_labels_and_go_past_a_bad_one() {
    let directory = tempfile::tempdir().unwrap();
    let large = directory
        .path()
        .join("large.xml")
        .to_str()
        .unwrap()
        .to_owned();
    std::fs::write(&large, generate::feed(Shape::Blog, ENGLISH, 6 << 20)).unwrap();
    let copy = large.replace("large.xml", "./large.xml");
    let inputs = [
        &*large,
        "missing.xml",
        &*copy,
        "feeds/atom.xml",
        "feeds/feed.json",
    ];
    for format in ["jsonl", "json"] {
        let [alone, together] = ["1", "3"].map(|jobs| {
            run(
                &[&["parse", "--format", format, "--jobs", jobs], &inputs[..]].concat(),
                b"",
            )
        });
        assert_eq!((together.0, &together.2), (1, &alone.2));
        for input in inputs {
            let label = format!("\"input\":{}", Value::from(input));
            let own = |out: &str| {
                out.lines()
                    .filter(|line| line.contains(&label))
                    .map(str::to_owned)
                    .collect::<Vec<_>>()
            };
            assert!(
                own(&alone.1) == own(&together.1)
                    && own(&alone.1).is_empty() == (input == "missing.xml")
            );
        }
        assert!(format == "jsonl" || alone.1 == together.1);
    }
}

#[test]
fn check_prints_file_and_line() {
    assert_eq!(
        run(&["check", "feeds/blog.xml"], b""),
        (0, String::new(), String::new())
    );
    let (status, out, _) = run(&["check", "faults/nesting/misspelt-closer.xml"], b"");
    assert_eq!(
        (status, &*out),
        (
            1,
            "faults/nesting/misspelt-closer.xml:8: <title> was closed by </titel>\n"
        )
    );
}

#[test]
fn convert_repairs() {
    let (status, out, errors) = run(
        &[
            "convert",
            "--to",
            "atom",
            "faults/bare-char/amp-in-title.xml",
        ],
        b"",
    );
    assert!(status == 0 && errors.contains("1 warning"), "{errors}");
    assert_eq!(run(&["check", "-"], out.as_bytes()).0, 0);
}

#[test]
fn commands_take_urls_and_never_print_a_password() {
    let site = common::server::Server::start(|exchange| match &*exchange.path {
        "/" => exchange.reply(200, &[], "<a href='rss.xml'>News</a>"),
        "/rss.xml" => exchange.reply(200, &[], common::rss("<item><link>a</link></item>")),
        _ => exchange.reply(404, &[], ""),
    });
    let secret = |path: &str| site.url(path).replace("//", "//reader:salt@");
    assert_eq!(
        lines(&run(&["parse", &secret("/")], b"").1)[1]["link"],
        site.url("/a")
    );
    assert_eq!(
        run(
            &["discover", &site.url("/"), "--base", "https://example.org/"],
            b""
        )
        .0,
        2
    );
    assert_eq!(
        lines(&run(&["discover", &secret("/")], b"").1)[0]["url"],
        site.url("/rss.xml")
    );
    let (status, _, errors) = run(&["render", &secret("/gone")], b"");
    assert!(
        status == 1 && errors.contains("404") && !errors.contains("salt"),
        "{errors}"
    );
}

#[test]
fn no_form_of_credentials_is_printed() {
    let site = common::server::Server::start(|exchange| exchange.reply(404, &[], ""));
    for credentials in [
        "reader:salt",
        "salt",
        "reader:sa#salt",
        "reader:a/salt",
        "reader:a@salt",
    ] {
        let address = site
            .url("/feed")
            .replace("//", &format!("//{credentials}@"));
        let commands: [&[&str]; 4] = [
            &["parse", &address, "feeds/blog.xml"],
            &["table", "--fields", "input,link", "--base", &address, "-"],
            &["parse", "--jobs", &address, "-"],
            &["parse", "--inputs-from", "-"],
        ];
        for command in commands {
            let input = if command.contains(&"--base") {
                common::rss("<item><link>a</link></item>")
            } else {
                address.clone()
            };
            let (_, out, errors) = run(command, input.as_bytes());
            assert!(
                !(out.clone() + &errors).contains("salt") && out.len() + errors.len() > 0,
                "{out}{errors}"
            );
        }
    }
}

#[test]
fn a_list_of_inputs_labels_every_row_and_a_failed_input_is_a_row() {
    let opml = r#"<opml><body><outline xmlUrl="feeds/blog.xml"/><outline xmlUrl="missing.xml"/></body></opml>"#;
    for list in ["\u{FEFF}feeds/blog.xml \r\n\r\n# gone\r\nmissing.xml", opml] {
        let (status, out, _) = run(
            &["parse", "--jobs", "1", "--inputs-from", "-"],
            list.as_bytes(),
        );
        let rows: Vec<_> = lines(&out)
            .iter()
            .map(|row| format!("{} {}", row["type"], row["input"]).replace('"', ""))
            .collect();
        assert_eq!(
            (status, &rows[2..]),
            (
                1,
                &[
                    "item feeds/blog.xml",
                    "end feeds/blog.xml",
                    "error missing.xml"
                ]
                .map(String::from)[..]
            )
        );
    }
    assert_eq!(
        lines(&run(&["parse", "--inputs-from", "-"], b"feeds/blog.xml").1)[1]["input"],
        "feeds/blog.xml"
    );
    for (arguments, input) in [
        (&["parse", "-", "-"][..], ""),
        (&["check", "-", "-"], ""),
        (&["parse", "--inputs-from", "-"], "-"),
    ] {
        let (status, _, errors) = run(arguments, input.as_bytes());
        assert!(status == 2 && errors.contains("twice"), "{errors}");
    }
}

#[test]
fn an_archive_is_named_with_the_pipe_that_opens_it() {
    let starts: [(&[u8], _); 5] = [
        (b"PK\x03\x04", "unzip -p"),
        (b"\x28\xB5\x2F\xFD", "zstd -dc"),
        (b"\xFD7zXZ\0", "xz -dc"),
        (b"BZh9", "bzip2 -dc"),
        (b"WARC/1.0\r\n", "WARC"),
    ];
    for (start, advice) in starts {
        let (status, out, errors) = run(
            &["parse", "-"],
            &[start, common::rss("<item/>").as_bytes()].concat(),
        );
        assert!(
            status == 1 && out.is_empty() && errors.contains(advice),
            "{errors}"
        );
    }
}

#[test]
fn extensions_too_deep_for_json_are_refused_at_the_depth_limit() {
    let input = common::rss(&format!(
        "<item>{}{}</item>",
        "<a>".repeat(3000),
        "</a>".repeat(3000)
    ));
    for command in [&["parse", "--extensions"][..], &["table", "--fields", "a"]] {
        let (status, _, errors) = run(
            &[command, &["--max-depth", "5000", "-"]].concat(),
            input.as_bytes(),
        );
        assert!(status == 1 && errors.contains("limit of 1024"), "{errors}");
    }
}
