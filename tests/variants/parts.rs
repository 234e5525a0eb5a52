//! The parts of the rules, alone and combined, from files and from Rust.

use tabiya::fairy::{Army, ArmyError, Blueprint, GameValue};
use tabiya::{Color, Position, Status, Variant, Variants};

use crate::common::{assert_moves, catalogue, game, moves, position, random_game, squares};

#[test]
fn each_part_ends_a_game_as_it_is_set() {
    let [white, black] = Color::ALL.map(Some);
    for (variant, fen, line, status, winner) in [
        ("losing-king", "k7/8/K7/8/7p/8/8/2R5 w - -", "Rc8", Status::Checkmate, black),
        ("losing-king", "k7/8/8/8/7p/8/8/K6R w - -", "Rxh4", Status::Extinction, black),
        ("fewer-wins", "8/8/8/8/8/p6p/P6P/8 w - -", "", Status::Stalemate, None),
        ("fewer-wins", "8/8/8/8/p7/P7/P7/8 w - -", "", Status::Stalemate, black),
        ("polite", "k7/2Q5/8/8/8/8/8/K7 b - -", "", Status::Stalemate, white),
        (
            "last-of-a-kind",
            "rnbqkbnr/p7/8/8/8/8/P7/RNBQKBNR w - -",
            "Qxd8",
            Status::Extinction,
            white,
        ),
        ("unchecked-atomic", "7k/8/8/8/8/8/1n6/K7 w - -", "Kxb2", Status::Extinction, black),
        ("touchdown", "7k/8/P7/1P6/8/8/8/K7 w - -", "b6 Kg8", Status::Goal, white),
    ] {
        let game = game(variant, fen, line);
        let outcome = game.outcome().unwrap_or_else(|| panic!("{variant} {fen} goes on"));
        assert_eq!((game.status(), outcome.winner), (status, winner), "{variant} {fen}");
    }
    assert_eq!(game("touchdown", "1r5k/8/P7/1P6/8/8/8/K7 w - -", "b6 Rxb6").outcome(), None);
}

#[test]
fn each_part_limits_the_moves_as_it_is_set() {
    for (variant, fen, expected, why) in [
        ("reserves", "7k/8/8/8/8/8/8/K7[N] w - -", "N@h3 N@a4 !N@b4", "the drop region"),
        ("cannon-loop", "7k/8/8/8/8/8/8/K7[P] w - -", "P@b1 !P@b8", "a pawn on the first rank"),
        ("cannon-loop", "n6k/8/8/8/8/8/8/K7[R] w - -", "!R@a4 R@b4", "no hurdle for a cannon"),
        ("atomic-house", "7k/8/8/8/8/8/8/K7[R] w - -", "!R@h1 R@g1", "no drop with check"),
        ("polite", "7k/P7/8/8/8/8/8/K7 w - -", "!a7a8q !a7a8r a7a8n", "no promotion with check"),
        ("polite", "5k2/8/8/8/8/8/8/4K2R w K -", "!e1g1 e1e2", "no castling with check"),
        ("polite", "r6k/8/8/8/8/8/8/R3K3 w - -", "!a1a8 e1e2", "an illegal capture forces none"),
        ("giving-away", "5r2/8/8/8/8/8/8/4K2R w K -", "e1g1", "a commoner castles through fire"),
    ] {
        assert_moves(&position(variant, fen), expected, why);
    }
}

#[test]
fn a_second_king_takes_no_castling_right_with_it() {
    let game = game("giving-away", "8/8/p7/8/8/8/8/K3K2R w K -", "Kb1 a5");
    assert_moves(game.position(), "e1g1", "the king on e1 has not moved");
}

#[test]
fn an_explosion_fills_both_hands() {
    let game = game("atomic-house", "7k/8/8/8/nq~6/B7/8/1R5K[] w - -", "Rxb4");
    assert_eq!(game.position().fen(), "7k/8/8/8/8/8/8/7K[NPrb] b - - 0 1");
}

#[test]
fn every_move_is_taken_back_whole_and_keeps_the_key_true() {
    let variants = catalogue();
    for name in &variants.names()[9..] {
        let variant = variants.get(name).unwrap();
        random_game(&variant, 4, |position| {
            let (mut walker, fen) = (position.clone(), position.fen());
            for mv in position.legal_moves() {
                let undo = walker.make(mv);
                let again = variant.position(&walker.fen()).unwrap();
                assert_eq!(walker.key(), again.key(), "{name}: {mv:?} in {fen}");
                walker.unmake(mv, undo);
                assert_eq!((walker.fen(), walker.key()), (fen.clone(), position.key()), "{name}");
            }
        });
    }
}

#[test]
fn rust_composes_the_same_seven() -> Result<(), ArmyError> {
    let variants = Variants::default();
    let like = |name| Blueprint::chess(name).start_fen(&variants.get(name).unwrap().start().fen());
    let goal =
        |it: Blueprint, region| it.goal(Color::White, 'k', region)?.goal(Color::Black, 'k', region);
    let rank = |number: u8| tabiya::Bitboard(0xff << (8 * (number - 1)));
    for blueprint in [
        like("3check").check_counting(true),
        goal(like("kingofthehill"), squares("d4 e4 d5 e5"))?,
        goal(like("racingkings"), rank(8))?.goal_reply(true).checking(false),
        like("horde")
            .extinction("*", GameValue::Loss)?
            .double_step_region(Color::White, rank(1) | rank(2))
            .en_passant_region(Color::Black, rank(3)),
        like("antichess")
            .royal_king(false)
            .promotions("kqrbn")?
            .must_capture(true)
            .stalemate(GameValue::Win)
            .extinction("*", GameValue::Win)?,
        like("atomic").explosions(true),
        like("crazyhouse").drops(true).captures_to_hand(true).fifty_move_rule(false),
    ] {
        let composed = Variant::from(Army::new(blueprint)?);
        let built_in = variants.get(composed.name()).unwrap();
        for seed in 0..3 {
            let game = random_game(&composed, seed, |position| {
                assert_eq!(moves(position), moves(&built_in.position(&position.fen()).unwrap()));
            });
            assert_eq!(game.outcome(), random_game(&built_in, seed, |_| {}).outcome());
        }
    }
    Ok(())
}
