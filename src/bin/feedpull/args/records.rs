//! The arguments of the commands that print records.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, ValueEnum};
use feedpull::path::FieldPath;

use super::columns::{ColumnList, parse_column_list};
use super::fetching::Fetching;
use super::reading::Reading;
use super::selection::Selection;
use super::values::parse_size;

#[derive(Args)]
pub struct Parse {
    /// How to print the records
    #[arg(long, value_enum, default_value = "jsonl")]
    pub format: JsonFormat,
    /// Also print the elements that have no field of their own
    #[arg(long)]
    pub extensions: bool,
    /// Also print the byte at which each item begins
    #[arg(long)]
    pub offsets: bool,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub struct Table {
    /// The columns, each PATH or NAME=PATH, such as title,sku=g:id,categories/term[] [default: all that `feedpull fields` lists]
    #[arg(long, value_name = "PATHS", value_parser = parse_column_list)]
    pub fields: Vec<ColumnList>,
    /// One row for each element at this path, such as wp:comment, in place of one for each item
    #[arg(long, value_name = "PATH")]
    pub rows: Option<FieldPath>,
    /// The format of the rows [default: by the extension of --out, or else csv]
    #[arg(long, value_enum)]
    pub format: Option<TableFormat>,
    /// Write to this file, which is replaced only when the table is complete
    #[arg(long, value_name = "FILE", required_if_eq("format", "parquet"))]
    pub out: Option<PathBuf>,
    /// Put no ' in front of a CSV cell that a spreadsheet would run as a formula
    #[arg(long)]
    pub raw: bool,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum TableFormat {
    /// With a header row
    Csv,
    /// One object for each row, with every key
    Jsonl,
    /// Typed and compressed; needs --out
    Parquet,
}

#[derive(Args)]
pub struct Fields {
    /// How to print the paths
    #[arg(long, value_enum, default_value = "text")]
    pub format: FieldsFormat,
    #[command(flatten)]
    pub inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FieldsFormat {
    /// Aligned columns
    Text,
    /// One object for each path
    Jsonl,
}

#[derive(Args)]
pub struct Inputs {
    /// Files, URLs, or - for standard input; gzip is unpacked
    #[arg(required_unless_present = "inputs_from", value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// A file with one input on each line, or an OPML file; - is standard input
    #[arg(long, value_name = "FILE")]
    pub inputs_from: Option<PathBuf>,
    /// Only the items that begin at or after byte START and before END; either may be left out
    #[arg(long, value_name = "START:END")]
    pub range: Option<ByteRange>,
    /// How many threads read, over many inputs or within one large file [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub fetching: Fetching,
}

#[derive(Clone, Copy)]
pub struct ByteRange {
    start: u64,
    end: Option<u64>,
}

impl ByteRange {
    pub fn bounds(self) -> Range<u64> {
        self.start..self.end.unwrap_or(u64::MAX)
    }
}

impl FromStr for ByteRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let (start, end) = text
            .split_once(':')
            .ok_or("give START:END, as in 0:64M or 1000:")?;
        let [start, end] = [start, end].map(|part| {
            (!part.is_empty())
                .then(|| parse_size(part).map(|bytes| bytes as u64))
                .transpose()
        });
        let range = Self {
            start: start?.unwrap_or(0),
            end: end?,
        };
        if range.end.is_some_and(|end| end < range.start) {
            Err("END is before START")
        } else {
            Ok(range)
        }
    }
}

impl fmt::Display for ByteRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.start)
            .and_then(|()| self.end.iter().try_for_each(|end| write!(f, "{end}")))
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum JsonFormat {
    /// One line for each record
    Jsonl,
    /// One document for each input
    Json,
}
