//! Notices when a field path is probably not the one that was meant, and says so on standard error.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use feedpull::path::FieldPath;
use feedpull::{FieldValue, Item};

use crate::failure::say;

/// Names of RSS and Atom elements, and the paths of the fields that they fill.
const FIELDS_BY_ELEMENT: &[(&str, &str)] = &[
    ("guid", "id"),
    ("description", "summary"),
    ("pubDate", "published"),
    ("category", "categories/term"),
    ("category/@term", "categories/term"),
    ("category/@domain", "categories/scheme"),
    ("category/@scheme", "categories/scheme"),
    ("author/name", "authors/name"),
    ("link/@href", "links/url"),
    ("link/@rel", "links/rel"),
    ("enclosure/@length", "enclosures/length"),
    ("enclosure/@type", "enclosures/type"),
    ("author", "authors/name"),
    ("enclosure", "enclosures/url"),
    ("enclosure/@url", "enclosures/url"),
    ("content:encoded", "content"),
];

pub struct PathUsage {
    path: FieldPath,
    was_evaluated: Flag,
    has_value: Flag,
    hides_element: Flag,
}

impl PathUsage {
    pub fn new(path: FieldPath) -> Self {
        Self {
            path,
            was_evaluated: Flag::default(),
            has_value: Flag::default(),
            hides_element: Flag::default(),
        }
    }

    pub fn path(&self) -> &FieldPath {
        &self.path
    }

    pub fn has_value(&self) -> bool {
        self.has_value.is_set()
    }

    /// Checks whether the path hides an element of `item`.
    #[inline]
    pub fn record_item(&self, item: &Item) {
        self.hides_element.set_if(|| self.path.hides_element(item));
    }

    #[inline]
    pub fn record_value(&self, value: Option<&FieldValue<'_>>) {
        self.has_value.set_if(|| {
            self.was_evaluated.set_if(|| true);
            match value {
                Some(FieldValue::List(entries)) => entries.iter().any(Option::is_some),
                value => value.is_some(),
            }
        });
    }

    /// `subject` names what the path was evaluated on, such as "item".
    pub fn print_notes(&self, subject: &str) {
        let text = self.path.to_string();
        let path = text.trim_suffix("[]");
        if self.hides_element.is_set() {
            return print_hidden_element(path);
        }
        if !self.was_evaluated.is_set() {
            return;
        }
        let field = FIELDS_BY_ELEMENT.iter().find(|(name, _)| *name == path);
        match (field, self.has_value()) {
            (None, true) => {}
            (None, false) => say(format_args!("no {subject} had {path}")),
            (Some((_, field)), false) => say(format_args!(
                "no {subject} had {path}; its field is called {field}"
            )),
            (Some((_, field)), true) => say(format_args!(
                "{path} covers only the elements that hold more than their field; {field} covers all"
            )),
        }
    }
}

pub fn print_hidden_element(path: &str) {
    say(format_args!(
        "{path} is built in; the element of the same name is extensions/{path}"
    ));
}

/// Returns what `Options::only_fields` needs in order to evaluate `path` and to notice an element that it hides.
pub fn list_required_paths(path: &FieldPath) -> impl Iterator<Item = String> {
    let hidden_path = path.is_built_in().then(|| format!("extensions/{path}"));
    hidden_path.into_iter().chain([path.to_string()])
}

/// A flag that threads share. It is written once, because threads that all write to it would slow each other down.
#[derive(Default)]
pub struct Flag(AtomicBool);

impl Flag {
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    #[inline]
    pub fn set_if(&self, condition: impl FnOnce() -> bool) {
        if !self.is_set() && condition() {
            self.0.store(true, Relaxed);
        }
    }
}
