//! Reading what is not a feed: HTML pages and OPML.

use feedpull::discover::Page;

use super::inputs::sizes;
use super::{Contest, Run, contest, generate, keep};

fn page(html: &str) -> Page {
    Page::new(html, "https://example.org/book/").expect("the address is absolute")
}

pub fn discover() -> Vec<Contest> {
    let runs: &[Run<String>] = &[
        ("feedpull", |html| {
            keep(feedpull::discover::feeds(&page(html)))
        }),
        ("feedfinder", |html| {
            keep(feedfinder::detect_feeds(
                &"https://example.org/book/"
                    .parse()
                    .expect("the address is absolute"),
                html,
            ))
        }),
    ];
    let each = |html: String| contest(&format!("page-{}", html.len()), html.len(), html, runs);
    sizes()
        .into_iter()
        .map(|bytes| {
            each(generate::page(
                bytes.min(feedpull::discover::Page::MAX_BYTES) / 72,
            ))
        })
        .collect()
}

pub fn chapters() -> Vec<Contest> {
    let runs: &[Run<String>] = &[("chapters", |html| {
        keep(feedpull::scrape::chapters(&page(html), None))
    })];
    let each = |count| {
        let html = generate::page(count);
        contest(&format!("{count} chapters"), html.len(), html, runs)
    };
    let mut contests = Vec::from([100, 10_000, 100_000].map(each));
    for count in [1_000, 10_000] {
        for (shape, html) in [
            ("sections in one file", generate_single_file_book(count)),
            ("parts with headings", generate_parts(count)),
        ] {
            contests.push(contest(&format!("{count} {shape}"), html.len(), html, runs));
        }
    }
    contests
}

fn generate_single_file_book(section_count: usize) -> String {
    let text = "The fog lay on the water, and the ferry waited for the bell. ".repeat(4);
    let links =
        (1..=section_count).map(|number| format!("<p><a href=#c{number}>Chapter {number}</a>"));
    let sections = (1..=section_count)
        .map(|number| format!("<h2 id=c{number}>Chapter {number}</h2><p>{text}"));
    links.chain(sections).collect()
}

/// Generates a list whose part pages are found only by expanding the highest-scoring group.
fn generate_parts(part_count: usize) -> String {
    let generate_part = |number| {
        let rows = ["fog", "tide", "rope"]
            .map(|name| format!("<li><a href={name}{number}.html>{name} {number}</a>"));
        format!(
            "<h2><a href=part{number}.html>Voyage {number}</a></h2><ul>{}</ul>",
            rows.concat()
        )
    };
    (1..=part_count).map(generate_part).collect()
}

pub fn opml() -> Vec<Contest> {
    let runs: &[Run<String>] = &[("opml::parse", |text| keep(feedpull::opml::parse(text)))];
    let each = |count| {
        let outline = |n| {
            format!(
                "<outline type=\"rss\" text=\"Harbour {n}\" xmlUrl=\"https://example.org/{n}/feed\"/>\n"
            )
        };
        let text = format!(
            "<opml><body>{}</body></opml>",
            (0..count).map(outline).collect::<String>()
        );
        contest(&format!("{count} feeds"), text.len(), text, runs)
    };
    [30, 300_000].map(each).into()
}
