//! What must hold for any feed that is written. The tests and a fuzz target both call it.

use feedpull::write::{self, Target};
use feedpull::{Feed, Item, TextType};

/// Text without what XML cannot hold, which JSON and base64 can.
fn writable(text: &Option<impl AsRef<str>>) -> Option<String> {
    let text = text.as_ref()?.as_ref().replace(
        |c| c < ' ' && !matches!(c, '\t' | '\n' | '\r') || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
        "",
    );
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// A title is read as one line.
fn to_title(title: &Option<String>) -> Option<String> {
    let title = writable(title)?;
    let lines = title
        .split(['\t', '\n', '\r'])
        .map(str::trim_ascii)
        .filter(|line| !line.is_empty());
    Some(lines.collect::<Vec<_>>().join(" "))
}

/// Returns the bytes that `link` stands for, which percent-encoding does not change.
fn decode_url(link: &Option<String>) -> Option<Vec<u8>> {
    let mut rest = link.as_ref()?.trim().as_bytes();
    let mut decoded = Vec::new();
    while let [first, tail @ ..] = rest {
        let digits = tail
            .first_chunk::<2>()
            .filter(|digits| *first == b'%' && digits.iter().all(u8::is_ascii_hexdigit));
        decoded.push(digits.map_or(*first, |digits| {
            u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).unwrap()
        }));
        rest = &tail[if digits.is_some() { 2 } else { 0 }..];
    }
    Some(decoded)
}

/// Returns a body as `target` must give it back. RSS has only HTML, in which plain text gets paragraphs and line breaks.
pub fn get_expected_body(
    text: &Option<String>,
    text_type: Option<TextType>,
    target: Target,
) -> Option<(String, TextType)> {
    let text_type = text_type.unwrap_or_default();
    if text_type == TextType::Html || target != Target::Rss {
        return Some((writable(text)?, text_type));
    }
    let escaped = text
        .as_ref()?
        .trim()
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let lines: Vec<&str> = escaped.lines().collect();
    let paragraphs = lines
        .split(|line| line.trim().is_empty())
        .filter(|lines| !lines.is_empty());
    let paragraphs: Vec<String> = paragraphs
        .map(|lines| format!("<p>{}</p>", lines.join("<br>\n")))
        .collect();
    let html = if lines.len() > 1 {
        paragraphs.join("\n")
    } else {
        escaped
    };
    Some((writable(&Some(html))?, TextType::Html))
}

/// Each format is accepted by a strict parser, and reads back with the same titles, links, dates and bodies.
pub fn check(feed: &Feed) {
    for target in [Target::Rss, Target::Atom, Target::Json] {
        let text = write::to_string(feed, target);
        match target {
            Target::Json => drop(
                serde_json::from_str::<serde_json::Value>(&text)
                    .unwrap_or_else(|error| panic!("{error} in {text}")),
            ),
            _ => drop(
                roxmltree::Document::parse(&text)
                    .unwrap_or_else(|error| panic!("{error} in {text}")),
            ),
        }
        let again = feedpull::parse(&text).unwrap_or_else(|error| panic!("{error} in {text}"));
        assert_eq!(
            to_title(&again.channel.title),
            to_title(&feed.channel.title),
            "{text}"
        );
        assert_eq!(again.items.len(), feed.items.len(), "{text}");
        let is_converted = !feed.channel.format.is_rss() || feed.channel.format.is_rdf();
        for (item, actual) in feed.items.iter().zip(&again.items) {
            let mut expected = item.clone();
            if target == Target::Rss && is_converted {
                fill_description_and_date(&mut expected);
            }
            assert_same_item(&expected, actual, target, &text);
        }
    }
}

/// RSS that is made from another format has a `description` and a `pubDate` wherever the source has a body and a date.
pub fn fill_description_and_date(item: &mut Item) {
    if item.summary.is_none() {
        item.summary.clone_from(&item.content);
        item.summary_type = item.content_type;
    }
    item.published = item.published.or(item.updated);
}

fn assert_same_item(expected: &Item, actual: &Item, target: Target, text: &str) {
    assert_eq!(to_title(&actual.title), to_title(&expected.title), "{text}");
    // A link that stayed relative resolves once the channel's link comes before it.
    let is_absolute = |link: &String| link.starts_with("http://") || link.starts_with("https://");
    if expected.link.as_ref().is_some_and(is_absolute) {
        assert_eq!(
            decode_url(&actual.link),
            decode_url(&expected.link),
            "{text}"
        );
    }
    let get_seconds = |item: &Item| item.published.map(|time| time.unix_seconds());
    assert_eq!(get_seconds(actual), get_seconds(expected), "{text}");
    if expected.updated.is_some() || target != Target::Atom {
        assert_eq!(actual.updated, expected.updated, "{text}");
    }
    let get_summary = |item: &Item| get_expected_body(&item.summary, item.summary_type, target);
    let get_body = |item: &Item| {
        get_expected_body(&item.content, item.content_type, target).or(get_summary(item))
    };
    if target != Target::Json {
        assert_eq!(get_summary(actual), get_summary(expected), "{text}");
    }
    // JSON Feed has no base URL, so the URLs in a body that has one are resolved.
    if target == Target::Json && expected.base.is_some() {
        assert_eq!(
            writable(&actual.text()),
            writable(&expected.text()),
            "{text}"
        );
    } else {
        assert_eq!(get_body(actual), get_body(expected), "{text}");
    }
}
