//! The fields that RSS and Atom write in the same way.

use core::fmt::NumBuffer;
use std::borrow::Cow;

use super::body::to_html;
use super::links::OutputLink;
use super::markup;
use super::record_writer::{KeptList, Name, RecordWriter};
use super::spelling::{escape_short_value, is_plain_text, to_identifier_iri, to_iri, to_uri};
use super::stored_element::{Patches, get_attribute_nodes};
use super::xml;
use crate::derived::supply::{Value, get_declared_type, get_text, read_person};
use crate::model::namespace::NamespaceId;
use crate::model::{Category, Extension, FieldSet, Image, Item, Origin, Person, TextType};
use crate::value::clean;
use crate::value::text_construct::DeclaredType;

// The local names under which the parser keeps each field's element, in any dialect.
pub const ID_NAMES: &[&str] = &["id", "guid"];
pub const SUMMARY_NAMES: &[&str] = &["description", "summary", "subtitle", "tagline"];
pub const CONTENT_NAMES: &[&str] = &["encoded", "content"];
pub const PUBLISHED_NAMES: &[&str] = &["pubDate", "published", "issued"];
pub const UPDATED_NAMES: &[&str] = &["lastBuildDate", "updated", "modified"];
pub const COPYRIGHT_NAMES: &[&str] = &["copyright", "rights"];
pub const AUTHOR_NAMES: &[&str] = &["author", "managingEditor"];
pub const ITEM_NAMES: &[&str] = &["item", "entry"];
pub const CHANNEL_NAMES: &[&str] = &["channel", "feed"];

/// A summary, a content or a description.
pub struct Body<'a> {
    pub text: &'a str,
    pub text_type: TextType,
    pub base: Option<&'a str>,
    /// The `src` of an Atom `content` that also has text.
    pub url: Option<&'a str>,
}

impl<'a> Body<'a> {
    pub fn new(text: &'a str, text_type: Option<TextType>, base: Option<&'a str>) -> Self {
        Self {
            text,
            text_type: text_type.unwrap_or_default(),
            base,
            url: None,
        }
    }
}

