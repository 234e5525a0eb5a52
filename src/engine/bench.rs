//! A fixed search, whose node count changes whenever the search or the evaluation does.

use std::time::Duration;

use super::search::{Limits, Task};
use super::searcher::Searcher;
use crate::rules::chess::Chess;
use crate::support::cancel::Cancel;
use crate::support::host::Instant;

pub(crate) const BENCH_DEPTH: u32 = 12;

/// Openings, middle games and endings, mostly from the engine's own games.
const POSITIONS: &str = include_str!("../../assets/bench.epd");

/// Searches each position on one thread with default settings. It returns the nodes and the time.
pub(crate) fn bench(depth: u32, cancel: &Cancel) -> (u64, Duration) {
    let (mut searcher, limits) = (Searcher::new(), &Limits::depth(depth));
    searcher.prepare();
    let (started, mut nodes) = (Instant::now(), 0);
    for fen in POSITIONS.lines() {
        let position = &Chess::from_fen(fen).expect("the bench positions are legal").into();
        let task = Task::new(position, limits, cancel);
        nodes += searcher.search(task, &mut |_| {}).nodes;
    }
    (nodes, started.elapsed())
}
