//! Safe HTML and the rendered page.

#![cfg(feature = "cli")]

use crate::common;

use feedpull::render::Renderer;
use feedpull::{Channel, Enclosure, HtmlPolicy, Image, Item, Person, TextType, safe_html};

#[test]
fn safe_html_keeps_media_and_drops_what_runs() {
    let clean = |html: &str| safe_html(html, TextType::Html, Some("https://example.org/a/"));
    for (html, expected) in [
        (
            "<video src='v.mp4' poster='/p.jpg' autoplay onplay='x()'></video>",
            r#"<video src="https://example.org/a/v.mp4" poster="https://example.org/p.jpg" controls=""></video>"#,
        ),
        (
            "<a href=' JaVa&#10;script:x()'>a</a>",
            r#"<a rel="noopener noreferrer">a</a>"#,
        ),
        (
            "<style>*{}</style><iframe src='x' width=1>no</iframe><svg onload='x()'></svg></div></article><p style='x'>a",
            "<p>a</p>",
        ),
        (
            "<iframe src='//example.net/v' title='Seals'/><p>a",
            r#"<a href="https://example.net/v" rel="noopener noreferrer">Seals</a> <p>a</p>"#,
        ),
        (
            "Vec<T> &amp; more\n\n<desk@example.org>",
            "Vec&lt;T&gt; &amp; more<br>\n<br>\n&lt;desk@example.org&gt;",
        ),
        ("See\n<b>this</b>", "See<br>\n<b>this</b>"),
        (
            "<img srcset='a,b.png 2x, javascript:x() 3x'>",
            r#"<img srcset="https://example.org/a/a,b.png 2x">"#,
        ),
        (
            "<math display=block onclick=x()><mi href=x>x</mi><mtext><b>y</b></mtext></math><mi>z</mi>",
            r#"<math display="block"><mi>x</mi><mtext>y</mtext></math>z"#,
        ),
        (
            "<li><div><button><li>a</button></div>",
            "<li><div></div></li><li>a</li>",
        ),
        ("<pre>\n\na</pre>", "<pre>\n\na</pre>"),
    ] {
        assert_eq!(clean(html), expected);
        assert_eq!(clean(expected), expected);
    }
    assert_eq!(
        safe_html("a <b>\nc", TextType::Text, None),
        "a &lt;b&gt;<br>\nc"
    );
    assert_eq!(
        clean(&format!("{}deep &lt;b&gt;", "<div>".repeat(200_000))).trim(),
        "deep &lt;b&gt;"
    );
}

fn render(channel: &Channel, items: &[Item]) -> dom_query::Document {
    let mut page = Renderer::new(Vec::new(), channel).unwrap();
    items.iter().for_each(|item| page.item(item).unwrap());
    String::from_utf8(page.finish().unwrap()).unwrap().into()
}

#[test]
fn no_field_becomes_live_markup() {
    let attack = "\"'></title></style></a><script>x()</script><img src=x onerror=x()>";
    for text in [
        attack.to_owned(),
        format!("https://example.org/{attack}"),
        "javascript:x()".to_owned(),
    ] {
        for text_type in [Some(TextType::Text), Some(TextType::Html)] {
            let (mut channel, mut item, mut file) =
                (Channel::default(), Item::default(), Enclosure::new(&text));
            (
                channel.title,
                channel.link,
                channel.description,
                channel.language,
                channel.icon,
            ) = [(); 5].map(|()| Some(text.clone())).into();
            (
                item.title,
                item.link,
                item.content,
                item.language,
                item.base,
            ) = [(); 5].map(|()| Some(text.clone())).into();
            (channel.description_type, item.content_type, file.media_type) =
                (text_type, text_type, Some(format!("audio/{attack}")));
            (item.image, item.authors, item.enclosures) = (
                Some(Image::new(&text)),
                vec![Person::new(&text)],
                vec![file],
            );
            let page = render(&channel, &[item]);
            assert_eq!(
                page.select("script, [onerror], [href^=javascript], [src^=javascript]")
                    .length(),
                0,
                "{}",
                page.html()
            );
            assert_eq!(
                (&*page.select("h2").text(), &*page.select("title").text()),
                (&*text, &*text)
            );
        }
    }
}

#[test]
fn a_podcast_gets_its_artwork_and_players() {
    let feed = common::sample("podcast.xml");
    let page = render(&feed.channel, &feed.items);
    assert_eq!(
        page.select("header img").attr("src").as_deref(),
        Some("https://example.org/radio.jpg")
    );
    assert_eq!(
        (
            page.select("article audio[controls]").length(),
            &*page.select("time").text()
        ),
        (2, "2024-06-04")
    );
}

