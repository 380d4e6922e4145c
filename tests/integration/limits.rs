//! Limits, awkward shapes, and flat memory.

use crate::common;

use std::io::{self, Read};

use common::generate::{self, Shape};
use common::rss;
use feedpull::{ErrorKind, Event, Options, Reader, parse, parse_with};

fn item(inner: &str) -> String {
    rss(&format!(
        "<item><title>One</title></item><item>{inner}</item><item><title>Three</title></item>"
    ))
}

#[test]
fn a_limit_is_named_and_the_items_before_it_stand() {
    let laughs: String = (1..10)
        .map(|level| {
            format!(
                "<!ENTITY e{level} '{}'>",
                format!("&e{};", level - 1).repeat(10)
            )
        })
        .collect();
    let nested = "<a>".repeat(5000) + &"</a>".repeat(5000);
    for (input, kind, option) in [
        (item(&nested), ErrorKind::DepthLimit, "max_depth"),
        (
            item(&"<a>".repeat(5000)),
            ErrorKind::DepthLimit,
            "max_depth",
        ),
        (
            item(&format!("<description>{nested}</description>")),
            ErrorKind::DepthLimit,
            "max_depth",
        ),
        (
            item(&format!(
                "<description>{}</description>",
                "x".repeat(200_000)
            )),
            ErrorKind::RecordLimit,
            "max_record_bytes",
        ),
        (
            item(&format!(
                "<description><![CDATA[{}]]></description>",
                "x".repeat(200_000)
            )),
            ErrorKind::RecordLimit,
            "max_record_bytes",
        ),
        (
            item(&"<category>x</category>".repeat(10_000)),
            ErrorKind::RecordLimit,
            "max_record_bytes",
        ),
        (
            format!(
                "<!DOCTYPE rss [<!ENTITY e0 'ha'>{laughs}]>{}",
                item("<title>&e9;</title>")
            ),
            ErrorKind::EntityLimit,
            "max_entity_bytes",
        ),
        (
            format!(
                "<!DOCTYPE rss [<!ENTITY e '&e;'>]>{}",
                item("<title>&e;</title>")
            ),
            ErrorKind::EntityLimit,
            "max_entity_bytes",
        ),
    ] {
        let error = parse_with(
            &input,
            Options::new()
                .max_record_bytes(100_000)
                .max_entity_bytes(10_000),
        )
        .unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(option),
            "{error}"
        );
        assert_eq!(common::titles(&error.into_partial().unwrap()), ["One"]);
    }
}

#[test]
fn the_depth_limit_is_exact_and_can_be_raised() {
    let nested = |levels: usize| item(&("<a>".repeat(levels - 3) + &"</a>".repeat(levels - 3)));
    assert!(parse(nested(1024)).is_ok() && parse(nested(1025)).is_err());
    assert_eq!(
        parse_with(nested(200_000), Options::new().max_depth(200_000))
            .unwrap()
            .items
            .len(),
        3
    );
}

#[test]
fn the_record_limit_is_for_each_record_not_the_feed() {
    let input = rss(&"<!-- next -->\n<item><title>Tides</title></item>".repeat(1000));
    assert_eq!(
        parse_with(input, Options::new().max_record_bytes(100))
            .unwrap()
            .items
            .len(),
        1000
    );
}

#[test]
fn repeated_core_elements_of_a_channel_are_streamed_past_the_record_limit() {
    let titles: String = (0..1000)
        .map(|index| format!("<title>Title {index}</title>"))
        .collect();
    let input = rss(&format!("{titles}<item><title>One</title></item>"));
    let options = Options::new().max_record_bytes(8 << 10);
    let mut repeated_count = 0;
    for event in Reader::with_options(input.as_bytes(), options) {
        match event.unwrap() {
            Event::Extensions(batch) => repeated_count += batch.iter().count(),
            Event::End(channel) => {
                assert_eq!(channel.title.as_deref(), Some("Notes"));
                repeated_count += channel.extensions.iter().count();
            }
            _ => {}
        }
    }
    assert_eq!(repeated_count, 1000);
}

#[test]
fn external_entities_are_never_loaded() {
    let path = common::testdata("dates.tsv");
    let feed = parse(format!(
        "<!DOCTYPE rss [<!ENTITY e SYSTEM '{}'>]>{}",
        path.display(),
        item("<title>&e;</title>")
    ))
    .unwrap();
    assert_eq!(common::titles(&feed)[1], "&e;");
}

