//! The refresh cache: for each view, the sums of the last position that was seen in it. A new
//! position takes in only the difference, which is far less than all of its inputs.

use fearless_simd::prelude::*;

use super::features::View;
use super::network::Network;
use super::pawn_pairs::{self, Pawns};
use super::rows::{Block, Difference, Lanes, Rows};
use crate::rules::board::{Bitboard, Board, Color, Kind, Square};

#[derive(Clone)]
struct Entry {
    sums: Vec<Block>,
    /// White's and Black's squares for each kind.
    pieces: Vec<[Bitboard; 2]>,
    pawns: Pawns,
    counters: [Bitboard; 2],
}

pub(super) struct RefreshCache {
    entries: Vec<Entry>,
    difference: Difference,
}

impl RefreshCache {
    pub fn new(network: &Network) -> Self {
        let empty = Entry {
            sums: network.biases().to_vec(),
            pieces: vec![[Bitboard::EMPTY; 2]; network.features.kinds],
            pawns: Pawns::default(),
            counters: [Bitboard::EMPTY; 2],
        };
        Self { entries: vec![empty; View::COUNT], difference: Difference::default() }
    }

    #[inline(always)]
    pub fn sums(&self, view: View) -> &[Block] {
        &self.entries[view.index()].sums
    }

    /// Brings a view's sums up to date with a board, and with White's and Black's counters.
    ///
    /// Inlined, it would crowd the usual path of the evaluation out of the instruction cache.
    #[inline(never)]
    pub fn update<S: Simd, W: Lanes>(
        &mut self,
        weights: (&Network, Rows<S, W>),
        view: View,
        position: (&Board, [Bitboard; 2]),
    ) {
        weights.1.simd.vectorize(
            #[inline(always)]
            || self.catch_up(weights, view, position),
        );
    }

    #[inline(always)]
    fn catch_up<S: Simd, W: Lanes>(
        &mut self,
        (network, rows): (&Network, Rows<S, W>),
        view: View,
        (board, counters): (&Board, [Bitboard; 2]),
    ) {
        let (entry, difference) = (&mut self.entries[view.index()], &mut self.difference);
        for (kind, planes) in entry.pieces.iter_mut().enumerate() {
            for piece in Color::ALL.map(|color| Kind::from_index(kind).of(color)) {
                let now = board.pieces(piece.color(), piece.kind());
                let before = std::mem::replace(&mut planes[piece.color().index()], now);
                difference.of_plane(before, now, |square| view.input(piece, square));
            }
        }
        for owner in Color::ALL {
            let now = counters[owner.index()];
            let before = std::mem::replace(&mut entry.counters[owner.index()], now);
            difference
                .of_plane(before, now, |square| network.features.counter(view, owner, square));
        }
        rows.apply(&mut entry.sums, difference);
        if let Some(pairs) = network.pair_rows::<W>() {
            let pawns = [std::mem::replace(&mut entry.pawns, Pawns::of(board)), entry.pawns];
            pawn_pairs::update(rows.simd, pairs, view, pawns, &mut entry.sums[..rows.width]);
        }
    }
}

impl Difference {
    #[inline(always)]
    fn of_plane(&mut self, before: Bitboard, now: Bitboard, input: impl Fn(Square) -> usize) {
        for square in before ^ now {
            let list = if now.contains(square) { &mut self.set } else { &mut self.cleared };
            list.push(input(square) as u16);
        }
    }
}
