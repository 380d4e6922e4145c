//! Decompresses the members of a gzip stream (RFC 1952, section 2.2) as one byte stream.
//!
//! Whitespace and NUL bytes after a member are padding: server scripts append a newline, and archivers
//! fill a block. Any other trailing data is an error, because ignoring it could lose items.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

const BUFFER_BYTES: usize = 32 << 10;
const MEMBER_FIRST_BYTE: u8 = 0x1F;

pub struct MemberDecoder<R> {
    /// The decoder of the current member. It is `None` after the end of the input.
    decoder: Option<GzDecoder<BufReader<R>>>,
}

impl<R: Read> MemberDecoder<R> {
    pub fn new(source: R) -> Self {
        let source = BufReader::with_capacity(BUFFER_BYTES, source);
        Self {
            decoder: Some(GzDecoder::new(source)),
        }
    }
}

impl<R: Read> Read for MemberDecoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let byte_count = decoder.read(buffer)?;
            if byte_count > 0 || buffer.is_empty() {
                return Ok(byte_count);
            }
            self.decoder = match skip_padding(decoder.get_mut())? {
                None => None,
                Some(MEMBER_FIRST_BYTE) => {
                    let source = self.decoder.take().map(GzDecoder::into_inner);
                    source.map(GzDecoder::new)
                }
                Some(_) => {
                    return Err(io::Error::new(
                        io::ErrorKind::InvalidData,
                        "the gzip stream is followed by data that is not gzip",
                    ));
                }
            };
        }
        Ok(0)
    }
}

/// Consumes padding, and returns the next byte without consuming it.
fn skip_padding(source: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        let bytes = source.fill_buf()?;
        let padding_length = bytes
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace() || **byte == 0)
            .count();
        if padding_length == 0 {
            return Ok(bytes.first().copied());
        }
        source.consume(padding_length);
    }
}
