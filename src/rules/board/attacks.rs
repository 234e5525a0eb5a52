//! The squares that each chess piece attacks, from tables built at compile time.
//!
//! ```
//! use tabiya::{Bitboard, Color, attacks};
//!
//! let [a1, a4, b3] = ["a1", "a4", "b3"].map(|name| name.parse().unwrap());
//! assert!(attacks::knight(a1).contains(b3) && attacks::pawn(Color::Black, a4).contains(b3));
//! assert_eq!(attacks::rook(a1, Bitboard::of(a4)).count(), 7 + 3);
//! assert_eq!(attacks::queen(a1, Bitboard::EMPTY).count(), 21);
//! assert_eq!(attacks::between(a1, a4).count(), 2);
//! ```

use super::bitboard::Bitboard;
use super::piece::{Color, Kind};
use super::square::Square;

/// Files to the east and ranks to the north.
type Step = (i8, i8);

const STRAIGHT: [Step; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const DIAGONAL: [Step; 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
const KNIGHT_STEPS: [Step; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const KING_STEPS: [Step; 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

static EMPTY_BOARD: [Attacks; 64] = empty_board_table();
static BETWEEN: [[u64; 64]; 64] = between_table();

/// What a knight attacks.
#[inline(always)]
pub fn knight(from: Square) -> Bitboard {
    Bitboard(EMPTY_BOARD[from.index()].knight)
}

/// What a king attacks.
#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    Bitboard(EMPTY_BOARD[from.index()].king)
}

/// What a pawn of `color` attacks.
#[inline(always)]
pub fn pawn(color: Color, from: Square) -> Bitboard {
    Bitboard(EMPTY_BOARD[from.index()].pawn[color.index()])
}

/// Every square that some pawn of the set attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    (pawns.east() | pawns.west()).forward(color)
}

/// What a bishop attacks: each diagonal, up to and including its first occupied square.
#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let reach = &EMPTY_BOARD[from.index()];
    let along = |line| across(from, line, occupied);
    Bitboard(along(reach.diagonal) | along(reach.bishop_rays ^ reach.diagonal))
}

/// What a rook attacks: its rank and file, each way up to and including the first occupied square.
#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    along_rank(from, occupied) | Bitboard(along_file(from, occupied))
}

/// What a bishop or a rook attacks.
#[inline(always)]
pub fn queen(from: Square, occupied: Bitboard) -> Bitboard {
    bishop(from, occupied) | rook(from, occupied)
}

/// The attacks of one of the six kinds of chess.
#[inline(always)]
pub(crate) fn of_kind(kind: Kind, color: Color, from: Square, occupied: Bitboard) -> Bitboard {
    match kind {
        Kind::PAWN => pawn(color, from),
        Kind::KNIGHT => knight(from),
        Kind::BISHOP => bishop(from, occupied),
        Kind::ROOK => rook(from, occupied),
        Kind::QUEEN => bishop(from, occupied) | rook(from, occupied),
        _ => king(from),
    }
}

/// What a bishop attacks on an empty board.
#[inline(always)]
pub(crate) fn bishop_rays(from: Square) -> Bitboard {
    Bitboard(EMPTY_BOARD[from.index()].bishop_rays)
}

/// What a rook attacks on an empty board.
#[inline(always)]
pub(crate) fn rook_rays(from: Square) -> Bitboard {
    Bitboard(EMPTY_BOARD[from.index()].rook_rays)
}

/// The other squares of the file or diagonal through `square` that a pawn's `step` runs along.
#[inline(always)]
pub(crate) fn line(square: Square, step: i8) -> Bitboard {
    let reach = &EMPTY_BOARD[square.index()];
    Bitboard(match step.abs() {
        7 => reach.bishop_rays ^ reach.diagonal,
        8 => reach.file,
        _ => reach.diagonal,
    })
}

/// The squares strictly between two on one rank, file or diagonal; otherwise none.
#[inline(always)]
pub fn between(one: Square, other: Square) -> Bitboard {
    Bitboard(BETWEEN[one.index()][other.index()])
}

/// What a rook attacks along its rank.
#[inline(always)]
pub(crate) fn along_rank(from: Square, occupied: Bitboard) -> Bitboard {
    let reach = &EMPTY_BOARD[from.index()];
    Bitboard(across(from, reach.rook_rays ^ reach.file, occupied))
}

/// The squares of an empty board that up to `range` repeats of one of the steps reach.
const fn reach(from: Square, steps: &[Step], range: i8) -> u64 {
    let (mut squares, mut index) = (0, 0);
    while index < steps.len() {
        let ((files, ranks), mut times) = (steps[index], 1);
        while times <= range {
            if let Some(to) = from.offset(files * times, ranks * times) {
                squares |= Bitboard::of(to).0;
            }
            times += 1;
        }
        index += 1;
    }
    squares
}

