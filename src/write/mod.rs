//! Builders for channels and items, and a streaming writer for RSS 2.0, Atom 1.0 and JSON Feed 1.1.
//!
//! A record's fields are authoritative: the elements that supplied a field follow it when it is set
//! or cleared. The output is always well-formed, and characters that XML forbids are dropped. What a
//! format requires and the records lack is derived from the records, never from the clock.
//! `docs/writing.md` lists what is derived, and what each format cannot hold.
//!
//! ```
//! use feedpull::write::{ChannelBuilder, ItemBuilder, Target, Writer};
//!
//! let channel = ChannelBuilder::new().title("Harbour Notes").link("https://example.org/").build();
//! let item = ItemBuilder::new().title("Rope & tackle").summary_html("<p>In stock</p>").build();
//!
//! let mut writer = Writer::new(Vec::new(), Target::Rss, &channel)?;
//! writer.item(&item)?;
//! let bytes = writer.finish()?;
//! assert_eq!(feedpull::parse(&bytes)?.items, [item]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atom;
mod body;
mod builder;
#[cfg(feature = "opml")]
pub(crate) mod element_builder;
mod escape;
mod fallbacks;
mod format;
mod json;
mod late;
mod links;
mod markup;
mod name_cache;
mod names;
mod options;
mod prefixes;
mod rdf;
mod record_writer;
mod required;
mod rss;
mod scan;
mod shared_fields;
pub(crate) mod spelling;
mod stored_element;
mod summary;
mod verbatim;
mod writer;
mod xml;

pub use builder::{ChannelBuilder, ItemBuilder};
pub use options::{Target, WriterOptions};
pub use summary::FeedSummary;
pub use writer::{Writer, to_string, to_string_with};
