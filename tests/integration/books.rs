//! Books on loopback: each is scraped whole and readable, or the scrape says that it could not be.

#![cfg(feature = "scrape")]

use crate::common;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use common::server::{Exchange, Server};
use feedpull::Item;
use feedpull::discover::Page;
use feedpull::scrape::{Book, ErrorKind, Settings, main_text};

fn prose(mark: &str) -> String {
    (0..12)
        .map(|n| format!("<p>{mark} line {n}. The fog lay on the water, and the ferry waited for the bell.</p>"))
        .collect()
}

fn chapter(number: &str) -> String {
    format!(
        "<title>Chapter {number}</title><h1>Chapter {number}</h1>{}",
        prose(&format!("Mark{number}"))
    )
}

fn list(numbers: std::ops::RangeInclusive<u32>, query: &str) -> String {
    let rows: String = numbers
        .map(|n| format!("<li><a href='/book/{n}.html{query}'>Chapter {n}</a>"))
        .collect();
    format!("<title>Book</title><ul>{rows}</ul>")
}

/// A book of three chapters, but for the requests that `odd` answers. It is given the path within the book.
fn site(odd: impl Fn(&str, &mut Exchange) -> Option<String> + Send + Sync + 'static) -> Server {
    Server::start(move |exchange| {
        let path = exchange
            .path
            .trim_start_matches("/book/")
            .split('?')
            .next()
            .unwrap()
            .to_owned();
        match (odd(&path, exchange), &*path) {
            (Some(html), _) => exchange.reply(200, &[], html),
            (None, "") => exchange.reply(200, &[], list(1..=3, "")),
            (None, "1.html" | "2.html" | "3.html") => exchange.reply(200, &[], chapter(&path[..1])),
            _ => exchange.reply(404, &[], ""),
        }
    })
}

fn open_with(site: &Server, change: impl FnOnce(&mut Settings)) -> Book {
    let mut settings = Settings::default();
    settings.pause = Duration::ZERO;
    change(&mut settings);
    Book::open(&site.url("/book/"), settings).unwrap()
}

fn open(site: &Server) -> Book {
    open_with(site, |_| {})
}

fn titles(book: &mut Book) -> Vec<Result<String, ErrorKind>> {
    book.items()
        .map(|item| {
            item.map(|item| item.title.unwrap())
                .map_err(|error| error.kind())
        })
        .collect()
}

fn warnings(book: &Book) -> Vec<ErrorKind> {
    book.warnings()
        .iter()
        .map(|warning| warning.kind())
        .collect()
}

fn first_item(html: String) -> Item {
    open(&site(move |path, _| {
        (path == "1.html").then(|| html.clone())
    }))
    .items()
    .next()
    .unwrap()
    .unwrap()
}

#[test]
fn what_stands_in_for_a_chapter_fails_it() {
    type Answer = fn(&mut Exchange) -> String;
    fn redirect(exchange: &mut Exchange, to: &str) -> String {
        exchange.redirect(302, to);
        String::new()
    }
    let answers: [(Answer, _); 7] = [
        (
            |exchange| redirect(exchange, "/account?then=/book/2.html"),
            ErrorKind::WrongPage,
        ),
        (
            |exchange| redirect(exchange, "1.html"),
            ErrorKind::WrongPage,
        ),
        (|exchange| redirect(exchange, "./"), ErrorKind::WrongPage),
        (|_| chapter("1"), ErrorKind::WrongPage),
        (
            |_| "<title>Chapter 2</title><p>Please sign in to read this chapter.</p>".into(),
            ErrorKind::WrongPage,
        ),
        (
            |_| "<title>Members</title><p>Welcome back.</p><input type=password>".into(),
            ErrorKind::WrongPage,
        ),
        (|_| "%PDF-1.4 and more".into(), ErrorKind::NoText),
    ];
    for (answer, kind) in answers {
        let site = site(move |path, exchange| match path {
            "/account" => Some("<p>You have read enough for today.</p>".into()),
            _ => (path == "2.html").then(|| answer(exchange)),
        });
        assert_eq!(
            titles(&mut open(&site)),
            [Ok("Chapter 1".into()), Err(kind), Ok("Chapter 3".into())]
        );
        let directory = tempfile::tempdir().unwrap();
        for kept in [0, 2] {
            let summary = open(&site).save(directory.path(), |_| {}).unwrap();
            assert_eq!((summary.kept, summary.failed), (kept, 1));
        }
    }
}

