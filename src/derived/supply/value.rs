//! Compares a field's value with the text of a stored element.
//!
//! A comparison errs towards "different", since the writer then takes the value from the field, which is always right.

use std::borrow::Cow;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::model::namespace::NamespaceId;
use crate::model::{Extension, Image, NodeKind, Person, TextType, Timestamp};
use crate::value::text_construct::DeclaredType;
use crate::value::{clean, date, duration, html, person, plain, url};

/// The value of one field.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// A title or a copyright notice, which includes the text of child elements.
    Text(&'a str),
    /// A short value, which readers clean.
    Name(&'a str),
    /// An id or a code, which is read as written.
    Token(&'a str),
    Url(&'a str),
    Body(&'a str, TextType),
    Date(Timestamp),
    Duration(Duration),
    Number(u32),
    Person(&'a Person),
    Image(&'a Image),
    /// A list or a group that is not empty. It matches no element.
    Opaque,
}

impl Value<'_> {
    /// Whether `element` holds this value.
    pub fn matches(self, element: Extension<'_>) -> bool {
        let first_member = if element.node().descendant_count == 0 {
            Some(element)
        } else {
            get_members(element).next()
        };
        let Some(element) = first_member else {
            return false;
        };
        match self {
            Self::Text(text) => {
                clean::to_one_line(get_plain_text(element)) == clean::to_one_line(text.into())
            }
            Self::Name(name) => clean::short(&get_text(element)) == name,
            Self::Token(token) => get_text(element) == token,
            Self::Url(url) => get_url(element) == url,
            Self::Body(text, text_type) => matches_body(element, text, text_type),
            Self::Date(time) => read_date(element) == Some(time),
            Self::Duration(time) => read_duration(element) == Some(time.as_secs()),
            Self::Number(number) => get_text(element).parse() == Ok(number),
            Self::Person(person) => read_person(element) == *person,
            Self::Image(image) => {
                let has_size = |name, size: Option<u32>| {
                    element
                        .attribute(name)
                        .and_then(|text| text.trim().parse().ok())
                        == size
                };
                let has_stated_size = element.node().namespace == Some(NamespaceId::Media);
                get_url(element) == image.url
                    && (!has_stated_size
                        || has_size("width", image.width) && has_size("height", image.height))
            }
            Self::Opaque => false,
        }
    }
}

/// Returns the members of the RDF container in `element`, or else `element` itself.
pub fn get_members(element: Extension<'_>) -> impl Iterator<Item = Extension<'_>> {
    let is_container = |child: &Extension<'_>| {
        child.node().namespace == Some(NamespaceId::Rdf)
            && matches!(child.name(), "Seq" | "Bag" | "Alt")
    };
    let container = element.children().find(is_container);
    let members = container.into_iter().flat_map(|container| {
        let count = if container.name() == "Alt" {
            1
        } else {
            usize::MAX
        };
        container.children().take(count)
    });
    members.chain(container.is_none().then_some(element))
}

/// Returns the trimmed text of `element`. If it has text of its own, children in other namespaces are left out.
pub fn get_text(element: Extension<'_>) -> Cow<'_, str> {
    if element.children().next().is_none() {
        return element.text().into();
    }
    let mut nodes = element.nodes().skip(1);
    let mut has_own_text = false;
    while let Some(node) = nodes.next() {
        has_own_text |= node.kind == NodeKind::Text && !node.value.trim().is_empty();
        nodes.by_ref().take(node.descendant_count).for_each(drop);
    }
    let native = [
        element.node().namespace,
        Some(NamespaceId::None),
        Some(NamespaceId::Xhtml),
    ];
    join_text(element, |namespace| {
        !has_own_text || native.contains(&namespace)
    })
    .into()
}

/// Returns the trimmed text in `element`, without that of the descendants for whose namespace `is_included` is false.
fn join_text(element: Extension<'_>, is_included: impl Fn(Option<NamespaceId>) -> bool) -> String {
    let mut text = String::new();
    let mut nodes = element.nodes().skip(1);
    while let Some(node) = nodes.next() {
        match node.kind {
            NodeKind::Attribute => {}
            NodeKind::Text if node.value == " " && text.ends_with(char::is_whitespace) => {}
            NodeKind::Element if !is_included(node.namespace) => {
                nodes.by_ref().take(node.descendant_count).for_each(drop)
            }
            _ => text.push_str(node.value),
        }
    }
    text.trim().to_owned()
}

/// Returns `element` as one line of text without markup, as a title is read.
pub fn get_plain_text(element: Extension<'_>) -> Cow<'_, str> {
    let is_atom = matches!(
        element.node().namespace,
        Some(NamespaceId::Atom | NamespaceId::Atom03)
    );
    if element.children().next().is_some() {
        let text = join_text(element, |_| true);
        let text = if is_atom {
            text.trim().into()
        } else {
            clean::short(text.trim())
        };
        return text.into_owned().into();
    }
    if !is_atom {
        return clean::short(element.text());
    }
    let text = clean::unmarked(element.text());
    match get_declared_type(element) {
        DeclaredType::Html => plain::line_of_html(text).trim().to_owned().into(),
        _ => text.into(),
    }
}

/// Returns the URL in an attribute, a `url` child or the text of `element`, unresolved.
pub(super) fn get_url(element: Extension<'_>) -> Cow<'_, str> {
    let attribute = ["href", "url"]
        .into_iter()
        .filter_map(|name| element.attribute(name).map(str::trim))
        .find(|url| !url.is_empty());
    if let Some(url) = attribute {
        return clean::short(url);
    }
    let child = element.children().find(|child| child.name() == "url");
    match get_text(child.unwrap_or(element)) {
        Cow::Borrowed(url) => clean::short(url),
        Cow::Owned(url) => url.into(),
    }
}

/// Whether `element` has a relative URL that can resolve to `absolute_url`. An extension's URL is stored unresolved.
pub fn may_resolve_to(element: Extension<'_>, absolute_url: &str) -> bool {
    let written = get_url(element);
    !written.is_empty()
        && !url::has_scheme(&written)
        && absolute_url.ends_with(written.trim_start_matches(['.', '/']))
}

pub(super) fn read_date(element: Extension<'_>) -> Option<Timestamp> {
    let text = get_text(element);
    date::parse_date(&clean::short(&text)).filter(|_| !date::is_year_or_month(&text))
}

/// Returns the whole seconds in the text of `element`, or in the `duration` of a `media:content`.
pub(super) fn read_duration(element: Extension<'_>) -> Option<u64> {
    let text = match element.is(NamespaceId::Media, "content") {
        true => element.attribute("duration")?.trim().into(),
        false => get_text(element),
    };
    duration::parse(&text).map(|time| time.as_secs())
}

/// Reads a person who is written as one string, or as Atom's child elements.
pub fn read_person(element: Extension<'_>) -> Person {
    let to_part = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let mut person = Person::default();
    let mut has_parts = false;
    for child in element
        .children()
        .filter(|child| child.node().namespace == element.node().namespace)
    {
        let part = match child.name() {
            "name" => &mut person.name,
            "email" => &mut person.email,
            "uri" | "url" => &mut person.uri,
            _ => continue,
        };
        has_parts = true;
        *part = part
            .take()
            .or_else(|| to_part(&clean::short(&get_text(child))));
    }
    if !has_parts {
        let text = get_text(element);
        let text = clean::short(&text);
        let (name, email) = person::split(&text);
        person.name = to_part(name);
        person.email = to_part(email);
    }
    person
}

fn matches_body(element: Extension<'_>, text: &str, text_type: TextType) -> bool {
    if element.children().next().is_some() {
        let get_letters = |text: &str| text.split_whitespace().collect::<String>();
        return text_type == TextType::Html
            && get_letters(&plain::line_of_html(text)) == get_letters(&element.all_text());
    }
    let written = element.text();
    let is_typed = match element.node().namespace {
        Some(NamespaceId::Atom) => element.name() != "description",
        known => known == Some(NamespaceId::Media),
    };
    let content_type = if is_typed {
        get_declared_type(element)
    } else {
        DeclaredType::Html
    };
    let has_same_type = matches!(content_type, DeclaredType::Html | DeclaredType::Xhtml)
        == (text_type == TextType::Html);
    let has_same_text = match content_type {
        _ if content_type == DeclaredType::Binary
            || element.attribute("mode") == Some("base64") =>
        {
            decode_base64(written).is_some_and(|decoded| decoded.trim() == text)
        }
        DeclaredType::Xhtml => html::escape(written) == text,
        _ => clean::unmarked(written) == text,
    };
    has_same_type && has_same_text
}

fn decode_base64(text: &str) -> Option<String> {
    let is_digit = |byte: &u8| !byte.is_ascii_whitespace() && *byte != b'=';
    let digits: Vec<u8> = text.bytes().filter(is_digit).collect();
    String::from_utf8(STANDARD_NO_PAD.decode(digits).ok()?).ok()
}

pub fn get_declared_type(element: Extension<'_>) -> DeclaredType {
    DeclaredType::from_attribute(element.attribute("type"))
}
