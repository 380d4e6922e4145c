//! What one step of parsing receives.

use encoding_rs::Encoding;

use super::limits::Limits;
use super::repair::Repair;
use super::view::View;
use super::warning_buffer::WarningBuffer;

/// One step reads one item, one field of the channel, or one tag around them.
///
/// A step is a transaction: if it does not complete, its warnings and its charges against the
/// limits are rolled back.
pub struct Step<'a> {
    view: View<'a>,
    offset: u64,
    state: &'a mut StepState,
}

/// The part of a step that the input owns, so that it is allocated once.
pub(super) struct StepState {
    pub(super) warnings: WarningBuffer,
    pub(super) limits: Limits,
    pub(super) retry_hint: String,
    pub(super) is_resumable: bool,
    pub(super) detected_encoding: Option<&'static Encoding>,
}

impl<'a> Step<'a> {
    #[inline]
    pub(super) fn new(view: View<'a>, offset: u64, state: &'a mut StepState) -> Self {
        Self {
            view,
            offset,
            state,
        }
    }

    /// The text from the start of the step, which every index counts from.
    #[inline]
    pub fn view(&self) -> View<'a> {
        self.view
    }

    #[inline]
    pub fn text(&self) -> &'a str {
        self.view.text()
    }

    /// The source byte at which the step begins.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The input's encoding, unless the caller chose it or passed decoded text.
    pub fn detected_encoding(&self) -> Option<&'static Encoding> {
        self.state.detected_encoding
    }

    /// Hides all but the first `max_bytes` of the view.
    #[inline]
    pub fn truncate_view(&mut self, max_bytes: usize) {
        if self.view.len() > max_bytes {
            self.view = self.view.truncate(max_bytes);
        }
    }

    #[inline]
    pub fn warn(&mut self, index: usize, repair: Repair<'_>) {
        self.state.warnings.add(index, repair);
    }

    #[inline]
    pub fn warnings(&mut self) -> &mut WarningBuffer {
        &mut self.state.warnings
    }

    #[inline]
    pub fn limits(&mut self) -> &mut Limits {
        &mut self.state.limits
    }

    #[inline]
    pub fn warnings_and_limits(&mut self) -> (&mut WarningBuffer, &mut Limits) {
        (&mut self.state.warnings, &mut self.state.limits)
    }

    /// Sets the text whose arrival makes an incomplete step worth retrying at once.
    pub fn set_retry_hint(&mut self, parts: &[&str]) {
        self.state.retry_hint.clear();
        self.state.retry_hint.extend(parts.iter().copied());
    }

    /// Declares that the retry of this incomplete step continues where it stopped, so what it has
    /// charged against the limits stands.
    pub fn mark_resumable(&mut self) {
        self.state.is_resumable = true;
    }
}
