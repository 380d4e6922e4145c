//! Writes what a policy allows of a tree.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Deref;

use fearless_simd::{Level, Simd, dispatch};
use html5ever::{local_name, ns};

use super::lazy::{self, FallbackDetector};
use super::policy::{Allowed, HtmlPolicy};
use super::srcset;
use crate::html::resolver::Resolver;
use crate::html::tree::{Element, Tree, Visit};
use crate::model::stable_hash;
use crate::value::block;
use crate::value::html::VOID;
use crate::value::plain::breaks_line;

const USUAL_ID_PREFIX: &str = "fp-";
/// How much of the text goes into the prefix of its ids.
const DIGESTED_BYTES: usize = 256;

/// The HTML, and whether an element went that may have kept those in it apart from those around it.
pub fn write(
    tree: &Tree,
    policy: &HtmlPolicy,
    source: &str,
    base: Option<&str>,
    resolver: &dyn Deref<Target = Resolver>,
) -> (String, bool) {
    let mut writer = Writer {
        policy,
        resolver,
        footnotes: Footnotes::of(tree, policy, source, base),
        out: String::with_capacity(source.len() + source.len() / 4),
        open: Vec::new(),
        links_open: 0,
        latest_embed: String::new(),
        has_lost_boundary: false,
        fallbacks: FallbackDetector::default(),
    };
    // Text that has only inline markup is laid out by its line breaks.
    let place = if tree
        .elements()
        .any(|element| breaks_line(&element.name.local))
    {
        Place::Text
    } else {
        Place::Lines
    };
    let mut hidden_depth = 0;
    for visit in tree.walk() {
        match visit {
            Visit::Start(_) if hidden_depth > 0 => hidden_depth += 1,
            Visit::End(_) if hidden_depth > 0 => hidden_depth -= 1,
            Visit::Text(_) if hidden_depth > 0 => {}
            Visit::Start(element) => hidden_depth = usize::from(!writer.start(element)),
            Visit::End(element) => writer.end(element),
            Visit::Text(text) => writer.text(text, place),
        }
    }
    (writer.out, writer.has_lost_boundary)
}

struct Writer<'a> {
    policy: &'a HtmlPolicy,
    resolver: &'a dyn Deref<Target = Resolver>,
    footnotes: Footnotes<'a>,
    out: String,
    open: Vec<Open>,
    links_open: usize,
    latest_embed: String,
    has_lost_boundary: bool,
    fallbacks: FallbackDetector,
}

#[derive(Clone, Copy, Default)]
struct Open {
    is_written: bool,
    is_in_math: bool,
    is_boundary: bool,
    is_in_noscript: bool,
}

