//! Parsing a feed that is already in memory.

use super::feed_engine::FeedEngine;
use crate::error::Error;
use crate::input::Input;
use crate::model::Feed;
use crate::options::Options;

/// Input that needs decoding is pushed in chunks that stay in the processor's cache.
const CHUNK_BYTES: usize = 64 << 10;

/// Reads a whole feed, with the default options.
///
/// Bytes are decoded as their byte order mark or XML declaration says. A string is already decoded,
/// so any encoding that it declares is ignored.
///
/// ```
/// let feed = feedpull::parse(b"<rss><channel><item><title>Rope & tackle</title></item></channel></rss>")?;
/// assert_eq!(feed.items[0].title.as_deref(), Some("Rope & tackle"));
/// assert_eq!(feed.warnings[0].to_string(), "line 1: a bare & should be written &amp;");
/// # Ok::<(), feedpull::Error>(())
/// ```
///
/// # Errors
/// When the input is not a feed, or passes a limit. [`Error::into_partial`] has what was read before that.
pub fn parse(input: impl Source) -> Result<Feed, Error> {
    parse_with(input, Options::default())
}

/// As [`parse`], with options.
///
/// # Errors
/// As for [`parse`], and for the first warning in strict mode.
pub fn parse_with(input: impl Source, options: Options) -> Result<Feed, Error> {
    collect(input.content(), options)
}

fn collect(content: Content<'_>, options: Options) -> Result<Feed, Error> {
    let mut engine = FeedEngine::for_records(&options);
    let mut feed = Feed::default();
    if let Some(bytes) = content.lend_to(engine.input_mut()) {
        for chunk in bytes.chunks(CHUNK_BYTES) {
            engine.collect_into(&mut feed)?;
            engine.push(chunk);
        }
        engine.input_mut().finish();
    }
    engine.collect_into(&mut feed)?;
    Ok(feed)
}

impl<'a> Content<'a> {
    /// Gives all of it to `input`.
    #[cfg(any(feature = "opml", feature = "validate"))]
    pub(crate) fn supply_to(self, input: &mut Input<'a>) {
        if let Some(bytes) = self.lend_to(input) {
            input.push(bytes);
            input.finish();
        }
    }

    /// Gives it to `input` without a copy, or else returns the bytes, which need decoding.
    fn lend_to(self, input: &mut Input<'a>) -> Option<&'a [u8]> {
        match self {
            Self::Text(text) => {
                input.borrow_text(text);
                None
            }
            Self::Bytes(bytes) => (!input.try_borrow_bytes(bytes)).then_some(bytes),
        }
    }
}

/// What [`parse`] takes: bytes, or a string that is already decoded.
///
/// For another buffer type, such as `bytes::Bytes`, pass `&buffer[..]`.
pub trait Source: sealed::Sealed {}

pub(crate) use sealed::Content;

mod sealed {
    #[derive(Debug)]
    pub enum Content<'a> {
        Bytes(&'a [u8]),
        Text(&'a str),
    }

    pub trait Sealed {
        fn content(&self) -> Content<'_>;
    }
}

macro_rules! sources {
    ($([$($generics:tt)*] $type:ty, $this:ident => $content:expr;)*) => {$(
        impl<$($generics)*> Source for $type {}
        impl<$($generics)*> sealed::Sealed for $type {
            fn content(&self) -> Content<'_> {
                let $this = self;
                $content
            }
        }
    )*};
}

sources! {
    [] [u8], bytes => Content::Bytes(bytes);
    [const N: usize] [u8; N], bytes => Content::Bytes(bytes);
    [] Vec<u8>, bytes => Content::Bytes(bytes);
    [] str, text => Content::Text(text);
    [] String, text => Content::Text(text);
    [T: Source + ?Sized] &T, source => (**source).content();
    [T: Source + ?Sized] Box<T>, source => (**source).content();
    [T: Source + ToOwned + ?Sized] std::borrow::Cow<'_, T>, source => (**source).content();
}
