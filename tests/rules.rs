//! The rules of chess, by example and against two independent generators.

mod common;

use std::sync::Arc;

use common::{START, WIKI, game};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use tabiya::fairy::Army;
use tabiya::{Chess, Color, Fairy, FenError, Move, MoveKind, Position, notation};

fn count(position: &mut impl Position, depth: usize) -> u64 {
    let moves = position.legal_moves();
    if depth == 1 {
        return moves.len() as u64;
    }
    let below = |mv| {
        let undo = position.make(mv);
        let nodes = count(position, depth - 1);
        position.unmake(mv, undo);
        nodes
    };
    moves.into_iter().map(below).sum()
}

fn names(position: &impl Position) -> Vec<String> {
    let mut names: Vec<_> =
        position.legal_moves().into_iter().map(|mv| notation::coordinates(position, mv)).collect();
    names.sort();
    names
}

fn castles(fen: &str) -> Vec<String> {
    let position = Chess::from_fen(fen).unwrap();
    let castles = position.legal_moves().into_iter().filter(|mv| mv.kind() == MoveKind::Castle);
    castles.map(|mv| notation::coordinates(&position, mv)).collect()
}

#[test]
fn both_positions_give_the_published_counts() {
    for (fen, counts) in WIKI {
        for (depth, &expected) in (1..).zip(counts) {
            assert_eq!(count(&mut Chess::from_fen(fen).unwrap(), depth), expected, "{fen}");
        }
        let mut fairy = Fairy::from_fen(Arc::new(Army::chess()), fen).unwrap();
        assert_eq!(count(&mut fairy, 3), counts[2], "{fen}");
    }
}

