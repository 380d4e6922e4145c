//! Where a table's encoded rows go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::columns::Column;
use super::parquet::ParquetWriter;
use crate::args::TableFormat;
use crate::failure::Failure;
use crate::output::Stdout;
use crate::output_file::OutputFile;

pub enum Destination {
    Stdout(Stdout),
    File(OutputFile),
    Parquet(Box<ParquetWriter<OutputFile>>),
}

/// Creates the file for `--out`, so that a wrong path fails before any input is read.
pub fn create_output_file(
    path: Option<&Path>,
    inputs: &[PathBuf],
) -> Result<Option<OutputFile>, Failure> {
    let Some(path) = path else {
        return Ok(None);
    };
    if let Ok(existing) = path.canonicalize()
        && inputs
            .iter()
            .flat_map(|input| input.canonicalize())
            .any(|input| input == existing)
    {
        return Err(Failure::Usage(format!(
            "--out {} would replace an input",
            path.display()
        )));
    }
    OutputFile::create(path)
        .map(Some)
        .map_err(|cause| Failure::Message(format!("{}: {cause}", path.display())))
}

impl Destination {
    pub fn new(
        file: Option<OutputFile>,
        format: TableFormat,
        columns: &[Column],
    ) -> io::Result<Self> {
        Ok(match file {
            Some(file) if format == TableFormat::Parquet => {
                Self::Parquet(Box::new(ParquetWriter::new(file, columns)?))
            }
            Some(file) => Self::File(file),
            None => Self::Stdout(Stdout::new()),
        })
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Stdout(mut stdout) => stdout.flush(),
            Self::File(file) => file.commit(),
            Self::Parquet(writer) => writer.finish()?.commit(),
        }
    }
}

/// Each write is a whole number of rows.
impl Write for Destination {
    fn write(&mut self, rows: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout(stdout) => stdout.write(rows),
            Self::File(file) => file.write(rows),
            Self::Parquet(writer) => writer.write_rows(rows).map(|()| rows.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout(stdout) => stdout.flush(),
            Self::File(_) | Self::Parquet(_) => Ok(()),
        }
    }
}
