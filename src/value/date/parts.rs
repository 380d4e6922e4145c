//! Recognises the parts of a date in any order: clock, zone, month word and numbers.

use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};

use super::tokens::{self, Token, Token::*};
use super::words::{self, Unit, Word as Meaning};
use crate::model::{Civil, Timestamp};

const MAX_BYTES: usize = 160;

pub fn read(text: &str) -> Option<Timestamp> {
    let text = (text.len() <= MAX_BYTES).then(|| tokens::narrow(text))?;
    let (tokens, comment) = tokens::split(&text);
    match tokens[..] {
        [Number(digits)] if is_packed_hour(digits) => return None,
        [Number(digits)] if matches!(digits.len(), 9 | 10) => return unix(digits, ""),
        [Number(digits)] if digits.len() == 13 => return unix(&digits[..10], &digits[10..]),
        [Number(digits), Sign('.'), Number(fraction)] if digits.len() == 10 => {
            return unix(digits, fraction);
        }
        _ => {}
    }
    let mut parts = Parts {
        is_cjk: !text.is_ascii() && text.contains(tokens::is_cjk),
        ..Parts::default()
    };
    parts.take_all(match tokens[..] {
        // A template has put a number where the weekday belongs.
        [
            Number(_),
            Sign(','),
            Space,
            Number(_),
            Space,
            Word(_),
            Space,
            Number(_),
            ..,
        ] => &tokens[3..],
        _ => &tokens,
    })?;
    if let (None, None, Some(comment)) = (parts.offset, parts.zone, comment) {
        match words::look_up(comment) {
            Some(Meaning::Zone(minutes)) => parts.set_zone(comment, minutes)?,
            Some(Meaning::Filler | Meaning::Unit(_)) => {}
            _ => match &tokens::split(comment).0[..] {
                zone @ [Word("GMT" | "UTC"), Sign('+' | '-'), ..] => parts.take_all(zone)?,
                _ => return None,
            },
        }
    }
    Timestamp::from_civil(parts.into_civil()?)
}

/// Whether `digits` spell `YYYYMMDDHH`, which makes them ambiguous as a Unix time.
fn is_packed_hour(digits: &str) -> bool {
    let is_in = |index: usize, range: RangeInclusive<u32>| {
        small(&digits[index..index + 2]).is_some_and(|number| range.contains(&number))
    };
    digits.len() == 10
        && is_in(0, 19..=20)
        && is_in(4, 1..=12)
        && is_in(6, 1..=31)
        && is_in(8, 0..=23)
}

/// Ten digits past the year 2100 are more likely `YYYYMMDDHH` or an id than a Unix time.
fn unix(seconds: &str, fraction: &str) -> Option<Timestamp> {
    Timestamp::from_unix(
        seconds
            .parse()
            .ok()
            .filter(|seconds| *seconds < 4_102_444_800)?,
        super::nanos(fraction.as_bytes())?,
    )
}

#[derive(Default)]
struct Parts<'a> {
    /// Date numbers that nothing has labelled, in the order written.
    numbers: [&'a str; 3],
    count: usize,
    era: Option<u32>,
    year: Option<&'a str>,
    month: Option<u32>,
    day: Option<u32>,
    /// What else the month's name can stand for.
    other_month: Option<u32>,
    /// From 1 for Monday.
    weekday: Option<u32>,
    /// The month came first, and its name is also a weekday's, as "mar" is in three languages. It holds that day.
    month_as_weekday: Option<Option<u32>>,
    /// The month came first and a comma sets it off, as a weekday would be.
    is_month_set_off: bool,
    /// A dot follows the first number.
    is_dotted: bool,
    parts_before_clock: usize,
    hour: Option<u32>,
    minute: Option<u32>,
    second: Option<u32>,
    nanos: u32,
    is_pm: Option<bool>,
    offset: Option<i32>,
    zone: Option<i32>,
    is_cjk: bool,
}

/// Fills a part that may be given only once.
fn set<T>(part: &mut Option<T>, value: T) -> Option<()> {
    part.replace(value).is_none().then_some(())
}

fn small(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

type Tokens<'t, 'a> = &'t [Token<'a>];

