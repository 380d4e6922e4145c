//! Decides what each step of an XML document reads.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::containers::ContainerStack;
use super::element::{ElementReader, Outcome};
use super::further_document::{FurtherProlog, check_encoding, is_unread_feed};
use super::malformed::{find_channel_region, repair_fields, repair_record};
use super::prolog::{Prolog, PrologToken, open_root, starts_with_doctype};
use super::unit::{RecordEnd, Unit};
use crate::input::{InputEnd, Interrupt, RecordKind, Repair, Step, is_whitespace};
use crate::model::WarningKind;
use crate::options::Options;
use crate::xml::builder::{TreeBuilder, WhitespaceMode};
use crate::xml::context::DocumentContext;
use crate::xml::grammar::{ElementRule, Grammar, Role};
use crate::xml::namespaces::NameContext;
use crate::xml::recovery::{
    Boundary, Scanner, check_end_tag, check_section, find_hidden_records, has_root_attributes,
};
use crate::xml::tokenizer::{
    LenientToken, SectionKind, Tag, TagKind, Tokenizer, find_name_end, skip_indentation,
};
use crate::xml::tree::Tree;

/// A unit and its length.
type StepResult = Result<(Unit, usize), Interrupt>;

pub struct Document {
    phase: Phase,
    containers: ContainerStack,
    scanner: Scanner,
    /// The element at the start of the step, if reading it has stopped for more input.
    suspended: Option<ElementReader>,
    history: History,
}

enum Phase {
    Prolog(Prolog),
    Content,
    /// The first root's end tag has been read. That root stays open, since records may still follow.
    Epilog,
    Done,
}

/// What earlier steps have read, as far as a later step depends on it.
#[derive(Clone)]
struct History {
    has_record: bool,
    /// The latest unit that held an element.
    previous_unit: Unit,
    /// The definitions of the rich text fields that the innermost container has had, as bits.
    rich_text_fields: [u64; 4],
    /// No record that has lost its start tag begins before this text offset.
    searched_offset: u64,
    further_prolog: Option<Box<FurtherProlog>>,
    /// The current document's encoding, if the input is being decoded with another.
    other_encoding: Option<&'static Encoding>,
    has_reported_truncation: bool,
    has_reported_epilog: bool,
    has_reported_unread_feed: bool,
}

impl Document {
    #[inline]
    pub fn new(
        grammar: Arc<dyn Grammar>,
        options: &Options,
        whitespace_mode: WhitespaceMode,
    ) -> Self {
        let tokenizer = Tokenizer::new(options.accelerator);
        let builder = TreeBuilder::new(DocumentContext::new(grammar), whitespace_mode, &tokenizer);
        Self {
            phase: Phase::Prolog(Prolog::default()),
            containers: ContainerStack::default(),
            scanner: Scanner::new(tokenizer, builder),
            suspended: None,
            history: History {
                has_record: false,
                previous_unit: Unit::Skipped,
                rich_text_fields: [0; 4],
                searched_offset: 0,
                further_prolog: None,
                other_encoding: None,
                has_reported_truncation: false,
                has_reported_epilog: false,
                has_reported_unread_feed: false,
            },
        }
    }

    /// Returns a document with the same context, for reading records elsewhere in the input.
    pub fn fork(&self) -> Self {
        let tokenizer = Tokenizer::new(self.scanner.tokenizer.is_accelerated());
        let builder = self.scanner.builder.fork(&tokenizer);
        Self {
            phase: if matches!(self.phase, Phase::Epilog) {
                Phase::Epilog
            } else {
                Phase::Content
            },
            containers: self.containers.clone(),
            scanner: Scanner::new(tokenizer, builder),
            suspended: None,
            history: History {
                searched_offset: 0,
                ..self.history.clone()
            },
        }
    }

    /// Forgets the step that was under way, since the input now continues beside a record.
    pub fn restart_beside_record(&mut self) {
        self.suspended = None;
        self.history.previous_unit = Unit::Record(RecordEnd::EndTag);
    }

    /// Returns how many of the warnings that are given only once have been given.
    pub fn count_single_warnings(&self) -> usize {
        let History {
            has_reported_truncation,
            has_reported_epilog,
            has_reported_unread_feed,
            ..
        } = self.history;
        let flags = [
            has_reported_truncation,
            has_reported_epilog,
            has_reported_unread_feed,
        ];
        self.scanner.builder.reported_prefix_count()
            + flags.into_iter().filter(|flag| *flag).count()
    }

