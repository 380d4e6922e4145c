//! The front ends: a whole feed in memory, and an iterator over any reader.

use std::collections::VecDeque;
use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;

use super::checker::Checker;
use super::finding::Finding;
use super::index::Index;
use super::json_feed::JsonWalker;
use super::profile::Profile;
use super::rule::Rule;
use super::source::{ChunkReader, Handler, JsonEvent, Progress, Stream, XmlEvent};
use super::walker::Walker;
use crate::{Error, ErrorKind, Options, Source};

/// Returns all findings for a feed in memory. The feed is valid if none [is an error](Finding::is_error).
///
/// # Errors
/// When the input passes a limit. Input that is not a feed has a finding instead.
pub fn check(input: impl Source) -> Result<Vec<Finding>, Error> {
    check_with(input, Options::default(), None)
}

/// As [`check`], with a profile. Of `options`, the encoding and the limits apply.
///
/// # Errors
/// As for [`check`].
pub fn check_with(
    input: impl Source,
    options: Options,
    profile: Option<Profile>,
) -> Result<Vec<Finding>, Error> {
    let mut driver = Driver::new(options, profile);
    driver.stream.supply_all(&input);
    let mut findings = Vec::new();
    while let Next::Finding(finding) = driver.advance()? {
        findings.push(finding);
    }
    Ok(findings)
}

/// Validates a feed of any size from any [`Read`], as an iterator of [`Finding`]s.
///
/// It holds one item at a time, and a 64-bit hash of each item's id. Findings are in the order of
/// their lines, except that a channel's missing elements are known only at its end. An [`Error`]
/// means that the source failed or a limit was passed, and ends the iterator.
///
/// ```
/// # let file = &br#"<rss version="2.0"><channel/></rss>"#[..];
/// for finding in feedpull::validate::Validator::new(file) {
///     println!("{}", finding?);
/// }
/// # Ok::<(), feedpull::Error>(())
/// ```
pub struct Validator<R> {
    driver: Driver<'static>,
    reader: ChunkReader<R>,
}

impl<R: Read> Validator<R> {
    /// A validator with the default options and no profile.
    pub fn new(source: R) -> Self {
        Self::with_options(source, Options::default(), None)
    }

    /// A validator with a profile. Of `options`, the encoding and the limits apply.
    pub fn with_options(source: R, options: Options, profile: Option<Profile>) -> Self {
        Self {
            driver: Driver::new(options, profile),
            reader: ChunkReader::new(source),
        }
    }
}

impl<R: Read> Iterator for Validator<R> {
    type Item = Result<Finding, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.driver.advance() {
                Ok(Next::Finding(finding)) => return Some(Ok(finding)),
                Ok(Next::NeedsInput) => self.driver.stream.supply_chunk(&mut self.reader),
                Ok(Next::Done) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl<R: Read> FusedIterator for Validator<R> {}

impl<R> fmt::Debug for Validator<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}

/// The loop that both front ends share. It does no I/O.
struct Driver<'a> {
    stream: Stream<'a, Walkers>,
    findings: VecDeque<Finding>,
}

enum Next {
    Finding(Finding),
    NeedsInput,
    Done,
}

impl Driver<'_> {
    fn new(options: Options, profile: Option<Profile>) -> Self {
        let walkers = Walkers {
            xml: Walker::new(Index::for_profile(profile)),
            json: JsonWalker::new(profile),
            checker: Checker::default(),
        };
        Self {
            stream: Stream::new(options, walkers),
            findings: VecDeque::new(),
        }
    }

    fn advance(&mut self) -> Result<Next, Error> {
        loop {
            if let Some(finding) = self.findings.pop_front() {
                return Ok(Next::Finding(finding));
            }
            match self.stream.advance() {
                Ok(Progress::Repair(warning)) => {
                    self.stream.handler_mut().checker.report.add_repair(warning);
                }
                Ok(Progress::NeedsLines) => {
                    let (walkers, locate_line) = self.stream.split_locator();
                    walkers
                        .checker
                        .report
                        .flush(locate_line, &mut self.findings);
                }
                Ok(Progress::NeedsInput) => return Ok(Next::NeedsInput),
                Ok(Progress::Done) => return Ok(Next::Done),
                Err(error) if error.kind() == ErrorKind::NotAFeed => {
                    return Ok(Next::Finding(convert_not_a_feed(&error)));
                }
                Err(error) => return Err(error),
            }
        }
    }
}

fn convert_not_a_feed(error: &Error) -> Finding {
    let position = error.position();
    let text = error.to_string();
    let message = text.trim_suffix(&format!(" ({position})"));
    Finding::new(Rule::NotAFeed, position.line, "/".into(), message.into())
}

struct Walkers {
    xml: Walker,
    json: JsonWalker,
    checker: Checker,
}

impl Handler for Walkers {
    fn begin_step(&mut self) {
        self.checker.report.begin_step();
    }

    fn handle_xml(&mut self, event: XmlEvent<'_>) {
        self.xml.handle(event, &mut self.checker);
    }

    fn handle_json(&mut self, event: JsonEvent<'_>) {
        self.json.handle(event, &mut self.checker);
    }

    fn needs_lines(&self) -> bool {
        self.checker.report.needs_lines()
    }
}
