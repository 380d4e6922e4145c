//! Whatever is inside one JSON Feed item costs no other, and chunking changes nothing in any JSON Feed.

#![no_main]

#[path = "../../tests/common/isolation.rs"]
mod isolation;
#[path = "../../tests/common/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    isolation::in_json(input);
    let feed = [br#"{"version":"1.1","#, input].concat();
    let options =
        feedpull::Options::new().max_record_bytes(if input.len() % 3 == 0 { 200 } else { 1 << 20 });
    properties::chunking_changes_nothing(
        &feed,
        &[1 + input.len() % 5, 1 + input.len() % 89],
        &options,
    );
});
