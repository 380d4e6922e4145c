//! Fetches the pages of one site, subject to robots.txt and a rate limit.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use url::{Origin, Url};

use super::parsed_page::ParsedPage;
use super::robots::Rules;
use super::truncation::{self, Ending};
use super::urls::is_same_site;
use crate::discover::Page;
use crate::fetch::{Client, Error, ErrorKind, Request, Response};
use crate::value::{Excerpt, html, strip_prefix_any_case};

const MAX_ATTEMPTS: u32 = 3;
const MAX_REFRESHES: usize = 3;
/// A server that asks for a longer wait than this is left alone for the rest of the run.
const MAX_WAIT: Duration = Duration::from_secs(120);

pub struct RateLimitedClient {
    client: Client,
    pause: Duration,
    /// The site to stay on, once the contents page has answered.
    pub site: Option<Url>,
    robots: HashMap<Origin, Rules>,
    last_request: Option<Instant>,
    is_suspended: bool,
    /// Whether a page of the site has had a `</body>` or `</html>` end tag.
    has_seen_end_tag: bool,
}

impl RateLimitedClient {
    pub fn new(client: Client, pause: Duration) -> Self {
        Self {
            client,
            pause,
            site: None,
            robots: HashMap::new(),
            last_request: None,
            is_suspended: false,
            has_seen_end_tag: false,
        }
    }

    /// Returns the page after redirects and refreshes, and the request that reached it.
    pub fn fetch_page(
        &mut self,
        mut request: Request,
    ) -> Result<(ParsedPage, Request), super::Error> {
        for _ in 0..=MAX_REFRESHES {
            let mut result = self.fetch_once(&request)?;
            if result.0.is_truncated && self.has_seen_end_tag {
                result = self.fetch_once(&request)?;
            }
            let (page, last_request) = result;
            match page.get_refresh_url() {
                Some(url) => request = last_request.follow(url.as_str())?,
                None => return Ok((page, last_request)),
            }
        }
        Err(Error::new(
            ErrorKind::Redirects,
            format!("more than {MAX_REFRESHES} pages each refresh to another"),
        )
        .into())
    }

    /// Fetches `url`, which is linked from the page that `request` reached.
    pub fn fetch_link(&mut self, request: &Request, url: &str) -> Result<ParsedPage, super::Error> {
        Ok(self.fetch_page(request.follow(url)?)?.0)
    }

    fn fetch_once(&mut self, request: &Request) -> Result<(ParsedPage, Request), super::Error> {
        let mut response = self.send_with_retries(request)?;
        let source = self.read_page(&mut response);
        self.last_request = Some(Instant::now());
        let source = source?;
        let has_framing = ["content-length", "transfer-encoding", "content-encoding"]
            .iter()
            .any(|name| response.header(name).is_some());
        let mut page = ParsedPage::parse(&source)?;
        let ending = truncation::classify_ending(&source.html);
        self.has_seen_end_tag |= ending == Ending::EndTag;
        let may_be_truncated = !has_framing || !source.html.trim_end().ends_with('>');
        page.is_truncated = may_be_truncated
            && (ending == Ending::UnclosedElement
                || ending == Ending::NoEndTag && self.has_seen_end_tag);
        Ok((page, response.request))
    }

    fn read_page(&self, response: &mut Response) -> Result<Page, super::Error> {
        let refuse = |what: &str| {
            super::Error::new(
                super::ErrorKind::NoText,
                format!("it is {}, not a page", Excerpt(what)),
            )
        };
        let media_type = response
            .header("content-type")
            .and_then(|value| value.split(';').next())
            .unwrap_or("")
            .trim()
            .to_owned();
        let is = |start| strip_prefix_any_case(&media_type, start).is_some();
        if !(media_type.is_empty()
            || is("text/")
            || is("application/xhtml")
            || is("application/xml")
            || is("application/octet"))
        {
            return Err(refuse(&media_type));
        }
        let mut page = response.page(&self.client)?;
        if page.html.starts_with("%PDF-")
            || page
                .html
                .bytes()
                .take(1024)
                .filter(|byte| *byte < 8)
                .count()
                > 4
        {
            return Err(refuse("a binary file"));
        } else if is("text/plain") && !page.html.trim_start().starts_with('<') {
            page.html = format!("<pre>{}</pre>", html::escape(&page.html));
        }
        Ok(page)
    }

    fn send_with_retries(&mut self, request: &Request) -> Result<Response, Error> {
        if self.is_suspended {
            return Err(Error::new(
                ErrorKind::Blocked,
                "not fetched, since the server asked for a long wait",
            ));
        }
        let client = self.client.clone();
        let mut attempt = 1;
        loop {
            match client.get_vetted(request.clone(), &mut |request| {
                self.authorize_request(request)
            }) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::Status(429))
                        || error.retry_after().is_some() =>
                {
                    let wait = error
                        .retry_after()
                        .unwrap_or(Duration::from_secs(2 * u64::from(attempt)));
                    self.is_suspended = wait > MAX_WAIT;
                    if self.is_suspended {
                        return Err(error);
                    }
                    std::thread::sleep(wait);
                    if attempt == MAX_ATTEMPTS {
                        return Err(error);
                    }
                    attempt += 1;
                }
                other => return other,
            }
        }
    }

    fn authorize_request(&mut self, request: &Request) -> Result<(), Error> {
        let refuse = |why: &str| Err(Error::new(ErrorKind::Blocked, why));
        if self
            .site
            .as_ref()
            .is_some_and(|site| !is_same_site(site, &request.url))
        {
            return refuse("it is on another site");
        }
        if !self.robots.contains_key(&request.url.origin()) {
            self.robots
                .insert(request.url.origin(), Rules::fetch(&self.client, request)?);
        }
        let rules = &self.robots[&request.url.origin()];
        if !rules.allow(&request.url) {
            return refuse("the site's robots.txt forbids it");
        }
        if let Some(last) = self.last_request {
            std::thread::sleep(
                self.pause
                    .max(rules.delay.min(MAX_WAIT))
                    .saturating_sub(last.elapsed()),
            );
        }
        self.last_request = Some(Instant::now());
        Ok(())
    }
}
