//! Why a fetch failed.

use std::io;
use std::time::Duration;

/// A fetch failed. Its message names the cause, and never holds a password.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    pub(super) retry_after: Option<Duration>,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An address is not an http(s) URL, or the proxy URL is invalid.
    Url,
    /// A public site pointed to a loopback, private or link-local address, or another rule forbade the request.
    Blocked,
    /// The DNS lookup, the connection, the proxy or TLS failed, or the body was cut short or is in an unknown coding.
    Network,
    /// The DNS lookup, the connection or a read exceeded the timeout.
    Timeout,
    /// The server answered with this status. It is 304 only if no validator was sent.
    Status(u16),
    /// Redirects loop or never end.
    Redirects,
    /// A page is larger than the limit.
    TooLarge,
    /// The address holds no feed and points to none.
    NoFeed,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// How long the server asked to be left alone, from `Retry-After`.
    pub fn retry_after(&self) -> Option<Duration> {
        self.retry_after
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            retry_after: None,
        }
    }

    /// Prefixes the message with `context`, such as a URL that is not the one the caller gave.
    pub(super) fn with_context(self, context: impl std::fmt::Display) -> Self {
        Self {
            message: format!("{context}: {}", self.message),
            ..self
        }
    }

    pub(super) fn of_request(cause: ureq::Error) -> Self {
        match cause {
            ureq::Error::Timeout(_) => {
                Self::new(ErrorKind::Timeout, "timed out: the server did not answer")
            }
            ureq::Error::Io(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Self::new(
                ErrorKind::Network,
                "the server closed the connection without answering",
            ),
            // ureq exposes the TLS error only as text.
            ureq::Error::Io(cause) if cause.to_string().contains("UnknownIssuer") => Self::new(
                ErrorKind::Network,
                "the issuer of the TLS certificate is not trusted; add it to the system's root certificates, \
                 or set SSL_CERT_FILE to a readable PEM file that contains it",
            ),
            ureq::Error::Io(cause) => Self::new(
                ErrorKind::Network,
                format!("the connection failed: {cause}"),
            ),
            other => Self::new(ErrorKind::Network, format!("the request failed: {other}")),
        }
    }

    /// Takes an error from reading a [`Response`](super::Response).
    pub(crate) fn of_body(cause: io::Error) -> Self {
        Self::new(
            if cause.kind() == io::ErrorKind::TimedOut {
                ErrorKind::Timeout
            } else {
                ErrorKind::Network
            },
            cause.to_string(),
        )
    }
}
