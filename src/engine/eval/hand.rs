//! A short hand-set evaluation of chess. It teaches the first network, and `EvalFile` can ask for it.

use super::bare_king::off_centre;
use crate::rules::board::{Bitboard, Board, Color, Kind, Square, attacks};
use crate::rules::fairy::Tapered;

const MATERIAL: [Tapered; 5] = [
    Tapered(85, 120),
    Tapered(370, 370),
    Tapered(385, 385),
    Tapered(510, 660),
    Tapered(1100, 1220),
];
/// For each step away from the centre, by kind.
const OFF_CENTRE: [Tapered; 6] = [
    Tapered(0, 0),
    Tapered(-8, -8),
    Tapered(-3, -4),
    Tapered(0, 0),
    Tapered(0, -6),
    Tapered(6, -13),
];
/// For each safe square beyond the usual number, by kind.
const MOBILITY: [(Tapered, i32); 5] = [
    (Tapered(0, 0), 0),
    (Tapered(7, 7), 4),
    (Tapered(6, 6), 6),
    (Tapered(3, 5), 6),
    (Tapered(2, 4), 12),
];
/// How much each attack near the enemy king counts, by kind.
const KING_ATTACK: [i32; 5] = [0, 5, 4, 4, 5];
const BISHOP_PAIR: Tapered = Tapered(30, 60);
const OPEN_FILE: Tapered = Tapered(32, 8);
const HALF_OPEN_FILE: Tapered = Tapered(14, 8);
const OUTPOST: Tapered = Tapered(24, 14);
const ATTACKED_BY_PAWN: Tapered = Tapered(-50, -35);
const MAJOR_ATTACKED_BY_MINOR: Tapered = Tapered(40, 25);
const ISOLATED: Tapered = Tapered(-9, -13);
const DOUBLED: Tapered = Tapered(-9, -22);
const TEMPO: i32 = 18;
/// The phase of the starting position. It falls to 0 as the pieces come off.
const OPENING: i32 = 24;

#[inline(always)]
pub(super) fn evaluate(board: &Board, us: Color) -> i32 {
    let Tapered(middle, ending) = side(board, us) - side(board, !us);
    let count = |kind| board.of_kind(kind).count() as i32;
    let phase =
        count(Kind::KNIGHT) + count(Kind::BISHOP) + 2 * count(Kind::ROOK) + 4 * count(Kind::QUEEN);
    let phase = phase.min(OPENING);
    let ending = ending * scale_factor(board, if ending > 0 { us } else { !us }) / 16;
    (middle * phase + ending * (OPENING - phase)) / OPENING + TEMPO
}

#[inline(always)]
fn side(board: &Board, us: Color) -> Tapered {
    pawns(board, us) + pieces(board, us) + king(board, us)
}

#[inline(always)]
fn pawns(board: &Board, us: Color) -> Tapered {
    let (own, theirs) = (board.pieces(us, Kind::PAWN), board.pieces(!us, Kind::PAWN));
    let stopped = span(theirs | theirs.east() | theirs.west(), !us);
    let files = span(own, us) | span(own, !us);
    let centre = Bitboard::file(3) | Bitboard::file(4);
    let home = Bitboard::relative_rank(us, 1);
    let mut score = MATERIAL[0] * own.count() as i32
        + ISOLATED * (own & !(files.east() | files.west())).count() as i32
        + DOUBLED * (own & span(own, us)).count() as i32
        + Tapered(14, 0) * (own & centre & !home).count() as i32;
    for pawn in own & (attacks::pawns(us, own) | own.east() | own.west()) {
        let rank = i32::from(pawn.relative_to(us).rank());
        score += Tapered(3 + rank * rank, rank * rank);
    }
    for pawn in own & !stopped & !span(own, !us) {
        score += passed_pawn(board, us, pawn);
    }
    score
}

#[inline(always)]
fn passed_pawn(board: &Board, us: Color, pawn: Square) -> Tapered {
    let advance = i32::from(pawn.relative_to(us).rank()) - 1;
    let stop = pawn.step(us.forward());
    let distance = |color| i32::from(board.king(color).distance(stop));
    let escort = (2 * distance(!us) - distance(us) - 2) * advance * advance * 2 / 3;
    let freedom = if board.occupied().contains(stop) { 3 } else { 6 };
    Tapered(advance * advance * 3, 10 + advance * advance * freedom + escort)
}

