//! Field paths: one syntax that selects any value of an item.
//!
//! [`Item::field`](crate::Item::field) evaluates a path once, and [`Item::extract`](crate::Item::extract) fills a struct.
//! To evaluate a path on many items, parse it once as a [`FieldPath`], and put many paths in a [`PathSet`].
//! [`FieldSummary`] lists the paths that a feed has.
//!
//! | Path | Selects |
//! |---|---|
//! | `title`, `enclosures/url` | A member of the item's JSON. |
//! | `key`, `offset`, `date`, `text`, `fingerprint` | The result of the [`Item`](crate::Item) method with that name. |
//! | `g:shipping/g:price`, `media:content/@url` | An extension element or its attribute. |
//! | `extensions/key` | The element `<key>`, where `key` alone is one of the above. |
//! | `torznab:attr[@name=seeders]/@value` | Only the elements whose attribute has that value. |
//! | `wp:postmeta[wp:meta_key='_price']/wp:meta_value` | Only the elements with a child of that value. |
//! | `g:shipping/g:region[]` | A list with one entry for each repeated element, absent where it lacks the value. |
//!
//! Without `[]`, each step takes the first element that matches, so sibling paths read from one parent. The usual prefix of
//! a namespace in [`ns`](crate::ns) matches whatever prefix the document uses, and the document's own prefix matches too.
//! A name or a value with special characters goes in quotes, inside which a quote is doubled.

mod extract;
mod field_path;
mod node;
mod path_set;
mod rows;
mod step;
mod summary;
mod value;

pub use extract::ExtractError;
pub use field_path::FieldPath;
pub use path_set::PathSet;
pub use summary::{FieldSummary, PathStatistics};
pub use value::{FieldValue, ValueType};

pub use crate::value::path_syntax::PathError;
