//! The chapter list on one page.

mod choose;
mod entries;
mod expand;
pub mod fragments;
pub mod order;

use std::collections::HashSet;

pub use entries::{could_be_chapter, find_titles_like_menu_words};

use super::parsed_page::{Link, ParsedPage};
use super::urls::{get_family, get_template};
use super::{Chapter, Error, ErrorKind, document, labels};

pub struct List {
    pub chapters: Vec<Chapter>,
    /// Ranks the list against one on another page.
    pub score: f64,
    pub pattern: Pattern,
    /// Its links are inside sentences or lead to the page's own sections, as those of an ordinary chapter do.
    pub is_weak: bool,
}

/// The structure and URL shapes of a list's links, which identify its continuation on other pages.
#[derive(Default)]
pub struct Pattern {
    class_paths: HashSet<u64>,
    tag_paths: HashSet<u64>,
    families: HashSet<String>,
    templates: HashSet<String>,
    /// Most links are headings or have dates.
    pub has_posts: bool,
}

pub fn find_list(page: &ParsedPage, selector: Option<&str>) -> Result<List, Error> {
    let (score, links) = match selector {
        Some(selector) => (f64::MAX, select_links(page, selector)?),
        None => choose_links(page).ok_or_else(|| build_no_list_error(page))?,
    };
    let pattern = Pattern::from_links(&links);
    let is_weak = selector.is_none()
        && links
            .iter()
            .filter(|link| link.follows_text || link.url.fragment().is_some())
            .count()
            * 2
            > links.len();
    let chapters = match selector {
        Some(_) => order::remove_duplicates(links.into_iter().map(Link::to_chapter).collect()),
        None => collect_chapters(links),
    };
    Ok(List {
        chapters,
        score,
        pattern,
        is_weak,
    })
}

/// Returns the score and the links of the list of other pages or, for a book in one file, of fragments.
fn choose_links(page: &ParsedPage) -> Option<(f64, Vec<&Link>)> {
    let page_list = find_page_list(page);
    let Some(fragment_list) = fragments::find_fragment_list(page) else {
        return page_list;
    };
    // A page of a larger book has a list of its own sections too.
    let is_part_of_book = |links: &[&Link]| {
        let other_pages = || links.iter().filter(|link| link.url != page.url);
        let is_navigation =
            other_pages().any(|link| link.context.in_contents || link.context.in_sidebar);
        let is_short =
            other_pages().filter(|link| link.is_standalone()).count() * 2 < fragment_list.len();
        other_pages().count() >= 2
            && !(is_short
                && (!is_navigation
                    || labels::has_chapter_labels(fragment_list.iter().map(|link| &*link.label))))
    };
    page_list
        .filter(|(_, links)| is_part_of_book(links))
        .or(Some((fragment_list.len() as f64, fragment_list)))
}

fn find_page_list(page: &ParsedPage) -> Option<(f64, Vec<&Link>)> {
    let entries = entries::collect_entries(page);
    let (score, group) = choose::choose_group(page, &entries)?;
    let group = expand::expand_group(page, &entries, group);
    Some((score, group.into_iter().map(|entry| entry.link).collect()))
}

/// Converts `links` to chapters, without duplicates or a leading block of the latest chapters.
fn collect_chapters(links: Vec<&Link>) -> Vec<Chapter> {
    let mut chapters = order::remove_duplicates(links.into_iter().map(Link::to_chapter).collect());
    chapters.drain(..order::count_latest_chapters(&chapters));
    chapters
}

impl Pattern {
    fn from_links(links: &[&Link]) -> Self {
        Self {
            has_posts: links.iter().filter(|link| link.is_post()).count() * 2 > links.len(),
            class_paths: links.iter().map(|link| link.context.class_path).collect(),
            tag_paths: links.iter().map(|link| link.context.tag_path).collect(),
            families: links.iter().map(|link| get_family(&link.url)).collect(),
            templates: links
                .iter()
                .map(|link| get_template(link.url.as_str()))
                .collect(),
        }
    }

    /// Whether `link` has the URL template of a chapter.
    pub fn has_template(&self, link: &Link) -> bool {
        self.templates.contains(&get_template(link.url.as_str()))
    }

    /// Returns the chapters on another page of the list, which may be too few to be recognized by themselves.
    pub fn find_continuation(
        &self,
        page: &ParsedPage,
        is_new: impl Fn(&Link) -> bool,
    ) -> Vec<Chapter> {
        let entries = entries::collect_entries(page);
        let own_list = find_page_list(page)
            .map(|(_, links)| links)
            .unwrap_or_default();
        let has_family = |link: &Link| self.families.contains(&get_family(&link.url));
        let has_class_path = |link: &Link| self.class_paths.contains(&link.context.class_path);
        let filter_links = |predicate: &dyn Fn(&Link) -> bool| {
            let links = entries
                .iter()
                .filter(|entry| !entry.is_excluded)
                .map(|entry| entry.link);
            links.filter(|link| predicate(link)).collect()
        };
        let accept_own_list = |predicate: &dyn Fn(&Link) -> bool| {
            let match_count = own_list.iter().filter(|link| predicate(link)).count();
            if match_count * 2 > own_list.len() {
                own_list.clone()
            } else {
                Vec::new()
            }
        };
        // In descending order of confidence.
        let candidates: [Vec<&Link>; 5] = [
            accept_own_list(&has_class_path),
            filter_links(&|link| has_class_path(link) && (has_family(link) || link.is_post())),
            accept_own_list(&|link| has_family(link) && !link.context.in_layout),
            filter_links(&|link| {
                self.tag_paths.contains(&link.context.tag_path)
                    && has_family(link)
                    && !link.context.in_layout
            }),
            filter_links(&|link| self.has_template(link) && !link.context.in_layout),
        ];
        let links = candidates
            .into_iter()
            .find(|links| links.iter().any(|link| is_new(link)));
        collect_chapters(links.unwrap_or_default())
    }
}

fn select_links<'a>(page: &'a ParsedPage, selector: &str) -> Result<Vec<&'a Link>, Error> {
    let selected: HashSet<_> = document::select_outermost(&page.document, selector)?
        .iter()
        .flat_map(|node| node.descendants_it().chain([*node]))
        .map(|node| node.id)
        .collect();
    let filter = |links: &'a [Link]| -> Vec<_> {
        links
            .iter()
            .filter(|link| selected.contains(&link.node))
            .collect()
    };
    let links = filter(&page.links);
    let mut fragment_links = filter(&page.fragment_links);
    fragment_links.retain(|link| fragments::find_target(page, &link.url).is_some());
    if !fragment_links.is_empty() && links.iter().all(|link| link.url == page.url) {
        Ok(fragment_links)
    } else if links.is_empty() {
        let message = format!("the selector \"{selector}\" matches no link to this site");
        Err(Error::new(ErrorKind::NoChapters, message))
    } else {
        Ok(links)
    }
}

fn build_no_list_error(page: &ParsedPage) -> Error {
    let cause = if page.document.select_single("script").exists() {
        "; if a script builds the list, it cannot be read"
    } else {
        ""
    };
    let message =
        format!("found no chapter list on this page{cause}; the selector option can point to one");
    Error::new(ErrorKind::NoChapters, message)
}
