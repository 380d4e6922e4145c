//! What is left of a field's own tags when they are too malformed to be read as tags.

use crate::value::strip_prefix_any_case;

/// Returns `text` without a partial start tag of `name`, such as `< name>`, `name>` or `<name `.
pub fn strip_partial_start_tag<'a>(text: &'a str, name: &str) -> &'a str {
    let after_bracket = text.trim_ascii_start().strip_prefix('<');
    let Some(rest) = strip_prefix_any_case(after_bracket.unwrap_or(text).trim_ascii_start(), name)
    else {
        return text;
    };
    match rest.split_once('>') {
        Some((attributes, content))
            if attributes.trim_ascii().is_empty() || attributes.ends_with(['"', '\'']) =>
        {
            content
        }
        _ if after_bracket.is_some() => rest,
        _ => text,
    }
}

/// Returns `text` without a partial end tag of `name`, such as `< /name>`, `<\name>` or `/name>`.
pub fn strip_partial_end_tag<'a>(text: &'a str, name: &str) -> &'a str {
    let Some(before_bracket) = text
        .trim_ascii_end()
        .strip_suffix('>')
        .map(str::trim_ascii_end)
    else {
        return text;
    };
    let Some((before_name, last_word)) =
        before_bracket.split_at_checked(before_bracket.len().saturating_sub(name.len()))
    else {
        return text;
    };
    match before_name.trim_ascii_end().strip_suffix(['/', '\\', '<']) {
        Some(content) if last_word.eq_ignore_ascii_case(name) => {
            // A slash before the bracket belongs to the content, as at the end of a URL.
            before_name
                .trim_end_matches(['/', '\\', ' '])
                .strip_suffix('<')
                .unwrap_or(content)
        }
        _ => text,
    }
}
