//! Filters a WordPress export or Google Merchant feed of any size, in constant memory. It drops
//! posts that are not published and products that are out of stock, and writes the rest as RSS.
//!
//! `cargo run --release --features write --example importer < testdata/feeds/blog.xml`

use std::error::Error;
use std::io::{BufWriter, stdin, stdout};

use feedpull::write::{Target, Writer};
use feedpull::{Event, Item, Options, Reader, ns};

fn is_public(item: &Item) -> bool {
    let status = item.extensions.text(ns::WORDPRESS, "status");
    let availability = item.extensions.text(ns::GOOGLE_MERCHANT, "availability");
    status.is_none_or(|status| status == "publish")
        && !matches!(availability, Some("out_of_stock" | "out of stock"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut writer = None;
    let mut has_lost_data = false;
    // An export's terms are extensions of its channel, and there may be too many to hold.
    for event in Reader::with_options(stdin(), Options::new().stream_channel(true)) {
        match (event?, &mut writer) {
            (Event::Channel(channel), _) => {
                writer = Some(Writer::new(
                    BufWriter::new(stdout()),
                    Target::Rss,
                    &channel,
                )?)
            }
            (Event::Extensions(terms), Some(writer)) => writer.extensions(&terms)?,
            (Event::Item(item), Some(writer)) if is_public(&item) => writer.item(&item)?,
            (Event::Warning(warning), _) => {
                eprintln!("{warning}");
                has_lost_data |= warning.is_data_loss();
            }
            (Event::End(channel), _) => drop(
                writer
                    .take()
                    .map(|writer| writer.finish_with(&channel))
                    .transpose()?,
            ),
            _ => {}
        }
    }
    if has_lost_data {
        return Err("the input lost data, so the output is incomplete".into());
    }
    Ok(())
}
