//! Pieces as data: Betza notation, pieces from Rust, and the rules of whole variants.

use std::collections::BTreeSet;

use tabiya::fairy::{Army, ArmyError, Blueprint, MoveRule, Movement};
use tabiya::{
    Bitboard, Cancel, Color, Game, Limits, MoveKind, Position, Searcher, Square, Status, Variant,
    Variants, notation, perft, pgn,
};

use crate::common::{assert_moves, catalogue, moves, position, random_game, squares};

/// Chess with one more piece, `x`, or with the piece of the given letter changed.
fn with(letter: char, movement: Movement) -> Variant {
    Army::new(Blueprint::chess("test").piece(letter, movement).unwrap()).unwrap().into()
}

fn betza(text: &str) -> Movement {
    Movement::betza(text).unwrap()
}

#[test]
fn betza_names_these_targets_from_d4() {
    for (text, blockers, targets) in [
        ("W", "", "d5 c4 e4 d3"),
        ("fFbD", "d3", "c5 e5 d2"),
        ("fAsH", "", "b6 f6 a4 g4"),
        ("fCbG", "", "c7 e7 a1 g1"),
        ("fsLbbJ", "", "a5 g5 b1 f1"),
        ("fN", "", "c6 e6"),
        ("fsN", "", "b5 f5"),
        ("fhN", "", "b5 c6 e6 f5"),
        ("lhN", "", "c6 b5 b3 c2"),
        ("frN", "", "f5"),
        ("rfN", "", "e6"),
        ("rvN", "", "e6 e2"),
        ("hrN", "", "e6 f3 c2 b5"),
        ("flF", "", "c5"),
        ("frlW", "", "d5 c4 e4"),
        ("fK", "", "c5 d5 e5"),
        ("fhK", "", "c5 d5 e5 c4 e4"),
        ("fR2", "", "d5 d6"),
        ("fW0", "d7", "d5 d6 d7"),
        ("fNN", "c6", "c6 e6 f8"),
        ("fDD", "d5", "d6 d8"),
        ("frAA", "e5 g7", "f6 h8"),
        ("nN", "d5 c4 e3", "f5 f3 c2 e2"),
        ("fnZ", "c6", "f7"),
        ("vnH", "d6", "d1"),
        ("fnNN", "e7", "c6 b8 e6"),
        ("fpR", "d5 d7", "d6 d7"),
        ("fpR3", "d5", "d6 d7"),
        ("gQ", "d6 e5 c4 b4", "d7 f6 b4"),
        ("gNN", "e6 c6", "f8 b8"),
    ] {
        let (from, movement) = ("d4".parse().unwrap(), betza(text));
        assert_eq!(
            movement.attacks(Color::White, from, squares(blockers)),
            squares(targets),
            "{text}"
        );
        let turn = |set: Bitboard| Bitboard(set.0.reverse_bits());
        let black = movement.attacks(Color::Black, "e5".parse().unwrap(), turn(squares(blockers)));
        assert_eq!(turn(black), squares(targets), "{text} for Black");
    }
}

#[test]
fn betza_that_is_not_understood_is_refused_where_it_stands() {
    for (text, offset, reason) in [
        ("WX", 1, "'X' is not one of the atoms"),
        ("Wfm", 1, "no atom"),
        ("3W", 0, "'3' is not one of the atoms"),
        ("KmqN", 2, "'q' (circular moves) is not supported"),
        ("FpW", 1, "a hopper needs a rider"),
        ("npR", 1, "only one of the prefixes"),
        ("hN", 0, "'h' names no direction of N"),
        ("hrF", 0, "'hr' names no direction of F"),
        ("feF", 0, "only on a capture"),
        (&"W F".repeat(40), 100, "at most 100 characters"),
    ] {
        let error = Movement::betza(text).unwrap_err();
        assert!(
            error.offset() == offset && error.to_string().contains(reason),
            "{text}: {error:?}"
        );
    }
}

#[test]
fn built_in_variants_give_fairy_stockfishs_counts() {
    let counts = [
        ("almost", 11_895),
        ("amazon", 12_483),
        ("chigorin", 11_408),
        ("hoppelpoppel", 9034),
        ("newzealand", 8976),
        ("knightmate", 6765),
        ("berolina", 28_328),
    ];
    let variants = Variants::default();
    assert_eq!(variants.names()[2..9], counts.map(|(name, _)| name));
    for (name, expected) in counts {
        let start = variants.get(name).unwrap().start();
        assert_eq!(
            perft::count(&start, 3, &perft::Options::default()).unwrap(),
            expected,
            "{name}"
        );
    }
}

