//! What each JSON Feed member means.

use std::borrow::Cow;
use std::time::Duration;

use super::base_url::BaseUrl;
use crate::input::{Interrupt, Limits, NODE_BYTES, Repair, Step, WarningBuffer};
use crate::json::{Member, Value};
use crate::model::namespace::{JSON_SOURCE_ATTRIBUTE, NamespaceId};
use crate::model::{
    Category, Channel, Enclosure, Extensions, FieldSet, Image, Item, Link, NodeKind, NodeStore,
    Origin, Person, TextType, Timestamp,
};
use crate::value::{clean, date, nonempty, person};

pub struct MemberReader<'a> {
    base: BaseUrl<'a>,
    keeps_extensions: bool,
    warnings: &'a mut WarningBuffer,
    limits: &'a mut Limits,
    /// The member that is being read says something that its field does not keep.
    has_remainder: bool,
}

impl<'a> MemberReader<'a> {
    pub fn new(base: BaseUrl<'a>, keeps_extensions: bool, step: &'a mut Step<'_>) -> Self {
        let (warnings, limits) = step.warnings_and_limits();
        Self {
            base,
            keeps_extensions,
            warnings,
            limits,
            has_remainder: false,
        }
    }

    pub fn read_channel_member(
        &mut self,
        member: Member<'_>,
        channel: &mut Channel,
    ) -> Result<(), Interrupt> {
        let Member { key, mut value } = member;
        let is_used = match &*key {
            "title" => self.set_title(&mut channel.title, &value),
            "home_page_url" => set_if_unset(&mut channel.link, || self.read_url(&value)),
            "feed_url" => set_if_unset(&mut channel.self_link, || self.read_url(&value)),
            "description" => self.set_text(&mut channel.description, &mut value),
            "language" => self.set_text(&mut channel.language, &mut value),
            "icon" => set_if_unset(&mut channel.image, || self.read_url(&value).map(Image::new)),
            "favicon" => set_if_unset(&mut channel.icon, || self.read_url(&value)),
            "author" | "authors" => self.set_authors(&mut channel.authors, &key, &value)?,
            "next_url" => self.extend_list(&mut channel.links, &value, |reader, url| {
                reader.read_link(url, "next")
            })?,
            "hubs" => self.extend_list(&mut channel.links, &value, Self::read_hub)?,
            _ => return self.keep_member(&mut channel.extensions, &key, &value, Origin::Extension),
        };
        channel.description_type = channel.description.as_ref().map(|_| TextType::Text);
        self.keep_remainder(&mut channel.extensions, &key, &value, is_used)
    }

    pub fn read_item(
        &mut self,
        members: Vec<Member<'_>>,
        item: &mut Item,
    ) -> Result<(), Interrupt> {
        let mut content_text = None;
        // Its URL, and the index of its extension.
        let mut banner = None;
        for Member { key, mut value } in members {
            self.warnings.begin_field();
            if key == "content_text" && content_text.is_none() {
                content_text = Some(value);
            } else if let Some(is_used) = self.read_item_member(&key, &mut value, item)? {
                self.keep_remainder(&mut item.extensions, &key, &value, is_used)?;
            } else {
                if key == "banner_image" && banner.is_none() {
                    banner = self
                        .read_url(&value)
                        .map(|url| (url, item.extensions.store().nodes().len()));
                }
                self.keep_member(&mut item.extensions, &key, &value, Origin::Extension)?;
            }
        }
        if item.image.is_none()
            && let Some((url, index)) = banner
        {
            item.image = Some(Image::new(url));
            if self.keeps_extensions {
                item.extensions.set_supplied_fields(index, FieldSet::IMAGE);
            }
        }
        item.duration = item
            .enclosures
            .iter()
            .find_map(|enclosure| enclosure.duration);
        item.summary_type = item.summary.as_ref().map(|_| TextType::Text);
        item.content_type = item.content.as_ref().map(|_| TextType::Html);
        content_text.map_or(Ok(()), |value| self.read_content_text(value, item))
    }

    /// Returns whether the member filled its field, or `None` if it has none.
    fn read_item_member(
        &mut self,
        key: &str,
        value: &mut Value<'_>,
        item: &mut Item,
    ) -> Result<Option<bool>, Interrupt> {
        Ok(Some(match key {
            "id" => self.set_text(&mut item.id, value),
            "url" => set_if_unset(&mut item.link, || self.read_url(value)),
            "external_url" => self.extend_list(&mut item.links, value, |reader, url| {
                reader.read_link(url, "related")
            })?,
            "title" => self.set_title(&mut item.title, value),
            "content_html" => self.set_text(&mut item.content, value),
            "summary" => self.set_text(&mut item.summary, value),
            "image" => set_if_unset(&mut item.image, || self.read_url(value).map(Image::new)),
            "date_published" => set_if_unset(&mut item.published, || self.read_date(key, value)),
            "date_modified" => set_if_unset(&mut item.updated, || self.read_date(key, value)),
            "author" | "authors" => self.set_authors(&mut item.authors, key, value)?,
            "tags" => self.extend_list(&mut item.categories, value, |reader, tag| {
                reader.read_string(tag).map(Category::new)
            })?,
            "language" => self.set_text(&mut item.language, value),
            "attachments" => {
                self.extend_list(&mut item.enclosures, value, Self::read_attachment)?
            }
            _ => return Ok(None),
        }))
    }

