//! The commands that start from an HTML page: `discover`, `chapters` and `scrape`.

use std::io::{IsTerminal, Read, Write};
use std::path::Path;

use feedpull::discover::{self, Page};

use feedpull::scrape::{self, Book, Progress, Settings, Summary};
use indicatif::ProgressBar;

use crate::args::{Chapters, Discover, PageInput, Scrape, Scraping};
use crate::failure::{Failure, Outcome, say};
use crate::{input, output};

pub fn discover(arguments: &Discover) -> Outcome {
    let input = &arguments.page.input;
    let found = match url(&arguments.page)? {
        Some(url) => arguments
            .fetching
            .request(url)
            .and_then(|request| {
                arguments
                    .fetching
                    .page_client(&arguments.page.charset)
                    .discover(request, &arguments.patterns)
            })
            .map_err(|error| Failure::of(input, error))?,
        None => discover::feeds_matching(
            &read(&arguments.page, arguments.fetching.max_page_bytes)?,
            &arguments.patterns,
        ),
    };
    if found.is_empty() {
        Err(Failure::of(input, "found no feed"))
    } else {
        print(&found)
    }
}

pub fn chapters(arguments: &Chapters) -> Outcome {
    let input = &arguments.page.input;
    let failed = |error| Failure::of(input, error);
    let Some(url) = url(&arguments.page)? else {
        let page = read(&arguments.page, arguments.scraping.fetching.max_page_bytes)?;
        return print(
            &scrape::chapters(&page, arguments.scraping.selector.as_deref()).map_err(failed)?,
        );
    };
    let book =
        Book::open(url, settings(&arguments.scraping, &arguments.page.charset)).map_err(failed)?;
    print(book.chapters())?;
    say_warnings(&book)
}

pub fn scrape(arguments: &Scrape) -> Outcome {
    let mut settings = settings(&arguments.scraping, &arguments.charset);
    settings.text_selector.clone_from(&arguments.text_selector);
    let mut book = Book::open(&arguments.url, settings)
        .map_err(|error| Failure::of(Path::new(&arguments.url), error))?;
    let bar = ProgressBar::new(book.chapters().len() as u64);
    let summary = book.save(&arguments.out, |progress| {
        bar.inc(u64::from(!matches!(progress, Progress::Grew(_))));
        match progress {
            Progress::Grew(total) => bar.set_length(total as u64),
            Progress::Failed(error) => bar.suspend(|| say(error)),
            Progress::Saved(chapter) if !std::io::stderr().is_terminal() => say(format_args!(
                "{}/{} {}",
                bar.position(),
                bar.length().unwrap_or(0),
                chapter.title
            )),
            _ => {}
        }
    });
    bar.finish_and_clear();
    let completeness = say_warnings(&book);
    let Summary {
        saved,
        kept,
        failed,
        ..
    } = summary.map_err(|error| Failure::Message(error.to_string()))?;
    let report = format!(
        "{}: {saved} saved, {kept} already there, {failed} failed",
        arguments.out.display()
    );
    if failed > 0 {
        return Err(Failure::Message(format!("{report}; run it again to retry")));
    }
    say(report);
    completeness
}

/// Fails if the book is known to be incomplete.
fn say_warnings(book: &Book) -> Outcome {
    book.warnings().iter().for_each(say);
    let is_incomplete = book
        .warnings()
        .iter()
        .any(|warning| warning.kind() == scrape::ErrorKind::Incomplete);
    if is_incomplete {
        Err(Failure::Reported(crate::failure::ExitStatus::Failure))
    } else {
        Ok(())
    }
}

fn settings(arguments: &Scraping, charset: &Option<String>) -> Settings {
    let mut settings = Settings::default();
    settings.client = arguments.fetching.page_client(charset);
    settings.pause = arguments.delay;
    settings.headers.clone_from(&arguments.fetching.headers);
    settings.selector.clone_from(&arguments.selector);
    settings
}

fn url(arguments: &PageInput) -> Result<Option<&str>, Failure> {
    match input::url(&arguments.input) {
        Some(_) if arguments.base.is_some() => Err(Failure::Usage(
            "--base is for a page in a file; a URL is its own base".into(),
        )),
        url => Ok(url),
    }
}

fn read(arguments: &PageInput, max_bytes: usize) -> Result<Page, Failure> {
    let input = &arguments.input;
    let base = arguments.base.as_deref().ok_or(Failure::Usage(
        "a page in a file needs --base URL, the address that it came from".into(),
    ))?;
    let mut bytes = Vec::new();
    input::local(input, false)
        .and_then(|source| {
            source
                .take((max_bytes as u64).saturating_add(1))
                .read_to_end(&mut bytes)
        })
        .map_err(|cause| Failure::of(input, cause))?;
    if bytes.len() > max_bytes {
        return Err(Failure::of(
            input,
            format_args!(
                "the page is larger than the page limit of {max_bytes} bytes; --max-page-bytes raises it"
            ),
        ));
    }
    Page::with_charset(bytes, base, arguments.charset.as_deref())
        .map_err(|error| Failure::of(input, error))
}

fn print(rows: &[impl serde::Serialize]) -> Outcome {
    let mut out = output::buffered();
    for row in rows {
        serde_json::to_writer(&mut out, row).map_err(std::io::Error::from)?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
