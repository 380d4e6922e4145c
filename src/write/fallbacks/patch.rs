//! Gives a fallback element the new value of its field.

use crate::derived::supply::{Candidate, Value, may_resolve_to};
use crate::model::TextType;
use crate::model::namespace::NamespaceId;
use crate::write::spelling::{escape_short_value, to_uri};
use crate::write::stored_element::Patch;

/// Returns the patch that gives the element of `candidate` the new `value`, or `None` if it should be removed instead.
pub fn build_patch(candidate: Candidate<'_>, value: Value<'_>) -> Option<Patch> {
    let element = candidate.element;
    let is_media = element.node().namespace == Some(NamespaceId::Media);
    let is_media_content = element.is(NamespaceId::Media, "content");
    let mut attributes = Vec::new();
    let text = match value {
        // The other attributes of a `media:content` describe the old file.
        Value::Image(image) if is_media_content && !may_resolve_to(element, &image.url) => {
            return None;
        }
        Value::Image(image) => {
            let url = to_uri(&image.url).into_owned();
            if is_media {
                attributes.push(("width", image.width.map(|width| width.to_string())));
                attributes.push(("height", image.height.map(|height| height.to_string())));
            }
            match ["href", "url"]
                .into_iter()
                .find(|name| element.attribute(name).is_some())
            {
                Some(name) => {
                    attributes.push((name, Some(url)));
                    Some(String::new())
                }
                None => Some(url),
            }
        }
        _ if !candidate.is_in_module() => return None,
        Value::Duration(time) if is_media_content => {
            attributes.push(("duration", Some(time.as_secs().to_string())));
            None
        }
        Value::Duration(time) => Some(time.as_secs().to_string()),
        Value::Body(text, text_type) => {
            attributes.extend(is_media.then(|| {
                (
                    "type",
                    (text_type == TextType::Html).then(|| "html".to_owned()),
                )
            }));
            Some(text.to_owned())
        }
        Value::Text(text) | Value::Name(text) => {
            attributes.extend(is_media.then_some(("type", None)));
            Some(escape_short_value(text).into_owned())
        }
        Value::Token(text) => Some(text.to_owned()),
        Value::Url(url) => Some(to_uri(url).into_owned()),
        Value::Date(time) => Some(time.to_string()),
        Value::Number(_) | Value::Person(_) | Value::Opaque => return None,
    };
    Some(Patch {
        text,
        attributes,
        ..Patch::default()
    })
}
