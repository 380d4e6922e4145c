//! A parsed field path, and the methods of `Item` that evaluate one.

use std::fmt;
use std::ops::ControlFlow::{Break, Continue};
use std::str::FromStr;

use super::node::{Node, Schema};
use super::step::{Step, collect_entries, find_first, has_match, resolve_steps};
use super::value::{FieldValue, ValueType};
use crate::model::{Item, Origin};
use crate::value::path_syntax::{PathError, PathSyntax, parse_path, parse_path_prefix};

/// A [field path](crate::path) that has been parsed, to be evaluated on any number of items. It is displayed as it was written.
///
/// ```
/// use feedpull::path::FieldPath;
///
/// let path: FieldPath = "attr[@name=seeders]/@value".parse()?;
/// let feed = feedpull::parse(r#"<rss><item><attr name="peers" value="15"/><attr name="seeders" value="12"/></item></rss>"#)?;
/// assert_eq!(path.evaluate(&feed.items[0]).unwrap().to_string(), "12");
/// assert!("*".parse::<FieldPath>().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct FieldPath {
    text: String,
    steps: Vec<Step>,
    /// The same path into the extensions, if `steps` lead to a built-in field.
    hidden_steps: Option<Vec<Step>>,
    value_type: ValueType,
    element_mode: ElementMode,
    is_list: bool,
}

/// How an element at the end of a path becomes a value.
#[derive(Clone, Copy, PartialEq)]
enum ElementMode {
    Text,
    /// For a bare name such as `guid`. An element that filled a field is kept only in the items where it holds
    /// more than the field, so its text would make a column with arbitrary gaps.
    TextUnlessField,
    /// For `extensions` alone.
    Json,
}

impl FieldPath {
    /// Parses the path at the start of `text` and returns it with the remaining text, for a syntax that embeds paths.
    ///
    /// # Errors
    /// When `text` does not start with a path.
    pub fn parse_prefix(text: &str) -> Result<(Self, &str), PathError> {
        let (syntax, rest) = parse_path_prefix(text)?;
        let path_text = &text[..text.len() - rest.len()];
        Ok((Self::resolve_on_item(path_text, &syntax), rest))
    }

