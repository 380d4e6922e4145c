//! Writes a table as Parquet.
//!
//! The parsing threads encode rows as bytes, as they do for the other formats. [`ParquetWriter`] transposes those into
//! columns, and writes a row group whenever they reach [`ROW_GROUP_BYTES`].
//!
//! An encoded cell is a tag byte, followed by a length and UTF-8 for text, by eight bytes for any other value,
//! or by a length and that many cells for a list.

use std::borrow::Borrow;
use std::io::{self, Write};
use std::sync::Arc;

use feedpull::FieldValue;
use feedpull::path::ValueType;
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as PhysicalType};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result as ParquetResult;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::columns::Column;

/// The memory that buffered values may take before they are written as a row group.
const ROW_GROUP_BYTES: usize = 16 << 20;
/// A column with more distinct text than this in a row group is not dictionary-encoded beyond it.
const DICTIONARY_BYTES: usize = 128 << 10;

const NULL_TAG: u8 = 0;
const TEXT_TAG: u8 = 1;
const INTEGER_TAG: u8 = 2;
const LIST_TAG: u8 = 3;

pub fn append_row<'a>(
    cells: impl Iterator<Item = impl Borrow<Option<FieldValue<'a>>>>,
    out: &mut Vec<u8>,
) {
    for cell in cells {
        append_cell(cell.borrow().as_ref(), out);
    }
}

fn append_cell(value: Option<&FieldValue<'_>>, out: &mut Vec<u8>) {
    let mut append_tagged = |tag: u8, number: u64| {
        out.push(tag);
        out.extend_from_slice(&number.to_le_bytes());
    };
    match value {
        None => out.push(NULL_TAG),
        Some(FieldValue::Number(number)) => append_tagged(INTEGER_TAG, *number),
        Some(FieldValue::Flag(flag)) => append_tagged(INTEGER_TAG, u64::from(*flag)),
        Some(FieldValue::Time(time)) => {
            let micros = time.unix_seconds() * 1_000_000 + i64::from(time.subsec_nanos() / 1000);
            append_tagged(INTEGER_TAG, micros.cast_unsigned());
        }
        Some(FieldValue::List(entries)) => {
            append_tagged(LIST_TAG, entries.len() as u64);
            for entry in entries {
                append_cell(entry.as_ref(), out);
            }
        }
        Some(value) => {
            let text = value.to_text();
            append_tagged(TEXT_TAG, text.len() as u64);
            out.extend_from_slice(text.as_bytes());
        }
    }
}

pub struct ParquetWriter<W: Write + Send> {
    writer: SerializedFileWriter<W>,
    columns: Vec<ColumnBuffer>,
    buffered_bytes: usize,
}

impl<W: Write + Send> ParquetWriter<W> {
    pub fn new(out: W, columns: &[Column]) -> io::Result<Self> {
        let fields = columns
            .iter()
            .map(|column| build_field(column).map(Arc::new));
        let schema = Type::group_type_builder("schema")
            .with_fields(fields.collect::<ParquetResult<_>>()?)
            .build()?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_page_size_limit(DICTIONARY_BYTES)
            // Page indexes would stay in memory until the file ends.
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .build();
        Ok(Self {
            writer: SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties))?,
            columns: columns.iter().map(|_| ColumnBuffer::default()).collect(),
            buffered_bytes: 0,
        })
    }

    /// Adds `rows`, which [`append_row`] has encoded.
    pub fn write_rows(&mut self, mut rows: &[u8]) -> io::Result<()> {
        while !rows.is_empty() {
            for column in &mut self.columns {
                self.buffered_bytes += column.push_cell(&mut rows);
            }
            if self.buffered_bytes >= ROW_GROUP_BYTES {
                self.write_row_group()?;
            }
        }
        Ok(())
    }

    /// Writes the last row group and the footer.
    pub fn finish(mut self) -> io::Result<W> {
        if self.buffered_bytes > 0 {
            self.write_row_group()?;
        }
        Ok(self.writer.into_inner()?)
    }

    fn write_row_group(&mut self) -> ParquetResult<()> {
        let mut row_group = self.writer.next_row_group()?;
        for column in &mut self.columns {
            let mut writer = row_group
                .next_column()?
                .expect("the schema has one leaf for each column");
            std::mem::take(column).write_to(writer.untyped())?;
            writer.close()?;
        }
        self.buffered_bytes = 0;
        row_group.close().map(drop)
    }
}

