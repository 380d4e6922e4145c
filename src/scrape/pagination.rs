//! Recognizes the further pages of a contents list or of a chapter, by their URLs and titles.

use url::Url;

use super::labels::{self, Navigation};
use super::parsed_page::{Link, ParsedPage};
use super::sequence::{Direction, Evidence};
use super::urls::{get_stem, get_template, strip_index_file};
use crate::value::is_one_of;

/// Words that precede a page number in a URL. A longer word comes before its own suffix.
#[rustfmt::skip]
const PAGE_PARAMETERS: &[&str] = &["pagenum", "pageno", "paged", "pages", "page", "pagina", "seite", "index", "offset", "start", "pg", "pn"];

/// A URL that is split around its page number.
#[derive(Clone, PartialEq, Eq)]
pub struct NumberedUrl {
    prefix: String,
    pub number: u64,
    suffix: String,
}

impl NumberedUrl {
    /// Splits `url` at the last number that follows a word such as "page", or else at its last number.
    pub fn parse(url: &Url) -> Option<Self> {
        const MAX_NUMBERS: usize = 8;
        let text = strip_index_file(url.as_str());
        let path_start = url[..url::Position::BeforePath].len();
        let mut end = text.len();
        let candidates: Vec<_> = std::iter::from_fn(|| {
            let number_end =
                path_start + text[path_start..end].rfind(|c: char| c.is_ascii_digit())? + 1;
            end = text[..number_end]
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .len();
            Some(Self {
                prefix: text[..end].to_owned(),
                number: text[end..number_end].parse().ok()?,
                suffix: text[number_end..].to_owned(),
            })
        })
        .take(MAX_NUMBERS)
        .collect();
        candidates
            .iter()
            .find(|candidate| candidate.has_page_word())
            .or(candidates.first())
            .cloned()
    }

    pub fn has_page_word(&self) -> bool {
        self.strip_page_word().is_some()
    }

    /// Whether the URLs differ only in their page numbers.
    pub fn is_same_series(&self, other: &Self) -> bool {
        self.prefix == other.prefix
            && self.suffix.trim_end_matches('/') == other.suffix.trim_end_matches('/')
    }

    /// Whether this is `first_url` with a page number added.
    pub fn extends(&self, first_url: &Url) -> bool {
        let base = self.strip_page_word().unwrap_or(&self.prefix);
        let first = strip_index_file(first_url.as_str());
        let has_query = first_url.query().is_some();
        let rest = get_stem(&format!("/x{}", self.suffix)).len() - "/x".len();
        if rest > 0 {
            // The page number precedes other parameters.
            return self.has_page_word()
                && trim_separators(base)
                    .starts_with(get_stem(first.split('?').next().unwrap_or(first)));
        }
        let is_separated = self.has_page_word() || trim_separators(base) != base;
        let base = trim_separators(strip_index_file(trim_separators(base)));
        is_separated && (base == trim_separators(first) || !has_query && base == get_stem(first))
    }

    pub fn format_with_number(&self, number: u64) -> String {
        format!("{}{number}{}", self.prefix, self.suffix)
    }

    fn strip_page_word(&self) -> Option<&str> {
        let prefix = trim_separators(&self.prefix);
        let word = PAGE_PARAMETERS.iter().find(|word| {
            let start = prefix.len().saturating_sub(word.len());
            prefix
                .get(start..)
                .is_some_and(|ending| ending.eq_ignore_ascii_case(word))
        })?;
        let base = &prefix[..prefix.len() - word.len()];
        (!base.ends_with(|c: char| c.is_ascii_alphabetic())).then_some(base)
    }
}

fn trim_separators(text: &str) -> &str {
    text.trim_end_matches(['/', '-', '_', '=', '?', '&', '.', ':'])
}

/// Whether the label or position of `link` is that of a pager's link.
pub fn has_pager_label(link: &Link) -> bool {
    link.context.in_pager
        || link.is_sequence_link
        || labels::is_page_mark(&link.label)
        || labels::names_pages(&link.label)
        || link
            .navigation
            .is_some_and(|kind| kind != Navigation::MenuWord)
}

