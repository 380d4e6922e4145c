//! The rules of JSON Feed 1.1, which include those of 1.0.

use std::fmt;

use super::checker::{Checker, compute_fingerprint};
use super::profile::Profile;
use super::report::{Location, Segment};
use super::rule::Rule;
use super::source::{JsonEvent, JsonMember, JsonType, JsonValue};
use super::value::ValueType::{self, *};
use crate::value::Excerpt;

struct ObjectDef {
    /// How messages refer to the object.
    description: &'static str,
    members: &'static [(&'static str, Shape)],
    /// For each row, the rule that applies if none of the keys is present.
    expected: &'static [(&'static [&'static str], Rule)],
}

enum Shape {
    String(ValueType),
    Number(ValueType),
    Boolean,
    Object(&'static ObjectDef),
    Array(&'static Shape),
}

const VERSIONS: &[&str] = &[
    "https://jsonfeed.org/version/1.1",
    "https://jsonfeed.org/version/1",
];

const FEED: ObjectDef = ObjectDef {
    description: "the feed",
    members: &[
        ("version", Shape::String(OneOf(VERSIONS))),
        ("title", Shape::String(NonEmptyText)),
        ("home_page_url", Shape::String(Iri)),
        ("feed_url", Shape::String(Iri)),
        ("description", Shape::String(PlainText)),
        ("user_comment", Shape::String(AnyText)),
        ("next_url", Shape::String(Iri)),
        ("icon", Shape::String(Iri)),
        ("favicon", Shape::String(Iri)),
        ("author", Shape::Object(&AUTHOR)),
        ("authors", Shape::Array(&Shape::Object(&AUTHOR))),
        ("language", Shape::String(Language)),
        ("expired", Shape::Boolean),
        ("hubs", Shape::Array(&Shape::Object(&HUB))),
        ("items", Shape::Array(&Shape::Object(&ITEM))),
    ],
    expected: &[
        (&["version"], Rule::MissingElement),
        (&["title"], Rule::MissingElement),
        (&["items"], Rule::MissingElement),
        (&["home_page_url"], Rule::MissingRecommended),
        (&["feed_url"], Rule::MissingSelfLink),
    ],
};

const ITEM: ObjectDef = ObjectDef {
    description: "the item",
    members: &[
        ("id", Shape::String(RequiredText)),
        ("url", Shape::String(Iri)),
        ("external_url", Shape::String(Iri)),
        ("title", Shape::String(PlainText)),
        ("content_html", Shape::String(Html)),
        ("content_text", Shape::String(AnyText)),
        ("summary", Shape::String(PlainText)),
        ("image", Shape::String(Iri)),
        ("banner_image", Shape::String(Iri)),
        ("date_published", Shape::String(Rfc3339Date)),
        ("date_modified", Shape::String(Rfc3339Date)),
        ("author", Shape::Object(&AUTHOR)),
        ("authors", Shape::Array(&Shape::Object(&AUTHOR))),
        ("tags", Shape::Array(&Shape::String(AnyText))),
        ("language", Shape::String(Language)),
        ("attachments", Shape::Array(&Shape::Object(&ATTACHMENT))),
    ],
    expected: &[
        (&["id"], Rule::MissingElement),
        (&["content_html", "content_text"], Rule::MissingElement),
    ],
};

const AUTHOR: ObjectDef = ObjectDef {
    description: "the author",
    members: &[
        ("name", Shape::String(PlainText)),
        ("url", Shape::String(Iri)),
        ("avatar", Shape::String(Iri)),
    ],
    expected: &[(&["name", "url", "avatar"], Rule::MissingElement)],
};

const ATTACHMENT: ObjectDef = ObjectDef {
    description: "the attachment",
    members: &[
        ("url", Shape::String(Iri)),
        ("mime_type", Shape::String(MediaType)),
        ("title", Shape::String(PlainText)),
        ("size_in_bytes", Shape::Number(NonNegativeDecimal)),
        ("duration_in_seconds", Shape::Number(NonNegativeDecimal)),
    ],
    expected: &[
        (&["url"], Rule::MissingElement),
        (&["mime_type"], Rule::MissingElement),
    ],
};

const HUB: ObjectDef = ObjectDef {
    description: "the hub",
    members: &[
        ("type", Shape::String(NonEmptyText)),
        ("url", Shape::String(Iri)),
    ],
    expected: &[
        (&["type"], Rule::MissingElement),
        (&["url"], Rule::MissingElement),
    ],
};

pub struct JsonWalker {
    profile: Option<Profile>,
    feed: ObjectState,
    item_count: u64,
    /// The fingerprints of the feed's `feed_url` and `next_url`.
    feed_url: Option<u64>,
    next_url: Option<u64>,
}

impl JsonWalker {
    pub fn new(profile: Option<Profile>) -> Self {
        Self {
            profile,
            feed: ObjectState::new(&FEED),
            item_count: 0,
            feed_url: None,
            next_url: None,
        }
    }

    pub fn handle(&mut self, event: JsonEvent<'_>, checker: &mut Checker) {
        match event {
            JsonEvent::Start => self.open_feed(checker),
            JsonEvent::Member(member) => self.check_feed_member(&member, checker),
            JsonEvent::ItemsStart => {
                let location = Location::CURRENT.join(Segment::Child("items"), 0);
                self.feed.check_key("items", &location, checker);
            }
            JsonEvent::Item(members) => self.check_item(members, checker),
            JsonEvent::End => self.feed.check_expected(None, checker),
        }
    }

    fn open_feed(&self, checker: &mut Checker) {
        checker.report.open_container(Segment::Current);
        let rule = match self.profile {
            None => return,
            Some(Profile::Podcast) => Rule::PodcastRequired,
            Some(Profile::Merchant) => Rule::MerchantRequired,
        };
        let obligation = rule.describe_obligation();
        let message = format_args!("the feed is JSON; expected XML, which {obligation}");
        checker.report.add(rule, Some(&Location::CURRENT), message);
    }

    fn check_feed_member(&mut self, member: &JsonMember<'_>, checker: &mut Checker) {
        self.feed.check_member(member, &Location::CURRENT, checker);
        let fingerprint = match &*member.key {
            "feed_url" => &mut self.feed_url,
            "next_url" => &mut self.next_url,
            _ => return,
        };
        let url = member.value.text();
        *fingerprint = Some(compute_fingerprint(&url));
        if self.feed_url == self.next_url {
            let location = Location::CURRENT.join(Segment::Child(&member.key), 0);
            let message = format_args!(
                "\"feed_url\" and \"next_url\" are both \"{}\"; expected different URLs",
                Excerpt(&url)
            );
            checker
                .report
                .add(Rule::DuplicateValue, Some(&location), message);
        }
    }

    fn check_item<'a>(
        &mut self,
        members: impl Iterator<Item = JsonMember<'a>>,
        checker: &mut Checker,
    ) {
        self.item_count += 1;
        checker.report.begin_item("items", self.item_count);
        let mut item = ObjectState::new(&ITEM);
        for member in members {
            item.check_member(&member, &Location::CURRENT, checker);
            if member.key == "id" {
                let location = Location::CURRENT.join(Segment::Child("id"), member.value.index());
                checker.check_unique_id(&location, "id", &member.value.text());
            }
        }
        item.check_expected(Some(&Location::CURRENT), checker);
    }
}

/// An object whose members are being checked.
struct ObjectState {
    definition: &'static ObjectDef,
    /// One bit for each row of the definition's members.
    present_mask: u32,
}

impl ObjectState {
    fn new(definition: &'static ObjectDef) -> Self {
        Self {
            definition,
            present_mask: 0,
        }
    }

