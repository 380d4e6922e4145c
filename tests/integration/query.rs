//! `feedpull fields`, and selecting columns, rows and items with `table` and `parse`.

#![cfg(feature = "cli")]

use crate::common;

use std::io::Write;

use common::generate::{self, ENGLISH, Shape};
use common::program::{lines, run};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::{Field, RowAccessor};
use serde_json::{Value, json};

const PRODUCTS: &str = r#"<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title><note>n</note>
<item><g:id>1</g:id><title>Rope</title><g:price>9.50 EUR</g:price><pubDate>2024-06-04T10:00:00+02:00</pubDate>
<category>Deck</category><category>Sale</category><sold>2024-01-31 08:00:00</sold><serial>9007199254740993</serial>
<g:shipping><g:country>NO</g:country></g:shipping>
<g:shipping><g:country>US</g:country><g:region>MA</g:region></g:shipping></item>
<item><g:id>2</g:id><title>Anchor</title><g:price>80.00 EUR</g:price><g:gtin>0012345678905</g:gtin></item>
</channel></rss>"#;

/// Returns the rows of `table`, each as the array of its values in the order of `fields`.
fn read_table(input: &str, fields: &[&str], options: &[&str]) -> Value {
    let columns: Vec<String> = fields
        .iter()
        .enumerate()
        .map(|(index, path)| format!("c{index}={path}"))
        .collect();
    let arguments = [
        "table",
        "-",
        "--format",
        "jsonl",
        "--fields",
        &columns.join(","),
    ];
    let (status, output, errors) = run(&[&arguments, options].concat(), input.as_bytes());
    assert_eq!(status, 0, "{errors}");
    let to_array = |row: &Value| {
        (0..fields.len())
            .map(|index| row[format!("c{index}")].clone())
            .collect::<Value>()
    };
    lines(&output).iter().map(to_array).collect()
}

