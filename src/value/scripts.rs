//! Superscripts and subscripts as plain text, so that removing their tags does not turn `10<sup>3</sup>` into `103`.

const PLAIN: &str = "0123456789+-−=()";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎";
/// Longer content is a phrase and not an exponent or an index. The bound also keeps nested tags linear.
const MAX_SCRIPT_BYTES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Script {
    Superscript,
    Subscript,
}

impl Script {
    pub fn from_tag_name(name: &str) -> Option<Self> {
        if name.eq_ignore_ascii_case("sup") {
            return Some(Self::Superscript);
        }
        name.eq_ignore_ascii_case("sub").then_some(Self::Subscript)
    }

    /// Rewrites `text[start..]`, which was the content of this script's element.
    ///
    /// Numbers take Unicode's forms, and other formulas take TeX's. Abbreviations and symbols, as in `1st` and `®`, stay.
    pub fn apply(self, text: &mut String, start: usize) {
        let Some((before, content)) = text
            .split_at_checked(start)
            .filter(|(_, content)| content.len() <= MAX_SCRIPT_BYTES)
        else {
            return;
        };
        let (forms, operator) = match self {
            Self::Superscript => (SUPERSCRIPTS, '^'),
            Self::Subscript => (SUBSCRIPTS, '_'),
        };
        let find_form = |character| {
            PLAIN
                .chars()
                .zip(forms.chars())
                .find(|(plain, _)| *plain == character)
                .map(|(_, form)| form)
        };
        let rewritten = match content.chars().map(find_form).collect::<Option<String>>() {
            Some(converted) => converted,
            None if !is_formula(before, content) => return,
            None if content
                .chars()
                .all(|character| character.is_alphanumeric() || character == '.') =>
            {
                format!("{operator}{content}")
            }
            None => format!("{operator}({content})"),
        };
        text.replace_range(start.., &rewritten);
    }
}

fn is_formula(before: &str, content: &str) -> bool {
    let follows_digit = before.ends_with(|character: char| character.is_ascii_digit());
    match content.as_bytes() {
        // The ordinal suffixes of the Romance languages, `No` and `Dr`.
        [b'e' | b'o' | b'a'] if follows_digit => false,
        [b'o' | b'r' | b'e'] => false,
        [letter] => letter.is_ascii_alphabetic(),
        [b'[', ..] => false,
        bytes => bytes
            .iter()
            .any(|byte| byte.is_ascii_digit() || *byte == b'+'),
    }
}

/// Applies the scripts of a fragment while its text is collected.
#[derive(Default)]
pub struct ScriptTracker {
    /// Each open script, and the index in the text at which its content begins.
    open: Vec<(Script, usize)>,
}

impl ScriptTracker {
    /// Takes a tag named `name` that is being removed, directly after the `text` so far.
    pub fn add_tag(&mut self, name: &str, is_end_tag: bool, text: &mut String) {
        let Some(script) = Script::from_tag_name(name) else {
            return;
        };
        if !is_end_tag {
            self.open.push((script, text.len()));
        } else if let Some((_, start)) = self.open.pop_if(|(open, _)| *open == script) {
            script.apply(text, start);
        }
    }
}

#[test]
fn scripts_keep_their_meaning() {
    use Script::{Subscript, Superscript};
    for (before, script, content, expected) in [
        ("10", Superscript, "-3", "10⁻³"),
        ("H", Subscript, "2", "H₂"),
        ("2", Superscript, "n", "2^n"),
        ("2", Superscript, "1.5", "2^1.5"),
        ("x", Superscript, "n+1", "x^(n+1)"),
        ("1", Superscript, "st", "1st"),
        ("2", Superscript, "e", "2e"),
        ("Brand", Superscript, "®", "Brand®"),
        ("Tides", Superscript, "[1]", "Tides[1]"),
    ] {
        let mut text = format!("{before}{content}");
        script.apply(&mut text, before.len());
        assert_eq!(text, expected);
    }
}
