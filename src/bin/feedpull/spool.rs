//! Copies pipes and downloads to a temporary file while they are read, for commands that need a second pass.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::input::{Opened, Source};

const STREAM_KIND: &str = "a pipe or a download";

/// One anonymous temporary file that holds any number of inputs, one after another. It is created at the first write.
#[derive(Clone, Default)]
pub struct Spool(Arc<Mutex<SpoolFile>>);

#[derive(Default)]
struct SpoolFile {
    file: Option<File>,
    length: u64,
}

impl Spool {
    /// Calls `read` with `opened`, and returns its result with a copy of what it has read.
    ///
    /// There is no copy of a regular file, which can be opened again.
    pub fn record<T>(&self, opened: Opened, read: impl FnOnce(Opened) -> T) -> (T, Option<Opened>) {
        if opened.is_regular_file() {
            return (read(opened), None);
        }
        let (source, options) = opened.into_parts();
        let (result, copy) =
            self.record_source(source, |tee| read(Opened::from_parts(tee, options.clone())));
        let copy = Source::Stream(Box::new(copy), STREAM_KIND);
        (result, Some(Opened::from_parts(copy, options)))
    }

    /// As [`record`](Self::record), with a copy of any `source`.
    pub fn record_source<T>(
        &self,
        source: Source,
        read: impl FnOnce(Source) -> T,
    ) -> (T, SpoolReader) {
        let start = self.lock().length;
        let tee = Tee {
            source,
            spool: self.clone(),
        };
        let result = read(Source::Stream(Box::new(tee), STREAM_KIND));
        let copy = SpoolReader {
            spool: self.clone(),
            range: start..self.lock().length,
            position: 0,
        };
        (result, copy)
    }

    fn lock(&self) -> MutexGuard<'_, SpoolFile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SpoolFile {
    fn seek_to(&mut self, offset: u64) -> io::Result<&mut File> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.seek_to(self.length)?.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}

struct Tee {
    source: Source,
    spool: Spool,
}

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        let appended = self.spool.lock().append(&buffer[..length]);
        appended.map_err(|cause| {
            io::Error::other(format!(
                "could not copy the input to a temporary file in {}: {cause}",
                std::env::temp_dir().display()
            ))
        })?;
        Ok(length)
    }
}

/// The copy of one input.
pub struct SpoolReader {
    spool: Spool,
    range: Range<u64>,
    /// It is counted from the start of `range`.
    position: u64,
}

impl Read for SpoolReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let offset = self.range.start + self.position;
        let remaining_bytes = self.range.end.saturating_sub(offset);
        let mut spool = self.spool.lock();
        let length = spool.seek_to(offset)?.take(remaining_bytes).read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for SpoolReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            SeekFrom::End(distance) => {
                (self.range.end - self.range.start).checked_add_signed(distance)
            }
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
