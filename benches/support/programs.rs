//! Contests with another process in them: the `feedpull` program, pugixml, lxml and xml2arrow.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::Duration;

use feedpull::{Options, Reader};
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

use super::generate::{self, ENGLISH, Shape};
use super::inputs::{feeds, sizes};
use super::{Contest, Entrant, Run, contest, keep};

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers");

fn run(command: &mut Command) {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.expect("the program starts").success(), "{command:?}");
}

fn feedpull(words: &[&str], files: &[PathBuf]) {
    run(Command::new(env!("CARGO_BIN_EXE_feedpull"))
        .args(words)
        .args(files));
}

fn save(directory: &TempDir, name: &str, bytes: &[u8]) -> PathBuf {
    let path = directory.path().join(name);
    fs::write(&path, bytes).expect("the directory can be written");
    path
}

fn create_directory() -> TempDir {
    tempfile::tempdir().expect("there is a temporary directory")
}

/// Whole records beside pugixml's bare tree, on the feeds that it reads. It needs `c++` and pugixml's development files.
pub fn tree() -> Vec<Contest> {
    let directory = Rc::new(create_directory());
    let program = directory.path().join("pugixml");
    let mut compiler = Command::new("c++");
    compiler
        .args(["-O2", &format!("{PEERS}/pugixml.cpp"), "-lpugixml", "-o"])
        .arg(&program);
    if !compiler.status().is_ok_and(|status| status.success()) {
        eprintln!("pugixml could not be built, so its contests are left out");
        return Vec::new();
    }
    let each = |(name, bytes): (String, Vec<u8>)| {
        let (path, program, directory) = (
            save(&directory, &name, &bytes),
            program.clone(),
            Rc::clone(&directory),
        );
        let time = move |repeats: u64| {
            let output = Command::new(&program)
                .current_dir(directory.path())
                .arg(&path)
                .arg(repeats.to_string())
                .output();
            String::from_utf8(output.ok()?.stdout)
                .ok()?
                .parse()
                .ok()
                .map(Duration::from_secs_f64)
        };
        time(1).filter(|_| str::from_utf8(&bytes).is_ok())?;
        let peer = Entrant {
            name: "pugixml",
            bytes: bytes.len(),
            time: Box::new(move |n| time(n).expect("it ran once")),
        };
        let mut contest = contest(
            &name,
            bytes.len(),
            bytes,
            &[("feedpull", |bytes| keep(feedpull::parse(bytes)))],
        );
        contest.entrants.push(peer);
        Some(contest)
    };
    feeds().into_iter().filter_map(each).collect()
}

/// The program over 200 MB of files, beside the library reading them on one thread. Neither keeps extensions.
pub fn many_files() -> Vec<Contest> {
    fn read(file: File) {
        Reader::with_options(file, Options::new().extensions(false))
            .items()
            .for_each(keep);
    }
    let (directory, feeds) = (create_directory(), feeds());
    let bytes: usize = feeds.iter().map(|(_, bytes)| bytes.len()).sum();
    let paths: Vec<_> = feeds
        .iter()
        .map(|(name, bytes)| save(&directory, name, bytes))
        .collect();
    let copies = 200_000_000usize.div_ceil(bytes).min(200);
    let paths = std::iter::repeat_n(paths, copies).flatten().collect();
    let runs: &[Run<(TempDir, Vec<PathBuf>)>] = &[
        ("--jobs 2", |(_, paths)| {
            feedpull(&["parse", "--jobs", "2"], paths)
        }),
        ("--jobs 1", |(_, paths)| {
            feedpull(&["parse", "--jobs", "1"], paths)
        }),
        ("Reader", |(_, paths)| {
            paths.iter().flat_map(File::open).for_each(read)
        }),
    ];
    vec![contest(
        "all feeds",
        bytes * copies,
        (directory, paths),
        runs,
    )]
}

struct Large {
    file: [PathBuf; 1],
    bytes: usize,
    columns: &'static str,
    _directory: TempDir,
}

