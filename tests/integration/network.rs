//! The program behind proxies and a private CA. Every server and proxy is the test's own, on loopback.

#![cfg(feature = "cli")]

use crate::common;

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Output};
use std::sync::{Arc, mpsc};

use common::server::{Server, read_head};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

const FEED: &str = "<rss><channel><item><title>Tides</title></item></channel></rss>";
const TRUST_TEST_CA: (&str, &str) = ("SSL_CERT_FILE", "tls/ca.pem");

/// Runs `feedpull parse` with `variables` as its whole environment.
fn run_parse(arguments: &[&str], variables: &[(&str, &str)]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_feedpull"))
        .arg("parse")
        .args(arguments)
        .current_dir(common::testdata(""))
        .env_clear()
        .envs(variables.iter().copied())
        .output()
        .unwrap()
}

#[track_caller]
fn assert_feed_is_read(output: &Output) {
    let has_item = String::from_utf8_lossy(&output.stdout).contains("Tides");
    assert!(output.status.success() && has_item, "{output:?}");
}

#[track_caller]
fn assert_failure(output: &Output) {
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(output.stdout.is_empty(), "{output:?}");
}

/// Starts a server that answers every request with the feed, so it also serves as a forward proxy.
fn start_feed_server() -> Server {
    Server::start(|exchange| exchange.reply_and_keep_alive(200, &[], FEED))
}

/// Returns the port of a listener that handles its connections one at a time.
fn start_listener(handle_connection: impl Fn(TcpStream) + Send + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || listener.incoming().flatten().for_each(handle_connection));
    port
}

fn serve_feed(mut stream: impl Read + Write) {
    read_head(&mut stream);
    let length = FEED.len();
    let response = format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n{FEED}");
    // A client that rejects the certificate has closed the connection.
    let _ = stream.write_all(response.as_bytes());
    let _ = stream.flush();
}

