//! The seven variants of Lichess.

use tabiya::{Color, Game, Position, Status, Variant, Variants, notation, perft, pgn};

use crate::common::{assert_moves, game, moves, position};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

#[test]
fn counts_are_those_of_python_chess() {
    for (variant, fen, expected) in [
        ("3check", "r3k2r/1p3p2/8/2b5/5B2/8/1P3P2/R3K2R w KQkq - 1+2 0 1", 45_149),
        ("kingofthehill", "8/2r2p2/3k4/8/8/2K5/4P3/5B2 w - -", 782),
        ("racingkings", "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - -", 11_264),
        ("racingkings", "8/1k4K1/8/3n4/8/1B6/5r2/4R3 w - -", 11_266),
        ("horde", "r3k3/pP6/8/2PpP3/8/1p6/P4P2/P1P2P2 w q d6", 2_844),
        ("antichess", KIWIPETE, 487),
        ("atomic", KIWIPETE, 88_298),
        ("crazyhouse", "r3k3/1P6/8/8/8/2q~5/3P4/4K2R[Np] w Kq -", 222_470),
    ] {
        let nodes = perft::count(&position(variant, fen), 3, &perft::Options::default());
        assert_eq!(nodes.unwrap(), expected, "{variant} {fen}");
    }
}

#[test]
fn each_answers_to_the_names_that_programs_use() {
    let variants = Variants::default();
    for (name, spellings) in [
        ("3check", ["Three-check", "threeCheck", "3-check"]),
        ("kingofthehill", ["King of the Hill", "kingOfTheHill", "KOTH"]),
        ("racingkings", ["Racing Kings", "racingKings", "racing-kings"]),
        ("crazyhouse", ["Crazyhouse", "Crazy House", "ZH"]),
    ] {
        assert_eq!(spellings.map(|it| variants.get(it).unwrap().name().to_owned()), [name; 3]);
    }
}

#[test]
fn games_end_by_their_own_rules() {
    let [white, black] = Color::ALL.map(Some);
    for (variant, fen, line, status, winner) in [
        ("3check", START, "e4 e5 Bc4 a6 Bxf7 Kxf7 Qh5 g6 Qxg6", Status::CheckCount, white),
        ("3check", "k7/8/8/8/8/8/8/K7 w - -", "", Status::InsufficientMaterial, None),
        ("kingofthehill", "8/8/3k4/8/8/8/8/K7 b - -", "Ke5", Status::Goal, black),
        ("racingkings", "8/6K1/k7/8/8/8/8/8 w - -", "Kg8", Status::Goal, white),
        ("racingkings", "8/k5K1/8/8/8/8/8/8 w - -", "Kg8 Ka8", Status::Goal, None),
        ("racingkings", "8/k5K1/8/8/8/8/8/8 w - -", "Kg8 Kb7", Status::Goal, white),
        ("racingkings", "8/k5K1/8/8/8/8/8/8 b - -", "Ka8", Status::Goal, black),
        ("racingkings", "4R3/k5K1/8/8/8/8/8/8 w - -", "Kg8", Status::Goal, white),
        ("horde", "8/8/8/8/8/8/k7/P7 b - -", "Kxa1", Status::Extinction, black),
        ("horde", "k7/p7/PPP5/8/8/8/8/8 w - -", "c7 axb6 c8=Q Ka7 Qb7", Status::Checkmate, white),
        ("horde", "8/8/8/8/k7/p7/P7/8 w - -", "", Status::Stalemate, None),
        ("antichess", "8/8/8/8/8/8/r7/K7 w - -", "Kxa2", Status::Extinction, black),
        ("antichess", "8/8/8/8/8/p7/P7/8 w - -", "", Status::Stalemate, white),
        ("antichess", "8/8/8/8/8/8/b7/B7 w - -", "", Status::InsufficientMaterial, None),
        ("atomic", START, "Nf3 a6 Ne5 a5 Nxf7", Status::Explosion, white),
        ("atomic", "k7/8/8/8/8/8/8/1R2K3 w - -", "", Status::InsufficientMaterial, None),
        ("crazyhouse", "k7/8/K7/8/8/8/8/8[R] w - -", "R@h8", Status::Checkmate, white),
    ] {
        let game = game(variant, fen, line);
        let outcome = game.outcome().unwrap_or_else(|| panic!("{variant} {fen} goes on"));
        assert_eq!((game.status(), outcome.winner), (status, winner), "{variant} {fen} {line}");
        assert!(status == Status::InsufficientMaterial || game.legal_moves().is_empty());
    }
}

