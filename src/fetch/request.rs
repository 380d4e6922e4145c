//! An address to fetch, with what is known about how we came to it.

use base64::Engine;
use ureq::http;
use url::Url;

use super::policy::AddressPolicy;
use super::{Error, ErrorKind};
use crate::discover::without_feed_scheme;
use crate::value::url::{has_scheme, split_credentials};

const VALIDATOR_HEADERS: [&str; 2] = ["if-none-match", "if-modified-since"];

/// An address to fetch, with the validators from the last time.
#[derive(Clone)]
#[must_use]
pub struct Request {
    /// It holds no user name or password.
    pub(crate) url: Url,
    pub(super) address_policy: AddressPolicy,
    /// The caller's headers, with any `Authorization`, and the address they were given for.
    headers: Vec<(String, String)>,
    given: Url,
    pub(super) is_known_feed: bool,
    pub(super) etag: Option<String>,
    pub(super) last_modified: Option<String>,
}

impl std::fmt::Debug for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Request")
            .field("url", &self.url.as_str())
            .finish_non_exhaustive()
    }
}

impl Request {
    /// A request for an address that the user chose, which may therefore be a private one.
    /// A user name and password in it are sent as Basic authorisation, to that origin only.
    ///
    /// With no scheme it is https, or http for `localhost`, an IP address or a stated port. `feed://` is http.
    ///
    /// # Errors
    /// When `url` is not an http(s) URL.
    pub fn new(url: &str) -> Result<Self, Error> {
        let url = without_feed_scheme(url.trim());
        let (url, credentials) = split_credentials(&url);
        let url = parse(&url)
            .map_err(|cause| Error::new(ErrorKind::Url, format!("not a valid URL: {cause}")))?;
        let request = Self {
            given: url.clone(),
            url,
            address_policy: AddressPolicy::Any,
            headers: Vec::new(),
            is_known_feed: false,
            etag: None,
            last_modified: None,
        };
        request.checked(credentials)
    }

    /// An address without the user name and password that [`new`](Self::new) would find in it, for messages and logs.
    pub fn redact(url: &str) -> String {
        split_credentials(url.trim()).0.into_owned()
    }

