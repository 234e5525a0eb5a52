//! Scores, which know whose they are.

use pyo3::prelude::*;

use super::arguments::{Count, color_of};
use crate::formats::score::Score;
use crate::rules::board::Color;

/// A position's worth to one side, which is at first the side to move.
#[pyclass(name = "Score", module = "tabiya.engine", frozen, eq)]
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PyScore {
    /// For the mover, since "mate in 0" has no sign.
    score: Score,
    mover: Color,
    side: Color,
}

impl PyScore {
    pub fn of_mover(score: Score, mover: Color) -> Self {
        Self { score, mover, side: mover }
    }

    pub fn of_white(score: Score, mover: Color) -> Self {
        Self::of_mover(score.for_white(mover), mover)
    }

    fn sign(&self) -> i64 {
        if self.side == self.mover { 1 } else { -1 }
    }
}

#[pymethods]
impl PyScore {
    fn pov(&self, color: bool) -> Self {
        Self { side: color_of(color), ..*self }
    }

    fn white(&self) -> Self {
        self.pov(true)
    }

    fn black(&self) -> Self {
        self.pov(false)
    }

    #[getter]
    fn relative(&self) -> Self {
        Self::of_mover(self.score, self.mover)
    }

    /// Centipawns. A mate is `None`, or else `mate_score` less the moves until it.
    #[pyo3(signature = (*, mate_score=None))]
    fn score(&self, mate_score: Option<Count>) -> Option<i64> {
        let for_mover = match self.score {
            Score::Centipawns(value) => value.into(),
            Score::Mate(moves @ 1..) => mate_score?.0 as i64 - i64::from(moves),
            Score::Mate(moves) => -(mate_score?.0 as i64) - i64::from(moves),
        };
        Some(self.sign() * for_mover)
    }

    /// The moves until mate, negative when being mated.
    fn mate(&self) -> Option<i64> {
        if let Score::Mate(moves) = self.score {
            Some(self.sign() * i64::from(moves))
        } else {
            None
        }
    }

    fn is_mate(&self) -> bool {
        self.mate().is_some()
    }

    fn __str__(&self) -> String {
        match self.score.for_white(self.mover).for_white(self.side) {
            Score::Mate(0) if self.side != self.mover => "+M0".into(),
            score => score.to_string(),
        }
    }

    fn __repr__(&self) -> String {
        format!("<Score: {} for {}>", self.__str__(), self.side)
    }
}
