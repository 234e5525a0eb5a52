//! The game loop, with players that follow a script.

use std::str::SplitWhitespace;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tabiya::{
    Action, Cancel, Clock, Game, Offer, Player, PlayerError, RandomPlayer, notation, play_game,
};

/// Does what each word says. When the words run out, it leaves the game unfinished.
struct Actor {
    words: SplitWhitespace<'static>,
}

/// The time for the one test with a clock.
static SECONDS: AtomicU64 = AtomicU64::new(0);

impl Actor {
    fn next_is(&mut self, word: &str) -> bool {
        self.words.clone().next() == Some(word) && self.words.next().is_some()
    }
}

impl Player for Actor {
    fn name(&self) -> String {
        "Actor".into()
    }

    fn prepare(&mut self, _: &Game) -> Result<(), PlayerError> {
        if self.next_is("absent") { Err(PlayerError::Failed("absent".into())) } else { Ok(()) }
    }

    fn act(&mut self, game: &Game, _: &Cancel) -> Result<Action, PlayerError> {
        if self.next_is("dawdle") {
            SECONDS.fetch_add(100, Ordering::Relaxed);
        }
        Ok(match self.words.next().ok_or(PlayerError::Cancelled)? {
            "fail" => return Err(PlayerError::Failed("unwell".into())),
            "resign" => Action::Resign,
            "draw?" => Action::Offer(Offer::Draw),
            "undo?" => Action::Offer(Offer::TakeBack(2)),
            "redo" => Action::Redo,
            "cheat" => Action::Move(Game::new().legal_moves()[0]),
            text => Action::Move(notation::parse_san(game.position(), text).unwrap()),
        })
    }

    fn accepts(&mut self, _: &Game, _: Offer) -> bool {
        self.next_is("yes")
    }
}

/// The outcome, the number of moves that stand, and how many actions had no effect.
fn perform(mut game: Game, white: &'static str, black: &'static str) -> (String, usize, usize) {
    let [mut white, mut black] =
        [white, black].map(|text| Actor { words: text.split_whitespace() });
    let mut refused = 0;
    let outcome = play_game(&mut game, [&mut white, &mut black], &Cancel::new(), |_, turn| {
        refused += usize::from(!turn.accepted);
    });
    (
        outcome.map_or("unfinished".into(), |outcome| outcome.to_string()),
        game.moves().len(),
        refused,
    )
}

fn assert_plays(white: &'static str, black: &'static str, expected: (&str, usize, usize)) {
    let (outcome, moves, refused) = perform(Game::new(), white, black);
    assert_eq!((outcome.as_str(), moves, refused), expected);
}

#[test]
fn the_rules_end_a_game_and_a_repetition_is_claimed() {
    assert_plays("f3 g4 a3", "e5 Qh4", ("Black wins by checkmate", 4, 0));
    assert_plays("Nf3 Ng1 Nf3 Ng1 e4", "Nf6 Ng8 Nf6 Ng8", ("Draw by threefold repetition", 8, 0));
}

#[test]
fn a_player_can_resign() {
    assert_plays("e4", "resign", ("White wins by resignation", 1, 0));
}

#[test]
fn a_failure_is_a_forfeit_with_its_reason() {
    assert_plays("e4 fail", "e5", ("Black wins by forfeit: unwell", 2, 0));
    assert_plays("e4", "absent", ("White wins by forfeit: absent", 0, 0));
}

#[test]
fn an_illegal_move_is_a_forfeit_and_is_not_played() {
    let (outcome, moves, _) = perform(Game::new(), "e4", "cheat");
    assert!(outcome.starts_with("White wins by forfeit: "), "{outcome}");
    assert_eq!(moves, 1);
}

#[test]
fn a_draw_needs_consent() {
    assert_plays("e4 draw?", "e5 yes", ("Draw by agreement", 2, 0));
    assert_plays("e4 draw? d4", "e5", ("unfinished", 3, 1));
}

#[test]
fn a_take_back_needs_consent_and_can_be_redone() {
    assert_plays("e4 undo?", "e5 yes", ("unfinished", 0, 0));
    assert_plays("e4 undo?", "e5", ("unfinished", 2, 1));
    assert_plays("e4 undo? redo redo", "e5 yes", ("unfinished", 2, 1));
    assert_plays("undo?", "yes", ("unfinished", 0, 1));
}

#[test]
fn a_late_move_loses_on_time_even_if_it_mates() {
    let mut game = Game::new();
    let now = || Duration::from_secs(SECONDS.load(Ordering::Relaxed));
    game.set_clock(Clock::with_time_source("60".parse().unwrap(), now));
    assert_eq!(perform(game, "f3 g4", "e5 dawdle Qh4"), ("White wins on time".into(), 3, 0));
}

#[test]
fn a_cancelled_game_has_no_result_and_can_go_on() {
    let (mut white, mut black) = (RandomPlayer::new(1), RandomPlayer::new(2));
    let (mut game, cancel) = (Game::new(), Cancel::new());
    game.set_clock(Clock::with_time_source("60".parse().unwrap(), || Duration::ZERO));
    let outcome = play_game(&mut game, [&mut white, &mut black], &cancel, |game, _| {
        if game.moves().len() == 3 {
            cancel.cancel();
        }
    });
    assert_eq!((outcome, game.moves().len(), game.clock().unwrap().running()), (None, 3, None));
    let outcome = play_game(&mut game, [&mut white, &mut black], &Cancel::new(), |_, _| {});
    assert!(outcome.is_some() && game.moves().len() > 3);
}

#[test]
fn a_player_that_never_moves_forfeits() {
    let (outcome, moves, refused) = perform(Game::new(), "redo ".repeat(5000).leak(), "");
    assert!(outcome.starts_with("Black wins") && outcome.contains("will not move"), "{outcome}");
    assert_eq!((moves, refused), (0, 1000));
}

#[test]
fn threads_can_share_a_game() {
    let game = Game::new();
    std::thread::scope(|scope| {
        assert_eq!(scope.spawn(|| game.legal_moves().len()).join().unwrap(), 20)
    });
}
