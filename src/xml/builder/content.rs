//! Passes the tokens of well-formed content to the tree builder.

use super::tree_builder::TreeBuilder;
use crate::input::{Interrupt, Step};
use crate::value::is_one_of;
use crate::xml::grammar::Role;
use crate::xml::tokenizer::{Tag, Tokenizer};

/// Why [`TreeBuilder::read_content`] returned.
pub enum Progress {
    /// The first element has ended.
    Complete,
    Malformed,
    /// The next token is the start tag of a record. It is read once it has been [allowed](TreeBuilder::allow_nested_record).
    NestedRecord(Tag),
}

impl TreeBuilder {
    /// Reads well-formed content from the end of the latest tag, until the first element ends.
    /// After an interrupt, it can be called again with a longer view.
    #[inline]
    pub fn read_content(
        &mut self,
        tokenizer: &mut Tokenizer,
        step: &mut Step<'_>,
    ) -> Result<Progress, Interrupt> {
        // A call that stopped before a tag may have listed the sections in front of that tag.
        while self
            .sections
            .pop_if(|section| section.start() >= self.index)
            .is_some()
        {}
        while self.has_open_element() {
            if tokenizer.is_accelerated() {
                self.read_simple_tokens(step)?;
            }
            if self.has_open_element()
                && let Some(progress) = self.read_next_tag(tokenizer, step)?
            {
                return Ok(progress);
            }
        }
        if self.nodes.len().max(self.sections.len()) > step.limits().max_node_count() {
            return Err(step.limits().memory_error());
        }
        Ok(Progress::Complete)
    }

    /// Reads any character data and the tag after it. A result ends the reading.
    #[inline(never)]
    fn read_next_tag(
        &mut self,
        tokenizer: &mut Tokenizer,
        step: &mut Step<'_>,
    ) -> Result<Option<Progress>, Interrupt> {
        let view = step.view();
        let source = view.text();
        let max_node_count = step.limits().max_node_count();
        let sections = &mut self.sections;
        let on_section =
            |section| sections.extend((sections.len() <= max_node_count).then_some(section));
        let Some((data, tag)) = tokenizer.read_character_data(view, self.index, on_section)? else {
            return Ok(Some(Progress::Malformed));
        };
        let name = tag.name(source);
        if tag.is_end_tag() {
            if name != self.current().name().slice(source) {
                return Ok(Some(Progress::Malformed));
            }
            self.end_element(source, data);
            self.index = tag.end();
            return Ok(None);
        }
        if self.is_at_depth_limit() && self.is_raw_html(name) {
            return Ok(Some(Progress::Malformed));
        }
        if tag.start() != self.allowed_record_start && self.is_record_name(name) {
            return Ok(Some(Progress::NestedRecord(tag)));
        }
        self.add_text(source, data);
        self.warnings().begin_field();
        self.start_element(&tag, step)?;
        Ok(None)
    }

    /// Tags that a field leaves open are raw HTML, however many there are. Anywhere else they are nesting.
    #[cold]
    fn is_raw_html(&self, name: &str) -> bool {
        self.open_elements()
            .any(|element| matches!(element.role(), Role::RichText | Role::Value))
            || is_one_of(name, &["br", "hr", "img"])
    }
}
