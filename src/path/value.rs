//! The values that field paths evaluate to.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::model::Timestamp;

/// The value of a field path. It is displayed as a table cell, and serializes as it does in the item's JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldValue<'a> {
    /// Text. An extension's text and attributes are always this.
    Text(Cow<'a, str>),
    /// A length, a number of seconds or an offset.
    Number(u64),
    /// `truncated`.
    Flag(bool),
    /// A date.
    Time(Timestamp),
    /// A value with parts of its own, such as a whole enclosure, as JSON.
    Json(String),
    /// The entries of a path that ends in `[]`. An entry is `None` where a repeated element lacks the value.
    List(Vec<Option<FieldValue<'a>>>),
}

/// The type of a path's values, or of its entries if it ends in `[]`. It is the same for every item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueType {
    /// [`FieldValue::Text`] or [`FieldValue::Json`].
    Text,
    /// [`FieldValue::Number`].
    Number,
    /// [`FieldValue::Flag`].
    Flag,
    /// [`FieldValue::Time`].
    Time,
}

impl<'a> FieldValue<'a> {
    /// Returns the value as it is displayed, without copying text.
    #[inline]
    pub fn to_text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Json(json) => Cow::Borrowed(json),
            other => other.to_string().into(),
        }
    }

    pub(super) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            other => other.to_string().into(),
        }
    }

    pub(super) fn is_empty_text(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_empty())
    }

    pub(super) fn from_serializable(value: &impl Serialize) -> Self {
        Self::Json(serde_json::to_string(value).unwrap_or_else(|_| "null".to_owned()))
    }
}

impl fmt::Display for FieldValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Time(time) => time.fmt(f),
            Self::Json(json) => json.fmt(f),
            Self::List(entries) => FieldValue::from_serializable(entries).fmt(f),
        }
    }
}

impl Serialize for FieldValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Time(time) => time.serialize(serializer),
            Self::Json(json) => serde_json::from_str::<serde_json::Value>(json)
                .map_err(serde::ser::Error::custom)?
                .serialize(serializer),
            Self::List(entries) => entries.serialize(serializer),
        }
    }
}
