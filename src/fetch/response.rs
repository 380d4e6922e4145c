//! A response whose body has not been read yet.

use std::io::{self, Cursor, Read};
use std::time::Duration;

use super::{Client, Error, ErrorKind, Request};
use crate::discover::Page;
use crate::options::{Options, charset_parameter};
use crate::{Event, Parser, Reader};

/// A successful response. Reading it gives the body, unpacked; a body that is cut short gives an error.
pub struct Response {
    /// The last request, after redirects.
    pub(crate) request: Request,
    pub(super) moved_to: Option<String>,
    pub(super) found_on: Option<String>,
    pub(super) headers: ureq::http::HeaderMap,
    pub(super) fresh_for: Option<Duration>,
    pub(super) is_modified: bool,
    pub(super) body: Box<dyn Read + Send>,
}

impl std::fmt::Debug for Response {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Response")
            .field("url", &self.url())
            .field("is_modified", &self.is_modified)
            .finish_non_exhaustive()
    }
}

impl Response {
    /// The address that answered, after any redirects.
    pub fn url(&self) -> &str {
        self.request.url.as_str()
    }

    /// The address to use from now on, if the one asked for has moved permanently.
    pub fn moved_to(&self) -> Option<&str> {
        self.moved_to.as_deref()
    }

    /// The page that was asked for, if this is the feed that it points to.
    pub fn found_on(&self) -> Option<&str> {
        self.found_on.as_deref()
    }

    /// False when the server answered 304 to the request's validators. There is no body then.
    pub fn is_modified(&self) -> bool {
        self.is_modified
    }

    /// The value to give to [`Request::etag`] next time.
    pub fn etag(&self) -> Option<&str> {
        self.get_validator("etag", "if-none-match")
    }

    /// The value to give to [`Request::last_modified`] next time.
    pub fn last_modified(&self) -> Option<&str> {
        self.get_validator("last-modified", "if-modified-since")
    }

    /// A 304 response need not repeat a validator, and then the one in the request is still current.
    fn get_validator(&self, response_header: &str, request_header: &str) -> Option<&str> {
        let sent_value = self.request.get_header(request_header);
        self.header(response_header)
            .or(sent_value.filter(|_| !self.is_modified))
    }

    /// How long after its arrival the response stays fresh (RFC 9111, section 4.2). A poller can wait this long.
    ///
    /// It is the `max-age` of `Cache-Control`, or else the time from `Date` to `Expires`, minus the `Age`.
    /// It is zero for `no-cache`, `no-store` or an invalid value, and `None` if the server states no lifetime.
    /// Servers may state years, so apply a maximum of your own.
    pub fn fresh_for(&self) -> Option<Duration> {
        self.fresh_for
    }

    /// The first header of this name, in any letter case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers(name).next()
    }

    /// Every header of this name, in any letter case.
    pub fn headers(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.headers
            .get_all(name)
            .into_iter()
            .flat_map(|value| std::str::from_utf8(value.as_bytes()))
    }

    /// `options`, with this response's address as the base and its charset, where those are not set.
    pub fn options(&self, mut options: Options) -> Options {
        options.base.get_or_insert_with(|| self.url().to_owned());
        options.content_type(self.header("content-type").unwrap_or(""))
    }

    /// A reader that parses the body as it arrives, with the default options.
    pub fn into_reader(self) -> Reader<Self> {
        let options = self.options(Options::new());
        Reader::with_options(self, options)
    }

    /// Reads the body as an HTML page, with `client`'s settings.
    pub(crate) fn page(&mut self, client: &Client) -> Result<Page, Error> {
        let (mut bytes, max_bytes) = (Vec::new(), client.max_page_bytes);
        self.by_ref()
            .take((max_bytes as u64).saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(Error::of_body)?;
        if bytes.len() > max_bytes {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!(
                    "the page is larger than the page limit of {max_bytes} bytes; the max_page_bytes option raises it"
                ),
            ));
        }
        let charset = client
            .page_charset
            .as_deref()
            .or_else(|| charset_parameter(self.header("content-type")?));
        let mut page = Page::at(bytes, self.request.url.clone(), charset);
        page.link_header = self.headers("link").collect::<Vec<_>>().join(",");
        Ok(page)
    }

    /// Reads just enough to tell whether the body is a feed, and puts it back.
    pub(super) fn probe(&mut self) -> Result<Result<crate::Channel, crate::Error>, Error> {
        // The parser refuses what is not a feed within its first MiB of text.
        const MAX_BYTES: usize = 4 << 20;
        let mut parser = Parser::with_options(self.options(Options::new().extensions(false)));
        let (mut head, mut chunk) = (Vec::new(), vec![0; 16 << 10]);
        let verdict = loop {
            match parser.next_event() {
                Ok(Some(Event::Channel(channel))) => break Ok(*channel),
                Ok(Some(_)) => {}
                Err(error) if error.kind() == crate::ErrorKind::NotAFeed => break Err(error),
                Ok(None) if head.len() < MAX_BYTES && !parser.is_done() => {
                    let count = self.body.read(&mut chunk).map_err(Error::of_body)?;
                    head.extend_from_slice(&chunk[..count]);
                    if count == 0 {
                        parser.finish();
                    } else {
                        parser.push(&chunk[..count]);
                    }
                }
                // Limits are for the caller's own options to judge.
                _ => break Ok(crate::Channel::default()),
            }
        };
        self.body = Box::new(
            Cursor::new(head).chain(std::mem::replace(&mut self.body, Box::new(io::empty()))),
        );
        Ok(verdict)
    }
}

impl Read for Response {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.body.read(buffer)
    }
}
