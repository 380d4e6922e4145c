//! Matches end tags with start tags, for the look-ahead and for recovery regions.

use std::collections::VecDeque;

use crate::input::View;
use crate::xml::tokenizer::Tag;

/// The start tags that have no end tag yet, outermost first. Each carries a `T`.
pub struct TagStack<T> {
    entries: VecDeque<Entry<T>>,
}

struct Entry<T> {
    /// The text offset of the tag, since a stack may outlive a step.
    offset: u64,
    name_length: u32,
    data: T,
}

#[derive(Clone, Copy)]
pub struct TagMatch {
    /// The start tag's index in the stack.
    pub depth: usize,
    /// It is the innermost start tag, and has the same letter case, as XML requires.
    pub is_well_formed: bool,
}

impl<T> Default for TagStack<T> {
    fn default() -> Self {
        Self {
            entries: VecDeque::new(),
        }
    }
}

impl<T> TagStack<T> {
    /// Returns the nearest open start tag that has the name of `end_tag`, in any letter case.
    pub fn match_end_tag(&self, view: View<'_>, end_tag: &Tag) -> Option<TagMatch> {
        let name = end_tag.name(view.text()).as_bytes();
        self.entries
            .iter()
            .enumerate()
            .rev()
            .find_map(|(depth, entry)| {
                if entry.name_length as usize != name.len() {
                    return None;
                }
                let start_name = &view.bytes()[view.to_index(entry.offset) + 1..][..name.len()];
                let is_exact = start_name == name;
                let is_well_formed = is_exact && depth + 1 == self.entries.len();
                (is_exact || start_name.eq_ignore_ascii_case(name)).then_some(TagMatch {
                    depth,
                    is_well_formed,
                })
            })
    }

    pub fn push(&mut self, offset: u64, name_length: usize, data: T) {
        self.entries.push_back(Entry {
            offset,
            name_length: name_length as u32,
            data,
        });
    }

    /// Closes the start tag at `depth` and all that are inside it.
    pub fn close(&mut self, depth: usize) {
        self.entries.truncate(depth);
    }

    /// Forgets the start tags before the text `offset`.
    pub fn discard_before(&mut self, offset: u64) {
        let count = self.entries.partition_point(|entry| entry.offset < offset);
        self.entries.drain(..count);
    }

    /// Returns the depth of the start tag at the text `offset`, if it is open.
    pub fn find_depth(&self, offset: u64) -> Option<usize> {
        self.entries
            .binary_search_by_key(&offset, |entry| entry.offset)
            .ok()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, depth: usize) -> Option<&T> {
        self.entries.get(depth).map(|entry| &entry.data)
    }

    pub fn innermost(&self) -> Option<&T> {
        self.entries.back().map(|entry| &entry.data)
    }

    /// The open start tags, innermost first.
    pub fn iter_outward_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().rev().map(|entry| &mut entry.data)
    }
}
