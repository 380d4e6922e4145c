//! XML that may be malformed, as one small tree for each item or field of the channel.
//!
//! [`Document`] reads the containers: the root, the channel and any wrappers. Each element inside
//! them goes from the `tokenizer` to the `builder` as the well-formed XML that it nearly always is.
//! If that fails, `recovery` finds the region that the error can affect, and drives the same
//! builder through it. Either way the result is a [`Tree`].
//!
//! This layer knows no feed element. A [`Grammar`] gives each name its role, and the repair rules
//! work on roles. `docs/recovery.md` states the rules.

mod builder;
mod context;
mod document;
mod entities;
mod grammar;
mod namespaces;
mod recovery;
mod text;
mod tokenizer;
mod tree;

pub use builder::WhitespaceMode;
pub use document::{Document, RecordEnd, Unit};
pub use grammar::{ElementRule, Grammar, Name, Role, Scope};
pub use tree::{Content, Element, Tree};
