//! Converting between formats, and where `convert` and `render` put channel data.

#![cfg(feature = "write")]

use crate::common;

use feedpull::write::{Target, Writer, to_string};
use feedpull::{Channel, Event, Options, Reader, parse};

fn convert(input: &str, target: Target) -> String {
    to_string(&parse(input).unwrap(), target)
}

fn build_atom(body: &str) -> String {
    format!(
        "<feed xmlns='http://www.w3.org/2005/Atom' xmlns:x='urn:x'><title>Notes</title>{body}</feed>"
    )
}

/// Returns the text, or with `@name` last the attribute, of each element at `path` below the root, by an independent parser.
fn select(xml: &str, path: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let (path, attribute) = path.split_once('@').unwrap_or((path, ""));
    let mut nodes = vec![document.root_element()];
    for step in path.split('/') {
        let name = match step.split_once(':') {
            Some((prefix, name)) => (
                nodes
                    .iter()
                    .flat_map(|node| node.descendants())
                    .find_map(|node| node.lookup_namespace_uri(Some(prefix))),
                name,
            ),
            None => (document.root_element().tag_name().namespace(), step),
        };
        let children = nodes.iter().flat_map(|node| node.children());
        nodes = children
            .filter(|child| (child.tag_name().namespace(), child.tag_name().name()) == name)
            .collect();
    }
    let get_value = |node: &roxmltree::Node<'_, '_>| {
        let value = if attribute.is_empty() {
            node.text()
        } else {
            node.attribute(attribute)
        };
        value.unwrap_or("").to_owned()
    };
    nodes.iter().map(get_value).collect()
}

#[test]
fn a_channel_extension_with_an_items_name_is_written_as_no_item() {
    let mut feed = parse(common::rss("")).unwrap();
    let extensions = &mut feed.channel.extensions;
    extensions.push(feedpull::ns::ATOM, "atom:entry", &[], "Text");
    extensions.push("http://purl.org/rss/1.0/", "rss:item", &[], "Text");
    for target in [Target::Rss, Target::Atom] {
        let output = feedpull::write::to_string(&feed, target);
        assert_eq!(parse(&output).unwrap().items, [], "{output}");
    }
}

#[test]
fn old_dialects_get_the_targets_own_elements() {
    let rdf = "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xmlns='http://purl.org/rss/1.0/' \
        xmlns:tb='http://madskills.com/public/xml/rss/module/trackback/'><channel><title xml:lang='en'>Notes</title></channel>\
        <item rdf:about='urn:example:1' xml:lang='en'><title xml:lang='en'>Tides</title><tb:ping rdf:resource='https://example.org/ping'/></item></rdf:RDF>";
    let output = convert(rdf, Target::Rss);
    assert_eq!(select(&output, "channel/title"), ["Notes"]);
    assert_eq!(select(&output, "channel/item/title"), ["Tides"]);
    assert_eq!(
        select(&output, "channel/item/tb:ping"),
        ["https://example.org/ping"]
    );
    assert!(
        output.contains("<title xml:lang=\"en\">") && !output.contains("rdf:about"),
        "{output}"
    );

    let atom = "<feed version='0.3' xmlns='http://purl.org/atom/ns#'><title mode='escaped' type='text/html'>Notes</title>\
        <info>About</info><entry><summary type='text/plain'>High</summary><created>2004-01-01T00:00:00Z</created></entry></feed>";
    let output = convert(atom, Target::Atom);
    assert_eq!(select(&output, "title"), ["Notes"]);
    assert_eq!(select(&output, "entry/summary@type"), [""]);
    assert!(
        !output.contains("purl.org/atom/ns") && output.contains("About"),
        "{output}"
    );
}

#[test]
fn rss_from_another_format_has_a_description_and_a_date() {
    let entry = "<entry><updated>2024-01-01T00:00:00Z</updated><content type='html'>&lt;p>High&lt;/p></content></entry>";
    let output = convert(&build_atom(entry), Target::Rss);
    assert_eq!(select(&output, "channel/item/description"), ["<p>High</p>"]);
    assert_eq!(
        select(&output, "channel/item/pubDate"),
        ["Mon, 01 Jan 2024 00:00:00 +0000"]
    );
}

