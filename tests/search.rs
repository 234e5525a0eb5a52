//! The search, through the public API.

mod common;

use common::{START, WIKI, game};
use tabiya::{
    Cancel, Color, Game, Limits, MinimaxPlayer, Report, Score, Searcher, Status, Strength,
    notation, play_game,
};

fn analyse(game: &Game, limits: &Limits) -> Report {
    Searcher::new().analyse(game, limits, &Cancel::new(), |_| {})
}

fn mate_limit(moves: u32) -> Limits {
    let mut limits = Limits::default();
    limits.mate = Some(moves);
    limits
}

/// Plays the line, and requires that a mate score comes with exactly its mate.
fn check_line(game: &Game, report: &Report) {
    let mut game = game.clone();
    report.line.iter().for_each(|&mv| game.play_move(mv).unwrap());
    if let Score::Mate(moves) = report.score {
        assert_eq!(game.status(), Status::Checkmate, "{game:?}");
        assert_eq!(
            report.line.len() as i32,
            if moves > 0 { 2 * moves - 1 } else { -2 * moves },
            "{game:?}"
        );
    }
}

#[test]
fn one_thread_repeats_itself_exactly() {
    for limits in [Limits::depth(8), Limits::nodes(20_000)] {
        let [first, second] = [(); 2].map(|()| analyse(&game(WIKI[1].0, ""), &limits));
        assert_eq!(
            (first.line, first.score, first.nodes),
            (second.line, second.score, second.nodes)
        );
    }
}

#[test]
fn what_was_learned_lasts_until_it_is_cleared() {
    let (mut player, game) = (Searcher::new(), game(WIKI[5].0, ""));
    let nodes = |player: &mut Searcher| {
        player.analyse(&game, &Limits::depth(8), &Cancel::new(), |_| {}).nodes
    };
    let first = nodes(&mut player);
    assert_ne!(nodes(&mut player), first);
    player.clear();
    assert_eq!(nodes(&mut player), first);
}

#[test]
fn asking_for_a_mate_finds_it_or_ends() {
    for (fen, moves) in [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 2), // A rook sacrifice and zugzwang.
        ("8/8/8/8/8/2K5/8/k2N3R b - -", -2),
        ("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -", 3),
        ("2k5/8/8/3K4/8/8/8/R7 w - -", 4),
    ] {
        let game = game(fen, "");
        let report = analyse(&game, &mate_limit(i32::unsigned_abs(moves)));
        check_line(&game, &report);
        assert!(
            moves < 0 || matches!(report.score, Score::Mate(found @ 1..) if found <= moves),
            "{fen}: {report:?}"
        );
    }
    assert!(matches!(analyse(&game(START, ""), &mate_limit(2)).score, Score::Centipawns(_)));
}

#[test]
fn every_line_of_a_mating_attack_is_whole_wherever_it_is_cut_off() {
    for fen in
        ["8/8/8/3k4/8/8/8/Q3K3 w - -", "8/8/8/4k3/8/8/8/R3K3 w - -", "8/8/8/3k4/8/8/8/2B1KB2 w - -"]
    {
        let (mut game, mut player) = (game(fen, ""), Searcher::new());
        while game.outcome().is_none() && !game.status().is_claimable_draw() {
            let limits = Limits::nodes(30_000 + 997 * game.moves().len() as u64);
            let report =
                player.analyse(&game, &limits, &Cancel::new(), |report| check_line(&game, report));
            game.play_move(report.line[0]).unwrap();
        }
        assert_eq!(game.status(), Status::Checkmate, "{game:?}");
    }
}

#[test]
fn only_a_third_repetition_saves_a_lost_game() {
    let (fen, shuffle) = ("5rk1/5ppp/8/8/8/8/Q4PPP/R5K1 w - -", "a1b1 g8h8 b1a1");
    let once = analyse(&game(fen, shuffle), &Limits::depth(6));
    assert!(matches!(once.score, Score::Centipawns(..-200)), "{once:?}");
    let twice = game(fen, &format!("{shuffle} h8g8 {shuffle}"));
    let report = analyse(&twice, &Limits::depth(6));
    assert_eq!((report.score, report.line.len()), (Score::Centipawns(0), 1));
    assert_eq!(notation::coordinates(twice.position(), report.line[0]), "h8g8");
}

#[test]
fn mate_on_the_hundredth_half_move_wins() {
    assert_eq!(
        analyse(&game("7k/8/6K1/8/8/8/8/R7 w - - 99 80", ""), &Limits::depth(4)).score,
        Score::Mate(1)
    );
    assert_eq!(
        analyse(&game("8/7k/8/5K2/8/8/8/R7 w - - 99 80", ""), &Limits::depth(4)).score,
        Score::Centipawns(0)
    );
}

#[test]
fn a_bare_king_is_mated_without_dawdling() {
    for fen in [
        "8/8/8/4k3/8/8/8/R3K3 w - - 40 1",
        "8/8/8/4k3/8/8/8/2B1KB2 w - - 20 1",
        "2b1kb2/8/8/8/3K4/8/8/8 b - - 20 1",
    ] {
        let (mut game, mut player) = (game(fen, ""), Searcher::new());
        while game.status() != Status::Checkmate {
            assert!(!game.status().is_claimable_draw(), "{game:?}");
            let report = player.analyse(&game, &Limits::nodes(20_000), &Cancel::new(), |_| {});
            game.play_move(report.line[0]).unwrap();
        }
    }
}

