//! Atom 1.0 (RFC 4287), in its own documents and as an extension of RSS.

use super::atom_content::{check_content, check_text_construct, requires_summary};
use super::prelude::*;
use crate::validate::checker::compute_fingerprint;
use crate::validate::value::iri;
use crate::value::Excerpt;

const IANA_RELATIONS: &str = "http://www.iana.org/assignments/relation/";
/// The channels and items of other formats, where no Atom element is required.
const FOREIGN: Parents = RECORDS & !ATOM_PARENTS;
const FEED_OR_ENTRY: Parents = FEED | ENTRY;

const TEXT_TYPE: &[AttributeDef] = &[allow_attribute("type", OneOf(&["text", "html", "xhtml"]))];
const CONTENT: &[AttributeDef] = &[
    allow_attribute("type", AnyText),
    allow_attribute("src", IriReference),
];
const GENERATOR: &[AttributeDef] = &[
    allow_attribute("uri", IriReference),
    allow_attribute("version", AnyText),
];
const CATEGORY: &[AttributeDef] = &[
    require_attribute("term", NonEmptyText),
    allow_attribute("scheme", Iri),
    allow_attribute("label", PlainText),
];
const LINK: &[AttributeDef] = &[
    require_attribute("href", IriReference),
    allow_attribute("rel", Custom(check_relation)),
    allow_attribute("type", MediaType),
    allow_attribute("hreflang", Language),
    allow_attribute("title", PlainText),
    allow_attribute("length", NonNegativeInteger),
];
const ID: Content = Exact(Custom(iri::check_atom_id));

const fn define_text_construct(parents: Parents, name: &'static str, occurs: Occurs) -> ElementDef {
    define_element(parents, name, occurs, Any)
        .with_attributes(TEXT_TYPE)
        .with_check(check_text_construct)
}

const fn define_link(parents: Parents) -> ElementDef {
    define_element(parents, "link", Repeated, Any)
        .with_attributes(LINK)
        .with_check(check_foreign_content)
}

#[rustfmt::skip]
const ELEMENTS: &[ElementDef] = &[
    define_element(DOCUMENT, "feed", Optional, Children(FEED)),
    define_element(DOCUMENT | FEED, "entry", Repeated, Children(ENTRY)).with_check(check_entry),

    define_element(FEED_OR_ENTRY, "id", Required, ID),
    define_element(SOURCE, "id", Recommended, ID),
    define_element(FOREIGN, "id", Optional, ID),
    define_text_construct(FEED_OR_ENTRY, "title", Required),
    define_text_construct(SOURCE, "title", Recommended),
    define_text_construct(FOREIGN, "title", Optional),
    define_element(FEED_OR_ENTRY, "updated", Required, Exact(AtomDate)),
    define_element(SOURCE, "updated", Recommended, Exact(AtomDate)),
    define_element(FOREIGN, "updated", Optional, Exact(AtomDate)),

    define_element(FEED, "author", Repeated, Children(PERSON)).with_check(record_feed_author),
    define_element(RECORDS, "author", Repeated, Children(PERSON)),
    define_element(RECORDS, "contributor", Repeated, Children(PERSON)),
    define_element(PERSON, "name", Required, Text(NonEmptyText)),
    define_element(PERSON, "uri", Optional, Exact(IriReference)),
    define_element(PERSON, "email", Optional, Exact(Email)),

    define_link(RECORDS).with_selector(" rel=\"alternate\"", |link| get_relation(link) == "alternate")
        .with_unique_key("rel, type and hreflang", compute_alternate_key),
    define_link(RECORDS).with_selector(" rel=\"self\"", |link| get_relation(link) == "self"),
    define_link(ANYWHERE),
    define_element(RECORDS, "category", Repeated, Any).with_attributes(CATEGORY).with_check(check_foreign_content),
    define_text_construct(RECORDS, "rights", Optional),

    define_element(CHANNELS, "generator", Optional, Text(NonEmptyText)).with_attributes(GENERATOR),
    define_element(CHANNELS, "icon", Optional, Exact(IriReference)),
    define_element(CHANNELS, "logo", Optional, Exact(IriReference)),
    define_text_construct(CHANNELS, "subtitle", Optional),

    define_element(ITEMS, "content", Optional, Any).with_attributes(CONTENT).with_check(check_content),
    define_element(ITEMS, "published", Optional, Exact(AtomDate)),
    define_element(ITEMS, "source", Optional, Children(SOURCE)),
    define_text_construct(ITEMS, "summary", Optional),
];

