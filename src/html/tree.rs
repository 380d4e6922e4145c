//! HTML as a tree, by html5ever's tree builder. This is the one place where its cost is bounded.
//!
//! For each tag the builder may go through all the elements that it holds open, and may copy some.
//! Both are counted as they happen, and parsing stops when they outgrow the size of the input.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
use std::ops::ControlFlow;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, Tracer, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{Attribute, QualName, local_name, ns};

use super::tokens::{self, Consumer};

pub const MAX_DEPTH: usize = 1024;
const MAX_NODES: usize = 1 << 20;
/// How many tags pass between two counts of the elements that the builder holds.
const TAGS_PER_COUNT: usize = 16;
/// A formatting element's attributes are compared with those of each other one, at about this cost.
const STEPS_PER_ATTRIBUTE: usize = 16;

/// The limit that some HTML passes.
#[derive(Debug, thiserror::Error)]
pub enum Overrun {
    #[error("its elements pass the nesting depth limit of {MAX_DEPTH}")]
    Depth,
    #[error("it passes the limit of {MAX_NODES} elements and runs of text")]
    Nodes,
    #[error("its unclosed elements pass the limit on the work of parsing it")]
    Work,
}

/// A node's number. The document is 0, which is nobody's child or sibling and so also stands for none.
pub type Id = u32;

pub struct Node {
    pub content: Content,
    parent: Id,
    first_child: Id,
    last_child: Id,
    previous: Id,
    next: Id,
}

pub enum Content {
    Element(Element),
    Text(StrTendril),
    Other,
}

pub struct Element {
    pub name: QualName,
    pub attributes: Vec<Attribute>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|attribute| &*attribute.name.local == name)
            .map(|attribute| &*attribute.value)
    }
}

pub struct Tree {
    nodes: Vec<Node>,
    /// What holds the content.
    root: Id,
}

/// What a walk through a tree meets.
#[derive(Clone, Copy)]
pub enum Visit<'a> {
    Start(&'a Element),
    End(&'a Element),
    Text(&'a StrTendril),
}

impl Tree {
    /// HTML as it would be read inside a `<div>`, with only the attributes that `wants_attribute`.
    pub fn of_fragment(
        html: &str,
        wants_attribute: impl Fn(&[u8]) -> bool,
    ) -> Result<Self, Overrun> {
        let sink = Sink::new(html);
        let context = sink.add(Content::Element(Element {
            name: QualName::new(None, ns!(html), local_name!("div")),
            attributes: Vec::new(),
        }));
        let nodes = Meter::run(
            TreeBuilder::new_for_fragment(sink, context, None, options()),
            html,
            wants_attribute,
        )?;
        Self {
            root: nodes[0].first_child,
            nodes,
        }
        .checked()
    }

    #[cfg(feature = "scrape")]
    pub fn of_page(html: &str) -> Result<Self, Overrun> {
        Self {
            root: 0,
            nodes: Meter::run(TreeBuilder::new(Sink::new(html), options()), html, |_| true)?,
        }
        .checked()
    }

    /// Elements that were moved or closed out of turn can lie deeper than the builder ever held open.
    fn checked(self) -> Result<Self, Overrun> {
        let mut depths = self.walk().scan(0, |depth, visit| {
            *depth = *depth + usize::from(matches!(visit, Visit::Start(_)))
                - usize::from(matches!(visit, Visit::End(_)));
            Some(*depth)
        });
        let is_too_deep = self.nodes.len() > MAX_DEPTH && depths.any(|depth| depth > MAX_DEPTH);
        drop(depths);
        if is_too_deep {
            Err(Overrun::Depth)
        } else {
            Ok(self)
        }
    }

    /// Every element, in no useful order.
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.nodes
            .iter()
            .filter(|node| node.parent != 0)
            .filter_map(|node| match &node.content {
                Content::Element(element) => Some(element),
                _ => None,
            })
    }

    /// The content in document order.
    pub fn walk(&self) -> impl Iterator<Item = Visit<'_>> {
        let first = self.nodes[self.root as usize].first_child;
        let (mut id, mut is_leaving) = (if first == 0 { self.root } else { first }, false);
        std::iter::from_fn(move || {
            while id != self.root {
                let node = &self.nodes[id as usize];
                let visit = match &node.content {
                    Content::Element(element) if !is_leaving => {
                        (id, is_leaving) = if node.first_child == 0 {
                            (id, true)
                        } else {
                            (node.first_child, false)
                        };
                        return Some(Visit::Start(element));
                    }
                    Content::Element(element) => Some(Visit::End(element)),
                    Content::Text(text) => Some(Visit::Text(text)),
                    Content::Other => None,
                };
                (id, is_leaving) = if node.next == 0 {
                    (node.parent, true)
                } else {
                    (node.next, false)
                };
                if visit.is_some() {
                    return visit;
                }
            }
            None
        })
    }
}

