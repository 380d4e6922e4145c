//! The date formats of RFC 822, RFC 3339 and the W3C's profile of ISO 8601.

use chrono::{Datelike, NaiveDate};

use super::email::strip_comments;
use super::violation::{Verdict, reject, require};
use crate::validate::rule::Rule;

const WEEKDAYS: [&[u8; 3]; 7] = [b"Mon", b"Tue", b"Wed", b"Thu", b"Fri", b"Sat", b"Sun"];
const MONTHS: [&[u8; 3]; 12] = [
    b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec",
];
const ZONES: [&[u8]; 11] = [
    b"GMT", b"UT", b"Z", b"EST", b"EDT", b"CST", b"CDT", b"MST", b"MDT", b"PST", b"PDT",
];

/// RFC 822, 5.1, with the recommendations of the RSS Best Practices Profile, 3.2.
pub fn check_rfc822(text: &str) -> Verdict {
    let as_written = parse_rfc822(text);
    let Some(date) = as_written.or_else(|| parse_rfc822(&normalize_rfc822(text)?)) else {
        return reject(
            Rule::InvalidDate,
            "an RFC 822 date, such as Tue, 04 Jun 2024 08:30:00 GMT",
        );
    };
    let weekday = date.day.weekday();
    let weekday_index = weekday.num_days_from_monday() as usize;
    if date
        .weekday_index
        .is_some_and(|index| index != weekday_index)
    {
        return reject(Rule::InvalidDate, format!("the weekday {weekday}"));
    }
    require(
        as_written.is_some() && date.is_portable,
        Rule::DateFormat,
        "a four-digit year, single spaces, the usual letter case, and no comment or military zone",
    )
}

#[derive(Clone, Copy)]
struct Rfc822Date {
    day: NaiveDate,
    weekday_index: Option<usize>,
    /// Whether it has a four-digit year and no military zone other than `Z`.
    is_portable: bool,
}

/// Accepts only single spaces and the letter case of the RFC's grammar.
fn parse_rfc822(text: &str) -> Option<Rfc822Date> {
    let mut cursor = Cursor(text.as_bytes());
    let weekday_index = cursor.read_name(&WEEKDAYS);
    if weekday_index.is_some() {
        cursor.skip(b',')?;
        cursor.skip(b' ')?;
    }
    let day = cursor.read_number(2).or_else(|| cursor.read_number(1))?;
    cursor.skip(b' ')?;
    let month = cursor.read_name(&MONTHS)? as u32 + 1;
    cursor.skip(b' ')?;
    let full_year = cursor.read_number(4);
    // RFC 2822, 4.3, gives the century.
    let year = full_year.or_else(|| {
        let year = cursor.read_number(2)?;
        Some(year + if year < 50 { 2000 } else { 1900 })
    })?;
    cursor.skip(b' ')?;
    cursor.skip_hour_and_minute()?;
    if cursor.skip(b':').is_some() {
        cursor.skip_second()?;
    }
    cursor.skip(b' ')?;
    let is_military = match cursor.0 {
        [
            b'+' | b'-',
            b'0'..=b'9',
            b'0'..=b'9',
            b'0'..=b'5',
            b'0'..=b'9',
        ] => false,
        zone if ZONES.contains(&zone) => false,
        [b'A'..=b'I' | b'K'..=b'Y'] => true,
        _ => return None,
    };
    Some(Rfc822Date {
        day: NaiveDate::from_ymd_opt(year as i32, month, day)?,
        weekday_index,
        is_portable: full_year.is_some() && !is_military,
    })
}

/// Removes the variation that RFC 822 allows: comments, whitespace between tokens, and letter case.
fn normalize_rfc822(text: &str) -> Option<String> {
    let uppercase = strip_comments(text)?
        .to_ascii_uppercase()
        .replace(',', ", ");
    let mut tokens: Vec<String> = uppercase
        .split_ascii_whitespace()
        .map(String::from)
        .collect();
    let (_zone, others) = tokens.split_last_mut()?;
    for token in others {
        token.get_mut(1..)?.make_ascii_lowercase();
    }
    let joined = tokens.join(" ");
    Some(
        joined
            .replace(" ,", ",")
            .replace(" :", ":")
            .replace(": ", ":"),
    )
}

