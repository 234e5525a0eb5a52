//! The king and pawn against king (KPK) bitbase, found by retrograde analysis on first use.
//!
//! White has the pawn. For each square of the pawn and of White's king, one bitboard holds the
//! squares on which Black's king loses, so each step settles 64 positions at once.

use std::sync::LazyLock;

use crate::rules::board::{Bitboard, Color, Square, attacks};

/// By White's king: where Black's king loses with White to move, and with Black to move.
type Losses = [[Bitboard; 2]; 64];

/// By the pawn's square.
static BITBASE: LazyLock<Vec<Losses>> = LazyLock::new(|| {
    let mut bitbase = vec![[[Bitboard::EMPTY; 2]; 64]; 64];
    for pawn in (8..56).rev().map(Square::from_index) {
        bitbase[pawn.index()] = solve(pawn, &bitbase);
    }
    bitbase
});

/// Whether White wins.
pub(super) fn is_won(king: Square, pawn: Square, black_king: Square, to_move: Color) -> bool {
    BITBASE[pawn.index()][king.index()][to_move.index()].contains(black_king)
}

/// The positions with the pawn further on are known already.
fn solve(pawn: Square, bitbase: &[Losses]) -> Losses {
    let mut losses = [[Bitboard::EMPTY; 2]; 64];
    loop {
        let before = losses;
        for king in !Bitboard::of(pawn) {
            let free = !(attacks::king(king) | Bitboard::of(king));
            let reachable = free & !attacks::pawn(Color::White, pawn);
            // White wins if some move wins.
            let walks = attacks::king(king).into_iter().map(|to| losses[to.index()][1]);
            let wins = walks.fold(wins_by_push(king, pawn, bitbase), |all, one| all | one);
            let wins = wins & reachable & !Bitboard::of(pawn);
            // Black loses if there is a move, and none that draws. Taking the pawn draws.
            let is_lost = neighbours(reachable) & !neighbours(reachable & !wins);
            losses[king.index()] = [wins, is_lost & free & !Bitboard::of(pawn)];
        }
        if losses == before {
            return losses;
        }
    }
}

fn wins_by_push(king: Square, pawn: Square, bitbase: &[Losses]) -> Bitboard {
    let (ahead, after_push) = (pawn.step(8), |to: Square| bitbase[to.index()][king.index()][1]);
    match pawn.rank() {
        _ if king == ahead => Bitboard::EMPTY,
        // A promotion wins unless the piece is taken. A rook or a waiting move avoids stalemate.
        6 if attacks::king(king).contains(ahead) => !Bitboard::of(ahead),
        6 => !(attacks::king(ahead) | Bitboard::of(ahead)),
        1 => after_push(ahead) | after_push(ahead.step(8)) & !Bitboard::of(ahead),
        _ => after_push(ahead),
    }
}

/// The squares that are a king's step from one of these.
fn neighbours(squares: Bitboard) -> Bitboard {
    let beside = squares.east() | squares.west();
    beside | (beside | squares).forward(Color::White) | (beside | squares).forward(Color::Black)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The counts are those of the Syzygy table.
    #[test]
    fn it_has_every_win_and_no_other() {
        let wins =
            |side: usize| BITBASE.iter().flatten().map(|sets| sets[side].count()).sum::<u32>();
        assert_eq!([wins(0), wins(1)], [124_960, 97_604]);
    }
}
