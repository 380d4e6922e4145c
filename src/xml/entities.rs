//! Entities declared in the DOCTYPE. External ones are never loaded.

use std::collections::BTreeMap;

use crate::input::{Interrupt, Limits};
use crate::value::reference::{self, Reference};

/// Entities that nest deeper than this are taken to be recursive.
const MAX_NESTING_DEPTH: usize = 32;

#[derive(Clone, Default)]
pub struct Entities {
    replacement_texts: BTreeMap<String, String>,
    has_external_dtd: bool,
}

impl Entities {
    /// Reads the entity declarations of a DOCTYPE.
    pub fn from_doctype(doctype: &str) -> Self {
        let (external_id, mut rest) = doctype.split_once('[').unwrap_or((doctype, ""));
        let mut replacement_texts = BTreeMap::new();
        while let Some((_, declaration)) = rest.split_once("<!") {
            rest = declaration;
            if let Some(comment) = rest.strip_prefix("--") {
                rest = comment.split_once("-->").map_or("", |(_, after)| after);
            } else if let Some((name, value, after)) =
                rest.strip_prefix("ENTITY").and_then(parse_internal_entity)
            {
                replacement_texts
                    .entry(name.to_owned())
                    .or_insert_with(|| build_replacement_text(value));
                rest = after;
            }
        }
        Self {
            replacement_texts,
            has_external_dtd: external_id.contains("PUBLIC") || external_id.contains("SYSTEM"),
        }
    }

    /// Whether the DOCTYPE names a DTD, which may declare HTML's entities, as RSS 0.91's does.
    pub fn has_external_dtd(&self) -> bool {
        self.has_external_dtd
    }

    /// Appends the text of the entity `name`, whose reference is at `index`. Returns whether it is declared.
    pub fn expand(
        &self,
        name: &str,
        index: usize,
        output: &mut String,
        limits: &mut Limits,
    ) -> Result<bool, Interrupt> {
        let Some(text) = self.replacement_texts.get(name) else {
            return Ok(false);
        };
        limits.charge_entity(text.len() + 1, index)?;
        // The unread text of each entity that is being expanded, outermost first.
        let mut stack = vec![text.as_str()];
        while let Some(rest) = stack.last_mut() {
            let Some(ampersand) = rest.find('&') else {
                output.push_str(rest);
                stack.pop();
                continue;
            };
            output.push_str(&rest[..ampersand]);
            let (reference, length) =
                reference::read(&rest[ampersand..]).unwrap_or((Reference::Char('&'), 1));
            let (source, after) = rest[ampersand..].split_at(length);
            *rest = after;
            if let Reference::Named(name) = reference
                && let Some(text) = self.replacement_texts.get(name)
            {
                if stack.len() >= MAX_NESTING_DEPTH {
                    return Err(limits.entity_error(index));
                }
                limits.charge_entity(text.len() + 1, index)?;
                stack.push(text);
            } else {
                reference::decode_html(source, output);
            }
        }
        Ok(true)
    }
}

/// Returns the name and the value of `<!ENTITY name "value">`, and the text after them.
fn parse_internal_entity(declaration: &str) -> Option<(&str, &str, &str)> {
    let declaration = declaration.trim_start();
    let name_length =
        declaration.find(|character: char| character.is_whitespace() || character == '<')?;
    let (name, rest) = declaration.split_at(name_length);
    let rest = rest.trim_start();
    let quote = rest
        .chars()
        .next()
        .filter(|character| matches!(character, '"' | '\''))?;
    let (value, after) = rest[1..].split_once(quote)?;
    Some((name, value, after))
}

/// Character references in a value are decoded when it is declared (XML 1.0, section 4.5).
fn build_replacement_text(value: &str) -> String {
    let is_forbidden = |character| character < ' ' && character != '\n' && character != '\t';
    let value = value
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(is_forbidden, "");
    let mut text = String::new();
    let mut rest = value.as_str();
    while let Some(start) = rest.find("&#") {
        let end = start + reference::read(&rest[start..]).map_or(2, |(_, length)| length);
        text.push_str(&rest[..start]);
        reference::decode_html(&rest[start..end], &mut text);
        rest = &rest[end..];
    }
    text + rest
}
