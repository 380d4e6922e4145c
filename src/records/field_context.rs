//! What the fields of one record share while they are read.

use super::base_url::BaseUrl;
use super::extension_collector::ExtensionCollector;
use super::record::{FieldSources, RecordBuilder};
use super::string_pool::StringPool;
use crate::input::{Limits, WarningBuffer};
use crate::model::{FieldSet, Origin};
use crate::xml::Element;

pub struct FieldContext<'r> {
    pub(super) warnings: &'r mut WarningBuffer,
    pub(super) limits: &'r mut Limits,
    pub(super) strings: &'r mut StringPool,
    pub(super) sources: &'r mut FieldSources,
    /// It is `None` if extensions are not kept.
    pub(super) collector: Option<&'r mut ExtensionCollector>,
    /// The record's lists are full, so an element that would add to one is kept as an extension.
    pub(super) has_full_lists: bool,
    pub(super) nested: &'static NestedReaders,
}

/// How a field reads the elements inside it. Those depend on the definitions, which depend on the fields.
pub struct NestedReaders {
    pub(super) read_field:
        fn(&mut FieldContext<'_>, Element<'_>, &BaseUrl<'_>, &mut RecordBuilder) -> FieldOutcome,
    pub(super) read_channel: fn(&mut FieldContext<'_>, Element<'_>, &BaseUrl<'_>) -> RecordBuilder,
}

/// What became of one element.
#[derive(Clone, Copy)]
pub struct FieldOutcome {
    pub(super) supplied: FieldSet,
    /// It filled a field, or a part of one.
    pub(super) is_used: bool,
    /// How to keep the element, if it holds anything that no field does.
    pub(super) origin: Option<Origin>,
    /// Its field is the text of its children, so the whitespace between those separates words.
    pub(super) keeps_spacing: bool,
}

impl FieldOutcome {
    pub const EXTENSION: Self = Self {
        supplied: FieldSet::EMPTY,
        is_used: false,
        origin: Some(Origin::Extension),
        keeps_spacing: false,
    };
}