    /// Returns the path's value in `item`. For a path that ends in `[]`, that is always a [`FieldValue::List`].
    #[inline]
    pub fn evaluate<'a>(&self, item: &'a Item) -> Option<FieldValue<'a>> {
        self.evaluate_from(0, Node::Item(item))
    }

    /// Whether the path ends in `[]`.
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// The type of the path's values.
    pub fn value_type(&self) -> ValueType {
        self.value_type
    }

    /// Whether the path selects a field or a computed value, and not an extension.
    pub fn is_built_in(&self) -> bool {
        self.hidden_steps.is_some()
    }

    /// Whether the path [is built in](Self::is_built_in), and `item` has an extension element of the same name with a value.
    /// The same path after `extensions/` selects that element.
    #[inline]
    pub fn hides_element(&self, item: &Item) -> bool {
        self.is_built_in() && !item.extensions.is_empty() && self.has_hidden_value(item)
    }

    fn has_hidden_value(&self, item: &Item) -> bool {
        let Some([first, rest @ ..]) = self.hidden_steps.as_deref() else {
            return false;
        };
        let has_value =
            |node: Node<'_>| node.to_value().is_some_and(|value| !value.is_empty_text());
        let found = first.visit_matches(Node::Item(item), |node| {
            if !has_filled_field(node) && has_match(rest, node, has_value) {
                Break(())
            } else {
                Continue(())
            }
        });
        found.is_break()
    }

    /// Parses `text` as a path from a node of `schema`. Returns `None` if that is a record with no such member.
    pub(super) fn parse_relative(text: &str, schema: Schema) -> Result<Option<Self>, PathError> {
        Ok(Self::resolve(text, &parse_path(text)?, schema))
    }

    fn resolve_on_item(text: &str, syntax: &PathSyntax) -> Self {
        Self::resolve(text, syntax, Schema::Item)
            .expect("a path that is not built in resolves in the item's extensions")
    }

    fn resolve(text: &str, syntax: &PathSyntax, schema: Schema) -> Option<Self> {
        let (steps, last_schema) = resolve_steps(&syntax.steps, schema)?;
        let hidden_steps = steps
            .first()
            .filter(|step| step.is_built_in())
            .and_then(|_| resolve_steps(&syntax.steps, Schema::Extensions))
            .map(|(steps, _)| steps);
        let element_mode = match (schema, syntax.steps.as_slice()) {
            (Schema::Item, [step]) if step.predicates.is_empty() => match step.name.as_str() {
                "extensions" => ElementMode::Json,
                _ => ElementMode::TextUnlessField,
            },
            _ => ElementMode::Text,
        };
        let value_type = match last_schema {
            Schema::Scalar(value_type) => value_type,
            _ => ValueType::Text,
        };
        Some(Self {
            text: text.to_owned(),
            steps,
            hidden_steps,
            value_type,
            element_mode,
            is_list: syntax.is_list,
        })
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Returns the same path with `[]` at its end.
    pub(super) fn to_list(&self) -> Self {
        Self {
            text: format!("{}[]", self.text),
            is_list: true,
            ..self.clone()
        }
    }

    /// Evaluates the steps from `step_index` on, where `start` is the node that the steps before it selected.
    #[inline]
    pub(super) fn evaluate_from<'a>(
        &self,
        step_index: usize,
        start: Node<'a>,
    ) -> Option<FieldValue<'a>> {
        let steps = &self.steps[step_index..];
        // A row's own element was selected explicitly, so no mode applies.
        let to_value = |node: Node<'a>| match step_index {
            0 => self.convert_node(node),
            _ => node.to_value(),
        };
        if !self.is_list {
            return to_value(find_first(steps, start)?);
        }
        let entries = collect_entries(steps, start, |node| to_value(node?));
        Some(FieldValue::List(entries))
    }

    /// Returns the value of a node that this path selected.
    #[inline]
    pub(super) fn convert_node<'a>(&self, node: Node<'a>) -> Option<FieldValue<'a>> {
        match (node, self.element_mode) {
            (Node::Element(element), ElementMode::Json) => {
                Some(FieldValue::from_serializable(&element))
            }
            (_, ElementMode::TextUnlessField) if has_filled_field(node) => None,
            _ => node.to_value(),
        }
    }
}

/// Whether `node` is a core element whose value is in a field.
#[inline]
pub fn has_filled_field(node: Node<'_>) -> bool {
    let Node::Element(element) = node else {
        return false;
    };
    matches!(
        element.origin(),
        Origin::Field | Origin::Tag | Origin::Markup
    )
}

impl FromStr for FieldPath {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        Ok(Self::resolve_on_item(text, &parse_path(text)?))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FieldPath").field(&self.text).finish()
    }
}

impl Item {
    /// Returns the value at a [field path](crate::path), or `None` if there is none or `path` does not parse.
    ///
    /// This parses `path` on each call. [`FieldPath`] parses it once, and reports a syntax error.
    ///
    /// ```
    /// let feed = feedpull::parse(r#"<rss xmlns:g="urn:g"><item><g:price currency="EUR">12</g:price></item></rss>"#)?;
    /// assert_eq!(feed.items[0].field("g:price/@currency").unwrap().to_string(), "EUR");
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    pub fn field(&self, path: &str) -> Option<FieldValue<'_>> {
        path.parse::<FieldPath>().ok()?.evaluate(self)
    }

    /// Returns every value at `path` in document order: the entries of `path[]` that are not absent.
    pub fn fields(&self, path: &str) -> Vec<FieldValue<'_>> {
        let Ok(path) = path.parse::<FieldPath>() else {
            return Vec::new();
        };
        let entries = collect_entries(&path.steps, Node::Item(self), |node| {
            path.convert_node(node?)
        });
        entries.into_iter().flatten().collect()
    }
}
