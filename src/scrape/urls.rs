//! Compares and classifies URLs: page identity, site identity, directories and templates.

use std::collections::{BTreeSet, HashMap, HashSet};

use url::Url;

use super::Chapter;
use crate::value::{is_one_of, strip_prefix_any_case};

/// Parameters that follow a visitor, and never choose a page.
#[rustfmt::skip]
const VISITOR_PARAMETERS: &[&str] = &[
    "phpsessid", "jsessionid", "sessionid", "session_id", "sessid", "session", "cfid", "cftoken", "oscsid", "zenid", "fbclid", "gclid", "spm", "_ga",
];
/// Parameters that do so when their value is a token. With a short one, `sid` is a story's id.
const TOKEN_PARAMETERS: &[&str] = &[
    "sid",
    "s",
    "sess",
    "token",
    "t",
    "ts",
    "_",
    "sig",
    "signature",
    "expires",
    "nonce",
    "auth",
];
const TOKEN_BYTES: usize = 8;
#[rustfmt::skip]
const TAXONOMY_NAMES: &[&str] = &[
    "tag", "tags", "genre", "genres", "category", "categories", "author", "authors", "user", "users", "profile", "search", "login", "register", "label", "sort", "share", "replytocom",
];
#[rustfmt::skip]
const ASSET_EXTENSIONS: &[&str] = &[
    "epub", "mobi", "pdf", "zip", "rar", "gz", "xz", "jpg", "jpeg", "png", "gif", "svg", "webp", "mp3", "mp4", "xml", "rss", "atom", "css", "js",
];

/// Identifies a page by the parts of its URL that are the same in every session.
#[derive(Default)]
pub struct PageKeys {
    /// Parameters that look like a visitor's, but are all that tells two chapters apart.
    distinguishing: HashSet<String>,
    /// Parameters with one long value for the whole list, which therefore choose no page of it.
    constant: HashSet<String>,
}

impl PageKeys {
    pub fn from_chapters(chapters: &[Chapter]) -> Self {
        let urls: Vec<_> = chapters
            .iter()
            .filter_map(|chapter| Some((Url::parse(&chapter.url).ok()?, chapter)))
            .collect();
        let mut keys = Self::default();
        if let [(first, _), _, ..] = &urls[..] {
            let mut shared: HashSet<_> = first
                .query_pairs()
                .filter(|(_, value)| value.len() >= TOKEN_BYTES)
                .collect();
            for (url, _) in &urls {
                shared = url
                    .query_pairs()
                    .filter(|pair| shared.contains(pair))
                    .collect();
            }
            keys.constant = shared
                .into_iter()
                .map(|(name, _)| name.into_owned())
                .collect();
        }
        let (mut seen, mut distinguishing) = (HashMap::new(), HashSet::new());
        for (url, chapter) in &urls {
            let (first_url, title) = *seen
                .entry(keys.get_key(url))
                .or_insert((url, &chapter.title));
            if *title != chapter.title {
                let pairs: HashSet<_> = first_url.query_pairs().collect();
                distinguishing.extend(
                    url.query_pairs()
                        .filter(|pair| !pairs.contains(pair))
                        .map(|(name, _)| name.into_owned()),
                );
            }
        }
        Self {
            distinguishing,
            ..keys
        }
    }

    pub fn parse_key(&self, url: &str) -> String {
        Url::parse(url).map_or_else(|_| url.to_owned(), |url| self.get_key(&url))
    }

    pub fn get_key(&self, url: &Url) -> String {
        let host =
            url[url::Position::BeforeHost..url::Position::BeforePath].trim_start_matches("www.");
        let path = url
            .path()
            .split_once(';')
            .filter(|(_, rest)| strip_prefix_any_case(rest, "jsessionid=").is_some());
        let path = path.map_or(url.path(), |(path, _)| path);
        let path = strip_index_file(path).trim_end_matches('/');
        let query = url.query().unwrap_or("").split('&');
        let query: BTreeSet<_> = query
            .filter(|pair| !pair.is_empty() && self.chooses_page(pair))
            .collect();
        let key = query
            .into_iter()
            .fold(format!("{host}{path}"), |key, pair| key + "?" + pair);
        match url.fragment() {
            Some(fragment) => key + "#" + fragment,
            None => key,
        }
    }

    fn chooses_page(&self, pair: &str) -> bool {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        self.distinguishing.contains(name)
            || !(is_one_of(name, VISITOR_PARAMETERS)
                || name.starts_with("utm_")
                || value.len() >= TOKEN_BYTES
                    && (is_one_of(name, TOKEN_PARAMETERS) || self.constant.contains(name)))
    }
}

/// The same port, and the same domain just below a public suffix, or else the same host.
pub fn is_same_site(a: &Url, b: &Url) -> bool {
    fn get_registrable_domain(url: &Url) -> Option<&str> {
        url.domain().and_then(psl::domain_str).or(url.host_str())
    }
    a.port() == b.port()
        && (a.host_str() == b.host_str() || get_registrable_domain(a) == get_registrable_domain(b))
}

/// Whether the hosts are equal, ignoring `www.`.
pub fn is_same_host(a: &Url, b: &Url) -> bool {
    a.host_str().map(|host| host.trim_start_matches("www."))
        == b.host_str().map(|host| host.trim_start_matches("www."))
}

