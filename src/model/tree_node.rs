//! The node type of the parser's tree and of [`Extensions`](crate::Extensions).
//!
//! Both keep their nodes in one flat list in document order, so an element is kept by copying its
//! nodes and its source text.

use super::field_set::FieldSet;
use super::namespace::NamespaceId;
use super::span::Span;

#[derive(Clone, Copy)]
pub struct TreeNode {
    /// The qualified name. For a run of text, it is an empty span at the start of the text.
    name: Span,
    value: Span,
    /// How many of the following nodes belong to this one. An element's attributes come first.
    descendant_count: u32,
    /// The index of a NUL-terminated namespace URI, or `STANDARD_URI`.
    uri_index: u32,
    /// The flags below, the origin, and the supplied fields.
    bits: u32,
    namespace: Option<NamespaceId>,
    kind: NodeKind,
    encoding: ValueEncoding,
    definition: u8,
}

/// The namespace URI is the standard spelling of the node's `NamespaceId`.
const STANDARD_URI: u32 = u32::MAX;

const HAS_CHILDREN: u32 = 1;
const HAS_PREFIX: u32 = 1 << 1;
const HAS_UNDECLARED_PREFIX: u32 = 1 << 2;
const IS_FOREIGN_DIALECT: u32 = 1 << 3;
const IS_DECODED: u32 = 1 << 4;
const ORIGIN_SHIFT: u32 = 5;
const ORIGIN_MASK: u32 = 0b111 << ORIGIN_SHIFT;
const SUPPLIED_SHIFT: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum NodeKind {
    /// Its value is its text, unless it has children. Its text is then in nodes of its own.
    Element,
    /// Belongs to the element before it.
    Attribute,
    /// Text beside child elements.
    Text,
}

/// How a value is written in the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueEncoding {
    /// The value needs no decoding.
    Literal,
    /// As `Literal`, in one CDATA section whose delimiters are outside the value.
    LiteralCdata,
    /// The element has an empty-element tag.
    SelfClosed,
    /// The value may hold references, carriage returns or forbidden characters.
    Escaped,
    /// As `LiteralCdata`, but the value may hold carriage returns or forbidden characters.
    Cdata,
    /// As `Escaped`, with comments, processing instructions or a bare `<`.
    Mixed,
    /// As `Mixed`, with CDATA sections.
    MixedCdata,
    /// The value holds tags that do not balance.
    UnbalancedMarkup,
}

impl ValueEncoding {
    #[inline]
    pub fn needs_decoding(self) -> bool {
        self >= Self::Escaped
    }
}

/// Why an element is among the extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Origin {
    /// The format has no field for it.
    #[default]
    Extension,
    /// As `Extension`, and it stood in `<rss>` and not in `<channel>`.
    Root,
    /// It filled a field, but has attributes, children or a spelling that the field does not keep. The
    /// writer puts it in the field's place for as long as the two agree, and otherwise drops it.
    Field,
    /// The start tag of a record or a body, for its attributes. Its content is in the record.
    Tag,
    /// As `Tag`, for a body that was written as child elements and not as text.
    Markup,
    /// It has a field's name but filled none: it is a repeat, is unreadable, or means something else.
    Unread,
}

impl TreeNode {
    /// The definition of an element that the grammar does not know, and of any other node.
    pub const NO_DEFINITION: u8 = u8::MAX;

    /// Returns a node in no namespace.
    #[inline]
    pub fn new(kind: NodeKind, name: Span, value: Span, encoding: ValueEncoding) -> Self {
        Self {
            name,
            value,
            descendant_count: 0,
            uri_index: STANDARD_URI,
            bits: 0,
            namespace: Some(NamespaceId::None),
            kind,
            encoding,
            definition: Self::NO_DEFINITION,
        }
    }

    #[inline]
    pub fn kind(&self) -> NodeKind {
        self.kind
    }

    #[inline]
    pub fn is_element(&self) -> bool {
        self.kind == NodeKind::Element
    }

    #[inline]
    pub fn name(&self) -> Span {
        self.name
    }

    #[inline]
    pub fn set_name(&mut self, name: Span) {
        self.name = name;
    }

    /// For an element with children, it is the element's content in the source.
    #[inline]
    pub fn value(&self) -> Span {
        self.value
    }

    #[inline]
    pub fn encoding(&self) -> ValueEncoding {
        self.encoding
    }

    #[inline]
    pub fn set_value(&mut self, value: Span, encoding: ValueEncoding) {
        self.value = value;
        self.encoding = encoding;
    }

