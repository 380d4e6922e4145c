//! Encodes rows as CSV.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::io::{self, Write};

use feedpull::FieldValue;

use crate::json::append_field_value;

/// What to do with text that a spreadsheet would run as a formula.
#[derive(Clone, Copy, PartialEq)]
pub enum Formulas {
    Escape,
    Keep,
}

pub fn append_row<'a>(
    cells: impl Iterator<Item = impl Borrow<Option<FieldValue<'a>>>>,
    formulas: Formulas,
    out: &mut Vec<u8>,
) {
    thread_local! {
        static ENCODER: RefCell<Encoder> = RefCell::new(Encoder::new());
    }
    ENCODER.with_borrow_mut(|encoder| {
        encoder.record.clear();
        for cell in cells {
            encoder.push_cell(cell.borrow().as_ref(), formulas);
        }
        encoder.append_record(out);
    });
}

/// One thread's writer and buffers.
struct Encoder {
    writer: csv::Writer<SwappableBuffer>,
    record: csv::ByteRecord,
    cell_buffer: Vec<u8>,
}

impl Encoder {
    fn new() -> Self {
        Self {
            writer: csv::Writer::from_writer(SwappableBuffer::default()),
            record: csv::ByteRecord::new(),
            cell_buffer: Vec::new(),
        }
    }

    #[inline]
    fn push_cell(&mut self, value: Option<&FieldValue<'_>>, formulas: Formulas) {
        match value {
            None => self.record.push_field(b""),
            Some(FieldValue::Text(text)) if formulas == Formulas::Escape && is_formula(text) => {
                self.record.push_field(format!("'{text}").as_bytes());
            }
            Some(FieldValue::List(_)) => {
                self.cell_buffer.clear();
                append_field_value(&mut self.cell_buffer, value);
                self.record.push_field(&self.cell_buffer);
            }
            Some(value) => self.record.push_field(value.to_text().as_bytes()),
        }
    }

    fn append_record(&mut self, out: &mut Vec<u8>) {
        self.writer.get_ref().swap(out);
        self.writer
            .write_byte_record(&self.record)
            .and_then(|()| Ok(self.writer.flush()?))
            .expect("all rows have the same length, and are written to memory");
        self.writer.get_ref().swap(out);
    }
}

/// The output of a `csv::Writer`, which gives only a shared reference to it.
#[derive(Default)]
struct SwappableBuffer(RefCell<Vec<u8>>);

impl SwappableBuffer {
    fn swap(&self, other: &mut Vec<u8>) {
        std::mem::swap(other, &mut self.0.borrow_mut());
    }
}

impl Write for SwappableBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.get_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether a spreadsheet would run the text.
#[inline]
fn is_formula(text: &str) -> bool {
    let is_number = || {
        text[1..].starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && text.parse::<f64>().is_ok()
    };
    text.starts_with(['=', '@', '\t', '\r', '＝', '＠', '＋', '－'])
        || text.starts_with(['+', '-']) && !is_number()
}
