//! Reading items in batches, without keeping or allocating any.

use std::io::Read;

use super::chunk_reader::ChunkReader;
use super::feed_engine::{FeedEngine, NextEvent};
use super::pull::Reader;
use crate::error::Error;
use crate::model::{Event, Item};

/// A batch is delivered once it takes this much.
const BATCH_BYTES: usize = 256 << 10;

/// What [`Reader::for_each_batch`] delivers, in the order of the input.
#[derive(Debug)]
#[non_exhaustive]
#[allow(
    clippy::large_enum_variant,
    reason = "it is only ever passed to one call"
)]
pub enum Delivery<'a, T> {
    /// What was made of some items. It is dropped after the call, so take what you want to keep.
    Batch(&'a mut [T]),
    /// Any event but an item.
    Event(Event),
    /// The source is about to be read, which may take a while. It is a good time to flush.
    Pause,
}

impl<R: Read> Reader<R> {
    /// Shows `add` each item, with a list to add whatever it makes of it to, and gives `deliver` those lists and the other events.
    ///
    /// No item is allocated. With the `parallel` feature, the same two functions can run on every core.
    ///
    /// ```
    /// use feedpull::{Delivery, Reader};
    ///
    /// # let file = &b"<rss><channel><item><title>Tides</title></item></channel></rss>"[..];
    /// let mut titles = Vec::new();
    /// Reader::new(file).for_each_batch(
    ///     |item, batch| batch.extend(item.title.clone()),
    ///     |delivery| {
    ///         if let Delivery::Batch(batch) = delivery {
    ///             titles.extend_from_slice(batch);
    ///         }
    ///         Ok::<(), feedpull::Error>(())
    ///     },
    /// )?;
    /// assert_eq!(titles, ["Tides"]);
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    ///
    /// # Errors
    /// When reading fails, after the items before that have been delivered, or as soon as `deliver` does.
    pub fn for_each_batch<T, E: From<Error>>(
        &mut self,
        add: impl FnMut(&Item, &mut Vec<T>),
        deliver: impl FnMut(Delivery<'_, T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (engine, source) = self.engine_and_source();
        Batcher::new(add, deliver).run(engine, source, |_| false)
    }
}

pub struct Batcher<T, A, D> {
    batch: Vec<T>,
    add: A,
    deliver: D,
}

impl<T, E: From<Error>, A: FnMut(&Item, &mut Vec<T>), D: FnMut(Delivery<'_, T>) -> Result<(), E>>
    Batcher<T, A, D>
{
    pub fn new(add: A, deliver: D) -> Self {
        Self {
            batch: Vec::new(),
            add,
            deliver,
        }
    }

    /// Parses until the feed ends, the input pauses, or `should_stop` after an item.
    pub fn run(
        &mut self,
        engine: &mut FeedEngine<'_>,
        source: &mut ChunkReader<impl Read>,
        mut should_stop: impl FnMut(&FeedEngine<'_>) -> bool,
    ) -> Result<(), E> {
        loop {
            let next = engine.poll_event();
            if let Ok(NextEvent::Item) = next {
                (self.add)(engine.lend_item(), &mut self.batch);
                if should_stop(engine) {
                    return self.flush();
                } else if size_of_val(self.batch.as_slice()) < BATCH_BYTES {
                    continue;
                }
            }
            self.flush()?;
            match next? {
                NextEvent::Item => {}
                NextEvent::Other(event) => self.deliver(Delivery::Event(event))?,
                NextEvent::None if engine.is_done() || engine.input().is_paused() => return Ok(()),
                NextEvent::None => {
                    self.deliver(Delivery::Pause)?;
                    engine.read_from(source);
                }
            }
        }
    }

    pub fn deliver(&mut self, delivery: Delivery<'_, T>) -> Result<(), E> {
        (self.deliver)(delivery)
    }

    fn flush(&mut self) -> Result<(), E> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let result = (self.deliver)(Delivery::Batch(&mut self.batch));
        self.batch.clear();
        result
    }
}