impl<'a> Parts<'a> {
    fn take_all(&mut self, mut tokens: Tokens<'_, 'a>) -> Option<()> {
        while !tokens.is_empty() {
            tokens = self.take(tokens)?;
        }
        Some(())
    }

    /// Explains the tokens at the start of `tokens`, and returns those that are left.
    fn take<'t>(&mut self, tokens: Tokens<'t, 'a>) -> Option<Tokens<'t, 'a>> {
        match *tokens {
            [Sign(sign @ ('+' | '-')), Number(digits), ref rest @ ..]
                if sign == '+' || self.expects_offset() =>
            {
                self.offset(sign, digits, rest)
            }
            // A plus sign turns into a space when text is decoded as a URL.
            [Space, Number(digits), ref rest @ ..]
                if self.has_date() && self.second.is_some() && self.is_zoneless() =>
            {
                self.offset('+', digits, rest).filter(|rest| {
                    (digits.len() == 4 || rest.len() + 4 == tokens.len())
                        && self.offset.is_some_and(|seconds| seconds % 900 == 0)
                })
            }
            [Word("T"), Number(hour), ref rest @ ..]
                if self.has_date()
                    && hour.len() == 2
                    && matches!(rest, [] | [Sign('+' | '-') | Word("Z"), ..])
                    && !matches!(rest, [Sign('-'), _, Sign('-'), ..]) =>
            {
                self.clock(hour, "00", ':', rest)
            }
            [Word("Etc"), Sign('/'), Word(zone @ ("UTC" | "GMT"))] => {
                self.set_zone(zone, 0).map(|()| &[][..])
            }
            // An offset says all that the name of a place could.
            [Word(_), Sign('/'), Word(_), ..] if self.offset.is_some() && self.has_date() => {
                Some(&[])
            }
            [
                Word("Thứ" | "thứ"),
                Space,
                Word(day) | Number(day),
                ref rest @ ..,
            ] => {
                let counted = (2..)
                    .zip(words::COUNTED_WEEKDAYS)
                    .find(|(_, name)| *name == day.to_lowercase());
                self.weekday = counted
                    .map(|(count, _)| count)
                    .or(small(day))?
                    .checked_sub(1);
                Some(rest)
            }
            [
                Word("Tháng" | "tháng" | "thg"),
                Space,
                Number(month),
                ref rest @ ..,
            ] => set(&mut self.month, small(month)?).map(|()| rest),
            [
                Number(hour),
                Sign(':') | Word("h" | "H"),
                Number(minute),
                ref rest @ ..,
            ] => self.clock(hour, minute, ':', rest),
            [Number(hour), Sign('.'), Number(minute), ref rest @ ..]
                if self.has_date() && minute.len() == 2 =>
            {
                self.clock(hour, minute, '.', rest)
            }
            [Number(digits), ref rest @ ..] => self.number(digits, rest),
            [
                Word(half @ ("a" | "A" | "p" | "P")),
                Sign('.'),
                Word("m" | "M"),
                ref rest @ ..,
            ]
            | [
                Word(half @ ("a" | "A" | "p" | "P")),
                Sign('.'),
                Space,
                Word("m" | "M"),
                ref rest @ ..,
            ] => set(&mut self.is_pm, half.eq_ignore_ascii_case("p")).map(|()| rest),
            [
                Word(region @ ("Eastern" | "Central" | "Mountain" | "Pacific")),
                Space,
                Word(season @ ("Standard" | "Daylight")),
                Space,
                Word("Time"),
                ref rest @ ..,
            ] => self
                .word(&[&region[..1], &season[..1], "T"].concat(), rest)
                .map(|()| rest),
            [Word(word), ref rest @ ..] => self.word(word, rest).map(|()| rest),
            [
                Space | Sign(',' | '.' | '-' | '/' | '|' | '@' | '·' | '°' | '\''),
                ref rest @ ..,
            ] => Some(rest),
            _ => None,
        }
    }

    fn date_parts(&self) -> usize {
        self.count
            + usize::from(self.year.is_some())
            + usize::from(self.month.is_some())
            + usize::from(self.day.is_some())
    }

    fn has_date(&self) -> bool {
        self.date_parts() >= 3
    }

    fn is_zoneless(&self) -> bool {
        self.offset.is_none() && self.zone.is_none()
    }

    /// A `-` is a sign after the clock or a zone name, and a separator inside a date that follows the clock.
    fn expects_offset(&self) -> bool {
        let date_in_progress = self.date_parts() > self.parts_before_clock && !self.has_date();
        (self.hour.is_some() || self.zone.is_some()) && !date_in_progress
    }

    fn offset<'t>(
        &mut self,
        sign: char,
        digits: &str,
        rest: Tokens<'t, 'a>,
    ) -> Option<Tokens<'t, 'a>> {
        let (hours, minutes, rest) = match (digits.len(), rest) {
            (1 | 2, [Sign(':'), Number(minutes), rest @ ..]) if minutes.len() == 2 => {
                (digits, *minutes, rest)
            }
            (1 | 2, _) => (digits, "0", rest),
            (3 | 4, _) => (
                &digits[..digits.len() - 2],
                &digits[digits.len() - 2..],
                rest,
            ),
            _ => return None,
        };
        let seconds = words::offset_seconds(sign, small(hours)?, small(minutes)?)?;
        // Go writes the offset twice. In `EST+1` it could count from UTC or from the zone.
        let agrees = self
            .offset
            .replace(seconds)
            .or(self.zone.filter(|zone| *zone != 0))
            .is_none_or(|earlier| earlier == seconds);
        agrees.then_some(rest)
    }

    fn clock<'t>(
        &mut self,
        hour: &str,
        minute: &str,
        separator: char,
        mut rest: Tokens<'t, 'a>,
    ) -> Option<Tokens<'t, 'a>> {
        self.parts_before_clock = self.date_parts();
        // Some templates pad an hour that already has two digits.
        let hour = if hour.len() == 3 {
            hour.trim_prefix('0')
        } else {
            hour
        };
        set(&mut self.hour, small(hour)?)?;
        set(&mut self.minute, small(minute)?)?;
        if let [Sign(sign), Number(second), tail @ ..] = rest
            && *sign == separator
        {
            set(&mut self.second, small(second)?)?;
            rest = self.fraction(tail)?;
        }
        Some(rest)
    }

    fn fraction<'t>(&mut self, tokens: Tokens<'t, 'a>) -> Option<Tokens<'t, 'a>> {
        match tokens {
            [Sign(sign @ ('.' | ',' | ':')), Number(digits), rest @ ..]
                if *sign == '.'
                    || *sign == ',' && self.has_date()
                    || *sign == ':' && digits.len() >= 3 =>
            {
                self.nanos = super::nanos(digits.as_bytes())?;
                Some(rest)
            }
            _ => Some(tokens),
        }
    }

    fn number<'t>(&mut self, digits: &'a str, rest: Tokens<'t, 'a>) -> Option<Tokens<'t, 'a>> {
        if self.is_cjk
            && let [Word(word), tail @ ..] | [Space, Word(word), tail @ ..] = rest
            && let Some(Meaning::Unit(unit)) = words::look_up(word)
        {
            match unit {
                Unit::Year => set(&mut self.year, digits),
                Unit::Month => set(&mut self.month, small(digits)?),
                Unit::Day => set(&mut self.day, small(digits)?),
                Unit::Hour => set(&mut self.hour, small(digits)?),
                Unit::Minute => set(&mut self.minute, small(digits)?),
                Unit::Second => set(&mut self.second, small(digits)?),
            }?;
            return Some(tail);
        }
        match (digits.len(), rest) {
            (8 | 12 | 14, _) if self.date_parts() == 0 => {
                (self.year, self.month, self.day) = (
                    Some(&digits[..4]),
                    small(&digits[4..6]),
                    small(&digits[6..8]),
                );
                match rest {
                    _ if digits.len() > 8 => self.packed_clock(&digits[8..], rest),
                    [Word("T" | "t"), Number(clock), tail @ ..] if clock.len() > 2 => {
                        self.packed_clock(clock, tail)
                    }
                    _ => Some(rest),
                }
            }
            (6, _) if self.has_date() => self.packed_clock(digits, rest),
            (1 | 2, [Word(_), ..] | [Space, Word(_), ..])
                if self.has_date() && self.hour.is_none() && starts_half_day(rest) =>
            {
                self.hour = small(digits);
                Some(rest)
            }
            // RFC 822 software that lost the plus sign of `+0000`.
            (4, _) if digits == "0000" && self.has_date() && self.hour.is_some() => {
                set(&mut self.offset, 0).map(|()| rest)
            }
            _ => {
                self.is_dotted |= self.count == 0 && matches!(rest, [Sign('.'), ..]);
                *self.numbers.get_mut(self.count)? = digits;
                self.count += 1;
                Some(rest)
            }
        }
    }

    /// `HHMM` or `HHMMSS`.
    fn packed_clock<'t>(&mut self, digits: &str, rest: Tokens<'t, 'a>) -> Option<Tokens<'t, 'a>> {
        set(&mut self.hour, small(digits.get(..2)?)?)?;
        self.minute = Some(small(digits.get(2..4)?)?);
        if digits.len() == 4 {
            return Some(rest);
        }
        self.second = Some(small(&digits[4..]).filter(|_| digits.len() == 6)?);
        self.fraction(rest)
    }

    fn word(&mut self, word: &str, rest: Tokens<'_, 'a>) -> Option<()> {
        let is_first = self.date_parts() == 0 && self.hour.is_none();
        match words::look_up(word) {
            Some(Meaning::Month(month)) => self.set_month(word, (month, None), rest),
            Some(Meaning::EitherMonth(month, other)) => {
                self.set_month(word, (month, Some(other)), rest)
            }
            Some(Meaning::Era(before)) if is_first => set(&mut self.era, before),
            Some(Meaning::Zone(minutes)) => self.set_zone(word, minutes),
            // German "am 4. Juni" is not a time of day.
            Some(Meaning::Am) if is_first && word == "am" => Some(()),
            Some(half @ (Meaning::Am | Meaning::Pm)) => set(&mut self.is_pm, half == Meaning::Pm),
            // After the clock, a short word could be a zone that the table lacks.
            Some(Meaning::Filler) if self.has_date() && self.hour.is_some() => (!word.is_ascii()
                || word.len() > 4
                || crate::value::is_one_of(word, &["uhr", "uur", "hs"])
                || word == "h")
                .then_some(()),
            Some(Meaning::Filler) => {
                // Short fillers such as "de" and "th" begin weekdays too, so a weekday is believed only at the start.
                self.weekday = self.weekday.or(words::weekday(word)
                    .flatten()
                    .filter(|_| is_first && !words::is_filler(word)));
                Some(())
            }
            // Before any number, 月 and 日 are weekdays, and so is an unknown word that a comma sets off.
            Some(Meaning::Unit(_)) | None
                if is_first && matches!(rest, [Sign(','), ..] | [Sign('.'), Sign(','), ..]) =>
            {
                Some(())
            }
            // An offset says all that a zone's abbreviation beside it could.
            _ => {
                let has_offset = self.offset.is_some()
                    || matches!(rest, [Space, Sign('+' | '-'), Number(_), ..])
                        && self.hour.is_some();
                (has_offset
                    && (2..=5).contains(&word.len())
                    && word.bytes().all(|b| b.is_ascii_uppercase()))
                .then_some(())
            }
        }
    }

    fn set_month(
        &mut self,
        word: &str,
        (month, other): (u32, Option<u32>),
        rest: Tokens<'_, 'a>,
    ) -> Option<()> {
        if self.date_parts() == 0 && self.hour.is_none() {
            (self.month_as_weekday, self.is_month_set_off) =
                (words::weekday(word), matches!(rest, [Sign(','), ..]));
        } else if self.month_as_weekday.is_some()
            || self.is_month_set_off && self.month == Some(month)
        {
            self.take_month_for_weekday();
        }
        self.other_month = other;
        set(&mut self.month, month)
    }

    fn take_month_for_weekday(&mut self) {
        (self.weekday, self.month, self.other_month) =
            (self.month_as_weekday.take().flatten(), None, None);
        self.is_month_set_off = false;
    }

    fn set_zone(&mut self, name: &str, minutes: i32) -> Option<()> {
        let minutes = if self.is_cjk && name.eq_ignore_ascii_case("cst") {
            480
        } else {
            minutes
        };
        self.zone
            .replace(minutes * 60)
            .is_none_or(|earlier| earlier == minutes * 60)
            .then_some(())
    }

    fn into_civil(mut self) -> Option<Civil> {
        if self.month_as_weekday.is_some() && self.count == 3 {
            self.take_month_for_weekday();
        }
        let (
            year,
            Readings {
                usual,
                other,
                is_usual_enough,
            },
        ) = self.date()?;
        let year = match (self.era, year.len(), year.parse().ok()?) {
            // In `令和06/06/04` nothing says which number is the year.
            (Some(before), _, year @ 1..200) if self.year.is_some() => before + year,
            (None, 2, year @ 0..50) => 2000 + year,
            (None, 2, year) => 1900 + year,
            (None, 4, year @ words::FIRST_YEAR..) => year,
            _ => return None,
        };
        let fits = |(month, day)| {
            let date = NaiveDate::from_ymd_opt(year as i32, month, day);
            self.weekday.is_some()
                && date.map(|date| date.weekday().number_from_monday()) == self.weekday
        };
        let (month, day) = match other.map(|other| (fits(usual), fits(other))) {
            None | Some((true, false)) => usual,
            Some((false, true)) => other?,
            Some(_) => is_usual_enough.then_some(usual)?,
        };
        let hour = match (self.hour, self.is_pm) {
            (None, None) if self.minute.is_none() => 0,
            (Some(hour), None) | (Some(hour @ 13..=23), Some(true)) => hour,
            (Some(hour @ 0..=12), Some(is_pm)) => hour % 12 + if is_pm { 12 } else { 0 },
            _ => return None,
        };
        let (minute, second) = (self.minute.unwrap_or(0), self.second.unwrap_or(0));
        let offset_seconds = self.offset.or(self.zone).unwrap_or(0);
        Some(Civil {
            year,
            month,
            day,
            hour,
            minute,
            second,
            nanos: self.nanos,
            offset_seconds,
        })
    }

    /// Gives the unlabelled numbers their places, and returns the year with what the month and day can be.
    fn date(&self) -> Option<(&'a str, Readings)> {
        let (year, month, day) =
            match (self.year, self.month, self.day, &self.numbers[..self.count]) {
                (Some(year), Some(month), Some(day), [])
                | (None, Some(month), Some(day), &[year]) => (year, month, day),
                (Some(year), Some(month), None, &[day]) => (year, month, small(day)?),
                (None, Some(month), None, &[year, day]) if year.len() == 4 => {
                    (year, month, small(day)?)
                }
                (None, Some(month), None, &[day, year]) => (year, month, small(day)?),
                (None, None, None, &[year, month, day]) if year.len() == 4 => {
                    (year, small(month)?, small(day)?)
                }
                (None, None, None, &[first, second, year]) => {
                    return self.numeric_date(first, second, year);
                }
                _ => return None,
            };
        // Polish shares names with Croatian, which puts a dot after the day and counts them one month earlier.
        let is_usual_enough =
            !self.is_dotted && matches!((month, self.other_month), (7, Some(6)) | (11, Some(10)));
        Some((
            year,
            Readings {
                usual: (month, day),
                other: self.other_month.map(|month| (month, day)),
                is_usual_enough,
            },
        ))
    }

    fn numeric_date(
        &self,
        first: &str,
        second: &str,
        year: &'a str,
    ) -> Option<(&'a str, Readings)> {
        let (a, b, is_day_first) = (
            small(first)?,
            small(second)?,
            self.is_dotted && !self.is_cjk,
        );
        // With a two-digit year, the first number could be the year as well.
        if year.len() == 2
            && first.len() == 2
            && b <= 12
            && small(year)? <= 31
            && first != year
            && !is_day_first
        {
            return None;
        }
        let (usual, other) = if b > 12 {
            ((a, b), None)
        } else {
            ((b, a), (a <= 12 && a != b).then_some((a, b)))
        };
        Some((
            year,
            Readings {
                usual,
                other,
                is_usual_enough: is_day_first,
            },
        ))
    }
}

/// The month and day that a date can stand for. A weekday may choose between two.
struct Readings {
    usual: (u32, u32),
    other: Option<(u32, u32)>,
    /// The usual one stands even if no weekday speaks for it.
    is_usual_enough: bool,
}

fn starts_half_day(tokens: Tokens<'_, '_>) -> bool {
    matches!(tokens, [Word(word), ..] | [Space, Word(word), ..] if crate::value::is_one_of(word, &["am", "pm", "a", "p"]))
}
