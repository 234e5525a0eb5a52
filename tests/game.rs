//! `Game`: its statuses, its history, its clocks and its observers.

mod common;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use common::{START, game};
use tabiya::Color::{Black, White};
use tabiya::{
    Clock, Color, Ending, Game, GameEvent, Outcome, PlayError, Position, Status, TimeControl,
};

const SCHOLARS_MATE: &str = "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7";
const THERE_AND_BACK: &str = "g1f3 g8f6 f3g1 f6g8 ";

#[test]
fn the_scholars_mate_ends_the_game_and_undo_reopens_it() {
    let mut game = game(START, SCHOLARS_MATE);
    let mate = Outcome::win(White, Ending::Rule(Status::Checkmate));
    assert_eq!((game.status(), game.outcome()), (Status::Checkmate, Some(mate.clone())));
    assert_eq!(game.play("e8f7"), Err(PlayError::Over(mate)));
    game.undo();
    assert_eq!((game.status(), game.outcome(), game.side_to_move()), (Status::Active, None, White));
    let before = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4";
    assert_eq!(game.position().fen(), before);
    assert_eq!(std::iter::from_fn(|| game.undo()).count(), 6);
    assert_eq!(game.position().fen(), START);
}

#[test]
fn every_status_is_reached() {
    let rook = |clock: u32| format!("7k/8/6K1/8/8/8/P7/1R6 w - - {clock} 90");
    let cases = [
        (START.into(), "e2e4".into(), Status::Active, false),
        (START.into(), "e2e4 f7f6 d1h5".into(), Status::Check, false),
        (START.into(), SCHOLARS_MATE.into(), Status::Checkmate, true),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1".into(), "f1f7".into(), Status::Stalemate, true),
        (START.into(), THERE_AND_BACK.into(), Status::Active, false),
        (START.into(), THERE_AND_BACK.repeat(2), Status::ThreefoldRepetition, false),
        (START.into(), THERE_AND_BACK.repeat(3), Status::ThreefoldRepetition, false),
        (START.into(), THERE_AND_BACK.repeat(4), Status::FivefoldRepetition, true),
        (rook(98), "b1b2".into(), Status::Active, false),
        (rook(99), "b1b2".into(), Status::FiftyMoves, false),
        (rook(99), "a2a3".into(), Status::Active, false),
        (rook(148), "b1b2".into(), Status::FiftyMoves, false),
        (rook(149), "b1b2".into(), Status::SeventyFiveMoves, true),
        // Mate outranks a draw.
        (rook(99), "b1b8".into(), Status::Checkmate, true),
        (rook(149), "b1b8".into(), Status::Checkmate, true),
        ("7k/8/8/8/8/8/r7/K7 w - - 0 1".into(), "a1a2".into(), Status::InsufficientMaterial, true),
    ];
    for (fen, moves, status, is_over) in cases {
        let game = game(&fen, &moves);
        assert_eq!((game.status(), game.outcome().is_some()), (status, is_over), "{fen}: {moves}");
    }
}

#[test]
fn material_is_insufficient_only_if_no_mate_can_be_built() {
    let is_drawn = |ranks: &str| {
        game(&format!("k7/8/8/8/8/8/{ranks} w - - 0 1"), "").status()
            == Status::InsufficientMaterial
    };
    for ranks in ["8/K7", "8/K1B5", "8/K1N5", "8/K1B1b3", "8/K1B1B1B1"] {
        assert!(is_drawn(ranks), "{ranks}");
    }
    for ranks in ["P7/K7", "8/K1R5", "8/K1Bb4", "8/K1BB4", "8/K1NN4", "8/K1N1n3", "8/K1B1n3"] {
        assert!(!is_drawn(ranks), "{ranks}");
    }
}

