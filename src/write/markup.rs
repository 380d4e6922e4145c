//! Decides whether a body that was read from child elements can be written as child elements again.

use std::collections::HashSet;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::names::to_valid_name;
use crate::model::Extension;
use crate::model::namespace::{NamespaceId, split_name};
use crate::value::reference;

/// Returns the prefixes and URIs that the kept start tag `tag` declares for its markup.
pub fn get_declarations(tag: Extension<'_>) -> impl Iterator<Item = (&str, &str)> {
    tag.attributes()
        .filter_map(|attribute| Some((attribute.name.strip_prefix("xmlns:")?, attribute.value)))
}

/// Whether `markup` can stand in `tag` as it is, and would be read back as the same text.
pub fn is_well_formed(markup: &str, tag: Extension<'_>, is_xhtml: bool) -> bool {
    let mut prefixes: Vec<_> = get_declarations(tag)
        .map(|(prefix, uri)| (prefix.to_owned(), uri.to_owned()))
        .collect();
    let is_distinct = |(at, (prefix, _)): (usize, &(String, String))| {
        prefixes[..at].iter().all(|(other, _)| other != prefix)
    };
    let is_forbidden =
        |c| matches!(c, '\0'..='\u{8}' | '\u{B}'..='\u{1F}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}');
    let has_valid_references = memchr::memchr_iter(b'&', markup.as_bytes())
        .all(|at| reference::read_char(&markup.as_bytes()[at..]).is_some());
    if !has_valid_references
        || markup.contains(is_forbidden)
        || markup.contains("]]>")
        || !prefixes.iter().enumerate().all(is_distinct)
        || !prefixes.iter().all(|(prefix, uri)| may_bind(prefix, uri))
    {
        return false;
    }
    let mut reader = Reader::from_str(markup);
    let mut open = Vec::new();
    let mut has_elements = false;
    reader.config_mut().check_comments = true;
    loop {
        let outer = prefixes.len();
        match reader.read_event() {
            Ok(Event::Start(tag)) if check_start_tag(&tag, &mut prefixes) => open.push(outer),
            Ok(Event::Empty(tag)) if check_start_tag(&tag, &mut prefixes) => {
                prefixes.truncate(outer)
            }
            Ok(Event::End(_)) => prefixes.truncate(open.pop().unwrap_or(outer)),
            Ok(Event::Text(_) | Event::GeneralRef(_) | Event::Comment(_)) => continue,
            Ok(Event::Eof) => return open.is_empty() && (has_elements || is_xhtml),
            _ => return false,
        }
        has_elements = true;
    }
}

/// Checks a start tag's names and attributes, and adds its declarations to `prefixes`.
fn check_start_tag(tag: &BytesStart<'_>, prefixes: &mut Vec<(String, String)>) -> bool {
    const MAX_PREFIXES: usize = 64;
    let Some(attributes) = read_attributes(tag) else {
        return false;
    };
    for (name, uri) in &attributes {
        match split_name(name) {
            ("xmlns", prefix) if may_bind(prefix, uri) && prefixes.len() < MAX_PREFIXES => {
                prefixes.push((prefix.to_owned(), uri.clone()))
            }
            ("", "xmlns") if uri.is_empty() || may_bind("a", uri) => {}
            ("xmlns", _) | ("", "xmlns") => return false,
            _ => {}
        }
    }
    let expanded = |name| {
        let (prefix, local) = split_name(name);
        let uri = match prefix {
            "" if local == name => "",
            "xml" | "xmlns" => prefix,
            _ => &prefixes.iter().rfind(|(declared, _)| declared == prefix)?.1,
        };
        (to_valid_name(local) == local).then_some((uri, local))
    };
    let mut seen = HashSet::new();
    expanded(tag.name().0).is_some_and(|(uri, _)| uri != "xml" && uri != "xmlns")
        && attributes.iter().all(|(name, value)| {
            !value.contains('<') && expanded(name).is_some_and(|name| seen.insert(name))
        })
}

fn may_bind(prefix: &str, uri: &str) -> bool {
    let is_reserved = uri.contains(['&', '\t', '\n'])
        || uri == NamespaceId::Xml.uri()
        || uri == "http://www.w3.org/2000/xmlns/";
    to_valid_name(prefix) == prefix
        && !prefix.starts_with('_')
        && !prefix.starts_with("xml")
        && !uri.is_empty()
        && !is_reserved
}

/// Returns the names and raw values of the attributes of `tag`, unless their syntax is invalid.
fn read_attributes(tag: &BytesStart<'_>) -> Option<Vec<(String, String)>> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.ok()?;
        // quick-xml accepts `a="1"b="2"`, which XML does not.
        let name_offset = tag.substr_range(attribute.key.0)?.start;
        if !tag[..name_offset].ends_with([' ', '\t', '\n']) {
            return None;
        }
        attributes.push((attribute.key.0.to_owned(), attribute.value.into_owned()));
    }
    Some(attributes)
}
