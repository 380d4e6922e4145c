//! `feedpull table`.

mod columns;
mod csv;
mod destination;
mod discovery;
mod json_lines;
mod parquet;

use std::borrow::Borrow;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use clap::ValueEnum;
use feedpull::path::{FieldPath, PathSet};
use feedpull::{Event, FieldValue, Item, Options};

use self::columns::Column;
use self::destination::Destination;
use self::discovery::FirstPass;
use crate::args::{ColumnSpec, Table, TableFormat};
use crate::batch::{Batch, Part, Record, Stop, visit_records};
use crate::failure::{Failure, Outcome, label, say};
use crate::fields::build_options;
use crate::filter::Filter;
use crate::input::Opened;
use crate::jobs::Lane;
use crate::path_usage::{Flag, list_required_paths};
use crate::warnings::WarningSummary;

pub fn run(arguments: &Table) -> Outcome {
    let batch = Batch::new(&arguments.inputs)?.with_limit(arguments.selection.limit);
    let format = choose_format(arguments);
    let output_file = destination::create_output_file(arguments.out.as_deref(), batch.inputs())?;
    let mut specs: Vec<ColumnSpec> = arguments
        .fields
        .iter()
        .flat_map(|list| list.0.clone())
        .collect();
    let mut first_pass = FirstPass::default();
    if specs.is_empty() {
        specs = first_pass.discover_columns(arguments, &batch)?;
    }
    let exporter = Exporter {
        arguments,
        batch: &batch,
        format,
        column_paths: PathSet::new(specs.iter().map(|spec| spec.path.clone()).collect()),
        columns: columns::build_columns(specs)?,
        filter: Filter::new(&arguments.selection),
        has_items: Flag::default(),
        has_rows: Flag::default(),
    };
    let options = exporter.build_options();
    let mut destination = Destination::new(output_file, format, &exporter.columns)?;
    destination.write_all(&exporter.encode_header())?;
    let destination = Arc::new(Mutex::new(destination));
    let has_complete_input = Flag::default();
    let outcome = batch.for_each(destination.clone(), true, |index, mut lane| {
        let input = &batch.inputs()[index];
        let mut warnings = WarningSummary::default();
        if !exporter.filter.is_exhausted() {
            let open = || batch.open(input, options.clone());
            first_pass.read_again(index, open, |opened| match &arguments.rows {
                None => exporter.write_item_rows(input, opened, &mut lane, &mut warnings),
                Some(rows) => {
                    exporter.write_element_rows(rows, input, opened, &mut lane, &mut warnings)
                }
            })?;
        }
        has_complete_input.set_if(|| true);
        warnings.print_count(input);
        warnings.check_data_loss(input)
    });
    if matches!(outcome, Err(Failure::Output(_))) {
        return outcome;
    }
    exporter.print_notes();
    if has_complete_input.is_set() || outcome.is_ok() {
        let destination = Arc::into_inner(destination).expect("the jobs have ended");
        destination
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .commit()?;
    }
    outcome
}

fn choose_format(arguments: &Table) -> TableFormat {
    let by_extension = || {
        let extension = arguments.out.as_ref()?.extension()?.to_str()?;
        TableFormat::from_str(extension, true).ok()
    };
    arguments
        .format
        .or_else(by_extension)
        .unwrap_or(TableFormat::Csv)
}

fn choose_formulas(arguments: &Table) -> csv::Formulas {
    if arguments.raw {
        csv::Formulas::Keep
    } else {
        csv::Formulas::Escape
    }
}

/// Turns items into encoded rows. The threads share it.
struct Exporter<'a> {
    arguments: &'a Table,
    batch: &'a Batch<'a>,
    format: TableFormat,
    columns: Vec<Column>,
    column_paths: PathSet,
    filter: Filter<'a>,
    /// With `--rows`, whether there was any item, and any element at that path.
    has_items: Flag,
    has_rows: Flag,
}

