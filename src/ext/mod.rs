//! Typed views of the common extensions.
//!
//! A view borrows a record's [`Extensions`](crate::Extensions) and reads a value only when asked.
//! A missing or bad value is `None`. Text and URLs are as written: not sanitised, and not resolved.
//! With the `serde` feature, a view serialises as an object of the values that it has.
//! With the `write` feature, `itunes_mut` and `podcast_mut` return setters that mirror those two views.
//!
//! ```
//! let feed = feedpull::parse(
//!     r#"<rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel>
//!          <item><itunes:episode>12</itunes:episode><itunes:season>first</itunes:season></item>
//!        </channel></rss>"#,
//! )?;
//! let itunes = feed.items[0].itunes();
//! assert_eq!((itunes.episode(), itunes.season()), (Some(12), None));
//! # Ok::<(), feedpull::Error>(())
//! ```

/// Defines a record of public fields and its `read` from an element. A `?` marks a field it cannot do without.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident($element:ident) { $($(#[$field_doc:meta])* $field:ident: $type:ty = $value:expr,)* }) => {
        $(#[$doc])*
                #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[non_exhaustive]
        pub struct $name<'a> { $($(#[$field_doc])* pub $field: $type,)* }

        impl<'a> $name<'a> {
            fn read($element: crate::Extension<'a>) -> Option<Self> {
                Some(Self { $($field: $value,)* })
            }
        }
    };
}

/// Serialises a view as a struct of what its methods give.
#[cfg(feature = "serde")]
macro_rules! serialize_methods {
    ($serializer:ident, $view:ident, $name:ident { $($method:ident)* }) => {{
        let ($($method,)*) = ($($view.$method(),)*);
        serialize_fields!($serializer, stringify!($name), {$(
            stringify!($method) => &$method, if !crate::model::Absent::is_absent(&$method);
        )*})
    }};
}

/// Defines a view of one namespace, and the method that gives it on items and channels.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident, $accessor:ident, $namespace:ident, |$elements:ident| {
        $($(#[$method_doc:meta])* $method:ident: $type:ty = $value:expr,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name<'a>(super::Elements<'a>);

        impl<'a> $name<'a> {
            pub(super) fn of(elements: crate::Children<'a>) -> Self {
                Self(super::Elements { all: elements, namespace: crate::ns::NamespaceId::$namespace })
            }

            $($(#[$method_doc])* pub fn $method(&self) -> $type { let $elements = &self.0; $value })*
        }

                #[cfg(feature = "serde")]
        impl serde::Serialize for $name<'_> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serialize_methods!(serializer, self, $name { $($method)* })
            }
        }

view!(@accessor $(#[$doc])* Item, $name, $accessor);
        view!(@accessor $(#[$doc])* Channel, $name, $accessor);
    };
    (@accessor $(#[$doc:meta])* $record:ident, $name:ident, $accessor:ident) => {
        impl crate::$record {
            $(#[$doc])*
            pub fn $accessor(&self) -> $name<'_> {
                $name::of(self.extensions.iter())
            }
        }
    };
}

/// Implements `Display` and `FromStr` for an enum, from the table of its names in a feed.
macro_rules! impl_names {
    ($name:ident, $names:ident, $description:literal) => {
        /// Writes the name that a feed uses.
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let entry = $names.iter().find(|(_, value)| value == self);
                f.pad(entry.expect("every variant has a name").0)
            }
        }

        /// Reads the name that a feed uses, in any letter case.
        impl std::str::FromStr for $name {
            type Err = crate::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                super::choice(text, $names).ok_or(crate::ParseError($description))
            }
        }
    };
}

pub mod dublin_core;
pub mod geo;
pub mod itunes;
pub mod media;
pub mod podcast;
pub mod podlove;
pub mod slash;
pub mod syndication;
pub mod threading;

#[cfg(feature = "write")]
mod itunes_setters;
#[cfg(feature = "write")]
mod podcast_constructors;
#[cfg(feature = "write")]
mod podcast_setters;
#[cfg(feature = "write")]
mod setters;

use std::str::FromStr;

use crate::model::namespace::NamespaceId;
use crate::model::{Children, Extension};
use crate::value::is_one_of;

/// The sibling elements that are in one namespace.
#[derive(Clone, Debug)]
struct Elements<'a> {
    all: Children<'a>,
    namespace: NamespaceId,
}

impl<'a> Elements<'a> {
    /// The children of `element` that are in its own namespace.
    fn inside(element: Extension<'a>) -> Self {
        Self {
            all: element.children(),
            namespace: element.node().namespace.unwrap_or(NamespaceId::None),
        }
    }

    fn within(&self, namespace: NamespaceId) -> Self {
        Self {
            all: self.all.clone(),
            namespace,
        }
    }

    fn named(&self, name: &'static str) -> impl Iterator<Item = Extension<'a>> + use<'a> {
        let namespace = self.namespace;
        self.all
            .clone()
            .filter(move |element| element.is(namespace, name))
    }

    fn first<T>(&self, name: &'static str, read: impl Fn(Extension<'a>) -> Option<T>) -> Option<T> {
        self.named(name).find_map(read)
    }

    fn list<T>(&self, name: &'static str, read: impl Fn(Extension<'a>) -> Option<T>) -> Vec<T> {
        self.named(name).filter_map(read).collect()
    }

    fn text(&self, name: &'static str) -> Option<&'a str> {
        self.first(name, text)
    }

    fn number<T: FromStr>(&self, name: &'static str) -> Option<T> {
        self.first(name, |element| element.text().parse().ok())
    }
}

fn text(element: Extension<'_>) -> Option<&str> {
    Some(element.text()).filter(|text| !text.is_empty())
}

fn attribute<'a>(element: Extension<'a>, name: &str) -> Option<&'a str> {
    element
        .attribute(name)
        .map(str::trim)
        .filter(|value| !value.is_empty())
}

fn number<T: FromStr>(element: Extension<'_>, name: &str) -> Option<T> {
    attribute(element, name)?.parse().ok()
}

/// Rust's own parser also takes `NaN` and `inf`.
fn decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn flag(text: &str) -> Option<bool> {
    choice(
        text,
        &[
            ("yes", true),
            ("true", true),
            ("no", false),
            ("false", false),
        ],
    )
}

fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Option<T> {
    choices
        .iter()
        .find(|(name, _)| is_one_of(text, &[name]))
        .map(|(_, value)| *value)
}

fn comma_separated(text: Option<&str>) -> Vec<&str> {
    text.unwrap_or("")
        .split(',')
        .map(str::trim)
        .filter(|word| !word.is_empty())
        .collect()
}
