//! The links in an HTTP `Link` header (RFC 8288).

use super::links::Link;

pub fn read(header: &str) -> impl Iterator<Item = Link> {
    split_outside_quotes(header, ',').filter_map(|link| {
        let (href, parameters) = link.trim_start().strip_prefix('<')?.split_once('>')?;
        let parameter = |name| get_parameter(parameters, name).unwrap_or("").into();
        Some(Link {
            href: href.into(),
            rel: parameter("rel"),
            media_type: parameter("type"),
            title: parameter("title"),
            ..Link::default()
        })
    })
}

/// Returns the unquoted value of `name` in a list of `;name=value` parameters.
pub fn get_parameter<'a>(parameters: &'a str, name: &str) -> Option<&'a str> {
    let (_, value) = split_outside_quotes(parameters, ';')
        .filter_map(|pair| pair.split_once('='))
        .find(|pair| pair.0.trim().eq_ignore_ascii_case(name))?;
    Some(value.trim().trim_matches('"'))
}

/// Splits a header value at each `separator` that is outside quotes and angle brackets.
pub fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut closing_delimiter = None;
    text.split(move |c| {
        closing_delimiter = match (closing_delimiter, c) {
            (None, '<') => Some('>'),
            (None, '"') => Some('"'),
            (awaited, c) => awaited.filter(|awaited| *awaited != c),
        };
        closing_delimiter.is_none() && c == separator
    })
}

#[test]
fn commas_inside_a_link_do_not_end_it() {
    let links: Vec<_> = read(r#"</a,b>; title="x, y; z"; REL=alternate, </c>;rel="hub""#)
        .map(|link| format!("{} {} {}", link.href, link.rel, link.title))
        .collect();
    assert_eq!(links, ["/a,b alternate x, y; z", "/c hub "]);
}
