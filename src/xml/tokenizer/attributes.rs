//! The attributes of a tag: quick-xml parses them, and what it rejects is read as it was meant.

use quick_xml::events::attributes::Attributes;

use crate::input::is_whitespace;

const QUOTES: [char; 11] = ['"', '\'', '“', '”', '„', '″', '‘', '’', '′', '«', '»'];

pub fn are_attributes_well_formed(text: &str) -> bool {
    parse_attributes(text, |_, _| {})
}

/// Passes each name and value to `on_attribute`, as slices of `text`. Returns whether all are well-formed.
#[inline(always)]
pub fn parse_attributes(text: &str, mut on_attribute: impl FnMut(&str, &str)) -> bool {
    let mut attributes = Attributes::new(text, 0);
    // quick-xml's own check for duplicates is quadratic on hostile input.
    attributes.with_checks(false);
    let mut index = 0;
    // quick-xml does not require the whitespace that must come before a name.
    while let Some([first, rest @ ..]) = text.as_bytes().get(index..) {
        if !is_whitespace(*first) {
            return false;
        }
        if rest.is_empty() {
            break;
        }
        let attribute = match attributes.next() {
            Some(Ok(attribute)) => attribute,
            Some(Err(_)) => return false,
            None => break,
        };
        let value = &*attribute.value;
        on_attribute(attribute.key.0, value);
        index = value.as_ptr().addr() - text.as_ptr().addr() + value.len() + 1;
    }
    true
}

/// As [`parse_attributes`], for attributes whose quotes, equals signs or spaces may be wrong or missing.
#[cold]
pub fn parse_attributes_leniently(text: &str, mut on_attribute: impl FnMut(&str, &str)) {
    let is_separator = |character: char| {
        character.is_whitespace() || character == '=' || QUOTES.contains(&character)
    };
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_separator);
        let (name, after_name) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
        if name.is_empty() {
            return;
        }
        let (value, after_value) = match after_name.trim_start().strip_prefix('=') {
            Some(value) => split_value(value.trim_start()),
            None if after_name.starts_with(QUOTES) => split_value(after_name),
            None => after_name.split_at(0),
        };
        on_attribute(name, value);
        rest = after_value;
    }
}

/// Returns the value that `text` begins with, and the text after it. A quoted value runs to the
/// next attribute, so a missing or an inner quote loses nothing.
fn split_value(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix(QUOTES);
    let body = quoted.unwrap_or(text);
    let ends_value = |&(index, character): &(usize, char)| {
        let (before, after) = body.split_at(index);
        match quoted {
            Some(_) => {
                (character.is_whitespace() || before.ends_with(QUOTES))
                    && is_attribute_boundary(before, after)
            }
            None => character.is_whitespace(),
        }
    };
    let end = body
        .char_indices()
        .find(ends_value)
        .map_or(body.len(), |(index, _)| index);
    (body[..end].trim_end().trim_suffix(QUOTES), &body[end..])
}

/// Whether one attribute ends with `before` and another begins with `after`.
fn is_attribute_boundary(before: &str, after: &str) -> bool {
    let next = after.trim_prefix(char::is_whitespace);
    let after_name = next.trim_start_matches(|character: char| {
        character.is_ascii_alphanumeric() || "-_:".contains(character)
    });
    let has_name = after_name.len() < next.len();
    match after_name
        .trim_prefix(' ')
        .strip_prefix('=')
        .filter(|_| has_name)
    {
        Some(value) => value.starts_with(QUOTES) || before.ends_with(QUOTES),
        None => before.ends_with(QUOTES) && after_name.is_empty() && next.len() < after.len(),
    }
}

#[test]
fn wrong_quotes_lose_no_value() {
    for text in [
        "url=“a b” n=1",
        "url=\"a b n=\"1\"",
        "url='a b\" n='1",
        "url='a b'n='1'",
        "url\"a b\" n = 1\"",
    ] {
        let mut pairs = Vec::new();
        parse_attributes_leniently(text, |name, value| pairs.push(format!("{name}={value}")));
        assert_eq!(pairs, ["url=a b", "n=1"], "{text}");
    }
}
