//! Builds channel, image and item records from XML trees and JSON members.

mod base_url;
mod channel_state;
mod context_use;
mod definitions;
mod element_reader;
mod event_queue;
mod extension_collector;
mod field;
mod field_context;
#[cfg(feature = "json")]
mod from_json;
mod from_xml;
mod grammar;
#[cfg(feature = "json")]
mod json_members;
mod markup;
mod projection;
mod record;
mod string_pool;
mod wrapper;

pub use context_use::ContextUse;
pub use event_queue::EventQueue;
#[cfg(feature = "json")]
pub use from_json::JsonRecords;
pub use from_xml::XmlRecords;
pub use grammar::FeedGrammar;
#[cfg(any(feature = "serde", feature = "write"))]
pub use grammar::lookup_fields;
#[cfg(feature = "write")]
pub use grammar::{is_item_element, is_structural_name};
