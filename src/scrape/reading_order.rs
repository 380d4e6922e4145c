//! The chapters of a book in reading order, which grows as fetched pages reveal unlisted ones.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::Chapter;
use super::pagination::NumberedUrl;
use super::sequence::Direction;
use super::urls::PageKeys;

/// The maximum number of unlisted pages that a book may gain.
pub const MAX_UNLISTED_PAGES: usize = 10_000;

pub struct ReadingOrder {
    pub keys: PageKeys,
    chapters: Vec<Chapter>,
    /// The state of the chapter at the same index.
    states: Vec<ChapterState>,
    chapter_keys: HashSet<String>,
    contents_keys: HashSet<String>,
    /// The keys of pages that are not chapters: contents pages, aliases, dead links and further pages of chapters.
    excluded_keys: HashSet<String>,
    /// Every chapter before this index is done.
    cursor: usize,
    unlisted_count: usize,
    /// The direction of the site's links that leads towards the end of the list.
    forward: Direction,
}

pub struct ChapterState {
    pub key: String,
    /// The contents page lists it.
    pub is_listed: bool,
    pub is_done: bool,
    /// The key of the page that its next link leads to.
    pub next_key: Option<String>,
    pub previous_key: Option<String>,
}

/// Where to insert a chapter, relative to the chapter with a key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Position {
    Before(String),
    After(String),
    End,
}

impl ReadingOrder {
    pub fn new(chapters: Vec<Chapter>, keys: PageKeys, contents_keys: HashSet<String>) -> Self {
        let states: Vec<_> = chapters
            .iter()
            .map(|chapter| ChapterState::new(keys.parse_key(&chapter.url), true))
            .collect();
        Self {
            chapter_keys: states.iter().map(|state| state.key.clone()).collect(),
            keys,
            chapters,
            states,
            excluded_keys: contents_keys.clone(),
            contents_keys,
            cursor: 0,
            unlisted_count: 0,
            forward: Direction::Next,
        }
    }

    pub fn chapters(&self) -> &[Chapter] {
        &self.chapters
    }

    pub fn states(&self) -> &[ChapterState] {
        &self.states
    }

    pub fn is_chapter(&self, key: &str) -> bool {
        self.chapter_keys.contains(key)
    }

    pub fn is_known(&self, url: &Url) -> bool {
        let key = self.keys.get_key(url);
        self.is_chapter(&key) || self.excluded_keys.contains(&key)
    }

    pub fn exclude(&mut self, url: &Url) {
        self.excluded_keys.insert(self.keys.get_key(url));
    }

    pub fn build_index(&self) -> HashMap<&str, usize> {
        self.states
            .iter()
            .map(|state| &*state.key)
            .zip(0..)
            .collect()
    }

    /// Returns the index of the first chapter that is not done.
    pub fn find_pending_index(&mut self) -> Option<usize> {
        while self.states.get(self.cursor)?.is_done {
            self.cursor += 1;
        }
        Some(self.cursor)
    }

    pub fn mark_done(&mut self, index: usize) {
        self.states[index].is_done = true;
    }

    pub fn restart(&mut self) {
        self.excluded_keys.clone_from(&self.contents_keys);
        self.cursor = 0;
        for state in &mut self.states {
            state.is_done = false;
        }
    }

    /// Records the links of the chapter at `index`. A blog lists the newest post first, so its next links may point backward.
    pub fn set_links(&mut self, index: usize, next_url: Option<&str>, previous_url: Option<&str>) {
        let next_key = next_url.map(|url| self.keys.parse_key(url));
        let previous_key = previous_url.map(|url| self.keys.parse_key(url));
        let is_at = |key: &Option<String>, index: usize| {
            self.states
                .get(index)
                .is_some_and(|state| key.as_ref() == Some(&state.key))
        };
        let preceding_index = index.wrapping_sub(1);
        if is_at(&next_key, index + 1) || is_at(&previous_key, preceding_index) {
            self.forward = Direction::Next;
        } else if is_at(&previous_key, index + 1) || is_at(&next_key, preceding_index) {
            self.forward = Direction::Previous;
        }
        self.states[index].next_key = next_key;
        self.states[index].previous_key = previous_key;
    }

    /// Whether another chapter has the next and previous links of the one at `index`, as a page's second URL has.
    pub fn has_duplicate_links(&self, index: usize) -> bool {
        let own = &self.states[index];
        let has_same_links = |other: &ChapterState| {
            other.next_key == own.next_key && other.previous_key == own.previous_key
        };
        self.states
            .iter()
            .any(|other| other.is_done && has_same_links(other))
    }

    /// Whether `url`, the previous link of the chapter at `index`, is a further page of the preceding chapter.
    /// Such a page is not excluded if that chapter failed, or was saved by an earlier run.
    pub fn is_page_of_predecessor(&self, index: usize, url: &Url) -> bool {
        let Some(predecessor) = index.checked_sub(1) else {
            return false;
        };
        let first_url = Url::parse(&self.chapters[predecessor].url).ok();
        let extends_url = NumberedUrl::parse(url)
            .zip(first_url)
            .is_some_and(|(url, first_url)| url.extends(&first_url));
        extends_url || self.states[predecessor].next_key.as_ref() == Some(&self.states[index].key)
    }