    /// Returns the `<` and the name of the record that has just been read from `source`, unless it has no start tag.
    pub fn get_record_marker<'a>(&self, source: &'a str) -> Option<&'a str> {
        let record = self.scanner.builder.first();
        source
            .get(..record.name().end())
            .filter(|_| record.role() == Role::Record && record.name().start() == 1)
    }

    #[inline]
    pub fn is_before_root(&self) -> bool {
        matches!(self.phase, Phase::Prolog(_))
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done)
    }

    /// Ends the container that has just begun, as if it had an empty-element tag.
    #[cfg(feature = "opml")]
    pub fn end_new_container(&mut self) {
        self.containers.set_ending(true);
    }

    /// Returns the tree of the latest step, whose text `source` begins with.
    #[inline]
    pub fn get_tree<'a>(&'a self, source: &'a str) -> Tree<'a> {
        self.scanner.builder.to_tree(source)
    }

    /// Reads one unit, and returns it with its length.
    #[inline]
    pub fn read_unit(&mut self, step: &mut Step<'_>) -> StepResult {
        if let Phase::Prolog(prolog) = &mut self.phase {
            return match prolog.read_token(&mut self.scanner, step)? {
                PrologToken::Other(length) => Ok((Unit::Skipped, length)),
                PrologToken::Root(length) => self.begin_first_root(length, step),
            };
        }
        let max_record_bytes = step.limits().max_record_bytes();
        step.truncate_view(max_record_bytes);
        match self.read_content(step) {
            Ok((unit, length)) => self.commit_unit(unit, length, step),
            Err(Interrupt::Incomplete) => Err(self.await_input(step)),
            Err(interrupt) => Err(interrupt),
        }
    }

    /// Accepts `unit` as the result of the step. This is the only point at which a tree's warnings are kept.
    #[inline]
    fn commit_unit(&mut self, unit: Unit, length: usize, step: &mut Step<'_>) -> StepResult {
        if let Unit::Record(_) | Unit::Fields | Unit::ContainerStart = unit {
            if self.follows_document() {
                self.leave_further_prolog(unit, step);
            }
            self.scanner.builder.commit(step)?;
            self.history.has_record |= matches!(unit, Unit::Record(_));
            if unit != Unit::Fields || self.scanner.builder.first().role() != Role::Container {
                self.history.previous_unit = unit;
            }
            if let Some(encoding) = self.history.other_encoding {
                check_encoding(encoding, length, step)?;
            }
        }
        if !step.warnings().is_empty() {
            self.history.has_reported_truncation |=
                step.warnings().contains(WarningKind::Truncated);
        }
        let skips_whitespace = self.scanner.builder.whitespace_mode()
            == WhitespaceMode::DropIgnorable
            && unit != Unit::BeforeRecords;
        Ok((
            unit,
            if skips_whitespace {
                skip_indentation(step.view(), length)
            } else {
                length
            },
        ))
    }

    #[cold]
    fn await_input(&self, step: &mut Step<'_>) -> Interrupt {
        let first = self.scanner.builder.first();
        if step.view().end() == InputEnd::Limit {
            let kind = if first.role() == Role::Record {
                RecordKind::Item
            } else {
                RecordKind::Channel
            };
            return step.limits().record_size_error(kind);
        }
        step.set_retry_hint(&[first.name().slice(step.text()), ">"]);
        if self.suspended.is_some() {
            step.mark_resumable();
        }
        Interrupt::Incomplete
    }

    #[inline(always)]
    fn read_content(&mut self, step: &mut Step<'_>) -> StepResult {
        if let Some(reader) = self.suspended.take() {
            return self.read_element(reader, step);
        }
        let container = self.containers.innermost();
        if container.is_ending() {
            return Ok((self.end_container(), 0));
        }
        let max_open_count = step
            .limits()
            .max_depth()
            .saturating_sub(self.containers.len());
        self.scanner.builder.begin_tree(
            container.context(),
            container.last_binding(),
            max_open_count,
        );
        if self.scanner.tokenizer.is_accelerated()
            && !self.follows_document()
            && self.scanner.builder.start_simple_tree(step)?
        {
            return self.read_begun_element(step);
        }
        self.read_any_token(step)
    }

    /// Reads whatever the step begins with, into the empty tree.
    #[inline(never)]
    fn read_any_token(&mut self, step: &mut Step<'_>) -> StepResult {
        let view = step.view();
        let token = match view.bytes().first() {
            Some(b'<') => self.scanner.tokenizer.read_lenient_token(view, 0)?,
            Some(byte)
                if is_whitespace(*byte)
                    && self.scanner.builder.whitespace_mode() == WhitespaceMode::DropIgnorable =>
            {
                return Ok((Unit::Skipped, 0));
            }
            Some(_) => LenientToken::Text,
            None => view.require_final(LenientToken::Truncated)?,
        };
        match token {
            LenientToken::Tag(tag) if !tag.is_end_tag() => self.read_start_tag(tag, step),
            LenientToken::Tag(tag) if !self.is_in_epilog() => Ok(self.read_end_tag(&tag, step)),
            LenientToken::Truncated => Ok(self.end_input(step)),
            LenientToken::SectionStart(
                kind @ (SectionKind::Comment | SectionKind::Instruction),
            ) => self.skip_section(kind, step),
            _ => self.read_text(step),
        }
    }

    #[inline]
    fn read_start_tag(&mut self, tag: Tag, step: &mut Step<'_>) -> StepResult {
        if self.follows_document()
            && let Some(result) = self.read_tag_after_document(&tag, step)?
        {
            return Ok(result);
        }
        self.begin_element(&tag, step)?;
        self.read_begun_element(step)
    }

    /// Continues with the first element of the tree, whose start tag has been read.
    #[inline(always)]
    fn read_begun_element(&mut self, step: &mut Step<'_>) -> StepResult {
        match self.scanner.builder.first().role() {
            Role::Container => Ok(self.begin_container(self.scanner.builder.index(), step)),
            Role::Record if !self.history.has_record => {
                self.history.has_record = true;
                Ok((Unit::BeforeRecords, 0))
            }
            _ if self.scanner.builder.has_open_element() => {
                self.read_element(ElementReader::default(), step)
            }
            _ => self.accept_element(step),
        }
    }

    /// Makes `tag` the first element of the empty tree, with the rule that it turns out to have.
    #[inline]
    fn begin_element(&mut self, tag: &Tag, step: &mut Step<'_>) -> Result<(), Interrupt> {
        self.scanner.builder.start_element(tag, step)?;
        if self.scanner.builder.first().role() == Role::Unknown && tag.kind() == TagKind::Start {
            self.classify_unknown_element(tag, step)?;
        }
        Ok(())
    }

    /// An unknown element may be a record or a channel of another dialect or namespace, or a further root.
    fn classify_unknown_element(
        &mut self,
        tag: &Tag,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        let view = step.view();
        let builder = &self.scanner.builder;
        let document = builder.document();
        let context = builder.first().context();
        let name = document.resolve_name(context, tag.name(view.text()));
        if name.has_prefix() && !name.is_native && name.qualified != self.containers.root_name() {
            return Ok(());
        }
        let follows_content = self.history.has_record
            || self.history.previous_unit == Unit::Fields
            || self.containers.len() > 1 && has_root_attributes(tag, view.text());
        let is_root = follows_content && document.has_root_name(name.qualified);
        let rule = match is_root {
            true => document.grammar().find_root_rule(name),
            false => document
                .grammar()
                .find_misplaced_rule(builder.container_context().scope(), name.local),
        };
        let Some(rule) = rule else {
            return Ok(());
        };
        let is_foreign_root = is_root
            && name.qualified != self.containers.root_name()
            && !has_root_attributes(tag, view.text());
        let counts: fn(Role) -> bool = if is_foreign_root {
            |role| !role.is_field()
        } else {
            |_| true
        };
        if !self
            .scanner
            .has_known_child(view, tag.end(), context.with_scope(rule.scope), counts)?
        {
            return Ok(());
        }
        let builder = &mut self.scanner.builder;
        if rule.is_foreign_dialect && !is_root {
            builder.warn(
                0,
                Repair::ForeignDialect {
                    name: name.qualified,
                    root: self.containers.root_name(),
                },
            );
        }
        builder.set_first_rule(
            ElementRule {
                is_foreign_dialect: false,
                ..rule
            },
            view.text(),
        );
        builder.make_first_native(view.text());
        Ok(())
    }

    /// Reads the content of the record or field that the tree begins with.
    #[inline(never)]
    fn read_element(&mut self, mut reader: ElementReader, step: &mut Step<'_>) -> StepResult {
        let outcome = match reader.read(&mut self.scanner, step) {
            Err(Interrupt::Incomplete) => {
                self.suspended = Some(reader);
                return Err(Interrupt::Incomplete);
            }
            result => result?,
        };
        match outcome {
            Outcome::WellFormed => self.accept_element(step),
            _ => self.read_element_again(outcome, step),
        }
    }

    /// The tree is one well-formed record or field.
    #[inline(always)]
    fn accept_element(&mut self, step: &mut Step<'_>) -> StepResult {
        let builder = &self.scanner.builder;
        if builder.first().role() == Role::Record {
            Ok((Unit::Record(RecordEnd::EndTag), builder.index()))
        } else {
            self.accept_field(step)
        }
    }

    /// Abandons the tree, and reads its first element as `outcome` says.
    #[inline(never)]
    fn read_element_again(&mut self, outcome: Outcome, step: &mut Step<'_>) -> StepResult {
        step.limits().charge_reread(self.scanner.builder.index())?;
        let LenientToken::Tag(tag) = self.scanner.tokenizer.read_lenient_token(step.view(), 0)?
        else {
            unreachable!("the step begins with the element's start tag");
        };
        self.scanner.builder.restart_tree();
        self.begin_element(&tag, step)?;
        let builder = &mut self.scanner.builder;
        match outcome {
            Outcome::Container => {
                let scope = builder.container_context().scope();
                let wrapper_rule = ElementRule {
                    role: Role::Container,
                    scope,
                    ..ElementRule::UNKNOWN
                };
                let document = builder.document();
                let name = document.resolve_name(builder.first().context(), tag.name(step.text()));
                let channel_rule = document
                    .has_channel_name(name.qualified)
                    .then(|| document.grammar().find_root_rule(name));
                builder.set_first_rule(channel_rule.flatten().unwrap_or(wrapper_rule), step.text());
                Ok(self.begin_container(tag.end(), step))
            }
            Outcome::Malformed if builder.first().role() == Role::Record => {
                repair_record(&mut self.scanner, &self.containers, step)
            }
            Outcome::Malformed => self.repair_channel_fields(step),
            Outcome::WellFormed | Outcome::NeedsWholeTree => {
                self.read_element(ElementReader::default(), step)
            }
        }
    }

    /// A field that follows a record, or repeats the channel's title or description, may begin a
    /// record that has lost its start tag.
    #[inline(always)]
    fn accept_field(&mut self, step: &mut Step<'_>) -> StepResult {
        let builder = &self.scanner.builder;
        let length = builder.index();
        let definition = usize::from(builder.nodes()[0].definition());
        let field_bit = u64::from(builder.first().role() == Role::RichText) << (definition % 64);
        let is_repeated = self.history.rich_text_fields[definition / 64] & field_bit != 0;
        let may_begin_record = is_repeated || matches!(self.history.previous_unit, Unit::Record(_));
        if may_begin_record && let Some(result) = self.read_record_without_start_tag(step)? {
            return Ok(result);
        }
        self.history.rich_text_fields[definition / 64] |= field_bit;
        Ok((Unit::Fields, length))
    }

    /// There is no result unless the fields that the step begins with run up to a record's end tag.
    #[cold]
    fn read_record_without_start_tag(
        &mut self,
        step: &mut Step<'_>,
    ) -> Result<Option<(Unit, usize)>, Interrupt> {
        let view = step.view();
        if view.to_text_offset(0) < self.history.searched_offset {
            return Ok(None);
        }
        match find_channel_region(&mut self.scanner, &self.containers, step) {
            Ok(region) if matches!(region.boundary(), Boundary::RecordEndTag(_)) => {
                return repair_fields(&region, &mut self.scanner.builder, step).map(Some);
            }
            Ok(region) => self.history.searched_offset = view.to_text_offset(region.end()),
            Err(Interrupt::Incomplete) if view.end() == InputEnd::Limit => {}
            Err(interrupt) => return Err(interrupt),
        }
        Ok(None)
    }

    fn repair_channel_fields(&mut self, step: &mut Step<'_>) -> StepResult {
        let region = find_channel_region(&mut self.scanner, &self.containers, step)?;
        repair_fields(&region, &mut self.scanner.builder, step)
    }

    /// The root's start tag, of this `length`, is the tree's only element.
    fn begin_first_root(&mut self, length: usize, step: &mut Step<'_>) -> StepResult {
        let root = self.scanner.builder.first();
        if root.role() == Role::Record {
            // A document that is one record is read as if an empty root came before it.
            self.containers
                .push("", NameContext::OUTSIDE.with_scope(root.context().scope()));
            self.phase = Phase::Epilog;
            self.history.has_reported_epilog = true;
            return Ok((Unit::Skipped, 0));
        }
        self.phase = Phase::Content;
        let (unit, length) = self.begin_container(length, step);
        self.commit_unit(unit, length, step)
    }

    /// The container's start tag, of this `length`, is the tree's only element.
    fn begin_container(&mut self, length: usize, step: &Step<'_>) -> (Unit, usize) {
        let source = step.text();
        let builder = &mut self.scanner.builder;
        if builder.nodes()[0].definition() != ElementRule::UNKNOWN.definition {
            builder.make_first_native(source);
        }
        let container = builder.first();
        self.containers
            .push(container.name().slice(source), container.context());
        if builder
            .document()
            .has_root_name(container.name().slice(source))
        {
            self.containers.mark_root();
        }
        if builder.has_open_element() {
            builder.end_element_without_content(source);
        } else {
            self.containers.set_ending(true);
        }
        self.history.rich_text_fields = [0; 4];
        (Unit::ContainerStart, length)
    }

    fn end_container(&mut self) -> Unit {
        if self.containers.len() == 1 {
            self.containers.set_ending(false);
            self.phase = Phase::Epilog;
            return Unit::RootEnd;
        }
        self.containers.pop();
        Unit::ContainerEnd
    }

    /// An end tag closes the nearest container of its name, and all inside that. With no match, it is dropped.
    fn read_end_tag(&mut self, tag: &Tag, step: &mut Step<'_>) -> (Unit, usize) {
        let source = step.text();
        let name = tag.name(source);
        let innermost = self.containers.innermost_name();
        if innermost.eq_ignore_ascii_case(name) {
            check_end_tag(innermost, tag, source, step.warnings());
            return (self.end_container(), tag.end());
        }
        if self.containers.contains(name) {
            step.warn(0, Repair::MissingEndTag { name: innermost });
            return (self.end_container(), 0);
        }
        let ends_record =
            self.scanner.builder.is_record_name(name) && self.history.previous_unit == Unit::Fields;
        step.warn(
            0,
            if ends_record {
                Repair::ItemMergedIntoChannel { name }
            } else {
                Repair::StrayEndTag { name }
            },
        );
        (Unit::Skipped, tag.end())
    }

    /// The end of the input closes everything, one container in each step.
    fn end_input(&mut self, step: &mut Step<'_>) -> (Unit, usize) {
        if !self.is_in_epilog() && !self.history.has_reported_truncation {
            step.warn(
                0,
                Repair::Truncated {
                    name: self.containers.innermost_name(),
                },
            );
        }
        let partial_tag = step.text().get(1..).unwrap_or_default();
        let partial_name = &partial_tag[..find_name_end(partial_tag.as_bytes(), 0)];
        if self.is_in_epilog()
            && (self.history.further_prolog.is_some()
                || self.scanner.builder.document().has_root_name(partial_name))
        {
            step.warn(0, Repair::UnreadFeedAfterRoot);
        }
        self.containers.pop();
        if self.containers.len() == 0 {
            self.phase = Phase::Done;
        }
        (Unit::ContainerEnd, step.view().len())
    }

    /// Skips a comment or a processing instruction between elements.
    fn skip_section(&mut self, kind: SectionKind, step: &mut Step<'_>) -> StepResult {
        let source = step.text();
        let Some(section) = self.scanner.tokenizer.read_section(step.view(), kind, 0)? else {
            return self.repair_channel_fields(step);
        };
        let hidden = find_hidden_records(&section, source, &self.scanner.builder);
        if hidden
            .as_ref()
            .is_some_and(|hidden| hidden.is_further_document())
        {
            return self.repair_channel_fields(step);
        }
        check_section(&section, source, hidden.as_ref(), step.warnings());
        if section.is_xml_declaration(source) {
            self.history.further_prolog = Some(Box::new(FurtherProlog::from_declaration(
                &source[section.body()],
            )));
            return Ok((Unit::Prolog, section.end()));
        }
        Ok((Unit::Skipped, section.end()))
    }

    /// Text in no field is junk, unless it is what is left of a field or a record that has lost its start tag.
    fn read_text(&mut self, step: &mut Step<'_>) -> StepResult {
        let view = step.view();
        let may_begin_document = self.follows_document();
        if may_begin_document
            && starts_with_doctype(view)
            && let Some(length) = FurtherProlog::read_doctype(
                &mut self.history.further_prolog,
                &self.scanner.builder,
                step,
            )?
        {
            self.warn_of_epilog(step);
            return Ok((Unit::Prolog, length));
        }
        let whitespace_end = view.skip_whitespace(0);
        if whitespace_end > 0 && may_begin_document {
            return Ok((Unit::Skipped, whitespace_end));
        }
        if self.is_in_epilog() {
            return self.skip_epilog_text(step);
        }
        let precedes_text = match view.bytes().get(whitespace_end) {
            Some(next) => *next != b'<',
            None => view.require_final(false)?,
        };
        if whitespace_end == 0 || precedes_text {
            return self.repair_channel_fields(step);
        }
        self.scanner
            .builder
            .add_text_range(view.text(), 0..whitespace_end);
        Ok((Unit::Fields, whitespace_end))
    }

    fn skip_epilog_text(&mut self, step: &mut Step<'_>) -> StepResult {
        let view = step.view();
        let end = if view.text().starts_with('<') {
            1
        } else {
            view.find_byte_or_end(b'<', 0)?
        };
        if !self.history.has_reported_unread_feed && is_unread_feed(&view.text()[..end], step) {
            self.history.has_reported_unread_feed = true;
            step.warn(0, Repair::UnreadFeedAfterRoot);
        }
        self.warn_of_epilog(step);
        Ok((Unit::Skipped, end))
    }

    /// Reads a start tag that follows the root or another prolog. There is no result if it begins a record or a field.
    ///
    /// After the root, everything is skipped but further roots, and the records that a misplaced end tag leaves there.
    #[cold]
    fn read_tag_after_document(
        &mut self,
        tag: &Tag,
        step: &mut Step<'_>,
    ) -> Result<Option<(Unit, usize)>, Interrupt> {
        let builder = &self.scanner.builder;
        let name = tag.name(step.text());
        if !self.is_in_epilog() {
            if !builder.document().has_root_name(name) {
                return Ok(None);
            }
            if !self.history.has_reported_truncation {
                step.warn(
                    0,
                    Repair::Restarted {
                        name: self.containers.innermost_name(),
                    },
                );
            }
            self.history.has_reported_epilog = true;
            return Ok(Some((self.end_container(), 0)));
        }
        if builder.is_record_name(name) {
            return Ok(None);
        }
        let last_binding = self.containers.innermost().last_binding();
        let is_root = tag.kind() == TagKind::Start
            && open_root(tag, last_binding, &mut self.scanner, step)?
            && self.scanner.builder.first().role() == Role::Container;
        self.warn_of_epilog(step);
        if !is_root {
            return Ok(Some((Unit::Skipped, tag.end())));
        }
        self.begin_further_document(step);
        Ok(Some(self.begin_container(tag.end(), step)))
    }

    /// A prolog applies to a record directly after the root, which is a document of its own. Before any other element, it is stray.
    #[cold]
    fn leave_further_prolog(&mut self, unit: Unit, step: &mut Step<'_>) {
        if self.is_in_epilog() && matches!(unit, Unit::Record(_)) {
            self.warn_of_epilog(step);
            if self.history.further_prolog.is_some() {
                self.begin_further_document(step);
            }
        }
        self.history.further_prolog = None;
    }

    fn begin_further_document(&mut self, step: &Step<'_>) {
        let prolog = self.history.further_prolog.take().unwrap_or_default();
        self.history.other_encoding = prolog.find_other_encoding(step);
        self.history.has_reported_truncation = false;
        self.scanner.builder.document_mut().entities = prolog.into_entities();
    }

    /// Whether the step follows the root's end tag or another prolog.
    #[inline]
    fn follows_document(&self) -> bool {
        self.history.further_prolog.is_some() || self.is_in_epilog()
    }

    #[inline]
    fn is_in_epilog(&self) -> bool {
        matches!(self.phase, Phase::Epilog) && self.containers.len() == 1
    }

    fn warn_of_epilog(&mut self, step: &mut Step<'_>) {
        if !std::mem::replace(&mut self.history.has_reported_epilog, true) {
            step.warn(0, Repair::JunkAfterRoot);
        }
    }
}
