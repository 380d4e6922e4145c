//! Builds records from the trees of an XML document.

use std::sync::Arc;

use super::base_url::BaseUrlState;
use super::channel_state::ChannelState;
use super::context_use::ContextUse;
use super::definitions::scope;
use super::event_queue::EventQueue;
use super::extension_collector::ExtensionCollector;
use super::field_context::FieldContext;
use super::grammar::{FeedGrammar, get_definition};
use super::projection::Projection;
use super::record::FieldSources;
use super::string_pool::StringPool;
use super::wrapper::Wrapper;
use crate::input::{Interrupt, Repair, Step};
use crate::model::{Channel, FieldSet, Format, NodeKind, Origin, TreeNode};
use crate::options::Options;
use crate::xml::{Document, RecordEnd, Tree, Unit, WhitespaceMode};

pub struct XmlRecords {
    document: Document,
    state: State,
    latest_unit: Unit,
    /// How often the containers around the items, or the channel that they are in, have changed.
    context_change_count: u64,
}

struct State {
    channel: ChannelState,
    /// The latest further channel in the same input. It is read only for its URL.
    further_channel: Option<Box<ChannelState>>,
    /// The current channel has had a `<channel>` or a `<feed>` tag.
    has_channel_tag: bool,
    /// The depth of each open `<channel>` or `<feed>`.
    open_channel_depths: Vec<usize>,
    /// For each further channel inside an open one, its depth and the outer channel's URL.
    outer_channel_urls: Vec<(usize, Option<String>)>,
    /// The open containers that the grammar does not know, innermost last.
    wrappers: Vec<Wrapper>,
    base: BaseUrlState,
    collector: Option<ExtensionCollector>,
    /// It stays empty, since a channel is never recycled.
    channel_strings: StringPool,
    streams_channel: bool,
}

impl XmlRecords {
    #[inline]
    pub fn new(options: &Options) -> Self {
        // Strict mode must see every error.
        let projection = options
            .fields
            .as_deref()
            .filter(|_| !options.strict)
            .and_then(Projection::from_paths);
        let keeps_extensions =
            options.extensions && projection.as_ref().is_none_or(Projection::has_extensions);
        Self {
            document: Document::new(
                Arc::new(FeedGrammar::new(projection)),
                options,
                WhitespaceMode::DropIgnorable,
            ),
            state: State::new(
                BaseUrlState::new(options.base.as_deref()),
                keeps_extensions,
                options.streams_channel,
            ),
            latest_unit: Unit::Skipped,
            context_change_count: 0,
        }
    }

    /// Returns a parser with the same context and no channel.
    pub fn fork(&self) -> Self {
        let state = State::new(
            self.state.base.clone(),
            self.state.collector.is_some(),
            self.state.streams_channel,
        );
        Self {
            document: self.document.fork(),
            state,
            ..*self
        }
    }

    #[inline]
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.document
    }

    pub fn context_change_count(&self) -> u64 {
        self.context_change_count
    }

    /// Whether the latest step read fields of the channel.
    #[cfg(feature = "parallel")]
    pub fn has_read_channel_data(&self) -> bool {
        self.latest_unit == Unit::Fields
    }

    /// Returns the channel as known so far.
    pub fn to_channel(&self) -> Box<Channel> {
        self.state.channel.to_channel()
    }

    /// Reads one unit, and returns its length.
    #[inline]
    pub fn read_step(
        &mut self,
        queue: &mut EventQueue,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        let (unit, length) = self.document.read_unit(step)?;
        let tree = self.document.get_tree(step.text());
        let state = &mut self.state;
        self.latest_unit = unit;
        self.context_change_count += u64::from(match unit {
            Unit::Skipped | Unit::Fields => false,
            Unit::Record(_) => !state.base.has_items(),
            _ => true,
        });
        match unit {
            Unit::Skipped | Unit::Prolog | Unit::RootEnd => {}
            Unit::Record(end) => state.read_item(&tree, end, queue, step)?,
            Unit::ContainerStart => {
                state.begin_container(&tree, step);
                state.read_channel_data(&tree, unit, queue, step)?;
            }
            Unit::Fields => state.read_channel_data(&tree, unit, queue, step)?,
            Unit::BeforeRecords => state.begin_items(queue),
            Unit::ContainerEnd if self.document.is_done() => state.finish(queue)?,
            Unit::ContainerEnd => state.end_container(),
        }
        Ok(length)
    }

    /// Classifies the latest step, which had this `length`.
    pub fn find_context_use(
        &self,
        length: usize,
        queue: &EventQueue,
        step: &mut Step<'_>,
    ) -> ContextUse {
        let nodes = self.document.get_tree(step.text()).nodes();
        match (self.latest_unit, queue.peek_item()) {
            (Unit::ContainerStart | Unit::Prolog, _) => ContextUse::Direct,
            (Unit::Record(_) | Unit::Fields, _)
                if nodes.iter().any(TreeNode::has_undeclared_prefix) =>
            {
                ContextUse::Direct
            }
            (_, Some(item)) => {
                let is_extension = |node: &TreeNode| {
                    node.has_prefix()
                        || node.is_element() && get_definition(node.definition()).is_none()
                };
                let has_extension = nodes.iter().any(is_extension) || !item.extensions.is_empty();
                let by_names = if has_extension {
                    ContextUse::Indirect
                } else {
                    ContextUse::None
                };
                ContextUse::from_item(item, length, step).max(by_names)
            }
            _ if !step.warnings().is_empty() => ContextUse::Direct,
            // After the root, junk has only one warning, but inside a further document it would be read.
            (Unit::Skipped, _) if is_junk(&step.text()[..length]) => ContextUse::Direct,
            // A container that began in the skipped bytes may still be open.
            (Unit::Fields | Unit::ContainerEnd | Unit::RootEnd, _) => ContextUse::Indirect,
            _ => ContextUse::None,
        }
    }
}

