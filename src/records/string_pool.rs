//! The strings of an item that the caller has finished with, kept for the next item.

use crate::model::Item;

/// Short and long strings are kept apart, so that a category never holds on to the capacity of a body.
const MAX_SHORT_BYTES: usize = 512;
const MAX_LONG_BYTES: usize = 1 << 20;
const MAX_SHORT_COUNT: usize = 128;
const MAX_LONG_COUNT: usize = 4;
const MAX_LIST_CAPACITY: usize = 4096;

#[derive(Default)]
pub struct StringPool {
    short: Vec<String>,
    long: Vec<String>,
}

impl StringPool {
    /// A `String` that is returned through memory is slow to move on, so this is inlined up to the field that takes it.
    #[inline(always)]
    pub fn copy_text(&mut self, text: &str) -> String {
        if self.short.capacity() == 0 {
            return text.to_owned();
        }
        let strings = if text.len() <= MAX_SHORT_BYTES / 2 {
            &mut self.short
        } else {
            &mut self.long
        };
        if let Some(string) = strings.last_mut() {
            text.clone_into(string);
        }
        strings.pop().unwrap_or_else(|| text.to_owned())
    }

    /// Empties `item`, and keeps what it had allocated.
    pub fn recycle_item(&mut self, item: &mut Item) {
        let Item {
            id,
            title,
            link,
            summary,
            content,
            content_url,
            comments,
            copyright,
            language,
            base,
            ..
        } = item;
        for text in [
            id,
            title,
            link,
            summary,
            content,
            content_url,
            comments,
            copyright,
            language,
            base,
        ] {
            self.recycle(text.take());
        }
        self.recycle(item.image.take().map(|image| image.url));
        // Popping is faster than draining, for lists that are mostly empty.
        while let Some(person) = item.authors.pop().or_else(|| item.contributors.pop()) {
            self.recycle(person.name);
            self.recycle(person.email);
            self.recycle(person.uri);
        }
        while let Some(category) = item.categories.pop() {
            self.recycle(Some(category.term));
            self.recycle(category.scheme);
            self.recycle(category.label);
        }
        while let Some(link) = item.links.pop() {
            self.recycle(Some(link.url));
            self.recycle(link.rel);
            self.recycle(link.media_type);
        }
        while let Some(enclosure) = item.enclosures.pop() {
            self.recycle(Some(enclosure.url));
            self.recycle(enclosure.media_type);
        }
        item.summary_type = None;
        item.content_type = None;
        item.published = None;
        item.updated = None;
        item.duration = None;
        item.truncated = false;
        item.source = None;
        item.extensions.store_mut().clear();
        let list_capacity = item.categories.capacity() + item.links.capacity();
        if list_capacity > MAX_LIST_CAPACITY
            || item.extensions.store().capacity_bytes() > MAX_LONG_BYTES
        {
            *item = Item::default();
        }
    }

    #[inline(always)]
    fn recycle(&mut self, string: Option<String>) {
        let Some(string) = string else {
            return;
        };
        if string.capacity() <= MAX_SHORT_BYTES && self.short.len() < MAX_SHORT_COUNT {
            self.short.push(string);
        } else if string.capacity() <= MAX_LONG_BYTES && self.long.len() < MAX_LONG_COUNT {
            self.long.push(string);
        }
    }
}
