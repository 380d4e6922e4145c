//! Lists the paths that have a value in a feed's items, in bounded memory.

use std::collections::HashMap;

use super::field_path::{FieldPath, has_filled_field};
use super::node::{Node, Record};
use super::value::FieldValue;
use crate::model::namespace::{JSON_FEED, NamespaceId, split_name};
use crate::model::{Extension, Item, NodeKind};
use crate::value::path_syntax::{PathError, quote_name};

/// An element at this depth is listed whole, as JSON.
const MAX_DEPTH: usize = 32;
/// The limit on the total length of all paths.
const MAX_TOTAL_PATH_BYTES: usize = 1 << 20;
const MAX_EXAMPLE_CHARS: usize = 100;
const ROOT_INDEX: usize = 0;

/// Collects the paths that have a value in any of the items that it is given.
///
/// Together, those paths select every value of every item. An element that mixes text with child elements is
/// listed as one path, whose value is JSON.
///
/// ```
/// let feed = feedpull::parse("<rss><item><title>Rope</title><size>8</size><size>10</size></item></rss>")?;
/// let mut summary = feedpull::path::FieldSummary::new();
/// summary.add_item(&feed.items[0])?;
/// let columns: Vec<_> = summary.list_paths().iter().map(|path| path.to_column(None).to_string()).collect();
/// assert_eq!(columns, ["title", "size[]"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FieldSummary {
    /// A trie with one entry for each distinct path. A parent precedes its children.
    entries: Vec<Entry>,
    total_path_bytes: usize,
    /// The number of the current item, from 1.
    item_number: u64,
    /// The number of nodes visited so far, which identifies the latest one.
    node_count: u64,
    /// The entries that occur in the current item, each after its parent.
    visited_indices: Vec<usize>,
    key_buffer: String,
}

/// One path of a [`FieldSummary`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PathStatistics {
    /// The path, without `[]`. A known namespace has its usual prefix.
    pub path: FieldPath,
    /// The number of items in which the path has a value that is not empty.
    pub item_count: u64,
    /// The most entries that the path with `[]` has in one item.
    pub max_occurrences: u64,
    /// The first value, cut to 100 characters.
    pub example: String,
    /// The number of steps up to and including the last one that can match more than once.
    repeated_depth: usize,
}

#[derive(Debug, Default)]
struct Entry {
    path: String,
    parent_index: usize,
    /// The index among the record's members. Extensions have none.
    member_index: Option<usize>,
    /// The index of each child, by its kind and name.
    children: HashMap<String, usize>,
    is_repeated: bool,
    item_count: u64,
    max_occurrences: u64,
    example: Option<String>,
    /// In the current item, the occurrences that followed another under the same parent node.
    repeat_count: u64,
    last_item_number: u64,
    last_counted_item_number: u64,
    last_parent_node: u64,
}

/// A node of the current item, and its entry.
#[derive(Clone, Copy)]
struct Position {
    entry_index: usize,
    node_number: u64,
    depth: usize,
}

#[derive(Clone, Copy)]
enum StepKind {
    Member(usize),
    Element,
    Attribute,
}

impl Default for FieldSummary {
    fn default() -> Self {
        Self::new()
    }
}

impl FieldSummary {
    /// The limit on distinct paths, including those that only lead to others.
    pub const MAX_PATH_COUNT: usize = 4096;

    /// Creates a summary of no items.
    pub fn new() -> Self {
        Self {
            entries: vec![Entry::default()],
            total_path_bytes: 0,
            item_number: 0,
            node_count: 0,
            visited_indices: Vec::new(),
            key_buffer: String::new(),
        }
    }

    /// Adds the paths of `item`.
    ///
    /// # Errors
    /// When the distinct paths exceed [`MAX_PATH_COUNT`](Self::MAX_PATH_COUNT), or a total length of 1 MiB.
    pub fn add_item(&mut self, item: &Item) -> Result<(), PathError> {
        self.item_number += 1;
        self.node_count += 1;
        self.visited_indices.clear();
        let root = Position {
            entry_index: ROOT_INDEX,
            node_number: self.node_count,
            depth: 0,
        };
        self.add_members(root, item)?;
        // A list has one entry, and one more for each repeat of any step.
        for &index in &self.visited_indices {
            let inherited_count = self.entries[self.entries[index].parent_index].repeat_count;
            let entry = &mut self.entries[index];
            entry.repeat_count += inherited_count;
            entry.max_occurrences = entry.max_occurrences.max(entry.repeat_count + 1);
        }
        Ok(())
    }

