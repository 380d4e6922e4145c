//! The links of a page that could be chapters, each with the evidence that it is one.

use std::collections::{HashMap, HashSet};

use url::Position;

use crate::scrape::labels::{self, Navigation};
use crate::scrape::parsed_page::{Link, ParsedPage};
use crate::scrape::sequence::Direction;
use crate::scrape::urls::{self, get_family, get_template, is_same_host, strip_index_file};

/// A label this long is more likely a title than a menu entry.
pub const MIN_TITLE_BYTES: usize = 18;

/// A candidate link. `url`, `template`, `family` and `label` are ids of interned strings.
pub struct Entry<'a> {
    pub link: &'a Link,
    /// Its index among all the page's links.
    pub index: usize,
    pub url: usize,
    /// The URL with its numbers replaced.
    pub template: usize,
    /// The kind of URL: under this page's directory, or else its host, first directory and depth.
    pub family: usize,
    pub label: usize,
    /// Its label has the form of a chapter's.
    pub is_chapter: bool,
    /// Its URL is under this page's, or contains this page's id.
    pub is_descendant: bool,
    /// It leads to this page.
    pub is_current: bool,
    /// It leads to the target of this page's `rel="next"`.
    pub is_next: bool,
    /// Its URL is like a tag's or a category's, so it is a chapter only as a row of a book's sidebar.
    pub is_excluded: bool,
    pub weight: f64,
}

impl Entry<'_> {
    /// Whether the link looks like an article's title, and unlike a menu entry.
    pub fn is_title(&self) -> bool {
        self.link.label.len() >= MIN_TITLE_BYTES || self.link.is_post()
    }
}

pub fn collect_entries(page: &ParsedPage) -> Vec<Entry<'_>> {
    let mut entries = collect_unweighted(page);
    // If this book has chapters under its own URL, those elsewhere are other books' latest.
    let has_own_chapters = entries
        .iter()
        .filter(|entry| entry.is_chapter && entry.is_descendant)
        .map(|entry| 1 + usize::from(entry.link.context.in_contents))
        .sum::<usize>()
        >= 2;
    for entry in &mut entries {
        let Link {
            context,
            label,
            url,
            is_option,
            ..
        } = entry.link;
        let bonuses = [
            (entry.is_chapter, 2.0),
            (entry.is_descendant, 1.0),
            (context.in_contents, 1.0),
            (context.in_heading, 0.5),
            (
                entry.link.is_dated && !context.in_layout && entry.link.is_standalone(),
                1.0,
            ),
            (label.len() >= MIN_TITLE_BYTES, 0.5),
        ];
        let is_in_menu = context.in_layout && !context.in_contents && !entry.is_chapter;
        let is_foreign = !entry.is_chapter && !entry.is_descendant && !is_same_host(url, &page.url);
        let divisors = [
            (is_in_menu, 4.0),
            (has_own_chapters && !entry.is_descendant, 5.0),
            (is_foreign, 4.0),
            (*is_option, 2.0),
        ];
        let select = |(applies, amount): (bool, f64)| applies.then_some(amount);
        entry.weight = (1.0 + bonuses.into_iter().filter_map(select).sum::<f64>())
            / divisors.into_iter().filter_map(select).product::<f64>();
    }
    entries
}

fn collect_unweighted(page: &ParsedPage) -> Vec<Entry<'_>> {
    let mut ids = HashMap::new();
    let mut intern = |text: String| {
        let next_id = ids.len();
        *ids.entry(text).or_insert(next_id)
    };
    let directory = urls::get_directory(page.url.path());
    let own_path = &page.url[Position::BeforePath..];
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && c != '-';
    let is_id =
        |word: &&str| word.len() > 2 && word.contains(|c: char| c.is_ascii_digit() || c == '-');
    let own_ids: HashSet<_> = own_path.split(is_separator).filter(is_id).collect();
    let own_template = get_template(own_path);
    let own_stem = format!("{}/", urls::get_stem(own_path));
    // The root is a book's own directory only if the site is a set of static files, and this is not `/123.html`.
    let is_html_file = |path: &str| path.ends_with(".html") || path.ends_with(".htm");
    let is_root_file = own_path == "/"
        || directory == "/" && is_html_file(own_path) && own_stem.contains(char::is_alphabetic);
    let next_link = page
        .get_sequence_links(Direction::Next)
        .find(|link| link.has_relation);
    let titles = find_titles_like_menu_words(&page.links);
    let mut entries = Vec::new();
    for (index, link) in page.links.iter().enumerate() {
        let is_excluded = !could_be_chapter(link, directory);
        let is_local_sidebar_row = link.context.in_sidebar
            && directory.len() > 1
            && link.url.path().starts_with(directory)
            && !urls::is_asset(&link.url)
            && !urls::is_date_archive(&link.url);
        let is_navigation =
            (link.is_sequence_link || link.navigation.is_some()) && !titles.contains(&index);
        if is_navigation || is_excluded && !is_local_sidebar_row {
            continue;
        }
        let path = &link.url[Position::BeforePath..];
        let is_chapter = labels::parse_chapter_label(&link.label).is_some();
        let is_page_of_book = directory.len() > 1
            || is_root_file && is_html_file(link.url.path())
            || link.context.in_toc && !link.context.in_layout;
        let is_in_directory =
            is_page_of_book && path.starts_with(directory) && is_same_host(&link.url, &page.url);
        let is_descendant = is_in_directory
            || own_stem.len() > 1 && path.starts_with(&own_stem)
            || path.split(is_separator).any(|word| own_ids.contains(word));
        let is_current = strip_index_file(path) == strip_index_file(own_path);
        // Other books, and further pages of this list, have URLs like this page's own.
        let is_peer = get_template(path) == own_template
            && !is_current
            && !is_chapter
            && !is_descendant
            && !link.context.in_contents;
        if is_peer && !link.label.contains(|c: char| c.is_ascii_digit()) {
            continue;
        }
        let family = if is_in_directory {
            String::new()
        } else {
            get_family(&link.url)
        };
        entries.push(Entry {
            link,
            index,
            url: intern(strip_index_file(link.url.as_str()).to_owned()),
            template: intern(get_template(path)),
            family: intern(family),
            label: intern(link.label.clone()),
            is_chapter,
            is_descendant,
            is_current,
            is_next: next_link.is_some_and(|next| next.url == link.url),
            is_excluded,
            weight: 0.0,
        });
    }
    entries
}

