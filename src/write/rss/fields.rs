//! The fields that RSS channels and items write in the same way.

use crate::derived::supply::{Value, get_namespace_id};
use crate::model::namespace::NamespaceId::{self, Atom, Dc, Itunes};
use crate::model::{Extension, Extensions, FieldSet, Person, Timestamp};
use crate::write::fallbacks::is_added;
use crate::write::links::OutputLink;
use crate::write::record_writer::{Name, RecordWriter};
use crate::write::shared_fields::*;
use crate::write::spelling::{is_plain_url, to_uri};

pub const fn rss(local_name: &'static str) -> Name {
    Name(NamespaceId::None, local_name)
}

/// Whether a record has iTunes elements, and where they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PodcastKind {
    None,
    /// The source had them, so none is added to what it said.
    Parsed,
    /// The caller added one, so the image and authors are written as iTunes elements too.
    Built,
}

impl PodcastKind {
    pub fn from_extensions(extensions: &Extensions) -> Self {
        let elements = extensions
            .iter()
            .filter(|element| get_namespace_id(*element) == Some(Itunes));
        let kinds = elements.map(|element| {
            if is_added(element) {
                Self::Built
            } else {
                Self::Parsed
            }
        });
        kinds.max().unwrap_or(Self::None)
    }
}

#[inline(always)]
pub fn write_link(writer: &mut RecordWriter<'_, '_>, link: Option<&str>) {
    // An element with `href` was kept for an entry of `links`.
    let is_own = |kept: &Extension<'_>| {
        kept.attribute("href").is_none() && kept.node().namespace != Some(Atom)
    };
    let kept = writer.get_kept(&["link"]).find(is_own);
    write_kept_url(writer, rss("link"), link, kept);
}

#[inline(always)]
pub fn write_url(writer: &mut RecordWriter<'_, '_>, name: Name, url: Option<&str>) {
    write_kept_url(
        writer,
        name,
        url,
        url.and_then(|_| writer.find_kept(&[name.1])),
    );
}

#[inline(always)]
fn write_kept_url(
    writer: &mut RecordWriter<'_, '_>,
    name: Name,
    url: Option<&str>,
    kept: Option<Extension<'_>>,
) {
    match url {
        Some(url) if kept.is_none() && is_plain_url(url) => writer.write_plain(name, url),
        Some(url) => writer.write_any_value(name, Value::Url(&to_uri(url)), kept),
        None => {}
    }
}

#[inline(always)]
pub fn write_date(
    writer: &mut RecordWriter<'_, '_>,
    local_name: &'static str,
    kept_names: &[&str],
    time: Option<Timestamp>,
) {
    if let Some(time) = time {
        writer.write_display(
            rss(local_name),
            time.rfc2822(),
            writer.find_kept(kept_names),
        );
    }
}

/// A converted feed's links to the item and its files have become RSS's own elements. In RSS, they stood beside those.
pub fn write_atom_links<'a>(
    writer: &mut RecordWriter<'a, '_>,
    links: &[OutputLink<'a>],
    main_url: Option<&str>,
) {
    let is_from_rss = writer.source_format.is_rss();
    writer.write_links(links, |link, has_kept| {
        let has_own_element = link.has_relation("enclosure")
            || link.has_relation("alternate") && Some(link.url) == main_url;
        is_from_rss || has_kept || !has_own_element
    });
}

/// RSS allows one element for an author. If the source repeated it, with `source_count` authors, so does the output.
pub fn get_max_author_count(writer: &RecordWriter<'_, '_>, source_count: usize) -> usize {
    if writer.source_format.has_rss_root() {
        source_count.max(1)
    } else {
        1
    }
}

/// RSS's own element needs an email address, and occurs at most `max_count` times. Otherwise all authors are `dc:creator`.
pub fn write_authors<'a>(
    writer: &mut RecordWriter<'a, '_>,
    local_name: &'static str,
    authors: &'a [Person],
    max_count: usize,
) {
    if authors.is_empty() {
        return;
    }
    let mut kept_list = writer.index_kept_people(AUTHOR_NAMES);
    let has_kept = writer.source_format.has_rss_root()
        && authors
            .iter()
            .any(|author| kept_list.contains(get_person_key(author), ""));
    if !has_kept && writer.fallbacks.covers_people(FieldSet::AUTHORS) {
        return;
    }
    let uses_own_element = has_kept
        || authors.len() <= max_count && authors.iter().all(|author| author.email.is_some());
    if !uses_own_element {
        writer.fallbacks.remove_dublin_core("creator");
    }
    for author in authors {
        let kept = kept_list
            .take(get_person_key(author), "")
            .filter(|_| has_kept);
        let kept_name = kept
            .filter(|kept| kept.name() == "author")
            .map(|_| "author");
        if !uses_own_element && let (Some(name), None) = (&author.name, &author.email) {
            writer.write_value(Name(Dc, "creator"), Value::Name(name), None);
            continue;
        }
        let name = if uses_own_element {
            rss(kept_name.unwrap_or(local_name))
        } else {
            Name(Dc, "creator")
        };
        writer.write_value(name, Value::Person(author), kept);
    }
}

pub fn write_contributors(writer: &mut RecordWriter<'_, '_>, contributors: &[Person]) {
    if !contributors.is_empty() && !writer.fallbacks.covers_people(FieldSet::CONTRIBUTORS) {
        writer.fallbacks.remove_dublin_core("contributor");
        for person in contributors {
            writer.write_value(Name(Dc, "contributor"), Value::Person(person), None);
        }
    }
}

pub fn write_itunes_author(
    writer: &mut RecordWriter<'_, '_>,
    authors: &[Person],
    extensions: &Extensions,
) {
    let names: Vec<&str> = authors
        .iter()
        .filter_map(|author| author.name.as_deref())
        .collect();
    if names.is_empty() || extensions.get(Itunes.uri(), "author").is_some() {
        return;
    }
    writer.write_value(Name(Itunes, "author"), Value::Name(&names.join(", ")), None);
}
