//! What comes before the root: the XML declaration, the DOCTYPE, and the junk that servers add.

use quick_xml::events::Event;

use crate::input::{InputEnd, Interrupt, Repair, Step, View, starts_with_usual_declaration};
use crate::value::{Excerpt, is_one_of, strip_prefix_any_case};
use crate::xml::builder::TreeBuilder;
use crate::xml::entities::Entities;
use crate::xml::grammar::Role;
use crate::xml::namespaces::NameContext;
use crate::xml::recovery::{Scanner, check_section, find_hidden_records, has_doctype_run_on};
use crate::xml::tokenizer::{
    LenientToken, SectionKind, Tag, TagKind, are_attributes_well_formed, parse_attributes_leniently,
};

/// How far into the input the root may begin.
pub const MAX_PROLOG_BYTES: usize = 1 << 20;
/// A feed inside one of these is an example on a page.
const QUOTING_ELEMENTS: &[&str] = &["script", "pre", "code", "textarea", "xmp"];
const HTML_ELEMENTS: &[&str] = &[
    "html", "head", "body", "meta", "title", "script", "div", "p", "h1", "br", "b", "center", "pre",
];
/// The roots of the documents in which APIs report an error, and the attributes that give the reason.
const ERROR_ELEMENTS: &[&str] = &["error", "errors"];
const REASON_ATTRIBUTES: &[&str] = &["description", "message", "msg", "reason"];
/// How much of an error document's text is collected for the message.
const MAX_REASON_BYTES: usize = 400;

#[derive(Default)]
pub struct Prolog {
    /// What the input seems to be, to judge by its first junk. It completes the sentence "the input ...".
    description: Option<String>,
    /// The reason that an API's error document gives, as far as it has been read.
    error_reason: Option<String>,
    has_junk_elements: bool,
    follows_declaration: bool,
    has_doctype: bool,
    quoting_depth: usize,
    has_reported_junk: bool,
}

/// What one step of the prolog has read, with its length.
pub enum PrologToken {
    /// The root's start tag, which is the tree's only element.
    Root(usize),
    Other(usize),
}

impl Prolog {
    pub fn read_token(
        &mut self,
        scanner: &mut Scanner,
        step: &mut Step<'_>,
    ) -> Result<PrologToken, Interrupt> {
        step.truncate_view(MAX_PROLOG_BYTES.saturating_sub(step.view().to_text_offset(0) as usize));
        match self.read_any_token(scanner, step) {
            Ok(PrologToken::Other(end)) => Ok(PrologToken::Other(step.view().skip_whitespace(end))),
            Err(Interrupt::Incomplete) if step.view().end() == InputEnd::Limit => {
                Err(self.build_error(0, "has no root element in its first MiB"))
            }
            result => result,
        }
    }

    fn read_any_token(
        &mut self,
        scanner: &mut Scanner,
        step: &mut Step<'_>,
    ) -> Result<PrologToken, Interrupt> {
        let view = step.view();
        let text = view.text();
        let whitespace_end = view.skip_whitespace(0);
        if whitespace_end == text.len() {
            view.require_final(())?;
            let description = if view.to_text_offset(0) == 0 {
                "is empty"
            } else {
                "has no root element"
            };
            return Err(self.build_error(whitespace_end, description));
        }
        let length = if whitespace_end > 0 {
            whitespace_end
        } else if !text.starts_with('<') {
            let end = view.find_byte_or_end(b'<', 0)?;
            self.add_to_error_reason(&text[..end]);
            self.skip_junk(step, || describe_text(&text[..end]));
            end
        } else if text.starts_with("<?xml ")
            || text.starts_with("<?xml-stylesheet ")
            || text.starts_with("<?xml\n")
        {
            self.read_declaration(step)?
        } else if starts_with_doctype(view) {
            self.read_doctype(scanner, step)?
        } else {
            return self.read_markup(scanner, step);
        };
        Ok(PrologToken::Other(length))
    }

