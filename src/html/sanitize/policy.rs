//! What safe HTML may hold.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use html5ever::LocalName;

use super::lazy;

/// Elements, and the attributes that they may have beside the general ones.
#[rustfmt::skip]
const ELEMENTS: &[(&str, &str)] = &[
    ("abbr acronym address article aside b bdi bdo br caption center cite code data dd details dfn div dl dt em figcaption figure footer \
      h1 h2 h3 h4 h5 h6 header hgroup i kbd mark nav p picture pre rb rp rt rtc ruby s samp section small span strike strong sub summary sup \
      tt u ul var wbr", ""),
    ("a", "href hreflang"),
    ("img", "src srcset sizes alt width height align"),
    ("audio", "src loop"),
    ("video", "src poster width height loop"),
    ("source", "src srcset sizes media type"),
    ("track", "src kind srclang label"),
    ("blockquote q", "cite"),
    ("del ins", "cite datetime"),
    ("time", "datetime"),
    ("hr", "align size width"),
    ("ol", "start reversed type"),
    ("li", "value"),
    ("table", "align summary"),
    ("thead tbody tfoot tr", "align"),
    ("col colgroup", "align span"),
    ("td th", "align colspan rowspan scope"),
];
const GENERAL_ATTRIBUTES: [&str; 3] = ["lang", "title", "dir"];

const MATH_ELEMENTS: &str = "math annotation menclose merror mfenced mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow \
    ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics";
const MATH_ATTRIBUTES: &str = "accent accentunder alttext close columnalign columnspan display displaystyle encoding fence form largeop \
    linethickness lspace mathvariant movablelimits notation open rowspan rspace scriptlevel separator separators stretchy symmetric width";

/// What runs, or changes the page around it, whatever a caller allows.
const NEVER: &str = "script style base link meta noscript noembed noframes plaintext template textarea title xmp svg";
/// The attributes that are read to make links of embeds, and to find footnotes.
const ALSO_READ: [&str; 3] = ["data", "id", "name"];

type UrlFilter = dyn Fn(&str, &str) -> Option<String> + Send + Sync;

/// What [`safe_html`](crate::safe_html) keeps, for a caller who wants more or less.
///
/// ```
/// use feedpull::{HtmlPolicy, TextType};
///
/// let policy = HtmlPolicy::new().allow("code", ["class"]).deny("audio").filter_urls(|element, url| match element {
///     "img" => Some(format!("https://proxy.example.org/{url}")),
///     _ => Some(url.to_owned()),
/// });
/// let html = policy.clean("<code class=rust>x</code><img src=a.png>", TextType::Html, Some("https://example.org/"));
/// assert_eq!(html, r#"<code class="rust">x</code><img src="https://proxy.example.org/https://example.org/a.png">"#);
/// ```
#[derive(Clone)]
#[must_use]
pub struct HtmlPolicy {
    elements: HashMap<LocalName, Allowed>,
    /// Every attribute that any element may have, by the length of its name.
    attribute_names: Vec<Vec<Box<[u8]>>>,
    schemes: Vec<String>,
    pub(super) id_prefix: Option<String>,
    pub(super) url_filter: Option<Arc<UrlFilter>>,
}

#[derive(Clone, Default)]
pub(super) struct Allowed {
    pub attributes: Vec<LocalName>,
    pub is_math: bool,
}

impl fmt::Debug for HtmlPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HtmlPolicy")
            .field("elements", &self.elements.len())
            .field("schemes", &self.schemes)
            .finish_non_exhaustive()
    }
}

impl Default for HtmlPolicy {
    fn default() -> Self {
        Self::new()
    }
}

impl HtmlPolicy {
    /// The policy of [`safe_html`](crate::safe_html).
    pub fn new() -> Self {
        let schemes = ["http", "https", "mailto", "tel", "ftp", "magnet"]
            .map(str::to_owned)
            .into();
        let mut policy = Self {
            elements: HashMap::new(),
            attribute_names: Vec::new(),
            schemes,
            id_prefix: None,
            url_filter: None,
        };
        ALSO_READ
            .into_iter()
            .chain(lazy::SRC_ATTRIBUTES)
            .chain(lazy::SRCSET_ATTRIBUTES)
            .for_each(|name| policy.read_attribute(name));
        for (elements, attributes) in ELEMENTS
            .iter()
            .copied()
            .chain([(MATH_ELEMENTS, MATH_ATTRIBUTES)])
        {
            let allowed = Allowed {
                attributes: policy.attributes(attributes.split_whitespace()),
                is_math: elements == MATH_ELEMENTS,
            };
            policy.elements.extend(
                elements
                    .split_whitespace()
                    .map(|name| (name.into(), allowed.clone())),
            );
        }
        policy
    }

    /// Keeps `element`, and these attributes on it. An `iframe` is given a `sandbox`.
    ///
    /// Scripts, style sheets, SVG, event handlers and `srcdoc` cannot be allowed.
    pub fn allow<'a>(
        mut self,
        element: &str,
        attributes: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let (element, attributes) = (element.to_ascii_lowercase(), self.attributes(attributes));
        if !NEVER.split(' ').any(|name| name == element) {
            self.elements
                .entry(element.into())
                .or_default()
                .attributes
                .extend(attributes);
        }
        self
    }

    /// Drops the tags of `element`, and keeps what is between them.
    pub fn deny(mut self, element: &str) -> Self {
        self.elements.remove(&element.to_ascii_lowercase().into());
        self
    }

    /// Keeps URLs with this scheme, beside http, https, mailto, tel, ftp and magnet. `javascript` cannot be allowed.
    pub fn allow_scheme(mut self, scheme: &str) -> Self {
        self.schemes
            .extend(Some(scheme.to_ascii_lowercase()).filter(|scheme| !scheme.ends_with("script")));
        self
    }

    /// What the ids of footnotes begin with. By default it is `fp-` and a digest of the text, so that items on one page differ.
    pub fn id_prefix(self, prefix: impl Into<String>) -> Self {
        Self {
            id_prefix: Some(prefix.into()),
            ..self
        }
    }

    /// Shows `filter` each element's name and absolute URL. It gives the URL to write, or `None` to drop it.
    pub fn filter_urls(
        self,
        filter: impl Fn(&str, &str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            url_filter: Some(Arc::new(filter)),
            ..self
        }
    }

    fn attributes<'a>(&mut self, own: impl IntoIterator<Item = &'a str>) -> Vec<LocalName> {
        let names = own
            .into_iter()
            .chain(GENERAL_ATTRIBUTES)
            .map(str::to_ascii_lowercase);
        let harmless = names.filter(|name| {
            !name.starts_with("on") && !matches!(&**name, "srcdoc" | "sandbox" | "rel" | "controls")
        });
        harmless
            .inspect(|name| self.read_attribute(name))
            .map(LocalName::from)
            .collect()
    }

    fn read_attribute(&mut self, name: &str) {
        if !self.reads_attribute(name.as_bytes()) {
            self.attribute_names
                .resize(self.attribute_names.len().max(name.len() + 1), Vec::new());
            self.attribute_names[name.len()].push(name.as_bytes().into());
        }
    }

    pub(super) fn reads_attribute(&self, name: &[u8]) -> bool {
        self.attribute_names.get(name.len()).is_some_and(|names| {
            names
                .iter()
                .any(|own| own.first() == name.first() && **own == *name)
        })
    }

    pub(super) fn element(&self, name: &LocalName) -> Option<&Allowed> {
        self.elements.get(name)
    }

    pub(super) fn has_scheme(&self, scheme: &str) -> bool {
        self.schemes.iter().any(|own| own == scheme)
    }
}
