//! Reconciles a record's `links` with the fields that links supply: `link`, `self_link`, `comments` and `enclosures`.

use std::collections::{HashMap, HashSet, VecDeque};

use super::format::ChannelPart;
use crate::model::{Channel, Enclosure, Format, Item, Link, LinkProvenance, relation};

/// The target format, and for Atom whether the source was Atom 1.0 too.
#[derive(Clone, Copy, PartialEq)]
pub enum LinkMode {
    Rss,
    ConvertedAtom,
    /// The source's duplicate alternate links are kept.
    CopiedAtom,
}

impl LinkMode {
    pub fn for_atom(source_format: Format) -> Self {
        if source_format == Format::Atom10 {
            Self::CopiedAtom
        } else {
            Self::ConvertedAtom
        }
    }

    fn is_atom(self) -> bool {
        self != Self::Rss
    }
}

/// A link as it is to be written.
#[derive(Clone, Copy, Default)]
pub struct OutputLink<'a> {
    pub url: &'a str,
    pub rel: Option<&'a str>,
    pub media_type: Option<&'a str>,
    pub title: Option<&'a str>,
    pub hreflang: Option<&'a str>,
    pub length: Option<u64>,
    /// The entry of `links` that it came from, unless only a field implies it.
    pub entry: Option<&'a Link>,
}

impl<'a> OutputLink<'a> {
    fn new(url: &'a str, rel: Option<&'a str>) -> Self {
        Self {
            url,
            rel,
            ..Self::default()
        }
    }

    fn from_entry(link: &'a Link) -> Self {
        Self {
            url: &link.url,
            rel: link.rel.as_deref(),
            media_type: link.media_type.as_deref(),
            title: link.title.as_deref(),
            hreflang: link.hreflang.as_deref(),
            length: link.length,
            entry: Some(link),
        }
    }

    pub fn has_relation(&self, name: &str) -> bool {
        relation(self.rel).eq_ignore_ascii_case(name)
    }

    fn get_provenance(&self) -> LinkProvenance {
        self.entry
            .map_or(LinkProvenance::Added, |link| link.provenance.0)
    }

    /// Whether its type is HTML, which a link with no type is assumed to be.
    fn is_page(&self) -> bool {
        let is_html = |name: &str| {
            name.as_bytes()
                .windows(4)
                .any(|part| part.eq_ignore_ascii_case(b"html"))
        };
        self.media_type.is_none_or(is_html)
    }
}

/// Returns the links of `item`. Those that only a field implies are included only for Atom, since RSS has elements for them.
pub fn resolve_item_links(item: &Item, mode: LinkMode) -> Vec<OutputLink<'_>> {
    let is_atom = mode.is_atom();

    let mut links: Vec<_> = item.links.iter().map(OutputLink::from_entry).collect();
    apply_main_link(&mut links, item.link.as_deref(), mode);
    apply_enclosures(&mut links, &item.enclosures, is_atom);
    let comments = item.comments.as_deref().map(|url| OutputLink {
        media_type: Some("text/html"),
        ..OutputLink::new(url, Some("replies"))
    });
    let is_comments = |link: &OutputLink<'_>| {
        link.has_relation("replies") && link.media_type.is_some() && link.is_page()
    };
    apply_field(&mut links, comments, is_atom, is_comments);
    links
}

/// Returns the links of `channel`. RSS has no element for `self_link`, so that one is always included.
pub fn resolve_channel_links(channel: &Channel, mode: LinkMode) -> Vec<OutputLink<'_>> {
    let mut links: Vec<_> = channel.links.iter().map(OutputLink::from_entry).collect();
    let self_link = channel.self_link.as_deref().map(|url| OutputLink {
        media_type: (!mode.is_atom()).then_some("application/rss+xml"),
        ..OutputLink::new(url, Some("self"))
    });
    apply_main_link(&mut links, channel.link.as_deref(), mode);
    apply_field(&mut links, self_link, true, |link| {
        link.has_relation("self")
    });
    links
}

/// Returns the channel's links that belong in `part`.
pub fn resolve_pending_links<'a>(part: &ChannelPart<'a>, mode: LinkMode) -> Vec<OutputLink<'a>> {
    let Some(written) = part.written else {
        // A derived RSS `link` must not retarget the links of the source.
        return resolve_channel_links(part.original, mode);
    };
    if part.pending.links.is_empty()
        && part.pending.link.is_none()
        && part.pending.self_link.is_none()
    {
        return Vec::new();
    }
    let get_key = |link: &OutputLink<'a>| (link.url, link.rel);
    let written: HashSet<_> = resolve_channel_links(written, mode)
        .iter()
        .map(get_key)
        .collect();
    let mut links = resolve_channel_links(part.completed, mode);
    links.retain(|link| !written.contains(&get_key(link)));
    links
}

