//! Opens an input: a file, a URL or standard input, gzipped or not.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use feedpull::fetch::Request;
use feedpull::{Options, Reader};

use crate::args::{ByteRange, Fetching};
use crate::failure::{ExitStatus, Failure, label, say};
use crate::progress::Watched;
use crate::read_ahead::ReadAhead;

/// How other kinds of file begin, what they are, and what to pipe them through.
const CONTAINERS: &[(&[u8], &str, Option<&str>)] = &[
    (b"PK\x03\x04", "a zip archive", Some("unzip -p")),
    (b"\x28\xB5\x2F\xFD", "zstd data", Some("zstd -dc")),
    (b"\xFD7zXZ\0", "xz data", Some("xz -dc")),
    (b"BZh", "bzip2 data", Some("bzip2 -dc")),
    (b"WARC/", "a WARC archive of many responses", None),
];
const GZIP: &[u8] = b"\x1F\x8B";
const SIGNATURE_BYTES: u64 = 6;

/// An input, with the options to read it by.
pub struct Opened {
    source: Source,
    options: Options,
    /// Whether opening the input again gives the same bytes.
    is_regular_file: bool,
    /// Whether a stream is read on a thread of its own.
    reads_ahead: bool,
}

pub enum Source {
    File(Watched<File>),
    /// What can be read only from its start, and what it is.
    Stream(Box<dyn Read + Send>, &'static str),
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Stream(stream, _) => stream.read(buffer),
        }
    }
}

impl Seek for Source {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self {
            Self::File(file) => file.seek(position),
            Self::Stream(..) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }
}

impl Opened {
    /// Wraps a source that is read on the calling thread.
    pub fn from_parts(source: Source, options: Options) -> Self {
        Self {
            source,
            options,
            is_regular_file: false,
            reads_ahead: false,
        }
    }

    pub fn into_parts(self) -> (Source, Options) {
        let source = match self.source {
            Source::Stream(stream, kind) if self.reads_ahead => {
                Source::Stream(Box::new(ReadAhead::spawn(stream)), kind)
            }
            source => source,
        };
        (source, self.options)
    }

    pub fn is_regular_file(&self) -> bool {
        self.is_regular_file
    }

    /// Sets how many threads this input may use. By default it is the number of cores.
    pub fn with_thread_count(self, thread_count: usize) -> Self {
        Self {
            reads_ahead: thread_count > 1,
            ..self
        }
    }

    pub fn reader(self) -> Reader<Source> {
        let (source, options) = self.into_parts();
        Reader::with_options(source, options)
    }

    pub fn reader_of(
        self,
        input: &Path,
        range: Option<ByteRange>,
    ) -> Result<Reader<Source>, Failure> {
        match (range, &self.source) {
            (None, _) => Ok(self.reader()),
            (Some(_), Source::Stream(_, kind)) => Err(Failure::of(
                input,
                format_args!(
                    "--range needs a plain file, and this is {kind}, which can be read only from its start"
                ),
            )),
            (Some(range), Source::File(_)) => {
                Reader::with_range(self.source, range.bounds(), self.options)
                    .map_err(|error| Failure::of(input, error))
            }
        }
    }
}

pub fn open(
    input: &Path,
    options: Options,
    fetching: &Fetching,
    shows_progress: bool,
) -> Result<Opened, Failure> {
    let failed = |cause| Failure::of(input, cause);
    let Some(url) = url(input) else {
        return Ok(Opened {
            source: local(input, shows_progress).map_err(failed)?,
            options,
            is_regular_file: input != Path::new("-") && input.is_file(),
            reads_ahead: count_cores() > 1,
        });
    };
    let response = fetching
        .request(url)
        .and_then(|request| fetching.client().feed(request))
        .map_err(|error| Failure::of(input, error))?;
    if let Some(address) = response.moved_to() {
        say(format_args!(
            "{}: moved permanently to {address}",
            label(input)
        ));
    } else if response.found_on().is_some() {
        say(format_args!(
            "{}: this is a page; reading the feed that it points to, {}",
            label(input),
            response.url()
        ));
    }
    if !response.is_modified() {
        say(format_args!("{}: not modified", label(input)));
        return Err(Failure::Reported(ExitStatus::Success));
    }
    let options = response.options(options);
    Ok(Opened {
        source: Source::Stream(
            Box::new(Watched::new(response, None, shows_progress)),
            "a download",
        ),
        options,
        is_regular_file: false,
        reads_ahead: count_cores() > 1,
    })
}

