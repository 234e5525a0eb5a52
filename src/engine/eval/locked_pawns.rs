//! A wall of locked pawns, behind which one side can wait for ever.

use crate::rules::board::{Bitboard, Board, Color, Kind, attacks};

/// Fewer pawns cannot close the board.
const FEWEST_PAWNS: u32 = 3;

/// Whether the attacker cannot win: its pawns are stuck, it can never attack anything that it could
/// take, and the other king can step to and fro. An en passant capture is not seen.
#[inline(always)]
pub(crate) fn shuts_out(board: &Board, attacker: Color) -> bool {
    let pawns = board.pieces(attacker, Kind::PAWN);
    (pawns.forward(attacker) & !board.of_kind(Kind::PAWN)).is_empty()
        && pawns.count() >= FEWEST_PAWNS
        && defender_can_wait(board, attacker)
}

#[cold]
fn defender_can_wait(board: &Board, attacker: Color) -> bool {
    let (pawns, targets) = (board.of_kind(Kind::PAWN), board.of_color(!attacker));
    let guarded = attacks::pawns(!attacker, pawns & targets);
    let mut danger = attacks::pawns(attacker, pawns & !targets);
    for kind in [Kind::KING, Kind::QUEEN, Kind::ROOK, Kind::BISHOP, Kind::KNIGHT] {
        // Pieces may all get out of each other's way, so only the pawns block.
        let barred = if kind == Kind::KING { guarded } else { Bitboard::EMPTY };
        let (mut reached, mut visited) = (board.pieces(attacker, kind), Bitboard::EMPTY);
        while let Some(from) = (reached & !visited).first() {
            let attacked = attacks::of_kind(kind, attacker, from, pawns);
            danger |= attacked & (!barred | !pawns);
            if (danger & targets).any() {
                return false;
            }
            reached |= attacked & !pawns & !barred;
            visited |= Bitboard::of(from);
        }
    }
    (attacks::king(board.king(!attacker)) & !danger & !board.occupied()).any()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::chess::Chess;
    use crate::rules::position::Position;

    #[test]
    fn a_wall_holds_only_if_nothing_can_break_it() {
        for (fen, holds) in [
            ("8/8/3k4/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/RR2K3", true),
            ("8/8/3k4/p2p2p1/P2P2P1/8/8/4K3", true),
            ("8/8/3k4/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2B1K3", true),
            // A bishop, a queen or a knight can give itself up for a pawn.
            ("8/8/3k4/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/1B2K3", false),
            ("8/8/3k4/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/Q3K3", false),
            ("8/8/3k4/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/N3K3", false),
            // So can a rook that faces one.
            ("8/8/3k4/1p1p1p1p/pPpPpPpP/2P1P1P1/8/R3K3", false),
            // The king walks round.
            ("8/8/3k4/p2p1p2/P2P1P2/8/8/4K3", false),
            // A pawn can move, or capture.
            ("8/8/3k4/p2p2p1/P2P2P1/8/1P6/4K3", false),
            ("8/8/3k4/pp1p2p1/PP1P2P1/8/8/4K3", false),
            // A rook is behind the wall already.
            ("R7/8/3k4/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3", false),
            // The king cannot wait, so its bishop must move and may be lost.
            ("kb6/p1p5/P1P1p2p/4P2P/8/8/8/4K3", false),
        ] {
            let position = Chess::from_fen(&format!("{fen} w - -")).unwrap();
            assert_eq!(shuts_out(position.board(), Color::White), holds, "{fen}");
        }
    }
}
