//! The main text of a page, with its formatting.
//!
//! dom_smoothie says where the text is. What is kept there is decided here, on the page as it was written,
//! since Readability's own cleaning drops code, asides, definition terms and short lines.

mod date;
mod hidden;
mod navigation;
mod region;
mod sections;

use std::borrow::Cow;
use std::collections::HashSet;

use dom_query::{Document, NodeId, NodeRef};
use dom_smoothie::{Config, Readability};
use serde::{Deserialize, Serialize};

pub use sections::split_sections;

use super::context::Names;
use super::labels::{PERMALINK_MARKS, clean_heading, collapse_whitespace};
use super::parsed_page::ParsedPage;
use super::{Chapter, Error, ErrorKind, document};
use crate::discover::Page;
use crate::html::sanitize::safe_html;
use crate::model::TextType;
use crate::value::{plain, strip_prefix_any_case};

const NEVER_TEXT: &str =
    "script, style, nav, button, select, textarea, input, dialog, [role=navigation], [role=search]";
/// The characters that begin a formula in TeX.
const FORMULA_DELIMITERS: [char; 2] = ['$', '\\'];
const MAX_AUTHOR_BYTES: usize = 100;

/// A chapter's text, and what its page says about it.
#[derive(Default, Serialize, Deserialize)]
pub struct Text {
    /// Safe HTML, with absolute URLs.
    pub html: String,
    /// In RFC 3339.
    pub published: Option<String>,
    pub author: Option<String>,
}

impl Text {
    /// The text of the page, or of what `selector` matches. A first line that only repeats `title` is left out.
    pub fn from_page(page: ParsedPage, title: &str, selector: Option<&str>) -> Result<Self, Error> {
        let ParsedPage {
            document,
            links,
            base,
            parent_url,
            ..
        } = page;
        // A page of a static manual may be only a heading.
        let may_be_empty = selector.is_none()
            && parent_url.is_some()
            && !document.select_single("script").exists();
        hidden::remove_hidden(&document, &HashSet::new());
        remove_placeholders(&document);
        let chosen = selector
            .map(|selector| document::select_outermost(&document, selector))
            .transpose()?;
        if chosen.is_none() {
            navigation::remove_navigation(&document, &links);
        }
        let (found, mut text) = run_readability(document.clone());
        text.published = text
            .published
            .or_else(|| date::find_published_date(&document));
        let html: String = match chosen {
            Some(nodes) => nodes
                .iter()
                .map(|node| serialize_region(node, title))
                .collect(),
            None => {
                document.select(NEVER_TEXT).remove();
                region::find_region(&document, &found)
                    .map(|region| serialize_region(&region, title))
                    .unwrap_or_default()
            }
        };
        text.html = safe_html(&html, TextType::Html, Some(base.as_str()));
        if !may_be_empty && text.to_plain_text().is_empty() && !text.html.contains("<img") {
            let message = match selector {
                Some(selector) => {
                    format!("the selector \"{selector}\" matches no text on the page")
                }
                None => "found no text on the page; if a script fills it in, it cannot be read"
                    .to_owned(),
            };
            return Err(Error::new(ErrorKind::NoText, message));
        }
        Ok(text)
    }

    /// Returns the text of one section of a book in one file. It is empty if the section is only a heading.
    pub fn from_section(
        markup: &str,
        chapter: &Chapter,
        selector: Option<&str>,
    ) -> Result<Self, Error> {
        let source = Page::new(markup, &chapter.url)
            .map_err(|cause| Error::new(ErrorKind::Page, cause.to_string()))?;
        let page = ParsedPage::parse(&source)?;
        navigation::remove_navigation(&page.document, &page.links);
        navigation::remove_navigation(&page.document, &page.fragment_links);
        remove_placeholders(&page.document);
        let regions = document::select_outermost(&page.document, selector.unwrap_or("body"))?;
        let html: String = regions
            .iter()
            .map(|region| serialize_region(region, &chapter.title))
            .collect();
        Ok(Self {
            html: safe_html(&html, TextType::Html, Some(page.base.as_str())),
            ..Self::default()
        })
    }

