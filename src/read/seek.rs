//! Moves a reader to the start of its range without parsing all that comes before.

use std::io::{self, Read, Seek};

use encoding_rs::ISO_2022_JP;

use super::chunk_reader::ChunkReader;
use super::feed_engine::FeedEngine;
use super::fork::Fork;
use super::item_range::ItemRange;
use super::record_stage::Side;
use crate::error::{Error, ErrorKind};
use crate::model::Position;
use crate::records::ContextUse;

/// A scan that begins a whole record before the range has this much more in which to find an item.
const MARGIN_BYTES: u64 = 1 << 20;
/// Scanning this much is cheap enough to do for any item that the skipped bytes could affect at all.
const MAX_CHEAP_SCAN_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum RangeStart {
    /// The caller knows that an item begins there.
    AtItem,
    Anywhere,
}

/// Parses up to the first item for its context, and moves `engine` as near to the start of its range as is safe.
pub fn seek_to_range(
    engine: &mut FeedEngine<'_>,
    reader: &mut ChunkReader<impl Read + Seek>,
    kind: RangeStart,
) -> Result<(), Error> {
    let to_error = |cause| Error::io(cause, Position { line: 0, offset: 0 });
    let start = engine.stage().range().start();
    engine.input_mut().set_pause_offset(Some(start));
    let is_before_items = |engine: &FeedEngine<'_>| {
        engine.stage().queue().latest_item_offset().is_none()
            && !engine.input().is_paused()
            && !engine.has_stopped()
    };
    while engine.input().encoding().is_none() || is_before_items(engine) {
        if engine.input().encoding().is_none() || !engine.run_step()? {
            read_chunk(engine, reader).map_err(to_error)?;
        }
    }
    engine.input_mut().set_pause_offset(None);
    if engine.input().encoding() == Some(ISO_2022_JP) {
        let message = "a range cannot be read from ISO-2022-JP, since each byte's meaning depends on those before it; convert it to UTF-8";
        return Err(Error::new(
            ErrorKind::Range,
            engine.input().position(),
            message.to_owned(),
        ));
    }
    skip_to(engine, reader, start, kind).map_err(to_error)
}

/// Skips from the end of the first item to the last item boundary at or before `start`, if one can be found.
fn skip_to(
    engine: &mut FeedEngine<'_>,
    reader: &mut ChunkReader<impl Read + Seek>,
    start: u64,
    kind: RangeStart,
) -> io::Result<()> {
    let current = engine.input().position().offset;
    if current >= start || engine.has_stopped() {
        return Ok(());
    }
    let Some(fork) = Fork::from_engine(engine) else {
        return Ok(());
    };
    let is_at_item = kind == RangeStart::AtItem
        && fork
            .find_item_candidate(reader, start..start.saturating_add(1))?
            .is_some();
    let target = if is_at_item {
        Some(start)
    } else {
        find_sync_point(&fork, reader, current, start)?
    };
    if let Some(offset) = target {
        engine.input_mut().seek(offset);
        let stage = engine.stage_mut();
        stage.restart_beside_item(if is_at_item {
            Side::BeforeItem
        } else {
            Side::AfterItem
        });
        stage.assume_context(if offset <= MAX_CHEAP_SCAN_BYTES {
            ContextUse::Indirect
        } else {
            ContextUse::Direct
        });
    }
    Ok(())
}

/// Returns the end of the last item that begins before `start`, if that can be found without reading from `earliest` on.
///
/// No item, comment or CDATA section is longer than the record limit, so a scan that has continued
/// for that long is past whatever it began in.
fn find_sync_point(
    fork: &Fork,
    reader: &mut ChunkReader<impl Read + Seek>,
    earliest: u64,
    start: u64,
) -> io::Result<Option<u64>> {
    let max_record_bytes = fork.max_record_source_bytes();
    let length = reader.measure_length()?;
    let start = start.min(length);
    let search_start = start.saturating_sub(max_record_bytes + MARGIN_BYTES.min(max_record_bytes));
    if search_start <= earliest {
        return Ok(None);
    }
    let Some(scan_start) = fork.find_item_candidate(reader, search_start..start)? else {
        return Ok(None);
    };
    let mut engine = fork.start_engine_at(scan_start);
    *engine.stage_mut().range_mut() = ItemRange::new(u64::MAX..);
    engine.input_mut().set_pause_offset(Some(start));
    let mut sync_point = None;
    while !engine.input().is_paused() {
        let previous_item = engine.stage().queue().latest_item_offset();
        match engine.run_step() {
            // Where the containers change, only parsing from the first byte knows the context.
            Ok(true)
                if !engine
                    .stage()
                    .context_version()
                    .has_same_containers(fork.context_version()) =>
            {
                return Ok(None);
            }
            Ok(true)
                if engine.stage().queue().latest_item_offset() != previous_item
                    && engine.stage().is_beside_item(Side::AfterItem) =>
            {
                let end = engine.input().next_step_offset();
                // In its real context, a repaired item may end elsewhere, and leave steps to the range.
                let may_hide_steps = end > start && engine.stage().has_skipped_repair();
                // An item that the input ends in has had the warning of that, which a seek would forget.
                if end < length && !may_hide_steps {
                    sync_point = Some(end);
                }
            }
            Ok(true) => {}
            Ok(false) => read_chunk(&mut engine, reader)?,
            Err(_) => break,
        }
    }
    Ok(sync_point.filter(|offset| *offset >= scan_start + max_record_bytes))
}

/// As `Engine::read_from`, but a failure is returned at once.
fn read_chunk(engine: &mut FeedEngine<'_>, reader: &mut ChunkReader<impl Read>) -> io::Result<()> {
    let bytes = reader.read_at(engine.input().next_read_offset())?;
    engine.input_mut().push_read_result(Ok(bytes));
    Ok(())
}
