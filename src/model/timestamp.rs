//! An instant with its written offset. This is the only module that uses chrono.

use std::fmt;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, Timelike, Utc};

/// An instant, and the UTC offset it was written with.
///
/// Timestamps compare by instant and are shown as RFC 3339. They convert to and from
/// `chrono::DateTime` and [`SystemTime`], and to `jiff::Timestamp` under the `jiff` feature.
///
/// ```
/// let time = feedpull::parse_date("Tue, 4 Jun 2024 10:30 CEST").unwrap();
/// assert_eq!(time.to_string(), "2024-06-04T10:30:00+02:00");
/// assert_eq!(time, feedpull::parse_date("2024-06-04T08:30:00Z").unwrap());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(DateTime<FixedOffset>);

/// A calendar date and clock reading at an offset from UTC.
#[derive(Clone, Copy, Default)]
pub(crate) struct Civil {
    pub year: u32,
    pub month: u32,
    pub day: u32,
    pub hour: u32,
    pub minute: u32,
    pub second: u32,
    pub nanos: u32,
    pub offset_seconds: i32,
}

impl Timestamp {
    /// 1970-01-01T00:00:00Z.
    pub const UNIX_EPOCH: Self = Self(DateTime::from_naive_utc_and_offset(
        DateTime::UNIX_EPOCH.naive_utc(),
        FixedOffset::east_opt(0).expect("zero is a valid offset"),
    ));

    /// The instant `seconds` and `nanos` after the Unix epoch, in UTC. `None` outside the years 1 to 9999.
    pub fn from_unix(seconds: i64, nanos: u32) -> Option<Self> {
        Self::checked(DateTime::from_timestamp(seconds, nanos)?.fixed_offset())
    }

    /// Whole seconds since the Unix epoch.
    pub fn unix_seconds(self) -> i64 {
        self.0.timestamp()
    }

    /// The fraction of the second, in nanoseconds.
    pub fn subsec_nanos(self) -> u32 {
        self.0.timestamp_subsec_nanos().min(999_999_999)
    }

    /// The written offset, in seconds east of UTC.
    pub fn offset_seconds(self) -> i32 {
        self.0.offset().local_minus_utc()
    }

    /// Shows the timestamp as RSS and HTTP write it: `Tue, 04 Jun 2024 10:30:00 +0200`.
    pub fn rfc2822(self) -> impl fmt::Display {
        Rfc2822(self)
    }

    /// Accepts 24:00:00 as the end of the day, and reads a leap second as the second before it.
    #[inline(always)]
    pub(crate) fn from_civil(civil: Civil) -> Option<Self> {
        let Civil {
            hour,
            minute,
            second,
            nanos,
            ..
        } = civil;
        let is_end_of_day = (hour, minute, second, nanos) == (24, 0, 0, 0)
            && (civil.year, civil.month, civil.day) != (9999, 12, 31);
        if !(hour < 24 || is_end_of_day)
            || minute >= 60
            || second > 60
            || !(1..=9999).contains(&civil.year)
        {
            return None;
        }
        let (date, offset) = (
            NaiveDate::from_ymd_opt(civil.year as i32, civil.month, civil.day)?,
            FixedOffset::east_opt(civil.offset_seconds)?,
        );
        const DAY: i32 = 24 * 3600;
        let (date, seconds) =
            match (hour * 3600 + minute * 60 + second.min(59)) as i32 - civil.offset_seconds {
                seconds @ ..0 => (date.pred_opt()?, seconds + DAY),
                seconds @ DAY.. => (date.succ_opt()?, seconds - DAY),
                seconds => (date, seconds),
            };
        let time = NaiveTime::from_num_seconds_from_midnight_opt(seconds as u32, nanos)?;
        Some(Self(DateTime::from_naive_utc_and_offset(
            date.and_time(time),
            offset,
        )))
    }

    /// Both text formats have four-digit years and offsets in whole minutes.
    fn checked(time: DateTime<FixedOffset>) -> Option<Self> {
        let time = if time.offset().local_minus_utc() % 60 == 0 {
            time
        } else {
            time.to_utc().fixed_offset()
        };
        (1..=9999).contains(&time.year()).then_some(Self(time))
    }

    fn saturating(time: Option<DateTime<FixedOffset>>, is_early: bool) -> Self {
        let bound = if is_early {
            -62_135_596_800
        } else {
            253_402_300_799
        };
        time.and_then(Self::checked)
            .or_else(|| Self::from_unix(bound, 0))
            .expect("the bounds are in range")
    }

    /// The sign, hours and minutes of the offset.
    fn zone(self) -> (u8, u32, u32) {
        let minutes = self.offset_seconds().unsigned_abs() / 60;
        (
            if self.offset_seconds() < 0 {
                b'-'
            } else {
                b'+'
            },
            minutes / 60,
            minutes % 60,
        )
    }
}

