//! The NNUE accumulators: the hidden layer's sums for each ply of a line. A move changes at most
//! four inputs, so each follows from the last. Many positions are never evaluated, so updates are lazy.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use super::built_in::BUILT_IN_WIDTH;
use super::features::{FeatureSet, View};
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
    /// White's accumulator for each ply, and then Black's.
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

    /// The network picks its own CPU level, so that the search need not be compiled for each. At the
    /// built-in width, the loops are unrolled.
    pub fn evaluate(&mut self, board: &Board, us: Color) -> i32 {
        match self.network.width {
            BUILT_IN_WIDTH => {
                dispatch!(self.level, simd => self.evaluate_with(simd, BUILT_IN_WIDTH, board, us))
            }
            width => dispatch!(self.level, simd => self.evaluate_with(simd, width, board, us)),
        }
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(&mut self, simd: S, width: usize, board: &Board, us: Color) -> i32 {
        let half = self.sums.len() / 2;
        let (network, plies) = (&*self.network, &mut self.plies[..=self.top]);
        let (white, black) = self.sums.split_at_mut(half);
        for (color, sums) in [(Color::White, &mut *white), (Color::Black, &mut *black)] {
            let view = View::of(board, color);
            Side { simd, rows: &network.rows, width, color, view, sums }
                .bring_up_to_date(plies, board);
        }
        let [ours, theirs] = us.choose([&*white, black], [&*black, white]);
        let top = self.top * width..(self.top + 1) * width;
        network.output(simd, [&ours[top.clone()], &theirs[top]], board, us)
    }
}

/// One side's accumulators, and what it takes to update them.
struct Side<'a, S> {
    simd: S,
    rows: &'a [Block],
    width: usize,
    color: Color,
    view: View,
    sums: &'a mut [Block],
}

impl<'a, S: Simd> Side<'a, S> {
    /// Brings the last ply's accumulator up to date, from the nearest ply that has one in the same view.
    #[inline(always)]
    fn bring_up_to_date(mut self, plies: &mut [Ply], board: &Board) {
        let (top, side) = (plies.len() - 1, self.color.index());
        let mut known = top;
        while !plies[known].ready[side] {
            if plies[known].change.as_ref().is_none_or(|change| change.needs_refresh(self.color)) {
                plies[top].ready[side] = true;
                return self.refresh(top, board);
            }
            known -= 1;
        }
        for (index, ply) in plies.iter_mut().enumerate().skip(known + 1) {
            ply.ready[side] = true;
            if let Some(change) = &ply.change {
                self.update(index, change);
            }
        }
    }

    #[inline(always)]
    fn row(&self, input: usize) -> &'a [Block] {
        &self.rows[input * self.width..][..self.width]
    }

    #[inline(always)]
    fn weights(&self, (piece, square): Placed) -> &'a [Block] {
        self.row(self.view.input(piece, square))
    }

    #[inline(always)]
    fn update(&mut self, ply: usize, change: &Change) {
        let (simd, width) = (self.simd, self.width);
        let (plus, minus) = (self.weights(change.added), self.weights(change.removed));
        let also =
            [change.also_added, change.also_removed].map(|placed| Some(self.weights(placed?)));
        let (old, new) = self.sums[(ply - 1) * width..][..2 * width].split_at_mut(width);
        match also {
            [_, None] => combine(simd, new, [old, plus], [minus]),
            [None, Some(victim)] => combine(simd, new, [old, plus], [minus, victim]),
            [Some(to), Some(from)] => combine(simd, new, [old, plus, to], [minus, from]),
        }
    }

    #[inline(always)]
    fn refresh(&mut self, ply: usize, board: &Board) {
        let (simd, place) = (self.simd, ply * self.width..(ply + 1) * self.width);
        let biases = self.row(FeatureSet::CHESS.inputs());
        self.sums[place.clone()].copy_from_slice(biases);
        for (square, piece) in board.iter() {
            let row = self.weights((piece, square));
            for (sum, weights) in self.sums[place.clone()].iter_mut().zip(row) {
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
