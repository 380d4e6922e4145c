//! Chapter lists, and whole scrapes of a site on loopback.

#![cfg(feature = "cli")]

use crate::common;

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use common::server::Server;
use feedpull::discover::Page;
use feedpull::scrape::{Book, ErrorKind, Settings, chapters};

fn titles(html: &str) -> Result<Vec<String>, ErrorKind> {
    let found = chapters(&Page::new(html, "https://example.org/book/").unwrap(), None);
    found
        .map(|found| found.into_iter().map(|chapter| chapter.title).collect())
        .map_err(|error| error.kind())
}

fn list(numbers: impl Iterator<Item = usize>) -> String {
    numbers
        .map(|n| format!("<li><a href='{n}.html'>Chapter {n}</a>"))
        .collect()
}

#[test]
fn chapters_come_in_reading_order_without_a_latest_block() {
    let expected: Vec<_> = (1..=40).map(|n| format!("Chapter {n}")).collect();
    for html in [
        list((1..=40).rev()),
        list((1..=40).chain((35..=40).rev())),
        list((35..=40).chain(1..=40)),
        list((95..=99).rev().chain(1..=40)),
    ] {
        assert_eq!(titles(&format!("<ul>{html}</ul>")), Ok(expected.clone()));
    }
    assert_eq!(
        titles(&common::generate::page(10_000)).unwrap().len(),
        10_000
    );
}

#[test]
fn a_menu_is_not_a_chapter_list() {
    let menu: String = ["About", "News", "Shop", "Forum", "Ranking", "Fantasy"]
        .map(|name| format!("<li><a href='/{name}/'>{name}</a>"))
        .concat();
    for html in [
        format!("<ul>{menu}</ul><div id=app></div><script src=app.js></script>"),
        format!("<nav>{menu}</nav>"),
        String::new(),
    ] {
        assert_eq!(titles(&html), Err(ErrorKind::NoChapters));
    }
    assert_eq!(titles(&"<div>".repeat(100_000)), Err(ErrorKind::Page));
}

#[test]
fn a_list_wins_over_larger_neighbours() {
    let links = |count: usize, link: fn(usize) -> String| (1..=count).map(link).collect::<String>();
    let others_latest = links(20, |n| {
        format!(
            "<div><a href='/other-{}/{n}.html'>Chapter {}</a></div>",
            "x".repeat(n),
            100 + n
        )
    });
    assert_eq!(
        titles(&format!("<ul>{}</ul>{others_latest}", list(1..=8)))
            .unwrap()
            .len(),
        8
    );
    let menu = links(45, |n| {
        format!(
            "<li><a href='/column{n}/list.htm'>{}</a>",
            char::from_u32(0x4E00 + n as u32).unwrap()
        )
    });
    let notices = links(14, |n| {
        format!("<tr><td><a href='/2024/0612/{n}/page.htm'>Notice of the {n}th public lecture</a>")
    });
    assert_eq!(
        titles(&format!(
            "<div><ul>{menu}</ul></div><table>{notices}</table>"
        ))
        .unwrap()
        .len(),
        14
    );
    let words = ["Scanning", "Parsing", "Scopes", "Classes", "Closures"];
    let book = words
        .map(|word| format!("<li><a href='/{word}.html'>{word}</a>"))
        .concat();
    assert_eq!(
        titles(&format!(
            "<ul><li><a href='/news.html'>News</a></ul><h2>Contents</h2><ul>{book}</ul>"
        ))
        .unwrap(),
        words
    );
}

#[test]
fn recommended_books_are_not_chapters() {
    let books: String = ('a'..='z')
        .zip(900..)
        .map(|(letter, n)| format!("<a href='/book/{n}/'>A book to read, called {letter}</a>"))
        .collect();
    assert!(
        chapters(
            &Page::new(books, "https://example.org/book/12/").unwrap(),
            None
        )
        .is_err()
    );
}

#[test]
fn titles_leave_out_dates_and_counts() {
    let rows = [
        "<span>Fog signals</span> <time>3 March</time>",
        "<span class=date>03-04</span> Spring tides <small>1.2k views</small>",
        "<h3>Mooring fees</h3><p>What the harbour asks, and why.</p>",
        "Winter lay-up (2024-03-06)",
        "<b>1984</b> in the harbour <i>2 days ago</i>",
    ];
    let rows = rows
        .iter()
        .zip(1..)
        .map(|(row, n)| format!("<li><a href='{n}.html'>{row}</a>"))
        .collect::<String>();
    let expected = [
        "Fog signals",
        "Spring tides",
        "Mooring fees",
        "Winter lay-up",
        "1984 in the harbour",
    ];
    assert_eq!(titles(&format!("<ul>{rows}</ul>")).unwrap(), expected);
}

