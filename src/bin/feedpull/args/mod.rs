//! The command line. The doc comments in this module are its help text.

mod check;
mod columns;
mod convert;
mod fetching;
mod pages;
mod reading;
mod records;
mod selection;
mod split;
mod values;

pub use check::*;
use clap::{Parser, Subcommand};
pub use columns::ColumnSpec;
pub use convert::*;
use feedpull::fetch::Request;
pub use fetching::*;
pub use pages::*;
pub use records::*;
pub use selection::Selection;
pub use split::Split;

/// Reads RSS, Atom and JSON Feed as a stream, repairing what is broken.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done (repairs or not), 1 failed, 2 bad usage, 3 done with data loss."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

impl Arguments {
    /// Exits if they are wrong. clap's message quotes them, so it is made again from arguments with no credentials.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let redacted = std::env::args_os().map(|argument| {
                match argument
                    .to_str()
                    .and_then(|text| text.find("://").map(|at| text.split_at(at)))
                {
                    Some((scheme, rest)) => format!("{scheme}{}", Request::redact(rest)).into(),
                    None => argument,
                }
            });
            Self::try_parse_from(redacted).err().unwrap_or(error).exit()
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Print feeds as JSON
    Parse(Parse),
    /// List the field paths that have a value, with counts and an example
    Fields(Fields),
    /// Write fields as CSV, JSON Lines or Parquet, one row for each item or repeated element
    Table(Table),
    /// Cut a feed into smaller feeds, each with the whole channel
    Split(Split),
    /// List the repairs that feeds need as `file:line: message`, and exit 1 if there are any
    Check(Check),
    /// Check feeds against their specifications, and exit 1 if there is an error
    Validate(Validate),
    /// Write a feed as clean RSS, Atom or JSON Feed
    Convert(Convert),
    /// Write a feed as one HTML page
    Render(Render),
    /// List the feeds that a page points to, best first
    Discover(Discover),
    /// List the chapters on a contents page, in reading order
    Chapters(Chapters),
    /// Save a site's chapters as text files and as a feed
    Scrape(Scrape),
}
