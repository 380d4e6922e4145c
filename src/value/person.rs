//! A person written as one string.

use super::bytes::has_any;
use super::strip_prefix_any_case;

/// The name and address in `a@example.org (Name)`, `Name <a@example.org>` or `Name (a@example.org)`. Either may be empty.
#[inline]
pub fn split(text: &str) -> (&str, &str) {
    has_any(text, [b'@'..=b'@'])
        .then(|| with_address(text))
        .flatten()
        .unwrap_or((text, ""))
}

fn with_address(text: &str) -> Option<(&str, &str)> {
    if let Some(email) = address(text) {
        return Some(("", email));
    }
    let (opening_bracket, inner) = match text.strip_suffix(')') {
        Some(inner) => ('(', inner),
        None => ('<', text.strip_suffix('>')?),
    };
    let leading = inner
        .split_once(opening_bracket)
        .and_then(|(email, name)| Some((name, address(email)?)));
    let (name, email) = leading.or_else(|| {
        inner
            .rsplit_once(opening_bracket)
            .and_then(|(name, email)| Some((name, address(email)?)))
    })?;
    let name = name.trim();
    let name = name.strip_circumfix('"', '"').unwrap_or(name);
    // Some hosts repeat the address where the name belongs.
    Some((
        if name.eq_ignore_ascii_case(email) {
            ""
        } else {
            name
        },
        email,
    ))
}

fn address(text: &str) -> Option<&str> {
    let text = text.trim();
    let text = strip_prefix_any_case(text, "mailto:").unwrap_or(text);
    let (user, host) = text.split_once('@')?;
    let is_word = |part: &str| {
        !part.is_empty() && !part.contains(|c: char| c.is_whitespace() || "@<>(),/:".contains(c))
    };
    (is_word(user) && is_word(host) && (host.contains('.') || host == "localhost")).then_some(text)
}

#[test]
fn names_and_addresses_are_split() {
    for (text, name, email) in [
        (
            "desk@example.org (News (late) Desk)",
            Some("News (late) Desk"),
            Some("desk@example.org"),
        ),
        (
            "\"Desk, News\" <desk@example.org>",
            Some("Desk, News"),
            Some("desk@example.org"),
        ),
        (
            "Desk (late) (desk@example.org)",
            Some("Desk (late)"),
            Some("desk@example.org"),
        ),
        ("mailto:desk@example.org", None, Some("desk@example.org")),
        ("@desk@example.org", Some("@desk@example.org"), None),
        ("Desk@Harbour", Some("Desk@Harbour"), None),
        ("Desk (@desk)", Some("Desk (@desk)"), None),
    ] {
        assert_eq!(
            split(text),
            (name.unwrap_or(""), email.unwrap_or("")),
            "{text}"
        );
    }
}
