//! Media types (RFC 2045, 5.1).

use super::violation::{Verdict, require};
use crate::validate::rule::Rule;

pub fn check(text: &str) -> Verdict {
    require(
        skip_media_type(text.as_bytes()).is_some_and(<[u8]>::is_empty),
        Rule::InvalidMediaType,
        "a media type, such as text/html or audio/mpeg",
    )
}

/// Returns what follows the type, the subtype and the parameters.
fn skip_media_type(text: &[u8]) -> Option<&[u8]> {
    let mut rest = skip_token(skip_token(text)?.strip_prefix(b"/")?)?;
    while let Some(parameter) = rest.trim_ascii_start().strip_prefix(b";") {
        let value = skip_token(parameter.trim_ascii_start())?.strip_prefix(b"=")?;
        rest = skip_token(value).or_else(|| skip_quoted_string(value))?;
    }
    Some(rest)
}

fn skip_token(text: &[u8]) -> Option<&[u8]> {
    let is_token_byte = |byte: &&u8| {
        byte.is_ascii_alphanumeric()
            || byte.is_ascii_graphic() && !b"/()<>@,;:\\\"[]?=".contains(byte)
    };
    let length = text.iter().take_while(is_token_byte).count();
    (length > 0).then(|| &text[length..])
}

/// Returns what follows the quoted string (RFC 822, 3.3) at the start of `text`.
pub fn skip_quoted_string(text: &[u8]) -> Option<&[u8]> {
    let mut rest = text.strip_prefix(b"\"")?;
    loop {
        rest = match rest {
            [b'"', after @ ..] => return Some(after),
            [b'\\', _, after @ ..] | [_, after @ ..] => after,
            [] => return None,
        };
    }
}
