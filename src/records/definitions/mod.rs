//! What each feed element means: one table for each namespace.
//!
//! An [`ElementDef`] names an element, the parents that it may have, its role in the repair rules,
//! its priority among the sources of the same field, and the function that stores it.

mod atom;
mod body;
mod element_def;
mod enclosures;
mod media;
mod modules;
mod rss;
mod setters;
mod tables;

pub use element_def::{ElementDef, scope};
pub use tables::{DEFINITIONS, find_candidates};
