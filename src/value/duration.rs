//! Playing times.

use std::time::Duration;

/// Reads seconds, `M:SS` or `H:MM:SS`, with an optional fraction, or units as in `1h 5 min` and `PT1H5M`.
pub fn parse(text: &str) -> Option<Duration> {
    clock(text).or_else(|| with_units(text))
}

fn clock(text: &str) -> Option<Duration> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let mut seconds = 0u64;
    for (index, part) in whole.split(':').enumerate() {
        let value: u32 = part.trim_ascii().parse().ok().filter(|_| index < 3)?;
        seconds = seconds * 60 + u64::from(value);
    }
    Some(Duration::new(
        seconds,
        super::date::nanos(fraction.as_bytes())?,
    ))
}

fn with_units(text: &str) -> Option<Duration> {
    let mut rest = text.trim_prefix("PT");
    let mut seconds = None;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let (unit, tail) = tail.split_at(
            tail.find(|c: char| c.is_ascii_digit())
                .unwrap_or(tail.len()),
        );
        let scale = match unit
            .trim_matches([' ', ',', '.'])
            .to_ascii_lowercase()
            .as_str()
        {
            "h" | "hr" | "hrs" | "hour" | "hours" => 3600,
            "m" | "min" | "mins" | "minute" | "minutes" => 60,
            "s" | "sec" | "secs" | "second" | "seconds" => 1,
            _ => return None,
        };
        seconds = Some(
            u64::from(number.parse::<u32>().ok()?)
                .saturating_mul(scale)
                .saturating_add(seconds.unwrap_or(0)),
        );
        rest = tail;
    }
    seconds.map(Duration::from_secs)
}

#[test]
fn durations_are_read_or_refused() {
    for (text, millis) in [
        ("1875", Some(1_875_000)),
        ("75:05", Some(4_505_000)),
        ("1:02:03.5", Some(3_723_500)),
        ("1h 5 min", Some(3_900_000)),
        ("PT1M30S", Some(90_000)),
        ("1:2:3:4", None),
        ("-5", None),
        ("1.5 hours", None),
        ("", None),
    ] {
        assert_eq!(
            parse(text).map(|duration| duration.as_millis()),
            millis,
            "{text}"
        );
    }
}
