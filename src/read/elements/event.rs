//! Element events, which borrow from the reader.

use std::fmt;

use crate::input::Input;
use crate::model::namespace::split_name;
use crate::model::{Attribute, NodeKind, Position, TreeNode, Warning};
use crate::xml::{Document, Tree};

/// One event, with the elements that are open at it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An element begins. It is the last on the path.
    Start(Element<'a>, Path<'a>),
    /// An element ends. It is still the last on the path.
    End(Path<'a>),
    /// Decoded character data. An element's text may come in several events.
    Text(&'a str, Path<'a>),
    /// A repair.
    Warning(Warning),
}

/// A start tag.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    document: &'a Document,
    input: &'a Input<'a>,
    index: usize,
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Element")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}

impl<'a> Element<'a> {
    #[inline]
    pub(super) fn new(document: &'a Document, input: &'a Input<'a>, index: usize) -> Self {
        Self {
            document,
            input,
            index,
        }
    }

    /// The line and the byte offset of the start tag.
    ///
    /// ```
    /// use feedpull::elements::{Event, Reader};
    ///
    /// let mut reader = Reader::new(&b"<rss>\n<channel/></rss>"[..]);
    /// let mut lines = Vec::new();
    /// while let Some(event) = reader.next_event()? {
    ///     if let Event::Start(element, _) = event {
    ///         lines.push(element.position().line);
    ///     }
    /// }
    /// assert_eq!(lines, [1, 2]);
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    pub fn position(self) -> Position {
        self.input
            .locate(self.get_node().name().start().saturating_sub(1))
    }

    /// The name as written, with its prefix.
    pub fn name(self) -> &'a str {
        self.get_tree().get_name(self.get_node())
    }

    /// The name without its prefix.
    pub fn local_name(self) -> &'a str {
        split_name(self.name()).1
    }

    /// The namespace URI, or `""`. Those in [`ns`](crate::ns) come in their standard spelling.
    pub fn namespace(self) -> &'a str {
        self.get_tree().get_uri(self.get_node())
    }

    /// The attributes, in order.
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let tree = self.get_tree();
        let nodes = tree.nodes()[self.index + 1..]
            .iter()
            .take_while(|node| node.kind() == NodeKind::Attribute);
        nodes.map(move |node| Attribute {
            namespace: tree.get_uri(node),
            name: tree.get_name(node),
            value: tree.get_value(node),
        })
    }

    /// The value of the attribute with this name as written, in any letter case.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.attributes()
            .find(|attribute| attribute.name.eq_ignore_ascii_case(name))
            .map(|attribute| attribute.value)
    }

    #[inline]
    fn get_tree(self) -> Tree<'a> {
        self.document.get_tree(self.input.step_text())
    }

    #[inline]
    fn get_node(self) -> &'a TreeNode {
        &self.get_tree().nodes()[self.index]
    }
}

/// The tag stack: the names of the open elements as written, root first. It is shown as `rss/channel/item`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path<'a> {
    joined: &'a str,
    depth: usize,
}

impl<'a> Path<'a> {
    #[inline]
    pub(super) fn new(joined: &'a str, depth: usize) -> Self {
        Self { joined, depth }
    }

    /// How many elements are open. It is 1 at the root.
    pub fn depth(self) -> usize {
        self.depth
    }

    /// The name of the innermost element.
    pub fn name(self) -> &'a str {
        self.names().next_back().unwrap_or("")
    }

    /// The names, root first.
    pub fn names(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.joined.split_terminator('/')
    }

    /// The names joined by `/`.
    pub fn as_str(self) -> &'a str {
        self.joined
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.joined)
    }
}
