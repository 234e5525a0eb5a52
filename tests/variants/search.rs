//! The search and the hand-set evaluation understand each part of the rules.

use tabiya::{Cancel, Color, Game, Limits, MinimaxPlayer, RandomPlayer, Report, Score, Searcher};
use tabiya::{notation, play_game};

use crate::common::{catalogue, game, random_game};

fn search(game: &Game, limits: Limits) -> Report {
    Searcher::new().analyse(game, &limits, &Cancel::new(), |_| {})
}

#[test]
fn it_finds_each_way_to_win() {
    for (variant, fen, best, moves) in [
        ("3check", "4k3/pppp1ppp/3q4/8/8/8/8/R5K1 w - - 1+3", "Re1#", 1),
        ("kingofthehill", "7k/8/8/8/8/6K1/8/8 w - -", "", 2),
        ("racingkings", "8/8/6K1/8/k7/8/8/8 w - -", "", 2),
        ("horde", "4k2r/8/8/8/8/8/7P/8 b - -", "Rxh2#", 1),
        ("antichess", "r7/8/8/8/8/8/8/1N6 w - -", "Na3", 1),
        ("atomic", "rnbqkbnr/1ppppppp/8/p3N3/8/8/PPPPPPPP/RNBQKB1R w KQkq -", "", 1),
        ("crazyhouse", "6rk/6pp/8/8/8/8/8/K7[N] w - -", "N@f7#", 1),
        ("losing-king", "r6k/8/8/8/8/8/8/1N5K w - -", "Na3", 1),
    ] {
        let game = game(variant, fen, "");
        let report = search(&game, Limits::depth(7));
        assert_eq!(report.score, Score::Mate(moves), "{variant}");
        let found = notation::san(game.position(), report.best_move().unwrap());
        assert!(best.is_empty() || found == best, "{variant}: {found}");
    }
}

#[test]
fn antichess_follows_a_series_of_offers_far_past_the_depth() {
    let fen = "rn1qkbnr/ppp1pppp/3p4/8/5PB1/8/bP1P3P/2B3N1 w - -";
    assert_eq!(search(&game("antichess", fen, ""), Limits::depth(4)).score, Score::Mate(6));
}

#[test]
fn a_finished_game_is_scored_by_its_result() {
    for (variant, fen, score) in [
        ("antichess", "8/8/8/8/8/8/8/k7 w - -", Score::Mate(1)),
        ("horde", "8/8/8/8/8/8/8/k7 w - -", Score::Mate(0)),
        ("racingkings", "k6K/8/8/8/8/8/8/8 w - -", Score::Centipawns(0)),
    ] {
        let report = search(&game(variant, fen, ""), Limits::depth(3));
        assert_eq!((report.score, report.best_move()), (score, None), "{variant}");
    }
}

/// In each pair, White stands better in the first position, and no short line decides either.
#[test]
fn the_evaluation_weighs_each_part() {
    let (board, start) = ("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3", "w - -");
    let checks = |counts| format!("rn2k3/pppppppp/8/8/8/8/PPPPPPPP/RN2K3 {start} {counts}");
    for (variant, better, worse) in [
        ("3check", checks("1+3"), checks("3+3")),
        ("crazyhouse", format!("{board}[N] {start}"), format!("{board}[P] {start}")),
        (
            "kingofthehill",
            format!("4k3/pppppppp/8/8/8/K7/PPPPPPPP/8 {start}"),
            format!("4k3/pppppppp/8/8/8/8/PPPPPPPP/K7 {start}"),
        ),
        (
            "racingkings",
            format!("8/8/8/8/7K/8/k7/qr4RQ {start}"),
            format!("8/8/8/8/8/8/k6K/qr4RQ {start}"),
        ),
    ] {
        let [better, worse] = [better, worse].map(|fen| {
            match search(&game(variant, &fen, ""), Limits::depth(1)).score {
                Score::Centipawns(score) => score,
                mate => panic!("{variant} {fen}: {mate}"),
            }
        });
        assert!(better > worse + 20, "{variant}: {better} and {worse}");
    }
}

#[test]
fn it_beats_random_moves_in_each_of_the_seven() {
    let variants = catalogue();
    for name in &variants.names()[9..16] {
        let mut game = Game::from_position(variants.get(name).unwrap().start());
        let (mut random, mut engine) =
            (RandomPlayer::new(1), MinimaxPlayer::new(Limits::nodes(1500)));
        play_game(&mut game, [&mut random, &mut engine], &Cancel::new(), |_, _| {});
        assert_eq!(game.outcome().unwrap().winner, Some(Color::Black), "{name}");
    }
}

#[test]
fn it_answers_with_a_legal_move_under_any_rules() {
    let (variants, limits) = (catalogue(), Limits::nodes(200));
    let mut engine = Searcher::new();
    for name in &variants.names()[9..] {
        random_game(&variants.get(name).unwrap(), 5, |position| {
            let game = Game::from_position(position.clone());
            let report = engine.analyse(&game, &limits, &Cancel::new(), |_| {});
            assert!(game.legal_moves().contains(&report.best_move().unwrap()), "{position:?}");
        });
    }
}
