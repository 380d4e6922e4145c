//! Fetching, against a real HTTP server on loopback.

#![cfg(feature = "fetch")]

use crate::common;

use std::io::Write;
use std::time::Duration;

use common::server::Server;
use feedpull::discover::Evidence;
use feedpull::fetch::{Client, ErrorKind, Request};

const FEED: &str = "<rss><channel><title>Notes</title><item><link>one</link></item><item><title>Two</title></item></channel></rss>";
const TIMEOUT: Duration = Duration::from_millis(1000);

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn site() -> Server {
    Server::start(|exchange| {
        match &*exchange.path.clone() {
        "/" => exchange.reply(
            200,
            &[],
            "<html><link rel=alternate type=application/rss+xml href=/gone><a href=/old.rss>RSS</a>",
        ),
        "/old.rss" => exchange.redirect(301, "/newer"),
        "/newer" => exchange.redirect(302, "news/feed"),
        "/news/feed"
            if exchange.head.contains("if-none-match: \"v1\"") && exchange.head.contains("if-modified-since") =>
        {
            exchange.reply(304, &[], "")
        }
        "/news/feed" => exchange.reply(
            200,
            &["ETag: \"v1\"", "Last-Modified: Tue, 04 Jun 2024 08:30:00 GMT", "Content-Encoding: gzip"],
            gzip(FEED.as_bytes()),
        ),
        "/file.gz" | "/quiet/index.xml" => exchange.reply(200, &[], gzip(FEED.as_bytes())),
        "/cp1251" => exchange.reply(
            200,
            &["Content-Type: text/xml; charset=\"windows-1251\""],
            b"<?xml version='1.0'?><rss><title>\xcf\xee\xf0\xf2</title></rss>",
        ),
        "/mislabelled" => exchange.reply(
            200,
            &["Content-Type: text/html; charset=utf-8"],
            b"<link rel=feed title='\xcf\xee\xf0\xf2' href=/file.gz>",
        ),
        "/gate" if exchange.head.contains("cookie: own=1; seen=yes") => exchange.reply(200, &[], FEED),
        "/gate" => exchange.reply(
            302,
            &["Set-Cookie: seen=yes; HttpOnly", "Set-Cookie: far=1; Domain=example.org", "Location: /gate"],
            "",
        ),
        "/linked" => exchange.reply(
            200,
            &["Link: </a.css>; rel=preload", "Link: </file.gz>; rel=\"alternate\"; type=\"application/rss+xml\""],
            "<p>",
        ),
        "/packed" => exchange.reply(200, &["Content-Encoding: br"], "?"),
        "/loop" => exchange.redirect(302, "/pool"),
        "/pool" => exchange.redirect(302, "/loop"),
        "/file" => exchange.redirect(302, "file:///dev/null"),
        "/busy" => exchange.reply(429, &["Retry-After: 120"], ""),
        "/error" | "/quiet/" | "/quiet/rss.xml" => exchange.reply(200, &[], "<html><h1>Database error</h1></html>"),
        "/huge" => exchange.reply(200, &["Content-Encoding: gzip"], gzip("<p>".repeat(500_000).as_bytes())),
        "/silent" => std::thread::sleep(TIMEOUT * 3),
        "/hangs-up" => {}
        "/slow" => {
            exchange.begin(200, &[], FEED.len());
            for chunk in FEED.as_bytes().chunks(15) {
                exchange.send(chunk);
                std::thread::sleep(TIMEOUT / 5);
            }
        }
        path @ ("/stalls" | "/drops") => {
            exchange.begin(200, &[], FEED.len());
            exchange.send(&FEED[..75]);
            std::thread::sleep(if path == "/stalls" { TIMEOUT * 3 } else { Duration::ZERO });
        }
        "/drops-chunked" => {
            exchange.send(format!("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4b\r\n{}\r\n", &FEED[..75]))
        }
        _ => exchange.reply(404, &[], "no"),
    }
    })
}

fn request(site: &Server, path: &str) -> Request {
    Request::new(&site.url(path)).unwrap()
}

#[test]
fn a_page_leads_to_its_feed_and_items() {
    let site = site();
    let feed = Client::new()
        .feed(request(&site, "/"))
        .unwrap()
        .into_reader()
        .into_feed()
        .unwrap();
    assert_eq!(feed.items[0].link, Some(site.url("/news/one")));
}

