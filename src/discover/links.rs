//! The `<link>` and `<a>` elements of a page. Its tokens are enough for that, with no tree.

use std::ops::ControlFlow;

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSinkResult};

use crate::html::tokens::{self, Consumer};

/// Only a short label can name a feed.
const MAX_LABEL_BYTES: usize = 256;

#[derive(Default)]
pub struct Links {
    pub all: Vec<Link>,
    /// The `href` of the first `<base>` that has one.
    pub base: Option<StrTendril>,
    is_in_anchor: bool,
}

#[derive(Default)]
pub struct Link {
    pub is_anchor: bool,
    pub href: StrTendril,
    pub rel: StrTendril,
    pub media_type: StrTendril,
    pub title: StrTendril,
    /// An anchor's text, with the `alt` of its images.
    pub label: String,
}

pub fn read(html: &str) -> Links {
    let mut links = Links::default();
    let Ok(()) = tokens::read(html, &mut links);
    links
}

impl Consumer for Links {
    type Handle = ();
    type Stop = !;

    fn wants_attribute(&self, name: &[u8]) -> bool {
        matches!(
            name,
            b"href" | b"rel" | b"type" | b"title" | b"aria-label" | b"alt"
        )
    }

    fn take(&mut self, token: Token) -> ControlFlow<!, TokenSinkResult<()>> {
        let raw = |kind| ControlFlow::Continue(TokenSinkResult::RawData(kind));
        match token {
            Token::CharacterTokens(text) => self.add_to_label(&text),
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => {
                self.is_in_anchor &= &*tag.name != "a"
            }
            Token::TagToken(tag) => match &*tag.name {
                "script" => return raw(RawKind::ScriptData),
                "title" | "textarea" => return raw(RawKind::Rcdata),
                "style" | "xmp" | "iframe" | "noembed" => return raw(RawKind::Rawtext),
                "base" if self.base.is_none() => self.base = attribute(&tag, "href"),
                "img" if self.is_in_anchor => {
                    self.add_to_label(&attribute(&tag, "alt").unwrap_or_default())
                }
                "a" | "link" => self.add(&tag),
                _ => {}
            },
            _ => {}
        }
        ControlFlow::Continue(TokenSinkResult::Continue)
    }
}

impl Links {
    fn add(&mut self, tag: &Tag) {
        let href = attribute(tag, "href");
        let get = |name| attribute(tag, name).unwrap_or_default();
        self.is_in_anchor = &*tag.name == "a" && href.is_some();
        let title = attribute(tag, "title").unwrap_or_else(|| get("aria-label"));
        self.all.extend(href.map(|href| Link {
            is_anchor: &*tag.name == "a",
            href,
            rel: get("rel"),
            media_type: get("type"),
            title,
            label: String::new(),
        }));
    }

    fn add_to_label(&mut self, text: &str) {
        if let Some(link) = self
            .all
            .last_mut()
            .filter(|link| self.is_in_anchor && link.label.len() < MAX_LABEL_BYTES)
        {
            link.label.push_str(if link.label.is_empty() {
                text.trim_start()
            } else {
                text
            });
        }
    }
}

fn attribute(tag: &Tag, name: &str) -> Option<StrTendril> {
    tag.attrs
        .iter()
        .find(|attribute| &*attribute.name.local == name)
        .map(|attribute| attribute.value.clone())
}
