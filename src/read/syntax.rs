//! Tells XML from JSON.

use crate::input::{Interrupt, View};

/// How far into the input its first character is searched.
const MAX_LEADING_WHITESPACE_BYTES: usize = 4096;

/// Whether the input that `view` begins with is a JSON object.
pub fn is_json(view: View<'_>) -> Result<bool, Interrupt> {
    let view = view.truncate(MAX_LEADING_WHITESPACE_BYTES);
    match view.peek_after_whitespace(0) {
        Some(byte) => Ok(byte == b'{'),
        None => view.require_final_or_limit(false),
    }
}
