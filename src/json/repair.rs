//! Repairs what feed templates get wrong in JSON: unescaped text in strings, commas, and truncation.

use std::fmt::Write;

use serde_json::value::RawValue;

pub struct RepairedObject {
    pub(super) json: String,
    /// How much of the source the object took.
    pub(super) source_length: usize,
    pub(super) is_truncated: bool,
}

/// Rewrites the object that `source` begins with. Its closing bracket counts only if `may_end` accepts the text after it.
pub fn repair_object(source: &str, may_end: fn(&str) -> bool) -> RepairedObject {
    let mut json = String::with_capacity(source.len().min(64 << 10));
    let mut closing_brackets = Vec::new();
    // The length of `json`, and the number of open brackets, after the latest complete value.
    let mut complete_length = 0;
    let mut complete_depth = 0;
    let mut rest = source.trim_ascii_start();
    while let Some(&byte) = rest.as_bytes().first() {
        let is_outermost = closing_brackets.len() == 1;
        let expects_key = closing_brackets.last() == Some(&'}') && !json.ends_with(':');
        // An object where a key is expected is the next item, so this one has lost its closing brace.
        if expects_key && byte == b'{' && is_outermost && may_end(rest) {
            json.push('}');
            return RepairedObject {
                json,
                source_length: source.len() - rest.len(),
                is_truncated: false,
            };
        }
        if matches!(byte, b'}' | b']') && is_outermost && !may_end(&rest[1..]) {
            rest = rest[1..].trim_ascii_start();
            continue;
        }
        let follows_value = !json.is_empty() && !json.ends_with(['{', '[', ':']);
        if follows_value && !matches!(byte, b',' | b':' | b'}' | b']') {
            json.push(',');
        }
        let after_token = match byte {
            b'"' => copy_string(
                &rest[1..],
                expects_key || closing_brackets.is_empty(),
                &mut json,
            ),
            b',' | b':' | b'{' | b'[' | b'}' | b']' => {
                copy_punctuation(byte, &mut closing_brackets, &mut json);
                Some(&rest[1..])
            }
            _ => copy_bare_word(rest, expects_key, &mut json),
        };
        let Some(after_token) = after_token else {
            break;
        };
        if closing_brackets.is_empty() {
            return RepairedObject {
                json,
                source_length: source.len() - after_token.len(),
                is_truncated: false,
            };
        }
        if matches!(byte, b'{' | b'[' | b'}' | b']') || !expects_key && !matches!(byte, b',' | b':')
        {
            complete_length = json.len();
            complete_depth = closing_brackets.len();
        }
        rest = after_token.trim_ascii_start();
    }
    json.truncate(complete_length);
    json.extend(closing_brackets[..complete_depth].iter().rev());
    RepairedObject {
        json,
        source_length: source.len(),
        is_truncated: true,
    }
}

/// Decodes a string, written with its quotes, that holds half of a surrogate pair.
pub fn decode_malformed_string(source: &str) -> String {
    let mut json = String::new();
    copy_string(&format!("{}]", &source[1..]), false, &mut json);
    serde_json::from_str(&json).unwrap_or_default()
}

/// Commas are dropped here, and written before the value that needs one.
fn copy_punctuation(byte: u8, closing_brackets: &mut Vec<char>, json: &mut String) {
    match byte {
        b':' => json.push(':'),
        b'{' | b'[' => {
            json.push(char::from(byte));
            closing_brackets.push(if byte == b'{' { '}' } else { ']' });
        }
        b'}' | b']' => {
            if json.ends_with(':') {
                json.push_str("null");
            }
            json.extend(closing_brackets.pop());
        }
        _ => {}
    }
}

/// Copies a number or a literal, or else quotes the word that `text` begins with. Returns the text after it.
fn copy_bare_word<'a>(text: &'a str, is_key: bool, json: &mut String) -> Option<&'a str> {
    let (word, rest) = text.split_at(text.find([',', ':', '}', ']', '\n'])?);
    let word = word.trim();
    if !is_key && serde_json::from_str::<&RawValue>(word).is_ok() {
        json.push_str(word);
    } else {
        let _ = write!(json, "{}", serde_json::Value::from(word.trim_matches('\'')));
    }
    Some(rest)
}

/// Copies a string whose opening quote has been read, and returns the text after it.
fn copy_string<'a>(mut rest: &'a str, may_be_key: bool, json: &mut String) -> Option<&'a str> {
    json.push('"');
    loop {
        let plain_length = rest
            .bytes()
            .position(|byte| byte < b' ' || byte == b'"' || byte == b'\\')?;
        let (plain, special) = rest.split_at(plain_length);
        json.push_str(plain);
        rest = &special[1..];
        match special.as_bytes()[0] {
            b'"' if is_closing_quote(rest, may_be_key)? => {
                json.push('"');
                return Some(rest);
            }
            b'"' => json.push_str("\\\""),
            b'\\' => rest = copy_escape(special, json),
            control => _ = write!(json, "\\u{control:04x}"),
        }
    }
}

/// Copies the escape that `text` begins with, and returns the text after it.
fn copy_escape<'a>(text: &'a str, json: &mut String) -> &'a str {
    /// The lengths of a one-letter escape, a code unit and a surrogate pair.
    const ESCAPE_LENGTHS: [usize; 3] = [2, 6, 12];
    let is_valid = |escape: &&str| serde_json::from_str::<String>(&format!("\"{escape}\"")).is_ok();
    if let Some(escape) = ESCAPE_LENGTHS
        .into_iter()
        .filter_map(|length| text.get(..length))
        .find(is_valid)
    {
        json.push_str(escape);
        return &text[escape.len()..];
    }
    match text.as_bytes() {
        [_, b'\'', ..] => {}
        [_, b'u' | b'U', b'd' | b'D', first, second, third, ..]
            if [first, second, third]
                .iter()
                .all(|digit| digit.is_ascii_hexdigit()) =>
        {
            json.push(char::REPLACEMENT_CHARACTER);
            return &text[ESCAPE_LENGTHS[1]..];
        }
        _ => json.push_str("\\\\"),
    }
    &text[1..]
}

/// A quote ends its string only if JSON can continue with the text `after` it. Returns `None` if the input ends first.
fn is_closing_quote(after: &str, may_be_key: bool) -> Option<bool> {
    let next = after.trim_ascii_start();
    Some(match next.bytes().next()? {
        b':' => may_be_key,
        b'}' | b']' => true,
        b',' => b"\"{[}],".contains(&next[1..].trim_ascii_start().bytes().next()?),
        b'"' => after[..after.len() - next.len()].contains('\n'),
        _ => false,
    })
}

#[test]
fn template_errors_are_repaired() {
    for (source, expected) in [
        (
            "{\"a\": \"one\ntwo\", \"b\": [1, 2,],} rest",
            r#"{"a":"one\u000atwo","b":[1,2]}"#,
        ),
        (
            r#"{"a": "say "hi", then \'go\' C:\dir \ud83d"}"#,
            r#"{"a":"say \"hi\", then 'go' C:\\dir �"}"#,
        ),
        ("{\"a\": \"x\"\n \"b\": }", r#"{"a":"x","b":null}"#),
        (r#"{"a": 1, {"a": 2}]"#, r#"{"a":1}"#),
        (
            r#"{"a": [{"b": "x"}], "c": "cut sho"#,
            r#"{"a":[{"b":"x"}]}"#,
        ),
    ] {
        assert_eq!(repair_object(source, |_| true).json, expected);
    }
}
