//! The reasons for which a step does not complete.

use std::fmt;

use crate::error::{Error, ErrorKind};
use crate::model::Position;

pub enum Interrupt {
    /// The step needs text beyond its view. If a limit hides that text, the record is too large.
    Incomplete,
    /// The step depends on input that a seek skipped, so parsing starts again at the first byte.
    Rewind,
    Failure(Box<Failure>),
}

/// An error whose position is still an index into the step's view.
pub struct Failure {
    kind: ErrorKind,
    index: usize,
    message: String,
}

impl Interrupt {
    #[cold]
    pub fn failure(kind: ErrorKind, index: usize, message: String) -> Self {
        Self::Failure(Box::new(Failure {
            kind,
            index,
            message,
        }))
    }

    /// `description` completes the sentence "the input ...".
    pub fn not_a_feed(index: usize, description: impl fmt::Display) -> Self {
        let message = format!("not a feed: the input {description}");
        Self::failure(ErrorKind::NotAFeed, index, message)
    }
}

impl Failure {
    pub(super) fn into_error(self, locate: impl FnOnce(usize) -> Position) -> Error {
        Error::new(self.kind, locate(self.index), self.message)
    }
}
