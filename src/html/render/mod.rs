//! A feed as one self-contained HTML page, written as its items arrive.
//!
//! Every field is escaped or [sanitised](crate::safe_html), only http(s) addresses become links,
//! and the page's content security policy forbids scripts as well.
//!
//! ```
//! let feed = feedpull::parse("<rss><channel><item><title>Vec&lt;T&gt;</title></item></channel></rss>")?;
//! let mut page = feedpull::render::Renderer::new(Vec::new(), &feed.channel)?;
//! page.item(&feed.items[0])?;
//! assert!(String::from_utf8(page.finish()?)?.contains("Vec&lt;T&gt;"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attributes;
mod book;
mod contents;
mod links;
mod pictures;
mod text;

use std::io::{self, Write};

use book::ChapterNavigation;
use contents::{Contents, ItemId};
use links::ChapterLinks;
use pictures::{ArtworkFilter, Picture};
use text::{Language, Linked, Text};

use super::sanitize::safe_html;
use crate::model::{Channel, Enclosure, Item, MAX_SITE_BYTES};
use crate::value::url;

/// The number of items from which a feed that is not a book gets a table of contents.
const MIN_CONTENTS_ITEMS: u64 = 10;

const HEAD: &str = concat!(
    "<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta name=\"referrer\" content=\"no-referrer\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src http: https:; ",
    "media-src http: https:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n",
    "<style>\n",
    include_str!("page.css"),
    "</style>\n",
);

/// Writes a page: the channel, then items one at a time. Give it a `BufWriter` if writes are costly.
///
/// Ten or more items get a table of contents. A book, such as the feed that `scrape` writes, also gets previous,
/// next and contents links after each chapter, and its links between chapters stay within the page.
#[derive(Debug)]
#[must_use = "the page is not complete until `finish` is called"]
pub struct Renderer<W: Write> {
    out: W,
    channel: Channel,
    contents: Contents,
    artwork_filter: ArtworkFilter,
    /// It is `Some` if the feed is a book.
    chapter_links: Option<ChapterLinks>,
    /// The chapter whose `<article>` stays open until it is known whether another follows.
    open_chapter: Option<ItemId>,
}