fn compress(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn sibling_columns_share_one_parent_under_any_prefix() {
    let fields = [
        "g:shipping/g:country",
        "g:shipping/g:region",
        "g:shipping/g:region[]",
        "g:shipping[g:country=US]/g:region",
    ];
    let expected = json!([["NO", null, [null, "MA"], "MA"], [null, null, [], null]]);
    let renamed = PRODUCTS
        .replace("g:", "ns0:")
        .replace("xmlns:g", "xmlns:ns0");
    assert_eq!(read_table(PRODUCTS, &fields, &[]), expected);
    assert_eq!(read_table(&renamed, &fields, &[]), expected);
    assert_eq!(
        read_table(
            &renamed,
            &["g:shipping/g:country"],
            &["--rows", "ns0:shipping"]
        ),
        json!([["NO"], ["US"]])
    );
}

#[test]
fn a_predicate_may_contain_commas_and_equals_signs() {
    let input = common::rss("<item><attr name='a=b,c' value='12'/></item>");
    let (_, output, _) = run(
        &[
            "table",
            "-",
            "--fields",
            "attr[@name='a=b,c']/@value, n = attr/@name",
        ],
        input.as_bytes(),
    );
    assert_eq!(output, "\"attr[@name='a=b,c']/@value\",n\n12,\"a=b,c\"\n");
}

#[test]
fn rows_are_filtered_and_limited_individually() {
    let read = |options: &[&str]| {
        let fields = ["g:id", "g:shipping/g:country", "g:shipping/g:region"];
        read_table(
            PRODUCTS,
            &fields,
            &[&["--rows", "g:shipping"], options].concat(),
        )
    };
    assert_eq!(read(&[]), json!([["1", "NO", null], ["1", "US", "MA"]]));
    assert_eq!(
        read(&["--where", "g:shipping/g:country=US"]),
        json!([["1", "US", "MA"]])
    );
    assert_eq!(read(&["--limit", "1"]), json!([["1", "NO", null]]));
}

#[test]
fn conditions_compare_text_numbers_dates_and_lists() {
    let cases: [(&str, &[&str]); 15] = [
        ("title=Rope", &["1"]),
        ("title = 'Rope'", &["1"]),
        ("g:gtin!=0012345678905", &["1"]),
        ("g:gtin=12345678905", &[]),
        ("g:gtin=", &["1"]),
        ("g:gtin!=", &["2"]),
        ("g:price>10", &["2"]),
        ("g:price<=9.5", &["1"]),
        ("serial>9007199254740992", &["1"]),
        ("date=2024-06-04T08:00:00Z", &["1"]),
        ("published<2024-06-04", &[]),
        ("sold>=2024-01-31", &["1"]),
        ("categories/term=Sale", &[]),
        ("categories/term[]=Sale", &["1"]),
        ("categories/term[]!=Sale", &["2"]),
    ];
    for (condition, ids) in cases {
        let expected: Value = ids.iter().map(|id| json!([id])).collect();
        assert_eq!(
            read_table(PRODUCTS, &["id"], &["--where", condition]),
            expected,
            "{condition}"
        );
    }
    assert_eq!(
        read_table(
            PRODUCTS,
            &["id"],
            &["--where", "g:price>1", "--where", "title!=Rope"]
        ),
        json!([["2"]])
    );
}

#[test]
fn invalid_arguments_have_status_2() {
    let cases: [&[&str]; 7] = [
        &["--fields", "*"],
        &["--fields", "title link"],
        &["--fields", "a=title,a=link"],
        &["--where", "title"],
        &["--where", "title<Rope"],
        &["--where", "published>soon"],
        &["--format", "parquet"],
    ];
    for options in cases {
        assert_eq!(
            run(&[&["table", "-"], options].concat(), PRODUCTS.as_bytes()).0,
            2,
            "{options:?}"
        );
    }
}

#[test]
fn hidden_elements_and_incomparable_values_are_reported() {
    let input =
        common::rss("<item><key id='1'>X-1</key><input>i</input><price>12,50</price></item>");
    let cases: [(&[&str], &str); 4] = [
        (&["--fields", "key"], "extensions/key"),
        (&["--fields", "input"], "extensions/input"),
        (
            &["--fields", "price", "--where", "key=X-1"],
            "extensions/key",
        ),
        (&["--fields", "price", "--where", "price>1"], "12,50"),
    ];
    for (options, expected) in cases {
        let (status, _, errors) = run(&[&["table", "-"], options].concat(), input.as_bytes());
        assert!(
            status == 0 && errors.contains(expected),
            "{options:?}: {errors}"
        );
    }
    assert_eq!(
        run(&["table", "-"], input.as_bytes()).1,
        "extensions/key,key/@id,extensions/input,price\nX-1,1,i,\"12,50\"\n"
    );
}

#[test]
fn a_path_into_a_core_element_names_its_field() {
    let input =
        common::rss("<item><enclosure url='a' extra='1'/></item><item><enclosure url='b'/></item>");
    let (_, _, errors) = run(
        &["table", "-", "--fields", "enclosure/@url"],
        input.as_bytes(),
    );
    assert!(errors.contains("enclosures/url"), "{errors}");
}

#[test]
fn parse_selects_by_extensions_without_printing_them() {
    let parse =
        |options: &[&str]| lines(&run(&[&["parse", "-"], options].concat(), PRODUCTS.as_bytes()).1);
    let mut expected = parse(&[]);
    expected.remove(1);
    assert_eq!(parse(&["--where", "g:price>10"]), expected);
    assert_eq!(parse(&["--where", "g:price>10", "--limit", "1"]), expected);
    expected.remove(1);
    assert_eq!(parse(&["--limit", "0"]), expected);
    let document = &parse(&["--format", "json", "--limit", "1"])[0];
    assert_eq!(document["items"].as_array().unwrap().len(), 1);
    assert_eq!(document["channel"]["title"], "Shop");
}

#[test]
fn fields_counts_items_and_occurrences() {
    let rows = lines(&run(&["fields", "--format", "jsonl", "-"], PRODUCTS.as_bytes()).1);
    let expected_rows = [
        json!({"path": "title", "item_count": 2, "max_occurrences": 1, "example": "Rope"}),
        json!({"path": "g:gtin", "item_count": 1, "max_occurrences": 1, "example": "0012345678905"}),
        json!({"path": "g:shipping/g:region", "item_count": 1, "max_occurrences": 2, "example": "MA"}),
    ];
    for expected in expected_rows {
        assert!(rows.contains(&expected), "{expected}");
    }
    let names: String = (0..5000)
        .map(|index| format!("<item><e{index}>x</e{index}></item>"))
        .collect();
    for command in ["fields", "table"] {
        let (status, output, errors) = run(&[command, "-"], common::rss(&names).as_bytes());
        assert!(
            status == 1 && output.is_empty() && errors.contains("4096"),
            "{errors}"
        );
    }
}

#[test]
fn table_without_fields_exports_every_path() {
    let export = |options: &[&str]| {
        lines(
            &run(
                &[&["table", "--format", "jsonl", "-"], options].concat(),
                PRODUCTS.as_bytes(),
            )
            .1,
        )
    };
    let rows = export(&[]);
    assert_eq!(rows[0]["g:shipping/g:region[]"], json!([null, "MA"]));
    assert_eq!(rows[1]["g:gtin"], "0012345678905");
    let path_count = run(&["fields", "--format", "jsonl", "-"], PRODUCTS.as_bytes())
        .1
        .lines()
        .count();
    assert_eq!(rows[1].as_object().unwrap().len(), path_count);
    assert_eq!(
        export(&["--rows", "g:shipping"])[1]["g:shipping/g:region"],
        "MA"
    );
}

#[test]
fn lists_that_padding_would_make_huge_are_refused() {
    let children: String = (0..1000)
        .map(|index| format!("<e{index}>x</e{index}>"))
        .collect();
    let input = common::rss(&format!(
        "<item><a>{children}</a>{}</item>",
        "<a/>".repeat(3000)
    ));
    let (status, output, errors) = run(&["table", "-"], input.as_bytes());
    assert!(
        status == 1 && output.is_empty() && errors.contains("--rows"),
        "{errors}"
    );
    assert_eq!(
        run(
            &["table", "-", "--rows", "a", "--limit", "2"],
            input.as_bytes()
        )
        .1
        .lines()
        .count(),
        3
    );
}

#[test]
fn files_pipes_and_gzip_give_the_same_table_on_any_number_of_threads() {
    let directory = tempfile::tempdir().unwrap();
    let feed = generate::feed(Shape::WordPress, ENGLISH, 3 << 20);
    let compressed = compress(&feed);
    let plain_path = directory.path().join("export.xml");
    let gzip_path = directory.path().join("export.xml.gz");
    std::fs::write(&plain_path, &feed).unwrap();
    std::fs::write(&gzip_path, &compressed).unwrap();
    let expected = run(&["table", "-j1", plain_path.to_str().unwrap()], b"");
    assert!(expected.0 == 0 && expected.1.len() > 1 << 20);
    for jobs in ["-j1", "-j2"] {
        assert!(run(&["table", jobs, gzip_path.to_str().unwrap()], b"") == expected);
        assert!(run(&["table", jobs, "-"], feed.as_bytes()) == expected);
        assert!(run(&["table", jobs, "-"], &compressed) == expected);
    }
}

#[test]
fn a_download_is_fetched_once_for_both_passes() {
    let is_first_request = std::sync::atomic::AtomicBool::new(true);
    let server = common::server::Server::start(move |exchange| {
        match is_first_request.swap(false, std::sync::atomic::Ordering::Relaxed) {
            true => exchange.reply(200, &[], common::rss("<item><link>a</link></item>")),
            false => exchange.reply(404, &[], ""),
        }
    });
    let second_input = common::rss("<item><title>B</title></item>");
    let (status, output, _) = run(
        &["table", &server.url("/feed"), "-"],
        second_input.as_bytes(),
    );
    assert_eq!(
        (status, output),
        (0, format!("title,link\n,{}\nB,\n", server.url("/a")))
    );
}

#[test]
fn data_loss_and_read_errors_survive_the_second_pass() {
    let truncated = PRODUCTS.replace("</channel></rss>", "");
    let compressed = compress(PRODUCTS);
    for command in ["fields", "table"] {
        let (status, output, _) = run(&[command, "-"], truncated.as_bytes());
        assert!(status == 3 && output.contains("0012345678905"));
        let without_checksum = &compressed[..compressed.len() - 8];
        assert_ne!(run(&[command, "-"], without_checksum).0, 0);
    }
}

#[test]
fn parquet_has_typed_fields_and_text_extensions() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("products.parquet");
    let fields = "published,offset,g:gtin,g:shipping/g:region[]";
    let arguments = [
        "table",
        "-",
        "--fields",
        fields,
        "--out",
        path.to_str().unwrap(),
    ];
    assert_eq!(run(&arguments, PRODUCTS.as_bytes()).0, 0);
    let reader = SerializedFileReader::new(std::fs::File::open(path).unwrap()).unwrap();
    let rows: Vec<_> = reader
        .get_row_iter(None)
        .unwrap()
        .map(Result::unwrap)
        .collect();
    assert_eq!(
        rows[0].get_timestamp_micros(0).unwrap(),
        1_717_488_000_000_000
    );
    assert_eq!(
        rows[0].get_ulong(1).unwrap(),
        PRODUCTS.find("<item>").unwrap() as u64
    );
    assert_eq!(rows[1].get_string(2).unwrap(), "0012345678905");
    assert_eq!(
        rows[0].get_list(3).unwrap().elements(),
        [Field::Null, Field::Str("MA".into())]
    );
    assert_eq!(rows[1].get_list(3).unwrap().elements(), []);
}

