//! A scrape finds the pages that the contents page omits, or reports that some are missing.

#![cfg(feature = "cli")]

use crate::common;

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use common::server::Server;
use feedpull::scrape::{Book, ErrorKind, Settings};
use serde_json::{Value, json};

/// Serves the HTML that `get_page` returns for each path, and status 404 for `None`.
fn serve_pages(get_page: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Server {
    Server::start(move |exchange| match get_page(&exchange.path) {
        Some(html) => exchange.reply(200, &[], html),
        None => exchange.reply(404, &[], ""),
    })
}

fn build_page(title: &str, links: &str) -> String {
    let paragraphs =
        format!("<p>In {title}, the fog lay on the water, and the ferry waited for the bell.</p>")
            .repeat(6);
    format!("<title>{title}</title><article><h1>{title}</h1>{paragraphs}</article>{links}")
}

fn build_list(numbers: impl IntoIterator<Item = usize>) -> String {
    let rows: String = numbers
        .into_iter()
        .map(|number| format!("<li><a href=/book/{number}.html>Chapter {number}</a>"))
        .collect();
    format!("<ul class=toc>{rows}</ul>")
}

fn parse_number(path: &str) -> Option<usize> {
    path.trim_matches(|c: char| !c.is_ascii_digit())
        .parse()
        .ok()
}

/// Serves chapters 1 to `count` except `missing`, each with links built from `templates` for previous and next.
fn serve_serial(
    listed: Vec<usize>,
    count: usize,
    missing: &'static [usize],
    templates: [&'static str; 2],
) -> Server {
    serve_pages(move |path| {
        if path == "/book/" {
            return Some(build_list(listed.clone()));
        }
        let number = parse_number(path)
            .filter(|number| (1..=count).contains(number) && !missing.contains(number))?;
        let links: String = [number - 1, number + 1]
            .into_iter()
            .zip(templates)
            .filter(|(target, _)| (1..=count).contains(target))
            .map(|(target, template)| template.replace("{}", &format!("{target}.html")))
            .collect();
        Some(build_page(&format!("Chapter {number}"), &links))
    })
}

const RELATIONS: [&str; 2] = ["<link rel=prev href={}>", "<link rel=next href={}>"];

fn open_book(site: &Server, path: &str) -> Book {
    let mut settings = Settings::default();
    settings.pause = Duration::ZERO;
    Book::open(&site.url(path), settings).unwrap()
}

fn fetch_titles(book: &mut Book) -> Vec<String> {
    book.items()
        .map(|item| item.unwrap().title.unwrap())
        .collect()
}

fn format_titles(numbers: impl IntoIterator<Item = usize>) -> Vec<String> {
    numbers
        .into_iter()
        .map(|number| format!("Chapter {number}"))
        .collect()
}

fn get_warning_kinds(book: &Book) -> Vec<ErrorKind> {
    book.warnings()
        .iter()
        .map(|warning| warning.kind())
        .collect()
}

fn run_scrape(url: &str, output_directory: &Path) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_feedpull"));
    command
        .args(["scrape", url, "--delay", "0", "--out"])
        .arg(output_directory);
    command.output().unwrap().status.code()
}

fn read_file(directory: &Path, name: &str) -> String {
    std::fs::read_to_string(directory.join(name)).unwrap()
}

/// Returns the first line of each text file, in the order of the file names.
fn read_file_titles(directory: &Path) -> Vec<String> {
    let mut paths: Vec<_> = std::fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    paths
        .iter()
        .map(|path| {
            std::fs::read_to_string(path)
                .unwrap()
                .lines()
                .next()
                .unwrap()
                .to_owned()
        })
        .collect()
}

fn read_feed_titles(directory: &Path) -> Vec<String> {
    let feed = feedpull::parse(read_file(directory, "feed.xml")).unwrap();
    feed.items
        .into_iter()
        .map(|item| item.title.unwrap())
        .collect()
}

#[test]
fn each_book_case_is_saved_completely() {
    for line in read_file(&common::testdata("books"), "cases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let root = common::testdata("books").join(case["directory"].as_str().unwrap());
        let site = serve_pages(move |path| {
            let index = if path.ends_with('/') {
                "index.html"
            } else {
                ""
            };
            std::fs::read_to_string(root.join(format!("{}{index}", &path[1..]))).ok()
        });
        let output = tempfile::tempdir().unwrap();
        let status = run_scrape(&site.url(case["start"].as_str().unwrap()), output.path());
        assert_eq!(
            json!([status, read_file_titles(output.path()).len()]),
            json!([0, case["count"]]),
            "{line}"
        );
        for (rule, is_expected) in [("contains", true), ("lacks", false)] {
            for (name, texts) in case[rule].as_object().into_iter().flatten() {
                for text in texts.as_array().unwrap() {
                    assert_eq!(
                        read_file(output.path(), name).contains(text.as_str().unwrap()),
                        is_expected,
                        "{text}"
                    );
                }
            }
        }
    }
}

#[test]
fn any_subset_of_a_linked_book_is_completed_in_order() {
    let templates = [
        RELATIONS,
        ["<a href={}>上一章</a>", "<a href={}>下一章</a>"],
        [
            "<a href={}><img alt=previous></a>",
            "<a href={}><img alt=next></a>",
        ],
        [
            "<a class=nav-prev href={}>Edellinen</a>",
            "<a class=nav-next href={}>Seuraava</a>",
        ],
        ["<a href={}>← Vorheriges</a>", "<a href={}>Folgendes →</a>"],
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for templates in templates.repeat(3) {
        let mut listed = random.choose_multiple(1..=12, 3);
        listed.sort_unstable();
        let site = serve_serial(listed.clone(), 12, &[], templates);
        let mut book = open_book(&site, "/book/");
        assert_eq!(
            fetch_titles(&mut book),
            format_titles(1..=12),
            "{listed:?} {templates:?}"
        );
        assert_eq!(get_warning_kinds(&book), []);
        assert_eq!(
            site.take_paths().len(),
            ["robots.txt", "contents"].len() + 12
        );
    }
}

#[test]
fn files_are_numbered_in_reading_order_and_a_second_run_fetches_no_chapter() {
    let site = serve_serial(vec![3, 4, 7], 9, &[], RELATIONS);
    let output = tempfile::tempdir().unwrap();
    for expected_request_count in [11, 2] {
        assert_eq!(run_scrape(&site.url("/book/"), output.path()), Some(0));
        assert_eq!(read_file_titles(output.path()), format_titles(1..=9));
        assert_eq!(read_feed_titles(output.path()), format_titles(1..=9));
        assert_eq!(site.take_paths().len(), expected_request_count);
    }
}

#[test]
fn next_links_correct_a_misordered_list() {
    let site = serve_serial(vec![1, 2, 5, 3, 4, 6], 6, &[], RELATIONS);
    let output = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        assert_eq!(run_scrape(&site.url("/book/"), output.path()), Some(0));
        assert_eq!(read_feed_titles(output.path()), format_titles(1..=6));
    }
}

#[test]
fn a_page_without_a_list_starts_a_sequence() {
    let site = serve_serial(Vec::new(), 5, &[], RELATIONS);
    assert_eq!(
        fetch_titles(&mut open_book(&site, "/book/2.html")),
        format_titles(1..=5)
    );
}

#[test]
fn one_dead_link_is_a_warning_and_more_evidence_is_a_failure_in_every_run() {
    let next_only = ["", RELATIONS[1]];
    for (listed, missing, templates, expected_status) in [
        (vec![1, 2, 4, 5, 6], &[3][..], next_only, 0),
        (vec![1, 2, 4, 5, 6], &[3], RELATIONS, 1),
        (vec![1, 3, 5, 6], &[2, 4], next_only, 1),
        (vec![2, 3, 4, 5], &[1, 6], RELATIONS, 0),
    ] {
        let site = serve_serial(listed.clone(), 6, missing, templates);
        let output = tempfile::tempdir().unwrap();
        for _ in 0..2 {
            assert_eq!(
                run_scrape(&site.url("/book/"), output.path()),
                Some(expected_status),
                "{listed:?}"
            );
            assert_eq!(
                read_file_titles(output.path()),
                format_titles(listed.clone())
            );
        }
    }
}

#[test]
fn a_gap_in_the_numbers_is_incomplete_unless_links_fill_it() {
    for (templates, expected) in [(["", ""], vec![ErrorKind::Incomplete]), (RELATIONS, vec![])] {
        let site = serve_serial(vec![1, 2, 19, 20], 20, &[], templates);
        let mut book = open_book(&site, "/book/");
        fetch_titles(&mut book);
        assert_eq!(get_warning_kinds(&book), expected);
    }
}

#[test]
fn a_link_out_of_the_contents_directory_is_reported_and_not_followed() {
    let site = serve_pages(|path| match path {
        "/book/" => Some(build_list(1..=3)),
        "/book/3.html" => Some(build_page(
            "Chapter 3",
            "<a rel=next href=/other/1.html>Another book</a>",
        )),
        _ => Some(build_page(&format!("Chapter {}", parse_number(path)?), "")),
    });
    let mut book = open_book(&site, "/book/");
    assert_eq!(fetch_titles(&mut book), format_titles(1..=3));
    assert_eq!(get_warning_kinds(&book), [ErrorKind::Doubt]);
    assert!(!site.take_paths().contains(&"/other/1.html".to_owned()));
}

fn build_post_list(numbers: impl Iterator<Item = usize>) -> String {
    numbers
        .map(|number| {
            format!("<article><h2><a href=/posts/note-{number}/>Note {number}</a></h2></article>")
        })
        .collect()
}

fn get_post_numbers(book: &Book) -> Vec<usize> {
    book.chapters()
        .iter()
        .map(|chapter| parse_number(&chapter.title).unwrap())
        .collect()
}

#[test]
fn a_blog_is_completed_newest_first_and_a_tag_is_not() {
    let site = serve_pages(|path| match path {
        "/" => Some(format!(
            "<title>Posts | Harbour log</title>{}",
            build_post_list((7..=9).rev())
        )),
        "/tags/fog/" => Some(build_post_list([8, 5, 2].into_iter())),
        _ => {
            let number = parse_number(path).filter(|number| (1..=9).contains(number))?;
            let links = [("prev", number - 1), ("next", number + 1)]
                .into_iter()
                .filter(|(_, target)| (1..=9).contains(target))
                .map(|(relation, target)| {
                    format!("<a rel={relation} href=/posts/note-{target}/>Note {target}</a>")
                });
            Some(build_page(
                &format!("Note {number}"),
                &links.collect::<String>(),
            ))
        }
    });
    for (path, expected) in [
        ("/", (1..=9).rev().collect()),
        ("/tags/fog/", vec![8, 5, 2]),
    ] {
        let mut book = open_book(&site, path);
        fetch_titles(&mut book);
        assert_eq!(get_post_numbers(&book), expected);
    }
    assert_eq!(
        open_book(&site, "/").channel().title.as_deref(),
        Some("Harbour log")
    );
}

#[test]
fn a_pager_is_followed_from_any_page_across_its_ellipsis() {
    let site = serve_pages(|path| {
        let page_number = if path == "/" { 1 } else { parse_number(path)? };
        let pager = "<a href=/>1</a> <a href=/page/2/>2</a> <a href=/page/3/>3</a> … <a href=/page/6/>6</a>";
        Some(build_post_list(page_number * 3 - 2..=page_number * 3) + pager)
    });
    for path in ["/", "/page/3/"] {
        let book = open_book(&site, path);
        assert_eq!(
            get_post_numbers(&book),
            (1..=18).collect::<Vec<_>>(),
            "{path}"
        );
        assert_eq!(get_warning_kinds(&book), []);
    }
}

#[test]
fn a_pager_that_cannot_be_followed_makes_the_list_incomplete() {
    for pager in [
        "<nav class=pagination>Page 1 of 4 <button>Next</button></nav>",
        "<a href=/page/2/>2</a>",
        "<button class=load-more>Load more</button>",
    ] {
        let site = serve_pages(move |path| (path == "/").then(|| build_post_list(1..=3) + pager));
        assert_eq!(
            get_warning_kinds(&open_book(&site, "/")),
            [ErrorKind::Incomplete],
            "{pager}"
        );
    }
}

#[test]
fn a_front_page_without_a_pager_is_completed_from_its_archives() {
    let site = serve_pages(|path| match path {
        "/" => Some(
            build_post_list(1..=3)
                + "<aside><a href=/2024/>2024</a> <a href=/2023/>2023</a></aside>",
        ),
        "/2024/" => Some(build_post_list(1..=4)),
        "/2023/" => Some(build_post_list(5..=5)),
        _ => None,
    });
    assert_eq!(get_post_numbers(&open_book(&site, "/")), [1, 2, 3, 4, 5]);
}

#[test]
fn a_book_in_one_file_is_fetched_once_and_split() {
    let site = serve_pages(|path| {
        let links = (1..=3).map(|number| format!("<p><a href=#c{number}>Chapter {number}</a>"));
        let sections = (1..=3).map(|number| {
            let paragraphs =
                format!("<p>Mark{number}. The fog lay on the water, and the ferry waited.</p>")
                    .repeat(4);
            format!("<div><h2><a id=c{number}></a>Chapter {number}</h2>{paragraphs}</div>")
        });
        (path == "/book.html").then(|| links.chain(sections).collect())
    });
    let output = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        assert_eq!(run_scrape(&site.url("/book.html"), output.path()), Some(0));
        assert_eq!(site.take_paths(), ["/robots.txt", "/book.html"]);
        assert_eq!(read_file_titles(output.path()), format_titles(1..=3));
    }
    let text = read_file(output.path(), "0002.txt");
    let counts = ["Mark2", "Mark", "Chapter"].map(|word| text.matches(word).count());
    assert_eq!(counts, [4, 4, 1]);
}

