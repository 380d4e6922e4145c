//! Expands the highest-scoring group of links to the whole list that it is part of.
//!
//! The score favors uniform links, so its group may lack a nested branch, part pages, front matter,
//! featured cards, or rows with another kind of URL. This module adds them by their position in the tree.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use dom_query::{NodeId, NodeRef};
use html5ever::LocalName;

use super::choose::{Group, MIN_TEMPLATE_SHARE, find_mode, measure_share};
use super::entries::Entry;
use crate::scrape::context::get_first_class;
use crate::scrape::labels;
use crate::scrape::parsed_page::ParsedPage;
use crate::scrape::urls::{get_stem, strip_index_file};
use crate::value::is_one_of;

/// Each round may add links whose siblings the next round adds.
const MAX_ROUNDS: usize = 3;
/// The maximum number of ancestors between a link and an element that contains part of the list.
const MAX_BRANCH_DEPTH: usize = 12;
/// The maximum number of other links between the list and its front or back matter.
const MAX_ADJACENT_LINKS: usize = 3;

/// File names of pages that repeat or index the whole book.
const GENERATED_VIEW_NAMES: &[&str] = &[
    "all",
    "full",
    "print",
    "single",
    "download",
    "search",
    "genindex",
    "py-modindex",
];

/// The structure that the links of a group share.
struct Shape<'p> {
    page: &'p ParsedPage,
    urls: HashSet<usize>,
    families: HashSet<usize>,
    class_paths: HashSet<u64>,
    tag_paths: HashSet<u64>,
    root_lists: HashSet<NodeId>,
    rows: HashSet<NodeId>,
    /// For each ancestor of a link, its only URL, or `None` if it contains several.
    ancestors: HashMap<NodeId, Option<usize>>,
    /// The parent, tag and first class of each link and each ancestor.
    branches: HashSet<(NodeId, LocalName, String)>,
    /// The menu of each link that is in one, with the first classes of the link and its parent.
    menu_items: HashSet<(NodeId, String, String)>,
    /// The range of the page's text from the first link to the last.
    text_range: Range<usize>,
    max_list_depth: usize,
    /// The URL template, if the group has one.
    template: Option<usize>,
    has_chapter_labels: bool,
    has_titles: bool,
    /// Most links are headings or have dates.
    has_posts: bool,
    is_in_layout: bool,
}

/// Where a link outside the group joins the group's ancestors.
struct Branch<'p> {
    /// The child of `ancestor` that contains the link.
    root: NodeRef<'p>,
    ancestor: NodeId,
    depth: usize,
}

pub fn expand_group<'e, 'a>(
    page: &ParsedPage,
    entries: &'e [Entry<'a>],
    mut group: Group<'e, 'a>,
) -> Group<'e, 'a> {
    for _ in 0..MAX_ROUNDS {
        let shape = Shape::from_group(page, &group);
        let span = group[0].index..=group[group.len() - 1].index;
        let mut rows = HashSet::new();
        let candidates: Vec<_> = entries
            .iter()
            .map(|entry| (entry, rows.insert(entry.link.context.row)))
            .filter(|(entry, _)| !shape.urls.contains(&entry.url))
            .collect();
        let start = candidates.partition_point(|(entry, _)| entry.index < *span.start());
        let end = candidates.partition_point(|(entry, _)| entry.index <= *span.end());
        let adjacent = start.saturating_sub(MAX_ADJACENT_LINKS)..end + MAX_ADJACENT_LINKS;
        let old_length = group.len();
        for (position, (entry, is_first_in_row)) in candidates.into_iter().enumerate() {
            let Some(branch) = shape.find_branch(entry) else {
                continue;
            };
            // The later links of a row are its category and author, unless the row has several columns of chapters.
            let is_primary = is_first_in_row
                || entry.link.context.row.is_none()
                || shape.families.contains(&entry.family);
            let is_inside = span.contains(&entry.index);
            let is_row = is_first_in_row && shape.is_row_of_list(entry);
            let is_member = if entry.is_excluded {
                is_row
            } else {
                is_row
                    || describe_menu_item(page, entry)
                        .is_some_and(|item| shape.menu_items.contains(&item))
                    || is_primary && shape.is_repeated_structure(entry, &branch, is_inside)
                    || adjacent.contains(&position)
                        && shape.is_related_line(entry, &branch, is_inside)
            };
            if is_member {
                group.push(entry);
            }
        }
        if group.len() == old_length {
            break;
        }
        group.sort_by_key(|entry| entry.index);
    }
    group
}

