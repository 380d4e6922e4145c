//! An element around items that is no part of any feed format, such as `<section>`.

use crate::model::{Extensions, NodeKind, Origin};
use crate::xml::Element;

pub struct Wrapper {
    namespace_uri: String,
    qualified_name: String,
    /// How many containers are open inside it, with itself.
    depth: usize,
}

impl Wrapper {
    pub fn new(element: Element<'_>, depth: usize) -> Self {
        Self {
            namespace_uri: element.tree().get_uri(element.node()).to_owned(),
            qualified_name: element.name().to_owned(),
            depth,
        }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Appends its `children` to the channel's `extensions`. One that repeats a field of the channel,
    /// such as a section's `<title>`, stays inside a copy of the wrapper.
    pub fn append_children(&self, children: &Extensions, extensions: &mut Extensions) {
        for child in children {
            if child.origin() != Origin::Unread {
                extensions.push_copy(child);
                continue;
            }
            let index = extensions.store_mut().push_node(
                NodeKind::Element,
                &self.namespace_uri,
                &self.qualified_name,
                "",
            );
            extensions.push_copy(child);
            let store = extensions.store_mut();
            store.nodes_mut()[index + 1].set_origin(Origin::Extension);
            store.close_element(index);
        }
    }
}
