//! Writes XML elements with a chain of calls, for documents that have no namespaces.

use super::xml::{Name, attribute, text};

/// An element whose start tag is still open.
#[must_use]
pub struct Element<'a, N> {
    pub out: &'a mut String,
    name: N,
}

#[inline]
pub fn open_element<N: Name>(out: &mut String, name: N) -> Element<'_, N> {
    out.push('<');
    name.write(out);
    Element { out, name }
}

/// Writes `<name>text</name>`, if there is text.
#[inline]
pub fn write_field(out: &mut String, name: impl Name, text: Option<impl AsRef<str>>) {
    if let Some(text) = text {
        open_element(out, name).text(text.as_ref());
    }
}

impl<N: Name> Element<'_, N> {
    #[inline]
    pub fn attribute(self, name: &str, value: Option<impl AsRef<str>>) -> Self {
        if let Some(value) = value {
            attribute(self.out, name, value.as_ref());
        }
        self
    }

    pub fn empty(self) {
        self.out.push_str("/>\n");
    }

    #[inline]
    pub fn text(self, content: &str) {
        self.content(|out| text(out, content));
    }

    #[inline]
    pub fn children(self, write: impl FnOnce(&mut String)) {
        self.content(|out| {
            out.push('\n');
            write(out);
        });
    }

    #[inline]
    pub fn content(self, write: impl FnOnce(&mut String)) {
        self.out.push('>');
        write(self.out);
        self.out.push_str("</");
        self.name.write(self.out);
        self.out.push_str(">\n");
    }
}