    fn read_markup(
        &mut self,
        scanner: &mut Scanner,
        step: &mut Step<'_>,
    ) -> Result<PrologToken, Interrupt> {
        let view = step.view();
        let (end, description) = match scanner.tokenizer.read_lenient_token(view, 0)? {
            LenientToken::Tag(tag) if !tag.is_end_tag() => {
                return self.read_start_tag(&tag, scanner, step);
            }
            LenientToken::Tag(end_tag) => {
                if is_one_of(end_tag.name(view.text()), QUOTING_ELEMENTS) {
                    self.quoting_depth = self.quoting_depth.saturating_sub(1);
                }
                (end_tag.end(), "begins with an end tag")
            }
            LenientToken::SectionStart(
                kind @ (SectionKind::Comment | SectionKind::Instruction),
            ) => match scanner.tokenizer.read_section(view, kind, 0) {
                Ok(Some(section)) => {
                    let hidden = find_hidden_records(&section, view.text(), &scanner.builder);
                    check_section(&section, view.text(), hidden.as_ref(), step.warnings());
                    return Ok(PrologToken::Other(section.end()));
                }
                _ => view.require_final_or_limit((1, "has no root element"))?,
            },
            LenientToken::Truncated => (view.len(), "ends inside its first tag"),
            _ => (1, "has no root element"),
        };
        self.skip_junk(step, || description.to_owned());
        Ok(PrologToken::Other(end))
    }

    /// A declaration holds no `<` or `>`, so it ends at the first one even if its own end is missing.
    fn read_declaration(&mut self, step: &mut Step<'_>) -> Result<usize, Interrupt> {
        let view = step.view();
        let end = match memchr::memchr2(b'<', b'>', &view.bytes()[1..]).map(|distance| distance + 1)
        {
            Some(index) => index + usize::from(view.bytes()[index] == b'>'),
            None => view.require_final(view.len())?,
        };
        let content = &view.text()["<?xml".len()..end];
        if !content.starts_with('-') {
            self.follows_declaration = true;
            if view.to_text_offset(0) > 0 {
                self.warn_once(step, Repair::MisplacedDeclaration);
            }
            if !starts_with_usual_declaration(view.bytes())
                && !content
                    .strip_suffix("?>")
                    .is_some_and(are_attributes_well_formed)
            {
                step.warn(0, Repair::MalformedDeclaration);
            }
        }
        Ok(end)
    }

    fn read_doctype(
        &mut self,
        scanner: &mut Scanner,
        step: &mut Step<'_>,
    ) -> Result<usize, Interrupt> {
        // Only the first is read, so that a file of unclosed ones is not searched once for each.
        let end = if self.has_doctype {
            None
        } else {
            find_doctype_end(step.view(), &scanner.builder)?
        };
        self.has_doctype = true;
        let Some(end) = end else {
            self.skip_junk(step, || {
                "has a malformed DOCTYPE and no root element".to_owned()
            });
            return Ok(1);
        };
        let doctype = step.text()["<!DOCTYPE".len()..end].trim_start();
        if strip_prefix_any_case(doctype, "html").is_some() {
            self.skip_junk(step, || "is an HTML page".to_owned());
        }
        scanner.builder.document_mut().entities = Entities::from_doctype(doctype);
        Ok(end)
    }

    fn read_start_tag(
        &mut self,
        tag: &Tag,
        scanner: &mut Scanner,
        step: &mut Step<'_>,
    ) -> Result<PrologToken, Interrupt> {
        if self.quoting_depth == 0
            && open_root(tag, 0, scanner, step)?
            && self.is_plausible_root(tag, scanner, step.view())?
        {
            return Ok(PrologToken::Root(tag.end()));
        }
        let source = step.text();
        let name = tag.name(source);
        if !self.has_junk_elements && is_one_of(name, ERROR_ELEMENTS) {
            self.error_reason = Some(String::new());
        }
        if self.error_reason.is_some() {
            parse_attributes_leniently(&source[tag.attributes()], |name, value| {
                if is_one_of(name, REASON_ATTRIBUTES) {
                    self.add_to_error_reason(value);
                }
            });
        }
        self.quoting_depth +=
            usize::from(is_one_of(name, QUOTING_ELEMENTS) && tag.kind() == TagKind::Start);
        self.has_junk_elements = true;
        self.follows_declaration = false;
        self.skip_junk(step, || {
            if is_one_of(name, HTML_ELEMENTS) {
                return "is an HTML page".to_owned();
            }
            let roots = scanner.builder.document().grammar().describe_roots();
            format!("is XML whose root is <{}>, not {roots}", Excerpt(name))
        });
        Ok(PrologToken::Other(tag.end()))
    }

