//! Finds the core of the chapter list: links are grouped in several ways, and one score selects a group.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::entries::{Entry, MIN_TITLE_BYTES};
use crate::scrape::labels;
use crate::scrape::parsed_page::ParsedPage;

/// A group has a URL template if at least this share of its URLs match it.
pub const MIN_TEMPLATE_SHARE: f64 = 0.8;
/// The grouping by container visits at most this many links for each link on the page.
const CONTAINER_WORK_PER_LINK: usize = 16;

/// Scales the score of a group that is a list only if the page has no better one.
const FALLBACK_CONFIDENCE: f64 = 0.05;

pub type Group<'e, 'a> = Vec<&'e Entry<'a>>;

/// Returns the highest score and its group.
pub fn choose_group<'e, 'a>(
    page: &ParsedPage,
    entries: &'e [Entry<'a>],
) -> Option<(f64, Group<'e, 'a>)> {
    let entries: Vec<_> = entries.iter().filter(|entry| !entry.is_excluded).collect();
    let entries = &entries[..];
    let mut groups = group_by(entries, |entry| entry.link.context.tag_path);
    groups.extend(group_by(entries, |entry| entry.link.context.class_path));
    groups.extend(group_by(entries, |entry| {
        (entry.link.context.tag_path, entry.family)
    }));
    // A list whose rows differ in structure still has one kind of URL and label.
    groups.extend(
        group_by(entries, |entry| (entry.is_chapter, entry.family))
            .into_iter()
            .filter(|group| group[0].is_chapter),
    );
    // A manual's contents may be in several parts, each under a heading.
    let is_in_toc = |entry: &&Entry<'_>| entry.link.context.in_toc && !entry.link.context.in_layout;
    groups.push(entries.iter().copied().filter(is_in_toc).collect());
    let mut containers: Vec<_> = page
        .containers
        .iter()
        .map(|range| {
            entries.partition_point(|entry| entry.index < range.start)
                ..entries.partition_point(|entry| entry.index < range.end)
        })
        .collect();
    containers.sort_by_key(|range| (range.len(), range.start));
    containers.dedup();
    let mut work = 0;
    let within_limit = containers.into_iter().take_while(|range| {
        work += range.len();
        work <= entries.len() * CONTAINER_WORK_PER_LINK
    });
    groups.extend(within_limit.map(|range| entries[range].to_vec()));
    groups
        .into_iter()
        .map(remove_outliers)
        .filter_map(|group| Some((score_group(&group)?, group)))
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// The groups are in the order of their first links, so that ties are broken deterministically.
fn group_by<'e, 'a, K: Hash + Eq>(
    entries: &[&'e Entry<'a>],
    get_key: impl Fn(&Entry<'a>) -> K,
) -> Vec<Group<'e, 'a>> {
    let mut indices = HashMap::new();
    let mut groups: Vec<Vec<_>> = Vec::new();
    for &entry in entries {
        let index = *indices.entry(get_key(entry)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(entry);
    }
    groups
}

/// Returns the most frequent key, and the share of `group` that has it.
pub fn find_mode<T, K: Hash + Ord>(group: &[T], get_key: impl Fn(&T) -> K) -> Option<(K, f64)> {
    let mut counts = HashMap::new();
    for member in group {
        *counts.entry(get_key(member)).or_insert(0usize) += 1;
    }
    counts
        .into_iter()
        .max_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)))
        .map(|(key, count)| (key, count as f64 / group.len() as f64))
}

pub fn measure_share(group: &[&Entry<'_>], predicate: impl Fn(&Entry<'_>) -> bool) -> f64 {
    group.iter().filter(|entry| predicate(entry)).count() as f64 / group.len() as f64
}

/// Removes outliers, such as a pager or "all on one page", by their URL template and by their position in or outside a menu.
fn remove_outliers<'e, 'a>(mut group: Group<'e, 'a>) -> Group<'e, 'a> {
    if let Some((in_layout, MIN_TEMPLATE_SHARE..)) =
        find_mode(&group, |entry| entry.link.context.in_layout)
    {
        group.retain(|entry| entry.link.context.in_layout == in_layout);
    }
    if let Some(((template, family), MIN_TEMPLATE_SHARE..)) =
        find_mode(&group, |entry| (entry.template, entry.family))
    {
        group.retain(|entry| {
            entry.template == template || entry.family == family && entry.is_chapter
        });
    }
    group
}

