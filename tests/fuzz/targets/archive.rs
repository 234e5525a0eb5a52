#![no_main]

use signal_hook::{consts::SIGPIPE, flag};

libfuzzer_sys::fuzz_target!(
    // A Rust program outlives a write to a closed pipe, but libFuzzer's `main` would not.
    init: flag::register(SIGPIPE, Default::default()).unwrap(),
    |input: &[u8]| tabiya::fuzzing::archive(input)
);
