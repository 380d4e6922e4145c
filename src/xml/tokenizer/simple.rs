//! Recognises the commonest tokens with vector instructions alone. `None` never means an error,
//! but only that the [`Tokenizer`](super::Tokenizer) must read the token.

use std::ops::Range;

use fearless_simd::Simd;

use super::character_data::CharacterData;
use super::scan::{self, SHORT_BYTES};
use super::token::{CDATA_END, CDATA_START, Tag, TagKind, TagSyntax};
use crate::input::{View, is_whitespace};
use crate::model::{Span, ValueEncoding};
use crate::value::block::{find_first_bit, get_array};

/// A `<` with the short whitespace before it, and enough text after it for a short name.
#[derive(Clone, Copy)]
pub struct Bracket<'a> {
    whitespace_start: usize,
    whitespace_length: usize,
    whitespace: &'a [u8; SHORT_BYTES],
    /// The bytes after the `<`.
    following: &'a [u8; SHORT_BYTES],
}

impl<'a> Bracket<'a> {
    /// Returns the `<` that follows any short whitespace at `start`.
    #[inline(always)]
    pub fn scan<S: Simd>(simd: S, bytes: &'a [u8], start: usize) -> Option<Self> {
        let window = get_array::<{ 2 * SHORT_BYTES + 1 }>(bytes, start)?;
        let whitespace = window.first_chunk()?;
        let whitespace_length = scan::measure_whitespace(simd, whitespace);
        let [b'<', following @ ..] = window
            .get(whitespace_length..)?
            .first_chunk::<{ SHORT_BYTES + 1 }>()?
        else {
            return None;
        };
        Some(Self {
            whitespace_start: start,
            whitespace_length,
            whitespace,
            following,
        })
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.whitespace_start + self.whitespace_length
    }

    #[inline(always)]
    pub fn whitespace_length(self) -> usize {
        self.whitespace_length
    }

    #[inline(always)]
    pub fn to_whitespace<S: Simd>(self, simd: S) -> CharacterData {
        let is_literal = find_first_bit(scan::find_equal(simd, self.whitespace, b'\r'))
            >= self.whitespace_length;
        CharacterData::from_text(self.whitespace_start..self.index(), is_literal, true)
    }

    /// Returns the short name that follows it, if it may begin a start tag.
    #[inline(always)]
    pub fn scan_name<S: Simd>(self, simd: S) -> Option<ShortName<'a>> {
        // Of the bytes in a name, only those below this may not begin it.
        if self.following[0] < b'A' {
            return None;
        }
        let length = scan::measure_name(simd, self.following);
        (length < SHORT_BYTES).then_some(ShortName {
            start: self.index() + 1,
            length,
            bytes: self.following,
        })
    }
}

/// A name that fits in one vector.
#[derive(Clone, Copy)]
pub struct ShortName<'a> {
    start: usize,
    length: usize,
    /// The name, and whatever follows it.
    bytes: &'a [u8; SHORT_BYTES],
}

impl<'a> ShortName<'a> {
    /// Returns `None` if `name` is long, or near the end of `bytes`.
    #[inline(always)]
    pub fn from_span(bytes: &'a [u8], name: Span) -> Option<Self> {
        let bytes = get_array(bytes, name.start())?;
        (name.len() < SHORT_BYTES).then_some(Self {
            start: name.start(),
            length: name.len(),
            bytes,
        })
    }

    #[inline(always)]
    pub fn span(self) -> Span {
        Span::from_range(self.start..self.start + self.length)
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.length
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> &'a [u8; SHORT_BYTES] {
        self.bytes
    }
}

/// The content of an element that holds only text or one CDATA section.
#[derive(Clone, Copy)]
pub struct Leaf {
    value: Span,
    encoding: ValueEncoding,
    end: u32,
}

impl Leaf {
    #[inline(always)]
    pub fn to_value(self) -> (Span, ValueEncoding) {
        (self.value, self.encoding)
    }

    /// The index after the element.
    #[inline(always)]
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// Returns the end tag of the element that `start_tag` begins, which is no empty-element tag.
    #[inline]
    pub fn to_end_tag(self, start_tag: &Tag) -> Tag {
        let name = self.end() - ">".len() - start_tag.name_span().len()..self.end() - ">".len();
        Tag::new(
            TagKind::End,
            TagSyntax::WellFormed,
            name.start - "</".len()..self.end(),
            name.clone(),
            name.end,
        )
    }
}

/// Returns the start tag that has this `name`.
#[inline(always)]
pub fn scan_start_tag<S: Simd>(simd: S, view: View<'_>, name: ShortName<'_>) -> Option<Tag> {
    match scan_bare_tag(name) {
        None => scan_tag_with_attributes(simd, view, name),
        tag => tag,
    }
}

/// Returns the start tag that has this `name`, if it has nothing else.
#[inline(always)]
pub fn scan_bare_tag(name: ShortName<'_>) -> Option<Tag> {
    let name_end = name.start + name.length;
    (name.bytes[name.length] == b'>').then(|| {
        Tag::new(
            TagKind::Start,
            TagSyntax::Literal,
            name.start - 1..name_end + 1,
            name.start..name_end,
            name_end,
        )
    })
}