#[test]
fn a_truncated_chapter_is_reported_and_fetched_again() {
    let is_truncating = Arc::new(AtomicBool::new(true));
    let server_flag = Arc::clone(&is_truncating);
    let site = Server::start(move |exchange| {
        let Some(number) = parse_number(&exchange.path) else {
            return exchange.reply(200, &[], build_list(1..=3));
        };
        let mut html = format!(
            "<html>{}</html>",
            build_page(&format!("Chapter {number}"), "")
        );
        if number == 2 && server_flag.load(Ordering::SeqCst) {
            html.truncate(html.len() / 2);
        }
        exchange.send(format!("HTTP/1.0 200 OK\r\n\r\n{html}"));
    });
    let output = tempfile::tempdir().unwrap();
    assert_eq!(run_scrape(&site.url("/book/"), output.path()), Some(1));
    is_truncating.store(false, Ordering::SeqCst);
    assert_eq!(run_scrape(&site.url("/book/"), output.path()), Some(0));
    assert_eq!(
        read_file(output.path(), "0002.txt")
            .matches("the bell")
            .count(),
        6
    );
}

/// `testdata/book-v2` has the listed chapters 1 and 4, and the unlisted 2 and 3, and was interrupted before 3 and 4 were saved.
#[test]
fn a_version_2_directory_keeps_its_numbers() {
    let site = serve_serial(vec![1, 4], 5, &[], RELATIONS);
    let output = tempfile::tempdir().unwrap();
    std::fs::create_dir(output.path().join("formatted")).unwrap();
    for name in [
        "book.json",
        "0001.txt",
        "0003.txt",
        "formatted/0001.json",
        "formatted/0003.json",
    ] {
        let text = read_file(&common::testdata("book-v2"), name);
        std::fs::write(
            output.path().join(name),
            text.replace("https://example.org", &site.url("")),
        )
        .unwrap();
    }
    assert_eq!(run_scrape(&site.url("/book/"), output.path()), Some(0));
    assert_eq!(
        read_file_titles(output.path()),
        format_titles([1, 4, 2, 3, 5])
    );
    assert_eq!(read_feed_titles(output.path()), format_titles(1..=5));
    assert_eq!(
        site.take_paths()[2..],
        ["/book/3.html", "/book/4.html", "/book/5.html"]
    );
    assert!(read_file(output.path(), "feed.xml").contains("Saved earlier"));
}

