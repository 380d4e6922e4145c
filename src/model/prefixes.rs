//! The namespace prefixes that a feed's root declares.

use std::fmt;
use std::hash::{Hash, Hasher};

/// Prefixes and their namespace URIs, in the order they were declared.
///
/// A prefix is only a spelling, so these do not count when channels are compared.
///
/// ```
/// let feed = feedpull::parse(r#"<rss xmlns:shop="urn:example:shop"><channel/></rss>"#)?;
/// assert_eq!(feed.channel.namespaces.get("shop"), Some("urn:example:shop"));
/// # Ok::<(), feedpull::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Prefixes(
    /// Each prefix and URI with a NUL after it, which XML allows in neither.
    String,
);

impl Prefixes {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each prefix with its URI.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut parts = self.0.split_terminator('\0');
        std::iter::from_fn(move || parts.next().zip(parts.next()))
    }

    /// The URI of `prefix`.
    pub fn get(&self, prefix: &str) -> Option<&str> {
        self.iter()
            .find(|(declared, _)| *declared == prefix)
            .map(|(_, uri)| uri)
    }

    /// Declares `prefix`. Where one is declared twice, the first counts.
    pub fn push(&mut self, prefix: &str, uri: &str) {
        if !prefix.contains('\0') && !uri.contains('\0') {
            self.push_valid(prefix, uri);
        }
    }

    pub(crate) fn push_valid(&mut self, prefix: &str, uri: &str) {
        self.0.reserve(if self.0.is_empty() { 512 } else { 0 });
        for part in [prefix, uri] {
            self.0.push_str(part);
            self.0.push('\0');
        }
    }
}

impl PartialEq for Prefixes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Prefixes {}

impl Hash for Prefixes {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Prefixes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// A list of `[prefix, uri]` pairs.
#[cfg(feature = "serde")]
impl serde::Serialize for Prefixes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Prefixes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut prefixes = Self::default();
        Vec::<(String, String)>::deserialize(deserializer)?
            .iter()
            .for_each(|(prefix, uri)| prefixes.push(prefix, uri));
        Ok(prefixes)
    }
}
