//! Collects the findings of one step, and gives each its path and line.

use std::collections::VecDeque;
use std::fmt::{self, Write};

use super::finding::Finding;
use super::rule::{Rule, Severity};
use crate::value::Excerpt;
use crate::{Warning, WarningKind};

/// The number of errors, and of warnings, that one step may list. It bounds the memory for one item.
const MAX_STEP_FINDINGS: usize = 10_000;
/// Each finding copies the path, so deeper containers are omitted from it. No valid feed has them.
const MAX_CONTAINER_PATH_BYTES: usize = 256;

/// An element or JSON value of the current step, linked to its ancestors in that step.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub parent: Option<&'a Location<'a>>,
    pub segment: Segment<'a>,
    /// The index in the step's text.
    pub index: usize,
}

#[derive(Clone, Copy)]
pub enum Segment<'a> {
    /// The current item, or else the innermost container.
    Current,
    Child(&'a str),
    Attribute(&'a str),
    /// A position in an array, counted from 1.
    Position(u64),
}

impl<'a> Location<'a> {
    /// The start of the current item or container, in the step that reads it.
    pub const CURRENT: Self = Self {
        parent: None,
        segment: Segment::Current,
        index: 0,
    };

    pub fn join(&'a self, segment: Segment<'a>, index: usize) -> Self {
        Self {
            parent: Some(self),
            segment,
            index,
        }
    }

    fn write_path(&self, path: &mut String) {
        if let Some(parent) = self.parent {
            parent.write_path(path);
        }
        match self.segment {
            Segment::Current => Ok(()),
            Segment::Child(name) => write!(path, "/{}", Excerpt(name)),
            Segment::Attribute(name) => write!(path, "/@{}", Excerpt(name)),
            Segment::Position(position) => write!(path, "[{position}]"),
        }
        .expect("writing to a String succeeds");
    }
}

#[derive(Default)]
pub struct Report {
    /// The path of the innermost open container.
    container_path: String,
    containers: Vec<Container>,
    /// Whether the innermost container was opened in this step, and has no line yet.
    is_container_new: bool,
    /// The name of the current step's item, or the empty string.
    item_name: String,
    item_position: u64,
    /// Findings without a line, each with its index in the step's text.
    unlocated: Vec<(usize, Finding)>,
    located: Vec<Finding>,
    error_count: usize,
    warning_count: usize,
}

struct Container {
    parent_path_length: usize,
    line: u64,
}

impl Report {
    pub fn begin_step(&mut self) {
        self.item_name.clear();
    }

    /// Starts an item. `position` is counted from 1, and is 0 for an entry that is the root.
    pub fn begin_item(&mut self, name: &str, position: u64) {
        self.item_name.push_str(name);
        self.item_position = position;
    }

    /// Opens a container that starts at index 0 of the step.
    pub fn open_container(&mut self, segment: Segment<'_>) {
        self.containers.push(Container {
            parent_path_length: self.container_path.len(),
            line: 1,
        });
        if self.container_path.len() < MAX_CONTAINER_PATH_BYTES {
            let location = Location::CURRENT.join(segment, 0);
            location.write_path(&mut self.container_path);
        }
        self.is_container_new = true;
    }

    pub fn close_container(&mut self) {
        if let Some(container) = self.containers.pop() {
            self.container_path.truncate(container.parent_path_length);
        }
    }

    /// Adds a finding at `location`, or at the start tag of the innermost container if that is `None`.
    #[cold]
    pub fn add(
        &mut self,
        rule: Rule,
        location: Option<&Location<'_>>,
        message: fmt::Arguments<'_>,
    ) {
        const USUAL_MESSAGE_BYTES: usize = 128;
        let count = match rule.severity() {
            Severity::Error => &mut self.error_count,
            Severity::Warning => &mut self.warning_count,
        };
        *count += 1;
        if *count > MAX_STEP_FINDINGS {
            return;
        }
        let mut text = String::with_capacity(USUAL_MESSAGE_BYTES);
        text.write_fmt(message)
            .expect("writing to a String succeeds");
        let line = self.containers.last().map_or(1, |container| container.line);
        let finding = Finding::new(rule, line, self.build_path(location), text);
        match location {
            Some(location) => self.unlocated.push((location.index, finding)),
            None => self.located.push(finding),
        }
    }

    /// Adds a syntax repair of the latest step as an error.
    pub fn add_repair(&mut self, warning: Warning) {
        let rule = match warning.kind {
            WarningKind::UnclosedElement
            | WarningKind::StrayCloser
            | WarningKind::MalformedTag
            | WarningKind::LetterCase
            | WarningKind::RawMarkup => Rule::MalformedTag,
            WarningKind::MalformedAttribute => Rule::MalformedAttribute,
            WarningKind::BareCharacter
            | WarningKind::Reference
            | WarningKind::Cdata
            | WarningKind::ControlCharacter => Rule::MalformedText,
            WarningKind::Encoding => Rule::Encoding,
            WarningKind::Namespace => Rule::Namespace,
            WarningKind::Junk => Rule::UnexpectedText,
            WarningKind::Truncated => Rule::Truncated,
            WarningKind::Json => Rule::MalformedJson,
            WarningKind::Date => Rule::InvalidDate,
            WarningKind::Value => Rule::InvalidValue,
        };
        let path = self.build_path(None);
        self.located
            .push(Finding::new(rule, warning.line, path, warning.message));
    }

    pub fn needs_lines(&self) -> bool {
        self.is_container_new || !self.unlocated.is_empty() || !self.located.is_empty()
    }

    /// Moves the step's findings to `output`, in the order of their lines.
    pub fn flush(
        &mut self,
        mut locate_line: impl FnMut(usize) -> u64,
        output: &mut VecDeque<Finding>,
    ) {
        if std::mem::take(&mut self.is_container_new)
            && let Some(container) = self.containers.last_mut()
        {
            container.line = locate_line(0);
        }
        // In index order, the step's lines are counted only once.
        self.unlocated.sort_by_key(|(index, _)| *index);
        for (index, mut finding) in self.unlocated.drain(..) {
            finding.line = locate_line(index);
            self.located.push(finding);
        }
        self.located.sort_by_key(|finding| finding.line);
        self.add_omitted_count();
        output.extend(self.located.drain(..));
    }

    fn add_omitted_count(&mut self) {
        let error_count = std::mem::take(&mut self.error_count).saturating_sub(MAX_STEP_FINDINGS);
        let warning_count =
            std::mem::take(&mut self.warning_count).saturating_sub(MAX_STEP_FINDINGS);
        if error_count + warning_count > 0 {
            let line = self.located.last().map_or(1, |finding| finding.line);
            let message = format!(
                "{error_count} more errors and {warning_count} more warnings are not listed; the limit for one item is {MAX_STEP_FINDINGS} of each"
            );
            let path = self.build_path(None);
            self.located
                .push(Finding::new(Rule::TooManyFindings, line, path, message));
        }
    }

    fn build_path(&self, location: Option<&Location<'_>>) -> String {
        const USUAL_SUFFIX_BYTES: usize = 48;
        let mut path = String::with_capacity(self.container_path.len() + USUAL_SUFFIX_BYTES);
        path.push_str(&self.container_path);
        if !self.item_name.is_empty() {
            let item = Location::CURRENT.join(Segment::Child(&self.item_name), 0);
            match self.item_position {
                0 => item.write_path(&mut path),
                position => item
                    .join(Segment::Position(position), 0)
                    .write_path(&mut path),
            }
        }
        if let Some(location) = location {
            location.write_path(&mut path);
        }
        if path.is_empty() {
            path.push('/');
        }
        path
    }
}