#[test]
fn atom_has_one_alternate_link_for_each_type() {
    let item = "<item><link>https://example.org/1</link><atom:link href='https://example.org/amp/1'/></item>";
    let output = convert(&common::rss(item), Target::Atom);
    assert_eq!(
        select(&output, "entry/link@href"),
        ["https://example.org/1", "https://example.org/amp/1"]
    );
    assert_eq!(select(&output, "entry/link@rel"), ["", "related"]);
}

#[test]
fn urls_are_valid_uris() {
    for (url, expected) in [
        (
            "https://example.org/?a[]=1&amp;b=100%",
            "https://example.org/?a%5B%5D=1&b=100%25",
        ),
        (
            "https://[::1]:80/a%20b c#d#e",
            "https://[::1]:80/a%20b%20c#d%23e",
        ),
        ("https://example.org/é", "https://example.org/%C3%A9"),
    ] {
        let output = convert(
            &common::rss(&format!("<item><link>{url}</link></item>")),
            Target::Rss,
        );
        assert_eq!(select(&output, "channel/item/link"), [expected]);
    }
}

#[test]
fn an_atom_id_changes_only_if_the_guid_is_no_valid_iri() {
    for (guid, expected) in [
        (
            "https://Example.org/é?p=%41#a",
            "https://Example.org/é?p=%41#a",
        ),
        ("tag:example.org,2024:7", "tag:example.org,2024:7"),
        ("7 a", "urn:feedpull:id:7%20a"),
        (
            "https://example.org/a b",
            "urn:feedpull:id:https://example.org/a%20b",
        ),
        (
            "https://example.org/?a[]=1",
            "https://example.org/?a%5B%5D=1",
        ),
    ] {
        let output = convert(
            &common::rss(&format!("<item><guid>{guid}</guid></item>")),
            Target::Atom,
        );
        assert_eq!(select(&output, "entry/id"), [expected]);
    }
}

#[test]
fn plain_text_keeps_its_paragraphs() {
    let input = r#"{"version":"https://jsonfeed.org/version/1.1","items":[{"id":"1","content_text":"a < b\nc\n\n\nd"}]}"#;
    let output = convert(input, Target::Rss);
    assert_eq!(
        select(&output, "channel/item/description"),
        ["<p>a &lt; b<br>\nc</p>\n<p>d</p>"]
    );
}

#[test]
fn a_body_keeps_its_base_url() {
    let html = "<img src=a.png srcset='b.png 2x,/c.png 3x'><a href=\"../e?f&amp;g\">h</a><a href='#i'>src=j</a>";
    let input = build_atom(&format!(
        "<entry xml:base='https://example.org/d/'><content type='html'><![CDATA[{html}]]></content></entry>"
    ));
    let expected = "<img src=\"https://example.org/d/a.png\" srcset='https://example.org/d/b.png 2x,https://example.org/c.png 3x'>\
        <a href=\"https://example.org/e?f&amp;g\">h</a><a href='#i'>src=j</a>";
    assert_eq!(
        parse(convert(&input, Target::Json)).unwrap().items[0]
            .content
            .as_deref(),
        Some(expected)
    );
    assert_eq!(
        parse(convert(&input, Target::Rss)).unwrap().items[0]
            .base
            .as_deref(),
        Some("https://example.org/d/")
    );
}

#[test]
fn an_rss_channels_description_is_plain_text_unless_it_holds_html() {
    for (description, expected) in [
        ("Use the &lt;b> tag", "Use the <b> tag"),
        ("Use &lt;b>bold&lt;/b>", "Use bold"),
        ("A &amp;amp; B", "A & B"),
    ] {
        let input = common::rss(&format!("<description>{description}</description>"));
        assert_eq!(
            parse(convert(&input, Target::Json))
                .unwrap()
                .channel
                .description
                .as_deref(),
            Some(expected)
        );
    }
    for (subtitle, expected) in [
        ("Hulls &lt; 12 m &amp; more", "Hulls < 12 m & more"),
        ("&lt;b>a&lt;/b>", "&lt;b&gt;a&lt;/b&gt;"),
    ] {
        let output = convert(
            &build_atom(&format!("<subtitle>{subtitle}</subtitle>")),
            Target::Rss,
        );
        assert_eq!(select(&output, "channel/description"), [expected]);
    }
}

