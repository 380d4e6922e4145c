//! `feedpull split`.
//!
//! The first pass reads the final channel, because its fields may follow the items and every part needs them.
//! The second pass writes the parts to a staging directory. They are moved into place only if all were written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use feedpull::write::{FeedSummary, Target, Writer, WriterOptions};
use feedpull::{Channel, Event, Format, Item};
use tempfile::TempDir;

use crate::args::Split;
use crate::batch::{Record, Stop, visit_records};
use crate::failure::{Failure, Outcome, label, say};
use crate::filter::Filter;
use crate::input::{self, Opened};
use crate::output_file::create_staging_directory;
use crate::spool::Spool;
use crate::warnings::WarningSummary;

const PART_PREFIX: &str = "part-";
const MIN_NUMBER_WIDTH: usize = 4;

pub fn run(arguments: &Split) -> Outcome {
    let input = &arguments.input;
    refuse_existing_parts(&arguments.out)?;
    let open = || {
        input::open(
            input,
            arguments.reading.options(),
            &arguments.fetching,
            true,
        )
    };
    let mut warnings = WarningSummary::default();
    let mut summary = FeedSummary::default();
    let (channel, copy) = Spool::default().record(open()?, |opened| {
        read_final_channel(input, opened, &mut summary, &mut warnings)
    });
    let channel = channel?;
    let mut reader = copy.map_or_else(open, Ok)?.reader();

    let filter = Filter::new(&arguments.selection);
    let mut splitter = Splitter::new(arguments, &channel, summary)?;
    let result = visit_records(&mut reader, |record| match record {
        _ if filter.is_exhausted() => Err(Stop::Enough),
        Record::Item(item) if filter.select_item(item) => {
            splitter.add_item(item).map_err(Stop::Command)
        }
        _ => Ok(()),
    });
    result.or_else(|stop| stop.outcome(input))?;
    splitter.commit()?;
    filter.print_notes();
    warnings.print_count(input);
    warnings.check_data_loss(input)
}

/// Parts of an earlier run could not be told from the new ones.
fn refuse_existing_parts(output_directory: &Path) -> Outcome {
    let mut entries = fs::read_dir(output_directory)
        .into_iter()
        .flatten()
        .flatten();
    match entries.find(|entry| entry.file_name().to_string_lossy().starts_with(PART_PREFIX)) {
        Some(entry) => Err(Failure::Message(format!(
            "{} exists already; remove the earlier parts, or give another --out",
            entry.path().display()
        ))),
        None => Ok(()),
    }
}

fn read_final_channel(
    input: &Path,
    opened: Opened,
    summary: &mut FeedSummary,
    warnings: &mut WarningSummary,
) -> Result<Channel, Failure> {
    let mut final_channel = Channel::default();
    let result = visit_records(&mut opened.reader(), |record| {
        match record {
            Record::Item(item) => summary.add_item(item),
            Record::Event(Event::End(channel)) => final_channel = *channel,
            Record::Event(Event::Warning(warning)) => warnings.add(&warning),
            Record::Event(Event::Extensions(_)) => {
                let cause = "the channel, which every part repeats, is too large to hold; raise the max_record_bytes option";
                return Err(Stop::Command(Failure::of(input, cause)));
            }
            _ => {}
        }
        Ok(())
    });
    result.or_else(|stop| stop.outcome(input))?;
    Ok(final_channel)
}

struct Splitter<'a> {
    arguments: &'a Split,
    channel: &'a Channel,
    target: Target,
    /// With the summary of all items, every part has the same header and footer.
    writer_options: WriterOptions,
    /// The size of what follows the last item of a part.
    footer_bytes: usize,
    staging_directory: TempDir,
    current_part: Option<Part>,
    part_count: u64,
    item_count: u64,
}

/// The writer fills a buffer, so that an item can be discarded if it makes the file too large.
struct Part {
    writer: Writer<Vec<u8>>,
    file: BufWriter<File>,
    written_bytes: usize,
    item_count: u64,
}

impl<'a> Splitter<'a> {
    fn new(
        arguments: &'a Split,
        channel: &'a Channel,
        summary: FeedSummary,
    ) -> Result<Self, Failure> {
        let writer_options = WriterOptions::new().summary(summary);
        let target = match channel.format {
            Format::Atom03 | Format::Atom10 => Target::Atom,
            Format::Json10 | Format::Json11 => Target::Json,
            _ => Target::Rss,
        };
        let staging_directory = fs::create_dir_all(&arguments.out)
            .and_then(|()| create_staging_directory(&arguments.out))
            .map_err(|cause| Failure::Message(format!("{}: {cause}", arguments.out.display())))?;
        Ok(Self {
            arguments,
            channel,
            target,
            footer_bytes: measure_footer(target, channel, writer_options.clone())?,
            writer_options,
            staging_directory,
            current_part: None,
            part_count: 0,
            item_count: 0,
        })
    }

