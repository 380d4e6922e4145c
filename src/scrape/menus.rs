//! Finds unlisted pages in a chapter's sidebar, and in its own list of subpages.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::parsed_page::{Link, ParsedPage};
use super::reading_order::{Position, ReadingOrder};
use super::scope::Scope;
use super::urls::{get_directory, get_stem, strip_index_file};
use super::{Chapter, labels, list};

/// A menu is the book's if it has this many of its chapters.
const MIN_KNOWN_CHAPTERS: usize = 3;

/// Returns the unlisted pages that `page`, of the chapter at `index`, lists, each with its position in the book.
pub fn find_unlisted_pages(
    page: &ParsedPage,
    order: &ReadingOrder,
    scope: &Scope,
    index: usize,
) -> Vec<(Position, Chapter)> {
    let titles = list::find_titles_like_menu_words(&page.links);
    let index_entries = page
        .links
        .iter()
        .filter(|link| is_index_entry(page, link) && scope.contains(&link.url));
    let linked_bytes: usize = index_entries.map(|link| link.text_range.len()).sum();
    // A part's page may be little but an unmarked list of its chapters.
    let is_index_page = scope.directory() != "/" && linked_bytes * 2 > page.text_bytes;
    let mut subpages = Vec::new();
    let mut menu_indices = HashMap::new();
    let mut menus: Vec<Vec<&Link>> = Vec::new();
    let mut rows = HashSet::new();
    for (link_index, link) in page.links.iter().enumerate() {
        let context = link.context;
        let is_title = link.navigation.is_none() || titles.contains(&link_index);
        if !is_title
            || link.is_sequence_link
            || link.is_option
            || !scope.contains(&link.url)
            || !list::could_be_chapter(link, scope.directory())
        {
            continue;
        }
        if context.row.is_some() && !rows.insert(context.row) {
            continue;
        }
        if is_subpage_link(page, scope, link) || is_index_page && is_index_entry(page, link) {
            subpages.push(link);
        } else if let Some(root) = context.menu_root.or(context.root_list)
            && link.is_standalone()
            && !scope.is_subtree()
            && (context.menu_root.is_some() || context.in_layout)
        {
            let menu_index = *menu_indices.entry(root).or_insert(menus.len());
            menus.resize_with(menus.len().max(menu_index + 1), Vec::new);
            menus[menu_index].push(link);
        }
    }
    let has_unknown = |links: &[&Link]| links.iter().any(|link| !order.is_known(&link.url));
    menus.retain(|menu| has_unknown(menu));
    if menus.is_empty() && !has_unknown(&subpages) {
        return Vec::new();
    }
    let locator = Locator {
        order,
        indices: order.build_index(),
        current_index: index,
    };
    let mut additions = locator.locate_subpages(&subpages);
    for menu in menus {
        additions.extend(locator.locate_menu_entries(scope, &menu));
    }
    additions
}

/// Returns the unknown pages in the directory of `page` that its text refers to, if that directory is the book's own.
pub fn find_cross_references(page: &ParsedPage, order: &ReadingOrder, scope: &Scope) -> Vec<Url> {
    let directory = get_directory(page.url.as_str());
    let is_reference = |link: &&Link| {
        scope.is_bounded()
            && is_in_text(page, link)
            && link.navigation.is_none()
            && link.url.query().is_none()
            && get_directory(link.url.as_str()) == directory
            && list::could_be_chapter(link, scope.directory())
            && !order.is_known(&link.url)
    };
    page.links
        .iter()
        .filter(is_reference)
        .map(|link| link.url.clone())
        .collect()
}

/// Whether `link` is a row of the page's own list of the pages under it.
fn is_subpage_link(page: &ParsedPage, scope: &Scope, link: &Link) -> bool {
    let context = link.context;
    let own_directory = format!("{}/", get_stem(strip_index_file(page.url.path())));
    let is_descendant = link.url.path().starts_with(&own_directory)
        && own_directory != scope.directory()
        && link.url.query().is_none()
        && link.navigation.is_none()
        && !labels::is_page_mark(&link.label);
    context.row.is_some()
        && (is_in_text(page, link) && (is_descendant || context.in_toc)
            || page.parent_url.is_some() && context.in_menu)
}