impl<W: Write> Renderer<W> {
    /// Begins the page with the channel as it is known so far.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn new(mut out: W, channel: &Channel) -> io::Result<Self> {
        writeln!(
            out,
            "<!DOCTYPE html>\n<html{}>\n<head>\n{HEAD}<title>{}</title>",
            Language(&channel.language),
            Text(channel.title.as_deref().unwrap_or("Feed"))
        )?;
        writeln!(out, "</head>\n<body>")?;
        let mut renderer = Self {
            out,
            channel: channel.clone(),
            contents: Contents::default(),
            artwork_filter: ArtworkFilter::default(),
            chapter_links: None,
            open_chapter: None,
        };
        if channel.title.is_some() {
            renderer.header(channel)?;
        }
        Ok(renderer)
    }

    /// Writes one item. Its Media RSS pictures are read from its extensions.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn item(&mut self, item: &Item) -> io::Result<()> {
        if self.contents.item_count() == 0 && book::is_book(&self.channel, item) {
            self.chapter_links = Some(ChapterLinks::new(self.channel.link.as_deref()));
        }
        let id = self.contents.add_item(item.title.as_deref());
        self.close_chapter(Some(id))?;
        writeln!(
            self.out,
            "<article id=\"{id}\" dir=\"auto\"{}>",
            Language(&item.language)
        )?;
        if let Some(links) = &mut self.chapter_links {
            for link_id in links.add_chapter(item.link.as_deref(), id) {
                writeln!(self.out, "<span id=\"{link_id}\"></span>")?;
            }
        }
        if let Some(title) = item.title.as_deref().or(web(&item.link)) {
            writeln!(self.out, "<h2>{}</h2>", Linked(title, web(&item.link)))?;
        }
        self.byline(item)?;
        let base = item.base_url().or(self
            .channel
            .link
            .as_deref()
            .filter(|link| link.len() <= MAX_SITE_BYTES));
        let mut body = item
            .body()
            .map(|(text, text_type)| safe_html(text, text_type, base))
            .unwrap_or_default();
        if let Some(links) = &mut self.chapter_links {
            body = links.rewrite_links(&body);
        }
        let mut pictures = pictures::select_pictures(item, &body);
        self.artwork_filter
            .remove_repeated_artwork(item, &mut pictures);
        // A single picture illustrates the text, whereas several are a gallery that the text introduces.
        let (illustration, gallery) = pictures.split_at(usize::from(pictures.len() == 1));
        self.write_pictures(illustration)?;
        writeln!(self.out, "<div class=\"body\" dir=\"auto\">{body}</div>")?;
        self.write_pictures(gallery)?;
        item.enclosures
            .iter()
            .filter(|file| url::is_http(&file.url))
            .try_for_each(|file| self.write_enclosure(file))?;
        if item.truncated {
            writeln!(
                self.out,
                "<p class=\"note\" lang=\"en\">The feed was cut off inside this item.</p>"
            )?;
        }
        if self.chapter_links.is_some() {
            self.open_chapter = Some(id);
            return Ok(());
        }
        writeln!(self.out, "</article>")
    }

    /// Flushes `out`.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Ends the page, flushes, and gives `out` back.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn finish(self) -> io::Result<W> {
        let channel = self.channel.clone();
        self.finish_with(&channel)
    }

    /// As [`finish`](Self::finish). If the channel had no title at first, the heading is made from this one.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn finish_with(mut self, channel: &Channel) -> io::Result<W> {
        self.close_chapter(None)?;
        if self.channel.title.is_none() {
            // The style sheet shows it first.
            self.header(channel)?;
        }
        if self.contents.item_count() == 0 {
            writeln!(
                self.out,
                "<p class=\"note\" lang=\"en\">This feed has no items.</p>"
            )?;
        }
        if let Some(links) = &self.chapter_links {
            write!(self.out, "{links}")?;
        }
        if self.has_contents() {
            write!(self.out, "{}", self.contents)?;
        }
        writeln!(self.out, "</body>\n</html>")?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn has_contents(&self) -> bool {
        let item_count = self.contents.item_count();
        item_count >= MIN_CONTENTS_ITEMS || self.chapter_links.is_some() && item_count > 1
    }

    fn close_chapter(&mut self, next: Option<ItemId>) -> io::Result<()> {
        let Some(current) = self.open_chapter.take() else {
            return Ok(());
        };
        if self.has_contents() {
            let navigation = ChapterNavigation {
                current,
                next,
                contents: &self.contents,
            };
            write!(self.out, "{navigation}")?;
        }
        writeln!(self.out, "</article>")
    }

    fn header(&mut self, channel: &Channel) -> io::Result<()> {
        writeln!(self.out, "<header dir=\"auto\">")?;
        if let Some(image) = channel
            .image
            .as_ref()
            .map(|image| &image.url)
            .or(channel.icon.as_ref())
            .filter(|image| url::is_http(image))
        {
            writeln!(self.out, "<img src=\"{}\" alt=\"\">", Text(image))?;
        }
        if let Some(title) = channel.title.as_deref().or(web(&channel.link)) {
            writeln!(self.out, "<h1>{}</h1>", Linked(title, web(&channel.link)))?;
        }
        if let Some(description) = &channel.description {
            let description = safe_html(
                description,
                channel.description_type.unwrap_or_default(),
                channel.link.as_deref(),
            );
            writeln!(self.out, "<div class=\"body\">{description}</div>")?;
        }
        writeln!(self.out, "</header>")
    }

    fn byline(&mut self, item: &Item) -> io::Result<()> {
        let time = item.date().map(|time| time.to_string());
        let date = time.map(|time| {
            format!(
                "<time datetime=\"{time}\" dir=\"ltr\">{}</time>",
                &time[.."YYYY-MM-DD".len()]
            )
        });
        let names = item
            .authors
            .iter()
            .filter_map(|author| author.name.as_deref().or(author.email.as_deref()));
        let parts: Vec<_> = date
            .into_iter()
            .chain(names.map(|name| format!("<bdi>{}</bdi>", Text(name))))
            .collect();
        if parts.is_empty() {
            Ok(())
        } else {
            writeln!(self.out, "<p class=\"meta\">{}</p>", parts.join(" · "))
        }
    }

    fn write_pictures(&mut self, pictures: &[Picture<'_>]) -> io::Result<()> {
        pictures.iter().try_for_each(|picture| {
            writeln!(
                self.out,
                "<img src=\"{}\" alt=\"{}\" loading=\"lazy\">",
                Text(&picture.url),
                Text(picture.alt.unwrap_or(""))
            )
        })
    }

    fn write_enclosure(&mut self, file: &Enclosure) -> io::Result<()> {
        match pictures::get_media_kind(file) {
            Some("image") => return Ok(()),
            Some(player @ ("audio" | "video")) => writeln!(
                self.out,
                "<{player} controls preload=\"none\" src=\"{}\"></{player}>",
                Text(&file.url)
            )?,
            _ => {}
        }
        let name = file
            .url
            .split(['?', '#'])
            .next()
            .and_then(|path| path.rsplit('/').find(|part| !part.is_empty()))
            .unwrap_or(&file.url);
        writeln!(
            self.out,
            "<p class=\"note\">{}</p>",
            Linked(name, Some(&file.url))
        )
    }
}

fn web(link: &Option<String>) -> Option<&str> {
    link.as_deref().filter(|link| url::is_http(link))
}
