//! Parsing never panics, with the usual limits or with tight ones, and neither do the typed views.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = feedpull::parse_with(
        input,
        feedpull::Options::new()
            .max_record_bytes(200)
            .max_depth(5)
            .max_entity_bytes(50),
    );
    for item in feedpull::parse(input)
        .map(|feed| feed.items)
        .unwrap_or_default()
    {
        let _ = (
            item.key(),
            item.media().contents(),
            item.itunes().duration(),
            item.podcast().values(),
            item.geo().geometry(),
        );
    }
});
