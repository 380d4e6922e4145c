//! The repair rules: builds the tree of what is inside a recovery region.

use std::ops::Range;

use super::partial_tags::{strip_partial_end_tag, strip_partial_start_tag};
use super::region::{Boundary, IndexedToken, RecoveryRegion};
use crate::input::{Interrupt, Repair, Step, WarningBuffer};
use crate::xml::builder::{TreeBuilder, WhitespaceMode};
use crate::xml::grammar::{ElementRule, Role};
use crate::xml::namespaces::NameContext;
use crate::xml::tokenizer::{Tag, TagKind};

pub struct FieldRepairer<'a, 's> {
    region: &'a RecoveryRegion,
    tokens: &'a [IndexedToken],
    source: &'s str,
    builder: &'a mut TreeBuilder,
    step: &'a mut Step<'s>,
    /// Where each element ends that has been opened in the region and holds fields.
    group_ends: Vec<GroupEnd>,
    /// The index of the next token.
    token_index: usize,
    /// The index in the source at which the text before that token begins.
    text_start: usize,
}

#[derive(Clone, Copy)]
struct GroupEnd {
    token_index: usize,
    /// That token is the group's own end tag.
    is_end_tag: bool,
}

/// The token at which the content of a field stops.
#[derive(Clone, Copy)]
enum FieldEnd {
    /// Its own end tag.
    EndTag(usize),
    /// An end tag with another name.
    MisnamedEndTag(usize),
    /// A token that cannot be its content, or the end of the region.
    Implied(usize),
}

impl<'a, 's> FieldRepairer<'a, 's> {
    /// The content begins at `start`, and goes into the element that is open in `builder`, if any.
    pub fn new(
        region: &'a RecoveryRegion,
        start: usize,
        builder: &'a mut TreeBuilder,
        step: &'a mut Step<'s>,
    ) -> Self {
        let tokens = region.tokens();
        Self {
            region,
            tokens,
            source: step.text(),
            builder,
            step,
            group_ends: Vec::new(),
            token_index: tokens.partition_point(|token| token.tag.start() < start),
            text_start: start,
        }
    }

    /// Adds the fields to the tree, and returns the index at which they end. That is before the end
    /// of the region if a size limit ended it, since its last field may then be incomplete, and if a
    /// repair has ended the field that seemed to hold a record.
    pub fn run(&mut self) -> Result<usize, Interrupt> {
        let max_field_start = match self.region.boundary() {
            Boundary::SizeLimit => self.region.end() / 2,
            _ => usize::MAX,
        };
        loop {
            let end_index = self
                .group_ends
                .last()
                .map_or(self.tokens.len(), |end| end.token_index);
            let Some(token) = self.tokens[..end_index].get(self.token_index) else {
                let Some(end) = self.group_ends.pop() else {
                    self.builder
                        .add_text_range(self.source, self.text_start..self.region.end());
                    return Ok(self.region.next_start());
                };
                self.end_group(end);
                continue;
            };
            if self.builder.current().role() != Role::RichText {
                self.builder.warnings().begin_field();
            }
            if token.is_malformed_cdata {
                self.token_index += 1;
            } else if token.tag.is_end_tag() {
                self.repair_stray_end_tag(&token.tag)?;
            } else {
                self.builder
                    .add_text_range(self.source, self.text_start..token.tag.start());
                if self.group_ends.is_empty() && token.tag.start() > max_field_start {
                    return Ok(token.tag.start());
                }
                if self.begins_record(token) {
                    self.step
                        .limits()
                        .charge_reread(self.region.end() - token.tag.start())?;
                    return Ok(token.tag.start());
                }
                self.add_element(token, end_index)?;
            }
        }
    }

    /// Whether the next token, `token`, begins a record that is in no field, and has tags and an end tag.
    fn begins_record(&self, token: &IndexedToken) -> bool {
        let has_tags = |end_index: u32| end_index as usize > self.token_index + 1;
        !self.builder.has_open_element()
            && token.tag.start() > 0
            && token.matching_index.is_some_and(has_tags)
            && self
                .find_rule(self.builder.current().context(), &token.tag)
                .role
                == Role::Record
    }

