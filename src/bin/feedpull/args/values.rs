//! Parsers for argument values.

use std::time::Duration;

use feedpull::fetch::Request;

/// Calls a builder's method if there is a value for it.
pub fn set_if_some<B, T>(builder: B, value: Option<T>, set: fn(B, T) -> B) -> B {
    value.into_iter().fold(builder, set)
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|seconds| (0.0..=86_400.0).contains(seconds));
    number
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds from 0 to 86400")
}

pub fn parse_header(text: &str) -> Result<(String, String), &'static str> {
    text.split_once(':')
        .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
        .ok_or("give NAME: VALUE")
}

pub fn parse_absolute_url(text: &str) -> Result<String, String> {
    url::Url::parse(&Request::redact(text))
        .map(|_| text.to_owned())
        .map_err(|cause| format!("{cause}; give one like https://example.org/"))
}

pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    let (digits, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let power = ["", "K", "M", "G"]
        .iter()
        .position(|name| unit.to_uppercase().trim_end_matches(['B', 'I']).trim() == *name);
    let bytes = digits
        .parse::<usize>()
        .ok()
        .zip(power)
        .and_then(|(count, power)| count.checked_mul(1 << (10 * power)));
    bytes.ok_or("give a number of bytes, with K, M or G for KiB, MiB or GiB")
}