/// No script will run, so what is in `<noscript>` is content.
fn options() -> TreeBuilderOpts {
    TreeBuilderOpts {
        scripting_enabled: false,
        ..TreeBuilderOpts::default()
    }
}

/// Passes tokens to the tree builder, and counts what they cost.
struct Meter<F> {
    builder: TreeBuilder<Id, Sink>,
    wants_attribute: F,
    tags: usize,
    /// How many elements the builder held at the latest count.
    held: usize,
    steps_left: usize,
    max_built_bytes: usize,
}

impl<F: Fn(&[u8]) -> bool> Meter<F> {
    fn run(
        builder: TreeBuilder<Id, Sink>,
        html: &str,
        wants_attribute: F,
    ) -> Result<Vec<Node>, Overrun> {
        let (steps_left, max_built_bytes) = (
            (256 * html.len()).min(2 << 20) + 32 * html.len(),
            1024 + 12 * html.len(),
        );
        let mut meter = Self {
            builder,
            wants_attribute,
            tags: 0,
            held: 0,
            steps_left,
            max_built_bytes,
        };
        tokens::read(html, &mut meter)?;
        meter.builder.end();
        Ok(meter.builder.sink.nodes.into_inner())
    }

    fn count_held(&self) -> usize {
        struct Counter(Cell<usize>);
        impl Tracer for Counter {
            type Handle = Id;

            fn trace_handle(&self, _: &Id) {
                self.0.set(self.0.get() + 1);
            }
        }
        let counter = Counter(Cell::new(0));
        self.builder.trace_handles(&counter);
        counter.0.get()
    }
}

impl<F: Fn(&[u8]) -> bool> Consumer for Meter<F> {
    type Handle = Id;
    type Stop = Overrun;

    fn wants_attribute(&self, name: &[u8]) -> bool {
        (self.wants_attribute)(name)
    }

    fn take(&mut self, token: Token) -> ControlFlow<Overrun, TokenSinkResult<Id>> {
        if let Token::TagToken(tag) = &token {
            self.tags += 1;
            if self.tags.is_multiple_of(TAGS_PER_COUNT) {
                self.held = self.count_held();
            }
            let is_compared = tag.kind == TagKind::StartTag
                && !tag.attrs.is_empty()
                && matches!(
                    &*tag.name,
                    "b" | "big"
                        | "code"
                        | "em"
                        | "font"
                        | "i"
                        | "nobr"
                        | "s"
                        | "small"
                        | "strike"
                        | "strong"
                        | "tt"
                        | "u"
                );
            let steps = self.held
                * (1 + if is_compared {
                    STEPS_PER_ATTRIBUTE * tag.attrs.len()
                } else {
                    0
                });
            match self.steps_left.checked_sub(steps) {
                // A formatting element is held twice.
                _ if self.held > 2 * MAX_DEPTH + TAGS_PER_COUNT => {
                    return ControlFlow::Break(Overrun::Depth);
                }
                Some(steps_left) => self.steps_left = steps_left,
                None => return ControlFlow::Break(Overrun::Work),
            }
        }
        let result = self.builder.process_token(token, 0);
        match &self.builder.sink {
            sink if sink.nodes.borrow().len() > MAX_NODES => ControlFlow::Break(Overrun::Nodes),
            sink if sink.built_bytes.get() > self.max_built_bytes => {
                ControlFlow::Break(Overrun::Work)
            }
            _ => ControlFlow::Continue(result),
        }
    }

    fn is_in_foreign_element(&self) -> bool {
        self.builder
            .adjusted_current_node_present_but_not_in_html_namespace()
    }
}

struct Sink {
    nodes: RefCell<Vec<Node>>,
    /// About how long the elements would be if they were written out.
    built_bytes: Cell<usize>,
}