/// Makes the links for which `is_candidate` is true agree with a single-valued `field`.
fn apply_field<'a>(
    links: &mut Vec<OutputLink<'a>>,
    field: Option<OutputLink<'a>>,
    adds_missing: bool,
    is_candidate: impl Fn(&OutputLink<'a>) -> bool,
) {
    let Some(field) = field else {
        links.retain(|link| !is_candidate(link) || link.get_provenance() == LinkProvenance::Added);
        return;
    };
    let is_supplier = |link: &OutputLink<'a>| {
        is_candidate(link) && link.get_provenance() == LinkProvenance::Supplier
    };
    let is_current = |link: &OutputLink<'a>| is_candidate(link) && link.url == field.url;
    if links.iter().any(is_current) {
        links.retain(|link| !is_supplier(link) || is_current(link));
    }
    for link in links.iter_mut().filter(|link| is_supplier(link)) {
        link.url = field.url;
    }
    if !adds_missing {
        return;
    }
    // A reader takes the first candidate, except that it prefers an alternate link to a page.
    let is_preferred = |link: &OutputLink<'a>| {
        is_candidate(link) && (link.is_page() || !link.has_relation("alternate"))
    };
    let preferred_index = links.iter().position(is_preferred);
    let is_eligible = |link: &OutputLink<'a>| {
        is_current(link) && (preferred_index.is_none() || is_preferred(link))
    };
    let default_index = if field.rel.is_none() { 0 } else { links.len() };
    let read_index = preferred_index
        .or_else(|| links.iter().position(&is_candidate))
        .unwrap_or(default_index);
    match links.iter().position(is_eligible) {
        Some(index) => links[read_index..=index].rotate_right(1),
        None => links.insert(read_index, field),
    }
}

/// Atom allows one alternate link for each type and language (RFC 4287, sections 4.1.1 and 4.1.2). A further one becomes `related`.
fn apply_main_link<'a>(links: &mut Vec<OutputLink<'a>>, url: Option<&'a str>, mode: LinkMode) {
    let is_alternate = |link: &OutputLink<'_>| link.has_relation("alternate");
    let field = url.map(|url| OutputLink::new(url, None));
    apply_field(links, field, mode.is_atom(), is_alternate);
    if !mode.is_atom() || links.len() < 2 {
        return;
    }
    let has_added_link = links
        .iter()
        .any(|link| is_alternate(link) && link.get_provenance() == LinkProvenance::Added);
    if mode == LinkMode::CopiedAtom && !has_added_link {
        return;
    }
    let mut variants = HashSet::new();
    for link in links.iter_mut().filter(|link| is_alternate(link)) {
        if !variants.insert((link.media_type, link.hreflang)) {
            link.rel = Some("related");
        }
    }
}

/// In Atom, the enclosure links are exactly `enclosures`, in order. In RSS, a link stays only beside its `<enclosure>`.
fn apply_enclosures<'a>(
    links: &mut Vec<OutputLink<'a>>,
    enclosures: &'a [Enclosure],
    is_atom: bool,
) {
    if enclosures.is_empty() {
        links.retain(|link| {
            !link.has_relation("enclosure") || link.get_provenance() == LinkProvenance::Added
        });
        return;
    }
    if !is_atom && !links.iter().any(|link| link.has_relation("enclosure")) {
        return;
    }
    let mut by_url: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, link) in links
        .iter()
        .enumerate()
        .filter(|(_, link)| link.has_relation("enclosure"))
    {
        by_url.entry(link.url).or_default().push_back(index);
    }
    let mut matched_indexes = Vec::new();
    let mut ordered = Vec::new();
    for enclosure in enclosures {
        let index = by_url
            .get_mut(&*enclosure.url)
            .and_then(VecDeque::pop_front);
        let link = index.map_or(
            OutputLink::new(&enclosure.url, Some("enclosure")),
            |index| links[index],
        );
        matched_indexes.extend(index);
        ordered.extend((is_atom || index.is_some()).then_some(OutputLink {
            media_type: enclosure.media_type.as_deref(),
            length: enclosure.length,
            title: enclosure.title.as_deref().or(link.title),
            ..link
        }));
    }
    matched_indexes.sort_unstable();
    let mut ordered = ordered.into_iter();
    for index in matched_indexes {
        links[index] = ordered
            .next()
            .expect("each matched link has an entry in `ordered`");
    }
    let mut unmatched_indexes: Vec<usize> = by_url.into_values().flatten().collect();
    unmatched_indexes.sort_unstable();
    let mut index = 0;
    links.retain_mut(|link| {
        let is_unmatched = unmatched_indexes.binary_search(&index).is_ok();
        index += 1;
        if is_unmatched && is_atom && link.get_provenance() == LinkProvenance::Parsed {
            link.rel = Some("related");
        }
        !is_unmatched || link.get_provenance() != LinkProvenance::Supplier
    });
    links.extend(ordered);
}
