//! The labelled cases in `testdata/`.

#![cfg(all(feature = "serde", feature = "json"))]

use crate::common;

#[cfg(feature = "discover")]
use feedpull::discover::Page;
use feedpull::{Options, parse_date};
use serde_json::{Value, json};

fn look_up(document: &Value, path: &str) -> Value {
    let pointer = format!("/{}", path.trim_end_matches(".#").replace('.', "/"));
    let value = document.pointer(&pointer).cloned().unwrap_or_default();
    if path.ends_with('#') {
        json!(value.as_array().map_or(0, Vec::len))
    } else {
        value
    }
}

fn matches(path: &str, expected: &Value, actual: &Value) -> bool {
    match (
        expected.get("any"),
        expected.get("contains"),
        expected.as_str().zip(actual.as_str()),
    ) {
        (Some(choices), ..) => choices
            .as_array()
            .unwrap()
            .iter()
            .any(|one| matches(path, one, actual)),
        (_, Some(part), _) => actual
            .as_str()
            .is_some_and(|text| text.contains(part.as_str().unwrap())),
        (.., Some((expected, actual)))
            if path.ends_with("published") || path.ends_with("updated") =>
        {
            parse_date(expected) == parse_date(actual)
        }
        _ => expected == actual,
    }
}

#[test]
fn every_fault_and_value_gives_its_expected_records() {
    let cases = [
        common::cases("faults"),
        common::cases("values"),
        common::cases("reports"),
    ]
    .concat();
    assert!(cases.len() >= 110);
    for (case, bytes) in cases {
        let options = case["base"]
            .as_str()
            .into_iter()
            .fold(Options::new(), Options::base);
        let result = feedpull::parse_with(
            &bytes,
            case["charset"]
                .as_str()
                .into_iter()
                .fold(options, Options::charset),
        );
        assert_eq!(result.is_err(), case["error"] == true, "{}", case["file"]);
        let Ok(feed) = result else { continue };
        let document = serde_json::to_value(feed).unwrap();
        for (path, expected) in case["expect"].as_object().unwrap() {
            let actual = look_up(&document, path);
            assert!(
                matches(path, expected, &actual),
                "{}: {path} is {actual}, not {expected}",
                case["file"]
            );
        }
    }
}

#[test]
fn every_date_is_read_or_left_out() {
    for row in
        String::from_utf8([common::read("dates.tsv"), common::read("spellings.tsv")].concat())
            .unwrap()
            .lines()
    {
        let [text, expected, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let expected =
            (expected != "-").then(|| chrono::DateTime::parse_from_rfc3339(expected).unwrap());
        let item = format!(
            "<item><pubDate>{}</pubDate></item>",
            text.replace('&', "&amp;").replace('<', "&lt;")
        );
        assert_eq!(
            feedpull::parse(common::rss(&item)).unwrap().items[0]
                .published
                .map(Into::into),
            expected,
            "{text}"
        );
        common::properties::a_date_reads_back(text);
    }
}

#[cfg(feature = "discover")]
#[test]
fn every_page_gives_its_feeds() {
    for (case, bytes) in common::cases("discover") {
        let found =
            feedpull::discover::feeds(&Page::new(bytes, case["base"].as_str().unwrap()).unwrap());
        let urls: Vec<_> = found.iter().map(|candidate| json!(candidate.url)).collect();
        assert_eq!(
            urls.first().unwrap_or(&Value::Null),
            &case["first"],
            "{}",
            case["file"]
        );
        assert!(
            case["all"]
                .as_array()
                .unwrap()
                .iter()
                .all(|url| urls.contains(url)),
            "{}: {urls:?}",
            case["file"]
        );
        assert!(
            !case["none"]
                .as_array()
                .unwrap()
                .iter()
                .any(|url| urls.contains(url)),
            "{}: {urls:?}",
            case["file"]
        );
        assert!(
            case["first_title"]
                .as_str()
                .is_none_or(|title| found[0].title.as_deref() == Some(title)),
            "{}",
            case["file"]
        );
    }
}

#[cfg(feature = "scrape")]
#[test]
fn every_contents_page_gives_its_chapters_with_or_without_a_selector() {
    for (case, bytes) in ["chapters", "contents"].into_iter().flat_map(common::cases) {
        let page = Page::new(bytes, case["base"].as_str().unwrap()).unwrap();
        for selector in [None, case["selector"].as_str()] {
            let found = feedpull::scrape::chapters(&page, selector).unwrap();
            let summary = json!([found.len(), found[0].url, found[found.len() - 1].url]);
            assert_eq!(
                summary,
                json!([case["count"], case["first"], case["last"]]),
                "{} {selector:?}",
                case["file"]
            );
        }
    }
}