    /// `content_html` wins over `content_text`, wherever it stands.
    fn read_content_text(
        &mut self,
        mut value: Value<'_>,
        item: &mut Item,
    ) -> Result<(), Interrupt> {
        if item.content.is_some() {
            return self.keep_member(
                &mut item.extensions,
                "content_text",
                &value,
                Origin::Extension,
            );
        }
        let is_used = self.set_text(&mut item.content, &mut value);
        item.content_type = is_used.then_some(TextType::Text);
        self.keep_remainder(&mut item.extensions, "content_text", &value, is_used)
    }

    /// Keeps a member that has a field, if it says more than the field does.
    fn keep_remainder(
        &mut self,
        extensions: &mut Extensions,
        key: &str,
        value: &Value<'_>,
        is_used: bool,
    ) -> Result<(), Interrupt> {
        let has_remainder = std::mem::take(&mut self.has_remainder);
        if is_used && has_remainder {
            self.keep_member(extensions, key, value, Origin::Field)
        } else if !is_used && !value.is_empty() {
            self.keep_member(extensions, key, value, Origin::Unread)
        } else {
            self.limits.check()
        }
    }

    /// Fills `target` with a string, which is taken out of `value` if it has been decoded.
    fn set_text(&mut self, target: &mut Option<String>, value: &mut Value<'_>) -> bool {
        set_if_unset(target, || match value {
            Value::Decoded(text) => nonempty(std::mem::take(text)),
            Value::Source(_) => self.read_string(value),
        })
    }

    fn set_title(&mut self, target: &mut Option<String>, value: &Value<'_>) -> bool {
        set_if_unset(target, || self.read_string(value).map(clean::into_one_line))
    }

    fn read_string(&mut self, value: &Value<'_>) -> Option<String> {
        self.has_remainder |= !value.is_string();
        value.to_text().map(Cow::into_owned)
    }

