//! The warnings of one step, before they have their lines and offsets.

use super::repair::Repair;
use crate::model::{Position, Warning, WarningKind};

/// One record's warnings beyond this count are only counted, unless they report data loss.
const MAX_WARNINGS_PER_RECORD: usize = 1000;

struct PendingWarning {
    kind: WarningKind,
    loses_data: bool,
    /// An index into the step's view.
    index: usize,
    message: String,
}

#[derive(Default)]
pub struct WarningBuffer {
    warnings: Vec<PendingWarning>,
    /// The index in `warnings` of the current field's first warning.
    field_start: usize,
    omitted_count: usize,
    has_data_loss: bool,
}

impl WarningBuffer {
    /// Adds a warning, unless the current field already has one of its kind.
    #[cold]
    pub fn add(&mut self, index: usize, repair: Repair<'_>) {
        let kind = repair.kind();
        let loses_data = repair.loses_data();
        let is_duplicate = self.warnings[self.field_start..]
            .iter()
            .any(|warning| warning.kind == kind && warning.loses_data >= loses_data);
        if !is_duplicate && self.reserve_entry(loses_data) {
            // Most messages fit, and growing a string costs more than formatting it.
            let mut message = String::with_capacity(96);
            let _ = std::fmt::write(&mut message, format_args!("{repair}"));
            self.warnings.push(PendingWarning {
                kind,
                loses_data,
                index,
                message,
            });
        }
    }

    /// Returns whether another warning may be stored. The first data loss always may.
    fn reserve_entry(&mut self, loses_data: bool) -> bool {
        let is_first_loss = loses_data && !self.has_data_loss;
        let has_capacity = self.warnings.len() < MAX_WARNINGS_PER_RECORD || is_first_loss;
        self.has_data_loss |= loses_data;
        self.omitted_count += usize::from(!has_capacity);
        has_capacity
    }

    /// Begins the next field, which may have one warning of each kind.
    #[inline]
    pub fn begin_field(&mut self) {
        self.field_start = self.warnings.len();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.warnings.is_empty()
    }

    pub fn kinds(&self) -> impl Iterator<Item = WarningKind> {
        self.warnings.iter().map(|warning| warning.kind)
    }

    pub fn contains(&self, kind: WarningKind) -> bool {
        self.kinds().any(|other| other == kind)
    }

    /// Moves all of `other` to the end of this buffer.
    #[inline]
    pub fn append(&mut self, other: &mut Self) {
        if !other.is_empty() {
            self.append_nonempty(other);
        }
    }

    fn append_nonempty(&mut self, other: &mut Self) {
        let other = std::mem::take(other);
        for warning in other.warnings {
            if self.reserve_entry(warning.loses_data) {
                self.warnings.push(warning);
            }
        }
        self.omitted_count += other.omitted_count;
    }

    #[inline]
    pub fn clear(&mut self) {
        if !self.is_empty() {
            self.warnings.clear();
            self.field_start = 0;
            self.omitted_count = 0;
            self.has_data_loss = false;
        }
    }

    /// Empties the buffer into `output`, in the order of the input.
    pub(super) fn drain_into(
        &mut self,
        output: &mut impl Extend<Warning>,
        mut locate: impl FnMut(usize) -> Position,
    ) {
        self.warnings.sort_by_key(|warning| warning.index);
        if let Some(last) = self.warnings.last().filter(|_| self.omitted_count > 0) {
            self.warnings.push(PendingWarning {
                kind: last.kind,
                loses_data: false,
                index: last.index,
                message: format!("this record has {} more warnings", self.omitted_count),
            });
        }
        output.extend(self.warnings.iter_mut().map(|warning| {
            let position = locate(warning.index);
            Warning {
                kind: warning.kind,
                offset: position.offset,
                line: position.line,
                message: std::mem::take(&mut warning.message),
                data_loss: warning.loses_data,
            }
        }));
        self.clear();
    }
}
