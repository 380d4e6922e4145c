//! RSS's `enclosure`, and the enclosure module of RSS 1.0.

use super::setters::add_enclosure;
use crate::model::namespace::split_name;
use crate::model::{Enclosure, FieldSet, TreeNode};
use crate::records::field::Field;
use crate::records::record::RecordBuilder;
use crate::value::{trim, url};

const PART_NAMES: [&str; 3] = ["url", "type", "length"];

pub fn read_rss_enclosure(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    let read_other_url = |field: &mut Field<'_, '_>| {
        let is_text_url = url::is_http(field.peek_text()) || field.peek_text().starts_with('/');
        field
            .read_url_attribute("href")
            .or_else(|| is_text_url.then(|| field.read_url())?)
    };
    let url = field.read_url_attribute("url");
    if url.is_none() && field.has_children() && find_part(field, "url").is_some() {
        read_enclosure_parts(record, field);
        let tree = field.element().tree();
        let is_part = |node: &TreeNode| PART_NAMES.contains(&tree.get_name(node));
        if field.element().descendants().iter().all(is_part) {
            field.mark_all_taken();
        }
        return;
    }
    let url = url.or_else(|| field.read_misplaced(read_other_url));
    if let Some(url) = field.require(url, "url") {
        add_enclosure(record, field, url);
    }
}

/// Reads an enclosure whose parts are attributes or descendants, in any namespace.
pub fn read_enclosure_parts(record: &mut RecordBuilder, field: &mut Field<'_, '_>) {
    field.append(FieldSet::ENCLOSURES, &mut record.item.enclosures, |field| {
        let url = ["url", "resource", "about"]
            .into_iter()
            .find_map(|name| find_part(field, name))?;
        let length = find_part(field, "length").unwrap_or_default();
        Some(Enclosure {
            media_type: find_part(field, "type").map(str::to_owned),
            length: field.parse_value(length, "length", |text| text.parse().ok()),
            ..Enclosure::new(field.resolve_url(url))
        })
    });
}

/// Returns the first value that is not empty of an attribute or a descendant with this `local_name`.
fn find_part<'a>(field: &Field<'a, '_>, local_name: &str) -> Option<&'a str> {
    let tree = field.element().tree();
    let nodes = field
        .element()
        .descendants()
        .iter()
        .filter(|node| split_name(tree.get_name(node)).1 == local_name);
    nodes
        .map(|node| trim(tree.get_value(node)))
        .find(|value| !value.is_empty())
}
