//! The push parser: bytes in, record events out.

use super::feed_engine::FeedEngine;
use crate::error::Error;
use crate::model::Event;
use crate::options::Options;

/// A parser that is given bytes as they arrive, in chunks of any size.
///
/// It holds the bytes it has not yet turned into events, and the record it is building. Take the
/// events after each push, and memory stays flat whatever the size of the feed.
///
/// ```
/// use feedpull::{Event, Parser};
///
/// let mut parser = Parser::new();
/// let mut titles = Vec::new();
/// for chunk in [Some("<rss><channel><item><ti"), Some("tle>Tides</title></item></channel></rss>"), None] {
///     match chunk {
///         Some(chunk) => parser.push(chunk.as_bytes()),
///         None => parser.finish(),
///     }
///     while let Some(event) = parser.next_event()? {
///         if let Event::Item(item) = event {
///             titles.extend(item.title);
///         }
///     }
/// }
/// assert_eq!(titles, ["Tides"]);
/// # Ok::<(), feedpull::Error>(())
/// ```
pub struct Parser(FeedEngine<'static>);

impl Default for Parser {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Parser {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Parser")
            .field("is_done", &self.is_done())
            .finish_non_exhaustive()
    }
}

impl Parser {
    /// A parser with the default options.
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    /// A parser with the given options.
    pub fn with_options(options: Options) -> Self {
        Self(FeedEngine::for_records(&options))
    }

    /// Adds the next bytes. Those that come after [`finish`](Self::finish) or an error are ignored.
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.push(bytes);
    }

    /// Adds text that is already decoded, so that no encoding it declares is applied again.
    pub fn push_str(&mut self, text: &str) {
        if !self.0.has_stopped() {
            self.0.input_mut().push_str(text);
        }
    }

    /// Says that the input has ended. The last events follow.
    pub fn finish(&mut self) {
        self.0.input_mut().finish();
    }

    /// The next event, or `None` if it takes more input or the parser [is done](Self::is_done).
    ///
    /// # Errors
    /// When a limit is passed, the input is not a feed, or strict mode meets a warning. No event follows an error.
    #[inline]
    pub fn next_event(&mut self) -> Result<Option<Event>, Error> {
        let next = self.0.poll_event()?;
        Ok(self.0.take_event(next))
    }

    /// Whether the final event or an error has been emitted.
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }
}