#[test]
fn the_output_file_is_replaced_only_by_a_complete_table() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("table.csv");
    let out = path.to_str().unwrap();
    std::fs::write(&path, "old").unwrap();
    let oversized = common::rss(&format!(
        "<item/><item><title>{}</title></item>",
        "x".repeat(5000)
    ));
    let export = |inputs: &[&str]| {
        let arguments = [
            "table",
            "--fields",
            "id",
            "--max-record-bytes",
            "4K",
            "--out",
            out,
        ];
        let status = run(&[&arguments, inputs].concat(), oversized.as_bytes()).0;
        (status, std::fs::read_to_string(&path).unwrap())
    };
    assert_eq!(export(&["-"]), (1, "old".into()));
    assert_eq!(export(&[out]), (2, "old".into()));
    assert_eq!(
        export(&["missing.xml", "feeds/products.xml"]),
        (1, "id\nR-10\nA-5\nB-1\n".into())
    );
    assert_eq!(std::fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[test]
fn convert_selects_items() {
    let cases: [(&[&str], &[&str]); 3] = [
        (&["--where", "g:price>10"], &["Anchor"]),
        (&["--limit", "1"], &["Rope"]),
        (&["--limit", "0"], &[]),
    ];
    for (options, titles) in cases {
        let arguments = [&["convert", "--to", "atom", "-"], options].concat();
        let (status, output, _) = run(&arguments, PRODUCTS.as_bytes());
        assert_eq!(status, 0);
        assert_eq!(common::titles(&feedpull::parse(output).unwrap()), titles);
    }
}
