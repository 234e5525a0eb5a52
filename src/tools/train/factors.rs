//! Factorisation: a row is trained as its own part plus rows that it shares with similar ones, so
//! that a rare input learns from the common ones. Only the optimiser knows of this.

use std::collections::HashMap;

use super::model::Table;
use crate::engine::eval::features::PIECE_INPUTS;
use crate::engine::eval::{Extras, Shape, attack_inputs, pawn_pairs};

/// What some rows have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    Piece(usize),
    Rank(usize, usize),
    File(usize, usize),
    /// Everything but the bucket.
    Place(usize),
    Pawns {
        ranks: [usize; 2],
        owners: [usize; 2],
        files_apart: usize,
    },
    Fact {
        fact: [usize; 3],
        is_own: bool,
    },
    Attack {
        input: usize,
        is_own: bool,
    },
}

/// For each row of a table, its factors from the most general on.
pub(super) struct Factors {
    pub of_row: Vec<Vec<u16>>,
    pub count: usize,
}

impl Factors {
    pub fn new(shape: Shape, table: Table) -> Self {
        let mut rows = vec![Vec::new(); table.blocks(shape).len()];
        match table {
            Table::Column(_) => of_pieces(shape, &mut rows),
            Table::PawnPairs(_) => of_pawn_pairs(&mut rows),
            Table::Attacks if !rows.is_empty() => of_attacks(&mut rows),
            Table::Products | Table::Tails if shape.buckets > 1 => {
                let length = rows.len() / shape.buckets;
                (0..rows.len()).for_each(|row| rows[row].push(Likeness::Place(row % length)));
            }
            _ => {}
        }
        let mut numbers = HashMap::new();
        let mut number = |likeness: Likeness| {
            let next = numbers.len() as u16;
            *numbers.entry(likeness).or_insert(next)
        };
        let of_row =
            rows.into_iter().map(|row| row.into_iter().map(&mut number).collect()).collect();
        Self { of_row, count: numbers.len() }
    }
}

fn of_pieces(shape: Shape, rows: &mut [Vec<Likeness>]) {
    let is_standard = shape.extras == Extras::Standard;
    for (input, row) in rows[..shape.inputs].iter_mut().enumerate() {
        let place = if is_standard { input % PIECE_INPUTS } else { input };
        let (piece, rank, file) = (place / 64, place / 8 % 8, place % 8);
        row.extend([
            Likeness::Piece(piece),
            Likeness::Rank(piece, rank),
            Likeness::File(piece, file),
        ]);
        row.extend(is_standard.then_some(Likeness::Place(place)));
    }
}

fn of_pawn_pairs(rows: &mut [Vec<Likeness>]) {
    for (pair, row) in pawn_pairs::all().zip(rows) {
        let mut pawns = pair.map(pawn_pairs::place);
        pawns.sort_by_key(|&(_, rank, owner)| (rank, owner));
        let (ranks, owners) = (pawns.map(|pawn| pawn.1), pawns.map(|pawn| pawn.2));
        row.push(Likeness::Pawns { ranks, owners, files_apart: pawns[0].0.abs_diff(pawns[1].0) });
    }
}

/// The mover's input in the mover's view says nearly what its twin says in the other.
fn of_attacks(rows: &mut [Vec<Likeness>]) {
    for meaning in attack_inputs::meanings() {
        for (side, input) in [meaning.input].into_iter().chain(meaning.twin).enumerate() {
            for view in 0..2 {
                let (row, is_own) = (&mut rows[2 * input + view], side == view);
                row.extend(meaning.facts.iter().map(|&fact| Likeness::Fact { fact, is_own }));
                row.extend(meaning.twin.map(|input| Likeness::Attack { input, is_own }));
            }
        }
    }
}
