//! The rules for XML feeds, as one table for each namespace. A new element is one row.

mod atom;
mod atom_content;
mod geo;
mod itunes;
mod itunes_categories;
mod media;
mod merchant;
mod modules;
pub mod parents;
mod podcast;
mod podcast_profile;
mod rdf;
mod rss;

use super::schema::Table;

pub const SPECIFICATIONS: &[&Table] = &[
    &rss::RSS,
    &rdf::RDF,
    &rdf::RSS_10,
    &rdf::RSS_090,
    &atom::ATOM,
    &itunes::ITUNES,
    &podcast::PODCAST,
    &media::MEDIA,
    &geo::GEORSS,
    &geo::GML,
    &geo::W3C_GEO,
    &modules::CONTENT,
    &modules::DUBLIN_CORE,
    &modules::DC_TERMS,
    &modules::PODLOVE,
    &modules::SLASH,
    &modules::SYNDICATION,
    &modules::THREADING,
    &modules::WFW,
    &modules::XHTML,
    &modules::XML,
];

pub const PODCAST_PROFILE: &[&Table] = &[&podcast_profile::RSS, &podcast_profile::ITUNES];
pub const MERCHANT_PROFILE: &[&Table] = &[&merchant::MERCHANT];

/// The names that every table is written with.
mod prelude {
    pub use super::parents::*;
    pub(crate) use crate::model::namespace::NamespaceId;
    pub use crate::validate::checker::{Checker, Node};
    pub use crate::validate::rule::Rule;
    pub use crate::validate::schema::Content::*;
    pub use crate::validate::schema::Occurs::*;
    pub use crate::validate::schema::*;
    pub use crate::validate::source::Element;
    pub use crate::validate::value::ValueType::{self, *};
    pub use crate::validate::value::{BOOLEAN, Verdict, YES_OR_NO, reject, require};
}
