//! Valid XML names.

use std::borrow::Cow;

use crate::value::bytes::has_only;

/// `name` with `_` for whatever XML does not allow in a name (XML 1.0, productions 4 and 4a).
#[inline]
pub fn to_valid_name(name: &str) -> Cow<'_, str> {
    if is_plain(name) {
        name.into()
    } else {
        replace_invalid_characters(name)
    }
}

#[cold]
fn replace_invalid_characters(name: &str) -> Cow<'_, str> {
    let starts = |c: char| {
        matches!(c, 'a'..='z' | 'A'..='Z' | '_' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}' | '\u{F8}'..='\u{2FF}' | '\u{370}'..='\u{37D}'
            | '\u{37F}'..='\u{1FFF}' | '\u{2070}'..='\u{218F}' | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}')
    };
    let continues = |c: char| {
        starts(c) || matches!(c, '0'..='9' | '-' | '.' | '\u{B7}' | '\u{300}'..='\u{36F}')
    };
    if name.starts_with(starts) && name.chars().all(continues) {
        return name.into();
    }
    let lead = (!name.starts_with(starts)).then_some('_');
    lead.into_iter()
        .chain(name.chars().map(|c| if continues(c) { c } else { '_' }))
        .collect()
}

/// Whether `name` is a valid one of only ASCII letters, digits, `_` and `-`, as nearly all are.
#[inline]
pub fn is_plain(name: &str) -> bool {
    name.as_bytes().first().is_some_and(u8::is_ascii_alphabetic)
        && has_only(
            name,
            [
                b'a'..=b'z',
                b'A'..=b'Z',
                b'0'..=b'9',
                b'_'..=b'_',
                b'-'..=b'-',
            ],
        )
}
