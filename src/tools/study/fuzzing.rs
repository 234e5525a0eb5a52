//! Gives a fuzzer's input to each reader of the analysis board.

use super::document::Document;
use super::edit::Edit;
use super::import::Source;
use super::job::Job;
use super::notebook::Notebook;
use super::record::Origin;
use super::view;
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

/// A first record, and on each later line an edit or a stored revision. What an edit plans applies.
pub(crate) fn fuzz_notebook(input: &[u8], variants: &Variants) {
    let mut lines = input.split(|&byte| byte == b'\n');
    let Some(Ok(origin)) = lines.next().map(serde_json::from_slice::<Origin>) else { return };
    let Ok(mut book) = Notebook::new(origin) else { return };
    for line in lines {
        if let Ok(Ok(plan)) = serde_json::from_slice(line).map(|it: Edit| it.plan(&book, variants))
        {
            assert_eq!(plan.revision.map_or(Ok(()), |revision| book.apply(revision)), Ok(()));
        } else if serde_json::from_slice(line).is_ok_and(|revision| book.apply(revision).is_err()) {
            return;
        }
    }
    let _ = (view::news(&book, None), view::summary(&book), book.visible().pgn(variants));
}
