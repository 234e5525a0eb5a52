//! Gives a fuzzer's input to each reader of the analysis board.

use super::document::Document;
use super::import::Source;
use super::job::Job;
use crate::rules::variant::{Variant, Variants};

/// A message, a pasted text and a tree of moves. The PGN of an accepted tree can be imported.
pub(crate) fn fuzz_analysis(input: &[u8], variants: &Variants) {
    let encoding = Default::default();
    let import =
        |bytes: &[u8]| Source { bytes, variants, usual: Variant::Chess, encoding }.import(None);
    let _ = (Job::read(&String::from_utf8_lossy(input), variants), import(input));
    if let Ok(Ok(pgn)) = serde_json::from_slice(input).map(|it: Document| it.pgn(variants)) {
        assert!(import(pgn.as_bytes()).is_ok_and(|it| it["tree"].is_object()), "{pgn}");
    }
}
