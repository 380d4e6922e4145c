//! Relates a record's fields to the extensions that can supply them.
//!
//! The writer uses this to make such elements follow an edit, and deserialisation to infer which of them were the suppliers.

mod candidate;
mod record;
mod value;

#[cfg(feature = "write")]
pub use {
    candidate::Candidate,
    record::{Lists, get_namespace_id},
    value::{get_declared_type, get_members, get_text, may_resolve_to, read_person},
};
pub use {candidate::visit_candidates, record::Record, value::Value};
