//! Email addresses (RFC 2822, 3.4.1, with the non-ASCII characters of RFC 6532).

use super::media_type::skip_quoted_string;
use super::violation::{Verdict, reject, require};
use crate::validate::rule::Rule;
use crate::value::strip_prefix_any_case;

pub fn check_address(text: &str) -> Verdict {
    require(
        is_address(text),
        Rule::InvalidEmail,
        "only an email address, such as name@example.org",
    )
}

/// RSS Best Practices Profile, 3.3.
pub fn check_contact(text: &str) -> Verdict {
    let (first_word, name) = text.split_once(' ').unwrap_or((text, "()"));
    let name = name.trim_ascii_start();
    if is_address(first_word) && name.starts_with('(') && name.ends_with(')') {
        return Ok(());
    }
    let has_address = match strip_prefix_any_case(text, "mailto:") {
        Some(recipient) => recipient.contains('@') || recipient.contains("%40"),
        None => strip_comments(text)
            .is_some_and(|text| text.split([' ', '\t', '\n', ',', '<', '>']).any(is_address)),
    };
    if has_address {
        reject(Rule::EmailFormat, "the form name@example.org (Name)")
    } else {
        reject(
            Rule::InvalidEmail,
            "an email address, as in name@example.org (Name)",
        )
    }
}

pub fn is_address(text: &str) -> bool {
    text.rsplit_once('@').is_some_and(|(local_part, domain)| {
        let is_quoted = || skip_quoted_string(local_part.as_bytes()).is_some_and(<[u8]>::is_empty);
        let is_literal = domain.starts_with('[') && domain.ends_with(']');
        (is_dot_atom(local_part) || is_quoted()) && (is_literal || is_dot_atom(domain))
    })
}

fn is_dot_atom(text: &str) -> bool {
    let is_atom_byte = |byte: u8| {
        byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"!#$%&'*+-/=?^_`{|}~".contains(&byte)
    };
    text.split('.')
        .all(|atom| !atom.is_empty() && atom.bytes().all(is_atom_byte))
}

/// Replaces each comment (RFC 822, 3.4.3) by a space. Returns `None` if the parentheses do not balance.
pub fn strip_comments(text: &str) -> Option<String> {
    let mut stripped = String::with_capacity(text.len());
    let mut depth = 0usize;
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '(' => depth += 1,
            ')' => {
                depth = depth.checked_sub(1)?;
                stripped.push(' ');
            }
            '\\' if depth > 0 => _ = chars.next(),
            _ if depth == 0 => stripped.push(c),
            _ => {}
        }
    }
    (depth == 0).then_some(stripped)
}