#[test]
fn a_given_charset_beats_the_one_a_page_is_served_with() {
    let site = site();
    let found = Client::new()
        .page_charset("cp1251")
        .discover(request(&site, "/mislabelled"), &[""; 0])
        .unwrap();
    assert_eq!(found[0].title.as_deref(), Some("Порт"));
}

#[test]
fn only_the_permanent_part_of_a_move_is_reported_and_validators_give_304() {
    let site = site();
    let first = Client::new().feed(request(&site, "/old.rss")).unwrap();
    assert_eq!(
        (first.moved_to(), first.is_modified()),
        (Some(&*site.url("/newer")), true)
    );
    let again = request(&site, "/old.rss")
        .etag(first.etag().unwrap())
        .last_modified(first.last_modified().unwrap());
    let second = Client::new().feed(again).unwrap();
    assert_eq!(
        (second.is_modified(), second.etag()),
        (false, Some("\"v1\""))
    );
}

#[test]
fn gzip_files_the_http_charset_and_slow_downloads_are_read() {
    let site = site();
    for (path, title) in [
        ("/file.gz", "Notes"),
        ("/cp1251", "Порт"),
        ("/slow", "Notes"),
    ] {
        let feed = Client::new()
            .timeout(TIMEOUT)
            .feed(request(&site, path))
            .unwrap()
            .into_reader()
            .into_feed()
            .unwrap();
        assert_eq!(feed.channel.title.as_deref(), Some(title));
    }
}

#[test]
fn each_failure_names_its_cause() {
    let site = site();
    let fail = |path| {
        Client::new()
            .timeout(TIMEOUT)
            .max_page_bytes(100_000)
            .feed(request(&site, path))
            .unwrap_err()
    };
    for (path, kind, words) in [
        ("/loop", ErrorKind::Redirects, "redirect loop"),
        ("/file", ErrorKind::Url, "only http and https"),
        ("/gone", ErrorKind::Status(404), "404 Not Found"),
        ("/busy", ErrorKind::Status(429), "retry after 120 seconds"),
        ("/error", ErrorKind::NoFeed, "an HTML page"),
        ("/packed", ErrorKind::Network, "coding \"br\""),
        ("/huge", ErrorKind::TooLarge, "page limit"),
        ("/silent", ErrorKind::Timeout, "timed out"),
        ("/hangs-up", ErrorKind::Network, "connection"),
    ] {
        let error = fail(path);
        assert!(
            error.kind() == kind && error.to_string().contains(words),
            "{path}: {error:?}"
        );
    }
    assert_eq!(fail("/busy").retry_after(), Some(Duration::from_secs(120)));
}

#[test]
fn a_body_cut_short_is_an_error_after_its_whole_items() {
    let site = site();
    for (path, words) in [
        ("/stalls", "stalled"),
        ("/drops", "cut short"),
        ("/drops-chunked", "cut short"),
    ] {
        let error = Client::new()
            .timeout(TIMEOUT)
            .feed(request(&site, path))
            .unwrap()
            .into_reader()
            .into_feed()
            .unwrap_err();
        assert!(error.to_string().contains(words), "{path}: {error}");
        assert_eq!(error.into_partial().unwrap().items.len(), 1);
    }
}

#[test]
fn usual_addresses_are_tried_only_when_the_page_names_none() {
    let site = site();
    let discover = |path| {
        Client::new()
            .discover::<&str>(request(&site, path), &[])
            .unwrap()
            .into_iter()
            .map(|found| (found.url, found.source))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        discover("/"),
        [
            (site.url("/gone"), Evidence::Declared),
            (site.url("/old.rss"), Evidence::Url)
        ]
    );
    assert_eq!(site.take_paths(), ["/"]);
    assert_eq!(
        discover("/quiet/"),
        [(site.url("/quiet/index.xml"), Evidence::Guess)]
    );
    assert_eq!(
        discover("/file.gz"),
        [(site.url("/file.gz"), Evidence::Direct)]
    );
}

#[test]
fn a_callers_pattern_finds_more_links() {
    let page = feedpull::discover::Page::new(
        "<a href='/Syndicate.cgi'>Follow</a>",
        "https://example.org/",
    )
    .unwrap();
    assert_eq!(
        (
            feedpull::discover::feeds(&page).len(),
            feedpull::discover::feeds_matching(&page, &["syndicate"]).len()
        ),
        (0, 1)
    );
}

