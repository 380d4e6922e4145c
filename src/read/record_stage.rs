//! The stage that makes records, from XML or from JSON.

use super::engine::Stage;
use super::item_range::ItemRange;
use super::syntax::is_json;
use crate::input::{Interrupt, Step};
use crate::model::Channel;
use crate::options::Options;
#[cfg(feature = "json")]
use crate::records::JsonRecords;
use crate::records::{ContextUse, EventQueue, XmlRecords};

/// The marker of a JSON item is no longer than this.
const MAX_MARKER_BYTES: usize = 64;

pub struct RecordStage {
    syntax: Syntax,
    queue: EventQueue,
    options: Options,
    range: ItemRange,
    is_out_of_range: bool,
    /// The latest step outside the range made a repair that may depend on the open containers.
    has_skipped_repair: bool,
    /// After a seek, the context of the first item is only assumed. A step that uses the context
    /// this much, or more, makes the parser scan the skipped bytes first.
    rewind_threshold: Option<ContextUse>,
}

/// Identifies all that the reading of an item depends on beside its own bytes. While it stays the same, so does that.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ContextVersion {
    container_change_count: u64,
    single_warning_count: usize,
    is_assumed: bool,
}

impl ContextVersion {
    pub fn has_same_containers(self, other: Self) -> bool {
        self.container_change_count == other.container_change_count
    }
}

#[allow(
    clippy::large_enum_variant,
    reason = "there is one for each feed, and it is in a box already"
)]
enum Syntax {
    /// The first character has not arrived.
    Unknown,
    Xml(XmlRecords),
    #[cfg(feature = "json")]
    Json(JsonRecords),
}

impl Stage for Box<RecordStage> {
    /// It is not inlined, so that the parser is compiled once, and not again in each crate that calls it.
    #[inline(never)]
    fn run_step(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        self.is_out_of_range = !self.range.contains(step);
        if self.is_out_of_range {
            return self.run_step_out_of_range(step);
        }
        let length = self.read_step(step)?;
        if self.range.first_offset().is_none()
            && self.queue.latest_item_offset() == Some(step.offset())
        {
            self.range.add_item(step.offset());
        }
        Ok(length)
    }

    #[inline]
    fn is_out_of_range(&self) -> bool {
        self.is_out_of_range
    }

    #[inline]
    fn has_events(&self) -> bool {
        !self.queue.is_empty()
    }

    fn clear_events(&mut self) {
        self.queue.clear();
    }

    fn is_before_root(&self) -> bool {
        match &self.syntax {
            Syntax::Unknown => true,
            Syntax::Xml(xml) => xml.document().is_before_root(),
            #[cfg(feature = "json")]
            Syntax::Json(_) => false,
        }
    }

    #[inline]
    fn is_done(&self) -> bool {
        match &self.syntax {
            _ if self.range.next_offset().is_some() => true,
            Syntax::Unknown => false,
            Syntax::Xml(xml) => xml.document().is_done(),
            #[cfg(feature = "json")]
            Syntax::Json(json) => json.document().is_done(),
        }
    }
}

impl RecordStage {
    #[inline]
    pub fn new(options: Options) -> Box<Self> {
        Box::new(Self {
            syntax: Syntax::Unknown,
            queue: EventQueue::default(),
            options,
            range: ItemRange::new(..),
            is_out_of_range: false,
            has_skipped_repair: false,
            rewind_threshold: None,
        })
    }

    #[inline]
    fn read_step(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        match self.rewind_threshold {
            None => self.read_unit(step),
            Some(threshold) => self.read_unit_after_seek(threshold, step),
        }
    }

    #[inline]
    fn read_unit(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        match &mut self.syntax {
            Syntax::Xml(xml) => xml.read_step(&mut self.queue, step),
            #[cfg(feature = "json")]
            Syntax::Json(json) => json.read_step(&mut self.queue, step),
            Syntax::Unknown => self.choose_syntax(step).map(|()| 0),
        }
    }

    #[inline(never)]
    fn choose_syntax(&mut self, step: &Step<'_>) -> Result<(), Interrupt> {
        self.syntax = match is_json(step.view())? {
            #[cfg(feature = "json")]
            true => Syntax::Json(JsonRecords::new(&self.options)),
            _ => Syntax::Xml(XmlRecords::new(&self.options)),
        };
        Ok(())
    }

    /// If the unit depends on what was skipped, parsing starts again at the first byte, and scans up to this step.
    #[cold]
    fn read_unit_after_seek(
        &mut self,
        threshold: ContextUse,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let result = self.read_unit(step);
        let context_use = match (&result, &self.syntax) {
            (Ok(length), Syntax::Xml(xml)) => xml.find_context_use(*length, &self.queue, step),
            #[cfg(feature = "json")]
            (Ok(length), Syntax::Json(_)) => {
                JsonRecords::find_context_use(*length, &self.queue, step)
            }
            (Err(Interrupt::Failure(_)), _) => ContextUse::Direct,
            _ => ContextUse::None,
        };
        if context_use < threshold {
            return result;
        }
        self.syntax = Syntax::Unknown;
        self.queue.reset();
        self.range.start_at(step);
        self.rewind_threshold = None;
        Err(Interrupt::Rewind)
    }

