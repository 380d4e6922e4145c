//! Reads one input several times, for the commands that write one document.
//!
//! A document's channel data precedes its items, and a feed's may follow them. So the first pass is for the channel,
//! and a later one for the items. Input that cannot seek is copied to a temporary file by the first pass.

use std::io::{self, Read, Seek};
use std::path::Path;

use feedpull::write::FeedSummary;
use feedpull::{Channel, Delivery, Event, Extensions, Item, Options, Reader, Threads};

use crate::batch::Stop;
use crate::failure::{Failure, Outcome};
use crate::input::{Opened, Source, count_cores};
use crate::spool::Spool;
use crate::warnings::WarningSummary;

/// One thread writes, so more readers than this would only wait for it.
const MAX_THREAD_COUNT: usize = 4;
/// The threads hold whole items, which are larger than their source.
const PIECE_BYTES: u64 = 256 << 10;

/// Decides which items are written.
#[derive(Clone, Copy)]
pub struct Selector<'a> {
    pub select: &'a (dyn Fn(&Item) -> bool + Sync),
    /// The result depends on the items before, so `select` must see them in order.
    pub is_ordered: bool,
}

impl Selector<'_> {
    pub const ALL: Self = Self {
        select: &|_| true,
        is_ordered: false,
    };
}

/// What the first pass learns from consecutive items.
#[derive(Default)]
struct ItemTotals {
    summary: FeedSummary,
    item_count: usize,
    /// The number of items up to and including the last selected one.
    needed_count: usize,
}

impl ItemTotals {
    fn add_item(&mut self, item: &Item, is_selected: bool) {
        self.item_count += 1;
        if is_selected {
            self.summary.add_item(item);
            self.needed_count = self.item_count;
        }
    }

    fn append(&mut self, later: &Self) {
        self.summary.append(&later.summary);
        if later.needed_count > 0 {
            self.needed_count = self.item_count + later.needed_count;
        }
        self.item_count += later.item_count;
    }
}

/// The result of the first pass.
#[derive(Default)]
pub struct Scan {
    /// The final channel. After an error it is the channel as it was at the first item, if there was one.
    channel: Option<Box<Channel>>,
    totals: ItemTotals,
    /// How many of the channel's extensions were streamed, and so are not in `channel`.
    streamed_extension_count: usize,
    warnings: WarningSummary,
    error: Option<feedpull::Error>,
}

impl Scan {
    fn read(source: &mut Source, options: &Options, selector: Selector<'_>) -> Self {
        let mut scan = Self::default();
        let thread_count = if selector.is_ordered {
            1
        } else {
            count_cores()
        };
        let add = |item: &Item, batch: &mut Vec<ItemTotals>| {
            batch.resize_with(1, ItemTotals::default);
            batch[0].add_item(item, (selector.select)(item));
        };
        let mut reader = Reader::with_options(source, options.clone());
        let result =
            reader.for_each_batch_in_parallel(Threads::new(thread_count), add, |delivery| {
                match delivery {
                    Delivery::Batch([totals]) => scan.totals.append(totals),
                    Delivery::Event(event) => scan.add_event(event),
                    _ => {}
                }
                Ok(())
            });
        scan.error = result.err();
        scan
    }

    fn add_event(&mut self, event: Event) {
        match event {
            Event::Channel(channel) | Event::End(channel) => self.channel = Some(channel),
            Event::Extensions(batch) => {
                self.totals.summary.add_extensions(&batch);
                self.streamed_extension_count += batch.iter().count();
            }
            Event::Warning(warning) => self.warnings.add(&warning),
            _ => {}
        }
    }

    pub fn channel(&self) -> Option<&Channel> {
        self.channel.as_deref()
    }

    pub fn summary(&self) -> &FeedSummary {
        &self.totals.summary
    }

    /// After an error the document has still been closed, with the items that preceded it.
    pub fn report(self, input: &Path) -> Outcome {
        if let Some(error) = self.error {
            return Err(Failure::of(input, error));
        }
        self.warnings.print_count(input);
        self.warnings.check_data_loss(input)
    }
}

trait SeekableSource: Read + Seek + Send {}

impl<T: Read + Seek + Send> SeekableSource for T {}

/// An input that can be read again from its start.
pub struct Replay<'a> {
    input: &'a Path,
    source: Box<dyn SeekableSource>,
    options: Options,
}

impl<'a> Replay<'a> {
    /// Makes the first pass over `opened`, which is `input`.
    pub fn scan(input: &'a Path, opened: Opened, selector: Selector<'_>) -> (Self, Scan) {
        let (mut source, options) = opened.into_parts();
        let (scan, source): (_, Box<dyn SeekableSource>) = if let Source::File(_) = source {
            (
                Scan::read(&mut source, &options, selector),
                Box::new(source),
            )
        } else {
            let (scan, copy) = Spool::default()
                .record_source(source, |mut tee| Scan::read(&mut tee, &options, selector));
            (scan, Box::new(copy))
        };
        let replay = Self {
            input,
            source,
            options,
        };
        (replay, scan)
    }

    pub fn for_each_extension_batch(
        &mut self,
        scan: &Scan,
        mut write: impl FnMut(&Extensions) -> io::Result<()>,
    ) -> Outcome {
        let ignore_item = |_: &Item, _: &mut Vec<()>| {};
        self.replay(
            scan.streamed_extension_count,
            ignore_item,
            |delivery, _| match delivery {
                Delivery::Event(Event::Extensions(batch)) => {
                    write(&batch).map(|()| batch.iter().count())
                }
                _ => Ok(0),
            },
        )
    }

    /// Passes each item to `write`, up to the last one that the first pass selected.
    pub fn for_each_item(
        &mut self,
        scan: &Scan,
        mut write: impl FnMut(&Item) -> io::Result<()>,
    ) -> Outcome {
        let copy_item = |item: &Item, batch: &mut Vec<Item>| batch.push(item.clone());
        self.replay(
            scan.totals.needed_count,
            copy_item,
            |delivery, remaining_count| {
                let Delivery::Batch(items) = delivery else {
                    return Ok(0);
                };
                items
                    .iter()
                    .take(remaining_count)
                    .try_for_each(&mut write)?;
                Ok(items.len())
            },
        )
    }

    /// Passes deliveries to `handle`, with the count that remains, until the counts that it returns add up to `expected_count`.
    fn replay<T: Send>(
        &mut self,
        expected_count: usize,
        add: impl Fn(&Item, &mut Vec<T>) + Sync,
        mut handle: impl FnMut(Delivery<'_, T>, usize) -> io::Result<usize>,
    ) -> Outcome {
        if expected_count == 0 {
            return Ok(());
        }
        self.source
            .rewind()
            .map_err(|cause| Failure::of(self.input, cause))?;
        let threads = Threads::new(count_cores().min(MAX_THREAD_COUNT)).piece_bytes(PIECE_BYTES);
        let mut reader = Reader::with_options(&mut self.source, self.options.clone());
        let mut count = 0;
        let result = reader.for_each_batch_in_parallel(threads, add, |delivery| {
            count += handle(delivery, expected_count - count)?;
            if count < expected_count {
                Ok(())
            } else {
                Err(Stop::Enough)
            }
        });
        match result {
            Ok(()) => Err(Failure::of(
                self.input,
                "the file changed while it was being read",
            )),
            Err(stop) => stop.outcome(self.input),
        }
    }
}
