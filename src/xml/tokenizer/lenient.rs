//! What a `<` was meant to begin, when XML has no such token. What is not markup is text.

use quick_xml::parser::{ElementParser, Parser};

use super::attributes::are_attributes_well_formed;
use super::scan::{find_name_end, is_name_start};
use super::strict::Tokenizer;
use super::token::{CDATA_START, SectionKind, Tag, TagKind, TagSyntax, Token};
use crate::input::{Interrupt, View, is_whitespace};

/// How far after a `<` in an attribute value the tag may end.
const MAX_TAG_OVERRUN_BYTES: usize = 1024;
const MAX_CDATA_START_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub enum LenientToken {
    Tag(Tag),
    /// The start delimiter of a section, which may or may not end.
    SectionStart(SectionKind),
    /// A misspelt `<![CDATA[`.
    MalformedCdataStart {
        end: usize,
    },
    /// A `<` that begins nothing.
    Text,
    /// A tag that the end of the input cuts short.
    Truncated,
}

impl Tokenizer {
    /// As [`read_token`](Self::read_token), for any `<`. It does not search for the end of a section.
    #[inline]
    pub fn read_lenient_token(
        &mut self,
        view: View<'_>,
        start: usize,
    ) -> Result<LenientToken, Interrupt> {
        let rest = &view.bytes()[start..];
        if let Some(kind) = SectionKind::detect(rest) {
            return Ok(LenientToken::SectionStart(kind));
        }
        if let Some(Token::Tag(tag)) = self.read_token(view, start)? {
            return Ok(LenientToken::Tag(tag));
        }
        match rest.get(1) {
            Some(first) if is_name_start(*first) => read_malformed_start_tag(view, start),
            Some(b'/') => read_malformed_end_tag(view, start),
            Some(b'!' | b'[') => read_malformed_cdata_start(view, start),
            Some(_) => Ok(LenientToken::Text),
            None => Ok(LenientToken::Truncated),
        }
    }
}

/// A tag with an unbalanced quote ends at its first `>`, and one with no `>` ends at the next `<`.
#[cold]
fn read_malformed_start_tag(view: View<'_>, start: usize) -> Result<LenientToken, Interrupt> {
    let bytes = view.bytes();
    let name_end = find_name_end(bytes, start + 1);
    match bytes[name_end..] {
        [] | [b'/'] => return view.require_final(LenientToken::Truncated),
        [next, ..] if is_whitespace(next) || next == b'<' => {}
        _ => return Ok(LenientToken::Text),
    }
    let build_token = |content_end: usize, end: usize| {
        let (kind, attributes_end) = match bytes[content_end - 1] {
            b'/' => (TagKind::Empty, content_end - 1),
            _ => (TagKind::Start, content_end),
        };
        Ok(LenientToken::Tag(Tag::new(
            kind,
            TagSyntax::Malformed,
            start..end,
            start + 1..name_end,
            attributes_end,
        )))
    };
    let Some(distance) = memchr::memchr2(b'<', b'>', &bytes[name_end..]) else {
        return view.require_final(LenientToken::Truncated);
    };
    let bracket = name_end + distance;
    if bytes[bracket] == b'>' {
        return build_token(bracket, bracket + 1);
    }
    if let Some(last) = find_end_after_bracket_in_value(view, name_end, bracket)? {
        return build_token(last, last + 1);
    }
    let Some(&after_bracket) = bytes.get(bracket + 1) else {
        return view.require_final(LenientToken::Truncated);
    };
    // In `a <b and c</title>` there is no tag at all.
    let attributes = bytes[name_end..bracket].trim_ascii_end();
    let is_tag = match attributes {
        [] => is_name_start(after_bracket) || after_bracket == b'!',
        _ => attributes
            .array_windows()
            .any(|pair| matches!(pair, b"=\"" | b"='")),
    };
    if is_tag {
        build_token(name_end + attributes.len(), bracket)
    } else {
        Ok(LenientToken::Text)
    }
}