impl<'a> RecordWriter<'a, '_> {
    /// Writes a body. One that was read from child elements is written so again, if it is still well-formed.
    #[inline(always)]
    pub fn write_body(&mut self, name: Name, body: &Body<'_>, kept: Option<Extension<'_>>) {
        if kept.is_none()
            && body.base.is_none()
            && body.text_type == TextType::Html
            && name.0 != NamespaceId::Atom
        {
            self.write_leaf(name, &[], body.text, None);
        } else {
            self.write_any_body(name, body, kept);
        }
    }

    fn write_any_body(&mut self, name: Name, body: &Body<'_>, kept: Option<Extension<'_>>) {
        let is_unchanged = |kept: Extension<'_>| {
            kept.origin() == Origin::Field
                && kept.attribute("src").map(str::trim) == body.url
                && Value::Body(body.text, body.text_type).matches(kept)
        };
        if self.copy_unchanged(name, kept, is_unchanged) {
            return;
        }
        let is_atom = name.0 == NamespaceId::Atom;
        let is_html = body.text_type == TextType::Html;
        let native = kept.filter(|&kept| self.is_native(kept, name));
        let kept_type = native.and_then(|tag| tag.attribute("type"));
        let content_type = native.map_or(DeclaredType::Text, get_declared_type);
        let is_xhtml = is_atom
            && (content_type == DeclaredType::Xhtml
                || native.is_some_and(|tag| tag.children().next().is_some()));
        let markup_tag = native.filter(|tag| {
            tag.origin() == Origin::Markup
                && is_html
                && markup::is_well_formed(body.text, *tag, is_xhtml)
        });
        let type_name = match content_type {
            _ if !is_atom || markup_tag.is_some() => kept_type,
            DeclaredType::Html if is_html => kept_type,
            DeclaredType::Text | DeclaredType::Xml if !is_html => kept_type,
            _ => is_html.then_some("html"),
        };
        let base = body.base.map(to_iri);
        // Atom forbids `src` beside a body, so it stays only where the source had both.
        let has_both =
            |tag: &Extension<'_>| tag.origin() != Origin::Field && tag.attribute("src").is_some();
        let url = body
            .url
            .filter(|_| native.as_ref().is_some_and(has_both))
            .map(to_iri);
        let attributes = [
            ("type", type_name),
            ("xml:base", base.as_deref()),
            ("mode", None),
            ("src", url.as_deref()),
        ];
        let attributes = &attributes[..if is_atom { 4 } else { 2 }];
        match markup_tag {
            Some(tag) => {
                let name_range = self.open_element(name, attributes, kept);
                self.write_markup(body.text, tag, is_xhtml);
                self.close_element(name, name_range);
            }
            None if is_atom => self.write_leaf(name, attributes, body.text, kept),
            None => self.write_leaf(name, attributes, &to_html(body.text, body.text_type), kept),
        }
    }

    /// Ends an open start tag, and writes `text` as markup. `tag` is what was kept of the original element.
    fn write_markup(&mut self, text: &str, tag: Extension<'_>, is_xhtml: bool) {
        for (prefix, uri) in markup::get_declarations(tag) {
            xml::attribute(self.out.text, ("xmlns", prefix), uri);
        }
        if !is_xhtml {
            return self.out.text.extend([">", text]);
        }
        self.out.text.push_str("><div");
        xml::attribute(self.out.text, "xmlns", NamespaceId::Xhtml.uri());
        if let Some(div) = tag.children().next() {
            // The body's base has been written on its own element.
            self.out
                .write_attributes(get_attribute_nodes(div).filter(|node| node.name != "xml:base"));
        }
        self.out.text.extend([">", text, "</div>"]);
    }

    /// Writes an Atom `content` element that refers to the item's content.
    pub fn write_content_url(&mut self, item: &Item) {
        if let Some(url) = &item.content_url {
            let kept = self
                .get_kept(&["content"])
                .find(|kept| kept.attribute("src").is_some());
            let name = Name(NamespaceId::Atom, "content");
            let url = to_iri(url);
            self.open_element(name, &[("src", Some(&escape_short_value(&url)))], kept);
            self.out.text.push_str("/>\n");
        }
    }

    /// Writes the links for which `is_needed` is true. It is also told whether the link has a kept element.
    pub fn write_links(
        &mut self,
        links: &[OutputLink<'a>],
        is_needed: impl Fn(&OutputLink<'_>, bool) -> bool,
    ) {
        if links.is_empty() {
            return;
        }
        let mut kept_list = self.index_kept(&["link"], |kept| {
            let is_atom = matches!(
                kept.node().namespace,
                Some(NamespaceId::Atom | NamespaceId::Atom03)
            );
            let url = kept.attribute("href").or(is_atom.then(|| kept.text()))?;
            Some((
                clean::short(url.trim()),
                kept.attribute("rel").unwrap_or("").trim().into(),
            ))
        });
        for link in links {
            let kept = link
                .entry
                .and_then(|entry| kept_list.take(&entry.url, entry.rel.as_deref().unwrap_or("")));
            if is_needed(link, kept.is_some()) {
                self.write_link(link, kept);
            }
        }
    }

    fn write_link(&mut self, link: &OutputLink<'_>, kept: Option<Extension<'_>>) {
        let url = to_iri(link.url);
        let mut digits = NumBuffer::new();
        let length = format_length(link.length, kept, &mut digits);
        let attributes = [
            ("href", Some(&*escape_short_value(&url))),
            ("rel", link.rel),
            ("type", link.media_type),
            ("title", link.title),
            ("hreflang", link.hreflang),
            ("length", length),
        ];
        // A link whose URL was its text has nothing else in it.
        let kept = kept.filter(|kept| kept.attribute("href").is_some());
        self.write_empty(Name(NamespaceId::Atom, "link"), &attributes, kept);
    }

    pub fn write_categories(&mut self, categories: &'a [Category]) {
        if categories.is_empty() {
            return;
        }
        let name = self.get_own_name("category");
        let mut kept_list = self.index_kept(&["category"], |kept| {
            let category = read_category(kept);
            Some((category.0, category.1.unwrap_or("").into()))
        });
        for category in categories {
            let kept = kept_list.take(&category.term, category.scheme.as_deref().unwrap_or(""));
            let is_unchanged = |kept: Extension<'_>| {
                let label = kept
                    .attribute("label")
                    .map(|label| clean::short(label.trim()))
                    .filter(|label| !label.is_empty());
                label.as_deref() == category.label.as_deref()
                    || name.0 == NamespaceId::None && category.label.is_none()
            };
            if self.copy_unchanged(name, kept, is_unchanged) {
                continue;
            } else if kept.is_none()
                && category.scheme.is_none()
                && !self.dialect.is_atom()
                && is_plain_text(&category.term)
            {
                self.write_plain(Name(NamespaceId::None, "category"), &category.term);
                continue;
            }
            let term = escape_short_value(&category.term);
            if self.dialect.is_atom() {
                let scheme = category
                    .scheme
                    .as_deref()
                    .map(|scheme| to_identifier_iri(scheme, "scheme"));
                let label = category.label.as_deref().map(escape_short_value);
                let attributes = [
                    ("term", Some(&*term)),
                    ("scheme", scheme.as_deref()),
                    ("label", label.as_deref()),
                ];
                self.write_empty(name, &attributes, kept);
            } else {
                self.write_text(
                    Name(NamespaceId::None, "category"),
                    &[("domain", category.scheme.as_deref())],
                    &term,
                    kept,
                );
            }
        }
    }

    /// Indexes the kept elements of a list of people by [`get_person_key`].
    #[inline(always)]
    pub fn index_kept_people(&self, names: &[&str]) -> KeptList<'a> {
        self.index_kept(names, |kept| {
            Some((
                get_person_key(&read_person(kept)).to_owned().into(),
                "".into(),
            ))
        })
    }

    /// Writes an item's image and duration, which neither format has an element for.
    pub fn write_media(&mut self, item: &Item, is_podcast: bool) {
        if let Some(image) = &item.image {
            let is_covered = self.fallbacks.covers(FieldSet::IMAGE);
            let has_size = image.width.is_some() || image.height.is_some();
            let needs_artwork = is_podcast && !is_covered && item.itunes().image().is_none();
            if !is_covered && (has_size || !needs_artwork) {
                let width = image.width.map(|width| width.to_string());
                let height = image.height.map(|height| height.to_string());
                let url = to_iri(&image.url);
                let attributes = [
                    ("url", Some(&*escape_short_value(&url))),
                    ("width", width.as_deref()),
                    ("height", height.as_deref()),
                ];
                self.write_empty(Name(NamespaceId::Media, "thumbnail"), &attributes, None);
            }
            if needs_artwork {
                self.write_itunes_image(image);
            }
        }
        if let Some(duration) = item
            .duration
            .filter(|_| !self.fallbacks.covers(FieldSet::DURATION))
        {
            self.write_value(
                Name(NamespaceId::Itunes, "duration"),
                Value::Duration(duration),
                None,
            );
        }
    }

    pub fn write_itunes_image(&mut self, image: &Image) {
        let url = to_uri(&image.url);
        self.write_empty(
            Name(NamespaceId::Itunes, "image"),
            &[("href", Some(&escape_short_value(&url)))],
            None,
        );
    }

    /// Writes the kept groups that hold runs of `values`, then one `name` with a `child_name` for each other value.
    pub fn write_runs<T: ToString>(&mut self, name: Name, child_name: &'static str, values: &[T]) {
        /// Finding a run takes quadratic time, and a valid feed has at most 24 values.
        const MAX_COMPARED_VALUES: usize = 64;
        let mut remaining: Vec<String> = values.iter().map(T::to_string).collect();
        let groups: Vec<_> = self.get_kept(&[name.1]).take(MAX_COMPARED_VALUES).collect();
        for group in groups
            .into_iter()
            .filter(|_| values.len() <= MAX_COMPARED_VALUES)
        {
            let children = group
                .children()
                .filter(|child| child.is(name.0, child_name));
            let run: Vec<_> = children
                .map(get_text)
                .filter(|text| !text.is_empty())
                .collect();
            let is_run = |window: &[String]| {
                window
                    .iter()
                    .zip(&run)
                    .all(|(value, text)| value == text || *value == text.trim_prefix('0'))
            };
            let start = remaining.windows(run.len().max(1)).position(is_run);
            if let Some(start) = start.filter(|_| !run.is_empty() && self.is_native(group, name)) {
                remaining.drain(start..start + run.len());
                self.out.write_element(group, &Patches::new());
            }
        }
        if !remaining.is_empty() {
            let parts: Vec<_> = remaining
                .iter()
                .map(|value| (child_name, Some(Value::Token(value))))
                .collect();
            self.write_group(name, &parts, None);
        }
    }
}

