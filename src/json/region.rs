//! Finds where a malformed object ends: by its brackets if those are intact, and otherwise by the next item or feed.

use crate::input::{Interrupt, View, is_whitespace};

/// Keys that an item has, and the objects inside it seldom do.
const ITEM_KEYS: &[&str] = &[
    "date_published",
    "date_modified",
    "summary",
    "external_url",
    "banner_image",
    "attachments",
    "authors",
    "author",
    "tags",
];
/// Keys that a feed has, and an item does not.
pub const FEED_KEYS: &[&str] = &["version", "items", "home_page_url", "feed_url"];
/// How far into an object its keys are searched.
const MAX_KEY_SEARCH_BYTES: usize = 2048;
/// How deep a value may nest. What reads extensions recurses once for each level.
pub const MAX_VALUE_DEPTH: usize = 127;

/// An object that ends a recovery region, with its index.
#[derive(Clone, Copy)]
pub enum Boundary {
    Item(usize),
    Document(usize),
}

impl Boundary {
    pub fn index(self) -> usize {
        let (Self::Item(index) | Self::Document(index)) = self;
        index
    }
}

/// Returns the first item or feed that begins at or after `start`. `first_key` is the key that items usually begin with.
pub fn find_boundary(
    view: View<'_>,
    start: usize,
    first_key: Option<&str>,
) -> Result<Option<Boundary>, Interrupt> {
    // The index of the latest object, if it is an element of an array inside an item.
    let mut list_element = None;
    for distance in memchr::memchr_iter(b'{', &view.bytes()[start..]) {
        let index = start + distance;
        if begins_document(view, index)? {
            return Ok(Some(Boundary::Document(index)));
        }
        let continues_list =
            list_element.is_some_and(|previous| is_next_element(view, previous, index));
        if !continues_list && begins_item(view, index, first_key)? {
            return Ok(Some(Boundary::Item(index)));
        }
        let begins_list = view.bytes()[..index].trim_ascii_end().ends_with(b"[");
        list_element = (continues_list || begins_list).then_some(index);
    }
    view.require_final_or_limit(None)
}

/// Whether the object at `index` directly follows the one at `previous`, and has no body and no other keys than that.
fn is_next_element(view: View<'_>, previous: usize, index: usize) -> bool {
    let previous_members = get_leading_members(view, previous).0;
    let separator = &view.bytes()[previous + 1 + previous_members.len()..index];
    separator
        .strip_prefix(b"}")
        .is_some_and(|rest| rest.trim_ascii() == b",")
        && find_keys(get_leading_members(view, index).0).all(|key| {
            !key.starts_with("content_") && find_keys(previous_members).any(|other| other == key)
        })
}

/// Whether the object that `view` begins with is in an array that ends an item, so that it is no item itself.
pub fn is_in_nested_array(view: View<'_>) -> Result<bool, Interrupt> {
    const MAX_SEARCHED_BYTES: usize = 256;
    let view = view.truncate(MAX_SEARCHED_BYTES);
    let Some(bracket) = memchr::memchr2(b'[', b']', view.bytes()) else {
        return view.require_final_or_limit(false);
    };
    let mut following = view.bytes()[bracket..]
        .iter()
        .filter(|byte| !is_whitespace(**byte));
    for expected in [&b"]"[..], b"}", b",]"] {
        match following.next() {
            Some(byte) if expected.contains(byte) => {}
            Some(_) => return Ok(false),
            None => return view.require_final_or_limit(false),
        }
    }
    Ok(true)
}

/// Whether the `{` at `index` begins a feed: it has JSON Feed's version, or two keys that only a feed has, and no key that shows it to be an item.
pub fn begins_document(view: View<'_>, index: usize) -> Result<bool, Interrupt> {
    let (members, is_complete) = get_leading_members(view, index);
    if !is_complete {
        view.require_final_or_limit(())?;
    }
    let is_item_key = |(position, key): (usize, &str)| {
        matches!(
            (position, key),
            (0, "id") | (_, "content_html" | "content_text")
        )
    };
    if find_keys(members).enumerate().any(is_item_key) {
        return Ok(false);
    }
    let feed_keys = || find_keys(members).filter(|key| FEED_KEYS.contains(key));
    if feed_keys().any(|key| key == "version")
        && memchr::memmem::find(members, b"jsonfeed.org").is_some()
    {
        return Ok(true);
    }
    let is_member_value = view.bytes()[..index].trim_ascii_end().ends_with(b":");
    let has_key = |expected: &str| find_keys(members).any(|key| key == expected);
    let is_closed = view.bytes().get(index + 1 + members.len()) == Some(&b'}');
    let may_have_items = has_key("items") || !is_closed;
    Ok(!is_member_value && may_have_items && feed_keys().count() >= 2 && !has_key("id"))
}

