//! Validation never panics, does not depend on chunk sizes, and accepts only well-formed input.

#![no_main]

use std::io::Read;

use feedpull::Options;
use feedpull::validate::{Finding, Profile, Validator, check_with};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let profile = [None, Some(Profile::Podcast), Some(Profile::Merchant)][bytes.len() % 3];
    let whole = check_with(bytes, Options::new(), profile);
    let (first_half, second_half) = bytes.split_at(bytes.len() / 2);
    let chunked: Result<Vec<_>, _> =
        Validator::with_options(first_half.chain(second_half), Options::new(), profile).collect();
    assert_eq!(whole.as_ref().ok(), chunked.as_ref().ok());
    let Ok(findings) = whole else {
        return;
    };
    for finding in &findings {
        assert!(finding.line > 0 && finding.path.starts_with('/'));
        assert!(!finding.path.contains(char::is_control));
        assert!(!finding.message.contains(char::is_control));
    }
    if !findings.iter().any(Finding::is_error) {
        let feed = feedpull::parse(bytes).expect("a valid feed parses");
        assert!(!feed.warnings.iter().any(feedpull::Warning::is_data_loss));
    }
});
