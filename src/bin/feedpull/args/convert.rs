//! The arguments of the commands that write one document.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::fetching::Fetching;
use super::reading::Reading;
use super::selection::Selection;

#[derive(Args)]
pub struct Convert {
    /// A file, a URL, or - for standard input; gzip is unpacked
    pub input: PathBuf,
    /// The format to write
    #[arg(long, value_enum)]
    pub to: FeedFormat,
    /// Add an xml-stylesheet instruction that refers to this XSLT or CSS file (RSS and Atom)
    #[arg(long, value_name = "URL")]
    pub stylesheet: Option<String>,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub fetching: Fetching,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FeedFormat {
    Rss,
    Atom,
    Json,
}

#[derive(Args)]
pub struct Render {
    /// A file, a URL, or - for standard input; gzip is unpacked
    pub input: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub fetching: Fetching,
}
