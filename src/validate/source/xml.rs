//! The XML events, and a borrowed view of the parser's tree.

use std::sync::Arc;

use crate::Options;
use crate::input::{Interrupt, Step};
use crate::model::NodeKind;
use crate::model::namespace::{NamespaceId, split_name};
use crate::records::FeedGrammar;
use crate::xml::{self, Document, RecordEnd, Unit, WhitespaceMode};

pub enum XmlEvent<'a> {
    /// The XML declaration, as it is written between `<?xml` and `?>`.
    Declaration(&'a str),
    /// The start tag of a root, channel or other container, whose children follow as events.
    Start(Element<'a>),
    /// The end of the innermost container.
    End,
    /// A complete item or entry.
    Item(Element<'a>),
    /// Any other child of a container: an element or a text run.
    Field(Element<'a>),
    EndOfInput,
}

pub struct XmlSource(Document);

impl XmlSource {
    pub fn new(options: &Options) -> Self {
        Self(Document::new(
            Arc::new(FeedGrammar::default()),
            options,
            WhitespaceMode::DropIgnorable,
        ))
    }

    pub fn read_step(
        &mut self,
        step: &mut Step<'_>,
        mut emit: impl FnMut(XmlEvent<'_>),
    ) -> Result<usize, Interrupt> {
        let (unit, length) = self.0.read_unit(step)?;
        let tree = self.0.get_tree(step.text());
        match unit {
            Unit::Skipped if step.view().to_text_offset(0) == 0 => {
                let text = step.text()[..length].trim_ascii_end();
                if let Some(declaration) = text.strip_circumfix("<?xml", "?>") {
                    emit(XmlEvent::Declaration(declaration));
                }
            }
            Unit::ContainerStart => emit(XmlEvent::Start(Element(tree.first_element()))),
            Unit::ContainerEnd if self.0.is_done() => emit(XmlEvent::EndOfInput),
            Unit::ContainerEnd => emit(XmlEvent::End),
            Unit::Record(RecordEnd::Truncated) => {}
            Unit::Record(_) => emit(XmlEvent::Item(Element(tree.first_element()))),
            Unit::Fields => tree
                .top_level()
                .for_each(|field| emit(XmlEvent::Field(Element(field)))),
            Unit::Skipped | Unit::Prolog | Unit::RootEnd | Unit::BeforeRecords => {}
        }
        Ok(length)
    }

    pub fn is_before_root(&self) -> bool {
        self.0.is_before_root()
    }

    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }
}

/// An element, or a text run beside elements.
#[derive(Clone, Copy)]
pub struct Element<'a>(xml::Element<'a>);

/// An attribute other than a namespace declaration.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    /// The qualified name.
    pub name: &'a str,
    pub local_name: &'a str,
    /// `None` for an unknown namespace.
    pub namespace: Option<NamespaceId>,
    pub value: &'a str,
}

impl<'a> Element<'a> {
    pub fn is_text_run(self) -> bool {
        self.0.node().kind() == NodeKind::Text
    }

    /// The qualified name.
    pub fn name(self) -> &'a str {
        self.0.name()
    }

    #[inline]
    pub fn local_name(self) -> &'a str {
        if self.0.node().has_prefix() {
            self.0.local_name()
        } else {
            self.name()
        }
    }

    /// `None` for an unknown namespace.
    pub fn namespace(self) -> Option<NamespaceId> {
        self.0.node().namespace()
    }

    pub fn namespace_uri(self) -> &'a str {
        self.0.tree().get_uri(self.0.node())
    }

    /// The index of the start tag, or of a text run's first character that is not whitespace.
    #[inline]
    pub fn index(self) -> usize {
        if self.is_text_run() {
            self.0.find_text_start()
        } else {
            self.0.source_index()
        }
    }

    /// The decoded, untrimmed text. It is empty if the element has child elements.
    #[inline]
    pub fn text(self) -> &'a str {
        self.0.text()
    }

    pub fn has_child_elements(self) -> bool {
        self.0.node().has_children()
    }

    #[inline]
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let tree = self.0.tree();
        self.0.attributes().iter().map(|node| {
            let name = tree.get_name(node);
            Attribute {
                name,
                local_name: split_name(name).1,
                namespace: node.namespace(),
                value: tree.get_value(node),
            }
        })
    }

    /// The child elements, and the text runs beside them.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.0.children().map(Self)
    }

    /// The descendant elements, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let tree = self.0.tree();
        let nodes = self.0.descendants().iter().filter(|node| node.is_element());
        nodes.map(move |node| Self(tree.get_element(tree.get_index(node))))
    }

    /// Returns the value of the attribute whose qualified name is exactly `name`.
    #[inline]
    pub fn find_attribute(self, name: &str) -> Option<&'a str> {
        let attribute = self.attributes().find(|own| own.name == name)?;
        Some(attribute.value)
    }

    #[inline]
    pub fn is(self, namespace: NamespaceId, local_name: &str) -> bool {
        self.namespace() == Some(namespace)
            && !self.is_text_run()
            && self.local_name() == local_name
    }

    pub fn find_child(self, namespace: NamespaceId, local_name: &str) -> Option<Self> {
        self.children()
            .find(|child| child.is(namespace, local_name))
    }
}
