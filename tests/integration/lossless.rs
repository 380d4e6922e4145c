//! A feed that is converted to its own format still says all that it said, by a strict parser's reading.

#![cfg(feature = "write")]

use crate::common;

use std::collections::BTreeMap;

use fastrand::Rng;
use feedpull::write::{Target, Writer, to_string};
use feedpull::{Event, Format, Options, Reader};

type Facts = BTreeMap<(String, String), usize>;

/// Counts each attribute and each run of text under the path that leads to it.
fn gather(node: roxmltree::Node<'_, '_>, path: &str, facts: &mut Facts) {
    let name = |namespace: Option<&str>, local| format!("{{{}}}{local}", namespace.unwrap_or(""));
    let mut path = format!(
        "{path}/{}",
        name(node.tag_name().namespace(), node.tag_name().name())
    );
    if ["item", "entry"].contains(&node.tag_name().name()) {
        path += &node
            .prev_siblings()
            .filter(|other| other.tag_name() == node.tag_name())
            .count()
            .to_string();
    }
    let attributes = node.attributes().map(|own| {
        (
            format!("{path}@{}", name(own.namespace(), own.name())),
            own.value(),
        )
    });
    let texts = node
        .children()
        .filter(|child| child.is_text())
        .map(|text| (path.clone(), text.text().unwrap()));
    for (place, value) in attributes
        .chain(texts)
        .filter(|(_, value)| !value.trim().is_empty())
    {
        *facts.entry((place, value.trim().to_owned())).or_default() += 1;
    }
    node.children()
        .filter(|child| child.is_element())
        .for_each(|child| gather(child, &path, facts));
}

/// The facts of `input` that its conversion lacks.
fn lost(input: &str) -> (Vec<(String, String)>, String) {
    let feed = feedpull::parse(input).unwrap();
    let output = to_string(
        &feed,
        if feed.channel.format != Format::Atom10 {
            Target::Rss
        } else {
            Target::Atom
        },
    );
    let [before, after] = [input, &output].map(|text| {
        let mut facts = Facts::new();
        gather(
            roxmltree::Document::parse(text)
                .unwrap_or_else(|error| panic!("{error} in {text}"))
                .root_element(),
            "",
            &mut facts,
        );
        facts
    });
    let lost = before
        .into_iter()
        .filter(|(fact, count)| after.get(fact).is_none_or(|kept| kept < count));
    (lost.map(|(fact, _)| fact).collect(), output)
}

/// Templates in which `@` may become foreign attributes, `#` foreign children and `$` a word.
const RSS: [&[&str]; 3] = [
    &[
        "<rss version='2.0' {ns}@><channel@>",
        "<item@>",
        "</item>",
        "</channel>#</rss>",
    ],
    &[
        "<title@>$#</title>",
        "<link@>https://example.org/$#</link>",
        "<description@>$</description>",
        "<language@>en#</language>",
        "<ttl@>$#</ttl>",
        "<generator@>$#</generator>",
        "<category domain='$'@>$#</category>",
        "<image@><url@>https://example.org/$#</url><title@>$</title><link>https://example.org/</link>#</image>",
        "<cloud domain='$' port='80' path='/$' registerProcedure='$' protocol='soap'@>#</cloud>",
        "<textInput@><title@>$</title><name>$#</name>#</textInput>",
        "<skipDays@><day@>Monday</day>#</skipDays>",
        "<webMaster@>desk@example.org#</webMaster>",
        "<lastBuildDate@>Tue, 04 Jun 2024 08:30:00 +0200#</lastBuildDate>",
    ],
    &[
        "<title@>$#</title>",
        "<link@>https://example.org/$#</link>",
        "<description@>$</description>",
        "<guid isPermaLink='false'@>$#</guid>",
        "<category@>$#</category>",
        "<author@>$@example.org#</author>",
        "<comments@>#</comments>",
        "<pubDate@>$#</pubDate>",
        "<enclosure url='https://example.org/$' length='1' type='audio/$'@>#</enclosure>",
        "<source url='https://example.org/$'@>$#</source>",
    ],
];

const ATOM: [&[&str]; 3] = [
    &[
        "<feed xmlns='http://www.w3.org/2005/Atom' {ns}@>",
        "<entry@>",
        "</entry>",
        "</feed>",
    ],
    &[
        "<title@>$</title>",
        "<id@>urn:$#</id>",
        "<subtitle@>$</subtitle>",
        "<link rel='$' href='https://example.org/$'@>#</link>",
        "<generator version='$'@>$#</generator>",
        "<logo@>https://example.org/$#</logo>",
        "<author@><name@>$#</name>#</author>",
        "<updated@>2024-06-04T08:30:00Z#</updated>",
    ],
    &[
        "<title@>$</title>",
        "<id@>urn:$#</id>",
        "<summary@>$</summary>",
        "<content type='application/xml'@>#</content>",
        "<content type='video/$' src='https://example.org/$'@/>",
        "<link href='https://example.org/$'@>#</link>",
        "<link rel='enclosure' href='https://example.org/$'@>#</link>",
        "<category term='$' scheme='$'@>#</category>",
        "<contributor@>#<name>$</name><uri@>https://example.org/$</uri></contributor>",
        "<rights@>$</rights>",
        "<source@><title@>$</title>#</source>",
    ],
];

