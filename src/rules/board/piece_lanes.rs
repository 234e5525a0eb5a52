//! The attacks of eight pieces at once. Each vector lane holds one piece's square, or none.

use fearless_simd::{prelude::*, u64x8};

use super::bitboard::Bitboard;
use super::square::Square;
use super::{attacks, kogge_stone};

const NOT_A: u64 = !Bitboard::file(0).0;
const NOT_H: u64 = !Bitboard::file(7).0;

#[inline(always)]
pub(crate) fn bishops<S: Simd>(pieces: u64x8<S>, occupied: Bitboard) -> u64x8<S> {
    if !kogge_stone::is_fast(pieces.simd) {
        return by_table(pieces, |from| attacks::bishop(from, occupied));
    }
    let empty = u64x8::splat(pieces.simd, !occupied.0);
    slide::<S, 9>(pieces, empty, NOT_A)
        | slide::<S, 7>(pieces, empty, NOT_H)
        | slide::<S, -7>(pieces, empty, NOT_A)
        | slide::<S, -9>(pieces, empty, NOT_H)
}

#[inline(always)]
pub(crate) fn rooks<S: Simd>(pieces: u64x8<S>, occupied: Bitboard) -> u64x8<S> {
    if !kogge_stone::is_fast(pieces.simd) {
        return by_table(pieces, |from| attacks::rook(from, occupied));
    }
    let empty = u64x8::splat(pieces.simd, !occupied.0);
    slide::<S, 1>(pieces, empty, NOT_A)
        | slide::<S, -1>(pieces, empty, NOT_H)
        | slide::<S, 8>(pieces, empty, !0)
        | slide::<S, -8>(pieces, empty, !0)
}

#[inline(always)]
pub(crate) fn knights<S: Simd>(pieces: u64x8<S>) -> u64x8<S> {
    let (east, west) = (pieces << 1 & NOT_A, pieces >> 1 & NOT_H);
    let (near, far) = (east | west, east << 1 & NOT_A | west >> 1 & NOT_H);
    near << 16 | near >> 16 | far << 8 | far >> 8
}

/// A Kogge-Stone fill in one direction, whose steps may end only on `landings`.
#[inline(always)]
fn slide<S: Simd, const STEP: i32>(
    mut reached: u64x8<S>,
    empty: u64x8<S>,
    landings: u64,
) -> u64x8<S> {
    let mut open = empty & landings;
    for times in [1, 2, 4] {
        reached |= open & shift(reached, STEP * times);
        open &= shift(open, STEP * times);
    }
    shift(reached, STEP) & landings
}

#[inline(always)]
fn shift<S: Simd>(squares: u64x8<S>, by: i32) -> u64x8<S> {
    if by > 0 { squares << by.unsigned_abs() } else { squares >> by.unsigned_abs() }
}

#[inline(always)]
fn by_table<S: Simd>(pieces: u64x8<S>, attacks: impl Fn(Square) -> Bitboard) -> u64x8<S> {
    u64x8::from_fn(pieces.simd, |lane| {
        Bitboard(pieces[lane]).first().map_or(0, |from| attacks(from).0)
    })
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::rules::board::zobrist::scramble;
    use crate::support::cpu;

    #[test]
    fn lanes_agree_with_the_tables_at_every_cpu_level() {
        for (name, level) in cpu::available() {
            for seed in 0..640 {
                let from = Square::from_index(seed as u8);
                let occupied = Bitboard(scramble(seed) & scramble(!seed)) | Bitboard::of(from);
                let found = dispatch!(level, simd => {
                    let pieces = u64x8::from_fn(simd, |lane| if lane == 5 { Bitboard::of(from).0 } else { 0 });
                    [bishops(pieces, occupied), rooks(pieces, occupied), knights(pieces)]
                        .map(|lanes| (lanes[4], Bitboard(lanes[5])))
                });
                let expected = [
                    attacks::bishop(from, occupied),
                    attacks::rook(from, occupied),
                    attacks::knight(from),
                ];
                assert_eq!(found, expected.map(|squares| (0, squares)), "{name}");
            }
        }
    }
}
