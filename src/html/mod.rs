//! A publisher's HTML: parsed at a bounded cost, made safe, and shown.

#[cfg(feature = "render")]
pub mod render;
pub mod resolver;
#[cfg(feature = "sanitize")]
pub mod sanitize;
pub mod tokens;
#[cfg(feature = "sanitize")]
pub mod tree;
