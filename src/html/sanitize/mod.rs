//! Bodies as HTML that is safe to put in a page.
//!
//! The HTML is parsed, and written anew from what the policy allows. All text and every attribute value
//! is escaped, and no element that is written has raw text, so the result cannot be read as anything else.

mod lazy;
mod policy;
mod srcset;
mod writer;

use std::sync::LazyLock;

pub use policy::HtmlPolicy;

use super::resolver::Resolver;
use super::tree::Tree;
use crate::model::{Item, TextType};
use crate::value::{plain, url};

static USUAL_POLICY: LazyLock<HtmlPolicy> = LazyLock::new(HtmlPolicy::new);

impl Item {
    /// The content, or else the summary, as [safe HTML](safe_html).
    ///
    /// URLs inside it resolve against [`base_url`](Self::base_url).
    ///
    /// ```
    /// let feed = feedpull::parse(r#"<rss><channel><item><link>https://example.org/a/</link>
    ///     <description><![CDATA[<img src="b.png" onerror="steal()"><script>steal()</script>]]></description>
    /// </item></channel></rss>"#)?;
    /// assert_eq!(feed.items[0].safe_html().unwrap(), r#"<img src="https://example.org/a/b.png">"#);
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    pub fn safe_html(&self) -> Option<String> {
        self.safe_html_with(&USUAL_POLICY)
    }

    /// As [`safe_html`](Self::safe_html), by another policy.
    pub fn safe_html_with(&self, policy: &HtmlPolicy) -> Option<String> {
        self.body()
            .map(|(text, text_type)| policy.clean(text, text_type, self.base_url()))
    }
}

/// A publisher's text as HTML that is safe to put in a page.
///
/// Plain text is escaped, and keeps its line breaks. HTML keeps its formatting, links, footnotes, images,
/// audio, video and MathML, and an embed becomes a link. A lazy-loaded image gets its real URL. It loses scripts, styles, forms, event handlers
/// and `javascript:` links. Relative URLs resolve against `base`, and go if there is none. HTML that nests
/// more than 1,024 deep, or leaves so much unclosed that parsing it would be slow, is reduced to its text.
pub fn safe_html(text: &str, text_type: TextType, base: Option<&str>) -> String {
    USUAL_POLICY.clean(text, text_type, base)
}

impl HtmlPolicy {
    /// As [`safe_html`], by this policy.
    pub fn clean(&self, text: &str, text_type: TextType, base: Option<&str>) -> String {
        match text_type {
            TextType::Text => with_breaks(text),
            TextType::Html if !plain::has_markup(text) => with_breaks(&plain::decoded(text)),
            TextType::Html => match self.rewrite(text, base) {
                // What was inside an element that went may nest differently without it.
                (html, true) if self.url_filter.is_none() => self.rewrite(&html, None).0,
                // Only the second pass may filter, or the filter would receive its own results.
                (_, true) => {
                    let mut unfiltered = self.clone();
                    unfiltered.url_filter = None;
                    self.rewrite(&unfiltered.rewrite(text, base).0, None).0
                }
                (html, false) => html,
            },
        }
    }

    fn rewrite(&self, text: &str, base: Option<&str>) -> (String, bool) {
        let Ok(tree) = Tree::of_fragment(text, |name| self.reads_attribute(name)) else {
            return (with_breaks(&plain::of_html(text)), false);
        };
        let parse_base = || {
            base.filter(|base| url::is_http(base))
                .and_then(|base| ::url::Url::parse(base).ok())
        };
        writer::write(
            &tree,
            self,
            text,
            base,
            &std::cell::LazyCell::new(|| {
                Resolver::new(parse_base(), text.len(), encoding_rs::UTF_8)
            }),
        )
    }
}

fn with_breaks(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 32);
    writer::escape(text, writer::Place::Lines, &mut out);
    out
}