    /// Adds the element that the next token, `token`, begins. It ends before the token at `end_index`.
    fn add_element(&mut self, token: &IndexedToken, end_index: usize) -> Result<(), Interrupt> {
        let end_tag_index = token
            .matching_index
            .map(|index| index as usize)
            .filter(|index| *index < end_index);
        if let Some((leaf, end_tag_index)) = token.leaf.zip(end_tag_index) {
            self.builder.start_element(&token.tag, self.step)?;
            self.builder.end_element_with_leaf(self.source, leaf);
            self.consume_token(end_tag_index);
            return Ok(());
        }
        let rule = self.find_rule(self.builder.current().context(), &token.tag);
        let group_end = match end_tag_index {
            _ if token.tag.kind() == TagKind::Empty => None,
            Some(token_index) if token.is_balanced || self.holds_fields(rule) => Some(GroupEnd {
                token_index,
                is_end_tag: true,
            }),
            None if rule.role != Role::Unknown && self.holds_fields(rule) => Some(GroupEnd {
                token_index: self.find_end_of_unclosed_group(rule, end_index),
                is_end_tag: false,
            }),
            Some(index) => {
                return self.repair_field(
                    token.tag,
                    rule.role,
                    self.find_end_of_closed_field(index),
                );
            }
            None => {
                return self.repair_field(
                    token.tag,
                    rule.role,
                    self.find_end_of_unclosed_field(rule.role, end_index),
                );
            }
        };
        self.builder.start_element(&token.tag, self.step)?;
        self.group_ends.extend(group_end);
        self.token_index += 1;
        self.text_start = token.tag.end();
        Ok(())
    }

    /// Whether the next element, whose rule is `rule`, begins with a child that shows it to hold fields and not raw HTML.
    fn holds_fields(&self, rule: ElementRule) -> bool {
        let child_index = self.token_index + 1;
        let Some(child) = self.tokens.get(child_index) else {
            return false;
        };
        if !child.is_start_tag() || !self.follows_whitespace_only(child_index) {
            return false;
        }
        match rule.role {
            Role::Group => true,
            Role::GroupOrValue => self
                .find_rule(self.get_context_inside(rule), &child.tag)
                .role
                .is_field(),
            Role::Unknown => child.tag.name(self.source).contains(':'),
            _ => false,
        }
    }

    /// A group with no end tag ends at the first element that belongs to its parent.
    fn find_end_of_unclosed_group(&self, rule: ElementRule, end_index: usize) -> usize {
        let context = self.get_context_inside(rule);
        let mut index = self.token_index + 1;
        while let Some(token) = self.tokens[..end_index].get(index) {
            if token.is_start_tag()
                && self.find_rule(context, &token.tag).role == Role::Unknown
                && self.is_sibling(&token.tag)
            {
                return index;
            }
            index = token
                .matching_index
                .map_or(index, |matching| index.max(matching as usize))
                + 1;
        }
        end_index
    }

    fn end_group(&mut self, end: GroupEnd) {
        let name = self.builder.current().name().slice(self.source);
        let content_end = self.get_token_start(end.token_index);
        self.builder
            .end_element_with_range(self.source, self.text_start..content_end);
        self.text_start = content_end;
        if end.is_end_tag {
            let end_tag = self.consume_token(end.token_index);
            check_end_tag(name, &end_tag, self.source, self.builder.warnings());
        } else if self.find_truncation(end.token_index, name).is_none() {
            self.builder
                .warn(content_end, Repair::MissingEndTag { name });
        }
    }

