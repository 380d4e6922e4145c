//! Atom's text constructs (RFC 4287, 3.1) and `atom:content` (4.1.3), whose rules depend on their `type`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::prelude::*;
use crate::validate::value::{html, media_type};
use crate::value::{Excerpt, strip_prefix_any_case};

/// The processing model of 4.1.3.3.
#[derive(Clone, Copy, PartialEq)]
enum Model {
    Text,
    Html,
    Xhtml,
    Xml,
    OtherText,
    Base64,
}

fn select_model(content_type: Option<&str>) -> Model {
    let media_type = match content_type {
        None | Some("text") => return Model::Text,
        Some("html") => return Model::Html,
        Some("xhtml") => return Model::Xhtml,
        Some(other) => other.split(';').next().unwrap_or(other).trim_ascii_end(),
    };
    let media_type = media_type.to_ascii_lowercase();
    if media_type.ends_with("+xml") || media_type.ends_with("/xml") {
        Model::Xml
    } else if media_type.starts_with("text/") || !media_type.contains('/') {
        Model::OtherText
    } else {
        Model::Base64
    }
}

pub fn check_text_construct(node: &Node<'_>, checker: &mut Checker) {
    let model = select_model(node.element.find_attribute("type"));
    // Any other type is already an error in the attribute.
    if matches!(model, Model::Text | Model::Html | Model::Xhtml) {
        check_inline(node, model, checker);
    }
}

pub fn check_content(node: &Node<'_>, checker: &mut Checker) {
    let element = node.element;
    let content_type = element.find_attribute("type");
    let model = select_model(content_type);
    let is_out_of_line = element.find_attribute("src").is_some();
    let is_media_type_expected =
        is_out_of_line || !matches!(model, Model::Text | Model::Html | Model::Xhtml);
    if let Some(content_type) = content_type.filter(|_| is_media_type_expected) {
        checker.check_attribute(node, "type", content_type, &Custom(check_discrete_type));
    }
    if !is_out_of_line {
        return check_inline(node, model, checker);
    }
    if element.has_child_elements() || !element.text().trim_ascii().is_empty() {
        let message =
            format_args!("{node} has both a src attribute and content; expected only one");
        checker.add(Rule::UnexpectedText, node, message);
    }
    if content_type.is_none() {
        let message = format_args!("{node} has no type attribute, which is recommended with src");
        checker.add(Rule::MissingRecommended, node, message);
    }
}

/// Whether an entry with this `content` must have a summary (4.1.2).
pub fn requires_summary(content: Element<'_>) -> bool {
    content.find_attribute("src").is_some()
        || select_model(content.find_attribute("type")) == Model::Base64
}

fn check_discrete_type(text: &str) -> Verdict {
    media_type::check(text)?;
    let is_composite = ["multipart/", "message/"]
        .iter()
        .any(|start| strip_prefix_any_case(text, start).is_some());
    require(
        !is_composite,
        Rule::InvalidMediaType,
        "a media type that is not composite",
    )
}

fn check_inline(node: &Node<'_>, model: Model, checker: &mut Checker) {
    let value_type = match model {
        Model::Text => PlainText,
        Model::Html => Html,
        Model::OtherText => AnyText,
        Model::Base64 => Custom(check_base64),
        Model::Xhtml => return check_xhtml(node, checker),
        Model::Xml => return,
    };
    checker.check_text(node, node.element.text(), &value_type);
}

fn check_base64(text: &str) -> Verdict {
    let encoded: String = text.split_ascii_whitespace().collect();
    require(
        STANDARD.decode(encoded).is_ok(),
        Rule::InvalidValue,
        "Base64, since the type is neither text nor XML",
    )
}

/// 3.1.1.3: the content is a single XHTML `div`.
fn check_xhtml(node: &Node<'_>, checker: &mut Checker) {
    let mut children = node
        .element
        .children()
        .filter(|child| !child.is_text_run() || !child.text().trim_ascii().is_empty());
    let div = children
        .next()
        .filter(|child| child.is(NamespaceId::Xhtml, "div"));
    let (Some(div), None) = (div, children.next()) else {
        let message = format_args!(
            "{node} has type=\"xhtml\"; expected a single <div xmlns=\"{}\"> as its content",
            crate::ns::XHTML
        );
        return checker.add(Rule::MissingElement, node, message);
    };
    if let Some(element) = div.descendants().find(|element| {
        matches!(
            element.namespace(),
            Some(NamespaceId::None | NamespaceId::Atom)
        )
    }) {
        let child = Node::new(&node.location, element);
        let message = format_args!("{child} in {node} is not in the XHTML namespace");
        checker.add(Rule::Namespace, &child, message);
    }
    if let Some(name) = div.descendants().find_map(find_unsafe_name) {
        let message = format_args!(
            "{node} contains \"{}\"; expected {}",
            Excerpt(name),
            html::EXPECTED_SAFE_HTML
        );
        checker.add(Rule::UnsafeHtml, node, message);
    }
}

/// Returns the name of `element` or of one of its attributes, if that is unsafe.
fn find_unsafe_name(element: Element<'_>) -> Option<&str> {
    if html::is_unsafe_element(element.local_name()) {
        return Some(element.name());
    }
    let mut names = element.attributes().map(|attribute| attribute.name);
    names.find(|name| html::is_event_handler(name))
}
