//! `feedpull convert` and `feedpull render`: one feed in, one document out.

use feedpull::render::Renderer;
use feedpull::write::{Target, Writer, WriterOptions};

use crate::args::{Convert, FeedFormat, Render};
use crate::failure::{Failure, Outcome};
use crate::filter::Filter;
use crate::replay::{Replay, Selector};
use crate::{input, output};

pub fn convert(arguments: &Convert) -> Outcome {
    let target = match arguments.to {
        FeedFormat::Rss => Target::Rss,
        FeedFormat::Atom => Target::Atom,
        FeedFormat::Json => Target::Json,
    };
    let mut writer_options = WriterOptions::new();
    if let Some(url) = &arguments.stylesheet {
        if target == Target::Json {
            return Err(Failure::Usage(
                "--stylesheet needs --to rss or --to atom".into(),
            ));
        }
        writer_options = writer_options.stylesheet(url);
    }
    let options = arguments.reading.options().stream_channel(true);
    let scan_filter = Filter::new(&arguments.selection);
    let selector = Selector {
        select: &|item| scan_filter.select_item(item),
        is_ordered: arguments.selection.limit.is_some(),
    };
    let opened = input::open(&arguments.input, options, &arguments.fetching, true)?;
    let (mut replay, scan) = Replay::scan(&arguments.input, opened, selector);
    scan_filter.print_notes();
    if let Some(channel) = scan.channel() {
        let writer_options = writer_options.summary(scan.summary().clone());
        let mut writer = Writer::with_options(output::buffered(), target, channel, writer_options)?;
        if target != Target::Json {
            replay.for_each_extension_batch(&scan, |batch| writer.extensions(batch))?;
        }
        let filter = Filter::new(&arguments.selection);
        replay.for_each_item(&scan, |item| {
            if filter.select_item(item) {
                writer.item(item)?;
            }
            Ok(())
        })?;
        writer.finish()?;
    }
    scan.report(&arguments.input)
}

pub fn render(arguments: &Render) -> Outcome {
    let options = arguments.reading.options();
    let opened = input::open(&arguments.input, options, &arguments.fetching, true)?;
    let (mut replay, scan) = Replay::scan(&arguments.input, opened, Selector::ALL);
    if let Some(channel) = scan.channel() {
        let mut page = Renderer::new(output::buffered(), channel)?;
        replay.for_each_item(&scan, |item| page.item(item))?;
        page.finish()?;
    }
    scan.report(&arguments.input)
}
