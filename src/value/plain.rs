//! HTML as plain text.

use std::borrow::Cow;

use super::html::{self, Piece, VOID, tag_name};
use super::is_one_of;
use super::reference::decode_html;
use super::scripts::ScriptTracker;

/// Elements that are often left unclosed, or stand alone. An end tag of any name shows markup too.
#[rustfmt::skip]
const LONE_ELEMENTS: &[&str] = &[
    "a", "b", "i", "u", "em", "strong", "font", "span", "code", "script", "style", "iframe", "video", "audio", "svg", "math", "object", "body", "html",
];

/// How many line ends an element's tags stand for.
fn line_ends(name: &str) -> usize {
    let mut lower = [0; 10];
    let Some(lower) = lower.get_mut(..name.len()) else {
        return 0;
    };
    lower
        .iter_mut()
        .zip(name.bytes())
        .for_each(|(own, byte)| *own = byte.to_ascii_lowercase());
    match &*lower {
        b"br" | b"li" | b"tr" | b"dt" | b"dd" | b"div" | b"figcaption" | b"caption"
        | b"summary" => 1,
        b"p"
        | b"blockquote"
        | b"pre"
        | b"ul"
        | b"ol"
        | b"dl"
        | b"table"
        | b"figure"
        | b"hr"
        | b"section"
        | b"article"
        | b"aside"
        | b"header"
        | b"footer"
        | b"details"
        | b"center"
        | b"address"
        | [b'h', b'1'..=b'6'] => 2,
        _ => 0,
    }
}

/// Whether the element begins a line.
pub fn breaks_line(name: &str) -> bool {
    line_ends(name) > 0
}

/// Whether the element's tags part words.
pub fn parts_words(name: &str) -> bool {
    breaks_line(name) || is_one_of(name, &["td", "th"])
}

/// Whether text that is said to be HTML has any. Show notes often have none, but do have `Vec<T>` or `<a@example.org>`.
pub fn has_markup(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'<', bytes).any(|at| {
        let name = tag_name(&text[at..]);
        let is_type_argument = || {
            at > 0
                && bytes[at - 1].is_ascii_alphanumeric()
                && name.starts_with(|c: char| c.is_ascii_uppercase())
                && bytes.get(at + 1 + name.len()) == Some(&b'>')
        };
        match bytes[at + 1..] {
            [b'/', first, ..] => first.is_ascii_alphabetic(),
            [b'!', b'-', b'-', ..] => true,
            _ if is_one_of(name, &["br", "hr"]) => true,
            _ => {
                (parts_words(name) || is_one_of(name, VOID) || is_one_of(name, LONE_ELEMENTS))
                    && !is_type_argument()
            }
        }
    })
}

/// `text` with its HTML references decoded.
pub fn decoded(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'&', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    decode_html(text, &mut out);
    out.into()
}

/// The text of a fragment on one line, for a title: tags and comments go, and references are decoded.
pub fn line_of_html(html: &str) -> String {
    let mut out = String::with_capacity(html.len());
    let mut scripts = ScriptTracker::default();
    for piece in html::pieces(html) {
        match piece {
            Piece::Text(text) => decode_html(text, &mut out),
            Piece::Tag(tag) if parts_words(tag.name) && !out.ends_with(char::is_whitespace) => {
                out.push(' ')
            }
            Piece::Tag(tag) => scripts.add_tag(tag.name, tag.is_end_tag(), &mut out),
        }
    }
    out
}

