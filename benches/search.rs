//! The search: nodes a second in a middle game and in an ending.

#![allow(missing_docs)] // The macros below make undocumented public functions.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tabiya::{Cancel, Chess, Game, Limits, Searcher};

const NODES: u64 = 200_000;
const POSITIONS: [(&str, &str); 2] = [
    ("middle game", "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10"),
    ("ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"),
];

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(NODES)).sample_size(20);
    for (name, fen) in POSITIONS {
        let game = Game::from_position(Chess::from_fen(fen).expect("the position is legal"));
        let mut player = Searcher::new();
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                player.clear();
                player.analyse(&game, &Limits::nodes(NODES), &Cancel::new(), |_| {})
            });
        });
    }
    group.finish();
}

criterion_group!(benches, search);
criterion_main!(benches);