    /// After other elements, a mere `<feed>` is more likely part of another kind of document.
    fn is_plausible_root(
        &self,
        tag: &Tag,
        scanner: &mut Scanner,
        view: View<'_>,
    ) -> Result<bool, Interrupt> {
        let root = scanner.builder.first();
        if !self.has_junk_elements || root.role() != Role::Container {
            return Ok(!self.has_junk_elements);
        }
        let has_version = scanner.builder.nodes()[1..]
            .iter()
            .any(|node| node.name().slice(view.text()) == "version");
        if self.follows_declaration || root.context().has_declarations() || has_version {
            return Ok(true);
        }
        match view.peek_after_whitespace(tag.end()) {
            Some(b'<') => {
                scanner.has_known_child(view, tag.end(), root.context(), |role| !role.is_field())
            }
            Some(_) => Ok(false),
            None => view.require_final(false),
        }
    }

    fn add_to_error_reason(&mut self, text: &str) {
        if let Some(reason) = self
            .error_reason
            .as_mut()
            .filter(|reason| reason.len() < MAX_REASON_BYTES)
        {
            let text = text.trim().trim_prefix("![CDATA[").trim_suffix("]]>");
            if !reason.is_empty() {
                reason.push_str(": ");
            }
            crate::value::reference::decode_html(
                &text[..text.floor_char_boundary(MAX_REASON_BYTES)],
                reason,
            );
        }
    }

    fn skip_junk(&mut self, step: &mut Step<'_>, describe: impl FnOnce() -> String) {
        self.description.get_or_insert_with(describe);
        self.warn_once(step, Repair::JunkBeforeRoot);
    }

    fn warn_once(&mut self, step: &mut Step<'_>, repair: Repair<'_>) {
        if !std::mem::replace(&mut self.has_reported_junk, true) {
            step.warn(0, repair);
        }
    }

    fn build_error(&self, index: usize, default_description: &str) -> Interrupt {
        match self
            .error_reason
            .as_deref()
            .filter(|reason| !reason.is_empty())
        {
            Some(reason) => Interrupt::not_a_feed(
                index,
                format_args!("is an error document that says \"{}\"", Excerpt(reason)),
            ),
            None => Interrupt::not_a_feed(
                index,
                self.description.as_deref().unwrap_or(default_description),
            ),
        }
    }
}

/// Begins a tree with `tag` as the root of a document, and returns whether it can be one. The
/// namespace bindings up to `last_binding` stay valid.
pub fn open_root(
    tag: &Tag,
    last_binding: u32,
    scanner: &mut Scanner,
    step: &mut Step<'_>,
) -> Result<bool, Interrupt> {
    let builder = &mut scanner.builder;
    let source = step.text();
    let name = tag.name(source);
    builder.begin_tree(
        NameContext::OUTSIDE,
        last_binding,
        step.limits().max_depth(),
    );
    let document = builder.document();
    if document
        .grammar()
        .find_root_rule(document.resolve_name(NameContext::OUTSIDE, name))
        .is_none()
    {
        return Ok(false);
    }
    builder.start_element(tag, step)?;
    let document = builder.document();
    let Some(rule) = document
        .grammar()
        .find_root_rule(document.resolve_name(builder.first().context(), name))
    else {
        return Ok(false);
    };
    builder.set_first_rule(rule, source);
    builder.make_first_native(source);
    Ok(true)
}

pub fn starts_with_doctype(view: View<'_>) -> bool {
    strip_prefix_any_case(view.text(), "<!DOCTYPE").is_some()
}

/// Returns the index after the DOCTYPE that `view` begins with, or `None` if it is malformed.
pub fn find_doctype_end(view: View<'_>, builder: &TreeBuilder) -> Result<Option<usize>, Interrupt> {
    let mut reader = quick_xml::Reader::from_str(view.text());
    match reader.read_event() {
        Ok(Event::DocType(_)) => {
            let end = reader.buffer_position() as usize;
            Ok((!has_doctype_run_on(view, end, builder)?).then_some(end))
        }
        _ => view.require_final_or_limit(None),
    }
}

/// Describes an input that begins with `text`.
fn describe_text(text: &str) -> String {
    match text.as_bytes() {
        [0x1F, 0xEF, 0xBF, 0xBD, ..] => "is gzip data; decompress it first".to_owned(),
        [b'{' | b'[', ..] if cfg!(feature = "json") => "is JSON, but not a JSON Feed".to_owned(),
        [b'{' | b'[', ..] => "is JSON, and JSON Feed needs the json feature".to_owned(),
        bytes if bytes.iter().take(1024).any(|byte| *byte < b'\t') => "is binary data".to_owned(),
        _ => format!("is text that begins \"{}\"", Excerpt(text.trim_end())),
    }
}