#[test]
fn a_menu_of_chapter_ids_is_a_list_and_a_menu_of_pages_is_not() {
    let page = "<select name=chapter><option value=7 selected>1. Fog<option value=9>2. Tide<option value=12>3. Rope</select>";
    let found = chapters(
        &Page::new(page, "https://example.org/works/7/chapters/7").unwrap(),
        None,
    )
    .unwrap();
    assert_eq!(
        (found.len(), &*found[2].url),
        (3, "https://example.org/works/7/chapters/12")
    );
    let pages: String = (0..40)
        .map(|n| {
            format!(
                "<option value='/book/p{n}.html'>第{}-{}章",
                n * 20 + 1,
                n * 20 + 20
            )
        })
        .collect();
    assert_eq!(
        titles(&format!("<ul>{}</ul><select>{pages}</select>", list(1..=5)))
            .unwrap()
            .len(),
        5
    );
}

#[test]
fn a_lone_latest_chapter_or_a_frame_is_not_a_list() {
    assert_eq!(
        titles(&format!("<ul class=chapters>{}</ul>", list(412..=412))),
        Err(ErrorKind::NoChapters)
    );
    assert_eq!(
        titles(&format!(
            "<iframe src=toc.html></iframe><ul>{}</ul>",
            list(1..=3)
        )),
        Err(ErrorKind::NoChapters)
    );
}

/// At stage 0 chapter 3 fails and chapter 4 hangs. At stage 1 only chapter 3 fails. Stage 2 adds a chapter.
fn novel(stage: Arc<AtomicUsize>) -> Server {
    let busy = AtomicUsize::new(0);
    Server::start(move |exchange| {
        let stage = stage.load(Ordering::SeqCst);
        let entry = |n: usize| format!("<dd><a href='{n}.html'>第{n}章 ../港口</a></dd>");
        let contents = |entries: String, next: &str| {
            format!("<title>渡轮</title><a href='/'>首页</a><dl>{entries}</dl>{next}")
        };
        let text = |name: &str, next: &str| {
            format!(
                "<div class=nav><a href='/'>首页</a></div><div id=content>{name}开始。{0}<br><br>{name}结束。{0}<br><a href='./'>目录</a> | <a href='{next}'>下一页</a></div>",
                "大雾笼罩着码头，渡轮还没有来。".repeat(12)
            )
        };
        let html = match &*exchange.path {
            "/robots.txt" => return exchange.reply(200, &[], "User-agent: *\nDisallow: /private/"),
            "/book/" | "/other/" | "/private/" => contents(
                (1..=3).map(entry).collect(),
                "<a href='index_2.html'>下一页</a>",
            ),
            "/book/index_2.html" | "/other/index_2.html" => contents(
                (4..=4 + stage / 2).map(entry).collect(),
                "<a href='./'>上一页</a>",
            ),
            "/book/1.html" => text("一", "1_2.html"),
            "/book/1_2.html" => text("一续", "2.html"),
            "/book/2.html" if busy.fetch_add(1, Ordering::SeqCst) == 0 => {
                return exchange.reply(429, &["Retry-After: 1"], "");
            }
            "/book/3.html" if stage < 2 => return exchange.reply(500, &[], ""),
            "/book/4.html" if stage == 0 => return std::thread::sleep(Duration::from_secs(20)),
            "/other/1.html" => {
                return exchange.redirect(
                    302,
                    &format!("http://localhost:{}/book/1.html", exchange.port),
                );
            }
            path => text(path, "./"),
        };
        exchange.reply(
            200,
            &[],
            encoding_rs::GBK
                .encode(&format!("<html><meta charset=gbk>{html}"))
                .0,
        );
    })
}

fn scrape(url: &str, directory: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_feedpull"));
    command
        .args(["scrape", url, "--delay", "0", "--out"])
        .arg(directory);
    command
}

