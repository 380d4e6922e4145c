//! `feedpull parse`.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use feedpull::{Channel, Event, Extensions, Feed, Item, Options, Prefixes};
use serde::Serialize;

use crate::args::{JsonFormat, Parse};
use crate::batch::{Batch, Part, Stop};
use crate::failure::{Failure, Outcome, label};
use crate::filter::Filter;
use crate::jobs::Lane;
use crate::json::append;
use crate::output::Stdout;
use crate::warnings::WarningSummary;

pub fn run(arguments: &Parse) -> Outcome {
    let limit = arguments.selection.limit;
    let batch = Batch::new(&arguments.inputs)?.with_limit(limit);
    let filter = Filter::new(&arguments.selection);
    let out = Arc::new(Mutex::new(Stdout::new()));
    let may_interleave = arguments.format == JsonFormat::Jsonl;
    let outcome = batch.for_each(out, may_interleave, |index, mut lane| {
        // With `--limit 0`, each input's channel is still printed.
        if filter.is_exhausted() && limit != Some(0) {
            return Ok(());
        }
        let input = &batch.inputs()[index];
        let name = batch.names_inputs().then(|| label(input));
        let mut printer = Printer {
            arguments,
            name: name.as_deref(),
            rest: Feed::default(),
            has_channel: false,
            has_items: false,
            spool: None,
            warnings: WarningSummary::default(),
        };
        let outcome = printer
            .print_records(&batch, &filter, input, &mut lane)
            .and_then(|()| printer.warnings.check_data_loss(input));
        match &outcome {
            Err(Failure::Output(_)) => {}
            Err(Failure::Input { cause, .. }) => printer.finish(&mut lane, Some(cause))?,
            _ => printer.finish(&mut lane, None)?,
        }
        outcome
    });
    if !matches!(outcome, Err(Failure::Output(_))) {
        filter.print_notes();
    }
    outcome
}

/// Whether extensions are read only because `--where` may need them.
fn omits_extensions(arguments: &Parse) -> bool {
    !arguments.extensions && !arguments.selection.conditions.is_empty()
}

fn remove_extensions(channel: &mut Channel) {
    channel.extensions = Extensions::default();
    channel.namespaces = Prefixes::default();
}

fn build_options(arguments: &Parse) -> Options {
    let reading = &arguments.inputs.reading;
    let options = reading.options().stream_channel(true);
    if arguments.extensions || omits_extensions(arguments) {
        reading.within_json_depth(options)
    } else {
        options.extensions(false)
    }
}

/// Appends `item` as a line, or as an array element with a comma before it.
fn append_item(arguments: &Parse, input_name: Option<&str>, item: &Item, out: &mut Vec<u8>) {
    let stripped_item = omits_extensions(arguments).then(|| {
        let mut copy = item.clone();
        copy.extensions = Extensions::default();
        if let Some(source) = &mut copy.source {
            remove_extensions(source);
        }
        copy
    });
    let is_line = arguments.format == JsonFormat::Jsonl;
    let labelled = Labelled {
        r#type: is_line.then_some("item"),
        input: input_name.filter(|_| is_line),
        offset: item.offset().filter(|_| arguments.offsets),
        record: stripped_item.as_ref().unwrap_or(item),
    };
    if is_line {
        append(out, &labelled);
        out.push(b'\n');
    } else {
        out.push(b',');
        append(out, &labelled);
    }
}

/// A record, with what the program says about it.
#[derive(Serialize)]
struct Labelled<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    #[serde(flatten)]
    record: T,
}

struct Printer<'a> {
    arguments: &'a Parse,
    name: Option<&'a str>,
    /// What follows the items in a document.
    rest: Feed,
    has_channel: bool,
    has_items: bool,
    /// The channel's extensions that were too many to hold, each after a comma.
    spool: Option<File>,
    warnings: WarningSummary,
}

