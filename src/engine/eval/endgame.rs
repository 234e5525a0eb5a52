//! Endgame knowledge: material that looks like a lead and cannot win, and progress where pieces
//! alone win. Games seldom reach these endings, so a network learns little of them.

use super::bare_king::{gap, off_centre};
use super::{kpk, locked_pawns};
use crate::rules::board::{Bitboard, Board, Color, Kind, Square};

/// A won ending of king and pawn is worth at least this, and more as the pawn advances.
const WON_KPK: i32 = 600;
/// A lead that usually ends in a draw is divided by this.
const DRAWISH: i32 = 10;

/// Whether a bare king is sure to hold against pawns.
#[inline(always)]
pub(crate) fn is_dead_draw(board: &Board, us: Color) -> bool {
    let is_bare = |color| !board.of_color(color).several();
    (is_bare(Color::White) || is_bare(Color::Black)) && bare_king_holds(board, us)
}

fn bare_king_holds(board: &Board, us: Color) -> bool {
    let Some(pawn) = board.of_kind(Kind::PAWN).first() else { return false };
    if board.occupied().count() == 3 {
        return king_and_pawn(board, us, pawn, 0) == 0;
    }
    let leader = board.mover(pawn).color();
    has_only_rook_pawns(board, leader) && holds_the_corner(board, leader, pawn)
}

/// Whether a side's pawns, if any, are all on the a-file or all on the h-file.
#[inline(always)]
fn has_only_rook_pawns(board: &Board, color: Color) -> bool {
    let pawns = board.pieces(color, Kind::PAWN);
    (pawns & !Bitboard::file(0)).is_empty() || (pawns & !Bitboard::file(7)).is_empty()
}

/// The score for `us`, once it is known what the side that it favours can make of it.
#[inline(always)]
pub(super) fn adjust(board: &Board, us: Color, score: i32) -> i32 {
    let leader = if score > 0 { us } else { !us };
    if locked_pawns::shuts_out(board, leader) {
        return 0;
    }
    let may_be_drawn = has_only_rook_pawns(board, leader);
    if may_be_drawn || board.occupied().count() == 3 {
        adjust_rare(board, us, score)
    } else {
        score
    }
}

fn adjust_rare(board: &Board, us: Color, score: i32) -> i32 {
    if let Some(pawn) = board.of_kind(Kind::PAWN).first().filter(|_| board.occupied().count() == 3)
    {
        return king_and_pawn(board, us, pawn, score);
    }
    let leader = if score > 0 { us } else { !us };
    match board.pieces(leader, Kind::PAWN).first() {
        Some(pawn) if holds_the_corner(board, leader, pawn) => 0,
        Some(_) => score,
        None => without_pawns(board, leader, score),
    }
}

fn king_and_pawn(board: &Board, us: Color, pawn: Square, score: i32) -> i32 {
    let strong = board.mover(pawn).color();
    let [king, pawn, other] =
        [board.king(strong), pawn, board.king(!strong)].map(|square| square.relative_to(strong));
    let (to_move, sign) = if us == strong { (Color::White, 1) } else { (Color::Black, -1) };
    if kpk::is_won(king, pawn, other, to_move) {
        sign * (sign * score).max(WON_KPK + 100 * i32::from(pawn.rank()))
    } else {
        0
    }
}

/// Rook's pawns never pass a king in their corner, unless a piece can drive it out.
fn holds_the_corner(board: &Board, leader: Color, pawn: Square) -> bool {
    let corner = Square::at(pawn.file(), 7).relative_to(leader);
    let other_colour =
        if Bitboard::DARK.contains(corner) { !Bitboard::DARK } else { Bitboard::DARK };
    let wrong_bishops = board.of_kind(Kind::BISHOP) & other_colour;
    let harmless = board.of_kind(Kind::PAWN) | board.of_kind(Kind::KING) | wrong_bishops;
    // A pawn of the defender could be forced to offer a capture that changes the file.
    let next_file = Bitboard::file(if pawn.file() == 0 { 1 } else { 6 });
    (board.of_color(leader) & !harmless).is_empty()
        && (board.pieces(!leader, Kind::PAWN) & next_file).is_empty()
        && board.king(!leader).distance(corner) <= 1
}

/// With no pawn to promote, it takes the material to force mate, and more than a minor piece's lead.
fn without_pawns(board: &Board, leader: Color, score: i32) -> i32 {
    let count = |color, kind| board.pieces(color, kind).count() as i32;
    let bishops = board.pieces(leader, Kind::BISHOP);
    let colours =
        i32::from((bishops & Bitboard::DARK).any()) + i32::from((bishops & !Bitboard::DARK).any());
    let (knights, majors) =
        (count(leader, Kind::KNIGHT), count(leader, Kind::ROOK) + count(leader, Kind::QUEEN));
    let material = |color| {
        3 * (count(color, Kind::KNIGHT) + count(color, Kind::BISHOP))
            + 5 * count(color, Kind::ROOK)
            + 9 * count(color, Kind::QUEEN)
    };
    match (majors, colours, knights) {
        // Two knights can mate only if a pawn takes away the stalemate.
        (0, 0, 2) if count(!leader, Kind::PAWN) > 0 => score / DRAWISH,
        (0, 0, 0..=2) | (0, 1, 0) => 0,
        _ if material(leader) - material(!leader) > 3 => {
            score + score.signum() * mop_up(board, leader)
        }
        // Two bishops beat a knight, and with many pieces a small lead may still tell.
        (0, 2, 0) if count(!leader, Kind::KNIGHT) == 1 && material(!leader) == 3 => score / 2,
        _ if material(!leader) > 9 => score / 2,
        _ => score / DRAWISH,
    }
}

/// Pieces alone win by driving the king to the edge, with their own king's help. A network rates
/// all such positions about alike.
fn mop_up(board: &Board, leader: Color) -> i32 {
    let (king, other) = (board.king(leader), board.king(!leader));
    let is_plain = board.of_kind(Kind::PAWN).is_empty() && board.of_color(!leader).count() == 2;
    if is_plain { 50 * off_centre(other) + 25 * (14 - gap(king, other)) } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::chess::Chess;
    use crate::rules::position::Position;

    #[test]
    fn a_queen_against_a_rook_gains_by_the_edge_and_by_its_own_king() {
        let lead = |pieces: &str| {
            let position = Chess::from_fen(&format!("{pieces} b - -")).unwrap();
            let lead = adjust(position.board(), Color::White, 700);
            assert_eq!(adjust(position.board(), Color::Black, -700), -lead);
            lead
        };
        let approached = lead("8/8/3rk3/8/4K3/8/1Q6/8");
        assert!(lead("8/8/3rk3/8/8/8/1Q6/K7") < approached);
        assert!(approached < lead("3rk3/8/4K3/8/8/8/1Q6/8"));
        // A pawn may hold a fortress together.
        assert_eq!(lead("4k3/4p3/3r4/8/4K3/8/1Q6/8"), 700);
    }
}
