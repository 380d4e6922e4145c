//! Reads the tokens of well-formed XML.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use quick_xml::parser::{CommentParser, ElementParser, Parser, PiParser};

use super::scan::{find_name_end, is_name_start};
use super::simple::{self, Leaf};
use super::token::{
    CDATA_END, CDATA_END_FINDER, CDATA_START, Section, SectionKind, Tag, TagKind, TagSyntax, Token,
};
use crate::input::{Interrupt, View};

pub struct Tokenizer {
    level: Level,
    is_accelerated: bool,
    /// For each kind of section, text offsets between which no terminator begins. It keeps the time
    /// linear when many items begin a section that never ends.
    searched_ranges: [Option<Range<u64>>; 3],
}

impl Tokenizer {
    pub fn new(is_accelerated: bool) -> Self {
        Self {
            level: Level::new(),
            is_accelerated,
            searched_ranges: Default::default(),
        }
    }

    /// The processor's vector instructions.
    #[inline]
    pub fn level(&self) -> Level {
        self.level
    }

    #[inline]
    pub fn is_accelerated(&self) -> bool {
        self.is_accelerated
    }

    /// Returns the token that the `<` at `start` begins, or `None` if XML has no such token.
    #[inline]
    pub fn read_token(&mut self, view: View<'_>, start: usize) -> Result<Option<Token>, Interrupt> {
        let rest = &view.bytes()[start..];
        if let Some(kind) = SectionKind::detect(rest) {
            return Ok(self.read_section(view, kind, start)?.map(Token::Section));
        }
        if matches!(rest, b"<?" | b"<!-") || CDATA_START.as_bytes().starts_with(rest) {
            return view.require_final(None);
        }
        let tag = self.read_tag(view, start)?;
        Ok(tag.map(Token::Tag))
    }

    /// Returns the next tag at or after `index`, or `None` if a token is malformed or the input ends.
    /// `on_section` receives the sections before the tag.
    pub fn find_next_tag(
        &mut self,
        view: View<'_>,
        mut index: usize,
        mut on_section: impl FnMut(Section),
    ) -> Result<Option<Tag>, Interrupt> {
        while let Some(start) = view.find_byte(b'<', index) {
            match self.read_token(view, start)? {
                Some(Token::Section(section)) => {
                    on_section(section);
                    index = section.end();
                }
                Some(Token::Tag(tag)) => return Ok(Some(tag)),
                None => return Ok(None),
            }
        }
        view.require_final(None)
    }

    /// Returns the tag that the `<` at `start` begins, or `None` if it is no well-formed tag.
    #[inline]
    pub fn read_tag(&self, view: View<'_>, start: usize) -> Result<Option<Tag>, Interrupt> {
        if self.is_accelerated
            && let Some(tag) = dispatch!(self.level, simd => scan_start_tag(simd, view, start))
        {
            return Ok(Some(tag));
        }
        self.read_any_tag(view, start)
    }

    /// Returns the element after any whitespace at `start`, if the vector scans show it to be a well-formed leaf.
    #[inline]
    pub fn read_leaf_element(&self, view: View<'_>, start: usize) -> Option<(Tag, Leaf)> {
        if !self.is_accelerated {
            return None;
        }
        dispatch!(self.level, simd => scan_leaf_element(simd, view, start))
    }

    #[inline(never)]
    fn read_any_tag(&self, view: View<'_>, start: usize) -> Result<Option<Tag>, Interrupt> {
        let bytes = view.bytes();
        let (kind, name_start) = match bytes[start..] {
            [_, first, ..] if is_name_start(first) => (TagKind::Start, start + 1),
            [_, b'/', first, ..] if is_name_start(first) => (TagKind::End, start + 2),
            [_] | [_, b'/'] => return view.require_final(None),
            _ => return Ok(None),
        };
        let name = name_start..find_name_end(bytes, name_start);
        let build_tag =
            |end| Tag::from_source(bytes, kind, TagSyntax::WellFormed, start..end, name.clone());
        if self.is_accelerated && bytes.get(name.end) == Some(&b'>') {
            return Ok(build_tag(name.end + 1));
        }
        // No well-formed tag holds a `<`. Without this bound, a missing quote would run on across items.
        let next_bracket = view.find_byte(b'<', name.end);
        match ElementParser::Outside.feed(&bytes[name.end..next_bracket.unwrap_or(view.len())]) {
            Some(distance) => Ok(build_tag(name.end + distance + 1)),
            None if next_bracket.is_some() => Ok(None),
            None => view.require_final(None),
        }
    }

    /// Returns the section of this `kind` that begins at `start`, or `None` if it never ends.
    pub fn read_section(
        &mut self,
        view: View<'_>,
        kind: SectionKind,
        start: usize,
    ) -> Result<Option<Section>, Interrupt> {
        let body_offset = view.to_text_offset(start + kind.start_delimiter().len());
        let cached = &mut self.searched_ranges[kind as usize];
        let searched = match cached {
            Some(range) if (range.start..=range.end).contains(&body_offset) => range.clone(),
            _ => body_offset..body_offset,
        };
        let search_start = view.to_index(searched.end).min(view.len());
        let end = find_section_end(kind, &view.bytes()[search_start..])
            .map(|length| search_start + length);
        let searched_length = end
            .unwrap_or(view.len() + 1)
            .saturating_sub(kind.terminator().len());
        let searched_end = view.to_text_offset(searched_length);
        if cached.as_ref().is_none_or(|range| range.end < searched_end) {
            *cached = Some(searched.start..searched_end);
        }
        match end {
            Some(end) => Ok(Some(Section::new(kind, start..end))),
            None => view.require_final(None),
        }
    }
}

#[inline(always)]
fn scan_start_tag<S: Simd>(simd: S, view: View<'_>, start: usize) -> Option<Tag> {
    let name = simple::Bracket::scan(simd, view.bytes(), start)?.scan_name(simd)?;
    simple::scan_start_tag(simd, view, name)
}

#[inline(always)]
fn scan_leaf_element<S: Simd>(simd: S, view: View<'_>, start: usize) -> Option<(Tag, Leaf)> {
    let name = simple::Bracket::scan(simd, view.bytes(), start)?.scan_name(simd)?;
    let tag = simple::scan_start_tag(simd, view, name)?;
    Some((tag, simple::scan_leaf(simd, view.bytes(), tag, name)?))
}

/// Returns the index after the first terminator in `bytes`.
fn find_section_end(kind: SectionKind, bytes: &[u8]) -> Option<usize> {
    match kind {
        SectionKind::Comment => CommentParser::default().feed(bytes),
        SectionKind::Instruction => PiParser::default().feed(bytes).map(|index| index + 1),
        // quick-xml has no public parser for CDATA sections.
        SectionKind::Cdata => CDATA_END_FINDER
            .find(bytes)
            .map(|index| index + CDATA_END.len()),
    }
}
