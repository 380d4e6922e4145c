//! Values that applications compute from a record. None of them is stored in one.

mod channel;
mod from_str;
mod item;
#[cfg(feature = "serde")]
mod stored;
#[cfg(any(feature = "serde", feature = "write"))]
#[cfg_attr(not(feature = "write"), allow(dead_code))]
pub mod supply;
