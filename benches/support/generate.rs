//! Seeded feeds and pages in the shapes that real ones have.

use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Short items with many attributes.
    News,
    /// Long HTML in CDATA.
    Blog,
    Podcast,
    /// Atom with escaped HTML.
    Atom,
    Json,
    /// A merchant's catalogue: many short elements with no field.
    Product,
    /// A blog's export, with comments and metadata in CDATA.
    WordPress,
    /// News that declares a namespace on each element, as Java and .NET serialisers write it.
    Declaring,
}

pub const ENGLISH: &str = "the harbour tide ferry rope mooring light keel fog north wind quay gull net salt crew anchor of and a";
pub const RUSSIAN: &str =
    "порт прилив паром канат причал маяк киль туман север ветер чайка сеть соль якорь и в на";
pub const CHINESE: &str = "港口 潮汐 渡轮 缆绳 码头 灯塔 龙骨 大雾 北风 海鸥 渔网 船员 的 在 和";

/// A feed of at least `bytes` bytes.
pub fn feed(shape: Shape, vocabulary: &str, bytes: usize) -> String {
    let (start, end) = frame(shape);
    let mut out = String::from(start);
    let mut number = 0;
    while out.len() < bytes {
        item(&mut out, shape, vocabulary, number);
        number += 1;
    }
    out + end
}

/// What comes before and after the items.
pub fn frame(shape: Shape) -> (&'static str, &'static str) {
    match shape {
        Shape::Json => (
            r#"{"version": "https://jsonfeed.org/version/1.1", "title": "Harbour Notes", "items": ["#,
            "]}",
        ),
        Shape::Atom => (
            r#"<feed xmlns="http://www.w3.org/2005/Atom"><id>urn:example:feed</id><title>Harbour Notes</title><updated>2024-06-04T08:30:00Z</updated>"#,
            "</feed>",
        ),
        Shape::Product => (
            "<rss version=\"2.0\" xmlns:g=\"http://base.google.com/ns/1.0\"><channel><title>Chandlery</title><link>https://example.org/</link>\n",
            "</channel></rss>",
        ),
        Shape::WordPress => (
            concat!(
                r#"<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/" "#,
                r#"xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/">"#,
                "<channel><title>Harbour Notes</title><wp:wxr_version>1.2</wp:wxr_version>\n"
            ),
            "</channel></rss>",
        ),
        _ => (
            concat!(
                r#"<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:media="http://search.yahoo.com/mrss/" "#,
                r#"xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">"#,
                "<channel><title>Harbour Notes</title><link>https://example.org/</link><description>News</description>\n"
            ),
            "</channel></rss>",
        ),
    }
}

