//! The items that one worker parses from one piece.

use std::io::Read;
use std::ops::Range;

use crate::input::{Checkpoint, FeedUsage};
use crate::model::{Event, Item, Warning};
use crate::read::batches::Delivery;
use crate::read::chunk_reader::ChunkReader;
use crate::read::feed_engine::FeedEngine;
use crate::read::fork::Fork;
use crate::read::record_stage::{ContextVersion, Side};

/// A run ends before it holds more than this of the input, or of what is made of it. That bounds each thread's memory.
const MAX_BUFFERED_BYTES: usize = 4 << 20;
const MAX_BATCH_BYTES: usize = 4 << 20;
const MAX_WARNING_COUNT: usize = 16 << 10;

/// Consecutive items with nothing between them that could change how another is read.
pub struct ItemRun<T> {
    start_offset: u64,
    /// Where the last item ends, with lines and text counted from the first.
    end: Checkpoint,
    context_version: ContextVersion,
    usage: FeedUsage,
    batch: Vec<T>,
    /// Each with the length that the batch had before it.
    warnings: Vec<(usize, Warning)>,
}

impl<T> ItemRun<T> {
    /// Parses the items that begin in `piece`, up to anything else. An error is left for the sequential parser to find.
    pub fn parse(
        fork: &Fork,
        reader: &mut ChunkReader<impl Read>,
        piece: Range<u64>,
        mut batch: Vec<T>,
        add: impl Fn(&Item, &mut Vec<T>),
    ) -> Option<Self> {
        let start_offset = fork.find_item_candidate(reader, piece.clone()).ok()??;
        let context_version = fork.context_version();
        let mut engine = fork.start_engine_at(start_offset);
        let mut warnings = Vec::new();
        let mut end = None;
        engine.input_mut().set_pause_offset(Some(piece.end));
        while size_of_val(batch.as_slice()) < MAX_BATCH_BYTES
            && warnings.len() + engine.input().warnings().len() < MAX_WARNING_COUNT
        {
            let Ok(is_complete) = engine.run_step() else {
                break;
            };
            let stage = engine.stage();
            if stage.context_version() != context_version || stage.has_read_channel_data() {
                break;
            }
            if !is_complete {
                if engine.input().is_paused() || engine.input().unread_bytes() >= MAX_BUFFERED_BYTES
                {
                    break;
                }
                engine.read_from(reader);
            } else if !stage.queue().is_empty() {
                // How a first item that has lost its start tag is read depends on what came before.
                if !stage.is_beside_item(Side::AfterItem)
                    || end.is_none() && !has_start_tag_at(&engine, start_offset)
                {
                    break;
                }
                warnings.extend(
                    engine
                        .input_mut()
                        .warnings_mut()
                        .drain(..)
                        .map(|warning| (batch.len(), warning)),
                );
                add(engine.lend_item(), &mut batch);
                end = Some((engine.input().checkpoint(), engine.input().feed_usage()));
            }
        }
        let (end, usage) = end?;
        Some(Self {
            start_offset,
            end,
            context_version,
            usage,
            batch,
            warnings,
        })
    }

    pub fn start_offset(&self) -> u64 {
        self.start_offset
    }

    /// If `engine` would parse these same items next, moves it past them, gives the warnings their lines, and returns true.
    pub fn try_merge_into(&mut self, engine: &mut FeedEngine<'_>) -> bool {
        let position = engine.input().position();
        let is_merged = position.offset == self.start_offset
            && !engine.has_stopped()
            && engine.stage().context_version() == self.context_version
            && engine.stage().is_beside_item(Side::BeforeItem)
            && engine.input_mut().try_skip_to(self.end, self.usage);
        if is_merged {
            engine.stage_mut().restart_beside_item(Side::AfterItem);
            engine.stage_mut().range_mut().add_item(self.start_offset);
            for (_, warning) in &mut self.warnings {
                warning.line = position.rebase_line(warning.line);
            }
        }
        is_merged
    }

    /// Passes the batch and the warnings to `deliver`, in the order of the input.
    pub fn deliver<E>(
        &mut self,
        mut deliver: impl FnMut(Delivery<'_, T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut delivered_length = 0;
        let warnings = self
            .warnings
            .drain(..)
            .map(|(length, warning)| (length, Delivery::Event(Event::Warning(warning))));
        for (length, delivery) in warnings.chain([(self.batch.len(), Delivery::Pause)]) {
            if length > delivered_length {
                deliver(Delivery::Batch(&mut self.batch[delivered_length..length]))?;
                delivered_length = length;
            }
            deliver(delivery)?;
        }
        Ok(())
    }

    pub fn into_batch(self) -> Vec<T> {
        self.batch
    }
}

/// Whether the item that has just been read begins at `offset`, with a start tag of its own.
fn has_start_tag_at(engine: &FeedEngine<'_>, offset: u64) -> bool {
    let stage = engine.stage();
    stage.queue().latest_item_offset() == Some(offset)
        && stage.get_item_marker(engine.input().step_text()).is_some()
}