#[test]
fn a_title_that_follows_more_than_the_buffer_holds_is_written_once() {
    let feed = common::sample("blog.xml");
    for (target, path) in [(Target::Rss, "channel/title"), (Target::Atom, "title")] {
        let mut writer = Writer::new(Vec::new(), target, &Channel::default()).unwrap();
        (0..4000).for_each(|_| writer.item(&feed.items[0]).unwrap());
        assert!(!writer.get_mut().is_empty());
        let output = String::from_utf8(writer.finish_with(&feed.channel).unwrap()).unwrap();
        assert_eq!(select(&output, path), [feed.channel.title.clone().unwrap()]);
    }
}

fn build_feed_with_tombstones() -> String {
    let entries: String = (0..20_000).map(|index| format!("<entry><id>urn:example:{index}</id></entry><x:deleted ref='urn:gone:{index}' when='2024-01-01T00:00:00Z'/>")).collect();
    build_atom(&format!(
        "<x:total>7</x:total>{entries}<category term='late' x:a='1'/>"
    ))
}

fn assert_tombstones_are_written_once(output: &str) {
    assert_eq!(select(output, "x:total"), ["7"]);
    assert_eq!(select(output, "x:deleted").len(), 20_000);
    assert_eq!(
        output
            .matches("<category term=\"late\" x:a=\"1\"/>")
            .count(),
        1
    );
}

#[test]
fn streamed_extensions_are_written_once_in_a_single_pass() {
    let input = build_feed_with_tombstones();
    let mut events = Reader::with_options(input.as_bytes(), Options::new().stream_channel(true))
        .map(Result::unwrap);
    let Some(Event::Channel(channel)) = events.next() else {
        panic!("the first event is not the channel")
    };
    let mut writer = Writer::new(Vec::new(), Target::Atom, &channel).unwrap();
    let output = loop {
        match events.next().unwrap() {
            Event::Item(item) => writer.item(&item).unwrap(),
            Event::Extensions(batch) => writer.extensions(&batch).unwrap(),
            Event::End(channel) => break writer.finish_with(&channel).unwrap(),
            _ => {}
        }
    };
    assert_tombstones_are_written_once(str::from_utf8(&output).unwrap());
}

#[cfg(feature = "cli")]
mod program {
    use std::io::Write;
    use std::time::Duration;

    use super::common::program::{run, start};
    use super::*;

    const RSS_FIELDS: &str = "<link>https://example.org/</link><description>Notes</description>";

    /// Runs the program on a file and on a pipe, which must give the same bytes.
    fn run_on_file_and_pipe(arguments: &[&str], input: &str) -> String {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(input.as_bytes()).unwrap();
        let from_file = run(&[arguments, &[file.path().to_str().unwrap()]].concat(), b"");
        let from_pipe = run(&[arguments, &["-"]].concat(), input.as_bytes());
        assert!(
            from_file.0 == 0 && from_file.1 == from_pipe.1,
            "{}",
            from_file.2
        );
        from_file.1
    }

