//! What a link's label says about it. A new language is a few more words.

#[rustfmt::skip]
const CHAPTER_WORDS: &[&str] = &[
    "chapter", "chap", "ch", "episode", "ep", "part", "section", "scene", "lesson", "глава", "часть", "розділ",
    "chapitre", "capítulo", "capitulo", "capitolo", "kapitel", "hoofdstuk", "rozdział", "chương", "bab", "bölüm",
    "ตอนที่", "الفصل",
];
#[rustfmt::skip]
const UNNUMBERED_CHAPTERS: &[&str] = &[
    "prologue", "epilogue", "interlude", "preface", "foreword", "afterword", "introduction", "appendix", "conclusion",
    "side story", "dedication", "acknowledgments", "acknowledgements", "glossary", "bibliography", "colophon", "extra",
    "bonus", "пролог", "эпилог", "prólogo", "epílogo", "prolog", "epilog", "序", "楔子", "引子", "番外", "后记", "尾声", "终章",
    "プロローグ", "エピローグ", "프롤로그", "에필로그",
];
pub const PERMALINK_MARKS: [char; 6] = ['¶', '#', '§', '🔗', '\u{f0c1}', '\u{200b}'];
const CJK_UNITS: [char; 10] = ['章', '回', '节', '節', '话', '話', '集', '篇', '화', '장'];
#[rustfmt::skip]
const NEXT: &[&str] = &[
    "next", "next chapter", "next post", "next section", "older", "older post", "older posts", "older entries",
    "weiter", "suivant", "suivante", "siguiente", "próxima", "próximo", "successiva", "avanti", "volgende",
    "следующая глава", "下一章", "下一节", "下一篇", "次の話", "次話", "次の記事", "다음화", "chương sau", "chương tiếp", "далее", "дальше",
    "вперёд", "вперед", "следующая", "след", "次へ", "次", "다음", "tiếp", "sau",
];
#[rustfmt::skip]
const NEXT_PAGE: &[&str] = &[
    "next page", "nächste seite", "page suivante", "página siguiente", "próxima página", "следующая страница", "下一页",
    "下一頁", "下页", "下頁", "次のページ", "次ページ", "다음 페이지", "trang sau", "trang tiếp",
];
#[rustfmt::skip]
const MENU_WORDS: &[&str] = &[
    "index", "more", "comments", "share", "edit", "print", "download", "login", "log in", "sign in", "sign up",
    "register", "search", "help", "contact", "privacy", "terms", "登录", "注册",
];
#[rustfmt::skip]
const PREVIOUS: &[&str] = &[
    "prev", "previous", "previous page", "previous chapter", "previous post", "previous section", "last chapter",
    "newer", "newer post", "newer posts", "newer entries", "zurück", "précédent", "précédente", "anterior",
    "precedente", "vorige", "назад", "предыдущая", "предыдущая глава", "пред", "上一页", "上一頁", "上一章", "上一节", "上一篇", "前へ",
    "前のページ", "前の話", "前話", "前の記事", "이전", "이전화", "chương trước",
];
const READ_MORE: &[&str] = &[
    "read more",
    "continue reading",
    "читать далее",
    "weiterlesen",
    "阅读全文",
    "続きを読む",
];
#[rustfmt::skip]
const OTHER_NAVIGATION: &[&str] = &[
    "home", "contents", "table of contents", "toc", "top", "up", "back", "first", "last", "permalink", "reply",
    "search page", "module index", "start reading", "show source", "page source", "view page source", "оглавление",
    "содержание", "главная", "首页", "首頁", "尾页", "末页", "目录", "目錄", "返回目录", "章节目录", "加入书签", "加入书架", "开始阅读", "更多", "目次",
    "목록",
];
#[rustfmt::skip]
const ARCHIVE_TITLES: &[&str] = &[
    "archive", "archives", "all posts", "all articles", "more posts", "blog archive", "archiv", "архив", "归档", "アーカイブ",
    "記事一覧",
];
/// Page titles that do not identify a site or a book.
#[rustfmt::skip]
const GENERIC_TITLES: &[&str] = &[
    "posts", "post", "blog", "articles", "writing", "notes", "news", "chapters", "docs", "documentation",
    "introduction", "welcome", "overview", "latest posts", "recent posts", "文章", "博客", "ブログ", "блог",
];
#[rustfmt::skip]
const PAGE_WORDS: &[&str] = &[
    "page", "paged", "p", "pg", "of", "seite", "página", "pagina", "страница", "стр", "trang", "第", "页", "頁", "共",
    "ページ", "페이지",
];
/// What follows a number in a list's remark on an entry.
#[rustfmt::skip]
const DETAIL_ENDINGS: &[&str] = &[
    "ago", "views", "view", "reads", "hits", "words", "comments", "likes", "min read", "назад", "просмотров", "天前",
    "小时前", "分钟前", "次阅读", "阅读", "字",
];
/// Phrases of a placeholder page, which a site returns instead of the requested one.
#[rustfmt::skip]
const PLACEHOLDER_PHRASES: &[&str] = &[
    "sign in", "sign-in", "log in", "login", "subscribe to", "members only", "not found", "access denied",
    "too many requests", "just a moment", "captcha", "enable javascript", "is locked", "to unlock", "anmelden",
    "iniciar sesión", "connectez-vous", "войдите", "登录", "登入", "ログイン", "로그인",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Navigation {
    /// It says that it leads to the next page.
    NextPage,
    /// It says "next", or is an arrow.
    Next,
    Previous,
    /// It leads from an excerpt to the whole text.
    ReadMore,
    /// A word of a site's menu, which could also be a chapter's title.
    MenuWord,
    Other,
}

pub fn parse_navigation(label: &str) -> Option<Navigation> {
    let words = normalize_label(label)?;
    match words.as_str() {
        "" if matches!(label.trim(), ">" | "›" | "»" | "→" | ">>") => Some(Navigation::Next),
        words if NEXT_PAGE.contains(&words) => Some(Navigation::NextPage),
        words if NEXT.contains(&words) => Some(Navigation::Next),
        "" if matches!(label.trim(), "<" | "‹" | "«" | "←" | "<<") => {
            Some(Navigation::Previous)
        }
        words if PREVIOUS.contains(&words) => Some(Navigation::Previous),
        words if READ_MORE.contains(&words) => Some(Navigation::ReadMore),
        words if MENU_WORDS.contains(&words) => Some(Navigation::MenuWord),
        words => {
            (words.is_empty() || OTHER_NAVIGATION.contains(&words)).then_some(Navigation::Other)
        }
    }
}

/// Returns `label` in lower case without surrounding punctuation, or `None` if it is too long for any table.
fn normalize_label(label: &str) -> Option<String> {
    (label.len() <= 48).then(|| {
        label
            .trim_matches(|c: char| !c.is_alphanumeric())
            .to_lowercase()
    })
}

/// Whether `label` names the complete list of a blog's posts.
pub fn is_archive_title(label: &str) -> bool {
    normalize_label(label).is_some_and(|words| ARCHIVE_TITLES.contains(&&*words))
}

/// Whether `label` names a site's blog.
pub fn is_blog_title(label: &str) -> bool {
    normalize_label(label)
        .is_some_and(|words| ["blog", "posts", "articles", "writing"].contains(&&*words))
}

/// Whether `title` could be that of any site's list, as "Posts" could.
pub fn is_generic_title(title: &str) -> bool {
    parse_navigation(title).is_some()
        || is_archive_title(title)
        || is_page_mark(title) && title.contains(char::is_alphabetic)
        || normalize_label(title).is_some_and(|words| GENERIC_TITLES.contains(&&*words))
}

/// Returns the text of a heading without the permalink mark after it.
pub fn clean_heading(text: &str) -> String {
    let text = collapse_whitespace(text);
    text.trim_end_matches(|c| c == ' ' || PERMALINK_MARKS.contains(&c))
        .to_owned()
}

pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether the text is only a date, an age or a count, such as "3 days ago" or "1.2k views".
pub fn is_detail(text: &str) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_amount = |start: &str| {
        start.starts_with(|c: char| c.is_ascii_digit()) && start.split_whitespace().count() <= 2
    };
    (4..=32).contains(&text.len())
        && text.contains(|c: char| c.is_ascii_digit())
        && (DETAIL_ENDINGS.iter().any(|ending| {
            text.to_lowercase()
                .strip_suffix(ending)
                .is_some_and(is_amount)
        }) || text.len() >= 8
            && parse_chapter_label(text).is_none()
            && crate::parse_date(text).is_some())
}

