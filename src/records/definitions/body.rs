//! Summaries, contents and descriptions: text, HTML, XHTML or base64.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::model::namespace::NamespaceId;
use crate::model::{FieldSet, TextType};
use crate::records::field::Field;
use crate::records::markup::{find_wrapping_div, to_html};
use crate::records::record::RecordBuilder;
use crate::value::text_construct::DeclaredType;
use crate::value::{clean, html, is_one_of, nonempty, trim};
use crate::xml::Content;

pub struct Body<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) text_type: TextType,
    /// The `xml:base` of the `<div>` that wraps XHTML.
    div_base: Option<&'a str>,
}

impl Body<'_> {
    fn from_string(text: String, text_type: TextType) -> Option<Self> {
        Some(Self {
            text: nonempty(text)?.into(),
            text_type,
            div_base: None,
        })
    }
}

type BodyReader = for<'a> fn(&mut Field<'a, '_>) -> Option<Body<'a>>;

#[inline(always)]
pub fn set_summary(record: &mut RecordBuilder, field: &mut Field<'_, '_>, read: BodyReader) {
    let item = &mut record.item;
    let base = item.content.is_none().then_some(&mut item.base);
    field.set_if_higher_priority(FieldSet::SUMMARY, &mut item.summary, |field| {
        Some(store_body(
            read(field)?,
            &mut item.summary_type,
            base,
            field,
        ))
    });
}

#[inline(always)]
pub fn set_content(record: &mut RecordBuilder, field: &mut Field<'_, '_>, read: BodyReader) {
    let item = &mut record.item;
    field.set_if_higher_priority(FieldSet::CONTENT, &mut item.content, |field| {
        Some(store_body(
            read(field)?,
            &mut item.content_type,
            Some(&mut item.base),
            field,
        ))
    });
}

/// Stores the type and the base URL of `body`, and returns its text.
#[inline(always)]
fn store_body(
    body: Body<'_>,
    text_type: &mut Option<TextType>,
    base: Option<&mut Option<String>>,
    field: &mut Field<'_, '_>,
) -> String {
    *text_type = Some(body.text_type);
    if let Some(base) = base {
        let relative_base = body.div_base.or(field.has_xml_base().then_some(""));
        *base = relative_base
            .map(|url| field.resolve_url(url))
            .filter(|url| !url.is_empty());
    }
    match body.text {
        Cow::Borrowed(text) => field.copy_text(text),
        Cow::Owned(text) => text,
    }
}

/// Reads one of RSS's bodies, which are HTML whether they are escaped or not.
#[inline]
pub fn read_html<'a>(field: &mut Field<'a, '_>) -> Option<Body<'a>> {
    if field.has_children() {
        field.set_body(true);
        return Body::from_string(to_html(field.element()), TextType::Html);
    }
    read_escaped(field, TextType::Html)
}

#[inline]
fn read_escaped<'a>(field: &mut Field<'a, '_>, text_type: TextType) -> Option<Body<'a>> {
    let source = field.take_text();
    let text = clean::unmarked(source);
    // An element whose escaped CDATA delimiters were removed is kept whole.
    let is_changed = text.len() < source.len();
    field.set_body(!is_changed);
    field.keep_if(is_changed);
    (!text.is_empty()).then_some(Body {
        text: text.into(),
        text_type,
        div_base: None,
    })
}

/// Reads one of Media RSS's descriptions, which are text unless they say otherwise.
pub fn read_media_text<'a>(field: &mut Field<'a, '_>) -> Option<Body<'a>> {
    if field.has_children()
        || DeclaredType::from_attribute(field.element().get_attribute("type")) == DeclaredType::Html
    {
        read_html(field)
    } else {
        read_escaped(field, TextType::Text)
    }
}

/// Takes the `type` of one of Atom's elements. Any but the three usual ones is left over.
pub fn take_type(field: &mut Field<'_, '_>) -> DeclaredType {
    let value = field.element().get_attribute("type");
    if value.is_some_and(|value| is_one_of(value, &["text", "html", "xhtml"])) {
        field.take_attribute_node("type");
    }
    // A bare `<content>` in RSS is HTML, as everything else there is.
    if value.is_none() && field.is_guessed() && !field.element().is_in(NamespaceId::Atom) {
        DeclaredType::Html
    } else {
        DeclaredType::from_attribute(value)
    }
}

/// Reads a text construct (RFC 4287, section 3.1) or inline content (4.1.3.3). Atom 0.3 adds the `mode` attribute.
pub fn read_atom_text<'a>(field: &mut Field<'a, '_>) -> Option<Body<'a>> {
    let declared = take_type(field);
    let mode = field.take_attribute("mode");
    let text_type = if matches!(declared, DeclaredType::Html | DeclaredType::Xhtml) {
        TextType::Html
    } else {
        TextType::Text
    };
    match field.content() {
        Content::Markup => read_child_markup(field, declared),
        Content::UnbalancedMarkup if declared == DeclaredType::Xhtml => {
            field.set_body(true);
            let markup = field.take_text();
            Body::from_string(
                strip_wrapping_div(markup).unwrap_or(markup).to_owned(),
                TextType::Html,
            )
        }
        Content::UnbalancedMarkup => read_escaped(field, TextType::Html),
        _ if mode == Some("base64") || declared == DeclaredType::Binary && mode.is_none() => {
            field.keep_if(true);
            Body::from_string(decode_base64_text(field.take_text())?, text_type)
        }
        Content::Text if declared == DeclaredType::Xhtml && mode != Some("escaped") => {
            field.keep_if(true);
            Body::from_string(html::escape(field.take_text()).into_owned(), text_type)
        }
        Content::Text | Content::Cdata => read_escaped(field, text_type),
    }
}

/// Returns `None` if the decoded bytes are not text.
fn decode_base64_text(encoded: &str) -> Option<String> {
    let digits: Vec<u8> = encoded
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=')
        .collect();
    let text = String::from_utf8(STANDARD_NO_PAD.decode(digits).ok()?).ok()?;
    let is_binary =
        text.contains(|character| character < ' ' && !matches!(character, '\n' | '\r' | '\t'));
    (!is_binary).then_some(text)
}

fn read_child_markup<'a>(field: &mut Field<'a, '_>, declared: DeclaredType) -> Option<Body<'a>> {
    let element = field.element();
    let is_xhtml = declared == DeclaredType::Xhtml
        || element
            .children()
            .any(|child| child.is_in(NamespaceId::Xhtml));
    if declared == DeclaredType::Xml && !is_xhtml {
        return None;
    }
    field.set_body(true);
    let div = find_wrapping_div(element).filter(|_| is_xhtml);
    let body = Body::from_string(to_html(div.unwrap_or(element)), TextType::Html)?;
    Some(Body {
        div_base: div.and_then(|div| div.get_attribute("xml:base")),
        ..body
    })
}

/// Removes the `<div>` around XHTML whose tags do not balance. A start tag that has lost its `>` stays, since text may be in it.
fn strip_wrapping_div(markup: &str) -> Option<&str> {
    if !markup.starts_with("<div") {
        return None;
    }
    let (start_tag, rest) = markup.split_at_checked(html::tag_length(markup)?)?;
    rest.strip_suffix("</div>")
        .filter(|content| !trim(content).is_empty() && !start_tag[1..].contains('<'))
}
