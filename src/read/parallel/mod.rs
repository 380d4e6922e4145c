//! One input on many threads.
//!
//! The input is cut into pieces. A worker guesses where the first item of its piece begins, and
//! parses the run of items from there. The calling thread parses sequentially. Where it arrives at
//! the byte at which a run began, with the same context, it takes the run and skips its bytes.
//! Everything else it parses itself.

mod item_run;
mod shared_source;
mod work_queue;

use std::io::{Read, Seek};
use std::num::NonZeroUsize;
use std::ops::Range;

use item_run::ItemRun;
use shared_source::SharedSource;
use work_queue::WorkQueue;

use super::batches::{Batcher, Delivery};
use super::chunk_reader::ChunkReader;
use super::feed_engine::FeedEngine;
use super::fork::Fork;
use super::pull::Reader;
use crate::error::Error;
use crate::model::Item;

/// Items nest up to the depth limit, and serde recurses.
const STACK_BYTES: usize = 8 << 20;
/// How many pieces a thread may be ahead of their delivery.
const PIECES_PER_THREAD: u64 = 4;

/// How to share an input among threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Threads {
    count: usize,
    piece_bytes: u64,
}

/// One thread for each core.
impl Default for Threads {
    fn default() -> Self {
        Self::new(std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }
}

impl Threads {
    /// This many threads read items. The calling thread only puts their work in order.
    pub fn new(count: usize) -> Self {
        Self {
            count,
            piece_bytes: 1 << 20,
        }
    }

    /// How much of the input a thread takes at a time. 1 MiB by default. Each thread holds what is made of four pieces.
    pub fn piece_bytes(self, bytes: u64) -> Self {
        Self {
            piece_bytes: bytes.max(1),
            ..self
        }
    }
}

impl<R: Read + Seek + Send> Reader<R> {
    /// As [`for_each_batch`](Self::for_each_batch), with `add` running on several threads.
    ///
    /// `deliver` runs on this thread and is given the same things in the same order, though the batches are cut
    /// elsewhere. `add` may also be shown things that turn out not to be items, whose batches are never delivered,
    /// so it should do nothing but add to the batch. Input that cannot be split is read on this thread alone.
    ///
    /// # Errors
    /// As for [`for_each_batch`](Self::for_each_batch).
    pub fn for_each_batch_in_parallel<T: Send, E: From<Error>>(
        &mut self,
        threads: Threads,
        add: impl Fn(&Item, &mut Vec<T>) + Sync,
        deliver: impl FnMut(Delivery<'_, T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (engine, own_reader) = self.engine_and_source();
        let mut batcher = Batcher::new(&add, deliver);
        let Ok(Some(extent)) = own_reader.find_extent() else {
            return batcher.run(engine, own_reader, |_| false);
        };
        let source = SharedSource::new(own_reader.source_mut(), extent.start);
        let reader = &mut source.open_reader();
        batcher.run(engine, reader, |_| true)?;
        let end = (extent.end - extent.start).min(engine.stage().range().end());
        let pieces = Pieces {
            range: engine.input().next_step_offset()..end,
            piece_bytes: threads.piece_bytes,
        };
        if threads.count > 1
            && pieces.count() > 1
            && !engine.has_stopped()
            && let Some(fork) = Fork::from_engine(engine)
        {
            let queue = WorkQueue::new(
                fork,
                pieces.count(),
                PIECES_PER_THREAD * threads.count as u64,
            );
            let run_worker = || {
                let _guard = queue.register_thread();
                let mut reader = source.open_reader();
                while let Some((index, fork, batch)) = queue.take_piece() {
                    queue.submit_run(
                        index,
                        ItemRun::parse(&fork, &mut reader, pieces.get_range(index), batch, &add),
                    );
                }
            };
            std::thread::scope(|scope| {
                let _guard = queue.register_thread();
                let spawn = |_| {
                    std::thread::Builder::new()
                        .stack_size(STACK_BYTES)
                        .spawn_scoped(scope, run_worker)
                        .ok()
                };
                let worker_count = (0..pieces.count().min(threads.count as u64))
                    .map_while(spawn)
                    .count();
                if worker_count == 0 {
                    Ok(())
                } else {
                    merge_runs(&pieces, &queue, engine, reader, &mut batcher)
                }
            })?;
        }
        engine.input_mut().set_pause_offset(None);
        batcher.run(engine, reader, |_| false)
    }
}

struct Pieces {
    range: Range<u64>,
    piece_bytes: u64,
}

impl Pieces {
    fn count(&self) -> u64 {
        self.range
            .end
            .saturating_sub(self.range.start)
            .div_ceil(self.piece_bytes)
    }

    fn get_range(&self, index: u64) -> Range<u64> {
        let start = self.range.start + index * self.piece_bytes;
        start..self.range.end.min(start + self.piece_bytes)
    }
}

/// Parses the pieces in order with `engine`, taking each worker's run that it agrees with.
fn merge_runs<T, E: From<Error>>(
    pieces: &Pieces,
    queue: &WorkQueue<T>,
    engine: &mut FeedEngine<'_>,
    reader: &mut ChunkReader<impl Read>,
    batcher: &mut Batcher<
        T,
        impl FnMut(&Item, &mut Vec<T>),
        impl FnMut(Delivery<'_, T>) -> Result<(), E>,
    >,
) -> Result<(), E> {
    let mut version = engine.stage().context_version();
    for index in 0..pieces.count() {
        let run = queue.wait_for_run(index);
        let pause_offset = run
            .as_ref()
            .map_or(pieces.get_range(index).end, ItemRun::start_offset);
        engine.input_mut().set_pause_offset(Some(pause_offset));
        // The workers must learn of a new context, or all that they parse from here on is in vain.
        // Once for each piece is enough, since they are no faster than that.
        let mut may_replace_fork = true;
        while !engine.input().is_paused() && !engine.is_done() {
            batcher.run(engine, reader, |engine| {
                may_replace_fork && engine.stage().context_version() != version
            })?;
            if !engine.input().is_paused()
                && !engine.has_stopped()
                && let Some(fork) = Fork::from_engine(engine)
            {
                version = fork.context_version();
                queue.replace_fork(fork);
                may_replace_fork = false;
            }
        }
        if let Some(mut run) = run {
            if run.try_merge_into(engine) {
                run.deliver(|delivery| batcher.deliver(delivery))?;
            }
            queue.recycle_batch(run.into_batch());
        }
        if engine.is_done() {
            break;
        }
    }
    Ok(())
}