/// Returns the indices of links such as "Search" and "Comments" that each begin a row of a list that is mostly of other titles.
pub fn find_titles_like_menu_words(links: &[Link]) -> HashSet<usize> {
    let mut rows = HashSet::new();
    let mut lists = HashMap::<_, Vec<usize>>::new();
    for (index, link) in links.iter().enumerate() {
        let context = link.context;
        if let Some(list) = context.root_list
            && rows.insert(context.row)
            && (context.in_contents || context.in_sidebar || !context.in_layout)
        {
            lists.entry(list).or_default().push(index);
        }
    }
    lists
        .values()
        .flat_map(|rows| find_titles_in_list(links, rows))
        .collect()
}

/// `rows` has the index in `links` of the first link of each row of one list.
fn find_titles_in_list(links: &[Link], rows: &[usize]) -> Vec<usize> {
    let get_title = |position: usize| {
        rows.get(position)
            .map(|index| &links[*index])
            .filter(|link| link.navigation.is_none())
    };
    let title_urls: HashSet<_> = (0..rows.len())
        .filter_map(get_title)
        .map(|link| &link.url)
        .collect();
    let is_title = |position: &usize| {
        let link = &links[rows[*position]];
        let neighbors = [get_title(position.wrapping_sub(1)), get_title(position + 1)];
        let has_same_template = |neighbor: &&Link| {
            get_template(neighbor.url.as_str()) == get_template(link.url.as_str())
        };
        match link.navigation {
            None => false,
            Some(Navigation::MenuWord) => true,
            // A chapter may be called "Home" or "Next". Its row then lies between others, or has a URL like theirs.
            Some(_) => {
                link.label.contains(char::is_alphabetic)
                    && !title_urls.contains(&link.url)
                    && (neighbors.iter().all(Option::is_some)
                        || neighbors.iter().flatten().any(has_same_template))
            }
        }
    };
    let indices: Vec<_> = (0..rows.len())
        .filter(is_title)
        .map(|position| rows[position])
        .collect();
    if title_urls.len() >= indices.len().max(3) {
        indices
    } else {
        Vec::new()
    }
}

/// Whether the URL of `link`, on a page in `directory`, could be that of a chapter.
pub fn could_be_chapter(link: &Link, directory: &str) -> bool {
    let Link { url, context, .. } = link;
    // The contents page may itself be under a taxonomy's directory.
    let relative_path = url
        .path()
        .strip_prefix(directory)
        .filter(|_| directory.len() > 1);
    // A manual may have a part called "user" or "search".
    let is_manual_page = context.in_toc && !context.in_layout
        || context.in_contents && relative_path.is_some_and(|path| path.ends_with(".html"));
    let path = if is_manual_page {
        ""
    } else {
        relative_path.unwrap_or(url.path())
    };
    let is_hashtag = url.query().is_some()
        && link
            .label
            .strip_prefix('#')
            .is_some_and(|tag| tag.starts_with(char::is_alphabetic));
    let is_home = url.path() == "/" && url.query().is_none();
    // A chapter's id may look like a year.
    let is_archive = urls::is_date_archive(url)
        && labels::parse_chapter_label(&link.label).is_none()
        && link.label.len() < 2 * MIN_TITLE_BYTES
        && link.label.contains(|c: char| c.is_ascii_digit());
    !(is_home || is_hashtag || is_archive || urls::is_taxonomy(url, path) || urls::is_asset(url))
}