impl Writer<'_> {
    /// Says whether what is in the element is content.
    fn start(&mut self, element: &Element) -> bool {
        let (name, parent) = (
            &element.name.local,
            self.open.last().copied().unwrap_or_default(),
        );
        self.has_lost_boundary |= parent.is_boundary;
        let is_in_math = parent.is_in_math || *name == local_name!("math");
        let namespace = if is_in_math { ns!(mathml) } else { ns!(html) };
        let allowed = self
            .policy
            .element(name)
            .filter(|allowed| allowed.is_math == is_in_math && element.name.ns == namespace);
        match (allowed, &**name) {
            (Some(allowed), "iframe") => {
                self.write_start_tag(element, allowed);
                self.out.push_str("</iframe>");
                return false;
            }
            (Some(_), "img")
                if self
                    .fallbacks
                    .check_duplicate(element, parent.is_in_noscript) =>
            {
                return false;
            }
            (Some(allowed), _) => self.write_start_tag(element, allowed),
            (None, "iframe") => {
                self.embed(element, "src");
                return false;
            }
            (None, "embed") => self.embed(element, "src"),
            (None, "object") => self.embed(element, "data"),
            (
                None,
                "script" | "style" | "title" | "desc" | "template" | "noembed" | "noframes"
                | "select" | "annotation-xml",
            ) => return false,
            (None, _) => {}
        }
        let is_boundary = allowed.is_none() && !matches!(&**name, "font" | "big" | "label" | "o:p");
        self.links_open += usize::from(*name == local_name!("a"));
        self.open.push(Open {
            is_written: allowed.is_some(),
            is_in_math: parent.is_in_math || is_in_math && allowed.is_some(),
            is_boundary,
            is_in_noscript: parent.is_in_noscript || *name == local_name!("noscript"),
        });
        true
    }

    fn end(&mut self, element: &Element) {
        let name = &element.name.local;
        self.links_open -= usize::from(*name == local_name!("a"));
        if self.open.pop().is_some_and(|open| open.is_written) && !VOID.contains(&&**name) {
            self.out.extend(["</", name, ">"]);
        }
    }

    fn text(&mut self, text: &str, place: Place) {
        // A parser drops a line break that comes first in a `<pre>`.
        if text.starts_with('\n') && self.out.ends_with("<pre>") {
            self.out.push('\n');
        }
        let is_in_math = self.open.last().is_some_and(|open| open.is_in_math);
        escape(
            text,
            if is_in_math { Place::Text } else { place },
            &mut self.out,
        );
    }

    fn write_start_tag(&mut self, element: &Element, allowed: &Allowed) {
        let name = &*element.name.local;
        self.out.extend(["<", name]);
        if let Some(id) = self.footnotes.id_of(element) {
            attribute("id", &id, &mut self.out);
        }
        let has_lazy_src =
            allowed.attributes.contains(&local_name!("src")) && self.write_lazy_src(element);
        let has_lazy_srcset =
            allowed.attributes.contains(&local_name!("srcset")) && self.write_lazy_srcset(element);
        for own in element
            .attributes
            .iter()
            .filter(|own| allowed.attributes.contains(&own.name.local))
        {
            let value = match &*own.name.local {
                "id" => None,
                "src" if has_lazy_src => None,
                "srcset" if has_lazy_srcset => None,
                "href" => self
                    .footnotes
                    .link_to(&own.value)
                    .map(Cow::from)
                    .or_else(|| self.url(name, &own.value)),
                "src" | "poster" | "cite" | "data" | "action" | "formaction" | "background"
                | "ping" => self.url(name, &own.value),
                "srcset" => self.srcset(name, &own.value).map(Cow::from),
                _ => Some(Cow::from(&*own.value)),
            };
            value
                .iter()
                .for_each(|value| attribute(&own.name.local, value, &mut self.out));
        }
        self.out.push_str(match name {
            "a" => " rel=\"noopener noreferrer\">",
            "audio" | "video" => " controls=\"\">",
            "iframe" => " sandbox=\"allow-scripts allow-same-origin allow-popups\">",
            _ => ">",
        });
    }

    /// Writes `src` from a lazy-loading attribute, and returns whether there was an allowed URL.
    fn write_lazy_src(&mut self, element: &Element) -> bool {
        lazy::get_src(element)
            .and_then(|written| self.url(&element.name.local, written))
            .inspect(|url| attribute("src", url, &mut self.out))
            .is_some()
    }

    /// As [`Self::write_lazy_src`], for `srcset`.
    fn write_lazy_srcset(&mut self, element: &Element) -> bool {
        lazy::get_srcset(element)
            .and_then(|written| self.srcset(&element.name.local, written))
            .inspect(|list| attribute("srcset", list, &mut self.out))
            .is_some()
    }

    /// An embed becomes a link, unless it is too small to see. `<object>` and the `<embed>` in it are one.
    fn embed(&mut self, element: &Element, source: &str) {
        let is_hidden = ["width", "height"]
            .into_iter()
            .any(|side| matches!(element.attribute(side), Some("0" | "1")));
        let url = lazy::get_src(element)
            .or_else(|| element.attribute(source))
            .filter(|_| !is_hidden)
            .and_then(|written| self.url("a", written));
        let Some(url) = url.filter(|url| *url != self.latest_embed) else {
            return;
        };
        let is_link = self.links_open == 0 && self.policy.element(&local_name!("a")).is_some();
        if is_link {
            self.out.push_str("<a");
            attribute("href", &url, &mut self.out);
            self.out.push_str(" rel=\"noopener noreferrer\">");
        }
        escape(
            element
                .attribute("title")
                .map(str::trim)
                .filter(|title| !title.is_empty())
                .unwrap_or(&url),
            Place::Text,
            &mut self.out,
        );
        self.out.push_str(if is_link { "</a> " } else { " " });
        self.latest_embed = url.into_owned();
    }

    fn url<'u>(&self, element: &str, written: &'u str) -> Option<Cow<'u, str>> {
        let url = if written.starts_with("https://") || written.starts_with("http://") {
            Cow::from(written)
        } else {
            String::from(
                self.resolver
                    .resolve(written)
                    .filter(|url| self.policy.has_scheme(url.scheme()))?,
            )
            .into()
        };
        match &self.policy.url_filter {
            Some(filter) => filter(element, &url).map(Cow::from),
            None => Some(url),
        }
    }

    fn srcset(&self, element: &str, written: &str) -> Option<String> {
        let mut list = String::with_capacity(written.len());
        for (url, descriptor) in srcset::candidates(written)
            .filter_map(|(url, descriptor)| Some((self.url(element, url)?, descriptor)))
        {
            list.extend([
                if list.is_empty() { "" } else { ", " },
                &url,
                if descriptor.is_empty() { "" } else { " " },
                descriptor,
            ]);
        }
        (!list.is_empty()).then_some(list)
    }
}

/// The ids that the HTML's own links point to. No others are kept.
#[derive(Default)]
struct Footnotes<'a> {
    ids: HashSet<Cow<'a, str>>,
    prefix: Cow<'a, str>,
    /// An id that begins with this has its prefix already.
    mark: &'a str,
    own_url: OwnUrl<'a>,
}

