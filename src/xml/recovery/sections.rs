//! Whether a CDATA section, comment or processing instruction has run on past the item that began it.
//!
//! A section that has lost its terminator takes a later one, and may leave well-formed XML. A post
//! that quotes a feed differs in that its records balance, or its next section continues them.

use crate::input::{Interrupt, Repair, View, WarningBuffer, is_whitespace};
use crate::value::bytes::has_any;
use crate::value::is_forbidden_in_xml;
use crate::xml::builder::TreeBuilder;
use crate::xml::tokenizer::{CDATA_START, Section, SectionKind, find_name_end};

/// What the body of a section holds, as far as it has been searched.
#[derive(Default)]
pub(super) struct SectionContent {
    /// The start delimiter of another section of its kind.
    pub(super) has_start_delimiter: bool,
    /// The end tag of a record that was open before the section began.
    pub(super) closes_record: bool,
    /// The same, for the element that holds the section.
    pub(super) closes_parent: bool,
    pub(super) has_root: bool,
    /// The latest root has no end tag.
    pub(super) has_open_root: bool,
    pub(super) record_count: usize,
    /// How many of those records have no end tag.
    pub(super) open_record_count: usize,
    pub(super) searched_bytes: usize,
}

impl SectionContent {
    /// Searches `body`, the text of a section in the element `parent`, until `is_decided`.
    pub(super) fn search(
        kind: SectionKind,
        body: &str,
        parent: &str,
        builder: &TreeBuilder,
        is_decided: impl Fn(&Self) -> bool,
    ) -> Self {
        let bytes = body.as_bytes();
        let mut content = Self {
            searched_bytes: body.len(),
            ..Self::default()
        };
        let mut parent_name_depth = 0usize;
        for start in memchr::memchr_iter(b'<', bytes) {
            let is_end_tag = bytes.get(start + 1) == Some(&b'/');
            let name_start = start + 1 + usize::from(is_end_tag);
            let name_end = find_name_end(bytes, name_start);
            let name = &body[name_start..name_end];
            let is_tag = bytes
                .get(name_end)
                .is_some_and(|next| *next == b'>' || is_whitespace(*next));
            if SectionKind::detect(&bytes[start..]) == Some(kind) {
                content.has_start_delimiter = true;
            } else if !is_tag {
                continue;
            } else if builder.is_record_name(name) {
                content.add_record_tag(is_end_tag);
            } else if name == parent && is_end_tag {
                content.closes_parent |= parent_name_depth == 0;
                parent_name_depth = parent_name_depth.saturating_sub(1);
            } else if name == parent {
                parent_name_depth += 1;
            } else if name.len() >= "rss".len() && builder.document().has_root_name(name) {
                content.has_root |= !is_end_tag;
                content.has_open_root = !is_end_tag;
            }
            if is_decided(&content) {
                content.searched_bytes = start;
                break;
            }
        }
        content
    }

    fn add_record_tag(&mut self, is_end_tag: bool) {
        if is_end_tag {
            self.closes_record |= self.record_count == 0;
            self.open_record_count = self.open_record_count.saturating_sub(1);
        } else {
            self.record_count += 1;
            self.open_record_count += 1;
        }
    }
}

/// Whether the DOCTYPE that `view` begins with has run on over records, and taken its `end` from later text.
///
/// A well-formed one may name a record in a comment or an entity, but neither text nor an end tag follows it.
pub fn has_doctype_run_on(
    view: View<'_>,
    end: usize,
    builder: &TreeBuilder,
) -> Result<bool, Interrupt> {
    let content =
        SectionContent::search(SectionKind::Cdata, &view.text()[..end], "", builder, |_| {
            false
        });
    if content.record_count == 0 {
        return Ok(false);
    }
    match view.bytes()[view.skip_whitespace(end)..] {
        [] | [b'<'] => view.require_final_or_limit(true),
        [b'<', next, ..] => {
            Ok(next == b'/' || content.has_open_root && content.open_record_count > 0)
        }
        _ => Ok(true),
    }
}

/// The records that a section seems to hide.
pub struct HiddenRecords {
    count: usize,
    is_further_document: bool,
}

impl HiddenRecords {
    /// Whether the input was cut inside the section, and another document began there.
    pub fn is_further_document(&self) -> bool {
        self.is_further_document
    }
}

pub fn find_hidden_records(
    section: &Section,
    source: &str,
    builder: &TreeBuilder,
) -> Option<HiddenRecords> {
    let content =
        SectionContent::search(section.kind(), &source[section.body()], "", builder, |_| {
            false
        });
    let after = &source[section.end()..];
    let leaves_record_open =
        (content.open_record_count > 0 || content.has_open_root) && !after.starts_with(CDATA_START);
    let has_run_on = match section.kind() {
        SectionKind::Cdata => {
            content.has_start_delimiter && (content.closes_record || leaves_record_open)
        }
        SectionKind::Comment | SectionKind::Instruction => {
            let is_cut_document = content.has_open_root && content.open_record_count > 0;
            content.closes_record || content.has_start_delimiter || is_cut_document
        }
    };
    let is_further_document = match section.kind() {
        SectionKind::Cdata => {
            content.has_root && leaves_record_open && after.trim_ascii_start().starts_with("</")
        }
        SectionKind::Comment | SectionKind::Instruction => content.has_open_root,
    };
    (has_run_on && (content.record_count > 0 || is_further_document)).then_some(HiddenRecords {
        count: content.record_count,
        is_further_document,
    })
}

/// Warns of what is wrong with a section that has a terminator, and of the `hidden` records in it.
pub fn check_section(
    section: &Section,
    source: &str,
    hidden: Option<&HiddenRecords>,
    warnings: &mut WarningBuffer,
) {
    let body = &source[section.body()];
    if section.kind() == SectionKind::Comment && (body.contains("--") || body.ends_with('-')) {
        warnings.add(section.start(), Repair::DoubleHyphenInComment);
    }
    if section.kind() != SectionKind::Cdata
        && has_any(body, [0..=0x08, 0x0B..=0x0C, 0x0E..=0x1F, 0xEF..=0xEF])
        && let Some(character) = body
            .chars()
            .find(|character| is_forbidden_in_xml(*character))
    {
        warnings.add(section.start(), Repair::ControlCharacter { character });
    }
    let Some(&HiddenRecords {
        count: count @ 1.., ..
    }) = hidden
    else {
        return;
    };
    let terminator = section.kind().terminator();
    let items = if count == 1 {
        "item that seems to be inside it was"
    } else {
        "items that seem to be inside it were"
    };
    let repair = match section.kind() {
        SectionKind::Cdata => Repair::ItemsInCdata { count, items },
        SectionKind::Comment => Repair::ItemsInSection {
            section: "comment",
            terminator,
            count,
            items,
        },
        SectionKind::Instruction => Repair::ItemsInSection {
            section: "processing instruction",
            terminator,
            count,
            items,
        },
    };
    warnings.begin_field();
    warnings.add(section.start(), repair);
}