#[test]
fn a_chapter_may_move_and_may_be_short() {
    let site = site(|path, exchange| match path {
        "1.html" => Some("<meta http-equiv=refresh content='0; url=fog.html'>".into()),
        "fog.html" => Some(chapter("1")),
        "2.html" | "3.html" => Some(format!(
            "<title>Chapter {}</title><p>To be written.</p>",
            &exchange.path[6..7]
        )),
        _ => None,
    });
    assert!(open(&site).items().all(|item| item.is_ok()));
}

#[test]
fn a_new_session_is_the_same_book() {
    let session = AtomicU64::new(1 << 40);
    let site = site(move |path, _| {
        let query = format!("?visit={}", session.fetch_add(1, Ordering::SeqCst));
        match path {
            "" => Some(list(1..=3, &query)),
            "1.html" => Some(format!(
                "{}<a href='2.html{query}'>Next page</a>",
                chapter("1")
            )),
            _ => None,
        }
    });
    let directory = tempfile::tempdir().unwrap();
    let feeds = [(3, 0), (0, 3)].map(|expected| {
        let summary = open(&site).save(directory.path(), |_| {}).unwrap();
        assert_eq!((summary.saved, summary.kept), expected);
        feedpull::parse(std::fs::read(directory.path().join("feed.xml")).unwrap())
            .unwrap()
            .items
    });
    assert!(feeds[0] == feeds[1] && !feeds[0][0].text().unwrap().contains("Mark2"));
}

#[test]
fn a_dead_next_link_is_a_doubt_and_a_failing_further_page_is_a_failure() {
    let site = site(|path, exchange| match path {
        "1.html" => Some(chapter("1") + "<a href='gone.html'>Next</a>"),
        "2.html" => Some(chapter("2") + "<a href='2_2.html'>Next</a>"),
        "2_2.html" => {
            exchange.reply(500, &[], "");
            None
        }
        _ => None,
    });
    let mut book = open(&site);
    assert_eq!(
        titles(&mut book)
            .iter()
            .map(Result::is_ok)
            .collect::<Vec<_>>(),
        [true, false, true]
    );
    assert_eq!(warnings(&book), [ErrorKind::Doubt]);
}

#[test]
fn later_contents_pages_are_read_by_the_first_ones_pattern() {
    let archive = |last: &'static str| {
        site(move |path, _| {
            let row = |slug: &str, title: &str| {
                format!("<div class=post><a href='/posts/{slug}/'>{title}</a></div>")
            };
            let rows = ["fog", "tide", "rope", "bell"]
                .map(|slug| row(slug, &format!("What the harbour knows of {slug}")));
            match path {
                "" => Some(rows.concat() + "<a href='page/2/'>Older posts</a>"),
                "page/2/" => Some(row("oar", "Oars") + "<a href='../3/'>Older posts</a>"),
                _ => (path == "page/3/").then(|| last.to_owned()),
            }
        })
    };
    let whole = open(&archive(
        "<div class=post><a href='/posts/keel/'>Keels</a></div>",
    ));
    assert_eq!((whole.chapters().len(), warnings(&whole)), (6, vec![]));
    let cut = open(&archive("<div id=app></div>"));
    assert_eq!(
        (cut.chapters().len(), warnings(&cut)),
        (5, vec![ErrorKind::Incomplete])
    );
    let late = open(&site(|path, _| {
        path.is_empty().then(|| list(101..=110, ""))
    }));
    assert_eq!(warnings(&late), [ErrorKind::Doubt]);
}