/// A label without the date or count that ends it, in brackets or after a separator.
pub fn strip_detail(label: &str) -> &str {
    let start = ["(", "[", "（", " · ", " | ", " • "]
        .iter()
        .filter_map(|mark| label.rfind(mark))
        .max();
    start
        .filter(|&start| start > 0 && is_detail(&label[start..]))
        .map_or(label, |start| label[..start].trim_end())
}

/// Whether the text has nothing but numbers and words for "page".
pub fn is_page_mark(text: &str) -> bool {
    let lower = text.to_lowercase();
    lower
        .split(|c: char| !c.is_alphabetic())
        .all(|word| word.is_empty() || PAGE_WORDS.contains(&word))
}

/// Whether an option of a menu leads to a page of the list, as "Page 2" and "Chapters 21-40" do.
pub fn names_pages(label: &str) -> bool {
    let numbers = label
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse::<u64>().ok());
    let is_range = matches!(numbers.collect::<Vec<_>>()[..], [from, to] if to.saturating_sub(from) >= 9)
        && label.contains(['-', '–', '~', '～'])
        && label.chars().filter(|c| c.is_alphabetic()).count() <= 8;
    is_range || is_page_mark(label) && label.contains(char::is_alphabetic)
}

/// The words in `text` by which a page says that it is not the one asked for.
pub fn find_placeholder_phrase(text: &str) -> Option<&'static str> {
    let lower = text.to_lowercase();
    let is_whole = |(at, words): (usize, &str)| {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        !lower[..at].ends_with(is_letter) && !lower[at + words.len()..].starts_with(is_letter)
    };
    PLACEHOLDER_PHRASES
        .iter()
        .copied()
        .find(|words| lower.match_indices(words).any(is_whole))
}

