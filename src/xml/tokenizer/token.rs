//! The tokens of well-formed XML.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::scan::is_name_start;
use crate::input::is_whitespace;
use crate::model::{Span, ValueEncoding};

pub const CDATA_START: &str = "<![CDATA[";
pub const CDATA_END: &str = "]]>";

/// Building a finder takes longer than searching a short field with it.
pub static CDATA_START_FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(CDATA_START));
pub static CDATA_END_FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(CDATA_END));

#[derive(Clone, Copy)]
pub enum Token {
    Tag(Tag),
    Section(Section),
}

#[derive(Clone, Copy, PartialEq)]
pub enum TagKind {
    Start,
    /// `<name/>`.
    Empty,
    End,
}

/// How much attention the text between a tag's name and its end needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TagSyntax {
    /// It holds no reference, control character or line end.
    Literal,
    WellFormed,
    /// The tag's end had to be guessed, or it is an end tag with more than a name in it.
    Malformed,
}

#[derive(Clone, Copy)]
pub struct Tag {
    kind: TagKind,
    syntax: TagSyntax,
    may_declare_namespace: bool,
    span: Span,
    name: Span,
    attributes_end: u32,
}

impl Tag {
    #[inline]
    pub(super) fn new(
        kind: TagKind,
        syntax: TagSyntax,
        range: Range<usize>,
        name: Range<usize>,
        attributes_end: usize,
    ) -> Self {
        Self {
            kind,
            syntax,
            may_declare_namespace: attributes_end > name.end,
            span: Span::from_range(range),
            name: Span::from_range(name),
            attributes_end: attributes_end as u32,
        }
    }

    /// Returns the tag in the `range` of `bytes`, unless its name is followed by something that XML does not allow.
    #[inline(always)]
    pub(super) fn from_source(
        bytes: &[u8],
        kind: TagKind,
        syntax: TagSyntax,
        range: Range<usize>,
        name: Range<usize>,
    ) -> Option<Self> {
        let (kind, attributes) = match (kind, &bytes[name.end..range.end - 1]) {
            (TagKind::Start, [attributes @ .., b'/']) => (TagKind::Empty, attributes),
            (kind, attributes) => (kind, attributes),
        };
        let is_well_formed = match kind {
            TagKind::End => attributes.iter().all(|byte| is_whitespace(*byte)),
            TagKind::Start | TagKind::Empty => {
                attributes.first().is_none_or(|byte| is_whitespace(*byte))
            }
        };
        let attributes_end = name.end + attributes.len();
        is_well_formed.then(|| Self::new(kind, syntax, range, name, attributes_end))
    }

    /// Returns this tag, which is known to hold no `xmlns`.
    #[inline]
    pub(super) fn without_declarations(self) -> Self {
        Self {
            may_declare_namespace: false,
            ..self
        }
    }

    #[inline]
    pub fn may_declare_namespace(&self) -> bool {
        self.may_declare_namespace
    }

    /// Returns the value of its element before any content has been read.
    #[inline]
    pub fn to_empty_value(self) -> (Span, ValueEncoding) {
        let encoding = if self.kind == TagKind::Empty {
            ValueEncoding::SelfClosed
        } else {
            ValueEncoding::Literal
        };
        (Span::from_range(self.end()..self.end()), encoding)
    }

    /// Returns a start tag with no attributes that stands for the source `range`, and has its `name` elsewhere.
    pub fn implied_start(range: Range<usize>, name: Span) -> Self {
        Self::new(
            TagKind::Start,
            TagSyntax::Literal,
            range,
            name.range(),
            name.end(),
        )
    }

    /// Returns this tag with another `name`, and no attributes.
    pub fn with_name(self, name: Span) -> Self {
        Self {
            name,
            attributes_end: name.end() as u32,
            ..self
        }
    }

    #[inline]
    pub fn kind(&self) -> TagKind {
        self.kind
    }

    #[inline]
    pub fn is_end_tag(&self) -> bool {
        self.kind == TagKind::End
    }

    #[inline]
    pub fn start(&self) -> usize {
        self.span.start()
    }

    #[inline]
    pub fn end(&self) -> usize {
        self.span.end()
    }

    #[inline]
    pub fn name_span(&self) -> Span {
        self.name
    }

    #[inline]
    pub fn name<'a>(&self, source: &'a str) -> &'a str {
        self.name.slice(source)
    }

    /// The text between the name and the closing `>` or `/>`.
    #[inline]
    pub fn attributes(&self) -> Range<usize> {
        self.name.end()..self.attributes_end as usize
    }

    /// Whether no attribute value needs decoding.
    #[inline]
    pub fn is_literal(&self) -> bool {
        self.syntax == TagSyntax::Literal
    }

    #[inline]
    pub fn is_malformed(&self) -> bool {
        self.syntax == TagSyntax::Malformed
    }
}

/// A CDATA section, comment or processing instruction: a byte range in which tags are only text.
#[derive(Clone, Copy)]
pub struct Section {
    kind: SectionKind,
    span: Span,
}

impl Section {
    pub(super) fn new(kind: SectionKind, range: Range<usize>) -> Self {
        Self {
            kind,
            span: Span::from_range(range),
        }
    }

    pub fn kind(&self) -> SectionKind {
        self.kind
    }

    pub fn start(&self) -> usize {
        self.span.start()
    }

    pub fn end(&self) -> usize {
        self.span.end()
    }

    /// The text between its delimiters.
    pub fn body(&self) -> Range<usize> {
        self.start() + self.kind.start_delimiter().len()..self.end() - self.kind.terminator().len()
    }

    pub fn is_xml_declaration(&self, source: &str) -> bool {
        matches!(&source.as_bytes()[self.span.range()], [b'<', b'?', b'x', b'm', b'l', next, ..] if is_whitespace(*next))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SectionKind {
    Cdata,
    Comment,
    Instruction,
}

impl SectionKind {
    /// Returns the kind of section that `bytes` begins with.
    #[inline]
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'<', b'?', first, ..] => is_name_start(*first).then_some(Self::Instruction),
            [b'<', b'!', b'-', b'-', ..] => Some(Self::Comment),
            _ => bytes
                .starts_with(CDATA_START.as_bytes())
                .then_some(Self::Cdata),
        }
    }

    pub fn start_delimiter(self) -> &'static str {
        match self {
            Self::Cdata => CDATA_START,
            Self::Comment => "<!--",
            Self::Instruction => "<?",
        }
    }

    pub fn terminator(self) -> &'static str {
        match self {
            Self::Cdata => CDATA_END,
            Self::Comment => "-->",
            Self::Instruction => "?>",
        }
    }
}
