//! One `--where` condition: its syntax, and how it compares values.

use std::cmp::Ordering;
use std::str::FromStr;

use feedpull::path::{FieldPath, ValueType};
use feedpull::{FieldValue, Timestamp};

/// An operator precedes any that is a prefix of it.
const OPERATORS: [(&str, Operator); 7] = [
    ("!=", Operator::NotEqual),
    ("<=", Operator::Order(Ordering::is_le)),
    (">=", Operator::Order(Ordering::is_ge)),
    ("<", Operator::Order(Ordering::is_lt)),
    (">", Operator::Order(Ordering::is_gt)),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
];

#[derive(Clone)]
pub struct Condition {
    path: FieldPath,
    operator: Operator,
    operand: Operand,
}

#[derive(Clone, Copy)]
enum Operator {
    Equal,
    NotEqual,
    Order(fn(Ordering) -> bool),
}

#[derive(Clone)]
enum Operand {
    Text(String),
    Number(Number),
    Time(Timestamp),
}

/// Integers are compared exactly, because ids can exceed the 53 bits of an `f64`.
#[derive(Clone, Copy)]
struct Number {
    integer: Option<i128>,
    real: f64,
}

impl Condition {
    pub fn path(&self) -> &FieldPath {
        &self.path
    }

    /// Whether the condition holds for the value of its path. An absent value is empty text.
    ///
    /// For a list, any entry may satisfy it, and `!=` holds if no entry is equal.
    /// `report_incomparable` is called with each text that is not the number or date that the operand needs.
    pub fn holds(
        &self,
        value: Option<&FieldValue<'_>>,
        report_incomparable: impl Fn(&str),
    ) -> bool {
        let test = match self.operator {
            Operator::Equal | Operator::NotEqual => Ordering::is_eq,
            Operator::Order(test) => test,
        };
        let matches = |value: Option<&FieldValue<'_>>| {
            self.operand
                .compare(value, &report_incomparable)
                .is_some_and(test)
        };
        let has_match = match value {
            Some(FieldValue::List(entries)) if entries.is_empty() => matches(None),
            Some(FieldValue::List(entries)) => entries.iter().map(Option::as_ref).any(matches),
            value => matches(value),
        };
        has_match != matches!(self.operator, Operator::NotEqual)
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (path, rest) =
            FieldPath::parse_prefix(text.trim_start()).map_err(|error| error.to_string())?;
        let (operator, operand_text) = OPERATORS
            .iter()
            .find_map(|(symbol, operator)| Some((*operator, rest.trim().strip_prefix(symbol)?)))
            .ok_or("expected PATH=VALUE, or one of !=, <, <=, > and >= in place of =")?;
        let operand_text = strip_quotes(operand_text.trim_start());
        let number = || Number::parse(operand_text).map(Operand::Number);
        let time = || feedpull::parse_date(operand_text).map(Operand::Time);
        let is_ordering = matches!(operator, Operator::Order(_));
        let operand = match path.value_type() {
            _ if operand_text.is_empty() && !is_ordering => Operand::Text(String::new()),
            ValueType::Time => time().ok_or("expected a date, such as 2024-06-04")?,
            ValueType::Number => number().ok_or("expected a number")?,
            _ if is_ordering => number()
                .or_else(time)
                .ok_or("expected a number, or a date such as 2024-06-04")?,
            _ => Operand::Text(operand_text.to_owned()),
        };
        Ok(Self {
            path,
            operator,
            operand,
        })
    }
}

fn strip_quotes(text: &str) -> &str {
    ['\'', '"']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(text)
}

impl Operand {
    /// Returns the order of `value` relative to this operand.
    fn compare(
        &self,
        value: Option<&FieldValue<'_>>,
        report_incomparable: impl Fn(&str),
    ) -> Option<Ordering> {
        if let (Self::Time(operand), Some(FieldValue::Time(time))) = (self, value) {
            return Some(time.cmp(operand));
        }
        let text = value.map(FieldValue::to_text).unwrap_or_default();
        let ordering = match self {
            Self::Text(operand) => Some((*text).cmp(operand)),
            _ if text.is_empty() => return None,
            Self::Number(operand) => {
                Number::parse_with_unit(&text).and_then(|number| number.compare(*operand))
            }
            Self::Time(operand) => feedpull::parse_date(&text).map(|time| time.cmp(operand)),
        };
        if ordering.is_none() {
            report_incomparable(&text);
        }
        ordering
    }
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        Some(Self {
            real: text.parse().ok().filter(|real: &f64| real.is_finite())?,
            integer: text.parse().ok(),
        })
    }

    /// Also accepts a space and a unit after the number, as in `12.50 EUR`.
    fn parse_with_unit(text: &str) -> Option<Self> {
        let (number, unit) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        Self::parse(number).filter(|_| !unit.contains(char::is_numeric))
    }

    fn compare(self, other: Self) -> Option<Ordering> {
        match (self.integer, other.integer) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            _ => self.real.partial_cmp(&other.real),
        }
    }
}
