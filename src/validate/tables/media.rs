//! Media RSS 1.5.1.

use super::prelude::*;
use crate::validate::value::{codes, iri, number};

/// The parents of what the specification calls optional elements.
const HOSTS: Parents = RECORDS | MEDIA_GROUP | MEDIA_CONTENT;
const PLAY_TIME: ValueType = Custom(number::check_play_time);
const TEXT_TYPE: AttributeDef = allow_attribute("type", OneOf(&["plain", "html"]));
const SCHEME: AttributeDef = allow_attribute("scheme", Custom(check_scheme));
const WIDTH: AttributeDef = allow_attribute("width", PositiveInteger);
const HEIGHT: AttributeDef = allow_attribute("height", PositiveInteger);
const LANG: AttributeDef = allow_attribute("lang", Language);
const URL: AttributeDef = require_attribute("url", Url);
const LINK: &[AttributeDef] = &[
    allow_attribute("type", AnyText),
    allow_attribute("href", Url),
    LANG,
];

#[rustfmt::skip]
pub const MEDIA: Table = Table::new(NamespaceId::Media, "media:", &[
    define_element(ITEMS, "group", Repeated, Children(MEDIA_GROUP)).with_check(check_group),
    define_element(ITEMS | MEDIA_GROUP, "content", Repeated, Children(MEDIA_CONTENT)).with_check(check_content_source).with_attributes(&[
        allow_attribute("url", Url),
        allow_attribute("fileSize", PositiveInteger),
        allow_attribute("type", MediaType),
        allow_attribute("medium", OneOf(&["image", "audio", "video", "document", "executable"])),
        allow_attribute("isDefault", BOOLEAN),
        allow_attribute("expression", OneOf(&["sample", "full", "nonstop"])),
        allow_attribute("bitrate", NonNegativeDecimal),
        allow_attribute("framerate", NonNegativeDecimal),
        allow_attribute("samplingrate", NonNegativeDecimal),
        allow_attribute("channels", NonNegativeInteger),
        allow_attribute("duration", NonNegativeDecimal),
        WIDTH, HEIGHT, LANG,
    ]),

    define_element(HOSTS, "title", Repeated, Any).with_attributes(&[TEXT_TYPE]).with_check(check_typed_text),
    define_element(HOSTS, "description", Repeated, Any).with_attributes(&[TEXT_TYPE]).with_check(check_typed_text),
    define_element(HOSTS, "text", Repeated, Any).with_check(check_typed_text)
        .with_attributes(&[TEXT_TYPE, LANG, allow_attribute("start", PLAY_TIME), allow_attribute("end", PLAY_TIME)]),
    define_element(HOSTS, "keywords", Repeated, Text(PlainText)),
    define_element(HOSTS, "thumbnail", Repeated, Empty).with_attributes(&[URL, WIDTH, HEIGHT, allow_attribute("time", PLAY_TIME)]),
    define_element(HOSTS, "player", Repeated, Empty).with_attributes(&[URL, WIDTH, HEIGHT]),
    define_element(HOSTS, "category", Repeated, Text(PlainText)).with_attributes(&[SCHEME, allow_attribute("label", PlainText)]),
    define_element(HOSTS, "credit", Repeated, Text(PlainText)).with_attributes(&[SCHEME, allow_attribute("role", Custom(check_role))]),
    define_element(HOSTS, "copyright", Repeated, Text(PlainText)).with_attributes(&[allow_attribute("url", Url)]),
    define_element(HOSTS, "adult", Optional, Text(Custom(check_adult))),
    define_element(HOSTS, "rating", Repeated, Any).with_attributes(&[SCHEME]).with_check(check_rating),
    define_element(HOSTS, "hash", Repeated, Any).with_attributes(&[allow_attribute("algo", OneOf(&["md5", "sha-1"]))]).with_check(check_hash),
    define_element(HOSTS, "restriction", Repeated, Any).with_check(check_restriction).with_attributes(&[
        require_attribute("relationship", OneOf(&["allow", "deny"])),
        allow_attribute("type", OneOf(&["country", "uri", "sharing"])),
    ]),

    define_element(HOSTS, "community", Optional, Children(MEDIA_COMMUNITY)),
    define_element(MEDIA_COMMUNITY, "starRating", Optional, Empty).with_attributes(&[
        allow_attribute("average", Decimal),
        allow_attribute("count", NonNegativeInteger),
        allow_attribute("min", Decimal),
        allow_attribute("max", Decimal),
    ]),
    define_element(MEDIA_COMMUNITY, "statistics", Optional, Empty)
        .with_attributes(&[allow_attribute("views", NonNegativeInteger), allow_attribute("favorites", NonNegativeInteger)]),
    define_element(MEDIA_COMMUNITY, "tags", Optional, Text(PlainText)),
    define_element(HOSTS, "comments", Optional, Children(MEDIA_COMMENTS)),
    define_element(MEDIA_COMMENTS, "comment", Repeated, Text(AnyText)),
    define_element(HOSTS, "responses", Optional, Children(MEDIA_RESPONSES)),
    define_element(MEDIA_RESPONSES, "response", Repeated, Text(AnyText)),
    define_element(HOSTS, "backLinks", Optional, Children(MEDIA_BACK_LINKS)),
    define_element(MEDIA_BACK_LINKS, "backLink", Repeated, Text(Url)),
    define_element(HOSTS, "embed", Repeated, Children(MEDIA_EMBED)).with_attributes(&[URL, WIDTH, HEIGHT]),
    define_element(MEDIA_EMBED, "param", Repeated, Text(AnyText)).with_attributes(&[require_attribute("name", RequiredText)]),
    define_element(HOSTS, "status", Optional, Empty)
        .with_attributes(&[require_attribute("state", OneOf(&["active", "blocked", "deleted"])), allow_attribute("reason", AnyText)]),
    define_element(HOSTS, "price", Repeated, Empty).with_attributes(&[
        allow_attribute("type", OneOf(&["rent", "purchase", "package", "subscription"])),
        allow_attribute("info", Url),
        allow_attribute("price", NonNegativeDecimal),
        allow_attribute("currency", Custom(check_currency)),
    ]),
    define_element(HOSTS, "license", Repeated, Text(PlainText)).with_attributes(LINK),
    define_element(HOSTS, "subTitle", Repeated, Empty).with_attributes(LINK),
    define_element(HOSTS, "peerLink", Repeated, Empty).with_attributes(LINK),
    define_element(HOSTS, "rights", Optional, Empty).with_attributes(&[require_attribute("status", OneOf(&["userCreated", "official"]))]),
    define_element(HOSTS, "location", Repeated, Children(MEDIA_LOCATION))
        .with_attributes(&[allow_attribute("description", PlainText), allow_attribute("start", AnyText), allow_attribute("end", AnyText)]),
    define_element(HOSTS, "scenes", Optional, Children(MEDIA_SCENES)),
    // The specification's example gives a scene's children no namespace.
    define_element(MEDIA_SCENES, "scene", Repeated, Any),
]);

