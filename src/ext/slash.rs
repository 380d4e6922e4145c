//! The RSS 1.0 slash module.

use super::comma_separated;

view! {
    /// The `slash:` elements.
    Slash, slash, Slash, |e| {
        /// The site's section.
        section: Option<&'a str> = e.text("section"),
        /// The department line.
        department: Option<&'a str> = e.text("department"),
        /// The number of comments.
        comments: Option<u64> = e.number("comments"),
        /// The number of comments at each score threshold.
        hit_parade: Option<Vec<u64>> = comma_separated(Some(e.text("hit_parade")?)).iter().map(|count| count.parse().ok()).collect(),
    }
}
