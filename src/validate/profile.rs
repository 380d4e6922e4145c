//! The optional rule sets.

/// The requirements of a large consumer of feeds, which apply in addition to the specifications.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// The elements that Apple Podcasts and PSP-1, the Podcast RSS Standard, require.
    Podcast,
    /// The product attributes and values that Google Merchant Center requires.
    Merchant,
}