/// Returns the index of the `>` of a tag whose only error is the `<` at `bracket`, inside a value.
fn find_end_after_bracket_in_value(
    view: View<'_>,
    name_end: usize,
    bracket: usize,
) -> Result<Option<usize>, Interrupt> {
    let bytes = view.bytes();
    let mut parser = ElementParser::Outside;
    parser.feed(&bytes[name_end..bracket]);
    if parser == ElementParser::Outside {
        return Ok(None);
    }
    let overrun = &bytes[bracket..bytes.len().min(bracket + MAX_TAG_OVERRUN_BYTES)];
    let length = match parser.feed(overrun) {
        Some(length) => length,
        None if overrun.len() < MAX_TAG_OVERRUN_BYTES => return view.require_final_or_limit(None),
        None => return Ok(None),
    };
    // A value may quote a pair of tags. An end tag with no start tag in the value is the document's own.
    let mut depth = 0;
    let closes_outer_element = memchr::memchr_iter(b'<', &overrun[..length]).any(|index| {
        depth += if overrun[index + 1] == b'/' { -1 } else { 1 };
        depth < 0
    });
    let attributes = view.text()[name_end..bracket + length].trim_end_matches('/');
    Ok(
        (!closes_outer_element && are_attributes_well_formed(attributes))
            .then_some(bracket + length),
    )
}

#[cold]
fn read_malformed_end_tag(view: View<'_>, start: usize) -> Result<LenientToken, Interrupt> {
    let bytes = view.bytes();
    let name_start = view.skip_whitespace(start + "</".len());
    match bytes.get(name_start) {
        Some(first) if is_name_start(*first) => {}
        Some(_) => return Ok(LenientToken::Text),
        None => return view.require_final(LenientToken::Truncated),
    }
    let name_end = find_name_end(bytes, name_start);
    let end =
        match memchr::memchr2(b'<', b'>', &bytes[name_end..]).map(|distance| name_end + distance) {
            Some(bracket) if bytes[bracket] == b'>' => bracket + 1,
            Some(_) => name_end,
            None => return view.require_final(LenientToken::Truncated),
        };
    Ok(LenientToken::Tag(Tag::new(
        TagKind::End,
        TagSyntax::Malformed,
        start..end,
        name_start..name_end,
        name_end,
    )))
}

#[cold]
fn read_malformed_cdata_start(view: View<'_>, start: usize) -> Result<LenientToken, Interrupt> {
    let rest = &view.bytes()[start..];
    if rest.len() < MAX_CDATA_START_BYTES {
        view.require_final_or_limit(())?;
        if CDATA_START.as_bytes().starts_with(rest) || rest == b"<!-" {
            return Ok(LenientToken::Truncated);
        }
    }
    Ok(match measure_cdata_start(rest) {
        Some(length) => LenientToken::MalformedCdataStart {
            end: start + length,
        },
        None => LenientToken::Text,
    })
}

/// Returns the length of the `<![CDATA[` that `bytes` begins with, which may be misspelt or lack a bracket.
pub fn measure_cdata_start(bytes: &[u8]) -> Option<usize> {
    if !matches!(bytes.get(1), Some(b'!' | b'[')) {
        return None;
    }
    let bytes = &bytes[..bytes.len().min(MAX_CDATA_START_BYTES)];
    let skip = |start: usize, matches: fn(&u8) -> bool| {
        start
            + bytes[start..]
                .iter()
                .take_while(|byte| matches(byte))
                .count()
    };
    let word_start = skip(1, |byte| matches!(byte, b'!' | b'[' | b' '));
    let word_end = skip(word_start, u8::is_ascii_alphabetic);
    let bracket = skip(word_end, |byte| *byte == b' ');
    let keyword_end = word_start + "CDATA".len();
    let has_keyword = bytes
        .get(word_start..keyword_end)
        .is_some_and(|word| word.eq_ignore_ascii_case(b"CDATA"));
    if bytes.get(bracket) == Some(&b'[') && (has_keyword || bytes.starts_with(b"<![")) {
        Some(bracket + 1)
    } else {
        has_keyword.then_some(keyword_end)
    }
}