#[test]
fn footnotes_link_within_their_own_item() {
    let ids = |text: &str| {
        let html = safe_html(
            &format!("<p id=top>{text}<a href='#n1'>1</a><a href='#far'>2</a><li id=n1>Note"),
            TextType::Html,
            Some("https://example.org/"),
        );
        assert_eq!(safe_html(&html, TextType::Html, None), html);
        let page = dom_query::Document::from(html);
        assert_eq!(
            (
                page.select("[id]").length(),
                page.select("[href='https://example.org/#far']").length()
            ),
            (1, 1)
        );
        let id = page.select("li").attr("id").unwrap();
        assert_eq!(*page.select("a").attr("href").unwrap(), format!("#{id}"));
        id
    };
    assert!(ids("One") != ids("Two") && &*ids("One") != "n1");
}

#[test]
fn an_item_with_no_link_resolves_against_its_feed() {
    let feed = feedpull::parse(common::rss(
        "<link>https://example.org/</link><item><description>&lt;img src=a.png></description></item>",
    ))
    .unwrap();
    assert_eq!(
        feed.items[0].safe_html().unwrap(),
        r#"<img src="https://example.org/a.png">"#
    );
}

#[test]
fn a_policy_allows_more_but_never_what_runs() {
    let policy = HtmlPolicy::new()
        .allow("iframe", ["src", "onload", "srcdoc"])
        .allow("script", [])
        .allow_scheme("javascript")
        .deny("b");
    let html = "<iframe src='https://example.net/' onload=x() srcdoc=y></iframe><script>x()</script><b><a href='javascript:x()'>a</a></b>";
    let page = dom_query::Document::from(policy.clean(html, TextType::Html, None));
    assert_eq!(
        (
            page.select("iframe[src][sandbox]").length(),
            page.select("script, b, [onload], [srcdoc], [href]")
                .length()
        ),
        (1, 0)
    );
}

#[test]
fn html_that_would_be_slow_to_parse_keeps_its_text_and_its_size() {
    let many = |piece: fn(usize) -> String| (0..20_000).map(piece).collect::<String>();
    for html in [
        many(|n| format!("<p><font color='#{n}'>x")),
        many(|n| format!("<p><b title={n}>x")),
        many(|_| "<li><dd>x".into()),
        many(|n| format!("<b title={}>x</b>", n % 999)).replacen("</b>", "", 999),
        format!(
            "<p><b title='{}'>{}",
            "a".repeat(40_000),
            many(|_| "<p>x".into())
        ),
    ] {
        let safe = safe_html(&html, TextType::Html, None);
        assert!(
            safe.matches('x').count() == 20_000 && safe.len() < 8 * html.len(),
            "{}",
            &html[..40]
        );
    }
}

#[test]
fn a_long_feed_gets_a_list_of_contents() {
    let page = |count: usize| {
        let feed = feedpull::parse(format!(
            "<rss><channel>{}</channel></rss>",
            "<item><title>a &lt; b</title></item>".repeat(count)
        ))
        .unwrap();
        let mut page = feedpull::render::Renderer::new(Vec::new(), &feed.channel).unwrap();
        feed.items.iter().for_each(|item| page.item(item).unwrap());
        String::from_utf8(page.finish().unwrap()).unwrap()
    };
    assert!(!page(9).contains("<nav"));
    let long = page(10);
    assert!(
        long.contains("<a href=\"#item-10\">a &lt; b</a>")
            && long.contains("<article id=\"item-10\""),
        "{long}"
    );
}

fn select_attributes(page: &dom_query::Document, selector: &str, name: &str) -> Vec<String> {
    let elements = page.select(selector);
    let values = elements.iter().filter_map(|element| element.attr(name));
    values.map(String::from).collect()
}

