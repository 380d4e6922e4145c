//! Builds records from the members and items of a JSON Feed.

use super::base_url::BaseUrlState;
use super::context_use::ContextUse;
use super::event_queue::EventQueue;
use super::json_members::MemberReader;
use super::projection::Projection;
use crate::input::{Interrupt, RecordKind, Repair, Step};
use crate::json::{Document, Handler, Member, Value};
use crate::model::{Channel, Format};
use crate::options::Options;
use crate::value::url::has_scheme;

pub struct JsonRecords {
    document: Document,
    state: State,
}

struct State {
    channel: Box<Channel>,
    /// The channel of the latest further document in the same input. It is read only for its URL.
    further_channel: Option<Box<Channel>>,
    /// The memory that the current channel takes.
    channel_bytes: usize,
    has_version: bool,
    is_feed: bool,
    base: BaseUrlState,
    keeps_extensions: bool,
}

impl JsonRecords {
    pub fn new(options: &Options) -> Self {
        let projection = options.fields.as_deref().and_then(Projection::from_paths);
        let state = State {
            channel: Box::new(Channel {
                format: Format::Json11,
                ..Channel::default()
            }),
            further_channel: None,
            channel_bytes: 0,
            has_version: false,
            is_feed: false,
            base: BaseUrlState::new(options.base.as_deref()),
            keeps_extensions: options.extensions
                && projection.is_none_or(|projection| projection.has_extensions()),
        };
        Self {
            document: Document::default(),
            state,
        }
    }

    /// Returns a parser with the same context and no channel.
    pub fn fork(&self) -> Self {
        let state = State {
            channel: Box::default(),
            further_channel: None,
            base: self.state.base.clone(),
            ..self.state
        };
        Self {
            document: self.document.clone(),
            state,
        }
    }

    #[inline]
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.document
    }

    /// Returns the channel as known so far.
    pub fn to_channel(&self) -> Box<Channel> {
        self.state.channel.clone()
    }

    /// Reads one bracket, comma, member or item, and returns its length.
    pub fn read_step(
        &mut self,
        queue: &mut EventQueue,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        self.document.read_step(
            &mut RecordHandler {
                state: &mut self.state,
                queue,
            },
            step,
        )
    }

    /// Classifies the latest step, which had this `length`.
    pub fn find_context_use(length: usize, queue: &EventQueue, step: &mut Step<'_>) -> ContextUse {
        match queue.peek_item() {
            Some(item) => ContextUse::from_item(item, length, step),
            None if step.warnings().is_empty() => ContextUse::None,
            None => ContextUse::Direct,
        }
    }
}

impl State {
    /// Returns the URL of the current channel.
    fn find_channel_url(&self) -> Option<&str> {
        let channel = self.further_channel.as_ref().unwrap_or(&self.channel);
        [&channel.link, &channel.self_link]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .find(|url| has_scheme(url))
    }
}

struct RecordHandler<'a> {
    state: &'a mut State,
    queue: &'a mut EventQueue,
}

impl Handler for RecordHandler<'_> {
    fn is_feed(&self) -> bool {
        self.state.is_feed
    }

    fn on_member(&mut self, member: Member<'_>, step: &mut Step<'_>) -> Result<(), Interrupt> {
        let state = &mut *self.state;
        if member.key == "version" {
            if !state.has_version
                && let Some(format) = parse_version(&member.value)
            {
                state.has_version = true;
                state.is_feed = true;
                state.channel.format = format;
            }
            return Ok(());
        }
        state.is_feed |= matches!(&*member.key, "home_page_url" | "feed_url");
        let had_image = state.channel.image.is_some();
        let parsed_bytes = step.limits().parsed_bytes();
        let channel_url = state.find_channel_url().map(str::to_owned);
        let base = if state.base.has_items() {
            state.base.for_item()
        } else {
            state.base.for_channel(channel_url.as_deref())
        };
        let channel = state.further_channel.as_mut().unwrap_or(&mut state.channel);
        MemberReader::new(base, state.keeps_extensions, step)
            .read_channel_member(member, channel)?;
        channel.record_provenance();
        let limits = step.limits();
        state.channel_bytes += limits.parsed_bytes() - parsed_bytes;
        if state
            .channel_bytes
            .max(channel.extensions.store().text_bytes())
            > limits.max_parsed_bytes()
        {
            return Err(limits.record_size_error(RecordKind::Channel));
        }
        if !had_image {
            self.queue.emit_image(state.channel.image.as_ref());
        }
        Ok(())
    }

    fn on_item(
        &mut self,
        members: Vec<Member<'_>>,
        is_truncated: bool,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        let state = &mut *self.state;
        // Much other JSON has `items`. Until there is a version, the first item must look like a feed's.
        if !state.is_feed && !has_item_members(&members) {
            return Err(Interrupt::not_a_feed(0, "is JSON, but not a JSON Feed"));
        }
        state.is_feed = true;
        if !state.base.has_items() {
            let channel_url = state.find_channel_url().map(str::to_owned);
            state.base.begin_items(channel_url.as_deref());
        }
        self.queue.emit_channel(|| state.channel.clone());
        self.queue.set_item_offset(step.offset());
        let Some((record, _)) = self.queue.begin_item() else {
            return Ok(());
        };
        let base = state.base.for_item();
        MemberReader::new(base, state.keeps_extensions, step)
            .read_item(members, &mut record.item)?;
        self.queue.emit_item(base.document_url(), is_truncated);
        Ok(())
    }

    fn on_further_document(&mut self, step: &mut Step<'_>) {
        if !self.state.is_feed {
            *self.state.channel = Channel {
                format: Format::Json11,
                ..Channel::default()
            };
            return;
        }
        step.warn(0, Repair::FurtherChannel);
        self.state.further_channel = Some(Box::default());
        self.state.channel_bytes = 0;
        self.state.base.begin_further_channel();
    }

    fn on_end(&mut self, is_complete: bool, step: &mut Step<'_>) {
        if is_complete && !self.state.has_version {
            step.warn(0, Repair::MissingJsonVersion);
        }
        self.queue.emit_end(std::mem::take(&mut self.state.channel));
    }
}

fn parse_version(value: &Value<'_>) -> Option<Format> {
    let text = value.to_text().filter(|_| value.is_string())?;
    let text = text.trim_end_matches('/');
    let url_suffix = text
        .split_once("jsonfeed.org/version/")
        .map(|(_, number)| number);
    match url_suffix.unwrap_or(text) {
        "1" | "1.0" => Some(Format::Json10),
        number => (number == "1.1" || url_suffix.is_some()).then_some(Format::Json11),
    }
}

fn has_item_members(members: &[Member<'_>]) -> bool {
    let has_key = |key: &&str| members.iter().any(|member| member.key == *key);
    ["content_html", "content_text", "date_published"]
        .iter()
        .any(has_key)
        || ["id", "url", "title"].iter().all(has_key)
}