    /// A field runs to its own end tag, at `end_tag_index`, unless an earlier end tag that is
    /// unmatched has a field's name and precedes a sibling's start tag. In
    /// `<title>A</link><guid>1</guid></title>`, that is `</link>`.
    fn find_end_of_closed_field(&self, end_tag_index: usize) -> FieldEnd {
        let misnamed = (self.token_index + 1..end_tag_index).find(|&index| {
            let next = &self.tokens[index + 1];
            self.is_stray_end_tag(index)
                && self.has_text_field_name(&self.tokens[index].tag)
                && next.is_start_tag()
                && self.follows_whitespace_only(index + 1)
                && self.is_sibling(&next.tag)
        });
        misnamed.map_or(FieldEnd::EndTag(end_tag_index), FieldEnd::MisnamedEndTag)
    }

    /// A field with no end tag ends at a misspelt one, at the next field, or with its record. Only rich text may hold tags.
    fn find_end_of_unclosed_field(&self, role: Role, end_index: usize) -> FieldEnd {
        let first_index = self.token_index + 1;
        let follows_stray_end_tag = |index: usize| {
            index > first_index
                && self.is_stray_end_tag(index - 1)
                && self.follows_whitespace_only(index)
        };
        let mut may_hold_tags = role == Role::RichText;
        let next_field = (first_index..end_index).find(|&index| {
            let token = &self.tokens[index];
            may_hold_tags |= token.is_malformed_cdata;
            token.is_start_tag()
                && (!may_hold_tags || follows_stray_end_tag(index) || self.is_sibling(&token.tag))
        });
        match next_field.unwrap_or(end_index) {
            index if follows_stray_end_tag(index) => FieldEnd::MisnamedEndTag(index - 1),
            index => FieldEnd::Implied(index),
        }
    }

    /// Adds the field that the next token, `tag`, begins. Tags inside it that do not balance stay as they are written.
    fn repair_field(&mut self, mut tag: Tag, role: Role, end: FieldEnd) -> Result<(), Interrupt> {
        let name = tag.name(self.source);
        let (FieldEnd::EndTag(end_index)
        | FieldEnd::MisnamedEndTag(end_index)
        | FieldEnd::Implied(end_index)) = end;
        let mut content = tag.end()..self.get_token_start(end_index);
        let has_tags = self.tokens[self.token_index + 1..end_index]
            .first()
            .is_some_and(|first| !first.is_malformed_cdata);
        match end {
            FieldEnd::EndTag(_) => {
                let end_tag = self.consume_token(end_index);
                check_end_tag(name, &end_tag, self.source, self.builder.warnings());
                if has_tags {
                    self.builder
                        .warn(content.start, Repair::UnbalancedMarkup { name });
                }
            }
            FieldEnd::MisnamedEndTag(_) => {
                let end_tag = self.consume_token(end_index);
                self.builder.warn(
                    end_tag.start(),
                    Repair::MismatchedEndTag {
                        name,
                        end_name: end_tag.name(self.source),
                    },
                );
                // Of two names, the one that is a field's is the one that was meant.
                if role == Role::Unknown && self.has_text_field_name(&end_tag) {
                    tag = tag.with_name(end_tag.name_span());
                }
            }
            FieldEnd::Implied(_) => {
                self.token_index = end_index;
                self.text_start = content.end;
                if let Some(truncation) = self.find_truncation(end_index, name) {
                    self.builder.warn(content.end, truncation);
                    // Half a link or a date would be a wrong one.
                    if role != Role::RichText
                        && self.builder.whitespace_mode() == WhitespaceMode::DropIgnorable
                    {
                        return Ok(());
                    }
                } else {
                    self.builder
                        .warn(tag.start(), Repair::MissingEndTag { name });
                    content.end = content.start
                        + strip_partial_end_tag(&self.source[content.clone()], name).len();
                }
            }
        }
        self.add_field(&tag, content, has_tags)
    }

