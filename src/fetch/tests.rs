//! The address policy, with a stub resolver. Every connection goes to the test's own loopback server.

#[path = "../../tests/common/server.rs"]
mod server;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use std::time::{Duration, Instant};

use server::Server;

use super::proxy::ProxySettings;
use super::route::Router;
use super::{Client, ErrorKind, Request, policy};

fn resolve_test_host(url: &url::Url) -> std::io::Result<Vec<SocketAddr>> {
    let ip: IpAddr = match url.domain() {
        Some("intranet.test") => Ipv4Addr::new(10, 0, 0, 7).into(),
        Some("unresolvable.test") => return Err(std::io::ErrorKind::NotFound.into()),
        Some("slow.test") => {
            std::thread::sleep(Duration::from_secs(60));
            return Ok(Vec::new());
        }
        _ => policy::get_ip_address(url).unwrap_or(Ipv4Addr::new(203, 0, 113, 7).into()),
    };
    Ok(vec![SocketAddr::new(ip, url.port().unwrap_or(80))])
}

fn client() -> Client {
    Client {
        router: Router {
            proxies: ProxySettings::default(),
            resolve_host: resolve_test_host,
            map_address: |address| SocketAddr::new(Ipv4Addr::LOCALHOST.into(), address.port()),
        },
        ..Client::new()
    }
}

/// Starts a proxy that answers every request itself. `/to/HOST` redirects to that host.
fn start_proxy() -> Server {
    Server::start(|exchange| {
        if exchange.head.starts_with("connect") {
            exchange.send("HTTP/1.1 200 OK\r\n\r\n");
            exchange.keep_alive();
        } else if let Some((_, host)) = exchange.path.clone().split_once("/to/") {
            exchange.redirect(302, &format!("http://{host}/feed"));
        } else {
            exchange.reply(200, &[], "<rss/>");
        }
    })
}

/// `/to/HOST` redirects to that host's feed, and `/link/HOST` is a page that points to it.
fn site() -> Server {
    Server::start(|exchange| {
        let target = |host: &str| format!("http://{host}:{}/feed", exchange.port);
        match (
            exchange.path.strip_prefix("/to/").map(target),
            exchange.path.strip_prefix("/link/").map(target),
        ) {
            (Some(url), _) => exchange.redirect(302, &url),
            (_, Some(url)) => exchange.reply(
                200,
                &[],
                format!("<link rel=alternate type=application/rss+xml href='{url}'>"),
            ),
            _ => exchange.reply(200, &[], "<rss/>"),
        }
    })
}

#[test]
fn a_public_site_never_leads_to_a_private_address() {
    let site = site();
    for way in ["to", "link"] {
        for host in [
            "intranet.test",
            "127.0.0.1",
            "2130706433",
            "[::ffff:127.0.0.1]",
            "0.0.0.0",
        ] {
            let error = client()
                .feed(
                    Request::new(&format!("http://public.test:{}/{way}/{host}", site.port))
                        .unwrap(),
                )
                .unwrap_err();
            assert_eq!(
                (error.kind(), site.take_heads().len()),
                (ErrorKind::Blocked, 1),
                "{error}"
            );
        }
    }
}

#[test]
fn an_address_the_user_gave_may_be_private_unless_they_say_otherwise() {
    let site = site();
    let request =
        Request::new(&format!("http://intranet.test:{}/to/127.0.0.1", site.port)).unwrap();
    assert!(client().feed(request.clone()).is_ok());
    assert_eq!(
        client().feed(request.public_only()).unwrap_err().kind(),
        ErrorKind::Blocked
    );
}

#[test]
fn credentials_and_headers_do_not_cross_hosts() {
    let site = site();
    for (path, sent) in [
        ("to/public.test", [true, true]),
        ("to/other.test", [true, false]),
        ("link/other.test", [true, false]),
    ] {
        let response = client()
            .feed(
                Request::new(&format!(
                    "http://reader:s%40lt@public.test:{}/{path}",
                    site.port
                ))
                .unwrap()
                .header("X-Key", "k"),
            )
            .unwrap();
        let heads = site.take_heads();
        assert_eq!(
            heads
                .iter()
                .map(|head| head.contains("authorization: basic cmvhzgvyonnabhq="))
                .collect::<Vec<_>>(),
            sent,
            "{heads:?}"
        );
        assert_eq!(
            heads
                .iter()
                .map(|head| head.contains("x-key: k"))
                .collect::<Vec<_>>(),
            sent
        );
        assert!(!response.url().contains("reader"));
    }
}

