//! Turns links between a book's chapters into links within the page, in one pass.
//!
//! A link to an earlier chapter points to its `<article>`. A link to another page in the book's directory
//! is a forward reference: it gets a new id, which is defined when that chapter arrives. The ids that
//! remain undefined are defined at the end of the page, in a list of links to their URLs.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display};

use url::{Position, Url};

use super::attributes::find_values;
use super::contents::ItemId;
use super::text::Linked;
use crate::value::is_one_of;

/// Past this much memory no URL is recorded, and new links keep their URLs.
const MAX_BYTES: usize = 4 << 20;
/// The approximate size of a map entry, without its text.
const ENTRY_BYTES: usize = 96;
const PAGE_EXTENSIONS: [&str; 7] = ["html", "htm", "xhtml", "shtml", "php", "asp", "aspx"];

#[derive(Debug, Default)]
pub struct ChapterLinks {
    /// The page that the channel links to. In a single-file book, it holds all the chapters.
    contents_page: Option<String>,
    /// The longest directory that contains `contents_page` and all chapters so far.
    directory: Option<String>,
    current_page: Option<String>,
    chapters: HashMap<Target, ItemId>,
    forward_references: BTreeMap<Target, ForwardReference>,
    reference_count: u64,
    byte_count: usize,
}

/// A URL, normalized so that the spellings of one page are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Target {
    page: String,
    fragment: Option<String>,
}

#[derive(Debug)]
struct ForwardReference {
    id: LinkId,
    url: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkId(u64);

impl Display for LinkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "link-{}", self.0)
    }
}

impl ChapterLinks {
    pub fn new(channel_link: Option<&str>) -> Self {
        let url = channel_link.and_then(parse_http_url);
        Self {
            contents_page: url.as_ref().map(|url| Target::from_url(url).page),
            directory: url.as_ref().map(get_directory),
            ..Self::default()
        }
    }

    /// Records the next chapter, and returns the ids that it must define.
    pub fn add_chapter(&mut self, link: Option<&str>, id: ItemId) -> Vec<LinkId> {
        let Some(url) = link.and_then(parse_http_url) else {
            self.current_page = None;
            return Vec::new();
        };
        self.widen_directory(get_directory(&url));
        let target = Target::from_url(&url);
        self.current_page = Some(target.page.clone());
        let references = self.take_references(&target);
        if self.reserve_bytes(url.as_str().len()) {
            self.chapters.entry(target).or_insert(id);
        }
        references
    }

    /// Returns the current chapter's `safe_html`, with its links to other chapters rewritten.
    pub fn rewrite_links(&mut self, safe_html: &str) -> String {
        let mut output = String::with_capacity(safe_html.len());
        let mut copied_length = 0;
        for (range, href) in find_values(safe_html, "a", "href") {
            if let Some(id) = self.resolve_link(&href) {
                output.extend([&safe_html[copied_length..range.start], "#", &id]);
                copied_length = range.end;
            }
        }
        output + &safe_html[copied_length..]
    }

    /// Returns the id that a link to `href` must point to, or `None` if it keeps its URL.
    fn resolve_link(&mut self, href: &str) -> Option<String> {
        let url = parse_http_url(href)?;
        let target = Target::from_url(&url);
        if let Some(id) = self.chapters.get(&target) {
            return Some(id.to_string());
        }
        if !self.is_contents_page(&target) {
            // The sanitizer keeps only the ids that a chapter itself links to, so the section's id is absent.
            if self.current_page.as_ref() == Some(&target.page) {
                return None;
            }
            if let Some(id) = self.chapters.get(&target.to_page_start()) {
                return Some(id.to_string());
            }
        } else if target.fragment.is_none() {
            return None;
        }
        if let Some(reference) = self.forward_references.get(&target) {
            return Some(reference.id.to_string());
        }
        if !self.may_be_chapter(&url) || !self.reserve_bytes(2 * href.len()) {
            return None;
        }
        self.reference_count += 1;
        let id = LinkId(self.reference_count);
        let url = href.to_owned();
        self.forward_references
            .insert(target, ForwardReference { id, url });
        Some(id.to_string())
    }

