//! Sets of a record's fields.

/// A set of the fields of an item or a channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FieldSet(u32);

macro_rules! define_fields {
    ($($(#[$doc:meta])* $constant:ident $bit:literal $($name:literal)*;)*) => {
        impl FieldSet {
            $($(#[$doc])* pub const $constant: Self = Self(1 << $bit);)*
        }

        /// The member names that the fields have in an item's JSON.
        const MEMBER_NAMES: &[(&str, FieldSet)] = &[$($(($name, FieldSet::$constant),)*)*];
    };
}

define_fields! {
    ID 0 "id";
    TITLE 1 "title";
    LINK 2 "link";
    /// An item's summary, or a channel's description.
    SUMMARY 3 "summary" "summary_type" "base";
    CONTENT 4 "content" "content_type" "content_url" "base";
    PUBLISHED 5 "published";
    UPDATED 6 "updated";
    COMMENTS 7 "comments";
    DURATION 8 "duration";
    IMAGE 9 "image";
    AUTHORS 10 "authors";
    CONTRIBUTORS 11 "contributors";
    CATEGORIES 12 "categories";
    LINKS 13 "links";
    ENCLOSURES 14 "enclosures";
    COPYRIGHT 15 "copyright";
    LANGUAGE 16 "language";
    SOURCE 17 "source";
    /// Any field that only a channel has, or a part of a person or an image.
    CHANNEL_ONLY 18;
    /// Not a field: the element was added by `Extensions::push` or `push_nested`, and not by the parser.
    ADDED 19;
}

impl FieldSet {
    pub const EMPTY: Self = Self(0);

    /// Returns the fields that the member `name` of an item's JSON depends on.
    pub fn from_member_name(name: &str) -> Self {
        MEMBER_NAMES
            .iter()
            .filter(|(member_name, _)| *member_name == name)
            .fold(Self::EMPTY, |all, (_, fields)| all.union(*fields))
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Returns the lowest 24 bits, which hold every field.
    #[inline]
    pub(super) fn to_bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// Returns the index of the first field in the set, which is below 32.
    #[inline]
    pub fn to_index(self) -> usize {
        self.0.trailing_zeros() as usize % 32
    }

    pub fn has_body(self) -> bool {
        self.intersects(Self::SUMMARY.union(Self::CONTENT))
    }
}