fn check_group(group: &Node<'_>, checker: &mut Checker) {
    let contents = || {
        let children = group.element.children();
        children.filter(|child| child.is(NamespaceId::Media, "content"))
    };
    let content_count = contents().count();
    if content_count < 2 {
        let rule = match content_count {
            0 => Rule::MissingElement,
            _ => Rule::MissingRecommended,
        };
        let message = format_args!(
            "{group} has {content_count} <media:content>; expected two or more representations"
        );
        checker.add(rule, group, message);
    }
    let mut defaults =
        contents().filter(|content| content.find_attribute("isDefault") == Some("true"));
    if let Some(second) = defaults.nth(1) {
        let second = Node::new(&group.location, second);
        let message =
            format_args!("{second} is the second with isDefault=\"true\"; expected at most one");
        checker.add(Rule::DuplicateValue, &second, message);
    }
}

fn check_content_source(content: &Node<'_>, checker: &mut Checker) {
    let element = content.element;
    if element.find_attribute("url").is_none()
        && element.find_child(NamespaceId::Media, "player").is_none()
    {
        let message = format_args!(
            "{content} has no url attribute, which is required unless it has a <media:player>"
        );
        checker.add(Rule::MissingAttribute, content, message);
    }
}

fn check_typed_text(node: &Node<'_>, checker: &mut Checker) {
    let value_type = match node.element.find_attribute("type") {
        Some("html") => Html,
        _ => PlainText,
    };
    checker.check_text(node, node.element.text(), &value_type);
}

