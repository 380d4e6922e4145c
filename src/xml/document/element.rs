//! Reads one element as well-formed XML, and decides what a record inside it means.

use crate::input::{InputEnd, Interrupt, Repair, Step};
use crate::model::{NodeKind, WarningKind};
use crate::xml::builder::{OpenElement, Progress};
use crate::xml::grammar::Role;
use crate::xml::recovery::{Balance, Nesting, Scanner, check_section, find_hidden_records};
use crate::xml::tokenizer::Tag;

/// A record that holds records in its extensions is built without looking ahead, up to these sizes.
const MAX_OPTIMISTIC_BYTES: usize = 64 << 10;
const MAX_OPTIMISTIC_DEPTH: usize = 16;

pub enum Outcome {
    /// The tree is complete.
    WellFormed,
    Malformed,
    /// The element holds records, so it is a container.
    Container,
    /// The tree must be built again, with the elements that the projection excludes.
    NeedsWholeTree,
}

/// The state of one element, which is kept while more input is awaited.
#[derive(Default)]
pub struct ElementReader {
    /// The look-ahead has found the element's end tag.
    is_known_to_end: bool,
}

impl ElementReader {
    /// Reads up to the end of the element that is open in the tree builder.
    #[inline]
    pub fn read(
        &mut self,
        scanner: &mut Scanner,
        step: &mut Step<'_>,
    ) -> Result<Outcome, Interrupt> {
        loop {
            let outcome = match scanner.builder.read_content(&mut scanner.tokenizer, step) {
                Ok(Progress::Complete) if scanner.builder.sections().is_empty() => {
                    return Ok(Outcome::WellFormed);
                }
                Ok(Progress::Complete) => return check_sections(scanner, step),
                Ok(Progress::Malformed) => return Ok(Outcome::Malformed),
                Ok(Progress::NestedRecord(tag)) => self.classify_nested_record(&tag, scanner, step),
                Err(interrupt) => Err(interrupt),
            };
            match outcome {
                Ok(None) => {}
                Ok(Some(outcome)) => return Ok(outcome),
                Err(Interrupt::Incomplete) if step.view().end() == InputEnd::Limit => {
                    return Ok(Outcome::Malformed);
                }
                Err(interrupt) => return Err(interrupt),
            }
        }
    }

    /// A record inside the element is its content, unless the element is a container or never ends.
    #[inline(never)]
    fn classify_nested_record(
        &mut self,
        tag: &Tag,
        scanner: &mut Scanner,
        step: &mut Step<'_>,
    ) -> Result<Option<Outcome>, Interrupt> {
        let view = step.view();
        let first = scanner.builder.first();
        let parent = scanner.builder.current();
        let is_in_channel = first.role() != Role::Record;
        let is_record = (is_in_channel || parent.role() == Role::Record)
            && scanner.begins_record(view, tag, parent.context())?;
        if is_record && is_in_channel && !is_quoted(tag, scanner, step) {
            return classify_wrapper(tag, scanner, step).map(Some);
        }
        let is_optimistic = !is_in_channel
            && parent.role() == Role::Unknown
            && tag.start() < MAX_OPTIMISTIC_BYTES
            && scanner.builder.open_elements().count() < MAX_OPTIMISTIC_DEPTH
            && !scanner.has_looked_at(view);
        if !self.is_known_to_end && !is_optimistic {
            let nesting = if matches!(first.role(), Role::RichText | Role::Unknown) {
                Nesting::Unbounded
            } else {
                Nesting::Bounded
            };
            if !matches!(
                find_balance(first, nesting, scanner, step)?,
                Balance::Balanced { .. }
            ) {
                return Ok(Some(Outcome::Malformed));
            }
            self.is_known_to_end = true;
        }
        if is_record && !is_in_channel {
            scanner.builder.warnings().begin_field();
            scanner.builder.warn(
                tag.start(),
                Repair::NestedItem {
                    name: tag.name(view.text()),
                },
            );
        }
        scanner.builder.allow_nested_record(tag);
        Ok(None)
    }
}

