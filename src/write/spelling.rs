//! Encodes values as the formats require, and so that they are read back unchanged.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::fmt::Write;
use std::ops::Range;

use super::scan::{ByteSet, define_byte_sets};
use crate::model::Person;
use crate::value::{clean, html, is_forbidden_in_xml, url};

/// A name, category or RSS title. Readers clean those, so one that cleaning would change is escaped once more.
#[inline]
pub fn escape_short_value(text: &str) -> Cow<'_, str> {
    if Cleanable::occurs_in(text) {
        escape_if_cleaned(text)
    } else {
        text.into()
    }
}

define_byte_sets! {
    /// Cleaning changes only text that has a tag or a reference.
    Cleanable = [(b';', b'<')];
    /// What escaping or cleaning may change.
    NotPlainText = [(0, 0x1F), (b'&', b'&'), (b';', b'<'), (b'>', b'>'), (0xEF, 0xEF)];
    /// What encoding, escaping or cleaning may change in a URL.
    NotPlainUrl = [(b'{', b'&'), (b';', b'<'), (b'>', b'>'), (b'[', b'^'), (b'`', b'`')];
    /// What a URI allows nowhere, or only in its host.
    NotUri = [(0x7F, b' '), (b'"', b'"'), (b'<', b'<'), (b'>', b'>'), (b'[', b'^'), (b'`', b'`'), (b'{', b'}')];
}

/// Whether `text` is written as it is, as the content of any element.
#[inline(always)]
pub fn is_plain_text(text: &str) -> bool {
    !NotPlainText::occurs_in(text)
}

/// Whether `url` is written as it is.
#[inline(always)]
pub fn is_plain_url(url: &str) -> bool {
    !NotPlainUrl::occurs_in(url)
}

fn escape_if_cleaned(text: &str) -> Cow<'_, str> {
    // Escaping drops forbidden characters, which can join the two halves of a reference.
    let written = text.replace(is_forbidden_in_xml, "");
    if clean::short(written.trim()) == written.trim() {
        text.into()
    } else {
        html::escape(text)
    }
}

/// Returns `url` as an IRI, which Atom requires.
#[inline]
pub fn to_iri(url: &str) -> Cow<'_, str> {
    encode_url(url, true)
}

/// Returns `url` as a URI, which RSS requires (RFC 3987, section 3.1).
#[inline]
pub fn to_uri(url: &str) -> Cow<'_, str> {
    encode_url(url, false)
}

/// Percent-encodes what RFC 3986 does not allow where it stands, such as a bracket outside the host or a lone `%`.
fn encode_url(url: &str, allows_unicode: bool) -> Cow<'_, str> {
    if is_plain_url(url) {
        return url.into();
    }
    let mut has_fragment = false;
    let is_legal = |offset: usize| match url.as_bytes()[offset] {
        b'%' => is_percent_encoding(url, offset),
        _ => !std::mem::replace(&mut has_fragment, true),
    };
    if !NotUri::occurs_in(url) && memchr::memchr2_iter(b'%', b'#', url.as_bytes()).all(is_legal) {
        return url.into();
    }
    encode_characters(url, allows_unicode)
}

/// Whether the `%` at `offset` is followed by two hexadecimal digits.
fn is_percent_encoding(url: &str, offset: usize) -> bool {
    let digits = url.as_bytes()[offset + 1..].first_chunk::<2>();
    digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
}

fn encode_characters(url: &str, allows_unicode: bool) -> Cow<'_, str> {
    let url = url.trim();
    let ip_literal = LazyCell::new(|| find_ip_literal(url));
    let mut has_fragment = false;
    let mut out = String::new();
    let mut copied = 0;
    let suspects = url
        .bytes()
        .enumerate()
        .filter(|(_, byte)| NotPlainUrl::contains(*byte));
    for (offset, c) in
        suspects.filter_map(|(offset, _)| Some((offset, url.get(offset..)?.chars().next()?)))
    {
        let is_legal = match c {
            '%' => is_percent_encoding(url, offset),
            '[' | ']' => ip_literal.contains(&offset),
            '#' => !std::mem::replace(&mut has_fragment, true),
            _ => !url::is_outside_iri(c) && (c.is_ascii() || allows_unicode && is_ucschar(c)),
        };
        if !is_legal {
            out.push_str(&url[copied..offset]);
            percent_encode(c, &mut out);
            copied = offset + c.len_utf8();
        }
    }
    if copied == 0 {
        url.into()
    } else {
        (out + &url[copied..]).into()
    }
}

/// Returns the byte range of a bracketed host, which is empty if `url` has none.
fn find_ip_literal(url: &str) -> Range<usize> {
    let Some(start) = url.find("//").map(|offset| offset + 2) else {
        return 0..0;
    };
    let authority = url[start..].split(['/', '?', '#']).next().unwrap_or("");
    let host_offset = authority.rfind('@').map_or(0, |offset| offset + 1);
    match authority[host_offset..]
        .strip_prefix('[')
        .and_then(|host| host.find(']'))
    {
        Some(length) => start + host_offset..start + host_offset + length + 2,
        None => 0..0,
    }
}

/// The `ucschar` production of RFC 3987, section 2.2.
fn is_ucschar(c: char) -> bool {
    matches!(c, '\u{A0}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFEF}')
        || matches!(c, '\u{10000}'..='\u{DFFFF}' | '\u{E1000}'..='\u{EFFFF}')
            && u32::from(c) & 0xFFFE != 0xFFFE
}

fn percent_encode(c: char, out: &mut String) {
    c.encode_utf8(&mut [0; 4])
        .bytes()
        .for_each(|byte| _ = write!(out, "%{byte:02X}"));
}

/// Atom's ids and schemes must be IRIs. Any other name is put inside one, after `urn:feedpull:` and its `kind`.
pub fn to_identifier_iri<'a>(name: &'a str, kind: &str) -> Cow<'a, str> {
    if oxiri::Iri::parse(name).is_ok() {
        return name.into();
    }
    let encoded = to_iri(name);
    if url::is_iri(name) && oxiri::Iri::parse(&*encoded).is_ok() {
        return encoded;
    }
    let is_uuid = name.len() == 36
        && name.bytes().enumerate().all(|(index, b)| {
            if matches!(index, 8 | 13 | 18 | 23) {
                b == b'-'
            } else {
                b.is_ascii_hexdigit()
            }
        });
    let mut iri = if is_uuid {
        "urn:uuid:".to_owned()
    } else {
        format!("urn:feedpull:{kind}:")
    };
    for c in name.chars() {
        if c.is_ascii_alphanumeric() || "-._~:/@".contains(c) {
            iri.push(c)
        } else {
            percent_encode(c, &mut iri)
        }
    }
    iri.into()
}

/// A person as RSS writes one: `address (Name)`.
pub fn format_person(person: &Person) -> Option<Cow<'_, str>> {
    match (&person.email, &person.name) {
        (Some(email), Some(name)) => Some(
            escape_short_value(&format!("{email} ({name})"))
                .into_owned()
                .into(),
        ),
        (email, name) => email
            .as_deref()
            .or(name.as_deref())
            .or(person.uri.as_deref())
            .map(escape_short_value),
    }
}
