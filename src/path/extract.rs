//! Fills a caller's struct from an item, through serde.
//!
//! serde reveals a field's type only by asking for it, and then the choice to offer the field cannot be undone.
//! So extraction starts with assumptions, and starts again with a [`Hint`] when one of them proves wrong.
//! That happens at most four times for each field of the caller's types.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, Visitor};

use super::field_path::FieldPath;
use super::node::{Node, Schema};
use super::step::{collect_entries, find_first, has_match};
use super::value::FieldValue;
use crate::model::Item;
use crate::value::{Excerpt, is_one_of};

impl Item {
    /// Fills a struct whose field names are [field paths](crate::path).
    ///
    /// An `Option` may have no value, and text is parsed where a number, a `bool` or a [`Timestamp`](crate::Timestamp)
    /// is expected. A `&str` borrows from the item. A `Vec<T>` takes every value at its path, and a `Vec<Option<T>>`
    /// has one entry for each repeated element.
    ///
    /// The paths of a nested struct start at its element, where `@name` is an attribute and `.` is the element's text.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Product {
    ///     title: String,
    ///     #[serde(rename = "g:shipping")]
    ///     rates: Vec<Rate>,
    /// }
    ///
    /// #[derive(serde::Deserialize)]
    /// struct Rate {
    ///     #[serde(rename = "g:country")]
    ///     country: String,
    ///     #[serde(rename = "g:max_transit_time")]
    ///     days: Option<u32>,
    /// }
    ///
    /// let feed = feedpull::parse(r#"<rss xmlns:g="http://base.google.com/ns/1.0"><item><title>Rope</title>
    ///     <g:shipping><g:country>NO</g:country></g:shipping>
    ///     <g:shipping><g:country>US</g:country><g:max_transit_time>9</g:max_transit_time></g:shipping></item></rss>"#)?;
    /// let product: Product = feed.items[0].extract()?;
    /// assert_eq!((&*product.rates[0].country, product.rates[0].days), ("NO", None));
    /// assert_eq!((&*product.rates[1].country, product.rates[1].days), ("US", Some(9)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When a path does not parse, or a value that the struct needs is missing or is invalid for its type.
    /// The message names the path.
    pub fn extract<'a, T: Deserialize<'a>>(&'a self) -> Result<T, ExtractError> {
        let mut hints = Vec::new();
        loop {
            let deserializer = ItemDeserializer {
                item: self,
                hints: &hints,
            };
            match T::deserialize(deserializer) {
                Err(ExtractError {
                    cause: Cause::WrongAssumption(field, hint),
                    ..
                }) if !hints.contains(&(field, hint)) => hints.push((field, hint)),
                result => return result,
            }
        }
    }
}

/// An item does not fit the requested struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtractError {
    /// The path from the item to the value, as far as it is known.
    path: String,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    Invalid(String),
    Missing,
    /// serde requires a field of this name that it was not offered.
    NotOffered(&'static str),
    WrongAssumption(FieldId, Hint),
}

/// A field of one of the caller's structs: the address of the struct's list of names, and the index in it.
type FieldId = (usize, usize);

/// What an earlier attempt revealed about a field's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hint {
    /// It has no default, so it is offered even without a value. It may be an empty list.
    Required,
    /// It is no list, so only the first match of each step counts.
    Single,
    /// It is a list whose entries cannot be absent.
    DenseList,
    /// It or its entries need text, and not only an element.
    Scalar,
}

impl ExtractError {
    fn new(cause: Cause) -> Self {
        Self {
            path: String::new(),
            cause,
        }
    }

    fn prepend_path(mut self, parent: &str) -> Self {
        if matches!(self.cause, Cause::Invalid(_) | Cause::Missing) {
            let separator = if self.path.is_empty() { "" } else { "/" };
            self.path = format!("{}{separator}{}", parent.trim_suffix("[]"), self.path);
        }
        self
    }
}

impl Display for ExtractError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.cause {
            Cause::Invalid(message) if self.path.is_empty() => f.write_str(message),
            Cause::Invalid(message) => write!(f, "{}: {message}", self.path),
            Cause::NotOffered(name) => write!(f, "the item has no {name}"),
            Cause::Missing | Cause::WrongAssumption(..) => {
                write!(f, "the item has no {}", self.path)
            }
        }
    }
}

impl std::error::Error for ExtractError {}

impl de::Error for ExtractError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(Cause::Invalid(message.to_string()))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(Cause::NotOffered(name))
    }
}

struct ItemDeserializer<'a, 'h> {
    item: &'a Item,
    hints: &'h [(FieldId, Hint)],
}

impl<'a> Deserializer<'a> for ItemDeserializer<'a, '_> {
    type Error = ExtractError;

