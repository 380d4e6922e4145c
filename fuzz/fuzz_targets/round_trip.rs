//! Whatever is read can be written in each format, and reads back the same.

#![no_main]

#[path = "../../tests/common/round_trip.rs"]
mod round_trip;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(feed) = feedpull::parse(input) {
        round_trip::check(&feed);
    }
});
