//! Recognizes links to the next and previous page, by relation, label, class or arrow.

use std::collections::HashSet;

use dom_query::NodeRef;
use url::Url;

use super::context::Names;
use super::labels::{self, Navigation};
use crate::value::is_one_of;

/// The number of an anchor's descendants that are searched for a label or an icon.
const MAX_DESCENDANTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Next,
    Previous,
}

/// The evidence for a link's direction, in descending order of confidence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The label means "next page".
    PageLabel,
    /// The label, tooltip or icon text means "next" or "previous". An author's own link outranks a theme's `rel`.
    Label,
    /// `rel` or `accesskey`.
    Relation,
    /// A class name or an arrow, which other links may have too.
    Hint,
}

#[derive(Clone)]
pub struct SequenceLink {
    pub url: Url,
    pub direction: Direction,
    pub evidence: Evidence,
    /// Whether it has `rel` or `accesskey`, whatever `evidence` is.
    pub has_relation: bool,
    /// The label, if it is the target's title.
    pub title: Option<String>,
}

impl Direction {
    pub fn reverse(self) -> Self {
        match self {
            Self::Next => Self::Previous,
            Self::Previous => Self::Next,
        }
    }
}

impl SequenceLink {
    pub fn from_element(element: &NodeRef<'_>, url: &Url, label: &str) -> Option<Self> {
        let relation = get_relation(element);
        let labelled = find_label(element, label);
        let (direction, evidence) = match (relation, labelled) {
            (Some(direction), Some((labelled_direction, _))) if direction != labelled_direction => {
                (direction, Evidence::Label)
            }
            (_, Some(labelled)) => labelled,
            (Some(direction), None) => (direction, Evidence::Relation),
            (None, None) => (find_hint(element)?, Evidence::Hint),
        };
        let is_title = labelled.is_none() && label.contains(char::is_alphabetic);
        Some(Self {
            url: url.clone(),
            direction,
            evidence,
            has_relation: relation.is_some(),
            title: is_title.then(|| label.to_owned()),
        })
    }

    pub fn is_certain(&self) -> bool {
        self.evidence != Evidence::Hint
    }
}

/// Sorts `links` by confidence, and removes the hints of a direction if they have several targets.
pub fn rank_links(links: &mut Vec<SequenceLink>) {
    for direction in [Direction::Next, Direction::Previous] {
        let is_hint = |link: &SequenceLink| link.direction == direction && !link.is_certain();
        let hints = links.iter().filter(|link| is_hint(link));
        if hints.map(|link| &link.url).collect::<HashSet<_>>().len() > 1 {
            links.retain(|link| !is_hint(link));
        }
    }
    links.sort_by_key(|link| link.evidence);
}

pub fn has_relation(element: &NodeRef<'_>, relations: &[&str]) -> bool {
    element.attr("rel").is_some_and(|rel| {
        rel.split_whitespace()
            .any(|word| is_one_of(word, relations))
    })
}

pub fn is_parent_link(element: &NodeRef<'_>) -> bool {
    let icon_text = element
        .first_element_child()
        .and_then(|icon| icon.attr("alt"));
    has_relation(element, &["up"])
        || icon_text.is_some_and(|text| text.eq_ignore_ascii_case("up"))
        || element
            .attr("accesskey")
            .is_some_and(|key| key.eq_ignore_ascii_case("u"))
}

fn get_relation(element: &NodeRef<'_>) -> Option<Direction> {
    let access_key = element.attr("accesskey").unwrap_or_default();
    if has_relation(element, &["next"]) || access_key.eq_ignore_ascii_case("n") {
        Some(Direction::Next)
    } else if has_relation(element, &["prev", "previous"]) || access_key.eq_ignore_ascii_case("p") {
        Some(Direction::Previous)
    } else {
        None
    }
}

fn find_label(element: &NodeRef<'_>, label: &str) -> Option<(Direction, Evidence)> {
    // "Next: Knots" has a direction, and the title "Next steps" has none.
    let parse = |text: &str| {
        let prefix = text.split([':', '：']).next().unwrap_or(text);
        match labels::parse_navigation(prefix.trim())? {
            Navigation::NextPage => Some((Direction::Next, Evidence::PageLabel)),
            Navigation::Next => Some((Direction::Next, Evidence::Label)),
            Navigation::Previous => Some((Direction::Previous, Evidence::Label)),
            _ => None,
        }
    };
    let parse_words = |text: &str| parse(text).filter(|_| text.contains(char::is_alphabetic));
    let parse_node = |node: NodeRef<'_>| {
        if node.is_text() {
            return parse_words(&node.text());
        }
        ["aria-label", "title", "alt"]
            .iter()
            .find_map(|name| parse_words(&node.attr(name)?))
    };
    let parse_prefix = || {
        let prefix = element.prev_sibling().filter(NodeRef::is_text)?.text();
        parse_words(prefix.trim_end().strip_suffix([':', '：'])?)
    };
    let descendants = || element.descendants_it().take(MAX_DESCENDANTS);
    // In `<a><span>Next</span> Knots</a>` the first text has the direction. In `<code>next</code>` it is a name.
    let first_text = descendants()
        .take_while(|node| !node.has_name("code"))
        .find(|node| node.is_text() && node.text().contains(char::is_alphabetic));
    // Themes put "Next page" in the tooltip of a link to the next chapter.
    let secondary = || {
        let mut nodes = std::iter::once(*element)
            .chain(descendants().filter(NodeRef::is_element))
            .chain(first_text);
        let (direction, _) = nodes.find_map(parse_node).or_else(parse_prefix)?;
        Some((direction, Evidence::Label))
    };
    parse_words(label).or_else(secondary)
}

fn find_hint(anchor: &NodeRef<'_>) -> Option<Direction> {
    let parse_names = |node: NodeRef<'_>| {
        Names::from_element(&node).words().find_map(|word| {
            let word = word.to_ascii_lowercase();
            match word
                .trim_prefix("page")
                .trim_suffix("page")
                .trim_suffix("link")
            {
                "next" | "older" => Some(Direction::Next),
                "prev" | "previous" | "newer" => Some(Direction::Previous),
                _ => None,
            }
        })
    };
    let wrapper = anchor.parent().filter(|_| {
        anchor.prev_element_sibling().is_none() && anchor.next_element_sibling().is_none()
    });
    let icons = anchor.descendants_it().take(MAX_DESCENDANTS);
    let nodes = std::iter::once(*anchor).chain(wrapper).chain(icons);
    let parse_arrow = || {
        let text = anchor.text();
        let text = text.trim();
        if text.ends_with(['→', '»', '›', '⟶']) || matches!(text, ">" | ">>") {
            Some(Direction::Next)
        } else if text.starts_with(['←', '«', '‹', '⟵']) || matches!(text, "<" | "<<") {
            Some(Direction::Previous)
        } else {
            None
        }
    };
    nodes
        .filter(NodeRef::is_element)
        .find_map(parse_names)
        .or_else(parse_arrow)
}
