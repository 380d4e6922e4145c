//! Typed setters for the Podcasting 2.0 namespace.

use super::podcast::*;
use super::setters::{NewElement, define_setters, to_yes_or_no};
use crate::model::namespace::NamespaceId;
use crate::model::{Extensions, Item, Timestamp, media_type};

define_setters! {
    /// Sets the elements that [`Podcast`] reads. A `set_` method replaces an element, and an `add_` method appends one.
    ///
    /// ```
    /// use feedpull::ext::podcast::Transcript;
    ///
    /// let mut item = feedpull::Item::default();
    /// let transcript = Transcript::new("https://example.org/1.vtt", "text/vtt").with_language("en");
    /// item.podcast_mut().add_transcript(transcript.clone());
    /// assert_eq!(item.podcast().transcripts(), [transcript]);
    /// ```
    PodcastMut, podcast_mut
}

impl PodcastMut<'_> {
    /// Sets the show's permanent id.
    pub fn set_guid(self, guid: &str) -> Self {
        let element = NewElement::new("guid").with_text(guid);
        self.replace_element(&element)
    }

    /// Sets what the feed is, such as `podcast`, `music` or `audiobook`.
    pub fn set_medium(self, medium: &str) -> Self {
        let element = NewElement::new("medium").with_text(medium);
        self.replace_element(&element)
    }

    /// Sets whether other hosts must refuse to import the feed, and the email address that can unlock it.
    pub fn set_locked(self, is_locked: bool, owner: Option<&str>) -> Self {
        let element = NewElement::new("locked")
            .with_optional_attribute("owner", owner)
            .with_text(to_yes_or_no(is_locked));
        self.replace_element(&element)
    }

    /// Appends a transcript or captions file.
    pub fn add_transcript(self, transcript: Transcript<'_>) -> Self {
        let element = NewElement::new("transcript")
            .with_attribute("url", transcript.url)
            .with_optional_attribute("type", transcript.media_type)
            .with_optional_attribute("language", transcript.language)
            .with_optional_attribute("rel", transcript.rel);
        self.append_element(&element)
    }

    /// Sets the chapters file.
    pub fn set_chapters(self, chapters: Chapters<'_>) -> Self {
        let element = NewElement::new("chapters")
            .with_attribute("url", chapters.url)
            .with_optional_attribute("type", chapters.media_type);
        self.replace_element(&element)
    }

    /// Appends a way to support the show.
    pub fn add_funding(self, funding: Funding<'_>) -> Self {
        let element = NewElement::new("funding")
            .with_attribute("url", funding.url)
            .with_optional_text(funding.text);
        self.append_element(&element)
    }

    /// Appends an excerpt to use as a preview.
    pub fn add_soundbite(self, soundbite: Soundbite<'_>) -> Self {
        let element = NewElement::new("soundbite")
            .with_attribute("startTime", soundbite.start.as_secs_f64())
            .with_attribute("duration", soundbite.duration.as_secs_f64())
            .with_optional_text(soundbite.title);
        self.append_element(&element)
    }

    /// Appends a host, guest or crew member.
    pub fn add_person(self, person: Person<'_>) -> Self {
        let element = NewElement::new("person")
            .with_attribute("role", person.role)
            .with_attribute("group", person.group)
            .with_optional_attribute("img", person.image)
            .with_optional_attribute("href", person.url)
            .with_text(person.name);
        self.append_element(&element)
    }

    /// Appends a location.
    pub fn add_location(self, location: Location<'_>) -> Self {
        let element = NewElement::new("location")
            .with_optional_attribute("rel", location.rel)
            .with_optional_attribute("geo", location.geo)
            .with_optional_attribute("osm", location.osm)
            .with_optional_attribute("country", location.country)
            .with_text(location.name);
        self.append_element(&element)
    }

    /// Sets the season.
    pub fn set_season(self, season: Season<'_>) -> Self {
        let element = NewElement::new("season")
            .with_optional_attribute("name", season.name)
            .with_text(season.number);
        self.replace_element(&element)
    }

    /// Sets the episode number.
    pub fn set_episode(self, episode: Episode<'_>) -> Self {
        let element = NewElement::new("episode")
            .with_optional_attribute("display", episode.display)
            .with_text(episode.number);
        self.replace_element(&element)
    }

    /// Appends a trailer.
    pub fn add_trailer(self, trailer: Trailer<'_>) -> Self {
        let element = NewElement::new("trailer")
            .with_attribute("url", trailer.url)
            .with_optional_attribute("pubdate", trailer.published.map(Timestamp::rfc2822))
            .with_optional_attribute("length", trailer.length)
            .with_optional_attribute("type", trailer.media_type)
            .with_optional_attribute("season", trailer.season)
            .with_optional_text(trailer.title);
        self.append_element(&element)
    }

    /// Sets the licence.
    pub fn set_license(self, license: License<'_>) -> Self {
        let element = NewElement::new("license")
            .with_optional_attribute("url", license.url)
            .with_text(license.name);
        self.replace_element(&element)
    }

    /// Appends a piece of artwork.
    pub fn add_image(self, image: Image<'_>) -> Self {
        let element = NewElement::new("image")
            .with_attribute("href", image.url)
            .with_optional_attribute("alt", image.alt)
            .with_optional_attribute("aspect-ratio", image.aspect_ratio)
            .with_optional_attribute("width", image.width)
            .with_optional_attribute("height", image.height)
            .with_optional_attribute("type", image.media_type)
            .with_optional_attribute("purpose", image.purpose);
        self.append_element(&element)
    }

    /// Appends a post whose replies are the comments.
    pub fn add_social_interact(self, social_interact: SocialInteract<'_>) -> Self {
        let element = NewElement::new("socialInteract")
            .with_attribute("protocol", social_interact.protocol)
            .with_optional_attribute("uri", social_interact.uri)
            .with_optional_attribute("accountId", social_interact.account_id)
            .with_optional_attribute("accountUrl", social_interact.account_url)
            .with_optional_attribute("priority", social_interact.priority);
        self.append_element(&element)
    }

    /// Appends a free-form record.
    pub fn add_txt(self, txt: Txt<'_>) -> Self {
        let element = NewElement::new("txt")
            .with_optional_attribute("purpose", txt.purpose)
            .with_text(txt.text);
        self.append_element(&element)
    }

    /// Sets the release schedule.
    pub fn set_update_frequency(self, update_frequency: UpdateFrequency<'_>) -> Self {
        let element = NewElement::new("updateFrequency")
            .with_optional_attribute("complete", update_frequency.complete)
            .with_optional_attribute("dtstart", update_frequency.start)
            .with_optional_attribute("rrule", update_frequency.rule)
            .with_optional_text(update_frequency.text);
        self.replace_element(&element)
    }

    /// Appends a page where the episode can be watched or heard.
    pub fn add_content_link(self, content_link: ContentLink<'_>) -> Self {
        let element = NewElement::new("contentLink")
            .with_attribute("href", content_link.url)
            .with_optional_text(content_link.text);
        self.append_element(&element)
    }

    /// Sets the chat room.
    pub fn set_chat(self, chat: Chat<'_>) -> Self {
        let element = NewElement::new("chat")
            .with_attribute("server", chat.server)
            .with_optional_attribute("protocol", chat.protocol)
            .with_optional_attribute("accountId", chat.account_id)
            .with_optional_attribute("space", chat.space);
        self.replace_element(&element)
    }

    /// Appends whether a service may list the show.
    pub fn add_block(self, block: Block<'_>) -> Self {
        let element = NewElement::new("block")
            .with_optional_attribute("id", block.service)
            .with_text(to_yes_or_no(block.is_blocked));
        self.append_element(&element)
    }

    /// Appends another version of the media file.
    pub fn add_alternate_enclosure(self, enclosure: AlternateEnclosure<'_>) -> Self {
        let sources = enclosure.typed_sources.iter().map(|source| {
            NewElement::new("source")
                .with_attribute("uri", source.uri)
                .with_optional_attribute("contentType", source.content_type)
        });
        let integrity = enclosure.integrity.map(|(kind, value)| {
            NewElement::new("integrity")
                .with_attribute("type", kind)
                .with_attribute("value", value)
        });
        let element = NewElement::new("alternateEnclosure")
            .with_optional_attribute("type", enclosure.media_type)
            .with_optional_attribute("length", enclosure.length)
            .with_optional_attribute("bitrate", enclosure.bitrate)
            .with_optional_attribute("height", enclosure.height)
            .with_optional_attribute("lang", enclosure.language)
            .with_optional_attribute("title", enclosure.title)
            .with_optional_attribute("rel", enclosure.rel)
            .with_optional_attribute("codecs", enclosure.codecs)
            .with_optional_attribute("default", enclosure.is_default.then_some(true))
            .with_children(sources)
            .with_children(integrity);
        self.append_element(&element)
    }

    /// Appends a way to pay the makers.
    pub fn add_value(self, value: Value<'_>) -> Self {
        let element = NewElement::new("value")
            .with_attribute("type", value.kind)
            .with_optional_attribute("method", value.method)
            .with_optional_attribute("suggested", value.suggested)
            .with_children(value.recipients.iter().map(build_recipient))
            .with_children(value.time_splits.iter().map(build_time_split));
        self.append_element(&element)
    }

    /// Sets artwork in several sizes, as the older `podcast:images`.
    pub fn set_srcset(self, srcset: &str) -> Self {
        let element = NewElement::new("images").with_attribute("srcset", srcset);
        self.replace_element(&element)
    }

    /// Appends another feed or one of its items.
    pub fn add_remote_item(self, item: RemoteItem<'_>) -> Self {
        let element = build_remote_item(&item);
        self.append_element(&element)
    }

    /// Sets the recommended shows.
    pub fn set_podroll(self, shows: &[RemoteItem<'_>]) -> Self {
        let element = NewElement::new("podroll").with_children(shows.iter().map(build_remote_item));
        self.replace_element(&element)
    }

    /// Sets the publisher's feed.
    pub fn set_publisher(self, feed: RemoteItem<'_>) -> Self {
        let element = NewElement::new("publisher").with_children([build_remote_item(&feed)]);
        self.replace_element(&element)
    }

    /// Sets whether changes are announced on Podping.
    pub fn set_uses_podping(self, uses_podping: bool) -> Self {
        let element = NewElement::new("podping").with_attribute("usesPodping", uses_podping);
        self.replace_element(&element)
    }

    /// Appends a live stream. `status` is `pending`, `live` or `ended`.
    ///
    /// Of `item`, it takes the title, id, link, enclosures and extensions.
    pub fn add_live_item(
        mut self,
        status: &str,
        start: Timestamp,
        end: Option<Timestamp>,
        item: &Item,
    ) -> Self {
        let start = start.to_string();
        let end = end.map(|end| end.to_string());
        let mut attributes = vec![("status", status), ("start", &start)];
        attributes.extend(end.as_deref().map(|end| ("end", end)));
        let extensions = self.0.get_extensions();
        extensions.push_nested(
            NamespaceId::Podcast.uri(),
            "podcast:liveItem",
            &attributes,
            |children| push_live_fields(children, item),
        );
        self
    }

    /// Removes every `podcast:` element named `local_name`, such as `transcript`.
    pub fn remove(mut self, local_name: &str) -> Self {
        self.0.remove_elements(NamespaceId::Podcast, local_name);
        self
    }

    fn append_element(mut self, element: &NewElement) -> Self {
        self.0.append_element(NamespaceId::Podcast, element);
        self
    }

    fn replace_element(mut self, element: &NewElement) -> Self {
        self.0.replace_elements(NamespaceId::Podcast, element);
        self
    }
}

