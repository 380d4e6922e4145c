//! Why a value is rejected.

use std::borrow::Cow;
use std::ops::Range;

use crate::validate::rule::Rule;

pub struct Violation {
    pub rule: Rule,
    /// What follows "expected" in the message.
    pub expected: Cow<'static, str>,
    /// The part of the value to quote, if that is not all of it.
    pub range: Option<Range<usize>>,
}

/// The violation is boxed so that the usual result fits in a register.
pub type Verdict = Result<(), Box<Violation>>;

#[cold]
pub fn reject(rule: Rule, expected: impl Into<Cow<'static, str>>) -> Verdict {
    Err(Box::new(Violation {
        rule,
        expected: expected.into(),
        range: None,
    }))
}

#[cold]
pub fn reject_range(range: Range<usize>, rule: Rule, expected: &'static str) -> Verdict {
    Err(Box::new(Violation {
        rule,
        expected: expected.into(),
        range: Some(range),
    }))
}

#[inline]
pub fn require(is_valid: bool, rule: Rule, expected: &'static str) -> Verdict {
    if is_valid {
        Ok(())
    } else {
        reject(rule, expected)
    }
}