impl Printer<'_> {
    fn print_records(
        &mut self,
        batch: &Batch<'_>,
        filter: &Filter<'_>,
        input: &Path,
        lane: &mut Lane<'_>,
    ) -> Outcome {
        let arguments = self.arguments;
        let input_name = self.name;
        let encode = |item: &Item, out: &mut Vec<u8>| {
            if filter.select_item(item) {
                append_item(arguments, input_name, item, out);
            }
        };
        let opened = batch.open(input, build_options(arguments))?;
        let mut initial_channel = None;
        batch.read_in_parallel(input, opened, lane, encode, |lane, part| {
            match part {
                Part::Items([b',', items @ ..]) if !self.has_items => {
                    self.has_items = true;
                    lane.write_all(b"{\"items\":[")?;
                    lane.write_all(items)?;
                }
                Part::Items(items) => lane.write_all(items)?,
                Part::Event(event) => {
                    if let (Event::Channel(channel), Some(_)) = (&event, arguments.selection.limit)
                    {
                        initial_channel = Some(channel.clone());
                    }
                    self.print_event(lane, event)?;
                }
            }
            // The output ends as usual, with the channel as it was known at the first item.
            if let Some(channel) = initial_channel.take_if(|_| filter.is_exhausted()) {
                self.print_event(lane, Event::End(channel))?;
                return Err(Stop::Enough);
            }
            Ok(())
        })
    }

    fn print_event(&mut self, lane: &mut Lane<'_>, mut event: Event) -> io::Result<()> {
        if omits_extensions(self.arguments) {
            match &mut event {
                Event::Extensions(_) => return Ok(()),
                Event::Channel(channel) | Event::End(channel) => {
                    remove_extensions(channel);
                }
                _ => {}
            }
        }
        if let Event::Warning(warning) = &event {
            self.warnings.add(warning);
        }
        self.has_channel |= matches!(event, Event::Channel(_));
        match (event, self.arguments.format) {
            (Event::Extensions(more), _) => self.hold(&more),
            (event, JsonFormat::Json) => {
                self.rest.add(event);
                Ok(())
            }
            (Event::Warning(warning), _) => self.line(lane, "warning", warning),
            (Event::Channel(channel), _) => self.line(lane, "channel", channel),
            (Event::End(channel), _) => self.channel(
                lane,
                Labelled {
                    r#type: Some("end"),
                    input: self.name,
                    offset: None,
                    record: *channel,
                },
                b"\n",
            ),
            _ => Ok(()),
        }
    }

    fn line(
        &self,
        lane: &mut Lane<'_>,
        kind: &'static str,
        record: impl Serialize,
    ) -> io::Result<()> {
        let mut line = Vec::new();
        append(
            &mut line,
            &Labelled {
                r#type: Some(kind),
                input: self.name,
                offset: None,
                record,
            },
        );
        line.push(b'\n');
        lane.write_all(&line)
    }

    fn hold(&mut self, extensions: &Extensions) -> io::Result<()> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            none => none.insert(tempfile::tempfile().map_err(|cause| {
                io::Error::other(format!(
                    "no temporary file for the channel's extensions: {cause}"
                ))
            })?),
        };
        let mut list = Vec::new();
        append(&mut list, extensions);
        list[0] = b',';
        spool.write_all(&list[..list.len() - 1])
    }

    /// Prints the final channel, with any extensions that were held for it, and then `after`.
    fn channel(
        &mut self,
        lane: &mut Lane<'_>,
        mut channel: Labelled<'_, Channel>,
        after: &[u8],
    ) -> io::Result<()> {
        let (mut start, mut own) = (Vec::new(), Vec::new());
        let Some(mut spool) = self.spool.take() else {
            append(&mut start, &channel);
            return lane.write_all(&[&start, after].concat());
        };
        append(&mut own, &std::mem::take(&mut channel.record.extensions));
        append(&mut start, &channel);
        spool.seek(io::SeekFrom::Start(u64::from(own == b"[]")))?;
        lane.print_at_once(|out| {
            out.write_all(
                &[
                    &start[..start.len() - 1],
                    b",\"extensions\":",
                    &own[..own.len() - 1],
                ]
                .concat(),
            )?;
            io::copy(&mut spool, out)?;
            out.write_all(&[b"]}", after].concat())
        })
    }

    /// After an error a document is still closed, so the items before it can be used.
    fn finish(mut self, lane: &mut Lane<'_>, error: Option<&str>) -> io::Result<()> {
        #[derive(Serialize)]
        struct Message<'a> {
            message: &'a str,
        }
        let has_error_rows = self.arguments.inputs.inputs_from.is_some();
        if self.arguments.format == JsonFormat::Jsonl {
            return error.filter(|_| has_error_rows).map_or(Ok(()), |message| {
                self.line(lane, "error", Message { message })
            });
        } else if !self.has_channel && !has_error_rows {
            return Ok(());
        }
        let Feed {
            channel,
            warnings,
            more_warnings,
            ..
        } = std::mem::take(&mut self.rest);
        let mut end = Vec::new();
        member(
            &mut end,
            "warnings",
            Some(warnings).filter(|warnings| !warnings.is_empty()),
        );
        member(
            &mut end,
            "more_warnings",
            Some(more_warnings).filter(|count| *count > 0),
        );
        member(&mut end, "input", self.name);
        member(&mut end, "error", error);
        end.extend(b"}\n");
        lane.write_all(if self.has_items {
            b"]"
        } else {
            b"{\"items\":[]"
        })?;
        if !self.has_channel {
            return lane.write_all(&end);
        }
        lane.write_all(b",\"channel\":")?;
        self.channel(
            lane,
            Labelled {
                r#type: None,
                input: None,
                offset: None,
                record: channel,
            },
            &end,
        )
    }
}

fn member(out: &mut Vec<u8>, key: &str, value: Option<impl Serialize>) {
    if let Some(value) = value {
        out.extend([b",\"", key.as_bytes(), b"\":"].concat());
        append(out, &value);
    }
}
