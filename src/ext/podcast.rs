//! The Podcasting 2.0 namespace.

use std::time::Duration;

use super::itunes::Itunes;
#[cfg(feature = "write")]
pub use super::podcast_setters::PodcastMut;
use super::{Elements, attribute, decimal, flag, number, text};
use crate::model::namespace::NamespaceId;
use crate::value::duration;
use crate::{Extension, Timestamp, parse_date};

view! {
    /// The `podcast:` elements.
    Podcast, podcast, Podcast, |e| {
        /// The show's permanent id.
        guid: Option<&'a str> = e.text("guid"),
        /// What the feed is, such as `podcast`, `music` or `audiobook`.
        medium: Option<&'a str> = e.text("medium"),
        /// Whether other hosts must refuse to import the feed.
        locked: Option<bool> = e.first("locked", |element| flag(element.text())),
        /// The address that can unlock it.
        locked_owner: Option<&'a str> = e.first("locked", |element| attribute(element, "owner")),
        /// Transcripts and captions.
        transcripts: Vec<Transcript<'a>> = e.list("transcript", Transcript::read),
        /// The chapters file.
        chapters: Option<Chapters<'a>> = e.first("chapters", Chapters::read),
        /// Where to support the show.
        funding: Vec<Funding<'a>> = e.list("funding", Funding::read),
        /// Excerpts to use as previews.
        soundbites: Vec<Soundbite<'a>> = e.list("soundbite", Soundbite::read),
        /// Hosts, guests and crew. An episode's list replaces the show's.
        people: Vec<Person<'a>> = e.list("person", Person::read),
        /// The places it is about or was made in.
        locations: Vec<Location<'a>> = e.list("location", Location::read),
        /// The season.
        season: Option<Season<'a>> = e.first("season", Season::read),
        /// The episode number.
        episode: Option<Episode<'a>> = e.first("episode", Episode::read),
        /// Trailers for the show or its seasons.
        trailers: Vec<Trailer<'a>> = e.list("trailer", Trailer::read),
        /// The licence.
        license: Option<License<'a>> = e.first("license", License::read),
        /// Other versions of the media file.
        alternate_enclosures: Vec<AlternateEnclosure<'a>> = e.list("alternateEnclosure", AlternateEnclosure::read),
        /// How to pay the makers.
        values: Vec<Value<'a>> = e.list("value", Value::read),
        /// Artwork.
        images: Vec<Image<'a>> = e.list("image", Image::read),
        /// Artwork in several sizes, as an HTML `srcset`, from the older `podcast:images`.
        srcset: Option<&'a str> = e.first("images", |element| attribute(element, "srcset")),
        /// Live streams. They are not episodes, and are never among the items.
        live_items: Vec<LiveItem<'a>> = e.list("liveItem", LiveItem::read),
        /// Where comments are made.
        social_interacts: Vec<SocialInteract<'a>> = e.list("socialInteract", SocialInteract::read),
        /// Which services may list the show.
        blocks: Vec<Block<'a>> = e.list("block", Block::read),
        /// Free-form records.
        txt: Vec<Txt<'a>> = e.list("txt", Txt::read),
        /// Other feeds or their items, as in a playlist.
        remote_items: Vec<RemoteItem<'a>> = e.list("remoteItem", RemoteItem::read),
        /// Recommended shows.
        podroll: Vec<RemoteItem<'a>> = e.named("podroll").flat_map(remote_items).collect(),
        /// The publisher's feed.
        publisher: Option<RemoteItem<'a>> = e.named("publisher").flat_map(remote_items).next(),
        /// The release schedule.
        update_frequency: Option<UpdateFrequency<'a>> = e.first("updateFrequency", UpdateFrequency::read),
        /// Whether changes are announced on Podping.
        uses_podping: Option<bool> = e.first("podping", |element| flag_attribute(element, "usesPodping")),
                /// Pages where the episode can be watched or heard.
        content_links: Vec<ContentLink<'a>> = e.list("contentLink", ContentLink::read),
/// The chat room.
        chat: Option<Chat<'a>> = e.first("chat", Chat::read),
    }
}

