//! The date reader never panics, and what it reads it can read again from either standard form.

#![no_main]

#[path = "../../tests/common/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|text: &str| properties::a_date_reads_back(text));
