//! The exact layouts of RFC 2822 and RFC 3339, which nearly all feeds use.
//!
//! The parts are inlined so that a `Civil` stays in registers, which halves the time.

use super::words;
use crate::model::{Civil, Timestamp};

pub fn read(bytes: &[u8]) -> Option<Timestamp> {
    let dated = match bytes {
        [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', b',', b' ', rest @ ..]
        | [b'A'..=b'Z', b'a'..=b'z', b',', b' ', rest @ ..] => rest,
        _ => bytes,
    };
    match *dated {
        [_, b' ', ref rest @ ..] | [_, _, b' ', ref rest @ ..] => rfc2822(
            if dated[1] == b' ' {
                [b'0', dated[0]]
            } else {
                [dated[0], dated[1]]
            },
            rest,
        ),
        _ => rfc3339(bytes),
    }
    .and_then(Timestamp::from_civil)
}

#[inline(always)]
fn rfc2822(day: [u8; 2], rest: &[u8]) -> Option<Civil> {
    let &[m1, m2, m3, b' ', y1, y2, y3, y4, b' ', ref rest @ ..] = rest else {
        return None;
    };
    let (clock, zone) = rest.split_first_chunk()?;
    let offset_seconds = match *zone {
        [b' ', b'G', b'M', b'T'] => 0,
        [b' ', sign @ (b'+' | b'-'), h1, h2, m1, m2] => offset(sign, [h1, h2], [m1, m2])?,
        [b' ', ref name @ ..] => words::zone(name)? * 60,
        _ => return None,
    };
    let in_other_language = || match words::look_up(std::str::from_utf8(&[m1, m2, m3]).ok()?)? {
        words::Word::Month(month) => Some(month),
        _ => None,
    };
    let month = words::english_month([m1, m2, m3]).or_else(in_other_language)?;
    civil([y1, y2, y3, y4], month, day, clock, 0, offset_seconds)
}

#[inline(always)]
fn rfc3339(bytes: &[u8]) -> Option<Civil> {
    match *bytes {
        [
            y1,
            y2,
            y3,
            y4,
            b'-',
            m1,
            m2,
            b'-',
            d1,
            d2,
            b'T',
            ref rest @ ..,
        ] => {
            let (clock, rest) = rest.split_first_chunk()?;
            let (fraction, offset_seconds) = match *rest {
                [ref fraction @ .., b'Z'] => (fraction, 0),
                [ref fraction @ .., sign, h1, h2, b':', m1, m2] => {
                    (fraction, offset(sign, [h1, h2], [m1, m2])?)
                }
                _ => return None,
            };
            let nanos = match fraction {
                [] => 0,
                [b'.', digits @ ..] if (1..=9).contains(&digits.len()) => super::nanos(digits)?,
                _ => return None,
            };
            civil(
                [y1, y2, y3, y4],
                two([m1, m2])?,
                [d1, d2],
                clock,
                nanos,
                offset_seconds,
            )
        }
        _ => None,
    }
}

#[inline(always)]
fn civil(
    year: [u8; 4],
    month: u32,
    day: [u8; 2],
    clock: &[u8; 8],
    nanos: u32,
    offset_seconds: i32,
) -> Option<Civil> {
    let &[h1, h2, b':', m1, m2, b':', s1, s2] = clock else {
        return None;
    };
    Some(Civil {
        year: Some(two([year[0], year[1]])? * 100 + two([year[2], year[3]])?)
            .filter(|year| *year >= words::FIRST_YEAR)?,
        month,
        day: two(day)?,
        hour: two([h1, h2])?,
        minute: two([m1, m2])?,
        second: two([s1, s2])?,
        nanos,
        offset_seconds,
    })
}

#[inline]
fn offset(sign: u8, hours: [u8; 2], minutes: [u8; 2]) -> Option<i32> {
    words::offset_seconds(char::from(sign), two(hours)?, two(minutes)?)
}

#[inline]
fn two(digits: [u8; 2]) -> Option<u32> {
    let (tens, ones) = (
        u32::from(digits[0].wrapping_sub(b'0')),
        u32::from(digits[1].wrapping_sub(b'0')),
    );
    (tens < 10 && ones < 10).then_some(tens * 10 + ones)
}
