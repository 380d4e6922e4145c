//! Where workers take pieces and submit their runs.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::item_run::ItemRun;
use crate::read::fork::Fork;

pub struct WorkQueue<T> {
    state: Mutex<State<T>>,
    has_capacity: Condvar,
    has_run: Condvar,
    piece_count: u64,
    /// How many pieces may have been taken and not yet delivered.
    max_pending_count: u64,
}

struct State<T> {
    fork: Arc<Fork>,
    next_index: u64,
    delivered_count: u64,
    runs: HashMap<u64, Option<ItemRun<T>>>,
    empty_batches: Vec<Vec<T>>,
    is_cancelled: bool,
}

/// Cancels the work if its thread returns early or panics, so that no other thread waits for that one.
pub struct ThreadGuard<'a, T>(&'a WorkQueue<T>);

impl<T> Drop for ThreadGuard<'_, T> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.is_cancelled |= std::thread::panicking() || state.next_index < self.0.piece_count;
        self.0.has_capacity.notify_all();
        self.0.has_run.notify_all();
    }
}

impl<T> WorkQueue<T> {
    pub fn new(fork: Fork, piece_count: u64, max_pending_count: u64) -> Self {
        let state = State {
            fork: Arc::new(fork),
            next_index: 0,
            delivered_count: 0,
            runs: HashMap::new(),
            empty_batches: Vec::new(),
            is_cancelled: false,
        };
        Self {
            state: Mutex::new(state),
            has_capacity: Condvar::new(),
            has_run: Condvar::new(),
            piece_count,
            max_pending_count,
        }
    }

    pub fn register_thread(&self) -> ThreadGuard<'_, T> {
        ThreadGuard(self)
    }

    /// Returns the index of a piece to parse, the context to parse it with, and an empty batch.
    pub fn take_piece(&self) -> Option<(u64, Arc<Fork>, Vec<T>)> {
        let has_pieces =
            |state: &State<T>| !state.is_cancelled && state.next_index < self.piece_count;
        let must_wait = |state: &mut State<T>| {
            has_pieces(state) && state.next_index >= state.delivered_count + self.max_pending_count
        };
        let mut state = self
            .has_capacity
            .wait_while(self.lock(), must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        if !has_pieces(&state) {
            return None;
        }
        state.next_index += 1;
        Some((
            state.next_index - 1,
            Arc::clone(&state.fork),
            state.empty_batches.pop().unwrap_or_default(),
        ))
    }

    pub fn submit_run(&self, index: u64, run: Option<ItemRun<T>>) {
        self.lock().runs.insert(index, run);
        self.has_run.notify_all();
    }

    /// Waits for the run of the piece at `index`. All pieces before it have been delivered.
    pub fn wait_for_run(&self, index: u64) -> Option<ItemRun<T>> {
        let mut state = self.lock();
        state.delivered_count = index;
        self.has_capacity.notify_all();
        let must_wait =
            |state: &mut State<T>| !state.is_cancelled && !state.runs.contains_key(&index);
        let mut state = self
            .has_run
            .wait_while(state, must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        state.runs.remove(&index).flatten()
    }

    pub fn replace_fork(&self, fork: Fork) {
        self.lock().fork = Arc::new(fork);
    }

    pub fn recycle_batch(&self, mut batch: Vec<T>) {
        batch.clear();
        self.lock().empty_batches.push(batch);
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
