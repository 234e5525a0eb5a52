//! Zobrist keys: a position's key is the exclusive or of one random number for each of its facts.

use super::bitboard::Bitboard;
use super::piece::Piece;
use super::square::Square;

/// In the key when Black is to move.
pub(crate) const BLACK_TO_MOVE: u64 = scramble(1 << 32);

const CASTLING_ROW: usize = Piece::SLOTS;
const EN_PASSANT_ROW: usize = Piece::SLOTS + 1;

static KEYS: [[u64; 64]; Piece::SLOTS + 2] = {
    let mut keys = [[0; 64]; Piece::SLOTS + 2];
    let mut index = 0;
    while index < 64 * keys.len() {
        keys[index / 64][index % 64] = scramble(index as u64);
        index += 1;
    }
    keys
};

/// The SplitMix64 function, which maps any pattern of inputs to numbers that look unrelated.
#[inline(always)]
pub(crate) const fn scramble(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[inline(always)]
pub(crate) fn piece(piece: Piece, square: Square) -> u64 {
    KEYS[piece.index()][square.index()]
}

/// The key for the castling rights of the rooks on `rooks`.
#[inline(always)]
pub(crate) fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ KEYS[CASTLING_ROW][rook.index()])
}

#[inline(always)]
pub(crate) fn en_passant(passed: Square, pawn: Square) -> u64 {
    // A pawn that steps diagonally can pass one square on the way to two others.
    KEYS[EN_PASSANT_ROW][passed.index()].rotate_left(u32::from(pawn.file()))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_fact_changes_the_key_in_its_own_way() {
        let keys = [KEYS.as_flattened(), &[BLACK_TO_MOVE, 0]].concat();
        assert_eq!(keys.iter().collect::<HashSet<_>>().len(), keys.len());
    }
}
