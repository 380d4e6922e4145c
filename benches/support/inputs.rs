//! The feeds that the contests run on.

use super::generate::{self, ENGLISH, Shape};

pub fn sizes() -> Vec<usize> {
    std::env::var("FEEDPULL_BYTES").map_or(vec![2_000, 2_000_000], |bytes| {
        vec![bytes.parse().expect("FEEDPULL_BYTES is a number")]
    })
}

pub fn generated(shapes: &[Shape]) -> Vec<(String, Vec<u8>)> {
    let one = |shape: Shape, bytes| {
        (
            format!("{shape:?}-{bytes}").to_lowercase(),
            generate::feed(shape, ENGLISH, bytes).into_bytes(),
        )
    };
    sizes()
        .into_iter()
        .flat_map(|bytes| shapes.iter().map(move |shape| one(*shape, bytes)))
        .collect()
}

pub fn feeds() -> Vec<(String, Vec<u8>)> {
    let Ok(directory) = std::env::var("FEEDPULL_FEEDS") else {
        return generated(&[Shape::News, Shape::Blog, Shape::Podcast, Shape::Atom]);
    };
    let paths = std::fs::read_dir(directory)
        .expect("FEEDPULL_FEEDS is a directory")
        .flatten()
        .map(|entry| entry.path());
    let files = paths.filter_map(|path| {
        Some((
            path.file_stem()?.to_string_lossy().into_owned(),
            std::fs::read(&path).ok()?,
        ))
    });
    let mut feeds: Vec<_> = files
        .filter(|(_, bytes)| feedpull::parse(bytes).is_ok())
        .collect();
    feeds.sort();
    feeds
}
