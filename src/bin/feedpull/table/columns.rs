//! The columns of a table, and their values.

use std::borrow::Cow;
use std::collections::HashSet;

use feedpull::path::FieldPath;
use feedpull::{FieldValue, Item};

use crate::args::ColumnSpec;
use crate::failure::Failure;
use crate::fields::INPUT_COLUMN;
use crate::json;
use crate::path_usage::{PathUsage, print_hidden_element};

pub struct Column {
    name: String,
    /// The name as a JSON string.
    json_name: Vec<u8>,
    usage: PathUsage,
    /// Whether its value is the input's name. Its path then selects the `<input>` element that it hides.
    is_input_name: bool,
}

pub fn build_columns(specs: Vec<ColumnSpec>) -> Result<Vec<Column>, Failure> {
    let mut names = HashSet::new();
    if let Some(duplicate) = specs.iter().find(|spec| !names.insert(&spec.name)) {
        return Err(Failure::Usage(format!(
            "--fields has {} twice",
            duplicate.name
        )));
    }
    Ok(specs.into_iter().map(Column::new).collect())
}

impl Column {
    fn new(spec: ColumnSpec) -> Self {
        let mut json_name = Vec::new();
        json::append(&mut json_name, &spec.name);
        Self {
            name: spec.name,
            json_name,
            is_input_name: spec.path.to_string().trim_suffix("[]") == INPUT_COLUMN,
            usage: PathUsage::new(spec.path),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn json_name(&self) -> &[u8] {
        &self.json_name
    }

    pub fn path(&self) -> &FieldPath {
        self.usage.path()
    }

    /// Returns the cell in a row where the path has `value`.
    #[inline]
    pub fn to_cell<'a>(
        &self,
        value: &'a Option<FieldValue<'a>>,
        input_name: &'a str,
    ) -> Cow<'a, Option<FieldValue<'a>>> {
        self.usage.record_value(value.as_ref());
        if !self.is_input_name {
            return Cow::Borrowed(value);
        }
        let name = Some(FieldValue::Text(input_name.into()));
        if self.path().is_list() {
            Cow::Owned(Some(FieldValue::List(vec![name])))
        } else {
            Cow::Owned(name)
        }
    }

    #[inline]
    pub fn record_item(&self, item: &Item) {
        self.usage.record_item(item);
    }

    pub fn print_notes(&self, subject: &str) {
        if !self.is_input_name {
            self.usage.print_notes(subject);
        } else if self.usage.has_value() {
            print_hidden_element(INPUT_COLUMN);
        }
    }
}