#[test]
fn pages_that_the_list_leaves_out_become_chapters_in_their_places() {
    let site = site(|path, _| {
        let page = |name: &str, more: &str| {
            format!(
                "<link rel=up href=./><title>{name}</title>{}{more}",
                prose(name)
            )
        };
        match path {
            "" => Some(
                "<title>Manual</title><noscript><iframe src=toc.html></iframe></noscript>".into(),
            ),
            "toc.html" => Some(list(1..=3, "")),
            "1.html" => Some(page(
                "One",
                "<ul class=menu><li><a href=knots.html>Knots</a><li><a href=oars.html>Oars</a></ul>",
            )),
            "knots.html" => Some(page(
                "Knots",
                "<ul class=mini-toc><li><a href=bowline.html>Bowline</a></ul>",
            )),
            "2.html" => Some(page("Two", "<a href=sails.html rel=next>Sails</a>")),
            "bowline.html" | "oars.html" | "sails.html" => Some(page(path, "")),
            _ => None,
        }
    });
    let expected = [
        "Chapter 1",
        "Knots",
        "Bowline",
        "Oars",
        "Chapter 2",
        "Sails",
        "Chapter 3",
    ];
    assert_eq!(
        titles(&mut open(&site)),
        expected.map(|title| Ok(title.to_owned()))
    );
    assert_eq!(
        site.take_paths().len(),
        expected.len() + ["robots.txt", "front page", "frame"].len()
    );

    let directory = tempfile::tempdir().unwrap();
    open(&site).save(directory.path(), |_| {}).unwrap();
    std::fs::remove_file(directory.path().join("0004.txt")).unwrap();
    let summary = open(&site).save(directory.path(), |_| {}).unwrap();
    let feed = feedpull::parse(std::fs::read(directory.path().join("feed.xml")).unwrap()).unwrap();
    assert_eq!((summary.saved, summary.kept), (1, 6));
    assert_eq!(common::titles(&feed), expected);
}

#[test]
fn an_item_keeps_its_formatting_its_date_and_its_author() {
    let parts = [
        "<p>It was <em>very</em> late.</p>",
        "<h2>Tides</h2>",
        "<hr>",
        "<aside>A note on fog.</aside>",
        "<dl><dt>Bight</dt><dd>A loop.</dd></dl>",
        "<pre><code>if fog:\n    wait()</code></pre>",
        "<table><tbody><tr><td>a</td><td>b</td></tr></tbody></table>",
        "<ruby>霧<rp>(</rp><rt>きり</rt><rp>)</rp></ruby>",
    ];
    let item = first_item(format!(
        "<meta name=author content='Harbour Office'><nav><a href=/>Home</a></nav><article><time datetime=2024-03-04></time>{}{}\
         <img data-src=map.png src=blank.gif><script>steal()</script></article><div id=comments><p>Thanks!</p></div>",
        prose("Fog"),
        parts.concat()
    ));
    let html = item.content.as_deref().unwrap();
    parts
        .iter()
        .chain(&["/book/map.png\">"])
        .for_each(|part| assert!(html.contains(part), "{part} in {html}"));
    ["steal", "Thanks", "Home"]
        .iter()
        .for_each(|part| assert!(!html.contains(part), "{part} in {html}"));
    assert_eq!(item.published.unwrap().to_string(), "2024-03-04T00:00:00Z");
    assert_eq!(item.authors[0].name.as_deref(), Some("Harbour Office"));
}

#[test]
fn a_selector_chooses_the_text_and_headers_go_with_each_request() {
    let site = site(|path, _| {
        path.ends_with(".html")
            .then(|| format!("{}<div class=verse>Only {path}.</div>", prose("Other")))
    });
    let mut book = open_with(&site, |settings| {
        settings.text_selector = Some(".verse".into());
        settings.headers.push(("X-Reader".into(), "one".into()));
    });
    assert_eq!(
        book.items().next().unwrap().unwrap().text().unwrap(),
        "Only 1.html."
    );
    assert!(
        site.take_heads()
            .iter()
            .all(|head| head.contains("x-reader: one"))
    );
}