#[test]
fn cookies_last_through_redirects_and_link_headers_name_feeds() {
    let site = site();
    assert!(
        Client::new()
            .feed(request(&site, "/gate").header("Cookie", "own=1"))
            .is_ok()
    );
    assert!(!site.take_heads().concat().contains("far=1"));
    assert_eq!(
        Client::new()
            .get(request(&site, "/linked"))
            .unwrap()
            .headers("LINK")
            .count(),
        2
    );
    let feed = Client::new().feed(request(&site, "/linked")).unwrap();
    assert_eq!(
        (feed.url(), feed.found_on()),
        (&*site.url("/file.gz"), Some(&*site.url("/linked")))
    );
}

#[test]
fn a_poll_never_goes_on_to_another_feed() {
    let site = site();
    for poll in [
        request(&site, "/").known_feed(),
        request(&site, "/").etag("\"v0\""),
    ] {
        assert_eq!(
            (
                Client::new().feed(poll).unwrap_err().kind(),
                site.take_paths()
            ),
            (ErrorKind::NoFeed, vec!["/".into()])
        );
    }
}

fn read_body(client: &Client, request: Request) -> std::io::Result<String> {
    std::io::read_to_string(client.get(request).unwrap())
}

#[test]
fn cookies_respect_path_and_expiry() {
    let server = Server::start(|exchange| match &*exchange.path.clone() {
        "/a/start" => {
            let headers = [
                "Location: /a/logout",
                "Set-Cookie: expired=1; Expires=Thu, 01 Jan 1970 00:00:01 GMT",
                "Set-Cookie: negative=1; Max-Age=-1",
                "Set-Cookie: private=1; Path=/private",
                "Set-Cookie: root=1; Path=/; Max-Age=99999999999999999999",
                "Set-Cookie: deleted=1; Path=/",
                "Set-Cookie: directory=1",
            ];
            exchange.reply(302, &headers, "");
        }
        "/a/logout" => {
            let headers = ["Location: /ab", "Set-Cookie: deleted=; Path=/; Max-Age=0"];
            exchange.reply(302, &headers, "");
        }
        _ => exchange.reply(200, &[], FEED),
    });
    Client::new().feed(request(&server, "/a/start")).unwrap();
    let heads = server.take_heads();
    let cookies: Vec<_> = heads
        .iter()
        .map(|head| head.lines().find_map(|line| line.strip_prefix("cookie: ")))
        .collect();
    let expected = [None, Some("directory=1; root=1; deleted=1"), Some("root=1")];
    assert_eq!(cookies, expected);
}

#[test]
fn padding_after_gzip_is_ignored_and_other_data_is_an_error() {
    let member = gzip(b"ab");
    let cases: [(&[&[u8]], Option<&str>); 7] = [
        (&[&member, b"\n"], Some("ab")),
        (&[&member, b"\r\n", &[0; 100_000]], Some("ab")),
        (&[&member, &member, b"\n", &member], Some("ababab")),
        (&[&gzip(b""), &member], Some("ab")),
        (&[&member, b"\n<item/>"], None),
        (&[&member, &member[..1]], None),
        (&[&member[..member.len() - 1]], None),
    ];
    for (parts, expected) in cases {
        let bytes = parts.concat();
        let from_file = std::io::read_to_string(feedpull::gunzip(&bytes[..]).unwrap());
        assert_eq!(from_file.ok().as_deref(), expected);
        let server =
            Server::start(move |exchange| exchange.reply(200, &["Content-Encoding: gzip"], &bytes));
        let from_server = read_body(&Client::new(), request(&server, "/"));
        assert_eq!(from_server.ok().as_deref(), expected);
    }
}

#[test]
fn gzip_file_with_a_gzip_content_coding_is_decompressed_twice() {
    let server = Server::start(|exchange| {
        exchange.reply(200, &["Content-Encoding: gzip"], gzip(&gzip(b"ab")));
    });
    let body = read_body(&Client::new(), request(&server, "/"));
    assert_eq!(body.unwrap(), "ab");
    assert!(server.take_heads()[0].contains("accept-encoding: gzip"));
}

#[test]
fn non_ascii_location_keeps_its_bytes() {
    let cases: [(&[u8], &str); 2] = [
        (b"/caf\xE9?q=\xE9", "/caf%E9?q=%E9"),
        ("/café%20x".as_bytes(), "/caf%C3%A9%20x"),
    ];
    for (location, expected_path) in cases {
        let server = Server::start(move |exchange| match &*exchange.path {
            "/" => exchange.send([b"HTTP/1.1 302 X\r\nLocation: ", location, b"\r\n\r\n"].concat()),
            _ => exchange.reply(200, &[], FEED),
        });
        let response = Client::new().feed(request(&server, "/")).unwrap();
        assert_eq!(response.url(), server.url(expected_path));
    }
}

