//! URIs of the namespaces that feeds use, for looking up [`Extensions`](crate::Extensions).
//!
//! Lookups ignore a URI's scheme, letter case and trailing slash, because publishers vary all three.

macro_rules! namespaces {
    ($($(#[$doc:meta])* $variant:ident $constant:ident $prefix:literal $uri:literal;)*) => {
        $($(#[$doc])* pub const $constant: &str = $uri;)*

        /// A namespace that has a usual prefix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum NamespaceId { $($variant,)* }

        #[inline]
        fn find_standard_uri(uri: &str) -> Option<NamespaceId> {
            match uri {
                $($constant => Some(NamespaceId::$variant),)*
                _ => None,
            }
        }

        const TABLE: &[(NamespaceId, &str, &str)] = &[$((NamespaceId::$variant, $prefix, $constant),)*];
    };
}

namespaces! {
    /// No namespace: RSS 2.0 elements, and attributes without a prefix.
    None NONE "" "";
    /// Atom 1.0.
    Atom ATOM "atom" "http://www.w3.org/2005/Atom";
    /// Atom 0.3.
    Atom03 ATOM_03 "atom03" "http://purl.org/atom/ns#";
    /// The RSS 1.0 content module.
    Content CONTENT "content" "http://purl.org/rss/1.0/modules/content/";
    /// Dublin Core elements.
    Dc DUBLIN_CORE "dc" "http://purl.org/dc/elements/1.1/";
    /// Dublin Core terms.
    DcTerms DC_TERMS "dcterms" "http://purl.org/dc/terms/";
    /// The RSS 1.0 enclosure module.
    Enclosure ENCLOSURE "enc" "http://purl.oclc.org/net/rss_2.0/enc#";
    /// GeoRSS.
    GeoRss GEORSS "georss" "http://www.georss.org/georss";
    /// The Geography Markup Language, inside `georss:where`.
    Gml GML "gml" "http://www.opengis.net/gml";
    /// Google Merchant product data.
    Merchant GOOGLE_MERCHANT "g" "http://base.google.com/ns/1.0";
    /// Apple Podcasts.
    Itunes ITUNES "itunes" "http://www.itunes.com/dtds/podcast-1.0.dtd";
    /// JSON Feed members that have no field, such as `_custom` objects.
    JsonFeed JSON_FEED "jsonfeed" "https://jsonfeed.org/version/1.1";
    /// Media RSS.
    Media MEDIA "media" "http://search.yahoo.com/mrss/";
    /// Podcasting 2.0.
    Podcast PODCAST "podcast" "https://podcastindex.org/namespace/1.0";
    /// Podlove Simple Chapters.
    Podlove PODLOVE_CHAPTERS "psc" "http://podlove.org/simple-chapters";
    /// RDF.
    Rdf RDF "rdf" "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
    /// RSS 0.90.
    Rss090 RSS_090 "rss090" "http://my.netscape.com/rdf/simple/0.9/";
    /// RSS 1.0.
    Rss10 RSS_10 "rss" "http://purl.org/rss/1.0/";
    /// RSS 1.1.
    Rss11 RSS_11 "rss11" "http://purl.org/net/rss1.1#";
    /// The RSS 1.0 slash module.
    Slash SLASH "slash" "http://purl.org/rss/1.0/modules/slash/";
    /// The RSS 1.0 syndication module.
    Syndication SYNDICATION "sy" "http://purl.org/rss/1.0/modules/syndication/";
    /// Atom threading (RFC 4685).
    Threading THREADING "thr" "http://purl.org/syndication/thread/1.0";
    /// W3C Basic Geo.
    Geo W3C_GEO "geo" "http://www.w3.org/2003/01/geo/wgs84_pos#";
    /// The Well-Formed Web comment API.
    Wfw WFW "wfw" "http://wellformedweb.org/CommentAPI/";
    /// WordPress exports. Lookups match every version of the export format.
    WordPress WORDPRESS "wp" "http://wordpress.org/export/1.2/";
    /// The excerpts in WordPress exports. Lookups match every version of the export format.
    WordPressExcerpt WORDPRESS_EXCERPT "excerpt" "http://wordpress.org/export/1.2/excerpt/";
    /// XHTML.
    Xhtml XHTML "xhtml" "http://www.w3.org/1999/xhtml";
    /// The `xml:` attributes.
    Xml XML "xml" "http://www.w3.org/XML/1998/namespace";
}

/// Other URIs that were published for the same vocabularies.
const ALIASES: &[(NamespaceId, &str)] = &[
    (NamespaceId::Dc, "http://purl.org/dc/elements/1.0/"),
    (NamespaceId::Media, "http://video.search.yahoo.com/mrss"),
    (NamespaceId::Media, "http://www.rssboard.org/media-rss"),
    (
        NamespaceId::Podcast,
        "https://github.com/Podcastindex-org/podcast-namespace/blob/main/docs/1.0.md",
    ),
    (
        NamespaceId::Rss090,
        "http://channel.netscape.com/rdf/simple/0.9/",
    ),
];

impl NamespaceId {
    pub const COUNT: usize = TABLE.len();

    /// Returns the namespace that `uri` names, and whether `uri` is one of its published spellings.
    pub fn from_uri(uri: &str) -> Option<(Self, bool)> {
        if let Some(namespace) = find_standard_uri(uri) {
            return Some((namespace, true));
        }
        let normalized = normalize_uri(uri);
        if let Some(namespace) = find_wordpress_namespace(normalized) {
            return Some((namespace, true));
        }
        let standard = TABLE.iter().map(|&(namespace, _, uri)| (namespace, uri));
        // Most URIs differ in their length or their last letter, which shows without normalising them.
        let last_byte = normalized.bytes().next_back().unwrap_or_default();
        let ends_alike = |published: &str| matches!(published.as_bytes(), [.., last, b'/' | b'#'] | [.., last] if last.eq_ignore_ascii_case(&last_byte));
        let (namespace, published) =
            standard
                .chain(ALIASES.iter().copied())
                .find(|(_, published)| {
                    published.len().abs_diff(normalized.len() + 8) <= 1
                        && ends_alike(published)
                        && normalize_uri(published).eq_ignore_ascii_case(normalized)
                })?;
        Some((namespace, published == uri))
    }

    /// Whether several URIs name versions of this namespace, so that an element keeps its own URI.
    #[inline]
    pub fn has_versions(self) -> bool {
        matches!(self, Self::WordPress | Self::WordPressExcerpt)
    }

    /// What `prefix` usually means.
    pub fn from_usual_prefix(prefix: &str) -> Option<Self> {
        TABLE
            .iter()
            .find(|(_, usual, _)| usual.eq_ignore_ascii_case(prefix))
            .map(|row| row.0)
    }

    pub fn uri(self) -> &'static str {
        TABLE[self as usize].2
    }

    #[cfg(any(feature = "write", feature = "serde"))]
    pub fn prefix(self) -> &'static str {
        TABLE[self as usize].1
    }
}

/// Matches `wordpress.org/export/VERSION` and `wordpress.org/export/VERSION/excerpt`.
fn find_wordpress_namespace(normalized_uri: &str) -> Option<NamespaceId> {
    const PREFIX: &str = "wordpress.org/export/";
    let (prefix, rest) = normalized_uri.split_at_checked(PREFIX.len())?;
    if !prefix.eq_ignore_ascii_case(PREFIX) {
        return None;
    }
    match rest.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.')
    {
        "" => Some(NamespaceId::WordPress),
        "/excerpt" => Some(NamespaceId::WordPressExcerpt),
        _ => None,
    }
}

pub(crate) fn same_uri(a: &str, b: &str) -> bool {
    normalize_uri(a).eq_ignore_ascii_case(normalize_uri(b))
}

/// A URI without the parts that lookups ignore.
fn normalize_uri(uri: &str) -> &str {
    let uri = uri.trim_ascii();
    let has = |scheme: &&str| {
        uri.get(..scheme.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    let scheme = ["http://", "https://"].into_iter().find(has).unwrap_or("");
    uri[scheme.len()..].trim_end_matches(['/', '#'])
}

/// A qualified name as its prefix, which may be empty, and its local part.
#[inline]
pub(crate) fn split_name(name: &str) -> (&str, &str) {
    match name.bytes().position(|b| b == b':') {
        Some(colon) => (&name[..colon], &name[colon + 1..]),
        None => ("", name),
    }
}

/// The attribute that holds a JSON Feed member as JSON, where its elements alone do not determine that.
#[cfg(feature = "json")]
pub(crate) const JSON_SOURCE_ATTRIBUTE: &str = "json";
