//! The records a feed is read into: plain owned data that knows nothing about parsing.

#[cfg(feature = "serde")]
#[macro_use]
mod serialize;

mod channel;
mod extensions;
mod feed;
mod field_set;
mod format;
mod identity;
mod item;
pub mod media_type;
pub mod namespace;
mod parts;
mod position;
mod prefixes;
mod provenance;
mod span;
mod timestamp;
mod tree_node;
mod warning;

pub use channel::{Channel, Cloud, TextInput};
#[cfg(feature = "write")]
pub(crate) use extensions::Node;
pub(crate) use extensions::NodeStore;
pub use extensions::{Attribute, Children, Extension, Extensions};
pub use feed::{Event, Feed};
pub(crate) use field_set::FieldSet;
pub use format::{Format, ParseError};
pub use identity::Fingerprint;
#[cfg(any(feature = "write", feature = "sanitize"))]
pub(crate) use identity::stable_hash;
pub use item::Item;
pub(crate) use parts::relation;
pub use parts::{Category, Enclosure, Image, Link, Person, TextType};
pub(crate) use position::MAX_SITE_BYTES;
pub use position::Position;
#[cfg(feature = "serde")]
pub(crate) use position::SourceInfo;
pub use prefixes::Prefixes;
#[cfg(feature = "write")]
pub(crate) use provenance::LinkProvenance;
#[cfg(feature = "serde")]
pub(crate) use provenance::Unstored;
#[cfg(feature = "serde")]
pub(crate) use serialize::{Absent, seconds as deserialize_seconds};
pub(crate) use span::Span;
pub(crate) use timestamp::Civil;
pub use timestamp::Timestamp;
pub use tree_node::Origin;
pub(crate) use tree_node::{NodeKind, TreeNode, ValueEncoding};
pub use warning::{Warning, WarningKind};
