//! Writes XML elements that are well-formed whatever text they are given.

use super::escape::{self, EscapeContext};

/// A valid name: whole, or as a prefix and the rest.
pub trait Name: Copy {
    fn write(self, out: &mut String);
}

impl Name for &str {
    #[inline]
    fn write(self, out: &mut String) {
        out.push_str(self);
    }
}

impl Name for (&str, &str) {
    #[inline]
    fn write(self, out: &mut String) {
        if !self.0.is_empty() {
            out.push_str(self.0);
            out.push(':');
        }
        out.push_str(self.1);
    }
}

#[inline(always)]
pub fn attribute(out: &mut String, name: impl Name, value: &str) {
    out.push(' ');
    name.write(out);
    out.push_str("=\"");
    escape::append(out, value, EscapeContext::Attribute);
    out.push('"');
}

#[inline]
pub fn text(out: &mut String, text: &str) {
    escape::append(out, text, EscapeContext::Content);
}

/// Writes the XML declaration, and a style sheet processing instruction if there is a `stylesheet_url`.
pub fn write_prolog(out: &mut String, stylesheet_url: Option<&str>) {
    out.push_str("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    if let Some(url) = stylesheet_url {
        let is_css = url
            .split(['?', '#'])
            .next()
            .is_some_and(|path| path.ends_with(".css"));
        out.push_str("<?xml-stylesheet");
        attribute(out, "href", url);
        attribute(out, "type", if is_css { "text/css" } else { "text/xsl" });
        out.push_str("?>\n");
    }
}