/// Returns the URL of the page that continues a chapter, whose page `page_number` is `page`.
pub fn find_continuation<'a>(
    page: &'a ParsedPage,
    first_url: &Url,
    page_number: usize,
    is_new: impl Fn(&Url) -> bool,
) -> Option<&'a Url> {
    let next_label = (page_number + 1).to_string();
    let numbered = page
        .links
        .iter()
        .filter(|link| link.label.trim_matches(['[', ']']) == next_label)
        .map(|link| (&link.url, false));
    let next_links = page.get_sequence_links(Direction::Next).map(|link| {
        (
            &link.url,
            link.evidence == Evidence::PageLabel && !link.has_relation,
        )
    });
    let first = first_url.as_str();
    let is_continuation = |url: &Url, has_page_label: bool| {
        let url = url.as_str();
        let extends_url = url.strip_prefix(get_stem(first)).is_some_and(|rest| {
            !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
                && rest.contains(|c: char| c.is_ascii_digit())
                && (labels::is_page_mark(get_stem(&format!("/{rest}")))
                    || rest.contains(['?', '&']))
        });
        // Many sites label the link to the next chapter "next page" too, so the label alone is not enough.
        let is_labelled = has_page_label
            && url.starts_with(get_stem(first))
            && get_template(url) != get_template(first);
        page.parent_url.is_none() && (extends_url || is_labelled)
    };
    next_links
        .chain(numbered)
        .find(|(url, has_page_label)| is_new(url) && is_continuation(url, *has_page_label))
        .map(|(url, _)| url)
}

/// Whether two pages' titles differ by no more than a page number, as "Fog" and "Fog (2/3)" do.
pub fn is_same_title(first: &str, later: &str) -> bool {
    let prefix_bytes = count_common_bytes(first.chars(), later.chars());
    let (prefix, first) = first.split_at(prefix_bytes);
    let later = &later[prefix_bytes..];
    let suffix_bytes = count_common_bytes(first.chars().rev(), later.chars().rev());
    let (later, suffix) = later.split_at(later.len() - suffix_bytes);
    let first = &first[..first.len() - suffix_bytes];
    let prefix = prefix
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')
        .to_lowercase();
    let is_marked = prefix.ends_with(['(', '（', '[', '_'])
        || prefix.ends_with("page")
        || suffix.starts_with(['页', '頁', '/'])
        || later.contains(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ' '));
    first == later || is_marked && labels::is_page_mark(first) && labels::is_page_mark(later)
}

fn count_common_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b)
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len_utf8())
        .sum()
}

/// Whether the page has a button with which a script appends more of the list.
pub fn has_load_more_button(page: &ParsedPage) -> bool {
    const LABELS: &[&str] = &[
        "load more",
        "load more posts",
        "show more posts",
        "more posts",
        "加载更多",
        "もっと見る",
    ];
    let buttons = page.document.select("button, a:not([href]), a[href='#']");
    buttons.nodes().iter().any(|button| {
        let nodes = button.descendants_it().take(8);
        nodes
            .filter(|node| node.is_text())
            .any(|node| is_one_of(node.text().trim(), LABELS))
    })
}

/// Returns the total in a pager's text such as "Page 1 of 16" or "1 / 16".
pub fn find_page_count(page: &ParsedPage) -> Option<u64> {
    let pagers = page.document.select("nav, [class*=pagina], [class*=pager]");
    let nodes = pagers
        .nodes()
        .iter()
        .take(8)
        .flat_map(|pager| pager.descendants_it());
    nodes.filter(|node| node.is_text()).find_map(|node| {
        let text = node.text();
        let (current, total) = text.split_once('/').or_else(|| text.split_once(" of "))?;
        let parse = |text: &str| {
            text.trim_matches(|c: char| !c.is_ascii_digit())
                .parse::<u64>()
                .ok()
        };
        let total = parse(total).filter(|_| labels::is_page_mark(&text))?;
        (parse(current)? == 1).then_some(total)
    })
}

#[test]
fn a_page_number_is_found_in_each_url_form() {
    for (first, later, expected) in [
        ("", "page/2/", Some(2)),
        ("blog/index.html", "blog/page3.html", Some(3)),
        ("book/31/", "book/31/index_4.html", Some(4)),
        ("book/31.html", "book/31_2.html", Some(2)),
        ("list.php?id=7", "list.php?id=7&page=5", Some(5)),
        ("list.php?id=7", "list.php?page=5&id=7", Some(5)),
        ("posts/", "posts/2", Some(2)),
        ("posts/", "tags/fog/page/2/", None),
        ("book/3", "book/31", None),
    ] {
        let parse = |path| Url::parse(&format!("https://example.org/{path}")).unwrap();
        let numbered = NumberedUrl::parse(&parse(later)).filter(|url| url.extends(&parse(first)));
        assert_eq!(numbered.map(|url| url.number), expected, "{later}");
    }
}

#[test]
fn a_page_number_does_not_make_another_title() {
    for (first, later, expected) in [
        ("Fog - Harbour", "Fog (2/3) - Harbour", true),
        ("第一章 雾(第1页)", "第一章 雾(第2页)", true),
        ("Chapter 1, page 1", "Chapter 1, page 2", true),
        ("Fog", "Fog", true),
        ("Chapter 5 - Harbour", "Chapter 6 - Harbour", false),
        ("Chapter 1", "Chapter 1.1", false),
        ("Overview (Manual)", "Overview of knots (Manual)", false),
    ] {
        assert_eq!(is_same_title(first, later), expected, "{later}");
    }
}