    /// Removes the references to `chapter`. If it is a whole page, those include references to its sections.
    fn take_references(&mut self, chapter: &Target) -> Vec<LinkId> {
        let is_whole_page = chapter.fragment.is_none() && !self.is_contents_page(chapter);
        let targets: Vec<_> = self
            .forward_references
            .range(chapter..)
            .map(|(target, _)| target)
            .take_while(|target| *target == chapter || is_whole_page && target.page == chapter.page)
            .cloned()
            .collect();
        targets
            .iter()
            .filter_map(|target| Some(self.forward_references.remove(target)?.id))
            .collect()
    }

    fn is_contents_page(&self, target: &Target) -> bool {
        self.contents_page.as_ref() == Some(&target.page)
    }

    fn may_be_chapter(&self, url: &Url) -> bool {
        let file_name = url.path().rsplit('/').next().unwrap_or("");
        // The digits in `section-1.2` are not a file extension.
        let is_page = file_name.rsplit_once('.').is_none_or(|(_, extension)| {
            is_one_of(extension, &PAGE_EXTENSIONS)
                || extension.starts_with(|c: char| c.is_ascii_digit())
        });
        let is_in_directory = |directory: &String| get_directory(url).starts_with(directory);
        is_page && self.directory.as_ref().is_some_and(is_in_directory)
    }

    fn widen_directory(&mut self, chapter_directory: String) {
        let common_prefix = self.directory.as_deref().map(|directory| {
            directory
                .split_inclusive('/')
                .zip(chapter_directory.split_inclusive('/'))
                .take_while(|(left, right)| left == right)
                .map(|(segment, _)| segment)
                .collect::<String>()
        });
        // The prefix is empty if the chapter is on another host.
        let common_prefix = common_prefix.filter(|prefix| !prefix.is_empty());
        self.directory = Some(common_prefix.unwrap_or(chapter_directory));
    }

    /// Accounts for an entry with `text_bytes` of text, and returns whether it is within the limit.
    fn reserve_bytes(&mut self, text_bytes: usize) -> bool {
        self.byte_count = self.byte_count.saturating_add(ENTRY_BYTES + text_bytes);
        self.byte_count <= MAX_BYTES
    }
}

/// Writes the list that defines the ids of the remaining forward references.
impl Display for ChapterLinks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.forward_references.is_empty() {
            return Ok(());
        }
        writeln!(
            f,
            "<footer><h2 lang=\"en\">Links to pages outside this book</h2>\n<ul>"
        )?;
        for ForwardReference { id, url } in self.forward_references.values() {
            writeln!(f, "<li id=\"{id}\">{}</li>", Linked(url, Some(url)))?;
        }
        writeln!(f, "</ul></footer>")
    }
}

impl Target {
    fn from_url(url: &Url) -> Self {
        let path = url.path();
        let path = match path.rsplit_once('.') {
            Some((stem, extension)) if is_one_of(extension, &PAGE_EXTENSIONS) => stem,
            _ => path,
        };
        let path = path.trim_suffix("/index").trim_end_matches('/');
        let query = &url[Position::AfterPath..Position::AfterQuery];
        let fragment = url.fragment().filter(|fragment| !fragment.is_empty());
        Self {
            page: [get_authority(url), path, query].concat(),
            fragment: fragment.map(str::to_owned),
        }
    }

    fn to_page_start(&self) -> Self {
        Self {
            page: self.page.clone(),
            fragment: None,
        }
    }
}

fn parse_http_url(text: &str) -> Option<Url> {
    crate::value::url::is_http(text).then(|| Url::parse(text).ok())?
}

fn get_authority(url: &Url) -> &str {
    url[Position::BeforeHost..Position::AfterPort].trim_prefix("www.")
}

/// Returns the authority and the path up to and including its last `/`.
fn get_directory(url: &Url) -> String {
    let path = url.path().trim_end_matches(|c| c != '/');
    [get_authority(url), path].concat()
}
