//! URIs (RFC 3986) and IRIs (RFC 3987), with the syntax of the schemes that feeds use for ids.

use oxiri::IriRef;

use super::violation::{Verdict, reject, require};
use super::{date, email};
use crate::validate::rule::Rule;
use crate::value::{is_one_of, strip_prefix_any_case};

pub fn check_reference(text: &str) -> Verdict {
    if is_simple_http_url(text) {
        return Ok(());
    }
    parse_and_check(text, Form::Reference)
}

pub fn check_absolute(text: &str) -> Verdict {
    if is_simple_http_url(text) {
        return Ok(());
    }
    parse_and_check(text, Form::Absolute)
}

/// RSS Best Practices Profile, 3.4: an IRI must be converted to a URI.
pub fn check_url(text: &str) -> Verdict {
    if is_simple_http_url(text) {
        return Ok(());
    }
    parse_and_check(text, Form::Absolute)?;
    require(
        text.is_ascii(),
        Rule::InvalidUrl,
        "a URL with its non-ASCII characters percent-encoded, and its host in Punycode",
    )
}

pub fn check_http_url(text: &str) -> Verdict {
    check_url(text)?;
    require(
        ["https://", "http://"]
            .iter()
            .any(|start| strip_prefix_any_case(text, start).is_some()),
        Rule::InvalidUrl,
        "an http or https URL",
    )
}

/// RFC 4287, 4.2.6.
pub fn check_atom_id(text: &str) -> Verdict {
    check_absolute(text)?;
    require(
        is_normalized(text),
        Rule::NonCanonicalId,
        "a lowercase scheme and host, a path without dot segments, no default port, and only necessary, uppercase percent-encoding",
    )
}

#[derive(PartialEq)]
enum Form {
    Absolute,
    Reference,
}

fn parse_and_check(text: &str, form: Form) -> Verdict {
    let Ok(iri) = IriRef::parse(text) else {
        return reject(
            Rule::InvalidUrl,
            "a valid URL, with spaces and other special characters percent-encoded",
        );
    };
    let Some(scheme) = iri.scheme() else {
        return require(
            form == Form::Reference,
            Rule::InvalidUrl,
            "an absolute URL, which starts with a scheme such as https:",
        );
    };
    let rest = &text[scheme.len() + 1..];
    let (is_valid, expected) = if is_one_of(scheme, &["http", "https", "ftp"]) {
        let has_host = iri.authority().is_some_and(|host| !host.is_empty());
        (has_host, "// and a host after the scheme")
    } else if scheme.eq_ignore_ascii_case("tag") {
        (
            is_tag(rest),
            "a tag URI, such as tag:example.org,2024:post-1",
        )
    } else if let Some(uuid) = strip_prefix_any_case(text, "urn:uuid:") {
        let uuid = uuid.split(['?', '#']).next().unwrap_or(uuid);
        (
            is_uuid(uuid),
            "urn:uuid: and hexadecimal digits in groups of 8-4-4-4-12",
        )
    } else if scheme.eq_ignore_ascii_case("urn") {
        (is_urn(rest), "a URN, such as urn:example:post-1")
    } else {
        return Ok(());
    };
    require(is_valid, Rule::InvalidUrl, expected)
}

/// Recognizes the usual valid URL several times faster than the parser. `false` decides nothing.
#[inline]
fn is_simple_http_url(text: &str) -> bool {
    let bytes = text.as_bytes();
    let Some(rest) = bytes
        .strip_prefix(b"https://")
        .or_else(|| bytes.strip_prefix(b"http://"))
    else {
        return false;
    };
    let (blocks, _) = bytes.as_chunks::<16>();
    let has_only_simple_bytes =
        blocks.iter().all(is_simple_block) && bytes.last_chunk().is_some_and(is_simple_block);
    // Only a user name or a port can make such an authority invalid.
    let authority_end = memchr::memchr3(b'/', b':', b'@', rest);
    has_only_simple_bytes
        && rest.first().is_some_and(u8::is_ascii_alphanumeric)
        && authority_end.is_none_or(|index| rest[index] == b'/')
}

