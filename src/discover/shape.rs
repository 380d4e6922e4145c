//! What makes an address or a label look like a feed's. Whole words only: `feedback` is not `feed`.

use url::Url;

use super::Kind;
use crate::value::is_one_of;

const FEED_WORDS: &[&str] = &[
    "rss", "rss2", "rss20", "atom", "atom10", "feed", "feeds", "rdf", "rssfeed", "jsonfeed",
];
/// Words that may stand beside a feed word in a label.
const LABEL_WORDS: &[&str] = &[
    "subscribe",
    "via",
    "to",
    "the",
    "our",
    "by",
    "xml",
    "json",
    "news",
    "web",
    "entries",
    "posts",
    "comments",
    "full",
    "icon",
    "link",
    "flux",
    "fil",
    "canal",
    "лента",
    "订阅",
    "訂閱",
    "フィード",
    "0",
    "1",
    "2",
    "91",
];
const SCRIPT_ENDINGS: &[&str] = &[
    "xml", "json", "php", "asp", "aspx", "ashx", "jsp", "cgi", "cfm", "pl",
];
const FEED_HOSTS: &[&str] = &[
    "feeds.feedburner.com",
    "feeds2.feedburner.com",
    "feedproxy.google.com",
    "feeds.feedblitz.com",
    "feedpress.me",
];
const COMMENT_WORDS: &[&str] = &[
    "comments",
    "kommentar",
    "commentaire",
    "comentario",
    "comentário",
    "commenti",
    "reacties",
    "komentarz",
    "комментари",
    "评论",
    "評論",
    "コメント",
    "댓글",
];

/// A quick test on an `href` as written, which is true at least for every feed-like address.
pub fn may_be_feed(href: &str) -> bool {
    href.as_bytes().windows(3).any(|three| {
        matches!(
            [three[0] | 0x20, three[1] | 0x20, three[2] | 0x20],
            [b'r', b's', b's']
                | [b'f', b'e', b'e']
                | [b'a', b't', b'o']
                | [b'r', b'd', b'f']
                | [b'x', b'm', b'l']
        )
    })
}

pub fn is_feed_url(url: &Url) -> bool {
    let mut segments = url.path().rsplit('/').filter(|segment| !segment.is_empty());
    let file = segments.next().unwrap_or("");
    let (stem, ending) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_script = is_one_of(ending, SCRIPT_ENDINGS);
    let is_data = is_one_of(ending, &["xml", "json"]);
    let has_feed_word = |text: &str| {
        text.split(['-', '_', '.'])
            .any(|word| is_one_of(word, FEED_WORDS))
    };
    let host = url.host_str().unwrap_or("");
    let in_feed_folder = segments.any(|segment| is_one_of(segment, FEED_WORDS));
    let is_listing = url
        .path()
        .rsplit('/')
        .any(|segment| is_one_of(segment, &["tag", "tags", "topics", "wiki", "sitemap.xml"]))
        && ending.is_empty()
        && url.path().matches('/').count() - usize::from(url.path().ends_with('/')) <= 2;
    let by_path = is_one_of(ending, &["rss", "atom"])
        || (ending.is_empty() || is_script) && is_one_of(stem, FEED_WORDS)
        || (is_data || ending == "rdf")
            && (has_feed_word(stem)
                || in_feed_folder
                || host.starts_with("feeds.")
                || host.starts_with("rss."))
        || is_one_of(file, &["index.xml", "index.rdf", "podcast.xml"])
        || url.path().ends_with("/feeds/posts/default");
    let by_query = url.query_pairs().any(|(key, value)| {
        is_one_of(
            &key,
            &[
                "feed", "format", "type", "alt", "output", "mode", "view", "action", "mod", "do",
            ],
        ) && has_feed_word(&value)
            && value.len() <= 16
            || is_one_of(&key, &["rss", "atom"])
    });
    by_path && !is_listing || by_query || FEED_HOSTS.contains(&host) && !file.is_empty()
}

/// Whether a label says "RSS" or the like, and little else.
pub fn is_feed_label(label: &str) -> bool {
    let Some(label) = (label.len() <= 48 && may_be_feed(label)).then(|| {
        label
            .to_lowercase()
            .replace("订阅", " ")
            .replace("フィード", " ")
    }) else {
        return false;
    };
    let words = || {
        label
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
    };
    words().any(|word| FEED_WORDS.contains(&word))
        && words().all(|word| FEED_WORDS.contains(&word) || LABEL_WORDS.contains(&word))
}

pub fn names_a_feed(title: &str) -> bool {
    title
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| is_one_of(word, FEED_WORDS) && !word.eq_ignore_ascii_case("rdf"))
}

pub fn is_for_comments(url: &Url, title: &str) -> bool {
    let text = format!("{} {} {}", url.path(), url.query().unwrap_or(""), title).to_lowercase();
    COMMENT_WORDS.iter().any(|word| text.contains(word))
}

/// The format that an address or label suggests.
pub fn kind(text: &str) -> Option<Kind> {
    text.rsplit(|c: char| !c.is_ascii_alphabetic())
        .find_map(|word| {
            [
                ("rss", Kind::Rss),
                ("atom", Kind::Atom),
                ("rdf", Kind::Rdf),
                ("json", Kind::Json),
            ]
            .into_iter()
            .find(|(name, _)| word.eq_ignore_ascii_case(name))
            .map(|(_, kind)| kind)
        })
}
