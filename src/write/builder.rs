//! Builders for channels and items.

use std::time::Duration;

use crate::ext::itunes::ItunesMut;
use crate::ext::podcast::PodcastMut;
use crate::model::{
    Category, Channel, Cloud, Enclosure, Image, Item, Link, Person, TextInput, TextType, Timestamp,
};

/// Defines a builder. `set` lists its single-valued fields, `push` its lists, and `body` its text with a type.
macro_rules! define_builder {
    (
        $(#[$doc:meta])* $builder:ident($record:ident)
        set { $($field:ident: $field_type:ty,)* }
        push { $($method:ident -> $list:ident: $entry_type:ty,)* }
        body { $($html_method:ident, $text_method:ident -> $body:ident, $body_type:ident;)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        #[must_use]
        pub struct $builder($record);

        impl $builder {
            /// Returns a builder with every field empty.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                #[doc = concat!("Sets [`", stringify!($record), "::", stringify!($field), "`].")]
                pub fn $field(mut self, $field: $field_type) -> Self {
                    self.0.$field = Some($field.into());
                    self
                }
            )*

            $(
                #[doc = concat!("Appends to [`", stringify!($record), "::", stringify!($list), "`].")]
                pub fn $method(mut self, $method: impl Into<$entry_type>) -> Self {
                    self.0.$list.push($method.into());
                    self
                }

                #[doc = concat!("Replaces [`", stringify!($record), "::", stringify!($list), "`].")]
                pub fn $list(mut self, $list: impl IntoIterator<Item = impl Into<$entry_type>>) -> Self {
                    self.0.$list = $list.into_iter().map(Into::into).collect();
                    self
                }
            )*

            $(
                #[doc = concat!("Sets [`", stringify!($record), "::", stringify!($body), "`] to HTML, which subscribers see rendered.")]
                pub fn $html_method(mut self, html: impl Into<String>) -> Self {
                    self.0.$body = Some(html.into());
                    self.0.$body_type = Some(TextType::Html);
                    self
                }

                #[doc = concat!("Sets [`", stringify!($record), "::", stringify!($body), "`] to plain text, in which `<` and `&` stand for themselves.")]
                pub fn $text_method(mut self, text: impl Into<String>) -> Self {
                    self.0.$body = Some(text.into());
                    self.0.$body_type = Some(TextType::Text);
                    self
                }
            )*

            /// Sets `itunes:` elements.
            pub fn itunes(mut self, set: impl FnOnce(ItunesMut<'_>) -> ItunesMut<'_>) -> Self {
                set(self.0.itunes_mut());
                self
            }

            /// Sets `podcast:` elements.
            pub fn podcast(mut self, set: impl FnOnce(PodcastMut<'_>) -> PodcastMut<'_>) -> Self {
                set(self.0.podcast_mut());
                self
            }

            /// Adds any other element, as [`Extensions::push`](crate::Extensions::push) does.
            pub fn extension(mut self, namespace: &str, name: &str, attributes: &[(&str, &str)], text: &str) -> Self {
                self.0.extensions.push(namespace, name, attributes, text);
                self
            }

            /// Returns the record.
            #[must_use]
            pub fn build(self) -> $record {
                self.0
            }
        }

        /// Starts from an existing record, to edit it.
        impl From<$record> for $builder {
            fn from(record: $record) -> Self {
                Self(record)
            }
        }
    };
}

define_builder! {
    /// Builds a [`Channel`].
    ///
    /// ```
    /// let channel = feedpull::write::ChannelBuilder::new()
    ///     .title("Harbour Radio")
    ///     .description_text("Tides & weather")
    ///     .itunes(|itunes| itunes.set_explicit(false).add_category("News", &["Daily News"]))
    ///     .build();
    /// assert_eq!(channel.itunes().categories()[0].name, "News");
    /// ```
    ChannelBuilder(Channel)
    set {
        id: impl Into<String>,
        title: impl Into<String>,
        link: impl Into<String>,
        self_link: impl Into<String>,
        language: impl Into<String>,
        copyright: impl Into<String>,
        generator: impl Into<String>,
        generator_url: impl Into<String>,
        generator_version: impl Into<String>,
        published: impl Into<Timestamp>,
        updated: impl Into<Timestamp>,
        ttl: u32,
        image: impl Into<Image>,
        icon: impl Into<String>,
        web_master: impl Into<Person>,
        docs: impl Into<String>,
        rating: impl Into<String>,
        cloud: Cloud,
        text_input: TextInput,
    }
    push {
        author -> authors: Person,
        contributor -> contributors: Person,
        category -> categories: Category,
        atom_link -> links: Link,
        skip_hour -> skip_hours: u8,
        skip_day -> skip_days: String,
    }
    body {
        description_html, description_text -> description, description_type;
    }
}

define_builder! {
    /// Builds an [`Item`].
    ///
    /// ```
    /// use feedpull::Enclosure;
    ///
    /// let item = feedpull::write::ItemBuilder::new()
    ///     .title("Spring tides")
    ///     .summary_html("<p>Why the water is <em>high</em></p>")
    ///     .enclosure(Enclosure::new("https://example.org/1.mp3").with_length(24_000_000))
    ///     .itunes(|itunes| itunes.set_episode(1))
    ///     .build();
    /// assert_eq!(item.itunes().episode(), Some(1));
    /// ```
    ItemBuilder(Item)
    set {
        id: impl Into<String>,
        title: impl Into<String>,
        link: impl Into<String>,
        content_url: impl Into<String>,
        published: impl Into<Timestamp>,
        updated: impl Into<Timestamp>,
        comments: impl Into<String>,
        duration: Duration,
        image: impl Into<Image>,
        copyright: impl Into<String>,
        language: impl Into<String>,
        source: Channel,
        base: impl Into<String>,
    }
    push {
        author -> authors: Person,
        contributor -> contributors: Person,
        category -> categories: Category,
        atom_link -> links: Link,
        enclosure -> enclosures: Enclosure,
    }
    body {
        summary_html, summary_text -> summary, summary_type;
        content_html, content_text -> content, content_type;
    }
}
