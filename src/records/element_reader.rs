//! Applies the definitions to the elements of one tree.

use super::base_url::BaseUrl;
use super::definitions::{ElementDef, scope};
use super::extension_collector::ExtensionCollector;
use super::field::{Field, FieldSpec};
use super::field_context::{FieldContext, FieldOutcome, NestedReaders};
use super::grammar::get_definition;
use super::markup::collect_text;
use super::record::{FieldSources, Priority, RecordBuilder};
use super::string_pool::StringPool;
use crate::input::{Interrupt, Repair, Step};
use crate::model::namespace::NamespaceId;
use crate::model::{FieldSet, NodeKind, Origin, TreeNode};
use crate::value::trim;
use crate::xml::{Element, ElementRule, Role, Tree};

static NESTED_READERS: NestedReaders = NestedReaders {
    read_field: |context, element, base, record| context.read_field(element, base, record),
    read_channel: |context, element, base| context.read_nested_channel(element, base),
};

impl<'r> FieldContext<'r> {
    #[inline]
    pub fn new(
        step: &'r mut Step<'_>,
        strings: &'r mut StringPool,
        sources: &'r mut FieldSources,
        collector: Option<&'r mut ExtensionCollector>,
    ) -> Self {
        let (warnings, limits) = step.warnings_and_limits();
        Self {
            warnings,
            limits,
            strings,
            sources,
            collector,
            has_full_lists: false,
            nested: &NESTED_READERS,
        }
    }

    /// Reads an item or a source, and everything in it.
    #[inline(never)]
    pub fn read_record(
        &mut self,
        element: Element<'_>,
        base: &BaseUrl<'_>,
        record: &mut RecordBuilder,
    ) -> Result<(), Interrupt> {
        let xml_base = if element.attributes().is_empty() {
            None
        } else {
            self.read_start_tag(element, base, record)
        };
        let base = base.with_xml_base(xml_base.as_deref());
        if !element.node().has_children() {
            self.warn_of_text_in(element, element);
        }
        for child in element.children() {
            match child.node().kind() {
                NodeKind::Text => self.warn_of_text_in(child, element),
                _ => self.read_child(child, &base, record)?,
            }
        }
        self.copy_extensions(element.tree(), record)
    }

    /// Reads the start tag of a container or a record, and returns its `xml:base`.
    pub fn read_start_tag(
        &mut self,
        element: Element<'_>,
        base: &BaseUrl<'_>,
        record: &mut RecordBuilder,
    ) -> Option<String> {
        let definition = element.node().definition();
        let spec = FieldSpec::new(definition, Priority::Core);
        let mut field = Field::new(element, element.attributes(), "", spec, base, self);
        if let Some(definition) = get_definition(definition)
            .filter(|definition| matches!(definition.role, Role::Container | Role::Record))
        {
            (definition.setter)(record, &mut field);
        }
        let has_language = field.set_with_priority(
            Priority::Weak,
            FieldSet::LANGUAGE,
            &mut record.item.language,
            |_| {
                element
                    .get_attribute("xml:lang")
                    .map(trim)
                    .filter(|language| !language.is_empty())
                    .map(str::to_owned)
            },
        );
        // Only in Atom is `xml:lang` the usual spelling of the field.
        if has_language && element.is_in(NamespaceId::Atom) {
            field.take_attribute_node("xml:lang");
        }
        // It stays with the tag, since URLs in extensions are not resolved.
        let xml_base = field.resolve_xml_base();
        let origin = field.has_untaken_attributes().then_some(Origin::Tag);
        let outcome = FieldOutcome {
            origin,
            ..field.to_outcome()
        };
        self.record_supplied_fields(element, outcome);
        self.keep_or_discard(element, outcome);
        xml_base
    }

