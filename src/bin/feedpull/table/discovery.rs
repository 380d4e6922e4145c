//! The first pass of `table` without `--fields`, which finds the columns.

use std::sync::{Mutex, PoisonError};

use feedpull::path::{FieldPath, FieldSummary};

use crate::args::{ColumnSpec, Table};
use crate::batch::Batch;
use crate::failure::{Failure, Outcome};
use crate::fields::{build_options, list_paths, summarize_items};
use crate::input::Opened;
use crate::spool::Spool;
use crate::warnings::WarningSummary;

/// The limit on the entries of all lists in one row. Sibling lists are padded with nulls, so they can be far larger than the item.
const MAX_LIST_ENTRY_COUNT: u64 = 2_000_000;

/// What the second pass needs for each input. It is empty if there was no first pass.
#[derive(Default)]
pub struct FirstPass {
    replays: Mutex<Vec<Replay>>,
}

#[derive(Default)]
enum Replay {
    #[default]
    Reopen,
    /// A copy of the input, and how reading the original ended.
    Copy(Box<Opened>, Outcome),
    NotOpened(Failure),
}

impl FirstPass {
    /// Returns a column for each path that has a value. Warnings and failed inputs are reported by the second pass.
    pub fn discover_columns(
        &mut self,
        arguments: &Table,
        batch: &Batch<'_>,
    ) -> Result<Vec<ColumnSpec>, Failure> {
        let spool = Spool::default();
        let mut summary = FieldSummary::new();
        let mut replays = Vec::new();
        for input in batch.inputs() {
            let summarize = |opened| {
                let mut reader = batch.create_reader(input, opened)?;
                summarize_items(&mut reader, &mut summary, &mut WarningSummary::default())
                    .or_else(|stop| stop.outcome(input))
            };
            let opened = batch.open(input, build_options(&arguments.inputs));
            replays.push(match opened.map(|opened| spool.record(opened, summarize)) {
                Ok((Err(path_limit @ Failure::Message(_)), _)) => return Err(path_limit),
                Ok((outcome, Some(copy))) => Replay::Copy(Box::new(copy), outcome),
                Ok((_, None)) => Replay::Reopen,
                Err(failure) => Replay::NotOpened(failure),
            });
        }
        self.replays = Mutex::new(replays);
        choose_columns(&summary, arguments.rows.as_ref())
    }

    /// Calls `read` with the input at `index`, which `open` opens unless the first pass made a copy.
    pub fn read_again(
        &self,
        index: usize,
        open: impl FnOnce() -> Result<Opened, Failure>,
        read: impl FnOnce(Opened) -> Outcome,
    ) -> Outcome {
        let mut replays = self.replays.lock().unwrap_or_else(PoisonError::into_inner);
        let replay = replays.get_mut(index).map(std::mem::take);
        drop(replays);
        match replay.unwrap_or_default() {
            Replay::Reopen => read(open()?),
            Replay::NotOpened(failure) => Err(failure),
            Replay::Copy(copy, original_outcome) => match read(*copy) {
                Err(Failure::Output(cause)) => Err(cause.into()),
                // Where the original failed, the copy merely ends.
                outcome => original_outcome.and(outcome),
            },
        }
    }
}

fn choose_columns(
    summary: &FieldSummary,
    rows: Option<&FieldPath>,
) -> Result<Vec<ColumnSpec>, Failure> {
    let mut paths = Vec::new();
    let mut entry_count = 0;
    for statistics in list_paths(summary) {
        let path = statistics.to_column(rows);
        if path.is_list() {
            entry_count += statistics.max_occurrences;
        }
        paths.push(path);
    }
    if entry_count > MAX_LIST_ENTRY_COUNT {
        return Err(Failure::Message(format!(
            "the lists of one row could have {entry_count} entries, which exceeds the limit of {MAX_LIST_ENTRY_COUNT}; use --rows or --fields"
        )));
    }
    // A table needs a column, and every item has a key.
    if paths.is_empty() {
        paths.push("key".parse().expect("the constant is a name"));
    }
    Ok(paths.into_iter().map(ColumnSpec::from).collect())
}
