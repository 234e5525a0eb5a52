//! Why moves are illegal.

use rand::seq::IndexedRandom;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use tabiya::fairy::Army;
use tabiya::notation::{MoveError, parse_coordinates, why_illegal};
use tabiya::{Bitboard, Chess, Fairy, Game, Position};

use crate::common::{START, WIKI};

fn reason(position: &impl Position, mv: &str) -> String {
    match parse_coordinates(position, mv) {
        Err(MoveError::Illegal(_, reason)) => reason,
        other => panic!("{mv} gave {other:?}"),
    }
}

#[test]
fn each_rule_has_its_words() {
    let cases = "
        start | e4e5 | there is no piece on e4
        start | e7e5 | the piece on e7 is Black's, and it is White's turn
        start | e2e2 | a piece must leave its square
        start | g1g3 | a knight moves two squares one way and one across
        start | g1e2 | the pawn on e2 is White's own
        start | d1d8 | the pawn on d2 is in the way
        start | e2d3 | there is nothing on d3 for the pawn to capture
        start | e2e4q | only a pawn that reaches the last rank promotes
        start | e1c1 | the queen on d1 is in the way
        4k3/8/8/8/8/P7/8/4K3 w - - | a3a5 | a pawn moves two squares only from its starting rank
        4k3/8/8/8/p7/P7/8/4K3 w - - | a3a4 | the pawn on a4 is in the way
        4k3/P7/8/8/8/8/8/4K3 w - - | a7a8 | the pawn must promote, to q, n, r or b
        4k3/P7/8/8/8/8/8/4K3 w - - | a7a8k | a pawn promotes only to q, n, r or b
        4k3/4r3/8/8/8/8/4B3/4K3 w - - | e2d3 | the bishop on e2 is pinned to the king by the rook on e7
        4k3/4r3/8/8/8/5n2/6P1/4K3 w - - | g2f3 | the king stays in check from the rook on e7
        4k3/8/8/8/8/8/8/r3K3 w - - | e1f1 | the king would be attacked on f1 by the rook on a1
        8/8/8/8/8/4k3/4p3/4K3 w - - | e1e2 | the king would be attacked on e2 by the king on e3
        4k3/8/8/KPp4r/8/8/8/8 w - c6 | b5c6 | taking en passant uncovers a check from the rook on h5
        1r2k3/8/8/1Pp5/8/8/8/1K6 w - c6 | b5c6 | taking en passant uncovers a check from the rook on b8
        4k3/8/8/1Pp5/8/8/8/K7 w - - | b5c6 | the pawn on c5 has not just made a double step
        4k3/8/8/8/8/8/8/R3K2R w Q - | e1g1 | White has no right to castle kingside
        4k3/4r3/8/8/8/8/8/4K2R w K - | e1g1 | the king cannot castle out of check from the rook on e7
        4k3/8/b7/8/8/8/8/4K2R w K - | e1g1 | the king passes through f1, attacked by the bishop on a6
        4k3/b7/8/8/8/8/8/4K2R w K - | e1h1 | the king would be attacked on g1 by the bishop on a7
        4k3/8/8/8/8/8/8/rR2K3 w B - | e1b1 | the king would be attacked on c1 by the rook on a1
        4k3/8/8/8/8/8/8/3K3R w H - | d1g1 | castling on that side is written d1h1";
    for case in cases.trim().lines() {
        let [fen, mv, words] = case.trim().split(" | ").collect::<Vec<_>>()[..] else { panic!() };
        let position = Chess::from_fen(if fen == "start" { START } else { fen }).unwrap();
        assert_eq!(reason(&position, mv), words, "{case}");
    }
}

#[test]
fn a_game_gives_the_reason() {
    let error = Game::new().play("f1c4").unwrap_err();
    assert_eq!(error.to_string(), "f1c4 is illegal: the pawn on e2 is in the way");
}

#[test]
fn a_variant_says_where_the_piece_can_go() {
    let position = Fairy::from_fen(Army::chess().into(), START).unwrap();
    assert_eq!(reason(&position, "g1g3"), "the piece on g1 can go to f3 or h3, but not to g3");
    assert_eq!(reason(&position, "a1a3"), "the piece on a1 has no legal move");
}

#[test]
fn in_chess_every_illegal_move_breaks_a_named_rule() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let starts = WIKI.iter().map(|(fen, _)| Chess::from_fen(fen).unwrap());
    for mut position in starts.chain(Chess::chess960(17, 803)) {
        for _ in 0..60 {
            for from in position.board().of_color(position.side_to_move()) {
                for reason in Bitboard::FULL
                    .into_iter()
                    .filter_map(|to| why_illegal(&position, from, to, None))
                {
                    assert!(!reason.contains("the piece on"), "{reason} in {}", position.fen());
                }
            }
            let Some(&mv) = position.legal_moves().choose(&mut rng) else { break };
            position.make(mv);
        }
    }
}
