//! An HTTP server on loopback that answers with whatever bytes a test chooses.

#![allow(dead_code, reason = "each test file uses some of these")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

pub struct Server {
    pub port: u16,
    /// Each request's head, in lower case.
    heads: Arc<Mutex<Vec<String>>>,
    connection_count: Arc<AtomicUsize>,
}

pub struct Exchange {
    pub path: String,
    /// In lower case.
    pub head: String,
    pub port: u16,
    pub stream: TcpStream,
    /// The number of earlier requests on this connection.
    pub request_index: usize,
    is_kept_alive: bool,
}

/// Reads a request line and its headers. The result is empty if the connection is closed.
pub fn read_head(stream: impl Read) -> String {
    let lines = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

impl Server {
    pub fn start(answer: impl Fn(&mut Exchange) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            port: listener.local_addr().unwrap().port(),
            heads: Arc::default(),
            connection_count: Arc::default(),
        };
        let heads = Arc::clone(&server.heads);
        let connection_count = Arc::clone(&server.connection_count);
        let handle_request = Arc::new(move |exchange: &mut Exchange| {
            heads.lock().unwrap().push(exchange.head.clone());
            answer(exchange);
        });
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                connection_count.fetch_add(1, Ordering::Relaxed);
                let handle_request = Arc::clone(&handle_request);
                std::thread::spawn(move || serve_connection(stream, &*handle_request));
            }
        });
        server
    }

    pub fn connection_count(&self) -> usize {
        self.connection_count.load(Ordering::Relaxed)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The heads of the requests since the last call.
    pub fn take_heads(&self) -> Vec<String> {
        std::mem::take(&mut self.heads.lock().unwrap())
    }

    pub fn take_paths(&self) -> Vec<String> {
        self.take_heads()
            .iter()
            .map(|head| head.split(' ').nth(1).unwrap_or("").to_owned())
            .collect()
    }
}

fn serve_connection(mut stream: TcpStream, handle_request: impl Fn(&mut Exchange)) {
    for request_index in 0.. {
        let head = read_head(&stream);
        if head.is_empty() {
            return;
        }
        let mut exchange = Exchange {
            path: head.split(' ').nth(1).unwrap_or("").to_owned(),
            head: head.to_lowercase(),
            port: stream.local_addr().unwrap().port(),
            stream,
            request_index,
            is_kept_alive: false,
        };
        handle_request(&mut exchange);
        if !exchange.is_kept_alive {
            return;
        }
        stream = exchange.stream;
    }
}

impl Exchange {
    /// Makes the server read another request from this connection.
    pub fn keep_alive(&mut self) {
        self.is_kept_alive = true;
    }

    pub fn reply_and_keep_alive(&mut self, status: u16, headers: &[&str], body: impl AsRef<[u8]>) {
        self.keep_alive();
        self.reply(status, headers, body);
    }

    pub fn reply(&mut self, status: u16, headers: &[&str], body: impl AsRef<[u8]>) {
        self.begin(status, headers, body.as_ref().len());
        self.send(body);
    }

    pub fn redirect(&mut self, status: u16, location: &str) {
        self.reply(status, &[&format!("Location: {location}")], "");
    }

    pub fn begin(&mut self, status: u16, headers: &[&str], length: usize) {
        let headers: String = headers
            .iter()
            .map(|header| format!("{header}\r\n"))
            .collect();
        let connection = if self.is_kept_alive {
            "keep-alive"
        } else {
            "close"
        };
        self.send(format!(
            "HTTP/1.1 {status} X\r\nConnection: {connection}\r\nContent-Length: {length}\r\n{headers}\r\n"
        ));
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        let _ = self.stream.write_all(bytes.as_ref());
    }
}
