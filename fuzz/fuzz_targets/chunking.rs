//! Chunking changes nothing. The input's length picks the chunk sizes and the options, and whether it is stretched.

#![no_main]

use feedpull::Options;

#[path = "../../tests/common/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let options = match input.len() % 5 {
        0 => Options::new().max_record_bytes(300).max_depth(6),
        1 => Options::new().strict(true),
        _ => Options::new(),
    };
    if input.len() % 7 == 0 {
        properties::chunking_changes_nothing(
            &properties::stretched(input),
            &[500 + input.len(), 9000],
            &options,
        );
    } else {
        properties::chunking_changes_nothing(
            input,
            &[1 + input.len() % 3, 1 + input.len() % 97],
            &options,
        );
    }
});
