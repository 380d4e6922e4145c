//! Offsets, resuming, ranges and threads.

use crate::common;

use std::io::{Cursor, Read, Seek, SeekFrom};

use common::{pick, splitting};
use fastrand::Rng;
use feedpull::{ErrorKind, Options, Reader};

/// Items that quote items, damaged ones, and things between them.
fn xml_feed(random: &mut Rng, declared: &str) -> String {
    let quoted = "<item><title>quoted</title><guid>q</guid></item>\n".repeat(random.usize(1..4));
    let mut feed = format!(
        "<?xml version='1.0'{declared}?>\n<!DOCTYPE rss [<!ENTITY shop 'Café'>]>\n\
         <rss xmlns:g='urn:g' xml:base='https://shop.example/a/'><channel><title>Shop</title>\n"
    );
    for number in 0..random.usize(..60) {
        let fields = format!(
            "<guid>{number}</guid><title>&shop; ô {number}</title><link>{number}.html</link><g:price>1</g:price>"
        );
        feed += &match random.u8(..24) {
            0 => format!("<item>{fields}<description><![CDATA[{quoted}]]></description></item>"),
            1 => format!("<!-- {quoted} -->"),
            2 => format!("<?note {quoted}?>"),
            3 => format!("<item>{fields}<!-- </item>{quoted} --></item>"),
            4 => format!("<item>{fields}"),
            5 => format!("{fields}</item>"),
            6 => format!("<item>{fields}<description>a & b < c</item>"),
            7 => format!("<item>{fields}<description><![CDATA[never closed</description></item>"),
            8 => format!("<g:note><![CDATA[{quoted}]]></g:note>"),
            9 => format!("<item g:n='{number}'>{fields}</item>"),
            10 => pick(
                random,
                &[
                    "<item/>",
                    "stray text",
                    "</item>",
                    "<ttl>5</ttl>",
                    "]]>",
                    "-->",
                    "\0",
                ],
            )
            .to_owned(),
            _ => format!("<item>{fields}</item>"),
        };
        feed += pick(random, &["", "\n", "\r\n  "]);
    }
    feed + pick(
        random,
        &[
            "</channel></rss>",
            "</channel></rss>\n",
            "",
            "<item><title>cut",
        ],
    )
}