#[test]
fn the_text_is_all_that_a_reader_sees_and_no_more() {
    let lines = |html: &str| main_text(&Page::new(html, "https://example.org/").unwrap()).unwrap();
    let speeches: String = (0..30)
        .map(|n| format!("<a name=s{n}><b>Keeper</b></a><blockquote><a name={n}>Who rings {n}?</a></blockquote>"))
        .collect();
    let play = lines(&format!(
        "<table><tr><td>The Harbour Keeper, a play in four long scenes<tr><td><a href=/>Home</a> | Scene 1</table>{speeches}"
    ));
    assert_eq!(
        play.iter()
            .filter(|line| line.starts_with("Who rings") || *line == "Keeper")
            .count(),
        60
    );
    assert_eq!(
        lines(
            "<div class=nav><a href=/>Home</a></div><div><p>Fog.</p></div><footer>All rights are reserved.</footer>"
        ),
        ["Fog."]
    );

    let style = "<style>/* a */ p.x9, #y { display : none !important } @media print { .z { display: none } } body { display: none }</style>";
    let hidden = "<p class=x9>No.</p><p id=y>No.</p><p hidden>No.</p><p style='visibility:hidden'>No.</p><p class=z>Yes.</p>\
         <div role=tabpanel hidden>In a tab.</div>";
    let page = lines(&format!(
        "{style}{}{hidden}<p><a href=1.html>Previous</a> | <a href=3.html>Next</a></p>",
        prose("Fog")
    ));
    assert_eq!(page[12..], ["Yes.", "In a tab."]);
}

#[test]
fn pages_of_a_manual_may_repeat_a_text_or_be_only_a_heading() {
    let site = site(|path, _| {
        let (title, previous, next, text) = match path {
            "1.html" => ("Chapter 1", "./", "a.html", String::new()),
            "a.html" => ("Options", "1.html", "2.html", prose("Options")),
            "2.html" => ("Chapter 2", "a.html", "b.html", prose("Options")),
            "b.html" => ("Options", "2.html", "3.html", prose("Options")),
            _ => return None,
        };
        let links = format!(
            "<link rel=up href=./><link rel=prev href={previous}><link rel=next href={next}>"
        );
        Some(format!(
            "{links}<title>{title}</title><h1>{title}</h1>{text}"
        ))
    });
    let expected = ["Chapter 1", "Options", "Chapter 2", "Options", "Chapter 3"];
    assert_eq!(
        titles(&mut open(&site)),
        expected.map(|title| Ok(title.to_owned()))
    );
}

#[test]
fn a_date_is_read_from_a_line_under_the_title_and_not_from_the_text() {
    for (line, expected) in [
        (
            "Posted on March 3, 2025 · 4 min",
            Some("2025-03-03T00:00:00Z"),
        ),
        ("Last updated: <b>March 3, 2025</b>", None),
        ("The storm of March 3, 2025 took the old pier away.", None),
    ] {
        let item = first_item(format!("<h1>Chapter 1</h1><p>{line}</p>{}", prose("Fog")));
        assert_eq!(
            item.published.map(|date| date.to_string()).as_deref(),
            expected,
            "{line}"
        );
    }
}

#[test]
fn a_manual_may_be_about_users_and_signing_in() {
    let names = ["user/install", "user/commands", "api", "faq"];
    let site = site(move |path, _| match path.strip_suffix(".html") {
        None => {
            let rows =
                names.map(|name| format!("<li class=toctree-l1><a href={name}.html>{name}</a>"));
            path.is_empty().then(|| {
                format!(
                    "<div class=toctree-wrapper><ul>{}</ul></div>",
                    rows.concat()
                )
            })
        }
        Some("user/commands") => Some(
            "<main><h1>user/commands</h1><ul><li>login<li>owner<li>pack<li>yank</ul></main>".into(),
        ),
        Some(name) => Some(chapter(name).replace("Chapter ", "")),
    });
    assert_eq!(
        titles(&mut open(&site)),
        names.map(|name| Ok(name.to_owned()))
    );
}
