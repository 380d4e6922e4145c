//! An HTML page as text, with its address.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use url::Url;

use crate::html::resolver::Resolver;
use crate::read::slice::{Content, Source};
use crate::value::strip_prefix_any_case;
use crate::value::url::split_credentials;

/// How far into a page its encoding may be declared. HTML says 1,024 bytes, but browsers go on.
const PRESCAN_BYTES: usize = 64 << 10;

/// A smaller page may spend as much on its links as one of this size.
const SMALL_PAGE_BYTES: usize = 64 << 10;

/// An HTML page and the address it came from.
#[derive(Clone, Debug)]
pub struct Page {
    pub(crate) html: String,
    pub(crate) url: Url,
    encoding: &'static Encoding,
    /// The `Link` headers that came with it, joined by commas.
    pub(crate) link_header: String,
}

/// An address is not an absolute URL.
#[derive(Clone, Debug, thiserror::Error)]
#[error("not an absolute URL: {0}")]
pub struct UrlError(url::ParseError);

impl Page {
    /// The most of a page that the `fetch` feature and the program read by default.
    pub const MAX_BYTES: usize = 16 << 20;

    /// The page `html`, found at `url`. Bytes are decoded as their byte order mark or `<meta>` says, else as UTF-8.
    ///
    /// # Errors
    /// When `url` is not an absolute URL.
    pub fn new(html: impl Source, url: &str) -> Result<Self, UrlError> {
        Self::with_charset(html, url, None)
    }

    /// As [`new`](Self::new), with the charset from the HTTP header, which beats `<meta>`.
    ///
    /// # Errors
    /// When `url` is not an absolute URL.
    pub fn with_charset(
        html: impl Source,
        url: &str,
        charset: Option<&str>,
    ) -> Result<Self, UrlError> {
        Ok(Self::at(
            html,
            Url::parse(&split_credentials(url).0).map_err(UrlError)?,
            charset,
        ))
    }

    pub(crate) fn at(html: impl Source, url: Url, charset: Option<&str>) -> Self {
        let (html, encoding, _) = match html.content() {
            Content::Text(text) => (Cow::from(text), UTF_8, false),
            Content::Bytes(bytes) => {
                let given =
                    charset.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
                given
                    .or_else(|| declared(bytes))
                    .unwrap_or(UTF_8)
                    .decode(bytes)
            }
        };
        Self {
            html: html.into_owned(),
            url,
            encoding,
            link_header: String::new(),
        }
    }

    /// The page's address.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// What resolves the page's links, given the `href` of its first `<base>`.
    pub(crate) fn resolver(&self, href: Option<&str>) -> Resolver {
        let base = href
            .and_then(|href| self.url.join(href).ok())
            .unwrap_or_else(|| self.url.clone());
        Resolver::new(
            Some(base),
            self.html.len().max(SMALL_PAGE_BYTES),
            self.encoding,
        )
    }
}

/// The http(s) address that a link leads to, without its fragment.
pub fn target(resolver: &Resolver, href: &str) -> Option<Url> {
    let href = Some(href.trim()).filter(|href| !href.is_empty() && !href.starts_with('#'))?;
    let mut url = resolver.resolve(&without_feed_scheme(href))?;
    url.set_fragment(None);
    matches!(url.scheme(), "http" | "https").then_some(url)
}

/// `feed://x` means `http://x`, and `feed:https://x` means `https://x`.
pub fn without_feed_scheme(url: &str) -> Cow<'_, str> {
    match strip_prefix_any_case(url, "feed:") {
        Some(rest) if rest.starts_with("//") => format!("http:{rest}").into(),
        rest => rest.unwrap_or(url).into(),
    }
}

/// The encoding that the first `<meta>` or XML declaration with a known label names.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let mut rest = &bytes[..bytes.len().min(PRESCAN_BYTES)];
    loop {
        rest = &rest[memchr::memchr(b'<', rest)? + 1..];
        if rest.starts_with(b"!--") {
            rest = &rest[memchr::memmem::find(rest, b"-->")?..];
        } else if let Some(key) =
            [("meta", "charset"), ("?xml", "encoding")]
                .iter()
                .find(|(name, _)| {
                    rest.get(..4)
                        .is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
                })
        {
            let tag = String::from_utf8_lossy(&rest[..memchr::memchr2(b'>', b'<', rest)?])
                .to_ascii_lowercase();
            let value = tag
                .split_once(key.1)
                .and_then(|(_, after)| after.trim_start().strip_prefix('='));
            let label = value.and_then(|value| {
                value
                    .split([' ', '"', '\'', ';', '/', '?'])
                    .find(|label| !label.is_empty())
            });
            if let Some(encoding) =
                label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()))
            {
                return Some(encoding.output_encoding());
            }
        }
    }
}
