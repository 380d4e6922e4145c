//! The one rule for short values that a template has escaped or wrapped once too often.

use std::borrow::Cow;
use std::ops::Range;

use super::html::{tag_length, tag_name};
use super::reference::decode_html;
use super::scripts::ScriptTracker;
use super::{bytes, is_one_of, trim};

const FORMATTING: &[&str] = &[
    "a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark",
    "nobr", "q", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var",
];
/// These count only around the whole value. Anywhere else they are more likely its subject.
const WRAPPERS: &[&str] = &["p", "div", "center", "h1", "h2", "h3", "h4", "h5", "h6"];
/// How many open tags an end tag is matched against.
const MAX_UNCLOSED: usize = 16;

/// A name, category, link, date or title without CDATA markers, paired HTML formatting and leftover references.
#[inline]
pub fn short(text: &str) -> Cow<'_, str> {
    if may_change(text) {
        remove_formatting(text)
    } else {
        text.into()
    }
}

#[inline]
pub fn may_change(text: &str) -> bool {
    // A reference ends with `;`, which the `&` in a URL seldom has after it.
    bytes::has_any(text, [b';'..=b'<'])
}

fn remove_formatting(source: &str) -> Cow<'_, str> {
    let text = unmarked(source);
    let mut output = String::with_capacity(source.len());
    let mut scripts = ScriptTracker::default();
    let mut copied_end = 0;
    for range in paired_tags(text) {
        decode_html(&text[copied_end..range.start], &mut output);
        let tag = &text[range.clone()];
        scripts.add_tag(tag_name(tag), tag.starts_with("</"), &mut output);
        copied_end = range.end;
    }
    decode_html(&text[copied_end..], &mut output);
    if output == source {
        source.into()
    } else {
        trim(&output).to_owned().into()
    }
}

/// Replaces each run of whitespace that holds a line end or a tab with one space.
#[inline]
pub fn to_one_line(text: Cow<'_, str>) -> Cow<'_, str> {
    if bytes::has_any(&text, [b'\t'..=b'\r']) {
        join_lines(&text).into()
    } else {
        text
    }
}

#[inline]
pub fn into_one_line(text: String) -> String {
    to_one_line(text.into()).into_owned()
}

#[cold]
fn join_lines(text: &str) -> String {
    let lines = text
        .split(|character| ('\t'..='\r').contains(&character))
        .map(str::trim_ascii);
    lines
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// `text` without the CDATA markers that were escaped along with it.
#[inline]
pub fn unmarked(text: &str) -> &str {
    let inner = text
        .strip_prefix("<![CDATA[")
        .and_then(|rest| rest.strip_suffix("]]>"));
    inner
        .filter(|inner| !inner.contains("]]>"))
        .map_or(text, trim)
}

/// Where the tags are that have a partner, in order. A lone one, as in `the <b> tag`, is text.
fn paired_tags(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut paired, mut at) = (Vec::<(&str, Range<usize>)>::new(), Vec::new(), 0);
    let tags_end = text.rfind('>').unwrap_or(0);
    while let Some(start) = text[at..]
        .find('<')
        .map(|found| at + found)
        .filter(|start| *start < tags_end)
    {
        let name = tag_name(&text[start..]);
        at = start + 1;
        let is_formatting = is_one_of(name, FORMATTING);
        if !is_formatting && !is_one_of(name, WRAPPERS) {
            continue;
        }
        at = tag_length(&text[start..]).map_or(text.len(), |length| start + length);
        if !text[start..].starts_with("</") {
            open.extend((is_formatting || start == 0).then_some((name, start..at)));
        } else if let Some(levels) = open
            .iter()
            .rev()
            .take(MAX_UNCLOSED)
            .position(|(other, _)| other.eq_ignore_ascii_case(name))
            && (is_formatting || at == text.len())
        {
            let depth = open.len() - 1 - levels;
            paired.extend([open[depth].1.clone(), start..at]);
            open.truncate(depth);
        }
    }
    paired.sort_by_key(|tag| tag.start);
    paired
}

#[test]
fn only_what_wraps_a_value_goes() {
    for (written, expected) in [
        ("<![CDATA[Pears &amp; plums]]>", "Pears & plums"),
        (
            "<p>90 m<sup>2</sup>, <B class='a>b'>new</b></p>",
            "90 m², new",
        ),
        (
            "Vec<T> beats the <b> tag & <div></div>",
            "Vec<T> beats the <b> tag & <div></div>",
        ),
        ("&lt;b&gt;bold&lt;/b&gt;", "<b>bold</b>"),
        ("Desk <desk@example.org>", "Desk <desk@example.org>"),
        ("?a=1&copy=2&amp;b", "?a=1&copy=2&b"),
    ] {
        assert_eq!(short(written), expected);
    }
}
