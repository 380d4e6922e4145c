//! Dates as publishers write them.
//!
//! The two standard layouts are read directly. Anything else is cut into tokens, and its parts are
//! recognised one by one. A token that no rule explains makes the whole date unreadable.

mod parts;
mod standard;
mod tokens;
mod words;

use crate::model::{ParseError, Timestamp};

/// Reads a date in any of the spellings that feeds use. It never guesses.
///
/// It takes loose RFC 822 and ISO 8601, named zones, AM and PM, Unix times, month names in two dozen
/// languages, and Chinese, Japanese and Korean forms. No zone means UTC. Dotted numbers are day first,
/// and a weekday may settle the order of others. What is impossible,
/// incomplete or ambiguous, an unknown zone name included, gives `None`.
///
/// ```
/// use feedpull::parse_date;
/// assert_eq!(parse_date("mar., 20 juil. 2021 01:06 +0200").unwrap().to_string(), "2021-07-20T01:06:00+02:00");
/// assert_eq!(parse_date("2021年4月23日 下午3:31").unwrap().to_string(), "2021-04-23T15:31:00Z");
/// assert_eq!(parse_date("03/04/2020"), None);
/// ```
#[inline]
pub fn parse_date(text: &str) -> Option<Timestamp> {
    standard::read(text.as_bytes()).or_else(|| parts::read(text))
}

/// Reads whatever [`parse_date`] does.
impl std::str::FromStr for Timestamp {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse_date(text).ok_or(ParseError("a date, or is an ambiguous one"))
    }
}

/// Whether `text` is a year or a month, which W3C's profile of ISO 8601 allows and which is no instant.
pub fn is_year_or_month(text: &str) -> bool {
    let (year, month) = text.split_once('-').unwrap_or((text, "01"));
    year.len() == 4
        && year.bytes().all(|byte| byte.is_ascii_digit())
        && month.len() == 2
        && matches!(month.parse(), Ok(1..=12u8))
}

/// The digits after a decimal point, in nanoseconds.
pub fn nanos(digits: &[u8]) -> Option<u32> {
    let nine = digits.iter().chain(std::iter::repeat(&b'0')).take(9);
    digits
        .iter()
        .all(u8::is_ascii_digit)
        .then(|| nine.fold(0, |value, digit| value * 10 + u32::from(digit - b'0')))
}

#[test]
fn the_direct_reader_agrees_with_the_general_one() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut direct = 0;
    for _ in 0..20_000 {
        let samples = [
            "Tue, 04 Jun 2024 08:30:00 +0230",
            "Sun, 29 Feb 2024 23:59:60 GMT",
            "2024-06-04T08:30:00.25-07:00",
            "2024-12-31T24:00:00Z",
            "4 Jun 2024 08:30:00 EDT",
        ];
        let mut bytes = samples[random.usize(..5)].as_bytes().to_vec();
        let at = random.usize(..bytes.len());
        bytes[at] = random.choice(*b"0123456789+-: aZ").unwrap();
        let text = String::from_utf8(bytes).unwrap();
        if let Some(time) = standard::read(text.as_bytes()) {
            assert_eq!(
                parts::read(&text).map(|time| time.to_string()),
                Some(time.to_string()),
                "{text}"
            );
            direct += 1;
        }
    }
    assert!(direct > 2000);
}

#[test]
fn a_name_that_languages_share_needs_more_to_go_on() {
    for (text, expected) in [
        ("14 listopada 2024", Some("2024-11-14")),
        ("14. listopada 2024.", None),
        ("pon, 14. listopada 2024.", Some("2024-10-14")),
        ("14. listopadu 2024", Some("2024-11-14")),
        ("14. červen 2024", Some("2024-06-14")),
        ("14 jui 2024", None),
        ("ven., 14 jui 2024", Some("2024-06-14")),
        ("Sze, 11 Sze 2024", Some("2024-09-11")),
        ("mar, 05/03/2024", Some("2024-03-05")),
        ("March, 29 Jan 2021", None),
        ("ngày 4 tháng 5 năm 2024", Some("2024-05-04")),
        ("14 Febuary 2023", Some("2023-02-14")),
        ("14 Marathon 2023", None),
        ("14 May 2024 12:00:00 Etc/GMT+5", None),
        ("14 May 2024 12:00:00 1234", None),
    ] {
        let date = parse_date(text).map(|time| time.to_string()[..10].to_owned());
        assert_eq!(date.as_deref(), expected, "{text}");
    }
}