#[test]
fn hoppers_and_lame_leapers_check_and_pin_in_their_own_ways() {
    for (variant, fen, expected, why) in [
        ("hoppers", "c6k/8/8/8/8/8/1P6/K1v5 w - -", "a1a2 a1b1 b2b3 b2b4", "no hurdle, no check"),
        ("hoppers", "c5rk/8/8/8/1B6/8/8/K7 w - -", "!b4a3 !b4a5 b4c5", "must not become a hurdle"),
        ("hoppers", "c6k/8/8/p7/8/N7/8/K7 w - -", "!a3b5 a1a2", "one of two hurdles is pinned"),
        ("hoppers", "c6k/8/8/8/8/N7/8/K7 w - -", "a3b5 !a1a2", "a hurdle ends check by leaving"),
        ("hoppers", "c5k1/8/8/p7/8/7R/8/K7 w - -", "h3a3 !h3h4", "a second hurdle blocks"),
        ("hoppers", "g5k1/8/8/8/8/8/7R/K7 w - -", "!h2a2 h2b2", "a grasshopper's hurdle"),
        ("lame", "7k/8/8/8/8/1h6/1R6/K7 w - -", "b2b3 !b2c2", "a horse pins its blocker"),
    ] {
        assert_moves(&position(variant, fen), expected, why);
    }
}

#[test]
fn castling_may_not_give_a_hopper_its_hurdle() {
    assert!(moves(&position("hoppers", "4k3/8/8/8/8/8/8/1c2K2R w K -")).contains("e1d1"));
    assert!(!moves(&position("hoppers", "4k3/8/8/8/8/8/8/1c2K2R w K -")).contains("e1g1"));
}

#[test]
fn berolina_pawns_capture_en_passant_straight_ahead() {
    let mut game = Game::from_position(position("berolina", "4k3/8/8/8/3p4/8/4P3/4K3 w - -"));
    game.play("e2c4").unwrap();
    assert_eq!(game.position().fen(), "4k3/8/8/8/2Pp4/8/8/4K3 b - d3c4 0 1");
    assert_eq!(game.play("d4d3").unwrap().kind(), MoveKind::EnPassant);
    assert_eq!(game.position().fen(), "4k3/8/8/8/8/3p4/8/4K3 w - - 0 2");
}

#[test]
fn insufficient_material_is_claimed_only_where_it_is_known() {
    for (variant, fen, drawn) in [
        ("almost", "4k3/8/8/8/8/8/8/4KN2 w - -", true),
        ("knightmate", "4k3/8/8/8/8/8/8/4K3 w - -", true),
        ("knightmate", "4k3/8/8/8/8/8/8/4KB2 w - -", false),
        ("hoppelpoppel", "4k3/8/8/8/8/8/8/4KN2 w - -", false),
        ("lame", "4k3/8/8/8/8/8/8/4KE2 w - -", false),
    ] {
        let outcome = Game::from_position(position(variant, fen)).outcome();
        assert_eq!(outcome.is_some(), drawn, "{variant} {fen}");
    }
    // A piece that cannot move hems its own king in, and a lone bishop mates.
    let stones = with('x', Movement::default());
    assert!(!stones.position("kx6/8/1K6/8/8/8/8/5B2 w - -").unwrap().cannot_mate(Color::White));
    // A lame king can give check and not be in check itself.
    let mate = with('k', betza("nN")).position("k7/r7/1K6/8/8/8/8/8 b - -").unwrap();
    assert!(mate.in_check() && !mate.cannot_mate(Color::White));
}

#[test]
fn derived_values_are_near_the_usual_ones() {
    let army = Army::chess();
    for (letter, usual) in [('p', 100), ('n', 320), ('b', 330), ('r', 500), ('q', 950)] {
        let value = army.value(letter).unwrap();
        assert!((value - usual).abs() * 12 < usual, "{letter}: {value}");
    }
    let value = |text| {
        let blueprint = Blueprint::chess("test").piece('x', betza(text)).unwrap();
        Army::new(blueprint).unwrap().value('x').unwrap()
    };
    let values = ["", "fW", "W", "nN", "N", "NN", "BN", "RN", "QN"].map(value);
    assert!(values.is_sorted_by(|a, b| a < b), "{values:?}");
}

#[test]
fn a_blueprint_that_cannot_be_played_is_refused() {
    let refusal = |letter, text| Army::new(Blueprint::chess("x").piece(letter, betza(text))?);
    assert_eq!(refusal('7', "W").unwrap_err(), ArmyError::Letter('7'));
    assert_eq!(refusal('p', "W").unwrap_err(), ArmyError::PawnMovement('p'));
    assert_eq!(refusal('p', "fWifmD").unwrap_err(), ArmyError::PawnMovement('p'));
    assert_eq!(refusal('n', "NimD").unwrap_err(), ArmyError::NotAPawn('n'));
    let kingless = Blueprint::chess("x").remove('k').unwrap();
    assert_eq!(Army::new(kingless).unwrap_err(), ArmyError::NoKing);
    assert_eq!(Army::new(Blueprint::chess("two words")).unwrap_err(), ArmyError::Name);
}

