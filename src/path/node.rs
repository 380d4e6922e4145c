//! Presents an item as a tree of nodes, with a schema for the part that is not extensions.

use std::time::Duration;

use super::value::{FieldValue, ValueType};
use crate::model::{
    Category, Channel, Children, Cloud, Enclosure, Extension, Extensions, Format, Image, Item,
    Link, Origin, Person, Prefixes, TextInput, TextType, Timestamp,
};
use crate::value::trim;

/// A position in an item.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Item(&'a Item),
    Record(&'a dyn Record),
    Scalar(&'a dyn Scalar),
    Computed(&'a Item, &'static ComputedField),
    Extensions(&'a Extensions),
    Element(Extension<'a>),
    Attribute(&'a str),
}

impl<'a> Node<'a> {
    #[inline]
    pub fn to_value(self) -> Option<FieldValue<'a>> {
        match self {
            Self::Scalar(scalar) => Some(scalar.to_value()),
            Self::Element(element) => match element.origin() {
                // Only the start tag was kept. The content is in a field.
                Origin::Tag | Origin::Markup => None,
                _ if element.children().next().is_some() => {
                    Some(FieldValue::from_serializable(&element))
                }
                _ => Some(FieldValue::Text(element.text().into())),
            },
            Self::Attribute(value) => Some(FieldValue::Text(trim(value).into())),
            Self::Computed(item, field) => (field.compute)(item),
            Self::Item(item) => Some(item.to_json()),
            Self::Record(record) => Some(record.to_json()),
            Self::Extensions(extensions) => Some(FieldValue::from_serializable(extensions)),
        }
    }

    /// Returns `None` for a node that cannot have elements.
    #[inline]
    pub fn child_elements(self) -> Option<Children<'a>> {
        match self {
            Self::Item(item) => Some(item.extensions.iter()),
            Self::Extensions(extensions) => Some(extensions.iter()),
            Self::Element(element) => Some(element.children()),
            _ => None,
        }
    }

    #[inline]
    pub fn as_record(self) -> Option<&'a dyn Record> {
        match self {
            Self::Item(item) => Some(item),
            Self::Record(record) => Some(record),
            _ => None,
        }
    }
}

/// What is known of a node before any item is read.
#[derive(Clone, Copy)]
pub enum Schema {
    Item,
    Record(&'static [Member]),
    Scalar(ValueType),
    Extensions,
    Element,
}

/// A member of a record's JSON.
pub struct Member {
    pub name: &'static str,
    pub schema: Schema,
}

/// A value that a method computes from the item.
pub struct ComputedField {
    pub name: &'static str,
    pub value_type: ValueType,
    compute: fn(&Item) -> Option<FieldValue<'_>>,
}

pub static COMPUTED_FIELDS: [ComputedField; 5] = [
    ComputedField {
        name: "key",
        value_type: ValueType::Text,
        compute: |item| Some(FieldValue::Text(item.key())),
    },
    ComputedField {
        name: "offset",
        value_type: ValueType::Number,
        compute: |item| item.offset().map(FieldValue::Number),
    },
    ComputedField {
        name: "date",
        value_type: ValueType::Time,
        compute: |item| item.date().map(FieldValue::Time),
    },
    ComputedField {
        name: "text",
        value_type: ValueType::Text,
        compute: |item| item.text().map(|text| FieldValue::Text(text.into())),
    },
    ComputedField {
        name: "fingerprint",
        value_type: ValueType::Text,
        compute: |item| Some(FieldValue::Text(item.fingerprint().to_string().into())),
    },
];

pub const ITEM_MEMBERS: &[Member] = Item::MEMBERS;

/// A struct of the model.
pub trait Record {
    fn members(&self) -> &'static [Member];
    /// Returns one occurrence of the member at `member_index` in [`members`](Self::members).
    fn get_member(&self, member_index: usize, occurrence: usize) -> Option<Node<'_>>;
    fn to_json(&self) -> FieldValue<'static>;
}

pub trait Scalar {
    fn to_value(&self) -> FieldValue<'_>;
}

/// The type of a member, which holds any number of nodes.
trait MemberType {
    const SCHEMA: Schema;
    fn get_node(&self, occurrence: usize) -> Option<Node<'_>>;
}

impl<T: MemberType> MemberType for Option<T> {
    const SCHEMA: Schema = T::SCHEMA;

    fn get_node(&self, occurrence: usize) -> Option<Node<'_>> {
        self.as_ref()?.get_node(occurrence)
    }
}

impl<T: MemberType> MemberType for Vec<T> {
    const SCHEMA: Schema = T::SCHEMA;

    fn get_node(&self, occurrence: usize) -> Option<Node<'_>> {
        self.get(occurrence)?.get_node(0)
    }
}

