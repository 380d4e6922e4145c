//! RSS 2.0 with the RSS Best Practices Profile, and RSS 0.91 to 0.94, whose feeds are valid RSS 2.0.

use super::prelude::*;
use crate::validate::checker::compute_fingerprint;
use crate::validate::value::{iri, number};
use crate::value::Excerpt;

const VERSION: &[AttributeDef] = &[require_attribute(
    "version",
    OneOf(&["2.0", "0.91", "0.92", "0.93", "0.94"]),
)];

const CLOUD: &[AttributeDef] = &[
    require_attribute("domain", RequiredText),
    require_attribute("port", IntegerBetween(1, 65535)),
    require_attribute("path", RequiredText),
    require_attribute("registerProcedure", AnyText),
    require_attribute(
        "protocol",
        OneOfIgnoringCase(&["xml-rpc", "soap", "http-post"]),
    ),
];

pub const ENCLOSURE: &[AttributeDef] = &[
    require_attribute("url", HttpUrl),
    require_attribute("length", NonNegativeInteger),
    require_attribute("type", MediaType),
];

const DAYS: &[&str] = &[
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

#[rustfmt::skip]
const ELEMENTS: &[ElementDef] = &[
    define_element(DOCUMENT, "rss", Optional, Children(RSS_09X_ROOT)).with_selector("", is_version_09x).with_attributes(VERSION),
    define_element(DOCUMENT, "rss", Optional, Children(RSS_20_ROOT)).with_attributes(VERSION),
    define_element(RSS_20_ROOT, "channel", Required, Children(RSS_20_CHANNEL)),
    define_element(RSS_09X_ROOT, "channel", Required, Children(RSS_09X_CHANNEL)),

    define_element(RSS_CHANNELS, "title", Required, Text(NonEmptyText)).with_check(record_title),
    define_element(RSS_CHANNELS, "link", Required, Text(Url)).with_check(record_link),
    define_element(RSS_CHANNELS, "description", Required, Text(PlainText)),
    define_element(RSS_20_CHANNEL, "language", Optional, Text(Language)),
    // RSS 0.91 requires it, and 0.92 does not.
    define_element(RSS_09X_CHANNEL, "language", Recommended, Text(Language)),
    define_element(RSS_CHANNELS, "copyright", Optional, Text(PlainText)),
    define_element(RSS_CHANNELS, "managingEditor", Optional, Text(RssContact)),
    define_element(RSS_CHANNELS, "webMaster", Optional, Text(RssContact)),
    define_element(RSS_CHANNELS | RSS_ITEMS, "pubDate", Optional, Text(Rfc822Date)),
    define_element(RSS_CHANNELS, "lastBuildDate", Optional, Text(Rfc822Date)),
    define_element(RSS_CHANNELS | RSS_ITEMS, "category", Repeated, Text(NonEmptyText)).with_attributes(&[allow_attribute("domain", AnyText)]),
    define_element(RSS_CHANNELS, "generator", Optional, Text(PlainText)),
    define_element(RSS_CHANNELS, "docs", Optional, Text(Url)),
    define_element(RSS_CHANNELS, "cloud", Optional, Empty).with_attributes(CLOUD),
    define_element(RSS_CHANNELS, "ttl", Optional, Text(PositiveInteger)),
    define_element(RSS_CHANNELS, "image", Optional, Children(RSS_IMAGE)).with_check(check_image_matches_channel),
    define_element(RSS_CHANNELS, "rating", Optional, Text(AnyText)),
    define_element(RSS_CHANNELS, "textInput", Optional, Children(RSS_TEXT_INPUT)),
    // Netscape's RSS 0.91 spells it in lowercase.
    define_element(RSS_09X_CHANNEL, "textinput", Optional, Children(RSS_TEXT_INPUT)),
    define_element(RSS_CHANNELS, "skipHours", Optional, Children(SKIP_HOURS)),
    define_element(RSS_CHANNELS, "skipDays", Optional, Children(SKIP_DAYS)),
    define_element(RSS_20_CHANNEL, "item", Repeated, Children(RSS_20_ITEM)),
    define_element(RSS_09X_CHANNEL, "item", Repeated, Children(RSS_09X_ITEM)),

    define_element(RSS_IMAGE | RSS_TEXT_INPUT, "title", Required, Text(NonEmptyText)),
    define_element(RSS_IMAGE | RSS_TEXT_INPUT, "link", Required, Text(Url)),
    define_element(RSS_IMAGE, "url", Required, Text(Custom(check_image_url))),
    define_element(RSS_IMAGE, "description", Optional, Text(PlainText)),
    define_element(RSS_IMAGE, "width", Optional, Text(IntegerBetween(1, 144))),
    define_element(RSS_IMAGE, "height", Optional, Text(IntegerBetween(1, 400))),
    define_element(RSS_TEXT_INPUT, "description", Required, Text(PlainText)),
    define_element(RSS_TEXT_INPUT, "name", Required, Text(Custom(check_input_name))),
    define_element(SKIP_HOURS, "hour", AtLeastOnce, Text(Custom(check_hour))).with_unique_key("hour", compute_hour_key),
    define_element(SKIP_DAYS, "day", AtLeastOnce, Text(OneOf(DAYS))).with_unique_key("day", compute_text_key),

    define_element(RSS_ITEMS, "title", Optional, Text(NonEmptyText)),
    define_element(RSS_ITEMS, "link", Optional, Text(Url)),
    define_element(RSS_ITEMS, "description", Optional, Text(RssHtml)),
    define_element(RSS_ITEMS, "author", Optional, Text(RssContact)),
    define_element(RSS_ITEMS, "comments", Optional, Text(Url)),
    define_element(RSS_ITEMS, "enclosure", PreferablyOnce, Empty).with_attributes(ENCLOSURE),
    define_element(RSS_ITEMS, "guid", Optional, Text(AnyText)).with_attributes(&[allow_attribute("isPermaLink", BOOLEAN)]).with_check(check_guid),
    define_element(RSS_ITEMS, "source", Optional, Text(PlainText)).with_attributes(&[require_attribute("url", Url)]),
    define_element(RSS_09X_ITEM, "expirationDate", Optional, Text(Rfc822Date)),
];

pub const RSS: Table = Table {
    constraints: &[
        expect_any(RSS_ITEMS, &["title", "description"], Rule::MissingElement),
        expect_any(RSS_20_ITEM, &["guid"], Rule::MissingGuid),
        expect_any(
            RSS_20_CHANNEL,
            &["atom:link rel=\"self\""],
            Rule::MissingSelfLink,
        ),
        recommend_with(RSS_ITEMS, &["content:encoded", "description"]),
        discourage_pair(RSS_ITEMS, &["author", "dc:creator"]),
        discourage_pair(RSS_CHANNELS | RSS_ITEMS, &["pubDate", "dc:date"]),
        discourage_pair(RSS_CHANNELS, &["managingEditor", "dc:creator"]),
        discourage_pair(RSS_CHANNELS, &["webMaster", "dc:publisher"]),
        discourage_pair(RSS_CHANNELS, &["copyright", "dc:rights"]),
        discourage_pair(RSS_CHANNELS, &["language", "dc:language"]),
        discourage_pair(RSS_CHANNELS, &["lastBuildDate", "dcterms:modified"]),
    ],
    ..Table::new(NamespaceId::None, "", ELEMENTS)
};

fn is_version_09x(root: Element<'_>) -> bool {
    root.find_attribute("version")
        .is_some_and(|version| version.starts_with("0.9"))
}

fn check_guid(guid: &Node<'_>, checker: &mut Checker) {
    let id = guid.element.text().trim_ascii();
    if !guid.element.has_child_elements() {
        let value_type = match guid.element.find_attribute("isPermaLink") {
            None | Some("true") => Custom(check_permalink),
            Some(_) => {
                Custom(|text| require(!text.is_empty(), Rule::EmptyValue, "a unique string"))
            }
        };
        checker.check_text(guid, id, &value_type);
    }
    checker.check_unique_id(&guid.location, "guid", id);
}

fn check_permalink(text: &str) -> Verdict {
    require(
        text.split_once(':')
            .is_some_and(|(_, rest)| rest.starts_with("//")),
        Rule::InvalidUrl,
        "the URL of the item, or the attribute isPermaLink=\"false\"",
    )?;
    iri::check_url(text)
}

fn check_image_url(text: &str) -> Verdict {
    iri::check_url(text)?;
    require(
        iri::has_extension(text, &["gif", "jpeg", "jpg", "png"]),
        Rule::DiscouragedValue,
        "the URL of a GIF, JPEG or PNG file",
    )
}

fn check_input_name(text: &str) -> Verdict {
    require(
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || ":-._".contains(c)),
        Rule::InvalidValue,
        "a letter, followed by letters, digits, \":\", \"-\", \".\" or \"_\"",
    )
}