/// Returns `None` for a group that is more likely a menu than a list of chapters.
fn score_group(group: &[&Entry<'_>]) -> Option<f64> {
    let mut urls = HashSet::new();
    let distinct: Vec<_> = group
        .iter()
        .copied()
        .filter(|entry| urls.insert(entry.url))
        .collect();
    if distinct.is_empty() {
        return None;
    }
    let confidence = if is_plausible(&distinct) {
        1.0
    } else if is_fallback(&distinct) {
        FALLBACK_CONFIDENCE
    } else {
        return None;
    };
    let count = distinct.len() as f64;
    let chapter_share = measure_share(&distinct, |entry| entry.is_chapter);
    let is_toc = distinct
        .iter()
        .all(|entry| entry.link.context.in_toc && !entry.link.context.in_layout);
    // A list joined with a few unrelated links must lose more in uniformity than it gains in size.
    let mut uniformity = find_mode(&distinct, |entry| entry.family)?.1.powf(1.5);
    if chapter_share <= 0.95 && !is_toc {
        uniformity *= find_mode(group, |entry| entry.link.context.tag_path)?
            .1
            .powi(2);
        uniformity *= find_mode(group, |entry| entry.link.context.class_path)?
            .1
            .powf(0.25);
    }
    if chapter_share <= 0.5 && !is_toc {
        uniformity *= find_mode(&distinct, |entry| entry.link.context.is_announced)?
            .1
            .powf(1.5);
    }
    let labels: HashSet<_> = distinct.iter().map(|entry| entry.label).collect();
    let label_variety = labels.len() as f64 / count;
    let duplicate_penalty = 1.0 - 0.02 * (1.0 - count / group.len() as f64);
    let is_unnamed = measure_share(&distinct, |entry| entry.link.context.in_contents) < 0.5;
    let navigation_bonus = if is_unnamed && is_book_navigation(&distinct) {
        3.0
    } else {
        1.0
    };
    let weight: f64 = distinct.iter().map(|entry| entry.weight).sum();
    Some(
        confidence
            * weight
            * uniformity
            * label_variety.sqrt()
            * duplicate_penalty
            * navigation_bonus,
    )
}

/// Whether the group is a menu of a book: it lists this page in a sidebar, or lists this page's successor.
fn is_book_navigation(group: &[&Entry<'_>]) -> bool {
    let is_sidebar = measure_share(group, |entry| entry.link.context.in_sidebar) > 0.8;
    let is_local = measure_share(group, |entry| entry.is_descendant) > 0.8;
    let is_menu = measure_share(group, |entry| {
        entry.link.context.in_layout && entry.link.navigation.is_none()
    }) > 0.8;
    group.len() >= 5
        && (is_sidebar && is_local && group.iter().any(|entry| entry.is_current)
            || is_menu
                && group
                    .iter()
                    .any(|entry| entry.is_next && entry.link.label.parse::<u32>().is_err()))
}

/// Whether the group is a short list of titles or of pages under this one, or a long sidebar.
fn is_fallback(group: &[&Entry<'_>]) -> bool {
    let is_uniform = group.iter().all(|entry| {
        let link = entry.link;
        link.is_standalone()
            && !link.context.in_layout
            && !entry.is_current
            && entry.family == group[0].family
            && link.context.class_path == group[0].link.context.class_path
    });
    let has_own_lines = group.iter().all(|entry| {
        entry.link.context.row.is_some() || entry.link.label.len() >= MIN_TITLE_BYTES / 2
    });
    let is_short_list = group.len() >= 2
        && is_uniform
        && has_own_lines
        && (group.iter().all(|entry| entry.is_title())
            || group.iter().all(|entry| entry.is_descendant));
    is_short_list || group.len() >= 8 && group.iter().all(|entry| entry.link.context.in_sidebar)
}

fn is_plausible(group: &[&Entry<'_>]) -> bool {
    let count = group.len();
    let is_usual = |predicate: fn(&Entry<'_>) -> bool| measure_share(group, predicate) > 0.8;
    let layout_share = measure_share(group, |entry| entry.link.context.in_layout);
    let contents_share = measure_share(group, |entry| entry.link.context.in_contents);
    let has_chapter_labels = measure_share(group, |entry| entry.is_chapter) > 0.5;
    let is_local = is_usual(|entry| entry.is_descendant);
    let is_named = group
        .iter()
        .all(|entry| entry.link.context.in_contents || entry.link.context.is_announced);
    let has_posts = is_usual(|entry| entry.link.is_post());
    if let [only] = group {
        // A single later chapter is the latest one of a list that is elsewhere.
        let is_first = labels::parse_chapter_label(&only.link.label)
            .map_or(is_local && contents_share > 0.0, |number| number <= Some(1));
        return is_named && layout_share == 0.0 && is_first;
    }
    let has_titled_rows = is_usual(|entry| {
        entry.is_title()
            && entry.link.is_standalone()
            && (entry.is_descendant || entry.link.context.in_main)
    });
    if count == 2 {
        let is_list =
            is_named && (is_local || contents_share > 0.8) || has_posts || has_titled_rows;
        return has_chapter_labels || layout_share == 0.0 && is_list;
    }
    let is_numbered = measure_share(group, |entry| {
        entry.link.label.contains(|c: char| c.is_ascii_digit())
    }) > 0.6;
    let has_template = find_mode(group, |entry| entry.template)
        .is_some_and(|(_, share)| share >= MIN_TEMPLATE_SHARE);
    let is_content = is_numbered && (has_template || count >= 5)
        || count >= 4
            && measure_share(group, |entry| entry.link.label.len() >= MIN_TITLE_BYTES) > 0.5
        || count >= 5 && is_usual(|entry| entry.link.context.is_announced)
        || is_local && (has_template || count >= 8 || group.iter().any(|entry| entry.is_next))
        || has_posts
        || has_titled_rows;
    let is_sidebar = count >= 5
        && is_usual(|entry| entry.link.context.in_sidebar)
        && (is_local && (is_numbered || count >= 8)
            || count >= 8 && group.iter().any(|entry| entry.is_current));
    has_chapter_labels
        || contents_share > 0.5
        || layout_share < 0.5 && is_content
        || is_sidebar
        || is_usual(|entry| {
            entry.link.context.in_heading
                && entry.link.context.menu_root.is_none()
                && entry.link.is_dated
        })
        || is_book_navigation(group)
}