    fn find_key_index(&self, key: &str) -> Option<usize> {
        let members = self.definition.members;
        members.iter().position(|(name, _)| *name == key)
    }

    fn check_member(
        &mut self,
        member: &JsonMember<'_>,
        parent: &Location<'_>,
        checker: &mut Checker,
    ) {
        let location = parent.join(Segment::Child(&member.key), member.value.index());
        if let Some(shape) = self.check_key(&member.key, &location, checker) {
            let subject = format_args!("\"{}\"", member.key);
            check_value(&member.value, shape, &subject, &location, checker);
        }
    }

    /// Records `key` as present, and returns the shape of its value if it is a standard key.
    fn check_key(
        &mut self,
        key: &str,
        location: &Location<'_>,
        checker: &mut Checker,
    ) -> Option<&'static Shape> {
        let object = self.definition.description;
        let Some(index) = self.find_key_index(key) else {
            let extension_name = key.strip_prefix('_');
            if !extension_name.is_some_and(|name| name.starts_with(char::is_alphabetic)) {
                let message = format_args!(
                    "\"{}\" is not defined in {object}; expected a standard key, or an extension's that starts with _ and a letter",
                    Excerpt(key)
                );
                checker
                    .report
                    .add(Rule::UnknownElement, Some(location), message);
            }
            return None;
        };
        if self.present_mask & 1 << index != 0 {
            // RFC 8259, 4: the names within an object should be unique.
            let message =
                format_args!("\"{key}\" is repeated in {object}; consumers read only one");
            checker
                .report
                .add(Rule::RedundantElement, Some(location), message);
        }
        self.present_mask |= 1 << index;
        Some(&self.definition.members[index].1)
    }