/// RSS 0.91 counts hours from 1 to 24, and RSS 2.0 from 0 to 23.
fn check_hour(text: &str) -> Verdict {
    require(text != "24", Rule::DiscouragedValue, "0 for midnight")?;
    IntegerBetween(0, 23).check(text)
}

fn compute_hour_key(hour: Element<'_>) -> u64 {
    match number::parse_digits(hour.text().trim_ascii()) {
        Some(24) => 0,
        Some(number) => number,
        None => compute_text_key(hour),
    }
}

fn compute_text_key(element: Element<'_>) -> u64 {
    compute_fingerprint(element.text().trim_ascii())
}

fn record_title(title: &Node<'_>, checker: &mut Checker) {
    checker.facts.channel_title = Some(compute_text_key(title.element));
}

fn record_link(link: &Node<'_>, checker: &mut Checker) {
    checker.facts.channel_link = Some(compute_text_key(link.element));
}

/// Compares the image's title and link with those of the channel, if those precede it.
fn check_image_matches_channel(image: &Node<'_>, checker: &mut Checker) {
    let facts = &checker.facts;
    for (name, channel_key) in [("title", facts.channel_title), ("link", facts.channel_link)] {
        if let Some(child) = image.element.find_child(NamespaceId::None, name)
            && channel_key.is_some_and(|key| key != compute_text_key(child))
        {
            let node = Node::new(&image.location, child);
            let text = Excerpt(child.text().trim_ascii());
            let message = format_args!("{node} is \"{text}\"; expected the channel's {name}");
            checker.add(Rule::DiscouragedValue, &node, message);
        }
    }
}