#[test]
fn dead_draws_are_level_and_their_neighbours_are_won() {
    let score = |fen| match analyse(&game(fen, ""), &Limits::nodes(20_000)).score {
        Score::Centipawns(score) => score,
        _ => 10_000,
    };
    for (drawn, won) in [
        ("7k/8/8/7P/8/3B4/8/4K3 w - -", "7k/8/8/7P/8/4B3/8/4K3 w - -"),
        ("8/8/3k4/8/8/3NN3/3K4/8 w - -", "8/8/3k4/8/8/3NB3/3K4/8 w - -"),
        ("8/8/3k4/8/8/3B1B2/3K4/8 w - -", "8/8/3k4/8/8/3BB3/3K4/8 w - -"),
        ("8/8/3k4/8/3K4/3P4/8/8 w - -", "8/8/3k4/8/3K4/3P4/8/8 b - -"),
        ("1k6/8/8/P7/P7/8/8/4K3 w - -", "1k6/8/8/P7/1P6/8/8/4K3 w - -"),
    ] {
        assert_eq!(score(drawn), 0, "{drawn}");
        assert!(score(won).abs() > 150, "{won}");
    }
}

#[test]
fn a_lead_that_leads_nowhere_fades_and_a_slow_win_does_not() {
    let judge = |fen| analyse(&game(fen, ""), &Limits::nodes(5_000_000)).score;
    // Vancura's rook ending, and a bishop's pawn against the queen.
    for drawn in ["R7/6k1/P4r2/8/8/8/8/6K1 w - -", "7K/8/8/8/4Q3/8/2p5/1k6 w - -"] {
        assert!(matches!(judge(drawn), Score::Centipawns(..30)), "{drawn}");
    }
    // Lucena's, and a centre pawn.
    for won in ["1K6/1P1k4/8/8/8/8/r7/2R5 w - -", "7K/8/8/8/4Q3/8/3p4/2k5 w - -"] {
        assert!(matches!(judge(won), Score::Centipawns(200..) | Score::Mate(1..)), "{won}");
    }
}

#[test]
fn a_proven_result_has_certain_chances() {
    let judge = |fen| analyse(&game(fen, ""), &Limits::nodes(20_000));
    for drawn in [
        "4k3/8/8/8/8/8/8/4K3 w - -",
        "7k/8/8/7P/8/3B4/8/4K3 w - -",
        "8/8/3k4/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/RR2K3 w - -",
    ] {
        assert_eq!(
            (judge(drawn).score, judge(drawn).wdl),
            (Score::Centipawns(0), [0, 1000, 0]),
            "{drawn}"
        );
    }
    assert_eq!(judge("7k/8/6K1/8/8/8/8/1Q6 b - -").wdl, [0, 0, 1000]);
}

#[test]
fn a_piece_is_given_up_for_a_dead_draw() {
    // The knight takes the g-pawn, which leaves a rook's pawn and the wrong bishop.
    let game = game("7k/8/8/4n2P/6P1/7K/2B5/8 b - -", "");
    let report = analyse(&game, &Limits::nodes(20_000));
    assert_eq!(report.score, Score::Centipawns(0));
}

#[test]
fn sparse_endings_keep_deepening() {
    let mut state = 1_u64;
    let mut random_fen = |pieces: &str| {
        let mut squares = ['1'; 64];
        for piece in pieces.chars() {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            squares[(state >> 58) as usize] = piece;
        }
        let ranks: Vec<String> = squares.chunks(8).map(String::from_iter).collect();
        let merged = (2..=8)
            .rev()
            .fold(ranks.join("/"), |fen, run| fen.replace(&"1".repeat(run), &run.to_string()));
        format!("{merged} w - -")
    };
    let mut fens = vec![
        "7k/8/8/7P/8/3B4/8/4K3 w - -".to_owned(),
        "4k3/4b3/8/1p1p1p1p/1P1P1P1P/8/4B3/4K3 w - -".to_owned(),
        "6k1/8/6p1/5pPp/5P1P/8/3B4/4K3 w - -".to_owned(),
    ];
    for pieces in ["KBPk", "KPkp", "KRkr", "KRkb", "KNNk", "KBkp", "KBPkb", "KQkq"] {
        let is_legal = |fen: &String| tabiya::Chess::from_fen(fen).is_ok();
        fens.extend(std::iter::repeat_with(|| random_fen(pieces)).find(is_legal));
    }
    for fen in fens {
        let [short, long] =
            [10_000, 250_000].map(|nodes| analyse(&game(&fen, ""), &Limits::nodes(nodes)));
        let is_solved = long.depth > 100 || matches!(long.score, Score::Mate(_));
        assert!(
            is_solved || long.depth >= short.depth + 4,
            "{fen}: {} and {}",
            short.depth,
            long.depth
        );
        assert!(long.selective_depth <= long.depth + 30, "{fen}: {long:?}");
    }
}

#[test]
fn the_deepest_search_fits_the_smallest_usual_stack() {
    let search =
        || analyse(&game("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -", ""), &Limits::nodes(1_500_000));
    let report =
        std::thread::Builder::new().stack_size(1 << 20).spawn(search).unwrap().join().unwrap();
    assert!(report.depth > 30, "{report:?}");
}

#[test]
fn a_higher_level_beats_a_lower_one_with_either_colour() {
    for strong in Color::ALL {
        let [mut white, mut black] = Color::ALL.map(|color| {
            let mut player = MinimaxPlayer::new(Limits::depth(20));
            player
                .searcher_mut()
                .set_strength(Strength::level(if color == strong { 15 } else { 0 }).unwrap());
            player
        });
        let outcome =
            play_game(&mut Game::new(), [&mut white, &mut black], &Cancel::new(), |_, _| {});
        assert_eq!(outcome.unwrap().winner, Some(strong));
    }
}
