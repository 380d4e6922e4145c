//! The fast path for a stored element whose names are all written as they are stored, as nearly all are.

use super::escape::{self, EscapeContext};
use super::prefixes::Namespace;
use super::stored_element::Output;
use crate::model::namespace::NamespaceId;
use crate::model::{Extension, Node, NodeKind};

const MAX_DEPTH: usize = 8;

impl Output<'_> {
    /// Writes `element` and returns true, or else writes nothing.
    #[inline]
    pub(super) fn write_verbatim(&mut self, element: Extension<'_>) -> bool {
        let start = self.text.len();
        let node = element.node();
        let result = if node.descendant_count == 0 {
            self.write_verbatim_leaf(&node)
        } else {
            self.write_verbatim_tree(element)
        };
        match result {
            Some(()) => self.text.push('\n'),
            None => self.text.truncate(start),
        }
        result.is_some()
    }

    #[inline(always)]
    fn write_verbatim_leaf(&mut self, node: &Node<'_>) -> Option<()> {
        let name_index = self.write_verbatim_name('<', node)?;
        self.finish_verbatim_leaf(name_index, node.value);
        Some(())
    }

    #[inline(never)]
    fn write_verbatim_tree(&mut self, element: Extension<'_>) -> Option<()> {
        // For each open element: its name's index, and the offset of its last node.
        let mut open = [(0, 0); MAX_DEPTH];
        let mut depth = 0;
        // The text of the element whose start tag is open, and a bit for the name of each of its attributes.
        let mut pending_text: Option<&str> = None;
        let mut attribute_names = 0u128;
        for (offset, node) in element.nodes().enumerate() {
            if node.kind == NodeKind::Attribute {
                let name_bit = 1 << self.write_verbatim_name(' ', &node)?;
                // The text of an element of type XHTML must stay out of CDATA sections.
                let may_be_xhtml = depth == 1
                    && node.name.eq_ignore_ascii_case("type")
                    && pending_text?.as_bytes().contains(&b'<');
                if attribute_names & name_bit != 0 || may_be_xhtml {
                    return None;
                }
                attribute_names |= name_bit;
                self.text.push_str("=\"");
                escape::append(self.text, node.value, EscapeContext::Attribute);
                self.text.push('"');
            } else {
                if let Some(text) = pending_text.take() {
                    self.text.push('>');
                    escape::append(self.text, text, EscapeContext::Content);
                }
                if node.kind == NodeKind::Text {
                    self.write_text_node(node.value);
                } else {
                    *open.get_mut(depth)? = (
                        self.write_verbatim_name('<', &node)?,
                        offset + node.descendant_count,
                    );
                    depth += 1;
                    pending_text = Some(node.value);
                    attribute_names = 0;
                }
            }
            while depth > 0 && open[depth - 1].1 == offset {
                depth -= 1;
                match pending_text.take() {
                    Some(text) => self.finish_verbatim_leaf(open[depth].0, text),
                    None => self.prefixes.names.push_end_tag(self.text, open[depth].0),
                }
            }
        }
        Some(())
    }

    /// Writes `lead` and the name of `node`, if that is verbatim, and returns the name's index in the cache.
    #[inline(always)]
    fn write_verbatim_name(&mut self, lead: char, node: &Node<'_>) -> Option<usize> {
        let index = self.prefixes.names.find_or_insert(node)?;
        let is_verbatim = match self.prefixes.names.get_entry(index).is_verbatim {
            Some(is_verbatim) => is_verbatim,
            None => self.check_verbatim(index, *node),
        };
        self.text.push(lead);
        self.prefixes.names.push_name(self.text, index);
        is_verbatim.then_some(index)
    }

    /// Writes the name by the general path, compares the result, and caches the answer.
    #[cold]
    fn check_verbatim(&mut self, index: usize, node: Node<'_>) -> bool {
        let start = self.text.len();
        let is_verbatim = if node.kind == NodeKind::Attribute {
            self.write_attributes(std::iter::once(Node { value: "", ..node }));
            // Two prefixes for one namespace could give an element the same attribute twice.
            let is_unambiguous = node.namespace == Some(NamespaceId::None)
                && !node.name.contains(':')
                || self.prefixes.is_bound_once(Namespace::from_node(node));
            is_unambiguous && self.text[start..].strip_circumfix(' ', "=\"\"") == Some(node.name)
        } else {
            self.write_name(
                Namespace::from_node(node),
                node.name,
                &mut Namespace::from_id(self.dialect),
            );
            self.text[start + 1..] == *node.name
        };
        self.text.truncate(start);
        self.prefixes.names.get_entry(index).is_verbatim = Some(is_verbatim);
        is_verbatim
    }

    #[inline(always)]
    fn finish_verbatim_leaf(&mut self, name_index: usize, text: &str) {
        if text.is_empty() {
            return self.text.push_str("/>");
        }
        self.text.push('>');
        escape::append(self.text, text, EscapeContext::Content);
        self.prefixes.names.push_end_tag(self.text, name_index);
    }
}

#[test]
fn the_fast_path_writes_what_the_general_path_does() {
    use super::prefixes::Prefixes;
    use super::stored_element::Patches;

    let directory = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata");
    let paths = ["feeds", "exports", "findings"]
        .into_iter()
        .flat_map(|name| std::fs::read_dir(directory.join(name)).unwrap());
    let mut verbatim_count = 0;
    for feed in
        paths.filter_map(|entry| crate::parse(std::fs::read(entry.unwrap().path()).unwrap()).ok())
    {
        for dialect in [NamespaceId::None, NamespaceId::Atom] {
            let prefixes = &mut Prefixes::new(&[], &feed.channel);
            for element in feed
                .items
                .iter()
                .flat_map(|item| &item.extensions)
                .chain(&feed.channel.extensions)
            {
                let mut expected = String::new();
                let mut actual = String::new();
                Output {
                    text: &mut expected,
                    prefixes,
                    dialect,
                }
                .write_tree(element, &Patches::new());
                let is_written = Output {
                    text: &mut actual,
                    prefixes,
                    dialect,
                }
                .write_verbatim(element);
                assert_eq!(actual, if is_written { &*expected } else { "" });
                verbatim_count += usize::from(is_written);
            }
        }
    }
    assert!(verbatim_count > 100);
}