    /// Returns the position of the page that a link in `direction` leads to from the chapter at `index`.
    pub fn get_position(&self, index: usize, direction: Direction) -> Position {
        let key = self.states[index].key.clone();
        if direction == self.forward {
            Position::After(key)
        } else {
            Position::Before(key)
        }
    }

    /// Inserts the chapters that are not known yet. Returns false if some exceed [`MAX_UNLISTED_PAGES`].
    pub fn insert(&mut self, additions: Vec<(Position, Chapter)>) -> bool {
        let mut is_within_limit = true;
        let mut groups = HashMap::<_, Vec<_>>::new();
        for (position, chapter) in additions {
            let key = self.keys.parse_key(&chapter.url);
            if self.is_chapter(&key) || self.excluded_keys.contains(&key) {
                continue;
            }
            if self.unlisted_count >= MAX_UNLISTED_PAGES {
                is_within_limit = false;
                break;
            }
            self.unlisted_count += 1;
            groups
                .entry(position)
                .or_default()
                .push((chapter, ChapterState::new(key.clone(), false)));
            self.chapter_keys.insert(key);
        }
        if !groups.is_empty() {
            let mut merged = Vec::new();
            for (chapter, state) in self.take_entries() {
                let key = state.key.clone();
                merged.extend(
                    groups
                        .remove(&Position::Before(key.clone()))
                        .unwrap_or_default(),
                );
                merged.push((chapter, state));
                merged.extend(groups.remove(&Position::After(key)).unwrap_or_default());
            }
            merged.extend(groups.remove(&Position::End).unwrap_or_default());
            self.set_entries(merged);
        }
        is_within_limit
    }

    /// Adds the chapters of an earlier run that the contents page does not list, each after its predecessor in `stored`.
    pub fn restore<'a>(&mut self, stored: impl Iterator<Item = &'a Chapter>) {
        let mut position = self
            .states
            .first()
            .map_or(Position::End, |state| Position::Before(state.key.clone()));
        let mut additions = Vec::new();
        for chapter in stored {
            let key = self.keys.parse_key(&chapter.url);
            if self.is_chapter(&key) {
                position = Position::After(key);
            } else {
                additions.push((position.clone(), chapter.clone()));
            }
        }
        // The manifest keeps any chapter beyond the limit.
        self.insert(additions);
    }

    /// Removes the chapter at `index`, and prevents its insertion from then on.
    pub fn remove(&mut self, index: usize) {
        self.chapters.remove(index);
        let key = self.states.remove(index).key;
        self.chapter_keys.remove(&key);
        self.excluded_keys.insert(key);
        self.cursor = self.cursor.min(index);
    }

    /// Adopts the order of the next links, if they form one path through at least 90% of the chapters.
    /// A chapter outside the path stays after its predecessor in the list.
    pub fn sort_by_next_links(&mut self) {
        let indices = self.build_index();
        let get_next = |index: &usize| {
            indices
                .get(self.states[*index].next_key.as_deref()?)
                .copied()
        };
        let count = self.states.len();
        let targets: HashSet<_> = (0..count).filter_map(|index| get_next(&index)).collect();
        let start = (0..count).find(|index| !targets.contains(index) && get_next(index).is_some());
        let mut ranks = vec![None; count];
        let mut path_length = 0;
        let mut ascending_count = 0;
        for index in std::iter::successors(start, get_next) {
            if ranks[index].replace(path_length).is_some() {
                return;
            }
            path_length += 1;
            ascending_count += usize::from(get_next(&index) > Some(index));
        }
        // A list that runs against the links, as a blog's does, keeps the site's order.
        if path_length * 10 < count * 9 || ascending_count * 2 < path_length {
            return;
        }
        let mut rank = 0;
        let mut ranked = Vec::new();
        for (own_rank, entry) in ranks.into_iter().zip(self.take_entries()) {
            rank = own_rank.unwrap_or(rank);
            ranked.push((rank, entry));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        self.set_entries(ranked.into_iter().map(|(_, entry)| entry).collect());
    }

    fn take_entries(&mut self) -> impl Iterator<Item = (Chapter, ChapterState)> + use<> {
        std::mem::take(&mut self.chapters)
            .into_iter()
            .zip(std::mem::take(&mut self.states))
    }

    fn set_entries(&mut self, entries: Vec<(Chapter, ChapterState)>) {
        (self.chapters, self.states) = entries.into_iter().unzip();
        self.cursor = 0;
    }
}

impl ChapterState {
    fn new(key: String, is_listed: bool) -> Self {
        Self {
            key,
            is_listed,
            is_done: false,
            next_key: None,
            previous_key: None,
        }
    }
}