impl Sink {
    fn new(html: &str) -> Self {
        let sink = Self {
            nodes: RefCell::new(Vec::with_capacity(8 + html.len().min(64 << 10) / 32)),
            built_bytes: Cell::new(0),
        };
        sink.add(Content::Other);
        sink
    }

    fn add(&self, content: Content) -> Id {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(Node {
            content,
            parent: 0,
            first_child: 0,
            last_child: 0,
            previous: 0,
            next: 0,
        });
        nodes.len() as Id - 1
    }

    /// Puts `child` in `parent`, before `next` or else last.
    fn insert(&self, parent: Id, next: Id, child: NodeOrText<Id>) {
        let id = match child {
            NodeOrText::AppendNode(id) => {
                self.remove_from_parent(&id);
                id
            }
            NodeOrText::AppendText(text) => self.add(Content::Text(text)),
        };
        let nodes = &mut *self.nodes.borrow_mut();
        let link = if next == 0 {
            &mut nodes[parent as usize].last_child
        } else {
            &mut nodes[next as usize].previous
        };
        let previous = std::mem::replace(link, id);
        *if previous == 0 {
            &mut nodes[parent as usize].first_child
        } else {
            &mut nodes[previous as usize].next
        } = id;
        let node = &mut nodes[id as usize];
        (node.parent, node.previous, node.next) = (parent, previous, next);
    }

    fn parent(&self, id: Id) -> Id {
        self.nodes.borrow()[id as usize].parent
    }
}

impl TreeSink for Sink {
    type Handle = Id;
    type Output = ();
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) {}

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> Id {
        0
    }

    fn elem_name<'a>(&'a self, target: &'a Id) -> Ref<'a, QualName> {
        Ref::map(self.nodes.borrow(), |nodes| {
            match &nodes[*target as usize].content {
                Content::Element(element) => &element.name,
                _ => unreachable!("the tree builder asks only about elements"),
            }
        })
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> Id {
        let bytes: usize = attributes
            .iter()
            .map(|attribute| 8 + attribute.value.len())
            .sum();
        self.built_bytes.set(self.built_bytes.get() + 12 + bytes);
        self.add(Content::Element(Element { name, attributes }))
    }

    fn create_comment(&self, _: StrTendril) -> Id {
        self.add(Content::Other)
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Id {
        self.add(Content::Other)
    }

    fn append(&self, parent: &Id, child: NodeOrText<Id>) {
        self.insert(*parent, 0, child);
    }

    fn append_based_on_parent_node(&self, element: &Id, previous: &Id, child: NodeOrText<Id>) {
        if self.parent(*element) == 0 {
            self.append(previous, child)
        } else {
            self.append_before_sibling(element, child)
        }
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    /// A template's content stays in it, for whoever walks the tree to pass over.
    fn get_template_contents(&self, target: &Id) -> Id {
        *target
    }

    fn same_node(&self, one: &Id, other: &Id) -> bool {
        one == other
    }

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn append_before_sibling(&self, sibling: &Id, child: NodeOrText<Id>) {
        self.insert(self.parent(*sibling), *sibling, child);
    }

    /// This is a second `<html>` or `<body>`. Its attributes count only if the first had none.
    fn add_attrs_if_missing(&self, target: &Id, attributes: Vec<Attribute>) {
        match &mut self.nodes.borrow_mut()[*target as usize].content {
            Content::Element(element) if element.attributes.is_empty() => {
                element.attributes = attributes
            }
            _ => {}
        }
    }

    fn remove_from_parent(&self, target: &Id) {
        let nodes = &mut *self.nodes.borrow_mut();
        let Node {
            parent,
            previous,
            next,
            ..
        } = nodes[*target as usize];
        if parent != 0 {
            *if previous == 0 {
                &mut nodes[parent as usize].first_child
            } else {
                &mut nodes[previous as usize].next
            } = next;
            *if next == 0 {
                &mut nodes[parent as usize].last_child
            } else {
                &mut nodes[next as usize].previous
            } = previous;
            nodes[*target as usize].parent = 0;
        }
    }

    fn reparent_children(&self, node: &Id, new_parent: &Id) {
        let first_child =
            || Some(self.nodes.borrow()[*node as usize].first_child).filter(|id| *id != 0);
        while let Some(child) = first_child() {
            self.built_bytes.set(self.built_bytes.get() + 1);
            self.append(new_parent, NodeOrText::AppendNode(child));
        }
    }
}
