//! Field paths: their syntax, their values beside roxmltree's, rows, summaries and nested extraction.

use crate::common;

use std::fmt::Write;

use common::pick;
use fastrand::Rng;
use feedpull::path::{FieldPath, FieldSummary, PathSet};
use feedpull::{Item, Options};
use roxmltree::Node;
use serde::Deserialize;
use serde_json::{Value, json};

const MERCHANT: &str = feedpull::ns::GOOGLE_MERCHANT;

fn parse_item(content: &str) -> Item {
    let document = format!("<rss xmlns:g='{MERCHANT}'><item>{content}</item></rss>");
    feedpull::parse(document).unwrap().items.remove(0)
}

fn evaluate(item: &Item, path: &str) -> Value {
    serde_json::to_value(path.parse::<FieldPath>().unwrap().evaluate(item)).unwrap()
}

fn collect_rows(item: &Item, rows: &str, columns: &[&str]) -> Value {
    let columns: Vec<FieldPath> = columns.iter().map(|path| path.parse().unwrap()).collect();
    let mut values = Vec::new();
    let rows: FieldPath = rows.parse().unwrap();
    rows.for_each_row(item, &columns, |cells| {
        serde_json::to_value(cells).map(|row| values.push(row))
    })
    .unwrap();
    values.into()
}

#[test]
fn invalid_paths_are_errors() {
    let too_long = ["a"; 65].join("/");
    let paths = [
        "",
        "*",
        "a/*",
        "/a",
        "a/",
        "a//b",
        "a b",
        "a[0]",
        "a[",
        "a[b=c",
        "a[b='c]",
        "a[]/b",
        "a[][]",
        "@",
        "a/@b/c",
        "a/@b[c=d]",
        "..",
        "a/.",
        "a[b[c=d]=e]",
        "a,b",
        "count(a)",
        &too_long,
    ];
    for path in paths {
        assert!(path.parse::<FieldPath>().is_err(), "{path}");
    }
}

#[test]
fn paths_select_fields_computed_values_and_elements() {
    let item = parse_item(
        r#"<guid isPermaLink="false">7</guid><description>&lt;b>Rope&lt;/b></description><pubDate>2024-06-04</pubDate>
        <category domain="tag" nicename="a">A</category><category>B</category>
        <key id="1">X-1</key><date>soon</date><m k="a, 'b']">1</m><m k="c">2</m>"#,
    );
    let cases = [
        ("key", json!("7")),
        ("extensions/key", json!("X-1")),
        ("key/@id", json!("1")),
        ("date", json!("2024-06-04T00:00:00Z")),
        ("extensions/date", json!("soon")),
        ("text", json!("Rope")),
        ("fingerprint", json!(item.fingerprint())),
        ("categories/scheme[]", json!(["tag", null])),
        ("categories[scheme=tag]/term[]", json!(["A"])),
        ("category[@nicename=a]", json!("A")),
        ("guid", json!(null)),
        ("key/@ID", json!("1")),
        ("m[@k='a, ''b'']']", json!("1")),
        ("m[ @k = \"c\" ]", json!("2")),
        ("m[.=2]/@k", json!("c")),
        ("m[@k=c][.=1]", json!(null)),
        ("absent/b[]", json!([])),
    ];
    for (path, expected) in cases {
        assert_eq!(evaluate(&item, path), expected, "{path}");
    }
    let hides = |path: &str| path.parse::<FieldPath>().unwrap().hides_element(&item);
    assert_eq!(
        ["key", "date", "id", "m"].map(hides),
        [true, true, false, false]
    );
}

