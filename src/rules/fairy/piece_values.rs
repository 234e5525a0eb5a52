//! What a piece is worth and where it likes to stand, judged by how it moves.
//!
//! The measure is mobility: how many squares the piece reaches on boards strewn with pieces at
//! random. The constants make the pieces of chess come out near their usual values.

use std::ops::{Add, AddAssign, Mul, Sub};

use super::pattern::Pattern;
use super::piece_type::{PieceType, Role};
use super::rule_set::RuleSet;
use crate::rules::board::{Bitboard, Square, zobrist};

/// A score in the middlegame, and in the endgame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tapered(pub i32, pub i32);

impl Add for Tapered {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Tapered {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Tapered {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;
    #[inline(always)]
    fn mul(self, times: i32) -> Self {
        Self(self.0 * times, self.1 * times)
    }
}

impl Mul<u32> for Tapered {
    type Output = Self;
    #[inline(always)]
    fn mul(self, times: u32) -> Self {
        self * times as i32
    }
}

const PAWN: Tapered = Tapered(80, 120);

/// A dark square in the middle of the board.
const CENTRE: Square = Square::at(3, 3);

/// How many random boards are tried. Each is also tried turned over in three ways, which keeps
/// the result as symmetrical as the piece is.
const BOARDS: u64 = 48;

/// A kind's worth, as White sees the board.
#[derive(Debug)]
pub(crate) struct PieceValues {
    pub value: Tapered,
    /// What standing on each square adds.
    pub squares: [Tapered; 64],
    /// What having each number of safe moves adds.
    pub mobility: [Tapered; 64],
    /// It stays on squares of one colour, so two of opposite colours complete each other.
    pub is_colour_bound: bool,
}

impl PieceValues {
    pub(super) fn new(
        piece: &PieceType,
        [moves, captures]: [&Pattern; 2],
        rules: &RuleSet,
    ) -> Self {
        if piece.role == Role::King {
            let nothing = Tapered::default();
            let (squares, mobility) = ([nothing; 64], [nothing; 64]);
            return Self { value: nothing, squares, mobility, is_colour_bound: false };
        }
        let crowded = Mobility::measure(moves, captures, 85);
        let open = Mobility::measure(moves, captures, 68);
        let range = |from| moves.range(from) | captures.range(from);
        let visited = closure(Bitboard::of(CENTRE), range);
        let handicap = handicap(range(CENTRE), visited);
        let derived = match piece.role {
            Role::Pawn => PAWN,
            _ => Tapered(crowded.value(handicap), open.value(handicap * 1.04)),
        };
        let [middlegame, endgame] = piece.values;
        Self {
            value: Tapered(
                middlegame.unwrap_or(under(rules, derived.0)),
                endgame.unwrap_or(under(rules, derived.1)),
            ),
            is_colour_bound: visited == Bitboard::DARK,
            squares: std::array::from_fn(|index| {
                // A heavy piece in the middle of a crowded board is a target more than a threat.
                let boldness = (330.0 / derived.0.max(330) as f32).powi(2);
                let middlegame = crowded.preference(index) * boldness;
                Tapered(middlegame as i32, (open.preference(index) * 0.7) as i32)
            }),
            mobility: std::array::from_fn(|count| {
                Tapered(crowded.bonus(count, 55.0), open.bonus(count, 80.0))
            }),
        }
    }
}

/// Where a capture costs the capturer too, or pieces come back anywhere, strong pieces stand out less.
fn under(rules: &RuleSet, value: i32) -> i32 {
    if rules.explosions {
        50 + value * 3 / 5
    } else if rules.drops.captures_to_hand {
        value * 1050 / (700 + value)
    } else {
        value
    }
}

struct Mobility {
    squares: [f32; 64],
    mean: f32,
}

impl Mobility {
    /// With `density` squares in 256 occupied. A capture counts twice as much as a move.
    fn measure(moves: &Pattern, captures: &Pattern, density: u8) -> Self {
        let mut squares = [0.0; 64];
        for board in (0..BOARDS).flat_map(|seed| reflections(random_board(seed, density))) {
            for from in Bitboard::FULL {
                let count =
                    |pattern: &Pattern| pattern.reach(from, board | Bitboard::of(from)).count();
                squares[from.index()] += (count(moves) + 2 * count(captures)) as f32;
            }
        }
        let squares = squares.map(|sum| sum / (3 * 4 * BOARDS) as f32);
        Self { squares, mean: (squares.iter().sum::<f32>() / 64.0).max(0.1) }
    }

    /// Moves work together, so value grows a little faster than their number.
    fn value(&self, handicap: f32) -> i32 {
        (handicap * self.mean * (56.0 + 0.9 * self.mean.min(14.0))) as i32
    }

    fn preference(&self, index: usize) -> f32 {
        50.0 * (self.squares[index] - self.mean) / self.mean.max(4.0)
    }

    /// The first few moves matter most.
    fn bonus(&self, count: usize, weight: f32) -> i32 {
        let weight = weight * (self.mean / 5.0).min(1.0);
        (weight * ((count as f32 / self.mean).sqrt() - 0.9)) as i32
    }
}

/// What is left of a piece's value if it is slow, or can visit only a part of the board.
fn handicap(from_centre: Bitboard, visited: Bitboard) -> f32 {
    let is_slow = from_centre.into_iter().all(|to| to.distance(CENTRE) == 1);
    (if is_slow { 0.8 } else { 1.0 }) * (visited.count() as f32 / 64.0).powf(0.08)
}

/// `start`, and all that any number of steps reach from it.
pub(super) fn closure(start: Bitboard, step: impl Fn(Square) -> Bitboard) -> Bitboard {
    let (mut seen, mut fresh) = (start, start);
    while fresh.any() {
        fresh = fresh.into_iter().fold(Bitboard::EMPTY, |next, from| next | step(from)) & !seen;
        seen |= fresh;
    }
    seen
}

fn random_board(seed: u64, density: u8) -> Bitboard {
    let draw = |square: Square| zobrist::scramble(seed * 64 + square.index() as u64) as u8;
    Bitboard::FULL.into_iter().filter(|&square| draw(square) < density).collect()
}

fn reflections(Bitboard(bits): Bitboard) -> [Bitboard; 4] {
    [bits, bits.swap_bytes(), bits.reverse_bits(), bits.reverse_bits().swap_bytes()].map(Bitboard)
}
