//! The stage that turns outlines into subscriptions.

use std::sync::Arc;

use super::grammar::{OUTLINE, OpmlGrammar, TITLE};
use super::{Opml, Subscription};
use crate::error::{Error, ErrorKind};
use crate::input::{Interrupt, Repair, Step};
use crate::model::{Feed, ValueEncoding};
use crate::options::Options;
use crate::read::engine::{Engine, Output, Stage};
use crate::read::slice::{Content, Source};
use crate::value::{clean, is_one_of, trim};
use crate::xml::{Document, Element, Unit, WhitespaceMode};

/// Reads a subscription list, with the default options.
///
/// # Errors
/// When the input is not OPML, or exceeds a limit.
pub fn parse(input: impl Source) -> Result<Opml, Error> {
    parse_with(input, Options::default())
}

/// As [`parse`], with the options for encodings, limits and strictness.
///
/// # Errors
/// As for [`parse`], and for the first warning in strict mode.
pub fn parse_with(input: impl Source, options: Options) -> Result<Opml, Error> {
    let mut best = read_outlines(input.content(), &options, AutoClose::Never);
    let may_lack_slashes = match &best {
        Ok(stage) => stage.has_nested_feeds && stage.repair_count > 0,
        Err(error) => error.kind() == ErrorKind::DepthLimit,
    };
    // Some exporters omit the slash of a feed's tag. Read as written, the folders' end tags would close feeds.
    if may_lack_slashes {
        let count_repairs = |result: &Result<OutlineStage, Error>| {
            result
                .as_ref()
                .map_or(usize::MAX, |stage| stage.repair_count)
        };
        for auto_close in [AutoClose::UnlessEndTagFollows, AutoClose::Always] {
            let result = read_outlines(input.content(), &options, auto_close);
            if count_repairs(&result) < count_repairs(&best) {
                best = result;
            }
        }
    }
    best.map(|stage| stage.list)
}

/// When a feed's outline that lacks its slash is taken to end at once.
#[derive(Clone, Copy)]
enum AutoClose {
    Never,
    UnlessEndTagFollows,
    Always,
}

fn read_outlines(
    content: Content<'_>,
    options: &Options,
    auto_close: AutoClose,
) -> Result<OutlineStage, Error> {
    let stage = OutlineStage {
        document: Document::new(
            Arc::new(OpmlGrammar),
            options,
            WhitespaceMode::DropIgnorable,
        ),
        list: Opml::default(),
        open_elements: Vec::new(),
        comment_depth: None,
        auto_close,
        has_nested_feeds: false,
        repair_count: 0,
    };
    let mut engine = Engine::new(options, stage);
    content.supply_to(engine.input_mut());
    while let Output::Warning(warning) = engine.advance()? {
        let warnings = &mut engine.stage_mut().list.warnings;
        if warnings.len() < Feed::MAX_WARNINGS
            || warning.is_data_loss() && !warnings.iter().any(crate::Warning::is_data_loss)
        {
            warnings.push(warning);
        }
    }
    Ok(engine.into_stage())
}

struct OutlineStage {
    document: Document,
    list: Opml,
    open_elements: Vec<OpenElement>,
    /// The index in `open_elements` of the outermost comment outline. Its descendants are comments too.
    comment_depth: Option<usize>,
    auto_close: AutoClose,
    has_nested_feeds: bool,
    /// How many repairs were needed beside those that `auto_close` makes.
    repair_count: usize,
}

enum OpenElement {
    Folder(String),
    Feed,
    Other,
}

impl Stage for OutlineStage {
    fn run_step(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        let (unit, length) = self.document.read_unit(step)?;
        let tree = self.document.get_tree(step.text());
        self.repair_count += step.warnings().kinds().count();
        match unit {
            Unit::ContainerStart if tree.first_element().node().definition() == OUTLINE => {
                self.begin_outline(length, step)?
            }
            Unit::ContainerStart => self.open_elements.push(OpenElement::Other),
            Unit::ContainerEnd => {
                self.open_elements.pop();
                self.comment_depth
                    .take_if(|depth| *depth >= self.open_elements.len());
            }
            Unit::Fields if self.list.title.is_none() => {
                let title = tree
                    .top_level()
                    .find(|field| field.node().definition() == TITLE);
                self.list.title = title.and_then(|title| clean_text(title.text()));
            }
            _ => {}
        }
        Ok(length)
    }

    fn is_before_root(&self) -> bool {
        self.document.is_before_root()
    }

    fn is_done(&self) -> bool {
        self.document.is_done()
    }
}

impl OutlineStage {
    /// Reads the outline whose start tag is the step's tree. The step has this `length`.
    fn begin_outline(&mut self, length: usize, step: &mut Step<'_>) -> Result<(), Interrupt> {
        let tree = self.document.get_tree(step.text());
        let outline = tree.first_element();
        self.has_nested_feeds |= matches!(self.open_elements.last(), Some(OpenElement::Feed));
        if outline
            .get_attribute("isComment")
            .is_some_and(|value| trim(value).eq_ignore_ascii_case("true"))
        {
            self.comment_depth.get_or_insert(self.open_elements.len());
        }
        let Some(feed) = read_subscription(outline, &self.open_elements, step)? else {
            self.open_elements
                .push(read_name(outline).map_or(OpenElement::Other, OpenElement::Folder));
            return Ok(());
        };
        self.open_elements.push(OpenElement::Feed);
        if self.comment_depth.is_none() {
            self.list.feeds.push(feed);
        }
        let closes_at_once = match self.auto_close {
            AutoClose::Never => false,
            AutoClose::UnlessEndTagFollows => !step.text()[length..].starts_with("</outline>"),
            AutoClose::Always => true,
        };
        if closes_at_once && !is_self_closed(outline) {
            step.warn(0, Repair::UnclosedOutline);
            self.document.end_new_container();
        }
        Ok(())
    }
}

fn read_subscription(
    outline: Element<'_>,
    ancestors: &[OpenElement],
    step: &mut Step<'_>,
) -> Result<Option<Subscription>, Interrupt> {
    let read_attribute = |name| outline.get_attribute(name).and_then(clean_text);
    let is_feed = outline
        .get_attribute("type")
        .is_some_and(|kind| is_one_of(kind, &["rss", "atom"]));
    let Some(url) = read_attribute("xmlUrl").or_else(|| is_feed.then(|| read_attribute("url"))?)
    else {
        if is_feed && is_self_closed(outline) {
            step.warn(0, Repair::OutlineWithoutUrl);
        }
        return Ok(None);
    };
    let folders = ancestors.iter().filter_map(|ancestor| match ancestor {
        OpenElement::Folder(name) => Some(name),
        OpenElement::Feed | OpenElement::Other => None,
    });
    step.limits().charge_copy(
        folders
            .clone()
            .map(|name| name.len() + size_of::<String>())
            .sum(),
    );
    step.limits().check()?;
    Ok(Some(Subscription {
        url,
        title: read_name(outline),
        folders: folders.cloned().collect(),
        site: read_attribute("htmlUrl"),
    }))
}

fn is_self_closed(outline: Element<'_>) -> bool {
    outline.node().encoding() == ValueEncoding::SelfClosed
}

fn read_name(outline: Element<'_>) -> Option<String> {
    ["title", "text"]
        .into_iter()
        .find_map(|name| clean_text(outline.get_attribute(name)?))
}

fn clean_text(text: &str) -> Option<String> {
    Some(clean::short(trim(text)).into_owned()).filter(|text| !text.is_empty())
}
