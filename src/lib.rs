//! A fast, streaming parser for RSS, Atom and JSON Feed that repairs broken feeds and says what it repaired.
//!
//! ```
//! let feed = feedpull::parse("<rss><channel><item><title>Rope & tackle</title></item></channel></rss>")?;
//! assert_eq!(feed.items[0].title.as_deref(), Some("Rope & tackle"));
//! assert_eq!(feed.warnings.len(), 1);
//! # Ok::<(), feedpull::Error>(())
//! ```
//!
//! | To read | Use |
//! |---|---|
//! | Bytes or a string in memory | [`parse`] |
//! | A file or socket of any size, in flat memory | [`Reader`] |
//! | Chunks as you get them | [`Parser`] |
//! | An async stream | `AsyncReader` (feature `async` or `tokio`) |
//! | Tags and text instead of records | [`elements`] |
//!
//! All of them give the same result for the same bytes, however those are split. Elements with no
//! field of their own are kept in [`Extensions`], and [`ext`] reads the common ones as typed values.
//!
//! | Feature | Adds |
//! |---|---|
//! | `json` (default) | Reading JSON Feed |
//! | `serde` | `Serialize` and `Deserialize` for the records; `path`: field paths, with `Item::field` and `Item::extract` |
//! | `jiff` | [`Timestamp`] into `jiff::Timestamp` |
//! | `async`, `tokio` | `AsyncReader`, over a `Stream` or tokio's `AsyncRead` |
//! | `parallel` | `Reader::for_each_batch_in_parallel`: one file on every core |
//! | `gzip` | `gunzip`, for input that may be gzipped |
//! | `write` | `write`: a streaming writer for RSS, Atom and JSON Feed |
//! | `validate` | `validate`: a streaming validator |
//! | `opml` | `opml`: subscription lists, read and written |
//! | `sanitize` | `Item::safe_html`, `safe_html` and `HtmlPolicy` |
//! | `render` | `render`: a feed as one HTML page |
//! | `discover` | `discover`: the feeds that a page points to |
//! | `fetch` | `fetch`: an HTTP client that streams into the parser |
//! | `scrape` | `scrape`: a feed from a site's contents page |
//! | `cli` | The `feedpull` program |

#![forbid(unsafe_code)]
#![allow(
    clippy::single_range_in_vec_init,
    reason = "a set of bytes is a list of ranges, and may have only one"
)]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg_attr(feature = "serde", macro_use)]
mod model;

mod derived;
#[cfg(feature = "discover")]
pub mod discover;
mod error;
pub mod ext;
#[cfg(feature = "fetch")]
pub mod fetch;
#[cfg(any(feature = "sanitize", feature = "discover"))]
mod html;
mod input;
#[cfg(feature = "json")]
mod json;
#[cfg(feature = "opml")]
pub mod opml;
mod options;
#[cfg(feature = "serde")]
pub mod path;
mod read;
mod records;
#[cfg(feature = "scrape")]
pub mod scrape;
#[cfg(feature = "validate")]
pub mod validate;
mod value;
#[cfg(feature = "write")]
pub mod write;
mod xml;

pub use error::{Error, ErrorKind};
#[cfg(feature = "render")]
pub use html::render;
#[cfg(feature = "sanitize")]
pub use html::sanitize::{HtmlPolicy, safe_html};
#[cfg(feature = "gzip")]
pub use input::gzip::gunzip;
pub use model::{
    Attribute, Category, Channel, Children, Cloud, Enclosure, Event, Extension, Extensions, Feed,
    Fingerprint, Format, Image, Item, Link, Origin, ParseError, Person, Position, Prefixes,
    TextInput, TextType, Timestamp, Warning, WarningKind, namespace as ns,
};
pub use options::Options;
#[cfg(feature = "serde")]
pub use path::{ExtractError, FieldValue};
#[cfg(feature = "async")]
pub use read::asynchronous::AsyncReader;
pub use read::batches::Delivery;
pub use read::elements;
#[cfg(feature = "parallel")]
pub use read::parallel::Threads;
pub use read::pull::{Items, Reader};
pub use read::push::Parser;
pub use read::slice::{Source, parse, parse_with};
pub use value::date::parse_date;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../CHANGELOG.md")]
#[doc = include_str!("../docs/fields.md")]
#[doc = include_str!("../docs/large-feeds.md")]
#[doc = include_str!("../docs/reader.md")]
#[doc = include_str!("../docs/recovery.md")]
#[doc = include_str!("../docs/scraping.md")]
#[doc = include_str!("../docs/validation.md")]
#[doc = include_str!("../docs/web.md")]
#[doc = include_str!("../docs/writing.md")]
struct ManualExamples;
