//! Apple's podcast elements.

use super::itunes_categories::check_category;
use super::prelude::*;
use crate::validate::value::number;

const CATEGORY: &[AttributeDef] = &[require_attribute("text", AnyText)];

#[rustfmt::skip]
pub const ITUNES: Table = Table::new(NamespaceId::Itunes, "itunes:", &[
    define_element(RECORDS, "title", Optional, Text(PlainText)),
    define_element(RECORDS, "author", Optional, Text(PlainText)),
    define_element(RECORDS, "subtitle", Optional, Text(MaxChars(255))),
    define_element(RECORDS, "summary", Optional, Text(MaxChars(4000))),
    define_element(RECORDS, "keywords", Optional, Text(PlainText)),
    define_element(RECORDS, "image", Optional, Empty).with_attributes(&[require_attribute("href", HttpUrl)]),
    define_element(RECORDS, "explicit", Optional, Exact(OneOfIgnoringCase(&["true", "false"]))),
    define_element(RECORDS, "block", Optional, Text(YES_OR_NO)),

    define_element(CHANNELS, "category", Repeated, Children(ITUNES_CATEGORY)).with_attributes(CATEGORY).with_check(check_category),
    define_element(ITUNES_CATEGORY, "category", Repeated, Empty).with_attributes(CATEGORY),
    define_element(CHANNELS, "type", Optional, Text(OneOfIgnoringCase(&["episodic", "serial"]))).with_check(record_type),
    define_element(CHANNELS, "complete", Optional, Text(YES_OR_NO)),
    define_element(CHANNELS, "new-feed-url", Optional, Text(HttpUrl)),
    define_element(CHANNELS, "applepodcastsverify", Optional, Text(RequiredText)),
    define_element(CHANNELS, "owner", Optional, Children(ITUNES_OWNER)),
    define_element(ITUNES_OWNER, "email", Required, Text(Email)),
    define_element(ITUNES_OWNER, "name", Optional, Text(PlainText)),

    define_element(ITEMS, "duration", Optional, Text(Custom(check_duration))),
    define_element(ITEMS, "episode", Optional, Text(PositiveInteger)),
    define_element(ITEMS, "season", Optional, Text(PositiveInteger)),
    define_element(ITEMS, "episodeType", Optional, Text(OneOfIgnoringCase(&["full", "trailer", "bonus"]))),
    define_element(ITEMS, "order", Optional, Text(PositiveInteger)),
    define_element(ITEMS, "isClosedCaptioned", Optional, Text(YES_OR_NO)),
]);

fn check_duration(text: &str) -> Verdict {
    require(
        !text.contains('.') && number::count_clock_fields(text).is_some(),
        Rule::InvalidValue,
        "whole seconds, MM:SS or H:MM:SS",
    )
}

fn record_type(node: &Node<'_>, checker: &mut Checker) {
    let podcast_type = node.element.text().trim_ascii();
    checker.facts.is_serial_podcast = podcast_type.eq_ignore_ascii_case("serial");
}
