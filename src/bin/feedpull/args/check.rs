//! The arguments of the commands that judge a feed.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use feedpull::validate::Profile;

use super::fetching::Fetching;
use super::reading::Reading;

#[derive(Args)]
pub struct Check {
    /// Files, URLs, or - for standard input; gzip is unpacked
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub fetching: Fetching,
}

#[derive(Args)]
#[command(
    mut_arg("strict", |argument| argument.help("Exit 1 if there is a warning, too")),
    mut_arg("base", |argument| argument.hide(true))
)]
pub struct Validate {
    /// Also check what a large consumer of feeds requires
    #[arg(long, value_enum)]
    pub profile: Option<ProfileName>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = FindingFormat::Text)]
    pub format: FindingFormat,
    /// Files, URLs, or - for standard input; gzip is unpacked
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub fetching: Fetching,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ProfileName {
    /// Apple Podcasts and PSP-1
    Podcast,
    /// Google Merchant Center
    Merchant,
}

impl From<ProfileName> for Profile {
    fn from(name: ProfileName) -> Self {
        match name {
            ProfileName::Podcast => Self::Podcast,
            ProfileName::Merchant => Self::Merchant,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FindingFormat {
    /// The first three findings of each rule, and a count of the rest
    Text,
    /// One object for each finding
    Jsonl,
}
