//! Relative URLs. Absolute ones are never rewritten.

use std::borrow::Cow;

use oxiri::IriRef;

use super::{bytes, strip_prefix_any_case};

/// `url` against `base`, by RFC 3986. It stays as written if it is absolute or there is no usable base.
pub fn resolve(url: &str, base: Option<&str>) -> String {
    match base {
        Some(base) if !has_scheme(url) && has_scheme(base) => IriRef::parse_unchecked(base)
            .resolve_unchecked(&IriRef::parse_unchecked(url))
            .into_inner(),
        _ => url.to_owned(),
    }
}

#[inline]
pub fn has_scheme(url: &str) -> bool {
    url.starts_with("https:") || url.starts_with("http:") || has_other_scheme(url)
}

fn has_other_scheme(url: &str) -> bool {
    let bytes = url.as_bytes();
    let length = bytes
        .iter()
        .take_while(|b| b.is_ascii_alphanumeric() || matches!(b, b'+' | b'-' | b'.'))
        .count();
    bytes.first().is_some_and(u8::is_ascii_alphabetic) && bytes.get(length) == Some(&b':')
}

/// Whether `text` is an absolute IRI, as far as its characters show.
pub fn is_iri(text: &str) -> bool {
    has_scheme(text) && (is_plain(text) || !text.contains(is_outside_iri))
}

/// Whether `url` has only the commonest of the characters that a URI allows.
#[inline]
pub fn is_plain(url: &str) -> bool {
    bytes::has_only(
        url,
        [
            b'#'..=b';',
            b'='..=b'=',
            b'?'..=b'Z',
            b'_'..=b'_',
            b'a'..=b'z',
        ],
    )
}

pub fn is_outside_iri(c: char) -> bool {
    c <= ' '
        || matches!(
            c,
            '<' | '>' | '"' | '{' | '}' | '|' | '\\' | '^' | '`' | '\u{7F}'..='\u{9F}'
        )
}

#[inline]
pub fn is_http(url: &str) -> bool {
    url.starts_with("https://")
        || url.starts_with("http://")
        || strip_prefix_any_case(url, "https://")
            .or_else(|| strip_prefix_any_case(url, "http://"))
            .is_some()
}

/// Whether `written` begins with a host's name, and so has lost its scheme and is not relative.
pub fn lacks_scheme(written: &str, base: Option<&str>) -> bool {
    const GENERIC_DOMAINS: &[&str] = &[
        "com", "org", "net", "edu", "gov", "info", "biz", "io", "dev", "blog", "news",
    ];
    let (host, path) = written.split_at(written.find(['/', '?', '#']).unwrap_or(written.len()));
    let Some((name, domain)) = host.rsplit_once('.') else {
        return false;
    };
    let is_label = |label: &str| {
        !label.is_empty()
            && label
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_country = domain.len() == 2
        && domain.bytes().all(|byte| byte.is_ascii_lowercase())
        && path.starts_with('/');
    let is_bases = || base.and_then(|base| base.split('/').nth(2)) == Some(host);
    host.split('.').all(is_label)
        && (name.starts_with("www.")
            || GENERIC_DOMAINS.contains(&domain)
            || is_country
            || is_bases())
}

/// `url` without its user name and password, and those. People type a password as it is, `#` and `/` included.
pub fn split_credentials(url: &str) -> (Cow<'_, str>, Option<&str>) {
    let start = url
        .find("://")
        .filter(|end| !url[..*end].contains(['/', '@']))
        .map_or(0, |end| end + "://".len());
    let rest = &url[start..];
    let authority_end = |from: usize| {
        rest[from..]
            .find(['/', '?', '#'])
            .map_or(rest.len(), |at| from + at)
    };
    let authority = &rest[..authority_end(0)];
    // What follows the colon is the start of a password unless it is a port, with the path or nothing after it.
    let is_cut_short = authority.split_once(':').is_some_and(|(user, after)| {
        let is_port = after.bytes().all(|byte| byte.is_ascii_digit());
        !authority.contains('@')
            && !user.starts_with('[')
            && (!is_port || rest[authority.len()..].starts_with('#'))
    });
    let end = if is_cut_short {
        rest.find('@').map_or(0, authority_end)
    } else {
        authority.len()
    };
    match rest[..end].rsplit_once('@') {
        Some((credentials, _)) => (
            [&url[..start], &rest[credentials.len() + 1..]]
                .concat()
                .into(),
            Some(credentials),
        ),
        None => (url.into(), None),
    }
}

#[test]
fn credentials_are_found_as_people_type_them() {
    for credentials in [
        "token",
        "reader:salt",
        "reader:a#b",
        "reader:12#3",
        "reader:a/b?c",
        "a@example.org:salt",
    ] {
        let url = format!("https://{credentials}@example.org/@a?b@c");
        assert_eq!(
            split_credentials(&url),
            ("https://example.org/@a?b@c".into(), Some(credentials))
        );
    }
    for url in [
        "https://example.org/@a",
        "https://example.org:8080/@a",
        "https://[::1]:80/@a",
        "https://example.org?a@b",
        "a.xml",
    ] {
        assert_eq!(split_credentials(url), (url.into(), None));
    }
}

#[test]
fn relative_urls_resolve_and_absolute_ones_stay() {
    for (url, base, expected) in [
        (
            "../a b.mp3",
            "https://example.org/feeds/all.xml",
            "https://example.org/a b.mp3",
        ),
        (
            "//cdn.example.org/é",
            "https://example.org",
            "https://cdn.example.org/é",
        ),
        ("a", "https://example.org", "https://example.org/a"),
        (
            "?p=1",
            "https://example.org/x?y",
            "https://example.org/x?p=1",
        ),
        (
            "HTTP://Example.org/a/../b",
            "https://example.org/",
            "HTTP://Example.org/a/../b",
        ),
        ("a", "/only/a/path", "a"),
    ] {
        assert_eq!(resolve(url, Some(base)), expected);
    }
}

#[test]
fn a_host_is_told_from_a_relative_path() {
    for (written, expected) in [
        ("example.org/a", true),
        ("www.example.museum", true),
        ("example.de/a", true),
        ("a.html", false),
        ("index.php/a", false),
        ("v1.2/a", false),
        ("README.md", false),
        ("../a.org", false),
    ] {
        assert_eq!(lacks_scheme(written, None), expected, "{written}");
    }
}