#[test]
fn a_repetition_needs_the_same_side_to_move() {
    // The rook loses a move, so the third time it is Black's turn.
    let moves = "a1a2 h8g8 a2a1 g8h8 a1a2 h8g8 a2a3 g8h8 a3a1";
    assert_eq!(game("7k/8/8/8/8/8/8/R3K3 w - - 0 1", moves).status(), Status::Active);
}

#[test]
fn a_repetition_needs_the_same_rights() {
    let rooks = "a1b1 a8b8 b1a1 b8a8 ";
    let status = |times| game("r3k3/8/8/8/8/8/8/R3K3 w Qq - 0 1", &rooks.repeat(times)).status();
    assert_eq!([status(2), status(3)], [Status::Active, Status::ThreefoldRepetition]);

    // The double step leaves a right to capture only if the capture is legal.
    let moves = format!("e2e4 {}", "a4a5 h1g1 a5a4 g1h1 ".repeat(2));
    assert_eq!(game("8/8/8/8/k2p4/8/4P3/7K w - - 0 1", &moves).status(), Status::Active);
    let pinned = "8/8/8/8/k2p3R/8/4P3/7K w - - 0 1";
    assert_eq!(game(pinned, &moves).status(), Status::ThreefoldRepetition);
}

#[test]
fn redo_replays_what_was_undone_until_a_new_move() {
    let mut game = game(START, "e2e4 e7e5 g1f3");
    let (fen, undone) = (game.position().fen(), [game.undo(), game.undo()]);
    assert!(game.play("e7e4").is_err());
    assert_eq!([game.redo(), game.redo(), game.redo()], [undone[1], undone[0], None]);
    assert_eq!(game.position().fen(), fen);
    game.undo();
    game.undo();
    game.play("c7c5").unwrap();
    assert_eq!((game.redo(), game.moves().len()), (None, 2));
}

#[test]
fn a_promotion_without_a_letter_is_to_a_queen() {
    let last_rank =
        |mv| game("8/4P3/8/8/8/8/p7/k1K5 w - - 0 1", mv).position().fen()[..3].to_owned();
    assert_eq!(["e7e8", "e7e8n", "e7e8r"].map(last_rank), ["4Q3", "4N3", "4R3"]);
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut game = game(START, "e2e4 f7f6 d1h5");
    let fen = game.position().fen();
    for text in ["a7a6", "e8f7", "h5h6", "g7g6q", "g7", "", "é2é4", "0000"] {
        assert!(matches!(game.play(text), Err(PlayError::Move(_))), "{text}");
    }
    let foreign = Game::new().legal_moves()[0];
    assert!(game.play_move(foreign).is_err());
    assert_eq!((game.position().fen(), game.moves().len()), (fen, 3));
    assert_eq!(game.legal_moves(), game.legal_moves_from("g7".parse().unwrap()));
}

/// A game with a running clock, and a function that lets seconds pass.
fn timed(fen: &str, control: &str) -> (Game, impl Fn(u64) + use<>) {
    let seconds = Arc::new(AtomicU64::new(0));
    let source = Arc::clone(&seconds);
    let now = move || Duration::from_secs(source.load(Ordering::Relaxed));
    let mut game = game(fen, "");
    game.set_clock(Clock::with_time_source(control.parse().unwrap(), now));
    game.start_clock();
    (game, move |passed| _ = seconds.fetch_add(passed, Ordering::Relaxed))
}

fn seconds_left(game: &Game) -> [u64; 2] {
    Color::ALL.map(|color| game.clock().unwrap().remaining(color).as_secs())
}

#[test]
fn only_the_movers_time_runs_and_the_increment_comes_after_the_move() {
    let (mut game, wait) = timed(START, "60+2");
    wait(10);
    assert_eq!(seconds_left(&game), [50, 60]);
    game.play("e2e4").unwrap();
    wait(5);
    assert_eq!(seconds_left(&game), [52, 55]);
    game.stop_clock();
    wait(1000);
    game.start_clock();
    assert_eq!(seconds_left(&game), [52, 55]);
    game.undo();
    assert_eq!((seconds_left(&game), game.clock().unwrap().running()), ([60, 60], Some(White)));
}

