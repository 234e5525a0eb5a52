//! Gives a fuzzer's input to each reader of a kept analysis.

use super::book::Notebook;
use super::edit::Edit;
use super::record::Origin;
use super::view;
use crate::rules::variant::Variants;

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
