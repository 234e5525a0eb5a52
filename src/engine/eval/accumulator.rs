//! The NNUE accumulators: the hidden layer's sums for each ply of a line. A move changes at most
//! four inputs, so each follows from the last. Many positions are never evaluated, so updates are lazy.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use super::features::View;
use super::network::{Block, LANES, Network};
use crate::rules::board::{Board, Color, Kind, Move, MoveKind, Piece, Square};

type Placed = (Piece, Square);

/// What a move did to the board.
#[derive(Clone, Copy)]
struct Change {
    removed: Placed,
    added: Placed,
    /// The victim of a capture, or the castling rook.
    also_removed: Option<Placed>,
    /// The castling rook.
    also_added: Option<Placed>,
}

impl Change {
    #[inline(always)]
    fn of(before: &Board, mv: Move) -> Self {
        let (from, to) = (mv.from(), mv.to());
        let (piece, target) = (before.mover(from), before.piece_at(to));
        let (us, also_removed) = (piece.color(), target.map(|piece| (piece, to)));
        let plain =
            Self { removed: (piece, from), added: (piece, to), also_removed, also_added: None };
        match mv.kind() {
            MoveKind::Normal | MoveKind::Null | MoveKind::Drop(_) => plain,
            MoveKind::Promotion(kind) => Self { added: (kind.of(us), to), ..plain },
            MoveKind::EnPassant => {
                Self { also_removed: Some((Kind::PAWN.of(!us), to.step(-us.forward()))), ..plain }
            }
            MoveKind::Castle => {
                let (king_to, rook_to) = mv.castling_targets();
                Self {
                    added: (piece, king_to),
                    also_added: Some((Kind::ROOK.of(us), rook_to)),
                    ..plain
                }
            }
        }
    }

    /// Whether `color`'s king crossed the middle, which mirrors every input of its view.
    #[inline(always)]
    fn needs_refresh(&self, color: Color) -> bool {
        self.removed.0 == Kind::KING.of(color)
            && View::with_king(color, self.removed.1) != View::with_king(color, self.added.1)
    }
}

#[derive(Clone, Copy, Default)]
struct Ply {
    /// The move that led here. The root has none.
    change: Option<Change>,
    /// Whether each side's accumulator is up to date.
    ready: [bool; 2],
}

pub(super) struct Accumulators {
    network: Arc<Network>,
    plies: Vec<Ply>,
    /// For each ply, White's accumulator and then Black's.
    sums: Vec<Block>,
    top: usize,
    level: Level,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, plies: usize, level: Level) -> Self {
        let sums = vec![Block([0; LANES]); (plies + 1) * 2 * network.width];
        Self { network, plies: vec![Ply::default(); plies + 1], sums, top: 0, level }
    }

    pub fn reset(&mut self) {
        self.top = 0;
        self.plies[0] = Ply::default();
    }

    #[inline(always)]
    pub fn push(&mut self, before: &Board, mv: Move) {
        self.top += 1;
        self.plies[self.top] = Ply { change: Some(Change::of(before, mv)), ready: [false; 2] };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The network picks its own CPU level, so that the search need not be compiled for each.
    pub fn evaluate(&mut self, board: &Board, us: Color) -> i32 {
        dispatch!(self.level, simd => self.evaluate_with(simd, board, us))
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(&mut self, simd: S, board: &Board, us: Color) -> i32 {
        for color in Color::ALL {
            self.bring_up_to_date(simd, board, color);
        }
        let width = self.network.width;
        let sums = |color| &self.sums[self.offset(self.top, color)..][..width];
        self.network.output(simd, [sums(us), sums(!us)], board.occupied().count())
    }

    #[inline(always)]
    fn offset(&self, ply: usize, color: Color) -> usize {
        (2 * ply + color.index()) * self.network.width
    }

    /// Brings one side's accumulator up to date, from the nearest ply that has one in the same view.
    #[inline(always)]
    fn bring_up_to_date<S: Simd>(&mut self, simd: S, board: &Board, color: Color) {
        let mut known = self.top;
        while !self.plies[known].ready[color.index()] {
            if self.plies[known].change.as_ref().is_none_or(|change| change.needs_refresh(color)) {
                return self.refresh(simd, board, color);
            }
            known -= 1;
        }
        for ply in known + 1..self.top + 1 {
            self.update(simd, ply, color, View::of(board, color));
        }
    }

    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, ply: usize, color: Color, view: View) {
        self.plies[ply].ready[color.index()] = true;
        let Some(change) = self.plies[ply].change else { return };
        let (start, network) = (self.offset(ply, color), &*self.network);
        let (earlier, later) = self.sums.split_at_mut(start);
        let (old, new) =
            (&earlier[start - 2 * network.width..][..network.width], &mut later[..network.width]);
        let row = |(piece, square)| network.row(view.input(piece, square));
        let (plus, minus) = (row(change.added), row(change.removed));
        match (change.also_added, change.also_removed) {
            (_, None) => combine(simd, new, [old, plus], [minus]),
            (None, Some(victim)) => combine(simd, new, [old, plus], [minus, row(victim)]),
            (Some(to), Some(from)) => combine(simd, new, [old, plus, row(to)], [minus, row(from)]),
        }
    }

    #[inline(always)]
    fn refresh<S: Simd>(&mut self, simd: S, board: &Board, color: Color) {
        self.plies[self.top].ready[color.index()] = true;
        let (start, view) = (self.offset(self.top, color), View::of(board, color));
        let sums = &mut self.sums[start..][..self.network.width];
        sums.copy_from_slice(self.network.biases());
        for (square, piece) in board.iter() {
            for (sum, weights) in sums.iter_mut().zip(self.network.row(view.input(piece, square))) {
                (sum.load(simd) + weights.load(simd)).store_slice(&mut sum.0);
            }
        }
    }
}

/// Sets `result` to the sum of some rows less the sum of others, in one pass.
#[inline(always)]
fn combine<S: Simd, const PLUS: usize, const MINUS: usize>(
    simd: S,
    result: &mut [Block],
    plus: [&[Block]; PLUS],
    minus: [&[Block]; MINUS],
) {
    for (index, block) in result.iter_mut().enumerate() {
        let mut sum = plus[0][index].load(simd);
        for row in &plus[1..] {
            sum += row[index].load(simd);
        }
        for row in minus {
            sum -= row[index].load(simd);
        }
        sum.store_slice(&mut block.0);
    }
}