    /// Returns the paths that have a value: the fields, and then the extensions in the order of their first occurrence.
    pub fn list_paths(&self) -> Vec<PathStatistics> {
        let mut paths = Vec::new();
        self.collect_paths(ROOT_INDEX, &mut Vec::new(), &mut paths);
        paths
    }

    fn collect_paths<'s>(
        &'s self,
        index: usize,
        ancestors: &mut Vec<&'s Entry>,
        paths: &mut Vec<PathStatistics>,
    ) {
        let mut child_indices: Vec<usize> =
            self.entries[index].children.values().copied().collect();
        child_indices.sort_by_key(|&child_index| {
            let member_index = self.entries[child_index].member_index;
            (member_index.unwrap_or(usize::MAX), child_index)
        });
        for child_index in child_indices {
            ancestors.push(&self.entries[child_index]);
            paths.extend(compute_statistics(ancestors));
            self.collect_paths(child_index, ancestors, paths);
            ancestors.pop();
        }
    }

    fn add_members(&mut self, parent: Position, record: &dyn Record) -> Result<(), PathError> {
        for (index, member) in record.members().iter().enumerate() {
            for node in (0..).map_while(|occurrence| record.get_member(index, occurrence)) {
                // An item's extensions need no `extensions/` step.
                let position = match node {
                    Node::Extensions(_) if parent.entry_index == ROOT_INDEX => parent,
                    _ => self.enter_step(parent, StepKind::Member(index), "", member.name)?,
                };
                match node {
                    Node::Record(record) => self.add_members(position, record)?,
                    Node::Extensions(extensions) => extensions
                        .iter()
                        .try_for_each(|element| self.add_element(position, element))?,
                    _ => self.add_value(position, node),
                }
            }
        }
        Ok(())
    }

    fn add_element(&mut self, parent: Position, element: Extension<'_>) -> Result<(), PathError> {
        let (prefix, name) = normalize_name(element.node().namespace, element.node().name);
        let position = self.enter_step(parent, StepKind::Element, prefix, name)?;
        for (attribute, node) in element.attributes().zip(element.nodes().skip(1)) {
            // These are kept for the writer, and are no attributes in the source.
            if attribute.namespace != JSON_FEED && !attribute.name.starts_with("xmlns:") {
                let (prefix, name) = normalize_name(node.namespace, attribute.name);
                let position = self.enter_step(position, StepKind::Attribute, prefix, name)?;
                self.add_value(position, Node::Attribute(attribute.value));
            }
        }
        let is_leaf = element.children().next().is_none();
        let is_whole = is_leaf || position.depth == MAX_DEPTH || has_own_text(element);
        if is_whole && !has_filled_field(Node::Element(element)) {
            self.add_value(position, Node::Element(element));
        } else if position.depth < MAX_DEPTH {
            for child in element.children() {
                self.add_element(position, child)?;
            }
        }
        Ok(())
    }

    fn add_value(&mut self, position: Position, node: Node<'_>) {
        let entry = &mut self.entries[position.entry_index];
        if entry.last_counted_item_number == self.item_number {
            return;
        }
        let Some(value) = node.to_value().filter(|value| !is_blank(value)) else {
            return;
        };
        entry.last_counted_item_number = self.item_number;
        entry.item_count += 1;
        entry
            .example
            .get_or_insert_with(|| value.to_text().chars().take(MAX_EXAMPLE_CHARS).collect());
    }

    /// Counts one node under `parent`. Its name is `name`, after `prefix` and a colon unless `prefix` is empty.
    fn enter_step(
        &mut self,
        parent: Position,
        kind: StepKind,
        prefix: &str,
        name: &str,
    ) -> Result<Position, PathError> {
        let kind_tag = match kind {
            StepKind::Member(_) => "m",
            StepKind::Element => "e",
            StepKind::Attribute => "a",
        };
        let colon = if prefix.is_empty() { "" } else { ":" };
        self.key_buffer.clear();
        self.key_buffer.extend([kind_tag, prefix, colon, name]);
        let siblings = &self.entries[parent.entry_index].children;
        let entry_index = match siblings.get(&self.key_buffer) {
            Some(index) => *index,
            None => self.insert_entry(parent.entry_index, kind)?,
        };
        let entry = &mut self.entries[entry_index];
        if entry.last_item_number != self.item_number {
            entry.last_item_number = self.item_number;
            entry.repeat_count = 0;
            self.visited_indices.push(entry_index);
        } else if entry.last_parent_node == parent.node_number {
            entry.repeat_count += 1;
            entry.is_repeated = true;
        }
        entry.last_parent_node = parent.node_number;
        self.node_count += 1;
        Ok(Position {
            entry_index,
            node_number: self.node_count,
            depth: parent.depth + 1,
        })
    }

    /// Adds an entry for the step in `key_buffer`.
    fn insert_entry(&mut self, parent_index: usize, kind: StepKind) -> Result<usize, PathError> {
        let (member_index, separator) = match kind {
            StepKind::Member(index) => (Some(index), "/"),
            StepKind::Element => (None, "/"),
            StepKind::Attribute => (None, "/@"),
        };
        let name = quote_name(&self.key_buffer[1..]);
        let path = match parent_index {
            ROOT_INDEX => name.into_owned(),
            _ => format!("{}{separator}{name}", self.entries[parent_index].path),
        };
        let index = self.entries.len();
        if index > Self::MAX_PATH_COUNT {
            return Err(PathError(format!(
                "the items have more than {} distinct field paths, which is the limit",
                Self::MAX_PATH_COUNT
            )));
        }
        if self.total_path_bytes + path.len() > MAX_TOTAL_PATH_BYTES {
            return Err(PathError(format!(
                "the distinct field paths of the items exceed the limit of {MAX_TOTAL_PATH_BYTES} bytes"
            )));
        }
        self.total_path_bytes += path.len();
        let key = self.key_buffer.clone();
        self.entries[parent_index].children.insert(key, index);
        self.entries.push(Entry {
            path,
            parent_index,
            member_index,
            ..Entry::default()
        });
        Ok(index)
    }
}

