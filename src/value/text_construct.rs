//! The `type` attribute of Atom's text constructs and content.

use super::{is_one_of, strip_prefix_any_case, trim};

#[derive(Clone, Copy, PartialEq)]
pub enum DeclaredType {
    Text,
    Html,
    Xhtml,
    /// Any other XML.
    Xml,
    Binary,
}

impl DeclaredType {
    /// Classifies the value of a `type` attribute, which is one of Atom's three words or a media type.
    pub fn from_attribute(value: Option<&str>) -> Self {
        let name = match value {
            None | Some("text") => return Self::Text,
            Some("html") => return Self::Html,
            Some(value) => trim(value.split(';').next().unwrap_or("")),
        };
        let suffix = name
            .get(name.len().saturating_sub("xml".len())..)
            .unwrap_or("");
        if is_one_of(name, &["html", "text/html"]) {
            Self::Html
        } else if is_one_of(name, &["xhtml", "application/xhtml+xml"]) {
            Self::Xhtml
        } else if !name.contains('/') {
            Self::Text
        } else if suffix.eq_ignore_ascii_case("xml") {
            Self::Xml
        } else if strip_prefix_any_case(name, "text/").is_some() {
            Self::Text
        } else {
            Self::Binary
        }
    }
}
