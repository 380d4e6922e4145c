//! `feedpull split`.

#![cfg(feature = "cli")]

use crate::common;

use std::path::Path;

use common::generate::{self, ENGLISH, Shape};
use common::program::run;

/// Returns the exit status, standard error, and the contents of the output directory in the order of their names.
fn split(input: &str, options: &[&str]) -> (i32, String, Vec<Vec<u8>>) {
    let directory = tempfile::tempdir().unwrap();
    let output_directory = directory.path().join("parts");
    let arguments = ["split", "-", "--out", output_directory.to_str().unwrap()];
    let (status, _, errors) = run(&[&arguments, options].concat(), input.as_bytes());
    (status, errors, read_files(&output_directory))
}

fn read_files(directory: &Path) -> Vec<Vec<u8>> {
    let entries = std::fs::read_dir(directory).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .map(|path| std::fs::read(path).unwrap())
        .collect()
}

fn build_items(count: usize) -> String {
    (0..count)
        .map(|index| format!("<item><title>{index}</title></item>"))
        .collect()
}

#[test]
fn parts_fit_the_size_and_add_up_in_each_format() {
    const MAX_BYTES: usize = 20 << 10;
    for shape in [Shape::WordPress, Shape::Atom, Shape::Json] {
        let input = generate::feed(shape, ENGLISH, 200 << 10);
        let (status, errors, parts) = split(&input, &["--max-bytes", "20K"]);
        assert_eq!(status, 0, "{errors}");
        let whole = feedpull::parse(&input).unwrap();
        let mut contents = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            assert!(part.len() <= MAX_BYTES);
            assert!(part.len() > MAX_BYTES / 2 || index == parts.len() - 1);
            match shape {
                Shape::Json => drop(serde_json::from_slice::<serde_json::Value>(part).unwrap()),
                _ => drop(roxmltree::Document::parse(str::from_utf8(part).unwrap()).unwrap()),
            }
            let feed = feedpull::parse(part).unwrap();
            assert_eq!(feed.channel.format, whole.channel.format);
            assert_eq!(feed.channel.extensions, whole.channel.extensions);
            contents.extend(feed.items.into_iter().map(|item| (item.id, item.content)));
        }
        assert!(
            contents
                .into_iter()
                .eq(whole.items.into_iter().map(|item| (item.id, item.content)))
        );
    }
}

#[test]
fn the_size_limit_is_exact() {
    let input = common::rss(&build_items(3));
    let size = split(&input, &["--max-items", "3"]).2[0].len();
    let count_parts = |max_bytes: usize| {
        split(&input, &["--max-bytes", &max_bytes.to_string()])
            .2
            .len()
    };
    assert_eq!([size, size - 1].map(count_parts), [1, 2]);
}

#[test]
fn each_part_has_channel_fields_that_follow_the_items() {
    let input = common::rss(&(build_items(5) + "<copyright>c</copyright><late>x</late>"));
    let (_, _, parts) = split(&input, &["--max-items", "2", "--where", "title!=1"]);
    let feeds: Vec<_> = parts
        .iter()
        .map(|part| feedpull::parse(part).unwrap())
        .collect();
    assert_eq!(
        feeds.iter().map(common::titles).collect::<Vec<_>>(),
        [["0", "2"], ["3", "4"]]
    );
    for feed in feeds {
        assert_eq!(feed.channel.copyright.as_deref(), Some("c"));
        assert_eq!(feed.channel.extensions.text("", "late"), Some("x"));
    }
}

#[test]
fn an_item_that_cannot_fit_is_named_and_nothing_is_written() {
    let large_item = format!(
        "<item><title>Atlas</title><description>{}</description></item>",
        "x".repeat(2000)
    );
    let input = common::rss(&(build_items(100) + &large_item));
    let (status, errors, parts) = split(&input, &["--max-bytes", "2K"]);
    assert_eq!((status, parts.len()), (1, 0));
    assert!(
        errors.contains("Atlas") && errors.contains("--max-bytes"),
        "{errors}"
    );
}

#[test]
fn truncated_input_is_split_with_status_3_and_an_empty_feed_gives_one_part() {
    let truncated = common::rss(&build_items(4)).replace("</channel></rss>", "");
    let (status, _, parts) = split(&truncated, &["--max-items", "2"]);
    assert_eq!((status, parts.len()), (3, 2));
    let (status, _, parts) = split(&common::rss(""), &["--max-items", "2"]);
    assert_eq!((status, parts.len()), (0, 1));
    assert_eq!(split(&common::rss(""), &[]).0, 2);
}

#[test]
fn earlier_parts_are_not_overwritten() {
    let directory = tempfile::tempdir().unwrap();
    let out = directory.path().to_str().unwrap();
    let run_split = |max_items| {
        run(
            &[
                "split",
                "feeds/products.xml",
                "--max-items",
                max_items,
                "--out",
                out,
            ],
            b"",
        )
        .0
    };
    assert_eq!(run_split("1"), 0);
    let parts = read_files(directory.path());
    assert_eq!(run_split("2"), 1);
    assert_eq!(read_files(directory.path()), parts);
}

#[test]
fn derived_channel_fields_count_towards_the_size() {
    let entries = "<entry><author><name>a</name></author></entry><entry/>".repeat(10);
    let input =
        format!("<feed xmlns='http://www.w3.org/2005/Atom'><title>t</title>{entries}</feed>");
    for max_bytes in (700..1000).step_by(20) {
        let (status, errors, parts) = split(&input, &["--max-bytes", &max_bytes.to_string()]);
        assert_eq!(status, 0, "{errors}");
        assert!(parts.iter().all(|part| part.len() <= max_bytes));
    }
}
