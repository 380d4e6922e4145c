//! Adapts the extensions of an RDF feed to formats that are plain XML.

use super::stored_element::{Patch, get_attribute_nodes};
use crate::model::namespace::{NamespaceId, same_uri, split_name};
use crate::model::{Extension, FieldSet};

const TRACKBACK: &str = "http://madskills.com/public/xml/rss/module/trackback/";

/// The elements that their modules define only for RSS 1.0.
const RDF_ONLY_ELEMENTS: &[(&str, &str)] = &[
    ("http://purl.org/rss/1.0/modules/link/", "permalink"),
    ("http://purl.org/rss/1.0/modules/taxonomy/", "topic"),
    ("http://purl.org/rss/1.0/modules/threading/", "children"),
    ("http://purl.org/rss/1.0/modules/wiki/", "interwiki"),
    ("http://www.usemod.com/cgi-bin/mb.pl?ModWiki", "interwiki"),
    ("http://www.w3.org/2000/01/rdf-schema#", "comment"),
    ("http://www.w3.org/2000/01/rdf-schema#", "label"),
];

/// Returns the change that makes `element` valid outside RDF, if it needs one. `fields` are those that it can fill.
pub fn adapt_element(element: Extension<'_>, fields: FieldSet) -> Option<Patch> {
    let is_dublin_core = matches!(
        element.node().namespace,
        Some(NamespaceId::Dc | NamespaceId::DcTerms)
    );
    let is_unknown = element.node().namespace.is_none();
    if !is_unknown && !is_dublin_core || is_dublin_core && element.node().descendant_count == 0 {
        return None;
    }
    let is_rdf_only = is_unknown
        && RDF_ONLY_ELEMENTS
            .iter()
            .any(|(uri, name)| element.name() == *name && same_uri(element.namespace(), uri));
    let has_children = element.children().next().is_some();
    if is_rdf_only || is_dublin_core && has_children {
        return Some(Patch {
            is_foreign: true,
            ..Patch::default()
        });
    }
    // Outside RDF, these modules put a URL in the element's text.
    let has_text_form = is_dublin_core || same_uri(element.namespace(), TRACKBACK);
    let resource = get_attribute_nodes(element).find(|node| {
        node.namespace == Some(NamespaceId::Rdf) && split_name(node.name).1 == "resource"
    })?;
    if has_text_form && fields != FieldSet::EMPTY {
        return Some(Patch {
            is_foreign: true,
            ..Patch::default()
        });
    }
    (has_text_form && !has_children && element.text().is_empty()).then(|| Patch {
        text: Some(resource.value.to_owned()),
        attributes: vec![("resource", None)],
        ..Patch::default()
    })
}
