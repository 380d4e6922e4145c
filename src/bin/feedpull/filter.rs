//! Applies `--where` and `--limit` to the items or rows of a command, across all its inputs.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use feedpull::path::FieldPath;
use feedpull::{FieldValue, Item};

use crate::args::Selection;
use crate::condition::Condition;
use crate::failure::say;
use crate::path_usage::PathUsage;

const MAX_EXAMPLE_CHARS: usize = 60;

/// With a limit, items must be offered in order, and so from one thread.
pub struct Filter<'a> {
    conditions: Vec<TrackedCondition<'a>>,
    remaining_count: Option<AtomicU64>,
}

struct TrackedCondition<'a> {
    condition: &'a Condition,
    usage: PathUsage,
    incomparable_example: OnceLock<String>,
}

impl<'a> Filter<'a> {
    pub fn new(selection: &'a Selection) -> Self {
        let track = |condition: &'a Condition| TrackedCondition {
            condition,
            usage: PathUsage::new(condition.path().clone()),
            incomparable_example: OnceLock::new(),
        };
        Self {
            conditions: selection.conditions.iter().map(track).collect(),
            remaining_count: selection.limit.map(AtomicU64::new),
        }
    }

    /// The path of each condition.
    pub fn paths(&self) -> impl Iterator<Item = &FieldPath> {
        self.conditions.iter().map(|tracked| tracked.usage.path())
    }

    /// Whether `item` is to be written. If so, it counts towards the limit.
    #[inline]
    pub fn select_item(&self, item: &Item) -> bool {
        self.record_item(item);
        self.select(|_, tracked| tracked.holds(tracked.usage.path().evaluate(item).as_ref()))
    }

    /// Checks whether a condition's path hides an element of `item`.
    #[inline]
    pub fn record_item(&self, item: &Item) {
        for tracked in &self.conditions {
            tracked.usage.record_item(item);
        }
    }

    /// As [`select_item`](Self::select_item), for a row in which [`paths`](Self::paths) have `values`.
    pub fn select_row(&self, values: &[Option<FieldValue<'_>>]) -> bool {
        self.select(|index, tracked| tracked.holds(values[index].as_ref()))
    }

    /// Whether the limit has been reached, so that reading can stop.
    pub fn is_exhausted(&self) -> bool {
        self.remaining_count
            .as_ref()
            .is_some_and(|count| count.load(Relaxed) == 0)
    }

    /// Reports the conditions that probably did not do what was meant.
    pub fn print_notes(&self) {
        for tracked in &self.conditions {
            tracked.usage.print_notes("item");
            if let Some(example) = tracked.incomparable_example.get() {
                say(format_args!(
                    "--where skipped values of {} that it could not compare, such as \"{example}\"",
                    tracked.usage.path()
                ));
            }
        }
    }

    #[inline]
    fn select(&self, holds: impl Fn(usize, &TrackedCondition<'_>) -> bool) -> bool {
        let mut conditions = self.conditions.iter().enumerate();
        let all_hold = conditions.all(|(index, tracked)| holds(index, tracked));
        let decrement = |count: &AtomicU64| {
            count
                .try_update(Relaxed, Relaxed, |count| count.checked_sub(1))
                .is_ok()
        };
        all_hold && self.remaining_count.as_ref().is_none_or(decrement)
    }
}

impl TrackedCondition<'_> {
    fn holds(&self, value: Option<&FieldValue<'_>>) -> bool {
        self.usage.record_value(value);
        self.condition.holds(value, |text| {
            self.incomparable_example
                .get_or_init(|| text.chars().take(MAX_EXAMPLE_CHARS).collect());
        })
    }
}
