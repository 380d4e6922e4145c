//! Channel data that arrives after the start of the document has been written.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::model::{Channel, Extension, Extensions, Origin};

/// Calls the macro `$then` with a channel's single-valued fields and its lists.
macro_rules! with_channel_fields {
    ($then:ident) => {
        $then!(
            id title link self_link description language copyright generator generator_url generator_version
            published updated ttl image icon web_master docs rating cloud text_input;
            authors contributors categories links skip_hours skip_days
        )
    };
}

/// Adds to `written` the fields that only `last` has, and takes the lists and extensions of `last`.
pub fn merge_channel(written: &mut Channel, last: &Channel) {
    if written.description.is_none() {
        written.description_type = last.description_type;
    }
    macro_rules! merge {
        ($($field:ident)*; $($list:ident)*) => {
            $(if written.$field.is_none() { written.$field.clone_from(&last.$field) })*
            $(if !last.$list.is_empty() { written.$list.clone_from(&last.$list) })*
        };
    }
    with_channel_fields!(merge);
    written.extensions.clone_from(&last.extensions);
}

/// Returns the fields, list entries and extensions of `whole` that `written` lacks.
pub fn subtract_channel(whole: &Channel, written: &Channel) -> Channel {
    let mut late = Channel {
        format: whole.format,
        description_type: whole.description_type,
        extensions: subtract_extensions(&whole.extensions, &written.extensions),
        ..Channel::default()
    };
    macro_rules! subtract {
        ($($field:ident)*; $($list:ident)*) => {
            $(if written.$field.is_none() { late.$field.clone_from(&whole.$field) })*
            $(late.$list = whole.$list.strip_prefix(&written.$list[..]).unwrap_or(&whole.$list).to_vec();)*
        };
    }
    with_channel_fields!(subtract);
    late
}

/// Returns the multiset difference of `whole` and `written`, in the order of `whole`.
pub fn subtract_extensions(whole: &Extensions, written: &Extensions) -> Extensions {
    let mut counts: HashMap<Extension<'_>, usize> = HashMap::new();
    for element in written {
        *counts.entry(element).or_default() += 1;
    }
    let mut late = Extensions::default();
    for element in whole {
        match counts.get_mut(&element) {
            Some(count @ 1..) => *count -= 1,
            _ => late.push_copy(element),
        }
    }
    late
}

/// A reader that starts to stream extensions after `Event::Channel` repeats that channel's in its first batch.
pub fn strip_repeated_extensions<'a>(
    batch: &'a Extensions,
    written: &Extensions,
) -> Cow<'a, Extensions> {
    let mut remaining = batch.iter();
    let mut streamable = written
        .iter()
        .filter(|element| element.origin() == Origin::Extension);
    if !streamable.all(|element| remaining.next() == Some(element)) {
        return Cow::Borrowed(batch);
    }
    let mut stripped = Extensions::default();
    remaining.for_each(|element| stripped.push_copy(element));
    Cow::Owned(stripped)
}
