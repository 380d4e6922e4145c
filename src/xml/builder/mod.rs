//! The one tree builder. It owns the tag stack, and every rule about whitespace, nesting and limits.
//!
//! The warnings of a tree belong to the tree. They reach the step when the tree is committed, and
//! are dropped with a tree that is abandoned, so no rule has to clear them.

mod attributes;
mod content;
mod decode;
mod simple_content;
mod tree_builder;

pub use content::Progress;
pub use tree_builder::{OpenElement, TreeBuilder, WhitespaceMode};