#[test]
fn a_pager_may_count_from_zero() {
    let site = serve_pages(|path| {
        let page_index = parse_number(path).unwrap_or(0);
        let pager = "<a href=?page=0>1</a> <a href=?page=1>2</a> <a href=?page=2>3</a>";
        Some(build_post_list(page_index * 3 + 1..=page_index * 3 + 3) + pager)
    });
    assert_eq!(
        get_post_numbers(&open_book(&site, "/")),
        (1..=9).collect::<Vec<_>>()
    );
}

#[test]
fn the_next_page_of_a_contents_page_may_be_an_unlisted_chapter() {
    let site = serve_pages(|path| {
        let number = parse_number(path).unwrap_or(0);
        let sidebar = build_list(if number == 0 { 2..=5 } else { 2..=6 });
        let next_link = format!(
            "<div class=pager><a href={}.html>Next page</a></div>",
            number + 1
        );
        let links = format!(
            "<aside>{sidebar}</aside>{}",
            if number < 6 { &next_link } else { "" }
        );
        Some(build_page(&format!("Chapter {number}"), &links))
    });
    let mut book = open_book(&site, "/book/");
    assert_eq!(fetch_titles(&mut book), format_titles(1..=6));
    assert_eq!(get_warning_kinds(&book), []);
}

