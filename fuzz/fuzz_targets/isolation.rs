//! Whatever is inside one XML item costs no other.

#![no_main]

#[path = "../../tests/common/isolation.rs"]
mod isolation;

libfuzzer_sys::fuzz_target!(|damage: &[u8]| isolation::in_xml(damage));
