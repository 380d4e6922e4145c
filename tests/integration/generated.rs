//! Seeded properties: well-formed feeds read as a strict parser reads them, and damage stays in its item.

use crate::common;

use common::{pick, properties};
use fastrand::Rng;
use feedpull::{Item, Options, WarningKind, elements};

fn text(random: &mut Rng) -> String {
    let pieces = [
        "tide",
        " ",
        "\r\n",
        "\n",
        "\t",
        "港",
        "&amp;",
        "&lt;item&gt;",
        "&#13;",
        "&#x1F600;",
        "&e;",
        "'\"",
        "] ]",
        "a>",
        "<![CDATA[</item> & <![CDATA[ \r\n]]>",
        "<![CDATA[]]>",
        "<!-- </item> -->",
        "<?pi </item> ?>",
    ];
    (0..random.usize(..6))
        .map(|_| pick(random, &pieces))
        .collect()
}

fn element(random: &mut Rng, names: &[&str], depth: usize) -> String {
    let name = pick(random, names);
    let attributes = pick(
        random,
        &[
            "",
            "",
            " a=\"1\"",
            " a = 'x\r\n&amp;&#10;\"y>' b=\"&e;\"",
            "\n x:c='2' xmlns:x='urn:inner' ",
        ],
    );
    let children: String = (0..random.usize(..=depth))
        .map(|_| {
            text(random)
                + &element(
                    random,
                    &["p", "br", "title", "item", "x:y", "link", "description"],
                    depth - 1,
                )
        })
        .collect();
    match random.u8(..6) {
        0 => format!("<{name}{attributes}/>"),
        _ => format!(
            "<{name}{attributes}>{children}{}</{name}{}>",
            text(random),
            pick(random, &["", "", " "])
        ),
    }
}

fn well_formed(random: &mut Rng) -> String {
    let mut item = || {
        let fields: String = (0..random.usize(..5))
            .map(|_| random.fork())
            .map(|mut random| (random.usize(..3), random))
            .map(|(depth, mut random)| {
                element(
                    &mut random,
                    &["title", "description", "guid", "x:y", "note", "comments"],
                    depth,
                )
            })
            .collect();
        format!("<item>{fields}</item>\n")
    };
    format!(
        "<!DOCTYPE rss [<!ENTITY e 'é &amp; &#x41;'>]><rss xmlns:x='urn:x'><channel>{}{}{}</channel></rss>",
        item(),
        item(),
        item()
    )
}

fn strict_events(node: roxmltree::Node<'_, '_>, log: &mut String) {
    if node.is_element() {
        *log += &format!(
            "⟨{}|{}",
            node.tag_name().namespace().unwrap_or(""),
            node.tag_name().name()
        );
        node.attributes().for_each(|attribute| {
            *log += &format!(
                " {}={}",
                attribute.namespace().unwrap_or(""),
                attribute.value()
            )
        });
        *log += "⟩";
        node.children().for_each(|child| strict_events(child, log));
        *log += "⟨/⟩";
    } else if node.is_text() {
        *log += node.text().unwrap();
    }
}

#[test]
fn well_formed_feeds_read_as_a_strict_parser_reads_them() {
    for seed in 0..1500 {
        let mut input = well_formed(&mut Rng::with_seed(seed));
        if seed % 2 == 0 {
            input = input[input.find("<rss").unwrap()..].replace("&e;", "e");
        }
        let document = roxmltree::Document::parse_with_options(
            &input,
            roxmltree::ParsingOptions {
                allow_dtd: true,
                ..Default::default()
            },
        )
        .unwrap();
        let (mut expected, mut log) = (String::new(), String::new());
        strict_events(document.root_element(), &mut expected);
        let mut reader = elements::Reader::new(input.as_bytes());
        while let Some(event) = reader.next_event().unwrap() {
            match event {
                elements::Event::Start(element, _) => {
                    log += &format!("⟨{}|{}", element.namespace(), element.local_name());
                    element.attributes().for_each(|attribute| {
                        log += &format!(" {}={}", attribute.namespace, attribute.value)
                    });
                    log += "⟩";
                }
                elements::Event::Text(text, _) => log += text,
                elements::Event::End(_) => log += "⟨/⟩",
                other => panic!("{other:?} in {input}"),
            }
        }
        assert_eq!(log, expected, "{input}");
        let feed = feedpull::parse_with(&input, Options::new().strict(true))
            .unwrap_or_else(|error| panic!("{error} in {input}"));
        let items = document
            .root_element()
            .first_child()
            .unwrap()
            .children()
            .filter(|node| node.is_element());
        assert_eq!(feed.items.len(), 3, "{input}");
        for (item, node) in feed.items.iter().zip(items) {
            if let Some(description) = node
                .children()
                .find(|child| child.has_tag_name("description"))
                .filter(|field| !field.children().any(|child| child.is_element()))
            {
                let text: String = description
                    .children()
                    .filter(|child| child.is_text())
                    .filter_map(|child| child.text())
                    .collect();
                assert!(
                    text.trim().is_empty() || item.summary.as_deref() == Some(text.trim()),
                    "{input}"
                );
            }
        }
        properties::chunking_changes_nothing(
            input.as_bytes(),
            &[1 + seed as usize % 40],
            &Options::new(),
        );
        #[cfg(all(feature = "write", feature = "json"))]
        common::round_trip::check(&feed);
    }
}

