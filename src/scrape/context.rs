//! The context of an element, derived from its ancestors' tags, classes and ids.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use dom_query::{NodeId, NodeRef};

use crate::value::is_one_of;

pub const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4"];
pub const LISTS: &[&str] = &["ul", "ol", "li", "dl", "dt", "dd"];
pub const LAYOUT_TAGS: &[&str] = &["nav", "header", "footer", "aside"];
/// Names of the parts that every page of a site has.
#[rustfmt::skip]
pub const LAYOUT_NAMES: &[&str] = &["nav", "navbar", "navigation", "menu", "footer", "foot", "bottom", "header", "sidebar", "widget"];
/// Names of what goes with a text, and is never part of it.
#[rustfmt::skip]
pub const EXTRA_NAMES: &[&str] = &["breadcrumb", "breadcrumbs", "related", "recommend", "comments", "tags", "pagination", "pager"];
const CARD_NAMES: &[&str] = &["post", "entry", "card", "article"];
const PAGER_NAMES: &[&str] = &["pagination", "pager", "paginator", "paging", "pagenavi"];
const SIDEBAR_NAMES: &[&str] = &["sidebar", "side", "sidenav", "drawer"];
const TOC_NAMES: &[&str] = &["toc", "toctree", "childlinks"];
const CHAPTER_LIST_NAMES: &[&str] = &[
    "chapter",
    "chapters",
    "chapterlist",
    "catalog",
    "catalogue",
    "episodes",
];
const MAX_CLASS_CHARS: usize = 64;
const INLINE: &[&str] = &[
    "b", "i", "em", "strong", "span", "font", "u", "small", "big", "cite", "nobr", "tbody",
];

/// The paths are hashes, which are the same on every page.
#[derive(Clone, Copy, Default)]
pub struct ElementContext {
    /// The tags above it, without inline wrappers, and with nested lists as one level.
    pub tag_path: u64,
    /// The same with the containers' classes, which tells apart lists that are built alike.
    pub class_path: u64,
    /// The outermost of the lists that it is directly in.
    pub list: Option<NodeId>,
    /// The outermost list around it, with any elements in between.
    pub root_list: Option<NodeId>,
    /// The number of lists around it.
    pub list_depth: usize,
    /// The outermost sidebar, `<nav>` or table of contents around it.
    pub menu_root: Option<NodeId>,
    /// The nearest list item or table row.
    pub row: Option<NodeId>,
    in_article: bool,
    /// It is in what the page marks as its main part.
    pub in_main: bool,
    /// It is in a menu, header, footer or side bar.
    pub in_layout: bool,
    pub in_sidebar: bool,
    /// It is in something named as a table of contents, or as chapters.
    pub in_contents: bool,
    /// It is in something named as a table of contents.
    pub in_toc: bool,
    /// It is in a list or table that is named as a menu.
    pub in_menu: bool,
    pub in_heading: bool,
    /// It is in an element that is named as a pager.
    pub in_pager: bool,
    /// It is in a numbered list, or follows a heading such as "Contents".
    pub is_announced: bool,
}

impl ElementContext {
    pub fn enter(self, element: &NodeRef<'_>) -> Self {
        let (tag, names) = (
            element.node_name().unwrap_or_default(),
            Names::from_element(element),
        );
        let (is_list, is_main) = (is_one_of(&tag, LISTS), is_main(element));
        let in_toc = self.in_toc || names.has(TOC_NAMES);
        // The header and footer of a card are not those of the page.
        let is_card_part =
            names.has(CARD_NAMES) && names.has(&["header", "footer", "foot", "bottom"]);
        let mut context = Self {
            in_layout: self.in_layout && !is_main
                || is_one_of(&tag, LAYOUT_TAGS)
                    && !is_card_part
                    && !(&*tag == "header" && self.in_article)
                || (names.has(LAYOUT_NAMES) || names.has(EXTRA_NAMES))
                    && !is_card_part
                    && !self.in_article
                    && !is_main,
            in_sidebar: self.in_sidebar && !is_main
                || &*tag == "aside"
                || names.has(SIDEBAR_NAMES) && !is_main,
            in_article: self.in_article || &*tag == "article",
            in_main: self.in_main || is_main,
            in_contents: self.in_contents || in_toc || names.has(CHAPTER_LIST_NAMES),
            in_toc,
            in_pager: self.in_pager || names.has(PAGER_NAMES),
            in_menu: self.in_menu || (is_list || &*tag == "table") && names.has(&["menu"]),
            in_heading: self.in_heading || is_one_of(&tag, HEADINGS),
            is_announced: self.is_announced || &*tag == "ol",
            row: if is_one_of(&tag, &["li", "dt", "tr"]) {
                Some(element.id)
            } else {
                self.row
            },
            ..self
        };
        if !(is_one_of(&tag, INLINE) || is_list && self.list.is_some()) {
            let step = if is_list { "list" } else { &tag };
            // Rows and items carry classes for their state, such as "odd" and "new".
            let kind = if is_one_of(&tag, &["li", "tr", "p", "html", "body"]) {
                String::new()
            } else {
                get_first_class(element)
            };
            let hasher = BuildHasherDefault::<DefaultHasher>::default();
            context.tag_path = hasher.hash_one((self.tag_path, step));
            context.class_path =
                hasher.hash_one((self.class_path, step, kind, context.is_announced));
            context.list = is_list.then_some(element.id);
        }
        if is_one_of(&tag, &["ul", "ol", "dl"]) {
            context.root_list.get_or_insert(element.id);
            context.list_depth += 1;
        }
        if is_main {
            context.menu_root = None;
        } else if &*tag == "nav" || context.in_sidebar || context.in_contents {
            context.menu_root.get_or_insert(element.id);
        }
        context
    }
}

/// Returns the first class of `element` without a numeric suffix.
pub fn get_first_class(element: &NodeRef<'_>) -> String {
    let classes = element.class().unwrap_or_default();
    let first: String = classes
        .trim_start()
        .chars()
        .take(MAX_CLASS_CHARS)
        .take_while(|c| !c.is_whitespace())
        .collect();
    first
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .to_owned()
}

/// Whether the page marks the element as its content.
pub fn is_main(element: &NodeRef<'_>) -> bool {
    element.has_name("main")
        || element.has_name("article")
        || element.attr("role").is_some_and(|role| &*role == "main")
        || element
            .attr("itemprop")
            .is_some_and(|property| &*property == "articleBody")
}

/// The words of an element's class and id.
pub struct Names(String);

impl Names {
    pub fn from_element(element: &NodeRef<'_>) -> Self {
        // A class on the whole page describes its layout, not a part of it.
        if element.has_name("html") || element.has_name("body") {
            return Self(String::new());
        }
        // A section's id is made from its heading.
        let id = element
            .id_attr()
            .filter(|_| !element.has_name("section") && !element.has_class("section"));
        let name = element
            .has_name("select")
            .then(|| element.attr("name"))
            .flatten();
        Self(
            [element.class(), id, name]
                .iter()
                .flatten()
                .fold(String::new(), |all, text| all + " " + text),
        )
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| !word.is_empty())
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.words().any(|word| is_one_of(word, names))
    }
}
