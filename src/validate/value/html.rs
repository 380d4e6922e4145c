//! Finds HTML in plain text, and unsafe or unresolvable constructs in HTML. Each check stops at its first result.

use super::violation::{Verdict, reject_range};
use crate::validate::rule::Rule;
use crate::value::is_one_of;
use crate::value::reference::{self, Reference};
use crate::value::url::has_scheme;

const UNSAFE_ELEMENTS: &[&str] = &["script", "embed", "object", "applet", "meta", "frameset"];
pub const EXPECTED_SAFE_HTML: &str =
    "no script, embedded object or event handler, since consumers remove them";

/// Whether the consumer can resolve a relative URL.
#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    Known,
    Missing,
}

/// Only end tags, `<br>` and complete references count, so that `Vec<T>` and `AT&T` are plain text.
pub fn check_plain_text(text: &str) -> Verdict {
    for index in memchr::memchr2_iter(b'<', b'&', text.as_bytes()) {
        let rest = &text[index..];
        let length = match rest.as_bytes() {
            [b'&', ..] => measure_reference(rest),
            [b'<', b'/', name @ ..] => {
                let name_length = count_letters_and_digits(name);
                (name_length > 0 && name.get(name_length) == Some(&b'>')).then_some(name_length + 3)
            }
            _ => ["<br>", "<br/>", "<br />"]
                .iter()
                .find(|tag| rest.starts_with(**tag))
                .map(|tag| tag.len()),
        };
        if let Some(length) = length {
            let expected = "plain text, since consumers do not interpret HTML here";
            return reject_range(index..index + length, Rule::HtmlInText, expected);
        }
    }
    Ok(())
}

fn measure_reference(text: &str) -> Option<usize> {
    let (reference, length) = reference::read(text)?;
    let is_defined = match reference {
        Reference::Named(name) => reference::html_entity(name).is_some(),
        _ => true,
    };
    is_defined.then_some(length)
}

fn count_letters_and_digits(bytes: &[u8]) -> usize {
    let is_alphanumeric = |byte: &&u8| byte.is_ascii_alphanumeric();
    bytes.iter().take_while(is_alphanumeric).count()
}

/// Looks only at each `<` and `=`, which is several times faster than tokenizing.
pub fn check_html(html: &str, base: Base) -> Verdict {
    let bytes = html.as_bytes();
    // The start tag that is not known to have ended. It has no `>` before this index.
    let mut open_tag_index = None;
    for index in memchr::memchr2_iter(b'<', b'=', bytes) {
        if bytes[index] == b'<' {
            let rest = &bytes[index + 1..];
            let name = &html[index + 1..][..count_letters_and_digits(rest)];
            if is_unsafe_element(name) {
                let range = index..index + 1 + name.len();
                return reject_range(range, Rule::UnsafeHtml, EXPECTED_SAFE_HTML);
            }
            open_tag_index = (!name.is_empty()).then_some(index);
            continue;
        }
        let Some(tag_index) = open_tag_index else {
            continue;
        };
        let verdict = check_attribute(html, index, base);
        if verdict.is_err() {
            if memchr::memchr(b'>', &bytes[tag_index..index]).is_none() {
                return verdict;
            }
            open_tag_index = None;
        }
    }
    Ok(())
}

/// Checks what would be an attribute if the `=` at `equals_index` is in a tag.
#[inline]
fn check_attribute(html: &str, equals_index: usize, base: Base) -> Verdict {
    let before = &html.as_bytes()[..equals_index];
    let Some(space_index) = before.iter().rposition(|byte| !byte.is_ascii_alphabetic()) else {
        return Ok(());
    };
    if !before[space_index].is_ascii_whitespace() {
        return Ok(());
    }
    let name = &html[space_index + 1..equals_index];
    if is_event_handler(name) {
        let range = space_index + 1..equals_index + 1;
        return reject_range(range, Rule::UnsafeHtml, EXPECTED_SAFE_HTML);
    } else if base == Base::Known || !matches!(name, "href" | "src") {
        return Ok(());
    }
    let value = &html[equals_index + 1..];
    let url = value
        .strip_prefix(['"', '\''])
        .unwrap_or(value)
        .trim_ascii_start();
    if url.starts_with("http") || url.starts_with('#') || has_scheme(url) {
        return Ok(());
    }
    const MAX_QUOTED_BYTES: usize = 80;
    let quoted = &url[..url.floor_char_boundary(MAX_QUOTED_BYTES)];
    let url_length = quoted.find(['"', '\'', '>', ' ']).unwrap_or(quoted.len());
    let start = html.len() - url.len();
    if url_length == 0 {
        return Ok(());
    }
    let expected = "an absolute URL, since RSS defines no base URL";
    reject_range(start..start + url_length, Rule::RelativeUrl, expected)
}

#[inline]
pub fn is_unsafe_element(name: &str) -> bool {
    name.len() >= 4 && is_one_of(name, UNSAFE_ELEMENTS)
}

#[inline]
pub fn is_event_handler(name: &str) -> bool {
    matches!(name.as_bytes(), [b'o' | b'O', b'n' | b'N', _, _, _, ..])
}
