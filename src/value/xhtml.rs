//! Well-formed XHTML as HTML that means the same.

use super::html::{VOID, tag_length, tag_name};

use super::is_one_of;
use crate::model::namespace::split_name;

/// The vocabularies that HTML reads without a prefix, and the element that each begins with.
pub const EMBEDDED: [(&str, &str); 2] = [
    ("http://www.w3.org/2000/svg", "svg"),
    ("http://www.w3.org/1998/Math/MathML", "math"),
];

/// HTML ignores the slash in `<iframe/>`, reads `</br>` as a second break, and knows no prefixes.
/// `prefixes` are those to drop, each with its namespace. Unless `looks_at_all`, only tags that end in `/>` need change.
pub fn to_html(markup: &str, prefixes: &[(&str, &str)], looks_at_all: bool) -> String {
    let (bytes, mut out, mut copied) = (
        markup.as_bytes(),
        String::with_capacity(markup.len() + 64),
        0,
    );
    let (mut from, slash) = (0, memchr::memmem::Finder::new("/>"));
    while let Some(found) = if looks_at_all {
        memchr::memchr(b'<', &bytes[from..])
    } else {
        slash.find(&bytes[from..])
    } {
        let start = memchr::memrchr(b'<', &bytes[from..=from + found]).map(|at| from + at);
        from += found + 1;
        if !looks_at_all && start.is_some_and(|start| VOID.contains(&tag_name(&markup[start..]))) {
            continue;
        }
        let Some((start, end)) =
            start.and_then(|start| Some((start, start + tag_length(&markup[start..])?)))
        else {
            continue;
        };
        let (written, name) = (&markup[start..end], tag_name(&markup[start..]));
        let (is_end_tag, is_empty) = (written.starts_with("</"), written.ends_with("/>"));
        from = from.max(end);
        if name.is_empty() || name.starts_with(['!', '?']) {
            continue;
        }
        out.push_str(&markup[std::mem::replace(&mut copied, end)..start]);
        let (prefix, local) = split_name(name);
        let namespace = prefixes
            .iter()
            .find(|(dropped, _)| *dropped == prefix)
            .map(|(_, namespace)| *namespace);
        let html_name = if namespace.is_some() { local } else { name };
        let is_void = is_one_of(html_name, VOID);
        if is_end_tag {
            out.extend(if is_void {
                [""; 3]
            } else {
                ["</", html_name, ">"]
            });
            continue;
        }
        let attributes = &written[1 + name.len()..written.len() - 1 - usize::from(is_empty)];
        out.extend(["<", html_name]);
        if let Some(namespace) = namespace.filter(|namespace| {
            EMBEDDED.contains(&(namespace, local)) && !attributes.contains("xmlns=")
        }) {
            out.extend([" xmlns=\"", namespace, "\""]);
        }
        match (is_void, is_empty) {
            (true, _) => out.extend([attributes, "/>"]),
            (false, true) => out.extend([attributes.trim_ascii_end(), "></", html_name, ">"]),
            (false, false) => out.extend([attributes, ">"]),
        }
    }
    out + &markup[copied..]
}

#[test]
fn xhtml_becomes_html() {
    let prefixes = [("h", "http://www.w3.org/1999/xhtml"), ("s", EMBEDDED[0].0)];
    assert_eq!(
        to_html(
            "<h:p a='1' />x &amp; <br></br><br /><o:p/><s:svg><s:g/></s:svg>",
            &prefixes,
            true
        ),
        "<p a='1'></p>x &amp; <br/><br /><o:p></o:p><svg xmlns=\"http://www.w3.org/2000/svg\"><g></g></svg>"
    );
}
