//! What applications work out from records.

use crate::common;

use std::time::Duration;

fn item(inner: &str) -> feedpull::Item {
    feedpull::parse(common::rss(&format!(
        "<item><link>https://example.org/a/</link>{inner}</item>"
    )))
    .unwrap()
    .items
    .remove(0)
}

#[test]
fn a_thumbnail_is_the_image_then_an_enclosure_then_the_first_real_picture() {
    let body = "<description><![CDATA[<!-- <img src=old.png> --><img src=t.gif width=1><IMG class=wp-smiley src=s.png>
        <img src='data:image/gif,x' data-src='b.png?w=1&amp;h=2'/><img src=c.png>]]></description>";
    let file = "<enclosure url='e.mp3'/><enclosure url='e.jpg'/>";
    for (inner, name) in [
        (
            format!("{body}{file}<media:thumbnail url='m.png'/>"),
            "m.png",
        ),
        (format!("{body}{file}"), "e.jpg"),
        (body.into(), "b.png?w=1&h=2"),
    ] {
        assert_eq!(
            item(&inner).thumbnail(),
            Some(format!("https://example.org/a/{name}"))
        );
    }
    assert_eq!(
        item("<description>&lt;img src='javascript:x()'></description>").thumbnail(),
        None
    );
}

#[test]
fn text_and_date_fall_back() {
    let item = item(
        "<description>Short</description><content:encoded>&lt;img src=a></content:encoded><atom:updated>2024-06-04</atom:updated>",
    );
    assert_eq!(
        (item.text().as_deref(), item.date(), item.published),
        (Some("Short"), item.updated, None)
    );
}

#[test]
fn a_fingerprint_follows_edits_and_not_counters() {
    let [plain, counted, edited] = [
        "<title>A</title>",
        "<title>A</title><slash:comments>3</slash:comments>",
        "<title>B</title>",
    ]
    .map(|inner| item(inner).fingerprint());
    assert!(plain == counted && plain != edited);
}

#[test]
fn a_product_fingerprint_covers_merchant_attributes_but_not_their_spelling() {
    let compute_fingerprint = |attributes: &str| {
        let namespace = feedpull::ns::GOOGLE_MERCHANT;
        let document = format!(
            "<rss xmlns:g='{namespace}' xmlns:p='{namespace}'><item><title>Rope</title>{attributes}</item></rss>"
        );
        feedpull::parse(document).unwrap().items[0].fingerprint()
    };
    let original = "<g:price>12 EUR</g:price><g:shipping><g:country>NO</g:country></g:shipping>";
    let reformatted = "<p:shipping> <p:country>NO</p:country> </p:shipping><views>3</views><p:price> 12 EUR </p:price>";
    let fingerprint = compute_fingerprint(original);
    // Computed independently of the library, from the definition in `docs/fields.md`.
    assert_eq!(fingerprint.to_string(), "f2e4fdeb2a369cd1df778f4b3d6fa7a3");
    assert_eq!(compute_fingerprint(reformatted), fingerprint);
    for edited in [original.replace("12", "13"), original.replace("NO", "SE")] {
        assert_ne!(compute_fingerprint(&edited), fingerprint);
    }
}

#[test]
fn a_channel_gives_its_authors_hub_next_page_and_interval() {
    let feed = feedpull::parse(common::rss(
        "<managingEditor>desk@example.org</managingEditor><ttl>30</ttl><sy:updatePeriod>hourly</sy:updatePeriod>
        <atom:link rel='hub' href='https://hub.example.org/'/><atom:link rel='next' href='https://example.org/2'/>
        <item/><item><dc:creator>Keeper</dc:creator></item>",
    ))
    .unwrap();
    let channel = &feed.channel;
    assert_eq!(
        (channel.hub(), channel.next_page()),
        (
            Some("https://hub.example.org/"),
            Some("https://example.org/2")
        )
    );
    assert_eq!(channel.poll_interval(), Some(Duration::from_secs(3600)));
    assert_eq!(
        (
            feed.items[0].authors_in(channel),
            feed.items[1].authors_in(channel)
        ),
        (&channel.authors[..], &feed.items[1].authors[..])
    );
}