    #[test]
    fn a_json_title_that_follows_the_items_precedes_them() {
        let items = vec![format!(r#"{{"content_text":"{}","id":"1"}}"#, "rope ".repeat(50)); 6000]
            .join(",");
        let input = format!(
            r#"{{"items":[{items}],"title":"Notes","version":"https://jsonfeed.org/version/1.1"}}"#
        );
        let output = run_on_file_and_pipe(&["convert", "--to", "atom"], &input);
        assert_eq!(select(&output, "title"), ["Notes"]);
        assert!(output.find("Notes") < output.find("<entry"));
        assert!(run_on_file_and_pipe(&["render"], &input).contains("<title>Notes</title>"));
    }

    #[test]
    fn an_input_that_threads_share_gives_the_librarys_output() {
        let build_item = |index: usize| {
            let year = 2000 + usize::from(index == 7000);
            let body = "rope ".repeat(60);
            format!(
                "<item><title>{index} & more</title><link>https://host{index}.example/</link>\
                 <pubDate>4 Jun {year} 10:00 GMT</pubDate><description>{body}</description></item>"
            )
        };
        let input = common::rss(&(0..9000).map(build_item).collect::<String>());
        let mut feed = parse(&input).unwrap();
        let output = run_on_file_and_pipe(&["convert", "--to", "atom"], &input);
        assert!(output == feedpull::write::to_string(&feed, Target::Atom));
        feed.items.truncate(5000);
        let output = run_on_file_and_pipe(&["convert", "--to", "atom", "--limit", "5000"], &input);
        assert!(output == feedpull::write::to_string(&feed, Target::Atom));
    }

    #[test]
    fn a_late_core_element_replaces_a_fallback() {
        let input = common::rss(&format!(
            "{RSS_FIELDS}<dc:language xmlns:dc='http://purl.org/dc/elements/1.1/'>en</dc:language><item/><language>de</language>"
        ));
        let output = run_on_file_and_pipe(&["convert", "--to", "rss"], &input);
        assert_eq!(select(&output, "channel/language"), ["de"]);
    }

    #[test]
    fn a_wrappers_title_is_no_channel_title() {
        let input = common::rss(&format!(
            "{RSS_FIELDS}<section><title>Section</title><item><guid>1</guid></item></section>"
        ));
        let output = run_on_file_and_pipe(&["convert", "--to", "rss"], &input);
        assert_eq!(select(&output, "channel/title"), ["Notes"]);
    }

    #[test]
    fn streamed_extensions_and_late_metadata_precede_the_entries() {
        let output =
            run_on_file_and_pipe(&["convert", "--to", "atom"], &build_feed_with_tombstones());
        assert_tombstones_are_written_once(&output);
        assert!(output.rfind("<x:deleted").max(output.find("<category")) < output.find("<entry"));
    }

    #[test]
    fn a_pause_in_the_input_does_not_change_the_output() {
        let parts = [
            "<rss><channel><title>Notes</title><item><guid>1</guid></item><item>",
            "<pubDate>4 Jun 2024 10:00 GMT</pubDate></item></channel></rss>",
        ];
        let arguments = ["convert", "--to", "atom", "-"];
        let mut child = start(&arguments);
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(parts[0].as_bytes())
            .unwrap();
        std::thread::sleep(Duration::from_millis(1500));
        child
            .stdin
            .take()
            .unwrap()
            .write_all(parts[1].as_bytes())
            .unwrap();
        let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(output, run(&arguments, parts.concat().as_bytes()).1);
        assert_eq!(select(&output, "updated"), ["2024-06-04T10:00:00Z"]);
    }

    #[test]
    fn a_document_is_closed_after_an_error_or_data_loss() {
        let too_deep = format!(
            "<item>{}",
            "<a>".repeat(2000) + &"</a>".repeat(2000) + "</item>"
        );
        for (tail, expected_status) in [(&*too_deep, 1), ("<item><title>Cut", 3)] {
            let input = format!("<rss><channel><item><title>Tides</title></item>{tail}");
            let (status, output, errors) = run(&["convert", "--to", "rss", "-"], input.as_bytes());
            assert_eq!(
                (status, &*select(&output, "channel/item/title")[0]),
                (expected_status, "Tides"),
                "{errors}"
            );
        }
    }

    #[test]
    fn a_stylesheet_is_added_to_xml_only() {
        let convert_to = |format| {
            run(
                &[
                    "convert",
                    "--to",
                    format,
                    "--stylesheet",
                    "a.css?b&c",
                    "feeds/blog.xml",
                ],
                b"",
            )
        };
        assert!(
            convert_to("atom")
                .1
                .contains("\n<?xml-stylesheet href=\"a.css?b&amp;c\" type=\"text/css\"?>\n")
        );
        assert_eq!(convert_to("json").0, 2);
    }
}