/// Whether each byte is allowed anywhere in a path or query. With no branch, it compiles to vector code.
#[inline]
fn is_simple_block(block: &[u8; 16]) -> bool {
    let simple_flags = block.map(|byte| {
        let is_between = |first: u8, last: u8| byte.wrapping_sub(first) <= last - first;
        let is_in_range = is_between(b'&', b';') | is_between(b'?', b'Z') | is_between(b'a', b'z');
        u8::from(is_in_range | (byte == b'=') | (byte == b'_'))
    });
    simple_flags == [1; 16]
}

/// RFC 4151, 2.1. `text` follows `tag:`.
fn is_tag(text: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.bytes().all(is_alphanumeric_or_hyphen)
    };
    let entity = text.split_once(':').map(|(entity, _specific)| entity);
    entity
        .and_then(|entity| entity.split_once(','))
        .is_some_and(|(authority, day)| {
            (authority.split('.').all(is_label) || email::is_address(authority))
                && date::is_calendar_date(day)
        })
}

/// RFC 8141, 2. `text` follows `urn:`.
fn is_urn(text: &str) -> bool {
    text.split_once(':').is_some_and(|(namespace, specific)| {
        (2..=32).contains(&namespace.len())
            && namespace.trim_matches('-') == namespace
            && namespace.bytes().all(is_alphanumeric_or_hyphen)
            && !specific.is_empty()
    })
}

fn is_alphanumeric_or_hyphen(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-'
}

pub fn is_uuid(text: &str) -> bool {
    text.len() == 36
        && text.bytes().enumerate().all(|(index, byte)| match index {
            8 | 13 | 18 | 23 => byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        })
}

/// `text` is a valid absolute IRI.
fn is_normalized(text: &str) -> bool {
    let iri = IriRef::parse_unchecked(text);
    let is_lowercase = |part: &str| !part.bytes().any(|byte| byte.is_ascii_uppercase());
    let scheme = iri.scheme().unwrap_or("");
    let is_authority_normalized = |authority: &str| {
        let (user_info, host) = authority.rsplit_once('@').unwrap_or(("user", authority));
        let default_port = if scheme == "https" { ":443" } else { ":80" };
        is_lowercase(host)
            && !matches!(user_info, "" | ":")
            && !host.ends_with(default_port)
            && !host.ends_with(':')
            && !iri.path().is_empty()
            && !iri
                .path()
                .split('/')
                .any(|segment| matches!(segment, "." | ".."))
    };
    let is_escape_normalized = |escape: &str| {
        let digits = escape.get(..2).unwrap_or("");
        let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
        !digits.bytes().any(|digit| digit.is_ascii_lowercase())
            && !u8::from_str_radix(digits, 16).is_ok_and(is_unreserved)
    };
    is_lowercase(scheme)
        && iri.authority().is_none_or(is_authority_normalized)
        && text.split('%').skip(1).all(is_escape_normalized)
}

/// Whether the path of `url` ends in one of `extensions`, in either letter case.
pub fn has_extension(url: &str, extensions: &[&str]) -> bool {
    let path_end = memchr::memchr2(b'?', b'#', url.as_bytes()).unwrap_or(url.len());
    url[..path_end]
        .rsplit_once('.')
        .is_some_and(|(_, extension)| is_one_of(extension, extensions))
}

#[test]
fn the_fast_path_accepts_only_what_the_parser_accepts() {
    const ALPHABET: &[u8] = b"ab1Z./:@?#%&=~_-+,;'()*[] <\\^`{|\"$!";
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted_count = 0;
    for _ in 0..200_000 {
        let mut url = String::from("https://");
        for _ in 0..random.usize(..8) {
            url.push(ALPHABET[random.usize(..ALPHABET.len())].into());
        }
        url.insert_str(random.usize(8..=url.len()), &"a".repeat(random.usize(..30)));
        if is_simple_http_url(&url) {
            accepted_count += 1;
            assert!(parse_and_check(&url, Form::Absolute).is_ok(), "{url}");
        }
    }
    assert!(accepted_count > 1000);
}
