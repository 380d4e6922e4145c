//! The little HTML that the core needs, with no tree: escaping, and cutting a fragment into tags and text.

use std::borrow::Cow;

use quick_xml::events::attributes::Attributes;
use quick_xml::parser::{ElementParser, Parser};

use super::is_one_of;
use super::reference::decode_html;

/// The elements that HTML never closes.
pub const VOID: &[&str] = &[
    "br", "img", "hr", "area", "base", "col", "embed", "input", "link", "meta", "param", "source",
    "track", "wbr",
];

pub fn escape(text: &str) -> Cow<'_, str> {
    html_escape::encode_text(text)
}

pub enum Piece<'a> {
    /// Its references are not decoded.
    Text(&'a str),
    Tag(Tag<'a>),
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub name: &'a str,
    written: &'a str,
}

impl Tag<'_> {
    pub fn is_end_tag(self) -> bool {
        self.written.starts_with("</")
    }

    /// The decoded value of the attribute `name`, unless it is empty.
    pub fn attribute(self, name: &str) -> Option<String> {
        let inside = self.written.strip_suffix('>')?;
        let mut attributes = Attributes::html(inside.trim_suffix(" /"), 1 + self.name.len());
        let found = attributes
            .with_checks(false)
            .flatten()
            .find(|own| own.key.0.eq_ignore_ascii_case(name))?;
        let mut value = String::new();
        decode_html(&found.value, &mut value);
        super::nonempty(value)
    }
}

/// The tags and text of a fragment, without its comments, scripts and style sheets.
pub fn pieces(html: &str) -> impl Iterator<Item = Piece<'_>> {
    // No tag ends after the last `>`, and knowing that keeps a run of `<a` linear.
    let (mut rest, tail) = (
        html,
        html.len() - memchr::memrchr(b'>', html.as_bytes()).map_or(0, |at| at + 1),
    );
    std::iter::from_fn(move || {
        loop {
            let begins_markup = |at: &usize| match rest.as_bytes()[at + 1..] {
                [b'!', b'-', b'-', ..] => true,
                [b'/', first, ..] | [first, ..] => first.is_ascii_alphabetic(),
                [] => false,
            };
            let tags = &rest.as_bytes()[..rest.len().saturating_sub(tail)];
            let at = memchr::memchr_iter(b'<', tags)
                .find(begins_markup)
                .unwrap_or(rest.len());
            if at > 0 || rest.is_empty() {
                let text;
                (text, rest) = rest.split_at(at);
                return (!text.is_empty()).then_some(Piece::Text(text));
            } else if let Some(comment) = rest.strip_prefix("<!--") {
                rest = comment.split_once("-->").map_or("", |(_, after)| after);
                continue;
            }
            let tag = Tag {
                name: tag_name(rest),
                written: &rest[..tag_length(rest).unwrap_or(rest.len())],
            };
            rest = &rest[tag.written.len()..];
            if is_one_of(tag.name, &["script", "style"])
                && !tag.is_end_tag()
                && !tag.written.ends_with("/>")
            {
                let end_tag = rest
                    .match_indices("</")
                    .find(|(at, _)| tag_name(&rest[*at..]).eq_ignore_ascii_case(tag.name));
                rest = end_tag.map_or("", |(at, _)| &rest[at..]);
            }
            return Some(Piece::Tag(tag));
        }
    })
}

/// The name in the tag at the start of `html`.
pub fn tag_name(html: &str) -> &str {
    let name = html[1..].trim_prefix('/');
    &name[..name
        .bytes()
        .take_while(|byte| !byte.is_ascii_whitespace() && !matches!(byte, b'/' | b'>' | b'<'))
        .count()]
}

/// A tag whose quotes do not balance before the next `<` ends at its first `>`.
pub fn tag_length(html: &str) -> Option<usize> {
    let (bytes, first) = (html.as_bytes(), memchr::memchr(b'>', html.as_bytes())?);
    // A short tag with no attributes has no quotes to follow.
    if first < 16 && !bytes[..first].contains(&b'=') {
        return Some(first + 1);
    }
    let bound = memchr::memchr(b'<', &bytes[1..]).map_or(html.len(), |at| at + 1);
    Some(
        ElementParser::Outside
            .feed(&bytes[..bound])
            .unwrap_or(first)
            + 1,
    )
}
