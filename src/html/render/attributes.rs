//! Locates attribute values in the sanitizer's output.
//!
//! That output needs no HTML parser: `<` and `>` occur only as tag delimiters, and every attribute
//! is written as ` name="value"`, with any `"` in the value escaped.

use std::borrow::Cow;
use std::ops::Range;

/// Iterates over the byte range and the decoded value of `attribute` in each `element`.
pub fn find_values<'a>(
    safe_html: &'a str,
    element: &'a str,
    attribute: &'a str,
) -> impl Iterator<Item = (Range<usize>, Cow<'a, str>)> {
    safe_html.match_indices('<').filter_map(move |(index, _)| {
        let mut rest = safe_html[index + 1..].strip_prefix(element)?;
        loop {
            let (name, after_name) = rest.strip_prefix(' ')?.split_once("=\"")?;
            let (value, after_value) = after_name.split_once('"')?;
            if name == attribute {
                let start = safe_html.len() - after_name.len();
                let decoded = html_escape::decode_html_entities(value);
                return Some((start..start + value.len(), decoded));
            }
            rest = after_value;
        }
    })
}

#[test]
fn values_are_found_only_in_the_named_element_and_attribute() {
    let html = r#"<abbr href="x"><a> href="y"</a><a title=" href=" href="a&amp;b">"#;
    let values: Vec<_> = find_values(html, "a", "href")
        .map(|(range, value)| (&html[range], value))
        .collect();
    assert_eq!(values, [("a&amp;b", "a&b".into())]);
}