    /// Outside the range, items are only found. The first after it ends the parsing, and so does an error there.
    #[cold]
    fn run_step_out_of_range(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        self.queue.set_scanning(true);
        let result = self.read_step(step);
        self.queue.set_scanning(false);
        self.has_skipped_repair = ContextUse::has_structural_warning(step);
        let has_failed_after_range = matches!(result, Err(Interrupt::Failure(_)))
            && step.offset() >= self.range.end()
            && self.queue.has_emitted_channel();
        if self.queue.latest_item_offset() == Some(step.offset()) || has_failed_after_range {
            self.range.add_item(step.offset());
        }
        if self.range.next_offset().is_none() {
            return result;
        }
        self.queue.emit_end(self.to_channel());
        Ok(0)
    }

    #[inline]
    pub fn queue(&self) -> &EventQueue {
        &self.queue
    }

    #[inline]
    pub fn queue_mut(&mut self) -> &mut EventQueue {
        &mut self.queue
    }

    /// Whether the extent of the latest step outside the range may depend on the open containers.
    pub fn has_skipped_repair(&self) -> bool {
        self.has_skipped_repair
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn range(&self) -> &ItemRange {
        &self.range
    }

    pub fn range_mut(&mut self) -> &mut ItemRange {
        &mut self.range
    }

    /// Says that the input continues after bytes that were skipped.
    pub fn assume_context(&mut self, rewind_threshold: ContextUse) {
        self.rewind_threshold = Some(rewind_threshold);
    }

    pub fn context_version(&self) -> ContextVersion {
        let (container_change_count, single_warning_count) = match &self.syntax {
            Syntax::Unknown => (0, 0),
            Syntax::Xml(xml) => (
                xml.context_change_count(),
                xml.document().count_single_warnings(),
            ),
            #[cfg(feature = "json")]
            Syntax::Json(json) => (json.document().context_change_count(), 0),
        };
        ContextVersion {
            container_change_count,
            single_warning_count,
            is_assumed: self.rewind_threshold.is_some(),
        }
    }

    /// Returns a stage with the same context and no channel, which stands before an item.
    pub fn fork(&self) -> Box<Self> {
        let mut fork = Self::new(self.options.clone());
        fork.syntax = match &self.syntax {
            Syntax::Unknown => Syntax::Unknown,
            Syntax::Xml(xml) => Syntax::Xml(xml.fork()),
            #[cfg(feature = "json")]
            Syntax::Json(json) => Syntax::Json(json.fork()),
        };
        fork.queue = EventQueue::after_channel();
        fork.rewind_threshold = self.rewind_threshold;
        fork.restart_beside_item(Side::BeforeItem);
        fork
    }

    /// Forgets the step that was under way, since the input now continues at this `side` of an item.
    #[cfg_attr(not(feature = "json"), allow(unused_variables))]
    pub fn restart_beside_item(&mut self, side: Side) {
        match &mut self.syntax {
            Syntax::Unknown => {}
            Syntax::Xml(xml) => xml.document_mut().restart_beside_record(),
            #[cfg(feature = "json")]
            Syntax::Json(json) => json
                .document_mut()
                .restart_beside_item(side == Side::AfterItem),
        }
    }

    /// Whether it would continue as it would after [`restart_beside_item`](Self::restart_beside_item).
    #[cfg_attr(not(feature = "json"), allow(unused_variables))]
    pub fn is_beside_item(&self, side: Side) -> bool {
        match &self.syntax {
            #[cfg(feature = "json")]
            Syntax::Json(json) => json.document().is_beside_item(side == Side::AfterItem),
            _ => true,
        }
    }

    /// Whether the latest step read something that belongs to the channel.
    #[cfg(feature = "parallel")]
    pub fn has_read_channel_data(&self) -> bool {
        matches!(&self.syntax, Syntax::Xml(xml) if xml.has_read_channel_data())
    }

    /// Returns the start of the item that has just been read from `text`, which the other items probably share.
    pub fn get_item_marker<'t>(&self, text: &'t str) -> Option<&'t str> {
        if let Syntax::Xml(xml) = &self.syntax {
            return xml.document().get_record_marker(text);
        }
        // The brace and the first key.
        let (closing_quote, _) = text.match_indices('"').nth(1)?;
        (closing_quote < MAX_MARKER_BYTES).then(|| &text[..=closing_quote])
    }

    /// Returns the channel as known so far.
    pub fn to_channel(&self) -> Box<Channel> {
        match &self.syntax {
            Syntax::Unknown => Box::default(),
            Syntax::Xml(xml) => xml.to_channel(),
            #[cfg(feature = "json")]
            Syntax::Json(json) => json.to_channel(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    BeforeItem,
    AfterItem,
}
