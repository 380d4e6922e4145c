#![allow(dead_code, reason = "each test file uses some of these")]

#[path = "../../benches/support/generate.rs"]
pub mod generate;
pub mod isolation;
pub mod loss;
#[cfg(feature = "cli")]
pub mod program;
pub mod properties;
#[cfg(all(feature = "write", feature = "json"))]
pub mod round_trip;
pub mod server;
pub mod splitting;

use std::path::PathBuf;

use feedpull::{Feed, WarningKind};

pub fn testdata(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("testdata")
        .join(name)
}

pub fn read(name: &str) -> Vec<u8> {
    std::fs::read(testdata(name)).unwrap()
}

pub fn sample(name: &str) -> Feed {
    feedpull::parse(read(&format!("feeds/{name}"))).unwrap()
}

/// The lines of a set's `cases.jsonl`, each with its file's bytes.
pub fn cases(set: &str) -> Vec<(serde_json::Value, Vec<u8>)> {
    let lines = String::from_utf8(read(&format!("{set}/cases.jsonl"))).unwrap();
    let with_bytes = |case: serde_json::Value| {
        (
            read(&format!("{set}/{}", case["file"].as_str().unwrap())),
            case,
        )
    };
    lines
        .lines()
        .map(|line| with_bytes(serde_json::from_str(line).unwrap()))
        .map(|(bytes, case)| (case, bytes))
        .collect()
}

/// Every sample, fault and fuzz finding, and any real feeds in the directory that `FEEDPULL_FEEDS` names.
pub fn corpus() -> Vec<Vec<u8>> {
    let directories = [testdata("feeds"), testdata("findings")]
        .into_iter()
        .chain(std::env::var_os("FEEDPULL_FEEDS").map(PathBuf::from));
    let files = directories
        .flat_map(|directory| std::fs::read_dir(directory).unwrap())
        .map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    files
        .chain(cases("faults").into_iter().map(|(_, bytes)| bytes))
        .collect()
}

pub fn pick<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// A feed whose channel holds `inner`.
pub fn rss(inner: &str) -> String {
    format!("<rss version=\"2.0\"><channel><title>Notes</title>{inner}</channel></rss>")
}

pub fn titles(feed: &Feed) -> Vec<&str> {
    feed.items
        .iter()
        .map(|item| item.title.as_deref().unwrap_or(""))
        .collect()
}

pub fn kinds(feed: &Feed) -> Vec<WarningKind> {
    feed.warnings.iter().map(|warning| warning.kind).collect()
}