fn push_live_fields(children: &mut Extensions, item: &Item) {
    for (name, text) in [("title", &item.title), ("link", &item.link)] {
        if let Some(text) = text {
            children.push("", name, &[], text);
        }
    }
    if let Some(id) = &item.id {
        children.push("", "guid", &[("isPermaLink", "false")], id);
    }
    for enclosure in &item.enclosures {
        let length = enclosure.length.unwrap_or(0).to_string();
        let mut attributes = vec![("url", &*enclosure.url), ("length", &length)];
        let media_type = enclosure
            .media_type
            .as_deref()
            .or_else(|| media_type::of_url(&enclosure.url));
        attributes.extend(media_type.map(|media_type| ("type", media_type)));
        children.push("", "enclosure", &attributes, "");
    }
    item.extensions
        .iter()
        .for_each(|element| children.push_copy(element));
}

fn build_remote_item(item: &RemoteItem<'_>) -> NewElement {
    NewElement::new("remoteItem")
        .with_optional_attribute("feedGuid", item.feed_guid)
        .with_optional_attribute("feedUrl", item.feed_url)
        .with_optional_attribute("itemGuid", item.item_guid)
        .with_optional_attribute("medium", item.medium)
        .with_optional_attribute("title", item.title)
}

fn build_recipient(recipient: &Recipient<'_>) -> NewElement {
    NewElement::new("valueRecipient")
        .with_optional_attribute("name", recipient.name)
        .with_optional_attribute("type", recipient.kind)
        .with_attribute("address", recipient.address)
        .with_optional_attribute("split", recipient.split)
        .with_optional_attribute("fee", recipient.fee)
        .with_optional_attribute("customKey", recipient.custom.map(|(key, _)| key))
        .with_optional_attribute("customValue", recipient.custom.map(|(_, value)| value))
}

fn build_time_split(split: &TimeSplit<'_>) -> NewElement {
    NewElement::new("valueTimeSplit")
        .with_attribute("startTime", split.start.as_secs_f64())
        .with_attribute("duration", split.duration.as_secs_f64())
        .with_optional_attribute(
            "remoteStartTime",
            split.remote_start.map(|time| time.as_secs_f64()),
        )
        .with_optional_attribute("remotePercentage", split.remote_percentage)
        .with_children(split.remote_item.iter().map(build_remote_item))
        .with_children(split.recipients.iter().map(build_recipient))
}
