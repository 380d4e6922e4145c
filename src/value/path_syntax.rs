//! Parses the text of a field path. What its names refer to is left to the caller.
//!
//! ```text
//! path      = steps ["[]"]
//! steps     = "." | {step "/"} (step | "@" name)
//! step      = name {"[" steps "=" value "]"}
//! ```
//!
//! A name or a value may be in single or double quotes, and a doubled quote inside them is one quote.

use std::borrow::Cow;

use super::Excerpt;

/// Evaluation recurses once for each step.
const MAX_STEP_COUNT: usize = 64;

/// A field path does not parse, or a feed has too many distinct paths.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PathError(pub(crate) String);

/// A parsed path.
pub struct PathSyntax {
    /// Empty for `.`.
    pub steps: Vec<StepSyntax>,
    /// Whether the path ends in `[]`.
    pub is_list: bool,
}

pub struct StepSyntax {
    pub name: String,
    pub is_attribute: bool,
    pub predicates: Vec<PredicateSyntax>,
}

/// `[steps=value]`.
pub struct PredicateSyntax {
    pub steps: Vec<StepSyntax>,
    pub value: String,
}

/// Parses `text`, which must be one path and nothing else.
pub fn parse_path(text: &str) -> Result<PathSyntax, PathError> {
    let mut parser = Parser { text, rest: text };
    let path = parser.parse_path()?;
    if parser.rest.is_empty() {
        Ok(path)
    } else {
        Err(parser.create_error("`/` or the end of the path"))
    }
}

/// Parses the path at the start of `text`, and returns it with the text after it.
pub fn parse_path_prefix(text: &str) -> Result<(PathSyntax, &str), PathError> {
    let mut parser = Parser { text, rest: text };
    let path = parser.parse_path()?;
    Ok((path, parser.rest))
}

/// Returns `name` as a step, in quotes if it would not parse without them.
pub fn quote_name(name: &str) -> Cow<'_, str> {
    if is_plain_name(name) {
        name.into()
    } else {
        format!("'{}'", name.replace('\'', "''")).into()
    }
}

fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.chars().all(is_name_character)
}

/// More than XML allows, because the members of a JSON Feed are steps too.
fn is_name_character(character: char) -> bool {
    !character.is_whitespace() && !character.is_control() && !"/[]()@'\",*|=!<>".contains(character)
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Path,
    /// Predicates do not nest.
    Predicate,
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl Parser<'_> {
    fn parse_path(&mut self) -> Result<PathSyntax, PathError> {
        let steps = self.parse_steps(Context::Path)?;
        let is_list = self.consume("[]");
        Ok(PathSyntax { steps, is_list })
    }

    fn parse_steps(&mut self, context: Context) -> Result<Vec<StepSyntax>, PathError> {
        let mut steps = Vec::new();
        if self.peek_name() == "." {
            self.consume(".");
            return Ok(steps);
        }
        loop {
            let is_attribute = self.consume("@");
            let name = self.parse_name()?;
            let mut predicates = Vec::new();
            let allows_predicates = context == Context::Path && !is_attribute;
            while allows_predicates && !self.rest.starts_with("[]") && self.consume("[") {
                predicates.push(self.parse_predicate()?);
            }
            steps.push(StepSyntax {
                name,
                is_attribute,
                predicates,
            });
            if is_attribute || !self.consume("/") {
                return Ok(steps);
            }
            if steps.len() == MAX_STEP_COUNT {
                return Err(self.create_error(&format!("at most {MAX_STEP_COUNT} steps")));
            }
        }
    }

    fn parse_predicate(&mut self) -> Result<PredicateSyntax, PathError> {
        self.skip_whitespace();
        let steps = self.parse_steps(Context::Predicate)?;
        self.skip_whitespace();
        self.require("=")?;
        self.skip_whitespace();
        let value = match self.parse_quoted()? {
            Some(value) => value,
            None => {
                let length = self.rest.find(']').unwrap_or(self.rest.len());
                self.take_bytes(length).trim_end().to_owned()
            }
        };
        self.skip_whitespace();
        self.require("]")?;
        Ok(PredicateSyntax { steps, value })
    }

    fn parse_name(&mut self) -> Result<String, PathError> {
        if let Some(name) = self.parse_quoted()? {
            return Ok(name);
        }
        let name = self.peek_name();
        if is_plain_name(name) {
            Ok(self.take_bytes(name.len()).to_owned())
        } else {
            Err(self.create_error("a name"))
        }
    }

    /// Returns `None` if no quote follows.
    fn parse_quoted(&mut self) -> Result<Option<String>, PathError> {
        let Some(quote) = ["'", "\""].into_iter().find(|quote| self.consume(quote)) else {
            return Ok(None);
        };
        let mut content = String::new();
        loop {
            let length = self.rest.find(quote).unwrap_or(self.rest.len());
            content.push_str(self.take_bytes(length));
            self.require(quote)?;
            if !self.consume(quote) {
                return Ok(Some(content));
            }
            content.push_str(quote);
        }
    }

    fn peek_name(&self) -> &str {
        let end = self.rest.find(|character| !is_name_character(character));
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    fn take_bytes(&mut self, length: usize) -> &str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip_whitespace(&mut self) {
        self.rest = self.rest.trim_start();
    }

    fn consume(&mut self, token: &str) -> bool {
        let is_next = self.rest.starts_with(token);
        if is_next {
            self.take_bytes(token.len());
        }
        is_next
    }

    fn require(&mut self, token: &str) -> Result<(), PathError> {
        if self.consume(token) {
            Ok(())
        } else {
            Err(self.create_error(&format!("`{token}`")))
        }
    }

    fn create_error(&self, expected: &str) -> PathError {
        let parsed = &self.text[..self.text.len() - self.rest.len()];
        PathError(format!(
            "invalid field path \"{}\": expected {expected} at character {}",
            Excerpt(self.text),
            parsed.chars().count() + 1
        ))
    }
}