/// Where there is an email address, the name may have come from another element.
pub fn get_person_key(person: &Person) -> &str {
    person
        .email
        .as_deref()
        .or(person.name.as_deref())
        .or(person.uri.as_deref())
        .unwrap_or("")
}

/// Returns the `length` attribute for `length`. That of `kept` stays if it reads as the same, or is as unreadable as it was.
pub fn format_length<'a>(
    length: Option<u64>,
    kept: Option<Extension<'a>>,
    buffer: &'a mut NumBuffer<u64>,
) -> Option<&'a str> {
    match kept.and_then(|kept| kept.attribute("length")) {
        Some(text) if text.trim().parse().ok() == length => Some(text),
        _ => length.map(|length| length.format_into(buffer)),
    }
}

/// Returns the term and scheme of an RSS or Atom category.
fn read_category(element: Extension<'_>) -> (Cow<'_, str>, Option<&str>) {
    let get_attribute = |name| {
        element
            .attribute(name)
            .map(str::trim)
            .filter(|value| !value.is_empty())
    };
    let is_atom = matches!(
        element.node().namespace,
        Some(NamespaceId::Atom | NamespaceId::Atom03)
    );
    let text = get_text(element);
    let term = match get_attribute("term") {
        Some(term) if is_atom || text.is_empty() => term.into(),
        _ if text.is_empty() => get_attribute("label").unwrap_or("").into(),
        _ => text,
    };
    let term = if clean::may_change(&term) {
        clean::short(&term).into_owned().into()
    } else {
        term
    };
    let has_atom_syntax =
        is_atom || element.text().is_empty() && element.attribute("domain").is_none();
    (
        term,
        get_attribute(if has_atom_syntax { "scheme" } else { "domain" }),
    )
}
