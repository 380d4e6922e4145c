//! Finds the elements that can supply a field, at any depth.

use std::borrow::Cow;

use super::record::{Lists, Record, get_namespace_id};
use super::value::{
    Value, get_declared_type, get_members, get_plain_text, get_text, get_url, may_resolve_to,
    read_date, read_duration, read_person,
};
use crate::model::namespace::NamespaceId;
use crate::model::{Extension, FieldSet, Person, media_type};
use crate::value::text_construct::DeclaredType;
use crate::value::{clean, url};

/// Where an element can fill several fields, it is a candidate for the first of these.
const FIELDS: &[FieldSet] = &[
    FieldSet::ID,
    FieldSet::TITLE,
    FieldSet::LINK,
    FieldSet::SUMMARY,
    FieldSet::CONTENT,
    FieldSet::PUBLISHED,
    FieldSet::UPDATED,
    FieldSet::COMMENTS,
    FieldSet::DURATION,
    FieldSet::IMAGE,
    FieldSet::AUTHORS,
    FieldSet::CONTRIBUTORS,
    FieldSet::CATEGORIES,
    FieldSet::ENCLOSURES,
    FieldSet::COPYRIGHT,
    FieldSet::LANGUAGE,
    FieldSet::SOURCE,
    FieldSet::CHANNEL_ONLY,
];

/// An element, and one field that it can supply.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub element: Extension<'a>,
    pub field: FieldSet,
}

/// Visits the candidates in `element`, a top-level extension that can fill `fields`, in document order.
pub fn visit_candidates<'a>(
    element: Extension<'a>,
    fields: FieldSet,
    visit: &mut impl FnMut(Candidate<'a>),
) {
    let Some(&field) = FIELDS.iter().find(|field| field.intersects(fields)) else {
        return;
    };
    if element.is(NamespaceId::Media, "group") {
        // The files in a group are versions of one, so only the first is an enclosure.
        let mut has_enclosure = false;
        let mut visit_once = |candidate: Candidate<'a>| {
            if candidate.field != FieldSet::ENCLOSURES
                || candidate.has_value() && !std::mem::replace(&mut has_enclosure, true)
            {
                visit(candidate);
            }
        };
        for child in element.children() {
            match child.is(NamespaceId::Media, "content") {
                true => visit_media_content(child, &mut visit_once),
                false => visit_media_child(child, false, &mut visit_once),
            }
        }
    } else if element.is(NamespaceId::Media, "content") {
        visit_media_content(element, visit);
    } else {
        visit(Candidate { element, field });
    }
}

fn visit_media_content<'a>(element: Extension<'a>, visit: &mut impl FnMut(Candidate<'a>)) {
    let get_attribute = |name| {
        element
            .attribute(name)
            .map(str::trim)
            .filter(|value| !value.is_empty())
    };
    let url = get_attribute("url").unwrap_or("");
    let medium = get_attribute("medium");
    let has_medium = |kind: &str| match medium {
        Some(medium) => medium.eq_ignore_ascii_case(kind),
        None => media_type::is(kind, get_attribute("type"), url),
    };
    let is_picture = has_medium("image");
    let fields: &[FieldSet] = match is_picture {
        true if url.contains("/avatar/") => &[],
        true => &[FieldSet::IMAGE],
        false if has_medium("audio") || has_medium("video") => {
            &[FieldSet::DURATION, FieldSet::ENCLOSURES]
        }
        false => &[],
    };
    for &field in fields {
        visit(Candidate { element, field });
    }
    for child in element.children() {
        visit_media_child(child, is_picture, visit);
    }
}

fn visit_media_child<'a>(
    element: Extension<'a>,
    is_in_picture: bool,
    visit: &mut impl FnMut(Candidate<'a>),
) {
    let field = match element {
        _ if element.is(NamespaceId::Media, "thumbnail") => FieldSet::IMAGE,
        _ if is_in_picture => return,
        _ if element.is(NamespaceId::Media, "title") => FieldSet::TITLE,
        _ if element.is(NamespaceId::Media, "description") => FieldSet::SUMMARY,
        _ => return,
    };
    visit(Candidate { element, field });
}

impl<'a> Candidate<'a> {
    /// Whether the element is in an extension module, such as Dublin Core, and not in a feed format's own namespace.
    pub fn is_in_module(self) -> bool {
        use NamespaceId::{Dc, DcTerms, Itunes, JsonFeed, Media, Merchant};
        matches!(
            get_namespace_id(self.element),
            Some(Dc | DcTerms | Itunes | Media | Merchant | JsonFeed)
        )
    }

