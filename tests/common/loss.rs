//! Generated feeds that are cut, spliced, wrapped and concatenated. The tests and a fuzz target both call this.

#![allow(dead_code, reason = "each caller uses some of it")]

use std::ops::Range;

use fastrand::Rng;
use feedpull::{ErrorKind, Reader};

/// An input, with the items that went into it.
#[derive(Default)]
pub struct EditedInput {
    pub text: String,
    /// The id and the link of each item whose bytes are all there.
    intact_items: Vec<(String, String)>,
    /// How many other items have some of their bytes there.
    partial_item_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Rss,
    Atom,
    Json,
}

struct Document {
    text: String,
    /// The byte range, id and link of each item.
    items: Vec<(Range<usize>, String, String)>,
}

pub fn generate_input(random: &mut Rng) -> EditedInput {
    let is_json = random.u8(..4) == 0;
    let mut input = EditedInput::default();
    for document_index in 0..random.usize(1..4) {
        let xml_syntax = if random.bool() {
            Syntax::Rss
        } else {
            Syntax::Atom
        };
        let syntax = if is_json { Syntax::Json } else { xml_syntax };
        let document = generate_document(random, syntax, document_index);
        let length = document.text.len();
        let items_start = document.items[0].0.start;
        let removed = match random.u8(..4) {
            0 => random.usize(if document_index == 0 { items_start } else { 0 }..length)..length,
            1 => {
                let start = random.usize(items_start..length);
                start..length.min(start + random.usize(1..300))
            }
            _ => length..length,
        };
        input.text += &document.text[..removed.start];
        input.text += &document.text[removed.end..];
        for (range, id, link) in document.items {
            if range.end <= removed.start || range.start >= removed.end {
                input.intact_items.push((id, link));
            } else if range.start < removed.start || range.end > removed.end {
                input.partial_item_count += 1;
            }
        }
    }
    input
}

fn generate_document(random: &mut Rng, syntax: Syntax, document_index: usize) -> Document {
    let site = format!("https://site{document_index}.example/");
    let declaration = if random.bool() {
        "<?xml version=\"1.0\"?>\n"
    } else {
        ""
    };
    let (mut text, footer) = match syntax {
        Syntax::Rss => (
            format!(
                "{declaration}<rss version=\"2.0\"><channel><title>Shop</title><link>{site}</link>\n"
            ),
            "</channel></rss>\n",
        ),
        Syntax::Atom => (
            format!(
                "{declaration}<feed xmlns=\"http://www.w3.org/2005/Atom\" xml:base=\"{site}\"><title>Shop</title>\n"
            ),
            "</feed>\n",
        ),
        Syntax::Json => (
            format!(
                "{{\"version\":\"https://jsonfeed.org/version/1.1\",\"title\":\"Shop\",\"home_page_url\":\"{site}\",\"items\":[\n"
            ),
            "]}\n",
        ),
    };
    let mut items = Vec::new();
    for _ in 0..random.usize(1..4) {
        let (start_tags, end_tags) = match random.u8(..10) {
            _ if syntax == Syntax::Json => ("", ""),
            0 => ("<category>", "</category>"),
            1 => ("<image><title>Logo</title>", "</image>"),
            2 => ("<x:list xmlns:x=\"urn:x\">", "</x:list>"),
            3 => ("<group><page n=\"1\">", "</page></group>"),
            _ => ("", ""),
        };
        text += start_tags;
        for _ in 0..random.usize(1..4) {
            if syntax == Syntax::Json && !items.is_empty() {
                text += ",\n";
            }
            let id = format!("d{document_index}i{}z", items.len());
            let start = text.len();
            text += &generate_item(random, syntax, &id);
            items.push((start..text.len(), id.clone(), format!("{site}{id}.html")));
        }
        text += end_tags;
    }
    text += footer;
    Document { text, items }
}

fn generate_item(random: &mut Rng, syntax: Syntax, id: &str) -> String {
    let bodies = [
        "Plain text",
        "<![CDATA[<p>Some <b>HTML</b></p>]]>",
        "&lt;p&gt;Escaped&lt;/p&gt;",
        "Text<!-- note -->",
    ];
    let body = bodies[random.usize(..bodies.len())];
    let lists = [
        "",
        ",\"tags\":[\"a\",\"b\"]",
        ",\"authors\":[{\"name\":\"A\"},{\"name\":\"B\"}]",
        ",\"_parts\":[{\"id\":\"p1\"},{\"id\":\"p2\"}]",
    ];
    let list = lists[random.usize(..lists.len())];
    match syntax {
        Syntax::Rss => format!(
            "<item><guid isPermaLink=\"false\">{id}</guid><link>{id}.html</link><description>{body}</description></item>"
        ),
        Syntax::Atom => format!(
            "<entry><id>{id}</id><link href=\"{id}.html\"/><summary type=\"html\">{body}</summary></entry>"
        ),
        Syntax::Json => format!(
            "{{\"id\":\"{id}\",\"url\":\"{id}.html\",\"content_text\":\"Plain text\"{list}}}"
        ),
    }
}

/// Every intact item comes out once, with the right link, or data loss is reported. No item is invented.
/// Returns whether every intact item came out.
pub fn assert_no_silent_loss(input: &EditedInput) -> bool {
    let text = &input.text;
    let feed = feedpull::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let mut found_count = 0;
    for (id, link) in &input.intact_items {
        let found: Vec<_> = feed
            .items
            .iter()
            .filter(|item| item.id.as_ref() == Some(id))
            .collect();
        match found[..] {
            [] => assert!(!feed.is_complete(), "{id} is lost silently from\n{text}"),
            [item] if item.link.as_ref() == Some(link) => found_count += 1,
            [item] => assert!(
                !feed.is_complete()
                    && item
                        .link
                        .as_ref()
                        .is_none_or(|link| !link.starts_with("https:")),
                "{id} has the link {:?} in\n{text}",
                item.link
            ),
            _ => panic!("{id} is repeated in\n{text}"),
        }
    }
    let max_item_count = input.intact_items.len() + input.partial_item_count;
    assert!(
        feed.items.len() <= max_item_count,
        "an item is invented in\n{text}\n{:#?}",
        feed.items
    );
    let last_error = Reader::new(text.as_bytes())
        .items()
        .last()
        .and_then(Result::err);
    let expected_kind = (!feed.is_complete()).then_some(ErrorKind::Incomplete);
    assert_eq!(
        last_error.map(|error| error.kind()),
        expected_kind,
        "{text}"
    );
    found_count == input.intact_items.len()
}
