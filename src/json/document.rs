//! Decides what each step of a JSON Feed reads.

use super::object::{
    FEED_DEPTH, ITEM_DEPTH, ObjectEnd, check_depth, measure_failed_attempt, parse_members,
    recover_members,
};
use super::region::{
    Boundary, begins_document, begins_item, ends_with_numeric_key, find_boundary, find_intact_end,
    find_items_array, find_keys, is_in_nested_array,
};
use super::repair::repair_object;
use super::value::{Member, SyntaxError, Value};
use crate::input::{InputEnd, Interrupt, RecordKind, Repair, Step, View};

/// How far into a malformed item its first key is searched.
const MAX_FIRST_KEY_BYTES: usize = 64;

/// Receives what the steps read.
pub trait Handler {
    /// Whether what has been read shows the input to be a feed.
    fn is_feed(&self) -> bool;

    fn on_member(&mut self, member: Member<'_>, step: &mut Step<'_>) -> Result<(), Interrupt>;

    fn on_item(
        &mut self,
        members: Vec<Member<'_>>,
        is_truncated: bool,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt>;

    /// Another feed begins in the same input.
    fn on_further_document(&mut self, step: &mut Step<'_>);

    /// `is_complete` says that the feed's closing brace was read.
    fn on_end(&mut self, is_complete: bool, step: &mut Step<'_>);
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Start,
    Members,
    /// Inside the items, which this bracket ends. Some templates write them as an object.
    Items(u8),
    /// After the feed's closing brace.
    End,
    Done,
}

#[derive(Clone, Default)]
pub struct Document {
    state: State,
    /// The latest step read a value, so a comma or a closing bracket is expected.
    follows_value: bool,
    follows_comma: bool,
    /// Junk has been skipped since the latest item or bracket.
    follows_junk: bool,
    /// The text offset of the first item after the junk that is being skipped.
    junk_end_offset: u64,
    has_reported_unread_feed: bool,
    context_change_count: u64,
}

impl Document {
    #[inline]
    pub fn is_done(&self) -> bool {
        self.state == State::Done
    }

    /// How often parsing has entered or left the items.
    pub fn context_change_count(&self) -> u64 {
        self.context_change_count
    }

    /// Says that the input now continues directly after an item, or else directly before one.
    pub fn restart_beside_item(&mut self, is_after_item: bool) {
        self.follows_value = is_after_item;
        self.follows_comma = false;
        self.follows_junk = false;
        self.junk_end_offset = 0;
    }

    /// Whether it is in the state that [`restart_beside_item`](Self::restart_beside_item) would give it.
    pub fn is_beside_item(&self, is_after_item: bool) -> bool {
        self.follows_value == is_after_item && matches!(self.state, State::Items(_))
    }

    /// Reads one bracket, comma, member or item, and returns its length.
    pub fn read_step(
        &mut self,
        handler: &mut impl Handler,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let max_record_bytes = step.limits().max_record_bytes();
        step.truncate_view(max_record_bytes);
        let is_in_items = matches!(self.state, State::Items(_));
        match self.read_token(handler, step) {
            Ok(length) => Ok(step.view().skip_whitespace(length)),
            Err(Interrupt::Incomplete) if step.view().end() == InputEnd::Limit => {
                Err(step.limits().record_size_error(if is_in_items {
                    RecordKind::Item
                } else {
                    RecordKind::Channel
                }))
            }
            Err(Interrupt::Incomplete) => {
                step.set_retry_hint(&[if is_in_items { "}" } else { "\"" }]);
                Err(Interrupt::Incomplete)
            }
            Err(interrupt) => Err(interrupt),
        }
    }

    fn read_token(
        &mut self,
        handler: &mut impl Handler,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let view = step.view();
        let Some(&byte) = view.bytes().first() else {
            view.require_final(())?;
            return self.finish(handler, step);
        };
        if view.skip_whitespace(0) > 0 {
            return Ok(0);
        }
        let mut repair = None;
        let length = match (self.state, byte) {
            (State::Start, _) => self.enter(State::Members, 1),
            (State::Members | State::End, b'{') if self.is_before_document(view)? => {
                self.begin_further_document(handler, step)
            }
            (State::Members | State::End, b'{')
                if handler.is_feed() && begins_item(view, 0, None)? =>
            {
                repair = Some(Repair::ItemOutsideArray);
                self.enter(State::Items(b']'), 0)
            }
            (State::End | State::Done, _) => return self.skip_after_end(step),
            (_, b',') => {
                repair = (!self.follows_value).then_some(Repair::CommaWithoutValue);
                1
            }
            (State::Items(_), b']' | b'}') if self.is_in_junk_before_item(view) => {
                self.skip_junk(handler, step)?
            }
            (State::Members, b'}') => {
                repair = self.follows_comma.then_some(Repair::TrailingComma);
                self.enter(State::End, 1)
            }
            (State::Items(closing_bracket), _) if byte == closing_bracket => {
                repair = self.follows_comma.then_some(Repair::TrailingComma);
                self.enter(State::Members, 1)
            }
            (State::Items(b'}'), b'"') => match Member::parse_key(view.text(), 0) {
                Ok((_, value_start)) => value_start,
                Err(SyntaxError::Incomplete) => view.require_final(view.len())?,
                Err(SyntaxError::Invalid(_)) => self.skip_junk(handler, step)?,
            },
            (State::Items(_), b'{') => {
                repair = self.follows_value.then_some(Repair::MissingComma);
                self.read_item(handler, step)?
            }
            (State::Members, b'"') => {
                repair = self.follows_value.then_some(Repair::MissingComma);
                self.read_member(handler, step)?
            }
            _ => self.skip_junk(handler, step)?,
        };
        if let Some(repair) = repair {
            step.warn(0, repair);
        }
        self.follows_comma = byte == b',';
        self.follows_value = !matches!(
            view.bytes()[..length].trim_ascii_end().last(),
            None | Some(b',' | b'[' | b'{' | b':')
        );
        Ok(length)
    }

    /// Changes to `state`, and returns `length`.
    fn enter(&mut self, state: State, length: usize) -> usize {
        self.context_change_count += 1;
        self.state = state;
        self.follows_junk = false;
        length
    }

    /// After a complete feed, any object that has an array of items is another.
    fn is_before_document(&self, view: View<'_>) -> Result<bool, Interrupt> {
        const MAX_SEARCHED_BYTES: usize = 4096;
        if begins_document(view, 0)? {
            return Ok(true);
        }
        if self.state != State::End {
            return Ok(false);
        }
        let start = view.truncate(MAX_SEARCHED_BYTES);
        match find_items_array(start.text()) {
            Some(array_start) => {
                Ok(!find_keys(&start.bytes()[..array_start.start]).any(|key| key == "id"))
            }
            None => start.require_final_or_limit(false),
        }
    }

    fn begin_further_document(&mut self, handler: &mut impl Handler, step: &mut Step<'_>) -> usize {
        if self.state != State::End {
            step.warn(0, Repair::TruncatedJson);
        }
        handler.on_further_document(step);
        self.enter(State::Members, 1)
    }

    /// A bracket there must not end the array, or the items after it could be taken for a member of the channel.
    fn is_in_junk_before_item(&self, view: View<'_>) -> bool {
        self.follows_junk && (1..view.len()).contains(&view.to_index(self.junk_end_offset))
    }

    fn read_member(
        &mut self,
        handler: &mut impl Handler,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let view = step.view();
        let parsed = match Member::parse_key(view.text(), 0) {
            Ok((key, value_start)) => {
                match self.read_items_start(&key, value_start, handler, step)? {
                    Some(length) => return Ok(length),
                    None => Member::parse_value(key, view.text(), value_start),
                }
            }
            Err(error) => Err(error),
        };
        let attempted_bytes = match parsed {
            Ok((member, end)) if is_followed_as_member(view, end)? => {
                check_depth(&member, FEED_DEPTH, step)?;
                handler.on_member(member, step)?;
                return Ok(end);
            }
            Ok((_, end)) => end,
            Err(error) => measure_failed_attempt(error, view)?,
        };
        step.limits().charge_reread(attempted_bytes)?;
        self.repair_members(handler, step)
    }

    /// If the member `key`, whose value is at `value_start`, holds the items, enters them and returns the step's length.
    fn read_items_start(
        &mut self,
        key: &str,
        value_start: usize,
        handler: &impl Handler,
        step: &mut Step<'_>,
    ) -> Result<Option<usize>, Interrupt> {
        let view = step.view();
        if !key.eq_ignore_ascii_case("items") {
            return Ok(None);
        }
        let length = match view.bytes().get(value_start) {
            Some(b'[') => self.enter(State::Items(b']'), value_start + 1),
            Some(b'{') if handler.is_feed() && begins_document(view, value_start)? => value_start,
            Some(b'{') if handler.is_feed() => {
                let is_one_item = begins_item(view.skip(value_start), 0, None)?;
                step.warn(value_start, Repair::ItemsNotAnArray);
                if is_one_item {
                    value_start
                } else {
                    self.enter(State::Items(b'}'), value_start + 1)
                }
            }
            _ => return Ok(None),
        };
        if key != "items" {
            step.warn(0, Repair::MiscasedItemsKey { key });
        }
        Ok(Some(length))
    }

    /// Repairs the members from here up to the items.
    fn repair_members(
        &mut self,
        handler: &mut impl Handler,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let view = step.view();
        let boundary = find_boundary(view, 1, None)?;
        let searched = &view.text()[..boundary.map_or(view.len(), Boundary::index)];
        let (end, length, is_before_items) = match (find_items_array(searched), boundary) {
            (Some(array_start), _) => (array_start.start, array_start.end, true),
            (None, Some(boundary)) => (
                searched.len(),
                searched.len(),
                matches!(boundary, Boundary::Item(_)),
            ),
            (None, None) => view.require_final((view.len(), view.len(), false))?,
        };
        let source = [
            "{",
            &view.text()[..end],
            if is_before_items { "\n}" } else { "" },
        ]
        .concat();
        let repaired = repair_object(&source, |rest| rest.trim_ascii().is_empty());
        let is_truncated = repaired.is_truncated && !is_before_items;
        for member in recover_members(&repaired, is_truncated, FEED_DEPTH, step)?.0 {
            handler.on_member(member, step)?;
        }
        let state = if is_before_items {
            State::Items(b']')
        } else if is_truncated {
            State::Members
        } else {
            State::End
        };
        Ok(self.enter(state, length))
    }

    fn read_item(
        &mut self,
        handler: &mut impl Handler,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let view = step.view();
        let (members, end) = parse_members(view, handler.is_feed(), step)?;
        let attempted_bytes = match end {
            ObjectEnd::Complete(end) if handler.is_feed() && is_list_entry(&members, view)? => {
                step.warn(0, Repair::SkippedJsonMembers);
                return Ok(end);
            }
            ObjectEnd::Complete(end) if self.is_followed_as_item(&members, end, view)? => {
                for member in &members {
                    check_depth(member, ITEM_DEPTH, step)?;
                }
                self.follows_junk = false;
                handler.on_item(members, false, step)?;
                return Ok(end);
            }
            ObjectEnd::Complete(end) => end,
            ObjectEnd::Error(error) => measure_failed_attempt(error, view)?,
            ObjectEnd::Document => return Ok(self.begin_further_document(handler, step)),
        };
        self.repair_item(attempted_bytes, handler, step)
    }

    /// An item that was cut short inside an array is valid JSON, with the rest of the feed in that
    /// array. What reveals it is that the array of items does not continue after its `end`.
    fn is_followed_as_item(
        &self,
        members: &[Member<'_>],
        end: usize,
        view: View<'_>,
    ) -> Result<bool, Interrupt> {
        let holds_items = |member: &Member<'_>| {
            (member.value.is_array() || member.value.is_object())
                && matches!(
                    find_boundary(View::from_complete_text(member.value.source()), 0, None),
                    Ok(Some(_))
                )
        };
        match view.peek_after_whitespace(end) {
            Some(b',' | b']') => Ok(true),
            _ if !members.iter().any(holds_items) => Ok(true),
            Some(byte) => Ok(self.state == State::Items(byte)),
            None => view.require_final(false),
        }
    }

    /// Repairs the item that the step begins with, of which `attempted_bytes` have been read in vain.
    fn repair_item(
        &mut self,
        attempted_bytes: usize,
        handler: &mut impl Handler,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let view = step.view();
        let first_key = find_keys(view.truncate(MAX_FIRST_KEY_BYTES).bytes()).next();
        let (intact_end, scanned_bytes) = find_intact_end(view)?;
        let intact_end = self.confirm_item_end(intact_end, view)?;
        let boundary = match intact_end {
            Some(end) if view.peek_after_whitespace(end) == Some(b',') => None,
            _ => find_boundary(view, intact_end.unwrap_or(1), first_key)?,
        };
        let region_end = match (boundary, intact_end) {
            (Some(boundary), _) => boundary.index(),
            (None, Some(end)) => end,
            (None, None) => view.require_final(view.len())?,
        };
        if is_keyed_item_list(view, region_end) {
            step.warn(0, Repair::ItemsNotAnArray);
            step.limits().charge_reread(attempted_bytes)?;
            return Ok(self.enter(State::Items(b'}'), region_end));
        }
        let precedes_item = matches!(boundary, Some(Boundary::Item(_)));
        let source = [
            &view.text()[..intact_end.unwrap_or(region_end)],
            if precedes_item { "\n}" } else { "" },
        ]
        .concat();
        let repaired = repair_object(&source, |rest| {
            !rest
                .trim_ascii_start()
                .trim_start_matches(',')
                .trim_ascii_start()
                .starts_with('"')
        });
        let mut length = intact_end.unwrap_or(repaired.source_length.min(region_end));
        // A `]` here would end the array although items follow, and they could be taken for a member of the channel.
        let rest = view.text()[length..region_end].trim_start_matches(|character: char| {
            character == ',' || character.is_ascii_whitespace()
        });
        if precedes_item && rest.starts_with(']') && rest.contains(':') {
            step.warn(length, Repair::JunkAfterJsonItem);
            length = region_end;
        }
        step.limits()
            .charge_reread(attempted_bytes.max(scanned_bytes).max(region_end) - length)?;
        let is_truncated = repaired.is_truncated && !precedes_item && intact_end.is_none();
        let (members, is_valid) = recover_members(&repaired, is_truncated, ITEM_DEPTH, step)?;
        self.follows_junk = false;
        if is_valid && !is_truncated || !members.is_empty() {
            handler.on_item(members, is_truncated, step)?;
        }
        Ok(length)
    }

    /// Returns `end`, if the items continue or end after it.
    fn confirm_item_end(
        &self,
        end: Option<usize>,
        view: View<'_>,
    ) -> Result<Option<usize>, Interrupt> {
        match end.map(|end| view.peek_after_whitespace(end)) {
            Some(Some(next)) if next == b',' || self.state == State::Items(next) => Ok(end),
            Some(None) => view.require_final_or_limit(None),
            _ => Ok(None),
        }
    }

    /// Skips one value, or else up to the next punctuation, but never into an item.
    fn skip_junk(
        &mut self,
        handler: &mut impl Handler,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let view = step.view();
        if !handler.is_feed() {
            return Err(Interrupt::not_a_feed(
                0,
                "is not valid JSON, or not a JSON Feed",
            ));
        }
        if view.to_index(self.junk_end_offset) == 0 {
            let end = match find_boundary(view, view.text().ceil_char_boundary(1), None)? {
                Some(boundary) => boundary.index(),
                None => view.require_final(view.len())?,
            };
            self.junk_end_offset = view.to_text_offset(end);
        }
        let junk = &view.text()[..view.to_index(self.junk_end_offset)];
        let length = match Value::parse(junk, 0) {
            Ok((_, end)) => end,
            Err(error) => {
                step.limits().charge_reread(measure_failed_attempt(
                    error,
                    View::from_complete_text(junk),
                )?)?;
                1 + junk
                    .bytes()
                    .skip(1)
                    .take_while(|byte| !b",{}[]\"".contains(byte))
                    .count()
            }
        };
        let holds_members =
            junk.starts_with(':') || find_keys(&junk.as_bytes()[..length]).next().is_some();
        step.warn(
            0,
            if holds_members {
                Repair::SkippedJsonMembers
            } else {
                Repair::SkippedJsonValue
            },
        );
        self.follows_junk = true;
        Ok(length)
    }

    /// Everything after the feed but items and further feeds is skipped, with one warning.
    fn skip_after_end(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        let view = step.view();
        let end = view.find_byte_or_end(b'{', 1)?;
        let skipped = &view.text()[..end];
        let holds_items = ["<item", "<entry", "\"id\"", "{\"version\"", "\"\0i\0d\0\""]
            .iter()
            .any(|marker| skipped.contains(marker));
        if holds_items && !std::mem::replace(&mut self.has_reported_unread_feed, true) {
            step.warn(0, Repair::UnreadFeedAfterRoot);
        }
        if std::mem::take(&mut self.follows_value) {
            step.warn(0, Repair::JunkAfterRoot);
        }
        Ok(end)
    }

    fn finish(
        &mut self,
        handler: &mut impl Handler,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let is_complete = self.state == State::End;
        if !handler.is_feed() {
            let description = if is_complete {
                "is JSON, but not a JSON Feed"
            } else {
                "is not valid JSON, or not a JSON Feed"
            };
            return Err(Interrupt::not_a_feed(0, description));
        }
        if !is_complete {
            step.warn(0, Repair::TruncatedJson);
        }
        handler.on_end(is_complete, step);
        Ok(self.enter(State::Done, 0))
    }
}

/// Whether the object that `view` begins with is an author or the like, whose item has lost the start of its array.
fn is_list_entry(members: &[Member<'_>], view: View<'_>) -> Result<bool, Interrupt> {
    let has_key = |keys: &[&str]| members.iter().any(|member| keys.contains(&&*member.key));
    if has_key(&[
        "content_html",
        "content_text",
        "title",
        "summary",
        "date_published",
    ]) {
        return Ok(false);
    }
    Ok(has_key(&["name", "mime_type"]) && !has_key(&["id"]) || is_in_nested_array(view)?)
}

/// Whether what follows the index `end` can follow a member. If not, its string has an unescaped quote.
fn is_followed_as_member(view: View<'_>, end: usize) -> Result<bool, Interrupt> {
    let next = view.skip_whitespace(end);
    match view.bytes().get(next) {
        Some(b',' | b'}') => Ok(true),
        Some(b'"') => Ok(next > end),
        Some(_) => Ok(false),
        None => view.require_final(find_items_array(view.text()).is_none()),
    }
}

/// Whether the object that `view` begins with holds items under numeric keys, the first of them at `item_start`.
fn is_keyed_item_list(view: View<'_>, item_start: usize) -> bool {
    let first_member = Member::parse_key(view.text(), view.skip_whitespace(1));
    first_member.is_ok_and(|(_, value_start)| value_start == item_start)
        && ends_with_numeric_key(view.bytes()[..item_start].trim_ascii_end())
}
