//! The list of a scrape directory's chapters, in which each keeps the number that it was first given.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Chapter;
use super::reading_order::ReadingOrder;

pub const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub url: String,
    pub chapters: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub number: u32,
    #[serde(flatten)]
    pub chapter: Chapter,
    /// The page key of `chapter.url`, computed by the first merge.
    #[serde(skip)]
    key: String,
}

impl Manifest {
    pub fn get_last_number(&self) -> u32 {
        self.chapters
            .iter()
            .map(|entry| entry.number)
            .max()
            .unwrap_or(0)
    }

    /// Adopts `order`, and returns each chapter's number by its key.
    ///
    /// Numbers above `last_fixed_number` have no files yet, and are reassigned in reading order. A chapter that is
    /// not in `order` stays after its predecessor. A chapter keeps its first URL, which is its item's id.
    pub fn merge(&mut self, order: &ReadingOrder, last_fixed_number: u32) -> HashMap<String, u32> {
        self.chapters
            .retain(|entry| entry.number <= last_fixed_number);
        let mut last_number = last_fixed_number;
        let mut stored = HashMap::new();
        let mut dropped = HashMap::<_, Vec<_>>::new();
        let mut previous_key = None;
        for mut entry in self.chapters.drain(..) {
            if entry.key.is_empty() {
                entry.key = order.keys.parse_key(&entry.chapter.url);
            }
            if order.is_chapter(&entry.key) && !stored.contains_key(&entry.key) {
                previous_key = Some(entry.key.clone());
                stored.insert(entry.key.clone(), entry);
            } else {
                dropped.entry(previous_key.clone()).or_default().push(entry);
            }
        }
        self.chapters = dropped.remove(&None).unwrap_or_default();
        let mut numbers = HashMap::new();
        for (chapter, state) in order.chapters().iter().zip(order.states()) {
            let key = state.key.clone();
            let mut entry = stored.remove(&key).unwrap_or_else(|| {
                last_number = last_number.saturating_add(1);
                Entry {
                    number: last_number,
                    chapter: chapter.clone(),
                    key: key.clone(),
                }
            });
            entry.chapter.title.clone_from(&chapter.title);
            numbers.insert(key.clone(), entry.number);
            self.chapters.push(entry);
            self.chapters
                .extend(dropped.remove(&Some(key)).unwrap_or_default());
        }
        numbers
    }
}
