//! What a feed's items tell about its channel.

use crate::model::{Extensions, FieldSet, Item, Timestamp};
use crate::value::url;

/// The facts about a feed's items from which a channel's required fields are derived. Its size is constant.
///
/// Collect it in a first pass and give it to [`WriterOptions::summary`](super::WriterOptions::summary).
/// Without one, a writer sees only the first 1 MiB of items before it must write the channel.
#[derive(Clone, Debug, Default)]
pub struct FeedSummary {
    pub(super) first_key: Option<String>,
    pub(super) has_item_without_author: bool,
    pub(super) has_relative_link: bool,
    pub(super) latest_date: Option<Timestamp>,
    /// The root URL of the first item that has an http(s) link.
    pub(super) site_url: Option<String>,
    /// The channel's fields that were supplied by extensions which the channel does not hold.
    pub(super) streamed_fields: FieldSet,
}

impl FeedSummary {
    /// Adds an item that will be written.
    pub fn add_item(&mut self, item: &Item) {
        self.first_key
            .get_or_insert_with(|| item.key().into_owned());
        self.has_item_without_author |= item.authors.is_empty();
        self.latest_date = self.latest_date.max(item.updated.or(item.published));
        if let Some(link) = &item.link {
            self.has_relative_link |= !url::has_scheme(link);
            if self.site_url.is_none() && url::is_http(link) {
                self.site_url = Some(url::resolve("/", Some(link)));
            }
        }
    }

    /// Adds the summary of the items that follow, such as one that another thread has made.
    pub fn append(&mut self, later: &Self) {
        self.first_key = self.first_key.take().or_else(|| later.first_key.clone());
        self.has_item_without_author |= later.has_item_without_author;
        self.has_relative_link |= later.has_relative_link;
        self.latest_date = self.latest_date.max(later.latest_date);
        self.site_url = self.site_url.take().or_else(|| later.site_url.clone());
        self.streamed_fields = self.streamed_fields.union(later.streamed_fields);
    }

    /// Adds channel extensions that will be given to [`Writer::extensions`](super::Writer::extensions).
    pub fn add_extensions(&mut self, extensions: &Extensions) {
        for element in extensions {
            self.streamed_fields = self.streamed_fields.union(element.supplied_fields());
        }
    }
}
