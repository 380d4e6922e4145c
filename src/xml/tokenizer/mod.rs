//! The one tokenizer, which says what each `<` begins and where character data ends.
//!
//! quick-xml parses the attributes of every tag, every comment and every processing
//! instruction. A long-lived `quick_xml::Reader` cannot continue after a syntax error, and buffers
//! the rest of the file behind one unclosed quote, so its parsers are given one token at a time.
//! Vector scans find the ends of text, CDATA sections and simply quoted tags, and the [`NameTable`] caches
//! what names mean. `Options::accelerator` turns those two off.

mod attributes;
mod character_data;
mod lenient;
mod name_table;
mod scan;
pub mod simple;
mod strict;
mod token;

pub use attributes::{are_attributes_well_formed, parse_attributes, parse_attributes_leniently};
pub use character_data::CharacterData;
pub use lenient::{LenientToken, measure_cdata_start};
pub use name_table::{NameTable, ResolvedName};
pub use scan::{find_colon, find_name_end, skip_indentation};
pub use strict::Tokenizer;
pub use token::{
    CDATA_END, CDATA_END_FINDER, CDATA_START, CDATA_START_FINDER, Section, SectionKind, Tag,
    TagKind,
};
