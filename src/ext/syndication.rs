//! The RSS 1.0 syndication module: how often a feed changes.

use std::num::NonZeroU32;
use std::time::Duration;

use super::choice;
use crate::{Timestamp, parse_date};

view! {
    /// The `sy:` elements.
    Syndication, syndication, Syndication, |e| {
        /// The period that the frequency counts in.
        period: Option<Period> = e.first("updatePeriod", |element| choice(element.text(), PERIODS)),
        /// Updates in each period.
        frequency: Option<u32> = e.number("updateFrequency").map(NonZeroU32::get),
        /// The time that the schedule counts from.
        base: Option<Timestamp> = e.first("updateBase", |element| parse_date(element.text())),
    }
}

impl Syndication<'_> {
    /// The time between updates. If only one of the period and frequency is given, the other is daily or 1.
    pub fn interval(&self) -> Option<Duration> {
        let (period, frequency) = (self.period(), self.frequency());
        let hours = match period.or(frequency.map(|_| Period::Daily))? {
            Period::Hourly => 1,
            Period::Daily => 24,
            Period::Weekly => 24 * 7,
            Period::Monthly => 24 * 30,
            Period::Yearly => 24 * 365,
        };
        Some(Duration::from_hours(hours) / frequency.unwrap_or(1))
    }
}

/// A period of updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Period {
    /// An hour.
    Hourly,
    /// A day.
    Daily,
    /// A week.
    Weekly,
    /// A month, which [`Syndication::interval`] takes as 30 days.
    Monthly,
    /// A year.
    Yearly,
}

const PERIODS: &[(&str, Period)] = &[
    ("hourly", Period::Hourly),
    ("daily", Period::Daily),
    ("weekly", Period::Weekly),
    ("monthly", Period::Monthly),
    ("yearly", Period::Yearly),
];

impl_names!(Period, PERIODS, "hourly, daily, weekly, monthly or yearly");