fn json_feed(random: &mut Rng) -> String {
    let item = |number| match random.u8(..12) {
        0 => format!(r#"{{"id":"{number}","content_text":"}},{{\"id\":\"quoted\"}}"}}"#),
        1 => format!(r#"{{"id":"{number}","_more":[{{"id":"a"}},{{"id":"b"}}]}}"#),
        2 => format!(r#"{{"id":"{number}","title":"a "b" c"}}"#),
        3 => format!(r#"{{"title":"é","id":"{number}",}}"#),
        _ => format!("{{\"id\":\"{number}\",\n\"title\":\"港\"}}"),
    };
    let items: Vec<_> = (0..50).map(item).collect();
    format!(
        r#"{{"version":"https://jsonfeed.org/version/1.1","items":[{}],"title":"Late"}}"#,
        items.join(", ")
    )
}

fn any_feed(random: &mut Rng) -> Vec<u8> {
    let wide = |text: String, unit: fn(u16) -> [u8; 2]| {
        "\u{FEFF}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(unit)
            .collect()
    };
    match random.u8(..8) {
        0 if cfg!(feature = "json") => json_feed(random).into_bytes(),
        1 => wide(xml_feed(random, ""), u16::to_le_bytes),
        2 => wide(xml_feed(random, ""), u16::to_be_bytes),
        3 => encoding_rs::WINDOWS_1252
            .encode(&xml_feed(random, " encoding='windows-1252'"))
            .0
            .into(),
        4 => encoding_rs::GB18030
            .encode(&xml_feed(random, " encoding='gb18030'"))
            .0
            .into(),
        _ => xml_feed(random, "").into_bytes(),
    }
}

/// A small record limit makes a small feed long enough for a range to leap into.
fn any_options(random: &mut Rng) -> Options {
    if random.bool() {
        Options::new()
    } else {
        Options::new().max_record_bytes(random.usize(900..2000))
    }
}

#[test]
fn ranges_cut_anywhere_add_up_to_the_whole() {
    let compared = (0..1500).filter(|seed| {
        let random = &mut Rng::with_seed(*seed);
        let input = any_feed(random);
        let cuts: Vec<_> = (0..random.usize(1..8))
            .map(|_| random.u64(..=input.len() as u64 + 2))
            .collect();
        println!("seed {seed}");
        splitting::ranges_add_up(&input, &cuts, &any_options(random))
    });
    assert!(compared.count() > 1000);
}

#[test]
fn the_samples_and_faults_add_up_when_cut_at_every_fifth_byte() {
    for input in common::corpus()
        .into_iter()
        .filter(|input| input.len() < 1500)
    {
        println!("{}", String::from_utf8_lossy(&input));
        splitting::ranges_add_up(
            &input,
            &Vec::from_iter((0..input.len() as u64).step_by(5)),
            &Options::new(),
        );
    }
}

#[test]
fn resuming_at_any_item_gives_the_rest() {
    for seed in 0..1000 {
        let random = &mut Rng::with_seed(seed);
        println!("seed {seed}");
        splitting::resuming_gives_the_rest(
            &any_feed(random),
            random.usize(..60),
            &any_options(random),
        );
    }
}

#[test]
fn any_number_of_threads_gives_what_one_gives() {
    for seed in 0..800 {
        let random = &mut Rng::with_seed(seed);
        let threads = feedpull::Threads::new(random.usize(2..6)).piece_bytes(random.u64(20..1500));
        println!("seed {seed}");
        splitting::threads_change_nothing(&any_feed(random), threads, &any_options(random));
    }
}

#[test]
fn an_offset_is_the_source_byte_of_the_start_tag() {
    let text = "<?xml version='1.0' encoding='shift_jis'?><rss><title>港の便り</title><item><title>潮</title></item><item/></rss>";
    let input = encoding_rs::SHIFT_JIS.encode(text).0;
    let offsets: Vec<_> = feedpull::parse(&input)
        .unwrap()
        .items
        .iter()
        .map(|item| item.offset().unwrap() as usize)
        .collect();
    assert!(
        offsets.len() == 2
            && input[offsets[0]..].starts_with(b"<item>")
            && input[offsets[1]..].starts_with(b"<item/>")
    );
}

struct Counted<'a>(Cursor<&'a [u8]>, &'a mut usize);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|count| *self.1 += count)
    }
}

impl Seek for Counted<'_> {
    fn seek(&mut self, position: SeekFrom) -> std::io::Result<u64> {
        self.0.seek(position)
    }
}

#[test]
fn neither_resuming_nor_a_range_reads_all_that_comes_before() {
    // After a seek of up to 64 MiB, the end of the channel makes a reader scan what it skipped.
    let input = common::rss(&"<item><title>Rope</title></item>".repeat(2_200_000));
    let (last, options) = (
        input.rfind("<item>").unwrap() as u64,
        Options::new().max_record_bytes(100_000),
    );
    let [mut resumed, mut ranged] = [0, 0];
    let source = |count| Counted(Cursor::new(input.as_bytes()), count);
    assert_eq!(
        Reader::resume(source(&mut resumed), last, options.clone())
            .unwrap()
            .items()
            .count(),
        1
    );
    assert_eq!(
        Reader::with_range(source(&mut ranged), last - 40.., options)
            .unwrap()
            .items()
            .count(),
        2
    );
    assert!(
        resumed < 500_000 && ranged < 700_000,
        "{resumed} and {ranged} of {}",
        input.len()
    );
}

#[test]
fn a_range_warns_of_a_container_that_the_skipped_bytes_leave_open() {
    let items = "<item><title>Rope</title></item>".repeat(200);
    let input = common::rss(&format!("{items}<list>{items}"));
    let options = Options::new().max_record_bytes(200);
    let cut = input.len() as u64 - 100;
    let reader = Reader::with_range(Cursor::new(&input), cut.., options.clone()).unwrap();
    let kinds: Vec<_> = reader
        .filter_map(|event| match event.unwrap() {
            feedpull::Event::Warning(warning) => Some(warning.kind),
            _ => None,
        })
        .collect();
    assert_eq!(kinds, [feedpull::WarningKind::UnclosedElement]);
    assert!(splitting::ranges_add_up(input.as_bytes(), &[cut], &options));
}

#[test]
fn a_stateful_encoding_is_refused() {
    let input = "<?xml version='1.0' encoding='iso-2022-jp'?><rss><item/><item/></rss>";
    let error = Reader::with_range(Cursor::new(input), 50.., Options::new()).unwrap_err();
    assert!(error.kind() == ErrorKind::Range && error.to_string().contains("ISO-2022-JP"));
}

#[test]
fn threads_do_not_take_what_only_looks_like_a_start_tag_for_an_item() {
    let input = common::read("findings/empty-item-before-a-stray-closer.xml");
    for piece_bytes in (20..400).step_by(3) {
        splitting::threads_change_nothing(
            &input,
            feedpull::Threads::new(2).piece_bytes(piece_bytes),
            &Options::new(),
        );
    }
}

#[test]
fn a_seek_skips_no_step_for_an_item_that_only_the_first_context_would_make() {
    // In the first context, the fields around `</list>` run on to `</item>` and make an item.
    let items = "<item><title>Rope</title></item>".repeat(60);
    let fields = "<ttl>soon</ttl>".repeat(5);
    let input = format!(
        "<rss><channel>{items}<list>{items}{fields}</list>{fields}</item>{items}</channel></rss>"
    );
    let first_cut = input.find("<ttl>").unwrap() as u64;
    for cut in first_cut..first_cut + 2 * fields.len() as u64 {
        let options = Options::new().max_record_bytes(500);
        assert!(splitting::ranges_add_up(input.as_bytes(), &[cut], &options));
    }
}

#[test]
fn fields_of_a_further_document_are_not_taken_for_junk_after_the_first_root() {
    let items = "<item><title>Rope</title></item>".repeat(60);
    let input = format!(
        "<rss></rss>{items}<rss version='2.0'><channel>{items}<ttl>soon</ttl>{items}</channel></rss>"
    );
    let cut = input.find("<ttl>").unwrap() as u64;
    let options = Options::new().max_record_bytes(500);
    assert!(splitting::ranges_add_up(input.as_bytes(), &[cut], &options));
}
