//! The review of a game.

use pyo3::prelude::*;

use super::arguments::color_of;
use super::game::PgnGame;
use super::moves::Shared;
use super::score::PyScore;
use crate::formats::pgn::Record;
use crate::rules::notation::san;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::tools::review::{Review, ReviewedMove};

/// What the engine makes of each move of a game.
#[pyclass(name = "Review", module = "tabiya.engine", frozen)]
pub(super) struct PyReview {
    review: Review,
    #[pyo3(get)]
    moves: Vec<Py<PyReviewedMove>>,
    /// A copy of the game, with scores, glyphs, comments and better lines.
    #[pyo3(get)]
    game: Py<PgnGame>,
}

impl PyReview {
    pub fn new(py: Python<'_>, mut record: Record, review: Review) -> PyResult<Self> {
        let (mut position, mut moves) = (record.start().clone(), Vec::new());
        for reviewed in review.moves() {
            moves.push(Py::new(py, PyReviewedMove::new(&position, reviewed))?);
            position.make(reviewed.played);
        }
        review.annotate(&mut record);
        Ok(Self { review, moves, game: Py::new(py, PgnGame::new(record))? })
    }
}

#[pymethods]
impl PyReview {
    /// From 0 to 100, or `None` if that side has not moved.
    fn accuracy(&self, color: bool) -> Option<f64> {
        self.review.tally(color_of(color)).accuracy()
    }
}

/// One move of a review. Only a fault has a judgement, a reason and a better line.
#[pyclass(name = "ReviewedMove", module = "tabiya.engine", frozen, get_all)]
pub(super) struct PyReviewedMove {
    r#move: Shared,
    san: String,
    color: bool,
    score: Option<PyScore>,
    accuracy: Option<f64>,
    judgement: Option<String>,
    reason: Option<String>,
    tactic: Option<String>,
    better: Vec<Shared>,
}

impl PyReviewedMove {
    fn new(before: &AnyPosition, reviewed: &ReviewedMove) -> Self {
        let fault = reviewed.fault.as_ref();
        let better = fault.and_then(|it| it.better.first()).map_or(&[][..], |(line, _)| line);
        Self {
            r#move: Shared::of(before, reviewed.played),
            san: san(before, reviewed.played),
            color: reviewed.side.choose(true, false),
            score: reviewed.score.map(|score| PyScore::of_white(score, !reviewed.side)),
            accuracy: reviewed.accuracy(),
            judgement: fault.map(|it| it.judgement.to_string().to_lowercase()),
            reason: fault.map(|it| it.reason.clone()),
            tactic: fault.and_then(|it| it.tactic).map(|tactic| tactic.to_string()),
            better: Shared::line(before, better.iter().copied()),
        }
    }
}
