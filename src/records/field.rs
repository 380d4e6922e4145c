//! One element as the source of a field: its values, and the rule of precedence between sources.
//!
//! A [`Field`] tracks what its setter takes. Whatever is left over makes the element an extension
//! too. What returns a `String` is `inline(always)`, for the reason that `StringPool::copy_text` gives.

use std::borrow::Cow;
use std::str::FromStr;

use super::base_url::BaseUrl;
use super::field_context::{FieldContext, FieldOutcome};
use super::record::{Priority, RecordBuilder};
use crate::input::Repair;
use crate::model::{Channel, FieldSet, NodeKind, Origin, Timestamp, TreeNode};
use crate::value::url::{has_scheme, is_http, lacks_scheme};
use crate::value::{clean, date, trim};
use crate::xml::{Content, Element};

/// How many following siblings are counted to size a list.
const MAX_COUNTED_SIBLINGS: usize = 64;

/// What the element's definition says, in this document.
#[derive(Clone, Copy)]
#[repr(align(4))] // It is copied for every field, which then takes one instruction.
pub struct FieldSpec {
    pub(super) definition: u8,
    pub(super) priority: Priority,
    /// The element is an extension, whether or not it fills a field.
    pub(super) is_extension: bool,
    pub(super) is_atom: bool,
}

impl FieldSpec {
    /// Returns that of a core element outside Atom.
    pub const fn new(definition: u8, priority: Priority) -> Self {
        Self {
            definition,
            priority,
            is_extension: false,
            is_atom: false,
        }
    }
}

pub struct Field<'a, 'r> {
    element: Element<'a>,
    attributes: &'a [TreeNode],
    /// The trimmed text. For an element with children, it is the text in them.
    text: &'a str,
    base: &'a BaseUrl<'a>,
    context: &'a mut FieldContext<'r>,
    /// A bit for each attribute that has been taken.
    taken_attributes: u64,
    supplied: FieldSet,
    spec: FieldSpec,
    is_used: bool,
    /// It says something that the field does not keep, or spells it otherwise than a writer would.
    has_remainder: bool,
    /// It is a body, of which only the start tag need be kept.
    is_body: bool,
    is_content_taken: bool,
    keeps_spacing: bool,
}

impl<'a, 'r> Field<'a, 'r> {
    #[inline(always)]
    pub fn new(
        element: Element<'a>,
        attributes: &'a [TreeNode],
        text: &'a str,
        spec: FieldSpec,
        base: &'a BaseUrl<'a>,
        context: &'a mut FieldContext<'r>,
    ) -> Self {
        Self {
            element,
            attributes,
            text: trim(text),
            base,
            context,
            taken_attributes: 0,
            supplied: FieldSet::EMPTY,
            spec,
            is_used: false,
            has_remainder: false,
            is_body: false,
            is_content_taken: false,
            keeps_spacing: false,
        }
    }

    #[inline(always)]
    pub fn to_outcome(&self) -> FieldOutcome {
        FieldOutcome {
            supplied: self.supplied,
            is_used: self.is_used,
            origin: self.find_origin(),
            keeps_spacing: self.keeps_spacing,
        }
    }

    /// Returns how to keep the element, if it holds anything that no field does.
    #[inline(always)]
    fn find_origin(&self) -> Option<Origin> {
        let has_other_attributes = self.has_untaken_attributes();
        let has_children = self.has_children();
        if self.spec.is_extension {
            Some(Origin::Extension)
        } else if !self.is_used {
            let is_empty_text = self.is_content_taken
                && self.text.is_empty()
                && !has_children
                && !self.has_remainder;
            (has_other_attributes || !is_empty_text && has_any_value(self.element))
                .then_some(Origin::Unread)
        } else if self.is_body && has_children {
            Some(Origin::Markup)
        } else if self.is_body {
            (has_other_attributes || self.has_remainder).then_some(Origin::Tag)
        } else {
            let has_other_content =
                !self.is_content_taken && (has_children || !self.text.is_empty());
            (has_other_attributes || has_other_content || self.has_remainder)
                .then_some(Origin::Field)
        }
    }

