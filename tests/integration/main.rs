//! The integration tests. They are one program, so that the library and its dependencies are linked once.

#[path = "../common/mod.rs"]
mod common;

mod books;
mod cases;
mod cli;
mod completeness;
mod conversion;
mod derived;
mod editing;
mod extensions;
mod fetch;
mod fields;
mod front_ends;
mod generated;
mod isolation;
mod limits;
mod lists;
mod loss;
mod lossless;
mod manual;
mod network;
mod opml;
mod paths;
mod publishing;
mod query;
mod records;
mod recovery;
mod render;
mod scrape;
mod split;
mod splitting;
mod stored;
mod table;
mod validate;
mod web_commands;
mod write;
mod write_validity;
