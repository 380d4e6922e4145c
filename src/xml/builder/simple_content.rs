//! Passes the tree builder the tokens that the vector scans recognise and no rule applies to, which are nearly all.

use fearless_simd::{Simd, dispatch};

use super::tree_builder::TreeBuilder;
use crate::input::{Interrupt, Limits, Step, View};
use crate::xml::grammar::{ElementRule, Role};
use crate::xml::tokenizer::simple::{self, Bracket, Leaf, ShortName};
use crate::xml::tokenizer::{ResolvedName, Tag};

/// Where an element stands in its tree.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    First,
    Inner,
}

impl TreeBuilder {
    /// Begins the empty tree with the start tag that the step begins with, and with the rest of its element if that
    /// is a leaf. Returns false, having read nothing, unless the name alone shows it to be a record or a field.
    #[inline]
    pub fn start_simple_tree(&mut self, step: &mut Step<'_>) -> Result<bool, Interrupt> {
        dispatch!(self.level, simd => self.start_simple_tree_with(simd, step.view(), step.limits()))
    }

    #[inline(always)]
    fn start_simple_tree_with<S: Simd>(
        &mut self,
        simd: S,
        view: View<'_>,
        limits: &mut Limits,
    ) -> Result<bool, Interrupt> {
        let bracket = Bracket::scan(simd, view.bytes(), 0).filter(|bracket| bracket.index() == 0);
        let Some(bracket) = bracket else {
            return Ok(false);
        };
        let Some(name) = bracket.scan_name(simd) else {
            return Ok(false);
        };
        let Some(tag) = scan_tag_without_declarations(simd, view, name) else {
            return Ok(false);
        };
        self.read_simple_element(simd, view, tag, name, Position::First, limits)
    }

    /// Reads on from the end of the latest tag, until the first element ends or a token needs more attention.
    #[inline]
    pub(super) fn read_simple_tokens(&mut self, step: &mut Step<'_>) -> Result<(), Interrupt> {
        dispatch!(self.level, simd => self.read_simple_tokens_with(simd, step.view(), step.limits()))
    }

    #[inline(always)]
    fn read_simple_tokens_with<S: Simd>(
        &mut self,
        simd: S,
        view: View<'_>,
        limits: &mut Limits,
    ) -> Result<(), Interrupt> {
        let max_kept_bytes = self.whitespace_mode.max_kept_bytes();
        loop {
            let bracket = Bracket::scan(simd, view.bytes(), self.index);
            if let Some(bracket) = bracket
                && let Some(name) = bracket.scan_name(simd)
            {
                // Empty whitespace wraps around, so one comparison rules out nearly all.
                if bracket.whitespace_length().wrapping_sub(1) < max_kept_bytes {
                    self.add_text(view.text(), bracket.to_whitespace(simd));
                }
                // Each branch gets its own copy of the code, and the one for bare tags is much shorter.
                let is_read = if let Some(tag) = simple::scan_bare_tag(name) {
                    self.read_simple_element(simd, view, tag, name, Position::Inner, limits)?
                } else if let Some(tag) = scan_tag_without_declarations(simd, view, name) {
                    self.read_simple_element(simd, view, tag, name, Position::Inner, limits)?
                } else {
                    false
                };
                if !is_read {
                    self.index = bracket.index();
                    return Ok(());
                }
            } else if !self.read_simple_text(simd, view, bracket) || !self.has_open_element() {
                return Ok(());
            }
        }
    }

    /// Reads the start `tag`, and the rest of its element if that is a leaf. Returns false if a rule may apply to it.
    #[inline(always)]
    fn read_simple_element<S: Simd>(
        &mut self,
        simd: S,
        view: View<'_>,
        tag: Tag,
        name: ShortName<'_>,
        position: Position,
        limits: &mut Limits,
    ) -> Result<bool, Interrupt> {
        let node_index = self.nodes.len();
        if self.is_at_depth_limit() || node_index >= limits.max_node_count() {
            return Ok(false);
        }
        let context = self.current.context();
        let resolved = self
            .names
            .resolve_short(simd, view.text(), name, context, &self.document);
        let is_allowed =
            resolved.is_ordinary || position == Position::First && is_plain_record(resolved);
        if !is_allowed {
            return Ok(false);
        }
        let leaf = simple::scan_leaf(simd, view.bytes(), tag, name);
        if position == Position::First && !has_certain_role(resolved, leaf.is_some()) {
            return Ok(false);
        }
        let rule = resolved.rule;
        self.index = leaf.map_or(tag.end(), Leaf::end);
        if rule.definition == ElementRule::SKIPPED && leaf.is_some() && !self.ignores_projection {
            return Ok(true);
        }
        // Growing the list is left to the general path, since a call here would spill every register.
        if self.nodes.len() == self.nodes.capacity() {
            return Ok(false);
        }
        let (value, encoding) = leaf.map_or(tag.to_empty_value(), Leaf::to_value);
        let node = self.nodes.push_mut(resolved.node);
        node.set_name(name.span());
        node.set_value(value, encoding);
        if !tag.attributes().is_empty() {
            self.warnings().begin_field();
            self.read_attributes(view.text(), tag, node_index, limits)?;
        }
        if position == Position::First {
            self.set_first(self.describe_element(&tag, node_index, rule, context));
        }
        if leaf.is_none() {
            self.open_element(self.describe_element(
                &tag,
                node_index,
                rule,
                self.current.context(),
            ));
        }
        Ok(true)
    }

    /// Reads text or one CDATA section, and an end tag if one follows. Returns whether it read anything.
    #[inline(always)]
    fn read_simple_text<S: Simd>(
        &mut self,
        simd: S,
        view: View<'_>,
        bracket: Option<Bracket<'_>>,
    ) -> bool {
        let bytes = view.bytes();
        let data = match bracket {
            Some(bracket) if bytes[bracket.index() + 1] == b'/' => bracket.to_whitespace(simd),
            _ => match simple::scan_character_data(simd, view, self.index) {
                Some(data) => data,
                None => return false,
            },
        };
        let tag_start = data.span().end();
        if bytes[tag_start + 1] != b'/' {
            self.add_text(view.text(), data);
            self.index = tag_start;
            return !data.span().is_empty();
        }
        let Some(name) = ShortName::from_span(bytes, self.current.name()) else {
            return false;
        };
        let Some(end) = simple::scan_end_tag(simd, bytes, tag_start, name) else {
            return false;
        };
        self.end_element(view.text(), data);
        self.index = end;
        true
    }
}

/// Returns the start tag that has this `name`, unless it may declare a namespace.
#[inline(always)]
fn scan_tag_without_declarations<S: Simd>(
    simd: S,
    view: View<'_>,
    name: ShortName<'_>,
) -> Option<Tag> {
    simple::scan_start_tag(simd, view, name).filter(|tag| !tag.may_declare_namespace())
}

#[inline(always)]
fn is_plain_record(name: &ResolvedName) -> bool {
    name.rule.role == Role::Record && !name.rule.is_miscased
}

/// Whether a child of a container is a record or a field. An unknown one with children may be another container.
#[inline(always)]
fn has_certain_role(name: &ResolvedName, is_leaf: bool) -> bool {
    match name.rule.role {
        Role::Container => false,
        Role::Unknown => is_leaf,
        _ => true,
    }
}
