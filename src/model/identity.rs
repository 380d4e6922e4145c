//! What tells one item from another, and one version of an item from the next. Users store both.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use super::NodeKind;
use super::namespace::{NamespaceId, split_name};
use super::{Item, ParseError, Timestamp};

/// A digest of what an item says. It is shown as 32 hex digits, and read back from them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u128);

impl Item {
    /// A key that tells this item from the others in its feed. It is the first of these that the item has:
    ///
    /// 1. its id;
    /// 2. its URLs: the link, and the URL of its first enclosure unless that is an image beside a link. Since
    ///    status pages and alerts give many items one link, ` #` follows, with the publication time or else a digest of the title;
    /// 3. `hash:` and a digest: of its title and publication time if it has both, else of those and its
    ///    bodies, and if it has neither title nor body, of its extensions and other fields too.
    ///
    /// The key is the same on every machine, so it can be stored.
    pub fn key(&self) -> Cow<'_, str> {
        if let Some(id) = self.id.as_deref().filter(|id| !id.is_empty()) {
            return id.into();
        }
        let Some(urls) = self.join_key_urls() else {
            return format!("hash:{:032x}", self.digest_for_key()).into();
        };
        match (self.published, self.title.as_deref()) {
            (Some(time), _) if time.subsec_nanos() > 0 => {
                format!("{urls} #{}.{:09}", time.unix_seconds(), time.subsec_nanos()).into()
            }
            (Some(time), _) => format!("{urls} #{}", time.unix_seconds()).into(),
            (None, Some(title)) => format!("{urls} #{:032x}", stable_hash([title])).into(),
            (None, None) => urls,
        }
    }

    fn join_key_urls(&self) -> Option<Cow<'_, str>> {
        let link = self.link.as_deref().filter(|link| !link.is_empty());
        let enclosure = self
            .enclosures
            .first()
            .filter(|enclosure| !enclosure.url.is_empty());
        match (link, enclosure) {
            // Episodes often all link to their show's page.
            (Some(link), Some(enclosure)) if !enclosure.is_image() => {
                Some(format!("{link} {}", enclosure.url).into())
            }
            (Some(link), _) => Some(link.into()),
            (None, enclosure) => Some(enclosure?.url.as_str().into()),
        }
    }

    fn digest_for_key(&self) -> u128 {
        let is_named = self.title.is_some() && self.published.is_some();
        let [summary, content] =
            [&self.summary, &self.content].map(|body| body.as_deref().filter(|_| !is_named));
        let mut hash = StableHash::default();
        hash.texts([
            self.title.as_deref(),
            summary,
            content,
            seconds(self.published).as_deref(),
        ]);
        if self.title.is_none() && self.body().is_none() {
            self.people_and_categories(&mut hash);
            hash.texts(
                [
                    self.image.as_ref().map(|image| &*image.url),
                    self.content_url.as_deref(),
                ]
                .into_iter()
                .filter(Option::is_some),
            );
            hash.texts(self.links.iter().map(|link| Some(&*link.url)));
            for (kind, uri, name, value, _) in self
                .extensions
                .iter()
                .flat_map(|element| element.canonical_nodes())
            {
                hash.texts(
                    [
                        uri,
                        if kind == NodeKind::Text { "" } else { name },
                        value.trim(),
                    ]
                    .map(Some),
                );
            }
        }
        hash.0
    }

    /// A digest that changes when the publisher edits the item, and is the same in every release.
    ///
    /// It covers the title, link, summary, content, publication time, image, enclosures, authors and
    /// categories, and a product's Google Merchant attributes if the item was read with its extensions.
    /// It leaves out `updated`, which some feeds set to the time of each request, and other extensions,
    /// which count comments and views.
    ///
    /// ```
    /// let read = |title| feedpull::parse(format!("<rss><item><guid>1</guid><title>{title}</title></item></rss>"));
    /// let (before, after) = (read("Tides")?.items.remove(0), read("Spring tides")?.items.remove(0));
    /// assert!(before.key() == after.key() && before.fingerprint() != after.fingerprint());
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    pub fn fingerprint(&self) -> Fingerprint {
        let mut hash = StableHash::default();
        hash.texts(
            [
                &self.title,
                &self.link,
                &self.summary,
                &self.content,
                &self.content_url,
                &seconds(self.published),
            ]
            .map(Option::as_deref),
        );
        hash.texts([self.image.as_ref().map(|image| &*image.url)]);
        hash.texts(
            self.enclosures
                .iter()
                .flat_map(|file| [Some("enclosure"), Some(&*file.url)]),
        );
        self.people_and_categories(&mut hash);
        self.hash_merchant_attributes(&mut hash);
        Fingerprint(hash.0)
    }

    /// Adds nothing for an item without such attributes. Prefixes, and the order of differently named attributes, do not count.
    fn hash_merchant_attributes(&self, hash: &mut StableHash) {
        let mut attributes: Vec<_> = self
            .extensions
            .iter()
            .filter(|element| element.node().namespace == Some(NamespaceId::Merchant))
            .collect();
        attributes.sort_by_cached_key(|element| element.name());
        for attribute in attributes {
            hash.texts([Some("merchant")]);
            for node in attribute.nodes() {
                let value = node.value.trim();
                match node.kind {
                    NodeKind::Text if value.is_empty() => {}
                    NodeKind::Text => hash.texts([None, Some(value)]),
                    _ => hash.texts([Some(split_name(node.name).1), Some(value)]),
                }
            }
        }
    }

    fn people_and_categories(&self, hash: &mut StableHash) {
        hash.texts(self.authors.iter().flat_map(|person| {
            [
                Some("author"),
                person.name.as_deref(),
                person.email.as_deref(),
            ]
        }));
        hash.texts(
            self.categories
                .iter()
                .flat_map(|category| [Some("category"), Some(&*category.term)]),
        );
    }
}

fn seconds(time: Option<Timestamp>) -> Option<String> {
    time.map(|time| time.unix_seconds().to_string())
}

/// 128-bit FNV-1a, with a 0xFF byte after each text. Stored keys depend on it, so it never changes.
struct StableHash(u128);

impl Default for StableHash {
    fn default() -> Self {
        Self(0x6c62272e07bb014262b821756295c58d)
    }
}

impl StableHash {
    fn texts<'a>(&mut self, texts: impl IntoIterator<Item = Option<&'a str>>) {
        const PRIME: u128 = 0x0000000001000000000000000000013B;
        let bytes = texts
            .into_iter()
            .flat_map(|text| text.unwrap_or("").bytes().chain([0xFF]));
        self.0 = bytes.fold(self.0, |hash, byte| {
            (hash ^ u128::from(byte)).wrapping_mul(PRIME)
        });
    }
}

pub fn stable_hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> u128 {
    let mut hash = StableHash::default();
    hash.texts(texts.into_iter().map(Some));
    hash.0
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Fingerprint {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        u128::from_str_radix(text, 16)
            .ok()
            .filter(|_| text.len() == 32)
            .map(Self)
            .ok_or(ParseError("a fingerprint"))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Fingerprint {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Fingerprint {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