impl PathStatistics {
    /// Returns the path as a column that holds all its values, with `[]` if it can have several in one row.
    ///
    /// A row is an item, or with `rows` one of the elements that [`FieldPath::for_each_row`] visits.
    pub fn to_column(&self, rows: Option<&FieldPath>) -> FieldPath {
        let row_steps = rows.map_or(&[][..], FieldPath::steps);
        let shared_depth = (self.path.steps().iter().zip(row_steps))
            .take_while(|(step, row_step)| step.refers_to(row_step, None))
            .count();
        if self.repeated_depth > shared_depth {
            self.path.to_list()
        } else {
            self.path.clone()
        }
    }
}

/// Returns the statistics of the last of `entries`, which are the steps of its path, if it ever had a value.
fn compute_statistics(entries: &[&Entry]) -> Option<PathStatistics> {
    let entry = entries.last()?;
    let example = entry.example.clone()?;
    let parse = |text: &str| -> FieldPath {
        text.parse()
            .expect("names are quoted, and MAX_DEPTH is below the limit on steps")
    };
    let mut path = parse(&entry.path);
    let is_extension = entries[0].member_index.is_none();
    if is_extension && (path.is_built_in() || entries[0].path == "extensions") {
        path = parse(&format!("extensions/{}", entry.path));
    }
    let last_repeated_index = entries.iter().rposition(|entry| entry.is_repeated);
    Some(PathStatistics {
        path,
        item_count: entry.item_count,
        // A parent that lacks the step is an entry of the list too.
        max_occurrences: entries.iter().map(|entry| entry.max_occurrences).max()?,
        example,
        repeated_depth: last_repeated_index.map_or(0, |index| index + 1),
    })
}

/// Returns the usual prefix and the local name for a known namespace, and otherwise no prefix and the name as written.
fn normalize_name(namespace: Option<NamespaceId>, qualified_name: &str) -> (&'static str, &str) {
    use NamespaceId::{Atom, Atom03, JsonFeed, Rss10, Rss11, Rss090};
    let (prefix, local_name) = split_name(qualified_name);
    match namespace {
        None | Some(NamespaceId::None | JsonFeed) => ("", qualified_name),
        Some(Atom | Atom03 | Rss090 | Rss10 | Rss11) if prefix.is_empty() => ("", qualified_name),
        Some(namespace) => (namespace.prefix(), local_name),
    }
}

/// Whether `element` has text beside its child elements.
fn has_own_text(element: Extension<'_>) -> bool {
    let mut nodes = element.nodes().skip(1);
    while let Some(node) = nodes.next() {
        if node.kind == NodeKind::Text && !node.value.trim().is_empty() {
            return true;
        }
        nodes.by_ref().take(node.descendant_count).for_each(drop);
    }
    false
}

/// Whether the item's JSON would leave the value out.
fn is_blank(value: &FieldValue<'_>) -> bool {
    match value {
        FieldValue::Flag(flag) => !flag,
        FieldValue::Json(json) => json == "[]",
        other => other.is_empty_text(),
    }
}
