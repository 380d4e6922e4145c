//! The grammar of the XML declaration (XML 1.0, 2.8), of which the parser needs only the encoding.

use quick_xml::events::attributes::Attributes;

use super::report::Report;
use super::rule::Rule;
use super::value::number::is_digits;
use crate::value::Excerpt;

/// `text` is what follows `<?xml`, without the closing `?>`.
pub fn check_declaration(text: &str, report: &mut Report) {
    let is_other_instruction = text.starts_with(|c: char| c == '-' || c.is_alphanumeric());
    // The parser reports malformed quoting itself.
    let attributes: Result<Vec<_>, _> = Attributes::new(text, 0).collect();
    let (false, Ok(attributes)) = (is_other_instruction, attributes) else {
        return;
    };
    let pairs = attributes.iter();
    let mut pairs = pairs.map(|own| (own.key.0, &*own.value)).peekable();
    let version = pairs.next().filter(|(name, _)| *name == "version");
    pairs.next_if(|(name, _)| *name == "encoding");
    pairs.next_if(|pair| matches!(pair, ("standalone", "yes" | "no")));
    let minor_version = version.and_then(|(_, value)| value.strip_prefix("1."));
    if !minor_version.is_some_and(is_digits) || pairs.next().is_some() {
        let message = format_args!(
            "the XML declaration is <?xml{}?>; expected version=\"1.0\", and then optionally encoding and standalone",
            Excerpt(text)
        );
        report.add(Rule::MalformedAttribute, None, message);
    }
}
