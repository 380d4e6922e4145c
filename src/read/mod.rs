//! The engine, and the front ends that are short loops around it.

#[cfg(feature = "async")]
pub mod asynchronous;
pub mod batches;
pub mod chunk_reader;
pub mod elements;
pub mod engine;
mod feed_engine;
mod fork;
mod item_filter;
mod item_range;
#[cfg(feature = "parallel")]
pub mod parallel;
pub mod pull;
pub mod push;
mod record_stage;
mod seek;
pub mod slice;
pub mod syntax;
