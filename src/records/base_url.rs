//! What relative URLs resolve against.

use crate::input::Limits;
use crate::value::url::{has_scheme, resolve};

#[derive(Clone, Copy, Default)]
pub struct BaseUrl<'a> {
    /// The innermost `xml:base`, resolved as far as it could be when it was read.
    xml_base: Option<&'a str>,
    /// The `base` option, or else the URL of the channel.
    document_url: Option<&'a str>,
}

impl<'a> BaseUrl<'a> {
    #[inline]
    pub fn new(xml_base: Option<&'a str>, document_url: Option<&'a str>) -> Self {
        Self {
            xml_base,
            document_url,
        }
    }

    /// Returns the base inside an element that may have its own `xml_base`.
    #[inline]
    pub fn with_xml_base(self, xml_base: Option<&'a str>) -> Self {
        Self {
            xml_base: xml_base.or(self.xml_base),
            ..self
        }
    }

    #[inline]
    pub fn has_xml_base(self) -> bool {
        self.xml_base.is_some()
    }

    #[inline]
    pub fn document_url(self) -> Option<&'a str> {
        self.document_url
    }

    /// Resolves `url`. A base is copied into every URL that it resolves, so each copy is charged.
    pub fn resolve(self, url: &str, limits: &mut Limits) -> String {
        if has_scheme(url) {
            return url.to_owned();
        }
        let document_bytes = self.document_url.map_or(0, str::len);
        match self.xml_base {
            Some(base) if has_scheme(base) => {
                limits.charge_base_url(base.len());
                resolve(url, Some(base))
            }
            Some(base) => {
                limits.charge_base_url(base.len() + document_bytes);
                resolve(url, Some(&resolve(base, self.document_url)))
            }
            None => {
                limits.charge_base_url(document_bytes);
                resolve(url, self.document_url)
            }
        }
    }
}

/// The base URLs of a document, for XML and JSON alike.
#[derive(Clone, Default)]
pub struct BaseUrlState {
    option: Option<String>,
    /// How many containers are open.
    depth: usize,
    /// The depth of each container that changes the `xml:base`, and the base inside it.
    xml_bases: Vec<(usize, Option<String>)>,
    /// The channel's URL as it was known at the first item, so that what follows an item never changes how another is read.
    channel_url: Option<String>,
    has_items: bool,
}

impl BaseUrlState {
    pub fn new(option: Option<&str>) -> Self {
        Self {
            option: option.filter(|url| has_scheme(url)).map(str::to_owned),
            ..Self::default()
        }
    }

    /// Returns the base for the fields of a channel whose URL is so far `channel_url`.
    #[inline]
    pub fn for_channel<'a>(&'a self, channel_url: Option<&'a str>) -> BaseUrl<'a> {
        let xml_base = self.xml_bases.last().and_then(|(_, base)| base.as_deref());
        BaseUrl::new(xml_base, self.option.as_deref().or(channel_url))
    }

    #[inline]
    pub fn for_item(&self) -> BaseUrl<'_> {
        self.for_channel(self.channel_url.as_deref())
    }

    /// Whether the current channel has had an item.
    #[inline]
    pub fn has_items(&self) -> bool {
        self.has_items
    }

    pub fn begin_items(&mut self, channel_url: Option<&str>) {
        self.has_items = true;
        self.channel_url = channel_url.map(str::to_owned);
    }

    pub fn begin_further_channel(&mut self) {
        self.has_items = false;
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn enter_container(&mut self) {
        self.depth += 1;
    }

    /// Sets the `xml:base` inside the innermost container.
    pub fn set_xml_base(&mut self, base: Option<String>) {
        self.xml_bases.push((self.depth, base));
    }

    pub fn leave_container(&mut self) {
        while self
            .xml_bases
            .pop_if(|(depth, _)| *depth == self.depth)
            .is_some()
        {}
        self.depth -= 1;
    }
}