    #[inline]
    pub fn get_value<'r>(self, record: Record<'r>) -> Option<Value<'r>> {
        let local_name = if self.field == FieldSet::CHANNEL_ONLY {
            self.element.name()
        } else {
            ""
        };
        record.get_value(self.field, local_name)
    }

    #[cfg(feature = "serde")]
    pub fn is_field_set(self, record: Record<'_>) -> bool {
        self.get_value(record).is_some()
    }

    /// Whether a reader would take a value from the element. If in doubt, it would not.
    pub fn has_value(self) -> bool {
        get_members(self.element).any(|element| {
            let is_leaf = element.children().next().is_none();
            let has_attribute = |name| {
                element
                    .attribute(name)
                    .is_some_and(|value| !value.trim().is_empty())
            };
            let is_atom = matches!(
                element.node().namespace,
                Some(NamespaceId::Atom | NamespaceId::Atom03)
            );
            let has_child = |names: &[&str]| {
                element
                    .children()
                    .any(|child| names.contains(&child.name()))
            };
            let has_text = || !get_text(element).is_empty();
            match self.field {
                FieldSet::TITLE | FieldSet::COPYRIGHT => {
                    (!is_atom || get_declared_type(element) != DeclaredType::Binary)
                        && !get_plain_text(element).is_empty()
                }
                FieldSet::PUBLISHED | FieldSet::UPDATED => read_date(element).is_some(),
                FieldSet::DURATION => read_duration(element).is_some(),
                FieldSet::SUMMARY | FieldSet::CONTENT => has_attribute("src") || has_body(element),
                FieldSet::AUTHORS | FieldSet::CONTRIBUTORS
                    if is_atom && !is_leaf && !has_child(&["name", "email", "uri", "url"]) =>
                {
                    false
                }
                FieldSet::IMAGE
                    if !has_attribute("url")
                        && !has_attribute("href")
                        && !is_leaf
                        && !has_child(&["url"]) =>
                {
                    false
                }
                FieldSet::AUTHORS | FieldSet::CONTRIBUTORS => {
                    read_person(element) != Person::default()
                }
                FieldSet::CATEGORIES => !get_term(element).is_empty(),
                FieldSet::ENCLOSURES => has_attribute("url") || has_attribute("href"),
                FieldSet::COMMENTS => {
                    is_leaf && !element.text().bytes().all(|byte| byte.is_ascii_digit())
                }
                FieldSet::LINK | FieldSet::IMAGE => {
                    let url = get_url(element);
                    url::is_http(&url) || !url.is_empty() && (is_leaf || !element.text().is_empty())
                }
                FieldSet::CHANNEL_ONLY => match element.name() {
                    "ttl" => get_text(element).parse::<u32>().is_ok(),
                    "cloud" => has_attribute("domain"),
                    "textInput" | "textinput" => element
                        .children()
                        .any(|child| child.name() == "name" && !child.text().is_empty()),
                    "skipHours" | "skipDays" => false,
                    _ => has_text() && (is_leaf || !element.text().is_empty()),
                },
                _ => has_text(),
            }
        })
    }

    /// For a list field, returns whether all of the element's values are in the list.
    pub fn is_listed(self, lists: &Lists<'_>) -> Option<bool> {
        let mut members = get_members(self.element);
        let contains = |key: &str| lists.contains(self.field, key);
        Some(match self.field {
            FieldSet::AUTHORS | FieldSet::CONTRIBUTORS => members.all(|member| {
                let person = read_person(member);
                let uri = person.uri.filter(|uri| url::has_scheme(uri));
                [person.name, person.email, uri]
                    .iter()
                    .flatten()
                    .all(|key| contains(key))
            }),
            FieldSet::CATEGORIES => members
                .map(get_term)
                .all(|term| term.is_empty() || contains(&term)),
            FieldSet::ENCLOSURES => {
                contains(&get_url(self.element))
                    || lists
                        .get_first_keys(self.field)
                        .any(|url| may_resolve_to(self.element, url))
            }
            _ => return None,
        })
    }

    /// Whether the element of a stored record is likely to have supplied the field.
    #[cfg(feature = "serde")]
    pub fn has_probably_supplied(self, record: Record<'_>, lists: &Lists<'_>) -> bool {
        let Some(value) = self.get_value(record).filter(|_| self.has_value()) else {
            return false;
        };
        let has_url = match value {
            Value::Url(url) => may_resolve_to(self.element, url),
            Value::Image(image) => {
                get_url(self.element) == image.url || may_resolve_to(self.element, &image.url)
            }
            _ => false,
        };
        has_url
            || self
                .is_listed(lists)
                .unwrap_or_else(|| value.matches(self.element))
    }
}

fn has_body(element: Extension<'_>) -> bool {
    let is_leaf = element.children().next().is_none();
    match get_declared_type(element) {
        DeclaredType::Binary => false,
        DeclaredType::Xml if !is_leaf => false,
        _ if is_leaf => {
            element.attribute("mode") != Some("base64")
                && !clean::unmarked(element.text()).is_empty()
        }
        _ => {
            !element.all_text().trim().is_empty()
                || element
                    .children()
                    .any(|child| child.name() != "div" || child.children().next().is_some())
        }
    }
}

fn get_term(element: Extension<'_>) -> Cow<'_, str> {
    let text = element
        .attribute("term")
        .map_or_else(|| get_text(element), |term| term.trim().into());
    clean::short(&text).into_owned().into()
}