/// Whether the `{` at `index` begins an item, to judge by its keys and by what it follows.
pub fn begins_item(
    view: View<'_>,
    index: usize,
    first_key: Option<&str>,
) -> Result<bool, Interrupt> {
    let (members, is_complete) = get_leading_members(view, index);
    let before = view.bytes()[..index].trim_ascii_end();
    let previous_byte = before.last().filter(|_| !ends_with_numeric_key(before));
    let mut has_id = false;
    for (position, key) in find_keys(members).enumerate() {
        match key {
            "content_html" | "content_text" => return Ok(true),
            "name" | "mime_type" => return Ok(false),
            _ if ITEM_KEYS.contains(&key) && previous_byte != Some(&b':') => return Ok(true),
            _ => has_id |= key == "id" || position == 0 && Some(key) == first_key,
        }
    }
    if !is_complete {
        view.require_final_or_limit(())?;
    }
    Ok(has_id && !matches!(previous_byte, Some(b':' | b'[')))
}

/// Returns the text from the `{` at `index` up to the next brace, and whether more input cannot lengthen it.
fn get_leading_members<'a>(view: View<'a>, index: usize) -> (&'a [u8], bool) {
    let search_end = index + MAX_KEY_SEARCH_BYTES;
    let searched = &view.bytes()[index + 1..search_end.min(view.len())];
    match memchr::memchr2(b'{', b'}', searched) {
        Some(length) => (&searched[..length], true),
        None => (searched, search_end <= view.len()),
    }
}

/// Returns the index after the object that `view` begins with, if its quotes and brackets are intact.
/// The second result is how far it was read.
pub fn find_intact_end(view: View<'_>) -> Result<(Option<usize>, usize), Interrupt> {
    let bytes = view.bytes();
    let mut closing_brackets = Vec::new();
    let mut previous_byte = b':';
    let mut index = 0;
    while let Some(&byte) = bytes.get(index) {
        index += 1;
        let expects_key = closing_brackets.last() == Some(&b'}') && previous_byte != b':';
        match byte {
            _ if is_whitespace(byte) => continue,
            b'{' | b'[' if expects_key || closing_brackets.len() > MAX_VALUE_DEPTH => {
                return Ok((None, index));
            }
            b'{' => closing_brackets.push(b'}'),
            b'[' => closing_brackets.push(b']'),
            b'}' | b']' if closing_brackets.pop() != Some(byte) => return Ok((None, index)),
            b'}' if closing_brackets.is_empty() => return Ok((Some(index), index)),
            b'"' => {
                let Some(length) = measure_string(&bytes[index..]) else {
                    break;
                };
                index += length;
                // After an unescaped quote, strings and the text between them have changed roles.
                match view.peek_after_whitespace(index) {
                    Some(b':' | b',' | b'}' | b']') => {}
                    Some(b'"') if is_whitespace(bytes[index]) => {}
                    Some(_) => return Ok((None, index)),
                    None => break,
                }
            }
            _ => {}
        }
        previous_byte = byte;
    }
    view.require_final_or_limit((None, bytes.len()))
}

/// Returns the length of a string with its closing quote. `bytes` begins after its opening quote.
fn measure_string(bytes: &[u8]) -> Option<usize> {
    let mut index = 0;
    loop {
        index += memchr::memchr2(b'"', b'\\', bytes.get(index..)?)?;
        if bytes[index] == b'"' {
            return Some(index + 1);
        }
        index += 2;
    }
}

/// PHP writes an array with gaps as an object whose keys are numbers.
pub fn ends_with_numeric_key(bytes: &[u8]) -> bool {
    let key = bytes
        .strip_suffix(b":")
        .and_then(|key| key.trim_ascii_end().strip_suffix(b"\""))
        .unwrap_or_default();
    let digit_count = key
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    digit_count > 0 && key[..key.len() - digit_count].ends_with(b"\"")
}

/// Returns the range of the first `"items": [` in `text`. Its first quote may be missing.
pub fn find_items_array(text: &str) -> Option<std::ops::Range<usize>> {
    const KEY_END: &str = "items\"";
    memchr::memmem::find_iter(text.as_bytes(), KEY_END).find_map(|index| {
        let before = &text[..index];
        let value = text[index + KEY_END.len()..]
            .trim_ascii_start()
            .strip_prefix(':')?;
        let elements = value.trim_ascii_start().strip_prefix('[')?;
        let is_whole_word =
            !before.ends_with(|character: char| character.is_alphanumeric() || character == '_');
        is_whole_word.then(|| before.trim_suffix('"').len()..text.len() - elements.len())
    })
}

/// Returns the words that are written as `"word":`. Inside a string, the quotes would be escaped.
pub fn find_keys(bytes: &[u8]) -> impl Iterator<Item = &str> {
    memchr::memchr_iter(b':', bytes).filter_map(|colon| {
        let quoted = bytes[..colon].trim_ascii_end().strip_suffix(b"\"")?;
        let length = quoted
            .iter()
            .rev()
            .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
            .count();
        let (before, word) = quoted.split_at(quoted.len() - length);
        before
            .ends_with(b"\"")
            .then(|| std::str::from_utf8(word).ok())?
    })
}
