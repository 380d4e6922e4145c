//! Gzipped input.

mod members;

use std::io::{self, Cursor, Read};

/// `source` unpacked if it begins as gzip does, and otherwise as it is.
///
/// # Errors
/// When the first bytes cannot be read.
pub fn gunzip<'a>(mut source: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    const MAGIC: [u8; 2] = [0x1F, 0x8B];
    let mut head = Vec::new();
    source.by_ref().take(2).read_to_end(&mut head)?;
    let is_gzip = head == MAGIC;
    let whole = Cursor::new(head).chain(source);
    Ok(if is_gzip {
        Box::new(members::MemberDecoder::new(whole))
    } else {
        Box::new(whole)
    })
}