    fn add_item(&mut self, item: &Item) -> Outcome {
        let max_items = self.arguments.max_items.map_or(u64::MAX, u64::from);
        let mut part = match self.current_part.take() {
            Some(part) if part.item_count < max_items => part,
            Some(full_part) => self.replace_part(full_part)?,
            None => self.start_part()?,
        };
        loop {
            let part_bytes = part.encode_item(item)? + self.footer_bytes;
            if self.allows_size(part_bytes) {
                break;
            }
            if part.item_count == 0 {
                let subject = format!(
                    "the item \"{:.80}\" at byte {}, with the channel,",
                    item.title.as_deref().unwrap_or(&item.key()),
                    item.offset().unwrap_or_default()
                );
                return Err(self.create_size_error(&subject, part_bytes));
            }
            part.discard_item();
            part = self.replace_part(part)?;
        }
        part.keep_item()?;
        self.current_part = Some(part);
        self.item_count += 1;
        Ok(())
    }

    /// Finishes the last part, and moves all into the output directory. A feed without items gives one part.
    fn commit(mut self) -> Outcome {
        let last_part = match self.current_part.take() {
            Some(part) => part,
            None => self.start_part()?,
        };
        self.finish_part(last_part)?;
        let width = self.part_count.to_string().len().max(MIN_NUMBER_WIDTH);
        let extension = match self.target {
            Target::Json => "json",
            _ => "xml",
        };
        for number in 1..=self.part_count {
            let name = format!("{PART_PREFIX}{number:0width$}.{extension}");
            fs::rename(self.get_staged_path(number), self.arguments.out.join(name))?;
        }
        let plural = |count| if count == 1 { "" } else { "s" };
        say(format_args!(
            "wrote {} item{} in {} part{}",
            self.item_count,
            plural(self.item_count),
            self.part_count,
            plural(self.part_count)
        ));
        Ok(())
    }

    fn replace_part(&mut self, part: Part) -> Result<Part, Failure> {
        self.finish_part(part)?;
        Ok(self.start_part()?)
    }

    fn start_part(&mut self) -> io::Result<Part> {
        self.part_count += 1;
        Ok(Part {
            writer: Writer::with_options(
                Vec::new(),
                self.target,
                self.channel,
                self.writer_options.clone(),
            )?,
            file: BufWriter::new(File::create(self.get_staged_path(self.part_count))?),
            written_bytes: 0,
            item_count: 0,
        })
    }

    fn finish_part(&self, mut part: Part) -> Outcome {
        let remainder = part.writer.finish()?;
        let part_bytes = part.written_bytes + remainder.len();
        if !self.allows_size(part_bytes) {
            return Err(self.create_size_error("the channel", part_bytes));
        }
        part.file.write_all(&remainder)?;
        Ok(part.file.flush()?)
    }

    fn get_staged_path(&self, part_number: u64) -> PathBuf {
        self.staging_directory.path().join(part_number.to_string())
    }

    fn allows_size(&self, part_bytes: usize) -> bool {
        self.arguments.max_bytes.is_none_or(|max| part_bytes <= max)
    }

    fn create_size_error(&self, subject: &str, part_bytes: usize) -> Failure {
        Failure::Message(format!(
            "{}: {subject} needs {part_bytes} bytes, which exceeds --max-bytes ({}); no part was written",
            label(&self.arguments.input),
            self.arguments.max_bytes.unwrap_or_default()
        ))
    }
}

impl Part {
    /// Writes `item` to the buffer, and returns the size that the file would have with it.
    fn encode_item(&mut self, item: &Item) -> io::Result<usize> {
        self.writer.item(item)?;
        self.writer.flush()?;
        Ok(self.written_bytes + self.writer.get_mut().len())
    }

    fn keep_item(&mut self) -> io::Result<()> {
        let buffer = self.writer.get_mut();
        self.file.write_all(buffer)?;
        self.written_bytes += buffer.len();
        self.item_count += 1;
        buffer.clear();
        Ok(())
    }

    fn discard_item(&mut self) {
        self.writer.get_mut().clear();
    }
}

fn measure_footer(target: Target, channel: &Channel, options: WriterOptions) -> io::Result<usize> {
    let mut writer = Writer::with_options(Vec::new(), target, channel, options)?;
    writer.item(&Item::default())?;
    writer.flush()?;
    writer.get_mut().clear();
    Ok(writer.finish()?.len())
}
