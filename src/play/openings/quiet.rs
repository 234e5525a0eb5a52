//! Openings that need no book. They depend on the rules alone and on no evaluation, so a seed
//! gives the same ones however the engine changes.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::rules::board::{Kind, Move};
use crate::rules::game::{Game, Status};
use crate::rules::position::Rules;
use crate::rules::variant::{Variant, with_rules};

/// A game after up to `plies` random moves that leave the material level and safe.
pub(super) fn quiet_opening(variant: &Variant, plies: usize, rng: &mut impl RngExt) -> Game {
    let mut game = Game::from_position(variant.random_start(rng));
    for _ in 0..plies {
        let mut moves = game.legal_moves();
        // The generator's order is free to change.
        moves.sort_by_key(|mv| (mv.from().index(), mv.to().index()));
        moves.shuffle(rng);
        let is_safe_and_quiet =
            |&mv: &Move| with_rules!(game.position(), position => is_safe_and_quiet(position, mv));
        let Some(mv) = moves.into_iter().find(is_safe_and_quiet) else { break };
        game.advance(mv);
        if game.status() != Status::Active {
            game.undo();
        }
    }
    game
}

/// Whether `mv` is a quiet move, not by the king, after which no capture wins material.
fn is_safe_and_quiet(position: &impl Rules, mv: Move) -> bool {
    let mut after = position.clone();
    after.make(mv);
    let is_king = position.board().piece_at(mv.from()).is_some_and(|it| it.kind() == Kind::KING);
    !is_king
        && mv.promotion().is_none()
        && after.board().occupied().count() == position.board().occupied().count()
        && !after.in_check()
        && !after.legal_moves().into_iter().any(|reply| after.see_at_least(reply, 1))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::rules::position::Position;

    fn opening(variant: &Variant, seed: u64) -> Game {
        quiet_opening(variant, 8, &mut Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[test]
    fn openings_are_distinct_level_and_repeatable() {
        for variant in [Variant::Chess, Variant::Chess960] {
            let games: Vec<_> = (0..200).map(|seed| opening(&variant, seed)).collect();
            let fens: HashSet<_> = games.iter().map(|game| game.position().fen()).collect();
            assert_eq!(fens.len(), 200);
            assert!(games.iter().all(|game| game.position().board().occupied().count() == 32));
            assert!(games.iter().filter(|game| game.moves().len() == 8).count() > 180);
            assert_eq!(opening(&variant, 7).position().fen(), games[7].position().fen());
        }
    }

    #[test]
    fn a_move_that_hangs_a_piece_is_not_chosen() {
        let mut game = Game::new();
        for mv in ["e2e4", "e7e5"] {
            game.play(mv).unwrap();
        }
        let is_chosen = |text| {
            let mv = crate::rules::notation::parse_coordinates(game.position(), text).unwrap();
            with_rules!(game.position(), position => is_safe_and_quiet(position, mv))
        };
        assert_eq!(["f1c4", "f1a6", "e1e2"].map(is_chosen), [true, false, false]);
    }
}