/// Removes a final `index.html` or its equivalent, so that `a/index.html` becomes `a/`.
pub fn strip_index_file(url: &str) -> &str {
    ["index.html", "index.htm", "index.php"]
        .iter()
        .find_map(|name| url.strip_suffix(name).filter(|rest| rest.ends_with('/')))
        .unwrap_or(url)
}

/// Returns a URL or path up to and including its last slash.
pub fn get_directory(url: &str) -> &str {
    let path = url.split('?').next().unwrap_or(url);
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// Whether `url` is under the directory that contains the page at `page_url`.
pub fn is_sibling(page_url: &Url, url: &Url) -> bool {
    url.as_str()
        .starts_with(get_directory(page_url.as_str().trim_end_matches('/')))
}

/// Returns a URL or path without its file extension or final slash.
pub fn get_stem(url: &str) -> &str {
    let url = url.trim_end_matches('/');
    let start = get_directory(url).len();
    let dot = url[start..]
        .rfind('.')
        .filter(|_| !url.contains('?') && start > 0);
    dot.map_or(url, |dot| &url[..start + dot])
}

/// Replaces each run of digits with `0`.
pub fn get_template(url: &str) -> String {
    let mut template = String::new();
    for character in url.chars() {
        if !character.is_ascii_digit() {
            template.push(character);
        } else if !template.ends_with('0') {
            template.push('0');
        }
    }
    template
}

/// Returns the host, first directory and depth of `url`, which the pages of one list usually share.
pub fn get_family(url: &Url) -> String {
    let segments: Vec<_> = url.path().trim_matches('/').split('/').collect();
    let first = if segments.len() > 1 || url.query().is_some() {
        get_template(segments[0])
    } else {
        String::new()
    };
    let host = url.host_str().unwrap_or("").trim_start_matches("www.");
    format!("{host} {first} {}", segments.len().min(3))
}

/// Whether the path ends in a year, or in a year and a month, as a blog's archive page does.
pub fn is_date_archive(url: &Url) -> bool {
    let mut segments = get_stem(strip_index_file(url.path())).rsplit('/');
    let last = segments.next().unwrap_or("");
    let is_directory = strip_index_file(url.path()).ends_with('/') || url.path().ends_with(last);
    let has_date = is_year(last) || is_month(last) && segments.next().is_some_and(is_year);
    url.query().is_none() && is_directory && has_date
}

/// Whether the path has a year and a month before a post's name, as in `/2024/03/fog.html`.
pub fn has_date(url: &Url) -> bool {
    let segments: Vec<_> = url.path().trim_matches('/').split('/').collect();
    segments
        .array_windows()
        .any(|[year, month, _]| is_year(year) && is_month(month))
}

fn is_month(text: &str) -> bool {
    text.len() == 2 && matches!(text.parse(), Ok(1..=12u8))
}

/// Whether `text` is a year in which a web page may have been published.
fn is_year(text: &str) -> bool {
    text.len() == 4 && matches!(text.parse(), Ok(1990..2050u16))
}

/// Whether a directory in `path`, or a query key of `url`, names a page that lists or manages other pages.
pub fn is_taxonomy(url: &Url, path: &str) -> bool {
    let mut directories = get_directory(path).split('/');
    directories.any(|name| is_one_of(name, TAXONOMY_NAMES))
        || url
            .query_pairs()
            .any(|(key, _)| is_one_of(&key, TAXONOMY_NAMES))
}

/// Whether the file extension is that of a download, an image or a feed.
pub fn is_asset(url: &Url) -> bool {
    url.path()
        .rsplit_once('.')
        .is_some_and(|(_, extension)| is_one_of(extension, ASSET_EXTENSIONS))
}

#[test]
fn a_session_is_no_part_of_a_page_and_an_id_is() {
    let keys = |queries: [&str; 2]| {
        let chapter = |query: &str| Chapter {
            url: format!("https://example.org/read?{query}"),
            title: query.into(),
        };
        PageKeys::from_chapters(&queries.map(chapter))
    };
    let same = |keys: &PageKeys, a: &str, b: &str| {
        keys.parse_key(&format!("https://example.org/{a}"))
            == keys.parse_key(&format!("http://www.example.org/{b}"))
    };
    let usual = keys(["c=1&visit=0123456789", "c=2&visit=0123456789"]);
    assert!(same(
        &usual,
        "read?c=1&visit=0123456789",
        "read?visit=9876543210&c=1&PHPSESSID=x"
    ));
    assert!(same(&usual, "a/index.html;jsessionid=1", "a"));
    assert!(!same(&usual, "read?sid=12", "read?sid=13"));
    assert!(!same(
        &keys(["token=0123456789", "token=9876543210"]),
        "read?token=0123456789",
        "read?token=9876543210"
    ));
}

#[test]
fn a_site_ends_at_the_public_suffix() {
    for (a, b, expected) in [
        ("book.example.co.uk", "read.example.co.uk", true),
        ("example.co.uk", "other.co.uk", false),
        ("one.github.io", "two.github.io", false),
        ("10.0.0.1", "11.0.0.1", false),
        ("example.org", "example.org:8080", false),
    ] {
        let url = |host| Url::parse(&format!("https://{host}/")).unwrap();
        assert_eq!(is_same_site(&url(a), &url(b)), expected, "{a} {b}");
    }
}