fn files(directory: &Path) -> Vec<String> {
    let mut names: Vec<_> = std::fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_killed_run_and_a_failed_chapter_are_resumed() {
    let stage = Arc::new(AtomicUsize::new(0));
    let (site, directory) = (novel(Arc::clone(&stage)), tempfile::tempdir().unwrap());
    let (url, directory) = (site.url("/book/"), directory.path());
    let chapter_requests = || {
        site.take_paths()
            .into_iter()
            .filter(|path| path.ends_with(".html") && !path.contains("index"))
            .collect::<Vec<_>>()
    };

    let mut child = scrape(&url, directory)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !chapter_requests().contains(&"/book/4.html".to_owned()) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(
        files(directory),
        ["0001.txt", "0002.txt", "book.json", "formatted"]
    );

    stage.store(1, Ordering::SeqCst);
    let output = scrape(&url, directory).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && errors.contains("第3章") && errors.contains("500"),
        "{errors}"
    );
    assert_eq!(chapter_requests(), ["/book/3.html", "/book/4.html"]);
    assert_eq!(
        feedpull::parse(std::fs::read(directory.join("feed.xml")).unwrap())
            .unwrap()
            .items
            .len(),
        3
    );

    stage.store(2, Ordering::SeqCst);
    assert!(scrape(&url, directory).output().unwrap().status.success());
    assert_eq!(chapter_requests(), ["/book/3.html", "/book/5.html"]);
    let text = std::fs::read_to_string(directory.join("0001.txt")).unwrap();
    let starts: Vec<_> = text
        .split("\n\n")
        .map(|paragraph| paragraph.split('。').next().unwrap())
        .collect();
    assert_eq!(
        starts,
        ["第1章 ../港口", "一开始", "一结束", "一续开始", "一续结束"]
    );
    let feed = feedpull::parse(std::fs::read(directory.join("feed.xml")).unwrap()).unwrap();
    assert_eq!(
        common::titles(&feed),
        (1..=5)
            .map(|n| format!("第{n}章 ../港口"))
            .collect::<Vec<_>>()
    );
    assert_eq!(
        (
            feed.channel.title.as_deref(),
            feed.items[0]
                .content
                .as_ref()
                .unwrap()
                .matches("开始")
                .count()
        ),
        (Some("渡轮"), 2)
    );

    let before = std::fs::read(directory.join("book.json")).unwrap();
    let output = scrape(&site.url("/other/"), directory).output().unwrap();
    assert!(
        !output.status.success()
            && String::from_utf8(output.stderr)
                .unwrap()
                .contains("another book")
    );
    assert_eq!(std::fs::read(directory.join("book.json")).unwrap(), before);
}

fn quick() -> Settings {
    let mut settings = Settings::default();
    settings.pause = Duration::ZERO;
    settings
}

#[test]
fn it_obeys_robots_txt_and_stays_on_the_site() {
    let site = novel(Arc::new(AtomicUsize::new(1)));
    assert!(
        Book::open(&site.url("/private/"), quick())
            .unwrap_err()
            .to_string()
            .contains("robots.txt")
    );
    assert_eq!(site.take_paths(), ["/robots.txt"]);
    let results: Vec<_> = Book::open(&site.url("/other/"), quick())
        .unwrap()
        .items()
        .collect();
    assert!(
        results[0]
            .as_ref()
            .unwrap_err()
            .to_string()
            .contains("another site")
            && results[1..].iter().all(Result::is_ok)
    );
    assert!(!site.take_paths().contains(&"/book/1.html".to_owned()));
}

/// `testdata/book-v1` is a directory in the first layout, which every later release must open.
#[test]
fn a_version_1_directory_is_resumed_with_the_chapter_that_the_site_dropped() {
    let (site, directory) = (
        novel(Arc::new(AtomicUsize::new(2))),
        tempfile::tempdir().unwrap(),
    );
    for name in files(&common::testdata("book-v1")) {
        let text = String::from_utf8(common::read(&format!("book-v1/{name}"))).unwrap();
        std::fs::write(
            directory.path().join(name),
            text.replace("https://example.org", &site.url("")),
        )
        .unwrap();
    }
    let summary = Book::open(&site.url("/book/"), quick())
        .unwrap()
        .save(directory.path(), |_| {})
        .unwrap();
    assert_eq!((summary.kept, summary.saved, summary.failed), (2, 4, 0));
    let feed = feedpull::parse(std::fs::read(directory.path().join("feed.xml")).unwrap()).unwrap();
    let contents: Vec<_> = feed
        .items
        .iter()
        .map(|item| item.content.as_deref().unwrap())
        .collect();
    assert_eq!(
        (contents.len(), &contents[..2]),
        (
            6,
            &[
                "<p>Saved &lt;long&gt; ago.</p>\n<p>And kept.</p>",
                "<p>Gone from the site.</p>"
            ][..]
        )
    );
}

#[test]
fn someone_elses_files_are_not_overwritten() {
    let (site, directory) = (
        novel(Arc::new(AtomicUsize::new(2))),
        tempfile::tempdir().unwrap(),
    );
    std::fs::write(directory.path().join("feed.xml"), "mine").unwrap();
    let error = Book::open(&site.url("/book/"), quick())
        .unwrap()
        .save(directory.path(), |_| {})
        .unwrap_err();
    assert_eq!(
        (error.kind(), files(directory.path())),
        (ErrorKind::Folder, vec!["feed.xml".to_owned()])
    );
}
