//! What `parse`, `table` and `fields` share: the list of inputs, and reading each of them on its share of the threads.

use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use feedpull::{Delivery, Event, Item, Options, Reader, Threads};

use crate::args::Inputs;
use crate::failure::{Failure, Outcome, label, say};
use crate::input::{self, Opened, Source};
use crate::jobs::{self, Lane, SharedOutput};
use crate::progress;

pub struct Batch<'a> {
    arguments: &'a Inputs,
    inputs: Vec<PathBuf>,
    thread_count: usize,
    /// How many of the threads may parse. Another may still read a stream ahead.
    parser_thread_count: usize,
}

#[allow(
    clippy::large_enum_variant,
    reason = "it is only ever passed to one call"
)]
pub enum Part<'a> {
    /// The output for some items.
    Items(&'a [u8]),
    Event(Event),
}

/// Why reading one input ended early.
pub enum Stop {
    Input(feedpull::Error),
    Output(io::Error),
    /// The command cannot continue, for a reason of its own.
    Command(Failure),
    /// `--limit` has been reached.
    Enough,
}

impl Stop {
    pub fn outcome(self, input: &Path) -> Outcome {
        match self {
            Self::Input(error) => Err(Failure::of(input, error)),
            Self::Output(cause) => Err(cause.into()),
            Self::Command(failure) => Err(failure),
            Self::Enough => Ok(()),
        }
    }
}

impl From<feedpull::Error> for Stop {
    fn from(error: feedpull::Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Self {
        Self::Output(cause)
    }
}

impl<'a> Batch<'a> {
    pub fn new(arguments: &'a Inputs) -> Result<Self, Failure> {
        let mut inputs = arguments.inputs.clone();
        input::refuse_standard_input_twice(inputs.iter().chain(&arguments.inputs_from))?;
        if let Some(list) = &arguments.inputs_from {
            inputs.extend(read_input_list(list)?);
            input::refuse_standard_input_twice(inputs.iter().chain([list]))?;
        }
        let thread_count = arguments.jobs.map_or_else(input::count_cores, usize::from);
        Ok(Self {
            arguments,
            inputs,
            thread_count,
            parser_thread_count: thread_count,
        })
    }

    /// With a limit, items are counted as they are parsed, so they are parsed in order on one thread.
    pub fn with_limit(self, limit: Option<u64>) -> Self {
        Self {
            parser_thread_count: limit.map_or(self.thread_count, |_| 1),
            ..self
        }
    }

    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Whether the output must say which input each part of it is from.
    pub fn names_inputs(&self) -> bool {
        self.inputs.len() > 1 || self.arguments.inputs_from.is_some()
    }

    /// Calls `work` with the index of each input, and puts what it writes into `out` as [`jobs::run`] describes.
    pub fn for_each(
        &self,
        out: SharedOutput,
        may_interleave: bool,
        work: impl Fn(usize, Lane<'_>) -> Outcome + Sync,
    ) -> Outcome {
        let count = self.inputs.len();
        let bar =
            (count > 1 && progress::can_show()).then(|| indicatif::ProgressBar::new(count as u64));
        let work_with_progress = |index, lane: Lane<'_>| {
            let outcome = work(index, lane);
            bar.iter().for_each(|bar| bar.inc(1));
            outcome
        };
        jobs::run_into(
            out,
            count,
            self.parser_thread_count,
            may_interleave,
            work_with_progress,
        )
    }

    pub fn open(&self, input: &Path, options: Options) -> Result<Opened, Failure> {
        let shows_progress = self.inputs.len() == 1;
        let opened = input::open(input, options, &self.arguments.fetching, shows_progress)?;
        Ok(opened.with_thread_count(self.thread_count / self.inputs.len()))
    }

    /// Reads one input on its share of the threads.
    ///
    /// `encode` appends an item's output on any thread. `deliver` receives that output and the other events in order.
    pub fn read_in_parallel(
        &self,
        input: &Path,
        opened: Opened,
        lane: &mut Lane<'_>,
        encode: impl Fn(&Item, &mut Vec<u8>) + Sync,
        mut deliver: impl FnMut(&mut Lane<'_>, Part<'_>) -> Result<(), Stop>,
    ) -> Outcome {
        let threads = Threads::new(self.parser_thread_count / self.inputs.len());
        self.read_range(input, opened, |reader| {
            reader.for_each_batch_in_parallel(threads, encode, |delivery| match delivery {
                Delivery::Batch(bytes) => deliver(lane, Part::Items(bytes)),
                Delivery::Event(event) => deliver(lane, Part::Event(event)),
                _ => Ok(lane.flush()?),
            })?;
            Ok(lane.flush()?)
        })
    }

    /// Calls `read` with a reader of the input's `--range`, and then reports the bounds of that range.
    pub fn read_range(
        &self,
        input: &Path,
        opened: Opened,
        read: impl FnOnce(&mut Reader<Source>) -> Result<(), Stop>,
    ) -> Outcome {
        let mut reader = self.create_reader(input, opened)?;
        let result = read(&mut reader);
        if let (Ok(()), Some(range)) = (&result, self.arguments.range) {
            let [first, next] = [reader.first_offset(), reader.next_offset()]
                .map(|offset| offset.map_or("none".to_owned(), |offset| offset.to_string()));
            say(format_args!(
                "{}: range {range}: first={first} next={next}",
                label(input)
            ));
        }
        result.or_else(|stop| stop.outcome(input))
    }

    pub fn create_reader(&self, input: &Path, opened: Opened) -> Result<Reader<Source>, Failure> {
        opened.reader_of(input, self.arguments.range)
    }
}

/// What [`visit_records`] delivers.
#[allow(
    clippy::large_enum_variant,
    reason = "it is only ever passed to one call"
)]
pub enum Record<'a> {
    Item(&'a Item),
    /// Any event but an item.
    Event(Event),
    /// The source is about to be read, which may block.
    Pause,
}

/// Calls `visit` with each record in order on this thread, without allocating items.
pub fn visit_records(
    reader: &mut Reader<Source>,
    visit: impl FnMut(Record<'_>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let visit = RefCell::new(visit);
    reader.for_each_batch(
        // The batch holds only the reason to stop, which is delivered before more input is read.
        |item, batch: &mut Vec<Stop>| {
            if batch.is_empty() {
                batch.extend(visit.borrow_mut()(Record::Item(item)).err());
            }
        },
        |delivery| match delivery {
            Delivery::Batch(stops) => Err(std::mem::replace(&mut stops[0], Stop::Enough)),
            Delivery::Event(event) => visit.borrow_mut()(Record::Event(event)),
            _ => visit.borrow_mut()(Record::Pause),
        },
    )
}

/// The inputs in a file that has one on each line, or is OPML.
fn read_input_list(list: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut bytes = Vec::new();
    input::local(list, false)
        .and_then(|mut source| source.read_to_end(&mut bytes))
        .map_err(|cause| Failure::of(list, cause))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if !text.trim_start().starts_with('<') {
        return Ok(text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(PathBuf::from)
            .collect());
    }
    let opml = feedpull::opml::parse(&bytes).map_err(|error| Failure::of(list, error))?;
    opml.warnings
        .iter()
        .for_each(|warning| say(format_args!("{}: {warning}", label(list))));
    Ok(opml.feeds.into_iter().map(|feed| feed.url.into()).collect())
}
