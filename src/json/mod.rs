//! JSON Feed 1.0 and 1.1, one member or item at a time.
//!
//! Each member or item is first read as the valid JSON that it nearly always is. If that fails, it
//! is repaired inside a recovery region. The region ends with the item's own brace if its brackets
//! are intact, and otherwise at the next object that begins as an item or a feed does. Such an
//! object is an item wherever it stands, so a wrong bracket cannot lose the rest of the array.

mod document;
mod object;
mod region;
mod repair;
mod value;

pub use document::{Document, Handler};
pub use value::{Member, Value};
