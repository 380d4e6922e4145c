//! One source that several threads read, each at its own offset.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::read::chunk_reader::ChunkReader;

/// Another thread's read from the page cache ends sooner than this one could sleep and wake.
const MAX_SPIN_COUNT: usize = 2000;

pub struct SharedSource<R> {
    source: Mutex<R>,
    /// The position in the source of the input's first byte.
    origin: u64,
}

impl<R: Read + Seek> SharedSource<R> {
    pub fn new(source: R, origin: u64) -> Self {
        Self {
            source: Mutex::new(source),
            origin,
        }
    }

    pub fn open_reader(&self) -> ChunkReader<SourceCursor<'_, R>> {
        ChunkReader::seekable(SourceCursor {
            shared: self,
            offset: 0,
        })
    }

    fn lock(&self) -> MutexGuard<'_, R> {
        for _ in 0..MAX_SPIN_COUNT {
            if let Ok(source) = self.source.try_lock() {
                return source;
            }
            std::hint::spin_loop();
        }
        self.source.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct SourceCursor<'a, R> {
    shared: &'a SharedSource<R>,
    offset: u64,
}

impl<R: Read + Seek> Read for SourceCursor<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut source = self.shared.lock();
        source.seek(SeekFrom::Start(self.shared.origin + self.offset))?;
        let byte_count = source.read(buffer)?;
        self.offset += byte_count as u64;
        Ok(byte_count)
    }
}

impl<R> Seek for SourceCursor<'_, R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Start(offset) = position else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        self.offset = offset;
        Ok(offset)
    }
}