/// Whether the record that begins with `tag` is inside rich text that has text of its own before it.
fn is_quoted(tag: &Tag, scanner: &Scanner, step: &Step<'_>) -> bool {
    scanner.builder.first().role() == Role::RichText && has_text_before(tag, scanner, step)
}

/// Whether the tree's first element has text of its own before `tag`.
fn has_text_before(tag: &Tag, scanner: &Scanner, step: &Step<'_>) -> bool {
    let builder = &scanner.builder;
    let view = step.view();
    let first_token = view.skip_whitespace(builder.first().content_start());
    let begins_with_element = first_token == tag.start()
        || builder.nodes()[1..]
            .iter()
            .any(|node| node.kind() == NodeKind::Element && node.name().start() == first_token + 1);
    !begins_with_element && !view.text()[first_token..].starts_with("<!--")
}

/// An element of the channel holds the record that begins with `tag`. It is a container, unless it
/// is a field that has lost its end tag.
fn classify_wrapper(
    tag: &Tag,
    scanner: &mut Scanner,
    step: &mut Step<'_>,
) -> Result<Outcome, Interrupt> {
    let source = step.text();
    let is_bare = |element: OpenElement| {
        element.role() == Role::Unknown && !element.name().slice(source).contains(':')
    };
    if scanner.builder.open_elements().all(is_bare) {
        return Ok(Outcome::Container);
    }
    let first = scanner.builder.first();
    let parent = scanner.builder.current();
    let has_text = has_text_before(tag, scanner, step);
    let is_container = match find_balance(parent, Nesting::Bounded, scanner, step)? {
        Balance::Unbalanced => false,
        Balance::Balanced { .. } if has_text => {
            find_balance(first, Nesting::Bounded, scanner, step)? != Balance::Unbalanced
        }
        Balance::Balanced { .. } => true,
        // Either reading delivers the records, but only a container passes its namespaces and base URL on to them.
        Balance::Undecided => {
            let before = &source[..tag.start()];
            let is_first_child = parent.content_start() == before.trim_ascii_end().len();
            !has_text && (is_first_child || before.contains("xmlns") || before.contains("xml:base"))
        }
    };
    Ok(if is_container {
        Outcome::Container
    } else {
        Outcome::Malformed
    })
}

fn find_balance(
    element: OpenElement,
    nesting: Nesting,
    scanner: &mut Scanner,
    step: &mut Step<'_>,
) -> Result<Balance, Interrupt> {
    scanner.find_balance(element.name(), element.content_start(), nesting, step)
}

/// A section that seems to hide records is taken as written only in an element that is otherwise well-formed.
#[cold]
fn check_sections(scanner: &mut Scanner, step: &mut Step<'_>) -> Result<Outcome, Interrupt> {
    let builder = &mut scanner.builder;
    let source = step.text();
    let sections: Vec<_> = builder
        .sections()
        .iter()
        .map(|section| (*section, find_hidden_records(section, source, builder)))
        .collect();
    let hidden_records = || sections.iter().filter_map(|(_, hidden)| hidden.as_ref());
    let hides_records = hidden_records().next().is_some();
    if hidden_records().any(|hidden| hidden.is_further_document()) {
        return Ok(Outcome::Malformed);
    }
    if hides_records && builder.ignore_projection() {
        return Ok(Outcome::NeedsWholeTree);
    }
    builder.decode_values(step)?;
    let warnings = builder.warnings();
    let has_stray_delimiter = warnings.contains(WarningKind::Cdata);
    for (section, hidden) in &sections {
        check_section(section, source, hidden.as_ref(), warnings);
        if section.is_xml_declaration(source) {
            warnings.add(section.start(), Repair::MisplacedDeclaration);
        }
    }
    let has_syntax_error = warnings.kinds().any(|kind| {
        use WarningKind::{BareCharacter, ControlCharacter, MalformedAttribute, MalformedTag};
        matches!(
            kind,
            BareCharacter | ControlCharacter | MalformedAttribute | MalformedTag
        )
    });
    Ok(
        if hides_records && (has_stray_delimiter || has_syntax_error) {
            Outcome::Malformed
        } else {
            Outcome::WellFormed
        },
    )
}
