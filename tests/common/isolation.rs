//! An error stays in its item. The tests and the fuzz targets both call these.

#![allow(dead_code, reason = "each caller uses some of them")]

use std::hash::{DefaultHasher, Hash, Hasher};

use feedpull::{ErrorKind, Feed, Options, Warning, WarningKind};

const GOOD_ITEMS: usize = 6;

/// Returns the id of a good item. It depends on `content`, so the malformed item cannot have it too.
fn build_id(content: &[u8], index: usize) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("good-{index}-{}", hasher.finish())
}

/// Every good item is there and right. In XML, a section that runs on may hide some, which a warning must report.
fn assert_good_items(feed: &Feed, content: &[u8], may_hide_items: bool, input: &[u8]) {
    let is_right = |index: usize| {
        let id = build_id(content, index);
        let found: Vec<_> = feed
            .items
            .iter()
            .filter(|item| item.id.as_ref() == Some(&id))
            .collect();
        matches!(found[..], [item] if item.summary.as_deref() == Some("real") && !item.truncated)
    };
    let reports_hidden_items = |warning: &Warning| {
        warning.is_data_loss()
            && matches!(
                warning.kind,
                WarningKind::Cdata | WarningKind::UnclosedElement
            )
    };
    let is_excused = may_hide_items && feed.warnings.iter().any(reports_hidden_items);
    assert!(
        is_right(0) && (is_excused || (1..GOOD_ITEMS).all(is_right)),
        "{}\n{:#?}",
        String::from_utf8_lossy(input),
        feed.warnings
    );
}

/// No input of the tests' size can exceed this depth, so no error is acceptable.
fn build_options() -> Options {
    Options::new().max_depth(1 << 20)
}

/// `content` is the whole content of the second item. Later items hold each kind of terminator.
pub fn in_xml(content: &[u8]) {
    // These would end the item, and what follows would be no part of it.
    let text = String::from_utf8_lossy(content).to_ascii_lowercase();
    if ["item", "entry"].iter().any(|name| text.contains(name)) {
        return;
    }
    let tails = [
        "",
        "",
        "<title><![CDATA[a --> b ?> c]]></title>",
        "<!-- a --><?b c?>",
        "<a b=\"'\"/>",
        "",
    ];
    let good = |n: usize| {
        format!(
            "<item><guid>{}</guid><description>real</description>{}</item>\n",
            build_id(content, n),
            tails[n]
        )
    };
    let rest: String = (1..GOOD_ITEMS).map(good).collect();
    let input = [
        b"<rss><channel>",
        good(0).as_bytes(),
        b"<item>",
        content,
        b"</item>\n",
        rest.as_bytes(),
        b"</channel></rss>",
    ]
    .concat();
    let feed = feedpull::parse_with(&input, build_options()).expect("an item cannot fail the feed");
    let begins_section = ["<!", "<?"].iter().any(|start| text.contains(start));
    assert_good_items(&feed, content, begins_section, &input);
}

/// `content` is all of the second item after its id.
pub fn in_json(content: &[u8]) {
    // These, in this order, can end the item and the list, and make what follows a member of the channel.
    let mut bytes = content.iter();
    if b"}]:".iter().all(|sign| bytes.any(|byte| byte == sign)) {
        return;
    }
    let good = |n: usize| {
        let id = build_id(content, n);
        format!(",\n{{\"id\":\"{id}\",\"summary\":\"real\",\"authors\":[{{\"name\":\"A\"}}]}}")
    };
    let (head, rest) = (
        r#"{"version":"https://jsonfeed.org/version/1.1","items":["#,
        (1..GOOD_ITEMS).map(good).collect::<String>(),
    );
    let input = [
        head.as_bytes(),
        &good(0).as_bytes()[1..],
        b",\n{\"id\":\"1\",",
        content,
        b"}",
        rest.as_bytes(),
        b"]}",
    ]
    .concat();
    // Content that leaves valid JSON is read as it is written.
    if serde_json::from_slice::<serde_json::Value>(&input).is_ok() {
        return;
    }
    match feedpull::parse_with(&input, build_options()) {
        Ok(feed) => assert_good_items(&feed, content, false, &input),
        // JSON values have a fixed depth limit.
        Err(error) => {
            let bracket_count = content.iter().filter(|byte| b"[{".contains(byte)).count();
            assert!(
                error.kind() == ErrorKind::DepthLimit && bracket_count > 120,
                "{error}"
            );
        }
    }
}
