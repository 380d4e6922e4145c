//! Computes how long a response stays fresh, as a private cache would (RFC 9111, section 4.2).

use std::time::{Duration, SystemTime};

use ureq::http::{HeaderMap, HeaderName, header};

use crate::discover::split_outside_quotes;

/// The value that section 1.2.2 gives to a number of seconds that overflows.
const MAX_SECONDS: u64 = 1 << 31;

/// Returns the freshness lifetime minus the `Age`, or `None` if `headers` state no lifetime.
pub fn compute_freshness(headers: &HeaderMap, response_time: SystemTime) -> Option<Duration> {
    let lifetime =
        parse_cache_control(headers).or_else(|| parse_expires(headers, response_time))?;
    let age = get_text(headers, header::AGE)
        .and_then(|list| parse_seconds(list.split(',').next()?))
        .unwrap_or_default();
    Some(lifetime.saturating_sub(age))
}

/// Returns the wait that `Retry-After` requests (RFC 9110, section 10.2.3).
pub fn parse_retry_after(headers: &HeaderMap, response_time: SystemTime) -> Option<Duration> {
    let value = get_text(headers, header::RETRY_AFTER)?;
    parse_seconds(value).or_else(|| compute_time_until(value, headers, response_time))
}

fn parse_cache_control(headers: &HeaderMap) -> Option<Duration> {
    let directives = headers
        .get_all(header::CACHE_CONTROL)
        .iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|value| split_outside_quotes(value, ','));
    let mut max_age = None;
    for directive in directives {
        let (name, argument) = directive.split_once('=').unwrap_or((directive, ""));
        match name.trim().to_ascii_lowercase().as_str() {
            // With an argument, `no-cache` applies only to the headers that it lists.
            "no-cache" | "no-store" if argument.is_empty() => return Some(Duration::ZERO),
            "max-age" if max_age.is_none() => {
                let seconds = parse_seconds(argument.trim().trim_matches('"'));
                max_age = Some(seconds.unwrap_or_default());
            }
            _ => {}
        }
    }
    max_age
}

/// An invalid date, such as `0`, means that the response has already expired (section 5.3).
fn parse_expires(headers: &HeaderMap, response_time: SystemTime) -> Option<Duration> {
    let expires = get_text(headers, header::EXPIRES)?;
    Some(compute_time_until(expires, headers, response_time).unwrap_or_default())
}

/// Measures from the `Date` header if there is one, so that the result does not depend on clock skew.
fn compute_time_until(
    date: &str,
    headers: &HeaderMap,
    response_time: SystemTime,
) -> Option<Duration> {
    let parse_time = |text| crate::parse_date(text).map(SystemTime::from);
    let start = get_text(headers, header::DATE)
        .and_then(parse_time)
        .unwrap_or(response_time);
    Some(parse_time(date)?.duration_since(start).unwrap_or_default())
}

fn parse_seconds(text: &str) -> Option<Duration> {
    let digits = text.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let seconds = digits.parse().unwrap_or(MAX_SECONDS);
    Some(Duration::from_secs(seconds.min(MAX_SECONDS)))
}

fn get_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

#[test]
fn freshness_follows_rfc_9111() {
    const DATE: &str = "Date: Sun, 06 Nov 1994 08:00:00 GMT";
    const EXPIRES: &str = "Expires: Sun, 06 Nov 1994 09:00:00 GMT";
    let cases: &[(&[&str], Option<u64>)] = &[
        (&[DATE], None),
        (&["Cache-Control: public, s-maxage=60"], None),
        (&["Cache-Control: private, Max-Age=\"60\""], Some(60)),
        (&["Cache-Control: max-age=60, max-age=90"], Some(60)),
        (&["Cache-Control: max-age=60", "Age: 45, 7"], Some(15)),
        (&["Cache-Control: max-age=60", "Age: 90"], Some(0)),
        (&["Cache-Control: max-age=60", "Age: -9"], Some(60)),
        (&["Cache-Control: max-age=-1", DATE, EXPIRES], Some(0)),
        (&["Cache-Control: max-age=60", DATE, EXPIRES], Some(60)),
        (
            &["Cache-Control: max-age=60", "Cache-Control: no-cache"],
            Some(0),
        ),
        (
            &["Cache-Control: no-cache=\"a, no-store, b\", max-age=60"],
            Some(60),
        ),
        (
            &["Cache-Control: max-age=99999999999999999999"],
            Some(MAX_SECONDS),
        ),
        (&[DATE, EXPIRES], Some(3600)),
        (&[DATE, "Expires: Sunday, 06-Nov-94 08:01:00 GMT"], Some(60)),
        (&[DATE, "Expires: Sun Nov  6 08:01:00 1994"], Some(60)),
        (&["Expires: Thu, 01 Jan 1970 00:02:00 GMT"], Some(120)),
        (&[DATE, "Expires: 0"], Some(0)),
        (&[DATE, "Expires: -1"], Some(0)),
    ];
    for (lines, expected_seconds) in cases {
        let headers = lines
            .iter()
            .map(|line| line.split_once(": ").unwrap())
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect();
        assert_eq!(
            compute_freshness(&headers, SystemTime::UNIX_EPOCH),
            expected_seconds.map(Duration::from_secs),
            "{lines:?}"
        );
    }
}
