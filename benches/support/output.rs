//! What is made from records: feeds, pages and an item's derived values.

use std::hint::black_box;
use std::io;

use feedpull::Feed;
use feedpull::write::{Target, Writer};

use super::inputs::feeds;
use super::{Contest, Run, contest, keep};

/// Takes bytes as a file would, without the cost of keeping them.
struct Drain;

impl io::Write for Drain {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_as(feed: &Feed, target: Target) -> io::Result<()> {
    let mut writer = Writer::new(io::BufWriter::new(Drain), target, &feed.channel)?;
    feed.items.iter().try_for_each(|item| writer.item(item))?;
    writer.finish().map(keep)
}

pub fn write() -> Vec<Contest> {
    let runs: &[Run<(Feed, rss::Channel)>] = &[
        ("feedpull", |(feed, _)| keep(write_as(feed, Target::Rss))),
        ("rss", |(_, channel)| {
            keep(channel.write_to(io::BufWriter::new(Drain)))
        }),
    ];
    let both = |(name, bytes): (String, Vec<u8>)| {
        Some(contest(
            &name,
            bytes.len(),
            (
                feedpull::parse(&bytes).ok()?,
                rss::Channel::read_from(&bytes[..]).ok()?,
            ),
            runs,
        ))
    };
    feeds().into_iter().filter_map(both).collect()
}

fn render(feed: &Feed) -> io::Result<()> {
    let mut page = feedpull::render::Renderer::new(io::BufWriter::new(Drain), &feed.channel)?;
    feed.items.iter().try_for_each(|item| page.item(item))?;
    page.finish().map(keep)
}

#[derive(serde::Deserialize)]
struct Row {
    title: Option<String>,
    link: Option<String>,
    #[serde(rename = "categories/term")]
    categories: Vec<String>,
}

fn extract(item: &feedpull::Item) {
    let Row {
        title,
        link,
        categories,
    } = item.extract().expect("every field may be absent");
    keep((title, link, categories));
}

/// What has no peer here, beside the parsing that comes before it.
pub fn derived() -> Vec<Contest> {
    let runs: &[Run<(Feed, Vec<u8>)>] = &[
        ("safe_html", |(feed, _)| {
            feed.items
                .iter()
                .map(feedpull::Item::safe_html)
                .for_each(keep)
        }),
        ("render", |(feed, _)| keep(render(feed))),
        ("text", |(feed, _)| {
            feed.items.iter().map(feedpull::Item::text).for_each(keep)
        }),
        ("thumbnail", |(feed, _)| {
            feed.items
                .iter()
                .map(feedpull::Item::thumbnail)
                .for_each(keep)
        }),
        ("fingerprint", |(feed, _)| {
            feed.items
                .iter()
                .map(feedpull::Item::fingerprint)
                .for_each(keep)
        }),
        ("extract", |(feed, _)| feed.items.iter().for_each(extract)),
        ("RSS", |(feed, _)| keep(write_as(feed, Target::Rss))),
        ("Atom", |(feed, _)| keep(write_as(feed, Target::Atom))),
        ("JSON Feed", |(feed, _)| keep(write_as(feed, Target::Json))),
        ("parse", |(_, bytes)| keep(feedpull::parse(bytes))),
    ];
    let each = |(name, bytes): (String, Vec<u8>)| {
        contest(
            &name,
            bytes.len(),
            (feedpull::parse(&bytes).expect("it is a feed"), bytes),
            runs,
        )
    };
    feeds().into_iter().map(each).collect()
}
