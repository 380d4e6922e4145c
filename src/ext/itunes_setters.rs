//! Typed setters for the Apple Podcasts tags.

use std::time::Duration;

use super::itunes::{EpisodeType, ShowType};
use super::setters::{NewElement, RecordMut, define_setters};
use crate::model::namespace::NamespaceId::Itunes;
use crate::model::{FieldSet, Image, Person, TextType};

define_setters! {
    /// Sets the elements that [`Itunes`](super::itunes::Itunes) reads. A `set_` method replaces an element, and an `add_` method appends one.
    ///
    /// If the element that is replaced or removed supplied a field, that field follows it.
    ///
    /// ```
    /// use feedpull::ext::itunes::EpisodeType;
    ///
    /// let mut item = feedpull::Item::default();
    /// item.itunes_mut().set_season(2).set_episode_type(EpisodeType::Bonus);
    /// assert_eq!(item.itunes().season(), Some(2));
    /// ```
    ItunesMut, itunes_mut
}

/// The new value of the field that an element can supply.
#[derive(Default)]
struct FieldValue<'a> {
    text: Option<&'a str>,
    duration: Option<Duration>,
}

impl ItunesMut<'_> {
    /// Sets the title without episode or season numbers.
    pub fn set_title(self, title: &str) -> Self {
        self.set_fallback(NewElement::new("title").with_text(title), title)
    }

    /// Sets who makes the show. Without it, the writer uses the record's `authors`.
    pub fn set_author(self, author: &str) -> Self {
        self.set_fallback(NewElement::new("author").with_text(author), author)
    }

    /// Sets a one-line description.
    pub fn set_subtitle(self, subtitle: &str) -> Self {
        self.set_text("subtitle", subtitle)
    }

    /// Sets a description, which may be HTML.
    pub fn set_summary(self, summary: &str) -> Self {
        self.set_fallback(NewElement::new("summary").with_text(summary), summary)
    }

    /// Sets the URL of the artwork. Without it, the writer uses the record's `image`.
    pub fn set_image(self, url: &str) -> Self {
        self.set_fallback(NewElement::new("image").with_attribute("href", url), url)
    }

    /// Sets the playing time in whole seconds, and with it an item's `duration`.
    pub fn set_duration(mut self, duration: Duration) -> Self {
        let seconds = duration.as_secs();
        self.0
            .replace_elements(Itunes, &NewElement::new("duration").with_text(seconds));
        let value = FieldValue {
            duration: Some(Duration::from_secs(seconds)),
            text: None,
        };
        self.update_field(FieldSet::DURATION, &value);
        self.mark_last_element(FieldSet::DURATION)
    }

    /// Sets whether the content is explicit.
    pub fn set_explicit(self, is_explicit: bool) -> Self {
        self.set_text("explicit", is_explicit)
    }

    /// Sets the episode number.
    pub fn set_episode(self, number: u32) -> Self {
        self.set_text("episode", number)
    }

    /// Sets the season number.
    pub fn set_season(self, number: u32) -> Self {
        self.set_text("season", number)
    }

    /// Sets what kind of episode this is.
    pub fn set_episode_type(self, episode_type: EpisodeType) -> Self {
        self.set_text("episodeType", episode_type)
    }

    /// Sets how the show is meant to be heard.
    pub fn set_show_type(self, show_type: ShowType) -> Self {
        self.set_text("type", show_type)
    }

    /// Sets whether directories must hide the show or episode.
    pub fn set_block(self, is_blocked: bool) -> Self {
        self.set_flag("block", is_blocked)
    }

    /// Sets whether the show will have no more episodes.
    pub fn set_complete(self, is_complete: bool) -> Self {
        self.set_flag("complete", is_complete)
    }

    /// Sets the URL that the feed has moved to.
    pub fn set_new_feed_url(self, url: &str) -> Self {
        self.set_text("new-feed-url", url)
    }

    /// Sets whom directories should contact.
    pub fn set_owner(mut self, name: &str, email: &str) -> Self {
        let children = [
            NewElement::new("name").with_text(name),
            NewElement::new("email").with_text(email),
        ];
        self.0
            .replace_elements(Itunes, &NewElement::new("owner").with_children(children));
        self
    }

    /// Appends one of Apple's categories, with its subcategories.
    pub fn add_category(mut self, name: &str, subcategories: &[&str]) -> Self {
        let to_element = |name: &str| NewElement::new("category").with_attribute("text", name);
        let children = subcategories.iter().copied().map(to_element);
        self.0
            .append_element(Itunes, &to_element(name).with_children(children));
        self
    }

    /// Sets the search words.
    pub fn set_keywords(self, keywords: &[&str]) -> Self {
        self.set_text("keywords", keywords.join(","))
    }

    /// Removes every `itunes:` element named `local_name`, such as `category`.
    pub fn remove(mut self, local_name: &str) -> Self {
        let field = self.0.remove_elements(Itunes, local_name);
        self.update_field(field, &FieldValue::default());
        self
    }

    fn set_text(mut self, local_name: &'static str, text: impl std::fmt::Display) -> Self {
        self.0
            .replace_elements(Itunes, &NewElement::new(local_name).with_text(text));
        self
    }

    /// Apple acts only on the value `Yes`.
    fn set_flag(self, local_name: &'static str, is_set: bool) -> Self {
        self.set_text(local_name, if is_set { "Yes" } else { "No" })
    }

    /// Replaces an element that can supply a field. If the old one did, the field gets `text`.
    fn set_fallback(mut self, element: NewElement, text: &str) -> Self {
        let field = self.0.replace_elements(Itunes, &element);
        if field == FieldSet::EMPTY {
            return self;
        }
        self.update_field(
            field,
            &FieldValue {
                text: Some(text),
                duration: None,
            },
        );
        self.mark_last_element(field)
    }

    fn mark_last_element(mut self, field: FieldSet) -> Self {
        let extensions = self.0.get_extensions();
        if let Some(index) = extensions.iter().last().map(|element| element.index()) {
            extensions.set_supplied_fields(index, field);
        }
        self
    }

    fn update_field(&mut self, field: FieldSet, value: &FieldValue<'_>) {
        let text = value.text.map(str::to_owned);
        let text_type = value.text.map(|_| TextType::Html);
        match (field, &mut self.0) {
            (FieldSet::TITLE, RecordMut::Item(item)) => item.title = text,
            (FieldSet::TITLE, RecordMut::Channel(channel)) => channel.title = text,
            (FieldSet::AUTHORS, RecordMut::Item(item)) => {
                item.authors = Vec::from_iter(text.map(Person::new))
            }
            (FieldSet::AUTHORS, RecordMut::Channel(channel)) => {
                channel.authors = Vec::from_iter(text.map(Person::new))
            }
            (FieldSet::IMAGE, RecordMut::Item(item)) => item.image = text.map(Image::new),
            (FieldSet::IMAGE, RecordMut::Channel(channel)) => channel.image = text.map(Image::new),
            (FieldSet::DURATION, RecordMut::Item(item)) => item.duration = value.duration,
            (FieldSet::SUMMARY, RecordMut::Item(item)) => {
                item.summary = text;
                item.summary_type = text_type;
            }
            (FieldSet::SUMMARY, RecordMut::Channel(channel)) => {
                channel.description = text;
                channel.description_type = text_type;
            }
            _ => {}
        }
    }
}
