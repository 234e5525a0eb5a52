//! Moves, which in Python belong to no position.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::arguments::SquareIndex;
use super::errors::{InvalidMoveError, move_error};
use super::piece::{PieceType, type_of};
use crate::rules::board::{Move, Square};
use crate::rules::notation::Coordinates;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

/// A move on its way to Python. Each plain one is made only once, so that a list of moves
/// allocates next to nothing.
#[derive(Clone, Copy)]
pub(super) struct Shared(pub Coordinates);

impl Shared {
    #[inline]
    pub fn of(position: &AnyPosition, mv: Move) -> Self {
        Self(Coordinates::of(position, mv))
    }

    /// Moves that follow one another from `start`.
    pub fn line(start: &AnyPosition, moves: impl IntoIterator<Item = Move>) -> Vec<Self> {
        let mut position = start.clone();
        moves.into_iter().map(|mv| (Self::of(&position, mv), position.make(mv)).0).collect()
    }
}

impl<'py> IntoPyObject<'py> for Shared {
    type Target = PyMove;
    type Output = Bound<'py, PyMove>;
    type Error = PyErr;

    #[inline]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static PLAIN: [PyOnceLock<Py<PyMove>>; 64 * 64] = [const { PyOnceLock::new() }; 64 * 64];
        let Coordinates::Step { from, to, promotion: None } = self.0 else {
            return Bound::new(py, PyMove(self.0));
        };
        let slot = &PLAIN[64 * from.index() + to.index()];
        Ok(slot.get_or_try_init(py, || Py::new(py, PyMove(self.0)))?.bind(py).clone())
    }
}

/// A move from one square to another, a drop, or the null move.
#[pyclass(name = "Move", module = "tabiya", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(super) struct PyMove(pub Coordinates);

impl PyMove {
    #[inline]
    pub fn find_in(&self, position: &AnyPosition) -> PyResult<Move> {
        self.0.playable_in(position).map_err(move_error)
    }

    fn checked(written: Coordinates) -> PyResult<Self> {
        match written {
            Coordinates::Step { from, to, .. } if from == to => {
                Err(InvalidMoveError::new_err(format!("{written} ends where it starts")))
            }
            _ => Ok(Self(written)),
        }
    }
}

#[pymethods]
impl PyMove {
    #[new]
    #[pyo3(signature = (from_square, to_square, promotion=None, drop=None))]
    fn new(
        from_square: SquareIndex,
        to_square: SquareIndex,
        promotion: Option<PieceType>,
        drop: Option<PieceType>,
    ) -> PyResult<Self> {
        let (from, to) = (from_square.square(), to_square.square());
        match (promotion.map(PieceType::letter), drop) {
            (None, None) if (from, to) == (Square::A1, Square::A1) => Ok(Self::null()),
            (promotion, None) => Self::checked(Coordinates::Step { from, to, promotion }),
            (None, Some(piece)) if from == to => {
                Ok(Self(Coordinates::Drop { piece: piece.letter(), to }))
            }
            _ => Err(InvalidMoveError::new_err("a drop has one square twice, and no promotion")),
        }
    }

    #[staticmethod]
    pub fn from_uci(uci: &str) -> PyResult<Self> {
        Self::checked(Coordinates::parse(uci).map_err(move_error)?)
    }

    #[staticmethod]
    fn null() -> Self {
        Self(Coordinates::Null)
    }

    #[getter(from_square)]
    fn origin(&self) -> usize {
        if let Coordinates::Step { from, .. } = self.0 { from.index() } else { self.to_square() }
    }

    #[getter]
    fn to_square(&self) -> usize {
        match self.0 {
            Coordinates::Step { to, .. } | Coordinates::Drop { to, .. } => to.index(),
            Coordinates::Null => 0,
        }
    }

    #[getter]
    fn promotion(&self) -> Option<usize> {
        if let Coordinates::Step { promotion, .. } = self.0 { type_of(promotion?) } else { None }
    }

    #[getter(drop)]
    fn dropped(&self) -> Option<usize> {
        if let Coordinates::Drop { piece, .. } = self.0 { type_of(piece) } else { None }
    }

    fn uci(&self) -> String {
        self.0.to_string()
    }

    fn __str__(&self) -> String {
        self.uci()
    }

    fn __repr__(&self) -> String {
        format!("Move.from_uci('{}')", self.0)
    }

    fn __bool__(&self) -> bool {
        self.0 != Coordinates::Null
    }

    fn __getnewargs__(&self) -> (usize, usize, Option<usize>, Option<usize>) {
        (self.origin(), self.to_square(), self.promotion(), self.dropped())
    }
}
