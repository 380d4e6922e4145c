//! The buffer of decoded text, and the transaction around each step.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io;

use encoding_rs::Encoding;

use super::decoder::Decoder;
use super::interrupt::Interrupt;
#[cfg(feature = "parallel")]
use super::limits::FeedUsage;
use super::limits::Limits;
use super::locator::Locator;
use super::repair::Repair;
use super::retry::RetryState;
use super::step::{Step, StepState};
use super::view::{InputEnd, View};
use super::warning_buffer::WarningBuffer;
use crate::error::Error;
use crate::model::{Position, Warning};
use crate::options::Options;

/// Text that has been read is discarded once there is this much of it.
const MIN_DISCARD_BYTES: usize = 8 << 10;
/// A step may look this far however low `max_record_bytes` is, since the root may follow junk.
const MIN_VIEW_BYTES: usize = 1 << 20;

pub struct Input<'a> {
    text: Cow<'a, str>,
    /// The number of text bytes that were discarded before `text`.
    text_offset: u64,
    /// The index at which the latest step began. Its tree may still point into its text.
    step_start: usize,
    /// The index at which the next step begins.
    next_step_start: usize,
    end: InputEnd,
    decoder: Decoder,
    locator: Locator,
    state: StepState,
    retry: RetryState,
    read_error: Option<io::Error>,
    /// Warnings that have not been emitted.
    warnings: VecDeque<Warning>,
    /// No step begins at or after this source offset.
    pause_offset: Option<u64>,
    /// The source offset of the next byte to be pushed.
    next_read_offset: u64,
}

/// The boundary between two steps.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    position: Position,
    text_offset: u64,
    follows_carriage_return: bool,
}

impl Checkpoint {
    fn new(line: u64, offset: u64, text_offset: u64) -> Self {
        Self {
            position: Position { line, offset },
            text_offset,
            follows_carriage_return: false,
        }
    }

    pub fn offset(self) -> u64 {
        self.position.offset
    }
}

