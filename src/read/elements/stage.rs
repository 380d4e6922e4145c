//! The stage that turns each tree into element events, and keeps the path.

use std::sync::Arc;

use super::event::{Element, Event, Path};
use crate::input::{Input, Interrupt, Step};
use crate::model::{NodeKind, TreeNode};
use crate::options::Options;
use crate::read::engine::Stage;
use crate::records::FeedGrammar;
use crate::xml::{Document, Unit, WhitespaceMode};

pub struct ElementStage {
    document: Document,
    /// The events of the latest step, and how many of them have been emitted.
    events: Vec<PendingEvent>,
    emitted_count: usize,
    /// The elements that are open after those events.
    open_elements: Vec<OpenElement>,
    /// It begins with the path at the latest emitted event, which has the size `path_size`.
    path_text: String,
    path_size: PathSize,
}

#[derive(Clone, Copy, Default)]
struct PathSize {
    length: u32,
    depth: u32,
}

struct OpenElement {
    path_size: PathSize,
    node_index: u32,
    /// The index after its last node. A container has none, since a later step ends it.
    end_index: u32,
}

#[derive(Clone, Copy)]
struct PendingEvent {
    kind: EventKind,
    node_index: u32,
    path_size: PathSize,
}

#[derive(Clone, Copy, PartialEq)]
enum EventKind {
    Start,
    Text,
    End,
    ContainerEnd,
}

impl ElementStage {
    pub fn new(options: &Options) -> Self {
        Self {
            document: Document::new(
                Arc::new(FeedGrammar::default()),
                options,
                WhitespaceMode::Preserve,
            ),
            events: Vec::with_capacity(60),
            emitted_count: 0,
            open_elements: Vec::with_capacity(16),
            path_text: String::with_capacity(128),
            path_size: PathSize::default(),
        }
    }

    #[inline]
    pub fn path(&self) -> Path<'_> {
        Path::new(
            &self.path_text[..self.path_size.length as usize],
            self.path_size.depth as usize,
        )
    }

    /// Returns the index in the latest step's text of the element or the text that the latest event is about.
    pub fn find_event_index(&self, source: &str) -> usize {
        match self.events[..self.emitted_count].last() {
            Some(event) if event.kind != EventKind::ContainerEnd => self
                .document
                .get_tree(source)
                .get_element(event.node_index as usize)
                .source_index(),
            _ => 0,
        }
    }

    /// Emits the next event of the latest step. An event is slow to pass through memory, so this is inlined.
    #[inline(always)]
    pub fn next_event<'a>(&'a mut self, input: &'a Input<'a>) -> Event<'a> {
        let tree = self.document.get_tree(input.step_text());
        let event = self.events[self.emitted_count];
        let index = event.node_index as usize;
        self.emitted_count += 1;
        self.path_size = event.path_size;
        match event.kind {
            EventKind::Start => {
                let name = tree.get_name(&tree.nodes()[index]);
                self.path_text
                    .truncate((event.path_size.length as usize - name.len()).saturating_sub(1));
                if event.path_size.depth > 1 {
                    self.path_text.push('/');
                }
                self.path_text.push_str(name);
                Event::Start(Element::new(&self.document, input, index), self.path())
            }
            EventKind::Text => Event::Text(tree.get_value(&tree.nodes()[index]), self.path()),
            EventKind::End | EventKind::ContainerEnd => Event::End(self.path()),
        }
    }
}

/// Lists the events of `nodes`. With `is_container`, they are a start tag whose element stays open.
fn list_events(
    nodes: &[TreeNode],
    is_container: bool,
    open_elements: &mut Vec<OpenElement>,
    events: &mut Vec<PendingEvent>,
) {
    let mut parent_path = open_elements
        .last()
        .map_or(PathSize::default(), |parent| parent.path_size);
    for (node_index, node) in (0..).zip(nodes) {
        let mut add = |kind, node_index, path_size| {
            events.push(PendingEvent {
                kind,
                node_index,
                path_size,
            })
        };
        match node.kind() {
            NodeKind::Element => {
                let length = parent_path.length
                    + u32::from(parent_path.depth > 0)
                    + node.name().len() as u32;
                let path_size = PathSize {
                    length,
                    depth: parent_path.depth + 1,
                };
                add(EventKind::Start, node_index, path_size);
                if is_container || node.has_children() {
                    let end_index = if is_container {
                        u32::MAX
                    } else {
                        node_index + 1 + node.descendant_count() as u32
                    };
                    open_elements.push(OpenElement {
                        path_size,
                        node_index,
                        end_index,
                    });
                    parent_path = path_size;
                    continue;
                }
                if !node.value().is_empty() {
                    add(EventKind::Text, node_index, path_size);
                }
                add(EventKind::End, node_index, path_size);
            }
            // A comment between two elements leaves a node with no text.
            NodeKind::Text if !node.value().is_empty() => {
                add(EventKind::Text, node_index, parent_path)
            }
            NodeKind::Text | NodeKind::Attribute => {}
        }
        while let Some(ended) = open_elements.pop_if(|element| element.end_index == node_index + 1)
        {
            add(EventKind::End, ended.node_index, ended.path_size);
            parent_path = open_elements
                .last()
                .map_or(PathSize::default(), |parent| parent.path_size);
        }
    }
}

impl Stage for ElementStage {
    fn run_step(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        self.clear_events();
        let (unit, length) = self.document.read_unit(step)?;
        match unit {
            // A document that is one record has no container to end.
            Unit::ContainerEnd => self
                .events
                .extend(self.open_elements.pop().map(|container| PendingEvent {
                    kind: EventKind::ContainerEnd,
                    node_index: 0,
                    path_size: container.path_size,
                })),
            Unit::ContainerStart | Unit::Record(_) | Unit::Fields => {
                let nodes = self.document.get_tree(step.text()).nodes();
                list_events(
                    nodes,
                    unit == Unit::ContainerStart,
                    &mut self.open_elements,
                    &mut self.events,
                );
            }
            Unit::Skipped | Unit::Prolog | Unit::RootEnd | Unit::BeforeRecords => {}
        }
        Ok(length)
    }

    #[inline]
    fn has_events(&self) -> bool {
        self.emitted_count < self.events.len()
    }

    fn clear_events(&mut self) {
        self.events.clear();
        self.emitted_count = 0;
    }

    fn is_before_root(&self) -> bool {
        self.document.is_before_root()
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.document.is_done()
    }
}
