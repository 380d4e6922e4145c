//! Lists and balances the tags from the start of a malformed item or field up to the next item boundary.

use super::balance::TagStack;
use super::lookahead::{Balance, Nesting};
use super::scanner::Scanner;
use super::sections::SectionContent;
use crate::input::{InputEnd, Interrupt, Repair, Step, View};
use crate::model::Span;
use crate::value::strip_prefix_any_case;
use crate::xml::grammar::Role;
use crate::xml::tokenizer::simple::Leaf;
use crate::xml::tokenizer::{
    CDATA_END, CDATA_START, CDATA_START_FINDER, LenientToken, SectionKind, Tag, TagKind,
};

/// The channel's own fields are repaired this much at a time, since there may be any amount of them.
const MAX_CHANNEL_REGION_BYTES: usize = 2 << 20;
/// Most items have no more tags than this, and a list of this size is still a small allocation.
const INITIAL_TOKEN_CAPACITY: usize = 20;

/// The byte range that an error can affect.
pub struct RecoveryRegion {
    tokens: Vec<IndexedToken>,
    end: usize,
    next_start: usize,
    boundary: Boundary,
}

/// What ends a region.
#[derive(Clone, Copy)]
pub enum Boundary {
    RecordEndTag(Tag),
    /// The start tag of a record or a container, or the end tag of a container.
    NextElement,
    /// The prolog or the root of another document.
    NextDocument,
    EndOfInput,
    SizeLimit,
}

impl Boundary {
    /// Returns the repair for the element `name`, if this boundary cuts its document short.
    pub fn to_truncation(self, name: &str) -> Option<Repair<'_>> {
        match self {
            Self::EndOfInput => Some(Repair::Truncated { name }),
            Self::NextDocument => Some(Repair::Restarted { name }),
            Self::RecordEndTag(_) | Self::NextElement | Self::SizeLimit => None,
        }
    }
}

/// A tag, or the start delimiter of a CDATA section that is malformed or has lost its terminator.
#[derive(Clone, Copy)]
pub struct IndexedToken {
    pub(super) tag: Tag,
    pub(super) is_malformed_cdata: bool,
    /// The index of a start tag's end tag, or of an end tag's start tag.
    pub(super) matching_index: Option<u32>,
    /// Every tag between this start tag and its end tag is matched.
    pub(super) is_balanced: bool,
    /// The content of a start tag's element, if the tokenizer has already recognised it as a leaf.
    pub(super) leaf: Option<Leaf>,
}

impl IndexedToken {
    fn new(tag: Tag) -> Self {
        Self {
            tag,
            is_malformed_cdata: false,
            matching_index: None,
            is_balanced: false,
            leaf: None,
        }
    }

    pub(super) fn is_start_tag(&self) -> bool {
        !self.tag.is_end_tag() && !self.is_malformed_cdata
    }

    pub(super) fn is_unmatched_end_tag(&self) -> bool {
        self.tag.is_end_tag() && self.matching_index.is_none()
    }
}

impl RecoveryRegion {
    /// Returns the region that begins at `start`, inside the record `record_name` or else directly
    /// inside a container. `is_container` knows the names of the open containers.
    pub fn find(
        start: usize,
        record_name: Option<&str>,
        is_container: &dyn Fn(&str) -> bool,
        scanner: &mut Scanner,
        step: &mut Step<'_>,
    ) -> Result<Self, Interrupt> {
        let mut finder = RegionFinder {
            view: step.view(),
            scanner,
            record_name,
            is_container,
            tokens: Vec::with_capacity(INITIAL_TOKEN_CAPACITY),
            stack: TagStack::default(),
            token_count_at_error: 0,
            balanced_end: 0,
            prolog_start: None,
            further_feed: None,
            wrapper_index: None,
            reread_bytes: 0,
        };
        let (end, boundary) = finder.find_boundary(start, step)?;
        let (early_end, boundary) = match (record_name, boundary) {
            (None, _) => (end, boundary),
            (_, Boundary::RecordEndTag(_)) if !finder.has_unclosed_root() => (end, boundary),
            _ => finder.find_end_of_unclosed_record(end, boundary),
        };
        let mut tokens = finder.tokens;
        tokens.truncate(tokens.partition_point(|token| token.tag.start() < early_end));
        step.limits().charge_reread(end - early_end)?;
        // A tag that another document cuts short has only part of a value.
        let is_cut_short = |token: &mut IndexedToken| {
            matches!(boundary, Boundary::NextDocument)
                && token.tag.is_malformed()
                && token.tag.end() == early_end
        };
        let end = tokens
            .pop_if(is_cut_short)
            .map_or(early_end, |token| token.tag.start());
        Ok(Self {
            tokens,
            end,
            next_start: early_end,
            boundary,
        })
    }

