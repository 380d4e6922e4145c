//! The contests that both benchmarks run: one input, and several ways of handling it.
//!
//! `FEEDPULL_FEEDS` names a directory of real feeds to use in place of the generated ones.
//! `FEEDPULL_BYTES` sets the size of the generated inputs, in place of 2 KB and 2 MB.

pub mod generate;
mod inputs;
mod output;
mod pages;
mod programs;
mod reading;
mod validation;

use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

pub struct Contest {
    pub input: String,
    pub entrants: Vec<Entrant>,
}

pub struct Entrant {
    pub name: &'static str,
    pub bytes: usize,
    /// How long that many runs take.
    pub time: Box<dyn Fn(u64) -> Duration>,
}

type Group = (&'static str, fn() -> Vec<Contest>);
type Run<T> = (&'static str, fn(&T));

/// Each group makes its contests only when asked, since large inputs take a while.
pub const GROUPS: &[Group] = &[
    ("parse", reading::parse),
    ("namespaces", reading::namespaces),
    ("tree", programs::tree),
    ("stream", reading::stream),
    ("reuse", reading::reusing),
    ("fields", reading::read_four_fields),
    ("elements", reading::element_events),
    ("interfaces", reading::interfaces),
    ("damage", reading::damage),
    ("json", reading::json),
    ("validate", validation::beside_parse),
    ("write", output::write),
    ("derived", output::derived),
    ("discover", pages::discover),
    ("chapters", pages::chapters),
    ("opml", pages::opml),
    ("program", programs::many_files),
    ("columns", programs::columns),
    ("cores", programs::cores),
    ("arrow", programs::compare_with_arrow),
    ("gzip", programs::compare_gzip_cores),
    ("parquet", programs::compare_table_formats),
];

impl Entrant {
    fn new(name: &'static str, bytes: usize, run: impl Fn() + 'static) -> Self {
        let time = move |repeats| {
            let start = Instant::now();
            (0..repeats).for_each(|_| run());
            start.elapsed()
        };
        Self {
            name,
            bytes,
            time: Box::new(time),
        }
    }
}

fn contest<T: 'static>(input: &str, bytes: usize, data: T, runs: &[Run<T>]) -> Contest {
    let data = Rc::new(data);
    let bind = |&(name, run): &Run<T>| {
        let data = Rc::clone(&data);
        Entrant::new(name, bytes, move || run(black_box(&data)))
    };
    Contest {
        input: input.to_owned(),
        entrants: runs.iter().map(bind).collect(),
    }
}

fn keep<T>(value: T) {
    drop(black_box(value));
}