/// Feeds of three items, each with where its items begin and end.
fn subjects() -> Vec<(String, Vec<std::ops::Range<usize>>)> {
    use common::generate::{ENGLISH, Shape, frame, item};
    let generated = [Shape::News, Shape::Blog, Shape::Podcast, Shape::Atom].map(|shape| {
        let mut text = frame(shape).0.to_owned();
        (0..3).for_each(|number| item(&mut text, shape, ENGLISH, number));
        text + frame(shape).1
    });
    let samples = ["blog.xml", "podcast.xml", "atom.xml"]
        .map(|name| String::from_utf8(common::read(&format!("feeds/{name}"))).unwrap());
    let with_spans = |text: String| {
        let (start_tag, end_tag) = if text.contains("<entry>") {
            ("<entry>", "</entry>")
        } else {
            ("<item>", "</item>")
        };
        let spans = text
            .match_indices(start_tag)
            .zip(text.match_indices(end_tag))
            .map(|((start, _), (end, _))| start..end + end_tag.len())
            .collect();
        (text, spans)
    };
    generated
        .into_iter()
        .chain(samples)
        .map(with_spans)
        .collect()
}

/// The tags and CDATA markers in `span`.
fn markers(text: &str, span: std::ops::Range<usize>) -> Vec<std::ops::Range<usize>> {
    let length = |rest: &str| match rest {
        _ if rest.starts_with("<![CDATA[") => Some(9),
        _ if rest.starts_with("]]>") => Some(3),
        _ => rest
            .strip_prefix('<')
            .and_then(|_| rest.find('>'))
            .map(|at| at + 1),
    };
    span.filter_map(|at| Some(at..at + length(text.get(at..)?)?))
        .collect()
}

#[test]
fn damage_to_any_one_tag_leaves_every_other_item_as_it_was() {
    let mut tried = 0;
    for (text, spans) in subjects() {
        let clean = feedpull::parse(&text).unwrap().items;
        for (index, marker) in spans.iter().enumerate().flat_map(|(index, span)| {
            markers(&text, span.clone())
                .into_iter()
                .map(move |marker| (index, marker))
        }) {
            let written = &text[marker.clone()];
            let misspelt = (0..written.len().min(12))
                .chain([written.len() - 2, written.len() - 1])
                .flat_map(|at| {
                    ["", "q"]
                        .map(|letter| format!("{}{letter}{}", &written[..at], &written[at + 1..]))
                });
            for replacement in misspelt.chain([String::new(), written.repeat(2)]) {
                let damaged = format!(
                    "{}{replacement}{}",
                    &text[..marker.start],
                    &text[marker.end..]
                );
                if roxmltree::Document::parse(&damaged).is_ok() {
                    continue;
                }
                let feed = feedpull::parse(&damaged).unwrap();
                let (before, after): (&[Item], &[Item]) = (&clean[..index], &clean[index + 1..]);
                assert!(
                    feed.items.starts_with(before)
                        && feed.items.ends_with(after)
                        && feed.items.len() <= clean.len(),
                    "{written} became {replacement} in\n{damaged}\n{:#?}",
                    feed.warnings
                );
                assert!(
                    !feed.warnings.is_empty(),
                    "{written} became {replacement} with no warning"
                );
                tried += 1;
            }
        }
    }
    assert!(tried > 5000);
}

#[test]
fn a_cut_anywhere_keeps_every_complete_item() {
    for (text, spans) in subjects() {
        let clean = feedpull::parse(&text).unwrap().items;
        for end in spans[0].start..text.trim_end().len() {
            let feed = feedpull::parse(&text.as_bytes()[..end]).unwrap();
            let whole = spans.iter().filter(|span| span.end <= end).count();
            assert_eq!(feed.items[..whole], clean[..whole], "cut at {end}");
            assert!(
                feed.items.len() <= whole + 1
                    && feed.items[whole..].iter().all(|item| item.truncated),
                "cut at {end}"
            );
            assert!(
                common::kinds(&feed).contains(&WarningKind::Truncated),
                "cut at {end}"
            );
        }
    }
}
