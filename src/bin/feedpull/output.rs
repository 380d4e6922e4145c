//! Standard output.

use std::io::{self, BufWriter, IsTerminal, Write};

const BUFFER_BYTES: usize = 128 << 10;

pub fn buffered() -> BufWriter<Stdout> {
    BufWriter::with_capacity(BUFFER_BYTES, Stdout::new())
}

/// JSON, XML and HTML each allow some control characters that terminals act on. On a terminal they are spelt out.
pub struct Stdout {
    is_terminal: bool,
}

impl Stdout {
    pub fn new() -> Self {
        Self {
            is_terminal: io::stdout().is_terminal(),
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut out = io::stdout().lock();
        if self.is_terminal {
            spell_controls(bytes, &mut out)
        } else {
            out.write_all(bytes)
        }
        .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

fn spell_controls(mut bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    let control = |rest: &[u8]| match *rest {
        [0xC2, code @ 0x80..=0x9F, ..] => Some((code, 2)),
        [code @ (0..=8 | 11..=0x1F | 0x7F), ..] => Some((code, 1)),
        _ => None,
    };
    while let Some((at, (code, length))) =
        (0..bytes.len()).find_map(|at| Some((at, control(&bytes[at..])?)))
    {
        out.write_all(&bytes[..at])?;
        write!(out, "\\u{code:04x}")?;
        bytes = &bytes[at + length..];
    }
    out.write_all(bytes)
}

#[test]
fn controls_are_spelt_out() {
    let mut out = Vec::new();
    spell_controls("\u{1b}[2J \u{9b}2J £\n".as_bytes(), &mut out).unwrap();
    assert_eq!(out, "\\u001b[2J \\u009b2J £\n".as_bytes());
}
