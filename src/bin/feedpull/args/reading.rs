//! The arguments that configure the parser.

use clap::Args;
use feedpull::Options;

use super::values::{parse_absolute_url, parse_size, set_if_some};

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The address that relative URLs resolve against
    #[arg(long, value_name = "URL", value_parser = parse_absolute_url)]
    pub base: Option<String>,
    /// The input's encoding, such as windows-1251; it beats the XML declaration
    #[arg(long, value_name = "LABEL")]
    pub charset: Option<String>,
    /// Fail at the first fault instead of repairing it
    #[arg(long)]
    pub strict: bool,
    /// The most that one item, or the channel's own data, may take [default: 64M]
    #[arg(long, value_name = "BYTES", value_parser = parse_size)]
    pub max_record_bytes: Option<usize>,
    /// How deep elements may nest [default: 1024]
    #[arg(long, value_name = "LEVELS")]
    pub max_depth: Option<usize>,
    /// How far DOCTYPE entities may expand [default: 8M]
    #[arg(long, value_name = "BYTES", value_parser = parse_size)]
    pub max_entity_bytes: Option<usize>,
}

impl Reading {
    /// Extensions can be written as JSON only up to the default depth limit.
    pub fn within_json_depth(&self, options: Options) -> Options {
        self.max_depth.into_iter().fold(options, |options, levels| {
            options.max_depth(levels.min(1024))
        })
    }

    pub fn options(&self) -> Options {
        let options = Options::new().strict(self.strict);
        let options = set_if_some(options, self.base.clone(), Options::base);
        let options = set_if_some(options, self.charset.clone(), Options::charset);
        let options = set_if_some(options, self.max_record_bytes, Options::max_record_bytes);
        let options = set_if_some(options, self.max_depth, Options::max_depth);
        set_if_some(options, self.max_entity_bytes, Options::max_entity_bytes)
    }
}