    /// Appends the text of a further page. The first page's date and author apply.
    /// A further page of comments repeats the text, which is then not appended.
    pub fn append(&mut self, other: Self) {
        if self.html.is_empty() {
            *self = other;
        } else if self.html != other.html {
            self.html.extend(["\n", &other.html]);
        }
    }

    /// Plain text, with a blank line between paragraphs. Code keeps its indentation.
    pub fn to_plain_text(&self) -> String {
        // Many sites make each paragraph a `<div>`.
        let text = plain::of_html(
            &inline_formulas(&self.html)
                .replace("<hr>", "<p>* * *</p>")
                .replace("</div>", "</p>"),
        );
        let text = text.replace(|c: char| c.is_control() && !matches!(c, '\t' | '\n'), "");
        let lines: Vec<_> = text
            .lines()
            .map(|line| line.trim_start_matches(['\u{3000}', '\u{a0}']).trim_end())
            .collect();
        lines.join("\n").trim_matches('\n').to_owned()
    }
}

/// The text nodes that Readability keeps, and the page's date and author. A document's copy has the same node ids.
fn run_readability(copy: Document) -> (HashSet<NodeId>, Text) {
    // Short of the threshold it would try again with fewer rules, and take the longest result.
    let config = Config {
        char_threshold: 1,
        ..Config::default()
    };
    let Ok(mut reader) = Readability::with_document(copy, None, Some(config)) else {
        return Default::default();
    };
    let Ok(article) = reader.parse() else {
        return Default::default();
    };
    let kept = reader.doc.select_single("#readability-page-1");
    let found = kept
        .nodes()
        .iter()
        .flat_map(NodeRef::descendants_it)
        .filter(NodeRef::is_text)
        .map(|node| node.id);
    let author = article.byline.map(|byline| {
        let byline = collapse_whitespace(&byline);
        let name = ["by ", "author:", "作者：", "作者:"]
            .iter()
            .find_map(|word| strip_prefix_any_case(&byline, word));
        name.unwrap_or(&byline).trim().to_owned()
    });
    let author = author.filter(|name| (1..=MAX_AUTHOR_BYTES).contains(&name.len()));
    (
        found.collect(),
        Text {
            html: String::new(),
            published: article
                .published_time
                .as_deref()
                .and_then(date::format_date),
            author,
        },
    )
}

/// Removes the fallback text of media elements, and the empty result panel of a script's search.
fn remove_placeholders(document: &Document) {
    const MAX_PANEL_NODES: usize = 40;
    for media in document.select("audio, video").nodes() {
        for child in media.children() {
            if !child.has_name("source") && !child.has_name("track") {
                child.remove_from_parent();
            }
        }
    }
    for panel in document
        .select("[class*=search-result], [class*=searchresult], .no-results")
        .nodes()
    {
        let nodes: Vec<_> = panel.descendants_it().take(MAX_PANEL_NODES).collect();
        let has_content = nodes.iter().any(|node| {
            ["p", "section", "article", "main"]
                .iter()
                .any(|name| node.has_name(name))
        });
        if nodes.len() < MAX_PANEL_NODES && !has_content {
            panel.remove_from_parent();
        }
    }
}

/// Puts `$` around the `alt` text of an image that is marked as a formula, so that plain text includes it.
fn delimit_formula(image: &NodeRef<'_>) {
    let is_math = |node: NodeRef<'_>| {
        Names::from_element(&node).has(&["math", "latex", "equation", "formula"])
    };
    let is_formula = std::iter::once(*image)
        .chain(image.ancestors_it(Some(2)))
        .any(is_math);
    if let Some(alt) = image.attr("alt")
        && is_formula
        && !alt.trim().is_empty()
        && !alt.starts_with(FORMULA_DELIMITERS)
    {
        image.set_attr("alt", &format!("${}$", alt.trim()));
    }
}

