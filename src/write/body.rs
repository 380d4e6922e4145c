//! Converts a summary, content or description between plain text and HTML.

use std::borrow::Cow;

use quick_xml::events::attributes::Attributes;

use crate::model::{Channel, TextType};
use crate::value::html::{self, Piece};
use crate::value::{is_one_of, plain, reference, url};

const URL_ATTRIBUTES: &[&str] = &[
    "href",
    "src",
    "poster",
    "cite",
    "data",
    "action",
    "background",
    "longdesc",
];

/// Returns `text` as HTML. In plain text, an empty line separates paragraphs and any other line end is a break.
pub fn to_html(text: &str, text_type: TextType) -> Cow<'_, str> {
    if text_type == TextType::Html {
        return text.into();
    } else if !text.trim().contains('\n') {
        return html::escape(text);
    }
    let mut out = String::with_capacity(text.len() + 64);
    let mut separator = "<p>";
    for line in text.trim().lines() {
        if line.trim().is_empty() {
            separator = "</p>\n<p>";
        } else {
            out.push_str(separator);
            out.push_str(&html::escape(line));
            separator = "<br>\n";
        }
    }
    out.push_str("</p>");
    out.into()
}

pub fn to_plain_text(text: &str, text_type: TextType) -> Cow<'_, str> {
    match text_type {
        TextType::Html => plain::of_html(text).into(),
        TextType::Text => text.into(),
    }
}

/// Returns the description of `channel` and its type. One from RSS is plain text unless it holds HTML.
pub fn get_description(channel: &Channel) -> Option<(Cow<'_, str>, TextType)> {
    let text = channel.description.as_deref()?;
    let text_type = channel.description_type.unwrap_or_default();
    if text_type == TextType::Html && channel.format.is_rss() && !contains_html(text) {
        return Some((plain::decoded(text), TextType::Text));
    }
    Some((text.into(), text_type))
}

/// Returns the text of the RSS `description` of `channel`, which is plain text unless it needs to be HTML.
pub fn to_rss_description(channel: &Channel) -> Option<Cow<'_, str>> {
    let text = channel.description.as_deref()?;
    let plain_text = match channel.description_type.unwrap_or_default() {
        TextType::Html if channel.format.is_rss() || text.contains('<') => {
            return Some(text.into());
        }
        TextType::Html => plain::decoded(text),
        TextType::Text => text.into(),
    };
    let is_ambiguous = contains_html(&plain_text) || plain::decoded(&plain_text) != plain_text;
    Some(match is_ambiguous {
        true => html::escape(&plain_text).into_owned().into(),
        false => plain_text,
    })
}

/// A single start tag inside a sentence, as in `Use the <b> tag`, is not HTML.
fn contains_html(text: &str) -> bool {
    let is_markup = |offset: usize| {
        let tag = &text[offset..];
        let name = html::tag_name(tag);
        let has_attribute =
            || html::tag_length(tag).is_some_and(|length| tag[..length].contains('='));
        offset == 0
            || tag.starts_with("</")
            || tag.starts_with("<!--")
            || is_one_of(name, &["br", "hr"])
            || has_attribute()
    };
    let tags = &text.as_bytes()[..text.rfind('>').unwrap_or(0)];
    // Each tag is inspected up to the next `<`, so that the time is linear.
    let mut offsets = memchr::memchr_iter(b'<', tags).peekable();
    let mut is_any_markup = false;
    while let Some(offset) = offsets.next().filter(|_| !is_any_markup) {
        let end = offsets.peek().copied().unwrap_or(text.len());
        is_any_markup = (text[offset..end].contains('>') || text[offset..].starts_with("<!--"))
            && is_markup(offset);
    }
    is_any_markup && plain::has_markup(text)
}

/// Resolves the relative URLs in the attributes of `markup` against `base`. A bare fragment stays as it is.
pub fn resolve_urls<'a>(markup: &'a str, base: &str) -> Cow<'a, str> {
    /// Each URL gets a copy of the base, so an unbounded one would make the output quadratic.
    const MAX_BASE_BYTES: usize = 2048;
    if !url::has_scheme(base) || base.len() > MAX_BASE_BYTES {
        return markup.into();
    }
    let mut out = String::new();
    let mut copied = 0;
    for piece in html::pieces(markup) {
        let Piece::Tag(tag) = piece else { continue };
        let Some(name) = markup
            .substr_range(tag.name)
            .filter(|name| markup[..name.start].ends_with('<'))
        else {
            continue;
        };
        let rest = &markup[name.start - 1..];
        let start_tag = &rest[..html::tag_length(rest).map_or(rest.len(), |length| length - 1)];
        let mut attributes = Attributes::html(start_tag, 1 + tag.name.len());
        for attribute in attributes.with_checks(false).flatten() {
            let range = markup
                .substr_range(&attribute.value)
                .filter(|range| range.start >= copied.max(1));
            let (Some(range), Some(resolved)) = (
                range,
                resolve_attribute(attribute.key.0, &attribute.value, base),
            ) else {
                continue;
            };
            let quote = if markup[..range.start].ends_with(['"', '\'']) {
                ""
            } else {
                "\""
            };
            let escaped = html_escape::encode_quoted_attribute(&resolved);
            out.extend([&markup[copied..range.start], quote, &escaped, quote]);
            copied = range.end;
        }
    }
    match copied {
        0 => markup.into(),
        _ => (out + &markup[copied..]).into(),
    }
}

/// Returns the new value of the attribute `name`, if it holds a relative URL.
fn resolve_attribute(name: &str, raw_value: &str, base: &str) -> Option<String> {
    let is_srcset = name.eq_ignore_ascii_case("srcset");
    if !is_srcset && !is_one_of(name, URL_ATTRIBUTES) {
        return None;
    }
    let mut value = String::new();
    reference::decode_html(raw_value.trim(), &mut value);
    let resolved = match is_srcset {
        true => resolve_srcset(&value, base),
        false => url::resolve(&value, Some(base)),
    };
    (!value.is_empty() && !value.starts_with('#') && resolved != value).then_some(resolved)
}

/// A candidate's URL runs to the next whitespace, and its descriptors to the next comma (HTML, "parse a srcset attribute").
fn resolve_srcset(srcset: &str, base: &str) -> String {
    let mut out = String::new();
    let mut rest = srcset;
    while let Some(start) = rest.find(|c: char| c != ',' && !c.is_ascii_whitespace()) {
        out.push_str(&rest[..start]);
        let word = rest[start..].split_ascii_whitespace().next().unwrap_or("");
        let url = word.trim_end_matches(',');
        out.push_str(&url::resolve(url, Some(base)));
        let after_url = &rest[start + url.len()..];
        let descriptors_end = after_url.find(',').unwrap_or(after_url.len());
        out.push_str(&after_url[..descriptors_end]);
        rest = &after_url[descriptors_end..];
    }
    out + rest
}
