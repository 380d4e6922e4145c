//! The accelerator gives what the plain path gives.

#![no_main]

#[path = "../../tests/common/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|input: &[u8]| properties::the_accelerator_changes_nothing(
    &properties::stretched(input)
));
