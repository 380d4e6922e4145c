//! What a reader shows of an item.

use crate::model::{Channel, Item, Person, TextType, Timestamp};
use crate::value::html::{self, Piece, Tag};
use crate::value::{plain, url};

/// A picture that states a side this short is a counter, an icon or a spacer.
const MAX_ICON_PIXELS: u32 = 32;
/// Words in the class or address of a picture that is not about its article.
const DECORATIONS: &[&str] = &[
    "emoji",
    "smiley",
    "smilies",
    "avatar",
    "/pixel",
    "pixel.",
    "spacer",
    "blank.gif",
    "1x1",
    "/~r/",
    "/~ff/",
    "tracking",
    "/stat?",
    "stats.",
];

impl Item {
    /// The content, or else the summary, as plain text with a blank line between paragraphs.
    ///
    /// ```
    /// let feed = feedpull::parse("<rss><item><description><![CDATA[<p>Rope &amp; <b>tackle</b></p><p>Sold</p>]]></description></item></rss>")?;
    /// assert_eq!(feed.items[0].text().unwrap(), "Rope & tackle\n\nSold");
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    pub fn text(&self) -> Option<String> {
        let bodies = [
            (&self.content, self.content_type),
            (&self.summary, self.summary_type),
        ];
        let mut texts = bodies
            .into_iter()
            .filter_map(|(body, text_type)| match text_type {
                Some(TextType::Html) => body.as_deref().map(plain::of_html),
                _ => body.clone(),
            });
        texts.find(|text| !text.is_empty())
    }

    /// When it was published, or else updated.
    pub fn date(&self) -> Option<Timestamp> {
        self.published.or(self.updated)
    }

    /// The address of a picture for the item: its image, else an image enclosure, else the first `<img>` in its
    /// content or summary that is no counter, icon or emoji. It is always an http(s) URL.
    pub fn thumbnail(&self) -> Option<String> {
        let files = self
            .enclosures
            .iter()
            .filter(|file| file.is_image())
            .map(|file| file.url.clone());
        let bodies = [
            (&self.content, self.content_type),
            (&self.summary, self.summary_type),
        ];
        let pieces = bodies
            .into_iter()
            .filter(|(_, text_type)| *text_type == Some(TextType::Html))
            .flat_map(|(body, _)| {
                body.as_deref()
                    .filter(|body| may_have_picture(body))
                    .into_iter()
                    .flat_map(html::pieces)
            });
        let pictures = pieces.filter_map(|piece| match piece {
            Piece::Tag(tag) if tag.name.eq_ignore_ascii_case("img") => picture(tag),
            _ => None,
        });
        let candidates = self
            .image
            .iter()
            .map(|image| image.url.clone())
            .chain(files)
            .chain(pictures);
        candidates
            .map(|written| url::resolve(&written, self.base_url()))
            .find(|url| url::is_http(url))
    }

    /// Its authors, or else those of the feed that it was copied from, or else `channel`'s (RFC 4287, section 4.2.1).
    pub fn authors_in<'a>(&'a self, channel: &'a Channel) -> &'a [Person] {
        let lists = [
            Some(&self.authors),
            self.source.as_ref().map(|source| &source.authors),
        ];
        lists
            .into_iter()
            .flatten()
            .find(|authors| !authors.is_empty())
            .unwrap_or(&channel.authors)
    }

    /// What the URLs in its body are relative to: its [`base`](Self::base), else its link, else the address of the
    /// feed that it was read from, else an id that is a URL. The feed's address is not stored with the item.
    pub fn base_url(&self) -> Option<&str> {
        let candidates = [
            self.base.as_deref(),
            self.link.as_deref(),
            self.source_info.site.as_deref().map(String::as_str),
            self.id.as_deref(),
        ];
        candidates
            .into_iter()
            .flatten()
            .find(|base| url::is_http(base))
    }
}

fn may_have_picture(html: &str) -> bool {
    ["<img", "<IMG", "<Img"]
        .into_iter()
        .any(|tag_start| memchr::memmem::find(html.as_bytes(), tag_start.as_bytes()).is_some())
}

/// A picture that a script loads late has its real address in `data-src`.
fn picture(tag: Tag<'_>) -> Option<String> {
    let is_small = |side| {
        tag.attribute(side)
            .and_then(|size| size.trim_end_matches("px").parse().ok())
            .is_some_and(|size: u32| size <= MAX_ICON_PIXELS)
    };
    let source = tag.attribute("data-src").or_else(|| tag.attribute("src"))?;
    let words =
        format!("{source} {}", tag.attribute("class").unwrap_or_default()).to_ascii_lowercase();
    (!is_small("width")
        && !is_small("height")
        && !DECORATIONS.iter().any(|word| words.contains(word)))
    .then_some(source)
}