pub const ATOM: Table = Table {
    constraints: &[
        expect_any(
            ENTRY,
            &["atom:content", "atom:link rel=\"alternate\""],
            Rule::MissingElement,
        ),
        // 4.1.1.1
        expect_any(
            ENTRY,
            &["atom:summary", "atom:content"],
            Rule::MissingRecommended,
        ),
        expect_any(FEED, &["atom:link rel=\"self\""], Rule::MissingSelfLink),
    ],
    ..Table::new(NamespaceId::Atom, "atom:", ELEMENTS)
};

/// 4.2.7.2: a registered name is equivalent to its IRI, and the default is `alternate`.
fn get_relation(link: Element<'_>) -> &str {
    let relation = link.find_attribute("rel").unwrap_or("alternate");
    relation.trim_prefix(IANA_RELATIONS)
}

fn check_relation(text: &str) -> Verdict {
    let is_name = !text.is_empty() && !text.contains([':', '/', '?', '#']);
    let is_valid = if is_name {
        iri::check_reference(text).is_ok()
    } else {
        iri::check_absolute(text).is_ok()
    };
    require(
        is_valid,
        Rule::InvalidValue,
        "a relation name, such as alternate, or an absolute IRI",
    )
}

fn compute_alternate_key(link: Element<'_>) -> u64 {
    let key =
        ["type", "hreflang"].map(|name| link.find_attribute(name).map(str::to_ascii_lowercase));
    compute_fingerprint(key)
}

/// A link or a category may contain text and any elements other than Atom's.
fn check_foreign_content(node: &Node<'_>, checker: &mut Checker) {
    for child in node.element.children() {
        if !child.is_text_run() && child.namespace() == Some(NamespaceId::Atom) {
            let child = Node::new(&node.location, child);
            let message = format_args!("{child} is not allowed in {node}");
            checker.add(Rule::MisplacedElement, &child, message);
        }
    }
}

fn record_feed_author(_: &Node<'_>, checker: &mut Checker) {
    checker.facts.has_feed_author = true;
}

/// 4.1.1 and 4.1.2.
fn check_entry(entry: &Node<'_>, checker: &mut Checker) {
    // In a root with the wrong namespace, the children have that namespace too.
    let namespace = entry.element.namespace();
    let has_child = |parent: Element<'_>, name| {
        parent
            .children()
            .any(|child| child.namespace() == namespace && child.local_name() == name)
    };
    let mut has_author = checker.facts.has_feed_author;
    let mut has_summary = false;
    let mut is_summary_required = false;
    let mut id = None;
    let mut updated = "";
    for child in entry.element.children() {
        if child.is_text_run() || child.namespace() != namespace {
            continue;
        }
        match child.local_name() {
            "author" => has_author = true,
            "source" => has_author |= has_child(child, "author"),
            "summary" => has_summary = true,
            "content" => is_summary_required = requires_summary(child),
            "id" => id = Some(child.text()),
            "updated" => updated = child.text(),
            _ => {}
        }
    }
    if !has_author {
        let message = format_args!(
            "{entry} has no <author>, which is required unless the feed or the entry's <source> has one"
        );
        checker.add(Rule::MissingElement, entry, message);
    }
    if is_summary_required && !has_summary {
        let message = format_args!(
            "{entry} has no <summary>, which is required when <content> has a src attribute or is Base64"
        );
        checker.add(Rule::MissingElement, entry, message);
    }
    if let Some(id) = id
        && !checker.facts.insert_id((id, updated))
    {
        let message = format_args!(
            "an earlier entry has the id \"{}\" and the same <updated>; expected a different id or time",
            Excerpt(id)
        );
        checker.add(Rule::DuplicateEntry, entry, message);
    }
}
