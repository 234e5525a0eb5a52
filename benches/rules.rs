//! The speed of the rules: `cargo bench --bench rules`.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;

use arrayvec::ArrayVec;
use common::WIKI;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tabiya::{Chess, Game, Position, perft};

/// A middlegame with 48 moves, among them castling and many captures.
fn kiwipete() -> Chess {
    Chess::from_fen(WIKI[1].0).unwrap()
}

/// The 178 positions one move on from the six, for both libraries.
fn positions() -> (Vec<Chess>, Vec<cozy_chess::Board>) {
    let children = |root: Chess| {
        root.moves().into_iter().map(move |mv| {
            let mut child = root.clone();
            child.make(mv);
            child
        })
    };
    let ours: Vec<Chess> =
        WIKI.iter().flat_map(|(fen, _)| children(fen.parse().unwrap())).collect();
    let theirs = ours.iter().map(|position| position.fen().parse().unwrap()).collect();
    (ours, theirs)
}

/// Times `work` on every position. It must find as many moves as the published counts have.
fn time<P>(criterion: &mut Criterion, name: &str, positions: &[P], work: impl Fn(&P) -> usize) {
    let expected = WIKI.iter().map(|(_, counts)| counts[1] as usize).sum::<usize>();
    criterion.bench_function(name, |bencher| {
        bencher
            .iter(|| assert_eq!(black_box(positions).iter().map(&work).sum::<usize>(), expected));
    });
}

fn generation_beside_cozy_chess(criterion: &mut Criterion) {
    let (ours, theirs) = positions();
    time(criterion, "count moves/tabiya", &ours, Chess::count_moves);
    time(criterion, "count moves/cozy-chess", &theirs, |board| cozy_perft(board, 1) as usize);
    time(criterion, "list moves/tabiya", &ours, |position| black_box(&position.moves()).len());
    time(criterion, "list moves/cozy-chess", &theirs, |board| {
        let mut list = ArrayVec::<_, 256>::new();
        board.generate_moves(|moves| {
            list.extend(moves);
            false
        });
        black_box(&list).len()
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

/// All count on one thread, with no hash table, and count the last ply without making it.
fn perft_beside_cozy_chess(criterion: &mut Criterion) {
    const DEPTH: u32 = 4;
    let nodes = WIKI.iter().map(|(_, counts)| counts[DEPTH as usize - 1]).sum();
    let ours = WIKI.map(|(fen, _)| Chess::from_fen(fen).unwrap());
    let theirs = WIKI.map(|(fen, _)| cozy_chess::Board::from_fen(fen, false).unwrap());
    let built_in =
        |root: Chess| perft::count(&root.into(), DEPTH, &perft::Options::default()).unwrap() as u64;
    let counters: [(_, &dyn Fn(usize) -> u64); 3] = [
        ("tabiya, perft::count", &|index| built_in(ours[index].clone())),
        ("tabiya, make and unmake", &|index| own_perft(&mut ours[index].clone(), DEPTH)),
        ("cozy-chess", &|index| cozy_perft(&theirs[index], DEPTH)),
    ];
    let mut group = criterion.benchmark_group("perft");
    group.throughput(Throughput::Elements(nodes)).sample_size(30);
    for (name, count) in counters {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!((0..WIKI.len()).map(count).sum::<u64>(), nodes));
        });
    }
}

/// A perft as a user of the library would write it.
fn own_perft(position: &mut Chess, depth: u32) -> u64 {
    if depth == 1 {
        return position.count_moves() as u64;
    }
    let mut nodes = 0;
    for &mv in &position.moves() {
        let undo = position.make(mv);
        nodes += own_perft(position, depth - 1);
        position.unmake(mv, undo);
    }
    nodes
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

criterion_group!(
    benches,
    generation_beside_cozy_chess,
    make_and_unmake,
    move_query,
    perft_beside_cozy_chess
);
criterion_main!(benches);