    pub fn end(&self) -> usize {
        self.end
    }

    /// The index of the boundary, which is after `end` if a partial tag lies between.
    pub fn next_start(&self) -> usize {
        self.next_start
    }

    pub fn boundary(&self) -> Boundary {
        self.boundary
    }

    /// Returns the start tag that the region's text begins with, if it has no end tag.
    pub fn find_unclosed_first_tag(&self) -> Option<Tag> {
        let first = self.tokens.first()?;
        let is_unclosed = first.tag.start() == 0
            && first.tag.kind() == TagKind::Start
            && first.matching_index.is_none();
        is_unclosed.then_some(first.tag)
    }

    pub(super) fn tokens(&self) -> &[IndexedToken] {
        &self.tokens
    }
}

struct RegionFinder<'a> {
    view: View<'a>,
    scanner: &'a mut Scanner,
    record_name: Option<&'a str>,
    is_container: &'a dyn Fn(&str) -> bool,
    tokens: Vec<IndexedToken>,
    /// The token indices of the open start tags.
    stack: TagStack<usize>,
    token_count_at_error: usize,
    /// Tags before this index are inside an element whose tags balance, and so end no region.
    balanced_end: usize,
    /// Where the XML declaration or DOCTYPE after the latest tag begins.
    prolog_start: Option<usize>,
    /// Where the first document or channel inside the record begins.
    further_feed: Option<(usize, Boundary)>,
    /// The token index of the first balanced element inside the record that holds records.
    wrapper_index: Option<usize>,
    /// What has been searched in vain and not yet charged.
    reread_bytes: usize,
}

