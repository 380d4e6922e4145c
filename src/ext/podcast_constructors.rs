//! Constructors for the Podcasting 2.0 records, which the typed setters take.

use std::time::Duration;

use super::podcast::*;
use crate::Timestamp;

/// For each record: the parts that the specification requires, a method for each optional part, and the other defaults.
macro_rules! define_constructors {
    ($(
        $name:ident($($required:ident: $required_type:ty),*) {
            $($method:ident -> $optional:ident: $optional_type:ty,)*
        } $([$($other:ident = $default:expr),*])?
    )*) => {$(
        impl<'a> $name<'a> {
            /// Returns one with the parts that the specification requires.
            pub fn new($($required: $required_type),*) -> Self {
                Self {
                    $($required: $required.into(),)*
                    $($optional: None,)*
                    $($($other: $default,)*)?
                }
            }

            $(
                #[doc = concat!("Sets [`", stringify!($optional), "`](Self::", stringify!($optional), ").")]
                #[must_use]
                pub fn $method(mut self, $optional: $optional_type) -> Self {
                    self.$optional = Some($optional);
                    self
                }
            )*
        }
    )*};
}

define_constructors! {
    Transcript(url: &'a str, media_type: &'a str) {
        with_language -> language: &'a str,
        with_rel -> rel: &'a str,
    }
    Chapters(url: &'a str, media_type: &'a str) {
    }
    Funding(url: &'a str) {
        with_text -> text: &'a str,
    }
    Soundbite(start: Duration, duration: Duration) {
        with_title -> title: &'a str,
    }
    Location(name: &'a str) {
        with_rel -> rel: &'a str,
        with_geo -> geo: &'a str,
        with_osm -> osm: &'a str,
        with_country -> country: &'a str,
    }
    Season(number: u32) {
        with_name -> name: &'a str,
    }
    Episode(number: f64) {
        with_display -> display: &'a str,
    }
    Trailer(url: &'a str, title: &'a str, published: Timestamp) {
        with_length -> length: u64,
        with_media_type -> media_type: &'a str,
        with_season -> season: u32,
    }
    License(name: &'a str) {
        with_url -> url: &'a str,
    }
    Source(uri: &'a str) {
        with_content_type -> content_type: &'a str,
    }
    ContentLink(url: &'a str) {
        with_text -> text: &'a str,
    }
    Recipient(kind: &'a str, address: &'a str, split: u64) {
        with_name -> name: &'a str,
        with_fee -> fee: bool,
        with_custom -> custom: (&'a str, &'a str),
    }
    Image(url: &'a str) {
        with_alt -> alt: &'a str,
        with_aspect_ratio -> aspect_ratio: &'a str,
        with_width -> width: u32,
        with_height -> height: u32,
        with_media_type -> media_type: &'a str,
        with_purpose -> purpose: &'a str,
    }
    SocialInteract(protocol: &'a str) {
        with_uri -> uri: &'a str,
        with_account_id -> account_id: &'a str,
        with_account_url -> account_url: &'a str,
        with_priority -> priority: u32,
    }
    Block(is_blocked: bool) {
        with_service -> service: &'a str,
    }
    Txt(text: &'a str) {
        with_purpose -> purpose: &'a str,
    }
    RemoteItem(feed_guid: &'a str) {
        with_feed_url -> feed_url: &'a str,
        with_item_guid -> item_guid: &'a str,
        with_medium -> medium: &'a str,
        with_title -> title: &'a str,
    }
    UpdateFrequency(text: &'a str) {
        with_complete -> complete: bool,
        with_start -> start: Timestamp,
        with_rule -> rule: &'a str,
    }
    Chat(server: &'a str, protocol: &'a str) {
        with_account_id -> account_id: &'a str,
        with_space -> space: &'a str,
    }
    Person(name: &'a str) {
        with_image -> image: &'a str,
        with_url -> url: &'a str,
    } [role = "host", group = "cast"]
    AlternateEnclosure(media_type: &'a str) {
        with_length -> length: u64,
        with_bitrate -> bitrate: f64,
        with_height -> height: u32,
        with_language -> language: &'a str,
        with_title -> title: &'a str,
        with_rel -> rel: &'a str,
        with_codecs -> codecs: &'a str,
        with_integrity -> integrity: (&'a str, &'a str),
    } [is_default = false, sources = Vec::new(), typed_sources = Vec::new()]
    Value(kind: &'a str, method: &'a str) {
        with_suggested -> suggested: f64,
    } [recipients = Vec::new(), time_splits = Vec::new()]
    TimeSplit(start: Duration, duration: Duration) {
        with_remote_start -> remote_start: Duration,
        with_remote_percentage -> remote_percentage: f64,
        with_remote_item -> remote_item: RemoteItem<'a>,
    } [recipients = Vec::new()]
}

impl<'a> Person<'a> {
    /// Sets the role and its group, as the podcast taxonomy names them.
    #[must_use]
    pub fn with_role(mut self, role: &'a str, group: &'a str) -> Self {
        self.role = role;
        self.group = group;
        self
    }
}

impl<'a> AlternateEnclosure<'a> {
    /// Appends a source.
    #[must_use]
    pub fn with_source(mut self, source: Source<'a>) -> Self {
        self.sources.push(source.uri);
        self.typed_sources.push(source);
        self
    }
}

impl<'a> Value<'a> {
    /// Appends a recipient.
    #[must_use]
    pub fn with_recipient(mut self, recipient: Recipient<'a>) -> Self {
        self.recipients.push(recipient);
        self
    }

    /// Appends a time split.
    #[must_use]
    pub fn with_time_split(mut self, time_split: TimeSplit<'a>) -> Self {
        self.time_splits.push(time_split);
        self
    }
}

impl<'a> TimeSplit<'a> {
    /// Appends a recipient.
    #[must_use]
    pub fn with_recipient(mut self, recipient: Recipient<'a>) -> Self {
        self.recipients.push(recipient);
        self
    }
}