/// At this size, anything quadratic would not finish.
#[test]
fn awkward_shapes_are_read() {
    const COUNT: usize = 100_000;
    let attributes: String = (0..COUNT).map(|n| format!(" a{}='1'", n / 2)).collect();
    let repeated = [
        "<br>",
        "</b>",
        "&",
        "<",
        "<title>x",
        "<![CDATA[x",
        "<title><![CDATA[x",
        "<!--x",
        "<?x",
        "]]>",
        "<a href='x>",
    ];
    let shapes = repeated.into_iter().flat_map(|piece| {
        [
            piece.repeat(COUNT),
            format!("<description>{}</description>", piece.repeat(COUNT)),
        ]
    });
    for inner in shapes.chain([format!("<enclosure{attributes}/>")]) {
        match parse(item(&inner)) {
            Ok(feed) => assert_eq!(
                common::titles(&feed).last(),
                Some(&"Three"),
                "{}",
                &inner[..40]
            ),
            Err(error) => assert!(
                error.kind() == ErrorKind::DepthLimit && inner.starts_with("<a href"),
                "{error} in {}",
                &inner[..40]
            ),
        }
    }
    for unclosed in ["<item><title>x</item>", "<item><title>x"] {
        let feed = parse(rss(
            &(unclosed.repeat(COUNT) + "<item><title>x</title></item>")
        ))
        .unwrap();
        assert_eq!(feed.items.len(), COUNT + 1);
    }
    let few = "<item><title>x".repeat(2000) + "<item><title>x</title></item>";
    assert_eq!(parse(rss(&few)).unwrap().items.len(), 2001);
}

/// A feed that is made as it is read. Each item draws a warning and brings a new name and namespace.
struct Endless {
    shape: Shape,
    next: u64,
    count: u64,
    pending: io::Cursor<String>,
}

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.pending.position() == self.pending.get_ref().len() as u64 && self.next <= self.count
        {
            let (mut text, n) = (String::new(), self.next);
            generate::item(&mut text, self.shape, "tide", n);
            let text = text.replace(
                "</item>",
                &format!("<p{n}:e{n} xmlns:p{n}='urn:{n}'>&</p{n}:e{n}><u{n}:v/><e{n}></item>"),
            );
            self.pending = io::Cursor::new(if n < self.count {
                text
            } else {
                generate::frame(self.shape).1.to_owned()
            });
            self.next += 1;
        }
        self.pending.read(buffer)
    }
}

fn peak_bytes(shape: Shape, count: u64, read: fn(Endless) -> usize) -> u64 {
    let source = Endless {
        shape,
        next: 0,
        count,
        pending: io::Cursor::new(generate::frame(shape).0.to_owned()),
    };
    allocation_counter::measure(|| assert_eq!(read(source) as u64, count)).bytes_max
}

fn assert_flat(shape: Shape, read: fn(Endless) -> usize) {
    let (small, large) = (
        peak_bytes(shape, 2500, read),
        peak_bytes(shape, 25_000, read),
    );
    assert!(
        large < small + (16 << 10) && large < 4 << 20,
        "{small} bytes grew to {large}"
    );
}

#[test]
fn memory_is_flat() {
    assert_flat(Shape::News, |source| {
        Reader::new(source).items().flatten().count()
    });
    #[cfg(feature = "json")]
    assert_flat(Shape::Json, |source| {
        Reader::new(source).items().flatten().count()
    });
}

#[test]
#[cfg(feature = "write")]
fn memory_is_flat_while_converting() {
    assert_flat(Shape::News, |source| {
        let mut writer = feedpull::write::Writer::new(
            io::sink(),
            feedpull::write::Target::Atom,
            &Default::default(),
        )
        .unwrap();
        Reader::new(source)
            .items()
            .flatten()
            .map(|item| writer.item(&item).unwrap())
            .filter(|()| true)
            .count()
    });
}

#[test]
fn what_a_record_builds_counts_against_its_limit() {
    let long = "u".repeat(4000);
    for input in [
        item(&"<a/>".repeat(200_000)),
        item(&format!(
            "<b xmlns:x='urn:{long}'>{}</b>",
            "<x:a/>".repeat(2000)
        )),
        item(&format!(
            "<author xml:base='https://example.org/{long}/'>{}</author>",
            "<uri/>".repeat(40_000)
        )),
        format!(
            "<feed xml:base='https://example.org/{long}/'><entry/><entry>{}</entry></feed>",
            "<link href='a'/>".repeat(2000)
        ),
        format!(
            "<feed xml:base='https://example.org/{long}/'>{}</feed>",
            "<entry><link href='a'/></entry>".repeat(2000)
        ),
        #[cfg(feature = "json")]
        format!(
            r#"{{"version":"1.1","items":[{{}},{{"_x":[{}1]}}]}}"#,
            "[1],".repeat(100_000)
        ),
        #[cfg(feature = "json")]
        format!(
            r#"{{"version":"1.1","items":[{{}},{{"{long}":[{}1]}}]}}"#,
            "1,".repeat(2000)
        ),
    ] {
        let mut error = None;
        let peak = allocation_counter::measure(|| {
            error =
                Reader::with_options(input.as_bytes(), Options::new().max_record_bytes(1 << 20))
                    .items()
                    .find_map(Result::err);
        });
        let error = error.expect(&input[..100]);
        assert!(
            error.kind() == ErrorKind::RecordLimit
                && error.to_string().contains("max_record_bytes"),
            "{error}"
        );
        assert!(
            peak.bytes_max < 6 << 20 && !error.to_string().contains("--"),
            "{} bytes, {error}",
            peak.bytes_max
        );
    }
}