impl RegionFinder<'_> {
    /// Lists the tokens from `start`, and returns the first boundary with its index.
    fn find_boundary(
        &mut self,
        start: usize,
        step: &mut Step<'_>,
    ) -> Result<(usize, Boundary), Interrupt> {
        let view = self.view;
        let max_channel_bytes = MAX_CHANNEL_REGION_BYTES.min(step.limits().max_record_bytes() / 2);
        let mut index = start;
        loop {
            if self.record_name.is_some()
                && self.tokens.len() < step.limits().max_node_count()
                && let Some((tag, leaf)) = self.scanner.tokenizer.read_leaf_element(view, index)
            {
                if let Some(boundary) = self.find_boundary_at(&tag, step)? {
                    return Ok(boundary);
                }
                index = self.add_leaf(tag, leaf);
                continue;
            }
            let Some(bracket) = view.find_byte(b'<', index) else {
                return view.require_final((view.len(), Boundary::EndOfInput));
            };
            let limits = step.limits();
            let is_full = self.tokens.len() > limits.max_node_count();
            if self.record_name.is_none()
                && index > start
                && (is_full || bracket > max_channel_bytes)
            {
                return Ok((bracket, Boundary::SizeLimit));
            } else if is_full && self.stack.len() > limits.max_depth() {
                return Err(limits.depth_error(bracket, "elements"));
            } else if is_full {
                return Err(limits.memory_error());
            }
            index = match self.scanner.tokenizer.read_lenient_token(view, bracket)? {
                LenientToken::Tag(tag) => match self.find_boundary_at(&tag, step)? {
                    Some(boundary) => return Ok(boundary),
                    None => self.add_tag(tag),
                },
                LenientToken::SectionStart(kind) => self.skip_section(kind, bracket)?,
                LenientToken::MalformedCdataStart { end } => self.add_malformed_cdata(bracket, end),
                LenientToken::Text => {
                    if strip_prefix_any_case(&view.text()[bracket..], "<!DOCTYPE").is_some() {
                        self.prolog_start.get_or_insert(bracket);
                    }
                    bracket + 1
                }
                LenientToken::Truncated => return Ok((bracket, Boundary::EndOfInput)),
            };
            if self.reread_bytes > 0 {
                step.limits()
                    .charge_reread(std::mem::take(&mut self.reread_bytes))?;
            }
        }
    }

    /// Returns the boundary that `tag` reveals, if any, with its index.
    fn find_boundary_at(
        &mut self,
        tag: &Tag,
        step: &mut Step<'_>,
    ) -> Result<Option<(usize, Boundary)>, Interrupt> {
        let name = tag.name(self.view.text());
        let prolog_start = self.prolog_start.take();
        let is_record = self.scanner.builder.is_record_name(name);
        if tag.start() < self.balanced_end {
            return Ok(None);
        }
        if tag.is_end_tag() {
            return Ok(self
                .find_boundary_at_end_tag(tag, is_record)?
                .map(|boundary| (tag.start(), boundary)));
        }
        if is_record {
            return Ok(self
                .find_start_of_next_record(tag, step)?
                .map(|index| (index, Boundary::NextElement)));
        }
        if self.record_name.is_none() && tag.start() > 0 {
            let builder = &self.scanner.builder;
            if builder
                .document()
                .find_rule(builder.container_context(), name)
                .role
                == Role::Container
            {
                return Ok(Some((tag.start(), Boundary::NextElement)));
            }
        }
        if self.further_feed.is_none() && tag.start() > 0 {
            self.further_feed = self.find_further_feed(tag, prolog_start, step)?;
        }
        // Among the channel's fields, only a prolog or the attributes tell a root from an extension of the same name.
        let is_certain = |(index, _): &(usize, Boundary)| {
            prolog_start.is_some_and(|start| start <= *index)
                || tag.start() == *index && has_root_attributes(tag, self.view.text())
        };
        Ok(self
            .further_feed
            .filter(|found| self.record_name.is_none() && found.0 > 0 && is_certain(found)))
    }

    fn find_boundary_at_end_tag(
        &mut self,
        tag: &Tag,
        is_record: bool,
    ) -> Result<Option<Boundary>, Interrupt> {
        let name = tag.name(self.view.text());
        if is_record
            && self
                .record_name
                .is_none_or(|record_name| record_name.eq_ignore_ascii_case(name))
        {
            // In a field, an end tag that the sentence continues after is part of the sentence.
            let is_boundary = self.stack.len() == 0
                || self.find_matching_depth(tag).is_none() && !self.precedes_text(tag)?;
            return Ok(is_boundary.then_some(Boundary::RecordEndTag(*tag)));
        }
        let ends_container = self.record_name.is_none()
            && (self.is_container)(name)
            && self.find_matching_depth(tag).is_none();
        Ok(ends_container.then_some(Boundary::NextElement))
    }

    /// Returns where the region ends because of the record's start `tag`. It does not, if a sentence
    /// continues after the tag, or the tag is inside an element that balances.
    fn find_start_of_next_record(
        &mut self,
        tag: &Tag,
        step: &mut Step<'_>,
    ) -> Result<Option<usize>, Interrupt> {
        let Some(&parent_index) = self.stack.innermost() else {
            return Ok((tag.start() > 0).then_some(tag.start()));
        };
        if tag.kind() == TagKind::Start && self.precedes_text(tag)? {
            return Ok(None);
        }
        if self.further_feed.is_some() && self.record_name.is_some() {
            return Ok(Some(tag.start()));
        }
        let parent = self.tokens[parent_index].tag;
        let role = self.find_role(&parent);
        // A parent that holds records is no field to repair, so among the channel's fields the region ends before it.
        let is_wrapper = match self.find_parent_balance(step)? {
            Balance::Balanced { .. } if self.record_name.is_none() => {
                return Ok((parent.start() > 0).then_some(parent.start()));
            }
            Balance::Balanced { .. } => {
                let context = self.scanner.builder.first().context();
                if self.wrapper_index.is_none()
                    && self.scanner.begins_record(self.view, tag, context)?
                {
                    self.wrapper_index = Some(parent_index);
                }
                return Ok(None);
            }
            Balance::Undecided => {
                role == Role::Unknown
                    && parent_index + 1 == self.tokens.len()
                    && !self.precedes_text(&parent)?
            }
            Balance::Unbalanced => false,
        };
        Ok(Some(if is_wrapper && parent.start() > 0 {
            parent.start()
        } else {
            tag.start()
        }))
    }

    /// Returns where another document or channel begins, if `tag` is its root or its start tag and is not quoted.
    fn find_further_feed(
        &mut self,
        tag: &Tag,
        prolog_start: Option<usize>,
        step: &mut Step<'_>,
    ) -> Result<Option<(usize, Boundary)>, Interrupt> {
        let document = self.scanner.builder.document();
        let name = tag.name(self.view.text());
        let boundary = if document.has_root_name(name) {
            Boundary::NextDocument
        } else if document.has_channel_name(name) {
            Boundary::NextElement
        } else {
            return Ok(None);
        };
        if tag.kind() == TagKind::Empty || self.precedes_text(tag)? {
            return Ok(None);
        }
        let is_quoted = matches!(self.find_parent_balance(step)?, Balance::Balanced { .. });
        Ok((!is_quoted).then_some((
            prolog_start
                .filter(|start| *start > 0)
                .unwrap_or(tag.start()),
            boundary,
        )))
    }

    /// Returns whether the tags in the innermost open element balance. If so, they end no region.
    fn find_parent_balance(&mut self, step: &mut Step<'_>) -> Result<Balance, Interrupt> {
        let Some(&index) = self.stack.innermost() else {
            return Ok(Balance::Unbalanced);
        };
        let parent = self.tokens[index].tag;
        if self.token_count_at_error > index || parent.is_malformed() {
            return Ok(Balance::Unbalanced);
        }
        let nesting = if self.find_role(&parent) == Role::RichText {
            Nesting::Unbounded
        } else {
            Nesting::Bounded
        };
        let balance = self
            .scanner
            .find_balance(parent.name_span(), parent.end(), nesting, step)?;
        if let Balance::Balanced { end } = balance {
            self.balanced_end = end;
        }
        Ok(balance)
    }

    /// Whether another document begins in the record and does not end there. The record's end tag is then that document's.
    fn has_unclosed_root(&self) -> bool {
        let Some((index, Boundary::NextDocument)) = self.further_feed else {
            return false;
        };
        let root = self.tokens.iter().find(|token| token.tag.start() >= index);
        root.is_some_and(|root| {
            root.matching_index.is_none() && has_root_attributes(&root.tag, self.view.text())
        })
    }

    /// A record with no end tag of its own, which extends to `end` at most, ends at a further feed,
    /// at a wrapper around records, or at the end tag of a container, whichever is first.
    fn find_end_of_unclosed_record(&self, end: usize, boundary: Boundary) -> (usize, Boundary) {
        let container_end_tag = self.tokens.iter().find(|token| {
            token.is_unmatched_end_tag() && (self.is_container)(token.tag.name(self.view.text()))
        });
        let container_end =
            container_end_tag.map(|token| (token.tag.start(), Boundary::NextElement));
        // A record that the input cuts short has reported its loss, and what it holds may be its own.
        let is_truncated = matches!(boundary, Boundary::EndOfInput) && container_end.is_none();
        let wrapper = self
            .find_outermost_wrapper()
            .filter(|_| !is_truncated)
            .map(|index| (index, Boundary::NextElement));
        let candidates = [container_end, self.further_feed, wrapper]
            .into_iter()
            .flatten();
        candidates
            .min_by_key(|(index, _)| *index)
            .unwrap_or((end, boundary))
    }

    /// Returns where the outermost closed element around the first wrapped record begins, unless it is rich text.
    fn find_outermost_wrapper(&self) -> Option<usize> {
        let wrapper_index = self.wrapper_index?;
        let outermost = self.tokens[..=wrapper_index].iter().find(|token| {
            token
                .matching_index
                .is_some_and(|end_index| end_index as usize > wrapper_index)
        })?;
        (self.find_role(&outermost.tag) != Role::RichText).then_some(outermost.tag.start())
    }

    fn find_role(&self, tag: &Tag) -> Role {
        let builder = &self.scanner.builder;
        let context = if self.record_name.is_some() {
            builder.first().context()
        } else {
            builder.container_context()
        };
        builder
            .document()
            .find_rule(context, tag.name(self.view.text()))
            .role
    }

    fn precedes_text(&self, tag: &Tag) -> Result<bool, Interrupt> {
        match self.view.peek_after_whitespace(tag.end()) {
            Some(next) => Ok(next != b'<'),
            None => self.view.require_final_or_limit(false),
        }
    }

    /// Lists `tag`, and returns the index after it. An end tag closes the nearest open element of its name, and all inside that.
    fn add_tag(&mut self, tag: Tag) -> usize {
        let index = self.tokens.len();
        let mut token = IndexedToken::new(tag);
        match tag.kind() {
            TagKind::Start => self.stack.push(
                self.view.to_text_offset(tag.start()),
                tag.name_span().len(),
                index,
            ),
            TagKind::Empty => {}
            TagKind::End => {
                let depth = self.find_matching_depth(&tag);
                if depth.is_none_or(|depth| depth + 1 < self.stack.len()) {
                    self.token_count_at_error = index + 1;
                }
                if let Some(depth) = depth
                    && let Some(&start_index) = self.stack.get(depth)
                {
                    self.stack.close(depth);
                    token.matching_index = Some(start_index as u32);
                    self.tokens[start_index].matching_index = Some(index as u32);
                    self.tokens[start_index].is_balanced = self.token_count_at_error <= start_index;
                }
            }
        }
        self.tokens.push(token);
        tag.end()
    }

    /// Lists the tags of the `leaf` that `tag` begins, and returns the index after them.
    fn add_leaf(&mut self, tag: Tag, leaf: Leaf) -> usize {
        if tag.kind() == TagKind::Empty {
            return self.add_tag(tag);
        }
        let index = self.tokens.len() as u32;
        self.tokens.push(IndexedToken {
            matching_index: Some(index + 1),
            is_balanced: true,
            leaf: Some(leaf),
            ..IndexedToken::new(tag)
        });
        self.tokens.push(IndexedToken {
            matching_index: Some(index),
            ..IndexedToken::new(leaf.to_end_tag(&tag))
        });
        leaf.end()
    }

    fn find_matching_depth(&mut self, end_tag: &Tag) -> Option<usize> {
        let found = self.stack.match_end_tag(self.view, end_tag);
        if found.is_none() {
            self.reread_bytes += self.stack.len();
        }
        found.map(|found| found.depth)
    }

    fn add_malformed_cdata(&mut self, start: usize, end: usize) -> usize {
        let tag = Tag::implied_start(start..end, Span::from_range(end..end));
        self.tokens.push(IndexedToken {
            is_malformed_cdata: true,
            ..IndexedToken::new(tag)
        });
        self.token_count_at_error = self.tokens.len();
        end
    }

    /// Returns the index after the section at `start`, or after its start delimiter if it has lost its own terminator.
    fn skip_section(&mut self, kind: SectionKind, start: usize) -> Result<usize, Interrupt> {
        let body_start = start + kind.start_delimiter().len();
        if self.view.text()[start..].starts_with("<?xml ") {
            self.prolog_start = Some(start);
        }
        Ok(match self.find_own_terminator(kind, start)? {
            Some(end) => end,
            None if kind == SectionKind::Cdata => self.add_malformed_cdata(start, body_start),
            None => {
                self.token_count_at_error = self.tokens.len();
                body_start
            }
        })
    }

    /// Returns the index after the section at `start`, unless its terminator is missing or is another section's.
    fn find_own_terminator(
        &mut self,
        kind: SectionKind,
        start: usize,
    ) -> Result<Option<usize>, Interrupt> {
        let view = self.view;
        let parent = self
            .stack
            .innermost()
            .map_or("", |index| self.tokens[*index].tag.name(view.text()));
        let exits_field = |content: &SectionContent| {
            content.has_start_delimiter || content.closes_record || content.closes_parent
        };
        let section = match self.scanner.tokenizer.read_section(view, kind, start) {
            Ok(Some(section)) => section,
            Ok(None) => return Ok(None),
            Err(Interrupt::Incomplete) if view.end() == InputEnd::Limit => {
                let content = SectionContent::search(
                    kind,
                    &view.text()[start + 1..],
                    parent,
                    &self.scanner.builder,
                    exits_field,
                );
                return if exits_field(&content) {
                    Ok(None)
                } else {
                    Err(Interrupt::Incomplete)
                };
            }
            Err(interrupt) => return Err(interrupt),
        };
        let body = &view.text()[section.body()];
        // Nearly every CDATA section ends here, before its tags are looked at.
        if kind == SectionKind::Cdata && CDATA_START_FINDER.find(body.as_bytes()).is_none() {
            let has_further_document =
                !self.is_quotation(section.end(), parent, &SectionContent::default())?
                    && SectionContent::search(kind, body, parent, &self.scanner.builder, |_| false)
                        .has_open_root;
            if has_further_document {
                self.reread_bytes += body.len();
            }
            return Ok((!has_further_document).then_some(section.end()));
        }
        let has_run_on = |content: &SectionContent| match kind {
            SectionKind::Cdata => content.has_start_delimiter && content.closes_record,
            SectionKind::Comment | SectionKind::Instruction => exits_field(content),
        };
        let content = SectionContent::search(kind, body, parent, &self.scanner.builder, has_run_on);
        let is_own_terminator = match kind {
            _ if has_run_on(&content) => false,
            SectionKind::Cdata => self.is_quotation(section.end(), parent, &content)?,
            SectionKind::Comment | SectionKind::Instruction => content.open_record_count == 0,
        };
        if !is_own_terminator {
            self.reread_bytes += content.searched_bytes;
        }
        Ok(is_own_terminator.then_some(section.end()))
    }

    /// A CDATA section that ends at `end` and holds the start of another is a quotation if the next
    /// section continues it, or if it holds no feed and its field `parent` ends with it.
    fn is_quotation(
        &self,
        end: usize,
        parent: &str,
        content: &SectionContent,
    ) -> Result<bool, Interrupt> {
        let after = &self.view.text()[self.view.skip_whitespace(end)..];
        if !after.contains('>') {
            self.view.require_final_or_limit(())?;
        }
        let ends_field = after.starts_with(CDATA_END)
            || after
                .strip_prefix("</")
                .is_some_and(|rest| rest.starts_with(parent));
        let holds_feed = content.record_count > 0 || content.has_root;
        Ok(after.starts_with(CDATA_START) || ends_field && !holds_feed && !content.closes_parent)
    }
}

/// Whether `tag` has a version or a default namespace, as a root does.
pub fn has_root_attributes(tag: &Tag, source: &str) -> bool {
    let attributes = &source[tag.attributes()];
    attributes.contains("version=") || attributes.contains("xmlns=")
}