/// RFC 3339, 5.6, with an uppercase `T` and `Z`.
pub fn check_rfc3339(text: &str) -> Verdict {
    require(
        parse_precision(text) == Some(Precision::Second),
        Rule::InvalidDate,
        "an RFC 3339 date, such as 2024-06-04T08:30:00Z",
    )
}

pub fn check_w3c(text: &str) -> Verdict {
    require(
        parse_precision(text).is_some(),
        Rule::InvalidDate,
        "a W3C date, such as 2024-06-04 or 2024-06-04T08:30:00Z",
    )
}

/// ISO 8601's extended format, in which the time and the zone are optional.
pub fn check_iso8601(text: &str) -> Verdict {
    let is_valid = parse_precision(text).is_some_and(|precision| precision != Precision::Month)
        || parse_precision(&insert_zone(text)).is_some();
    require(
        is_valid,
        Rule::InvalidDate,
        "an ISO 8601 date, such as 2024-06-04T08:30+02:00",
    )
}

/// Rewrites a zone without a colon, or a missing zone, as the W3C format has it.
fn insert_zone(text: &str) -> String {
    match text.split_at_checked(text.len().saturating_sub(2)) {
        Some((start, minutes)) if matches!(start.as_bytes(), [.., b'+' | b'-', _, _]) => {
            format!("{start}:{minutes}")
        }
        _ => format!("{text}Z"),
    }
}

/// Whether `text` is `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
pub fn is_calendar_date(text: &str) -> bool {
    matches!(
        parse_precision(text),
        Some(Precision::Month | Precision::Day)
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Precision {
    /// A month, or only a year.
    Month,
    Day,
    Minute,
    Second,
}

/// Parses a W3C date, and returns how precise it is.
fn parse_precision(text: &str) -> Option<Precision> {
    let mut cursor = Cursor(text.as_bytes());
    let year = cursor.read_number(4)?;
    if cursor.0.is_empty() {
        return Some(Precision::Month);
    }
    cursor.skip(b'-')?;
    let month = cursor
        .read_number(2)
        .filter(|month| (1..=12).contains(month))?;
    if cursor.0.is_empty() {
        return Some(Precision::Month);
    }
    cursor.skip(b'-')?;
    NaiveDate::from_ymd_opt(year as i32, month, cursor.read_number(2)?)?;
    if cursor.0.is_empty() {
        return Some(Precision::Day);
    }
    cursor.skip(b'T')?;
    cursor.skip_hour_and_minute()?;
    let mut precision = Precision::Minute;
    if cursor.skip(b':').is_some() {
        cursor.skip_second()?;
        precision = Precision::Second;
        if cursor.skip(b'.').is_some() {
            cursor.read_number(1)?;
            while cursor.read_number(1).is_some() {}
        }
    }
    if cursor.skip(b'Z').is_none() {
        cursor.skip(b'+').or_else(|| cursor.skip(b'-'))?;
        cursor.skip_hour_and_minute()?;
    }
    cursor.0.is_empty().then_some(precision)
}

/// The unread bytes of a date.
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    #[inline]
    fn skip(&mut self, byte: u8) -> Option<()> {
        self.0 = self.0.strip_prefix(&[byte])?;
        Some(())
    }

    #[inline]
    fn read_number(&mut self, digit_count: usize) -> Option<u32> {
        let (digits, rest) = self.0.split_at_checked(digit_count)?;
        let number = digits.iter().try_fold(0, |number, digit| {
            Some(number * 10 + char::from(*digit).to_digit(10)?)
        })?;
        self.0 = rest;
        Some(number)
    }

    /// Reads one of `names`, and returns its index.
    fn read_name(&mut self, names: &[&[u8; 3]]) -> Option<usize> {
        let (name, rest) = self.0.split_first_chunk::<3>()?;
        let index = names.iter().position(|own| *own == name)?;
        self.0 = rest;
        Some(index)
    }

    fn skip_hour_and_minute(&mut self) -> Option<()> {
        self.read_number(2).filter(|hour| *hour < 24)?;
        self.skip(b':')?;
        self.read_number(2).filter(|minute| *minute < 60).map(drop)
    }

    /// 60 is a leap second.
    fn skip_second(&mut self) -> Option<()> {
        self.read_number(2).filter(|second| *second <= 60).map(drop)
    }
}
