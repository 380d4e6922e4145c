//! Unknown elements, and the typed views over them.

use crate::common;

use std::time::Duration;

use common::sample;
use feedpull::ext::geo::{Geometry, Point};
use feedpull::ext::itunes::{EpisodeType, ShowType};
use feedpull::{Options, ns};

#[test]
fn unknown_elements_are_kept_nested_repeated_and_in_order() {
    let item = &sample("blog.xml").items[0];
    let key = |meta: feedpull::Extension<'_>| {
        meta.child(ns::WORDPRESS, "meta_key")
            .unwrap()
            .text()
            .to_owned()
    };
    assert_eq!(
        item.extensions
            .get_all("HTTPS://wordpress.org/export/1.2", "postmeta")
            .map(key)
            .collect::<Vec<_>>(),
        ["views", "pinned"]
    );
    let names: Vec<_> = item
        .extensions
        .iter()
        .map(|element| element.name())
        .collect();
    assert_eq!(
        names,
        [
            "creator",
            "publisher",
            "comments",
            "hit_parade",
            "point",
            "status",
            "postmeta",
            "postmeta"
        ]
    );
    let without = feedpull::parse_with(
        common::read("feeds/blog.xml"),
        Options::new().extensions(false),
    )
    .unwrap();
    assert!(without.items[0].extensions.is_empty() && without.items[0].authors == item.authors);
}

#[test]
fn mixed_content_keeps_its_order() {
    let feed = feedpull::parse(common::rss(
        "<note id='1'>One <b>two</b> <i>three</i>.</note>",
    ))
    .unwrap();
    let note = feed.channel.extensions.get("", "note").unwrap();
    assert_eq!(
        (note.text(), note.attribute("id"), &*note.all_text()),
        ("One", Some("1"), "One two three.")
    );
}

#[test]
fn a_live_item_is_no_episode_and_leaves_the_channel_alone() {
    let feed = sample("podcast.xml");
    assert_eq!(
        (common::titles(&feed), feed.warnings.len()),
        (vec!["2. Foghorns", "1. Gulls"], 0)
    );
    assert_eq!(
        (
            feed.channel.description.as_deref(),
            &*feed.channel.image.as_ref().unwrap().url
        ),
        (Some("Sounds of the quay"), "https://example.org/radio.jpg")
    );
    let live = &feed.channel.podcast().live_items()[0];
    assert_eq!(
        (live.title, live.status, live.itunes().image()),
        (
            Some("Regatta, live"),
            Some("live"),
            Some("https://example.org/live.jpg")
        )
    );
    assert_eq!(
        (live.enclosure_url, &live.content_links[..]),
        (
            Some("https://example.org/live.mp3"),
            &["https://example.org/listen"][..]
        )
    );
}

#[test]
fn podcast_values_are_typed_and_bad_ones_are_none() {
    let feed = sample("podcast.xml");
    let (show, episode, bad) = (&feed.channel, &feed.items[0], &feed.items[1]);
    assert_eq!(
        (show.itunes().explicit(), show.itunes().show_type()),
        (Some(false), Some(ShowType::Serial))
    );
    assert_eq!(
        (
            show.itunes().owner().unwrap().email,
            &show.itunes().categories()[0].subcategories[..]
        ),
        (Some("studio@example.org"), &["Places & Travel"][..])
    );
    assert_eq!(
        (
            show.podcast().locked(),
            show.podcast().podroll().len(),
            show.podcast().values()[0].recipients[0].split
        ),
        (Some(true), 1, Some(95))
    );
    assert_eq!(
        (episode.itunes().episode_type(), episode.duration),
        (Some(EpisodeType::Full), Some(Duration::from_secs(3723)))
    );
    let podcast = episode.podcast();
    assert_eq!(
        (
            podcast.soundbites()[0].start,
            podcast.episode().unwrap().number
        ),
        (Duration::from_millis(73_500), 2.5)
    );
    assert_eq!(
        (
            podcast.people()[0].role,
            podcast.people()[0].group,
            podcast.transcripts()[0].rel
        ),
        ("guest", "cast", Some("captions"))
    );
    assert_eq!(
        podcast.alternate_enclosures()[0].sources,
        ["https://example.org/2.opus"]
    );
    assert_eq!(
        (
            bad.itunes().episode(),
            bad.itunes().explicit(),
            bad.podcast().episode()
        ),
        (None, None, None)
    );
}

#[test]
fn media_details_come_from_the_innermost_level() {
    let feed = sample("podcast.xml");
    let [small, large] = &feed.items[0].media().inheriting(&feed.channel).contents()[..] else {
        panic!("there are two")
    };
    assert_eq!(
        (
            small.details.title(),
            large.details.title(),
            large.is_default
        ),
        (Some("Foghorns"), Some("Foghorns in HD"), true)
    );
    assert_eq!(
        (
            small.details.thumbnails()[0].width,
            small.details.copyright()
        ),
        (Some(640), Some("Harbour Trust"))
    );
    assert_eq!(
        feed.items[0].image.as_ref().unwrap().url,
        "https://example.org/2.jpg"
    );
}

