//! Runs the parser's engine and passes each step's elements or JSON members to a [`Handler`].
//!
//! This directory is the validator's only dependency on the parser's internals. An index is a byte
//! index into the text of the current step.

mod json;
mod xml;

use std::io::Read;

pub use json::{JsonEvent, JsonMember, JsonType, JsonValue};
pub use xml::{Attribute, Element, XmlEvent};

use crate::input::{Interrupt, Step};
pub use crate::read::chunk_reader::ChunkReader;
use crate::read::engine::{Engine, Output, Stage};
use crate::read::syntax::is_json;
use crate::{Error, Options, Source, Warning};

pub trait Handler {
    /// Called before the events of each step.
    fn begin_step(&mut self);
    fn handle_xml(&mut self, event: XmlEvent<'_>);
    fn handle_json(&mut self, event: JsonEvent<'_>);
    /// Whether the engine must pause, so that the handler can locate indexes of the latest step.
    fn needs_lines(&self) -> bool;
}

/// Why [`Stream::advance`] returned.
pub enum Progress {
    Repair(Warning),
    NeedsLines,
    NeedsInput,
    Done,
}

pub struct Stream<'a, H>(Engine<'a, Box<Dispatcher<H>>>);

impl<'a, H: Handler> Stream<'a, H> {
    pub fn new(options: Options, handler: H) -> Self {
        let options = options.strict(false);
        let dispatcher = Dispatcher {
            syntax: Syntax::Undetected(options.clone()),
            handler,
        };
        Self(Engine::new(&options, Box::new(dispatcher)))
    }

    pub fn handler_mut(&mut self) -> &mut H {
        &mut self.0.stage_mut().handler
    }

    /// Supplies the whole input.
    pub fn supply_all(&mut self, source: &'a impl Source) {
        source.content().supply_to(self.0.input_mut());
    }

    /// Supplies the result of one read.
    pub fn supply_chunk(&mut self, reader: &mut ChunkReader<impl Read>) {
        self.0.read_from(reader);
    }

    pub fn advance(&mut self) -> Result<Progress, Error> {
        Ok(match self.0.advance()? {
            Output::Warning(warning) => Progress::Repair(warning),
            Output::Event => Progress::NeedsLines,
            Output::None if self.0.is_done() => Progress::Done,
            Output::None => Progress::NeedsInput,
        })
    }

    /// Returns the handler, and a function from an index of the latest step to its line.
    pub fn split_locator(&mut self) -> (&mut H, impl FnMut(usize) -> u64) {
        let (input, stage) = self.0.input_and_stage();
        (&mut stage.handler, |index| input.locate(index).line)
    }
}

struct Dispatcher<H> {
    syntax: Syntax,
    handler: H,
}

#[allow(clippy::large_enum_variant, reason = "the dispatcher is boxed")]
enum Syntax {
    Undetected(Options),
    Xml(xml::XmlSource),
    Json(json::JsonSource),
}

impl<H: Handler> Stage for Box<Dispatcher<H>> {
    fn run_step(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        let Dispatcher { syntax, handler } = &mut **self;
        handler.begin_step();
        match syntax {
            Syntax::Xml(source) => source.read_step(step, |event| handler.handle_xml(event)),
            Syntax::Json(source) => source.read_step(step, |event| handler.handle_json(event)),
            Syntax::Undetected(options) => {
                *syntax = if is_json(step.view())? {
                    Syntax::Json(json::JsonSource::default())
                } else {
                    Syntax::Xml(xml::XmlSource::new(options))
                };
                Ok(0)
            }
        }
    }

    fn has_events(&self) -> bool {
        self.handler.needs_lines()
    }

    fn is_before_root(&self) -> bool {
        match &self.syntax {
            Syntax::Undetected(_) => true,
            Syntax::Xml(source) => source.is_before_root(),
            Syntax::Json(_) => false,
        }
    }

    fn is_done(&self) -> bool {
        match &self.syntax {
            Syntax::Undetected(_) => false,
            Syntax::Xml(source) => source.is_done(),
            Syntax::Json(source) => source.is_done(),
        }
    }
}
