//! `feedpull table`, `--range` and `--jobs`.

#![cfg(feature = "cli")]

use crate::common;

use common::generate::{self, ENGLISH, Shape};
use common::program::{lines, run};
use serde_json::json;

const SHOP: &str = r#"<rss xmlns:g="urn:g"><channel>
<item><title>Rope, "long"
and thin</title><description>Two
lines</description><g:price>-12.50</g:price><category>a</category><category>b</category><g:ship at="sea"><g:price>4</g:price></g:ship></item>
<item><title>=HYPERLINK("x")</title><g:price>-2+3</g:price><enclosure url="https://example.org/a" length="7"/></item>
</channel></rss>"#;

fn table(arguments: &[&str]) -> (i32, String, String) {
    run(
        &[&["table", "-", "--fields"], arguments].concat(),
        SHOP.as_bytes(),
    )
}

#[test]
fn csv_is_quoted_and_no_cell_is_a_formula() {
    let rows = |arguments| {
        let out = table(arguments).1;
        let records = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(out.as_bytes())
            .into_records();
        records
            .map(|record| record.unwrap().iter().collect::<Vec<_>>().join("|"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        rows(&["title,g:price,categories/term[]"]),
        [
            "title|g:price|categories/term[]",
            "Rope, \"long\" and thin|-12.50|[\"a\",\"b\"]",
            "'=HYPERLINK(\"x\")|'-2+3|[]"
        ]
    );
    assert_eq!(
        rows(&["summary", "--limit", "1"]),
        ["summary", "Two\nlines"]
    );
    assert_eq!(rows(&["g:price", "--raw"]), ["g:price", "-12.50", "-2+3"]);
    assert_eq!(rows(&["enclosures/length"]), ["enclosures/length", "", "7"]);
    assert_eq!(rows(&["offset", "--limit", "1"]), ["offset", "31"]);
}

#[test]
fn a_row_of_json_has_every_key() {
    assert_eq!(
        lines(
            &table(&[
                "g:ship/g:price,g:ship/@at,enclosures/length,input",
                "--format",
                "jsonl"
            ])
            .1
        ),
        [
            json!({"g:ship/g:price": "4", "g:ship/@at": "sea", "enclosures/length": null, "input": "-"}),
            json!({"g:ship/g:price": null, "g:ship/@at": null, "enclosures/length": 7, "input": "-"}),
        ]
    );
}

#[test]
fn a_path_that_no_item_had_is_named() {
    let (status, _, errors) = table(&["title,g:prise,pubDate"]);
    assert_eq!(
        (status, &*errors),
        (
            0,
            "feedpull: no item had g:prise\nfeedpull: no item had pubDate; its field is called published\n"
        )
    );
    assert_eq!([table(&["title,title"]).0, table(&["a[0]"]).0], [2, 2]);
}

#[test]
fn ranges_and_jobs_give_what_one_thread_gives() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory
        .path()
        .join("shop.xml")
        .to_str()
        .unwrap()
        .to_owned();
    std::fs::write(
        &path,
        generate::feed(Shape::Product, ENGLISH, 5 << 20).replace("fog fog", "fog & fog"),
    )
    .unwrap();
    for command in [
        &["parse", "--extensions", "--offsets"][..],
        &["table", "--fields", "id,offset,g:price"],
    ] {
        assert!(
            run(&[command, &["-j1", &path]].concat(), b"")
                == run(&[command, &["-j3", &path]].concat(), b"")
        );
    }
    let rows = |range| {
        run(
            &[
                "table",
                "--format",
                "jsonl",
                "--fields",
                "offset,title",
                "--range",
                range,
                &path,
            ],
            b"",
        )
    };
    let [whole, head, tail] = [":", ":2500001", "2500001:"].map(rows);
    assert!(whole.1 == head.1 + &tail.1);
    let meeting = &lines(&tail.1)[0]["offset"];
    assert!(
        head.2.contains(&format!("next={meeting}\n"))
            && tail.2.contains(&format!("first={meeting} next=none\n"))
    );
}

#[test]
fn a_pipe_has_no_ranges() {
    let (status, _, errors) = table(&["title", "--range", "10:"]);
    assert!(
        status == 1 && errors.contains("--range needs a plain file"),
        "{errors}"
    );
}
