//! The candidates of a `srcset` attribute (HTML, section 4.8.4.3.10).

/// Each URL with its descriptor, which may be empty.
pub fn candidates(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == ',');
        let (url, rest) = text.split_at(
            text.bytes()
                .take_while(|byte| !byte.is_ascii_whitespace())
                .count(),
        );
        // A URL may hold commas, but not end with one.
        let (descriptor, rest) = if url.ends_with(',') {
            ("", rest)
        } else {
            rest.split_once(',').unwrap_or((rest, ""))
        };
        text = rest;
        (!url.is_empty()).then(|| (url.trim_end_matches(','), descriptor.trim()))
    })
    .filter(|(_, descriptor)| {
        descriptor
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b".wxh ".contains(&byte))
    })
}

#[test]
fn a_url_may_hold_commas() {
    let found: Vec<_> = candidates("a,b.png 2x,c.png, d.png 640w , e.png (x").collect();
    assert_eq!(found, [("a,b.png", "2x"), ("c.png", ""), ("d.png", "640w")]);
}
