//! Variants that are won by losing one's pieces. Until the very end, material says little there:
//! the side with more choice steers the other into a series of forced captures.

use crate::rules::board::{Bitboard, Color, Kind};
use crate::rules::fairy::Fairy;
use crate::rules::position::Position;

/// For having all of the moves on the board.
const MOBILITY: i32 = 700;
/// For each enemy piece attacked, which may have to be taken.
const ATTACK: i32 = -40;
/// For each square where a piece can be offered, up to `OFFERS_USED`.
const OFFER: i32 = 12;
const OFFERS_USED: u32 = 6;
/// For each piece: the side that runs short of them first is the one that gets fed the others.
const PIECE: i32 = 20;
/// No piece counts for more moves. One that reaches far is more often forced than free.
const MOVES_USED: u32 = 4;
/// For a piece that moves as a king: it can wait, and is seldom forced to capture.
const SPARE_MOVES: i32 = 120;

/// What one side's pieces can do.
struct Reach {
    pieces: Bitboard,
    move_count: i32,
    moves: Bitboard,
    attacks: Bitboard,
}

/// The score for the side to move.
#[inline(always)]
pub(super) fn score(position: &Fairy) -> i32 {
    let us = position.side_to_move();
    let (ours, theirs) = (Reach::new(position, us), Reach::new(position, !us));
    let (lead, all) = (ours.move_count - theirs.move_count, ours.move_count + theirs.move_count);
    MOBILITY * lead / (all + 8) + ours.score(position, &theirs) - theirs.score(position, &ours)
}

impl Reach {
    #[inline(always)]
    fn new(position: &Fairy, color: Color) -> Self {
        let (board, empty) = (position.board(), Bitboard::EMPTY);
        let pieces = board.of_color(color);
        let mut reach = Self { pieces, move_count: 0, moves: empty, attacks: empty };
        for from in pieces {
            let (moves, attacks) =
                position.tables().moves_and_attacks(board.mover(from), from, board.occupied());
            reach.move_count += moves.count().min(MOVES_USED) as i32;
            reach.moves |= moves;
            reach.attacks |= attacks;
        }
        reach
    }

    #[inline(always)]
    fn score(&self, position: &Fairy, enemy: &Self) -> i32 {
        let has_king = (self.pieces & position.board().of_kind(Kind::KING)).any();
        let mut score = PIECE * self.pieces.count() as i32;
        if position.tables().rules.must_capture {
            score += ATTACK * (self.attacks & enemy.pieces).count() as i32
                + OFFER * (self.moves & enemy.attacks).count().min(OFFERS_USED) as i32
                + SPARE_MOVES * i32::from(has_king && self.pieces.several());
        }
        score
    }
}
