//! Parses the value of `--fields`.

use feedpull::path::{FieldPath, PathError};

#[derive(Clone)]
pub struct ColumnList(pub Vec<ColumnSpec>);

#[derive(Clone)]
pub struct ColumnSpec {
    pub name: String,
    pub path: FieldPath,
}

impl From<FieldPath> for ColumnSpec {
    fn from(path: FieldPath) -> Self {
        Self {
            name: path.to_string(),
            path,
        }
    }
}

/// Parses `[NAME=]PATH` any number of times, with commas between. A comma or `=` inside a predicate belongs to the path.
pub fn parse_column_list(mut text: &str) -> Result<ColumnList, String> {
    let mut columns = Vec::new();
    loop {
        let (column, rest) = parse_column(text).map_err(|error| error.to_string())?;
        let rest = rest.trim_start();
        if !rest.is_empty() && !rest.starts_with(',') {
            return Err(format!(
                "invalid field path: expected `/` or `,` between \"{}\" and \"{rest}\"",
                column.path
            ));
        }
        columns.push(column);
        match rest.strip_prefix(',') {
            Some(next) => text = next,
            None => return Ok(ColumnList(columns)),
        }
    }
}

fn parse_column(text: &str) -> Result<(ColumnSpec, &str), PathError> {
    let is_name = |name: &str| !name.trim().is_empty() && !name.contains([',', '[', '\'', '"']);
    let named = text.split_once('=').filter(|(name, _)| is_name(name));
    let path_text = named.map_or(text, |(_, path_text)| path_text);
    let (path, rest) = FieldPath::parse_prefix(path_text.trim_start())?;
    let name = named.map_or_else(|| path.to_string(), |(name, _)| name.trim().to_owned());
    Ok((ColumnSpec { name, path }, rest))
}