/// The count is cached, because the operating system is asked through several files.
pub fn count_cores() -> usize {
    static CORE_COUNT: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORE_COUNT
}

/// The input as a URL, if it is written as one, or begins with a host's name and is no file.
pub fn url(input: &Path) -> Option<&str> {
    const GENERIC_DOMAINS: &[&str] = &[
        "com", "org", "net", "edu", "gov", "info", "biz", "dev", "app", "blog", "news", "xyz",
        "social",
    ];
    const FILE_ENDINGS: &[&str] = &["gz", "xz", "md", "rs", "py", "sh", "js", "db"];
    let text = input.to_str()?.trim();
    let has_scheme = text.split_once("://").is_some_and(|(scheme, _)| {
        scheme.len() > 1 && scheme.bytes().all(|b| b.is_ascii_alphabetic() || b == b':')
    });
    let address = Request::redact(text);
    let host = address.split(['/', '?', ':']).next().unwrap_or("");
    let is_domain = |(name, domain): (&str, &str)| {
        let is_country = domain.len() == 2
            && domain.bytes().all(|b| b.is_ascii_lowercase())
            && !FILE_ENDINGS.contains(&domain);
        !name.is_empty()
            && (name.starts_with("www.") || is_country || GENERIC_DOMAINS.contains(&domain))
    };
    let is_host = host == "localhost"
        || host.parse::<std::net::Ipv4Addr>().is_ok()
        || host.rsplit_once('.').is_some_and(is_domain);
    (has_scheme || is_host && !input.exists() && !Path::new(host).exists()).then_some(text)
}

pub fn refuse_standard_input_twice<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    match inputs
        .into_iter()
        .filter(|input| *input == Path::new("-"))
        .count()
    {
        0 | 1 => Ok(()),
        _ => Err(Failure::Usage(
            "standard input (-) is given twice, and can be read only once".into(),
        )),
    }
}

/// Opens a file or standard input.
pub fn local(input: &Path, shows_progress: bool) -> io::Result<Source> {
    if input == Path::new("-") {
        return stream(Watched::new(io::stdin(), None, shows_progress), "a pipe");
    }
    let mut file = File::open(input)?;
    let Some(length) = file
        .metadata()
        .ok()
        .filter(|metadata| metadata.is_file())
        .map(|metadata| metadata.len())
    else {
        return stream(Watched::new(file, None, shows_progress), "a pipe");
    };
    let is_gzip = signature(&mut file)?.starts_with(GZIP);
    file.rewind()?;
    let file = Watched::new(file, Some(length), shows_progress);
    if is_gzip {
        stream(file, "gzip")
    } else {
        Ok(Source::File(file))
    }
}

fn stream(source: impl Read + Send + 'static, kind: &'static str) -> io::Result<Source> {
    let mut unpacked = feedpull::gunzip(source)?;
    Ok(Source::Stream(
        Box::new(Cursor::new(signature(&mut unpacked)?).chain(unpacked)),
        kind,
    ))
}

/// The first bytes of `source`, unless they show a kind of file that holds feeds and is none.
fn signature(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(SIGNATURE_BYTES).read_to_end(&mut start)?;
    let Some((_, kind, tool)) = CONTAINERS
        .iter()
        .find(|(signature, ..)| start.starts_with(signature))
    else {
        return Ok(start);
    };
    let advice = tool.map_or("take each feed out of it first".to_owned(), |tool| {
        format!("read it through a pipe: {tool} FILE | feedpull parse -")
    });
    Err(io::Error::other(format!(
        "not a feed: the input is {kind}; {advice}"
    )))
}