/// `runs` on a product feed and a WordPress export of the largest size.
fn on_large_files(runs: &[Run<Large>]) -> Vec<Contest> {
    let each = |(shape, columns): (Shape, &'static str)| {
        let (directory, target_bytes) =
            (create_directory(), sizes().into_iter().max().unwrap_or(0));
        let path = directory.path().join("large.xml");
        let bytes = write_feed(&path, shape, target_bytes).expect("the directory can be written");
        let large = Large {
            file: [path],
            bytes,
            columns,
            _directory: directory,
        };
        contest(
            &format!("{shape:?}-{target_bytes}").to_lowercase(),
            bytes,
            large,
            runs,
        )
    };
    [
        (Shape::Product, "g:id,title,g:price,g:availability"),
        (Shape::WordPress, "wp:post_id,title,link,wp:status"),
    ]
    .map(each)
    .into()
}

fn write_feed(path: &Path, shape: Shape, bytes: usize) -> std::io::Result<usize> {
    let (mut out, (head, tail)) = (BufWriter::new(File::create(path)?), generate::frame(shape));
    let (mut text, mut written) = (head.to_owned(), 0);
    for number in 0.. {
        generate::item(&mut text, shape, ENGLISH, number);
        out.write_all(text.as_bytes())?;
        written += text.len();
        text.clear();
        if written >= bytes {
            break;
        }
    }
    out.write_all(tail.as_bytes())?;
    out.into_inner()?.sync_all().map(|()| written + tail.len())
}

fn table(large: &Large, jobs: &str) {
    feedpull(
        &["table", "--jobs", jobs, "--fields", large.columns],
        &large.file,
    );
}

fn bare_loop(large: &Large) {
    let file = BufReader::with_capacity(
        64 << 10,
        File::open(&large.file[0]).expect("the file was written"),
    );
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(file), Vec::new());
    while reader
        .read_event_into(&mut buffer)
        .expect("it is well-formed")
        != quick_xml::events::Event::Eof
    {
        buffer.clear();
    }
}

fn has_python_module(name: &str) -> bool {
    let import = Command::new("python3")
        .args(["-c", &format!("import {name}")])
        .output();
    import.is_ok_and(|output| output.status.success())
}

/// Four columns on one core. lxml takes part if `python3` has it.
pub fn columns() -> Vec<Contest> {
    let mut runs: Vec<Run<Large>> = vec![
        ("table", |large| table(large, "1")),
        ("quick-xml events", bare_loop),
    ];
    if has_python_module("lxml") {
        runs.push(("lxml", |large| {
            run(Command::new("python3")
                .arg(format!("{PEERS}/iterparse.py"))
                .args(&large.file)
                .arg(large.columns));
        }));
    }
    on_large_files(&runs)
}

/// One file on two cores, and as two ranges one after the other.
pub fn cores() -> Vec<Contest> {
    fn halves(large: &Large) {
        for range in [
            format!(":{}", large.bytes / 2),
            format!("{}:", large.bytes / 2),
        ] {
            feedpull(
                &[
                    "table",
                    "--jobs",
                    "1",
                    "--fields",
                    large.columns,
                    "--range",
                    &range,
                ],
                &large.file,
            );
        }
    }
    let tables = on_large_files(&[
        ("two cores", |large| table(large, "2")),
        ("one core", |large| table(large, "1")),
        ("two ranges", halves),
    ]);
    let records = on_large_files(&[
        ("two cores", |large| {
            feedpull(&["parse", "--jobs", "2"], &large.file)
        }),
        ("one core", |large| {
            feedpull(&["parse", "--jobs", "1"], &large.file)
        }),
    ]);
    let named = |command: &'static str| {
        move |contest: Contest| Contest {
            input: format!("{command}, {}", contest.input),
            ..contest
        }
    };
    tables
        .into_iter()
        .map(named("table"))
        .chain(records.into_iter().map(named("parse")))
        .collect()
}

/// A large feed, its gzipped copy, and three of its columns.
struct Export {
    plain_path: PathBuf,
    gzip_path: PathBuf,
    /// The paths for `table`, and the elements for xml2arrow.
    columns: (&'static str, &'static str),
    directory: TempDir,
}

impl Export {
    fn run_table(&self, input: &Path, job_count: &str, options: &[&str]) {
        let arguments = ["table", "--jobs", job_count, "--fields", self.columns.0];
        feedpull(&[&arguments, options].concat(), &[input.to_owned()]);
    }

