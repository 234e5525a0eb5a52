//! Whether a side with no king, and so few pieces, can still mate.
//!
//! A small horde cannot cover all the squares around a king, so the king's own men must fill the rest
//! without being able to capture or block. The verdicts are those of python-chess and Lichess.

use crate::rules::board::{Bitboard, Board, Color, Kind};

/// A side's men, without its king.
#[derive(Clone, Copy)]
struct Men {
    pawns: u32,
    knights: u32,
    rooks: u32,
    queens: u32,
    /// The bishops on the horde's main colour of square, and those on the other.
    bishops: [u32; 2],
}

impl Men {
    fn of(board: &Board, color: Color, shade: Bitboard) -> Self {
        let count = |kind| board.pieces(color, kind).count();
        Self {
            pawns: count(Kind::PAWN),
            knights: count(Kind::KNIGHT),
            rooks: count(Kind::ROOK),
            queens: count(Kind::QUEEN),
            bishops: [shade, !shade].map(|it| (board.pieces(color, Kind::BISHOP) & it).count()),
        }
    }

    fn count(self) -> u32 {
        self.pawns + self.knights + self.rooks + self.queens + self.bishops[0] + self.bishops[1]
    }
}

pub(super) fn can_mate(board: &Board, color: Color) -> bool {
    let has_dark = (board.pieces(color, Kind::BISHOP) & Bitboard::DARK).any();
    let shade = if has_dark { Bitboard::DARK } else { !Bitboard::DARK };
    let (mut horde, blockers) = (Men::of(board, color, shade), Men::of(board, !color, shade));
    // A third bishop on one colour covers nothing new.
    horde.bishops = horde.bishops.map(|count| count.min(2));
    match horde.count() {
        0 => false,
        1 => one_piece_mates(horde, blockers),
        _ if horde.pawns + horde.queens > 0 => true,
        2 => two_pieces_mate(horde, blockers),
        // Against a bare king, these leave it no move before the mate.
        3 if horde.knights == 1 && horde.bishops[0] == 2 => blockers.count() > 0,
        _ => true,
    }
}

fn one_piece_mates(horde: Men, blockers: Men) -> bool {
    let Men { pawns, knights, rooks, bishops: [same, other], .. } = blockers;
    let queen_mates = pawns + rooks > 0 || same.max(other) >= 2;
    match horde {
        Men { queens: 1, .. } => queen_mates,
        Men { pawns: 1, .. } => queen_mates || can_be_smothered(blockers),
        Men { knights: 1, .. } => can_be_smothered(blockers),
        Men { rooks: 1, .. } => pawns + knights.min(1) + rooks.min(1) >= 2,
        _ => pawns + other >= 2,
    }
}

/// The king needs three neighbours, and the two that the knight's square is open to must not take it.
fn can_be_smothered(blockers: Men) -> bool {
    let Men { pawns, knights, rooks, bishops, .. } = blockers;
    let fitting = pawns + knights + rooks.min(1) + (bishops[0] + bishops[1]).min(1);
    let has_others = |count: u32| count < 2 || blockers.count() - count >= 2;
    blockers.count() >= 3 && fitting >= 2 && bishops.into_iter().all(has_others)
}

fn two_pieces_mate(horde: Men, blockers: Men) -> bool {
    let Men { pawns, knights, rooks, queens, bishops: [same, other] } = blockers;
    match (horde.rooks, horde.knights, horde.bishops) {
        (1, _, [1, 0]) => blockers.count() > same,
        (1.., ..) => true,
        (_, 2, _) => pawns + knights + same + other > 0,
        (_, 1, _) => pawns + other > 0 || blockers.count() - same >= 2,
        (.., [1, 1]) => pawns + same + other > 0 || (knights > 0 && rooks + queens > 0),
        _ => pawns + knights + other >= 2,
    }
}
