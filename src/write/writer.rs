//! Sequences the parts of a document, whatever its format.

use std::borrow::Cow;
use std::io::{self, Write};

use super::atom::AtomWriter;
use super::format::{ChannelPart, FormatWriter};
use super::json::JsonWriter;
use super::late;
use super::options::{Target, WriterOptions};
use super::rss::RssWriter;
use super::summary::FeedSummary;
use crate::model::{Channel, Extensions, Feed, Item};

/// While the channel lacks a required field, up to this much of the items' output is buffered.
const MAX_BUFFERED_BYTES: usize = 1 << 20;

const INITIAL_BUFFER_BYTES: usize = 16 << 10;

/// Writes a whole feed to a string.
pub fn to_string(feed: &Feed, target: Target) -> String {
    to_string_with(feed, target, WriterOptions::new())
}

/// As [`to_string`], with options.
pub fn to_string_with(feed: &Feed, target: Target, options: WriterOptions) -> String {
    let mut summary = FeedSummary::default();
    feed.items.iter().for_each(|item| summary.add_item(item));
    let write = || {
        let out = StringSink(String::new());
        let mut writer =
            Writer::with_options(out, target, &feed.channel, options.summary(summary))?;
        feed.items.iter().try_for_each(|item| writer.item(item))?;
        writer.finish()
    };
    write().expect("each write is valid UTF-8").0
}

/// Validates each item's output while it is in the CPU cache, which is faster than validating the whole document.
struct StringSink(String);

impl Write for StringSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = simdutf8::basic::from_utf8(bytes).map_err(io::Error::other)?;
        self.0.push_str(text);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes a channel, then items one at a time, in constant memory.
///
/// Each item is one `write_all`, so give it a `BufWriter` if writes are costly. The document is
/// complete only after [`finish`](Self::finish).
#[derive(Debug)]
#[must_use = "the document is not complete until `finish` is called"]
pub struct Writer<W: Write> {
    out: W,
    format: Box<dyn FormatWriter>,
    buffer: String,
    channel: Channel,
    /// `channel` as it was written, if required fields had to be derived.
    completed: Option<Channel>,
    summary: FeedSummary,
    /// `summary` covers every item, and `channel` is final.
    is_summary_final: bool,
    has_started: bool,
    has_streamed_extensions: bool,
}

impl<W: Write> Writer<W> {
    /// Begins a document with the channel as it is known so far.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn new(out: W, target: Target, channel: &Channel) -> io::Result<Self> {
        Self::with_options(out, target, channel, WriterOptions::new())
    }

    /// As [`new`](Self::new), with options.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn with_options(
        out: W,
        target: Target,
        channel: &Channel,
        options: WriterOptions,
    ) -> io::Result<Self> {
        let format: Box<dyn FormatWriter> = match target {
            Target::Rss => Box::new(RssWriter::new(channel, options.stylesheet_url)),
            Target::Atom => Box::new(AtomWriter::new(channel, options.stylesheet_url)),
            Target::Json => Box::new(JsonWriter::default()),
        };
        let mut writer = Self {
            out,
            format,
            buffer: String::with_capacity(INITIAL_BUFFER_BYTES),
            channel: channel.clone(),
            completed: None,
            is_summary_final: options.summary.is_some(),
            summary: options.summary.unwrap_or_default(),
            has_started: false,
            has_streamed_extensions: false,
        };
        if writer.is_summary_final || writer.format.is_complete(channel) {
            writer.write_start()?;
        }
        Ok(writer)
    }

    /// Writes one item.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn item(&mut self, item: &Item) -> io::Result<()> {
        self.format
            .write_item(&mut self.buffer, item, &self.channel);
        if !self.is_summary_final && (!self.has_started || self.completed.is_some()) {
            self.summary.add_item(item);
        }
        self.drain_buffer()
    }

    /// Writes more of the channel's extensions, as [`Event::Extensions`](crate::Event::Extensions) gives them.
    ///
    /// JSON Feed output omits them, since they are XML.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn extensions(&mut self, extensions: &Extensions) -> io::Result<()> {
        let extensions = match std::mem::replace(&mut self.has_streamed_extensions, true) {
            true => Cow::Borrowed(extensions),
            false => late::strip_repeated_extensions(extensions, &self.channel.extensions),
        };
        self.summary.add_extensions(&extensions);
        self.format
            .write_extensions(&mut self.buffer, &extensions, &self.channel);
        self.drain_buffer()
    }

    /// Writes all buffered output, and flushes `out`. The writer stops waiting for the channel's required fields.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn flush(&mut self) -> io::Result<()> {
        if !self.has_started {
            self.write_start()?;
        }
        self.out.flush()
    }

    /// Returns the output. Writing to it would corrupt the document.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Ends the document, flushes, and returns `out`.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn finish(self) -> io::Result<W> {
        self.write_end(None)
    }

    /// As [`finish`](Self::finish), first writing what `channel` has gained since [`new`](Self::new).
    ///
    /// A field that has been written cannot be changed.
    ///
    /// # Errors
    /// When `out` fails.
    pub fn finish_with(self, channel: &Channel) -> io::Result<W> {
        self.write_end(Some(channel))
    }

    /// Writes the start of the document, and then the buffered items.
    fn write_start(&mut self) -> io::Result<()> {
        if !self.format.is_complete(&self.channel) {
            let completed = self.completed.insert(self.channel.clone());
            self.format
                .fill_required(completed, &self.summary, self.is_summary_final);
        }
        let completed = self.completed.as_ref().unwrap_or(&self.channel);
        let part = ChannelPart {
            original: &self.channel,
            completed,
            pending: completed,
            written: None,
            streamed_fields: self.summary.streamed_fields,
        };
        let buffered_items = if self.buffer.is_empty() {
            String::new()
        } else {
            std::mem::take(&mut self.buffer)
        };
        self.format.write_start(&mut self.buffer, &part);
        self.buffer.push_str(&buffered_items);
        self.has_started = true;
        self.drain_buffer()
    }

    fn write_end(mut self, final_channel: Option<&Channel>) -> io::Result<W> {
        if !self.has_started {
            if let Some(final_channel) = final_channel {
                let mut extensions = std::mem::take(&mut self.channel.extensions);
                self.channel = final_channel.clone();
                // A reader that streams extensions leaves the early ones out of the final channel.
                if self.has_streamed_extensions {
                    let late = late::subtract_extensions(&final_channel.extensions, &extensions);
                    late.iter()
                        .for_each(|element| extensions.push_copy(element));
                    self.channel.extensions = extensions;
                }
            }
            self.is_summary_final = true;
            self.write_start()?;
        }
        let original = final_channel.unwrap_or(&self.channel);
        let written = self.completed.as_ref().unwrap_or(&self.channel);
        let mut completed = Cow::Borrowed(written);
        let mut pending = Channel::default();
        if final_channel.is_some() || !self.format.is_complete(written) {
            let channel = completed.to_mut();
            late::merge_channel(channel, original);
            self.format.fill_required(channel, &self.summary, true);
            pending = late::subtract_channel(channel, written);
        }
        let part = ChannelPart {
            original,
            completed: &completed,
            pending: &pending,
            written: Some(written),
            streamed_fields: self.summary.streamed_fields,
        };
        self.format.write_end(&mut self.buffer, &part);
        self.drain_buffer()?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn drain_buffer(&mut self) -> io::Result<()> {
        if self.has_started {
            let result = self.out.write_all(self.buffer.as_bytes());
            self.buffer.clear();
            result
        } else if self.buffer.len() > MAX_BUFFERED_BYTES {
            self.write_start()
        } else {
            Ok(())
        }
    }
}
