//! What gives the names and references of a document their meaning.

use std::sync::Arc;

use super::entities::Entities;
use super::grammar::{ElementRule, Grammar, Name};
use super::namespaces::{NameContext, Namespaces};
use crate::model::namespace::split_name;
use crate::value::is_one_of;

#[derive(Clone)]
pub struct DocumentContext {
    grammar: Arc<dyn Grammar>,
    record_names: NameSet,
    root_names: NameSet,
    pub(super) namespaces: Namespaces,
    pub(super) entities: Entities,
}

impl DocumentContext {
    pub fn new(grammar: Arc<dyn Grammar>) -> Self {
        Self {
            record_names: NameSet::new(grammar.record_names()),
            root_names: NameSet::new(grammar.root_names()),
            grammar,
            namespaces: Namespaces::default(),
            entities: Entities::default(),
        }
    }

    #[inline]
    pub fn grammar(&self) -> &dyn Grammar {
        &*self.grammar
    }

    pub fn resolve_name<'a>(&self, context: NameContext, qualified_name: &'a str) -> Name<'a> {
        self.namespaces.resolve_name(context, qualified_name).0
    }

    /// Returns the rule for an element's name, leaving aside any declaration in its own tag.
    pub fn find_rule(&self, context: NameContext, qualified_name: &str) -> ElementRule {
        self.grammar
            .find_rule(context.scope(), self.resolve_name(context, qualified_name))
    }

    /// Whether the local part of `qualified_name` is that of a record, in any letter case.
    #[inline]
    pub fn has_record_name(&self, qualified_name: &str) -> bool {
        self.record_names.contains(qualified_name)
    }

    /// Whether the local part of `qualified_name` is that of a root, in any letter case.
    #[inline]
    pub fn has_root_name(&self, qualified_name: &str) -> bool {
        self.root_names.contains(qualified_name)
    }

    pub fn has_channel_name(&self, qualified_name: &str) -> bool {
        is_one_of(qualified_name, self.grammar.channel_names())
    }
}

/// Local names that every new element name is compared with.
#[derive(Clone, Copy)]
struct NameSet {
    names: &'static [&'static str],
    /// Nearly every other name differs in its last letter, which saves looking for its prefix.
    last_letter_bits: u32,
}

impl NameSet {
    fn new(names: &'static [&'static str]) -> Self {
        let last_letter_bits = names
            .iter()
            .fold(0, |bits, name| bits | get_last_letter_bit(name));
        Self {
            names,
            last_letter_bits,
        }
    }

    /// Whether the set has the local part of `qualified_name`, in any letter case.
    #[inline]
    fn contains(self, qualified_name: &str) -> bool {
        self.last_letter_bits & get_last_letter_bit(qualified_name) != 0
            && is_one_of(split_name(qualified_name).1, self.names)
    }
}

/// Both cases of a letter have the same bit.
#[inline]
fn get_last_letter_bit(name: &str) -> u32 {
    name.bytes().next_back().map_or(0, |byte| 1 << (byte % 32))
}