/// The specification's own schemes, such as `urn:mpaa`, are URIs but not complete URNs.
fn check_scheme(scheme: &str) -> Verdict {
    if scheme.starts_with("urn:") {
        return require(oxiri::Iri::parse(scheme).is_ok(), Rule::InvalidUrl, "a URI");
    }
    iri::check_absolute(scheme)
}

fn check_role(role: &str) -> Verdict {
    require(
        !role.contains(char::is_uppercase),
        Rule::InvalidValue,
        "a role in lowercase",
    )
}

fn check_adult(text: &str) -> Verdict {
    BOOLEAN.check(text)?;
    reject(
        Rule::DiscouragedValue,
        "<media:rating>, which replaces this element",
    )
}

fn check_currency(text: &str) -> Verdict {
    require(
        codes::is_currency(text),
        Rule::InvalidValue,
        "an ISO 4217 currency code",
    )
}

fn check_rating(rating: &Node<'_>, checker: &mut Checker) {
    let value_type = match rating.element.find_attribute("scheme") {
        None | Some("urn:simple") => OneOf(&["adult", "nonadult"]),
        Some("urn:mpaa") => OneOfIgnoringCase(&["g", "pg", "pg-13", "r", "nc-17", "x"]),
        Some("urn:v-chip") => OneOfIgnoringCase(&[
            "tv-y", "tv-y7", "tv-y7-fv", "tv-g", "tv-pg", "tv-14", "tv-ma",
        ]),
        Some("urn:icra") => Custom(check_icra_label),
        Some(_) => AnyText,
    };
    checker.check_text(rating, rating.element.text().trim_ascii(), &value_type);
}

/// A label is `r (` and pairs of a descriptor and 0 or 1. A descriptor's first letter is its category.
fn check_icra_label(text: &str) -> Verdict {
    let pairs = text
        .strip_prefix("r (")
        .and_then(|rest| rest.strip_suffix(')'));
    let is_valid = pairs.is_some_and(|pairs| {
        let tokens: Vec<&[u8]> = pairs.split_ascii_whitespace().map(str::as_bytes).collect();
        tokens.chunks(2).all(|pair| {
            matches!(
                pair,
                [
                    [b'c' | b'l' | b'n' | b'o' | b's' | b'v' | b'x', b'a'..=b'z'],
                    [b'0' | b'1']
                ]
            )
        })
    });
    require(
        is_valid,
        Rule::InvalidValue,
        "an ICRA label, such as r (cz 1 lz 1 nz 1 oz 1 vz 1)",
    )
}

fn check_hash(hash: &Node<'_>, checker: &mut Checker) {
    let value_type = match hash.element.find_attribute("algo") {
        None | Some("md5") => Custom(|text| check_hexadecimal(text, 32)),
        Some("sha-1") => Custom(|text| check_hexadecimal(text, 40)),
        Some(_) => AnyText,
    };
    checker.check_text(hash, hash.element.text().trim_ascii(), &value_type);
}

fn check_hexadecimal(text: &str, digit_count: usize) -> Verdict {
    if text.len() == digit_count && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(());
    }
    reject(
        Rule::InvalidValue,
        format!("{digit_count} hexadecimal digits"),
    )
}

fn check_restriction(restriction: &Node<'_>, checker: &mut Checker) {
    let text = restriction.element.text().trim_ascii();
    let value_type = match restriction.element.find_attribute("type") {
        _ if matches!(text, "" | "all" | "none") => AnyText,
        Some("country") => Custom(|text| {
            text.split_ascii_whitespace()
                .try_for_each(|code| Country.check(code))
        }),
        Some("uri") => Custom(|text| {
            text.split_ascii_whitespace()
                .try_for_each(iri::check_absolute)
        }),
        Some(_) => AnyText,
        None => Custom(|_| {
            reject(
                Rule::InvalidValue,
                "\"all\" or \"none\", or a type attribute",
            )
        }),
    };
    checker.check_text(restriction, text, &value_type);
}
