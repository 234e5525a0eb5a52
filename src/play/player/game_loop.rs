//! The one game loop. It trusts no player: every move is checked, and a failure is a forfeit.

use std::time::{Duration, Instant};

use super::traits::{Action, Assessment, Offer, Player, PlayerError};
use crate::rules::board::Color;
use crate::rules::game::{Ending, Game, Outcome};
use crate::support::cancel::Cancel;

/// A player that does this many other things without moving will never move.
const STALLING: usize = 1000;

/// Something that a player has done, as [`play_game`] tells of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// Who did it.
    pub side: Color,
    /// What it did.
    pub action: Action,
    /// Whether that took effect. An offer can be declined, and there may be nothing to redo.
    pub accepted: bool,
    /// What it thought of its move.
    pub assessment: Option<Assessment>,
    /// How long it took.
    pub elapsed: Duration,
}

/// Plays a game to its end between White and Black, and calls `after_turn` as they go, which may
/// end the game. A threefold repetition or fifty moves is claimed at once. A player that acts a
/// thousand times without moving forfeits.
///
/// It returns `None` if it was cancelled, and can then be called again to go on.
///
/// ```
/// use tabiya::{Action, Cancel, Game, RandomPlayer, play_game};
///
/// let (mut white, mut black) = (RandomPlayer::new(1), RandomPlayer::new(2));
/// let (mut game, mut turns) = (Game::new(), Vec::new());
/// let outcome = play_game(&mut game, [&mut white, &mut black], &Cancel::new(), |_, turn| {
///     turns.push(turn.action);
/// });
/// assert!(outcome.is_some());
/// assert!(game.moves().map(Action::Move).eq(turns));
/// ```
pub fn play_game(
    game: &mut Game,
    [white, black]: [&mut dyn Player; 2],
    cancel: &Cancel,
    mut after_turn: impl FnMut(&mut Game, &Turn),
) -> Option<Outcome> {
    let is_ready = white.prepare(game).map_err(|error| fail(game, Color::White, error)).is_ok()
        && black.prepare(game).map_err(|error| fail(game, Color::Black, error)).is_ok();
    let mut since_move = 0;
    while is_ready && let Some(turn) = play_turn(game, [&mut *white, &mut *black], cancel) {
        since_move = if matches!(turn.action, Action::Move(_)) { 0 } else { since_move + 1 };
        if since_move == STALLING {
            fail(game, turn.side, PlayerError::Failed("it will not move".into()));
        }
        after_turn(game, &turn);
    }
    game.stop_clock();
    white.finish();
    black.finish();
    game.outcome()
}

/// One step of [`play_game`], for callers that cannot block a thread on a whole game: it starts
/// the clock, asks the side to move and carries out its action.
///
/// It returns `None` if nothing was done: the game is over, or it was cancelled.
pub(crate) fn play_turn(
    game: &mut Game,
    [white, black]: [&mut dyn Player; 2],
    cancel: &Cancel,
) -> Option<Turn> {
    if game.outcome().is_some() || cancel.is_cancelled() {
        return None;
    }
    let side = game.side_to_move();
    let (mover, opponent): (&mut dyn Player, &mut dyn Player) =
        if side == Color::White { (white, black) } else { (black, white) };
    game.start_clock();
    let started = Instant::now();
    let action = mover.act(game, cancel);
    let elapsed = started.elapsed();
    game.check_flag();
    let action = action.map_err(|error| fail(game, side, error)).ok()?;
    if game.outcome().is_some() {
        return None;
    }
    let accepted =
        carry_out(game, action, opponent).map_err(|error| fail(game, side, error)).ok()?;
    let assessment = mover.assessment().filter(|_| matches!(action, Action::Move(_)));
    Some(Turn { side, action, accepted, assessment, elapsed })
}

fn carry_out(
    game: &mut Game,
    action: Action,
    opponent: &mut dyn Player,
) -> Result<bool, PlayerError> {
    match action {
        Action::Move(mv) => {
            game.play_move(mv).map_err(|error| PlayerError::Failed(error.to_string()))?;
            game.claim_draw();
        }
        Action::Resign => game.end(Outcome::win(!game.side_to_move(), Ending::Resignation)),
        Action::Offer(Offer::TakeBack(plies)) if plies > game.moves().len() => return Ok(false),
        Action::Offer(offer) if !opponent.accepts(game, offer) => return Ok(false),
        Action::Offer(Offer::Draw) => game.end(Outcome::draw(Ending::Agreement)),
        Action::Offer(Offer::TakeBack(plies)) => {
            for _ in 0..plies {
                game.undo();
            }
        }
        Action::Redo => return Ok((0..2).filter_map(|_| game.redo()).count() > 0),
    }
    Ok(true)
}

fn fail(game: &mut Game, side: Color, error: PlayerError) {
    if error != PlayerError::Cancelled {
        game.end(Outcome::win(!side, Ending::Forfeit(error.to_string())));
    }
}
