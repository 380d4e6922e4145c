//! The kinds of parent element, and the sets of them that rows share.

use crate::validate::schema::Parents;

macro_rules! define_parents {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum BitIndex { $($name,)* }

        $(pub const $name: Parents = 1 << BitIndex::$name as u32;)*
    };
}

define_parents! {
    DOCUMENT EMPTY_ELEMENT
    RSS_20_ROOT RSS_20_CHANNEL RSS_20_ITEM RSS_09X_ROOT RSS_09X_CHANNEL RSS_09X_ITEM
    RSS_IMAGE RSS_TEXT_INPUT SKIP_HOURS SKIP_DAYS
    RDF_ROOT RDF_CHANNEL RDF_ITEM RDF_IMAGE RDF_TEXT_INPUT RDF_ITEMS RDF_SEQUENCE RSS_090_CHANNEL
    FEED ENTRY SOURCE PERSON
    ITUNES_OWNER ITUNES_CATEGORY CHAPTERS
    LIVE_ITEM ALTERNATE_ENCLOSURE PODCAST_VALUE VALUE_TIME_SPLIT PODROLL PUBLISHER
    MEDIA_GROUP MEDIA_CONTENT MEDIA_COMMUNITY MEDIA_COMMENTS MEDIA_RESPONSES MEDIA_BACK_LINKS
    MEDIA_EMBED MEDIA_SCENES MEDIA_LOCATION
    GEORSS_WHERE GML_POINT GML_LINE GML_POLYGON GML_BOUNDARY GML_RING GML_ENVELOPE GEO_POINT
    PRODUCT_SHIPPING PRODUCT_TAX
}

pub const RSS_CHANNELS: Parents = RSS_20_CHANNEL | RSS_09X_CHANNEL;
pub const RSS_ITEMS: Parents = RSS_20_ITEM | RSS_09X_ITEM | LIVE_ITEM;
pub const ATOM_PARENTS: Parents = FEED | ENTRY | SOURCE | PERSON;
/// The channel of any format.
pub const CHANNELS: Parents = RSS_CHANNELS | RDF_CHANNEL | RSS_090_CHANNEL | FEED | SOURCE;
/// The item of any format.
pub const ITEMS: Parents = RSS_ITEMS | RDF_ITEM | ENTRY;
pub const RECORDS: Parents = CHANNELS | ITEMS;
pub const ANYWHERE: Parents = !DOCUMENT;
