//! A document that follows another in the same input. It has its own entities and encoding.

use encoding_rs::{Encoding, UTF_8};

use super::prolog::{MAX_PROLOG_BYTES, find_doctype_end};
use crate::error::ErrorKind;
use crate::input::{Interrupt, Step, find_declared_encoding};
use crate::xml::builder::TreeBuilder;
use crate::xml::entities::Entities;

/// Text after the root of a UTF-16 document that has this many bytes that are not ASCII is in another encoding.
const MIN_MISDECODED_BYTES: usize = 48;

/// The XML declaration and the DOCTYPE that have been read since the latest element.
#[derive(Clone, Default)]
pub struct FurtherProlog {
    declared_encoding: Option<&'static Encoding>,
    entities: Entities,
}

impl FurtherProlog {
    pub fn from_declaration(declaration: &str) -> Self {
        Self {
            declared_encoding: find_declared_encoding(declaration),
            entities: Entities::default(),
        }
    }

    /// Reads the DOCTYPE that `step` begins with into `prolog`, and returns its length, unless it is malformed.
    pub fn read_doctype(
        prolog: &mut Option<Box<Self>>,
        builder: &TreeBuilder,
        step: &mut Step<'_>,
    ) -> Result<Option<usize>, Interrupt> {
        let view = step.view().truncate(MAX_PROLOG_BYTES);
        let Some(end) = find_doctype_end(view, builder)? else {
            step.limits().charge_reread(view.len())?;
            return Ok(None);
        };
        prolog.get_or_insert_default().entities =
            Entities::from_doctype(&view.text()["<!DOCTYPE".len()..end]);
        Ok(Some(end))
    }

    /// Returns the document's encoding, if the input is being decoded with another.
    pub fn find_other_encoding(&self, step: &Step<'_>) -> Option<&'static Encoding> {
        let encoding = self.declared_encoding.unwrap_or(UTF_8);
        let input_encoding = step.detected_encoding()?;
        // A declaration that could be read in UTF-16 is in UTF-16, whatever it says.
        (input_encoding != encoding && input_encoding.output_encoding() == input_encoding)
            .then_some(encoding)
    }

    pub fn into_entities(self) -> Entities {
        self.entities
    }
}

/// Fails if the first `length` bytes of `step`, which are meant to be in `encoding`, may have been
/// decoded wrongly. ASCII is the same in both encodings.
#[cold]
pub fn check_encoding(
    encoding: &'static Encoding,
    length: usize,
    step: &Step<'_>,
) -> Result<(), Interrupt> {
    let Some(index) = step.view().bytes()[..length]
        .iter()
        .position(|byte| !byte.is_ascii() || *byte == 0x1B)
    else {
        return Ok(());
    };
    let message = format!(
        "a later document in the input has the encoding {}, but the first has {}; read each document by itself",
        encoding.name(),
        step.detected_encoding().unwrap_or(UTF_8).name(),
    );
    Err(Interrupt::failure(ErrorKind::Encoding, index, message))
}

/// Whether `text`, which follows the root, seems to be part of a feed in JSON or in another encoding.
pub fn is_unread_feed(text: &str, step: &Step<'_>) -> bool {
    let is_utf16 = step
        .detected_encoding()
        .is_some_and(|encoding| encoding.output_encoding() != encoding);
    let has_utf16_letters = text.as_bytes().array_windows().any(|window| {
        matches!(*window, [0, first, 0, second, 0, third] if [first, second, third].iter().all(u8::is_ascii_alphabetic))
    });
    has_utf16_letters
        || is_utf16 && text.bytes().filter(|byte| !byte.is_ascii()).count() >= MIN_MISDECODED_BYTES
        || text.contains("jsonfeed.org")
        || text.contains("\"items\"")
}
