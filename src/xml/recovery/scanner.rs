//! The tokenizer, the tree builder and the look-ahead of one document, and the questions that need all three.

use super::lookahead::{Balance, Lookahead, Nesting};
use crate::input::{Interrupt, Step, View};
use crate::model::Span;
use crate::xml::builder::TreeBuilder;
use crate::xml::grammar::{Name, Role};
use crate::xml::namespaces::NameContext;
use crate::xml::tokenizer::{LenientToken, Tag, TagKind, Tokenizer};

/// How many tokens of an element are searched for a child that the grammar knows.
const MAX_SEARCHED_TOKENS: usize = 64;

pub struct Scanner {
    pub(in crate::xml) tokenizer: Tokenizer,
    pub(in crate::xml) builder: TreeBuilder,
    lookahead: Lookahead,
}

impl Scanner {
    #[inline]
    pub fn new(tokenizer: Tokenizer, builder: TreeBuilder) -> Self {
        Self {
            tokenizer,
            builder,
            lookahead: Lookahead::default(),
        }
    }

    /// Returns whether the tags in the element `name` balance. Its content begins at `content_start`.
    pub fn find_balance(
        &mut self,
        name: Span,
        content_start: usize,
        nesting: Nesting,
        step: &mut Step<'_>,
    ) -> Result<Balance, Interrupt> {
        self.lookahead.find_balance(
            name,
            content_start,
            nesting,
            &mut self.tokenizer,
            &self.builder,
            step,
        )
    }

    /// Whether the look-ahead for an earlier element has read the start of `view`.
    pub fn has_looked_at(&self, view: View<'_>) -> bool {
        self.lookahead.has_passed(view.to_text_offset(0))
    }

    /// Whether `tag`, which has a record's name and stands in `context`, begins an element that holds a record's field.
    pub fn begins_record(
        &mut self,
        view: View<'_>,
        tag: &Tag,
        context: NameContext,
    ) -> Result<bool, Interrupt> {
        if tag.kind() != TagKind::Start {
            return Ok(false);
        }
        let container = self.builder.container_context();
        let document = self.builder.document();
        let name = document.resolve_name(container, tag.name(view.text()));
        let mut scope = document.grammar().find_rule(container.scope(), name).scope;
        // In a record, an element of the other dialect is an extension.
        if scope == 0 && self.builder.first().role() != Role::Record {
            scope = document
                .grammar()
                .find_misplaced_rule(container.scope(), name.local)
                .map_or(0, |rule| rule.scope);
        }
        self.has_known_child(view, tag.end(), context.with_scope(scope), |_| true)
    }

    /// Whether the element whose content begins at `index` has a child that is known in `context`, and whose role `counts`.
    pub fn has_known_child(
        &mut self,
        view: View<'_>,
        mut index: usize,
        context: NameContext,
        counts: fn(Role) -> bool,
    ) -> Result<bool, Interrupt> {
        let document = self.builder.document();
        let mut depth = 0usize;
        for _ in 0..MAX_SEARCHED_TOKENS {
            let Some(start) = view.find_byte(b'<', index) else {
                return view.require_final_or_limit(false);
            };
            index = start + 1;
            match self.tokenizer.read_lenient_token(view, start)? {
                LenientToken::Tag(tag) if tag.is_end_tag() && depth == 0 => return Ok(false),
                LenientToken::Tag(tag) if tag.is_end_tag() => depth -= 1,
                LenientToken::Tag(tag) => {
                    // An element that brings its own default namespace will have it counted as the document's.
                    let name = document.resolve_name(context, tag.name(view.text()));
                    let name = Name {
                        is_native: name.is_native || !name.has_prefix(),
                        ..name
                    };
                    let role = document.grammar().find_rule(context.scope(), name).role;
                    if depth == 0 && role != Role::Unknown && counts(role) {
                        return Ok(true);
                    }
                    depth += usize::from(tag.kind() == TagKind::Start);
                }
                LenientToken::SectionStart(kind) => {
                    match self.tokenizer.read_section(view, kind, start)? {
                        Some(section) => index = section.end(),
                        None => return Ok(false),
                    }
                }
                _ => {}
            }
        }
        Ok(false)
    }
}
