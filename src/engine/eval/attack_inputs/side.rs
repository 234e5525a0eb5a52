//! One side's pieces and what they attack. That gives its mobility, and its other inputs follow from it.

use super::numbering::{Group, Inputs, MOBILITY, PER_SIDE};
use crate::rules::board::{Bitboard, Board, Color, Kind, Square, attacks};

pub(super) struct Side<'a> {
    pub board: &'a Board,
    pub color: Color,
    pub is_to_move: bool,
    pub own: Bitboard,
    pub king: Square,
    pub pawns: Bitboard,
    /// The squares in front of the pawns.
    pub front_span: Bitboard,
    /// The first-rank squares of the files that have a pawn.
    pub files: Bitboard,
    /// The attacks by each kind, from pawn to queen.
    pub by_kind: [Bitboard; 5],
    pub once: Bitboard,
    pub twice: Bitboard,
    /// What a bishop and a rook would attack from the king's square.
    pub king_view: [Bitboard; 2],
}

impl<'a> Side<'a> {
    /// So far only the pawns and the king attack.
    #[inline(always)]
    pub fn new(board: &'a Board, color: Color, is_to_move: bool) -> Self {
        let (pawns, king) = (board.pieces(color, Kind::PAWN), board.king(color));
        let (by_pawns, by_king) = (attacks::pawns(color, pawns), attacks::king(king));
        let (mut up, mut down, none) = (pawns.0, pawns.0, Bitboard::EMPTY);
        for shift in [8, 16, 32] {
            (up, down) = (up | up << shift, down | down >> shift);
        }
        Self {
            board,
            color,
            is_to_move,
            own: board.of_color(color),
            king,
            pawns,
            front_span: Bitboard(color.choose(up << 8, down >> 8)),
            files: Bitboard(down & 0xff),
            by_kind: [by_pawns, none, none, none, none],
            once: by_pawns | by_king,
            twice: by_pawns & by_king,
            king_view: [
                attacks::bishop(king, board.occupied()),
                attacks::rook(king, board.occupied()),
            ],
        }
    }

    #[inline(always)]
    pub fn set<const N: usize>(
        &self,
        inputs: &mut impl Inputs,
        group: Group<N>,
        facts: [usize; N],
    ) {
        inputs.set(if self.is_to_move { 0 } else { PER_SIDE } + group.input(facts));
    }

    #[inline(always)]
    pub fn pieces(&self, kind: Kind) -> Bitboard {
        self.own & self.board.of_kind(kind)
    }

    #[inline(always)]
    pub fn kind_on(&self, occupied: Square) -> Kind {
        self.board.piece_at(occupied).map_or(Kind::PAWN, |piece| piece.kind())
    }

    /// Where the enemy king could step.
    #[inline(always)]
    pub fn escapes(&self, enemy: &Self) -> Bitboard {
        attacks::king(enemy.king) & !self.once & !enemy.own
    }

    #[inline(always)]
    pub fn own_half(&self) -> Bitboard {
        Bitboard(self.color.choose(u64::MAX >> 32, u64::MAX << 32))
    }

    /// Where a pawn can step with some support, or unopposed.
    #[inline(always)]
    pub fn pawn_pushes(&self, enemy: &Self) -> Bitboard {
        self.pawns.forward(self.color) & !self.board.occupied() & (self.once | !enemy.once)
    }

    /// Where a queen can check without being taken.
    #[inline(always)]
    pub fn queen_checks(&self, enemy: &Self) -> Bitboard {
        (enemy.king_view[0] | enemy.king_view[1]) & self.by_kind[4] & !self.own & !enemy.once
    }

    /// Adds the pieces' attacks. A minor piece is well placed where no enemy pawn can ever attack
    /// it, and a major one on a file with no pawn of its own.
    #[inline(always)]
    pub(super) fn mobility(&mut self, enemy: &Self, inputs: &mut impl Inputs) {
        let outposts = !beside(enemy.front_span) & !self.own_half();
        let open_files = !Bitboard(self.files.0.wrapping_mul(Bitboard::file(0).0));
        self.add(Kind::KNIGHT, outposts, enemy, inputs);
        self.add(Kind::BISHOP, outposts, enemy, inputs);
        self.add(Kind::ROOK, open_files, enemy, inputs);
        self.add(Kind::QUEEN, open_files, enemy, inputs);
    }

    /// Each piece of a kind, by its moves to squares that no enemy pawn guards, its attacks next to
    /// the enemy king, and whether it is well placed.
    #[inline(always)]
    fn add(&mut self, kind: Kind, good: Bitboard, enemy: &Self, inputs: &mut impl Inputs) {
        let (area, ring) = (!self.own & !enemy.by_kind[0], attacks::king(enemy.king));
        for from in self.pieces(kind) {
            let attacked = attacks::of_kind(kind, self.color, from, self.board.occupied());
            self.twice |= self.once & attacked;
            self.once |= attacked;
            self.by_kind[kind.index()] |= attacked;
            let moves = ((attacked & area).count() as usize >> u8::from(kind == Kind::QUEEN)) % 16;
            let facts = [kind.index() - 1, moves, count(attacked & ring, 2), has(good, from)];
            self.set(inputs, MOBILITY, facts);
        }
    }
}

#[inline(always)]
pub(super) fn count(squares: Bitboard, most: usize) -> usize {
    if most == 1 { usize::from(squares.any()) } else { (squares.count() as usize).min(most) }
}

#[inline(always)]
pub(super) fn has(squares: Bitboard, square: Square) -> usize {
    usize::from(squares.contains(square))
}

#[inline(always)]
pub(super) fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}
