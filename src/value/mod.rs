//! Pure functions from a field's text to a value, and the vector searches that all layers share.

pub mod block;
pub mod bytes;
pub mod clean;
pub mod date;
pub mod duration;
mod excerpt;
pub mod html;
pub mod lines;
#[cfg_attr(
    not(feature = "serde"),
    allow(dead_code, reason = "only projection uses it then")
)]
pub mod path_syntax;
pub mod person;
pub mod plain;
pub mod reference;
pub mod scripts;
pub mod text_construct;
pub mod url;
pub mod xhtml;

pub use excerpt::Excerpt;

/// `str::trim`, with a shortcut for the usual text that has nothing to lose.
#[inline]
pub fn trim(text: &str) -> &str {
    #[inline(never)]
    fn trim_any(text: &str) -> &str {
        // Every kind of space that is not ASCII's begins with one of these bytes, and has at most three.
        let may_be_space = |byte: &u8| matches!(byte, 0x0B | 0xC2 | 0xE1..=0xE3);
        let text = text.trim_ascii();
        let has_space = match text.as_bytes() {
            [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => false,
            [first, .., third, second, last]
                if ![first, third, second, last].into_iter().any(may_be_space) =>
            {
                false
            }
            _ => text.starts_with(char::is_whitespace) || text.ends_with(char::is_whitespace),
        };
        if has_space { text.trim() } else { text }
    }
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        [] => text,
        _ => trim_any(text),
    }
}

/// Whether `character` is outside the `Char` production of XML 1.0.
pub fn is_forbidden_in_xml(character: char) -> bool {
    matches!(character, '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}')
}

pub fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

pub fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// `text` trimmed, unless that leaves nothing.
#[inline]
pub fn nonempty(mut text: String) -> Option<String> {
    let trimmed = text.substr_range(trim(&text))?;
    text.truncate(trimmed.end);
    if trimmed.start > 0 {
        text.drain(..trimmed.start);
    }
    (!text.is_empty()).then_some(text)
}