/// Returns the start tag that has this `name`, if its quotes are of one kind and hide no `>`.
#[inline(always)]
fn scan_tag_with_attributes<S: Simd>(simd: S, view: View<'_>, name: ShortName<'_>) -> Option<Tag> {
    let bytes = view.bytes();
    let name = name.span();
    let start = name.start() - 1;
    let scan = scan::scan_attributes(simd, bytes, name.end());
    if !scan.has_paired_quotes || bytes.get(scan.bracket_index) != Some(&b'>') {
        return None;
    }
    let syntax = if scan.is_literal {
        TagSyntax::Literal
    } else {
        TagSyntax::WellFormed
    };
    let tag = Tag::from_source(
        bytes,
        TagKind::Start,
        syntax,
        start..scan.bracket_index + 1,
        name.range(),
    )?;
    Some(if scan.may_declare_namespace {
        tag
    } else {
        tag.without_declarations()
    })
}

/// Returns the content of the element that `tag` begins, whose name is `name`, if that is a leaf.
#[inline(always)]
pub fn scan_leaf<S: Simd>(simd: S, bytes: &[u8], tag: Tag, name: ShortName<'_>) -> Option<Leaf> {
    if tag.kind() == TagKind::Empty {
        let (value, encoding) = tag.to_empty_value();
        return Some(Leaf {
            value,
            encoding,
            end: tag.end() as u32,
        });
    }
    let data = if get_array(bytes, tag.end()) == Some(b"<!") {
        let (body, is_literal) = scan_cdata_section(simd, bytes, tag.end())?;
        CharacterData::from_cdata(tag.end()..body.end + CDATA_END.len(), body, is_literal)
    } else {
        let (end, is_literal) = scan::scan_text(simd, bytes, tag.end());
        CharacterData::from_text(tag.end()..end, is_literal, false)
    };
    let end = scan_end_tag(simd, bytes, data.span().end(), name)?;
    let (value, encoding) = data.to_trimmed_value();
    Some(Leaf {
        value,
        encoding,
        end: end as u32,
    })
}

/// If exactly `</name>` begins at `start`, returns the index after it.
#[inline(always)]
pub fn scan_end_tag<S: Simd>(
    simd: S,
    bytes: &[u8],
    start: usize,
    name: ShortName<'_>,
) -> Option<usize> {
    let (prefix, actual) = get_array::<{ SHORT_BYTES + 2 }>(bytes, start)?.split_last_chunk()?;
    let is_match = prefix == b"</"
        && actual[name.length] == b'>'
        && scan::count_common_prefix(simd, name.bytes, actual) >= name.length;
    is_match.then_some(start + name.length + "</>".len())
}

/// Returns the text or the single CDATA section at `start`, if a tag follows it.
#[inline(always)]
pub fn scan_character_data<S: Simd>(
    simd: S,
    view: View<'_>,
    start: usize,
) -> Option<CharacterData> {
    let data = scan_to_next_bracket(simd, view, start)?;
    let is_before_tag = matches!(get_array(view.bytes(), data.span().end()), Some([b'<', next]) if !matches!(next, b'!' | b'?'));
    is_before_tag.then_some(data)
}

/// Returns the text in `range`, if it holds no `<` and one follows it.
#[inline(always)]
pub fn scan_text_range<S: Simd>(
    simd: S,
    bytes: &[u8],
    range: Range<usize>,
) -> Option<CharacterData> {
    let (end, is_literal) = scan::scan_text(simd, bytes, range.start);
    let is_blank = is_all_whitespace(&bytes[range.clone()]);
    (end == range.end).then(|| CharacterData::from_text(range, is_literal, is_blank))
}

#[inline(always)]
pub fn is_all_whitespace(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| is_whitespace(*byte))
}

/// Returns the text at `start`, or the CDATA section there with the whitespace around it.
#[inline(always)]
fn scan_to_next_bracket<S: Simd>(simd: S, view: View<'_>, start: usize) -> Option<CharacterData> {
    let bytes = view.bytes();
    let (text_end, is_literal) = scan::scan_text(simd, bytes, start);
    let is_whitespace = is_all_whitespace(&bytes[start..text_end]);
    if bytes.get(text_end + 1) != Some(&b'!') {
        return Some(CharacterData::from_text(
            start..text_end,
            is_literal,
            is_whitespace,
        ));
    }
    if !is_whitespace {
        return None;
    }
    let (body, is_literal) = scan_cdata_section(simd, bytes, text_end)?;
    let end = view.skip_whitespace(body.end + CDATA_END.len());
    Some(CharacterData::from_cdata(start..end, body, is_literal))
}

/// Returns the body of the CDATA section at `start`, and whether that needs no decoding.
#[inline(always)]
fn scan_cdata_section<S: Simd>(
    simd: S,
    bytes: &[u8],
    start: usize,
) -> Option<(Range<usize>, bool)> {
    if get_array(bytes, start) != CDATA_START.as_bytes().first_chunk::<9>() {
        return None;
    }
    let body_start = start + CDATA_START.len();
    let (body_end, is_literal) = scan::scan_cdata(simd, bytes, body_start)?;
    Some((body_start..body_end, is_literal))
}