fn is_index_entry(page: &ParsedPage, link: &Link) -> bool {
    is_in_text(page, link)
        && link.is_standalone()
        && link.navigation.is_none()
        && !link.is_sequence_link
}

fn is_in_text(page: &ParsedPage, link: &Link) -> bool {
    !link.context.in_layout && (link.context.in_main || !page.has_main)
}

struct Locator<'a> {
    order: &'a ReadingOrder,
    indices: HashMap<&'a str, usize>,
    current_index: usize,
}

impl Locator<'_> {
    fn get_index(&self, link: &Link) -> Option<usize> {
        self.indices
            .get(&*self.order.keys.get_key(&link.url))
            .copied()
    }

    fn get_key(&self, index: usize) -> String {
        self.order.states()[index].key.clone()
    }

    fn locate_subpages(&self, links: &[&Link]) -> Vec<(Position, Chapter)> {
        let mut previous_index = self.current_index;
        let mut additions = Vec::new();
        for link in links {
            match self.get_index(link) {
                Some(index) => previous_index = index,
                None => additions.push((
                    Position::After(self.get_key(previous_index)),
                    link.to_chapter(),
                )),
            }
        }
        additions
    }

    /// Returns the unlisted entries of `menu`, if its known entries show that it is the book's.
    fn locate_menu_entries(&self, scope: &Scope, menu: &[&Link]) -> Vec<(Position, Chapter)> {
        let indices: Vec<_> = menu.iter().map(|link| self.get_index(link)).collect();
        let known: Vec<_> = menu
            .iter()
            .zip(&indices)
            .filter_map(|(link, index)| Some((*link, (*index)?)))
            .collect();
        let distinct_count = known
            .iter()
            .map(|(_, index)| index)
            .collect::<HashSet<_>>()
            .len();
        let descending_count = known.array_windows().filter(|[a, b]| a.1 > b.1).count();
        let is_book_menu = distinct_count >= MIN_KNOWN_CHAPTERS.min(self.indices.len()).max(2)
            && descending_count * 3 < distinct_count;
        let current = known
            .iter()
            .find(|(_, index)| *index == self.current_index)
            .map(|(link, _)| *link);
        let lists: HashSet<_> = known
            .iter()
            .filter_map(|(link, _)| link.context.root_list)
            .collect();
        let class_paths: HashSet<_> = known
            .iter()
            .map(|(link, _)| link.context.class_path)
            .collect();
        let belongs = |link: &Link| {
            let is_child = current.is_some_and(|current| {
                let directory = get_directory(current.url.path());
                directory != scope.directory()
                    && strip_index_file(current.url.path()) == directory
                    && link.url.path().starts_with(directory)
            });
            let is_in_list = link
                .context
                .root_list
                .is_some_and(|list| lists.contains(&list));
            // The widgets of a blog's sidebar have the same structure, and list other things.
            let is_in_section = current.is_some()
                && class_paths.contains(&link.context.class_path)
                && (scope.directory() != "/" || scope.has_family(&link.url));
            is_child || is_book_menu && (is_in_list || is_in_section)
        };
        let mut additions = Vec::new();
        let mut previous_index = None;
        let mut following = known.iter().map(|(_, index)| *index).peekable();
        for (link, index) in menu.iter().zip(indices) {
            if index.is_some() {
                previous_index = following.next();
            } else if belongs(link) {
                // An earlier chapter's subpages, which this menu may hide, are already after that chapter.
                let position = match (previous_index, following.peek()) {
                    (Some(index), _) if index >= self.current_index => {
                        Position::After(self.get_key(index))
                    }
                    (_, Some(index)) => Position::Before(self.get_key(*index)),
                    (_, None) => Position::End,
                };
                additions.push((position, link.to_chapter()));
            }
        }
        additions
    }
}
