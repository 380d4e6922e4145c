//! A book's directory, which a later run resumes. `docs/scraping.md` fixes its layout.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::book::{self, Book};
use super::manifest::{Manifest, VERSION};
use super::text::Text;
use super::traversal::ChapterData;
use super::urls::PageKeys;
use super::{Chapter, Error, ErrorKind};
use crate::value::html;
use crate::write::{Target, Writer};

const MANIFEST: &str = "book.json";
const FEED: &str = "feed.xml";
const FORMATTED: &str = "formatted";
/// Every file is written under this name first, and renamed when it is whole.
const PARTIAL: &str = ".partial";

/// What [`Book::save`] did with one chapter.
#[derive(Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// It was fetched and saved.
    Saved(&'a Chapter),
    /// An earlier run had saved it.
    Kept(&'a Chapter),
    /// It failed, and the next run will try it again. The error names it.
    Failed(&'a Error),
    /// The chapter led to pages that the list left out, and the book now has this many chapters.
    Grew(usize),
}

/// How many chapters [`Book::save`] fetched, already had, and could not get.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the type's own line says it all")]
pub struct Summary {
    pub saved: usize,
    pub kept: usize,
    pub failed: usize,
}

impl Book {
    /// Saves each chapter in `directory` as a numbered text file, and all of them as `feed.xml`.
    /// Chapters that are already there are not fetched again.
    ///
    /// # Errors
    /// When the directory cannot be written, is in use, or holds something else. A chapter that fails
    /// is not an error: it is reported to `progress`, and counted.
    pub fn save(
        &mut self,
        directory: &Path,
        mut progress: impl FnMut(Progress<'_>),
    ) -> Result<Summary, Error> {
        let directory = OutputDirectory::open(directory)?;
        let mut manifest = directory.read_manifest(self)?;
        let traversal = &mut self.traversal;
        let mut reported_count = traversal.order.chapters().len();
        traversal.restart();
        if traversal.extends_list() {
            traversal
                .order
                .restore(directory.find_restorable_chapters(&manifest)?);
        }
        let mut last_fixed_number = manifest.get_last_number();
        let mut numbers = manifest.merge(&traversal.order, last_fixed_number);
        directory.write_manifest(&manifest)?;
        let mut summary = Summary::default();
        let mut has_indexed_texts = false;
        while let Some(index) = traversal.find_pending_index() {
            let chapter = traversal.order.chapters()[index].clone();
            let key = traversal.order.states()[index].key.clone();
            let chapter_count = traversal.order.chapters().len();
            if chapter_count > reported_count {
                progress(Progress::Grew(chapter_count));
                reported_count = chapter_count;
            }
            let stored = numbers
                .get(&key)
                .map(|number| directory.read_chapter(*number))
                .transpose()?;
            let mut result = None;
            if let Some(data) = stored.flatten().filter(|data| !data.is_truncated) {
                traversal.keep_chapter(index, &data);
                summary.kept += 1;
                progress(Progress::Kept(&chapter));
            } else {
                if !std::mem::replace(&mut has_indexed_texts, true) {
                    for entry in &manifest.chapters {
                        if let Some(data) = directory.read_chapter(entry.number)?
                            && !data.is_truncated
                        {
                            traversal
                                .texts
                                .add(&data.text.to_plain_text(), &entry.chapter.title);
                        }
                    }
                }
                result = traversal.fetch_chapter(index);
            }
            // The manifest is written first, so that no file has a number that it does not list.
            if traversal.order.chapters().len() != chapter_count || !numbers.contains_key(&key) {
                numbers = manifest.merge(&traversal.order, last_fixed_number);
                directory.write_manifest(&manifest)?;
            }
            let Some(result) = result else { continue };
            last_fixed_number = last_fixed_number.max(numbers[&key]);
            match result {
                Ok(data) => {
                    directory.write_chapter(numbers[&key], &chapter.title, &data)?;
                    summary.saved += 1;
                    progress(Progress::Saved(&chapter));
                }
                Err(error) => {
                    summary.failed += 1;
                    progress(Progress::Failed(&error));
                }
            }
        }
        traversal.finish();
        manifest.merge(&traversal.order, last_fixed_number);
        directory.write_manifest(&manifest)?;
        directory.write(&directory.path.join(FEED), |out| {
            let mut writer = Writer::new(out, Target::Rss, &self.channel)?;
            for entry in &manifest.chapters {
                let kept = directory
                    .read_chapter(entry.number)
                    .map_err(io::Error::other)?;
                kept.into_iter().try_for_each(|kept| {
                    writer.item(&book::build_item(kept.text, &entry.chapter))
                })?;
            }
            writer.finish().map(drop)
        })?;
        Ok(summary)
    }
}

struct OutputDirectory<'a> {
    path: &'a Path,
    /// Holds a lock on the directory, on systems that can open one as a file.
    _lock: Option<File>,
}

impl<'a> OutputDirectory<'a> {
    fn open(path: &'a Path) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(|cause| build_error(path, cause))?;
        let lock = File::open(path).ok();
        if let Some(Err(fs::TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return Err(build_error(path, "another run is using this directory"));
        }
        Ok(Self { path, _lock: lock })
    }

    /// The chapters that earlier runs listed, provided the directory is this book's or is free.
    fn read_manifest(&self, book: &Book) -> Result<Manifest, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = self.path.join(MANIFEST);
        let url = book.channel.link.clone().unwrap_or_default();
        let Some(text) = read_text(&path)? else {
            return self.check_is_free().map(|()| Manifest {
                version: VERSION,
                url,
                chapters: Vec::new(),
            });
        };
        if serde_json::from_str(&text).is_ok_and(|Versioned { version }| version > VERSION) {
            return Err(build_error(&path, "a later release of feedpull wrote it"));
        }
        let manifest: Manifest = serde_json::from_str(&text).map_err(|cause| {
            build_error(
                &path,
                format_args!("not a book's list of chapters: {cause}"),
            )
        })?;
        if PageKeys::default().parse_key(&manifest.url) != PageKeys::default().parse_key(&url) {
            return Err(build_error(
                self.path,
                format_args!("the directory holds another book, from {}", manifest.url),
            ));
        }
        Ok(Manifest {
            version: VERSION,
            url,
            ..manifest
        })
    }

    /// Returns the chapters of `manifest` that are saved, or that a saved chapter revealed.
    fn find_restorable_chapters<'m>(
        &self,
        manifest: &'m Manifest,
    ) -> Result<impl Iterator<Item = &'m Chapter> + use<'m>, Error> {
        let mut urls = HashSet::new();
        for entry in &manifest.chapters {
            if let Some(data) = self.read_chapter(entry.number)? {
                urls.insert(entry.chapter.url.clone());
                urls.extend(data.subpages.into_iter().map(|page| page.url));
            }
        }
        let chapters = manifest.chapters.iter().map(|entry| &entry.chapter);
        Ok(chapters.filter(move |chapter| urls.contains(&chapter.url)))
    }

    fn write_manifest(&self, manifest: &Manifest) -> Result<(), Error> {
        self.write(&self.path.join(MANIFEST), |out| {
            Ok(serde_json::to_writer_pretty(out, manifest)?)
        })
    }

    fn check_is_free(&self) -> Result<(), Error> {
        let would_be_ours = |name: &str| {
            name == FEED
                || name == FORMATTED
                || name
                    .strip_suffix(".txt")
                    .is_some_and(|stem| stem.len() >= 4 && stem.bytes().all(|b| b.is_ascii_digit()))
        };
        let names = fs::read_dir(self.path).map_err(|cause| build_error(self.path, cause))?;
        match names
            .flatten()
            .find(|entry| would_be_ours(&entry.file_name().to_string_lossy()))
        {
            Some(entry) => Err(build_error(
                &entry.path(),
                format_args!(
                    "it would be overwritten, and no {MANIFEST} says that it is this book's"
                ),
            )),
            None => Ok(()),
        }
    }

    /// The chapter's text file, and the file with its formatting.
    fn get_chapter_paths(&self, number: u32) -> (PathBuf, PathBuf) {
        (
            self.path.join(format!("{number:04}.txt")),
            self.path.join(FORMATTED).join(format!("{number:04}.json")),
        )
    }

    /// A saved chapter. One with a text file alone, as layout 1 has them, is its paragraphs.
    fn read_chapter(&self, number: u32) -> Result<Option<ChapterData>, Error> {
        let (plain, formatted) = self.get_chapter_paths(number);
        let Some(text) = read_text(&plain)? else {
            return Ok(None);
        };
        if let Some(json) = read_text(&formatted)? {
            return serde_json::from_str(&json).map_err(|cause| build_error(&formatted, cause));
        }
        let lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
        let html = lines
            .map(|line| format!("<p>{}</p>", html::escape(line)))
            .collect::<Vec<_>>()
            .join("\n");
        Ok(Some(ChapterData {
            text: Text {
                html,
                ..Text::default()
            },
            ..ChapterData::default()
        }))
    }

    /// The text file comes last, since it marks the chapter as saved.
    fn write_chapter(&self, number: u32, title: &str, data: &ChapterData) -> Result<(), Error> {
        let (plain, formatted) = self.get_chapter_paths(number);
        fs::create_dir_all(self.path.join(FORMATTED))
            .map_err(|cause| build_error(&formatted, cause))?;
        self.write(&formatted, |out| Ok(serde_json::to_writer(out, data)?))?;
        self.write(&plain, |out| {
            writeln!(
                out,
                "{}\n\n{}",
                title.replace(char::is_control, ""),
                data.text.to_plain_text()
            )
        })
    }

    fn write(
        &self,
        path: &Path,
        content: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), Error> {
        let partial = self.path.join(PARTIAL);
        let _ = fs::remove_file(&partial);
        let written = File::create_new(&partial)
            .map(BufWriter::new)
            .and_then(|mut out| {
                content(&mut out)?;
                out.into_inner()?.sync_data()?;
                fs::rename(&partial, path)
            });
        written.map_err(|cause| {
            let _ = fs::remove_file(&partial);
            build_error(path, cause)
        })
    }
}

/// `None` if there is no such file.
fn read_text(path: &Path) -> Result<Option<String>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(build_error(path, cause)),
    }
}

fn build_error(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Folder, format!("{}: {cause}", path.display()))
}
