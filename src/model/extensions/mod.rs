//! The elements of a record that have no field: their storage, views of them, and the public list.

mod element;
mod list;
#[cfg(feature = "serde")]
mod serde;
mod store;

pub use element::{Attribute, Children, Extension};
pub use list::Extensions;
#[cfg(feature = "write")]
pub use store::Node;
pub use store::NodeStore;
