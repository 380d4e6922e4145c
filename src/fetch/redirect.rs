//! The state of one request's redirects: cookies, loop detection and the permanent URL.

use percent_encoding::{CONTROLS, percent_encode};
use ureq::http::{header, response};
use url::Url;

use super::cookies::CookieJar;
use super::{Error, ErrorKind, Request};

const MAX_REDIRECTS: usize = 10;

#[derive(Default)]
pub struct RedirectChain {
    cookies: CookieJar,
    /// Each URL that redirected, with the cookies that were sent to it.
    history: Vec<(Url, Vec<String>)>,
    has_temporary_redirect: bool,
    permanent_url: Option<String>,
}

impl RedirectChain {
    /// Returns the request that `response` redirects to, or `None` if it is not a redirect.
    pub fn follow_redirect(
        &mut self,
        request: &Request,
        response: &response::Parts,
    ) -> Result<Option<Request>, Error> {
        let status = response.status.as_u16();
        let (301 | 302 | 303 | 307 | 308, Some(location)) =
            (status, response.headers.get(header::LOCATION))
        else {
            return Ok(None);
        };
        // The encoding of non-ASCII bytes is unknown, so the server gets the same bytes back.
        let location = percent_encode(location.as_bytes(), CONTROLS).to_string();
        let mut next = request.follow(&location)?;
        next.etag.clone_from(&request.etag);
        next.last_modified.clone_from(&request.last_modified);

        self.history.push(self.build_history_entry(request));
        self.cookies.store_cookies(&response.headers, &request.url);
        if self.history.contains(&self.build_history_entry(&next)) {
            let message = format!("redirect loop through {}", next.url);
            return Err(Error::new(ErrorKind::Redirects, message));
        }
        if self.history.len() > MAX_REDIRECTS {
            let message = format!("more than {MAX_REDIRECTS} redirects");
            return Err(Error::new(ErrorKind::Redirects, message));
        }
        self.has_temporary_redirect |= !matches!(status, 301 | 308);
        if !self.has_temporary_redirect {
            self.permanent_url = Some(next.url.to_string());
        }
        Ok(Some(next))
    }

    /// Returns the `name=value` pairs that the redirects have set for `url`.
    pub fn get_cookies(&self, url: &Url) -> Vec<String> {
        self.cookies.get_pairs(url)
    }

    /// Adds `url` to the message of `error`, unless it is the URL that the caller gave.
    pub fn add_context(&self, error: Error, url: &Url) -> Error {
        if self.history.is_empty() {
            error
        } else {
            error.with_context(format_args!("redirected to {url}"))
        }
    }

    /// Returns the last URL that was reached by permanent redirects alone.
    pub fn into_permanent_url(self) -> Option<String> {
        self.permanent_url
    }

    fn build_history_entry(&self, request: &Request) -> (Url, Vec<String>) {
        (request.url.clone(), self.get_cookies(&request.url))
    }
}
