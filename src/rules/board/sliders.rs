//! Sliding attacks, one line at a time ("kindergarten" bitboards).
//!
//! A multiplication gathers the six inner squares of a line into an index. The two tables take
//! 8 KiB and stay in the nearest cache, which in a search beats the single lookup of magic
//! bitboards and their megabytes.

use super::bitboard::Bitboard;
use super::square::Square;

const A_FILE: u64 = Bitboard::file(0).0;
const INNER_A_FILE: u64 = A_FILE & !Bitboard::END_RANKS.0;

/// By the slider's file and the blockers: the files attacked, on every rank.
static ACROSS: [[u64; 64]; 8] = table(false);
/// By the slider's rank and the blockers: the squares attacked on the a-file.
static UP_AND_DOWN: [[u64; 64]; 8] = table(true);

/// The attacks along a rank or diagonal, given as its other squares.
#[inline(always)]
pub(super) fn across(from: Square, line: u64, occupied: Bitboard) -> u64 {
    // No two squares of the line share a file, so adding all ranks into the top one loses nothing.
    let blockers = (occupied.0 & line).wrapping_mul(A_FILE << 1) >> 58;
    ACROSS[usize::from(from.file())][blockers as usize] & line
}

#[inline(always)]
pub(super) fn along_file(from: Square, occupied: Bitboard) -> u64 {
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
