//! RSS 1.0 and RSS 0.90, and the RDF elements around them.

use super::prelude::*;

const ABOUT: &[AttributeDef] = &[require_attribute("about", Iri).in_namespace(NamespaceId::Rdf)];
const RESOURCE: &[AttributeDef] =
    &[require_attribute("resource", IriReference).in_namespace(NamespaceId::Rdf)];

#[rustfmt::skip]
const RDF_ELEMENTS: &[ElementDef] = &[
    define_element(DOCUMENT, "RDF", Optional, Children(RDF_ROOT)),
    define_element(RDF_ITEMS, "Seq", Recommended, Children(RDF_SEQUENCE)),
    // The example in the RSS 1.0 specification has `resource` without a prefix.
    define_element(RDF_SEQUENCE, "li", Repeated, Any).with_attributes(&[allow_attribute("resource", IriReference)]),
];

const fn allow_rdf_attribute(name: &'static str, value_type: ValueType) -> AttributeDef {
    allow_attribute(name, value_type).in_namespace(NamespaceId::Rdf)
}

pub const RDF: Table = Table {
    coverage: Coverage::Partial,
    attributes: &[
        allow_rdf_attribute("about", IriReference),
        allow_rdf_attribute("resource", IriReference),
        allow_rdf_attribute("type", IriReference),
        allow_rdf_attribute("datatype", IriReference),
        allow_rdf_attribute("parseType", AnyText),
        allow_rdf_attribute("ID", AnyText),
        allow_rdf_attribute("nodeID", AnyText),
        allow_rdf_attribute("value", AnyText),
    ],
    constraints: &[
        expect_any(RDF_ROOT, &["channel"], Rule::MissingElement),
        expect_any(RDF_ROOT, &["item"], Rule::MissingRecommended),
    ],
    ..Table::new(NamespaceId::Rdf, "rdf:", RDF_ELEMENTS)
};

// The rows that both versions have.
const DESCRIBED: Parents = RDF_CHANNEL | RSS_090_CHANNEL | RDF_TEXT_INPUT;
const TITLED: Parents = DESCRIBED | RDF_ITEM | RDF_IMAGE;
const TITLE: ElementDef = define_element(TITLED, "title", Required, Text(NonEmptyText));
const LINK: ElementDef = define_element(TITLED, "link", Required, Text(Url));
const DESCRIPTION: ElementDef = define_element(DESCRIBED, "description", Required, Text(PlainText));
const IMAGE_URL: ElementDef = define_element(RDF_IMAGE, "url", Required, Text(Url));
const INPUT_NAME: ElementDef = define_element(RDF_TEXT_INPUT, "name", Required, Text(RequiredText));

#[rustfmt::skip]
pub const RSS_10: Table = Table::new(NamespaceId::Rss10, "", &[
    define_element(RDF_ROOT, "channel", Optional, Children(RDF_CHANNEL)).with_attributes(ABOUT),
    define_element(RDF_ROOT, "image", Optional, Children(RDF_IMAGE)).with_attributes(ABOUT),
    define_element(RDF_ROOT, "textinput", Optional, Children(RDF_TEXT_INPUT)).with_attributes(ABOUT),
    define_element(RDF_ROOT, "item", Repeated, Children(RDF_ITEM)).with_attributes(ABOUT).with_check(check_item_id),
    define_element(RDF_CHANNEL, "items", Required, Children(RDF_ITEMS)),
    define_element(RDF_CHANNEL, "image", Optional, Empty).with_attributes(RESOURCE),
    define_element(RDF_CHANNEL, "textinput", Optional, Empty).with_attributes(RESOURCE),
    TITLE, LINK, DESCRIPTION, IMAGE_URL, INPUT_NAME,
    define_element(RDF_ITEM, "description", Optional, Text(RssHtml)),
]);

#[rustfmt::skip]
pub const RSS_090: Table = Table::new(NamespaceId::Rss090, "", &[
    define_element(RDF_ROOT, "channel", Optional, Children(RSS_090_CHANNEL)),
    define_element(RDF_ROOT, "image", Optional, Children(RDF_IMAGE)),
    define_element(RDF_ROOT, "textinput", Optional, Children(RDF_TEXT_INPUT)),
    define_element(RDF_ROOT, "item", Repeated, Children(RDF_ITEM)),
    TITLE, LINK, DESCRIPTION, IMAGE_URL, INPUT_NAME,
]);

fn check_item_id(item: &Node<'_>, checker: &mut Checker) {
    for attribute in item.element.attributes() {
        if attribute.namespace == Some(NamespaceId::Rdf) && attribute.local_name == "about" {
            checker.check_unique_id(&item.location, "rdf:about", attribute.value);
        }
    }
}