    /// An end tag that closes nothing is dropped, unless it has a field's name and follows text.
    /// That field has then lost its start tag.
    fn repair_stray_end_tag(&mut self, end_tag: &Tag) -> Result<(), Interrupt> {
        let name = end_tag.name(self.source);
        let text = self.source[self.text_start..end_tag.start()].trim_ascii_start();
        if self.has_text_field_name(end_tag) && !text.is_empty() {
            let start = end_tag.start() - text.len();
            let content_start = end_tag.start() - strip_partial_start_tag(text, name).len();
            self.builder.warn(start, Repair::MissingStartTag { name });
            self.add_field(
                &Tag::implied_start(start..start, end_tag.name_span()),
                content_start..end_tag.start(),
                false,
            )?;
        } else {
            self.builder
                .add_text_range(self.source, self.text_start..end_tag.start());
            self.builder
                .warn(end_tag.start(), Repair::StrayEndTag { name });
        }
        self.consume_token(self.token_index);
        Ok(())
    }

    fn add_field(
        &mut self,
        tag: &Tag,
        content: Range<usize>,
        has_tags: bool,
    ) -> Result<(), Interrupt> {
        self.builder.start_element(tag, self.step)?;
        if has_tags {
            self.builder.end_element_with_markup(self.source, content);
        } else {
            self.builder.end_element_with_range(self.source, content);
        }
        Ok(())
    }

    /// Continues after the token at `index`, and returns its tag.
    fn consume_token(&mut self, index: usize) -> Tag {
        let tag = self.tokens[index].tag;
        self.token_index = index + 1;
        self.text_start = tag.end();
        tag
    }

    /// Whether the token at `index` is an end tag that closes nothing: it has no start tag, or that
    /// of a field which a repair has already ended.
    fn is_stray_end_tag(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        let is_open = |start_index: u32| {
            let name = self.tokens[start_index as usize].tag.name_span();
            start_index as usize >= self.token_index
                || self
                    .builder
                    .open_elements()
                    .any(|element| element.name() == name)
        };
        token.tag.is_end_tag() && !token.matching_index.is_some_and(is_open)
    }

    /// Whether `tag` begins a field or an extension of the innermost open element.
    fn is_sibling(&self, tag: &Tag) -> bool {
        let context = self.builder.current().context();
        let (name, prefix) = self
            .builder
            .document()
            .namespaces
            .resolve_name(context, tag.name(self.source));
        let is_extension = name.has_prefix() && !prefix.is_undeclared && !name.is_native;
        is_extension || self.find_rule(context, tag).role != Role::Unknown
    }

    /// Whether `tag` names a field that may hold text, which a group may not.
    fn has_text_field_name(&self, tag: &Tag) -> bool {
        let role = self.find_rule(self.builder.current().context(), tag).role;
        matches!(role, Role::RichText | Role::Value | Role::GroupOrValue)
    }

    fn find_rule(&self, context: NameContext, tag: &Tag) -> ElementRule {
        self.builder
            .document()
            .find_rule(context, tag.name(self.source))
    }

    fn get_context_inside(&self, rule: ElementRule) -> NameContext {
        self.builder.current().context().with_scope(rule.scope)
    }

    /// The index after the last token stands for the end of the region.
    fn get_token_start(&self, index: usize) -> usize {
        self.tokens
            .get(index)
            .map_or(self.region.end(), |token| token.tag.start())
    }

    /// Whether only whitespace lies between the token at `index` and the one before it.
    fn follows_whitespace_only(&self, index: usize) -> bool {
        self.step
            .view()
            .skip_whitespace(self.tokens[index - 1].tag.end())
            >= self.get_token_start(index)
    }

    /// Returns the repair for the element `name`, if it ends at the token `index` because the document does.
    fn find_truncation<'n>(&self, index: usize, name: &'n str) -> Option<Repair<'n>> {
        self.region
            .boundary()
            .to_truncation(name)
            .filter(|_| index == self.tokens.len())
    }
}

/// Warns if `end_tag` is not exactly that of the element `name`.
pub fn check_end_tag(name: &str, end_tag: &Tag, source: &str, warnings: &mut WarningBuffer) {
    let end_name = end_tag.name(source);
    if end_tag.is_malformed() {
        warnings.add(end_tag.start(), Repair::MalformedEndTag { name });
    } else if end_name != name {
        warnings.add(end_tag.start(), Repair::MiscasedEndTag { name, end_name });
    }
}
