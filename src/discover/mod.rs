//! Finds the feeds that an HTML page points to, with no network.
//!
//! ```
//! use feedpull::discover::{Page, feeds};
//!
//! let html = r#"<a href="/rss.xml">News</a> <link rel="alternate" type="application/atom+xml" href="all.atom">"#;
//! let found = feeds(&Page::new(html, "https://example.org/blog/")?);
//! assert_eq!(found[0].url, "https://example.org/blog/all.atom");
//! assert_eq!(found[1].url, "https://example.org/rss.xml");
//! # Ok::<(), feedpull::discover::UrlError>(())
//! ```

mod header;
mod links;
mod page;
mod shape;

use std::collections::HashSet;

#[cfg(feature = "fetch")]
pub(crate) use header::split_outside_quotes;
use links::Link;
pub(crate) use page::target;
#[cfg(feature = "fetch")]
pub(crate) use page::without_feed_scheme;
pub use page::{Page, UrlError};
use url::Url;

use crate::value::is_one_of;

/// A feed that a page seems to point to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Candidate {
    /// Its absolute http(s) address.
    pub url: String,
    /// The link's title or label.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub title: Option<String>,
    /// Its format, as far as the page tells.
    pub kind: Kind,
    /// How it was found.
    pub source: Evidence,
}

/// The format of a [`Candidate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Kind {
    /// RSS.
    Rss,
    /// Atom.
    Atom,
    /// RSS 1.0 or 0.90.
    Rdf,
    /// JSON Feed.
    Json,
    /// The page does not say.
    Unknown,
}

/// How a [`Candidate`] was found, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Evidence {
    /// The address that was asked for is itself a feed.
    Direct,
    /// The page declares it with `rel="alternate"` or `rel="feed"`.
    Declared,
    /// A plain link whose address looks like a feed's, or holds one of the caller's patterns.
    Url,
    /// A plain link labelled "RSS" or the like.
    Label,
    /// One of the usual addresses, which was fetched and is a feed.
    Guess,
}

/// The feeds on `page`, best first: declared ones, then plain links, each in page order, with comment feeds last.
pub fn feeds(page: &Page) -> Vec<Candidate> {
    feeds_matching::<&str>(page, &[])
}

/// As [`feeds`], also taking each plain link whose resolved address holds one of `patterns`, in any letter case.
pub fn feeds_matching<P: AsRef<str>>(page: &Page, patterns: &[P]) -> Vec<Candidate> {
    let links = links::read(&page.html);
    let (in_page, in_header) = (page.resolver(links.base.as_deref()), page.resolver(None));
    let headers: Vec<_> = header::read(&page.link_header).collect();
    let patterns: Vec<_> = patterns
        .iter()
        .map(|pattern| pattern.as_ref().to_lowercase())
        .filter(|pattern| !pattern.is_empty())
        .collect();
    let mut ranked = Vec::new();
    for (link, resolver) in links
        .all
        .iter()
        .map(|link| (link, &in_page))
        .chain(headers.iter().map(|link| (link, &in_header)))
    {
        if is_entry_document(link) {
            continue;
        }
        let is_labelled = link.is_anchor
            && (shape::is_feed_label(&link.label) || shape::is_feed_label(&link.title));
        let is_worth_resolving = !link.media_type.is_empty()
            || link.rel.len() >= 4 && has_rel(link, "feed")
            || link.is_anchor
                && (is_labelled || !patterns.is_empty() || shape::may_be_feed(&link.href));
        let Some(url) = is_worth_resolving
            .then(|| target(resolver, &link.href))
            .flatten()
        else {
            continue;
        };
        let matches_pattern = || {
            patterns
                .iter()
                .any(|pattern| url.as_str().to_lowercase().contains(pattern))
        };
        let (source, kind) = match declared(link, &url) {
            Some(kind) => (Evidence::Declared, kind),
            None if link.is_anchor && (shape::is_feed_url(&url) || matches_pattern()) => {
                (Evidence::Url, None)
            }
            None if is_labelled => (Evidence::Label, None),
            None => continue,
        };
        let title = [&*link.title, &link.label]
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
            .into_iter()
            .find(|text| !text.is_empty());
        let kind = kind
            .or_else(|| shape::kind(&url[url::Position::BeforePath..]))
            .or_else(|| shape::kind(title.as_deref()?))
            .unwrap_or(Kind::Unknown);
        // A plain link to another site is often a blogroll entry.
        let is_elsewhere = source != Evidence::Declared && !is_related(&url, &page.url);
        let rank = (
            shape::is_for_comments(&url, title.as_deref().unwrap_or("")),
            source != Evidence::Declared,
            is_elsewhere,
            source,
        );
        ranked.push((
            rank,
            Candidate {
                url: url.into(),
                title,
                kind,
                source,
            },
        ));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut seen = HashSet::new();
    ranked
        .into_iter()
        .map(|(_, candidate)| candidate)
        .filter(|candidate| seen.insert(candidate.url.clone()))
        .collect()
}

/// Whether the link's media type has `type=entry`, which denotes a single Atom entry (RFC 5023, section 12.1).
fn is_entry_document(link: &Link) -> bool {
    header::get_parameter(&link.media_type, "type")
        .is_some_and(|value| value.eq_ignore_ascii_case("entry"))
}

fn has_rel(link: &Link, name: &str) -> bool {
    link.rel
        .split_ascii_whitespace()
        .any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether the link declares a feed, and of what format if its type says.
fn declared(link: &Link, url: &Url) -> Option<Option<Kind>> {
    let media_type = link
        .media_type
        .split(';')
        .next()
        .unwrap_or("")
        .trim()
        .to_ascii_lowercase();
    let is_alternate = has_rel(link, "alternate");
    let kind = match media_type.as_str() {
        "application/rss+xml" | "application/x-rss+xml" | "application/rss" | "text/rss+xml" => {
            Some(Kind::Rss)
        }
        "application/atom+xml" | "application/x.atom+xml" | "application/x-atom+xml" => {
            Some(Kind::Atom)
        }
        "application/feed+json" => Some(Kind::Json),
        "application/rdf+xml" => Some(Kind::Rdf),
        _ => None,
    };
    // Sitemaps, REST endpoints and FOAF files share these types with feeds.
    let is_vague = is_one_of(
        &media_type,
        &["text/xml", "application/xml", "application/json"],
    ) && (shape::is_feed_url(url) || shape::names_a_feed(&link.title));
    let is_declared = match kind {
        Some(Kind::Rdf) => is_alternate && !url.path().to_ascii_lowercase().contains("foaf"),
        Some(_) => is_alternate || link.rel.trim().is_empty() || has_rel(link, "home"),
        None => is_alternate && is_vague,
    };
    (is_declared || has_rel(link, "feed"))
        .then_some(kind.or((media_type == "application/json").then_some(Kind::Json)))
}

fn is_related(url: &Url, page: &Url) -> bool {
    let site = page.host_str().unwrap_or("").trim_start_matches("www.");
    url.host_str()
        .and_then(|host| host.strip_suffix(site))
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