    /// Whether the value is a span of the tree's decoded text, and not of its source.
    #[inline]
    pub fn is_decoded(&self) -> bool {
        self.bits & IS_DECODED != 0
    }

    #[inline]
    pub fn set_decoded_value(&mut self, value: Span) {
        self.value = value;
        self.bits |= IS_DECODED;
    }

    /// Whether the value is known to hold no `&` and no `<`.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.encoding == ValueEncoding::Literal && !self.has_children()
    }

    #[inline]
    pub fn descendant_count(&self) -> usize {
        self.descendant_count as usize
    }

    /// Whether the element holds child elements or runs of text, as opposed to one value.
    #[inline]
    pub fn has_children(&self) -> bool {
        self.bits & HAS_CHILDREN != 0
    }

    #[inline]
    pub fn set_descendants(&mut self, descendant_count: usize, has_children: bool) {
        self.descendant_count = descendant_count as u32;
        self.set_flag(HAS_CHILDREN, has_children);
    }

    /// It is `None` for a namespace that has no id.
    #[inline]
    pub fn namespace(&self) -> Option<NamespaceId> {
        self.namespace
    }

    /// Where the namespace URI is stored, unless it is the standard spelling of the namespace's id.
    #[inline]
    pub fn uri_index(&self) -> Option<usize> {
        (self.uri_index != STANDARD_URI).then_some(self.uri_index as usize)
    }

    #[inline]
    pub fn set_namespace(&mut self, namespace: Option<NamespaceId>, uri_index: Option<usize>) {
        self.namespace = namespace;
        self.uri_index = uri_index.map_or(STANDARD_URI, |index| index as u32);
    }

    /// Returns the namespace URI. `uris` is the text that the URI index points into.
    #[inline]
    pub fn resolve_uri<'a>(&self, uris: &'a str) -> &'a str {
        match self.uri_index() {
            Some(index) => {
                let rest = &uris[index..];
                &rest[..memchr::memchr(0, rest.as_bytes()).unwrap_or(rest.len())]
            }
            None => self.namespace.map_or("", NamespaceId::uri),
        }
    }

    #[inline]
    pub fn has_prefix(&self) -> bool {
        self.bits & HAS_PREFIX != 0
    }

    #[inline]
    pub fn has_undeclared_prefix(&self) -> bool {
        self.bits & HAS_UNDECLARED_PREFIX != 0
    }

    #[inline]
    pub fn set_prefix_flags(&mut self, has_prefix: bool, is_undeclared: bool) {
        self.set_flag(HAS_PREFIX, has_prefix);
        self.set_flag(HAS_UNDECLARED_PREFIX, is_undeclared);
    }

    /// The grammar's number for the element.
    #[inline]
    pub fn definition(&self) -> u8 {
        self.definition
    }

    /// Whether the element belongs to another feed format than the document.
    #[inline]
    pub fn is_foreign_dialect(&self) -> bool {
        self.bits & IS_FOREIGN_DIALECT != 0
    }

    #[inline]
    pub fn set_definition(&mut self, definition: u8, is_foreign_dialect: bool) {
        self.definition = definition;
        self.set_flag(IS_FOREIGN_DIALECT, is_foreign_dialect);
    }

    #[inline]
    pub fn origin(&self) -> Origin {
        const ORIGINS: [Origin; 6] = [
            Origin::Extension,
            Origin::Root,
            Origin::Field,
            Origin::Tag,
            Origin::Markup,
            Origin::Unread,
        ];
        ORIGINS[((self.bits & ORIGIN_MASK) >> ORIGIN_SHIFT) as usize]
    }

    #[inline]
    pub fn set_origin(&mut self, origin: Origin) {
        self.bits = self.bits & !ORIGIN_MASK | (origin as u32) << ORIGIN_SHIFT;
    }

    /// The fields whose values came from this element.
    #[inline]
    pub fn supplied_fields(&self) -> FieldSet {
        FieldSet::from_bits(self.bits >> SUPPLIED_SHIFT)
    }

    #[inline]
    pub fn set_supplied_fields(&mut self, fields: FieldSet) {
        self.bits = self.bits & ((1 << SUPPLIED_SHIFT) - 1) | fields.to_bits() << SUPPLIED_SHIFT;
    }

    /// Returns the node for a copy of its source that lies `distance` bytes further on.
    #[inline]
    pub fn shift(&self, distance: u32) -> Self {
        Self {
            name: self.name.shift(distance),
            value: self.value.shift(distance),
            ..*self
        }
    }

    #[inline]
    fn set_flag(&mut self, flag: u32, is_set: bool) {
        self.bits = self.bits & !flag | if is_set { flag } else { 0 };
    }
}
