//! The JSON events, and a borrowed view of the parser's values.

use std::borrow::Cow;

use crate::input::{Interrupt, Repair, Step};
use crate::json::{Document, Handler, Member, Value};

pub enum JsonEvent<'a> {
    /// The opening brace of the top-level object.
    Start,
    /// A top-level member other than the `items` array.
    Member(JsonMember<'a>),
    /// The opening bracket of the `items` array.
    ItemsStart,
    /// The members of a complete item, which starts at index 0.
    Item(&'a mut dyn Iterator<Item = JsonMember<'a>>),
    /// The end of a document that is not truncated.
    End,
}

#[derive(Default)]
pub struct JsonSource {
    document: Document,
    has_started: bool,
}

impl JsonSource {
    pub fn read_step(
        &mut self,
        step: &mut Step<'_>,
        emit: impl FnMut(JsonEvent<'_>),
    ) -> Result<usize, Interrupt> {
        let mut sink = EventSink(emit);
        let length = self.document.read_step(&mut sink, step)?;
        let consumed = &step.text()[..length];
        if !self.has_started && consumed.starts_with('{') {
            self.has_started = true;
            sink.0(JsonEvent::Start);
        } else if consumed.trim_ascii_end().ends_with('[') && consumed.contains("\"items\"") {
            sink.0(JsonEvent::ItemsStart);
        }
        Ok(length)
    }

    pub fn is_done(&self) -> bool {
        self.document.is_done()
    }
}

struct EventSink<F>(F);

impl<F: FnMut(JsonEvent<'_>)> Handler for EventSink<F> {
    // Any object is validated as a feed, so that the findings name the members that it lacks.
    fn is_feed(&self) -> bool {
        true
    }

    fn on_member(&mut self, member: Member<'_>, step: &mut Step<'_>) -> Result<(), Interrupt> {
        self.0(JsonEvent::Member(wrap_member(member, step.text(), 0)));
        Ok(())
    }

    fn on_item(
        &mut self,
        members: Vec<Member<'_>>,
        is_truncated: bool,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        if !is_truncated {
            let step_text = step.text();
            let mut members = members
                .into_iter()
                .map(|member| wrap_member(member, step_text, 0));
            self.0(JsonEvent::Item(&mut members));
        }
        Ok(())
    }

    fn on_further_document(&mut self, step: &mut Step<'_>) {
        step.warn(0, Repair::JunkAfterRoot);
    }

    fn on_end(&mut self, is_complete: bool, _: &mut Step<'_>) {
        if is_complete {
            self.0(JsonEvent::End);
        }
    }
}

pub struct JsonMember<'a> {
    pub key: Cow<'a, str>,
    pub value: JsonValue<'a>,
}

pub struct JsonValue<'a> {
    value: Value<'a>,
    step_text: &'a str,
    index: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum JsonType {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

/// `parent_index` locates a member that was repaired or has an escaped key.
fn wrap_member<'a>(member: Member<'a>, step_text: &'a str, parent_index: usize) -> JsonMember<'a> {
    let key_range = step_text.substr_range(&member.key);
    JsonMember {
        key: member.key,
        value: JsonValue {
            value: member.value,
            step_text,
            index: key_range.map_or(parent_index, |range| range.start),
        },
    }
}

impl<'a> JsonValue<'a> {
    /// The index of a member's key, or of an array's element.
    pub fn index(&self) -> usize {
        self.index
    }

    pub fn json_type(&self) -> JsonType {
        match self.value.source().bytes().next().unwrap_or(b'"') {
            b'n' => JsonType::Null,
            b't' | b'f' => JsonType::Boolean,
            b'"' => JsonType::String,
            b'[' => JsonType::Array,
            b'{' => JsonType::Object,
            _ => JsonType::Number,
        }
    }

    /// A string's decoded, untrimmed text, or any other value as it is source.
    pub fn text(&self) -> Cow<'_, str> {
        match self.value {
            Value::Decoded(ref text) => text.into(),
            Value::Source(source) if !source.starts_with('"') => source.into(),
            Value::Source(source) if !source.contains('\\') => source[1..source.len() - 1].into(),
            Value::Source(source) => {
                serde_json::from_str::<String>(source).map_or(source.into(), Cow::from)
            }
        }
    }

    /// The elements of an array.
    pub fn elements(&self) -> impl Iterator<Item = Self> {
        self.value.elements().map(|value| {
            let range = self.step_text.substr_range(value.source());
            Self {
                value,
                step_text: self.step_text,
                index: range.map_or(self.index, |range| range.start),
            }
        })
    }

    /// The members of an object.
    pub fn members(&self) -> impl Iterator<Item = JsonMember<'a>> {
        let members = self.value.members();
        members.map(|member| wrap_member(member, self.step_text, self.index))
    }
}