fn remote_items(parent: Extension<'_>) -> Vec<RemoteItem<'_>> {
    Elements::inside(parent).list("remoteItem", RemoteItem::read)
}

fn flag_attribute(element: Extension<'_>, name: &str) -> Option<bool> {
    flag(attribute(element, name)?)
}

fn seconds(element: Extension<'_>, name: &str) -> Option<Duration> {
    duration::parse(attribute(element, name)?)
}

fn date(element: Extension<'_>, name: &str) -> Option<Timestamp> {
    parse_date(attribute(element, name)?)
}

fn core(element: Extension<'_>) -> Elements<'_> {
    Elements::inside(element).within(NamespaceId::None)
}

record! {
    /// A transcript or captions file.
    Transcript(e) {
        /// Its address.
        url: &'a str = attribute(e, "url")?,
        /// Its media type, such as `text/vtt`.
        media_type: Option<&'a str> = attribute(e, "type"),
        /// Its language, if that is not the feed's.
        language: Option<&'a str> = attribute(e, "language"),
        /// `captions`, if it has time codes.
        rel: Option<&'a str> = attribute(e, "rel"),
    }
}

record! {
    /// A chapters file.
    Chapters(e) {
        /// Its address.
        url: &'a str = attribute(e, "url")?,
        /// Its media type.
        media_type: Option<&'a str> = attribute(e, "type"),
    }
}

record! {
    /// A place to give money.
    Funding(e) {
        /// Its address.
        url: &'a str = attribute(e, "url")?,
        /// The text for the link.
        text: Option<&'a str> = text(e),
    }
}

record! {
    /// An excerpt of an episode.
    Soundbite(e) {
        /// Where it begins.
        start: Duration = seconds(e, "startTime")?,
        /// How long it is.
        duration: Duration = seconds(e, "duration")?,
        /// Its title.
        title: Option<&'a str> = text(e),
    }
}

record! {
    /// Someone who has a part in a show.
    Person(e) {
        /// The name.
        name: &'a str = text(e)?,
        /// The role. It is `host` where none is written.
        role: &'a str = attribute(e, "role").unwrap_or("host"),
        /// The role's group. It is `cast` where none is written.
        group: &'a str = attribute(e, "group").unwrap_or("cast"),
        /// The address of a portrait.
        image: Option<&'a str> = attribute(e, "img"),
        /// The address of a page about them.
        url: Option<&'a str> = attribute(e, "href"),
    }
}

record! {
    /// A place.
    Location(e) {
        /// Its name.
        name: &'a str = text(e)?,
        /// `subject` or `creator`.
        rel: Option<&'a str> = attribute(e, "rel"),
        /// A `geo:` URI.
        geo: Option<&'a str> = attribute(e, "geo"),
        /// An OpenStreetMap id.
        osm: Option<&'a str> = attribute(e, "osm"),
        /// A two-letter country code.
        country: Option<&'a str> = attribute(e, "country"),
    }
}

record! {
    /// A season.
    Season(e) {
        /// Its number.
        number: u32 = e.text().parse().ok()?,
        /// Its name.
        name: Option<&'a str> = attribute(e, "name"),
    }
}

record! {
    /// An episode's place in its season.
    Episode(e) {
        /// Its number, which may have a fraction.
        number: f64 = decimal(e.text())?,
        /// What to show in place of the number.
        display: Option<&'a str> = attribute(e, "display"),
    }
}

record! {
    /// A trailer.
    Trailer(e) {
        /// The address of the media file.
        url: &'a str = attribute(e, "url")?,
        /// Its title.
        title: Option<&'a str> = text(e),
        /// When it came out.
        published: Option<Timestamp> = date(e, "pubdate"),
        /// Its size in bytes.
        length: Option<u64> = number(e, "length"),
        /// Its media type.
        media_type: Option<&'a str> = attribute(e, "type"),
        /// The season it is for.
        season: Option<u32> = number(e, "season"),
    }
}

record! {
    /// A licence.
    License(e) {
        /// Its short name, such as `cc-by-4.0`.
        name: &'a str = text(e)?,
        /// The address of its text.
        url: Option<&'a str> = attribute(e, "url"),
    }
}

record! {
    /// Another version of an episode's media.
    AlternateEnclosure(e) {
        /// Its media type.
        media_type: Option<&'a str> = attribute(e, "type"),
        /// Its size in bytes.
        length: Option<u64> = number(e, "length"),
        /// Its average bits per second.
        bitrate: Option<f64> = attribute(e, "bitrate").and_then(decimal),
        /// A video's height in pixels.
        height: Option<u32> = number(e, "height"),
        /// Its language.
        language: Option<&'a str> = attribute(e, "lang"),
        /// Its name.
        title: Option<&'a str> = attribute(e, "title"),
        /// The group of versions it is in.
        rel: Option<&'a str> = attribute(e, "rel"),
        /// Its codecs, as RFC 6381 writes them.
        codecs: Option<&'a str> = attribute(e, "codecs"),
        /// Whether it is the same file as the enclosure.
        is_default: bool = flag_attribute(e, "default").unwrap_or(false),
        /// The URIs it can be had from.
        sources: Vec<&'a str> = Elements::inside(e).list("source", |source| attribute(source, "uri")),
                /// The same, each with its own media type.
        typed_sources: Vec<Source<'a>> = Elements::inside(e).list("source", Source::read),
/// The type and value of its checksum or signature.
        integrity: Option<(&'a str, &'a str)> = Elements::inside(e).first("integrity", |check| attribute(check, "type").zip(attribute(check, "value"))),
    }
}

record! {
    /// A place to get an alternate enclosure from.
    Source(e) {
        /// Its URI.
        uri: &'a str = attribute(e, "uri")?,
        /// What is there, if that is not the media itself but a torrent, say.
        content_type: Option<&'a str> = attribute(e, "contentType"),
    }
}

record! {
    /// A page that has the episode or stream.
    ContentLink(e) {
        /// Its address.
        url: &'a str = attribute(e, "href")?,
        /// The text for the link.
        text: Option<&'a str> = text(e),
    }
}

record! {
    /// A way to pay.
    Value(e) {
        /// The payment network, such as `lightning`.
        kind: &'a str = attribute(e, "type")?,
        /// The transport, such as `keysend`.
        method: Option<&'a str> = attribute(e, "method"),
        /// The suggested amount.
        suggested: Option<f64> = attribute(e, "suggested").and_then(decimal),
        /// Who shares a payment.
        recipients: Vec<Recipient<'a>> = Elements::inside(e).list("valueRecipient", Recipient::read),
        /// Stretches of the episode that are shared differently.
        time_splits: Vec<TimeSplit<'a>> = Elements::inside(e).list("valueTimeSplit", TimeSplit::read),
    }
}

record! {
    /// Someone who gets a share of a payment.
    Recipient(e) {
        /// The name.
        name: Option<&'a str> = attribute(e, "name"),
        /// The kind of address, such as `node`.
        kind: Option<&'a str> = attribute(e, "type"),
        /// The address.
        address: &'a str = attribute(e, "address")?,
        /// The number of shares.
        split: Option<u64> = number(e, "split"),
        /// Whether the share is a fee.
        fee: Option<bool> = flag_attribute(e, "fee"),
        /// The key and value of a record to send with the payment.
        custom: Option<(&'a str, &'a str)> = attribute(e, "customKey").zip(attribute(e, "customValue")),
    }
}

record! {
    /// A stretch of an episode with its own recipients.
    TimeSplit(e) {
        /// Where it begins.
        start: Duration = seconds(e, "startTime")?,
        /// How long it is.
        duration: Duration = seconds(e, "duration")?,
        /// Where in the remote item it begins.
        remote_start: Option<Duration> = seconds(e, "remoteStartTime"),
        /// The percentage that the remote recipients get.
        remote_percentage: Option<f64> = attribute(e, "remotePercentage").and_then(decimal),
        /// The item whose recipients apply.
        remote_item: Option<RemoteItem<'a>> = remote_items(e).into_iter().next(),
        /// The recipients, if there is no remote item.
        recipients: Vec<Recipient<'a>> = Elements::inside(e).list("valueRecipient", Recipient::read),
    }
}

record! {
    /// A piece of artwork.
    Image(e) {
        /// Its address.
        url: &'a str = attribute(e, "href")?,
        /// Text to show in its place.
        alt: Option<&'a str> = attribute(e, "alt"),
        /// Its shape, such as `16/9`.
        aspect_ratio: Option<&'a str> = attribute(e, "aspect-ratio"),
        /// Its width in pixels.
        width: Option<u32> = number(e, "width"),
        /// Its height in pixels.
        height: Option<u32> = number(e, "height"),
        /// Its media type.
        media_type: Option<&'a str> = attribute(e, "type"),
        /// What it is for, as words separated by spaces.
        purpose: Option<&'a str> = attribute(e, "purpose"),
    }
}

record! {
    /// A live stream.
    LiveItem(e) {
        /// `pending`, `live` or `ended`.
        status: Option<&'a str> = attribute(e, "status"),
        /// When it begins.
        start: Option<Timestamp> = date(e, "start"),
        /// When it is meant to end.
        end: Option<Timestamp> = date(e, "end"),
        /// Its title.
        title: Option<&'a str> = core(e).text("title"),
        /// Its `guid`.
        id: Option<&'a str> = core(e).text("guid"),
        /// The address of the stream.
        enclosure_url: Option<&'a str> = core(e).first("enclosure", |enclosure| attribute(enclosure, "url")),
        /// Pages where it can be watched or heard.
        content_links: Vec<&'a str> = Elements::inside(e).list("contentLink", |link| attribute(link, "href")),
        /// The element itself, which may hold anything an item does.
        element: Extension<'a> = e,
    }
}

impl<'a> LiveItem<'a> {
    /// The `podcast:` elements inside it.
    pub fn podcast(&self) -> Podcast<'a> {
        Podcast::of(self.element.children())
    }

    /// The `itunes:` elements inside it.
    pub fn itunes(&self) -> Itunes<'a> {
        Itunes::of(self.element.children())
    }
}