#[test]
fn lazy_loaded_media_get_their_real_urls() {
    let clean = |html: &str| safe_html(html, TextType::Html, Some("https://example.org/"));
    const IMAGE: &str = r#"<img src="https://example.org/a.jpg">"#;
    for (html, expected) in [
        ("<img src='data:image/gif;base64,R0' data-src=a.jpg>", IMAGE),
        ("<img src=blank.gif data-lazy-src=/a.jpg>", IMAGE),
        ("<img data-original=a.jpg>", IMAGE),
        ("<img src=a.jpg data-src='' data-lazy=true>", IMAGE),
        ("<img src=a.jpg data-src='a_{width}.jpg'>", IMAGE),
        ("<img src=a.jpg data-src='javascript:a.b()'>", IMAGE),
        (
            "<img data-src=a.jpg><noscript><img src=a.jpg></noscript>",
            IMAGE,
        ),
        (
            "<noscript><img src=a.jpg></noscript><img data-src=a.jpg>",
            IMAGE,
        ),
        ("<img data-src=a.jpg><img data-src=a.jpg>", &IMAGE.repeat(2)),
        (
            "<picture><source srcset=blank.gif data-srcset='a.webp 2x'></picture>",
            r#"<picture><source srcset="https://example.org/a.webp 2x"></picture>"#,
        ),
        (
            "<iframe src=about:blank data-src=/v title=V></iframe>",
            r#"<a href="https://example.org/v" rel="noopener noreferrer">V</a> "#,
        ),
        ("<p data-src=a.jpg></p>", "<p></p>"),
    ] {
        assert_eq!(clean(html), expected, "{html}");
        assert_eq!(clean(expected), expected);
    }
}

#[test]
fn url_filter_is_applied_once_to_a_lazy_loaded_image() {
    let policy = HtmlPolicy::new().filter_urls(|_, url| Some(format!("/proxy?{url}")));
    let html = "<img data-src=a.jpg><noscript><img src=a.jpg></noscript>";
    assert_eq!(
        policy.clean(html, TextType::Html, Some("https://example.org/")),
        r#"<img src="/proxy?https://example.org/a.jpg">"#
    );
}

#[test]
fn each_picture_is_shown_once() {
    let cases: [(&str, &[&str]); 8] = [
        (
            "<link>~</link><m:content url='a.jpg' medium='image'/><m:content url='~b' type='image/png'/><m:thumbnail url='~t.jpg'/>",
            &["a.jpg", "b"],
        ),
        (
            "<description>&lt;img src='~a-300x200.jpg'></description><enclosure url='~a.jpg'/><enclosure url='~b.jpg'/>",
            &["b.jpg", "a-300x200.jpg"],
        ),
        (
            "<m:content url='~a.jpg?w=1' width='1'/><m:content url='~a.jpg?w=9' width='9'/><enclosure url='~a.jpg'/>",
            &["a.jpg?w=9"],
        ),
        (
            "<m:group><m:content url='~a.jpg' width='9'/><m:content url='~b.jpg' isDefault='true'/></m:group>",
            &["b.jpg"],
        ),
        (
            "<m:content url='~i?id=1' medium='image'/><m:content url='~i?id=2' medium='image'/>",
            &["i?id=1", "i?id=2"],
        ),
        (
            "<m:content url='~avatar/1' medium='image'/><m:content url='javascript:x()' medium='image'/><m:content url='~a.jpg'/>",
            &["a.jpg"],
        ),
        (
            "<m:content url='~a-2x2.jpg'/><m:content url='~a.jpg'/><m:content url='~a.png'/>",
            &["a-2x2.jpg", "a.jpg", "a.png"],
        ),
        ("<m:thumbnail url='~t.jpg'/>", &["t.jpg"]),
    ];
    for (elements, expected_paths) in cases {
        let item = elements.replace('~', "https://example.org/");
        let xml = format!("<rss xmlns:m='http://search.yahoo.com/mrss/'><item>{item}</item></rss>");
        let feed = feedpull::parse(xml).unwrap();
        let urls = select_attributes(&render(&feed.channel, &feed.items), "img", "src");
        let paths: Vec<_> = urls
            .iter()
            .map(|url| url.trim_start_matches("https://example.org/"))
            .collect();
        assert_eq!(paths, expected_paths, "{elements}");
    }
}

#[test]
fn repeated_artwork_is_shown_for_the_first_episode() {
    let build_episode = |name| {
        format!(
            "<item><enclosure url='https://example.org/a.mp3'/><enclosure url='https://example.org/{name}.png'/></item>"
        )
    };
    let episodes = ["a", "a", "b"].map(build_episode).concat();
    let feed = feedpull::parse(common::rss(&episodes)).unwrap();
    let page = render(&feed.channel, &feed.items);
    let ids = select_attributes(&page, "article:has(img)", "id");
    assert_eq!(ids, ["item-1", "item-3"]);
}

