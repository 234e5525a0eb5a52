//! Pondering: thinking on the opponent's time, about the reply that is expected.

use crate::rules::board::Move;
use crate::rules::game::{Game, Status};
use crate::rules::position::Position;

/// The game after our move and the expected reply, with its clock stopped, if it would go on.
pub(super) fn expected_game(game: &Game, best: Move, reply: Move) -> Option<Game> {
    let mut expected = game.clone();
    expected.stop_clock();
    for mv in [best, reply] {
        expected.position().is_legal(mv).then(|| expected.advance(mv))?;
        matches!(expected.status(), Status::Active | Status::Check).then_some(())?;
    }
    Some(expected)
}

/// Whether the game has gone as expected.
pub(super) fn is_ponder_hit(expected: &Game, game: &Game) -> bool {
    expected.position().key() == game.position().key() && expected.moves().eq(game.moves())
}
