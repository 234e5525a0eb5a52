//! Questions about one move, answered without generating the others.

use super::position::Chess;
use super::threats::attackers;
use crate::rules::board::{Bitboard, Kind, Move, attacks};
use crate::rules::position::Position;

impl Chess {
    /// Whether a move of the normal kind is legal, wherever it came from.
    #[inline(always)]
    pub(crate) fn allows_normal(&self, mv: Move) -> bool {
        let (board, us, from, to) = (self.board(), self.side_to_move(), mv.from(), mv.to());
        if !board.of_color(us).contains(from) || board.of_color(us).contains(to) {
            return false;
        }
        let (kind, occupied) = (board.mover(from).kind(), board.occupied());
        let mut reach = attacks::of_kind(kind, us, from, occupied);
        if kind == Kind::PAWN {
            let single = Bitboard::of(from).forward(us) & !occupied;
            let double = (single & Bitboard::relative_rank(us, 2)).forward(us) & !occupied;
            reach = (reach & occupied | single | double) & !Bitboard::relative_rank(us, 7);
        }
        let king = if kind == Kind::KING { to } else { board.king(us) };
        let occupied = occupied ^ Bitboard::of(from) | Bitboard::of(to);
        reach.contains(to) && (attackers(board, !us, king, occupied) & !Bitboard::of(to)).is_empty()
    }

    /// Whether the piece that a legal move carries attacks the opponent's king from its target.
    #[inline(always)]
    pub(crate) fn is_direct_check(&self, mv: Move) -> bool {
        let (board, us) = (self.board(), self.side_to_move());
        attacks::of_kind(board.mover(mv.from()).kind(), us, mv.to(), board.occupied())
            .contains(board.king(!us))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::board::zobrist::scramble;

    #[test]
    fn every_normal_move_is_judged_as_the_generator_does() {
        let mut position = Chess::default();
        for ply in 0..600 {
            if ply % 200 == 0 || position.legal_moves().is_empty() {
                position = Chess::default();
            }
            let legal = position.legal_moves();
            for mv in (1..64 * 64).filter_map(Move::from_bits) {
                assert_eq!(position.allows_normal(mv), legal.contains(&mv), "{position:?} {mv:?}");
            }
            position.make(legal[scramble(ply) as usize % legal.len()]);
        }
    }
}