#[inline(always)]
fn pieces(board: &Board, us: Color) -> Tapered {
    let (own_pawns, their_pawns) = (board.pieces(us, Kind::PAWN), board.pieces(!us, Kind::PAWN));
    let guarded = attacks::pawns(!us, their_pawns);
    let safe = !(guarded | own_pawns | board.pieces(us, Kind::KING));
    let majors = board.pieces(!us, Kind::ROOK) | board.pieces(!us, Kind::QUEEN);
    let near_king = attacks::king(board.king(!us));
    let near_king = near_king | near_king.forward(!us);
    let (mut score, mut pressure) = (placement(board, us, guarded), 0);
    for kind in [Kind::KNIGHT, Kind::BISHOP, Kind::ROOK, Kind::QUEEN] {
        let (per_square, usual) = MOBILITY[kind.index()];
        for from in board.pieces(us, kind) {
            let reach = reach(kind, from, board.occupied());
            score += MATERIAL[kind.index()]
                + OFF_CENTRE[kind.index()] * (off_centre(from) - 3)
                + per_square * ((reach & safe).count() as i32 - usual);
            if kind < Kind::ROOK {
                score += MAJOR_ATTACKED_BY_MINOR * (reach & majors).count() as i32;
            }
            pressure += KING_ATTACK[kind.index()] * (reach & near_king).count() as i32;
        }
    }
    // Attackers help each other, and without the queen they seldom mate.
    let divisor = if board.pieces(us, Kind::QUEEN).any() { 7 } else { 20 };
    score + Tapered((pressure * pressure / divisor).min(600), 0)
}

/// Scores for where the pieces stand among the pawns. `guarded` is what enemy pawns attack.
#[inline(always)]
fn placement(board: &Board, us: Color, guarded: Bitboard) -> Tapered {
    let own_pawns = board.pieces(us, Kind::PAWN);
    let files = |pawns| span(pawns, us) | span(pawns, !us);
    let rooks = board.pieces(us, Kind::ROOK) & !files(own_pawns);
    let open = !files(board.of_kind(Kind::PAWN));
    let outposts = attacks::pawns(us, own_pawns) & !(guarded | span(guarded, !us));
    let minors = board.pieces(us, Kind::KNIGHT) | board.pieces(us, Kind::BISHOP);
    OPEN_FILE * (rooks & open).count() as i32
        + HALF_OPEN_FILE * (rooks & !open).count() as i32
        + OUTPOST * (board.pieces(us, Kind::KNIGHT) & outposts).count() as i32
        + Tapered(-14, 0) * (minors & Bitboard::relative_rank(us, 0)).count() as i32
        + ATTACKED_BY_PAWN * (board.of_color(us) & !own_pawns & guarded).count() as i32
        + BISHOP_PAIR * i32::from(board.pieces(us, Kind::BISHOP).several())
}

#[inline(always)]
fn king(board: &Board, us: Color) -> Tapered {
    let (square, pawns) = (board.king(us), board.pieces(us, Kind::PAWN));
    let beside = Bitboard::of(square) | Bitboard::of(square).east() | Bitboard::of(square).west();
    let near = beside.forward(us);
    let shelter = 18 * (pawns & near).count() + 10 * (pawns & near.forward(us)).count();
    let exposed = 18 * (beside & !span(pawns, !us)).count();
    let wandering = 18 * i32::from(square.relative_to(us).rank())
        + 20 * i32::from((3..=5).contains(&square.file()));
    OFF_CENTRE[Kind::KING.index()] * off_centre(square)
        + Tapered(shelter as i32 - exposed as i32 - wandering, 0)
}

/// How much of an advantage in the ending can be turned into a win, in sixteenths.
#[inline(always)]
fn scale_factor(board: &Board, leader: Color) -> i32 {
    let force = |color| {
        let count = |kind| board.pieces(color, kind).count() as i32;
        3 * (count(Kind::KNIGHT) + count(Kind::BISHOP))
            + 5 * count(Kind::ROOK)
            + 9 * count(Kind::QUEEN)
    };
    let bishops = board.of_kind(Kind::BISHOP);
    let opposite_bishops = (bishops & Bitboard::DARK).count() == 1 && bishops.count() == 2;
    match board.pieces(leader, Kind::PAWN).count() as i32 {
        0 if force(leader) - force(!leader) <= 3 => 1,
        _ if opposite_bishops && force(leader) == 3 && force(!leader) == 3 => 8,
        pawns => (11 + pawns).min(16),
    }
}

#[inline(always)]
fn reach(kind: Kind, from: Square, occupied: Bitboard) -> Bitboard {
    match kind {
        Kind::KNIGHT => attacks::knight(from),
        Kind::BISHOP => attacks::bishop(from, occupied),
        Kind::ROOK => attacks::rook(from, occupied),
        _ => attacks::bishop(from, occupied) | attacks::rook(from, occupied),
    }
}

/// The squares ahead of any of `squares`, as `color` advances.
#[inline(always)]
fn span(squares: Bitboard, color: Color) -> Bitboard {
    let spread = |bits: u64, by: u32| bits | color.choose(bits << by, bits >> by);
    Bitboard([8, 16, 32].into_iter().fold(squares.forward(color).0, spread))
}