#[test]
fn the_smaller_modules_are_typed() {
    let (blog, atom) = (sample("blog.xml"), sample("atom.xml"));
    let (post, entry) = (&blog.items[0], &atom.items[0]);
    assert_eq!(
        blog.channel.syndication().interval(),
        Some(Duration::from_secs(1800))
    );
    assert_eq!(
        (
            post.slash().comments(),
            post.slash().hit_parade(),
            post.dublin_core().publishers()
        ),
        (Some(4), Some(vec![4, 3, 1]), vec!["Harbour Trust"])
    );
    assert_eq!(
        post.geo().geometry(),
        Some(Geometry::Point(Point {
            latitude: 50.1,
            longitude: -5.5
        }))
    );
    std::assert_matches!(entry.geo().geometry(), Some(Geometry::Line(points)) if points.len() == 2);
    assert_eq!(
        (
            entry.threading().in_reply_to()[0].id,
            entry.threading().replies()[0].count
        ),
        ("urn:example:plan", Some(3))
    );
    assert_eq!(
        feedpull::parse(common::rss("<georss:point>91 0</georss:point>"))
            .unwrap()
            .channel
            .geo()
            .geometry(),
        None
    );
}

fn item_with(inner: &str) -> feedpull::Item {
    feedpull::parse(common::rss(&format!("<item>{inner}</item>")))
        .unwrap()
        .items
        .remove(0)
}

#[test]
fn gml_says_how_many_axes_it_has_and_in_what_order() {
    let line = |attributes: &str, numbers: &str| {
        let shape = format!(
            "<georss:where><gml:LineString {attributes}><gml:posList>{numbers}</gml:posList></gml:LineString></georss:where>"
        );
        match item_with(&shape).geo().geometry() {
            Some(feedpull::ext::geo::Geometry::Line(points)) => points
                .iter()
                .map(|point| (point.latitude, point.longitude))
                .collect(),
            _ => Vec::new(),
        }
    };
    assert_eq!(
        line("srsDimension='3'", "50 4 10 51 5 12"),
        [(50.0, 4.0), (51.0, 5.0)]
    );
    assert_eq!(
        line("srsName='urn:ogc:def:crs:OGC:1.3:CRS84'", "4 50 5 51"),
        [(50.0, 4.0), (51.0, 5.0)]
    );
    assert_eq!(line("srsName='EPSG:3857'", "4 50 5 51"), []);
}

#[test]
fn chapters_content_links_and_typed_sources_are_read() {
    let item = item_with(
        "<psc:chapters><psc:chapter start='01:02.5' title='Tides'/></psc:chapters><podcast:contentLink href='https://example.org/v'>Watch</podcast:contentLink>
        <podcast:alternateEnclosure><podcast:source uri='a.torrent' contentType='application/x-bittorrent'/></podcast:alternateEnclosure>",
    );
    let chapter = &item.podlove().chapters()[0];
    assert_eq!(
        (chapter.start.as_millis(), chapter.title),
        (62_500, Some("Tides"))
    );
    assert_eq!(item.podcast().content_links()[0].text, Some("Watch"));
    assert_eq!(
        item.podcast().alternate_enclosures()[0].typed_sources[0].content_type,
        Some("application/x-bittorrent")
    );
}

#[test]
fn an_element_keeps_its_version_of_the_export_namespace_inside_a_core_element() {
    for version in ["1.1", "1.2"] {
        let uri = format!("http://wordpress.org/export/{version}/");
        let item = format!(
            "<item xmlns:wp='{uri}'><author><name>Desk</name><wp:role>editor</wp:role></author><wp:status>draft</wp:status></item>"
        );
        let feed = feedpull::parse(common::rss(&item)).unwrap();
        let extensions = &feed.items[0].extensions;
        let status = extensions.get(ns::WORDPRESS, "status").unwrap();
        let author = extensions.get(ns::NONE, "author").unwrap();
        let role = author.child(ns::WORDPRESS, "role").unwrap();
        assert_eq!([status.namespace(), role.namespace()], [&uri, &uri]);
    }
}

#[test]
fn whitespace_between_the_tags_of_mixed_content_still_separates_words() {
    for (source, expected) in [
        (
            "Hello <b>big</b>\n<i>world</i>",
            "Hello <b>big</b> <i>world</i>",
        ),
        ("<b>big</b>\r\n  <i>world</i>!", "<b>big</b> <i>world</i>!"),
        (
            "<n>1</n>\n<p>A <b>b</b>\n<i>c</i></p>\n<n>2</n>",
            "<n>1</n><p>A <b>b</b> <i>c</i></p><n>2</n>",
        ),
    ] {
        let item =
            format!("<item xmlns:x='urn:x'><x:first/><x:note>{source}</x:note><x:last/></item>");
        let feed = feedpull::parse(common::rss(&item)).unwrap();
        let names: Vec<_> = feed.items[0]
            .extensions
            .iter()
            .map(|element| element.name())
            .collect();
        assert_eq!(names, ["first", "note", "last"]);
        #[cfg(feature = "write")]
        {
            let output = feedpull::write::to_string(&feed, feedpull::write::Target::Rss);
            assert!(
                output.contains(&format!("<x:note>{expected}</x:note>")),
                "{output}"
            );
        }
        let compact = item.replace(source, expected);
        assert_eq!(
            feed.items,
            feedpull::parse(common::rss(&compact)).unwrap().items
        );
    }
}

#[test]
fn an_extension_that_fills_a_field_keeps_the_spacing_of_its_mixed_content_too() {
    let read = |separator: &str| {
        let item = format!(
            "<item xmlns:itunes='{}'><itunes:summary>A <b>big</b>{separator}<i>tide</i></itunes:summary></item>",
            ns::ITUNES
        );
        feedpull::parse(common::rss(&item))
            .unwrap()
            .items
            .remove(0)
            .extensions
    };
    assert_eq!(read("\n  "), read(" "));
    assert_ne!(read("\n  "), read(""));
}