impl State {
    #[inline]
    fn new(base: BaseUrlState, keeps_extensions: bool, streams_channel: bool) -> Self {
        Self {
            channel: ChannelState::new(),
            further_channel: None,
            has_channel_tag: false,
            open_channel_depths: Vec::new(),
            outer_channel_urls: Vec::new(),
            wrappers: Vec::new(),
            base,
            collector: keeps_extensions.then(ExtensionCollector::default),
            channel_strings: StringPool::default(),
            streams_channel,
        }
    }

    fn begin_items(&mut self, queue: &mut EventQueue) {
        // A document with no container is one Atom entry.
        if self.base.depth() == 0 {
            self.channel.record.channel().format = Format::Atom10;
        }
        self.channel.begin_items(queue);
        if let Some(further) = &mut self.further_channel {
            further.begin_items(queue);
        }
        self.base.begin_items(
            self.further_channel
                .as_deref()
                .unwrap_or(&self.channel)
                .url
                .as_deref(),
        );
    }

    #[inline]
    fn read_item(
        &mut self,
        tree: &Tree<'_>,
        end: RecordEnd,
        queue: &mut EventQueue,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        if !self.base.has_items() {
            self.begin_items(queue);
        }
        let element = tree.first_element();
        // `<item><item>` is one item with a doubled or mistyped tag.
        let is_item = end != RecordEnd::Implied || element.node().descendant_count() > 0;
        if is_item {
            queue.set_item_offset(step.offset());
        }
        let Some((record, strings)) = queue.begin_item() else {
            return Ok(());
        };
        let base = self.base.for_item();
        FieldContext::new(
            step,
            strings,
            &mut FieldSources::default(),
            self.collector.as_mut(),
        )
        .read_record(element, &base, record)?;
        if is_item {
            queue.emit_item(base.document_url(), end == RecordEnd::Truncated);
        }
        Ok(())
    }

    /// Enters the container that is the only element of `tree`. It may begin a further channel.
    fn begin_container(&mut self, tree: &Tree<'_>, step: &mut Step<'_>) {
        self.base.enter_container();
        let element = tree.first_element();
        if element.node().definition() == TreeNode::NO_DEFINITION {
            self.wrappers.push(Wrapper::new(element, self.base.depth()));
        }
        let Some(definition) = get_definition(element.node().definition())
            .filter(|definition| definition.parents & (scope::DOCUMENT | scope::ROOT) != 0)
        else {
            return;
        };
        let is_root = definition.parents & scope::DOCUMENT != 0;
        if is_root && self.base.depth() > 1 {
            self.base.set_xml_base(None);
        }
        let current = self.further_channel.as_deref().unwrap_or(&self.channel);
        let follows_channel = if self.base.has_items() {
            self.channel.has_title_or_link()
        } else {
            current.has_title_or_link() && (is_root || self.has_channel_tag)
        };
        if follows_channel && !self.open_channel_depths.is_empty() {
            self.outer_channel_urls
                .push((self.base.depth(), current.url.clone()));
        }
        self.has_channel_tag = definition.child_scope & scope::ROOT == 0;
        self.open_channel_depths
            .extend(self.has_channel_tag.then_some(self.base.depth()));
        self.base.begin_further_channel();
        if follows_channel {
            step.warnings().begin_field();
            step.warn(0, Repair::FurtherChannel);
            self.further_channel = Some(Box::new(ChannelState::new()));
        } else if self.collector.is_some() && self.further_channel.is_none() {
            let prefixes = &mut self.channel.record.channel().namespaces;
            for (prefix, uri) in tree
                .list_declarations()
                .into_iter()
                .filter(|(prefix, _)| !prefix.is_empty())
            {
                prefixes.push_valid(prefix, uri);
                step.limits().charge_memory(prefix.len() + uri.len());
            }
        }
    }

