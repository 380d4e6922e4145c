//! Caches what the writer works out about the names of stored elements and attributes, which repeat in every item.

use super::scan::load_short;
use crate::model::namespace::NamespaceId;
use crate::model::{FieldSet, Node, NodeKind};

const MAX_NAME_BYTES: usize = 32;
/// A tag is copied as this many bytes and then truncated, since a copy of constant length needs no call.
const COPIED_BYTES: usize = 40;
const MAX_URI_BYTES: usize = 256;
/// When the cache is full, further names are not cached.
const MAX_ENTRIES: usize = 128;
const BUCKET_COUNT: usize = 2 * MAX_ENTRIES;

#[derive(Debug)]
pub struct NameCache {
    /// An open-addressed table of indexes into `entries`, each plus one.
    buckets: [u8; BUCKET_COUNT],
    entries: Vec<NameEntry>,
    /// For each entry: `</name>`, padding, and the namespace URI if it is part of the key.
    text: String,
}

#[derive(Debug)]
pub struct NameEntry {
    key: NameKey,
    text_offset: usize,
    uri_length: usize,
    /// Whether the name is written as it is stored, with the prefixes that are in scope.
    pub is_verbatim: Option<bool>,
    /// The fields that a top-level element of an item can fill.
    pub item_fields: Option<FieldSet>,
}

#[derive(Debug)]
struct NameKey {
    words: [u64; 4],
    length: usize,
    namespace: Option<NamespaceId>,
    is_attribute: bool,
}

impl NameKey {
    /// A derived comparison would store the words and load them as vectors, which stalls the processor.
    #[inline(always)]
    fn equals(&self, other: &Self) -> bool {
        self.length == other.length
            && self.words[3] == other.words[3]
            && self.namespace == other.namespace
            && self.words[2] == other.words[2]
            && self.is_attribute == other.is_attribute
            && (self.length < 16
                || self.words[0] == other.words[0] && self.words[1] == other.words[1])
    }
}

impl Default for NameCache {
    fn default() -> Self {
        Self {
            buckets: [0; BUCKET_COUNT],
            entries: Vec::new(),
            text: String::new(),
        }
    }
}

impl NameCache {
    /// Returns the index of the entry for the name of `node`, which is below 128, unless it cannot be cached.
    #[inline(always)]
    pub fn find_or_insert(&mut self, node: &Node<'_>) -> Option<usize> {
        let name = node.name.as_bytes();
        let words = match (name.first_chunk::<16>(), name.last_chunk::<16>()) {
            (Some(front), Some(back)) => [load_short(front), load_short(back)],
            _ => [[0; 2], load_short(name)],
        };
        let words = [words[0][0], words[0][1], words[1][0], words[1][1]];
        let key = NameKey {
            words,
            length: name.len(),
            namespace: node.namespace,
            is_attribute: node.kind == NodeKind::Attribute,
        };
        let has_own_uri = matches!(node.namespace, None | Some(NamespaceId::WordPress));
        let hash = (words[2] ^ words[3].rotate_left(21)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut bucket = (hash >> 56) as usize;
        while let Some(index) = usize::from(self.buckets[bucket]).checked_sub(1) {
            let entry = &self.entries[index];
            if entry.key.equals(&key) && (!has_own_uri || self.get_uri(entry) == node.uri) {
                return Some(index);
            }
            bucket = (bucket + 1) % BUCKET_COUNT;
        }
        let uri = if has_own_uri { node.uri } else { "" };
        self.insert(bucket, key, node.name, uri)
    }

    fn get_uri(&self, entry: &NameEntry) -> &str {
        &self.text[entry.text_offset + COPIED_BYTES + 2..][..entry.uri_length]
    }

    #[cold]
    fn insert(&mut self, bucket: usize, key: NameKey, name: &str, uri: &str) -> Option<usize> {
        const PADDING: &str = "                                        ";
        if self.entries.len() == MAX_ENTRIES
            || name.len() > MAX_NAME_BYTES
            || uri.len() > MAX_URI_BYTES
        {
            return None;
        }
        if self.entries.is_empty() {
            self.entries.reserve_exact(12);
            self.text.reserve_exact(1000);
        }
        let text_offset = self.text.len();
        self.text
            .extend(["</", name, ">", &PADDING[name.len() + 1..], uri]);
        self.entries.push(NameEntry {
            key,
            text_offset,
            uri_length: uri.len(),
            is_verbatim: None,
            item_fields: None,
        });
        self.buckets[bucket] = self.entries.len() as u8;
        Some(self.entries.len() - 1)
    }

    #[inline(always)]
    pub fn get_entry(&mut self, index: usize) -> &mut NameEntry {
        &mut self.entries[index]
    }

    /// Must be called when a prefix goes out of scope.
    pub fn invalidate_spellings(&mut self) {
        self.entries
            .iter_mut()
            .for_each(|entry| entry.is_verbatim = None);
    }

    #[inline(always)]
    pub fn push_name(&self, out: &mut String, index: usize) {
        let entry = &self.entries[index];
        self.push_text(out, entry.text_offset + 2, entry.key.length);
    }

    #[inline(always)]
    pub fn push_end_tag(&self, out: &mut String, index: usize) {
        let entry = &self.entries[index];
        self.push_text(out, entry.text_offset, entry.key.length + 3);
    }

    #[inline(always)]
    fn push_text(&self, out: &mut String, offset: usize, length: usize) {
        let end = out.len() + length;
        out.push_str(&self.text[offset..offset + COPIED_BYTES]);
        out.truncate(end);
    }
}
