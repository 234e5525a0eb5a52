//! The speed of the rules: `cargo bench --bench rules`.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;

use common::WIKI;
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use tabiya::{AnyPosition, Chess, Game, Position, perft};

/// A middlegame with 48 moves, among them castling and many captures.
fn kiwipete() -> Chess {
    Chess::from_fen(WIKI[1].0).unwrap()
}

fn generation(criterion: &mut Criterion) {
    let position = kiwipete();
    criterion.bench_function("generate 48 moves", |bencher| {
        bencher.iter(|| black_box(&position).legal_moves());
    });
}

fn make_and_unmake(criterion: &mut Criterion) {
    let mut position = kiwipete();
    let moves = position.legal_moves();
    criterion.bench_function("make and unmake 48 moves", |bencher| {
        bencher.iter(|| {
            for &mv in &moves {
                let undo = position.make(mv);
                black_box(&mut position).unmake(mv, undo);
            }
        });
    });
}

fn move_query(criterion: &mut Criterion) {
    let (game, queen) = (Game::from_position(kiwipete()), "f3".parse().unwrap());
    let mut group = criterion.benchmark_group("query a Game");
    group.bench_function("all moves", |bencher| bencher.iter(|| black_box(&game).legal_moves()));
    group.bench_function("one square", |bencher| {
        bencher.iter(|| black_box(&game).legal_moves_from(black_box(queen)));
    });
}

/// Both count on one thread, with no hash table, and count the last ply without making it.
fn perft_beside_cozy_chess(criterion: &mut Criterion) {
    const DEPTH: u32 = 4;
    let mut group = criterion.benchmark_group("perft");
    for (number, (fen, counts)) in (1..).zip(WIKI) {
        let nodes = counts[DEPTH as usize - 1];
        let ours = AnyPosition::from(Chess::from_fen(fen).unwrap());
        let theirs = cozy_chess::Board::from_fen(fen, false).unwrap();
        group.throughput(Throughput::Elements(nodes));
        group.bench_function(BenchmarkId::new("tabiya", number), |bencher| {
            let count = || perft::count(black_box(&ours), DEPTH, &perft::Options::default());
            bencher.iter(|| assert_eq!(count(), Ok(nodes.into())));
        });
        group.bench_function(BenchmarkId::new("cozy-chess", number), |bencher| {
            bencher.iter(|| assert_eq!(cozy_perft(black_box(&theirs), DEPTH), nodes));
        });
    }
}

fn cozy_perft(board: &cozy_chess::Board, depth: u32) -> u64 {
    let count_after = |mv| {
        let mut child = board.clone();
        child.play_unchecked(mv);
        cozy_perft(&child, depth - 1)
    };
    let mut nodes = 0;
    board.generate_moves(|moves| {
        nodes +=
            if depth == 1 { moves.len() as u64 } else { moves.into_iter().map(count_after).sum() };
        false
    });
    nodes
}

criterion_group!(benches, generation, make_and_unmake, move_query, perft_beside_cozy_chess);
criterion_main!(benches);