#[test]
fn columns_refer_to_the_row_and_its_ancestors() {
    let item =
        parse_item("<title>T</title><a n='1'><b>x</b><b>y</b></a><a n='2'/><a n='3'><b>z</b></a>");
    assert_eq!(
        collect_rows(&item, "a/b", &["title", "a/@n", "a/b", "a[@n=3]/b"]),
        json!([
            ["T", "1", "x", null],
            ["T", "1", "y", null],
            ["T", "3", "z", "z"]
        ])
    );
    assert_eq!(
        collect_rows(&item, "a[@n=3]", &["a/b[]", "a[@n=1]/b[]"]),
        json!([[["z"], ["x", "y"]]])
    );
}

/// A step of a generated path: a qualified name, and a predicate's attribute or child with its value.
#[derive(Clone, Copy)]
struct Step {
    name: &'static str,
    predicate: Option<(&'static str, &'static str)>,
}

/// `g:` is declared as `ns0:` too, and `x:` is an unknown namespace.
const NAMES: &[&str] = &["a", "b", "g:a", "g:b", "ns0:a", "x:a"];
const TEXTS: &[&str] = &["1", "2", "a & b", ""];

fn generate_elements(random: &mut Rng, depth: usize, out: &mut String) {
    for _ in 0..random.usize(1..7 - depth) {
        let name = pick(random, NAMES);
        write!(out, "<{name}").unwrap();
        for attribute in ["k", "x:k"] {
            if random.bool() {
                let value = pick(random, TEXTS).replace('&', "&amp;");
                write!(out, " {attribute}='{value}'").unwrap();
            }
        }
        out.push('>');
        let text = pick(random, TEXTS);
        match random.u8(..4) {
            0 | 1 if depth < 2 => generate_elements(random, depth + 1, out),
            2 => write!(out, "<![CDATA[{text}]]>").unwrap(),
            _ => write!(out, " {} ", text.replace('&', "&#38;")).unwrap(),
        }
        writeln!(out, "</{name}>").unwrap();
    }
}

fn generate_document(random: &mut Rng) -> String {
    let mut document =
        format!("<rss xmlns:g='{MERCHANT}' xmlns:ns0='{MERCHANT}' xmlns:x='urn:x'><item>");
    generate_elements(random, 0, &mut document);
    document + "</item></rss>"
}

fn generate_step(random: &mut Rng) -> Step {
    let operand = pick(random, &["@k", "@x:k", "a", "g:a"]);
    Step {
        name: pick(random, NAMES),
        predicate: (random.u8(..4) == 0).then(|| (operand, pick(random, TEXTS))),
    }
}

fn format_path(steps: &[Step]) -> String {
    let format_step = |step: &Step| match step.predicate {
        Some((operand, value)) => format!("{}[{operand}='{value}']", step.name),
        None => step.name.to_owned(),
    };
    steps.iter().map(format_step).collect::<Vec<_>>().join("/")
}

/// What a step selects, according to roxmltree.
#[derive(Clone, Copy)]
enum Match<'a> {
    Element(Node<'a, 'a>),
    Attribute(&'a str),
}

impl Match<'_> {
    /// An element with children is JSON, which is compared only as "an object".
    fn to_json(self) -> Value {
        match self {
            Self::Attribute(value) => json!(value),
            Self::Element(node) if node.first_element_child().is_some() => json!({}),
            Self::Element(node) => json!(node.text().unwrap_or("").trim()),
        }
    }
}

fn select_children(parent: Match<'_>, step: Step) -> Vec<Match<'_>> {
    let Match::Element(parent) = parent else {
        return Vec::new();
    };
    if let Some(name) = step.name.strip_prefix('@') {
        let namespace = (name == "x:k").then_some("urn:x");
        let attributes = parent.attributes();
        let named = attributes.filter(|attribute| attribute.namespace() == namespace);
        return named
            .map(|attribute| Match::Attribute(attribute.value()))
            .collect();
    }
    let has_name = |node: &Node<'_, '_>| {
        let start_tag = &node.document().input_text()[node.range().start + 1..];
        match step.name.strip_prefix("g:") {
            Some(local_name) => node.has_tag_name((MERCHANT, local_name)),
            None => start_tag.split([' ', '>']).next() == Some(step.name),
        }
    };
    let satisfies_predicate = |element: &Match<'_>| {
        step.predicate.is_none_or(|(name, value)| {
            let predicate = None;
            let operands = select_children(*element, Step { name, predicate });
            operands.iter().any(|operand| operand.to_json() == value)
        })
    };
    let elements = parent.children().filter(Node::is_element).filter(has_name);
    elements
        .map(Match::Element)
        .filter(satisfies_predicate)
        .collect()
}

