//! The public interface to a book on a site.

use std::time::Duration;

use super::contents::Contents;
use super::rate_limit::RateLimitedClient;
use super::text::Text;
use super::traversal::Traversal;
use super::{Chapter, Error, document, page_title};
use crate::fetch::{Client, Request};
use crate::model::{Channel, Item, Person, TextType};

/// How to scrape.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The client that fetches.
    pub client: Client,
    /// The least time between requests. Half a second by default; a longer `Crawl-delay` wins.
    pub pause: Duration,
    /// A CSS selector for the chapter links or what holds them, in place of the automatic choice.
    pub selector: Option<String>,
    /// A CSS selector for each chapter's text, in place of the automatic choice.
    pub text_selector: Option<String>,
    /// Names and values of headers, which are sent only to the contents page's origin.
    pub headers: Vec<(String, String)>,
}

impl Default for Settings {
    fn default() -> Self {
        let pause = Duration::from_millis(500);
        Self {
            client: Client::new(),
            pause,
            selector: None,
            text_selector: None,
            headers: Vec::new(),
        }
    }
}

/// The chapters of a site, ready to be fetched one by one.
///
/// ```no_run
/// use feedpull::scrape::{Book, Settings};
///
/// let mut book = Book::open("https://example.org/novel/", Settings::default())?;
/// for item in book.items() {
///     println!("{}", item?.title.unwrap_or_default());
/// }
/// # Ok::<(), feedpull::scrape::Error>(())
/// ```
pub struct Book {
    pub(super) channel: Channel,
    pub(super) traversal: Traversal,
}

impl std::fmt::Debug for Book {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Book")
            .field("contents", &self.channel.link)
            .field("chapters", &self.chapters().len())
            .finish_non_exhaustive()
    }
}

impl Book {
    /// Reads the contents page at `url`, a frame of it that holds the list, and any pages that continue the list.
    ///
    /// # Errors
    /// When the first contents page cannot be fetched or has no chapter list, or a selector is not valid.
    pub fn open(url: &str, settings: Settings) -> Result<Self, Error> {
        let Settings {
            client,
            pause,
            selector,
            text_selector,
            headers,
        } = settings;
        selector
            .iter()
            .chain(&text_selector)
            .try_for_each(|selector| document::parse_selector(selector).map(drop))?;
        let mut client = RateLimitedClient::new(client, pause);
        let request = headers
            .into_iter()
            .fold(Request::new(url)?, |request, (name, value)| {
                request.header(name, value)
            });
        let (front_page, request) = client.fetch_page(request)?;
        client.site = Some(front_page.url.clone());
        let channel = Channel {
            title: page_title::get_book_title(&front_page),
            link: Some(front_page.url.to_string()),
            language: front_page.get_language(),
            ..Channel::default()
        };
        let contents = Contents::read(&mut client, &request, front_page, selector.as_deref())?;
        let traversal =
            Traversal::new(client, request, contents, selector.is_some(), text_selector);
        Ok(Self { channel, traversal })
    }

    /// The book's title, URL and language.
    pub fn channel(&self) -> &Channel {
        &self.channel
    }

    /// The chapters, in reading order. Fetching a chapter adds the unlisted pages that its links and menus reveal.
    pub fn chapters(&self) -> &[Chapter] {
        self.traversal.order.chapters()
    }

    /// What is known or suspected to be missing: each is [`Incomplete`](super::ErrorKind::Incomplete) or a
    /// [`Doubt`](super::ErrorKind::Doubt). The list is final once [`items`](Self::items) or [`save`](Self::save) has ended.
    pub fn warnings(&self) -> &[Error] {
        self.traversal.warnings()
    }

    /// Fetches each chapter as an item whose content is safe HTML. One that fails does not end the iterator.
    ///
    /// A chapter that is only revealed by a much later one is delivered late. Afterwards,
    /// [`chapters`](Self::chapters) has the reading order.
    pub fn items(&mut self) -> impl Iterator<Item = Result<Item, Error>> {
        self.traversal.restart();
        let items = std::iter::from_fn(|| {
            while let Some(index) = self.traversal.find_pending_index() {
                if let Some(result) = self.traversal.fetch_chapter(index) {
                    return Some(result.map(|data| build_item(data.text, &self.chapters()[index])));
                }
            }
            self.traversal.finish();
            None
        });
        items.fuse()
    }
}

pub(super) fn build_item(text: Text, chapter: &Chapter) -> Item {
    Item {
        id: Some(chapter.url.clone()),
        link: Some(chapter.url.clone()),
        title: Some(chapter.title.clone()),
        content: Some(text.html),
        content_type: Some(TextType::Html),
        published: text.published.and_then(|time| time.parse().ok()),
        authors: text.author.into_iter().map(Person::new).collect(),
        ..Item::default()
    }
}
