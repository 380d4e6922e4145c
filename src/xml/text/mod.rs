//! Decodes character data: references, CDATA sections, line ends and forbidden characters.

mod decoder;
mod unescape;

pub use decoder::{Decoder, Mode};
