//! Reads what is not well-formed.
//!
//! `region` finds how far an error can reach and balances the tags in between, and `fields` builds
//! the tree from them. A repair rule is a function in `fields` that reports one
//! [`Repair`](crate::input::Repair) to the tree builder. It never waits for input, and cannot see
//! another item.

mod balance;
mod fields;
mod lookahead;
mod partial_tags;
mod region;
mod scanner;
mod sections;

pub use fields::{FieldRepairer, check_end_tag};
pub use lookahead::{Balance, Nesting};
pub use region::{Boundary, RecoveryRegion, has_root_attributes};
pub use scanner::Scanner;
pub use sections::{check_section, find_hidden_records, has_doctype_run_on};
