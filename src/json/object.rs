//! Reads the members of one object, within the limits.

use super::region::{FEED_KEYS, MAX_VALUE_DEPTH, begins_document, find_boundary};
use super::repair::RepairedObject;
use super::value::{Member, ObjectParser, SyntaxError};
use crate::error::ErrorKind;
use crate::input::{InputEnd, Interrupt, Repair, Step, View};

/// The nesting depth of the feed's own members, and of an item's.
pub const FEED_DEPTH: usize = 1;
pub const ITEM_DEPTH: usize = 3;

/// How the reading of an object ended.
pub enum ObjectEnd {
    /// The index after its closing brace.
    Complete(usize),
    Error(SyntaxError),
    /// It is the top-level object of another feed.
    Document,
}

/// Returns the members of the object that `view` begins with, up to its end or its first error.
pub fn parse_members<'a>(
    view: View<'a>,
    may_be_document: bool,
    step: &mut Step<'_>,
) -> Result<(Vec<Member<'a>>, ObjectEnd), Interrupt> {
    const USUAL_MEMBER_COUNT: usize = 12;
    let mut parser = ObjectParser::new(view.text());
    let mut members = Vec::with_capacity(USUAL_MEMBER_COUNT);
    let mut may_be_document = may_be_document;
    loop {
        let key = match parser.parse_key() {
            Ok(Some(key)) => key,
            Ok(None) => return Ok((members, ObjectEnd::Complete(parser.index()))),
            Err(error) => return Ok((members, ObjectEnd::Error(error))),
        };
        if FEED_KEYS.contains(&&*key)
            && std::mem::take(&mut may_be_document)
            && begins_document(view, 0)?
        {
            return Ok((members, ObjectEnd::Document));
        }
        match parser.parse_value(key) {
            Ok(_) if members.len() > step.limits().max_node_count() / 2 => {
                return Err(step.limits().memory_error());
            }
            Ok(member) => members.push(member),
            Err(error) => return Ok((members, ObjectEnd::Error(error))),
        }
    }
}

/// Returns the members of a `repaired` object at this `depth`, as far as they are valid, and whether all are.
pub fn recover_members<'a>(
    repaired: &'a RepairedObject,
    is_truncated: bool,
    depth: usize,
    step: &mut Step<'_>,
) -> Result<(Vec<Member<'a>>, bool), Interrupt> {
    let (members, end) = parse_members(View::from_complete_text(&repaired.json), false, step)?;
    for member in &members {
        check_depth(member, depth, step)?;
    }
    let is_valid = matches!(end, ObjectEnd::Complete(_));
    if !is_valid {
        step.warn(0, Repair::UnrecoverableJson);
    } else if !is_truncated {
        step.warn(0, Repair::InvalidJson);
    }
    Ok((members, is_valid))
}

/// Returns how much of `view` was read before `error`, unless more input may remove the error.
pub fn measure_failed_attempt(error: SyntaxError, view: View<'_>) -> Result<usize, Interrupt> {
    match error {
        SyntaxError::Invalid(index) => Ok(index),
        // Items that continue up to the limit are the rest of the feed. Anything else is too large a record.
        SyntaxError::Incomplete if view.end() == InputEnd::Limit => {
            find_boundary(view, view.len() / 2, None)?
                .map(|_| view.len())
                .ok_or(Interrupt::Incomplete)
        }
        SyntaxError::Incomplete => view.require_final(view.len()),
    }
}

/// Fails if the value of a `member` at this `depth` nests too deep.
pub fn check_depth(
    member: &Member<'_>,
    depth: usize,
    step: &mut Step<'_>,
) -> Result<(), Interrupt> {
    let value_depth = member.value.measure_depth();
    if value_depth + usize::from(depth > FEED_DEPTH) > MAX_VALUE_DEPTH {
        let message =
            format!("a JSON value exceeds the fixed nesting depth limit of {MAX_VALUE_DEPTH}");
        return Err(Interrupt::failure(ErrorKind::DepthLimit, 0, message));
    }
    if value_depth + depth > step.limits().max_depth() {
        return Err(step.limits().depth_error(0, "JSON values"));
    }
    Ok(())
}