impl Exporter<'_> {
    /// The paths of the columns, and then those of the conditions.
    fn list_paths(&self) -> impl Iterator<Item = &FieldPath> {
        let column_paths = self.columns.iter().map(Column::path);
        column_paths.chain(self.filter.paths())
    }

    fn build_options(&self) -> Options {
        let options = build_options(&self.arguments.inputs);
        if self.arguments.fields.is_empty() {
            return options;
        }
        let paths = self.list_paths().chain(&self.arguments.rows);
        options.only_fields(paths.flat_map(list_required_paths))
    }

    /// Only CSV has a header. It is escaped as cells are, because discovered names are the publisher's text.
    fn encode_header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        if self.format == TableFormat::Csv {
            let names = self.columns.iter().map(Column::name);
            self.append_row(
                names.map(|name| Some(FieldValue::Text(name.into()))),
                &mut header,
            );
        }
        header
    }

    fn write_item_rows(
        &self,
        input: &Path,
        opened: Opened,
        lane: &mut Lane<'_>,
        warnings: &mut WarningSummary,
    ) -> Outcome {
        let input_name = label(input);
        let encode = |item: &Item, out: &mut Vec<u8>| {
            if self.filter.select_item(item) {
                self.record_item(item);
                self.append_values(&self.column_paths.evaluate(item), &input_name, out);
            }
        };
        self.batch
            .read_in_parallel(input, opened, lane, encode, |lane, part| {
                match part {
                    Part::Items(rows) => lane.write_all(rows)?,
                    Part::Event(Event::Warning(warning)) => warnings.add(&warning),
                    Part::Event(_) => {}
                }
                self.check_limit()
            })
    }

    /// Each row repeats the item's own columns, so one item's rows can be far larger than the item.
    /// They are therefore written one at a time, on one thread.
    fn write_element_rows(
        &self,
        rows: &FieldPath,
        input: &Path,
        opened: Opened,
        lane: &mut Lane<'_>,
        warnings: &mut WarningSummary,
    ) -> Outcome {
        let input_name = label(input);
        let paths: Vec<FieldPath> = self.list_paths().cloned().collect();
        let mut buffer = Vec::new();
        let mut write_rows = |item: &Item, lane: &mut Lane<'_>| {
            self.has_items.set_if(|| true);
            let mut is_first_row = true;
            rows.for_each_row(item, &paths, |values| {
                self.has_rows.set_if(|| true);
                if std::mem::take(&mut is_first_row) {
                    self.filter.record_item(item);
                    self.record_item(item);
                }
                let (column_values, condition_values) = values.split_at(self.columns.len());
                if self.filter.select_row(condition_values) {
                    buffer.clear();
                    self.append_values(column_values, &input_name, &mut buffer);
                    lane.write_all(&buffer)?;
                }
                self.check_limit()
            })
        };
        self.batch.read_range(input, opened, |reader| {
            visit_records(reader, |record| {
                match record {
                    Record::Item(item) => write_rows(item, lane)?,
                    Record::Event(Event::Warning(warning)) => warnings.add(&warning),
                    Record::Event(_) => {}
                    Record::Pause => lane.flush()?,
                }
                Ok(())
            })
        })
    }

    /// The columns that the user named. Discovered ones need no notes, because they include any hidden elements.
    fn named_columns(&self) -> &[Column] {
        if self.arguments.fields.is_empty() {
            &[]
        } else {
            &self.columns
        }
    }

    #[inline]
    fn record_item(&self, item: &Item) {
        for column in self.named_columns() {
            column.record_item(item);
        }
    }

    /// Appends the row in which the columns' paths have `values`.
    #[inline]
    fn append_values(
        &self,
        values: &[Option<FieldValue<'_>>],
        input_name: &str,
        out: &mut Vec<u8>,
    ) {
        let cells = self.columns.iter().zip(values);
        self.append_row(
            cells.map(|(column, value)| column.to_cell(value, input_name)),
            out,
        );
    }

    #[inline]
    fn append_row<'a>(
        &self,
        cells: impl Iterator<Item = impl Borrow<Option<FieldValue<'a>>>>,
        out: &mut Vec<u8>,
    ) {
        match self.format {
            TableFormat::Csv => csv::append_row(cells, choose_formulas(self.arguments), out),
            TableFormat::Jsonl => json_lines::append_row(&self.columns, cells, out),
            TableFormat::Parquet => parquet::append_row(cells, out),
        }
    }

    fn check_limit(&self) -> Result<(), Stop> {
        if self.filter.is_exhausted() {
            Err(Stop::Enough)
        } else {
            Ok(())
        }
    }

    fn print_notes(&self) {
        if let Some(rows) = &self.arguments.rows
            && self.has_items.is_set()
            && !self.has_rows.is_set()
        {
            say(format_args!("no item had {rows}, so there are no rows"));
        }
        self.filter.print_notes();
        let is_subset = self.arguments.rows.is_some() || self.filter.paths().next().is_some();
        for column in self.named_columns() {
            column.print_notes(if is_subset { "row" } else { "item" });
        }
    }
}
