//! Removes what the page's own style hides. Style sheets in other files are not read.

use std::collections::{HashMap, HashSet};

use dom_query::{Document, Matcher, NodeId, NodeRef};

/// How many rules for one class or id are heeded, which bounds the work for each element.
const MAX_RULES_PER_NAME: usize = 8;

struct Rule {
    order: usize,
    matcher: Matcher,
    hides: bool,
}

/// Removes the hidden elements of `document`, except those in `protected`.
pub fn remove_hidden(document: &Document, protected: &HashSet<NodeId>) {
    let sheets = document.select("style:not([media]), style[media=all], style[media=screen]");
    let rules = rules(
        &sheets
            .nodes()
            .iter()
            .map(|sheet| sheet.text().to_string())
            .collect::<String>(),
    );
    let body = document.select_single("body");
    let Some(body) = body.nodes().first() else {
        return;
    };
    let length = |node: &NodeRef<'_>| {
        let is_shown = |text: &NodeRef<'_>| {
            !text
                .parent()
                .is_some_and(|it| it.has_name("script") || it.has_name("style"))
        };
        node.descendants_it()
            .filter(|text| text.is_text() && is_shown(text))
            .map(|text| text.text().trim().len())
            .sum::<usize>()
    };
    let (whole, mut waiting) = (length(body), body.element_children());
    while let Some(element) = waiting.pop() {
        // A script shows a tab when it is chosen, and shows a page of which most is hidden.
        let is_tab = element
            .attr("role")
            .is_some_and(|role| &*role == "tabpanel");
        if !is_tab
            && !protected.contains(&element.id)
            && is_hidden(&element, &rules)
            && length(&element) * 2 <= whole
        {
            element.remove_from_parent();
        } else {
            waiting.extend(element.element_children());
        }
    }
}

fn is_hidden(element: &NodeRef<'_>, rules: &HashMap<String, Vec<Rule>>) -> bool {
    let by_rules = || {
        let names = [element.class(), element.id_attr()];
        let named = names
            .iter()
            .flatten()
            .flat_map(|names| names.split_whitespace().take(32))
            .filter_map(|name| rules.get(name));
        Some(
            named
                .flatten()
                .filter(|rule| element.is_match(&rule.matcher))
                .max_by_key(|rule| rule.order)?
                .hides,
        )
    };
    let by_attribute = || {
        element
            .attr("hidden")
            .is_some_and(|state| &*state != "until-found")
    };
    element
        .attr("style")
        .and_then(|style| hides(&style))
        .or_else(by_rules)
        .unwrap_or_else(by_attribute)
}

/// Whether declarations hide an element or show it. `None` if they say neither.
fn hides(declarations: &str) -> Option<bool> {
    let verdicts = declarations.split(';').filter_map(|declaration| {
        let declaration = declaration.to_ascii_lowercase().replace("!important", "");
        let (property, value) = declaration.split_once(':')?;
        match (property.trim(), value.trim()) {
            ("display", value) => Some(value == "none"),
            ("visibility", value) => Some(value == "hidden" || value == "collapse"),
            _ => None,
        }
    });
    verdicts.reduce(|one, other| one || other)
}

/// The rules outside any `@media`, by a class or id that their subject must have.
fn rules(sheet: &str) -> HashMap<String, Vec<Rule>> {
    let mut pieces = sheet.split("/*");
    let first = pieces.next();
    let sheet: String = first
        .into_iter()
        .chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1)))
        .collect();
    let (mut rules, mut depth, mut selectors) = (HashMap::<_, Vec<_>>::new(), 0usize, "");
    for (order, piece) in sheet.split_inclusive(['{', '}']).enumerate() {
        if let Some(prelude) = piece.strip_suffix('{') {
            selectors = if depth == 0 {
                prelude.rsplit(';').next().unwrap_or("")
            } else {
                ""
            };
            depth += 1;
            continue;
        }
        depth = depth.saturating_sub(1);
        let Some(hides) = hides(piece.trim_end_matches('}')) else {
            continue;
        };
        // With no combinator but the child's, and no pseudo-class, a match takes a few steps.
        for selector in std::mem::take(&mut selectors)
            .split(',')
            .filter(|it| it.len() < 200 && !it.contains([':', '~']))
        {
            let subject = selector.trim().rsplit([' ', '>', '+']).next().unwrap_or("");
            let Some((_, name)) = subject.rsplit_once(['.', '#']) else {
                continue;
            };
            let named = rules.entry(name.to_owned()).or_default();
            if named.len() < MAX_RULES_PER_NAME && selector.split_whitespace().count() <= 3 {
                named.extend(Matcher::new(selector.trim()).ok().map(|matcher| Rule {
                    order,
                    matcher,
                    hides,
                }));
            }
        }
    }
    rules
}
