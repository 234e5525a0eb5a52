//! Pieces. A piece type stands for a letter, and so means the same in every variant.

use pyo3::prelude::*;

use super::arguments::Within;
use super::errors::value_error;
use crate::rules::board::Piece;
use crate::rules::position::Position;

/// The types from 1 on: those of chess, and then the letters that a variant may give its own.
const LETTERS: &str = "pnbrqkacdefghijlmostuvwxyz";

pub(super) type PieceType = Within<1, { LETTERS.len() as u64 }>;

impl PieceType {
    pub fn letter(self) -> char {
        LETTERS.as_bytes()[self.0 as usize - 1].into()
    }
}

pub(super) fn type_of(letter: char) -> Option<usize> {
    Some(LETTERS.find(letter.to_ascii_lowercase())? + 1)
}

/// A type of piece, and a colour.
#[pyclass(name = "Piece", module = "tabiya", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(super) struct PyPiece(char);

impl PyPiece {
    pub fn of(position: &impl Position, piece: Piece) -> Self {
        Self(position.letter(piece))
    }
}

#[pymethods]
impl PyPiece {
    #[new]
    fn new(piece_type: PieceType, color: bool) -> Self {
        let letter = piece_type.letter();
        Self(if color { letter.to_ascii_uppercase() } else { letter })
    }

    #[staticmethod]
    fn from_symbol(symbol: char) -> PyResult<Self> {
        let piece = type_of(symbol).map(|_| Self(symbol));
        piece.ok_or_else(|| value_error(format_args!("'{symbol}' is not the letter of a piece")))
    }

    #[getter]
    pub fn piece_type(&self) -> Option<usize> {
        type_of(self.0)
    }

    #[getter]
    pub fn color(&self) -> bool {
        self.0.is_ascii_uppercase()
    }

    fn symbol(&self) -> char {
        self.0
    }

    fn __str__(&self) -> char {
        self.0
    }

    fn __repr__(&self) -> String {
        format!("Piece.from_symbol('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (Option<usize>, bool) {
        (self.piece_type(), self.color())
    }
}