#[test]
fn status_304_is_accepted_for_a_validator_header() {
    let server = Server::start(|exchange| match &*exchange.path {
        "/page" => exchange.reply(200, &[], "<link rel=feed href=/feed>"),
        _ => exchange.reply(304, &["Cache-Control: max-age=600", "Age: 100"], ""),
    });
    for path in ["/feed", "/page"] {
        let conditional = request(&server, path).header("If-None-Match", "\"a\"");
        let response = Client::new().feed(conditional).unwrap();
        assert!(!response.is_modified());
        assert_eq!(response.etag(), Some("\"a\""));
        assert_eq!(response.fresh_for(), Some(Duration::from_secs(500)));
    }
    let error = Client::new().feed(request(&server, "/feed")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Status(304));
}

#[test]
fn parser_message_for_an_error_document_is_passed_on() {
    const DOCUMENT: &str = r#"<?xml version="1.0"?><error code="100" description="Wrong key"/>"#;
    let parser_error = feedpull::parse(DOCUMENT).unwrap_err();
    let position = format!(" ({})", parser_error.position());
    let parser_message = parser_error.to_string().replace(&position, "");
    for (status, expected_kind) in [(200, ErrorKind::NoFeed), (401, ErrorKind::Status(401))] {
        let server = Server::start(move |exchange| {
            exchange.reply(
                status,
                &["Content-Encoding: gzip"],
                gzip(DOCUMENT.as_bytes()),
            );
        });
        let error = Client::new().feed(request(&server, "/")).unwrap_err();
        assert_eq!(error.kind(), expected_kind);
        assert!(error.to_string().contains(&parser_message), "{error}");
    }
}

#[test]
fn one_connection_serves_redirects_errors_and_clones() {
    let server = Server::start(|exchange| match &*exchange.path {
        "/old" => exchange.reply_and_keep_alive(301, &["Location: /feed"], "Moved"),
        "/feed" => {
            let body = gzip(FEED.as_bytes());
            exchange.reply_and_keep_alive(200, &["Content-Encoding: gzip"], body);
        }
        _ => exchange.reply_and_keep_alive(404, &[], "Not found"),
    });
    let client = Client::new();
    assert_eq!(read_body(&client, request(&server, "/old")).unwrap(), FEED);
    client.get(request(&server, "/missing")).unwrap_err();
    let body = read_body(&client.clone(), request(&server, "/feed"));
    assert_eq!(body.unwrap(), FEED);
    assert_eq!(server.take_heads().len(), 4);
    assert_eq!(server.connection_count(), 1);
}

#[test]
fn request_is_retried_only_if_a_reused_connection_closes() {
    let server = Server::start(|exchange| match &*exchange.path {
        "/keep-alive" if exchange.request_index == 0 => {
            exchange.reply_and_keep_alive(200, &[], FEED);
        }
        "/close" => exchange.reply(200, &[], FEED),
        _ => {}
    });
    let client = Client::new();
    for path in ["/keep-alive", "/keep-alive", "/close"] {
        assert_eq!(read_body(&client, request(&server, path)).unwrap(), FEED);
    }
    let error = client.get(request(&server, "/drop")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Network);
    let expected_paths = [&["/keep-alive"; 3][..], &["/close", "/drop"]].concat();
    assert_eq!(server.take_paths(), expected_paths);
}

#[test]
fn invalid_user_agent_is_an_error() {
    let server = site();
    let result = Client::new().user_agent("a\nb").get(request(&server, "/"));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Network);
}

#[test]
fn entry_document_is_not_discovered() {
    let html = r#"<link rel=alternate type="application/atom+xml;type=entry" href="/1.atom">
        <a type='application/atom+xml; charset=utf-8; Type="Entry"' href="/2.atom">Atom</a>
        <link rel=alternate type="application/atom+xml;type=feed" href="/all.atom">"#;
    let page = feedpull::discover::Page::new(html, "https://example.org/").unwrap();
    let candidates = feedpull::discover::feeds(&page);
    let urls: Vec<_> = candidates.iter().map(|feed| &feed.url).collect();
    assert_eq!(urls, ["https://example.org/all.atom"]);
}
