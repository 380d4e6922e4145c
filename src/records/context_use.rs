//! How much the result of a step depends on what came before it in the input.

use crate::input::Step;
use crate::model::{Item, WarningKind};

/// After a seek, the context of the first item is only assumed to be still in force. This says
/// whether a step's result could be different in another context.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum ContextUse {
    None,
    /// It would differ only if a later container or document binds a prefix again, adds an
    /// `xml:base`, has another encoding or is never closed.
    Indirect,
    /// It used a base URL, an entity, an undeclared prefix or the open containers.
    Direct,
}

impl ContextUse {
    /// Whether `step` has made a repair that may depend on the open containers.
    pub fn has_structural_warning(step: &mut Step<'_>) -> bool {
        use WarningKind::{
            BareCharacter, Cdata, ControlCharacter, Date, Json, MalformedAttribute, RawMarkup,
            Value,
        };
        let is_local = |kind| {
            matches!(
                kind,
                BareCharacter
                    | Cdata
                    | ControlCharacter
                    | Date
                    | Json
                    | MalformedAttribute
                    | RawMarkup
                    | Value
            )
        };
        !step.warnings().kinds().all(is_local)
    }

    /// Classifies the first `length` bytes of `step`, which held `item`.
    pub fn from_item(item: &Item, length: usize, step: &mut Step<'_>) -> Self {
        if step.limits().has_used_context() || Self::has_structural_warning(step) {
            Self::Direct
        } else if item.body().is_some()
            || !step.warnings().is_empty()
            || !step.text()[..length].is_ascii()
        {
            Self::Indirect
        } else {
            Self::None
        }
    }
}