#[test]
fn each_period_adds_the_base_time() {
    let (mut game, wait) = timed(START, "2/60");
    let mut seen = Vec::new();
    for mv in THERE_AND_BACK.split_whitespace() {
        wait(10);
        game.play(mv).unwrap();
        seen.push((seconds_left(&game), game.clock().unwrap().moves_to_go(White).unwrap()));
    }
    assert_eq!(seen, [([50, 60], 1), ([50, 50], 1), ([100, 50], 2), ([100, 100], 2)]);
}

#[test]
fn with_no_base_time_each_side_starts_with_the_increment() {
    let (mut game, wait) = timed(START, "0+5");
    assert_eq!(seconds_left(&game), [5, 5]);
    wait(3);
    game.play("e2e4").unwrap();
    assert_eq!(seconds_left(&game), [7, 5]);
    assert_eq!(game.clock().unwrap().control().to_string(), "0+5");
}

#[test]
fn a_move_after_the_flag_has_fallen_is_too_late() {
    let (mut game, wait) = timed(START, "60+30");
    wait(59);
    game.check_flag();
    assert_eq!(game.outcome(), None);
    wait(1);
    let loss = Outcome::win(Black, Ending::FlagFall(White));
    assert_eq!(game.play("e2e4"), Err(PlayError::Over(loss)));
}

#[test]
fn a_fallen_flag_is_a_draw_if_the_other_side_cannot_mate() {
    // A knight can mate a king that its own pawn hems in.
    for (ranks, winner) in [("8/K5Q1", None), ("7p/K5Q1", Some(Black)), ("P7/K6n", Some(Black))] {
        let (mut game, wait) = timed(&format!("k7/8/8/8/8/8/{ranks} w - - 0 1"), "1");
        wait(1);
        game.check_flag();
        let outcome = game.outcome().unwrap();
        assert_eq!((outcome.winner, outcome.ending), (winner, Ending::FlagFall(White)), "{ranks}");
    }
}

#[test]
fn the_clock_stops_with_the_game() {
    let (mut game, wait) = timed(START, "60");
    for mv in SCHOLARS_MATE.split(' ') {
        game.play(mv).unwrap();
    }
    wait(100);
    game.check_flag();
    assert_eq!(seconds_left(&game), [60, 60]);
    assert_eq!(game.outcome().unwrap().ending, Ending::Rule(Status::Checkmate));
}

#[test]
fn senseless_time_controls_are_refused() {
    for text in ["", "0", "0+0", "-1", "1+-1", "0/60", "x/60", "1+", "nan", "inf", "1e30", "1+2+3"]
    {
        assert!(text.parse::<TimeControl>().is_err(), "{text}");
    }
}

#[test]
fn observers_hear_each_event_once_and_in_order() {
    let mut game = game(START, "f2f3 e7e5 g2g4");
    let (sender, events) = mpsc::channel();
    game.observe(move |game: &Game, event: &GameEvent| {
        sender.send((game.moves().len(), event.clone())).unwrap();
    });
    assert!(game.play("d8d4").is_err());
    game.clone().play("a7a6").unwrap();
    let mv = game.play("d8h4").unwrap();
    game.undo();
    game.redo();
    game.undo();
    let resigned = Outcome::win(White, Ending::Resignation);
    game.end(resigned.clone());
    game.end(Outcome::draw(Ending::Agreement));

    let mate = Outcome::win(Black, Ending::Rule(Status::Checkmate));
    let round = [
        (4, GameEvent::MovePlayed(mv)),
        (4, GameEvent::GameOver(mate)),
        (3, GameEvent::MoveUndone(mv)),
    ];
    let expected = [&round[..], &round, &[(3, GameEvent::GameOver(resigned))]].concat();
    assert_eq!(events.try_iter().collect::<Vec<_>>(), expected);
}
