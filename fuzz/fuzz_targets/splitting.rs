//! Ranges, threads and resuming give what one sequential read gives. The input seeds the cuts and the options.

#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};

use feedpull::{Options, Threads};

#[path = "../../tests/common/splitting.rs"]
mod splitting;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let mut random = fastrand::Rng::with_seed(hasher.finish());
    let options = if random.bool() {
        Options::new()
    } else {
        Options::new().max_record_bytes(random.usize(300..1500))
    };
    let cuts: Vec<_> = (0..random.usize(1..5))
        .map(|_| random.u64(..=input.len() as u64))
        .collect();
    splitting::ranges_add_up(input, &cuts, &options);
    splitting::resuming_gives_the_rest(input, random.usize(..), &options);
    let threads = Threads::new(random.usize(2..4)).piece_bytes(random.u64(20..400));
    splitting::threads_change_nothing(input, threads, &options);
});