fn compute_first(item: Match<'_>, steps: &[Step]) -> Value {
    let take_first = |parent, step: &Step| select_children(parent, *step).first().copied();
    let found = steps.iter().try_fold(item, take_first);
    found.map_or(Value::Null, Match::to_json)
}

/// A chain of left outer joins, from the elements of the first step.
fn compute_list(item: Match<'_>, steps: &[Step]) -> Value {
    let mut entries: Vec<_> = select_children(item, steps[0])
        .into_iter()
        .map(Some)
        .collect();
    for step in &steps[1..] {
        let mut joined = Vec::new();
        for entry in entries {
            let children = entry.map_or(Vec::new(), |parent| select_children(parent, *step));
            joined.extend(children.is_empty().then_some(None));
            joined.extend(children.into_iter().map(Some));
        }
        entries = joined;
    }
    let to_json = |entry: Option<Match<'_>>| entry.map_or(Value::Null, Match::to_json);
    entries.into_iter().map(to_json).collect()
}

fn erase_objects(value: Value) -> Value {
    match value {
        Value::Object(_) => json!({}),
        Value::Array(entries) => entries.into_iter().map(erase_objects).collect(),
        scalar => scalar,
    }
}

#[test]
fn generated_paths_agree_with_roxmltree_with_and_without_projection() {
    let mut present_count = 0;
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let text = generate_document(random);
        let document = roxmltree::Document::parse(&text).unwrap();
        let reference = Match::Element(document.root_element().first_element_child().unwrap());
        let item = feedpull::parse(&text).unwrap().items.remove(0);
        for _ in 0..30 {
            let mut steps: Vec<Step> = (0..random.usize(1..4))
                .map(|_| generate_step(random))
                .collect();
            if random.u8(..3) == 0 {
                let name = pick(random, &["@k", "@x:k"]);
                steps.push(Step {
                    name,
                    predicate: None,
                });
            }
            let path = format_path(&steps);
            let options = Options::new().only_fields([&path]);
            let projected = feedpull::parse_with(&text, options)
                .unwrap()
                .items
                .remove(0);
            let expected = [
                compute_first(reference, &steps),
                compute_list(reference, &steps),
            ];
            for item in [&item, &projected] {
                let actual = [evaluate(item, &path), evaluate(item, &format!("{path}[]"))];
                assert_eq!(
                    actual.map(erase_objects),
                    expected,
                    "seed {seed}: {path}\n{text}"
                );
            }
            present_count += usize::from(!expected[0].is_null());
        }
    }
    assert!(present_count > 1500, "{present_count}");
}

fn assert_set_matches_single_paths(paths: &[FieldPath], item: &Item) {
    let expected: Vec<_> = paths.iter().map(|path| path.evaluate(item)).collect();
    assert_eq!(
        PathSet::new(paths.to_vec()).evaluate(item),
        expected,
        "{paths:?}"
    );
}

#[test]
fn a_path_set_gives_the_values_of_its_paths() {
    // Enough distinct names make a set look elements up by name.
    let absent_names = [
        "c", "d", "e", "f", "g", "h", "a/c", "a/d", "a/e", "a/f", "a/g", "a/h",
    ];
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let item = feedpull::parse(generate_document(random))
            .unwrap()
            .items
            .remove(0);
        let mut paths: Vec<FieldPath> = Vec::new();
        for _ in 0..random.usize(1..60) {
            let steps: Vec<Step> = (0..random.usize(1..4))
                .map(|_| generate_step(random))
                .collect();
            let suffix = pick(random, &["", "[]", "/@k", "/@k[]"]);
            paths.push((format_path(&steps) + suffix).parse().unwrap());
        }
        assert_set_matches_single_paths(&paths, &item);
        paths.extend(absent_names.map(|name| name.parse().unwrap()));
        assert_set_matches_single_paths(&paths, &item);
    }
}

