//! The arguments of `feedpull split`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::fetching::Fetching;
use super::reading::Reading;
use super::selection::Selection;
use super::values::parse_size;

#[derive(Args)]
#[command(group(ArgGroup::new("part_size").required(true).multiple(true)))]
pub struct Split {
    /// A file, a URL, or - for standard input; gzip is unpacked
    pub input: PathBuf,
    /// The maximum size of a part, such as 2M
    #[arg(long, value_name = "SIZE", value_parser = parse_size, group = "part_size")]
    pub max_bytes: Option<usize>,
    /// The maximum number of items in a part
    #[arg(long, value_name = "N", group = "part_size")]
    pub max_items: Option<NonZeroU64>,
    /// The directory for part-0001.xml, part-0002.xml and so on
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub fetching: Fetching,
}
