//! Integers, decimals and clock times.

use super::violation::{Verdict, require};
use crate::validate::rule::Rule;

#[inline]
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parses an integer that has no sign.
#[inline]
pub fn parse_digits(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Parses a finite number.
pub fn parse_decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether `text` is digits, with an optional fraction after a period.
pub fn is_fixed_point(text: &str) -> bool {
    match text.split_once('.') {
        Some((integer, fraction)) => is_digits(integer) && is_digits(fraction),
        None => is_digits(text),
    }
}

/// Returns the number of fields in `S`, `M:SS` or `H:MM:SS`, each of which may end in a fraction.
pub fn count_clock_fields(text: &str) -> Option<usize> {
    let (clock, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let mut fields = clock.split(':');
    let mut field_count = 1;
    if !is_digits(fields.next()?) || !is_digits(fraction) {
        return None;
    }
    for field in fields {
        parse_digits(field).filter(|number| field.len() <= 2 && *number < 60)?;
        field_count += 1;
    }
    (field_count <= 3).then_some(field_count)
}

/// Normal play time (RFC 2326, 3.6).
pub fn check_play_time(text: &str) -> Verdict {
    require(
        text == "now" || matches!(count_clock_fields(text), Some(1 | 3)),
        Rule::InvalidValue,
        "seconds or H:MM:SS, with an optional fraction",
    )
}
