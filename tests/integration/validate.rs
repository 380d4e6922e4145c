//! The validator's rules, its two front ends and `feedpull validate`.

#![cfg(feature = "validate")]

use crate::common;

use std::io::Read;

use common::generate::{self, ENGLISH, Shape};
use feedpull::validate::{Finding, Profile, Rule, Validator, check, check_with};
use feedpull::{ErrorKind, Options};

const NAMESPACES: &str = concat!(
    r#"xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/" "#,
    r#"xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:media="http://search.yahoo.com/mrss/" "#,
    r#"xmlns:podcast="https://podcastindex.org/namespace/1.0" xmlns:g="http://base.google.com/ns/1.0" "#,
    r#"xmlns:georss="http://www.georss.org/georss" xmlns:gml="http://www.opengis.net/gml" "#,
    r#"xmlns:sy="http://purl.org/rss/1.0/modules/syndication/" xmlns:psc="http://podlove.org/simple-chapters" "#,
    r#"xmlns:thr="http://purl.org/syndication/thread/1.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:x="https://example.org/x""#
);

/// A valid RSS feed, with `content` at the end of its channel.
fn build_channel(content: &str) -> String {
    format!(
        r#"<rss version="2.0" {NAMESPACES}><channel><title>T</title><link>https://example.org/</link>
<description>D</description><atom:link rel="self" href="https://example.org/feed"/>
{content}</channel></rss>"#
    )
}

fn build_item(content: &str) -> String {
    build_channel(&format!(
        "<item><title>T</title><guid>https://example.org/1</guid>{content}</item>"
    ))
}

fn build_atom_feed(content: &str) -> String {
    format!(
        r#"<feed xmlns="http://www.w3.org/2005/Atom" {NAMESPACES}><id>urn:example:feed</id><title>T</title>
<updated>2024-06-04T08:30:00Z</updated><link rel="self" href="https://example.org/feed"/>{content}</feed>"#
    )
}

const ENTRY_FIELDS: &str = "<id>urn:example:1</id><title>T</title><updated>2024-06-04T08:30:00Z</updated><author><name>N</name></author>";

fn build_entry(content: &str) -> String {
    build_atom_feed(&format!("<entry>{ENTRY_FIELDS}{content}</entry>"))
}

fn build_json_feed(members: &str) -> String {
    format!(
        r#"{{"version": "https://jsonfeed.org/version/1.1", "title": "T", "home_page_url": "https://example.org/",
"feed_url": "https://example.org/feed", {members}}}"#
    )
}

/// Returns `rule path` for each finding, without the part of the path that equals `path_prefix`.
fn summarize(feed: &str, profile: Option<Profile>, path_prefix: &str) -> String {
    let findings = check_with(feed, Options::new(), profile).unwrap();
    let rows = findings.iter().map(|finding| {
        let path = finding.path.trim_prefix(path_prefix);
        format!("{} {path}", finding.rule).trim_end().to_owned()
    });
    rows.collect::<Vec<_>>().join(", ")
}

/// Each case is the argument of `build_feed` and the expected summary.
#[track_caller]
fn assert_cases(
    build_feed: impl Fn(&str) -> String,
    profile: Option<Profile>,
    path_prefix: &str,
    cases: &[(&str, &str)],
) {
    for (content, expected) in cases {
        let summary = summarize(&build_feed(content), profile, path_prefix);
        assert_eq!(summary, *expected, "{content}");
    }
}