#[test]
fn castling_needs_each_of_its_conditions() {
    for (fen, expected, condition) in [
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", "e1c1 e1g1", "all hold"),
        ("4k3/8/8/8/8/8/8/R3K2R w Q -", "e1c1", "a right is lost"),
        ("4k3/8/8/8/8/8/8/RN2K1NR w KQ -", "", "pieces are in the way"),
        ("4k3/4r3/8/8/8/8/8/R3K2R w KQ -", "", "the king is in check"),
        ("3rkr2/8/8/8/8/8/8/R3K2R w KQ -", "", "the king passes an attack"),
        ("2r1k1r1/8/8/8/8/8/8/R3K2R w KQ -", "", "the king lands in check"),
        ("4k3/8/8/8/8/8/4p3/R3K2R w KQ -", "", "a pawn attacks empty squares"),
        ("1r2k3/8/8/8/8/8/8/R3K2R w KQ -", "e1c1 e1g1", "b1 may be attacked"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQ -", "e1c1 e1g1", "the rooks may be attacked"),
        ("4k3/8/8/8/8/8/8/qRK5 w B -", "", "the rook shields the king"),
        ("4k3/8/8/8/8/8/8/6KR w H -", "g1h1", "the king may stay put"),
    ] {
        assert_eq!(castles(fen).join(" "), expected, "{condition}");
    }
}

#[test]
fn a_moved_or_captured_rook_loses_its_right() {
    let fen = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";
    for (moves, rights) in [("a1a8", " Kk "), ("h1g1 e8e7 g1h1", " Q "), ("e1g1", " kq ")] {
        assert!(game(fen, moves).position().fen().contains(rights), "{moves}");
    }
}

#[test]
fn en_passant_removes_the_pawn() {
    let game = game(START, "e2e4 a7a6 e4e5 d7d5 e5d6");
    assert_eq!(
        game.position().fen(),
        "rnbqkbnr/1pp1pppp/p2P4/8/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 3"
    );
}

#[test]
fn en_passant_that_uncovers_a_check_is_in_neither_moves_nor_key() {
    let game = game("4k3/2p5/8/KP5r/8/8/8/8 b - - 0 1", "c7c5");
    assert!(!names(game.position()).contains(&"b5c6".into()));
    for en_passant in ["-", "c6"] {
        let same = Chess::from_fen(&format!("4k3/8/8/KPp4r/8/8/8/8 w - {en_passant}")).unwrap();
        assert_eq!(game.position().key(), same.key());
    }
    let key =
        |square| Chess::from_fen(&format!("4k3/8/8/KPp5/8/8/8/8 w - {square}")).unwrap().key();
    assert_ne!(key("c6"), key("-"));
}

#[test]
fn fen_errors_name_the_field_or_rule() {
    for (fen, message) in [
        ("", "the FEN has no board field"),
        ("4k3/8/8/8/8/8/8/4K3 w -", "the FEN has no en passant field"),
        ("4k3/8/8/8/8/8/4K3 w - -", "board field is wrong: it has 7 ranks instead of 8"),
        ("4k3/8/8/8/8/8/7/4K3 w - -", "rank 2 has 7 squares instead of 8"),
        ("4k3/8/8/8/8/8/8p/4K3 w - -", "rank 2 has more than 8 squares"),
        ("4k3/8/8/8/8/8/7é/4K3 w - -", "rank 2 holds 'é', which is no piece"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "side to move field is wrong: 'x'"),
        ("4k3/8/8/8/8/8/8/4K3 w Z -", "castling field is wrong: 'Z'"),
        ("4k3/8/8/8/8/8/8/4K1RR w GH -", "White has two rights on one side"),
        ("4k3/8/8/8/8/8/8/4K3 w - z9", "en passant field is wrong: 'z9'"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "half-move clock field is wrong: '-1'"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 x", "goes on after its six fields"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "White has 2 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn stands on a8"),
        ("rnbqkbnr/pppppppp/p7/8/8/8/PPPPPPPP/RNBQKBNR w - -", "33 pieces"),
    ] {
        let error = Chess::from_fen(fen).unwrap_err().to_string();
        assert!(error.contains(message), "{fen}: {error}");
    }
    let capturable = Chess::from_fen("4k3/8/8/8/8/8/4R3/4K3 w - -");
    assert_eq!(capturable, Err(FenError::KingCapturable(Color::Black)));
}

#[test]
fn doubtful_fen_parts_are_dropped() {
    for (given, read) in [
        ("4k3/8/8/8/8/8/8/4K1R1 w KQkq -", "4k3/8/8/8/8/8/8/4K1R1 w - - 0 1"),
        ("4k3/8/8/4P3/8/8/8/4K3 w - d6 0 0", "4k3/8/8/4P3/8/8/8/4K3 w - - 0 1"),
        (
            "\u{feff} 4k3/8/8/8/8/8/8/4K3\tb  - - 7 99999999999999999999999\r\n",
            "4k3/8/8/8/8/8/8/4K3 b - - 7 1000000000",
        ),
    ] {
        assert_eq!(Chess::from_fen(given).unwrap().fen(), read);
    }
}

fn assert_matches_cozy_chess(position: &Chess) {
    let board = cozy_chess::Board::from_fen(&position.shredder_fen(), true).unwrap();
    let mut expected = Vec::new();
    board.generate_moves(|moves| {
        expected.extend(moves.into_iter().map(|mv| mv.to_string()));
        false
    });
    expected.sort();
    assert_eq!(names(&Chess::from_chess960_fen(&position.fen()).unwrap()), expected);
}

/// Plays a random game, checks every position on the way, and takes it all back.
fn walk(mut position: Chess, choices: &[Index], mut check: impl FnMut(&Chess, Option<Move>)) {
    let mut trail = Vec::new();
    check(&position, None);
    for choice in choices {
        let moves = position.legal_moves();
        if moves.is_empty() || position.halfmove_clock() >= 99 {
            break;
        }
        let (mv, before) = (*choice.get(&moves), position.clone());
        trail.push((mv, position.make(mv), before));
        check(&position, Some(mv));
    }
    for (mv, undo, before) in trail.into_iter().rev() {
        position.unmake(mv, undo);
        assert_eq!(position, before);
    }
}

fn choices() -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), 160)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn chess_fairy_and_cozy_chess_agree(start in 0..WIKI.len(), choices in choices()) {
        let fen = WIKI[start].0;
        let mut fairy = Fairy::from_fen(Arc::new(Army::chess()), fen).unwrap();
        walk(Chess::from_fen(fen).unwrap(), &choices, |chess, mv| {
            mv.map(|mv| fairy.make(mv));
            assert_eq!(names(chess), names(&fairy));
            assert_eq!((chess.fen(), chess.key(), chess.in_check()), (fairy.fen(), fairy.key(), fairy.in_check()));
            assert_matches_cozy_chess(chess);
            // Equality covers the key, which reading a FEN computes from nothing.
            assert_eq!(&Chess::from_fen(&chess.fen()).unwrap(), chess);
        });
    }

    #[test]
    fn double_chess960_agrees_and_round_trips(white in 0..960_u32, black in 0..960_u32, choices in choices()) {
        walk(Chess::chess960(white, black).unwrap(), &choices, |chess, _| {
            assert_matches_cozy_chess(chess);
            assert_eq!(&Chess::from_chess960_fen(&chess.fen()).unwrap(), chess);
            assert_eq!(&Chess::from_chess960_fen(&chess.shredder_fen()).unwrap(), chess);
        });
    }

    #[test]
    fn moves_from_other_positions_are_judged_rightly(start in 0..WIKI.len(), choices in choices()) {
        let mut seen = Vec::new();
        walk(Chess::from_fen(WIKI[start].0).unwrap(), &choices[..40], |chess, _| {
            let legal = chess.legal_moves();
            seen.extend(&legal);
            for &mv in &seen {
                assert_eq!(chess.is_legal(mv), legal.contains(&mv));
            }
        });
    }
}

#[test]
fn every_way_to_ask_for_the_moves_agrees() {
    let crowded = "kBQQQQQQ/BR5Q/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1";
    assert!(crowded.parse::<Chess>().unwrap().moves().len() > 218);
    for fen in WIKI.map(|(fen, _)| fen).into_iter().chain([crowded]) {
        let root: Chess = fen.parse().unwrap();
        for mv in root.moves() {
            assert_eq!(mv.to_string(), tabiya::notation::coordinates(&root, mv));
            let mut position = root.clone();
            position.make(mv);
            let moves = position.legal_moves();
            assert_eq!((&*position.moves(), position.count_moves()), (&*moves, moves.len()));
            assert_eq!(position.checkers().is_empty(), !position.in_check());
            assert_eq!(position.to_string().parse(), Ok(position));
        }
    }
}