#[test]
fn rare_moves_are_judged_rightly() {
    for (variant, fen, expected, why) in [
        ("atomic", "7k/8/8/8/8/8/1n6/KR6 w - -", "!a1b2 !b1b2 b1c1", "no own king may explode"),
        ("atomic", "6rk/8/8/8/8/8/r7/K5R1 w - -", "g1g8 !g1g7", "exploding comes before check"),
        ("atomic", "8/8/8/8/8/1k6/7r/K7 w - -", "a1a2 a1b2", "kings that touch are safe"),
        ("atomic", "r6k/1n6/8/8/8/8/8/KR6 w - -", "b1b7 !b1b6", "a blast removes the checker"),
        ("atomic", "r6k/8/8/8/Nn6/8/8/KR6 w - -", "!b1b4 b1b3", "a blast removes the shield"),
        ("atomic", "8/8/8/8/8/8/4k3/r3K2R w K -", "e1g1", "the rook shields after castling"),
        ("racingkings", "8/8/8/8/8/k7/N7/R6K w - -", "!a2c3 a1b1", "no discovered check"),
        ("horde", "4k3/8/8/8/8/8/8/P7 w - -", "a1a2 a1a3", "a double step from the first rank"),
        ("antichess", "8/P7/8/8/8/8/8/7k w - -", "a7a8k a7a8q", "promotion to a king"),
        ("antichess", "7k/8/8/pP6/8/8/8/7K w - a6", "b5a6 !b5b6 !h1h2", "en passant is forced"),
        ("crazyhouse", "r6k/8/8/8/8/8/8/K7[PN] w - -", "N@a4 P@a2 !N@b4", "a drop blocks"),
        ("crazyhouse", "7k/8/8/8/8/8/8/K7[PN] w - -", "N@b8 !P@b8 !P@b1", "no pawn on an end"),
    ] {
        assert_moves(&position(variant, fen), expected, why);
    }
    let passed = game("horde", "4k3/8/8/8/8/1p6/8/P7 w - -", "a3");
    assert_moves(passed.position(), "!b3a2", "no en passant after a step from the first rank");
}

#[test]
fn an_explosion_spares_pawns_and_takes_castling_rights() {
    let mut game = game("atomic", "rn2k2r/pp6/8/8/8/8/8/1R2K3 w kq -", "Rxb7");
    assert_eq!(game.position().fen(), "4k2r/p7/8/8/8/8/8/4K3 b k - 0 1");
    game.undo();
    assert_eq!(game.position().fen(), "rn2k2r/pp6/8/8/8/8/8/1R2K3 w kq - 0 1");
}

#[test]
fn a_promoted_piece_returns_as_a_pawn() {
    let mut game = game("crazyhouse", "1n5k/P7/2n5/8/8/8/8/K7[] w - -", "axb8=Q");
    assert_eq!(game.position().fen(), "1Q~5k/8/2n5/8/8/8/8/K7[N] b - - 0 1");
    game.play_san("Nxb8").unwrap();
    assert_eq!(game.position().fen(), "1n5k/8/8/8/8/8/8/K7[Np] w - - 0 2");
    assert!(game.to_string().ends_with("White: in hand N\nBlack: in hand p"));
    assert_eq!(game.legal_moves_from("e4".parse().unwrap()), []);
}

#[test]
fn crazyhouse_repeats_across_captures_and_has_no_fifty_move_rule() {
    assert_eq!(
        game("crazyhouse", "7k/8/8/3n4/8/2N5/8/K7[] w - - 200 300", "Kb1").status(),
        Status::Active
    );
    let swap = "N@h7 Kxh7 Ka2 N@a1 Kxa1 Kh8 Kb1 Kg8 Kb2 Kg7 Ka1 Kh8";
    let thrice = game("crazyhouse", "7k/8/8/8/8/8/8/K7[Nq] w - -", swap);
    assert_eq!(thrice.status(), Status::ThreefoldRepetition);
}

#[test]
fn a_fen_is_read_in_each_spelling() {
    let kings = "k7/8/8/8/8/8/8/K7";
    for (variant, given, written) in [
        ("3check", " w - - 2+1 4 9", " w - - 2+1 4 9"),
        ("3check", " w - - 4 9 +1+2", " w - - 2+1 4 9"),
        ("3check", " w - - 2+1", " w - - 2+1 0 1"),
        ("3check", " w - - 4 9", " w - - 3+3 4 9"),
        ("crazyhouse", "/pPQn w - - 0 1", "[QPnp] w - - 0 1"),
        ("crazyhouse", "/ w - -", "[] w - - 0 1"),
        ("crazyhouse", "[-] w - -", "[] w - - 0 1"),
        ("crazyhouse", " w - -", "[] w - - 0 1"),
    ] {
        assert_eq!(
            position(variant, &format!("{kings}{given}")).fen(),
            format!("{kings}{written}")
        );
    }
}

