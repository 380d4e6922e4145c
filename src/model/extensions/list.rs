//! The public list of a record's extension elements.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::element::{Children, Extension};
use super::store::NodeStore;
use crate::model::field_set::FieldSet;
use crate::model::namespace::{NamespaceId, split_name};
use crate::model::tree_node::NodeKind;

/// The elements of a channel or item that have no field of their own, nested and in order.
///
/// Dublin Core, iTunes and Media RSS elements are here too, even where they also filled a field. So is a
/// core element that holds more than its field can; [`Extension::origin`] tells those apart.
///
/// ```
/// let feed = feedpull::parse(
///     r#"<rss xmlns:shop="https://example.org/shop"><channel>
///          <item><shop:price currency="EUR">12.50</shop:price></item>
///        </channel></rss>"#,
/// )?;
/// let price = feed.items[0].extensions.get("https://example.org/shop", "price").unwrap();
/// assert_eq!((price.text(), price.attribute("currency")), ("12.50", Some("EUR")));
/// # Ok::<(), feedpull::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Extensions {
    store: NodeStore,
}

impl Extensions {
    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.store.nodes().is_empty()
    }

    /// The top-level elements, in order.
    pub fn iter(&self) -> Children<'_> {
        Children::new(&self.store, 0..self.store.nodes().len())
    }

    /// The first top-level element with this namespace URI and local name. Use `""` for no namespace.
    pub fn get(&self, namespace: &str, name: &str) -> Option<Extension<'_>> {
        self.iter().named(namespace, name).next()
    }

    /// Every top-level element with this namespace URI and local name.
    pub fn get_all<'a, 'q>(
        &'a self,
        namespace: &'q str,
        name: &'q str,
    ) -> impl Iterator<Item = Extension<'a>> + use<'a, 'q> {
        self.iter().named(namespace, name)
    }

    /// The text of the first such element, unless it is empty.
    pub fn text(&self, namespace: &str, name: &str) -> Option<&str> {
        self.get(namespace, name)
            .map(|element| element.text())
            .filter(|text| !text.is_empty())
    }

    /// Adds an element that holds text. `name` may have a prefix, which the writer will use.
    pub fn push(&mut self, namespace: &str, name: &str, attributes: &[(&str, &str)], text: &str) {
        let element = self.push_start_tag(namespace, name, attributes, text);
        self.store.close_element(element);
    }

    /// Adds an element that holds the elements `children` adds.
    ///
    /// ```
    /// use feedpull::{Extensions, ns};
    /// let mut extensions = Extensions::default();
    /// extensions.push_nested(ns::ITUNES, "owner", &[], |owner| owner.push(ns::ITUNES, "name", &[], "Harbour Radio"));
    /// let owner = extensions.get(ns::ITUNES, "owner").unwrap();
    /// assert_eq!(owner.child(ns::ITUNES, "name").unwrap().text(), "Harbour Radio");
    /// ```
    pub fn push_nested(
        &mut self,
        namespace: &str,
        name: &str,
        attributes: &[(&str, &str)],
        children: impl FnOnce(&mut Self),
    ) {
        let mut child_elements = Self::default();
        children(&mut child_elements);
        let element = self.push_start_tag(namespace, name, attributes, "");
        child_elements
            .iter()
            .for_each(|child| self.push_copy(child));
        self.store.close_element(element);
    }

    /// Adds a copy of `element` and everything in it.
    pub fn push_copy(&mut self, element: Extension<'_>) {
        self.store
            .append_copy(element.store(), element.node_range());
    }

    /// Keeps the top-level elements for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(Extension<'_>) -> bool) {
        let original = std::mem::take(self);
        for element in original.iter().filter(|element| keep(*element)) {
            self.push_copy(element);
        }
    }

    fn push_start_tag(
        &mut self,
        namespace: &str,
        name: &str,
        attributes: &[(&str, &str)],
        text: &str,
    ) -> usize {
        let find_usual_uri =
            |name| NamespaceId::from_usual_prefix(split_name(name).0).map_or("", NamespaceId::uri);
        let uri = if namespace.is_empty() {
            find_usual_uri(name)
        } else {
            namespace
        };
        let index = self.store.push_node(NodeKind::Element, uri, name, text);
        self.set_supplied_fields(index, FieldSet::ADDED);
        for (name, value) in attributes {
            self.store
                .push_node(NodeKind::Attribute, find_usual_uri(name), name, value);
        }
        index
    }

    /// Records that the element at `index` supplied `fields`.
    pub(crate) fn set_supplied_fields(&mut self, index: usize, fields: FieldSet) {
        self.store.nodes_mut()[index].set_supplied_fields(fields);
    }

    #[inline]
    pub(crate) fn store(&self) -> &NodeStore {
        &self.store
    }

    #[inline]
    pub(crate) fn store_mut(&mut self) -> &mut NodeStore {
        &mut self.store
    }
}

impl<'a> IntoIterator for &'a Extensions {
    type Item = Extension<'a>;
    type IntoIter = Children<'a>;

    fn into_iter(self) -> Children<'a> {
        self.iter()
    }
}

/// Prefixes do not count.
impl PartialEq for Extensions {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl Eq for Extensions {}

impl Hash for Extensions {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().for_each(|element| element.hash(state));
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}
