//! Writes the children of one item or channel in XML.
//!
//! An element's name comes from the target format and its value from the field. A kept element, which the
//! parser stored because it holds more than its field, adds only its other attributes and children.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::fmt::{Display, Write};
use std::ops::Range;

use super::fallbacks::{Dialect, Fallbacks};
use super::format::ChannelPart;
use super::prefixes::{Namespace, Prefixes};
use super::spelling::{escape_short_value, format_person, is_plain_text};
use super::stored_element::{Output, Patches, get_attribute_nodes};
use super::xml;
use crate::derived::supply::{Record, Value};
use crate::model::namespace::NamespaceId;
use crate::model::{Channel, Extension, Extensions, FieldSet, Format, Node, Origin};
use crate::value::is_one_of;

/// The namespace and local name of an element to write.
#[derive(Clone, Copy)]
pub struct Name(pub NamespaceId, pub &'static str);

/// Attributes that come from fields. One with no value is not written, and not taken from the kept element.
pub type Attributes<'a> = &'a [(&'a str, Option<&'a str>)];

/// What identifies an entry of a list: two of its parts.
pub type Key<'a> = (Cow<'a, str>, Cow<'a, str>);

/// The kept elements for the entries of a list.
pub struct KeptList<'a>(Option<BTreeMap<Key<'a>, VecDeque<Extension<'a>>>>);

impl<'a> KeptList<'a> {
    #[inline]
    pub fn contains(&self, first: &'a str, second: &'a str) -> bool {
        self.0
            .as_ref()
            .is_some_and(|map| map.contains_key(&(first.into(), second.into())))
    }

    #[inline]
    pub fn take(&mut self, first: &'a str, second: &'a str) -> Option<Extension<'a>> {
        self.0
            .as_mut()?
            .get_mut(&(first.into(), second.into()))?
            .pop_front()
    }
}

pub struct RecordWriter<'a, 'o> {
    pub out: Output<'o>,
    pub fallbacks: Fallbacks<'a>,
    pub source_format: Format,
    pub dialect: &'static Dialect,
    record: Record<'a>,
    extensions: &'a Extensions,
    /// The elements that were kept for a field or a start tag, with their local names.
    kept: Vec<(&'a str, Extension<'a>)>,
    /// A Bloom filter of the names in `kept`, which a constant list of names is tested against in one instruction.
    kept_name_bits: u64,
}

impl<'a, 'o> RecordWriter<'a, 'o> {
    /// Prepares to write `record`, whose extensions are then given to `set_extensions`.
    #[inline]
    pub fn new(
        text: &'o mut String,
        prefixes: &'o mut Prefixes,
        dialect: &'static Dialect,
        record: Record<'a>,
        source_format: Format,
    ) -> Self {
        Self {
            out: Output {
                text,
                prefixes,
                dialect: dialect.namespace,
            },
            fallbacks: Fallbacks::new(record, dialect, source_format),
            source_format,
            dialect,
            record,
            extensions: record.get_extensions(),
            kept: Vec::new(),
            kept_name_bits: 0,
        }
    }

    /// Prepares to write the channel data of `part`.
    pub fn for_channel(
        text: &'o mut String,
        prefixes: &'o mut Prefixes,
        dialect: &'static Dialect,
        part: &ChannelPart<'a>,
    ) -> Self {
        let mut writer = Self::new(
            text,
            prefixes,
            dialect,
            Record::Channel(part.original),
            part.original.format,
        );
        writer.set_extensions(&part.pending.extensions, true);
        writer.fallbacks.add_covered_fields(part.streamed_fields);
        writer
    }

    /// Returns a writer for a batch of the `extensions` of `channel`, which is written between items.
    pub fn for_extensions(
        text: &'o mut String,
        prefixes: &'o mut Prefixes,
        dialect: &'static Dialect,
        channel: &'a Channel,
        extensions: &'a Extensions,
    ) -> Self {
        let mut writer = Self::new(
            text,
            prefixes,
            dialect,
            Record::Channel(channel),
            channel.format,
        );
        writer.set_extensions(extensions, false);
        writer
    }

    /// Sets the extensions to write. If `follows_fields`, those that are fallbacks are reconciled with the record.
    pub fn set_extensions(&mut self, extensions: &'a Extensions, follows_fields: bool) {
        self.extensions = extensions;
        for element in extensions {
            let node = element.node();
            if !matches!(
                element.origin(),
                Origin::Field | Origin::Tag | Origin::Markup
            ) {
                let fields = self.lookup_fields(element, &node);
                self.fallbacks
                    .add_element(element, node.namespace, fields, follows_fields);
            } else if node.namespace != Some(NamespaceId::JsonFeed) {
                let name = element.name();
                self.kept.push((name, element));
                self.kept_name_bits |= hash_to_bit(name);
            }
        }
    }