record! {
    /// A post whose replies are the comments.
    SocialInteract(e) {
        /// The protocol, such as `activitypub`, or `disabled`.
        protocol: &'a str = attribute(e, "protocol")?,
        /// The post's URI.
        uri: Option<&'a str> = attribute(e, "uri"),
        /// The account that posted it.
        account_id: Option<&'a str> = attribute(e, "accountId"),
        /// That account's page.
        account_url: Option<&'a str> = attribute(e, "accountUrl"),
        /// Lower comes first.
        priority: Option<u32> = number(e, "priority"),
    }
}

record! {
    /// Whether a service may list the show.
    Block(e) {
        /// The service. None means all of them.
        service: Option<&'a str> = attribute(e, "id"),
        /// Whether it must not.
        is_blocked: bool = flag(e.text())?,
    }
}

record! {
    /// A free-form record.
    Txt(e) {
        /// What it is for, such as `verify`.
        purpose: Option<&'a str> = attribute(e, "purpose"),
        /// Its text.
        text: &'a str = text(e)?,
    }
}

record! {
    /// Another feed, or an item in one.
    RemoteItem(e) {
        /// The feed's `podcast:guid`.
        feed_guid: Option<&'a str> = attribute(e, "feedGuid"),
        /// The feed's address.
        feed_url: Option<&'a str> = attribute(e, "feedUrl"),
        /// The item's `guid`.
        item_guid: Option<&'a str> = attribute(e, "itemGuid"),
        /// The feed's medium.
        medium: Option<&'a str> = attribute(e, "medium"),
        /// Its title.
        title: Option<&'a str> = attribute(e, "title"),
    }
}

record! {
    /// A release schedule.
    UpdateFrequency(e) {
        /// The schedule in words.
        text: Option<&'a str> = text(e),
        /// Whether the show has ended.
        complete: Option<bool> = flag_attribute(e, "complete"),
        /// When the rule begins.
        start: Option<Timestamp> = date(e, "dtstart"),
        /// An iCalendar recurrence rule.
        rule: Option<&'a str> = attribute(e, "rrule"),
    }
}

record! {
    /// A chat room.
    Chat(e) {
        /// The server's host name.
        server: &'a str = attribute(e, "server")?,
        /// The protocol, such as `irc`.
        protocol: Option<&'a str> = attribute(e, "protocol"),
        /// The maker's account.
        account_id: Option<&'a str> = attribute(e, "accountId"),
        /// The room.
        space: Option<&'a str> = attribute(e, "space"),
    }
}
