//! Reads everything between two tags: text, CDATA sections, comments and processing instructions.

use std::ops::Range;

use fearless_simd::dispatch;

use super::lenient::measure_cdata_start;
use super::simple;
use super::strict::Tokenizer;
use super::token::{CDATA_END, CDATA_END_FINDER, CDATA_START, Section, Tag};
use crate::input::{Interrupt, View};
use crate::model::{Span, ValueEncoding};

#[derive(Clone, Copy)]
pub struct CharacterData {
    span: Span,
    /// The same as `span`, except for a single CDATA section, where it is the section's body.
    value: Span,
    encoding: ValueEncoding,
    is_whitespace: bool,
    is_padded_cdata: bool,
}

impl CharacterData {
    /// Classifies the `range` of `source`, which holds no tag.
    pub fn classify(source: &str, range: Range<usize>) -> Self {
        let text = &source[range.clone()];
        let trimmed = text.trim_matches([' ', '\n', '\t', '\r']);
        if let Some(body) = trimmed.strip_circumfix(CDATA_START, CDATA_END)
            && CDATA_END_FINDER.find(body.as_bytes()).is_none()
            && let Some(body) = source.substr_range(body)
        {
            return Self::from_cdata(range, body.into(), false);
        }
        let bytes = text.as_bytes();
        let mut brackets = memchr::memchr_iter(b'<', bytes).peekable();
        let encoding = if brackets.peek().is_none() {
            ValueEncoding::Escaped
        } else if brackets.any(|index| measure_cdata_start(&bytes[index..]).is_some()) {
            ValueEncoding::MixedCdata
        } else {
            ValueEncoding::Mixed
        };
        Self {
            is_whitespace: trimmed.is_empty(),
            ..Self::new(range, encoding)
        }
    }

    #[inline]
    pub fn new(range: Range<usize>, encoding: ValueEncoding) -> Self {
        let span = Span::from_range(range);
        Self {
            span,
            value: span,
            encoding,
            is_whitespace: span.is_empty(),
            is_padded_cdata: false,
        }
    }

    #[inline]
    pub(super) fn from_text(range: Range<usize>, is_literal: bool, is_whitespace: bool) -> Self {
        let encoding = if is_literal {
            ValueEncoding::Literal
        } else {
            ValueEncoding::Escaped
        };
        Self {
            is_whitespace,
            ..Self::new(range, encoding)
        }
    }

    #[inline]
    pub(super) fn from_cdata(range: Range<usize>, body: Range<usize>, is_literal: bool) -> Self {
        let encoding = if is_literal {
            ValueEncoding::LiteralCdata
        } else {
            ValueEncoding::Cdata
        };
        Self {
            is_padded_cdata: range.len() > body.len() + CDATA_START.len() + CDATA_END.len(),
            value: Span::from_range(body),
            ..Self::new(range, encoding)
        }
    }

    #[inline]
    pub fn span(&self) -> Span {
        self.span
    }

    /// Whether it is empty or only whitespace.
    #[inline]
    pub fn is_whitespace(&self) -> bool {
        self.is_whitespace
    }

    /// Returns it as a value, without any whitespace around a single CDATA section.
    #[inline]
    pub fn to_trimmed_value(self) -> (Span, ValueEncoding) {
        (self.value, self.encoding)
    }

    /// Returns all of it as a value.
    #[inline]
    pub fn to_whole_value(self) -> (Span, ValueEncoding) {
        match self.encoding {
            ValueEncoding::Cdata | ValueEncoding::LiteralCdata => {
                (self.span, ValueEncoding::MixedCdata)
            }
            encoding => (self.span, encoding),
        }
    }

    /// Whether it is a single CDATA section with whitespace around it.
    #[inline]
    pub fn is_padded_cdata(&self) -> bool {
        self.is_padded_cdata
    }
}

impl Tokenizer {
    /// Reads from `start` up to the next tag, and returns both. Returns `None` if a token is malformed or the input ends.
    ///
    /// `on_section` receives every section, except a single CDATA section that holds the start of no other.
    pub fn read_character_data(
        &mut self,
        view: View<'_>,
        start: usize,
        on_section: impl FnMut(Section),
    ) -> Result<Option<(CharacterData, Tag)>, Interrupt> {
        if self.is_accelerated()
            && let Some(data) =
                dispatch!(self.level(), simd => simple::scan_character_data(simd, view, start))
        {
            return Ok(self.read_tag(view, data.span.end())?.map(|tag| (data, tag)));
        }
        let tag = self.find_next_tag(view, start, on_section)?;
        Ok(tag.map(|tag| {
            (
                CharacterData::classify(view.text(), start..tag.start()),
                tag,
            )
        }))
    }
}
