//! Selects the pictures that are attached to an item and that its body does not already show.

use std::collections::{HashMap, HashSet};

use super::attributes::find_values;
use crate::ext::media::Content;
use crate::model::{Enclosure, Item, MAX_SITE_BYTES, media_type};
use crate::value::url;

/// All pictures may inherit their `alt` from the item, so these two limits keep time and output linear.
const MAX_ALT_BYTES: usize = 2048;
const MAX_PICTURES_WITH_ALT: usize = 256;
/// The smallest side that is read as a size in a file name. `cube-3x3.jpg` states no size.
const MIN_SIDE_PIXELS: u32 = 32;

pub struct Picture<'a> {
    pub url: String,
    pub alt: Option<&'a str>,
    width: Option<u32>,
}

/// Returns the item's Media RSS images and image enclosures, each in its widest size. If the item has
/// none of those, no other enclosure and no image in `safe_body`, it returns the item's own image.
pub fn select_pictures<'a>(item: &'a Item, safe_body: &str) -> Vec<Picture<'a>> {
    let enclosures = item
        .enclosures
        .iter()
        .filter(|file| get_media_kind(file) == Some("image"))
        .map(|file| Picture {
            url: file.url.clone(),
            alt: file.title.as_deref(),
            width: None,
        });
    let mut candidates = list_media_images(item);
    candidates.extend(enclosures);
    candidates.retain(|picture| url::is_http(&picture.url));
    if candidates.is_empty() && item.enclosures.is_empty() && !safe_body.contains("<img") {
        let image = item.image.as_ref().filter(|image| url::is_http(&image.url));
        candidates.extend(image.map(|image| Picture {
            url: image.url.clone(),
            alt: None,
            width: image.width,
        }));
    }
    if candidates.is_empty() {
        return candidates;
    }
    let body_keys: HashSet<_> = find_values(safe_body, "img", "src")
        .map(|(_, url)| build_image_key(&url))
        .collect();
    let mut pictures = Vec::new();
    let mut index_by_key = HashMap::new();
    for candidate in candidates {
        let key = build_image_key(&candidate.url);
        if body_keys.contains(&key) {
            continue;
        }
        let index = *index_by_key.entry(key).or_insert(pictures.len());
        match pictures.get_mut(index) {
            None => pictures.push(candidate),
            Some(picture) if candidate.width > picture.width => *picture = candidate,
            Some(_) => {}
        }
    }
    pictures
}

/// Detects the artwork that a podcast attaches to every episode.
#[derive(Debug, Default)]
pub struct ArtworkFilter {
    previous_url: Option<String>,
}

impl ArtworkFilter {
    /// Clears `pictures` if `item` is an episode whose only picture is that of the previous episode.
    pub fn remove_repeated_artwork(&mut self, item: &Item, pictures: &mut Vec<Picture<'_>>) {
        let is_playable = |file| matches!(get_media_kind(file), Some("audio" | "video"));
        let [artwork] = &pictures[..] else {
            return;
        };
        if item.enclosures.iter().any(is_playable)
            && self.previous_url.replace(artwork.url.clone()).as_ref() == Some(&artwork.url)
        {
            pictures.clear();
        }
    }
}

/// Returns `audio`, `video` or `image`, by the media type of `file` or else by its URL.
pub fn get_media_kind(file: &Enclosure) -> Option<&'static str> {
    let find_kind = |stated_type| {
        ["audio", "video", "image"]
            .into_iter()
            .find(|kind| media_type::is(kind, stated_type, &file.url))
    };
    find_kind(file.media_type.as_deref()).or_else(|| find_kind(None))
}

/// The members of a `media:group` are versions of one picture, so only its default or widest is listed.
fn list_media_images(item: &Item) -> Vec<Picture<'_>> {
    let base = item.base_url().filter(|base| base.len() <= MAX_SITE_BYTES);
    let media = item.media();
    let mut alternative_urls = HashSet::new();
    for group in media.groups() {
        let mut images = group.contents();
        images.retain(is_picture);
        images.sort_by_key(|image| std::cmp::Reverse((image.is_default, image.width)));
        if let [best, others @ ..] = &images[..] {
            let urls = others.iter().map(|image| image.url);
            alternative_urls.extend(urls.filter(|url| *url != best.url));
        }
    }
    media
        .contents()
        .into_iter()
        .filter(|content| is_picture(content) && !alternative_urls.contains(&content.url))
        .enumerate()
        .filter_map(|(index, content)| {
            let alt = (index < MAX_PICTURES_WITH_ALT).then(|| get_alt(&content));
            Some(Picture {
                url: url::resolve(content.url?, base),
                alt: alt.flatten(),
                width: content.width,
            })
        })
        .collect()
}

fn get_alt<'a>(content: &Content<'a>) -> Option<&'a str> {
    let description = content.details.description().map(|(text, _)| text);
    description
        .or_else(|| content.details.title())
        .filter(|alt| alt.len() <= MAX_ALT_BYTES)
}

/// Some blogs list the author's avatar among the images of each post.
fn is_picture(content: &Content<'_>) -> bool {
    let url = content.url.unwrap_or("");
    let is_image = match content.medium {
        Some(medium) => medium.eq_ignore_ascii_case("image"),
        None => media_type::is("image", content.media_type, url),
    };
    is_image && !url.contains("/avatar/")
}

/// Returns a key that the sizes of one image share: `a.jpg`, `a.jpg?w=300` and `a-300x200.jpg`.
fn build_image_key(url: &str) -> String {
    let url = url.split_once("://").map_or(url, |(_, rest)| rest);
    // Without an image's file extension, the query may be what identifies it.
    if !media_type::is("image", None, url) {
        return url.to_owned();
    }
    let path = url.split(['?', '#']).next().unwrap_or(url);
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
    let is_side = |text: &str| text.parse().is_ok_and(|side: u32| side >= MIN_SIDE_PIXELS);
    let is_size = |suffix: &str| {
        suffix
            .split_once('x')
            .is_some_and(|(width, height)| is_side(width) && is_side(height))
    };
    match stem.rsplit_once('-') {
        Some((name, suffix)) if is_size(suffix) => format!("{name}.{extension}"),
        _ => path.to_owned(),
    }
}