#[test]
fn link_with_the_documents_own_url_stays_in_the_document() {
    let policy = HtmlPolicy::new().id_prefix("p-");
    for (href, expected) in [
        ("https://example.org/a/b?q=/#n", "#p-n"),
        ("/a/b?q=/#n", "#p-n"),
        ("b?q=/#n", "#p-n"),
        ("b#n", "https://example.org/a/b#n"),
        ("b?q=/#absent", "https://example.org/a/b?q=/#absent"),
    ] {
        let html = format!("<a href='{href}'>1</a><p id=n>");
        let safe = policy.clean(
            &html,
            TextType::Html,
            Some("https://example.org/a/b?q=/#top"),
        );
        assert_eq!(select_attributes(&safe.into(), "a", "href"), [expected]);
    }
}

/// Renders a book from each chapter's relative URL and the URLs that it links to.
fn render_book(chapters: &[(&str, &[&str])]) -> dom_query::Document {
    let mut channel = Channel::default();
    channel.link = Some("https://example.org/book/".to_owned());
    let build_item = |(path, links): &(&str, &[&str])| {
        let mut item = Item::default();
        item.title = Some((*path).to_owned());
        item.link = Some(format!("https://example.org/book/{path}"));
        item.id.clone_from(&item.link);
        let anchors = links.iter().map(|url| format!("<a href='{url}'>x</a>"));
        item.content = Some(anchors.collect());
        item.content_type = Some(TextType::Html);
        item
    };
    render(
        &channel,
        &chapters.iter().map(build_item).collect::<Vec<_>>(),
    )
}

/// Returns the target of each link in a body: a chapter's id, `footer` and a URL, or a URL.
fn resolve_body_links(page: &dom_query::Document) -> Vec<String> {
    let resolve_link = |href: String| {
        if !href.starts_with('#') {
            return href;
        }
        assert_eq!(page.select(&href).length(), 1, "{href}");
        let chapter = format!("article{href}, article:has({href})");
        select_attributes(page, &chapter, "id")
            .pop()
            .unwrap_or_else(|| {
                let urls = select_attributes(page, &format!("footer {href} a"), "href");
                format!("footer {}", urls.concat())
            })
    };
    let hrefs = select_attributes(page, ".body a", "href");
    hrefs.into_iter().map(resolve_link).collect()
}

#[test]
fn chapters_get_previous_next_and_contents_links() {
    let page = render_book(&[("a", &[]), ("b", &[]), ("c", &[])]);
    let get_links = |id: &str| select_attributes(&page, &format!("#{id} nav a"), "href");
    assert_eq!(get_links("item-1"), ["#contents-item-1", "#item-2"]);
    assert_eq!(
        get_links("item-2"),
        ["#item-1", "#contents-item-2", "#item-3"]
    );
    assert_eq!(get_links("item-3"), ["#item-2", "#contents-item-3"]);
    assert_eq!(
        select_attributes(&page, "details:not([open]) #contents-item-2 a", "href"),
        ["#item-2"]
    );
    assert!(page.select("summary").text().contains('3'));
    assert!(!render_book(&[("a", &[])]).select("nav").exists());
    let blog = common::sample("blog.xml");
    assert!(!render(&blog.channel, &blog.items).select("nav").exists());
}

#[test]
fn links_between_chapters_stay_in_the_page() {
    let page = render_book(&[
        ("a.html", &["b/index.html#section", "c?x=1&y=2", "missing"]),
        ("b/", &["http://www.example.org/book/a#section", "../a.pdf"]),
        ("c?x=1&y=2", &["b", "/about", "https://example.net/book/b/"]),
    ]);
    let expected = [
        "item-2",
        "item-3",
        "footer https://example.org/book/missing",
        "item-1",
        "https://example.org/book/a.pdf",
        "item-2",
        "https://example.org/about",
        "https://example.net/book/b/",
    ];
    assert_eq!(resolve_body_links(&page), expected);
}

#[test]
fn links_in_a_single_file_book_are_matched_by_fragment() {
    let page = render_book(&[("", &["#two"]), ("#one", &["#two"]), ("#two", &["#one"])]);
    assert_eq!(resolve_body_links(&page), ["item-3", "item-3", "item-2"]);
}

#[test]
fn links_past_the_memory_limit_keep_their_urls() {
    let urls: Vec<_> = (0..300)
        .map(|index| format!("https://example.org/book/{index}{}", "a".repeat(10_000)))
        .collect();
    let links: Vec<_> = urls.iter().map(String::as_str).collect();
    let targets = resolve_body_links(&render_book(&[("a", &links)]));
    assert_eq!(targets[0], format!("footer {}", urls[0]));
    assert_eq!(targets[299], urls[299]);
}
