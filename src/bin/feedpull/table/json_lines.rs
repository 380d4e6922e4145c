//! Encodes rows as JSON Lines.

use std::borrow::Borrow;

use feedpull::FieldValue;

use super::columns::Column;
use crate::json::append_field_value;

pub fn append_row<'a>(
    columns: &[Column],
    cells: impl Iterator<Item = impl Borrow<Option<FieldValue<'a>>>>,
    out: &mut Vec<u8>,
) {
    for (index, (column, cell)) in columns.iter().zip(cells).enumerate() {
        out.push(if index == 0 { b'{' } else { b',' });
        out.extend_from_slice(column.json_name());
        out.push(b':');
        append_field_value(out, cell.borrow().as_ref());
    }
    out.extend_from_slice(b"}\n");
}