impl<'a> Input<'a> {
    pub fn new(options: &Options) -> Self {
        Self {
            text: Cow::Borrowed(""),
            text_offset: 0,
            step_start: 0,
            next_step_start: 0,
            end: InputEnd::Pending,
            decoder: Decoder::new(options),
            locator: Locator::new(Position { line: 1, offset: 0 }, false),
            state: StepState {
                warnings: WarningBuffer::default(),
                limits: Limits::new(options),
                retry_hint: String::new(),
                is_resumable: false,
                detected_encoding: None,
            },
            retry: RetryState::new(),
            read_error: None,
            warnings: VecDeque::new(),
            pause_offset: None,
            next_read_offset: 0,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.next_read_offset += bytes.len() as u64;
        self.append(|decoder, text, locator| decoder.decode(bytes, false, text, locator));
    }

    pub fn push_str(&mut self, decoded: &str) {
        self.append(|decoder, text, locator| decoder.append_text(decoded, text, locator));
    }

    pub fn finish(&mut self) {
        self.append(|decoder, text, locator| decoder.decode(&[], true, text, locator));
        self.end = InputEnd::Final;
        self.retry.stop_waiting();
    }

    /// Takes the result of one read, in which no bytes mean the end of the input.
    pub fn push_read_result(&mut self, result: io::Result<&[u8]>) {
        match result {
            Ok([]) => self.finish(),
            Ok(bytes) => self.push(bytes),
            Err(cause) => {
                // The error is returned once the text before it has been parsed as far as it goes.
                self.read_error = Some(cause);
                self.retry.stop_waiting();
            }
        }
    }

    /// Takes the whole input without copying it, if it is valid UTF-8 and is meant as that.
    pub fn try_borrow_bytes(&mut self, bytes: &'a [u8]) -> bool {
        let Some(text) = self.decoder.borrow_as_text(bytes) else {
            return false;
        };
        self.state.detected_encoding = self.decoder.detected_encoding();
        self.borrow_text(text);
        true
    }

    /// Takes the whole input without copying it.
    pub fn borrow_text(&mut self, text: &'a str) {
        self.text = Cow::Borrowed(self.decoder.strip_bom(text, &mut self.locator));
        self.end = InputEnd::Final;
        self.retry.stop_waiting();
    }

    fn append(&mut self, decode: impl FnOnce(&mut Decoder, &mut String, &mut Locator)) {
        if self.end == InputEnd::Final {
            return;
        }
        self.discard_read_text();
        let old_length = self.text.len();
        decode(&mut self.decoder, self.text.to_mut(), &mut self.locator);
        self.state.detected_encoding = self.decoder.detected_encoding();
        self.retry.observe(
            &self.text[self.next_step_start..],
            self.text.len() - old_length,
            &self.state.retry_hint,
            self.state.limits.max_record_bytes(),
        );
    }

    fn discard_read_text(&mut self) {
        let length = self.step_start;
        if length >= MIN_DISCARD_BYTES && length >= self.text.len() - length {
            self.locator.discard_before_step(&self.text);
            self.text.to_mut().drain(..length);
            self.text_offset += length as u64;
            self.step_start = 0;
            self.next_step_start -= length;
        }
    }

    /// Runs one step, which returns its length. `Ok(false)` means that the input is paused or more is needed.
    #[inline]
    pub fn run_step(
        &mut self,
        run: impl FnOnce(&mut Step<'_>) -> Result<usize, Interrupt>,
    ) -> Result<bool, Error> {
        if self.retry.is_waiting() || self.is_paused() {
            return Ok(false);
        }
        self.step_start = self.next_step_start;
        let text_offset = self.text_offset + self.step_start as u64;
        let view = View::new(&self.text[self.step_start..], self.end, text_offset)
            .truncate(self.state.limits.max_record_bytes().max(MIN_VIEW_BYTES));
        let offset = self.locator.begin_step(&self.text, self.step_start);
        match run(&mut Step::new(view, offset, &mut self.state)) {
            Ok(length) => {
                self.next_step_start += length;
                self.state.limits.commit(text_offset + length as u64);
                self.retry.record_success();
                if !self.state.warnings.is_empty()
                    || self.locator.has_replacements()
                    || self.decoder.has_label_problem()
                {
                    self.queue_warnings();
                }
                Ok(true)
            }
            Err(interrupt) => self.abort_step(interrupt).map(|()| false),
        }
    }

    #[cold]
    fn abort_step(&mut self, interrupt: Interrupt) -> Result<(), Error> {
        self.state.warnings.clear();
        match interrupt {
            Interrupt::Failure(failure) => Err(failure.into_error(|index| self.locate(index))),
            Interrupt::Rewind => {
                self.state.limits.reset();
                self.clear(Checkpoint::new(1, 0, 0));
                self.decoder.reset();
                Ok(())
            }
            Interrupt::Incomplete => {
                debug_assert!(
                    self.end != InputEnd::Final,
                    "no step is incomplete at the end of the input"
                );
                if !std::mem::take(&mut self.state.is_resumable) {
                    self.state.limits.roll_back();
                }
                self.retry.record_incomplete(self.unread_bytes());
                match self.read_error.take() {
                    Some(cause) => Err(Error::io(cause, self.locate(self.unread_bytes()))),
                    None => Ok(()),
                }
            }
        }
    }

    #[cold]
    fn queue_warnings(&mut self) {
        let warnings = &mut self.state.warnings;
        let encoding = self.locator.encoding();
        warnings.begin_field();
        if let Some(problem) = self.decoder.take_label_problem() {
            warnings.add(0, problem.to_repair(encoding));
        }
        if let Some(index) = self.locator.take_replacement(self.next_step_start) {
            warnings.add(
                index - self.step_start,
                Repair::InvalidBytes {
                    encoding: encoding.name(),
                },
            );
        }
        warnings.drain_into(&mut self.warnings, |index| {
            self.locator.locate(
                &self.text,
                self.next_step_start.min(self.step_start + index),
            )
        });
    }

    /// The warnings that have not been emitted.
    #[inline]
    pub fn warnings(&self) -> &VecDeque<Warning> {
        &self.warnings
    }

    pub fn warnings_mut(&mut self) -> &mut VecDeque<Warning> {
        &mut self.warnings
    }

    /// The text from the start of the latest step.
    #[inline]
    pub fn step_text(&self) -> &str {
        &self.text[self.step_start..]
    }

    /// Returns the position of an `index` into the text of the latest step.
    pub fn locate(&self, index: usize) -> Position {
        self.locator.locate(&self.text, self.step_start + index)
    }

    pub fn step_length(&self) -> usize {
        self.next_step_start - self.step_start
    }

    /// The position at which the next step begins.
    pub fn position(&self) -> Position {
        self.locate(self.step_length())
    }

    /// The length of the text that has arrived and is not parsed yet.
    pub fn unread_bytes(&self) -> usize {
        self.text.len() - self.next_step_start
    }

    /// The source offset that the next pushed bytes must come from.
    pub fn next_read_offset(&self) -> u64 {
        self.next_read_offset
    }

    /// The encoding, once it has been chosen.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.decoder.has_encoding().then(|| self.locator.encoding())
    }

    /// Stops steps from beginning at or after `offset`.
    pub fn set_pause_offset(&mut self, offset: Option<u64>) {
        self.pause_offset = offset;
    }

    #[inline]
    pub fn is_paused(&self) -> bool {
        self.pause_offset
            .is_some_and(|offset| self.next_step_offset() >= offset)
    }

    /// The source offset at which the next step begins.
    #[inline]
    pub fn next_step_offset(&self) -> u64 {
        self.locator.find_offset(&self.text, self.next_step_start)
    }

    /// Returns the boundary at which the next step begins.
    #[cfg(feature = "parallel")]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            position: self.position(),
            text_offset: self.text_offset + self.next_step_start as u64,
            follows_carriage_return: self.text[..self.next_step_start].ends_with('\r'),
        }
    }

    /// Makes a new input take its bytes from `offset` on. Lines and text are counted from there.
    pub fn start_at(&mut self, encoding: &'static Encoding, offset: u64) {
        self.restart(encoding, Checkpoint::new(1, offset, 0));
    }

    /// Continues at `offset`, with no knowledge of the bytes before it.
    pub fn seek(&mut self, offset: u64) {
        // Stored text offsets must all lie behind, and the quotas must grow as if the bytes had been read.
        let text_offset = self.text_offset + self.text.len() as u64 + offset;
        self.restart(
            self.locator.encoding(),
            Checkpoint::new(0, offset, text_offset),
        );
    }

    #[cfg(feature = "parallel")]
    pub fn feed_usage(&self) -> FeedUsage {
        self.state.limits.feed_usage()
    }

    /// Continues at `end`, up to which another input that started here has parsed, unless its `usage` might exceed a quota.
    #[cfg(feature = "parallel")]
    pub fn try_skip_to(&mut self, mut end: Checkpoint, usage: FeedUsage) -> bool {
        if !self.state.limits.try_charge_usage(usage) {
            return false;
        }
        let start = self.checkpoint();
        end.position.line = start.position.rebase_line(end.position.line);
        end.text_offset += start.text_offset;
        self.restart(self.locator.encoding(), end);
        true
    }

    fn restart(&mut self, encoding: &'static Encoding, checkpoint: Checkpoint) {
        self.clear(checkpoint);
        self.decoder.restart(encoding);
        self.locator.set_encoding(encoding, 0);
    }

    fn clear(&mut self, checkpoint: Checkpoint) {
        self.text.to_mut().clear();
        self.text_offset = checkpoint.text_offset;
        self.step_start = 0;
        self.next_step_start = 0;
        self.end = InputEnd::Pending;
        self.next_read_offset = checkpoint.offset();
        self.locator = Locator::new(checkpoint.position, checkpoint.follows_carriage_return);
        self.state.limits.commit(checkpoint.text_offset);
        self.retry = RetryState::new();
        self.read_error = None;
    }
}
