//! Checks a feed of any size against its specifications.
//!
//! It covers RSS 0.9x, 1.0 and 2.0, Atom 1.0, JSON Feed and the namespaces in [`ext`](crate::ext).
//! A violated requirement is an error, and so is every syntax repair. A violated recommendation is a
//! warning. Elements in other namespaces are not checked, and nothing is fetched.
//!
//! ```
//! use feedpull::validate::{Rule, check};
//!
//! let findings = check(r#"<rss version="2.0"><channel><ttl>soon</ttl></channel></rss>"#)?;
//! assert_eq!(findings[0].rule, Rule::InvalidNumber);
//! assert_eq!(findings[0].path, "/rss/channel/ttl");
//! assert_eq!(findings[0].message, r#"<ttl> is "soon"; expected a positive integer"#);
//! # Ok::<(), feedpull::Error>(())
//! ```

mod checker;
mod declaration;
mod finding;
mod index;
mod json_feed;
mod profile;
mod report;
mod rule;
mod schema;
mod source;
mod tables;
mod validator;
mod value;
mod walker;

pub use finding::Finding;
pub use profile::Profile;
pub use rule::{Rule, Severity};
pub use validator::{Validator, check, check_with};
