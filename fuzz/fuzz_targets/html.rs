//! Safe HTML has nothing in it that runs, as a second parse shows, and plain text never panics.

#![no_main]

use feedpull::{TextType, safe_html};

libfuzzer_sys::fuzz_target!(|html: &str| {
    let mut item = feedpull::Item::default();
    item.summary = Some(html.to_owned());
    let _ = (item.text(), item.thumbnail());
    let document = dom_query::Document::fragment(safe_html(
        html,
        TextType::Html,
        Some("https://example.org/"),
    ));
    assert!(
        !document
            .select("script, style, object, embed, form, base, meta, link, iframe")
            .exists()
    );
    for attribute in document
        .select("*")
        .nodes()
        .iter()
        .flat_map(|node| node.attrs())
    {
        let is_address = ["href", "src"].contains(&&*attribute.name.local);
        assert!(!attribute.name.local.starts_with("on") && &attribute.name.local != "style");
        assert!(
            !is_address
                || !attribute
                    .value
                    .trim_start()
                    .to_ascii_lowercase()
                    .starts_with("javascript:")
        );
    }
});
