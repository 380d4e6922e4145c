//! However an input is cut up or shared among threads, it reads as it does in one piece.

use std::io::Cursor;

use feedpull::{Delivery, Error, ErrorKind, Event, Item, Options, Reader, Warning};

#[derive(Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "only tests hold it")]
enum Seen {
    Item(Option<u64>, Box<Item>),
    Warning(Warning),
    Other(Event),
    Failure(String),
}

impl Seen {
    fn from_event(event: Result<Event, Error>) -> Self {
        match event {
            Ok(Event::Item(item)) => Self::Item(item.offset(), Box::new(item)),
            Ok(Event::Warning(warning)) => Self::Warning(warning),
            Ok(other) => Self::Other(other),
            Err(error) => Self::Failure(error.to_string()),
        }
    }

    /// What a range reports too. It need not know the line, or the channel's later fields.
    fn in_any_range(self) -> Option<Self> {
        match self {
            Self::Warning(mut warning) => {
                warning.line = 0;
                Some(Self::Warning(warning))
            }
            Self::Other(_) => None,
            kept => Some(kept),
        }
    }
}

fn in_one_piece(input: &[u8], options: &Options) -> Vec<Seen> {
    Reader::with_options(input, options.clone())
        .map(Seen::from_event)
        .collect()
}

pub fn threads_change_nothing(input: &[u8], threads: feedpull::Threads, options: &Options) {
    let mut seen = Vec::new();
    let outcome = Reader::with_options(Cursor::new(input), options.clone())
        .for_each_batch_in_parallel(
            threads,
            |item, batch| batch.push(item.clone()),
            |delivery| {
                match delivery {
                    Delivery::Batch(items) => seen.extend(
                        items
                            .iter_mut()
                            .map(|item| Seen::from_event(Ok(Event::Item(std::mem::take(item))))),
                    ),
                    Delivery::Event(event) => seen.push(Seen::from_event(Ok(event))),
                    _ => {}
                }
                Ok::<(), Error>(())
            },
        );
    seen.extend(outcome.err().map(|error| Seen::from_event(Err(error))));
    assert_same(
        &seen,
        &in_one_piece(input, options),
        &format!("{threads:?}"),
    );
}

/// Returns whether the input could be read to its end, which it must be for the ranges to be compared.
pub fn ranges_add_up(input: &[u8], cuts: &[u64], options: &Options) -> bool {
    let whole: Vec<_> = in_one_piece(input, options)
        .into_iter()
        .filter_map(Seen::in_any_range)
        .collect();
    let mut edges = [&[0], cuts, &[u64::MAX]].concat();
    edges.sort_unstable();
    let (mut seen, mut meetings) = (Vec::new(), Vec::new());
    for edge in edges.windows(2) {
        match Reader::with_range(Cursor::new(input), edge[0]..edge[1], options.clone()) {
            Ok(mut reader) => {
                seen.extend(
                    reader
                        .by_ref()
                        .map(Seen::from_event)
                        .filter_map(Seen::in_any_range),
                );
                meetings.push((reader.first_offset(), reader.next_offset()));
            }
            Err(error) if error.kind() == ErrorKind::Range => return false,
            Err(error) => seen.push(Seen::from_event(Err(error))),
        }
    }
    if let Some(Seen::Failure(_)) = whole.last() {
        assert!(
            seen.iter().any(|seen| matches!(seen, Seen::Failure(_))),
            "no range of {edges:?} met {:?}",
            whole.last()
        );
        return false;
    }
    assert_same(&seen, &whole, &format!("cut at {edges:?}"));
    assert!(
        meetings.windows(2).all(|pair| pair[0].1 == pair[1].0),
        "cut at {edges:?}: {meetings:?}"
    );
    true
}

/// Resumes at the item of this index, counted round and round.
pub fn resuming_gives_the_rest(input: &[u8], index: usize, options: &Options) {
    let items = |reader: Reader<_>| {
        // A resumed reader reports only the loss that follows its offset.
        let results = reader.items().filter(|result| {
            !result
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Incomplete)
        });
        results
            .map(|item| item.map(|item| (item.offset(), item)))
            .collect()
    };
    let Ok::<Vec<_>, _>(whole) = items(Reader::with_options(Cursor::new(input), options.clone()))
    else {
        return;
    };
    let Some((Some(offset), _)) = whole.get(index % whole.len().max(1)) else {
        return;
    };
    match Reader::resume(Cursor::new(input), *offset, options.clone()).and_then(items) {
        Ok(rest) => assert_same(
            &rest,
            &whole[index % whole.len()..],
            &format!("from {offset}"),
        ),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Range),
    }
}

/// Shows only the first difference, since the lists are long.
fn assert_same<T: PartialEq + std::fmt::Debug>(found: &[T], expected: &[T], how: &str) {
    for index in 0..found.len().max(expected.len()) {
        assert_eq!(found.get(index), expected.get(index), "at {index}, {how}");
    }
}