/// The text of a fragment as a browser would lay it out, with a blank line between paragraphs.
pub fn of_html(html: &str) -> String {
    if !has_markup(html) {
        return decoded(html).trim().to_owned();
    }
    let has_layout =
        html::pieces(html).any(|piece| matches!(piece, Piece::Tag(tag) if breaks_line(tag.name)));
    let (mut text, mut preformatted) = (
        Layout {
            out: String::with_capacity(html.len()),
            ..Layout::default()
        },
        usize::from(!has_layout),
    );
    let mut scripts = ScriptTracker::default();
    for piece in html::pieces(html) {
        match piece {
            Piece::Text(run) if preformatted > 0 => text.add(&decoded(run)),
            Piece::Text(run) => text.add_words(&decoded(run)),
            Piece::Tag(tag) if tag.name.eq_ignore_ascii_case("br") => {
                text.line_ends = (text.line_ends + 1).min(2)
            }
            Piece::Tag(tag) => {
                (text.line_ends, text.has_space) = (
                    text.line_ends.max(line_ends(tag.name)),
                    text.has_space || parts_words(tag.name),
                );
                if tag.is_end_tag() || text.line_ends == 0 && !text.has_space {
                    scripts.add_tag(tag.name, tag.is_end_tag(), &mut text.out);
                }
                if tag.name.eq_ignore_ascii_case("pre") {
                    preformatted = if tag.is_end_tag() {
                        preformatted.saturating_sub(1)
                    } else {
                        preformatted + 1
                    };
                }
            }
        }
    }
    text.out.truncate(text.out.trim_end().len());
    text.out
}

/// Text, and the white space that is due before any more.
#[derive(Default)]
struct Layout {
    out: String,
    line_ends: usize,
    has_space: bool,
}

impl Layout {
    fn add(&mut self, mut run: &str) {
        if self.line_ends > 0 || self.out.is_empty() {
            run = run.trim_start_matches(['\n', '\r']);
            self.out.truncate(self.out.trim_end().len());
        }
        if !run.is_empty() {
            let gap = if self.line_ends > 0 {
                &"\n\n"[..self.line_ends]
            } else {
                &" "[..usize::from(self.has_space)]
            };
            self.out
                .extend([if self.out.is_empty() { "" } else { gap }, run]);
            (self.line_ends, self.has_space) = (0, false);
        }
    }

    fn add_words(&mut self, run: &str) {
        let (trimmed, is_blank) = (run.trim_ascii(), |byte: &u8| byte.is_ascii_whitespace());
        self.has_space |= run.as_bytes().first().is_some_and(is_blank);
        // With no early exit, the compiler makes vector code of this.
        let pairs = trimmed.bytes().zip(trimmed.bytes().skip(1));
        if trimmed.trim().is_empty() && self.line_ends > 0 {
        } else if pairs.fold(false, |any, (one, next)| {
            any | (one < b' ') | (one == b' ') & (next == b' ')
        }) {
            for (index, word) in trimmed.split_ascii_whitespace().enumerate() {
                self.has_space |= index > 0;
                self.add(word);
            }
        } else {
            self.add(trimmed);
        }
        self.has_space |= run.as_bytes().last().is_some_and(is_blank);
    }
}

#[test]
fn a_title_becomes_one_line() {
    for (html, text) in [
        ("Sails <em title='a>b'>and</em> oars", "Sails and oars"),
        (
            "one<br>two<!-- x --><script>if (a<b) go()</script>",
            "one two",
        ),
        ("1 < 2 &amp; 3 > 2, a<b", "1 < 2 & 3 > 2, a<b"),
    ] {
        assert_eq!(line_of_html(html), text);
    }
}

#[test]
fn a_body_keeps_its_paragraphs() {
    for (html, text) in [
        (
            "<h2>Tides</h2>\n<p>High\n  at <b>six</b>.<br>Low at noon.</p><p>&nbsp;</p><ul><li>a<li>b</ul>",
            "Tides\n\nHigh at six.\nLow at noon.\n\na\nb",
        ),
        (
            "<p>Run:</p><pre>\nif fog:\n    <b>wait</b>()\n</pre>Done",
            "Run:\n\nif fog:\n    wait()\n\nDone",
        ),
        (
            "We talk about Vec<T>, Box<B> &amp; more.\n\nMail <desk@example.org>",
            "We talk about Vec<T>, Box<B> & more.\n\nMail <desk@example.org>",
        ),
        (
            "Links:\n<a href='x'>One</a>\n<a href='y'>Two</a>",
            "Links:\nOne\nTwo",
        ),
        (
            "<table><tr><td>a<td>b<tr><td>c</table><style>p{}</style>",
            "a b\nc",
        ),
        ("<p>2<sup>10</sup> bytes</p>", "2¹⁰ bytes"),
    ] {
        assert_eq!(of_html(html), text);
    }
}