#[test]
fn timeout_covers_the_dns_lookup() {
    let start = Instant::now();
    let client = client().timeout(Duration::from_millis(100));
    let result = client.get(Request::new("http://slow.test/").unwrap());
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Timeout);
    assert!(start.elapsed() < Duration::from_secs(30));
}

#[test]
fn public_only_tunnels_to_the_checked_address() {
    let proxy = start_proxy();
    let client = client().proxy(proxy.url(""));
    let request = Request::new("http://public.test/feed").unwrap();
    client.feed(request.public_only()).unwrap();
    let heads = proxy.take_heads();
    assert!(heads[0].starts_with("connect 203.0.113.7:80 "), "{heads:?}");
    assert!(heads[1].contains("\nhost: public.test"), "{heads:?}");
}

#[test]
fn public_only_sends_no_unverified_host_to_the_proxy() {
    let proxy = start_proxy();
    let client = client().proxy(proxy.url(""));
    for (url, expected_kind, expected_request_count) in [
        ("intranet.test/", ErrorKind::Blocked, 0),
        ("127.0.0.1/", ErrorKind::Blocked, 0),
        ("unresolvable.test/", ErrorKind::Network, 0),
        ("public.test/to/intranet.test", ErrorKind::Blocked, 2),
        ("public.test/to/unresolvable.test", ErrorKind::Network, 2),
    ] {
        let request = Request::new(&format!("http://{url}")).unwrap();
        let error = client.get(request.public_only()).unwrap_err();
        assert_eq!(error.kind(), expected_kind, "{url}");
        assert_eq!(proxy.take_heads().len(), expected_request_count, "{url}");
    }
}

#[test]
fn redirects_through_a_proxy_follow_the_address_policy() {
    let proxy = start_proxy();
    let client = client().proxy(proxy.url(""));
    for (url, is_allowed) in [
        ("unresolvable.test/to/public.test", true),
        ("public.test/to/unresolvable.test", true),
        ("wiki/to/intranet.test", true),
        ("public.test/to/intranet.test", false),
        ("unresolvable.test/to/127.0.0.1", false),
        ("public.test/to/localhost.", false),
        ("public.test/to/wiki", false),
        ("public.test/to/printer.local", false),
    ] {
        let result = client.get(Request::new(&format!("http://{url}")).unwrap());
        let expected_error = (!is_allowed).then_some(ErrorKind::Blocked);
        assert_eq!(
            result.err().map(|error| error.kind()),
            expected_error,
            "{url}"
        );
        assert_eq!(proxy.take_heads().len(), 1 + usize::from(is_allowed));
    }
}

#[test]
fn connection_to_a_private_address_is_not_reused_for_a_public_one() {
    let private_server =
        Server::start(|exchange| exchange.reply_and_keep_alive(200, &[], "<rss/>"));
    let public_server = site();
    let request = Request::new(&format!("http://rebinding.test:{}/", private_server.port)).unwrap();
    let mut client = client();
    client.router.resolve_host = |url| Ok(vec![(Ipv4Addr::LOCALHOST, url.port().unwrap()).into()]);
    std::io::read_to_string(client.get(request.clone()).unwrap()).unwrap();

    static PUBLIC_PORT: std::sync::OnceLock<u16> = std::sync::OnceLock::new();
    PUBLIC_PORT.set(public_server.port).unwrap();
    client.router.resolve_host = |_| Ok(vec![([203, 0, 113, 7], *PUBLIC_PORT.wait()).into()]);
    client.get(request.public_only()).unwrap();
    assert_eq!(private_server.take_heads().len(), 1);
    assert_eq!(public_server.take_heads().len(), 1);
}

#[test]
fn special_addresses_are_not_public() {
    let is_public = |text: &str| policy::is_public(text.parse().unwrap());
    let special = [
        "169.254.0.1",
        "172.16.0.1",
        "192.168.0.1",
        "100.64.0.1",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "fd00::1",
        "64:ff9b::a00:1",
        "2002:7f00:1::",
        "::a00:1",
    ];
    assert_eq!(special.map(is_public), [false; 12]);
    assert_eq!(
        ["203.0.113.7", "2001:db8::1", "::ffff:203.0.113.7"].map(is_public),
        [true; 3]
    );
}
