//! Builds a podcast feed with the tags that Apple Podcasts and Podcasting 2.0 apps use, and prints it as RSS.
//!
//! `cargo run --features write --example podcast_publisher > feed.xml`

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::time::Duration;

use feedpull::ext::itunes::{EpisodeType, ShowType};
use feedpull::ext::podcast::{Chapters, Funding, Person, Transcript};
use feedpull::write::{ChannelBuilder, ItemBuilder, Target, Writer, WriterOptions};
use feedpull::{Channel, Enclosure, Item, parse_date};

const SITE_URL: &str = "https://radio.example.org";

/// A row of the publisher's own database.
struct Episode {
    number: u32,
    title: &'static str,
    notes_html: &'static str,
    published: &'static str,
    duration: Duration,
    size_bytes: u64,
}

const EPISODES: &[Episode] = &[
    Episode {
        number: 2,
        title: "Rope & tackle",
        notes_html: "<p>Which knots hold when they are <em>wet</em>.</p>",
        published: "2025-03-11T06:00:00Z",
        duration: Duration::from_mins(27),
        size_bytes: 25_920_000,
    },
    Episode {
        number: 1,
        title: "Spring tides",
        notes_html: "<p>Why the water is highest after a full moon.</p>",
        published: "2025-03-04T06:00:00Z",
        duration: Duration::from_mins(31),
        size_bytes: 29_760_000,
    },
];

fn build_show() -> Channel {
    ChannelBuilder::new()
        .title("Harbour Radio")
        .link(format!("{SITE_URL}/"))
        .self_link(format!("{SITE_URL}/feed.xml"))
        .description_text("Tides, boats & weather, every Tuesday.")
        .language("en-gb")
        // These two are also written as `itunes:author` and `itunes:image`.
        .author("The harbour desk")
        .image(format!("{SITE_URL}/cover.jpg"))
        .itunes(|itunes| {
            itunes
                .add_category("Science", &["Nature"])
                .set_explicit(false)
                .set_show_type(ShowType::Episodic)
                .set_owner("The harbour desk", "desk@example.org")
        })
        .podcast(|podcast| {
            podcast
                .set_guid("6da98a19-621b-5722-8ab1-cae40d0d2b9a")
                .set_locked(true, Some("desk@example.org"))
                .add_person(Person::new("The harbour desk"))
                .add_funding(
                    Funding::new(&format!("{SITE_URL}/support")).with_text("Support the show"),
                )
        })
        .build()
}

fn build_episode(episode: &Episode) -> Result<Item, Box<dyn Error>> {
    let url = format!("{SITE_URL}/episodes/{}", episode.number);
    let item = ItemBuilder::new()
        .id(&url)
        .link(&url)
        .title(episode.title)
        .summary_html(episode.notes_html)
        .published(parse_date(episode.published).ok_or("invalid publication date")?)
        .duration(episode.duration)
        .image(format!("{url}.jpg"))
        .enclosure(Enclosure::new(format!("{url}.mp3")).with_length(episode.size_bytes))
        .itunes(|itunes| {
            itunes
                .set_episode(episode.number)
                .set_episode_type(EpisodeType::Full)
                .set_explicit(false)
        })
        .podcast(|podcast| {
            podcast
                .add_transcript(Transcript::new(&format!("{url}.vtt"), "text/vtt"))
                .set_chapters(Chapters::new(
                    &format!("{url}.json"),
                    "application/json+chapters",
                ))
        })
        .build();
    Ok(item)
}

/// Writes the show and its episodes to `out`.
pub fn write_podcast(out: impl Write) -> Result<(), Box<dyn Error>> {
    let options = WriterOptions::new().stylesheet("/feed.xsl");
    let mut writer = Writer::with_options(out, Target::Rss, &build_show(), options)?;
    for episode in EPISODES {
        writer.item(&build_episode(episode)?)?;
    }
    writer.finish()?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    write_podcast(BufWriter::new(stdout()))
}
