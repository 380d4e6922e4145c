//! Reads a source in chunks.

use std::io::{self, Read, Seek, SeekFrom};

/// The buffer starts small, and grows if a read fills it.
const INITIAL_BUFFER_BYTES: usize = 8 << 10;
const FULL_BUFFER_BYTES: usize = 32 << 10;

type SeekFunction<R> = fn(&mut R, SeekFrom) -> io::Result<u64>;

#[derive(Debug)]
pub struct ChunkReader<R> {
    source: R,
    buffer: Vec<u8>,
    filled_bytes: usize,
    /// The offset of the source's next byte.
    offset: u64,
    /// It lets a reader of any `Read` seek, if the reader was made from a source that can.
    seek: Option<SeekFunction<R>>,
}

impl<R> ChunkReader<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            filled_bytes: 0,
            offset: 0,
            seek: None,
        }
    }

    #[cfg(feature = "parallel")]
    pub fn source_mut(&mut self) -> &mut R {
        &mut self.source
    }

    /// Returns the bytes that `read` puts in the buffer.
    pub fn fill_with<E>(
        &mut self,
        read: impl FnOnce(&mut R, &mut [u8]) -> Result<usize, E>,
    ) -> Result<&[u8], E> {
        if self.filled_bytes == self.buffer.len() && self.filled_bytes < FULL_BUFFER_BYTES {
            self.buffer = vec![
                0;
                if self.buffer.is_empty() {
                    INITIAL_BUFFER_BYTES
                } else {
                    FULL_BUFFER_BYTES
                }
            ];
        }
        self.filled_bytes = read(&mut self.source, &mut self.buffer)?;
        self.offset += self.filled_bytes as u64;
        Ok(&self.buffer[..self.filled_bytes])
    }
}

impl<R: Read> ChunkReader<R> {
    /// Returns the next bytes, which are none at the end of the source.
    pub fn read(&mut self) -> io::Result<&[u8]> {
        self.fill_with(|source, buffer| {
            loop {
                match source.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    result => return result,
                }
            }
        })
    }

    /// Returns the bytes at `offset`. A reader that cannot seek is only ever asked for its next bytes.
    pub fn read_at(&mut self, offset: u64) -> io::Result<&[u8]> {
        if offset != self.offset
            && let Some(seek) = self.seek
        {
            self.offset = seek(&mut self.source, SeekFrom::Start(offset))?;
        }
        self.read()
    }
}

impl<R: Seek> ChunkReader<R> {
    /// Returns a reader whose offsets are those of `source`, wherever that stands.
    pub fn seekable(source: R) -> Self {
        Self {
            offset: u64::MAX,
            seek: Some(R::seek),
            ..Self::new(source)
        }
    }

    /// Returns the positions in the source of the input's first byte and of its end. The reader need not have begun at position 0.
    #[cfg(feature = "parallel")]
    pub fn find_extent(&mut self) -> io::Result<Option<std::ops::Range<u64>>> {
        let position = self.source.stream_position()?;
        let end = self.source.seek(SeekFrom::End(0))?;
        self.source.seek(SeekFrom::Start(position))?;
        Ok(position
            .checked_sub(self.offset)
            .map(|origin| origin..end.max(origin)))
    }

    pub fn measure_length(&mut self) -> io::Result<u64> {
        self.offset = self.source.seek(SeekFrom::End(0))?;
        Ok(self.offset)
    }
}