impl<'p> Shape<'p> {
    fn from_group(page: &'p ParsedPage, group: &[&Entry<'_>]) -> Self {
        let mut ancestors = HashMap::new();
        let mut branches = HashSet::new();
        for entry in group {
            let mut node = NodeRef::new(entry.link.node, &page.document.tree);
            while let Some(parent) = node.parent() {
                branches.insert(describe_branch(parent.id, &node));
                match ancestors.get(&parent.id) {
                    None => ancestors.insert(parent.id, Some(entry.url)),
                    Some(Some(url)) if *url != entry.url => ancestors.insert(parent.id, None),
                    Some(_) => break,
                };
                node = parent;
            }
        }
        let contexts = || group.iter().map(|entry| entry.link.context);
        Self {
            page,
            urls: group.iter().map(|entry| entry.url).collect(),
            families: group.iter().map(|entry| entry.family).collect(),
            class_paths: contexts().map(|context| context.class_path).collect(),
            tag_paths: contexts().map(|context| context.tag_path).collect(),
            root_lists: contexts().filter_map(|context| context.root_list).collect(),
            rows: contexts().filter_map(|context| context.row).collect(),
            ancestors,
            branches,
            text_range: group[0].link.text_range.start..group[group.len() - 1].link.text_range.end,
            menu_items: group
                .iter()
                .filter_map(|entry| describe_menu_item(page, entry))
                .collect(),
            max_list_depth: contexts()
                .map(|context| context.list_depth)
                .max()
                .unwrap_or(0),
            template: find_mode(group, |entry| entry.template)
                .filter(|(_, share)| *share >= MIN_TEMPLATE_SHARE)
                .map(|(template, _)| template),
            has_chapter_labels: measure_share(group, |entry| entry.is_chapter) > 0.5,
            has_titles: measure_share(group, |entry| entry.is_title()) > 0.5,
            has_posts: measure_share(group, |entry| entry.link.is_post()) > 0.5,
            is_in_layout: measure_share(group, |entry| entry.link.context.in_layout) > 0.5,
        }
    }

    fn find_branch(&self, entry: &Entry<'_>) -> Option<Branch<'p>> {
        let mut root = NodeRef::new(entry.link.node, &self.page.document.tree);
        for depth in 0..MAX_BRANCH_DEPTH {
            let parent = root.parent()?;
            if self.ancestors.contains_key(&parent.id) {
                return Some(Branch {
                    root,
                    ancestor: parent.id,
                    depth,
                });
            }
            root = parent;
        }
        None
    }

    /// Whether `entry` is in a row, at any depth, of a list that has links of the group.
    fn is_row_of_list(&self, entry: &Entry<'_>) -> bool {
        let context = entry.link.context;
        let is_in_list = context
            .root_list
            .is_some_and(|list| self.root_lists.contains(&list));
        let is_new_row = context.row.is_some_and(|row| !self.rows.contains(&row));
        // A list inside a card holds the card's tags or authors.
        let is_outside_cards = context.list_depth <= self.max_list_depth
            || context.menu_root.is_some()
            || self.families.contains(&entry.family)
            || self.tag_paths.contains(&context.tag_path) && !self.has_posts;
        let is_title = entry.link.is_standalone() || self.class_paths.contains(&context.class_path);
        is_in_list && is_new_row && is_outside_cards && is_title && !is_page_number(entry)
    }

    /// Whether `entry` is in a sibling of a row or section of the group, with the same structure.
    fn is_repeated_structure(
        &self,
        entry: &Entry<'_>,
        branch: &Branch<'_>,
        is_inside: bool,
    ) -> bool {
        let context = entry.link.context;
        let description = describe_branch(branch.ancestor, &branch.root);
        let is_row = ["li", "tr", "article"].contains(&&*description.1);
        let is_distinctive = is_row || !description.2.is_empty() || context.in_heading;
        let is_same_family = self.families.contains(&entry.family);
        let is_alike = if self.has_chapter_labels {
            is_row || is_inside && (is_same_family || entry.is_chapter)
        } else {
            is_distinctive
                && (context.menu_root.is_some()
                    || context.in_heading && is_same_family
                    || self.has_titles && entry.is_title())
                || is_same_family && (is_inside || is_row || context.menu_root.is_some())
                || entry.link.is_dated && self.has_titles
        };
        let is_nested_in_card = self.has_posts && context.list_depth > self.max_list_depth;
        is_alike
            && !is_nested_in_card
            && self.class_paths.contains(&context.class_path)
            && self.branches.contains(&description)
            && self.has_several_urls(branch.ancestor, entry)
            && (is_inside || !is_page_number(entry))
    }

    /// Whether `entry` is a part's heading, front or back matter, or a featured card, in or next to the group.
    fn is_related_line(&self, entry: &Entry<'_>, branch: &Branch<'_>, is_inside: bool) -> bool {
        let context = entry.link.context;
        if !entry.link.is_standalone()
            || !self.families.contains(&entry.family)
            || context.in_layout != self.is_in_layout
            || context.in_pager
            || is_page_number(entry)
            || !self.has_several_urls(branch.ancestor, entry)
        {
            return false;
        }
        let is_near = branch.depth <= 3;
        let is_in_toc = context.in_toc
            && self
                .ancestors
                .contains_key(&context.menu_root.unwrap_or(branch.root.id));
        // A numbered chapter outside the list is another book's, or this book's latest.
        let is_front_or_back_matter = labels::parse_chapter_label(&entry.link.label)
            .is_some_and(|number| number <= Some(1) || is_inside);
        let fits_template = self
            .template
            .is_none_or(|template| template == entry.template);
        let is_part =
            context.in_heading || fits_template && entry.is_descendant && !self.has_titles;
        // The heading above a list links to the site or to a parent page, and is no card.
        let is_parent = self
            .page
            .url
            .as_str()
            .starts_with(strip_index_file(entry.link.url.as_str()));
        let is_card = !self.has_chapter_labels
            && !is_parent
            && fits_template
            && (self.has_posts && entry.link.is_post()
                || self.has_titles
                    && entry.is_title()
                    && (branch.depth == 0 && self.max_list_depth == 0
                        || context.in_heading && entry.link.is_dated));
        is_in_toc
            || is_card
            || is_near
                && (is_front_or_back_matter
                    || !is_parent && self.is_adjacent_line(entry)
                    || is_inside && is_part)
    }

    /// Whether `entry` is a line that directly precedes or follows the group, in the same kind of markup and directory.
    fn is_adjacent_line(&self, entry: &Entry<'_>) -> bool {
        // A number may precede the group's first link, and a heading such as "Appendices" may follow its last.
        const MAX_BYTES_BEFORE: usize = 6;
        const MAX_BYTES_AFTER: usize = 16;
        let link = entry.link;
        let is_adjacent = link.text_range.end + MAX_BYTES_BEFORE >= self.text_range.start
            && link.text_range.start <= self.text_range.end + MAX_BYTES_AFTER;
        let file_stem = get_stem(link.url.path()).rsplit('/').next().unwrap_or("");
        is_adjacent
            && entry.is_descendant
            && !entry.is_chapter
            && !self.has_posts
            && link.line_letter_count == 0
            && link.url.query().is_none()
            && self.tag_paths.contains(&link.context.tag_path)
            && !is_one_of(file_stem, GENERATED_VIEW_NAMES)
    }

    /// Whether `ancestor` is more than one card, whose other links are its author, category and comments.
    fn has_several_urls(&self, ancestor: NodeId, entry: &Entry<'_>) -> bool {
        self.ancestors[&ancestor].is_none() || entry.link.context.in_toc || self.urls.len() == 1
    }
}

fn describe_branch(parent: NodeId, root: &NodeRef<'_>) -> (NodeId, LocalName, String) {
    let tag = root
        .qual_name_ref()
        .map(|name| name.local.clone())
        .unwrap_or_default();
    // The classes of rows describe their state, such as "odd".
    let class = if matches!(&*tag, "li" | "tr") {
        String::new()
    } else {
        get_first_class(root)
    };
    (parent, tag, class)
}

/// Identifies the items of a tree that is built from nested `<div>` elements, at any depth.
fn describe_menu_item(page: &ParsedPage, entry: &Entry<'_>) -> Option<(NodeId, String, String)> {
    let context = entry.link.context;
    let menu = context
        .menu_root
        .filter(|_| context.root_list.is_none() && entry.link.is_standalone())?;
    let anchor = NodeRef::new(entry.link.node, &page.document.tree);
    let parent = anchor.parent().filter(|parent| parent.id != menu)?;
    let parent_class = Some(get_first_class(&parent)).filter(|class| !class.is_empty())?;
    Some((menu, get_first_class(&anchor), parent_class))
}

fn is_page_number(entry: &Entry<'_>) -> bool {
    let label = &entry.link.label;
    labels::is_page_mark(label) && label.len() <= 8 && !label.contains('.')
}