impl<T: MemberType> MemberType for Box<T> {
    const SCHEMA: Schema = T::SCHEMA;

    fn get_node(&self, occurrence: usize) -> Option<Node<'_>> {
        (**self).get_node(occurrence)
    }
}

impl MemberType for Extensions {
    const SCHEMA: Schema = Schema::Extensions;

    fn get_node(&self, occurrence: usize) -> Option<Node<'_>> {
        (occurrence == 0).then_some(Node::Extensions(self))
    }
}

macro_rules! define_scalars {
    ($($($type:ty),+ => $value_type:ident, |$scalar:ident| $value:expr;)*) => {$($(
        impl Scalar for $type {
            fn to_value(&self) -> FieldValue<'_> {
                let $scalar = self;
                $value
            }
        }

        impl MemberType for $type {
            const SCHEMA: Schema = Schema::Scalar(ValueType::$value_type);

            fn get_node(&self, occurrence: usize) -> Option<Node<'_>> {
                (occurrence == 0).then_some(Node::Scalar(self))
            }
        }
    )+)*};
}

define_scalars! {
    String => Text, |text| FieldValue::Text(text.into());
    u8, u16, u32, u64 => Number, |number| FieldValue::Number(Into::into(*number));
    bool => Flag, |flag| FieldValue::Flag(*flag);
    Duration => Number, |duration| FieldValue::Number(duration.as_secs());
    Timestamp => Time, |time| FieldValue::Time(*time);
    TextType, Format => Text, |name| FieldValue::Text(FieldValue::from_serializable(name).to_text().replace('"', "").into());
    Prefixes => Text, |prefixes| FieldValue::from_serializable(prefixes);
}

/// Infers a member's schema from a function that returns the member.
const fn infer_schema<R, T: MemberType>(_: fn(&R) -> &T) -> Schema {
    T::SCHEMA
}

type MemberGetter<R> = fn(&R, usize) -> Option<Node<'_>>;

macro_rules! define_records {
    ($($record:ident { $($field:ident $(as $key:literal)? $(by $convert:ident)? ),* $(; $unstored:ident)? })*) => {$(
        impl $record {
            const MEMBERS: &[Member] = &[$(Member {
                name: [$($key,)? stringify!($field)][0],
                schema: infer_schema(|record: &$record| &record.$field),
            }),*];
        }

        impl Record for $record {
            fn members(&self) -> &'static [Member] {
                Self::MEMBERS
            }

            fn get_member(&self, member_index: usize, occurrence: usize) -> Option<Node<'_>> {
                const GETTERS: &[MemberGetter<$record>] = &[$(|record, occurrence| record.$field.get_node(occurrence)),*];
                GETTERS.get(member_index)?(self, occurrence)
            }

            fn to_json(&self) -> FieldValue<'static> {
                FieldValue::from_serializable(self)
            }
        }

        impl MemberType for $record {
            const SCHEMA: Schema = Schema::Record(Self::MEMBERS);

            fn get_node(&self, occurrence: usize) -> Option<Node<'_>> {
                (occurrence == 0).then_some(Node::Record(self))
            }
        }
    )*};
}

with_members!(define_records);
