//! The Podcasting 2.0 namespace.

use super::prelude::*;
use crate::validate::value::{date, iri};

const ISO_DATE: ValueType = Custom(date::check_iso8601);
const LABEL: Content = Text(PreferredMaxChars(128));

const MEDIUMS: ValueType = OneOf(&[
    "podcast",
    "music",
    "video",
    "film",
    "audiobook",
    "newsletter",
    "blog",
    "publisher",
    "course",
    "podcastL",
    "musicL",
    "videoL",
    "filmL",
    "audiobookL",
    "newsletterL",
    "blogL",
    "publisherL",
    "courseL",
    "mixed",
]);

const REMOTE_ITEM: &[AttributeDef] = &[
    require_attribute("feedGuid", RequiredText),
    allow_attribute("feedUrl", Url),
    allow_attribute("itemGuid", RequiredText),
    allow_attribute("medium", MEDIUMS),
    allow_attribute("title", PlainText),
];

#[rustfmt::skip]
const ELEMENTS: &[ElementDef] = &[
    define_element(CHANNELS, "guid", Optional, Text(Custom(check_uuid))),
    define_element(CHANNELS, "medium", Optional, Text(MEDIUMS)),
    define_element(CHANNELS, "locked", Optional, Text(YES_OR_NO)).with_attributes(&[allow_attribute("owner", Email)]),
    define_element(CHANNELS, "block", Repeated, Text(YES_OR_NO)).with_attributes(&[allow_attribute("id", RequiredText)]),
    define_element(CHANNELS, "podping", Optional, Any).with_attributes(&[allow_attribute("usesPodping", BOOLEAN)]),
    define_element(CHANNELS, "podroll", Optional, Children(PODROLL)),
    define_element(CHANNELS, "publisher", Optional, Children(PUBLISHER)),
    define_element(PODROLL, "remoteItem", AtLeastOnce, Empty).with_attributes(REMOTE_ITEM),
    define_element(PUBLISHER, "remoteItem", Required, Empty).with_attributes(REMOTE_ITEM),
    define_element(VALUE_TIME_SPLIT, "remoteItem", Optional, Empty).with_attributes(REMOTE_ITEM),
    define_element(CHANNELS, "remoteItem", Repeated, Empty).with_attributes(REMOTE_ITEM),
    define_element(CHANNELS, "trailer", Repeated, LABEL).with_attributes(&[
        require_attribute("url", Url),
        require_attribute("pubdate", Rfc822Date),
        allow_attribute("length", NonNegativeInteger),
        allow_attribute("type", MediaType),
        allow_attribute("season", NonNegativeInteger),
    ]),
    define_element(CHANNELS, "updateFrequency", Optional, LABEL).with_attributes(&[
        allow_attribute("complete", BOOLEAN),
        allow_attribute("dtstart", ISO_DATE),
        allow_attribute("rrule", RequiredText),
    ]),
    define_element(CHANNELS, "liveItem", Repeated, Children(LIVE_ITEM)).with_attributes(&[
        require_attribute("status", OneOf(&["pending", "live", "ended"])),
        require_attribute("start", ISO_DATE),
        allow_attribute("end", ISO_DATE),
    ]),

    define_element(RECORDS, "funding", Repeated, LABEL).with_attributes(&[require_attribute("url", Url)]),
    define_element(RECORDS, "license", Optional, LABEL).with_attributes(&[allow_attribute("url", Url)]),
    define_element(RECORDS, "txt", Repeated, Text(MaxChars(4000))).with_attributes(&[allow_attribute("purpose", PreferredMaxChars(128))]),
    define_element(RECORDS, "images", Optional, Empty).with_attributes(&[require_attribute("srcset", RequiredText)]),
    define_element(RECORDS, "image", Repeated, Empty).with_attributes(&[
        require_attribute("href", Url),
        allow_attribute("alt", PlainText),
        allow_attribute("aspect-ratio", RequiredText),
        allow_attribute("width", PositiveInteger),
        allow_attribute("height", PositiveInteger),
        allow_attribute("type", MediaType),
        allow_attribute("purpose", PreferredMaxChars(128)),
    ]),
    define_element(RECORDS, "person", Repeated, Text(RequiredText)).with_attributes(&[
        allow_attribute("role", AnyText),
        allow_attribute("group", AnyText),
        allow_attribute("img", Url),
        allow_attribute("href", Url),
    ]),
    define_element(RECORDS, "location", Repeated, Text(RequiredText)).with_attributes(&[
        allow_attribute("rel", OneOf(&["subject", "creator"])),
        allow_attribute("geo", Url),
        allow_attribute("osm", RequiredText),
        allow_attribute("country", Country),
    ]),
    define_element(RECORDS, "socialInteract", Repeated, Empty).with_attributes(&[
        require_attribute("protocol", RequiredText),
        allow_attribute("uri", RequiredText),
        allow_attribute("accountId", AnyText),
        allow_attribute("accountUrl", Url),
        allow_attribute("priority", NonNegativeInteger),
    ]),
    define_element(RECORDS, "chat", Optional, Empty).with_attributes(&[
        require_attribute("server", RequiredText),
        require_attribute("protocol", RequiredText),
        allow_attribute("accountId", AnyText),
        allow_attribute("space", AnyText),
    ]),
    define_element(RECORDS, "value", Repeated, Children(PODCAST_VALUE)).with_attributes(&[
        require_attribute("type", RequiredText),
        require_attribute("method", RequiredText),
        allow_attribute("suggested", NonNegativeDecimal),
    ]),
    define_element(PODCAST_VALUE | VALUE_TIME_SPLIT, "valueRecipient", Repeated, Empty).with_attributes(&[
        require_attribute("type", RequiredText),
        require_attribute("address", RequiredText),
        require_attribute("split", NonNegativeInteger),
        allow_attribute("name", AnyText),
        allow_attribute("customKey", AnyText),
        allow_attribute("customValue", AnyText),
        allow_attribute("fee", BOOLEAN),
    ]),
    define_element(PODCAST_VALUE, "valueTimeSplit", Repeated, Children(VALUE_TIME_SPLIT)).with_attributes(&[
        require_attribute("startTime", NonNegativeDecimal),
        require_attribute("duration", NonNegativeDecimal),
        allow_attribute("remoteStartTime", NonNegativeDecimal),
        allow_attribute("remotePercentage", Decimal),
    ]),

    define_element(ITEMS, "season", Optional, Text(NonNegativeInteger)).with_attributes(&[allow_attribute("name", PreferredMaxChars(128))]),
    define_element(ITEMS, "episode", Optional, Text(NonNegativeDecimal)).with_attributes(&[allow_attribute("display", PreferredMaxChars(32))]),
    define_element(ITEMS, "contentLink", Repeated, Text(PlainText)).with_attributes(&[require_attribute("href", Url)]),
    define_element(ITEMS, "chapters", Optional, Empty).with_attributes(&[
        require_attribute("url", Url),
        require_attribute("type", MediaType),
    ]),
    define_element(ITEMS, "transcript", Repeated, Empty).with_attributes(&[
        require_attribute("url", Url),
        require_attribute("type", MediaType),
        allow_attribute("language", Language),
        allow_attribute("rel", AnyText),
    ]),
    define_element(ITEMS, "soundbite", Repeated, LABEL).with_attributes(&[
        require_attribute("startTime", NonNegativeDecimal),
        require_attribute("duration", NonNegativeDecimal),
    ]),
    define_element(ITEMS, "alternateEnclosure", Repeated, Children(ALTERNATE_ENCLOSURE)).with_attributes(&[
        require_attribute("type", MediaType),
        allow_attribute("length", NonNegativeInteger),
        allow_attribute("bitrate", NonNegativeDecimal),
        allow_attribute("height", NonNegativeInteger),
        allow_attribute("lang", Language),
        allow_attribute("title", PreferredMaxChars(32)),
        allow_attribute("rel", PreferredMaxChars(32)),
        allow_attribute("codecs", AnyText),
        allow_attribute("default", BOOLEAN),
    ]),
    define_element(ALTERNATE_ENCLOSURE, "source", AtLeastOnce, Empty).with_attributes(&[
        require_attribute("uri", Url),
        allow_attribute("contentType", MediaType),
    ]),
    define_element(ALTERNATE_ENCLOSURE, "integrity", Optional, Empty).with_attributes(&[
        require_attribute("type", OneOf(&["sri", "pgp-signature"])),
        require_attribute("value", RequiredText),
    ]),
];

pub const PODCAST: Table = Table {
    coverage: Coverage::Evolving,
    constraints: &[
        expect_any(
            PODCAST_VALUE,
            &["podcast:valueRecipient"],
            Rule::MissingElement,
        ),
        expect_any(
            VALUE_TIME_SPLIT,
            &["podcast:valueRecipient", "podcast:remoteItem"],
            Rule::MissingElement,
        ),
    ],
    ..Table::new(NamespaceId::Podcast, "podcast:", ELEMENTS)
};

fn check_uuid(text: &str) -> Verdict {
    require(
        iri::is_uuid(text),
        Rule::InvalidValue,
        "a UUID, with hexadecimal digits in groups of 8-4-4-4-12",
    )
}
