//! The count, in all and for each first move.

use std::fmt;

use fearless_simd::dispatch;

use super::cache::PerftCache;
use super::counter::Counter;
use super::jobs::{Jobs, Watcher};
use super::options::{MAX_DEPTH, Options, PerftError};
use crate::rules::notation::coordinates;
use crate::rules::position::{Position, Rules};
use crate::rules::variant::{AnyPosition, with_rules};
use crate::support::cpu;

/// A count, divided by first move. It prints in Stockfish's layout, without the last blank line.
///
/// ```
/// use tabiya::{AnyPosition, perft};
///
/// let divide = perft::divide(&AnyPosition::default(), 2, &perft::Options::default())?;
/// assert_eq!((divide.total, &divide.moves[0]), (400, &("a2a3".into(), 20)));
/// assert!(divide.to_string().ends_with("h2h4: 20\n\nNodes searched: 400"));
/// # Ok::<(), perft::PerftError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divide {
    /// Each legal move in coordinates, with its share of the count, sorted. Empty at depth 0.
    pub moves: Vec<(String, u128)>,
    /// The whole count.
    pub total: u128,
}

impl fmt::Display for Divide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (mv, count) in &self.moves {
            writeln!(f, "{mv}: {count}")?;
        }
        write!(f, "\nNodes searched: {}", self.total)
    }
}

/// The number of sequences of `depth` legal moves. The [module](super) has an example.
pub fn count(position: &AnyPosition, depth: u32, options: &Options) -> Result<u128, PerftError> {
    Ok(divide(position, depth, options)?.total)
}

/// Like [`count`], with each first move's share. [`Divide`] has an example.
pub fn divide(position: &AnyPosition, depth: u32, options: &Options) -> Result<Divide, PerftError> {
    Ok(divide_watched(position, depth, options, &())?.expect("nobody can cancel it"))
}

/// Like [`divide`], but soon after `cancelled` says so it gives up, with `None`.
pub(crate) fn divide_until(
    position: &AnyPosition,
    depth: u32,
    options: &Options,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Option<Divide>, PerftError> {
    struct Until<'a>(&'a (dyn Fn() -> bool + Sync));

    impl Watcher for Until<'_> {
        fn cancelled(&self) -> bool {
            self.0()
        }
    }

    divide_watched(position, depth, options, &Until(cancelled))
}

/// Like [`divide`], with `None` if the watcher cancels it.
pub(crate) fn divide_watched(
    position: &AnyPosition,
    depth: u32,
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Option<Divide>, PerftError> {
    if depth > MAX_DEPTH {
        return Err(PerftError::TooDeep);
    }
    if depth == 0 {
        return Ok(Some(Divide { moves: Vec::new(), total: 1 }));
    }
    let cache = PerftCache::new(options.hash_megabytes, depth, position.legal_moves().len())?;
    Ok(with_rules!(position, root => {
        divide_root(root, depth, options.threads, cache.as_ref(), watcher)
    }))
}

fn divide_root(
    root: &impl Rules,
    depth: u32,
    threads: usize,
    cache: Option<&PerftCache>,
    watcher: &dyn Watcher,
) -> Option<Divide> {
    let legal = root.legal_moves();
    let counts = Jobs::new(root, &legal, depth, threads).run(watcher, |mut position, depth| {
        let cancelled = || watcher.cancelled();
        let mut counter = Counter::new(cache, &cancelled);
        dispatch!(cpu::level(), simd => counter.count(simd, &mut position, depth))
    })?;
    let mut moves: Vec<_> = legal.iter().map(|&mv| (coordinates(root, mv), 0)).collect();
    for (root_move, count) in counts {
        moves[root_move].1 += count;
    }
    moves.sort_unstable();
    Some(Divide { total: moves.iter().map(|(_, count)| count).sum(), moves })
}