    /// Returns the fields that `element`, whose node is `node`, can fill in the target format.
    #[inline(always)]
    fn lookup_fields(&mut self, element: Extension<'_>, node: &Node<'_>) -> FieldSet {
        if node.namespace.is_none() {
            return FieldSet::EMPTY;
        }
        let lookup = || self.record.lookup_fields(self.dialect.is_atom(), element);
        let names = &mut self.out.prefixes.names;
        match self
            .record
            .as_item()
            .and_then(|_| names.find_or_insert(node))
        {
            Some(index) => *names
                .get_entry(index)
                .item_fields
                .get_or_insert_with(lookup),
            None => lookup(),
        }
    }

    /// Returns the name of an element in the target format's own namespace.
    pub fn get_own_name(&self, local_name: &'static str) -> Name {
        Name(self.dialect.namespace, local_name)
    }

    /// Returns the kept elements whose local name is one of `names`.
    #[inline(always)]
    pub fn get_kept<'s>(
        &'s self,
        names: &'s [&str],
    ) -> impl Iterator<Item = Extension<'a>> + use<'a, 's> {
        let kept = if self.may_have_kept(names) {
            &self.kept[..]
        } else {
            &[]
        };
        kept.iter()
            .filter(|(name, _)| is_one_of(name, names))
            .map(|(_, element)| *element)
    }

    /// Returns the kept element for a single-valued field. Of several, that is the one that supplied it.
    #[inline(always)]
    pub fn find_kept(&self, names: &[&str]) -> Option<Extension<'a>> {
        if self.may_have_kept(names) {
            self.search_kept(names)
        } else {
            None
        }
    }

    #[inline(always)]
    fn may_have_kept(&self, names: &[&str]) -> bool {
        let mut bits = 0;
        for name in names {
            bits |= hash_to_bit(name);
        }
        self.kept_name_bits & bits != 0
    }

    fn search_kept(&self, names: &[&str]) -> Option<Extension<'a>> {
        self.get_kept(names)
            .min_by_key(|element| element.supplied_fields() == FieldSet::EMPTY)
    }

    #[inline(always)]
    pub fn index_kept(
        &self,
        names: &[&str],
        get_key: impl Fn(Extension<'a>) -> Option<Key<'a>>,
    ) -> KeptList<'a> {
        let mut list = KeptList(None);
        for element in self.get_kept(names) {
            if let Some(key) = get_key(element) {
                list.0
                    .get_or_insert_default()
                    .entry(key)
                    .or_default()
                    .push_back(element);
            }
        }
        list
    }

    /// Whether `kept` was read from the element `name` of the same format and version family.
    pub fn is_native(&self, kept: Extension<'_>, name: Name) -> bool {
        let is_atom_without_namespace = name.0 == NamespaceId::None && self.source_format.is_atom();
        kept.node().namespace == Some(name.0) && kept.name() == name.1 && !is_atom_without_namespace
    }

    /// Whether the unqualified attributes and the children of `kept` are meaningful in the element `name`.
    fn is_compatible(&self, kept: Extension<'_>, name: Name) -> bool {
        use NamespaceId::{Atom, Atom03, Content, Rss10, Rss11, Rss090};
        let is_from_atom = match kept.node().namespace {
            Some(Atom | Atom03) => true,
            Some(Rss090 | Rss10 | Rss11 | Content) => false,
            _ => self.source_format.is_atom(),
        };
        matches!(name.0, Atom | NamespaceId::None | Content) && is_from_atom == (name.0 == Atom)
    }

    /// Writes `kept` as it was stored, if it is native to `name` and `is_unchanged`. Returns whether it did.
    #[inline]
    pub fn copy_unchanged(
        &mut self,
        name: Name,
        kept: Option<Extension<'_>>,
        is_unchanged: impl FnOnce(Extension<'_>) -> bool,
    ) -> bool {
        let Some(kept) = kept.filter(|&kept| self.is_native(kept, name) && is_unchanged(kept))
        else {
            return false;
        };
        self.out.write_element(kept, &Patches::new());
        true
    }

    /// Writes a start tag without its `>`. This and its callers are inlined, so that `name` is copied as a constant.
    #[inline(always)]
    pub fn open_element(
        &mut self,
        name: Name,
        attributes: Attributes<'_>,
        kept: Option<Extension<'_>>,
    ) -> Range<usize> {
        let name_range = if self.has_constant_name(name) {
            self.out.text.push('<');
            let start = self.out.text.len();
            self.push_constant_name(name);
            start..self.out.text.len()
        } else {
            self.out
                .write_prefixed_name(Namespace::from_id(name.0), name.0.prefix(), name.1)
        };
        for (attribute_name, value) in attributes {
            if let Some(value) = value {
                xml::attribute(self.out.text, *attribute_name, value);
            }
        }
        if let Some(kept) = kept {
            self.write_extra_attributes(name, attributes, kept);
        }
        name_range
    }

    #[inline(always)]
    fn has_constant_name(&self, name: Name) -> bool {
        name.0 == NamespaceId::None
            || name.0 == self.out.dialect
            || self.out.prefixes.has_usual_prefix(name.0)
    }

    #[inline(always)]
    fn push_constant_name(&mut self, name: Name) {
        if name.0 != NamespaceId::None && name.0 != self.out.dialect {
            self.out.text.push_str(name.0.prefix());
            self.out.text.push(':');
        }
        self.out.text.push_str(name.1);
    }

    fn write_extra_attributes(&mut self, name: Name, own: Attributes<'_>, kept: Extension<'_>) {
        /// The attributes of older dialects that say what the writer says in another way.
        const SUPERSEDED: &[&str] = &["type", "mode", "version", "url", "href"];
        let is_native = self.is_native(kept, name);
        let is_compatible = self.is_compatible(kept, name);
        let is_allowed = |node: &Node<'_>| match node.namespace {
            _ if is_native => true,
            Some(NamespaceId::None) => is_compatible && !is_one_of(node.name, SUPERSEDED),
            Some(NamespaceId::Rdf) => false,
            _ => true,
        };
        let is_own = |name: &str| {
            own.iter()
                .any(|(own_name, _)| own_name.eq_ignore_ascii_case(name))
        };
        let nodes = get_attribute_nodes(kept).filter(|node| is_allowed(node) && !is_own(node.name));
        self.out.write_further_attributes(nodes, is_own);
    }

    /// Writes the end tag of the element that `open_element` returned `name_range` for.
    #[inline(always)]
    pub fn close_element(&mut self, name: Name, name_range: Range<usize>) {
        self.out.text.push_str("</");
        if self.has_constant_name(name) {
            self.push_constant_name(name);
        } else {
            self.out.text.extend_from_within(name_range);
        }
        self.out.text.push_str(">\n");
    }

    /// Writes the start tag of a record, and returns the offset at which declarations can be inserted.
    ///
    /// `xml:lang` follows the record's language if it supplied that, and always if `states_language`.
    #[inline(always)]
    pub fn open_record(
        &mut self,
        local_name: &'static str,
        kept_names: &[&str],
        attributes: Attributes<'_>,
        states_language: bool,
    ) -> usize {
        if !self.may_have_kept(kept_names) && !states_language {
            let offset = self
                .open_element(self.get_own_name(local_name), attributes, None)
                .end;
            self.out.text.push_str(">\n");
            return offset;
        }
        self.open_kept_record(local_name, kept_names, attributes, states_language)
    }

    fn open_kept_record(
        &mut self,
        local_name: &'static str,
        kept_names: &[&str],
        attributes: Attributes<'_>,
        states_language: bool,
    ) -> usize {
        let kept = self
            .get_kept(kept_names)
            .find(|element| element.origin() == Origin::Tag);
        let kept_language = kept.and_then(|tag| tag.attribute("xml:lang"));
        let is_supplier =
            kept.is_some_and(|tag| tag.supplied_fields().intersects(FieldSet::LANGUAGE));
        let language = match self.record.get_value(FieldSet::LANGUAGE, "") {
            Some(_)
                if kept_language.is_some()
                    && !is_supplier
                    && self.fallbacks.covers(FieldSet::LANGUAGE) =>
            {
                kept_language
            }
            Some(Value::Token(language))
                if states_language || is_supplier || kept_language == Some(language) =>
            {
                self.fallbacks.add_covered_fields(FieldSet::LANGUAGE);
                Some(language)
            }
            Some(_) => kept_language,
            None => kept_language.filter(|language| language.trim().is_empty()),
        };
        let name = self.get_own_name(local_name);
        let offset = self.open_element(name, attributes, None).end;
        let is_language_changed = language != kept_language;
        if let Some(language) = language.filter(|_| is_language_changed) {
            xml::attribute(self.out.text, "xml:lang", language);
        }
        if let Some(kept) = kept {
            let mut own = attributes.to_vec();
            own.extend(is_language_changed.then_some(("xml:lang", None)));
            self.write_extra_attributes(name, &own, kept);
        }
        self.out.text.push_str(">\n");
        offset
    }

    /// Writes an element that holds `text`, with the children of `kept` that were no part of its value.
    #[inline(always)]
    pub fn write_text(
        &mut self,
        name: Name,
        attributes: Attributes<'_>,
        text: &str,
        kept: Option<Extension<'_>>,
    ) {
        let name_range = self.open_element(name, attributes, kept);
        self.out.text.push('>');
        xml::text(self.out.text, text);
        if let Some(kept) = kept.filter(|_| !text.is_empty()) {
            self.write_foreign_children(name, kept);
        }
        self.close_element(name, name_range);
    }

    /// As `write_text`, for text that would include that of any child.
    #[inline(always)]
    pub fn write_leaf(
        &mut self,
        name: Name,
        attributes: Attributes<'_>,
        text: &str,
        kept: Option<Extension<'_>>,
    ) {
        let name_range = self.open_element(name, attributes, kept);
        self.out.text.push('>');
        xml::text(self.out.text, text);
        self.close_element(name, name_range);
    }

    /// As `write_text`, for a number or a date, which needs no escaping.
    #[inline(always)]
    pub fn write_display(&mut self, name: Name, value: impl Display, kept: Option<Extension<'_>>) {
        let name_range = self.open_element(name, &[], kept);
        let _ = write!(self.out.text, ">{value}");
        if let Some(kept) = kept {
            self.write_foreign_children(name, kept);
        }
        self.close_element(name, name_range);
    }

    fn write_foreign_children(&mut self, name: Name, kept: Extension<'_>) {
        let native = [
            kept.node().namespace,
            Some(NamespaceId::None),
            Some(NamespaceId::Xhtml),
            Some(NamespaceId::Rdf),
        ];
        let has_own_text = || {
            kept.all_text().trim().len()
                > kept
                    .children()
                    .map(|child| child.all_text().trim().len())
                    .sum()
        };
        if kept.children().next().is_some() && self.is_compatible(kept, name) && has_own_text() {
            for child in kept
                .children()
                .filter(|child| !native.contains(&child.node().namespace))
            {
                self.out.write_inline(child);
            }
        }
    }

    /// Writes an element whose value is in its attributes, with the content of `kept`.
    #[inline(always)]
    pub fn write_empty(
        &mut self,
        name: Name,
        attributes: Attributes<'_>,
        kept: Option<Extension<'_>>,
    ) {
        let name_range = self.open_element(name, attributes, kept);
        let has_content =
            |kept: Extension<'_>| !kept.text().is_empty() || kept.children().next().is_some();
        match kept.filter(|&kept| has_content(kept) && self.is_compatible(kept, name)) {
            Some(kept) => {
                self.out.text.push('>');
                self.out.write_content(kept);
                self.close_element(name, name_range);
            }
            None => self.out.text.push_str("/>\n"),
        }
    }

    /// Writes an element that holds one `value`. A URL must already be encoded, and a date gets the layout of RFC 3339.
    #[inline(always)]
    pub fn write_value(&mut self, name: Name, value: Value<'_>, kept: Option<Extension<'_>>) {
        match value {
            Value::Text(text) | Value::Name(text) | Value::Token(text) | Value::Url(text)
                if kept.is_none() && is_plain_text(text) =>
            {
                self.write_plain(name, text)
            }
            _ => self.write_any_value(name, value, kept),
        }
    }

    /// Writes an element that holds `text`, which needs no escaping.
    #[inline(always)]
    pub fn write_plain(&mut self, name: Name, text: &str) {
        let name_range = self.open_element(name, &[], None);
        self.out.text.push('>');
        self.out.text.push_str(text);
        self.close_element(name, name_range);
    }

    #[inline(never)]
    pub fn write_any_value(&mut self, name: Name, value: Value<'_>, kept: Option<Extension<'_>>) {
        if !matches!(value, Value::Date(_))
            && self.copy_unchanged(name, kept, |kept| value.matches(kept))
        {
            return;
        }
        match value {
            Value::Text(text) | Value::Body(text, _) => {
                self.write_leaf(name, &[], &escape_short_value(text), kept)
            }
            Value::Name(text) | Value::Url(text) => {
                self.write_text(name, &[], &escape_short_value(text), kept)
            }
            Value::Token(text) => self.write_text(name, &[], text, kept),
            Value::Image(image) => {
                self.write_text(name, &[], &escape_short_value(&image.url), kept)
            }
            Value::Person(person) => {
                self.write_text(name, &[], &format_person(person).unwrap_or_default(), kept)
            }
            Value::Date(time) => self.write_display(name, time, kept),
            Value::Duration(time) => self.write_display(name, time.as_secs(), kept),
            Value::Number(number) => self.write_display(name, number, kept),
            Value::Opaque => {}
        }
    }

    /// Writes a single-valued field, if it has a `value`, with the element that was kept under one of `kept_names`.
    #[inline(always)]
    pub fn write_field(&mut self, name: Name, kept_names: &[&str], value: Option<Value<'_>>) {
        if let Some(value) = value {
            self.write_value(name, value, self.find_kept(kept_names));
        }
    }

    /// Writes an element with one child for each of `parts` that has a value, and then the other children of `kept`.
    pub fn write_group(
        &mut self,
        name: Name,
        parts: &[(&'static str, Option<Value<'_>>)],
        kept: Option<Extension<'_>>,
    ) {
        let name_range = self.open_element(name, &[], kept);
        self.out.text.push_str(">\n");
        let kept = kept.filter(|&kept| self.is_compatible(kept, name));
        let get_children = || kept.into_iter().flat_map(Extension::children);
        let is_own =
            |child: Extension<'_>| kept.is_some_and(|kept| child.namespace() == kept.namespace());
        let mut used_indexes = Vec::new();
        for &(local_name, value) in parts {
            let is_part = |child: &Extension<'_>| {
                is_own(*child) && child.name().eq_ignore_ascii_case(local_name)
            };
            let child = get_children()
                .filter(is_part)
                .min_by_key(|child| child.all_text().trim().is_empty());
            // Text that is no number filled no field, so it was not cleared.
            let is_unreadable = |child: &Extension<'_>| {
                value.is_none()
                    && matches!(local_name, "width" | "height")
                    && child.text().parse::<u32>().is_err()
            };
            used_indexes.extend(
                child
                    .filter(|child| !is_unreadable(child))
                    .map(Extension::index),
            );
            if let Some(value) = value {
                self.write_value(Name(name.0, local_name), value, child);
            }
        }
        let is_native = kept.is_some_and(|kept| self.is_native(kept, name));
        for child in get_children().filter(|child| !used_indexes.contains(&child.index())) {
            if is_native && !(is_own(child) && child.name() == "url" && name.0 == NamespaceId::Atom)
                || !is_own(child)
            {
                let patch = self
                    .source_format
                    .is_rdf()
                    .then(|| super::rdf::adapt_element(child, FieldSet::EMPTY))
                    .flatten();
                self.out.write_element(
                    child,
                    &patch
                        .map(|patch| (child.index(), patch))
                        .into_iter()
                        .collect(),
                );
            }
        }
        self.close_element(name, name_range);
    }

    /// Writes the extensions that stand for no field. Those that came from `<rss>` itself are selected by `origins`.
    pub fn write_extensions(&mut self, origins: &[Origin]) {
        for element in self
            .extensions
            .iter()
            .filter(|element| origins.contains(&element.origin()))
        {
            self.out
                .write_element(element, self.fallbacks.get_patches());
        }
    }

    /// As `write_extensions`, for when the root's start tag has been written. Each element declares the prefixes that it needs.
    pub fn write_detached_extensions(&mut self, origins: &[Origin]) {
        for element in self
            .extensions
            .iter()
            .filter(|element| origins.contains(&element.origin()))
        {
            self.write_scoped(|writer| {
                writer
                    .out
                    .write_element(element, writer.fallbacks.get_patches())
            });
        }
    }

    /// Calls `write`, which writes at most one element, and declares on that element the prefixes that it binds.
    #[inline]
    pub fn write_scoped(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.out.text.len();
        let first_index = self.out.prefixes.get_binding_count();
        write(self);
        if self.out.prefixes.get_binding_count() > first_index {
            let name_length = self.out.text[start..].find([' ', '>', '/']).unwrap_or(0);
            self.out
                .prefixes
                .close_scope(self.out.text, start + name_length, first_index);
        }
    }

    /// Calls `write`, which writes fields after the root's start tag has been written. Each name declares its own prefix.
    pub fn write_detached_fields(&mut self, write: impl FnOnce(&mut Self)) {
        self.out.prefixes.set_frozen(true);
        write(self);
        self.out.prefixes.set_frozen(false);
    }
}

/// Hashes the length and, in either letter case, the initial of `name`.
#[inline(always)]
fn hash_to_bit(name: &str) -> u64 {
    let initial = name
        .as_bytes()
        .first()
        .map_or(0, |initial| usize::from(initial % 32));
    1 << ((initial + 7 * name.len()) % 64)
}