#[test]
fn summary_columns_hold_every_value_of_generated_documents() {
    for seed in 0..300 {
        let text = generate_document(&mut Rng::with_seed(seed));
        let document = roxmltree::Document::parse(&text).unwrap();
        let mut expected: Vec<&str> = Vec::new();
        for node in document.descendants() {
            expected.extend(node.attributes().map(|attribute| attribute.value()));
            expected.extend(node.text().filter(|_| node.is_text()).map(str::trim));
        }
        expected.retain(|value| !value.is_empty());
        expected.sort_unstable();

        let item = feedpull::parse(&text).unwrap().items.remove(0);
        let mut summary = FieldSummary::new();
        summary.add_item(&item).unwrap();
        let mut actual = Vec::new();
        for statistics in summary.list_paths() {
            let entries = match evaluate(&item, &statistics.to_column(None).to_string()) {
                Value::Array(entries) => entries,
                value => vec![value],
            };
            assert_eq!(
                entries.len() as u64,
                statistics.max_occurrences,
                "seed {seed}"
            );
            actual.extend(entries.iter().filter_map(Value::as_str).map(str::to_owned));
        }
        actual.retain(|value| !value.is_empty());
        actual.sort_unstable();
        assert_eq!(actual, expected, "seed {seed}\n{text}");
    }
}

#[test]
fn summary_paths_of_the_corpus_have_their_counts_with_and_without_projection() {
    let cases = ["values", "exports"].into_iter().flat_map(common::cases);
    let mut path_count = 0;
    for input in common::corpus()
        .into_iter()
        .chain(cases.map(|(_, bytes)| bytes))
    {
        let Ok(feed) = feedpull::parse(&input) else {
            continue;
        };
        let mut summary = FieldSummary::new();
        feed.items
            .iter()
            .for_each(|item| summary.add_item(item).unwrap());
        let mut paths =
            Vec::from(["date", "text", "fingerprint", "source"].map(|path| path.parse().unwrap()));
        for statistics in summary.list_paths() {
            let path = statistics.path.to_string();
            let has_value = |item: &&Item| {
                item.fields(&path)
                    .iter()
                    .any(|value| !value.to_text().is_empty())
            };
            let item_count = feed.items.iter().filter(has_value).count() as u64;
            assert!(
                item_count >= statistics.item_count,
                "{path} in {}",
                String::from_utf8_lossy(&input)
            );
            paths.push(statistics.to_column(None));
        }
        for item in &feed.items {
            assert_set_matches_single_paths(&paths, item);
        }
        for path in paths {
            let options = Options::new().only_fields([FieldPath::to_string(&path)]);
            let projected = feedpull::parse_with(&input, options).unwrap();
            let [actual, expected] = [&projected, &feed]
                .map(|feed| Vec::from_iter(feed.items.iter().map(|item| path.evaluate(item))));
            assert_eq!(
                actual,
                expected,
                "{path} in {}",
                String::from_utf8_lossy(&input)
            );
            path_count += 1;
        }
    }
    assert!(path_count > 1000, "{path_count}");
}