fn fill(template: &str, random: &mut Rng) -> String {
    const ATTRIBUTES: &[&str] = &[
        "",
        "",
        " own='$'",
        " a:x='$ &amp; $' b:x='$'",
        " c:x='$' xmlns:c='urn:$'",
    ];
    const CHILDREN: &[&str] = &[
        "",
        "",
        "",
        "<a:one@>$</a:one>",
        "\n<b:one@/>\n<b:title@>$#$</b:title>\n",
        "<own xmlns='urn:$'><link>$</link></own>",
    ];
    let mut chars = template.chars().peekable();
    std::iter::from_fn(|| {
        Some(match chars.next()? {
            '$' => format!("w{}", random.u16(..)),
            '@' if chars.peek() != Some(&'e') => fill(random.choice(ATTRIBUTES).unwrap(), random),
            '#' => fill(random.choice(CHILDREN).unwrap(), random),
            other => other.to_string(),
        })
    })
    .collect()
}

fn generated(random: &mut Rng) -> String {
    let [frame, channel, item] = if random.bool() { RSS } else { ATOM };
    let mut some = |fields: &[&str]| {
        (0..random.usize(..8))
            .map(|_| format!("{}#", random.choice(fields).unwrap()))
            .collect::<String>()
    };
    let items: String = (0..2)
        .map(|_| [frame[1], &some(item), frame[2], "#"].concat())
        .collect();
    let template = [frame[0], &some(channel), &items, frame[3]].concat();
    fill(
        &template.replace("{ns}", "xmlns:a='urn:a' xmlns:b='urn:b'"),
        random,
    )
}

#[test]
fn foreign_attributes_and_children_survive_wherever_they_are() {
    for seed in 0..2000 {
        let input = generated(&mut Rng::with_seed(seed));
        let (lost, output) = lost(&input);
        assert!(lost.is_empty(), "{lost:?}\n{input}\n{output}");
    }
}

#[test]
fn exports_keep_all_but_the_spelling_of_dates_and_defaults() {
    for (case, bytes) in common::cases("exports") {
        let (mut lost, output) = lost(std::str::from_utf8(&bytes).unwrap());
        lost.retain(|(_, value)| {
            feedpull::parse_date(value).is_none()
                && !["text", "true", "alternate", "0.92"].contains(&&**value)
        });
        assert!(lost.is_empty(), "{}: {lost:?}\n{output}", case["file"]);
    }
}

#[test]
fn the_layout_between_a_titles_children_parts_its_words() {
    let input = common::rss("<item><title lang='en'><b>Spring</b>\n<i>tides</i></title></item>");
    let (lost, output) = lost(&input);
    assert_eq!(
        (common::titles(&feedpull::parse(output).unwrap()), lost),
        (vec!["Spring tides"], vec![])
    );
}

#[test]
fn a_channels_terms_stream_through_the_writer() {
    let terms: String = (0..30_000)
        .map(|number| format!("<term><slug>tag-{number}</slug></term>"))
        .collect();
    let input = common::rss(&format!(
        "<link>https://example.org/</link><description>D</description>{terms}<item/><last/>"
    ));
    let (mut writer, mut batches, mut output) = (None, 0, Vec::new());
    for event in Reader::with_options(input.as_bytes(), Options::new().stream_channel(true)) {
        match (event.unwrap(), &mut writer) {
            (Event::Channel(channel), _) => {
                writer = Some(Writer::new(Vec::new(), Target::Rss, &channel).unwrap())
            }
            (Event::Extensions(more), Some(writer)) => {
                batches += writer.extensions(&more).map(|()| 1).unwrap()
            }
            (Event::End(channel), _) => {
                output = writer.take().unwrap().finish_with(&channel).unwrap()
            }
            _ => {}
        }
    }
    let [before, after] =
        [input.as_bytes(), &output].map(|bytes| feedpull::parse(bytes).unwrap().channel.extensions);
    assert!(batches > 3 && before.iter().count() == 30_001 && before == after);
}

#[test]
fn escaped_tags_in_xhtml_content_stay_escaped() {
    let text = "&lt;b&gt;High water&lt;/b&gt; ".repeat(8);
    let input = format!(
        "<feed xmlns='http://www.w3.org/2005/Atom'><entry><content type='xhtml'>{text}</content></entry></feed>"
    );
    let again = feedpull::parse(lost(&input).1).unwrap();
    assert_eq!(again.items[0].content.as_deref(), Some(text.trim()));
}
