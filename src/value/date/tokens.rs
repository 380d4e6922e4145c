//! Cuts a date into numbers, words and signs.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Token<'a> {
    /// The digits as written, since `04` and `2004` say different things.
    Number(&'a str),
    Word(&'a str),
    Sign(char),
    Space,
}

/// `text` with full-width and Arabic digits and signs as ASCII.
pub fn narrow(text: &str) -> Cow<'_, str> {
    let ascii = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0),
        '\u{660}'..='\u{669}' => char::from_digit(u32::from(c) - 0x660, 10),
        '\u{60C}' => Some(','),
        _ => None,
    };
    if text.is_ascii() {
        text.into()
    } else {
        text.chars().map(|c| ascii(c).unwrap_or(c)).collect()
    }
}

/// Comments in parentheses go, unless they name the zone of a date that has no other.
pub fn split(text: &str) -> (Vec<Token<'_>>, Option<&str>) {
    let mut tokens = Vec::with_capacity(24);
    let mut comment = None;
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let (token, length) = match c {
            ' ' => (Token::Space, 1),
            ':' | ',' | '-' | '+' | '/' | '.' => (Token::Sign(c), 1),
            '0'..='9' => {
                let length = rest.bytes().take_while(u8::is_ascii_digit).count();
                (Token::Number(&rest[..length]), length)
            }
            '(' | '[' => {
                let inner = &rest[c.len_utf8()..];
                let (inside, after) = inner.split_once([')', ']']).unwrap_or((inner, ""));
                comment = Some(inside.trim());
                (Token::Space, rest.len() - after.len())
            }
            _ if is_cjk(c) => {
                let length = super::words::cjk_word_length(rest).unwrap_or(c.len_utf8());
                (Token::Word(&rest[..length]), length)
            }
            _ if c.is_alphabetic() => {
                let length = rest
                    .find(|c: char| !c.is_alphabetic() || is_cjk(c))
                    .unwrap_or(rest.len());
                (Token::Word(&rest[..length]), length)
            }
            _ if c.is_whitespace() || matches!(c, '\u{200E}' | '\u{200F}') => {
                (Token::Space, c.len_utf8())
            }
            '−' | '–' => (Token::Sign('-'), c.len_utf8()),
            _ => (Token::Sign(c), c.len_utf8()),
        };
        if token != Token::Space || tokens.last().is_some_and(|last| *last != Token::Space) {
            tokens.push(token);
        }
        rest = &rest[length..];
    }
    tokens.pop_if(|last| *last == Token::Space);
    (tokens, comment)
}

pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}')
}
