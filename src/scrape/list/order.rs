//! Puts a list of chapters in reading order.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::scrape::urls::strip_index_file;
use crate::scrape::{Chapter, labels};

/// The longest "latest chapters" block.
const MAX_LATEST: usize = 30;
/// Authors misnumber chapters, so a shorter gap is no evidence of missing ones.
const MAX_SKIPPED_NUMBERS: u64 = 9;

/// Keeps one link for each URL: all the first occurrences or all the last, whichever is more nearly monotonic.
pub fn remove_duplicates(mut chapters: Vec<Chapter>) -> Vec<Chapter> {
    // A list links to `./` with the book's title, and to `index.html` with the first chapter's.
    let index_directories: HashSet<_> = chapters
        .iter()
        .filter(|chapter| strip_index_file(&chapter.url) != chapter.url)
        .map(|chapter| strip_index_file(&chapter.url).to_owned())
        .collect();
    chapters.retain(|chapter| !index_directories.contains(&chapter.url));
    let numbers: Vec<_> = chapters
        .iter()
        .map(|chapter| parse_label_number(chapter).or_else(|| parse_url_number(chapter)))
        .collect();
    let distinct = |indices: &mut dyn Iterator<Item = usize>| {
        let mut seen = HashSet::new();
        let mut kept: Vec<_> = indices
            .filter(|&index| seen.insert(&chapters[index].url))
            .collect();
        kept.sort_unstable();
        kept
    };
    let turns = |kept: &[usize]| {
        kept.windows(3)
            .filter(|three| {
                (numbers[three[0]] < numbers[three[1]]) != (numbers[three[1]] < numbers[three[2]])
            })
            .count()
    };
    let firsts = distinct(&mut (0..chapters.len()));
    let lasts = distinct(&mut (0..chapters.len()).rev());
    // A repeat right after its first copy is a "read more" link, whose label is the worse one.
    let is_same_order = firsts
        .iter()
        .map(|&index| &chapters[index].url)
        .eq(lasts.iter().map(|&index| &chapters[index].url));
    let kept = if is_same_order || turns(&firsts) < turns(&lasts) {
        firsts
    } else {
        lasts
    };
    kept.into_iter()
        .map(|index| chapters[index].clone())
        .collect()
}

/// The length of a leading run of chapters that are numbered past the end of the rising list after them.
pub fn count_latest_chapters(chapters: &[Chapter]) -> usize {
    let numbers: Vec<_> = chapters.iter().map(parse_label_number).collect();
    let lowest = numbers
        .iter()
        .enumerate()
        .take(MAX_LATEST + 1)
        .filter_map(|(index, number)| Some(((*number)?, index)))
        .min();
    let Some((_, start)) = lowest else { return 0 };
    let highest = numbers[start..].iter().flatten().max();
    let length = numbers[..start]
        .iter()
        .rposition(Option::is_some)
        .map_or(0, |last| last + 1);
    let is_latest = numbers[..length]
        .iter()
        .flatten()
        .all(|number| Some(number) > highest)
        && measure_direction(&numbers[start..]) > 0.8;
    if is_latest { length } else { 0 }
}

/// Reverses a list whose chapter numbers descend. Any other list keeps the site's order.
pub fn reverse_if_descending(chapters: &mut [Chapter]) {
    if measure_direction(&chapters.iter().map(parse_label_number).collect::<Vec<_>>()) < -0.6 {
        chapters.reverse();
    }
}

/// More than [`MAX_SKIPPED_NUMBERS`] consecutive chapter numbers that a list lacks.
pub struct Gap {
    /// The index of the chapter after the gap.
    pub index: usize,
    pub numbers: RangeInclusive<u64>,
}

/// Returns the gaps of a list in which nearly all chapters have ascending numbers.
pub fn find_gaps(chapters: &[Chapter]) -> Vec<Gap> {
    let numbered: Vec<_> = (0..)
        .zip(chapters)
        .filter_map(|(index, chapter)| Some((index, parse_label_number(chapter)?)))
        .collect();
    let numbers = || numbered.iter().map(|(_, number)| *number);
    if numbered.len() < 3 || numbered.len() * 5 < chapters.len() * 4 || !numbers().is_sorted() {
        return Vec::new();
    }
    std::iter::once(0)
        .chain(numbers())
        .zip(&numbered)
        .filter(|(before, (_, after))| after - before > MAX_SKIPPED_NUMBERS + 1)
        .map(|(before, &(index, after))| Gap {
            index,
            numbers: before + 1..=after - 1,
        })
        .collect()
}

/// From -1, when every number is below the one before, to 1.
fn measure_direction(numbers: &[Option<u64>]) -> f64 {
    let steps = numbers
        .array_windows()
        .filter_map(|&[earlier, later]| Some(later?.cmp(&earlier?) as i64));
    steps.sum::<i64>() as f64 / numbers.len().saturating_sub(1).max(1) as f64
}

fn parse_label_number(chapter: &Chapter) -> Option<u64> {
    labels::parse_chapter_label(&chapter.title)?
}

fn parse_url_number(chapter: &Chapter) -> Option<u64> {
    chapter
        .url
        .rsplit(|c: char| !c.is_ascii_digit())
        .find(|digits| !digits.is_empty())?
        .parse()
        .ok()
}
