//! Strict checks of single values. Unlike the parser's readers, they accept only what a specification allows.

pub mod codes;
pub mod date;
pub mod email;
pub mod html;
pub mod iri;
pub mod media_type;
pub mod number;
mod violation;

pub use violation::{Verdict, Violation, reject, require};

use super::rule::Rule;

#[derive(Clone, Copy)]
pub enum ValueType {
    AnyText,
    /// Text that should not contain HTML.
    PlainText,
    /// Plain text that should not be empty.
    NonEmptyText,
    /// Any text but the empty string.
    RequiredText,
    /// Plain text of at most this many characters.
    MaxChars(usize),
    /// Plain text that should have at most this many characters.
    PreferredMaxChars(usize),
    Html,
    /// HTML that has no base URL.
    RssHtml,
    OneOf(&'static [&'static str]),
    OneOfIgnoringCase(&'static [&'static str]),
    /// An integer from the first bound to the second, inclusive.
    IntegerBetween(u64, u64),
    PositiveInteger,
    NonNegativeInteger,
    Decimal,
    NonNegativeDecimal,
    /// An absolute URI, which is ASCII.
    Url,
    HttpUrl,
    /// An absolute IRI.
    Iri,
    IriReference,
    Rfc822Date,
    Rfc3339Date,
    /// RFC 3339 with an uppercase `T` and `Z`.
    AtomDate,
    W3cDate,
    /// An address and nothing else.
    Email,
    /// An address, usually with a name.
    RssContact,
    Language,
    MediaType,
    Country,
    /// A type that only one table has.
    Custom(fn(&str) -> Verdict),
}

pub const BOOLEAN: ValueType = ValueType::OneOf(&["true", "false"]);
pub const YES_OR_NO: ValueType = ValueType::OneOfIgnoringCase(&["yes", "no"]);

impl ValueType {
    pub fn check(&self, value: &str) -> Verdict {
        let require_number = |is_valid, expected| require(is_valid, Rule::InvalidNumber, expected);
        match *self {
            Self::AnyText => Ok(()),
            Self::PlainText => html::check_plain_text(value),
            Self::NonEmptyText => {
                require(!value.is_empty(), Rule::EmptyValue, "some text")?;
                html::check_plain_text(value)
            }
            Self::RequiredText => require(!value.is_empty(), Rule::InvalidValue, "some text"),
            Self::MaxChars(limit) => check_length(value, limit, Rule::InvalidValue),
            Self::PreferredMaxChars(limit) => check_length(value, limit, Rule::DiscouragedValue),
            Self::Html => html::check_html(value, html::Base::Known),
            Self::RssHtml => html::check_html(value, html::Base::Missing),
            Self::OneOf(choices) if choices.contains(&value) => Ok(()),
            Self::OneOfIgnoringCase(choices) if crate::value::is_one_of(value, choices) => Ok(()),
            Self::OneOf(choices) | Self::OneOfIgnoringCase(choices) => {
                reject(Rule::InvalidValue, format_choices(choices))
            }
            Self::IntegerBetween(min, max) => match number::parse_digits(value) {
                Some(integer) if (min..=max).contains(&integer) => Ok(()),
                _ => reject(
                    Rule::InvalidNumber,
                    format!("an integer from {min} to {max}"),
                ),
            },
            Self::PositiveInteger => require_number(
                number::parse_digits(value).is_some_and(|integer| integer > 0),
                "a positive integer",
            ),
            Self::NonNegativeInteger => {
                require_number(number::is_digits(value), "a non-negative integer")
            }
            Self::Decimal => require_number(number::parse_decimal(value).is_some(), "a number"),
            Self::NonNegativeDecimal => require_number(
                number::parse_decimal(value).is_some_and(|decimal| decimal >= 0.0),
                "a non-negative number",
            ),
            Self::Url => iri::check_url(value),
            Self::HttpUrl => iri::check_http_url(value),
            Self::Iri => iri::check_absolute(value),
            Self::IriReference => iri::check_reference(value),
            Self::Rfc822Date => date::check_rfc822(value),
            Self::Rfc3339Date => date::check_rfc3339(&value.to_ascii_uppercase()),
            Self::AtomDate => date::check_rfc3339(value),
            Self::W3cDate => date::check_w3c(value),
            Self::Email => email::check_address(value),
            Self::RssContact => email::check_contact(value),
            Self::Language => require(
                is_language_tag(value),
                Rule::InvalidLanguage,
                "a language tag, such as en or pt-BR",
            ),
            Self::MediaType => media_type::check(value),
            Self::Country => require(
                codes::is_country(value),
                Rule::InvalidValue,
                "an ISO 3166-1 country code, such as US",
            ),
            Self::Custom(check) => check(value),
        }
    }
}

fn check_length(value: &str, max_chars: usize, rule: Rule) -> Verdict {
    if value.len() > max_chars && value.chars().count() > max_chars {
        let char_count = value.chars().count();
        return reject(
            rule,
            format!("at most {max_chars} characters, not {char_count}"),
        );
    }
    html::check_plain_text(value)
}

/// Returns `"a", "b" or "c"`.
pub fn format_choices(choices: &[&str]) -> String {
    let mut text = String::with_capacity(64);
    for (index, choice) in choices.iter().enumerate() {
        let separator = match index {
            0 => "",
            _ if index + 1 == choices.len() => " or ",
            _ => ", ",
        };
        text.extend([separator, "\"", choice, "\""]);
    }
    text
}

/// RFC 3066. Of the primary subtags, only those with two letters are looked up.
fn is_language_tag(tag: &str) -> bool {
    let mut subtags = tag.split('-');
    let primary = subtags.next().unwrap_or("");
    let is_primary_valid = match primary.len() {
        1 => tag.len() > 1 && crate::value::is_one_of(primary, &["i", "x"]),
        2 => codes::is_language(primary),
        3 => primary.bytes().all(|byte| byte.is_ascii_alphabetic()),
        _ => false,
    };
    is_primary_valid
        && subtags.all(|subtag| {
            (1..=8).contains(&subtag.len())
                && subtag.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
}

#[cfg(test)]
mod tests;
