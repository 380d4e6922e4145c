//! Finds out whether an element that holds a record ever ends.
//!
//! When one item is left open, many later ones usually are too. The walk for the first is resumed
//! for those, which keeps the time linear and changes no result.

use super::balance::TagStack;
use crate::input::{InputEnd, Interrupt, Step};
use crate::model::Span;
use crate::xml::builder::TreeBuilder;
use crate::xml::tokenizer::{TagKind, Tokenizer};

/// The walk gives up this far after an element's first child record, or after an XML declaration in it.
const MAX_NESTED_RECORD_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Balance {
    /// Every tag up to the element's end tag is matched. `end` is the index after that tag.
    Balanced {
        end: usize,
    },
    Unbalanced,
    /// The element holds too much to tell.
    Undecided,
}

/// How much of other records an element may hold as its children.
#[derive(Clone, Copy, PartialEq)]
pub enum Nesting {
    Bounded,
    /// Up to the record limit, since it may quote a feed.
    Unbounded,
}

#[derive(Default)]
pub struct Lookahead {
    stack: TagStack<OpenTag>,
    /// The text offset up to which the walk has read.
    offset: u64,
    latest_record_offset: u64,
    has_mismatch: bool,
}

#[derive(Default)]
struct OpenTag {
    first_child_record_offset: Option<u64>,
    first_declaration_offset: Option<u64>,
}

impl Lookahead {
    /// Whether an earlier walk has read beyond the text `offset`.
    pub fn has_passed(&self, offset: u64) -> bool {
        self.offset > offset
    }

    /// Returns whether the tags in the element `name` balance. Its content begins at `content_start`.
    pub fn find_balance(
        &mut self,
        name: Span,
        content_start: usize,
        nesting: Nesting,
        tokenizer: &mut Tokenizer,
        builder: &TreeBuilder,
        step: &mut Step<'_>,
    ) -> Result<Balance, Interrupt> {
        let view = step.view();
        let start_offset = view.to_text_offset(name.start() - 1);
        self.stack.discard_before(view.to_text_offset(0));
        if let Some(depth) = self.stack.find_depth(start_offset) {
            return self.walk(depth, nesting, tokenizer, builder, step);
        }
        let mut fresh = Self {
            offset: view.to_text_offset(content_start),
            ..Self::default()
        };
        fresh
            .stack
            .push(start_offset, name.len(), OpenTag::default());
        let balance = fresh.walk(0, nesting, tokenizer, builder, step);
        let reread_bytes = fresh.offset.min(self.offset).saturating_sub(start_offset);
        step.limits().charge_reread(reread_bytes as usize)?;
        if fresh.offset >= self.offset {
            *self = fresh;
        }
        balance
    }

    /// Reads on until the start tag at `depth` is closed.
    fn walk(
        &mut self,
        depth: usize,
        nesting: Nesting,
        tokenizer: &mut Tokenizer,
        builder: &TreeBuilder,
        step: &mut Step<'_>,
    ) -> Result<Balance, Interrupt> {
        let view = step.view();
        let max_open_count = step.limits().max_node_count();
        while let Some(element) = self.stack.get(depth) {
            let is_far_behind = |offset: Option<u64>| {
                offset.is_some_and(|offset| self.offset - offset > MAX_NESTED_RECORD_BYTES)
            };
            if nesting == Nesting::Bounded && is_far_behind(element.first_child_record_offset)
                || is_far_behind(element.first_declaration_offset)
                || self.stack.len() - depth > max_open_count
            {
                return Ok(Balance::Undecided);
            }
            if self.has_mismatch {
                return Ok(Balance::Unbalanced);
            }
            let mut has_declaration = false;
            let next = tokenizer.find_next_tag(view, view.to_index(self.offset), |section| {
                has_declaration |= section.is_xml_declaration(view.text());
            });
            // Records that continue up to the limit are the rest of the feed. Anything else is too large a record.
            if matches!(next, Err(Interrupt::Incomplete))
                && view.end() == InputEnd::Limit
                && self.latest_record_offset > view.to_text_offset(view.len() / 2)
            {
                return Ok(Balance::Undecided);
            }
            let Some(tag) = next? else {
                self.has_mismatch = true;
                continue;
            };
            let tag_offset = view.to_text_offset(tag.start());
            self.offset = view.to_text_offset(tag.end());
            if has_declaration {
                for open in self
                    .stack
                    .iter_outward_mut()
                    .take_while(|open| open.first_declaration_offset.is_none())
                {
                    open.first_declaration_offset = Some(tag_offset);
                }
            }
            if tag.is_end_tag() {
                match self.stack.match_end_tag(view, &tag) {
                    Some(found) if found.is_well_formed => self.stack.close(found.depth),
                    _ => self.has_mismatch = true,
                }
                continue;
            }
            if builder.is_record_name(tag.name(view.text()))
                && let Some(parent) = self.stack.iter_outward_mut().next()
            {
                parent.first_child_record_offset.get_or_insert(tag_offset);
                self.latest_record_offset = tag_offset;
            }
            if tag.kind() == TagKind::Start {
                self.stack
                    .push(tag_offset, tag.name_span().len(), OpenTag::default());
            }
        }
        Ok(Balance::Balanced {
            end: view.to_index(self.offset),
        })
    }
}
