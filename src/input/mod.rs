//! Turns pushed bytes into a buffer of text, and runs the steps of parsing over it.
//!
//! A step's result depends only on the text ahead of it: the step completes, or it reports that
//! the input is incomplete and is retried. So the chunking of the input never changes a result.

mod buffer;
mod decoder;
#[cfg(feature = "gzip")]
pub mod gzip;
mod interrupt;
mod limits;
mod locator;
mod repair;
mod retry;
mod step;
mod view;
mod warning_buffer;

#[cfg(feature = "parallel")]
pub use buffer::Checkpoint;
pub use buffer::Input;
pub use decoder::{find_declared_encoding, starts_with_usual_declaration};
pub use interrupt::Interrupt;
#[cfg(feature = "parallel")]
pub use limits::FeedUsage;
pub use limits::{Limits, NODE_BYTES, RecordKind};
pub use repair::Repair;
pub use step::Step;
pub use view::{InputEnd, View, is_whitespace};
pub use warning_buffer::WarningBuffer;
