//! The arguments of the commands that read HTML pages.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::fetching::Fetching;
use super::values::{parse_absolute_url, parse_seconds};

#[derive(Args)]
pub struct Discover {
    #[command(flatten)]
    pub page: PageInput,
    /// Also take links whose address holds this text; may be repeated
    #[arg(long = "pattern", value_name = "TEXT")]
    pub patterns: Vec<String>,
    #[command(flatten)]
    pub fetching: Fetching,
}

#[derive(Args)]
pub struct Chapters {
    #[command(flatten)]
    pub page: PageInput,
    #[command(flatten)]
    pub scraping: Scraping,
}

#[derive(Args)]
pub struct Scrape {
    /// The contents page
    pub url: String,
    /// The directory to save to; a second run fetches only what is missing from it
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// A CSS selector for each chapter's text
    #[arg(long, value_name = "CSS")]
    pub text_selector: Option<String>,
    /// The pages' encoding, for a site that declares it wrongly
    #[arg(long, value_name = "LABEL")]
    pub charset: Option<String>,
    #[command(flatten)]
    pub scraping: Scraping,
}

#[derive(Args)]
pub struct PageInput {
    /// A URL, a file, or - for standard input
    pub input: PathBuf,
    /// The URL that a file came from
    #[arg(long, value_name = "URL", value_parser = parse_absolute_url)]
    pub base: Option<String>,
    /// The page's encoding; it beats the page's own <meta>
    #[arg(long, value_name = "LABEL")]
    pub charset: Option<String>,
}

#[derive(Args)]
pub struct Scraping {
    /// A CSS selector for the chapter links or what holds them
    #[arg(long, value_name = "CSS")]
    pub selector: Option<String>,
    /// The least time between requests
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = parse_seconds)]
    pub delay: Duration,
    #[command(flatten)]
    pub fetching: Fetching,
}