    #[inline]
    pub fn has_untaken_attributes(&self) -> bool {
        (self.taken_attributes.trailing_ones() as usize) < self.attributes.len()
    }

    #[inline]
    pub fn element(&self) -> Element<'a> {
        self.element
    }

    #[inline]
    pub fn content(&self) -> Content {
        self.element.content()
    }

    #[inline]
    pub fn has_children(&self) -> bool {
        self.element.node().has_children()
    }

    #[inline]
    pub fn priority(&self) -> Priority {
        self.spec.priority
    }

    pub fn set_priority(&mut self, priority: Priority) {
        self.spec.priority = priority;
    }

    /// Returns the priority of the source that has filled `field` so far.
    #[inline]
    pub fn get_current_priority(&self, field: FieldSet) -> Priority {
        self.context.sources.get_priority(field)
    }

    pub fn is_atom(&self) -> bool {
        self.spec.is_atom
    }

    /// Whether it only has the name of the other format's element, and may mean something else.
    pub fn is_guessed(&self) -> bool {
        let node = self.element.node();
        node.is_foreign_dialect() && self.spec.is_extension && !node.has_prefix()
    }

    pub fn has_xml_base(&self) -> bool {
        self.base.has_xml_base()
    }

    /// Keeps the element although it fills a field, if `has_remainder`.
    #[inline]
    pub fn keep_if(&mut self, has_remainder: bool) {
        self.has_remainder |= has_remainder;
    }

    #[inline]
    pub fn set_body(&mut self, is_body: bool) {
        self.is_body = is_body;
    }

    #[inline]
    pub fn mark_used_if(&mut self, is_used: bool) {
        self.is_used |= is_used;
    }

    /// Makes an element of the other format count as a core element.
    pub fn mark_core(&mut self) {
        self.spec.is_extension = false;
    }

    /// Counts all of the element as read.
    pub fn mark_all_taken(&mut self) {
        self.taken_attributes = u64::MAX;
        self.is_content_taken = true;
        self.is_used = true;
    }

    #[inline]
    pub fn add_supplied(&mut self, field: FieldSet) {
        self.supplied = self.supplied.union(field);
    }

    /// Stores what `read` returns in `target`, which is `field`, unless a source of this priority or a higher one has filled it.
    #[inline(always)]
    pub fn set_if_higher_priority<T>(
        &mut self,
        field: FieldSet,
        target: &mut Option<T>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> bool {
        self.set_with_priority(self.spec.priority, field, target, read)
    }

    /// As [`set_if_higher_priority`](Self::set_if_higher_priority), with at most this `priority`.
    #[inline(always)]
    pub fn set_with_priority<T>(
        &mut self,
        priority: Priority,
        field: FieldSet,
        target: &mut Option<T>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> bool {
        let priority = priority.min(self.spec.priority);
        if priority <= self.get_current_priority(field) {
            return false;
        }
        let Some(value) = read(self) else {
            return false;
        };
        *target = Some(value);
        self.record_source(field, priority);
        true
    }

    /// Stores what `read` returns, in a field that has one source.
    #[inline]
    pub fn set_if_unset<T>(
        &mut self,
        target: &mut Option<T>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> bool {
        if target.is_some() {
            return false;
        }
        *target = read(self);
        self.is_used |= target.is_some();
        target.is_some()
    }

    /// Appends what `read` returns to `list`, which is `field`. Core elements add up, and so do
    /// repeats of one fallback. A higher priority starts the list again.
    #[inline(always)]
    pub fn append<T>(
        &mut self,
        field: FieldSet,
        list: &mut Vec<T>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) {
        let priority = self.spec.priority;
        let current = self.get_current_priority(field);
        let continues_list = priority == current
            && !self.context.has_full_lists
            && (priority == Priority::Core
                || self.spec.definition == self.context.sources.get_definition(field));
        if (priority > current || continues_list)
            && let Some(value) = read(self)
        {
            if priority > current {
                list.clear();
            }
            self.push_entry(list, value);
            self.record_source(field, priority);
        }
    }

    /// Appends `value` to a list that has one source, and returns whether there was room for it.
    #[inline(always)]
    pub fn push<T>(&mut self, list: &mut Vec<T>, value: T) -> bool {
        if !self.context.has_full_lists {
            self.push_entry(list, value);
        }
        !self.context.has_full_lists
    }

    #[inline(always)]
    fn push_entry<T>(&mut self, list: &mut Vec<T>, value: T) {
        if list.capacity() == 0 {
            *list = Vec::with_capacity(self.count_repeats());
        }
        let attribute_bytes: usize = self.attributes.iter().map(|node| node.value().len()).sum();
        self.context
            .limits
            .charge_memory(size_of::<T>() + self.element.node().value().len() + attribute_bytes);
        list.push(value);
        self.is_used = true;
    }

    #[inline]
    fn record_source(&mut self, field: FieldSet, priority: Priority) {
        self.is_used = true;
        self.add_supplied(field);
        if self
            .context
            .sources
            .set(field, priority, self.spec.definition)
            && let Some(collector) = &mut self.context.collector
        {
            collector.revoke_supplied_field(field);
        }
    }

    /// Counts the elements of its definition that stand side by side from this one on, which is likely the length of their list.
    fn count_repeats(&self) -> usize {
        let following = self.element.following().take(MAX_COUNTED_SIBLINGS);
        1 + following
            .take_while(|sibling| sibling.node().definition() == self.spec.definition)
            .count()
    }

    /// Applies the definitions of a group's children, and returns whether any of them filled a field.
    pub fn read_children(&mut self, record: &mut RecordBuilder) -> bool {
        let mut is_any_used = false;
        for child in self.element.children() {
            if child.node().kind() == NodeKind::Text {
                self.has_remainder |= child.is_significant_text();
            } else if self.context.limits.check().is_ok() {
                let outcome =
                    (self.context.nested.read_field)(self.context, child, self.base, record);
                is_any_used |= outcome.is_used;
                self.has_remainder |= outcome.origin.is_some();
                self.add_supplied(outcome.supplied.difference(FieldSet::CHANNEL_ONLY));
            }
        }
        self.is_content_taken |= self.has_children();
        is_any_used
    }

    /// Reads the children as a channel of their own.
    pub fn read_channel(&mut self) -> Box<Channel> {
        self.mark_all_taken();
        (self.context.nested.read_channel)(self.context, self.element, self.base).take_channel()
    }

    /// Returns the text without taking it.
    #[inline]
    pub fn peek_text(&self) -> &'a str {
        self.text
    }

    /// Takes the text as it is written. Child elements that it was collected from are left over.
    #[inline]
    pub fn take_text(&mut self) -> &'a str {
        if self.has_children() {
            self.keeps_spacing = true;
        } else {
            self.is_content_taken = true;
        }
        self.text
    }

    #[inline(always)]
    pub fn copy_text(&mut self, text: &str) -> String {
        self.context.strings.copy_text(text)
    }

    #[inline(always)]
    pub fn copy_unless_empty(&mut self, text: Cow<'_, str>) -> Option<String> {
        match text {
            Cow::Borrowed("") => None,
            Cow::Borrowed(text) => Some(self.copy_text(text)),
            Cow::Owned(text) => (!text.is_empty()).then_some(text),
        }
    }

    /// Reads the text as it is written.
    #[inline(always)]
    pub fn read_string(&mut self) -> Option<String> {
        let text = self.take_text();
        self.copy_unless_empty(text.into())
    }

    /// Takes the text, by the rule for short values.
    #[inline]
    pub fn take_clean_text(&mut self) -> Cow<'a, str> {
        let text = self.take_text();
        self.clean(self.element.node(), text)
    }

    /// Applies the rule for short values to `text`, which is in `node`.
    #[inline]
    fn clean(&mut self, node: &TreeNode, text: &'a str) -> Cow<'a, str> {
        if node.is_plain() {
            return text.into();
        }
        let cleaned = clean::short(text);
        self.has_remainder |=
            matches!(cleaned, Cow::Owned(_)) && self.content() != Content::UnbalancedMarkup;
        cleaned
    }

    /// Reads the text as a name, a category or the like.
    #[inline(always)]
    pub fn read_name(&mut self) -> Option<String> {
        let text = self.take_clean_text();
        self.copy_unless_empty(text)
    }

    /// As `read_name`, for text that a writer may spell with other references.
    #[inline(always)]
    pub fn read_title(&mut self) -> Option<String> {
        let had_remainder = self.has_remainder;
        let title = self.take_clean_text();
        self.has_remainder = self.has_remainder && (had_remainder || self.text.contains('<'));
        self.copy_unless_empty(clean::to_one_line(title))
    }

    #[inline(always)]
    pub fn read_url(&mut self) -> Option<String> {
        let text = self.take_text();
        let is_clean =
            self.element.node().is_plain() || !self.has_children() && !clean::may_change(text);
        let url = if is_clean && has_scheme(text) {
            text.into()
        } else {
            self.find_url_in_text(text)?
        };
        self.copy_unless_empty(url)
    }

    /// Where the text is an HTML link, the URL is that link's target.
    fn find_url_in_text(&mut self, mut text: &'a str) -> Option<Cow<'a, str>> {
        if self.has_children() {
            let anchor = self.element.children().find(|child| child.name() == "a");
            let is_url = self.element.children().any(Element::is_significant_text) || is_http(text);
            text = anchor
                .and_then(|anchor| anchor.get_attribute("href"))
                .or(is_url.then_some(text))?;
        } else if text.starts_with("<a ") {
            text = text.split_once("href=")?.1.split(['"', '\'']).nth(1)?;
            self.has_remainder = true;
        }
        Some(self.clean_url(self.element.node(), text))
    }

    #[inline(always)]
    pub fn read_url_attribute(&mut self, name: &str) -> Option<String> {
        let (node, value) = self.take_attribute_node(name)?;
        let url = self.clean_url(node, value);
        self.copy_unless_empty(url)
    }

    /// Cleans and resolves the URL `text`, which is in `node`.
    #[inline]
    fn clean_url(&mut self, node: &TreeNode, text: &'a str) -> Cow<'a, str> {
        let url = if node.is_plain() {
            text.into()
        } else {
            clean::short(text)
        };
        if has_scheme(&url) || url.is_empty() {
            url
        } else {
            self.resolve_url_in(node, &url).into()
        }
    }

    /// Resolves the relative `url`, which is in `node`. One that begins with a host has only lost its scheme.
    pub fn resolve_url_in(&mut self, node: &TreeNode, url: &str) -> String {
        let document_url = self.base.document_url();
        let resolved = if !self.base.has_xml_base() && lacks_scheme(url, document_url) {
            self.context.limits.charge_base_url(0);
            let scheme = if document_url.is_some_and(|base| base.starts_with("https:")) {
                "https://"
            } else {
                "http://"
            };
            [scheme, url].concat()
        } else {
            self.resolve_url(url)
        };
        self.normalize(node, resolved)
    }

    pub fn resolve_url(&mut self, url: &str) -> String {
        self.base.resolve(url, self.context.limits)
    }

    /// Returns the element's own `xml:base`, resolved.
    pub fn resolve_xml_base(&mut self) -> Option<String> {
        let node = self.element.find_attribute("xml:base")?;
        let base = self.resolve_url(trim(self.element.tree().get_value(node)));
        Some(self.normalize(node, base))
    }

    /// A copy of the element must agree with the field, so `node` gets the resolved `url` too.
    fn normalize(&mut self, node: &TreeNode, url: String) -> String {
        if !self.spec.is_extension
            && let Some(collector) = &mut self.context.collector
        {
            collector.normalize(self.element.tree().get_index(node), &url);
        }
        url
    }

    /// Takes the attribute `name`, in any letter case, and returns it with its trimmed value.
    #[inline(always)]
    pub fn take_attribute_node(&mut self, name: &str) -> Option<(&'a TreeNode, &'a str)> {
        let tree = self.element.tree();
        for (position, node) in self.attributes.iter().enumerate() {
            if tree.has_name(node, name) {
                self.taken_attributes |= 1u64.unbounded_shl(position as u32);
                return Some((node, trim(tree.get_value(node))));
            }
        }
        None
    }

    /// Takes the attribute `name`, and returns its trimmed value unless that is empty.
    #[inline(always)]
    pub fn take_attribute(&mut self, name: &str) -> Option<&'a str> {
        self.take_attribute_node(name)
            .map(|(_, value)| value)
            .filter(|value| !value.is_empty())
    }

    #[inline(always)]
    pub fn read_attribute(&mut self, name: &str) -> Option<String> {
        self.take_attribute(name).map(|value| self.copy_text(value))
    }

    #[inline(always)]
    pub fn read_name_attribute(&mut self, name: &str) -> Option<String> {
        let (node, value) = self.take_attribute_node(name)?;
        let text = self.clean(node, value);
        self.copy_unless_empty(text)
    }

    /// Returns what `read` finds where the format does not put it.
    pub fn read_misplaced<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let value = read(self);
        self.has_remainder |= value.is_some();
        value
    }

    #[inline]
    pub fn read_date(&mut self) -> Option<Timestamp> {
        let text = self.take_text();
        if text.is_empty() || self.spec.is_extension && date::is_year_or_month(text) {
            return None;
        }
        let timestamp = date::parse_date(text).or_else(|| date::parse_date(&clean::short(text)));
        if timestamp.is_none() {
            self.reject(Repair::UnreadableDate {
                text,
                field: self.element.name(),
            });
        }
        timestamp
    }

    pub fn read_number<T: FromStr>(&mut self) -> Option<T> {
        let text = self.take_text();
        self.parse_number(text, "number")
    }

    #[inline(always)]
    pub fn read_number_attribute<T: FromStr>(&mut self, name: &str) -> Option<T> {
        self.take_attribute(name)
            .and_then(|text| self.parse_number(text, name))
    }

    #[inline]
    fn parse_number<T: FromStr>(&mut self, text: &str, expected: &str) -> Option<T> {
        self.has_remainder |= matches!(text.as_bytes(), [b'0' | b'+', _, ..]);
        self.parse_value(text, expected, |text| text.parse().ok())
    }

    /// Empty `text` is no value. Other text that `parse` rejects is left out, with a warning that names the `expected` type.
    #[inline]
    pub fn parse_value<T>(
        &mut self,
        text: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        if text.is_empty() {
            return None;
        }
        let value = parse(text);
        if value.is_none() {
            self.reject(Repair::UnreadableValue {
                expected,
                text,
                field: self.element.name(),
            });
        }
        value
    }

    /// Returns `value`, with a warning if the element is left out because it lacks that `part`.
    #[inline]
    pub fn require<T>(&mut self, value: Option<T>, part: &str) -> Option<T> {
        if value.is_none() && has_any_value(self.element) && !self.is_guessed() {
            self.reject(Repair::MissingPart {
                name: self.element.name(),
                part,
            });
        }
        value
    }

    #[cold]
    fn reject(&mut self, repair: Repair<'_>) {
        if !self.is_guessed() {
            self.context
                .warnings
                .add(self.element.source_index(), repair);
        }
        self.has_remainder = true;
    }
}

/// Whether there is any text or attribute value in `element`.
fn has_any_value(element: Element<'_>) -> bool {
    let has_value = |node| !trim(element.tree().get_value(node)).is_empty();
    has_value(element.node()) || element.descendants().iter().any(has_value)
}
