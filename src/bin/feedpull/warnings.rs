//! Counts the warnings of one input, and turns data loss into the command's outcome.

use std::path::Path;

use feedpull::Warning;

use crate::failure::{Failure, Outcome, label, say};

#[derive(Default)]
pub struct WarningSummary {
    warning_count: u64,
    data_loss_count: u64,
    first_data_loss: Option<Warning>,
}

impl WarningSummary {
    pub fn add(&mut self, warning: &Warning) {
        self.warning_count += 1;
        if warning.is_data_loss() {
            self.data_loss_count += 1;
            self.first_data_loss.get_or_insert_with(|| warning.clone());
        }
    }

    /// Prints the number of warnings, for a command that does not print the warnings themselves.
    pub fn print_count(&self, input: &Path) {
        let noun = match self.warning_count {
            0 => return,
            1 => "warning",
            _ => "warnings",
        };
        say(format_args!(
            "{}: {} {noun}; `feedpull check` lists them",
            label(input),
            self.warning_count
        ));
    }

    /// Fails with exit status 3 if any warning reported data loss.
    pub fn check_data_loss(&self, input: &Path) -> Outcome {
        let Some(warning) = &self.first_data_loss else {
            return Ok(());
        };
        let others = match self.data_loss_count - 1 {
            0 => String::new(),
            count => format!(" (and {count} more; `feedpull check` lists them)"),
        };
        Err(Failure::Incomplete(format!(
            "{}: data was lost at {}: {}{others}",
            label(input),
            warning.position(),
            warning.message
        )))
    }
}
