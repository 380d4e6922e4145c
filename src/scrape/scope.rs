//! Decides whether an unlisted page that a next or previous link leads to belongs to the book.

use std::collections::HashSet;

use url::Url;

use super::parsed_page::ParsedPage;
use super::reading_order::ReadingOrder;
use super::sequence::SequenceLink;
use super::urls::{self, get_directory, get_family, get_template, strip_index_file};
use super::{Chapter, labels, page_title};
use crate::model::stable_hash;

/// The part of a site that a book occupies, inferred from its contents page and listed chapters.
pub struct Scope {
    contents_url: Url,
    /// The longest directory that contains the contents page and all listed chapters.
    directory: String,
    /// The contents page is the index of `directory`, so pages outside it are another book's.
    is_bounded: bool,
    contents_has_parent: bool,
    /// Identifies a copy of the contents page at another URL.
    contents_fingerprint: u128,
    /// The contents page is an inner node of a manual, so only its descendants belong to the book.
    is_subtree: bool,
    /// Most listed titles have the form "Chapter 3".
    is_serial: bool,
    families: HashSet<String>,
}

pub enum Verdict {
    Chapter,
    /// It belongs to another part of the site.
    Outside,
    /// It may be a chapter or a notice, so the user is warned.
    Uncertain,
}

impl Scope {
    /// Returns `None` if the list is a selection, such as one tag's or one year's posts, whose links lead out of it by design.
    pub fn from_contents(page: &ParsedPage, chapters: &[Chapter]) -> Option<Self> {
        let urls: Vec<_> = chapters
            .iter()
            .filter_map(|chapter| Url::parse(&chapter.url).ok())
            .collect();
        let own_path = strip_index_file(page.url.path());
        let mut directory = get_directory(own_path);
        for url in &urls {
            while !url.path().starts_with(directory) {
                directory = get_directory(directory.trim_end_matches('/'));
            }
        }
        let is_serial = labels::has_chapter_labels(chapters.iter().map(|chapter| &*chapter.title));
        let is_selection = urls::is_taxonomy(&page.url, &own_path[directory.len()..])
            || urls::is_date_archive(&page.url) && !is_serial;
        let lists_itself = urls
            .iter()
            .any(|url| strip_index_file(url.path()) == own_path);
        (!is_selection).then(|| Self {
            contents_url: page.url.clone(),
            directory: directory.to_owned(),
            is_bounded: own_path == directory && !lists_itself,
            contents_has_parent: page.parent_url.is_some(),
            contents_fingerprint: hash_text(page),
            is_subtree: false,
            is_serial,
            families: urls.iter().map(get_family).collect(),
        })
    }

    pub fn directory(&self) -> &str {
        &self.directory
    }

    pub fn contains(&self, url: &Url) -> bool {
        url.path().starts_with(&self.directory)
            && (urls::is_same_host(url, &self.contents_url) || self.has_family(url))
    }

    pub fn has_family(&self, url: &Url) -> bool {
        self.families.contains(&get_family(url))
    }

    pub fn is_bounded(&self) -> bool {
        self.is_bounded
    }

    pub fn is_subtree(&self) -> bool {
        self.is_subtree
    }

    /// Updates the scope with the parent link of a chapter's page.
    pub fn observe_chapter(&mut self, page: &ParsedPage) {
        let contents_url = strip_index_file(self.contents_url.as_str());
        let is_child = page
            .parent_url
            .as_ref()
            .is_some_and(|url| strip_index_file(url.as_str()) == contents_url);
        self.is_subtree |= is_child && self.contents_has_parent;
    }

    /// Whether the target of a link on the page at `source_url` is worth fetching.
    pub fn permits_link(&self, source_url: &Url, url: &Url) -> bool {
        let relative_path = url
            .path()
            .strip_prefix(&self.directory)
            .unwrap_or(url.path());
        let is_taxonomy = urls::is_taxonomy(url, relative_path) && !url.path().ends_with(".html");
        let is_home = url.path() == "/" && url.query().is_none();
        urls::is_same_host(url, source_url)
            && (!self.is_bounded || self.contains(url))
            && !(is_home || urls::is_asset(url) || is_taxonomy && !self.has_family(url))
    }

    /// Judges `target`, which `link` on the page at `source_url` leads to.
    pub fn judge_page(
        &self,
        order: &ReadingOrder,
        source_url: &Url,
        link: &SequenceLink,
        target: &ParsedPage,
    ) -> Verdict {
        if self.is_subtree
            && !target
                .parent_url
                .as_ref()
                .is_some_and(|url| order.is_known(url))
        {
            return Verdict::Outside;
        }
        let is_contents_copy = self.contents_fingerprint == hash_text(target);
        if is_contents_copy && !order.is_chapter(&order.keys.get_key(&self.contents_url)) {
            return Verdict::Outside;
        }
        let has_same_template =
            get_template(source_url.as_str()) == get_template(target.url.as_str());
        // On a blog, the links of a serial's chapters also lead to announcements and other serials.
        let is_chapter_title = || {
            page_title::get_chapter_title(target, link.title.as_deref())
                .is_some_and(|title| labels::parse_chapter_label(&title).is_some())
        };
        let is_other_post = self.is_serial
            && self.directory == "/"
            && !self.is_bounded
            && target.parent_url.is_none()
            && !has_same_template
            && !is_chapter_title();
        let links_back = target
            .get_sequence_links(link.direction.reverse())
            .any(|back| order.is_known(&back.url));
        let is_sibling = urls::is_sibling(source_url, &target.url);
        let continues = target.get_sequence_links(link.direction).next().is_some();
        let is_plausible = link.is_certain()
            && (link.has_relation && self.contains(&target.url)
                || is_sibling && (has_same_template || continues));
        if !is_other_post && (links_back || is_plausible) {
            Verdict::Chapter
        } else if link.is_certain() {
            Verdict::Uncertain
        } else {
            Verdict::Outside
        }
    }
}

fn hash_text(page: &ParsedPage) -> u128 {
    stable_hash([&*page.document.root().text()])
}