    /// Leaves the innermost container. If it held a channel inside another, the outer one's URL applies again.
    fn end_container(&mut self) {
        let depth = self.base.depth();
        self.wrappers.pop_if(|wrapper| wrapper.depth() == depth);
        self.open_channel_depths.pop_if(|open| *open == depth);
        if let Some((_, url)) = self.outer_channel_urls.pop_if(|(inner, _)| *inner == depth)
            && let Some(further) = &mut self.further_channel
        {
            self.base.begin_items(url.as_deref());
            further.url = url;
        }
        self.base.leave_container();
    }

    /// Reads the `unit` in `tree`: a container's start tag, or fields and text in a container.
    #[inline]
    fn read_channel_data(
        &mut self,
        tree: &Tree<'_>,
        unit: Unit,
        queue: &mut EventQueue,
        step: &mut Step<'_>,
    ) -> Result<(), Interrupt> {
        let is_first_channel = self.further_channel.is_none();
        let channel = self
            .further_channel
            .as_deref_mut()
            .unwrap_or(&mut self.channel);
        let image_priority = channel.sources.get_priority(FieldSet::IMAGE);
        let has_full_lists = channel.has_full_lists();
        let mut collector = self.collector.as_mut().filter(|_| is_first_channel);
        let strings = &mut self.channel_strings;
        for element in tree.top_level() {
            let get_url_sources = |channel: &ChannelState| {
                (
                    channel.sources.get_priority(FieldSet::LINK),
                    channel.record.self_link().is_some(),
                )
            };
            let url_sources = get_url_sources(channel);
            let base = self.base.for_channel(channel.url.as_deref());
            let record = &mut channel.record;
            let mut context = FieldContext::new(
                step,
                strings,
                &mut channel.sources,
                collector.as_deref_mut(),
            );
            context.has_full_lists = has_full_lists;
            if unit == Unit::ContainerStart {
                if let Some(xml_base) = context.read_start_tag(element, &base, record) {
                    self.base.set_xml_base(Some(xml_base));
                }
            } else if element.node().kind() == NodeKind::Text {
                context.warn_of_text(element, "channel");
            } else if self.base.depth() == 1
                && element.node().definition() == TreeNode::NO_DEFINITION
                && record.is_feed
                && record.channel().format.has_rss_root()
            {
                context.keep(element, Origin::Root);
            } else {
                context.read_child(element, &base, record)?;
            }
            if get_url_sources(channel) != url_sources {
                channel.update_url();
            }
        }
        let field_bytes = step.limits().parsed_bytes();
        channel.revoke_overridden_fields();
        let wrapper = self
            .wrappers
            .last()
            .filter(|wrapper| wrapper.depth() == self.base.depth());
        let earlier_extensions =
            wrapper.map(|_| std::mem::take(&mut channel.record.item.extensions));
        FieldContext::new(step, strings, &mut channel.sources, collector)
            .copy_extensions(tree, &mut channel.record)?;
        if let Some((wrapper, earlier)) = wrapper.zip(earlier_extensions) {
            let extensions = &mut channel.record.item.extensions;
            let children = std::mem::replace(extensions, earlier);
            wrapper.append_children(&children, extensions);
        }
        if is_first_channel && channel.sources.get_priority(FieldSet::IMAGE) != image_priority {
            queue.emit_image(channel.record.item.image.as_ref());
        }
        channel.charge_fields(field_bytes, step)?;
        channel.limit_extensions(self.streams_channel, queue, step)
    }

    /// Much other XML has `<channel>` or `<rdf:RDF>` as its root.
    fn finish(&mut self, queue: &mut EventQueue) -> Result<(), Interrupt> {
        let record = &mut self.channel.record;
        if !record.is_feed {
            if record.channel().format != Format::Rss20 {
                return Err(Interrupt::not_a_feed(
                    0,
                    "is RDF, but has no RSS channel or items",
                ));
            }
            if record.item.title.is_none() || record.item.link.is_none() {
                return Err(Interrupt::not_a_feed(
                    0,
                    "is XML whose root is a <channel> with no items",
                ));
            }
        }
        self.channel.finish(queue);
        Ok(())
    }
}

/// Whether the skipped `text` is neither whitespace, a comment nor a processing instruction.
fn is_junk(text: &str) -> bool {
    !text.trim_ascii().is_empty() && !text.starts_with("<!--") && !text.starts_with("<?")
}