/// Writes each number as two digits at its index in `template`.
#[inline]
fn fill<const N: usize>(template: &mut [u8], numbers: [(usize, u32); N]) -> &str {
    for (at, number) in numbers {
        template[at] = b'0' + (number / 10) as u8;
        template[at + 1] = b'0' + (number % 10) as u8;
    }
    std::str::from_utf8(template).expect("the template and digits are ASCII")
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let t = self.0.naive_local();
        let year = t.year().unsigned_abs();
        let (sign, hours, minutes) = self.zone();
        let mut text = *b"0000-00-00T00:00:00+00:00";
        text[19] = sign;
        #[rustfmt::skip]
        let text = fill(&mut text, [
            (0, year / 100), (2, year % 100), (5, t.month()), (8, t.day()),
            (11, t.hour()), (14, t.minute()), (17, t.second()), (20, hours), (23, minutes),
        ]);
        f.write_str(&text[..19])?;
        match self.subsec_nanos() {
            0 => {}
            nanos if nanos % 1_000_000 == 0 => write!(f, ".{:03}", nanos / 1_000_000)?,
            nanos if nanos % 1000 == 0 => write!(f, ".{:06}", nanos / 1000)?,
            nanos => write!(f, ".{nanos:09}")?,
        }
        f.write_str(if self.offset_seconds() == 0 {
            "Z"
        } else {
            &text[19..]
        })
    }
}

struct Rfc2822(Timestamp);

impl fmt::Display for Rfc2822 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let t = self.0.0.naive_local();
        let year = t.year().unsigned_abs();
        let (sign, hours, minutes) = self.0.zone();
        let mut text = *b"Www, 00 Mmm 0000 00:00:00 +0000";
        text[..3].copy_from_slice(
            &b"MonTueWedThuFriSatSun"[t.weekday().num_days_from_monday() as usize * 3..][..3],
        );
        text[8..11].copy_from_slice(
            &b"JanFebMarAprMayJunJulAugSepOctNovDec"[t.month0() as usize * 3..][..3],
        );
        text[26] = sign;
        #[rustfmt::skip]
        let text = fill(&mut text, [
            (5, t.day()), (12, year / 100), (14, year % 100),
            (17, t.hour()), (20, t.minute()), (23, t.second()), (27, hours), (29, minutes),
        ]);
        f.write_str(text)
    }
}

impl fmt::Debug for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Timestamp> for DateTime<FixedOffset> {
    fn from(time: Timestamp) -> Self {
        time.0
    }
}

impl From<Timestamp> for DateTime<Utc> {
    fn from(time: Timestamp) -> Self {
        time.0.to_utc()
    }
}

/// Times outside the years 1 to 9999 become the nearest time inside them.
impl<Tz: chrono::TimeZone> From<DateTime<Tz>> for Timestamp {
    fn from(time: DateTime<Tz>) -> Self {
        Self::saturating(Some(time.fixed_offset()), time.timestamp() < 0)
    }
}

/// Times that the platform's clock cannot hold become the Unix epoch.
impl From<Timestamp> for SystemTime {
    fn from(time: Timestamp) -> Self {
        let whole = Duration::from_secs(time.unix_seconds().unsigned_abs());
        let second = match time.unix_seconds() {
            0.. => Self::UNIX_EPOCH.checked_add(whole),
            _ => Self::UNIX_EPOCH.checked_sub(whole),
        };
        second.map_or(Self::UNIX_EPOCH, |second| {
            second + Duration::from_nanos(time.subsec_nanos().into())
        })
    }
}

/// Times outside the years 1 to 9999 become the nearest time inside them.
impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        let since = time.duration_since(SystemTime::UNIX_EPOCH);
        let is_early = since.is_err();
        let span =
            chrono::TimeDelta::from_std(since.unwrap_or_else(|before| before.duration())).ok();
        let time = span.and_then(|span| {
            Self::UNIX_EPOCH
                .0
                .checked_add_signed(if is_early { -span } else { span })
        });
        Self::saturating(time, is_early)
    }
}

/// The last day of the year 9999 is past jiff's range and becomes its maximum.
#[cfg(feature = "jiff")]
impl From<Timestamp> for jiff::Timestamp {
    fn from(time: Timestamp) -> Self {
        Self::new(time.unix_seconds(), time.subsec_nanos().cast_signed()).unwrap_or(Self::MAX)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Timestamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Timestamp {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let time = DateTime::parse_from_rfc3339(&String::deserialize(deserializer)?);
        time.map(Self::from).map_err(serde::de::Error::custom)
    }
}
