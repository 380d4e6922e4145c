//! How a command fails, and the one line that says so.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use feedpull::fetch::Request;

pub enum Failure {
    /// A line for standard error.
    Message(String),
    /// An input that could not be read, and why.
    Input {
        name: String,
        cause: String,
    },
    /// The output is finished, but part of the input was lost. It holds the line for standard error.
    Incomplete(String),
    /// The messages have been printed already, and this is the exit status.
    Reported(ExitStatus),
    Output(io::Error),
    Usage(String),
}

/// The exit status of a command. Of two statuses, the greater is the one to exit with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    Success,
    Incomplete,
    Failure,
    Usage,
}

impl From<ExitStatus> for ExitCode {
    fn from(status: ExitStatus) -> Self {
        Self::from(match status {
            ExitStatus::Success => 0,
            ExitStatus::Failure => 1,
            ExitStatus::Usage => 2,
            ExitStatus::Incomplete => 3,
        })
    }
}

pub type Outcome = Result<(), Failure>;

impl Failure {
    pub fn of(input: &Path, cause: impl Display) -> Self {
        Self::Input {
            name: label(input),
            cause: with_flags(cause.to_string()),
        }
    }

    pub fn report(self) -> ExitStatus {
        match self {
            // The reader of the pipe needs no more output.
            Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                return ExitStatus::Success;
            }
            Self::Output(cause) => say(format_args!("could not write the output: {cause}")),
            Self::Message(message) => say(with_flags(message)),
            Self::Input { name, cause } => say(format_args!("{name}: {cause}")),
            Self::Usage(message) => {
                say(message);
                return ExitStatus::Usage;
            }
            Self::Incomplete(message) => {
                say(message);
                return ExitStatus::Incomplete;
            }
            Self::Reported(status) => return status,
        }
        ExitStatus::Failure
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Output(cause)
    }
}

/// Prints a failed input's message, so that the next input can be read. Output that fails ends the run.
pub fn report_and_continue(outcome: Outcome) -> Result<ExitStatus, Failure> {
    match outcome {
        Err(Failure::Output(cause)) => Err(cause.into()),
        Err(failure) => Ok(failure.report()),
        Ok(()) => Ok(ExitStatus::Success),
    }
}

/// An input's name for messages, without the credentials that a URL may hold.
pub fn label(input: &Path) -> String {
    crate::input::url(input).map_or_else(|| input.to_string_lossy().into_owned(), Request::redact)
}

/// The library's message, with the flag beside each option that it names.
fn with_flags(message: String) -> String {
    let options = [
        "max_record_bytes",
        "max_depth",
        "max_entity_bytes",
        "max_page_bytes",
        "selector",
        "text_selector",
    ];
    options.iter().fold(message, |message, option| {
        message.replace(
            &format!("the {option} option"),
            &format!("the {option} option (--{})", option.replace('_', "-")),
        )
    })
}

/// Writes one line to standard error, at once, so that it cannot mix with another process's.
pub fn say(message: impl Display) {
    let _ = io::stderr()
        .write_all(format!("feedpull: {}\n", printable(&message.to_string())).as_bytes());
}

/// `text` with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c.is_control() {
                c.escape_default().to_string()
            } else {
                c.into()
            }
        })
        .collect()
}
