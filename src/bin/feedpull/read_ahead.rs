//! Reads a stream on a thread of its own, so that reading and inflating overlap with parsing.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender};

const BUFFER_BYTES: usize = 128 << 10;
const BUFFER_COUNT: usize = 4;

/// A buffer, and how many bytes one read put in it.
struct Chunk {
    buffer: Vec<u8>,
    length: usize,
}

/// Each read of the source is passed on at once, so a slow pipe is not delayed.
///
/// The thread is not joined, because it may be blocked in a read. It ends after its next read once this is dropped.
pub struct ReadAhead {
    filled_chunks: Receiver<io::Result<Chunk>>,
    empty_buffers: Sender<Vec<u8>>,
    current: Chunk,
    offset: usize,
    is_at_end: bool,
}

impl ReadAhead {
    pub fn spawn(source: impl Read + Send + 'static) -> Self {
        let (chunk_sender, filled_chunks) = mpsc::channel();
        let (empty_buffers, buffer_receiver) = mpsc::channel();
        for _ in 1..BUFFER_COUNT {
            empty_buffers
                .send(Vec::new())
                .expect("the receiver is still in scope");
        }
        std::thread::spawn(move || fill_buffers(source, &buffer_receiver, &chunk_sender));
        Self {
            filled_chunks,
            empty_buffers,
            current: Chunk {
                buffer: Vec::new(),
                length: 0,
            },
            offset: 0,
            is_at_end: false,
        }
    }
}

fn fill_buffers(
    mut source: impl Read,
    empty_buffers: &Receiver<Vec<u8>>,
    filled_chunks: &Sender<io::Result<Chunk>>,
) {
    for mut buffer in empty_buffers {
        buffer.resize(BUFFER_BYTES, 0);
        let result = loop {
            match source.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result,
            }
        };
        let is_last = !matches!(result, Ok(1..));
        let chunk = result.map(|length| Chunk { buffer, length });
        if filled_chunks.send(chunk).is_err() || is_last {
            return;
        }
    }
}

impl Read for ReadAhead {
    fn read(&mut self, destination: &mut [u8]) -> io::Result<usize> {
        if self.offset == self.current.length && !self.is_at_end {
            let next = self.filled_chunks.recv().map_err(io::Error::other)??;
            let consumed = std::mem::replace(&mut self.current, next);
            self.offset = 0;
            self.is_at_end = self.current.length == 0;
            // After the last chunk, the thread no longer takes buffers.
            let _ = self.empty_buffers.send(consumed.buffer);
        }
        let mut remaining = &self.current.buffer[self.offset..self.current.length];
        let length = remaining.read(destination)?;
        self.offset += length;
        Ok(length)
    }
}
