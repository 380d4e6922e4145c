//! Works on several inputs at once, and puts their output in order within bounded memory.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::failure::{ExitStatus, Failure, Outcome, report_and_continue};
use crate::output::Stdout;

/// How much output one input, and all finished inputs together, may hold while they wait for their turn.
const HELD_BYTES: usize = 4 << 20;
const PARKED_BYTES: usize = 16 << 20;
/// Output is passed on at this size even if nothing flushes it.
const BATCH_BYTES: usize = 128 << 10;
const STACK_BYTES: usize = 8 << 20;

/// Calls `work` for each index below `count`. With `may_interleave`, an input that outgrows its
/// buffer is printed out of turn, between flushes of another, instead of waiting.
pub fn run(
    count: usize,
    threads: usize,
    may_interleave: bool,
    work: impl Fn(usize, Lane<'_>) -> Outcome + Sync,
) -> Outcome {
    let out = Arc::new(Mutex::new(Stdout::new()));
    run_into(out, count, threads, may_interleave, work)
}

/// The destination of all jobs. The caller keeps a reference, to finish it afterwards.
pub type SharedOutput = Arc<Mutex<dyn Write + Send>>;

/// As [`run`], writing to `out`. What is written to a [`Lane`] in one call reaches `out` in one call.
pub fn run_into(
    out: SharedOutput,
    count: usize,
    threads: usize,
    may_interleave: bool,
    work: impl Fn(usize, Lane<'_>) -> Outcome + Sync,
) -> Outcome {
    let queue = Queue {
        state: Mutex::new(State {
            out,
            turn: 0,
            parked: BTreeMap::new(),
            parked_bytes: 0,
            failure: None,
        }),
        moved: Condvar::new(),
        may_interleave,
    };
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut buffer = Vec::new();
        let mut status = ExitStatus::Success;
        for index in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|index| *index < count)
        {
            let outcome = work(
                index,
                Lane {
                    queue: &queue,
                    index,
                    buffer: &mut buffer,
                },
            );
            queue.offer(index, &mut buffer, &[], true)?;
            status = status.max(report_and_continue(outcome)?);
        }
        Ok(status)
    };
    let results: Vec<Result<ExitStatus, Failure>> = std::thread::scope(|scope| {
        let spawn = |_| {
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker)
                .ok()
        };
        let helpers: Vec<_> = (1..threads.min(count)).filter_map(spawn).collect();
        let own = worker();
        helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or(Ok(ExitStatus::Failure)))
            .chain([own])
            .collect()
    });
    let mut status = ExitStatus::Success;
    for result in results {
        status = status.max(result?);
    }
    match status {
        ExitStatus::Success => Ok(()),
        _ => Err(Failure::Reported(status)),
    }
}

struct Queue {
    state: Mutex<State>,
    moved: Condvar,
    may_interleave: bool,
}

struct State {
    out: SharedOutput,
    /// The earliest input that is not finished.
    turn: usize,
    parked: BTreeMap<usize, Vec<u8>>,
    parked_bytes: usize,
    failure: Option<(io::ErrorKind, String)>,
}

impl State {
    fn write_and_flush(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut out = self.out.lock().unwrap_or_else(PoisonError::into_inner);
        write(&mut *out)?;
        out.flush()
    }

    fn print(&mut self, bytes: &[u8]) {
        if self.failure.is_none() && !bytes.is_empty() {
            self.failure = self
                .write_and_flush(|out| out.write_all(bytes))
                .err()
                .map(|cause| (cause.kind(), cause.to_string()));
        }
    }
}

impl Queue {
    /// Waits until the input at `index` may print, or `can_hold` its output.
    fn wait_until(&self, index: usize, can_hold: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let must_wait = |state: &mut State| {
            state.turn != index
                && !can_hold(state)
                && !self.may_interleave
                && state.failure.is_none()
        };
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        self.moved
            .wait_while(state, must_wait)
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints `buffer` and `more`, parks them, or leaves them in `buffer`.
    fn offer(
        &self,
        index: usize,
        buffer: &mut Vec<u8>,
        more: &[u8],
        is_last: bool,
    ) -> io::Result<()> {
        let bytes = buffer.len() + more.len();
        let can_hold = |state: &State| {
            if is_last {
                state.parked_bytes + bytes <= PARKED_BYTES
            } else {
                bytes <= HELD_BYTES
            }
        };
        let mut state = self.wait_until(index, can_hold);
        if state.turn == index || !can_hold(&state) {
            state.print(buffer);
            state.print(more);
            buffer.clear();
        } else {
            buffer.extend_from_slice(more);
        }
        if is_last {
            state.parked_bytes += buffer.len();
            state.parked.insert(index, buffer.clone());
            buffer.clear();
            while let Some(bytes) = {
                let turn = state.turn;
                state.parked.remove(&turn)
            } {
                state.print(&bytes);
                state.parked_bytes -= bytes.len();
                state.turn += 1;
            }
        }
        if is_last || state.failure.is_some() {
            self.moved.notify_all();
        }
        state
            .failure
            .clone()
            .map_or(Ok(()), |(kind, message)| Err(io::Error::new(kind, message)))
    }
}

/// One input's output. It may be interleaved with another's between any two writes.
pub struct Lane<'a> {
    queue: &'a Queue,
    index: usize,
    buffer: &'a mut Vec<u8>,
}

impl Lane<'_> {
    /// Prints what is too long to hold, with nothing of another input's in between.
    pub fn print_at_once(
        &mut self,
        print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut state = self.queue.wait_until(self.index, |_| false);
        state.print(&std::mem::take(self.buffer));
        state.write_and_flush(print)
    }
}

impl Write for Lane<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() + bytes.len() <= BATCH_BYTES {
            return self.buffer.write(bytes);
        }
        self.queue
            .offer(self.index, self.buffer, bytes, false)
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.queue.offer(self.index, self.buffer, &[], false)
    }
}
