//! Options and limits.

use std::sync::Arc;

use crate::value::url::split_credentials;

/// How to read a feed. The defaults suit input from strangers.
///
/// ```
/// let options = feedpull::Options::new().base("https://example.org/news/feed.xml");
/// let feed = feedpull::parse_with("<rss><channel><item><link>a.html</link></item></channel></rss>", options)?;
/// assert_eq!(feed.items[0].link.as_deref(), Some("https://example.org/news/a.html"));
/// # Ok::<(), feedpull::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) base: Option<String>,
    pub(crate) charset: Option<String>,
    pub(crate) strict: bool,
    pub(crate) extensions: bool,
    pub(crate) accelerator: bool,
    pub(crate) streams_channel: bool,
    pub(crate) fields: Option<Arc<[String]>>,
    pub(crate) http_charset: Option<String>,
    pub(crate) max_record_bytes: usize,
    pub(crate) max_depth: usize,
    pub(crate) max_entity_bytes: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            base: None,
            charset: None,
            strict: false,
            extensions: true,
            accelerator: true,
            streams_channel: false,
            fields: None,
            http_charset: None,
            max_record_bytes: 64 << 20,
            max_depth: 1024,
            max_entity_bytes: 8 << 20,
        }
    }
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The address the feed came from. Relative URLs resolve against `xml:base`, then this,
    /// then the channel's link, then its self link. A user name and password in it are dropped.
    pub fn base(mut self, url: impl Into<String>) -> Self {
        self.base = Some(split_credentials(&url.into()).0.into_owned());
        self
    }

    /// The input's encoding, as a label such as `"windows-1251"`. It beats the XML declaration
    /// and loses to a byte order mark.
    pub fn charset(mut self, label: impl Into<String>) -> Self {
        self.charset = Some(label.into());
        self
    }

    /// Takes the charset from an HTTP `Content-Type` value. It counts only for XML that declares no encoding
    /// itself, since servers often name a default that is wrong. If the two disagree, there is a warning.
    pub fn content_type(mut self, header: &str) -> Self {
        self.http_charset = charset_parameter(header).map(str::to_owned);
        self
    }

    /// Turns the first warning into an error. Off by default.
    pub fn strict(mut self, on: bool) -> Self {
        self.strict = on;
        self
    }

    /// Keeps elements that have no field of their own in [`Extensions`](crate::Extensions). On by default.
    pub fn extensions(mut self, keep: bool) -> Self {
        self.extensions = keep;
        self
    }

    /// Hands a channel's extensions out as [`Event::Extensions`](crate::Event::Extensions) once they pass 1 MiB,
    /// so that an export's terms take no memory. Without it, that happens only at the record limit.
    pub fn stream_channel(mut self, on: bool) -> Self {
        self.streams_channel = on;
        self
    }

    /// Builds only what these field paths need, as `Item::field` and `Item::extract` take them, which is faster.
    ///
    /// An item's other fields are then empty or incomplete, and faults in them may have no warning.
    pub fn only_fields<P: Into<String>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        self.fields = Some(paths.into_iter().map(Into::into).collect());
        self
    }

    /// With `false`, every tag goes through quick-xml. The results are the same, which is what tests use it for.
    pub fn accelerator(mut self, on: bool) -> Self {
        self.accelerator = on;
        self
    }

    /// The most that one item, or the channel's own data, may take: as UTF-8 in the input, and again
    /// in what is built from it. 64 MiB by default, and 1 GiB at most.
    pub fn max_record_bytes(mut self, bytes: usize) -> Self {
        self.max_record_bytes = bytes.min(1 << 30);
        self
    }

    /// How deep elements may nest, and how many namespace declarations may be in force. 1,024 by default.
    pub fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = levels;
        self
    }

    /// How far DOCTYPE entities may expand beyond the input that uses them. 8 MiB by default.
    ///
    /// The budget refills by four bytes for each byte read, so a long feed may use entities throughout.
    pub fn max_entity_bytes(mut self, bytes: usize) -> Self {
        self.max_entity_bytes = bytes;
        self
    }
}

/// The `charset` parameter of a media type.
pub(crate) fn charset_parameter(content_type: &str) -> Option<&str> {
    content_type.split(';').find_map(|parameter| {
        let (name, value) = parameter.split_once('=')?;
        let label = value.trim().trim_matches(['"', '\'']);
        (name.trim().eq_ignore_ascii_case("charset") && !label.is_empty()).then_some(label)
    })
}