    fn check_expected(&self, location: Option<&Location<'_>>, checker: &mut Checker) {
        for (keys, rule) in self.definition.expected {
            let mut indexes = keys.iter().filter_map(|key| self.find_key_index(key));
            if !indexes.any(|index| self.present_mask & 1 << index != 0) {
                let message = format_args!(
                    "{} has no \"{}\", which {}",
                    self.definition.description,
                    keys.join("\" or \""),
                    rule.describe_obligation()
                );
                checker.report.add(*rule, location, message);
            }
        }
    }
}

fn check_value(
    value: &JsonValue<'_>,
    shape: &Shape,
    subject: &dyn fmt::Display,
    location: &Location<'_>,
    checker: &mut Checker,
) {
    let (expected_type, type_name) = match shape {
        Shape::String(_) => (JsonType::String, "a string"),
        Shape::Number(_) => (JsonType::Number, "a number"),
        Shape::Boolean => (JsonType::Boolean, "true or false"),
        Shape::Object(_) => (JsonType::Object, "an object"),
        Shape::Array(_) => (JsonType::Array, "an array"),
    };
    if value.json_type() != expected_type {
        let quote = if value.json_type() == JsonType::String {
            "\""
        } else {
            ""
        };
        let text = value.text();
        let text = Excerpt(&text);
        let message = format_args!("{subject} is {quote}{text}{quote}; expected {type_name}");
        return checker
            .report
            .add(Rule::InvalidType, Some(location), message);
    }
    match shape {
        Shape::String(value_type) | Shape::Number(value_type) => {
            let text = value.text();
            if let Err(violation) = value_type.check(&text) {
                checker.add_violation(location, subject, &text, &violation);
            }
        }
        Shape::Boolean => {}
        Shape::Object(definition) => {
            let mut object = ObjectState::new(definition);
            for member in value.members() {
                object.check_member(&member, location, checker);
            }
            object.check_expected(Some(location), checker);
        }
        Shape::Array(element_shape) => {
            for (position, element) in (1..).zip(value.elements()) {
                let location = location.join(Segment::Position(position), element.index());
                let subject = format_args!("element {position} of {subject}");
                check_value(&element, element_shape, &subject, &location, checker);
            }
        }
    }
}
