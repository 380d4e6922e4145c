//! Parsing from the middle of an input, with the context of an earlier item.
//!
//! What looks like the start of an item may be text in a comment or a CDATA section. So parsing that
//! begins there is a guess, and counts only once it is known to agree with parsing from the first byte.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::{Encoding, ISO_2022_JP, UTF_16BE, UTF_16LE};

use super::chunk_reader::ChunkReader;
use super::feed_engine::FeedEngine;
use super::record_stage::{ContextVersion, RecordStage};

pub struct Fork {
    stage: Box<RecordStage>,
    encoding: &'static Encoding,
    /// The source bytes that the latest item began with.
    item_marker: Vec<u8>,
    /// The size of the encoding's code unit, and the remainder of an item's offset divided by it.
    unit_bytes: u64,
    alignment: u64,
}

impl Fork {
    /// `engine` has just read an item. Returns `None` if its input cannot be split.
    pub fn from_engine(engine: &FeedEngine<'_>) -> Option<Self> {
        let encoding = engine
            .input()
            .encoding()
            .filter(|encoding| *encoding != ISO_2022_JP)?;
        let offset = engine.stage().queue().latest_item_offset()?;
        let marker = engine.stage().get_item_marker(engine.input().step_text())?;
        let (item_marker, unit_bytes) = if encoding == UTF_16LE {
            (
                marker.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                2,
            )
        } else if encoding == UTF_16BE {
            (
                marker.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                2,
            )
        } else {
            (encoding.encode(marker).0.into_owned(), 1)
        };
        Some(Self {
            stage: engine.stage().fork(),
            encoding,
            item_marker,
            unit_bytes,
            alignment: offset % unit_bytes,
        })
    }

    pub fn context_version(&self) -> ContextVersion {
        self.stage.context_version()
    }

    /// The most source bytes that one record can have.
    pub fn max_record_source_bytes(&self) -> u64 {
        self.stage.options().max_record_bytes as u64 * self.unit_bytes
    }

    /// Returns an engine that takes the input from `offset` on, where an item seems to begin.
    pub fn start_engine_at(&self, offset: u64) -> FeedEngine<'static> {
        let mut engine = FeedEngine::new(self.stage.options(), self.stage.fork());
        engine.input_mut().start_at(self.encoding, offset);
        engine
    }

    /// Returns the first offset in `range` at which an item seems to begin.
    pub fn find_item_candidate(
        &self,
        reader: &mut ChunkReader<impl Read>,
        range: Range<u64>,
    ) -> io::Result<Option<u64>> {
        let finder = memchr::memmem::Finder::new(&self.item_marker);
        let mut window = Vec::new();
        let mut window_offset = range.start;
        while window_offset < range.end {
            let bytes = reader.read_at(window_offset + window.len() as u64)?;
            if bytes.is_empty() {
                break;
            }
            window.extend_from_slice(bytes);
            let mut offsets = finder
                .find_iter(&window)
                .map(|index| window_offset + index as u64);
            if let Some(offset) = offsets.find(|offset| offset % self.unit_bytes == self.alignment)
            {
                return Ok((offset < range.end).then_some(offset));
            }
            let searched_bytes = window.len().saturating_sub(self.item_marker.len());
            window.drain(..searched_bytes);
            window_offset += searched_bytes as u64;
        }
        Ok(None)
    }
}
