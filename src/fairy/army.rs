//! Pieces as data.

use crate::board::{Bitboard, Color, Kind, Square};
use crate::chess::STANDARD_FEN;
use crate::position::STANDARD_LETTERS;

/// One way to move: a step, seen from the owner's side, taken up to `range` times.
#[derive(Clone, Copy, Debug)]
struct Movement {
    step: (i8, i8),
    range: u8,
    moves: bool,
    captures: bool,
}

/// The rules of a variant: its pieces, its starting position and what pawns promote to.
#[derive(Debug)]
pub struct Army {
    pub(crate) name: String,
    pub(crate) start_fen: String,
    pub(super) letters: Vec<u8>,
    pub(super) promotions: Vec<Kind>,
    pieces: Vec<Vec<Movement>>,
}

impl Army {
    /// Ordinary chess.
    pub fn chess() -> Self {
        let slider = |range| [all_ways((1, 0), range), all_ways((1, 1), range)].concat();
        let pawn = |files, captures: bool| Movement {
            step: (files, 1),
            range: 1,
            moves: !captures,
            captures,
        };
        Self {
            name: "chess".into(),
            start_fen: STANDARD_FEN.into(),
            letters: STANDARD_LETTERS.into(),
            promotions: vec![Kind::QUEEN, Kind::KNIGHT, Kind::ROOK, Kind::BISHOP],
            pieces: vec![
                vec![pawn(0, false), pawn(-1, true), pawn(1, true)],
                all_ways((1, 2), 1),
                all_ways((1, 1), 7),
                all_ways((1, 0), 7),
                slider(7),
                slider(1),
            ],
        }
    }

    /// The squares that a piece could move to if they were empty, or capture on if they were not.
    pub(super) fn reach(
        &self,
        kind: Kind,
        color: Color,
        from: Square,
        occupied: Bitboard,
        capturing: bool,
    ) -> Bitboard {
        let mut reach = Bitboard::EMPTY;
        for rule in &self.pieces[kind.index()] {
            let (sign, mut here) = (color.choose(1, -1), from);
            let range = if (capturing && rule.captures) || (!capturing && rule.moves) {
                rule.range
            } else {
                0
            };
            for _ in 0..range {
                let Some(to) = here.offset(rule.step.0 * sign, rule.step.1 * sign) else { break };
                reach |= Bitboard::of(to);
                here = to;
                if occupied.contains(to) {
                    break;
                }
            }
        }
        reach
    }
}

fn all_ways((a, b): (i8, i8), range: u8) -> Vec<Movement> {
    let mut steps = vec![(a, b), (-a, b), (a, -b), (-a, -b), (b, a), (-b, a), (b, -a), (-b, -a)];
    steps.sort_unstable();
    steps.dedup();
    steps.into_iter().map(|step| Movement { step, range, moves: true, captures: true }).collect()
}