#[test]
fn summary_quotes_json_members_and_refuses_too_many_paths() {
    let feed = r#"{"version":"https://jsonfeed.org/version/1.1","items":[{"id":"1","it's a/b":"x","_m":{"@t":"y"}}]}"#;
    let item = feedpull::parse(feed).unwrap().items.remove(0);
    let mut summary = FieldSummary::new();
    summary.add_item(&item).unwrap();
    let paths = summary.list_paths();
    let paths: Vec<String> = paths.iter().map(|entry| entry.path.to_string()).collect();
    assert_eq!(paths, ["id", "'it''s a/b'", "_m/'@t'"]);
    assert_eq!(evaluate(&item, &paths[1]), "x");

    let add_names = |count: usize| {
        let elements: String = (0..count).map(|index| format!("<e{index}/>")).collect();
        FieldSummary::new().add_item(&parse_item(&elements))
    };
    assert!(add_names(FieldSummary::MAX_PATH_COUNT - 1).is_ok());
    assert!(add_names(FieldSummary::MAX_PATH_COUNT + 1).is_err());
}

#[derive(Debug, Deserialize, PartialEq)]
struct Product<'a> {
    #[serde(rename = "g:shipping", borrow)]
    rates: Vec<Rate<'a>>,
    #[serde(rename = "g:shipping[g:country=US]")]
    us_rate: Rate<'a>,
    #[serde(rename = "g:shipping/g:region[]")]
    aligned_regions: Vec<Option<String>>,
    #[serde(rename = "g:shipping/g:region")]
    present_regions: Vec<String>,
    #[serde(rename = "g:shipping/g:days", default)]
    first_days: u32,
    photo: Option<Photo>,
    weight: Option<u32>,
    #[serde(rename = "g:tax")]
    tax: Option<Photo>,
    enclosures: Vec<feedpull::Enclosure>,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
struct Rate<'a> {
    #[serde(rename = "g:country")]
    country: &'a str,
    #[serde(rename = "g:days")]
    days: Option<u32>,
    #[serde(rename = "g:fee")]
    fees: Vec<Fee>,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
struct Fee {
    #[serde(rename = "@currency")]
    currency: String,
    #[serde(rename = ".")]
    amount: f64,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Photo {
    #[serde(rename = "@url")]
    url: String,
}

const PRODUCT: &str = "<g:shipping><g:country>NO</g:country></g:shipping>
    <g:shipping><g:country>US</g:country><g:region>MA</g:region><g:days>9</g:days><g:fee currency='USD'>1.5</g:fee></g:shipping>
    <photo url='a.png'/><weight nil='true'/><enclosure url='https://example.org/a.mp3' length='7' type='audio/mpeg'/>";

#[test]
fn extract_fills_nested_structs_and_lists() {
    let item = parse_item(PRODUCT);
    let norway_rate = Rate {
        country: "NO",
        days: None,
        fees: Vec::new(),
    };
    let fee = Fee {
        currency: "USD".into(),
        amount: 1.5,
    };
    let us_rate = Rate {
        country: "US",
        days: Some(9),
        fees: vec![fee],
    };
    let expected = Product {
        rates: vec![norway_rate, us_rate.clone()],
        us_rate,
        aligned_regions: vec![None, Some("MA".into())],
        present_regions: vec!["MA".into()],
        first_days: 0,
        photo: Some(Photo {
            url: "a.png".into(),
        }),
        weight: None,
        tax: None,
        enclosures: item.enclosures.clone(),
    };
    assert_eq!(item.extract(), Ok(expected));
}

#[test]
fn extract_errors_name_the_whole_path() {
    let cases = [
        (">1.5<", ">free<", "g:shipping/g:fee"),
        (" currency='USD'", "", "g:shipping/g:fee/@currency"),
        ("<g:country>NO</g:country>", "", "g:shipping/g:country"),
    ];
    for (original, replacement, path) in cases {
        let item = parse_item(&PRODUCT.replace(original, replacement));
        let message = item.extract::<Product<'_>>().unwrap_err().to_string();
        assert!(message.contains(path), "{message}");
    }

    #[derive(Debug, Deserialize)]
    struct InvalidPath {
        #[serde(rename = "*")]
        _anything: Option<String>,
    }
    assert!(parse_item(PRODUCT).extract::<InvalidPath>().is_err());
}
