//! Decodes the values of a complete tree.

use crate::input::{Interrupt, Limits, WarningBuffer};
use crate::model::{NodeKind, Span, TreeNode, ValueEncoding};
use crate::xml::entities::Entities;
use crate::xml::text::{Decoder, Mode};

/// Most records have less than this to decode, so the buffer is allocated once.
const INITIAL_CAPACITY: usize = 1000;

/// The decoded text of one tree.
#[derive(Default)]
pub struct DecodedText {
    text: String,
    scratch: Vec<u8>,
}

impl DecodedText {
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    #[inline]
    pub fn capacity_bytes(&self) -> usize {
        self.text.capacity()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.text.clear();
    }

    /// Decodes the value of `node`, and points the node at the result.
    #[inline]
    pub fn decode_node(
        &mut self,
        node: &mut TreeNode,
        source: &str,
        entities: &Entities,
        warnings: &mut WarningBuffer,
        limits: &mut Limits,
    ) -> Result<(), Interrupt> {
        let mode = match node.encoding() {
            _ if node.kind() == NodeKind::Attribute => Mode::Attribute,
            ValueEncoding::Cdata => Mode::Cdata,
            ValueEncoding::UnbalancedMarkup => Mode::Markup,
            _ => Mode::Text,
        };
        let start = self.text.len();
        self.text.reserve(
            node.value()
                .len()
                .max(INITIAL_CAPACITY.saturating_sub(start)),
        );
        let mut decoder = Decoder {
            source,
            entities,
            scratch: &mut self.scratch,
            output: &mut self.text,
            warnings,
            limits,
        };
        decoder.decode(node.value().range(), mode)?;
        // Extensions may hold the source, the decoded text and a resolved copy of it.
        if self.text.len() > Span::MAX_BYTES / 3 {
            return Err(limits.memory_error());
        }
        node.set_decoded_value(Span::from_range(start..self.text.len()));
        Ok(())
    }
}