    /// Adds a header, which is sent only to this address's origin. A name may be repeated.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers
            .push((name.into().to_ascii_lowercase(), value.into()));
        self
    }

    /// Says that the address is a feed's, so that [`Client::feed`](super::Client::feed) fails if it gets a page,
    /// and does not go on to a feed that the page names. A validator says the same.
    pub fn known_feed(self) -> Self {
        Self {
            is_known_feed: true,
            ..self
        }
    }

    /// Refuses loopback, private and link-local addresses from the start. Use it for addresses that strangers submit.
    ///
    /// With a proxy, the host is still resolved locally, and the proxy is asked for a tunnel to the checked
    /// IP address. The request fails if the lookup fails or the proxy refuses the tunnel.
    pub fn public_only(self) -> Self {
        Self {
            address_policy: AddressPolicy::PublicOnly,
            ..self
        }
    }

    /// Asks for the body only if its `ETag` is no longer this.
    pub fn etag(self, etag: impl Into<String>) -> Self {
        Self {
            etag: Some(etag.into()),
            ..self.known_feed()
        }
    }

    /// Asks for the body only if it has changed since this `Last-Modified` value.
    pub fn last_modified(self, date: impl Into<String>) -> Self {
        Self {
            last_modified: Some(date.into()),
            ..self.known_feed()
        }
    }

    /// The request for a link or redirect that was found at this address.
    pub(crate) fn follow(&self, link: &str) -> Result<Self, Error> {
        let url = self.url.join(link).map_err(|cause| {
            Error::new(
                ErrorKind::Url,
                format!("a link or redirect is not a valid URL: {cause}"),
            )
        })?;
        let credentials = (!url.username().is_empty() || url.password().is_some())
            .then(|| format!("{}:{}", url.username(), url.password().unwrap_or("")));
        let mut next = Self {
            url,
            etag: None,
            last_modified: None,
            ..self.clone()
        };
        if credentials.is_some() {
            let _ = (next.url.set_username(""), next.url.set_password(None));
            (next.headers, next.given) = (
                next.own_headers()
                    .iter()
                    .filter(|(name, _)| name != "authorization")
                    .cloned()
                    .collect(),
                next.url.clone(),
            );
        }
        next.checked(credentials.as_deref())
    }

    /// Builds the HTTP request. `redirect_cookies` follow the caller's own in a single `Cookie` header.
    pub(super) fn build_http_request(
        &self,
        redirect_cookies: Vec<String>,
    ) -> Result<http::Request<()>, http::Error> {
        let mut builder = http::Request::get(self.url.as_str());
        let mut cookies = Vec::new();
        for (name, value) in self.iter_headers() {
            if name == "cookie" {
                cookies.push(value.to_owned());
            } else {
                builder = builder.header(name, value);
            }
        }
        cookies.extend(redirect_cookies);
        if !cookies.is_empty() {
            builder = builder.header("cookie", cookies.join("; "));
        }
        builder.body(())
    }

    /// Whether a validator is sent, so that 304 is a valid response.
    pub(super) fn is_conditional(&self) -> bool {
        self.iter_headers()
            .any(|(name, _)| VALIDATOR_HEADERS.contains(&name))
    }

    pub(super) fn remove_validators(&mut self) {
        self.etag = None;
        self.last_modified = None;
        self.headers
            .retain(|(name, _)| !VALIDATOR_HEADERS.contains(&name.as_str()));
    }

    /// Returns the first value that is sent for the lowercase `name`.
    pub(super) fn get_header(&self, name: &str) -> Option<&str> {
        let (_, value) = self.iter_headers().find(|header| header.0 == name)?;
        Some(value)
    }

    /// Iterates over the validators, and then the caller's headers for this URL.
    fn iter_headers(&self) -> impl Iterator<Item = (&str, &str)> {
        let validators = VALIDATOR_HEADERS
            .into_iter()
            .zip([&self.etag, &self.last_modified])
            .filter_map(|(name, value)| Some((name, value.as_deref()?)));
        let own_headers = self.own_headers().iter();
        validators.chain(own_headers.map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// The headers that may go to this address.
    fn own_headers(&self) -> &[(String, String)] {
        let Self { url, given, .. } = self;
        let is_upgrade = url.scheme() == "https"
            && given.host() == url.host()
            && given.port().is_none()
            && url.port().is_none();
        if given.origin() == url.origin() || is_upgrade {
            &self.headers
        } else {
            &[]
        }
    }

    fn checked(mut self, credentials: Option<&str>) -> Result<Self, Error> {
        if !matches!(self.url.scheme(), "http" | "https") {
            return Err(Error::new(
                ErrorKind::Url,
                format!(
                    "only http and https are followed, not {}:",
                    self.url.scheme()
                ),
            ));
        }
        self.url.set_fragment(None);
        let Some(credentials) = credentials else {
            return Ok(self);
        };
        let pair = [
            credentials,
            if credentials.contains(':') { "" } else { ":" },
        ]
        .concat();
        let pair: Vec<u8> = percent_encoding::percent_decode_str(&pair).collect();
        Ok(self.header(
            "authorization",
            format!(
                "Basic {}",
                base64::engine::general_purpose::STANDARD.encode(pair)
            ),
        ))
    }
}

fn parse(typed: &str) -> Result<Url, url::ParseError> {
    let has_port = || {
        typed
            .split_once(':')
            .is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if has_scheme(typed) && !has_port() || typed.starts_with(['/', '.']) {
        return Url::parse(typed);
    }
    let secure = Url::parse(&format!("https://{typed}"))?;
    let is_plain =
        secure.port().is_some() || secure.domain().is_none_or(|name| name == "localhost");
    if is_plain {
        Url::parse(&format!("http://{typed}"))
    } else {
        Ok(secure)
    }
}

#[test]
fn an_address_needs_no_scheme() {
    for (typed, url) in [
        ("example.org/feed", "https://example.org/feed"),
        ("reader:salt@example.org", "https://example.org/"),
        ("localhost:8080", "http://localhost:8080/"),
        ("feed://example.org/a", "http://example.org/a"),
    ] {
        assert_eq!(Request::new(typed).unwrap().url.as_str(), url);
    }
}
