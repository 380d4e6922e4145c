//! Subscription lists.

#![cfg(feature = "opml")]

use feedpull::opml::{self, Opml, Subscription};

const CLEAN: &str = r#"<?xml version="1.0"?>
<opml version="2.0"><head><title>Harbour &amp; sea</title><dateCreated>2024</dateCreated></head><body>
  <outline text="Boats"><outline text="Old">
    <outline text="Rope &amp; tackle" xmlUrl="https://example.org/a?b=1&amp;c=2" htmlUrl="https://example.org/"/>
    <outline text="Oars" xmlUrl="https://example.org/b"/>
  </outline></outline>
  <outline text="Tides" xmlUrl="https://example.org/c"/>
</body></opml>"#;

#[test]
fn feeds_have_their_titles_and_folders() {
    let list = opml::parse(CLEAN).unwrap();
    let feeds: Vec<_> = list
        .feeds
        .iter()
        .map(|feed| (feed.title.as_deref().unwrap(), feed.folders.join("/")))
        .collect();
    assert_eq!(
        feeds,
        [
            ("Rope & tackle", "Boats/Old".into()),
            ("Oars", "Boats/Old".into()),
            ("Tides", String::new())
        ]
    );
    assert_eq!(
        (list.title.as_deref(), &*list.feeds[0].url, list.warnings),
        (
            Some("Harbour & sea"),
            "https://example.org/a?b=1&c=2",
            vec![]
        )
    );
}

#[test]
fn a_damaged_list_reads_as_the_clean_one_with_a_warning() {
    for damaged in [
        CLEAN.replace("&amp;", "&"),
        CLEAN.replace("\"Oars\"", "Oars"),
        CLEAN.replace("\"Oars\"", "\"Oars"),
        CLEAN
            .replace("b\"/>", "b\">")
            .replace("/\"/>", "/\">")
            .replace(
                "<outline text=\"Oars\" xmlUrl=\"https://example.org/b\">",
                "<outline text=\"Oars\" xmlUrl=\"https://example.org/b\"/>",
            ),
        CLEAN.replace("</head><body>", "<body>"),
        CLEAN.replace("</body></opml>", ""),
        CLEAN
            .replace("outline", "OUTLINE")
            .replace("xmlUrl", "xmlurl"),
        format!("Warning: slow\n{CLEAN}"),
    ] {
        let list = opml::parse(&damaged).unwrap();
        assert!(
            list.feeds == opml::parse(CLEAN).unwrap().feeds && !list.warnings.is_empty(),
            "{damaged}\n{list:#?}"
        );
    }
}

#[test]
fn feeds_that_are_never_closed_keep_their_folders() {
    let unclosed = "<outline xmlUrl='https://example.org/a'>".repeat(2000);
    let list = opml::parse(format!(
        "<opml><body><outline text='A'>{unclosed}</outline><outline xmlUrl='z'></body></opml>"
    ))
    .unwrap();
    assert_eq!(
        (
            list.feeds.len(),
            &list.feeds[1999].folders[..],
            &list.feeds[2000].folders[..]
        ),
        (2001, &["A".to_owned()][..], &[][..])
    );
}

#[test]
fn what_is_written_is_well_formed_and_reads_back() {
    let mut list: Opml = opml::parse(CLEAN).unwrap();
    let mut odd = Subscription::new("https://example.org/?a&amp;b");
    (odd.title, odd.folders) = (
        Some("\"<b>x</b>\" &amp;\ny".into()),
        vec!["Boats".into(), "</outline>".into()],
    );
    list.feeds
        .extend([odd, Subscription::new("https://example.org/untitled")]);
    let text = opml::to_string(&list);
    assert!(roxmltree::Document::parse(&text).is_ok());
    assert_eq!(opml::parse(text).unwrap(), list);
}

#[test]
fn a_feed_is_not_a_list() {
    assert!(
        opml::parse("<rss><channel/></rss>")
            .unwrap_err()
            .to_string()
            .contains("not <opml>")
    );
}

#[test]
fn comment_outlines_and_their_descendants_are_skipped() {
    for feed_tag_end in ["/>", ">"] {
        let text = r#"<opml><body>
            <outline isComment="true" xmlUrl="comment"/>
            <outline isComment="false" xmlUrl="a"/>
            <outline text="Old" isComment="TRUE">
              <outline isComment="true" xmlUrl="nested-comment"/>
              <outline text="Older"><outline isComment="false" xmlUrl="descendant"/></outline>
            </outline>
            <outline xmlUrl="b"/>
          </body></opml>"#;
        let list = opml::parse(text.replace("/>", feed_tag_end)).unwrap();
        assert_eq!(list.feeds, ["a", "b"].map(Subscription::new));
    }
}
