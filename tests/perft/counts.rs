//! The library's counts.

use tabiya::fairy::Army;
use tabiya::perft::{self, MAX_DEPTH, Options, PerftError};
use tabiya::{AnyPosition, Chess, Fairy};

use crate::common::WIKI;

fn position(fen: &str) -> AnyPosition {
    Chess::from_fen(fen).unwrap().into()
}

fn options(threads: usize, hash_megabytes: usize) -> Options {
    let mut options = Options::default();
    (options.threads, options.hash_megabytes) = (threads, hash_megabytes);
    options
}

#[test]
fn threads_and_tables_give_the_published_counts() {
    for options in [options(1, 0), options(3, 0), options(0, 1), options(3, 1)] {
        for (fen, counts) in WIKI {
            for (depth, &count) in (0..).zip([1].iter().chain(counts)) {
                assert_eq!(
                    perft::count(&position(fen), depth, &options),
                    Ok(count.into()),
                    "{fen}"
                );
            }
        }
    }
}

#[test]
fn a_table_tells_castling_rights_and_en_passant_apart() {
    let rooks = position("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1");
    assert_eq!(perft::count(&rooks, 5, &options(2, 1)), Ok(7_594_526));
    assert_eq!(perft::count(&position(WIKI[2].0), 6, &options(2, 1)), Ok(11_030_083));
}

#[test]
fn fairy_divides_like_chess() {
    let fairy = Fairy::from_fen(Army::chess().into(), WIKI[1].0).unwrap().into();
    let divide = |position| perft::divide(&position, 3, &Options::default()).unwrap();
    assert_eq!(divide(fairy), divide(position(WIKI[1].0)));
}

#[test]
fn a_count_can_pass_64_bits() {
    // The kings are walled apart, so the count is the product of their numbers of walks.
    let walled = position("4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/4K3 w - - 0 1");
    let walks = |ranks: i32, steps| {
        let mut ways = std::collections::HashMap::from([((4, 0), 1_u128)]);
        for _ in 0..steps {
            for ((file, rank), count) in std::mem::take(&mut ways) {
                let around =
                    (0..9).filter(|&it| it != 4).map(|it| (file + it % 3 - 1, rank + it / 3 - 1));
                let is_open = |&(file, rank): &(i32, i32)| {
                    (0..8).contains(&file) && (0..ranks).contains(&rank)
                };
                around.filter(is_open).for_each(|to| *ways.entry(to).or_default() += count);
            }
        }
        ways.values().sum::<u128>()
    };
    let expected = walks(2, 14) * walks(3, 14);
    assert!(expected > u128::from(u64::MAX));
    assert_eq!(perft::count(&walled, 28, &options(1, 8)), Ok(expected));
}

#[test]
fn the_deepest_count_fits_a_small_stack() {
    // Each king has just one move, for ever.
    let shuttle = position("5b1k/4p1p1/4P1P1/8/8/1p1p4/1P1P4/K1B5 w - - 0 1");
    let count = move |depth| perft::count(&shuttle, depth, &options(2, 0));
    let counts = move || (count(MAX_DEPTH), count(MAX_DEPTH + 1));
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(counts).unwrap();
    assert_eq!(thread.join().unwrap(), (Ok(1), Err(PerftError::TooDeep)));
}

#[test]
fn a_table_that_no_machine_has_is_refused() {
    let count = perft::count(&AnyPosition::default(), 40, &options(1, usize::MAX));
    assert_eq!(count, Err(PerftError::NoMemory(usize::MAX)));
}
