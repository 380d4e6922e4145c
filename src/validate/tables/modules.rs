//! The small namespaces.

use super::prelude::*;
use crate::validate::value::number;

#[rustfmt::skip]
pub const CONTENT: Table = Table::new(NamespaceId::Content, "content:", &[
    define_element(RECORDS, "encoded", Optional, Text(RssHtml)),
    define_element(RECORDS, "items", Optional, Any),
]);

/// Dublin Core makes each element optional and repeatable, and its value may be an RDF description.
const fn define_term(name: &'static str) -> ElementDef {
    define_element(ANYWHERE, name, Repeated, Any)
}

const fn define_date(name: &'static str) -> ElementDef {
    define_element(ANYWHERE, name, Repeated, Text(W3cDate))
}

#[rustfmt::skip]
pub const DUBLIN_CORE: Table = Table::new(NamespaceId::Dc, "dc:", &[
    define_date("date"),
    define_element(ANYWHERE, "language", Repeated, Text(Language)),
    define_term("contributor"), define_term("coverage"), define_term("creator"), define_term("description"),
    define_term("format"), define_term("identifier"), define_term("publisher"), define_term("relation"),
    define_term("rights"), define_term("source"), define_term("subject"), define_term("title"), define_term("type"),
]);

/// Only the terms that are a single date have a syntax to check.
#[rustfmt::skip]
pub const DC_TERMS: Table = Table {
    coverage: Coverage::Partial,
    ..Table::new(NamespaceId::DcTerms, "dcterms:", &[
        define_date("created"), define_date("issued"), define_date("modified"),
        define_date("dateAccepted"), define_date("dateCopyrighted"), define_date("dateSubmitted"),
    ])
};

#[rustfmt::skip]
pub const PODLOVE: Table = Table::new(NamespaceId::Podlove, "psc:", &[
    define_element(ITEMS, "chapters", Optional, Children(CHAPTERS)).with_attributes(&[allow_attribute("version", AnyText)]),
    define_element(CHAPTERS, "chapter", Repeated, Empty).with_attributes(&[
        require_attribute("start", Custom(check_chapter_start)),
        require_attribute("title", PlainText),
        allow_attribute("href", Iri),
        allow_attribute("image", Iri),
    ]),
]);

#[rustfmt::skip]
pub const SLASH: Table = Table::new(NamespaceId::Slash, "slash:", &[
    define_element(ITEMS, "section", Optional, Text(AnyText)),
    define_element(ITEMS, "department", Optional, Text(AnyText)),
    define_element(ITEMS, "comments", Optional, Text(NonNegativeInteger)),
    define_element(ITEMS, "hit_parade", Optional, Text(Custom(check_integer_list))),
]);

#[rustfmt::skip]
pub const SYNDICATION: Table = Table::new(NamespaceId::Syndication, "sy:", &[
    define_element(CHANNELS, "updatePeriod", Optional, Text(OneOf(&["hourly", "daily", "weekly", "monthly", "yearly"]))),
    define_element(CHANNELS, "updateFrequency", Optional, Text(PositiveInteger)),
    define_element(CHANNELS, "updateBase", Optional, Text(W3cDate)),
]);

/// RFC 4685.
#[rustfmt::skip]
pub const THREADING: Table = Table {
    attributes: &[
        allow_attribute("count", NonNegativeInteger).in_namespace(NamespaceId::Threading),
        allow_attribute("updated", AtomDate).in_namespace(NamespaceId::Threading),
    ],
    ..Table::new(NamespaceId::Threading, "thr:", &[
        define_element(RECORDS, "total", Optional, Text(NonNegativeInteger)),
        define_element(RECORDS, "in-reply-to", Repeated, Any).with_attributes(&[
            require_attribute("ref", Iri),
            allow_attribute("href", IriReference),
            allow_attribute("source", IriReference),
            allow_attribute("type", MediaType),
        ]),
    ])
};

#[rustfmt::skip]
pub const WFW: Table = Table {
    coverage: Coverage::Partial,
    ..Table::new(NamespaceId::Wfw, "wfw:", &[
        define_element(ITEMS, "comment", Optional, Text(Url)),
        define_element(ITEMS, "commentRss", Optional, Text(Url)),
    ])
};

/// A channel may have a `meta` element for search engines.
#[rustfmt::skip]
pub const XHTML: Table = Table {
    coverage: Coverage::Partial,
    ..Table::new(NamespaceId::Xhtml, "xhtml:", &[
        define_element(RECORDS, "meta", Repeated, Empty)
            .with_attributes(&[require_attribute("name", RequiredText), require_attribute("content", AnyText)]),
    ])
};

pub const XML: Table = Table {
    attributes: &[
        allow_attribute("base", IriReference).in_namespace(NamespaceId::Xml),
        allow_attribute("lang", Custom(check_xml_lang)).in_namespace(NamespaceId::Xml),
        allow_attribute("space", OneOf(&["default", "preserve"])).in_namespace(NamespaceId::Xml),
        allow_attribute("id", RequiredText).in_namespace(NamespaceId::Xml),
    ],
    ..Table::new(NamespaceId::Xml, "xml:", &[])
};

/// XML 1.0, 2.12: the empty string means that the language is unknown.
fn check_xml_lang(text: &str) -> Verdict {
    if text.is_empty() {
        Ok(())
    } else {
        Language.check(text)
    }
}

fn check_chapter_start(text: &str) -> Verdict {
    require(
        number::count_clock_fields(text).is_some(),
        Rule::InvalidValue,
        "seconds, MM:SS or HH:MM:SS, with an optional fraction",
    )
}

fn check_integer_list(text: &str) -> Verdict {
    require(
        text.split(',')
            .all(|part| number::is_digits(part.trim_ascii())),
        Rule::InvalidNumber,
        "integers separated by commas",
    )
}