    fn deserialize_any<V: Visitor<'a>>(self, _: V) -> Result<V::Value, ExtractError> {
        Err(de::Error::custom(
            "only a struct with named fields, and no `flatten`, can be extracted",
        ))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ExtractError> {
        visit_struct(Node::Item(self.item), names, self.hints, visitor)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Gives `visitor` the fields called `names`, which are paths from `parent`.
fn visit_struct<'a, V: Visitor<'a>>(
    parent: Node<'a>,
    names: &'static [&'static str],
    hints: &[(FieldId, Hint)],
    visitor: V,
) -> Result<V::Value, ExtractError> {
    let paths = parse_paths_once(parent, names)?;
    let struct_id = names.as_ptr().addr();
    let fields = paths.iter().enumerate().filter_map(|(index, path)| {
        let path = path.as_ref()?;
        let field = FieldDeserializer {
            id: (struct_id, index),
            name: names[index],
            path,
            hints,
            list_parent: Some(parent),
            node: find_first(path.steps(), parent),
            is_optional: false,
        };
        field.is_offered(parent).then_some((field.name, field))
    });
    let result = visitor.visit_map(MapDeserializer::new(fields));
    result.map_err(|error| {
        let Cause::NotOffered(name) = error.cause else {
            return error;
        };
        match names.iter().position(|other| *other == name) {
            Some(index) if paths[index].is_some() => {
                ExtractError::new(Cause::WrongAssumption((struct_id, index), Hint::Required))
            }
            _ => ExtractError::new(Cause::Missing).prepend_path(name),
        }
    })
}

/// One path for each field of a struct. It is `None` where the parent is a record that has no such member.
type StructPaths = Rc<[Option<FieldPath>]>;

/// Parses `names` as paths from `parent`. The cache has one entry for each struct and kind of parent.
fn parse_paths_once(
    parent: Node<'_>,
    names: &'static [&'static str],
) -> Result<StructPaths, ExtractError> {
    thread_local! {
        static CACHE: RefCell<BTreeMap<[usize; 3], StructPaths>> = const { RefCell::new(BTreeMap::new()) };
    }
    let (schema, schema_id) = match parent {
        Node::Item(_) => (Schema::Item, 0),
        Node::Record(record) => {
            let members = record.members();
            (Schema::Record(members), members.as_ptr().addr())
        }
        _ => (Schema::Element, 1),
    };
    let key = [names.as_ptr().addr(), names.len(), schema_id];
    if let Some(paths) = CACHE.with_borrow(|cache| cache.get(&key).cloned()) {
        return Ok(paths);
    }
    let parse = |name: &&str| FieldPath::parse_relative(name, schema).map_err(de::Error::custom);
    let paths: StructPaths = names.iter().map(parse).collect::<Result<_, _>>()?;
    CACHE.with_borrow_mut(|cache| cache.insert(key, Rc::clone(&paths)));
    Ok(paths)
}

/// One field of a struct, or one entry of a field that is a list.
#[derive(Clone, Copy)]
struct FieldDeserializer<'a, 'p> {
    id: FieldId,
    name: &'static str,
    path: &'p FieldPath,
    hints: &'p [(FieldId, Hint)],
    /// The node that `path` starts at. `None` for an entry.
    list_parent: Option<Node<'a>>,
    node: Option<Node<'a>>,
    is_optional: bool,
}

impl<'a> FieldDeserializer<'a, '_> {
    fn has_hint(&self, hint: Hint) -> bool {
        self.hints.contains(&(self.id, hint))
    }

    fn get_value(&self) -> Option<FieldValue<'a>> {
        self.path.convert_node(self.node?)
    }

    fn is_present(&self) -> bool {
        self.node.is_some() && (!self.has_hint(Hint::Scalar) || self.get_value().is_some())
    }

    /// A field without a value is not offered, so that serde's defaults apply.
    fn is_offered(&self, parent: Node<'a>) -> bool {
        let has_later_entry =
            || !self.has_hint(Hint::Single) && has_match(self.path.steps(), parent, |_| true);
        self.is_present()
            || self.path.is_list()
            || self.has_hint(Hint::Required)
            || has_later_entry()
    }

    /// Returns the error for an absent value, which is final only if no further hint can help.
    fn create_absence_error(&self) -> ExtractError {
        let shape_hint = match self.list_parent {
            Some(_) => Hint::Single,
            None => Hint::DenseList,
        };
        let scalar_hint = self.node.map(|_| Hint::Scalar);
        let shape_hint = (!self.is_optional).then_some(shape_hint);
        let mut hints = scalar_hint.into_iter().chain(shape_hint);
        match hints.find(|hint| !self.has_hint(*hint)) {
            Some(hint) => ExtractError::new(Cause::WrongAssumption(self.id, hint)),
            None => ExtractError::new(Cause::Missing).prepend_path(self.name),
        }
    }

    /// Calls `read` with the value, and adds the path to any error.
    fn read_value<T>(
        self,
        read: impl FnOnce(FieldValue<'a>) -> Result<T, ExtractError>,
    ) -> Result<T, ExtractError> {
        let value = self
            .get_value()
            .filter(|value| !(self.is_optional && value.is_empty_text()))
            .ok_or_else(|| self.create_absence_error())?;
        read(value).map_err(|error| error.prepend_path(self.name))
    }
}

