//! The result of validation.

use std::fmt;

use super::rule::{Rule, Severity};

/// One violation of a rule. It is displayed as `line 3: error[invalid-date]: message`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Finding {
    /// The severity of the rule.
    pub severity: Severity,
    /// The rule, for programs to match on.
    pub rule: Rule,
    /// The line, counted from 1. For a missing element, it is the line of the parent's start tag.
    pub line: u64,
    /// The element, attribute or JSON member, such as `/rss/channel/item[3]/enclosure/@url`. Items
    /// are counted from 1. A syntax error has the path of the enclosing item or channel.
    pub path: String,
    /// One line for the publisher. Quoted input is shortened and has no control characters.
    pub message: String,
}

impl Finding {
    /// Whether the finding makes the feed invalid.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(super) fn new(rule: Rule, line: u64, path: String, message: String) -> Self {
        Self {
            severity: rule.severity(),
            rule,
            line,
            path,
            message,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}: {}[{}]: {}",
            self.line, self.severity, self.rule, self.message
        )
    }
}