fn build_field(column: &Column) -> ParquetResult<Type> {
    let (physical_type, logical_type) = match column.path().value_type() {
        ValueType::Number => (PhysicalType::INT64, Some(LogicalType::integer(64, false))),
        ValueType::Flag => (PhysicalType::BOOLEAN, None),
        ValueType::Time => (
            PhysicalType::INT64,
            Some(LogicalType::timestamp(true, TimeUnit::MICROS)),
        ),
        _ => (PhysicalType::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let is_list = column.path().is_list();
    let leaf_name = if is_list { "element" } else { column.name() };
    let leaf = Type::primitive_type_builder(leaf_name, physical_type)
        .with_logical_type(logical_type)
        .with_repetition(Repetition::OPTIONAL)
        .build()?;
    if !is_list {
        return Ok(leaf);
    }
    // The three-level list of the Parquet format's LogicalTypes.md.
    let list = Type::group_type_builder("list")
        .with_repetition(Repetition::REPEATED)
        .with_fields(vec![Arc::new(leaf)])
        .build()?;
    Type::group_type_builder(column.name())
        .with_logical_type(Some(LogicalType::List))
        .with_repetition(Repetition::REQUIRED)
        .with_fields(vec![Arc::new(list)])
        .build()
}

/// One column of the current row group.
#[derive(Default)]
struct ColumnBuffer {
    definition_levels: Vec<i16>,
    /// Empty unless the column is a list.
    repetition_levels: Vec<i16>,
    /// The values, or for text their lengths.
    integers: Vec<i64>,
    text: Vec<u8>,
}

impl ColumnBuffer {
    /// Moves one cell from the start of `rows`, and returns an estimate of the memory that it takes.
    fn push_cell(&mut self, rows: &mut &[u8]) -> usize {
        let tag = take_bytes(rows, 1)[0];
        if tag != LIST_TAG {
            return self.push_value(tag, rows, 0);
        }
        let entry_count = take_integer(rows);
        self.repetition_levels.push(0);
        if entry_count == 0 {
            self.definition_levels.push(0);
        }
        let mut cell_bytes = 2 * size_of::<i16>();
        for index in 0..entry_count {
            self.repetition_levels.extend((index > 0).then_some(1));
            let tag = take_bytes(rows, 1)[0];
            cell_bytes += size_of::<i16>() + self.push_value(tag, rows, 1);
        }
        cell_bytes
    }

    /// `null_level` is the definition level of an absent value.
    fn push_value(&mut self, tag: u8, rows: &mut &[u8], null_level: i16) -> usize {
        if tag == NULL_TAG {
            self.definition_levels.push(null_level);
            return size_of::<i16>();
        }
        self.definition_levels.push(null_level + 1);
        let integer = take_integer(rows);
        self.integers.push(integer);
        let text_bytes = if tag == TEXT_TAG { integer as usize } else { 0 };
        self.text.extend_from_slice(take_bytes(rows, text_bytes));
        size_of::<i16>() + size_of::<i64>() + text_bytes
    }

    fn write_to(self, writer: &mut ColumnWriter<'_>) -> ParquetResult<usize> {
        let definition = Some(self.definition_levels.as_slice());
        let repetition =
            Some(self.repetition_levels.as_slice()).filter(|levels| !levels.is_empty());
        match writer {
            ColumnWriter::Int64ColumnWriter(writer) => {
                writer.write_batch(&self.integers, definition, repetition)
            }
            ColumnWriter::BoolColumnWriter(writer) => {
                let flags: Vec<bool> = self.integers.iter().map(|integer| *integer != 0).collect();
                writer.write_batch(&flags, definition, repetition)
            }
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                let text = ByteArray::from(self.text);
                let mut offset = 0;
                let slice_next = |length: &i64| {
                    let value = text.slice(offset, *length as usize);
                    offset += value.len();
                    value
                };
                let values: Vec<ByteArray> = self.integers.iter().map(slice_next).collect();
                writer.write_batch(&values, definition, repetition)
            }
            _ => unreachable!("build_field uses no other physical type"),
        }
    }
}

fn take_bytes<'a>(rows: &mut &'a [u8], length: usize) -> &'a [u8] {
    rows.split_off(..length).expect("rows are written whole")
}

fn take_integer(rows: &mut &[u8]) -> i64 {
    let bytes = take_bytes(rows, size_of::<i64>());
    i64::from_le_bytes(bytes.try_into().expect("the slice has the size of an i64"))
}
