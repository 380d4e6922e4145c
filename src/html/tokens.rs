//! HTML as tokens. html5gum finds them, since html5ever's own tokeniser is slower, and quadratic in a tag's attributes.

use std::borrow::Cow;
use std::ops::ControlFlow;

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Doctype, Tag, TagKind, Token, TokenSinkResult};
use html5ever::{Attribute, LocalName, QualName, ns};
use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};

/// A tag's attributes past this many are dropped.
const MAX_ATTRIBUTES: usize = 64;

/// What takes the tokens. Comments are not among them.
pub trait Consumer {
    type Handle;
    /// Why it may want no more.
    type Stop;

    fn wants_attribute(&self, name: &[u8]) -> bool;
    fn take(&mut self, token: Token) -> ControlFlow<Self::Stop, TokenSinkResult<Self::Handle>>;

    /// Whether the innermost element is SVG or MathML, where CDATA sections exist.
    fn is_in_foreign_element(&self) -> bool {
        false
    }
}

pub fn read<C: Consumer>(html: &str, consumer: &mut C) -> Result<(), C::Stop> {
    let adapter = Adapter {
        consumer,
        tag: None,
        keeps_value: false,
        next_state: None,
    };
    let stop = Tokenizer::new_with_emitter(html, Switching(CallbackEmitter::new(adapter)))
        .flatten()
        .next();
    stop.or_else(|| consumer.take(Token::EOFToken).break_value())
        .map_or(Ok(()), Err)
}

struct Adapter<'a, C> {
    consumer: &'a mut C,
    /// The start tag that is being read.
    tag: Option<Tag>,
    keeps_value: bool,
    next_state: Option<State>,
}

impl<C: Consumer> Callback<C::Stop, ()> for Adapter<'_, C> {
    fn handle_event(&mut self, event: CallbackEvent<'_>, _: Span<()>) -> Option<C::Stop> {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.tag = Some(tag(TagKind::StartTag, LocalName::from(text(name))))
            }
            CallbackEvent::AttributeName { name } => {
                self.keeps_value = self.add_attribute(name).is_some()
            }
            CallbackEvent::AttributeValue { value } if self.keeps_value => {
                self.tag.as_mut()?.attrs.last_mut()?.value = tendril(value);
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let start_tag = Tag {
                    self_closing,
                    ..self.tag.take()?
                };
                return self.start(start_tag).break_value();
            }
            CallbackEvent::EndTag { name } => {
                return self
                    .consumer
                    .take(Token::TagToken(tag(
                        TagKind::EndTag,
                        LocalName::from(text(name)),
                    )))
                    .break_value();
            }
            CallbackEvent::String { value } => {
                let characters = match memchr::memchr(0, value) {
                    Some(_) => text(value).replace('\0', "").into(),
                    None => tendril(value),
                };
                return (!characters.is_empty())
                    .then(|| self.consumer.take(Token::CharacterTokens(characters)))?
                    .break_value();
            }
            CallbackEvent::Doctype {
                name,
                public_identifier,
                system_identifier,
                force_quirks,
            } => {
                let [name, public_id, system_id] =
                    [Some(name), public_identifier, system_identifier]
                        .map(|part| part.map(tendril));
                return self
                    .consumer
                    .take(Token::DoctypeToken(Doctype {
                        name,
                        public_id,
                        system_id,
                        force_quirks,
                    }))
                    .break_value();
            }
            _ => {}
        }
        None
    }
}

impl<C: Consumer> Adapter<'_, C> {
    fn add_attribute(&mut self, name: &[u8]) -> Option<()> {
        let attributes = &mut self.tag.as_mut()?.attrs;
        let name = (attributes.len() < MAX_ATTRIBUTES && self.consumer.wants_attribute(name))
            .then(|| LocalName::from(text(name)))?;
        let is_new = attributes.iter().all(|earlier| earlier.name.local != name);
        is_new.then(|| {
            attributes.push(Attribute {
                name: QualName::new(None, ns!(), name),
                value: StrTendril::new(),
            })
        })
    }

    fn start(&mut self, start_tag: Tag) -> ControlFlow<C::Stop> {
        let self_closed = start_tag.self_closing.then(|| start_tag.name.clone());
        self.next_state = match (self.consumer.take(Token::TagToken(start_tag))?, self_closed) {
            // A browser would take all that follows `<iframe/>` or `<script/>` for its text. Whoever wrote it meant XML.
            (TokenSinkResult::RawData(_), Some(name)) => {
                let _ = self
                    .consumer
                    .take(Token::TagToken(tag(TagKind::EndTag, name)))?;
                None
            }
            (TokenSinkResult::RawData(RawKind::Rcdata), _) => Some(State::RcData),
            (TokenSinkResult::RawData(RawKind::Rawtext), _) => Some(State::RawText),
            (TokenSinkResult::RawData(_), _) => Some(State::ScriptData),
            (TokenSinkResult::Plaintext, _) => Some(State::PlainText),
            _ => None,
        };
        ControlFlow::Continue(())
    }
}

/// Lets the consumer switch the tokeniser's state.
struct Switching<'a, C: Consumer>(CallbackEmitter<Adapter<'a, C>, C::Stop>);

impl<C: Consumer> ForwardingEmitter for Switching<'_, C> {
    type Token = C::Stop;

    fn inner(&mut self) -> &mut impl Emitter<Token = C::Stop> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        let _ = self.0.emit_current_tag();
        self.0.callback_mut().next_state.take()
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.0.callback_mut().consumer.is_in_foreign_element()
    }
}

fn tag(kind: TagKind, name: LocalName) -> Tag {
    Tag {
        kind,
        name,
        self_closing: false,
        attrs: Vec::new(),
        had_duplicate_attributes: false,
    }
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
}

fn tendril(bytes: &[u8]) -> StrTendril {
    StrTendril::from_slice(&text(bytes))
}
