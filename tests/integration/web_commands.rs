//! The program's output for conditional requests, API errors, subscription lists and galleries.

#![cfg(feature = "cli")]

use crate::common;

use common::program::{lines, run};
use common::server::Server;

fn start_server() -> Server {
    Server::start(|exchange| match &*exchange.path {
        "/unmodified" => exchange.reply(304, &[], ""),
        "/error" => exchange.reply(401, &[], "<error code='100' description='Wrong API key'/>"),
        _ => exchange.reply(200, &[], common::rss("<item><title>a</title></item>")),
    })
}

#[test]
fn unmodified_feed_succeeds_without_records() {
    let server = start_server();
    let unmodified_url = server.url("/unmodified");
    let arguments = ["parse", "-H", "If-None-Match: \"a\"", &unmodified_url];
    let (status, stdout, _) = run(&arguments, b"");
    assert_eq!((status, stdout.as_str()), (0, ""));
    let (status, stdout, _) = run(&[&arguments[..], &[&server.url("/")]].concat(), b"");
    assert_eq!(status, 0);
    assert!(lines(&stdout).iter().any(|line| line["type"] == "item"));
}

#[test]
fn http_error_shows_the_reason_in_its_document() {
    let (status, _, stderr) = run(&["parse", &start_server().url("/error")], b"");
    assert_eq!(status, 1);
    assert!(stderr.contains("Wrong API key"), "{stderr}");
}

#[test]
fn comment_outline_is_not_fetched() {
    let server = start_server();
    let url = server.url("");
    let opml = format!(
        "<opml><body><outline isComment='true' xmlUrl='{url}/old'/><outline xmlUrl='{url}/new'/></body></opml>"
    );
    assert_eq!(run(&["parse", "--inputs-from", "-"], opml.as_bytes()).0, 0);
    assert_eq!(server.take_paths(), ["/new"]);
}

#[test]
fn render_shows_every_media_picture() {
    let feed = "<rss xmlns:media='http://search.yahoo.com/mrss/'><item>
        <media:content url='https://example.org/a.jpg'/><media:content url='https://example.org/b.jpg'/>
        </item></rss>";
    let (_, page, _) = run(&["render", "-"], feed.as_bytes());
    let page = dom_query::Document::from(page);
    assert_eq!(page.select("article img").length(), 2);
}