/// What is reached from one square of an empty board. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Attacks {
    pawn: [u64; 2],
    knight: u64,
    king: u64,
    bishop_rays: u64,
    rook_rays: u64,
    file: u64,
    /// The diagonal that runs the way of a1-h8.
    diagonal: u64,
}

impl Attacks {
    const fn new(from: Square) -> Self {
        Self {
            pawn: [reach(from, &[(-1, 1), (1, 1)], 1), reach(from, &[(-1, -1), (1, -1)], 1)],
            knight: reach(from, &KNIGHT_STEPS, 1),
            king: reach(from, &KING_STEPS, 1),
            bishop_rays: reach(from, &DIAGONAL, 7),
            rook_rays: reach(from, &STRAIGHT, 7),
            file: reach(from, &[(0, 1), (0, -1)], 7),
            diagonal: reach(from, &[(1, 1), (-1, -1)], 7),
        }
    }
}

const fn empty_board_table() -> [Attacks; 64] {
    let (mut table, mut from) = ([Attacks::new(Square::from_index(0)); 64], 1);
    while from < 64 {
        table[from] = Attacks::new(Square::from_index(from as u8));
        from += 1;
    }
    table
}

const fn between_table() -> [[u64; 64]; 64] {
    let (mut table, mut index) = ([[0; 64]; 64], 0);
    while index < 64 * KING_STEPS.len() {
        let (from, (files, ranks)) = (Square::from_index((index / 8) as u8), KING_STEPS[index % 8]);
        let (mut passed, mut here) = (0, from);
        while let Some(to) = here.offset(files, ranks) {
            table[from.index()][to.index()] = passed;
            passed |= Bitboard::of(to).0;
            here = to;
        }
        index += 1;
    }
    table
}

const A_FILE: u64 = Bitboard::file(0).0;
const INNER_A_FILE: u64 = A_FILE & !Bitboard::END_RANKS.0;

/// By the slider's file and the blockers: the files attacked, on every rank.
static ACROSS: [[u64; 64]; 8] = table(false);
/// By the slider's rank and the blockers: the squares attacked on the a-file.
static UP_AND_DOWN: [[u64; 64]; 8] = table(true);

/// The attacks along a rank or diagonal, given as its other squares.
#[inline(always)]
fn across(from: Square, line: u64, occupied: Bitboard) -> u64 {
    // No two squares of the line share a file, so adding all ranks into the top one loses nothing.
    let blockers = (occupied.0 & line).wrapping_mul(A_FILE << 1) >> 58;
    ACROSS[usize::from(from.file())][blockers as usize] & line
}

#[inline(always)]
fn along_file(from: Square, occupied: Bitboard) -> u64 {
    /// Its six bits carry a2 to a7 to the top of the word.
    const GATHER: u64 = 0x0004_0810_2040_8000;
    let blockers = ((occupied.0 >> from.file()) & INNER_A_FILE).wrapping_mul(GATHER) >> 58;
    UP_AND_DOWN[usize::from(from.rank())][blockers as usize] << from.file()
}

const fn table(is_file: bool) -> [[u64; 64]; 8] {
    let (mut table, mut index) = ([[0; 64]; 8], 0);
    while index < 8 * 64 * 8 {
        let (slider, blockers, target) = (index / 512, index / 8 % 64, index % 8);
        let (low, high) = if slider < target { (slider, target) } else { (target, slider) };
        if slider != target && (blockers << 1) & ((1 << high) - (2 << low)) == 0 {
            table[slider][blockers] |= if is_file { 1 << (8 * target) } else { A_FILE << target };
        }
        index += 1;
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk(from: Square, steps: [Step; 4], occupied: Bitboard) -> Bitboard {
        let mut attacks = Bitboard::EMPTY;
        for (files, ranks) in steps {
            let mut here = from;
            while let Some(to) = here.offset(files, ranks) {
                attacks |= Bitboard::of(to);
                here = to;
                if occupied.contains(to) {
                    break;
                }
            }
        }
        attacks
    }

    #[test]
    fn sliders_match_a_walk_for_every_set_of_blockers() {
        type Lookup = fn(Square, Bitboard) -> Bitboard;
        for (steps, lookup) in [(STRAIGHT, rook as Lookup), (DIAGONAL, bishop)] {
            for from in Bitboard::FULL {
                let rays = reach(from, &steps, 7);
                let subsets =
                    std::iter::successors(Some(rays), |&s| (s > 0).then(|| (s - 1) & rays));
                for occupied in subsets.map(Bitboard) {
                    assert_eq!(lookup(from, occupied), walk(from, steps, occupied));
                }
            }
        }
    }
}
