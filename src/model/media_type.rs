//! Media types, for a file whose publisher states none.

/// The media type that a URL's file extension suggests, for the kinds that enclosures have.
pub fn of_url(url: &str) -> Option<&'static str> {
    const TYPES: &[(&[&str], &str)] = &[
        (&["mp3"], "audio/mpeg"),
        (&["jpg", "jpeg"], "image/jpeg"),
        (&["png"], "image/png"),
        (&["m4a", "m4b"], "audio/mp4"),
        (&["ogg", "oga", "opus"], "audio/ogg"),
        (&["wav"], "audio/wav"),
        (&["mp4", "m4v"], "video/mp4"),
        (&["webm"], "video/webm"),
        (&["gif"], "image/gif"),
        (&["webp"], "image/webp"),
        (&["avif"], "image/avif"),
        (&["svg"], "image/svg+xml"),
        (&["pdf"], "application/pdf"),
    ];
    let path = &url[..memchr::memchr2(b'?', b'#', url.as_bytes()).unwrap_or(url.len())];
    let extension = path.rsplit_once('.')?.1;
    TYPES
        .iter()
        .find(|(extensions, _)| {
            extensions
                .iter()
                .any(|own| own.eq_ignore_ascii_case(extension))
        })
        .map(|row| row.1)
}

/// Whether a file is of `kind`, such as `image`, by its stated type or else by its URL.
#[inline]
pub fn is(kind: &str, stated: Option<&str>, url: &str) -> bool {
    let parts = stated
        .or_else(|| of_url(url))
        .and_then(|name| name.split_at_checked(kind.len()));
    parts.is_some_and(|(own, rest)| {
        own.eq_ignore_ascii_case(kind) && (rest.is_empty() || rest.starts_with('/'))
    })
}
