//! `feedpull fields`.

use std::io::{self, Write};

use feedpull::path::{FieldPath, FieldSummary, PathStatistics};
use feedpull::{Event, Options, Reader};
use serde::Serialize;

use crate::args::{Fields, FieldsFormat, Inputs};
use crate::batch::{Batch, Record, Stop, visit_records};
use crate::failure::{ExitStatus, Failure, Outcome, printable};
use crate::input::Source;
use crate::warnings::WarningSummary;
use crate::{json, output};

/// The column of `table` that holds the input's name.
pub const INPUT_COLUMN: &str = "input";
const MAX_TEXT_EXAMPLE_CHARS: usize = 60;
/// A longer path is not aligned with the others.
const MAX_PATH_WIDTH: usize = 60;

pub fn run(arguments: &Fields) -> Outcome {
    let batch = Batch::new(&arguments.inputs)?;
    let mut summary = FieldSummary::new();
    let mut status = ExitStatus::Success;
    for input in batch.inputs() {
        let mut warnings = WarningSummary::default();
        let opened = batch.open(input, build_options(&arguments.inputs));
        let outcome = opened.and_then(|opened| {
            batch.read_range(input, opened, |reader| {
                summarize_items(reader, &mut summary, &mut warnings)
            })
        });
        let outcome = outcome.and_then(|()| {
            warnings.print_count(input);
            warnings.check_data_loss(input)
        });
        match outcome {
            Err(path_limit @ Failure::Message(_)) => return Err(path_limit),
            Err(failure) => status = status.max(failure.report()),
            Ok(()) => {}
        }
    }
    let paths = list_paths(&summary);
    let mut out = output::buffered();
    match arguments.format {
        FieldsFormat::Text => print_text(&paths, &mut out)?,
        FieldsFormat::Jsonl => print_json_lines(&paths, &mut out)?,
    }
    out.flush()?;
    match status {
        ExitStatus::Success => Ok(()),
        _ => Err(Failure::Reported(status)),
    }
}

/// Returns the options for evaluating any path.
pub fn build_options(arguments: &Inputs) -> Options {
    let options = arguments.reading.options().stream_channel(true);
    arguments.reading.within_json_depth(options)
}

/// Adds the items of `reader` to `summary`. Too many paths are a [`Failure::Message`].
pub fn summarize_items(
    reader: &mut Reader<Source>,
    summary: &mut FieldSummary,
    warnings: &mut WarningSummary,
) -> Result<(), Stop> {
    visit_records(reader, |record| {
        match record {
            Record::Item(item) => summary.add_item(item).map_err(|error| {
                let message = format!("{error}; `table --fields` reads any that you name");
                Stop::Command(Failure::Message(message))
            })?,
            Record::Event(Event::Warning(warning)) => warnings.add(&warning),
            _ => {}
        }
        Ok(())
    })
}

/// Returns the paths of `summary` as `table` takes them.
pub fn list_paths(summary: &FieldSummary) -> Vec<PathStatistics> {
    let mut paths = summary.list_paths();
    for statistics in &mut paths {
        if statistics.path.to_string() == INPUT_COLUMN {
            statistics.path = format!("extensions/{INPUT_COLUMN}")
                .parse::<FieldPath>()
                .expect("the constant is a name");
        }
    }
    paths
}

fn print_json_lines(paths: &[PathStatistics], out: &mut impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        path: String,
        item_count: u64,
        max_occurrences: u64,
        example: &'a str,
    }
    let mut buffer = Vec::new();
    for statistics in paths {
        let line = Line {
            path: statistics.path.to_string(),
            item_count: statistics.item_count,
            max_occurrences: statistics.max_occurrences,
            example: &statistics.example,
        };
        json::append(&mut buffer, &line);
        buffer.push(b'\n');
    }
    out.write_all(&buffer)
}

fn print_text(paths: &[PathStatistics], out: &mut impl Write) -> io::Result<()> {
    let names: Vec<String> = paths
        .iter()
        .map(|statistics| printable(&statistics.path.to_string()))
        .collect();
    let Some(width) = names.iter().map(|name| name.chars().count()).max() else {
        return Ok(());
    };
    let width = width.clamp("path".len(), MAX_PATH_WIDTH);
    writeln!(
        out,
        "{:width$}  item_count  max_occurrences  example",
        "path"
    )?;
    for (name, statistics) in names.iter().zip(paths) {
        let words: Vec<&str> = statistics.example.split_whitespace().collect();
        writeln!(
            out,
            "{name:width$}  {:>10}  {:>15}  {:.MAX_TEXT_EXAMPLE_CHARS$}",
            statistics.item_count,
            statistics.max_occurrences,
            printable(&words.join(" "))
        )?;
    }
    Ok(())
}