pub fn item(out: &mut String, shape: Shape, vocabulary: &str, n: u64) {
    let mut random = fastrand::Rng::with_seed(n);
    let vocabulary: Vec<_> = vocabulary.split(' ').collect();
    let mut words = |count: usize| {
        (0..count)
            .map(|_| vocabulary[random.usize(..vocabulary.len())])
            .collect::<Vec<_>>()
            .join(" ")
    };
    let (title, name, summary) = (words(8), words(2), words(35));
    let mut html = |paragraphs: usize| {
        (0..paragraphs)
            .map(|_| {
                format!(
                    "<p>{} <a href=\"https://example.org/{n}\">{}</a> {}</p>\n",
                    words(30),
                    words(2),
                    words(25)
                )
            })
            .collect::<String>()
    };
    let (link, day) = (format!("https://example.org/2024/06/story-{n}"), n % 28 + 1);
    let weekday = ["Fri", "Sat", "Sun", "Mon", "Tue", "Wed", "Thu"][day as usize % 7];
    let rss = format!(
        "<item>\n  <title>{title}</title>\n  <link>{link}</link>\n  <guid isPermaLink=\"false\">story-{n}</guid>\n  <pubDate>{weekday}, {day:02} Jun 2024 08:30:00 +0000</pubDate>\n  <description>{summary}</description>\n"
    );
    let _ = match shape {
        Shape::News => writeln!(
            out,
            "{rss}  <dc:creator>{name}</dc:creator>\n  <category domain=\"https://example.org/topics\">{name}</category>\n  <media:content url=\"{link}.jpg\" medium=\"image\" width=\"600\" height=\"400\"/>\n</item>"
        ),
        Shape::Blog => writeln!(
            out,
            "{rss}  <dc:creator><![CDATA[{name}]]></dc:creator>\n  <content:encoded><![CDATA[{}]]></content:encoded>\n</item>",
            html(3)
        ),
        Shape::Podcast => writeln!(
            out,
            "{rss}  <enclosure url=\"{link}.mp3\" length=\"{n}000\" type=\"audio/mpeg\"/>\n  <itunes:duration>41:07</itunes:duration>\n  <itunes:episode>{n}</itunes:episode>\n  <itunes:explicit>no</itunes:explicit>\n  <itunes:summary>{summary}</itunes:summary>\n  <itunes:image href=\"{link}.jpg\"/>\n</item>"
        ),
        Shape::Atom => writeln!(
            out,
            "<entry><id>{link}</id><title>{title}</title><link rel=\"alternate\" href=\"{link}\"/><updated>2024-06-{day:02}T08:30:00Z</updated><author><name>{name}</name></author><content type=\"html\">{}</content></entry>",
            html(3).replace('<', "&lt;").replace('>', "&gt;")
        ),
        Shape::Declaring => {
            let dc = "xmlns:dc=\"http://purl.org/dc/elements/1.1/\"";
            writeln!(
                out,
                "{rss}  <dc:creator {dc}>{name}</dc:creator>\n  <dc:language {dc}>en</dc:language>\n  <a10:updated xmlns:a10=\"http://www.w3.org/2005/Atom\">2024-06-{day:02}T08:30:00Z</a10:updated>\n  <media:thumbnail xmlns:media=\"http://search.yahoo.com/mrss/\" url=\"{link}.jpg\"/>\n</item>"
            )
        }
        Shape::Product => {
            let price = format!("{}.{:02} EUR", n * 37 % 500, n % 100);
            let stock = ["in stock", "out of stock", "preorder"][n as usize % 3];
            let pictures =
                format!("  <g:additional_image_link>{link}-b.jpg</g:additional_image_link>\n")
                    .repeat(n as usize % 3);
            writeln!(
                out,
                "<item>\n  <g:id>SKU-{n}</g:id>\n  <title>{title}</title>\n  <description>{summary}</description>\n  <link>{link}</link>\n  <g:image_link>{link}.jpg</g:image_link>\n{pictures}  <g:condition>new</g:condition>\n  <g:availability>{stock}</g:availability>\n  <g:price>{price}</g:price>\n  <g:brand>{name}</g:brand>\n  <g:gtin>{n:013}</g:gtin>\n  <g:product_type>Boats &gt; {name}</g:product_type>\n  <g:shipping>\n    <g:country>NO</g:country>\n    <g:service>Standard</g:service>\n    <g:price>4.95 EUR</g:price>\n  </g:shipping>\n</item>"
            )
        }
        Shape::WordPress => {
            let wp =
                |name: &str, text: &str| format!("  <wp:{name}><![CDATA[{text}]]></wp:{name}>\n");
            let date = format!("2024-06-{day:02} 08:30:00");
            let post = [
                ("post_date", &*date),
                ("post_date_gmt", &date),
                ("comment_status", "open"),
                ("post_name", &name),
                ("status", "publish"),
                ("post_type", "post"),
            ]
            .map(|(name, text)| wp(name, text))
            .concat();
            let meta = format!(
                "  <wp:postmeta>\n{}{}  </wp:postmeta>\n",
                wp("meta_key", "_edit_last"),
                wp("meta_value", "1")
            )
            .repeat(1 + n as usize % 3);
            let comment = [
                wp("comment_author", &name),
                wp("comment_date", &date),
                wp("comment_content", &summary),
            ]
            .concat();
            let comments =
                format!("  <wp:comment>\n{comment}  </wp:comment>\n").repeat(n as usize % 4 / 2);
            writeln!(
                out,
                "{rss}  <dc:creator><![CDATA[{name}]]></dc:creator>\n  <content:encoded><![CDATA[{}]]></content:encoded>\n  <excerpt:encoded><![CDATA[]]></excerpt:encoded>\n  <wp:post_id>{n}</wp:post_id>\n{post}  <category domain=\"category\" nicename=\"news\"><![CDATA[News]]></category>\n{meta}{comments}</item>",
                html(1 + n as usize % 6)
            )
        }
        Shape::Json => writeln!(
            out,
            "{}{{\"id\": \"{n}\", \"url\": \"{link}\", \"title\": \"{title}\", \"date_published\": \"2024-06-{day:02}T08:30:00Z\", \"authors\": [{{\"name\": \"{name}\"}}], \"tags\": [\"{name}\"], \"content_html\": {:?}}}",
            if n > 0 { "," } else { "" },
            html(3)
        ),
    };
}

/// A contents page with a menu, a declared feed and this many chapters.
pub fn page(chapters: usize) -> String {
    let menu: String = ENGLISH
        .split(' ')
        .map(|word| format!("<li><a href=\"/{word}/\">{word}</a></li>"))
        .collect();
    let list: String = (1..=chapters)
        .map(|n| {
            format!("<li class=\"row\"><a href=\"/book/{n}.html\">Chapter {n}: the tide</a></li>\n")
        })
        .collect();
    format!(
        "<!DOCTYPE html><html><head><title>Book</title><link rel=\"alternate\" type=\"application/rss+xml\" href=\"/rss.xml\"></head><body><nav><ul>{menu}</ul></nav><div><ul>{list}</ul></div></body></html>"
    )
}