    /// Reads one child element of a record.
    #[inline(always)]
    pub fn read_child(
        &mut self,
        child: Element<'_>,
        base: &BaseUrl<'_>,
        record: &mut RecordBuilder,
    ) -> Result<(), Interrupt> {
        match child.node().definition() {
            ElementRule::SKIPPED => {}
            TreeNode::NO_DEFINITION => self.keep(child, Origin::Extension),
            _ => {
                self.warnings.begin_field();
                let outcome = self.read_field(child, base, record);
                self.keep_or_discard(child, outcome);
                self.limits.check()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn keep(&mut self, element: Element<'_>, origin: Origin) {
        if let Some(collector) = &mut self.collector {
            collector.keep(element, origin, false);
        }
    }

    #[inline(always)]
    fn keep_or_discard(&mut self, element: Element<'_>, outcome: FieldOutcome) {
        match (&mut self.collector, outcome.origin) {
            (Some(collector), Some(origin)) => {
                collector.keep(element, origin, outcome.keeps_spacing)
            }
            (Some(collector), None) => collector.discard(element),
            (None, _) => {}
        }
    }

    #[inline(always)]
    fn record_supplied_fields(&mut self, element: Element<'_>, outcome: FieldOutcome) {
        if outcome.origin.is_some()
            && outcome.supplied != FieldSet::EMPTY
            && let Some(collector) = &mut self.collector
        {
            collector.set_supplied_fields(element, outcome.supplied);
        }
    }

    /// Copies the children that are kept into the record's extensions.
    #[inline]
    pub fn copy_extensions(
        &mut self,
        tree: &Tree<'_>,
        record: &mut RecordBuilder,
    ) -> Result<(), Interrupt> {
        if let Some(collector) = &mut self.collector {
            collector.copy_to(tree, record.item.extensions.store_mut(), self.limits);
        }
        self.limits.check()
    }

    #[cold]
    fn warn_of_text_in(&mut self, element: Element<'_>, parent: Element<'_>) {
        self.warn_of_text(element, parent.name());
    }

    /// Warns of the text of `element`, which is in no field of `parent`.
    pub fn warn_of_text(&mut self, element: Element<'_>, parent: &str) {
        let text = element.text().trim();
        if !text.is_empty() {
            let index = element.find_text_start();
            self.warnings
                .add(index, Repair::TextOutsideFields { text, parent });
        }
    }

    /// Applies the element's definition.
    #[inline(always)]
    fn read_field(
        &mut self,
        element: Element<'_>,
        base: &BaseUrl<'_>,
        record: &mut RecordBuilder,
    ) -> FieldOutcome {
        let Some(definition) = get_definition(element.node().definition()) else {
            return FieldOutcome::EXTENSION;
        };
        let descendants = element.descendants();
        let is_in_xml_namespace = |node: &TreeNode| node.namespace() == Some(NamespaceId::Xml);
        let mut outcome =
            if element.node().has_children() || descendants.iter().any(is_in_xml_namespace) {
                self.read_complex_field(definition, element, base, record)
            } else {
                self.apply_setter(
                    definition,
                    element,
                    descendants,
                    element.text(),
                    base,
                    record,
                )
            };
        if outcome.is_used && definition.fields == FieldSet::CHANNEL_ONLY {
            outcome.supplied = FieldSet::CHANNEL_ONLY;
        }
        self.record_supplied_fields(element, outcome);
        outcome
    }

    /// Reads an element that has children or may have an `xml:base`.
    #[inline(never)]
    fn read_complex_field(
        &mut self,
        definition: &ElementDef,
        element: Element<'_>,
        base: &BaseUrl<'_>,
        record: &mut RecordBuilder,
    ) -> FieldOutcome {
        // A nested channel resolves its own.
        let mut xml_base = None;
        if definition.child_scope & scope::CHANNEL == 0
            && element.find_attribute("xml:base").is_some()
        {
            let spec = FieldSpec::new(definition.index(), Priority::Unset);
            xml_base =
                Field::new(element, element.attributes(), "", spec, base, self).resolve_xml_base();
        }
        let base = base.with_xml_base(xml_base.as_deref());
        let is_rdf_list = |child: &Element<'_>| {
            child.is_in(NamespaceId::Rdf) && matches!(child.local_name(), "Seq" | "Bag" | "Alt")
        };
        if definition.spec.is_extension
            && let Some(list) = element.children().find(is_rdf_list)
        {
            return self.read_rdf_list(definition, list, &base, record);
        }
        let reads_own_children =
            matches!(definition.role, Role::Group | Role::Unknown) || definition.fields.has_body();
        let text = if reads_own_children {
            element.text().into()
        } else {
            collect_text(element, definition.role)
        };
        self.apply_setter_to_text(definition, element, &text, &base, record)
    }

    /// Each member of an RDF container is one value. Of alternatives, the first is the default.
    fn read_rdf_list(
        &mut self,
        definition: &ElementDef,
        list: Element<'_>,
        base: &BaseUrl<'_>,
        record: &mut RecordBuilder,
    ) -> FieldOutcome {
        let member_count = if list.local_name() == "Alt" {
            1
        } else {
            usize::MAX
        };
        let mut supplied = FieldSet::EMPTY;
        let mut has_unused_member = false;
        for member in list
            .children()
            .filter(|member| member.node().is_element())
            .take(member_count)
        {
            let text = collect_text(member, definition.role);
            let member_fields = self
                .apply_setter_to_text(definition, member, &text, base, record)
                .supplied;
            supplied = supplied.union(member_fields);
            has_unused_member |= member_fields == FieldSet::EMPTY && !text.trim().is_empty();
        }
        // A list that only lent a name to another element's author says more than the field does.
        if has_unused_member {
            supplied = supplied.difference(FieldSet::AUTHORS);
        }
        FieldOutcome {
            supplied,
            is_used: true,
            ..FieldOutcome::EXTENSION
        }
    }

    /// Applies the setter to an element that may have children, with `text` as its text.
    fn apply_setter_to_text(
        &mut self,
        definition: &ElementDef,
        element: Element<'_>,
        text: &str,
        base: &BaseUrl<'_>,
        record: &mut RecordBuilder,
    ) -> FieldOutcome {
        self.apply_setter(
            definition,
            element,
            element.attributes(),
            text,
            base,
            record,
        )
    }

    #[inline(always)]
    fn apply_setter(
        &mut self,
        definition: &ElementDef,
        element: Element<'_>,
        attributes: &[TreeNode],
        text: &str,
        base: &BaseUrl<'_>,
        record: &mut RecordBuilder,
    ) -> FieldOutcome {
        let mut spec = definition.spec;
        // Atom inside RSS, and RSS inside Atom, yield to the document's own elements.
        if element.node().is_foreign_dialect() {
            spec.priority = spec.priority.min(Priority::Fallback);
            spec.is_extension |= !(definition.is_core_in_rss && element.is_in(NamespaceId::Atom));
        }
        let mut field = Field::new(element, attributes, text, spec, base, self);
        if !attributes.is_empty() && base.has_xml_base() {
            field.take_attribute_node("xml:base");
        }
        (definition.setter)(record, &mut field);
        field.to_outcome()
    }

    fn read_nested_channel(&mut self, element: Element<'_>, base: &BaseUrl<'_>) -> RecordBuilder {
        let mut record = RecordBuilder::for_channel();
        let mut collector = self.collector.is_some().then(ExtensionCollector::default);
        let mut context = FieldContext {
            warnings: self.warnings,
            limits: self.limits,
            strings: self.strings,
            sources: &mut FieldSources::default(),
            collector: collector.as_mut(),
            has_full_lists: false,
            nested: self.nested,
        };
        // The limits are checked again after this field.
        let _ = context.read_record(element, base, &mut record);
        record
    }
}
