//! No item is lost silently or invented. The input seeds the generator of cut, spliced, wrapped and concatenated feeds.

#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};

#[path = "../../tests/common/loss.rs"]
mod loss;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let mut random = fastrand::Rng::with_seed(hasher.finish());
    loss::assert_no_silent_loss(&loss::generate_input(&mut random));
});
