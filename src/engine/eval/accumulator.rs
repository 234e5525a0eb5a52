//! The NNUE accumulators: the hidden layer's sums for each ply of a line. A move changes few
//! inputs, so each follows from the last. Many positions are never evaluated, so updates are lazy.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, i16x32, prelude::*};

use super::built_in::BUILT_IN;
use super::features::{Counters, Extras, View};
use super::network::Network;
use super::pawn_pairs::{self, Pawns};
use super::refresh_cache::RefreshCache;
use super::rows::{Block, ByteBlock, Lanes, Rows};
use super::second_layer::Products;
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Piece, Square};
use crate::rules::position::Position;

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
    pawns_before: Pawns,
}

impl Change {
    #[inline(always)]
    fn of(before: &Board, mv: Move) -> Self {
        let (from, to) = (mv.from(), mv.to());
        let (piece, target) = (before.mover(from), before.piece_at(to));
        let (us, also_removed) = (piece.color(), target.map(|piece| (piece, to)));
        let (removed, added, pawns_before) = ((piece, from), (piece, to), Pawns::of(before));
        let plain = Self { removed, added, also_removed, also_added: None, pawns_before };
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

    /// Whether a king came from another view, in which every input is a different one.
    #[inline(always)]
    fn enters(&self, view: View, has_king_buckets: bool) -> bool {
        let (piece, from) = self.removed;
        piece == Kind::KING.of(view.color)
            && View::of_chess(view.color, from, has_king_buckets) != view
    }

    #[inline(always)]
    fn pawns_after(&self) -> Pawns {
        let mut pawns = self.pawns_before;
        for (piece, square) in
            [Some(self.removed), Some(self.added), self.also_removed].into_iter().flatten()
        {
            if piece.kind() == Kind::PAWN {
                pawns.toggle(piece.color(), square);
            }
        }
        pawns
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
    cache: RefreshCache,
    products: Products,
    level: Level,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, plies: usize, level: Level) -> Self {
        let sums = bytemuck::zeroed_vec((plies + 1) * 2 * network.shape.width());
        let (cache, products) = (RefreshCache::new(&network), Products::new(network.shape.width()));
        Self {
            network,
            plies: vec![Ply::default(); plies + 1],
            sums,
            top: 0,
            cache,
            products,
            level,
        }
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

    /// The network picks its own CPU level, so that the search need not be compiled for each. For the
    /// built-in shape, the loops are unrolled and what it lacks is left out.
    pub fn evaluate(&mut self, board: &Board, us: Color) -> i32 {
        let shape = (self.network.shape.width(), self.network.shape.extras);
        let (level, at) = (self.level, (board, us));
        match shape {
            BUILT_IN => {
                dispatch!(level, simd => self.evaluate_with::<_, ByteBlock>(simd, BUILT_IN, at))
            }
            (width, Extras::Standard) => {
                dispatch!(level, simd => self.evaluate_with::<_, ByteBlock>(simd, (width, Extras::Standard), at))
            }
            _ => dispatch!(level, simd => self.evaluate_with::<_, Block>(simd, shape, at)),
        }
    }

    #[inline(always)]
    fn evaluate_with<S: Simd, W: Lanes>(
        &mut self,
        simd: S,
        (width, extras): (usize, Extras),
        (board, us): (&Board, Color),
    ) -> i32 {
        let (half, has_king_buckets) = (self.sums.len() / 2, extras == Extras::Standard);
        let (network, plies) = (&*self.network, &mut self.plies[..=self.top]);
        let (rows, cache) = (network.rows::<S, W>(simd, width), &mut self.cache);
        let view = |color| View::of_chess(color, board.king(color), has_king_buckets);
        let views = [view(Color::White), view(Color::Black)];
        let attack_sums = Network::attack_sums(rows, extras, board, us);
        let (white, black) = self.sums.split_at_mut(half);
        for (view, sums) in [(views[0], &mut *white), (views[1], &mut *black)] {
            Perspective { network, rows, has_king_buckets, view, sums, cache }
                .catch_up(plies, board);
        }
        let [ours, theirs] = us.choose([&*white, black], [&*black, white]);
        let sums = [&ours[self.top * width..], &theirs[self.top * width..]];
        network.output((width, extras), sums, attack_sums, board, &mut self.products)
    }
}

/// One side's accumulators, and what it takes to update them.
struct Perspective<'a, S, W> {
    network: &'a Network,
    rows: Rows<'a, S, W>,
    has_king_buckets: bool,
    view: View,
    sums: &'a mut [Block],
    cache: &'a mut RefreshCache,
}

impl<S: Simd, W: Lanes> Perspective<'_, S, W> {
    /// Brings the last ply's accumulator up to date, from the nearest ply that has one in the same view.
    #[inline(always)]
    fn catch_up(mut self, plies: &mut [Ply], board: &Board) {
        let (top, side) = (plies.len() - 1, self.view.color.index());
        let mut known = top;
        while !plies[known].ready[side] {
            if plies[known]
                .change
                .as_ref()
                .is_none_or(|it| it.enters(self.view, self.has_king_buckets))
            {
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
    fn update(&mut self, ply: usize, change: &Change) {
        let (rows, view, width) = (self.rows, self.view, self.rows.width);
        let input = |(piece, square)| view.input(piece, square);
        let (plus, minus) = (input(change.added), input(change.removed));
        let (old, new) = self.sums[(ply - 1) * width..][..2 * width].split_at_mut(width);
        match [change.also_added, change.also_removed] {
            [_, None] => rows.combine([old, new], [plus], [minus]),
            [None, Some(victim)] => rows.combine([old, new], [plus], [minus, input(victim)]),
            [Some(to), Some(from)] => {
                rows.combine([old, new], [plus, input(to)], [minus, input(from)]);
            }
        }
        // The shapes with king buckets are those with pawn pairs.
        if self.has_king_buckets
            && let Some(pairs) = self.network.pair_rows::<W>()
            && let pawns = [change.pawns_before, change.pawns_after()]
            && pawns[0] != pawns[1]
        {
            pawn_pairs::update(rows.simd, pairs, view, pawns, new);
        }
    }

    #[inline(always)]
    fn refresh(&mut self, ply: usize, board: &Board) {
        let (cache, width) = (&mut *self.cache, self.rows.width);
        cache.update((self.network, self.rows), self.view, (board, [Bitboard::EMPTY; 2]));
        self.sums[ply * width..][..width].copy_from_slice(&cache.sums(self.view)[..width]);
    }
}

/// In a variant a move may change any number of inputs, so every position is a refresh.
pub(super) struct VariantAccumulators {
    network: Arc<Network>,
    cache: RefreshCache,
    products: Products,
    level: Level,
}

impl VariantAccumulators {
    pub fn new(network: Arc<Network>, level: Level) -> Self {
        Self {
            cache: RefreshCache::new(&network),
            products: Products::new(network.shape.width()),
            network,
            level,
        }
    }

    pub fn evaluate(&mut self, position: &impl Position) -> i32 {
        dispatch!(self.level, simd => self.evaluate_with(simd, position))
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(&mut self, simd: S, position: &impl Position) -> i32 {
        let (network, board, us) = (&*self.network, position.board(), position.side_to_move());
        let Self { cache, products, .. } = self;
        let rows = network.rows::<S, Block>(simd, network.shape.width());
        let counters = Color::ALL.map(|color| Counters::of(position, color).plane());
        let views = [us, !us].map(|color| network.features.view(Extras::None, board, color));
        for view in views {
            cache.update((network, rows), view, (board, counters));
        }
        let (sums, no_attacks) = (views.map(|view| cache.sums(view)), [i16x32::splat(simd, 0); 2]);
        network.output((rows.width, Extras::None), sums, no_attacks, board, products)
    }
}
