//! Reads response bodies: a successful one as a decompressed stream, and the start of any other.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use quick_xml::events::Event;
use ureq::http::{HeaderMap, header};

use super::{Error, ErrorKind};
use crate::input::gzip::gunzip;
use crate::options::Options;
use crate::value::{Excerpt, is_one_of};

/// The limit on what is read of the body of a redirect or an error.
const MAX_SHORT_BODY_BYTES: u64 = 64 << 10;

/// Returns the decompressed body, and removes the `headers` that describe the compressed one.
pub fn decode_body(
    body: ureq::Body,
    headers: &mut HeaderMap,
) -> Result<Box<dyn Read + Send>, Error> {
    let mut reader: Box<dyn Read + Send> = Box::new(BodyReader(body.into_reader()));
    if has_gzip_coding(headers)? {
        headers.remove(header::CONTENT_ENCODING);
        headers.remove(header::CONTENT_LENGTH);
        reader = gunzip(reader).map_err(Error::of_body)?;
    }
    // The resource itself may be a gzip file, with or without a content coding.
    gunzip(reader).map_err(Error::of_body)
}

/// Fails for a coding other than gzip. Some servers put a charset or `none` in the header and apply no coding.
fn has_gzip_coding(headers: &HeaderMap) -> Result<bool, Error> {
    let codings = headers
        .get_all(header::CONTENT_ENCODING)
        .iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|value| value.split(','))
        .map(str::trim);
    let mut has_gzip = false;
    for coding in codings {
        if is_one_of(coding, &["gzip", "x-gzip"]) {
            has_gzip = true;
        } else if !is_one_of(coding, &["", "identity", "none"])
            && encoding_rs::Encoding::for_label(coding.as_bytes()).is_none()
        {
            let message = format!(
                "the server sent the content coding \"{}\", and only gzip is supported",
                Excerpt(coding)
            );
            return Err(Error::new(ErrorKind::Network, message));
        }
    }
    Ok(has_gzip)
}

/// Returns the bytes that arrive before an error, the size limit or `timeout`.
/// Reading a body to its end also makes its connection reusable.
pub fn read_short_body(body: ureq::Body, timeout: Duration) -> Vec<u8> {
    let start = Instant::now();
    let mut reader = body.into_reader().take(MAX_SHORT_BODY_BYTES);
    let mut bytes = Vec::new();
    let mut chunk = [0; 4096];
    while start.elapsed() < timeout
        && let Ok(byte_count @ 1..) = reader.read(&mut chunk)
    {
        bytes.extend_from_slice(&chunk[..byte_count]);
    }
    bytes
}

/// Returns the parser's message for `body` if it is an API's `<error>` document, which states a reason.
pub fn describe_error_document(body: &[u8], content_type: &str) -> Option<String> {
    let mut document = Vec::new();
    let mut reader = gunzip(body).ok()?.take(MAX_SHORT_BODY_BYTES);
    reader.read_to_end(&mut document).ok()?;
    if !has_error_root(&String::from_utf8_lossy(&document)) {
        return None;
    }
    let options = Options::new().content_type(content_type);
    let error = crate::parse_with(&document, options).err()?;
    Some(error.message().to_owned())
}

fn has_error_root(document: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(document);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return root.local_name().as_ref().eq_ignore_ascii_case("error");
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// ureq's body, with errors that name their cause.
struct BodyReader(ureq::BodyReader<'static>);

impl Read for BodyReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .map_err(|cause| match ureq::Error::from(cause) {
                ureq::Error::Timeout(_) => io::Error::new(
                    io::ErrorKind::TimedOut,
                    "timed out: the server stalled in the middle of the body",
                ),
                other => io::Error::new(
                    io::ErrorKind::UnexpectedEof,
                    format!("the body was cut short or malformed: {other}"),
                ),
            })
    }
}
