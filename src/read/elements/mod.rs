//! Element events: the layer below records, for those who want the tags themselves.
//!
//! The events are always balanced, because the same repairs apply as for records. A field whose
//! tags do not balance comes as one text event that holds them as markup. JSON Feed has no elements
//! and is refused.
//!
//! ```
//! use feedpull::elements::{Event, Reader};
//!
//! let mut reader = Reader::new(&b"<rss><channel><title>Harbour Notes</channel></rss>"[..]);
//! while let Some(event) = reader.next_event()? {
//!     if let Event::Text(text, path) = event {
//!         assert_eq!((text, path.to_string()), ("Harbour Notes", "rss/channel/title".into()));
//!     }
//! }
//! # Ok::<(), feedpull::Error>(())
//! ```

mod event;
mod stage;

use std::fmt;
use std::io::Read;

pub use event::{Element, Event, Path};
use stage::ElementStage;

use super::chunk_reader::ChunkReader;
use super::engine::{Engine, Output};
use crate::error::Error;
use crate::model::{Position, Warning};
use crate::options::Options;

/// Receives events from [`Reader::run`]. Every method does nothing by default.
#[allow(unused_variables)]
pub trait Handler {
    /// An element begins. It is the last on `path`.
    fn start_element(&mut self, element: Element<'_>, path: Path<'_>) {}
    /// An element ends. It is still the last on `path`.
    fn end_element(&mut self, path: Path<'_>) {}
    /// Decoded character data. An element's text may come in several calls.
    fn character_data(&mut self, text: &str, path: Path<'_>) {}
    /// A repair.
    fn warning(&mut self, warning: Warning) {}
    /// Asked after each event. Once it is true, nothing more is read.
    fn is_done(&self) -> bool {
        false
    }
}

/// A parser that is given bytes as they arrive, and emits element events.
///
/// ```
/// use feedpull::elements::{Event, Parser};
///
/// let mut parser = Parser::new();
/// parser.push(b"<rss><channel><title>Tides</title>");
/// let mut names = Vec::new();
/// while let Some(event) = parser.next_event()? {
///     if let Event::Start(element, _) = event {
///         names.push(element.name().to_owned());
///     }
/// }
/// assert_eq!(names, ["rss", "channel", "title"]);
/// # Ok::<(), feedpull::Error>(())
/// ```
pub struct Parser(Engine<'static, ElementStage>);

impl fmt::Debug for Parser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parser")
            .field("path", &self.path().as_str())
            .finish_non_exhaustive()
    }
}

impl Default for Parser {
    fn default() -> Self {
        Self::new()
    }
}

impl Parser {
    /// A parser with the default options.
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    /// A parser with the given options.
    pub fn with_options(options: Options) -> Self {
        Self(Engine::new(&options, ElementStage::new(&options)))
    }

    /// Adds the next bytes. Those that come after [`finish`](Self::finish) or an error are ignored.
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.push(bytes);
    }

    /// Says that the input has ended. The last events follow.
    pub fn finish(&mut self) {
        self.0.input_mut().finish();
    }

    /// The next event, or `None` if it takes more input or the parser [is done](Self::is_done).
    ///
    /// # Errors
    /// When a limit is passed, or the input is not an XML feed. No event follows an error.
    #[inline]
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>, Error> {
        match self.0.is_event_next() {
            true => Ok(Some(self.take_event())),
            false => self.0.advance().map(|next| self.convert_output(next)),
        }
    }

    /// Whether the last event or an error has been emitted.
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    /// The tag stack at the latest event.
    pub fn path(&self) -> Path<'_> {
        self.0.stage().path()
    }

    /// The position of the latest event: the start tag of its element, or the start of text beside
    /// elements. For the end of an element that holds items, it is the end tag.
    pub fn position(&self) -> Position {
        let input = self.0.input();
        input.locate(self.0.stage().find_event_index(input.step_text()))
    }

    #[inline(always)]
    fn take_event(&mut self) -> Event<'_> {
        let (input, stage) = self.0.input_and_stage();
        stage.next_event(input)
    }

    fn convert_output(&mut self, next: Output) -> Option<Event<'_>> {
        match next {
            Output::Event => Some(self.take_event()),
            Output::Warning(warning) => Some(Event::Warning(warning)),
            Output::None => None,
        }
    }
}

/// Reads element events from any [`Read`]. It holds one item at a time.
pub struct Reader<R> {
    parser: Parser,
    source: ChunkReader<R>,
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("parser", &self.parser)
            .finish_non_exhaustive()
    }
}

impl<R: Read> Reader<R> {
    /// A reader with the default options.
    pub fn new(source: R) -> Self {
        Self::with_options(source, Options::default())
    }

    /// A reader with the given options.
    pub fn with_options(source: R, options: Options) -> Self {
        Self {
            parser: Parser::with_options(options),
            source: ChunkReader::new(source),
        }
    }

    /// The next event, or `None` at the end of the document.
    ///
    /// # Errors
    /// When the source fails, a limit is passed, or the input is not an XML feed. No event follows an error.
    #[inline]
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>, Error> {
        if self.parser.0.is_event_next() {
            Ok(Some(self.parser.take_event()))
        } else {
            self.read_event()
        }
    }

    #[inline(never)]
    fn read_event(&mut self) -> Result<Option<Event<'_>>, Error> {
        loop {
            match self.parser.0.advance()? {
                Output::None if !self.parser.is_done() => self.parser.0.read_from(&mut self.source),
                next => return Ok(self.parser.convert_output(next)),
            }
        }
    }

    /// The tag stack at the latest event.
    pub fn path(&self) -> Path<'_> {
        self.parser.path()
    }

    /// As [`Parser::position`].
    pub fn position(&self) -> Position {
        self.parser.position()
    }

    /// How many elements were open at the latest event.
    pub fn depth(&self) -> usize {
        self.path().depth()
    }

    /// Gives every event to `handler`, until the document ends or the handler is done.
    ///
    /// # Errors
    /// As for [`next_event`](Self::next_event).
    pub fn run(&mut self, handler: &mut (impl Handler + ?Sized)) -> Result<(), Error> {
        while !handler.is_done() {
            match self.next_event()? {
                Some(Event::Start(element, path)) => handler.start_element(element, path),
                Some(Event::End(path)) => handler.end_element(path),
                Some(Event::Text(text, path)) => handler.character_data(text, path),
                Some(Event::Warning(warning)) => handler.warning(warning),
                None => break,
            }
        }
        Ok(())
    }
}
