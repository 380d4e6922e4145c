//! JSON output. sonic-rs writes it, since escaping long text is most of the work and it does that with vector instructions.

use feedpull::FieldValue;
use serde::Serialize;

pub fn append(out: &mut Vec<u8>, value: &impl Serialize) {
    sonic_rs::to_writer(out, value)
        .expect("records serialise, and --max-depth keeps them shallow enough");
}

/// Appends a field's value. A value that is JSON already is copied, and not parsed again.
#[inline]
pub fn append_field_value(out: &mut Vec<u8>, value: Option<&FieldValue<'_>>) {
    match value {
        None => out.extend_from_slice(b"null"),
        Some(FieldValue::Json(json)) => out.extend_from_slice(json.as_bytes()),
        Some(FieldValue::List(entries)) => append_list(out, entries),
        Some(value) => append(out, value),
    }
}

fn append_list(out: &mut Vec<u8>, entries: &[Option<FieldValue<'_>>]) {
    out.push(b'[');
    for (index, entry) in entries.iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        append_field_value(out, entry.as_ref());
    }
    out.push(b']');
}