/// Replaces each image of a formula in `html` with its `alt` text.
fn inline_formulas(html: &str) -> Cow<'_, str> {
    if !FORMULA_DELIMITERS
        .iter()
        .any(|start| html.contains(&format!("alt=\"{start}")))
    {
        return html.into();
    }
    let Ok(document) = document::parse(html) else {
        return html.into();
    };
    for image in document.select("img[alt]").nodes() {
        if let Some(alt) = image
            .attr("alt")
            .filter(|alt| alt.starts_with(FORMULA_DELIMITERS))
        {
            let span = document.tree.new_element("span");
            span.set_text(alt);
            image.replace_with(&span);
        }
    }
    document
        .select_single("body")
        .inner_html()
        .to_string()
        .into()
}

fn serialize_region(region: &NodeRef<'_>, title: &str) -> String {
    remove_title(region, title);
    let nodes = region.descendants();
    let is_content = |node: &NodeRef<'_>| {
        node.has_name("img") || node.is_text() && !node.text().trim().is_empty()
    };
    let content = nodes.iter().position(is_content).unwrap_or(0)
        ..nodes.iter().rposition(is_content).unwrap_or(0);
    for (index, node) in nodes.into_iter().enumerate() {
        match node.node_name().as_deref() {
            Some("img") => {
                let lazy = ["data-src", "data-original", "data-lazy-src"]
                    .iter()
                    .find_map(|name| node.attr(name));
                lazy.iter().for_each(|source| node.set_attr("src", source));
                delimit_formula(&node);
            }
            // Plain text shows a reading in the brackets that ruby has for the purpose.
            Some("rt")
                if !node
                    .prev_element_sibling()
                    .is_some_and(|before| before.has_name("rp")) =>
            {
                let [open, close] = ["(", ")"].map(|bracket| {
                    let element = node.tree.new_element("rp");
                    element.set_text(bracket);
                    element
                });
                node.insert_before(&open);
                node.insert_after(&close);
            }
            Some("hr") if !content.contains(&index) => node.remove_from_parent(),
            Some("a") if is_heading_anchor(&node) => node.remove_from_parent(),
            _ => {}
        }
    }
    let is_layout = ["body", "td", "main", "article"]
        .iter()
        .any(|name| region.has_name(name));
    format!(
        "<div>{}</div>",
        if is_layout {
            region.inner_html()
        } else {
            region.html()
        }
    )
}

/// The mark beside a heading that links to it.
fn is_heading_anchor(anchor: &NodeRef<'_>) -> bool {
    anchor.attr("href").is_some_and(|href| href.contains('#'))
        && anchor.text().trim().strip_prefix(PERMALINK_MARKS) == Some("")
}

fn remove_title(region: &NodeRef<'_>, title: &str) {
    let Some(first) = region
        .descendants_it()
        .find(|node| node.is_text() && !node.text().trim().is_empty())
    else {
        return;
    };
    let is_line = |node: &NodeRef<'_>| {
        node.node_name()
            .is_some_and(|name| plain::breaks_line(&name))
    };
    let line = first
        .ancestors_it(Some(4))
        .take_while(|node| node.id != region.id)
        .find(is_line);
    // A list may number the titles that its pages do not.
    let unnumbered = title
        .split_once(". ")
        .filter(|(number, _)| !number.contains(char::is_alphabetic));
    let titles = [title, unnumbered.map_or(title, |(_, words)| words)];
    let is_title = |node: &NodeRef<'_>| titles.contains(&&*clean_heading(&node.text()));
    let stands_alone = first.next_sibling().is_some_and(|next| is_line(&next));
    let repeat = line
        .filter(is_title)
        .or(Some(first).filter(|first| stands_alone && is_title(first)));
    repeat
        .filter(|node| !node.descendants_it().any(|inner| inner.has_name("img")))
        .iter()
        .for_each(NodeRef::remove_from_parent);
}
