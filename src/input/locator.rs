//! Maps an index in the text buffer to a line and to a byte offset in the source.
//!
//! Both are counted forward from a cursor, and only when they are asked for.

use std::sync::{Mutex, PoisonError};

use encoding_rs::{Encoding, ISO_2022_JP, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

use crate::model::Position;
use crate::value::lines::count_line_ends;

const REPLACEMENT_BYTES: usize = char::REPLACEMENT_CHARACTER.len_utf8();

pub struct Locator {
    source: SourceMap,
    /// The offset at the start of the latest step.
    step_offset: OffsetCursor,
    /// Queries take `&self`, since element events borrow the parser.
    cache: Mutex<Cache>,
    /// Replacement characters before this index have had their warning.
    reported_end: usize,
}

/// What relates the text to the source bytes.
struct SourceMap {
    encoding: &'static Encoding,
    /// The index of each replacement character, and how many source bytes it stands for.
    replacements: Vec<(usize, u8)>,
    /// In the East Asian encodings, the text does not determine the length of its source. A `<` is
    /// one byte there and never part of another character, so offsets are counted from each `<`.
    bytes: Option<Vec<u8>>,
    /// The offset of the first of `bytes`.
    bytes_offset: u64,
}

#[derive(Clone, Copy, Default)]
struct OffsetCursor {
    index: usize,
    offset: u64,
    /// An index in the source bytes from which the next `<` is the first at or after `index`.
    source_index: usize,
}

#[derive(Clone, Copy)]
struct LineCursor {
    index: usize,
    /// It is 0 if the line is unknown.
    line: u64,
    follows_carriage_return: bool,
}

struct Cache {
    /// A line at or before the start of the latest step.
    step_line: LineCursor,
    latest_line: LineCursor,
    latest_offset: OffsetCursor,
}

impl Locator {
    /// Returns a locator for text that begins at `position`. If its line is 0, every line is.
    pub fn new(position: Position, follows_carriage_return: bool) -> Self {
        let line = LineCursor {
            index: 0,
            line: position.line,
            follows_carriage_return,
        };
        let offset = OffsetCursor {
            offset: position.offset,
            ..OffsetCursor::default()
        };
        Self {
            source: SourceMap {
                encoding: UTF_8,
                replacements: Vec::new(),
                bytes: None,
                bytes_offset: 0,
            },
            step_offset: offset,
            cache: Mutex::new(Cache {
                step_line: line,
                latest_line: line,
                latest_offset: offset,
            }),
            reported_end: 0,
        }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.source.encoding
    }

    pub fn set_encoding(&mut self, encoding: &'static Encoding, bom_length: usize) {
        let needs_bytes = ![UTF_8, UTF_16LE, UTF_16BE, ISO_2022_JP].contains(&encoding)
            && !encoding.is_single_byte();
        self.step_offset.offset += bom_length as u64;
        self.source.encoding = encoding;
        self.source.bytes = needs_bytes.then(Vec::new);
        self.source.bytes_offset = self.step_offset.offset;
    }

    /// Receives every byte that is decoded.
    pub fn add_source(&mut self, bytes: &[u8]) {
        if let Some(source) = &mut self.source.bytes {
            source.extend_from_slice(bytes);
        }
    }

    pub fn add_replacement(&mut self, index: usize, source_length: u8) {
        self.source.replacements.push((index, source_length));
    }

    #[inline]
    pub fn has_replacements(&self) -> bool {
        !self.source.replacements.is_empty()
    }

    /// Returns the first replacement character before `end` that has had no warning, and marks all of those as reported.
    pub fn take_replacement(&mut self, end: usize) -> Option<usize> {
        let first = self
            .source
            .find_replacements(self.reported_end, end)
            .first()?
            .0;
        self.reported_end = end;
        Some(first)
    }

    /// Begins a step at `index`, and returns its offset. No later query may be about an earlier index.
    #[inline]
    pub fn begin_step(&mut self, text: &str, index: usize) -> u64 {
        self.step_offset = self.source.advance(text, self.step_offset, index);
        self.step_offset.offset
    }

    /// Returns the offset of an `index` in or after the latest step.
    pub fn find_offset(&self, text: &str, index: usize) -> u64 {
        self.source.advance(text, self.step_offset, index).offset
    }

    /// Returns the position of an `index` in or after the latest step. Ascending queries take linear time in total.
    pub fn locate(&self, text: &str, index: usize) -> Position {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let step_start = self.step_offset.index;
        let index = index.max(step_start);
        if cache.latest_line.index <= step_start {
            cache.step_line = cache.latest_line.advance(text, step_start);
            cache.latest_line = cache.step_line;
        } else if cache.latest_line.index > index {
            cache.latest_line = cache.step_line;
        }
        if !(step_start + 1..=index).contains(&cache.latest_offset.index) {
            cache.latest_offset = self.step_offset;
        }
        cache.latest_line = cache.latest_line.advance(text, index);
        cache.latest_offset = self.source.advance(text, cache.latest_offset, index);
        Position {
            line: cache.latest_line.line,
            offset: cache.latest_offset.offset,
        }
    }

    /// Adjusts to the removal of all `text` before the latest step.
    pub fn discard_before_step(&mut self, text: &str) {
        let length = self.step_offset.index;
        let cache = self.cache.get_mut().unwrap_or_else(PoisonError::into_inner);
        let start = if cache.latest_line.index <= length {
            cache.latest_line
        } else {
            cache.step_line
        };
        cache.step_line = LineCursor {
            index: 0,
            ..start.advance(text, length)
        };
        cache.latest_line = cache.step_line;
        if let Some(bytes) = &mut self.source.bytes {
            let search_start = self.step_offset.source_index;
            let bracket = memchr::memchr(b'<', &bytes[search_start..]);
            let source_length = bracket.map_or(bytes.len(), |distance| search_start + distance);
            bytes.drain(..source_length);
            self.source.bytes_offset += source_length as u64;
        }
        self.step_offset.index = 0;
        self.step_offset.source_index = 0;
        cache.latest_offset = self.step_offset;
        self.reported_end = self.reported_end.saturating_sub(length);
        self.source
            .replacements
            .retain(|(index, _)| *index >= length);
        for (index, _) in &mut self.source.replacements {
            *index -= length;
        }
    }
}

impl LineCursor {
    fn advance(self, text: &str, index: usize) -> Self {
        let bytes = &text.as_bytes()[self.index..index];
        if bytes.is_empty() || self.line == 0 {
            return Self { index, ..self };
        }
        let completes_line_end = self.follows_carriage_return && bytes[0] == b'\n';
        Self {
            index,
            line: self.line + (count_line_ends(bytes) - usize::from(completes_line_end)) as u64,
            follows_carriage_return: bytes.ends_with(b"\r"),
        }
    }
}

impl SourceMap {
    #[inline]
    fn advance(&self, text: &str, cursor: OffsetCursor, index: usize) -> OffsetCursor {
        if self.encoding == UTF_8 && self.replacements.is_empty() {
            let offset = cursor.offset + (index - cursor.index) as u64;
            return OffsetCursor {
                index,
                offset,
                ..cursor
            };
        }
        self.advance_transcoded(text, cursor, index)
    }

    fn advance_transcoded(
        &self,
        text: &str,
        mut cursor: OffsetCursor,
        index: usize,
    ) -> OffsetCursor {
        if let Some(source) = &self.bytes {
            let passed = &text.as_bytes()[cursor.index..text.len().min(index + 1)];
            if let Some(last) = memchr::memrchr(b'<', passed)
                && let Some(distance) = find_nth_bracket(
                    &source[cursor.source_index..],
                    bytecount::count(&passed[..last], b'<'),
                )
            {
                let source_index = cursor.source_index + distance;
                cursor.index += last;
                cursor.offset = self.bytes_offset + source_index as u64;
                cursor.source_index = source_index + usize::from(cursor.index < index);
            }
        }
        for &(replacement, source_length) in self.find_replacements(cursor.index, index) {
            let length = self.compute_source_length(&text[cursor.index..replacement]);
            cursor.offset += (length + usize::from(source_length)) as u64;
            cursor.index = replacement + REPLACEMENT_BYTES;
        }
        cursor.offset += self.compute_source_length(&text[cursor.index..index]) as u64;
        cursor.index = index;
        cursor
    }

    fn find_replacements(&self, start: usize, end: usize) -> &[(usize, u8)] {
        let later = &self.replacements[self
            .replacements
            .partition_point(|(index, _)| *index < start)..];
        &later[..later.partition_point(|(index, _)| *index < end)]
    }

    /// It is exact except for the three- and four-byte forms of EUC-JP and GB18030, and ISO-2022-JP's escapes.
    fn compute_source_length(&self, text: &str) -> usize {
        if self.encoding == UTF_8 {
            return text.len();
        }
        let character_count = bytecount::num_chars(text.as_bytes());
        if self.encoding.is_single_byte() {
            return character_count;
        }
        let count_bytes_from = |minimum: u8| text.bytes().filter(|byte| *byte >= minimum).count();
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            return 2 * (character_count + count_bytes_from(0xF0));
        }
        let is_half_width = |character: char| ('\u{FF61}'..='\u{FF9F}').contains(&character);
        let half_width_count = if self.encoding == SHIFT_JIS {
            text.matches(is_half_width).count()
        } else {
            0
        };
        character_count + count_bytes_from(0xC0) - half_width_count
    }
}

/// Returns the index of the `<` that has `skip_count` others before it.
fn find_nth_bracket(bytes: &[u8], mut skip_count: usize) -> Option<usize> {
    const BLOCK_BYTES: usize = 256;
    for (block_index, block) in bytes.chunks(BLOCK_BYTES).enumerate() {
        let count = bytecount::count(block, b'<');
        if count > skip_count {
            let index = memchr::memchr_iter(b'<', block).nth(skip_count)?;
            return Some(block_index * BLOCK_BYTES + index);
        }
        skip_count -= count;
    }
    None
}