    fn write_table(&self, file_name: &str) {
        let output_path = self.directory.path().join(file_name);
        let options = ["--out", &output_path.to_string_lossy()];
        self.run_table(&self.plain_path, "1", &options);
    }
}

/// Writes the RSS document `source` with its items repeated, up to at least `min_bytes`.
fn repeat_items(source: &[u8], path: &Path, min_bytes: usize) -> std::io::Result<usize> {
    let start = memchr::memmem::find(source, b"<item>").expect("the feed has an <item>");
    let end = memchr::memmem::rfind(source, b"</item>").expect("the feed has an </item>");
    let (head, rest) = source.split_at(start);
    let (items, tail) = rest.split_at(end + "</item>".len() - start);
    let copy_count = min_bytes.div_ceil(items.len());
    let mut out = BufWriter::new(File::create(path)?);
    out.write_all(head)?;
    (0..copy_count).try_for_each(|_| out.write_all(items))?;
    out.write_all(tail)?;
    out.into_inner()?.sync_all()?;
    Ok(head.len() + copy_count * items.len() + tail.len())
}

fn compress_file(source_path: &Path, gzip_path: &Path) -> std::io::Result<()> {
    let mut encoder = GzEncoder::new(File::create(gzip_path)?, Compression::default());
    std::io::copy(&mut File::open(source_path)?, &mut encoder)?;
    encoder.finish()?.sync_all()
}

/// `runs` on the generated product feed, and on each RSS file in `FEEDPULL_REPEAT` with its items repeated.
///
/// That variable is a list of files, separated as in `PATH`.
fn build_export_contests(runs: &[Run<Export>], needs_gzip: bool) -> Vec<Contest> {
    let min_bytes = sizes().into_iter().max().unwrap_or(0);
    let file_list = std::env::var_os("FEEDPULL_REPEAT");
    let source_paths = file_list.iter().flat_map(std::env::split_paths).map(Some);
    let build_contest = |source_path: Option<PathBuf>| {
        let directory = create_directory();
        let plain_path = directory.path().join("large.xml");
        let gzip_path = directory.path().join("large.xml.gz");
        let (name, columns, written) = match &source_path {
            Some(path) => (
                path.file_stem().unwrap_or_default().to_string_lossy(),
                ("id,title,published", "guid,title,pubDate"),
                fs::read(path).and_then(|source| repeat_items(&source, &plain_path, min_bytes)),
            ),
            None => (
                "product".into(),
                ("g:id,title,g:price", "g:id,title,g:price"),
                write_feed(&plain_path, Shape::Product, min_bytes),
            ),
        };
        let byte_count = written.expect("the source can be read and the copy written");
        if needs_gzip {
            compress_file(&plain_path, &gzip_path).expect("the directory is writable");
        }
        let export = Export {
            plain_path,
            gzip_path,
            columns,
            directory,
        };
        contest(&format!("{name}-{min_bytes}"), byte_count, export, runs)
    };
    source_paths.chain([None]).map(build_contest).collect()
}

/// Three columns on one core. xml2arrow takes part if `python3` has it, and its time includes Python's start.
pub fn compare_with_arrow() -> Vec<Contest> {
    let mut runs: Vec<Run<Export>> = vec![("table", |export| {
        export.run_table(&export.plain_path, "1", &[]);
    })];
    if has_python_module("xml2arrow") {
        runs.push(("xml2arrow", |export| {
            run(Command::new("python3")
                .arg(format!("{PEERS}/arrow_table.py"))
                .arg(&export.plain_path)
                .arg(export.columns.1));
        }));
    }
    build_export_contests(&runs, false)
}

/// Gzipped input on two cores and on one, in bytes of uncompressed input.
pub fn compare_gzip_cores() -> Vec<Contest> {
    let runs: &[Run<Export>] = &[
        ("two cores", |export| {
            export.run_table(&export.gzip_path, "2", &[]);
        }),
        ("one core", |export| {
            export.run_table(&export.gzip_path, "1", &[]);
        }),
    ];
    build_export_contests(runs, true)
}

/// Parquet and CSV on one core, each written to a file.
pub fn compare_table_formats() -> Vec<Contest> {
    let runs: &[Run<Export>] = &[
        ("Parquet", |export| export.write_table("table.parquet")),
        ("CSV", |export| export.write_table("table.csv")),
    ];
    build_export_contests(runs, false)
}
