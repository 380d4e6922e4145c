//! JSON values that serde_json has found valid. They stay as they are written until they are needed.

use std::borrow::Cow;

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::repair::decode_malformed_string;
use crate::input::View;
use crate::value::{nonempty, trim};

pub enum Value<'a> {
    /// Any value, as it is written.
    Source(&'a str),
    /// A string that is known to be needed, and so was decoded as it was checked.
    Decoded(String),
}

pub struct Member<'a> {
    pub key: Cow<'a, str>,
    pub value: Value<'a>,
}

#[derive(PartialEq)]
pub enum SyntaxError {
    /// The text ends inside the value.
    Incomplete,
    /// The text stops being JSON at or before this index.
    Invalid(usize),
}

impl<'a> Value<'a> {
    /// Returns the value at `start`, and the index after it.
    pub fn parse(text: &'a str, start: usize) -> Result<(Self, usize), SyntaxError> {
        let (value, end) = deserialize_at::<&RawValue>(text, start)?;
        Ok((Self::Source(value.get()), end))
    }

    /// Returns a scalar as trimmed text, unless that is empty. A number keeps every digit.
    pub fn to_text(&self) -> Option<Cow<'_, str>> {
        let text = match self {
            Self::Decoded(text) => Cow::from(text),
            Self::Source(source) if self.is_string() => unquote(source),
            Self::Source(_) if self.is_array() || self.is_object() || self.is_null() => {
                return None;
            }
            Self::Source(source) => Cow::from(*source),
        };
        match text {
            Cow::Borrowed(text) => Some(trim(text))
                .filter(|text| !text.is_empty())
                .map(Cow::from),
            Cow::Owned(text) => nonempty(text).map(Cow::from),
        }
    }

    pub fn to_json(&self) -> Cow<'a, str> {
        match self {
            Self::Source(source) => (*source).into(),
            Self::Decoded(text) => serde_json::Value::from(text.as_str()).to_string().into(),
        }
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Self::Decoded(_)) || self.source().starts_with('"')
    }

    pub fn is_array(&self) -> bool {
        self.source().starts_with('[')
    }

    pub fn is_object(&self) -> bool {
        self.source().starts_with('{')
    }

    pub fn is_null(&self) -> bool {
        self.source().starts_with('n')
    }

    /// Whether it is `null`, or an empty string, array or object.
    pub fn is_empty(&self) -> bool {
        let has_elements = self.is_array() && self.elements().next().is_some();
        self.to_text().is_none() && self.members().next().is_none() && !has_elements
    }

    /// The elements of an array, or else the value alone.
    pub fn elements(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let source = self.source();
        let mut index = usize::from(self.is_array());
        std::iter::from_fn(move || {
            let (value, end) = Self::parse(source, index).ok()?;
            index = source.len().min(skip_whitespace(source, end) + 1);
            Some(value)
        })
    }

    /// The members of an object, in order.
    pub fn members(&self) -> impl Iterator<Item = Member<'a>> + use<'a> {
        let mut parser = ObjectParser::new(self.source());
        std::iter::from_fn(move || {
            let key = parser.parse_key().ok()??;
            parser.parse_value(key).ok()
        })
    }

    /// Returns how deep its arrays and objects nest.
    pub fn measure_depth(&self) -> usize {
        if !self.is_array() && !self.is_object() {
            return 0;
        }
        let mut depth = 0;
        let mut max_depth = 0;
        let mut is_in_string = false;
        let mut bytes = self.source().bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => is_in_string = !is_in_string,
                b'[' | b'{' if !is_in_string => {
                    depth += 1;
                    max_depth = max_depth.max(depth);
                }
                b']' | b'}' if !is_in_string => depth -= 1,
                _ => {}
            }
        }
        max_depth
    }

    /// The value as it is written. It is empty for a decoded string.
    pub fn source(&self) -> &'a str {
        match self {
            Self::Source(source) => source,
            Self::Decoded(_) => "",
        }
    }
}

