//! A publisher's text, as it may be written into a page.

use std::fmt::{self, Display};

/// Text that is safe in content and in a quoted attribute.
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        html_escape::encode_quoted_attribute(self.0)
            .split(|c| c < ' ')
            .enumerate()
            .try_for_each(|(index, part)| write!(f, "{}{part}", if index > 0 { " " } else { "" }))
    }
}

pub struct Linked<'a>(pub &'a str, pub Option<&'a str>);

impl Display for Linked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Some(url) => write!(
                f,
                "<a href=\"{}\" rel=\"noopener\">{}</a>",
                Text(url),
                Text(self.0)
            ),
            None => Text(self.0).fmt(f),
        }
    }
}

pub struct Language<'a>(pub &'a Option<String>);

impl Display for Language<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|language| write!(f, " lang=\"{}\"", Text(language)))
    }
}
