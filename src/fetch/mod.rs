//! A blocking HTTP client that streams feeds into the parser. This is the only module that opens sockets.
//!
//! Only http and https are followed. Once a request has reached a public address, no redirect or
//! link leads from there to a loopback, private or link-local one. Credentials and headers stay with their origin.
//! Proxies are selected from the environment as curl selects them, and the system's root certificates are trusted.
//!
//! ```no_run
//! use feedpull::fetch::{Client, Request};
//!
//! let response = Client::new().feed(Request::new("https://example.org/")?.etag("\"v1\""))?;
//! if response.is_modified() {
//!     for item in response.into_reader().items() {
//!         println!("{}", item?.key());
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod cookies;
mod error;
mod find;
mod freshness;
mod policy;
mod pool;
mod proxy;
mod redirect;
mod request;
mod response;
mod route;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub use error::{Error, ErrorKind};
use pool::{AgentSettings, Pool};
use redirect::RedirectChain;
pub use request::Request;
pub use response::Response;
use route::Router;
use ureq::http::{self, header};

use crate::discover::Page;

/// Fetches feeds and pages. A client and its clones share their connections, so keep one for all requests.
#[derive(Clone, Debug)]
#[must_use]
pub struct Client {
    timeout: Duration,
    pub(crate) user_agent: String,
    max_page_bytes: usize,
    page_charset: Option<String>,
    router: Router,
    pool: Arc<Pool>,
}

impl Default for Client {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(30),
            user_agent: concat!("feedpull/", env!("CARGO_PKG_VERSION")).to_owned(),
            max_page_bytes: Page::MAX_BYTES,
            page_charset: None,
            router: Router::from_environment(),
            pool: Arc::default(),
        }
    }
}

impl Client {
    /// A client with the default settings, and the proxies that `http_proxy`, `https_proxy`, `all_proxy` and `no_proxy` specify.
    pub fn new() -> Self {
        Self::default()
    }

    /// The timeout of each step: the DNS lookup, the connection, the response headers, and each read of the body.
    /// 30 seconds by default. A download that keeps moving may take any time.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The `User-Agent` header.
    pub fn user_agent(self, name: impl Into<String>) -> Self {
        Self {
            user_agent: name.into(),
            ..self
        }
    }

    /// The proxy for all requests, as `[SCHEME://][USER:PASSWORD@]HOST[:PORT]`. An empty `url` disables proxies.
    ///
    /// It overrides the environment, except for `no_proxy`. If it is invalid, requests fail with [`ErrorKind::Url`].
    pub fn proxy(mut self, url: impl Into<String>) -> Self {
        self.router.proxies.set_proxy(url.into());
        self
    }

    /// The most that an HTML page may take, unpacked. 16 MiB by default. Feeds have no limit.
    pub fn max_page_bytes(self, bytes: usize) -> Self {
        Self {
            max_page_bytes: bytes,
            ..self
        }
    }

    /// The encoding of HTML pages, for a site that declares it wrongly. Feeds take [`Options::charset`](crate::Options::charset).
    pub fn page_charset(self, label: impl Into<String>) -> Self {
        Self {
            page_charset: Some(label.into()),
            ..self
        }
    }

    /// Fetches whatever is at the address, following redirects.
    ///
    /// # Errors
    /// When the request fails or is not allowed, or the status is neither a success nor an expected 304.
    pub fn get(&self, request: Request) -> Result<Response, Error> {
        self.get_vetted(request, &mut |_| Ok(()))
    }

    /// As [`get`](Self::get), asking `vet` before each request, redirects included.
    pub(crate) fn get_vetted(
        &self,
        mut request: Request,
        vet: &mut dyn FnMut(&Request) -> Result<(), Error>,
    ) -> Result<Response, Error> {
        let mut redirects = RedirectChain::default();
        loop {
            let cookies = redirects.get_cookies(&request.url);
            let (head, body) = vet(&request)
                .and_then(|()| self.send_request(&mut request, cookies))
                .map_err(|error| redirects.add_context(error, &request.url))?
                .into_parts();
            if let Some(next) = redirects.follow_redirect(&request, &head)? {
                if body.content_length().is_some()
                    || head.headers.contains_key(header::TRANSFER_ENCODING)
                {
                    body::read_short_body(body, self.timeout);
                }
                request = next;
                continue;
            }
            let url = request.url.clone();
            let mut response = self
                .build_response(request, head, body)
                .map_err(|error| redirects.add_context(error, &url))?;
            response.moved_to = redirects.into_permanent_url();
            return Ok(response);
        }
    }

    /// Sends one HTTP request, and restricts the address policy of `request` if its host is public.
    fn send_request(
        &self,
        request: &mut Request,
        cookies: Vec<String>,
    ) -> Result<http::Response<ureq::Body>, Error> {
        let http_request = request
            .build_http_request(cookies)
            .map_err(|cause| Error::of_request(cause.into()))?;
        let settings = AgentSettings {
            route: self.router.select_route(request, self.timeout)?,
            is_https: request.url.scheme() == "https",
            timeout: self.timeout,
            user_agent: self.user_agent.clone(),
        };
        self.pool
            .send_request(http_request, &settings)
            .map_err(Error::of_request)
            .map_err(|error| match settings.route.get_proxy() {
                Some(proxy) => error.with_context(format_args!("through the proxy {proxy}")),
                None => error,
            })
    }

    fn build_response(
        &self,
        request: Request,
        mut head: http::response::Parts,
        body: ureq::Body,
    ) -> Result<Response, Error> {
        let body = match head.status.as_u16() {
            304 if request.is_conditional() => Box::new(io::empty()),
            // No range is requested, so a 206 response is an incomplete document.
            200..=205 | 207..=299 => body::decode_body(body, &mut head.headers)?,
            _ => return Err(self.build_status_error(&head, body)),
        };
        Ok(Response {
            request,
            moved_to: None,
            found_on: None,
            fresh_for: freshness::compute_freshness(&head.headers, SystemTime::now()),
            is_modified: head.status != 304,
            headers: head.headers,
            body,
        })
    }

    fn build_status_error(&self, head: &http::response::Parts, body: ureq::Body) -> Error {
        let mut message = format!("the server answered HTTP {}", head.status);
        let retry_after = freshness::parse_retry_after(&head.headers, SystemTime::now());
        if let Some(wait) = retry_after {
            message += &format!("; retry after {} seconds", wait.as_secs());
        }
        let content_type = head.headers.get(header::CONTENT_TYPE);
        let content_type = content_type.and_then(|value| value.to_str().ok());
        let bytes = body::read_short_body(body, self.timeout);
        if let Some(reason) = body::describe_error_document(&bytes, content_type.unwrap_or("")) {
            message += &format!("; {reason}");
        }
        let mut error = Error::new(ErrorKind::Status(head.status.as_u16()), message);
        error.retry_after = retry_after;
        error
    }
}
