//! Classifies how a page's markup ends, which reveals truncation that HTTP does not report.

/// Elements whose end tags HTML does not allow to be omitted.
const CONTAINER_TAGS: [&str; 5] = ["div", "article", "main", "section", "table"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// The page has `</body>` or `</html>`.
    EndTag,
    /// The page has no `<html>` or `<body>` start tag, so no end tag is expected.
    Fragment,
    /// The page omits `</body>` and `</html>`, which HTML allows.
    NoEndTag,
    /// The page also omits a required end tag.
    UnclosedElement,
}

pub fn classify_ending(html: &str) -> Ending {
    let html = html.to_ascii_lowercase();
    let is_unclosed = |tag: &&str| {
        html.matches(&format!("<{tag}")).count() > html.matches(&format!("</{tag}")).count()
    };
    if html.contains("</html") || html.contains("</body") {
        Ending::EndTag
    } else if !html.contains("<html") && !html.contains("<body") {
        Ending::Fragment
    } else if CONTAINER_TAGS.iter().any(is_unclosed) {
        Ending::UnclosedElement
    } else {
        Ending::NoEndTag
    }
}

#[test]
fn only_a_missing_required_end_tag_is_an_unclosed_element() {
    for (html, expected) in [
        ("<HTML><div>a</BODY>", Ending::EndTag),
        ("<title>a</title><div>b", Ending::Fragment),
        ("<html><div><p>a</div><p>b", Ending::NoEndTag),
        ("<html><article><p>a", Ending::UnclosedElement),
    ] {
        assert_eq!(classify_ending(html), expected, "{html}");
    }
}
