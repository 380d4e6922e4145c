//! Why reading stopped, and where.

use std::{fmt, io};

use crate::model::{Feed, Position, Warning};

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input could not be read.
    Io,
    /// The input holds no RSS, Atom or JSON Feed document.
    NotAFeed,
    /// A record is larger than [`Options::max_record_bytes`](crate::Options::max_record_bytes).
    RecordLimit,
    /// Elements nest deeper than [`Options::max_depth`](crate::Options::max_depth).
    DepthLimit,
    /// Entities expand past [`Options::max_entity_bytes`](crate::Options::max_entity_bytes).
    EntityLimit,
    /// Damage has made the reader go over the same text too often. The allowance grows with
    /// [`Options::max_record_bytes`](crate::Options::max_record_bytes).
    LookaheadLimit,
    /// The input needs a repair, and [`Options::strict`](crate::Options::strict) is on.
    Strict,
    /// A range was asked of input that cannot be split.
    Range,
    /// A later document in the input has another encoding than the first.
    Encoding,
    /// Every item that could be read has been delivered, but part of the feed was lost. Only the
    /// interfaces that show no warnings end with it; see [`Warning::is_data_loss`].
    Incomplete,
}

/// Reading cannot go on. Items that were already handed out stand.
///
/// ```
/// let error = feedpull::parse("<html><body>Sign in</body></html>").unwrap_err();
/// assert_eq!(error.kind(), feedpull::ErrorKind::NotAFeed);
/// assert!(error.to_string().contains("an HTML page"));
/// ```
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(thiserror::Error)]
#[error("{message} ({position})")]
struct Details {
    kind: ErrorKind,
    position: Position,
    message: String,
    source: Option<io::Error>,
    partial: Option<Feed>,
}

// Leaves out the partial feed, which `unwrap` would otherwise print whole.
impl fmt::Debug for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where reading stopped.
    pub fn position(&self) -> Position {
        self.0.position
    }

    /// The underlying error, when the kind is [`ErrorKind::Io`].
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.source.as_ref()
    }

    /// What [`parse`](crate::parse) or another collecting call had read before the error.
    pub fn into_partial(self) -> Option<Feed> {
        self.0.partial
    }

    #[cfg(feature = "fetch")]
    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn new(kind: ErrorKind, position: Position, message: String) -> Self {
        Self(Box::new(Details {
            kind,
            position,
            message,
            source: None,
            partial: None,
        }))
    }

    /// The same error, for a second caller.
    pub(crate) fn duplicate(&self) -> Self {
        let mut error = Self::new(self.kind(), self.position(), self.0.message.clone());
        error.0.source = self
            .io_error()
            .map(|cause| io::Error::new(cause.kind(), cause.to_string()));
        error
    }

    pub(crate) fn io(cause: io::Error, position: Position) -> Self {
        let mut error = Self::new(
            ErrorKind::Io,
            position,
            format!("could not read the input: {cause}"),
        );
        error.0.source = Some(cause);
        error
    }

    pub(crate) fn strict(warning: Warning) -> Self {
        Self::new(
            ErrorKind::Strict,
            warning.position(),
            format!("strict mode: {}", warning.message),
        )
    }

    /// `warning` is the first of the `count` warnings that reported data loss.
    pub(crate) fn incomplete(warning: &Warning, count: u64) -> Self {
        let message = match count {
            1 => format!("the feed is incomplete: {}", warning.message),
            _ => format!(
                "the feed is incomplete in {count} places; the first: {}",
                warning.message
            ),
        };
        Self::new(ErrorKind::Incomplete, warning.position(), message)
    }

    pub(crate) fn with_partial(mut self, feed: Feed) -> Self {
        self.0.partial = Some(feed);
        self
    }
}

/// An I/O error keeps its [`io::ErrorKind`], and any other is `InvalidData`. Its `downcast` method returns the original.
///
/// ```
/// fn count_items(bytes: &[u8]) -> std::io::Result<usize> {
///     Ok(feedpull::parse(bytes)?.items.len())
/// }
/// assert_eq!(count_items(b"<html/>").unwrap_err().kind(), std::io::ErrorKind::InvalidData);
/// ```
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = error
            .io_error()
            .map_or(io::ErrorKind::InvalidData, io::Error::kind);
        Self::new(kind, error)
    }
}
