//! Reads the containers of a document one step at a time, and each element inside them as a tree.

mod containers;
mod element;
mod further_document;
mod malformed;
mod prolog;
mod reader;
mod unit;

pub use reader::Document;
pub use unit::{RecordEnd, Unit};