    /// Appends what `read` makes of each element of `value`, or of `value` itself if it is no array. Returns whether it appended any.
    fn extend_list<T>(
        &mut self,
        list: &mut Vec<T>,
        value: &Value<'_>,
        mut read: impl FnMut(&mut Self, &Value<'_>) -> Option<T>,
    ) -> Result<bool, Interrupt> {
        let old_length = list.len();
        for element in value.elements() {
            match read(self, &element) {
                Some(entry) => {
                    self.limits
                        .charge_memory(size_of::<T>() + element.to_json().len());
                    list.push(entry);
                }
                None => self.has_remainder = true,
            }
            self.limits.check()?;
        }
        Ok(list.len() > old_length)
    }

    fn read_url(&mut self, value: &Value<'_>) -> Option<String> {
        value
            .to_text()
            .map(|url| self.base.resolve(&url, self.limits))
    }

    fn read_link(&mut self, value: &Value<'_>, rel: &str) -> Option<Link> {
        Some(Link {
            rel: Some(rel.to_owned()),
            ..Link::new(self.read_url(value)?)
        })
    }

    fn read_hub(&mut self, hub: &Value<'_>) -> Option<Link> {
        let mut link = None;
        for Member { key, value } in hub.members() {
            match &*key {
                "url" if link.is_none() => link = self.read_link(&value, "hub"),
                _ => {
                    self.has_remainder |=
                        key != "type" || value.to_text().as_deref() != Some("WebSub")
                }
            }
        }
        link
    }

    fn read_date(&mut self, key: &str, value: &Value<'_>) -> Option<Timestamp> {
        let text = value.to_text()?;
        date::parse_date(&text).or_else(|| {
            self.reject(Repair::UnreadableDate {
                text: &text,
                field: key,
            })
        })
    }

    /// Reads a size or a duration. A fraction is dropped.
    fn read_amount(&mut self, key: &str, value: &Value<'_>) -> Option<u64> {
        self.has_remainder |= !value.to_json().bytes().all(|byte| byte.is_ascii_digit());
        let text = value.to_text()?;
        let parse_fraction = || {
            text.parse::<f64>()
                .ok()
                .filter(|number| (0.0..1e18).contains(number))
                .map(|number| number as u64)
        };
        let amount = text.parse().ok().or_else(parse_fraction);
        amount.or_else(|| {
            self.reject(Repair::UnreadableValue {
                expected: "number",
                text: &text,
                field: key,
            })
        })
    }

    fn reject<T>(&mut self, repair: Repair<'_>) -> Option<T> {
        self.warnings.add(0, repair);
        self.has_remainder = true;
        None
    }

    /// Version 1.1's `authors` wins over 1.0's `author`.
    fn set_authors(
        &mut self,
        target: &mut Vec<Person>,
        key: &str,
        value: &Value<'_>,
    ) -> Result<bool, Interrupt> {
        let mut authors = Vec::new();
        self.extend_list(&mut authors, value, Self::read_person)?;
        self.has_remainder |= key == "author";
        let is_used = !authors.is_empty() && (target.is_empty() || key == "authors");
        if is_used {
            *target = authors;
        }
        Ok(is_used)
    }

    fn read_person(&mut self, author: &Value<'_>) -> Option<Person> {
        let mut person = Person::default();
        if let Some(text) = author.to_text() {
            let (name, email) = person::split(&text);
            person.name = (!name.is_empty()).then(|| name.to_owned());
            person.email = (!email.is_empty()).then(|| email.to_owned());
        }
        for Member { key, value } in author.members() {
            match &*key {
                "name" if person.name.is_none() => person.name = self.read_string(&value),
                "url" if person.uri.is_none() => person.uri = self.read_url(&value),
                _ => self.has_remainder = true,
            }
        }
        if let Some(uri) = person.uri.take_if(|uri| uri.starts_with("mailto:")) {
            person.email = Some(uri["mailto:".len()..].to_owned());
        }
        (person != Person::default()).then_some(person)
    }

    fn read_attachment(&mut self, attachment: &Value<'_>) -> Option<Enclosure> {
        let mut url = None;
        let mut enclosure = Enclosure::default();
        for Member { key, value } in attachment.members() {
            match &*key {
                "url" if url.is_none() => url = self.read_url(&value),
                "mime_type" if enclosure.media_type.is_none() => {
                    enclosure.media_type = self.read_string(&value)
                }
                "title" if enclosure.title.is_none() => enclosure.title = self.read_string(&value),
                "size_in_bytes" if enclosure.length.is_none() => {
                    enclosure.length = self.read_amount(&key, &value)
                }
                "duration_in_seconds" if enclosure.duration.is_none() => {
                    enclosure.duration = self.read_amount(&key, &value).map(Duration::from_secs);
                }
                _ => self.has_remainder = true,
            }
        }
        Some(Enclosure {
            url: url?,
            ..enclosure
        })
    }

    /// Adds a member as elements. Anything but a plain string is also kept as JSON, on the first of them.
    fn keep_member(
        &mut self,
        extensions: &mut Extensions,
        key: &str,
        value: &Value<'_>,
        origin: Origin,
    ) -> Result<(), Interrupt> {
        if !self.keeps_extensions {
            return self.limits.check();
        }
        let store = extensions.store_mut();
        let mut index = store.nodes().len();
        let json = value.to_json();
        let is_plain_string = origin != Origin::Field
            && value.is_string()
            && !json[1..].starts_with([' ', '\\'])
            && !json.ends_with(" \"")
            && !json.ends_with("\\n\"");
        let mut unstored_json = (!is_plain_string).then_some(&*json);
        self.add_elements(store, key, value, &mut unstored_json)?;
        if unstored_json.is_some() {
            self.add_elements(store, key, &Value::Source("\"\""), &mut unstored_json)?;
        }
        while let Some(node) = store.nodes_mut().get_mut(index) {
            node.set_origin(origin);
            index += 1 + node.descendant_count();
        }
        Ok(())
    }

    /// An object's members become children, and an array becomes a repeated element. The first element takes `json`.
    fn add_elements(
        &mut self,
        store: &mut NodeStore,
        key: &str,
        value: &Value<'_>,
        json: &mut Option<&str>,
    ) -> Result<(), Interrupt> {
        if value.is_array() || value.is_object() {
            // Each level is read once more for each level above it.
            self.limits.charge_memory(value.to_json().len() / 8);
        }
        if value.is_array() {
            value
                .elements()
                .try_for_each(|element| self.add_elements(store, key, &element, json))?;
        } else if !value.is_null() {
            self.limits.charge_memory(NODE_BYTES);
            self.limits.charge_copy(key.len());
            self.limits.check()?;
            let namespace = Some(NamespaceId::JsonFeed);
            let index = store.push_resolved_node(
                NodeKind::Element,
                namespace,
                "",
                key,
                &value.to_text().unwrap_or_default(),
            );
            if let Some(json) = json.take() {
                store.push_resolved_node(
                    NodeKind::Attribute,
                    namespace,
                    "",
                    JSON_SOURCE_ATTRIBUTE,
                    json,
                );
            }
            for member in value.members() {
                self.add_elements(store, &member.key, &member.value, &mut None)?;
            }
            store.close_element(index);
        }
        self.limits.check()
    }
}

/// Fills `target` with what `read` returns, unless it has a value. Returns whether it did.
fn set_if_unset<T>(target: &mut Option<T>, read: impl FnOnce() -> Option<T>) -> bool {
    if target.is_some() {
        return false;
    }
    *target = read();
    target.is_some()
}