/// Returns the port of a TLS server for `feeds.test` and `127.0.0.1`.
fn start_tls_server() -> u16 {
    let certificate = CertificateDer::from_pem_slice(&common::read("tls/server.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_slice(&common::read("tls/server-key.pem")).unwrap();
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key);
    let config = Arc::new(config.unwrap());
    start_listener(move |stream| {
        let connection = rustls::ServerConnection::new(Arc::clone(&config)).unwrap();
        serve_feed(rustls::StreamOwned::new(connection, stream));
    })
}

/// Starts a proxy that connects every tunnel to `target_port` on loopback.
fn start_tunnel_proxy(target_port: u16) -> Server {
    Server::start(move |exchange| {
        let target = TcpStream::connect(("127.0.0.1", target_port)).unwrap();
        exchange.send("HTTP/1.1 200 Connection established\r\n\r\n");
        let copy_stream = |mut source: &TcpStream, mut destination: &TcpStream| {
            let _ = io::copy(&mut source, &mut destination);
            let _ = destination.shutdown(Shutdown::Write);
        };
        std::thread::scope(|scope| {
            scope.spawn(|| copy_stream(&exchange.stream, &target));
            copy_stream(&target, &exchange.stream);
        });
    })
}

#[test]
fn http_request_is_forwarded_with_proxy_credentials() {
    let proxy = start_feed_server();
    let proxy_url = format!("http://reader:s%40lt@127.0.0.1:{}", proxy.port);
    let output = run_parse(&["http://feeds.test/a"], &[("http_proxy", &proxy_url)]);
    assert_feed_is_read(&output);
    let head = proxy.take_heads().concat();
    assert!(head.starts_with("get http://feeds.test/a "), "{head}");
    assert!(head.contains("proxy-authorization: basic cmvhzgvyonnabhq="));
}

#[test]
fn no_proxy_and_the_proxy_option_override_the_environment() {
    let origin = start_feed_server();
    let proxy = start_feed_server();
    let other_proxy = start_feed_server();
    let cases: [(&[&str], &str, [usize; 3]); 4] = [
        (&[], "example.org", [0, 1, 0]),
        (&[], "example.org, 127.0.0.0/8", [1, 0, 0]),
        (&["--proxy", ""], "", [1, 0, 0]),
        (&["--proxy", &other_proxy.url("")], "", [0, 0, 1]),
    ];
    for (options, no_proxy, expected_counts) in cases {
        assert_feed_is_read(&run_parse(
            &[options, &[&origin.url("/")]].concat(),
            &[("ALL_PROXY", &proxy.url("")), ("NO_PROXY", no_proxy)],
        ));
        let counts = [&origin, &proxy, &other_proxy].map(|server| server.take_heads().len());
        assert_eq!(counts, expected_counts, "{options:?} {no_proxy}");
    }
}

#[test]
fn failing_proxy_is_not_bypassed_and_its_password_is_not_printed() {
    let origin = start_feed_server();
    let refusing_proxy = Server::start(|exchange| exchange.reply(407, &[], ""));
    let closing_proxy = Server::start(|_| {});
    for proxy_url in [
        format!("http://u:secret@127.0.0.1:{}", refusing_proxy.port),
        format!("http://u:secret@127.0.0.1:{}", closing_proxy.port),
        format!("ftp://u:secret@127.0.0.1:{}", closing_proxy.port),
    ] {
        for scheme in ["http", "https"] {
            let url = format!("{scheme}://127.0.0.1:{}/", origin.port);
            let output = run_parse(&[&url], &[("all_proxy", &proxy_url)]);
            assert_failure(&output);
            assert!(!String::from_utf8_lossy(&output.stderr).contains("secret"));
        }
    }
    assert_eq!(origin.connection_count(), 0);
}

#[test]
fn private_ca_is_trusted_only_when_configured() {
    let url = format!("https://127.0.0.1:{}/", start_tls_server());
    assert_feed_is_read(&run_parse(&[&url], &[TRUST_TEST_CA]));
    assert_feed_is_read(&run_parse(&[&url], &[("SSL_CERT_DIR", "tls")]));
    for variables in [&[][..], &[("SSL_CERT_FILE", "tls/missing.pem")]] {
        let output = run_parse(&[&url], variables);
        assert_failure(&output);
        assert!(String::from_utf8_lossy(&output.stderr).contains("SSL_CERT_FILE"));
    }
}

#[test]
fn https_request_is_tunnelled_and_its_host_name_is_verified() {
    let proxy = start_tunnel_proxy(start_tls_server());
    let variables = [("HTTPS_PROXY", &*proxy.url("")), TRUST_TEST_CA];
    assert_feed_is_read(&run_parse(&["https://u:p@feeds.test/"], &variables));
    let head = proxy.take_heads().concat();
    assert!(head.starts_with("connect feeds.test:443 "), "{head}");
    assert!(!head.contains("authorization"), "{head}");
    assert_failure(&run_parse(&["https://other.test/"], &variables));
}

#[test]
fn proxy_is_reached_over_tls() {
    let proxy_url = format!("https://127.0.0.1:{}", start_tls_server());
    let variables = [("http_proxy", &*proxy_url), TRUST_TEST_CA];
    assert_feed_is_read(&run_parse(&["http://feeds.test/"], &variables));
}

#[test]
fn socks5h_proxy_receives_the_host_name() {
    let (sender, receiver) = mpsc::channel();
    let port = start_listener(move |mut stream| {
        // The messages of RFC 1928: a greeting with one method, then a request for a 10-byte name.
        stream.read_exact(&mut [0; 3]).unwrap();
        stream.write_all(&[5, 0]).unwrap();
        let mut request = [0; 17];
        stream.read_exact(&mut request).unwrap();
        sender.send(request).unwrap();
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        serve_feed(stream);
    });
    let proxy_url = format!("socks5h://127.0.0.1:{port}");
    let output = run_parse(&["http://feeds.test/"], &[("all_proxy", &proxy_url)]);
    assert_feed_is_read(&output);
    assert_eq!(&receiver.recv().unwrap()[3..], b"\x03\x0afeeds.test\0\x50");
}

#[test]
fn inputs_share_one_connection() {
    let server = start_feed_server();
    let url = server.url("/");
    assert_feed_is_read(&run_parse(&["--jobs", "1", &url, &url, &url], &[]));
    assert_eq!(server.take_heads().len(), 3);
    assert_eq!(server.connection_count(), 1);
}