pub fn announces_contents(heading: &str) -> bool {
    const WORDS: &[&str] = &[
        "contents",
        "chapters",
        "inhalt",
        "sommaire",
        "índice",
        "indice",
        "inhoud",
        "оглавление",
        "содержание",
        "目录",
        "目錄",
        "目次",
        "목차",
        "mục lục",
    ];
    heading.len() <= 96
        && WORDS
            .iter()
            .any(|word| heading.to_lowercase().contains(word))
}

/// Whether most of `labels` have the form of a chapter's.
pub fn has_chapter_labels<'a>(labels: impl ExactSizeIterator<Item = &'a str>) -> bool {
    let label_count = labels.len();
    labels.filter_map(parse_chapter_label).count() * 2 > label_count
}

/// Whether a label is written as a chapter's is, and its number if that can be read.
pub fn parse_chapter_label(label: &str) -> Option<Option<u64>> {
    let label: String = label
        .chars()
        .take(80)
        .flat_map(char::to_lowercase)
        .collect();
    for (at, _) in label.match_indices(CJK_UNITS) {
        let before = label[..at].trim_end();
        let digits = &before[before
            .trim_end_matches(|c| parse_cjk_digit(c).is_some())
            .len()..];
        if !digits.is_empty()
            && (before.len() == digits.len() || before.contains(['第', '제']) || digits.is_ascii())
        {
            return Some(Some(parse_cjk_number(digits)));
        }
    }
    let words: Vec<_> = label
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    for (index, pair) in words
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| CHAPTER_WORDS.contains(&pair[0]))
    {
        if let Ok(number) = pair[1].parse() {
            return Some(Some(number));
        } else if index == 0 && (pair[0].len() > 4 || pair[1].chars().all(|c| "ivxlc".contains(c)))
        {
            return Some(None);
        }
    }
    let begins = |word: &&str| {
        label
            .strip_prefix(*word)
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
    };
    UNNUMBERED_CHAPTERS.iter().any(begins).then_some(None)
}

fn parse_cjk_digit(c: char) -> Option<u64> {
    let position = |digits: &str| {
        digits
            .chars()
            .position(|digit| digit == c)
            .map(|value| value as u64)
    };
    let named = || {
        [
            ('〇', 0),
            ('两', 2),
            ('十', 10),
            ('百', 100),
            ('千', 1000),
            ('万', 10_000),
        ]
        .into_iter()
        .find(|(name, _)| *name == c)
        .map(|(_, value)| value)
    };
    position("0123456789")
        .or_else(|| position("０１２３４５６７８９"))
        .or_else(|| position("零一二三四五六七八九"))
        .or_else(named)
}

/// Reads both `一百二十` and `一二〇`.
fn parse_cjk_number(digits: &str) -> u64 {
    let (mut total, mut run) = (0u64, 0u64);
    for value in digits.chars().filter_map(parse_cjk_digit) {
        (total, run) = if value < 10 {
            (total, run.saturating_mul(10).saturating_add(value))
        } else {
            (total.saturating_add(run.max(1).saturating_mul(value)), 0)
        };
    }
    total.saturating_add(run)
}

#[test]
fn chapter_labels_are_known_with_their_numbers() {
    for (label, expected) in [
        ("第一百零二章 夜航", Some(Some(102))),
        ("第１２話", Some(Some(12))),
        ("Том 2. Глава 31", Some(Some(31))),
        ("Chapter Twelve", Some(None)),
        ("Epilogue: After", Some(None)),
        ("Extraordinary tides", None),
        ("Part of the problem", None),
    ] {
        assert_eq!(parse_chapter_label(label), expected, "{label}");
    }
}
