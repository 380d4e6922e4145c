//! A progress bar for one input.

use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// An input that is read sooner than this shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// Output to the same terminal would tear the bar, and shows progress well enough itself.
pub fn can_show() -> bool {
    io::stderr().is_terminal() && !io::stdout().is_terminal()
}

pub struct Watched<R> {
    source: R,
    bar: Option<(ProgressBar, Instant)>,
    position: u64,
}

impl<R> Watched<R> {
    pub fn new(source: R, length: Option<u64>, shows_progress: bool) -> Self {
        let template = if length.is_some() {
            "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}"
        } else {
            "{spinner} {bytes} {bytes_per_sec}"
        };
        let style = (shows_progress && can_show())
            .then(|| ProgressStyle::with_template(template).ok())
            .flatten();
        let bar = |style| {
            ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden())
                .with_style(style)
                .with_finish(ProgressFinish::AndClear)
        };
        Self {
            source,
            bar: style.map(|style| (bar(style), Instant::now())),
            position: 0,
        }
    }
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.position += count as u64;
        if let Some((bar, started)) = &self.bar {
            if bar.is_hidden() && started.elapsed() > QUIET_TIME {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.set_position(self.position.max(bar.position()));
        }
        Ok(count)
    }
}

impl<R: Seek> Seek for Watched<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.source
            .seek(position)
            .inspect(|position| self.position = *position)
    }
}