impl<'a> Member<'a> {
    /// Returns the key at `start`, and the index of its value.
    pub fn parse_key(text: &'a str, start: usize) -> Result<(Cow<'a, str>, usize), SyntaxError> {
        expect_byte(text, start, b"\"")?;
        let (key, key_end) = Value::parse(text, start)?;
        let colon = skip_whitespace(text, key_end);
        expect_byte(text, colon, b":")?;
        Ok((unquote(key.source()), skip_whitespace(text, colon + 1)))
    }

    /// Returns the member whose `key` has been read and whose value is at `start`, and the index after it.
    pub fn parse_value(
        key: Cow<'a, str>,
        text: &'a str,
        start: usize,
    ) -> Result<(Self, usize), SyntaxError> {
        let is_body = matches!(&*key, "content_html" | "content_text" | "summary")
            && text[start..].starts_with('"');
        let (value, end) = if is_body {
            deserialize_at(text, start).map(|(body, end)| (Value::Decoded(body), end))?
        } else {
            Value::parse(text, start)?
        };
        Ok((Self { key, value }, end))
    }
}

/// Parses the object that a text begins with, one member at a time.
pub struct ObjectParser<'a> {
    text: &'a str,
    index: usize,
}

impl<'a> ObjectParser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, index: 0 }
    }

    /// After the last member, it is the index after the object.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns the next key, or `None` at the end of the object.
    pub fn parse_key(&mut self) -> Result<Option<Cow<'a, str>>, SyntaxError> {
        let is_first = self.index == 0;
        let separator_index = skip_whitespace(self.text, self.index);
        if expect_byte(
            self.text,
            separator_index,
            if is_first { b"{" } else { b",}" },
        )? == b'}'
        {
            self.index = separator_index + 1;
            return Ok(None);
        }
        let start = skip_whitespace(self.text, separator_index + 1);
        if is_first && self.text[start..].starts_with('}') {
            self.index = start + 1;
            return Ok(None);
        }
        let (key, value_start) = Member::parse_key(self.text, start)?;
        self.index = value_start;
        Ok(Some(key))
    }

    /// Returns the member of the `key` that has just been parsed.
    pub fn parse_value(&mut self, key: Cow<'a, str>) -> Result<Member<'a>, SyntaxError> {
        let (member, end) = Member::parse_value(key, self.text, self.index)?;
        self.index = end;
        Ok(member)
    }
}

fn skip_whitespace(text: &str, start: usize) -> usize {
    View::from_complete_text(text).skip_whitespace(start)
}

fn expect_byte(text: &str, index: usize, expected: &[u8]) -> Result<u8, SyntaxError> {
    let byte = *text.as_bytes().get(index).ok_or(SyntaxError::Incomplete)?;
    if expected.contains(&byte) {
        Ok(byte)
    } else {
        Err(SyntaxError::Invalid(index))
    }
}

/// Returns the value at `start`, and the index after it.
fn deserialize_at<'a, T: serde_core::Deserialize<'a>>(
    text: &'a str,
    start: usize,
) -> Result<(T, usize), SyntaxError> {
    let mut values = Deserializer::from_str(&text[start..]).into_iter();
    match values.next() {
        Some(Ok(value)) => Ok((value, start + values.byte_offset())),
        Some(Err(error)) => Err(convert_error(&error, text, start)),
        None => Err(SyntaxError::Incomplete),
    }
}

/// Converts the line and column of an `error` in the value at `start` to an index.
fn convert_error(error: &serde_json::Error, text: &str, start: usize) -> SyntaxError {
    let line_feed = memchr::memchr_iter(b'\n', &text.as_bytes()[start..])
        .take(error.line().saturating_sub(1))
        .last();
    let index = start + line_feed.map_or(0, |index| index + 1) + error.column();
    // A number or an escape that the text cuts short is reported as an invalid one.
    if error.is_eof() || index >= text.len() {
        SyntaxError::Incomplete
    } else {
        SyntaxError::Invalid(index)
    }
}

fn unquote(source: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\\', source.as_bytes()) {
        None => source[1..source.len() - 1].into(),
        Some(_) => serde_json::from_str(source)
            .unwrap_or_else(|_| decode_malformed_string(source))
            .into(),
    }
}
