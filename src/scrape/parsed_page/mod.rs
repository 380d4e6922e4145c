//! A parsed page and its links to its own site, each with its context in the page's structure.

mod collect;

use std::collections::HashMap;
use std::ops::Range;

use dom_query::{Document, NodeId};
use url::Url;

use super::context::ElementContext;
use super::labels::{self, Navigation};
use super::sequence::{self, Direction, SequenceLink};
use super::urls::is_same_site;
use super::{Chapter, Error, ErrorKind};
use crate::discover::{Page, target};
use crate::html::resolver::Resolver;

/// A link is standalone if its line has at most this many unlinked letters, as in "Chapter 3:".
const MAX_STANDALONE_LETTERS: usize = 12;

pub struct ParsedPage {
    pub url: Url,
    pub document: Document,
    /// The base of the page's relative URLs.
    pub base: Url,
    pub links: Vec<Link>,
    /// For each element that holds links, their range in `links`.
    pub containers: Vec<Range<usize>>,
    pub frames: Vec<Frame>,
    /// The next and previous links, in descending order of confidence.
    pub sequence_links: Vec<SequenceLink>,
    /// The target of `rel="up"`.
    pub parent_url: Option<Url>,
    /// Links to fragments of this page. Their URLs include the fragment.
    pub fragment_links: Vec<Link>,
    /// The first element with each `id` or anchor name, and its offset in the page's text.
    pub fragment_targets: HashMap<String, (NodeId, usize)>,
    /// The offsets of the headings in the page's text, in ascending order.
    pub heading_offsets: Vec<usize>,
    /// The length of the page's text, without whitespace around text nodes.
    pub text_bytes: usize,
    /// Whether the page marks an element as its main content.
    pub has_main: bool,
    /// Whether the response seems to have ended before the page did.
    pub is_truncated: bool,
    resolver: Resolver,
}

#[derive(Clone)]
pub struct Link {
    pub node: NodeId,
    pub url: Url,
    pub label: String,
    pub navigation: Option<Navigation>,
    /// It is marked or labelled as a next or previous link.
    pub is_sequence_link: bool,
    /// It is an option of a `<select>`.
    pub is_option: bool,
    /// The number of letters on its line that are outside links.
    pub line_letter_count: usize,
    /// The text of a sentence precedes it on its line.
    pub follows_text: bool,
    /// A date is in it or next to it.
    pub is_dated: bool,
    /// Its range in the page's text.
    pub text_range: Range<usize>,
    pub context: ElementContext,
}

pub struct Frame {
    pub url: Url,
    /// Its name or its URL says that it is a table of contents.
    pub is_contents: bool,
}

impl Link {
    fn new(node: NodeId, url: Url, label: String, context: ElementContext) -> Self {
        Self {
            node,
            url,
            navigation: labels::parse_navigation(&label),
            label,
            is_sequence_link: false,
            is_option: false,
            line_letter_count: 0,
            follows_text: false,
            is_dated: false,
            text_range: 0..0,
            context,
        }
    }

    /// Whether the link is outside any sentence.
    pub fn is_standalone(&self) -> bool {
        self.line_letter_count <= MAX_STANDALONE_LETTERS
    }

    /// Whether the link is a heading or has a date, as the links of a blog's list do.
    pub fn is_post(&self) -> bool {
        self.context.in_heading || self.is_dated
    }

    pub fn to_chapter(&self) -> Chapter {
        Chapter {
            url: self.url.to_string(),
            title: self.label.clone(),
        }
    }
}

impl ParsedPage {
    pub fn parse(source: &Page) -> Result<Self, Error> {
        let document = super::document::parse(&source.html)?;
        let base_href = document.select_single("base[href]").attr("href");
        let resolver = source.resolver(base_href.as_deref());
        let mut page = Self {
            url: source.url.clone(),
            document: Document::default(),
            base: resolver.resolve("").unwrap_or_else(|| source.url.clone()),
            links: Vec::new(),
            containers: Vec::new(),
            frames: Vec::new(),
            sequence_links: Vec::new(),
            parent_url: None,
            fragment_links: Vec::new(),
            fragment_targets: HashMap::new(),
            heading_offsets: Vec::new(),
            text_bytes: 0,
            has_main: false,
            is_truncated: false,
            resolver,
        };
        page.url.set_fragment(None);
        page.collect_links(&document);
        if page.resolver.is_spent() {
            let message =
                "the page's links pass the limit on how far a long base URL may multiply its size";
            return Err(Error::new(ErrorKind::Page, message));
        }
        sequence::rank_links(&mut page.sequence_links);
        Ok(Self { document, ..page })
    }

    fn resolve_link(&self, href: &str) -> Option<Url> {
        target(&self.resolver, href).filter(|url| is_same_site(url, &self.url))
    }

    /// Returns the URL of a `<meta>` refresh with a delay of at most one second.
    pub fn get_refresh_url(&self) -> Option<Url> {
        let content = self
            .document
            .select_single("head > meta[http-equiv='refresh' i]")
            .attr("content")?;
        let (delay, rest) = content.split_once([';', ','])?;
        let written = rest
            .split_once('=')
            .map_or(rest, |(_, url)| url)
            .trim()
            .trim_matches(['"', '\'']);
        self.resolve_link(written).filter(|url| {
            *url != self.url
                && delay
                    .trim()
                    .parse::<f32>()
                    .is_ok_and(|seconds| seconds <= 1.0)
        })
    }

    /// Returns the links in `direction`, in descending order of confidence.
    pub fn get_sequence_links(&self, direction: Direction) -> impl Iterator<Item = &SequenceLink> {
        self.sequence_links
            .iter()
            .filter(move |link| link.direction == direction)
    }

    pub fn get_language(&self) -> Option<String> {
        self.document
            .select_single("html")
            .attr("lang")
            .and_then(|language| crate::value::nonempty(language.into()))
    }
}