impl<'a> Footnotes<'a> {
    fn of(tree: &'a Tree, policy: &'a HtmlPolicy, source: &str, base: Option<&'a str>) -> Self {
        let own_url = OwnUrl::new(base.unwrap_or(""));
        let links = tree
            .elements()
            .filter(|element| element.name.local == local_name!("a"));
        let targets: HashSet<_> = links
            .filter_map(|link| own_url.get_fragment(link.attribute("href")?))
            .collect();
        if targets.is_empty() {
            return Self::default();
        }
        let ids = tree
            .elements()
            .filter(|element| policy.element(&element.name.local).is_some())
            .flat_map(names);
        let start: String = source.chars().take(DIGESTED_BYTES).collect();
        let usual = || {
            format!(
                "{USUAL_ID_PREFIX}{:08x}-",
                (stable_hash([&*start, &source.len().to_string()]) >> 96) as u32
            )
            .into()
        };
        Self {
            ids: ids
                .filter(|id| targets.contains(*id))
                .map(Cow::from)
                .collect(),
            prefix: policy.id_prefix.as_deref().map_or_else(usual, Cow::from),
            mark: policy.id_prefix.as_deref().unwrap_or(USUAL_ID_PREFIX),
            own_url,
        }
    }

    fn id_of(&self, element: &Element) -> Option<String> {
        (!self.ids.is_empty()).then(|| names(element).find_map(|id| self.prefixed(id)))?
    }

    fn link_to(&self, href: &str) -> Option<String> {
        Some(format!(
            "#{}",
            self.prefixed(&self.own_url.get_fragment(href)?)?
                .replace('%', "%25")
        ))
    }

    fn prefixed(&self, id: &str) -> Option<String> {
        self.ids.contains(id).then(|| {
            [
                if id.starts_with(self.mark) {
                    ""
                } else {
                    &self.prefix
                },
                id,
            ]
            .concat()
        })
    }
}

/// What a fragment can call the element.
fn names(element: &Element) -> impl Iterator<Item = &str> {
    element.attribute("id").into_iter().chain(
        element
            .attribute("name")
            .filter(|_| element.name.local == local_name!("a")),
    )
}

/// The spellings of the document's own URL: absolute, from the root, and its last path segment.
#[derive(Default)]
struct OwnUrl<'a>([&'a str; 3]);

impl<'a> OwnUrl<'a> {
    fn new(base: &'a str) -> Self {
        let absolute = base.split_once('#').map_or(base, |(url, _)| url);
        let before_query = absolute.split_once('?').map_or(absolute, |(url, _)| url);
        let mut slashes = before_query.match_indices('/').skip("//".len());
        let path_start = slashes.next().map(|(index, _)| index);
        let last_slash = slashes.last().map(|(index, _)| index).or(path_start);
        Self([
            absolute,
            path_start.map_or("", |index| &absolute[index..]),
            last_slash.map_or("", |index| &absolute[index + 1..]),
        ])
    }

    /// Returns the decoded fragment of `href` if it points into this document.
    fn get_fragment<'h>(&self, href: &'h str) -> Option<Cow<'h, str>> {
        let (url, fragment) = href.trim_ascii().split_once('#')?;
        (url.is_empty() || self.0.contains(&url))
            .then(|| percent_encoding::percent_decode_str(fragment).decode_utf8_lossy())
    }
}

fn attribute(name: &str, value: &str, out: &mut String) {
    out.extend([" ", name, "=\""]);
    escape(value, Place::Attribute, out);
    out.push('"');
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Text,
    /// Text whose line breaks are to show.
    Lines,
    Attribute,
}

pub fn escape(text: &str, place: Place, out: &mut String) {
    dispatch!(Level::new(), simd => escape_blocks(simd, text, place, out));
}

#[inline(always)]
fn escape_blocks<S: Simd>(simd: S, text: &str, place: Place, out: &mut String) {
    let own = match place {
        Place::Text => b'&',
        Place::Lines => b'\n',
        Place::Attribute => b'"',
    };
    block::replace(
        simd,
        text,
        out,
        #[inline(always)]
        |block| {
            block.find_equal(b'&')
                | block.find_equal(b'<')
                | block.find_equal(b'>')
                | block.find_equal(own)
                | block.find_pair(0xC2, 0xA0)
        },
        |rest| match rest {
            [b'&', ..] => Some(("&amp;", 1)),
            [b'<', ..] => Some(("&lt;", 1)),
            [b'>', ..] => Some(("&gt;", 1)),
            [b'"', ..] => Some(("&quot;", 1)),
            [b'\n', ..] => Some(("<br>\n", 1)),
            [_, 0xA0, ..] => Some(("&nbsp;", 2)),
            _ => None,
        },
    );
}
