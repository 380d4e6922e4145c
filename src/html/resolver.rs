//! Resolves the links of one page or body, without letting a long base multiply its size.

use std::borrow::Cow;
use std::cell::Cell;

use encoding_rs::Encoding;
use url::Url;

/// The copies of the base may take this many times the size of the HTML, and this many more copies.
const BYTES_PER_BYTE: usize = 16;
const FREE_COPIES: usize = 8;

pub struct Resolver {
    base: Option<Url>,
    /// A browser sends a query in the page's own encoding.
    encoding: &'static Encoding,
    /// `None` once it has run out.
    allowance: Cell<Option<usize>>,
}

impl Resolver {
    pub fn new(base: Option<Url>, html_bytes: usize, encoding: &'static Encoding) -> Self {
        let allowance = BYTES_PER_BYTE * html_bytes
            + FREE_COPIES * base.as_ref().map_or(0, |base| base.as_str().len());
        Self {
            base,
            encoding,
            allowance: Cell::new(Some(allowance)),
        }
    }

    /// `None` if `written` is no URL, or is relative and the allowance has run out.
    pub fn resolve(&self, written: &str) -> Option<Url> {
        let is_absolute = crate::value::url::is_http(written);
        let base = self.base.as_ref().filter(|base| {
            !is_absolute && {
                self.allowance.set(
                    self.allowance
                        .get()
                        .and_then(|bytes| bytes.checked_sub(base.as_str().len())),
                );
                !self.is_spent()
            }
        });
        let encode: &dyn Fn(&str) -> Cow<'_, [u8]> = &|text| self.encoding.encode(text).0;
        Url::options()
            .base_url(base)
            .encoding_override(Some(encode))
            .parse(written)
            .ok()
    }

    pub fn is_spent(&self) -> bool {
        self.allowance.get().is_none()
    }
}