impl<'a> IntoDeserializer<'a, ExtractError> for FieldDeserializer<'a, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn visit_text<'a, V: Visitor<'a>>(
    value: FieldValue<'a>,
    visitor: V,
) -> Result<V::Value, ExtractError> {
    match value.into_text() {
        Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
        Cow::Owned(text) => visitor.visit_string(text),
    }
}

fn create_type_error(text: &str, type_name: &str) -> ExtractError {
    de::Error::custom(format_args!(
        "\"{}\" cannot be read as {type_name}",
        Excerpt(text)
    ))
}

macro_rules! deserialize_numbers {
    ($($method:ident $visit:ident $type:ty;)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ExtractError> {
            self.read_value(|value| {
                let text = value.to_text();
                let number = text.parse::<$type>().map_err(|_| create_type_error(&text, stringify!($type)))?;
                visitor.$visit(number)
            })
        }
    )*};
}

impl<'a> Deserializer<'a> for FieldDeserializer<'a, '_> {
    type Error = ExtractError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ExtractError> {
        self.read_value(|value| match value {
            FieldValue::Number(number) => visitor.visit_u64(number),
            FieldValue::Flag(flag) => visitor.visit_bool(flag),
            FieldValue::Json(json) => serde_json::from_str(&json)
                .and_then(|value: serde_json::Value| value.deserialize_any(visitor))
                .map_err(de::Error::custom),
            other => visit_text(other, visitor),
        })
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ExtractError> {
        self.read_value(|value| visit_text(value, visitor))
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ExtractError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ExtractError> {
        self.read_value(|value| match value.to_text() {
            text if is_one_of(&text, &["true", "yes", "1"]) => visitor.visit_bool(true),
            text if is_one_of(&text, &["false", "no", "0"]) => visitor.visit_bool(false),
            text => Err(create_type_error(&text, "bool")),
        })
    }

    deserialize_numbers! {
        deserialize_i8 visit_i8 i8; deserialize_i16 visit_i16 i16; deserialize_i32 visit_i32 i32; deserialize_i64 visit_i64 i64;
        deserialize_u8 visit_u8 u8; deserialize_u16 visit_u16 u16; deserialize_u32 visit_u32 u32; deserialize_u64 visit_u64 u64;
        deserialize_i128 visit_i128 i128; deserialize_u128 visit_u128 u128; deserialize_f32 visit_f32 f32; deserialize_f64 visit_f64 f64;
    }

    /// An empty element is no value, except that a struct can take its attributes and a list the later elements.
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ExtractError> {
        let has_value = || self.get_value().is_some_and(|value| !value.is_empty_text());
        let is_some = match self.node {
            Some(Node::Element(element)) if !self.has_hint(Hint::Scalar) => {
                let has_parts =
                    element.attributes().next().is_some() || element.children().next().is_some();
                has_parts || has_value()
            }
            Some(Node::Record(_)) => true,
            _ => has_value(),
        };
        let has_later_entry = || {
            !self.has_hint(Hint::Single)
                && self.list_parent.is_some_and(|parent| {
                    self.node.is_none() && has_match(self.path.steps(), parent, |_| true)
                })
        };
        if is_some {
            visitor.visit_some(Self {
                is_optional: true,
                ..self
            })
        } else if has_later_entry() {
            visitor.visit_some(self)
        } else {
            visitor.visit_none()
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, ExtractError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ExtractError> {
        let node = self.node.ok_or_else(|| self.create_absence_error())?;
        // Only the JSON of a source holds its extensions in the form that `Channel` deserializes.
        if !matches!(node, Node::Element(_) | Node::Record(_)) || names.contains(&"extensions") {
            return self.deserialize_any(visitor);
        }
        visit_struct(node, names, self.hints, visitor)
            .map_err(|error| error.prepend_path(self.name))
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ExtractError> {
        let Some(parent) = self.list_parent else {
            return self.deserialize_any(visitor);
        };
        let mut entries = collect_entries(self.path.steps(), parent, |node| Self {
            list_parent: None,
            node,
            is_optional: false,
            ..self
        });
        if self.has_hint(Hint::DenseList) {
            entries.retain(Self::is_present);
        }
        visitor.visit_seq(SeqDeserializer::new(entries.into_iter()))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ExtractError> {
        self.read_value(|value| visitor.visit_enum(value.into_text().into_deserializer()))
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        char bytes byte_buf unit unit_struct tuple tuple_struct map identifier ignored_any
    }
}
