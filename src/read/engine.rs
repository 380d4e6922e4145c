//! The one loop that runs steps over the input, for records and for element events. It does no I/O.

use std::io::Read;

use super::chunk_reader::ChunkReader;
use crate::error::Error;
use crate::input::{Input, Interrupt, Step};
use crate::model::Warning;
use crate::options::Options;

/// What turns steps into events.
pub trait Stage {
    /// Runs one step, and returns its length.
    fn run_step(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt>;

    /// Whether events of the latest step have not been emitted.
    fn has_events(&self) -> bool {
        false
    }

    fn clear_events(&mut self) {}

    /// Whether the input may still turn out to be no feed, which needs no warnings.
    fn is_before_root(&self) -> bool;

    fn is_done(&self) -> bool;

    /// Whether the latest step was in a part of the input whose warnings another reader reports.
    fn is_out_of_range(&self) -> bool {
        false
    }
}

pub struct Engine<'a, S> {
    input: Input<'a>,
    stage: S,
    is_strict: bool,
    /// An error that waits behind the warnings that came before it.
    error: Option<Error>,
    has_failed: bool,
}

/// What is to be emitted next.
pub enum Output {
    Warning(Warning),
    /// An event that the stage holds.
    Event,
    /// Nothing, until there is more input or ever again.
    None,
}

impl<'a, S: Stage> Engine<'a, S> {
    #[inline]
    pub fn new(options: &Options, stage: S) -> Self {
        Self {
            input: Input::new(options),
            stage,
            is_strict: options.strict,
            error: None,
            has_failed: false,
        }
    }

    #[inline]
    pub fn input(&self) -> &Input<'a> {
        &self.input
    }

    #[inline]
    pub fn input_mut(&mut self) -> &mut Input<'a> {
        &mut self.input
    }

    #[inline]
    pub fn stage(&self) -> &S {
        &self.stage
    }

    #[inline]
    pub fn stage_mut(&mut self) -> &mut S {
        &mut self.stage
    }

    #[cfg(feature = "opml")]
    pub fn into_stage(self) -> S {
        self.stage
    }

    #[inline]
    pub fn input_and_stage(&mut self) -> (&Input<'a>, &mut S) {
        (&self.input, &mut self.stage)
    }

    /// Adds the next bytes, unless parsing has stopped.
    pub fn push(&mut self, bytes: &[u8]) {
        if !self.has_stopped() {
            self.input.push(bytes);
        }
    }

    /// Adds the chunk of `reader` that the input needs next, or its end or its failure.
    pub fn read_from(&mut self, reader: &mut ChunkReader<impl Read>) {
        self.input
            .push_read_result(reader.read_at(self.input.next_read_offset()));
    }

    /// Runs steps until there is something to emit, or the input runs out. A step's warnings come before its events.
    #[inline]
    pub fn advance(&mut self) -> Result<Output, Error> {
        while !self.stage.has_events() && !self.has_warnings() && !self.has_stopped() {
            match self.run_step() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => self.fail(error),
            }
        }
        if self.has_warnings() {
            Ok(self
                .input
                .warnings_mut()
                .pop_front()
                .map_or(Output::None, Output::Warning))
        } else if self.stage.has_events() {
            Ok(Output::Event)
        } else {
            self.error.take().map_or(Ok(Output::None), Err)
        }
    }

    /// Whether [`advance`](Self::advance) would return [`Output::Event`] at once.
    #[inline]
    pub fn is_event_next(&self) -> bool {
        self.stage.has_events() && self.input.warnings().is_empty()
    }

    /// Whether no more input will be parsed.
    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.has_failed || self.stage.is_done()
    }

    /// Whether the last event or an error has been emitted.
    pub fn is_done(&self) -> bool {
        self.has_stopped()
            && !self.has_warnings()
            && !self.stage.has_events()
            && self.error.is_none()
    }

    /// Runs one step, whatever waits to be emitted. `Ok(false)` means that the input is paused or more is needed.
    #[inline]
    pub fn run_step(&mut self) -> Result<bool, Error> {
        let earlier_count = self.input.warnings().len();
        let is_complete = self.input.run_step(|step| self.stage.run_step(step))?;
        if !self.input.warnings().is_empty() {
            self.filter_warnings(earlier_count)?;
        }
        Ok(is_complete)
    }

    /// `earlier_count` warnings were queued before the latest step.
    #[cold]
    fn filter_warnings(&mut self, earlier_count: usize) -> Result<(), Error> {
        if self.stage.is_out_of_range() {
            self.input.warnings_mut().truncate(earlier_count);
        } else if self.is_strict
            && self.has_warnings()
            && let Some(warning) = self.input.warnings_mut().drain(..).next()
        {
            return Err(Error::strict(warning));
        }
        Ok(())
    }

    #[inline]
    fn has_warnings(&self) -> bool {
        !self.input.warnings().is_empty() && !self.stage.is_before_root()
    }

    #[cold]
    fn fail(&mut self, error: Error) {
        self.stage.clear_events();
        self.error = Some(error);
        self.has_failed = true;
    }
}
