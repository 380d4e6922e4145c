//! A valid feed is valid in every format that it is converted to.

#![cfg(all(feature = "write", feature = "validate"))]

use crate::common;
#[allow(dead_code, reason = "the example's `main` is not called")]
#[path = "../../examples/podcast_publisher.rs"]
mod podcast_publisher;

use std::collections::HashSet;
use std::path::PathBuf;

use feedpull::validate::{Finding, Profile, Rule, check, check_with};
use feedpull::write::{Target, to_string};
use feedpull::{Feed, Item, Options, parse};

fn get_errors(bytes: &[u8]) -> Vec<Finding> {
    let mut findings = check(bytes).unwrap();
    findings.retain(Finding::is_error);
    findings
}

/// Whether the source makes `error` unavoidable. `docs/writing.md` lists these cases.
fn is_unavoidable(feed: &Feed, error: &Finding) -> bool {
    let keys: HashSet<_> = feed.items.iter().map(Item::key).collect();
    error.rule == Rule::DuplicateId && keys.len() < feed.items.len()
}

/// Asserts that each of `inputs` is valid in every format, and returns how many have an unavoidable error.
fn assert_valid_after_conversion(inputs: &[(String, Vec<u8>)]) -> usize {
    let mut failures = Vec::new();
    let mut exception_count = 0;
    for (name, bytes) in inputs {
        let feed = parse(bytes).unwrap();
        let mut has_exception = false;
        for target in [Target::Rss, Target::Atom, Target::Json] {
            let errors = get_errors(to_string(&feed, target).as_bytes());
            has_exception |= !errors.is_empty();
            let avoidable = errors.iter().find(|error| !is_unavoidable(&feed, error));
            failures.extend(avoidable.map(|error| {
                format!(
                    "{name} as {target}: {:?} {} {}",
                    error.rule, error.path, error.message
                )
            }));
        }
        exception_count += usize::from(has_exception);
    }
    assert!(
        failures.is_empty(),
        "{} failures\n{}",
        failures.len(),
        failures.join("\n")
    );
    println!(
        "{} valid feeds, {exception_count} with an unavoidable error",
        inputs.len()
    );
    exception_count
}

#[test]
fn the_corpus_stays_valid() {
    let exports = common::cases("exports").into_iter().map(|(_, bytes)| bytes);
    let inputs = common::corpus().into_iter().chain(exports).enumerate();
    let valid = inputs.filter(|(_, bytes)| {
        check(bytes).is_ok_and(|findings| !findings.iter().any(Finding::is_error))
    });
    let valid: Vec<_> = valid
        .map(|(index, bytes)| (format!("feed {index}"), bytes))
        .collect();
    assert!(valid.len() >= 3);
    assert_valid_after_conversion(&valid);
}

/// `FEEDPULL_VALIDATOR_CASES` names a directory of the W3C Feed Validator's test files, with its verdicts in `cases.jsonl`.
#[test]
#[ignore = "needs FEEDPULL_VALIDATOR_CASES"]
fn the_w3c_validators_valid_cases_stay_valid() {
    let directory = PathBuf::from(std::env::var_os("FEEDPULL_VALIDATOR_CASES").unwrap());
    let mut inputs = Vec::new();
    for line in std::fs::read_to_string(directory.join("cases.jsonl"))
        .unwrap()
        .lines()
    {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let name = case["file"].as_str().unwrap();
        let bytes = std::fs::read(directory.join(name)).unwrap();
        if case["errors"].as_array().unwrap().is_empty() && get_errors(&bytes).is_empty() {
            inputs.push((name.to_owned(), bytes));
        }
    }
    assert!(assert_valid_after_conversion(&inputs) * 20 < inputs.len());
}

#[test]
fn the_examples_podcast_passes_the_podcast_profile() {
    let mut output = Vec::new();
    podcast_publisher::write_podcast(&mut output).unwrap();
    let findings = check_with(&output, Options::default(), Some(Profile::Podcast)).unwrap();
    assert!(
        findings.is_empty(),
        "{findings:#?}\n{}",
        String::from_utf8_lossy(&output)
    );
}
