//! The cookies of one redirect chain (RFC 6265). Some sites set a cookie and redirect to check for it.

use std::cmp::Reverse;

use cookie_store::{Cookie, CookieDomain, CookieStore};
use ureq::http::{HeaderMap, header};
use url::Url;

#[derive(Default)]
pub struct CookieJar(CookieStore);

impl CookieJar {
    /// Stores the `Set-Cookie` headers of a response from `url`.
    pub fn store_cookies(&mut self, headers: &HeaderMap, url: &Url) {
        let cookies = headers
            .get_all(header::SET_COOKIE)
            .iter()
            .filter_map(|value| str::from_utf8(value.as_bytes()).ok())
            .filter_map(|value| Cookie::parse(value.to_owned(), url).ok())
            .filter(|cookie| !is_for_top_level_domain(cookie, url));
        for cookie in cookies {
            // The store rejects a cookie that has expired, which section 5.3 says to ignore.
            let _ = self.0.insert(cookie, url);
        }
    }

    /// Returns the `name=value` pairs for a request to `url`, longest path first (section 5.4).
    pub fn get_pairs(&self, url: &Url) -> Vec<String> {
        let mut cookies = self.0.matches(url);
        cookies.sort_by_key(|cookie| Reverse(cookie.path.len()));
        cookies
            .into_iter()
            .map(|cookie| format!("{}={}", cookie.name(), cookie.value()))
            .collect()
    }
}

fn is_for_top_level_domain(cookie: &Cookie<'_>, url: &Url) -> bool {
    matches!(&cookie.domain, CookieDomain::Suffix(domain) if !domain.contains('.'))
        && !cookie.domain.host_is_identical(url)
}