#[test]
#[rustfmt::skip]
fn rss_channel_rules() {
    assert_cases(build_channel, None, "/rss/channel", &[
        ("", ""),
        ("<x:any a='b'><title/>text</x:any>", ""),
        ("<title>U</title>", "duplicate-element /title"),
        ("<subtitle/>", "unknown-element /subtitle"),
        ("<guid>a</guid>", "misplaced-element /guid"),
        ("<ttl x:a='1' unit='s'>0</ttl>", "unknown-attribute /ttl/@unit, invalid-number /ttl"),
        ("<language>English</language>", "invalid-language /language"),
        ("<webMaster>N</webMaster>", "invalid-email /webMaster"),
        ("<webMaster>N &lt;n@example.org></webMaster>", "email-format /webMaster"),
        ("<pubDate>04 Jun 24 08:30 GMT</pubDate>", "date-format /pubDate"),
        ("<copyright>&amp;copy; N</copyright>", "html-in-text /copyright"),
        ("<language>en</language><dc:language>en</dc:language>", "redundant-element"),
        ("<cloud domain='a' port='80' path='/' protocol='soap'/>", "missing-attribute /cloud"),
        ("<skipHours><hour>0</hour><hour>24</hour></skipHours>", "duplicate-value /skipHours/hour, discouraged-value /skipHours/hour"),
        ("<skipDays/>", "missing-element /skipDays"),
        ("<image><title>U</title><link>https://example.org/</link><url>https://example.org/a.png</url></image>", "discouraged-value /image/title"),
        ("<item><title>T</title></item><ttl>1</ttl>", "missing-guid /item[1], element-order /ttl"),
        ("<item><guid isPermaLink='false'>a</guid></item><item><title>T</title><guid isPermaLink='false'>a</guid></item>", "missing-element /item[1], duplicate-id /item[2]/guid"),
        ("<sy:updatePeriod>often</sy:updatePeriod>", "invalid-value /sy:updatePeriod"),
        ("<itunes:category text='Arts'><itunes:category text='Food'/></itunes:category>", ""),
        ("<itunes:category text='Arts'><itunes:category text='Golf'/></itunes:category>", "invalid-value /itunes:category/itunes:category/@text"),
        ("<itunes:category text='Games &amp; Hobbies'/>", "discouraged-value /itunes:category/@text"),
        ("<podcast:future/>", "unrecognized-name /podcast:future"),
        ("<podcast:podroll/>", "missing-element /podcast:podroll"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rss_item_rules() {
    assert_cases(build_item, None, "/rss/channel/item[1]", &[
        ("<link>\n https://example.org/ </link>", ""),
        ("<g:price>free</g:price>", ""),
        ("<link>/1</link>", "invalid-url /link"),
        ("<category/>", "empty-value /category"),
        ("<content:encoded>a</content:encoded>", "missing-recommended"),
        ("<x:versions><item><any/></item></x:versions>", ""),
        ("text", "unexpected-text"),
        ("<description>a <b>b</b></description>", "unexpected-markup /description"),
        ("<description>&lt;script></description>", "unsafe-html /description"),
        ("<description>&lt;img src='a.png'></description>", "relative-url /description"),
        ("<pubDate>Mon, 04 Jun 2024 08:30:00 GMT</pubDate>", "invalid-date /pubDate"),
        ("<enclosure url='https://example.org/a' length='1' type='mp3'/>", "invalid-media-type /enclosure/@type"),
        ("<itunes:duration>1:61</itunes:duration>", "invalid-value /itunes:duration"),
        ("<itunes:owner/>", "misplaced-element /itunes:owner"),
        ("<media:content><media:player url='https://example.org/'/></media:content>", ""),
        ("<media:group><media:content/></media:group>", "missing-recommended /media:group, missing-attribute /media:group/media:content"),
        ("<media:restriction relationship='deny' type='country'>no xx</media:restriction>", "invalid-value /media:restriction"),
        ("<podcast:transcript url='https://example.org/a'/>", "missing-attribute /podcast:transcript"),
        ("<psc:chapters><psc:chapter start='1:02.5' title='a'/></psc:chapters>", ""),
        ("<georss:point>91 0</georss:point>", "invalid-value /georss:point"),
        ("<georss:polygon>0 0 1 1 1 0 0 1</georss:polygon>", "invalid-value /georss:polygon"),
        ("<georss:where><gml:Point/></georss:where>", "missing-element /georss:where/gml:Point"),
    ]);
}

#[test]
#[rustfmt::skip]
fn atom_rules() {
    assert_cases(build_entry, None, "/feed/entry[1]", &[
        ("<content>a</content>", ""),
        ("<content type='xhtml'> <div xmlns='http://www.w3.org/1999/xhtml'>a<b>b</b></div> </content>", ""),
        ("<content type='image/svg+xml'><x:svg/></content>", ""),
        ("<summary>a</summary><link rel='http://www.iana.org/assignments/relation/alternate' href='a'/>", ""),
        ("<content>a</content><x:versions><entry><any/></entry></x:versions>", ""),
        ("<link href='a'/>", "missing-recommended"),
        ("<summary>a</summary><link rel='related' href='a'/>", "missing-element"),
        ("<content type='xhtml'><div>a</div></content>", "missing-element /content"),
        ("<content type='html'><b>a</b></content>", "unexpected-markup /content"),
        ("<content type='image/png'>AAAA</content>", "missing-element"),
        ("<summary>a</summary><content type='image/png'>?</content>", "invalid-value /content"),
        ("<summary>a</summary><content src='a' type='html'/>", "invalid-media-type /content/@type"),
        ("<content>a</content><link href='a'/><link href='b' rel='alternate'/>", "duplicate-value /link"),
        ("<content>a</content><link href='a' hreflang='en'/><link href='b' hreflang='de'/>", ""),
        ("<content>a</content><published> 2024-06-04T08:30:00Z</published>", "invalid-date /published"),
        ("<content xml:lang='en_US'>a</content>", "invalid-language /content/@xml:lang"),
        ("<content>a</content><link rel='replies' href='a' thr:count='x'/>", "invalid-number /link/@thr:count"),
        ("<content>a</content><other xmlns=''/>", "unrecognized-name /other"),
    ]);
    let entry = format!("<entry>{ENTRY_FIELDS}<content>a</content></entry>");
    let anonymous = entry.replace("<author><name>N</name></author>", "");
    assert_cases(build_atom_feed, None, "/feed", &[
        (&anonymous, "missing-element /entry[1]"),
        (&format!("<author><name>N</name></author>{anonymous}"), ""),
        (&entry.repeat(2), "duplicate-entry /entry[2]"),
        (&entry.replace("urn:example:1", "http://Example.org/"), "non-canonical-id /entry[1]/id"),
        (&format!("{entry}<icon>a</icon>"), "misplaced-element /icon"),
    ]);
    let document = entry.replace("<entry>", "<entry xmlns='http://www.w3.org/2005/Atom'>");
    assert_eq!(summarize(&document, None, ""), "");
}

#[test]
#[rustfmt::skip]
fn rss_1_rules() {
    let build_feed = |content: &str| format!(
        r#"<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
<channel rdf:about="https://example.org/feed"><title>T</title><link>https://example.org/</link><description>D</description>
<items><rdf:Seq><rdf:li rdf:resource="urn:example:1"/></rdf:Seq></items></channel>{content}</rdf:RDF>"#
    );
    let item = "<item rdf:about='urn:example:1'><title>T</title><link>https://example.org/1</link></item>";
    assert_cases(build_feed, None, "/rdf:RDF", &[
        (item, ""),
        (&item.repeat(2), "duplicate-id /item[2]"),
        ("<item><title>T</title></item>", "missing-attribute /item[1], missing-element /item[1]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn json_feed_rules() {
    assert_cases(build_json_feed, None, "", &[
        (r#""items": []"#, ""),
        (r#""items": [{"id": "1", "content_text": "", "_x": {"any": null}}], "expired": true"#, ""),
        (r#""_x": {"items": []}"#, "missing-element /"),
        (r#""items": 1"#, "invalid-type /items"),
        (r#""items": [],"#, "malformed-json /"),
        (r#""items": [], "next_url": "https://example.org/feed""#, "duplicate-value /next_url"),
        (r#""items": [], "authors": [{"name": "N"}, {}]"#, "missing-element /authors[2]"),
        (r#""items": [{"id": 1, "content_text": "a", "link": "a"}]"#, "invalid-type /items[1]/id, unknown-element /items[1]/link"),
        (r#""items": [{"id": "1", "content_text": "a"}, {"id": "\u0031"}]"#, "missing-element /items[2], duplicate-id /items[2]/id"),
        (r#""items": [{"id": "1", "content_text": "a", "date_published": "2024-06-04"}]"#, "invalid-date /items[1]/date_published"),
        (r#""items": [{"id": "1", "content_text": "a", "attachments": [{"url": "a.mp3", "mime_type": "audio/mpeg"}]}]"#, "invalid-url /items[1]/attachments[1]/url"),
    ]);
}

#[test]
#[rustfmt::skip]
fn syntax_errors_and_other_formats() {
    assert_cases(build_item, None, "/rss/channel/item[1]", &[
        ("<description>Q&A</description>", "malformed-text"),
        ("<description>a</descriptio>", "malformed-tag"),
        ("<category domain=a>b</category>", "malformed-attribute"),
        ("<y:z/>", "namespace"),
    ]);
    let feed = build_item("");
    assert_cases(str::to_owned, None, "", &[
        (&format!("<?xml version='1.0' encoding='utf-8' standalone='no'?>{feed}"), ""),
        (&format!("<?xml-stylesheet href='a.xsl'?>{feed}"), ""),
        (&format!("<?xml encoding='utf-8' version='1.0'?>{feed}"), "malformed-attribute /"),
        (&format!("<?xml version='2.0'?>{feed}"), "malformed-attribute /"),
        ("", "not-a-feed /"),
        ("<html><body/></html>", "not-a-feed /"),
        ("<channel><title>T</title></channel>", "not-a-feed /channel"),
        ("<feed xmlns='http://purl.org/atom/ns#'><tagline/></feed>", "unsupported-format /feed"),
        (&build_atom_feed("").replacen("2005/Atom", "other", 1), "namespace /feed"),
        (&feed[..feed.find("</guid>").unwrap()], "truncated /rss/channel"),
    ]);
    let mut bytes = build_channel("<copyright>?</copyright>").into_bytes();
    let index = bytes.iter().rposition(|byte| *byte == b'?').unwrap();
    bytes[index] = 0xA9;
    assert_eq!(check(bytes).unwrap()[0].rule, Rule::Encoding);
}

#[test]
#[rustfmt::skip]
fn podcast_profile() {
    let show = "<language>en</language><itunes:category text='History'/><itunes:explicit>false</itunes:explicit>\
        <itunes:image href='https://example.org/a.png'/><itunes:author>N</itunes:author><podcast:locked>no</podcast:locked>\
        <podcast:guid>00000000-0000-5000-8000-000000000000</podcast:guid>";
    let enclosure = "<enclosure url='https://example.org/1.mp3' length='1' type='audio/mpeg'/>";
    let episode = format!("<item><title>T</title><description>D</description><guid isPermaLink='false'>1</guid>\
        <pubDate>04 Jun 2024 08:30 GMT</pubDate><itunes:duration>60</itunes:duration>{enclosure}</item>");
    let valid = format!("{show}{episode}");
    assert_cases(build_channel, Some(Profile::Podcast), "/rss/channel", &[
        (&valid, ""),
        (show, "podcast-required"),
        (&valid.replace("<language>en</language>", ""), "podcast-required"),
        (&valid.replace(enclosure, ""), "podcast-required /item[1]"),
        (&valid.replace("a.png", "a.webp"), "invalid-value /itunes:image/@href"),
        (&format!("<itunes:type>serial</itunes:type>{valid}"), "podcast-required /item[1]"),
        (&format!("{valid}{}", episode.replace(">1<", ">2<")), "duplicate-id /item[2]/enclosure"),
    ]);
    for other_format in [build_atom_feed(""), build_json_feed(r#""items": []"#)] {
        assert_eq!(summarize(&other_format, Some(Profile::Podcast), ""), "podcast-required /");
    }
}

#[test]
#[rustfmt::skip]
fn merchant_profile() {
    let product = "<item><g:id>1</g:id><g:title>T</g:title><g:description>D</g:description><g:link>https://example.org/1</g:link>\
        <g:image_link>https://example.org/1.png</g:image_link><g:availability>in_stock</g:availability><g:price>15.00 USD</g:price>\
        <g:brand>B</g:brand><g:gtin>4006381333931</g:gtin></item>";
    assert_cases(build_channel, Some(Profile::Merchant), "/rss/channel/item", &[
        (product, ""),
        (&product.replace("g:title", "title").replace("g:link", "link"), ""),
        (&product.replace(">D<", "> <"), "merchant-required [1]/g:description"),
        (&product.repeat(2), "duplicate-id [2]/g:id"),
        (&product.replace("<g:price>15.00 USD</g:price>", ""), "merchant-required [1]"),
        (&product.replace("15.00 USD", "$15"), "invalid-price [1]/g:price"),
        (&product.replace("15.00 USD", "15,00 EUR"), "invalid-price [1]/g:price"),
        (&product.replace("USD", "ABC"), "invalid-price [1]/g:price"),
        (&product.replace("in_stock", "yes"), "invalid-value [1]/g:availability"),
        (&product.replace("in_stock", "preorder"), "merchant-required [1]"),
        (&product.replace("3931", "3932"), "invalid-value [1]/g:gtin"),
    ]);
}

#[test]
fn findings_have_the_lines_of_their_elements() {
    let xml = "<?xml version='1.0'?>\n<rss version='2.0'>\n<channel>\n<item>\n<link>a</link>\n<title>&</title>\n<pubDate>b</pubDate>\n</item></channel></rss>";
    let json = "{\"title\": 1,\n\"items\": [\n{\"id\": \"1\",\n\"tags\": [\"a\",\n2]}]}";
    for line_end in ["\n", "\r\n", "\r"] {
        let collect_error_lines = |feed: &str| -> Vec<u64> {
            let findings = check(feed.replace('\n', line_end)).unwrap();
            let errors = findings.into_iter().filter(Finding::is_error);
            errors.map(|finding| finding.line).collect()
        };
        assert_eq!(collect_error_lines(xml), [5, 6, 7, 3, 3, 3]);
        assert_eq!(collect_error_lines(json), [1, 3, 5, 1]);
    }
}

#[test]
fn messages_quote_the_value_without_control_characters() {
    let value = format!("\u{9b}2J\n{}", "a".repeat(10_000));
    let findings = check(build_item(&format!("<pubDate>{value}</pubDate>"))).unwrap();
    let message = &findings[0].message;
    assert!(message.contains("2J") && message.len() < 300, "{message}");
    assert!(!message.contains(char::is_control));
}

struct ChunkedReader<'a> {
    bytes: &'a [u8],
    chunk_bytes: usize,
}

impl Read for ChunkedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.chunk_bytes.min(buffer.len());
        self.bytes.read(&mut buffer[..length])
    }
}

#[test]
fn chunk_size_changes_no_finding() {
    let generated = [Shape::Podcast, Shape::Product, Shape::Atom, Shape::Json]
        .map(|shape| generate::feed(shape, ENGLISH, 40_000).into_bytes());
    let malformed = common::cases("faults").into_iter().map(|(_, bytes)| bytes);
    for bytes in malformed.chain(generated) {
        let expected = check(&bytes).ok();
        for chunk_bytes in [1, 61, usize::MAX] {
            let reader = ChunkedReader {
                bytes: &bytes,
                chunk_bytes,
            };
            let findings: Result<Vec<_>, _> = Validator::new(reader).collect();
            assert_eq!(findings.ok(), expected);
        }
    }
}

#[test]
fn every_syntax_repair_is_an_error() {
    use feedpull::WarningKind::{Date, Value};
    for (case, bytes) in common::cases("faults") {
        let Ok(feed) = feedpull::parse(&bytes) else {
            continue;
        };
        let findings = check(&bytes).unwrap();
        for warning in feed.warnings {
            let is_reported =
                |finding: &Finding| finding.is_error() && finding.line == warning.line;
            let is_syntax = !matches!(warning.kind, Date | Value);
            assert!(
                !is_syntax || findings.iter().any(is_reported),
                "{}: {warning}",
                case["file"]
            );
        }
    }
}

#[test]
fn a_limit_ends_the_iterator_after_the_earlier_findings() {
    let feed = build_channel(&format!(
        "<ttl>a</ttl><item><title>{}</title></item>",
        "a".repeat(10_000)
    ));
    let options = Options::new().max_record_bytes(4096).strict(true);
    let mut validator = Validator::with_options(feed.as_bytes(), options, None);
    assert_eq!(validator.next().unwrap().unwrap().rule, Rule::InvalidNumber);
    let error = validator.next().unwrap().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::RecordLimit);
    assert!(validator.next().is_none());
}

#[test]
fn one_item_lists_a_limited_number_of_findings() {
    let content = "<category/>".repeat(10_500) + "<link>a</link>";
    let findings = check(build_item(&content)).unwrap();
    assert_eq!(findings.len(), 10_002);
    assert_eq!(findings[10_000].rule, Rule::InvalidUrl);
    assert_eq!(findings[10_001].rule, Rule::TooManyFindings);
}

#[test]
fn memory_grows_only_by_the_id_hashes() {
    let measure_peak_bytes = |item_count: u64| {
        let items: String = (0..item_count)
            .map(|id| format!("<item><guid isPermaLink='false'>{id}</guid></item>"))
            .collect();
        let feed = build_channel(&items);
        let allocations = allocation_counter::measure(|| {
            assert_eq!(Validator::new(feed.as_bytes()).count() as u64, item_count);
        });
        allocations.bytes_max
    };
    // 57,345 ids are one more than a table of 65,536 slots holds, which is the worst case.
    let growth_bytes = measure_peak_bytes(57_345) - measure_peak_bytes(2_000);
    assert!(growth_bytes <= 31 * 57_345, "{growth_bytes}");
}

#[test]
fn the_manual_lists_every_rule_with_its_severity() {
    let manual = include_str!("../../docs/validation.md");
    for rule in Rule::ALL {
        let row = format!("| `{rule}` | {} |", rule.severity());
        assert!(manual.contains(&row), "{row}");
    }
}

#[cfg(feature = "cli")]
mod program {
    use super::common::program::{lines, run};
    use super::{build_channel, build_item};

    #[test]
    fn the_exit_status_is_1_only_for_errors() {
        let get_status =
            |arguments: &[&str], content| run(arguments, build_item(content).as_bytes()).0;
        assert_eq!(run(&["validate", "-"], build_item("").as_bytes()).1, "");
        assert_eq!(get_status(&["validate", "-"], "<category/>"), 0);
        assert_eq!(get_status(&["validate", "--strict", "-"], "<category/>"), 1);
        assert_eq!(get_status(&["validate", "-"], "<link>a</link>"), 1);
        assert_eq!(
            get_status(&["validate", "--profile", "merchant", "-"], ""),
            1
        );
        assert_eq!(get_status(&["validate", "missing.xml", "-"], ""), 1);
    }

    #[test]
    fn text_counts_repeated_findings_and_json_lines_has_all() {
        let feed = build_channel(&"<item><title>T</title><guid>a</guid></item>\n".repeat(500));
        let (_, text, _) = run(&["validate", "-"], feed.as_bytes());
        assert!(text.starts_with("-:3: error[invalid-url]: "), "{text}");
        assert_eq!(text.lines().count(), 9);
        assert!(text.contains("error[invalid-url]: 497 ") && !text.contains('\u{1b}'));
        let (_, json, _) = run(&["validate", "--format", "jsonl", "-"], feed.as_bytes());
        let rows = lines(&json);
        assert_eq!(rows.len(), 999);
        assert_eq!(rows[998]["severity"], "error");
        assert_eq!(rows[998]["rule"], "duplicate-id");
        assert_eq!(rows[998]["line"], 502);
        assert_eq!(rows[998]["path"], "/rss/channel/item[500]/guid");
        assert_eq!(rows[998]["file"], "-");
    }
}