#[test]
fn fourteen_kinds_fit_and_each_can_be_promoted_to() {
    let add = |blueprint: Blueprint, letter| blueprint.piece(letter, betza("WA")).unwrap();
    let full = "acdefghi".chars().fold(Blueprint::chess("zoo"), add);
    let army = Army::new(full.clone().promotions("acdefghinbrq").unwrap()).unwrap();
    let position = Variant::from(army).position("7k/P7/8/8/8/8/8/K7 w - -").unwrap();
    assert_eq!(moves(&position).matches("a7a8").count(), 12);
    assert_eq!(Army::new(add(full, 'j')).unwrap_err(), ArmyError::TooManyKinds('j'));
}

/// Steps diagonally, and if that square is empty may slide on outward along a rank or file.
struct Gryphon;

impl MoveRule for Gryphon {
    fn reach(&self, _: Color, from: Square, occupied: Bitboard) -> Bitboard {
        let mut reach = Bitboard::EMPTY;
        for (x, y) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            for (files, ranks) in [(x, 0), (0, y)] {
                let mut next = from.offset(x, y);
                while let Some(square) = next {
                    reach |= Bitboard::of(square);
                    next = square.offset(files, ranks).filter(|_| !occupied.contains(square));
                }
            }
        }
        reach
    }
}

#[test]
fn a_rule_written_in_rust_moves_pins_and_is_played_by_the_search() {
    let mut variants = Variants::default();
    let blueprint = Blueprint::chess("gryphons").piece('g', Movement::rule(Gryphon)).unwrap();
    variants.add(Army::new(blueprint.promotions("g").unwrap()).unwrap()).unwrap();
    let gryphons = variants.get("gryphons").unwrap();

    let pinned = gryphons.position("1g5k/8/8/8/8/R7/8/K7 w - -").unwrap();
    assert_eq!(moves(&pinned), "a1a2 a1b1 a1b2 a3a2 a3a4 a3a5 a3a6 a3a7");

    let mut game = Game::from_position(gryphons.position("7k/6pp/8/8/8/G7/8/K7 w - -").unwrap());
    let mut limits = Limits::default();
    limits.depth = Some(4);
    let report = Searcher::new().analyse(&game, &limits, &Cancel::new(), |_| {});
    let best = report.best_move().unwrap();
    assert_eq!(notation::san(game.position(), best), "Gb7#");
    game.play_move(best).unwrap();
    assert_eq!(game.status(), Status::Checkmate);
}

/// A movement that the generator can take no shortcut with.
struct Opaque(Movement);

impl MoveRule for Opaque {
    fn reach(&self, color: Color, from: Square, occupied: Bitboard) -> Bitboard {
        self.0.attacks(color, from, occupied)
    }
}

#[test]
fn tables_and_skipped_tests_agree_with_testing_every_move() {
    for (seed, text) in (0..).zip(["pQW", "gQN", "nNNnZ", "DDAACC", "fpNN3bB2", "nHnGgR4"]) {
        let plain = with('n', Movement::rule(Opaque(betza(text))));
        random_game(&with('n', betza(text)), seed, |position| {
            let fen = position.fen();
            assert_eq!(moves(position), moves(&plain.position(&fen).unwrap()), "{text}: {fen}");
        });
    }
}

#[test]
fn fen_coordinates_san_and_pgn_round_trip_in_every_variant() {
    let variants = catalogue();
    for (name, seed) in variants.names()[2..].iter().flat_map(|&it| [(it, 1), (it, 2), (it, 3)]) {
        let variant = variants.get(name).unwrap();
        let game = random_game(&variant, seed, |position| {
            let fen = position.fen();
            let again = variant.position(&fen).unwrap();
            assert_eq!((again.fen(), again.key()), (fen.clone(), position.key()));
            let mut names = BTreeSet::new();
            for mv in position.legal_moves() {
                let (short, long) =
                    (notation::san(position, mv), notation::coordinates(position, mv));
                assert_eq!(notation::parse_san(position, &short), Ok(mv), "{name}: {fen}");
                assert_eq!(notation::parse_coordinates(position, &long), Ok(mv), "{name}: {fen}");
                assert!(names.insert(long));
            }
        });
        let text = pgn::Record::from_game(&game).to_string();
        let mut reader =
            pgn::Reader::with_variants(text.as_bytes(), variants.clone(), Variant::Chess);
        let record = reader.next().unwrap().unwrap();
        assert_eq!(Variant::of(record.end()).name(), name);
        assert_eq!(record.end().fen(), game.position().fen());
    }
}

#[test]
fn castling_keeps_a_name_of_its_own_where_the_king_could_walk_there() {
    let position = position("royal-rider", "3k4/8/8/8/8/8/8/C2K4 w Q -");
    let kind = |name| notation::parse_coordinates(&position, name).unwrap().kind();
    assert_eq!((kind("d1c1"), kind("d1a1")), (MoveKind::Normal, MoveKind::Castle));
    assert!(moves(&position).contains("d1a1"));
}
