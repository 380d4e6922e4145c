//! The steps that need a recovery region: a malformed record, malformed fields of the channel, and
//! a record that has lost its start tag.

use super::containers::ContainerStack;
use super::unit::{RecordEnd, Unit};
use crate::input::{Interrupt, Repair, Step};
use crate::model::WarningKind;
use crate::model::namespace::split_name;
use crate::xml::builder::TreeBuilder;
use crate::xml::grammar::Role;
use crate::xml::recovery::{Boundary, FieldRepairer, RecoveryRegion, Scanner, check_end_tag};
use crate::xml::tokenizer::Tag;

/// Repairs the record whose start tag is the tree's only element. Returns the unit and its length.
pub fn repair_record(
    scanner: &mut Scanner,
    containers: &ContainerStack,
    step: &mut Step<'_>,
) -> Result<(Unit, usize), Interrupt> {
    let record = scanner.builder.first();
    let name = record.name().slice(step.text());
    let region = RecoveryRegion::find(
        record.content_start(),
        Some(name),
        &|name| containers.contains(name),
        scanner,
        step,
    )?;
    build_record(&region, record.content_start(), &mut scanner.builder, step)
}

/// Returns the region of the channel's fields that begins with the step.
pub fn find_channel_region(
    scanner: &mut Scanner,
    containers: &ContainerStack,
    step: &mut Step<'_>,
) -> Result<RecoveryRegion, Interrupt> {
    RecoveryRegion::find(0, None, &|name| containers.contains(name), scanner, step)
}

/// Repairs what is in no record. If a record's end tag ends the `region`, it is a record that has lost its start tag.
pub fn repair_fields(
    region: &RecoveryRegion,
    builder: &mut TreeBuilder,
    step: &mut Step<'_>,
) -> Result<(Unit, usize), Interrupt> {
    builder.restart_tree();
    if let Boundary::RecordEndTag(end_tag) = region.boundary() {
        return repair_record_without_start_tag(region, &end_tag, builder, step);
    }
    let length = FieldRepairer::new(region, 0, builder, step).run()?;
    Ok((Unit::Fields, length))
}

fn repair_record_without_start_tag(
    region: &RecoveryRegion,
    end_tag: &Tag,
    builder: &mut TreeBuilder,
    step: &mut Step<'_>,
) -> Result<(Unit, usize), Interrupt> {
    let view = step.view();
    let name = end_tag.name(view.text());
    builder.warn(0, Repair::MissingStartTag { name });
    builder.start_element(&Tag::implied_start(0..0, end_tag.name_span()), step)?;
    let scope = builder.container_context().scope();
    if builder.first().role() != Role::Record
        && let Some(rule) = builder
            .document()
            .grammar()
            .find_misplaced_rule(scope, split_name(name).1)
    {
        builder.set_first_rule(rule, view.text());
        builder.make_first_native(view.text());
    }
    // An unknown name that nothing closes, in front of the fields, is the record's start tag misspelt.
    let misspelt_tag = region.find_unclosed_first_tag().filter(|tag| {
        let name = tag.name(view.text());
        builder
            .document()
            .find_rule(builder.first().context(), name)
            .role
            == Role::Unknown
            && !name.contains(':')
            && view.peek_after_whitespace(tag.end()) == Some(b'<')
    });
    build_record(
        region,
        misspelt_tag.map_or(0, |tag| tag.end()),
        builder,
        step,
    )
}

/// Fills the open record with the `region` from `content_start` on, and ends it.
fn build_record(
    region: &RecoveryRegion,
    content_start: usize,
    builder: &mut TreeBuilder,
    step: &mut Step<'_>,
) -> Result<(Unit, usize), Interrupt> {
    let source = step.text();
    let name = builder.first().name().slice(source);
    FieldRepairer::new(region, content_start, builder, step).run()?;
    builder.end_element_with_range(source, region.end()..region.end());
    let warnings = builder.warnings();
    warnings.begin_field();
    if let Boundary::RecordEndTag(end_tag) = region.boundary() {
        check_end_tag(name, &end_tag, source, warnings);
        return Ok((Unit::Record(RecordEnd::EndTag), end_tag.end()));
    }
    let Some(truncation) = region.boundary().to_truncation(name) else {
        warnings.add(region.end(), Repair::MissingEndTag { name });
        return Ok((Unit::Record(RecordEnd::Implied), region.end()));
    };
    if !warnings.contains(WarningKind::Truncated) {
        warnings.add(region.end(), truncation);
    }
    let length = if matches!(region.boundary(), Boundary::EndOfInput) {
        source.len()
    } else {
        region.next_start()
    };
    Ok((Unit::Record(RecordEnd::Truncated), length))
}
