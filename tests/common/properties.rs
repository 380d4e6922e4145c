//! What must hold for any input. The tests and the fuzz targets both call these.

#![allow(dead_code, reason = "each caller uses some of them")]

use feedpull::elements;
use feedpull::{Error, Event, Feed, Options, Parser, Reader};

/// A result that can be compared: the records, and the error that ended them.
pub type Outcome = (Feed, Option<String>);

pub fn outcome(result: Result<Feed, Error>) -> Outcome {
    match result {
        Ok(feed) => (feed, None),
        Err(error) => {
            let message = format!("{:?}: {error}", error.kind());
            (
                without_channel(error.into_partial().unwrap_or_default()),
                Some(message),
            )
        }
    }
}

/// After an error, front ends differ in how much of the channel they have handed out.
fn without_channel(mut feed: Feed) -> Feed {
    feed.channel = Default::default();
    feed
}

/// Pushes `input` in chunks of the given sizes, over and over.
pub fn pushed(input: &[u8], sizes: &[usize], options: &Options) -> Outcome {
    push_chunks(input, sizes, options).0
}

/// The second result says whether the channel had too many extensions to hold.
fn push_chunks(input: &[u8], sizes: &[usize], options: &Options) -> (Outcome, bool) {
    let mut parser = Parser::with_options(options.clone());
    let mut feed = Feed::default();
    let mut rest = input;
    let mut sizes = sizes.iter().cycle();
    let mut has_streamed_extensions = false;
    while !parser.is_done() {
        match rest.split_off(..rest.len().min(*sizes.next().unwrap())) {
            Some(chunk) if !chunk.is_empty() => parser.push(chunk),
            _ => parser.finish(),
        }
        loop {
            match parser.next_event() {
                Ok(Some(event)) => {
                    has_streamed_extensions |= matches!(event, Event::Extensions(_));
                    feed.add(event);
                }
                Ok(None) => break,
                Err(error) => {
                    return (
                        (without_channel(feed), outcome(Err(error)).1),
                        has_streamed_extensions,
                    );
                }
            }
        }
    }
    ((feed, None), has_streamed_extensions)
}

/// Equality ignores offsets and prefixes, which the debug text has.
fn assert_identical<T: PartialEq + std::fmt::Debug>(actual: &T, expected: &T) {
    assert_eq!(actual, expected);
    assert_eq!(format!("{actual:?}"), format!("{expected:?}"));
}

pub fn chunking_changes_nothing(input: &[u8], sizes: &[usize], options: &Options) {
    let (whole, has_streamed_extensions) = push_chunks(input, &[input.len() + 1], options);
    assert_identical(&pushed(input, sizes, options), &whole);
    let parsed = outcome(feedpull::parse_with(input, options.clone()));
    assert_identical(
        &outcome(Reader::with_options(input, options.clone()).into_feed()),
        &parsed,
    );
    // `parse` holds a channel's extensions past the record limit, and so has no warning of that.
    if !has_streamed_extensions {
        assert_identical(&parsed, &whole);
    } else if parsed.1.is_none() && whole.1.is_none() {
        assert_identical(&parsed.0.items, &whole.0.items);
    }
    assert_eq!(
        element_log(input, input.len() + 1, options),
        element_log(input, sizes[0], options)
    );
}

/// The element events, with neighbouring texts joined, from input that is pushed in chunks of `size`.
pub fn element_log(input: &[u8], size: usize, options: &Options) -> String {
    let (mut parser, mut log, mut chunks) = (
        elements::Parser::with_options(options.clone()),
        String::new(),
        input.chunks(size),
    );
    while !parser.is_done() {
        match parser.next_event() {
            Ok(Some(elements::Event::Start(element, path))) => {
                log += &format!(
                    "⟨{path} {} {:?} {:?}⟩",
                    element.namespace(),
                    element.position(),
                    element.attributes().collect::<Vec<_>>()
                );
            }
            Ok(Some(elements::Event::Text(text, _))) => log += text,
            Ok(Some(other)) => log += &format!("⟨{other:?}⟩"),
            Ok(None) => match chunks.next() {
                Some(chunk) => parser.push(chunk),
                None => parser.finish(),
            },
            Err(error) => log += &error.to_string(),
        }
    }
    log
}

pub fn the_accelerator_changes_nothing(input: &[u8]) {
    let (on, off) = (Options::new(), Options::new().accelerator(false));
    let [fast, plain] = [&on, &off].map(|options| {
        format!(
            "{:?}",
            outcome(feedpull::parse_with(input, options.clone()))
        )
    });
    assert_eq!(fast, plain);
    assert_eq!(
        element_log(input, 1 << 20, &on),
        element_log(input, 1 << 20, &off)
    );
}

/// `input` with its middle repeated, so that a small input reaches what only long ones do: the memory
/// of tags, the dropping of text that has been read, and the bounds on looking ahead.
pub fn stretched(input: &[u8]) -> Vec<u8> {
    let find = |word: &[u8]| input.windows(word.len()).position(|window| window == word);
    let start = [&b"<item"[..], b"<entry", b"[{"]
        .into_iter()
        .find_map(find)
        .unwrap_or(input.len() / 3);
    let start = start + usize::from(input[start..].starts_with(b"["));
    let end = input.len().saturating_sub(input.len() % 23).max(start);
    let bytes = if input.len().is_multiple_of(251) {
        3 << 20
    } else {
        20 << 10
    };
    [
        &input[..start],
        &input[start..end].repeat((bytes / (end - start + 1)).clamp(1, 20_000)),
        &input[end..],
    ]
    .concat()
}

pub fn elements_balance(input: &[u8]) {
    let mut reader = elements::Reader::new(input);
    let (mut open, mut roots) = (Vec::new(), 0);
    loop {
        match reader.next_event() {
            Ok(Some(elements::Event::Start(element, path))) => {
                roots += usize::from(open.is_empty());
                open.push(element.name().to_owned());
                assert_eq!((path.depth(), path.name()), (open.len(), element.name()));
            }
            Ok(Some(elements::Event::End(path))) => {
                assert_eq!(path.depth(), open.len());
                assert_eq!(open.pop().as_deref(), Some(path.name()));
            }
            Ok(Some(elements::Event::Text(text, path))) => {
                assert!(!text.is_empty());
                assert_eq!(path.depth(), open.len());
            }
            Ok(Some(_)) => {}
            Ok(None) => {
                return assert!(
                    open.is_empty() && roots > 0,
                    "{open:?} left open, {roots} roots"
                );
            }
            Err(_) => return,
        }
    }
}

pub fn a_date_reads_back(text: &str) {
    if let Some(time) = feedpull::parse_date(text) {
        let again = feedpull::parse_date(&time.to_string()).expect("RFC 3339 is readable");
        assert_eq!(
            (again, again.offset_seconds()),
            (time, time.offset_seconds())
        );
        assert_eq!(
            feedpull::parse_date(&time.rfc2822().to_string()).map(|again| again.unix_seconds()),
            Some(time.unix_seconds())
        );
    }
}
