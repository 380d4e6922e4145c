//! Lazy-loaded media. A script would copy the real URL from a `data-` attribute over the placeholder
//! in `src`. No script runs in safe HTML, so the sanitizer makes that copy.

use crate::html::tree::Element;

/// The attributes that lazy-loading scripts read, in order of priority.
pub const SRC_ATTRIBUTES: [&str; 7] = [
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-original-src",
    "data-actualsrc",
    "data-lazyload",
    "data-lazy",
];
pub const SRCSET_ATTRIBUTES: [&str; 3] = ["data-srcset", "data-lazy-srcset", "data-original-set"];

/// Returns the value that a script would copy to `src`.
pub fn get_src(element: &Element) -> Option<&str> {
    find_url(element, &SRC_ATTRIBUTES)
}

/// Returns the value that a script would copy to `srcset`.
pub fn get_srcset(element: &Element) -> Option<&str> {
    find_url(element, &SRCSET_ATTRIBUTES)
}

fn find_url<'a>(element: &'a Element, names: &[&str]) -> Option<&'a str> {
    // The same attributes may hold a flag, an id, or a template such as `a_{width}.jpg`.
    let is_url = |value: &&str| value.contains(['/', '.']) && !value.contains('{');
    names
        .iter()
        .filter_map(|name| element.attribute(name))
        .find(is_url)
}

/// Detects the copy of an image that a page puts in an adjacent `<noscript>`.
#[derive(Default)]
pub struct FallbackDetector {
    /// The previous image's URL, and whether that image was inside `<noscript>`.
    previous: Option<(String, bool)>,
}

impl FallbackDetector {
    /// Records `image`, and returns whether it and the previous image are such a pair.
    pub fn check_duplicate(&mut self, image: &Element, is_in_noscript: bool) -> bool {
        let url = get_src(image).or_else(|| image.attribute("src"));
        let previous = self.previous.take();
        if previous.is_some_and(|(previous_url, was_in_noscript)| {
            was_in_noscript != is_in_noscript && url == Some(&previous_url)
        }) {
            return true;
        }
        self.previous = url.map(|url| (url.to_owned(), is_in_noscript));
        false
    }
}
