//! The `feedpull` program: arguments and printing, on the library's public API alone.

#![forbid(unsafe_code)]

mod args;
mod batch;
mod check;
mod condition;
mod convert;
mod failure;
mod fields;
mod filter;
mod input;
mod jobs;
mod json;
mod output;
mod output_file;
mod pages;
mod parse;
mod path_usage;
mod progress;
mod read_ahead;
mod replay;
mod split;
mod spool;
mod table;
mod validate;
mod warnings;

use std::process::ExitCode;

use args::{Arguments, Command};

fn main() -> ExitCode {
    let outcome = match Arguments::read().command {
        Command::Fields(arguments) => fields::run(&arguments),
        Command::Split(arguments) => split::run(&arguments),
        Command::Table(arguments) => table::run(&arguments),
        Command::Parse(arguments) => parse::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Validate(arguments) => validate::run(&arguments),
        Command::Convert(arguments) => convert::convert(&arguments),
        Command::Render(arguments) => convert::render(&arguments),
        Command::Discover(arguments) => pages::discover(&arguments),
        Command::Chapters(arguments) => pages::chapters(&arguments),
        Command::Scrape(arguments) => pages::scrape(&arguments),
    };
    outcome.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}
