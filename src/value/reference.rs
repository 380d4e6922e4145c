//! Character and entity references, as XML and HTML write them.

/// What follows an `&`.
#[derive(Debug, PartialEq)]
pub enum Reference<'a> {
    /// One of XML's five names, or the number of a character that XML allows.
    Char(char),
    /// A number that was meant as this character: a windows-1252 code, or a UTF-16 pair.
    Misnumbered(char),
    /// A number that names no character XML allows, and what to put in its place.
    Forbidden(&'static str),
    Named(&'a str),
}

/// Reads the reference at the start of `text`, which begins with `&`, and returns its length.
pub fn read(text: &str) -> Option<(Reference<'_>, usize)> {
    match read_char(text.as_bytes()) {
        Some((c, length)) => Some((Reference::Char(c), length)),
        None if text[1..].starts_with('#') => numeric(text.as_bytes()),
        None => named(text),
    }
}

/// As [`read`], for only a [`Reference::Char`].
#[inline(always)]
pub fn read_char(bytes: &[u8]) -> Option<(char, usize)> {
    match bytes {
        [_, name @ (b'l' | b'g'), b't', b';', ..] => {
            Some((if *name == b'l' { '<' } else { '>' }, 4))
        }
        [_, b'q', b'u', b'o', b't', b';', ..] => Some(('"', 6)),
        [_, b'a', b'm', b'p', b';', ..] => Some(('&', 5)),
        [_, b'a', b'p', b'o', b's', b';', ..] => Some(('\'', 6)),
        [_, b'#', next, ..] if *next != b'X' => numeric(bytes).and_then(|(reference, length)| {
            if let Reference::Char(c) = reference {
                Some((c, length))
            } else {
                None
            }
        }),
        _ => None,
    }
}

fn named(text: &str) -> Option<(Reference<'_>, usize)> {
    let in_name =
        |b: &u8| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-' | b'.' | b':' | 0x80..);
    let end = 1 + text.bytes().skip(1).take_while(in_name).count();
    (end > 1 && text.as_bytes().get(end) == Some(&b';'))
        .then(|| (Reference::Named(&text[1..end]), end + 1))
}

fn numeric(bytes: &[u8]) -> Option<(Reference<'static>, usize)> {
    let (code, length) = number(bytes)?;
    let reference = match code {
        0x0B | 0x0C => Reference::Forbidden(" "),
        0x00..=0x08 | 0x0E..=0x1F | 0xFFFE | 0xFFFF => Reference::Forbidden(""),
        0x80..=0x9F => {
            let byte = [code as u8];
            let meant = encoding_rs::WINDOWS_1252
                .decode_without_bom_handling(&byte)
                .0
                .chars()
                .next()?;
            if u32::from(meant) == code {
                Reference::Char(meant)
            } else {
                Reference::Misnumbered(meant)
            }
        }
        0xD800..=0xDBFF => match number(&bytes[length..]) {
            Some((low @ 0xDC00..=0xDFFF, more)) => {
                let joined = char::from_u32(0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00))?;
                return Some((Reference::Misnumbered(joined), length + more));
            }
            _ => Reference::Forbidden("\u{FFFD}"),
        },
        _ => char::from_u32(code).map_or(Reference::Forbidden("\u{FFFD}"), Reference::Char),
    };
    Some((reference, length))
}

fn number(bytes: &[u8]) -> Option<(u32, usize)> {
    let (radix, start) = match bytes {
        [b'&', b'#', b'x' | b'X', ..] => (16, 3),
        [b'&', b'#', ..] => (10, 2),
        _ => return None,
    };
    let (mut code, mut end) = (0u32, start);
    while let Some(digit) = char::from(*bytes.get(end)?).to_digit(radix) {
        code = code.saturating_mul(radix).saturating_add(digit);
        end += 1;
    }
    (end > start && bytes[end] == b';').then_some((code, end + 1))
}

/// The text of an HTML entity such as `eacute`.
pub fn html_entity(name: &str) -> Option<&'static str> {
    let table = &html_escape::NAMED_ENTITIES;
    table
        .binary_search_by(|(other, _)| (*other).cmp(name.as_bytes()))
        .ok()
        .map(|index| table[index].1)
}

/// Appends `text` with its HTML references decoded. Anything else after an `&` stays.
pub fn decode_html(text: &str, out: &mut String) {
    let mut rest = text;
    while let Some(at) = memchr::memchr(b'&', rest.as_bytes()) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let (reference, length) = read(rest).unwrap_or((Reference::Char('&'), 1));
        match reference {
            Reference::Char(c) | Reference::Misnumbered(c) => out.push(c),
            Reference::Forbidden(replacement) => out.push_str(replacement),
            Reference::Named(name) => out.push_str(html_entity(name).unwrap_or(&rest[..length])),
        }
        rest = &rest[length..];
    }
    out.push_str(rest);
}

#[test]
fn html_references_are_decoded_once() {
    let mut out = String::new();
    decode_html(
        "&amp;lt; &eacute; &#146; &#xD83D;&#xDE00; &#8; &copy=2 &nope; &#99999999999;",
        &mut out,
    );
    assert_eq!(out, "&lt; é ’ 😀  &copy=2 &nope; \u{FFFD}");
}
