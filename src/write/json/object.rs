//! Writes the members of a JSON object that stays open between calls, which a serde serializer cannot do.

use std::collections::HashSet;

use serde::Serialize;

/// The keys that an object has.
#[derive(Debug, Default)]
pub struct KeySet {
    standard: Vec<&'static str>,
    custom: HashSet<String>,
}

impl KeySet {
    pub fn reserve(&mut self, key: &'static str) {
        self.standard.push(key);
    }

    pub fn clear(&mut self) {
        self.standard.clear();
        self.custom.clear();
    }

    fn contains(&self, key: &str) -> bool {
        self.standard.contains(&key) || !self.custom.is_empty() && self.custom.contains(key)
    }
}

/// A key is written once, with the first value that it is given.
pub struct ObjectWriter<'a> {
    out: &'a mut Vec<u8>,
    keys: &'a mut KeySet,
}

impl<'a> ObjectWriter<'a> {
    pub fn new(out: &'a mut Vec<u8>, keys: &'a mut KeySet) -> Self {
        Self { out, keys }
    }

    /// Writes one of JSON Feed's own members, if it has a `value`.
    pub fn write_member(&mut self, key: &'static str, value: Option<impl Serialize>) {
        if let Some(value) = value.filter(|_| !self.keys.contains(key)) {
            self.keys.reserve(key);
            self.write_key(key);
            self.write_json(&value);
        }
    }

    /// As `write_member`, for an array that is omitted if it is empty.
    pub fn write_list(&mut self, key: &'static str, values: impl Iterator<Item = impl Serialize>) {
        let mut values = values.peekable();
        if values.peek().is_none() || self.keys.contains(key) {
            return;
        }
        self.keys.reserve(key);
        self.write_key(key);
        for (index, value) in values.enumerate() {
            self.out.push(if index == 0 { b'[' } else { b',' });
            self.write_json(&value);
        }
        self.out.push(b']');
    }

    pub fn write_custom_member(&mut self, key: &str, value: &impl Serialize) {
        if !self.keys.contains(key) {
            self.keys.custom.insert(key.to_owned());
            self.write_key(key);
            self.write_json(value);
        }
    }

    fn write_key(&mut self, key: &str) {
        if self.out.last() != Some(&b'{') {
            self.out.push(b',');
        }
        self.write_json(&key);
        self.out.push(b':');
    }

    fn write_json(&mut self, value: &impl Serialize) {
        serde_json::to_writer(&mut *self.out, value)
            .expect("every key is a string, and a Vec does not fail");
    }
}
