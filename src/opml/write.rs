//! OPML 2.0.

use super::Opml;
use crate::write::element_builder::{open_element, write_field};
use crate::write::spelling::escape_short_value;

/// Writes a list. The feeds keep their order, and neighbours share the folders that they have in common.
pub fn to_string(list: &Opml) -> String {
    let mut out = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    open_element(&mut out, "opml")
        .attribute("version", Some("2.0"))
        .children(|out| {
            open_element(out, "head").children(|out| {
                write_field(out, "title", list.title.as_deref().map(escape_short_value))
            });
            open_element(out, "body").children(|out| write_outlines(out, list));
        });
    out
}

fn write_outlines(out: &mut String, list: &Opml) {
    let mut open: &[String] = &[];
    for feed in &list.feeds {
        let shared = open
            .iter()
            .zip(&feed.folders)
            .take_while(|(one, other)| one == other)
            .count();
        out.push_str(&"</outline>\n".repeat(open.len() - shared));
        for name in &feed.folders[shared..] {
            open_element(out, "outline")
                .attribute("text", Some(escape_short_value(name)))
                .attribute("title", Some(escape_short_value(name)))
                .out
                .push_str(">\n");
        }
        open = &feed.folders;
        let title = feed.title.as_deref().map(escape_short_value);
        let outline = open_element(out, "outline")
            .attribute("type", Some("rss"))
            .attribute("text", title.as_deref().or(Some("")));
        outline
            .attribute("title", title)
            .attribute("xmlUrl", Some(escape_short_value(&feed.url)))
            .attribute("htmlUrl", feed.site.as_deref().map(escape_short_value))
            .empty();
    }
    out.push_str(&"</outline>\n".repeat(open.len()));
}