#[test]
fn a_faulty_fen_is_refused_with_its_cause() {
    let crowded = format!("k7/8/8/8/8/8/8/K7[{}] w - -", "p".repeat(65));
    for (variant, fen, cause) in [
        ("3check", "k7/8/8/8/8/8/8/K7 w - - 3+x 0 1", "'3+x' is not like 3+3"),
        ("3check", "k7/8/8/8/8/8/8/K7 w - - 300+3 0 1", "counts up to 99"),
        ("3check", "k7/8/8/8/8/8/8/K7[N] w - -", "rank 1 has more than 8 squares"),
        ("crazyhouse", "k7/8/8/8/8/8/8/K7[Z] w - -", "pocket field is wrong: 'Z' is no piece"),
        ("crazyhouse", "k7/8/8/8/8/8/8/K7[K] w - -", "it holds a king"),
        ("crazyhouse", &crowded, "more than 64 pieces"),
        ("crazyhouse", "k7/8/8/8/8/8/8/K1~6 w - -", "holds '~'"),
        ("crazyhouse", "k7/8/8/8/8/8/8/KP6 w - -", "b1, an end rank"),
        ("crazyhouse", "", "no board field"),
        ("horde", "kP6/8/8/8/8/8/8/8 w - -", "b8, an end rank"),
        ("atomic", "8/8/8/8/8/8/8/8 w - -", "White has 0 kings"),
        ("atomic", "k7/8/8/8/8/8/8/R6K w - -", "Black's king can be captured"),
        ("kingofthehill", "k7/8/8/8/8/8/8/R7 b - -", "White has 0 kings"),
    ] {
        let error = Variants::default().get(variant).unwrap().position(fen).unwrap_err();
        assert!(error.to_string().contains(cause), "{variant} {fen}: {error}");
    }
}

#[test]
fn an_illegal_move_is_told_which_rule_it_breaks() {
    for (variant, fen, text, reason) in [
        ("antichess", "8/8/8/8/8/8/r7/K7 w - -", "Kb1", "a capture is compulsory"),
        ("atomic", "7k/8/8/8/8/8/1n6/KR6 w - -", "Rxb2", "the mover's own king"),
        ("racingkings", "8/8/8/8/8/k7/8/1R5K w - -", "Rb3", "may not give check"),
        ("kingofthehill", "8/8/8/3k4/8/8/8/K7 w - -", "Kb1", "the game is over"),
        ("crazyhouse", "7k/8/8/8/8/8/8/K7[P] w - -", "N@e4", "White has no knight in hand"),
        ("crazyhouse", "7k/8/8/8/8/8/8/K7[P] w - -", "@e8", "cannot be dropped on rank 8"),
        ("crazyhouse", "7k/8/8/8/8/8/8/K7[N] w - -", "n@h8", "h8 is not empty"),
        ("crazyhouse", "r6k/8/8/8/8/8/8/K7[N] w - -", "N@e4", "the king would be in check"),
        ("crazyhouse", "7k/8/8/8/8/8/8/K7[N] w - -", "e4e4", "no piece on e4"),
        ("chess", START, "N@e4", "no drops"),
    ] {
        let error = notation::parse_san(&position(variant, fen), text).unwrap_err();
        assert!(error.to_string().contains(reason), "{variant} {text}: {error}");
    }
}

#[test]
fn pgn_is_read_and_written_as_lichess_does() {
    let text = "[Variant \"Crazyhouse\"]\n\n1. e4 d5 2. exd5 Qxd5 3. @e4 P@e6 4. P@d6?! *";
    assert!(text.parse::<pgn::Record>().unwrap_err().to_string().contains("no pawn in hand"));
    let record: pgn::Record = text.replace("4. P@d6?!", "").parse().unwrap();
    assert!(record.to_string().contains("3. P@e4 P@e6"));
    assert!(moves(record.end()).contains("e4d5"));

    let won: Game = game("3check", START, "e4 e5 Bc4 a6 Bxf7 Kxf7 Qh5 g6 Qxg6");
    let text = pgn::Record::from_game(&won).to_string();
    assert!(text.contains("[Variant \"Three-check\"]") && text.contains("5. Qxg6# 1-0"), "{text}");
    assert_eq!(Variant::of(text.parse::<pgn::Record>().unwrap().end()).name(), "3check");
}