#[test]
fn a_page_that_only_the_text_links_to_is_added_unless_next_links_bypass_it() {
    for (links, expected_numbers, expected_warnings) in [
        ("", vec![1, 2, 3, 9], vec![]),
        (
            "<link rel=next href=3.html>",
            vec![1, 2, 3],
            vec![ErrorKind::Doubt],
        ),
    ] {
        let site = serve_pages(move |path| match path {
            "/book/" => Some(build_list(1..=3)),
            _ => {
                let page = build_page(&format!("Chapter {}", parse_number(path)?), links);
                Some(page.replace(
                    "fog",
                    "<a href=9.html>fog</a> or <a href=dead.html>mist</a>",
                ))
            }
        });
        let mut book = open_book(&site, "/book/");
        let output = tempfile::tempdir().unwrap();
        book.save(output.path(), |_| {}).unwrap();
        assert_eq!(
            read_file_titles(output.path()),
            format_titles(expected_numbers)
        );
        assert_eq!(get_warning_kinds(&book), expected_warnings);
    }
}

#[test]
fn a_further_page_of_a_chapter_never_becomes_a_chapter() {
    let site = serve_pages(|path| match path {
        "/book/" => Some(build_list(1..=3)),
        "/book/1.html" => Some(build_page("Chapter 1", "<a href=1_2.html>Next</a>")),
        "/book/1_2.html" => Some(build_page("Chapter 1 (2)", "<a href=2.html>Next</a>")),
        "/book/2.html" => Some(build_page("Chapter 2", "<a href=1_2.html>Previous</a>")),
        _ => Some(build_page(&format!("Chapter {}", parse_number(path)?), "")),
    });
    let output = tempfile::tempdir().unwrap();
    let mut book = open_book(&site, "/book/");
    assert_eq!(fetch_titles(&mut book), format_titles(1..=3));
    book.save(output.path(), |_| {}).unwrap();
    assert_eq!(
        read_file(output.path(), "0001.txt")
            .matches("the bell")
            .count(),
        12
    );
    std::fs::remove_file(output.path().join("0002.txt")).unwrap();
    assert_eq!(run_scrape(&site.url("/book/"), output.path()), Some(0));
    assert_eq!(read_file_titles(output.path()), format_titles(1..=3));
}
