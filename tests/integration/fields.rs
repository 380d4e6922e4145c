//! Field paths, `Item::extract`, and reading only some fields.

use crate::common;

use feedpull::{Item, Options, Timestamp};
use serde::Deserialize;
use serde_json::Value;

fn item(inner: &str) -> Item {
    feedpull::parse(format!("<rss xmlns:g='urn:g'><item>{inner}</item></rss>"))
        .unwrap()
        .items
        .remove(0)
}

/// The path of each value in a record's JSON, with the value.
fn leaves(value: &Value, path: &str, out: &mut Vec<(String, Value)>) {
    match value {
        Value::Array(values) => values.iter().for_each(|value| leaves(value, path, out)),
        Value::Object(members) => members
            .iter()
            .filter(|(name, _)| !["extensions", "prefixes"].contains(&name.as_str()))
            .for_each(|(name, value)| {
                leaves(value, format!("{path}/{name}").trim_start_matches('/'), out)
            }),
        leaf => out.push((path.to_owned(), leaf.clone())),
    }
}

#[test]
fn every_member_of_the_json_is_a_path_and_reads_the_same_alone() {
    let mut compared = 0;
    for input in common::corpus()
        .into_iter()
        .chain(common::cases("values").into_iter().map(|(_, bytes)| bytes))
    {
        let Ok(feed) = feedpull::parse(&input) else {
            continue;
        };
        let mut paths = vec!["key".to_owned()];
        for item in feed.items.iter().take(3) {
            let mut all = Vec::new();
            leaves(&serde_json::to_value(item).unwrap(), "", &mut all);
            for (path, _) in &all {
                let expected: Vec<_> = all
                    .iter()
                    .filter(|(other, _)| other == path)
                    .map(|(_, value)| value)
                    .collect();
                let found = serde_json::to_value(item.fields(path)).unwrap();
                assert!(
                    expected
                        .iter()
                        .all(|value| found.as_array().unwrap().contains(value)),
                    "{path}: {found}"
                );
            }
            paths.extend(all.into_iter().map(|(path, _)| path));
            paths.extend(
                item.extensions
                    .iter()
                    .map(|element| element.name().to_owned()),
            );
        }
        paths.sort();
        paths.dedup();
        for path in paths {
            let lean = feedpull::parse_with(&input, Options::new().only_fields([&path]))
                .unwrap()
                .items;
            let [lean, whole] = [&lean, &feed.items]
                .map(|items| Vec::from_iter(items.iter().map(|item| item.fields(&path))));
            assert_eq!(lean, whole, "{path} in {}", String::from_utf8_lossy(&input));
            compared += 1;
        }
    }
    assert!(compared > 500);
}

#[derive(Debug, Deserialize, PartialEq)]
struct Product<'a> {
    title: &'a str,
    published: Option<Timestamp>,
    #[serde(rename = "g:quantity")]
    quantity: u32,
    #[serde(rename = "g:ship/g:price")]
    shipping: Vec<f64>,
    #[serde(rename = "g:sale", default)]
    is_on_sale: bool,
}

#[test]
fn extract_fills_a_struct_and_names_the_path_that_does_not_fit() {
    let ships = "<g:ship><g:price>4.5</g:price></g:ship><g:ship><g:price>9</g:price></g:ship>";
    let full = item(&format!(
        "<title>Rope</title><pubDate>2024-06-04</pubDate><g:quantity> 3 </g:quantity>{ships}"
    ));
    let published = feedpull::parse_date("2024-06-04");
    assert_eq!(
        full.extract(),
        Ok(Product {
            title: "Rope",
            published,
            quantity: 3,
            shipping: vec![4.5, 9.0],
            is_on_sale: false
        })
    );
    for inner in [
        "<title>Rope</title>",
        "<title>Rope</title><g:quantity>few</g:quantity>",
    ] {
        assert!(
            item(inner)
                .extract::<Product<'_>>()
                .unwrap_err()
                .to_string()
                .contains("g:quantity")
        );
    }
}
