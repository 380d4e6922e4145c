//! Prints what a podcast directory would store, as JSON Lines: each episode, and then the show.
//!
//! `cargo run --example podcast_index -- testdata/feeds/podcast.xml`

use std::error::Error;
use std::fs::File;

use feedpull::{Channel, Item, Reader};
use serde_json::{Value, json};

fn episode(item: &Item) -> Value {
    let (itunes, podcast) = (item.itunes(), item.podcast());
    json!({
        "key": item.key(),
        "title": item.title,
        "published": item.published.map(|time| time.unix_seconds()),
        "audio": item.enclosures.first().map(|file| &file.url),
        "seconds": item.duration.map(|time| time.as_secs()),
        "season": itunes.season().or(podcast.season().map(|season| season.number)),
        "episode": itunes.episode(),
        "transcripts": podcast.transcripts().iter().map(|transcript| transcript.url).collect::<Vec<_>>(),
        "chapters": podcast.chapters().map(|chapters| chapters.url),
    })
}

fn show(channel: &Channel) -> Value {
    let (itunes, podcast) = (channel.itunes(), channel.podcast());
    json!({
        "show": channel.title,
        "guid": podcast.guid(),
        "artwork": itunes.image().or(channel.image.as_ref().map(|image| &*image.url)),
        "explicit": itunes.explicit(),
        "categories": itunes.categories().iter().map(|category| category.name).collect::<Vec<_>>(),
        "live_now": podcast.live_items().iter().any(|live| live.status == Some("live")),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: podcast_index FILE")?;
    let mut items = Reader::new(File::open(path)?).items();
    for item in &mut items {
        println!("{}", episode(&item?));
    }
    items
        .channel()
        .into_iter()
        .for_each(|channel| println!("{}", show(channel)));
    Ok(())
}
