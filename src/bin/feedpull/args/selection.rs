//! The arguments that select which items are written.

use clap::Args;

use crate::condition::Condition;

#[derive(Args)]
#[command(next_help_heading = "Selecting")]
pub struct Selection {
    /// Only where this holds, such as wp:status=publish or 'date>=2024-01-01'; also !=, <, <= and >; if repeated, all must hold
    #[arg(long = "where", value_name = "PATH=VALUE")]
    pub conditions: Vec<Condition>,
    /// Stop after this many items, or rows of a table
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
}
