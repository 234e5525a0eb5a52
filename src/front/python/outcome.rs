//! How a game has ended, in python-chess's terms.

use pyo3::prelude::*;

use crate::rules::board::Color;
use crate::rules::game::{Ending, Game, Outcome, Status};

/// Why a game ended. A variant's win or loss is that of the side to move.
#[pyclass(module = "tabiya", frozen, eq, hash, rename_all = "SCREAMING_SNAKE_CASE")]
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Termination {
    Checkmate,
    Stalemate,
    InsufficientMaterial,
    SeventyfiveMoves,
    FivefoldRepetition,
    FiftyMoves,
    ThreefoldRepetition,
    VariantWin,
    VariantLoss,
    VariantDraw,
}

#[pymethods]
impl Termination {
    #[getter]
    fn name(slf: &Bound<'_, Self>) -> PyResult<String> {
        Ok(slf.as_any().repr()?.to_str()?.trim_start_matches("Termination.").into())
    }
}

impl Termination {
    fn of(outcome: &Outcome, mover: Color) -> Self {
        let has_won = outcome.winner.map(|winner| winner == mover);
        match (&outcome.ending, has_won) {
            (Ending::Rule(Status::Checkmate), Some(false)) => Self::Checkmate,
            (_, Some(true)) => Self::VariantWin,
            (_, Some(false)) => Self::VariantLoss,
            (Ending::Rule(Status::Stalemate), _) => Self::Stalemate,
            (Ending::Rule(Status::InsufficientMaterial), _) => Self::InsufficientMaterial,
            (Ending::Rule(Status::SeventyFiveMoves), _) => Self::SeventyfiveMoves,
            (Ending::Rule(Status::FivefoldRepetition), _) => Self::FivefoldRepetition,
            (Ending::Rule(Status::FiftyMoves), _) => Self::FiftyMoves,
            (Ending::Rule(Status::ThreefoldRepetition), _) => Self::ThreefoldRepetition,
            _ => Self::VariantDraw,
        }
    }
}

/// The end of a game. It prints as a sentence.
#[pyclass(name = "Outcome", module = "tabiya", frozen, eq)]
#[derive(PartialEq)]
pub(super) struct PyOutcome {
    outcome: Outcome,
    #[pyo3(get)]
    termination: Termination,
}

impl PyOutcome {
    pub fn of(game: &Game, claims_draw: bool) -> Option<Self> {
        let claimed = || Some(Outcome::draw(Ending::Rule(game.claimable_draw()?)));
        let outcome = game.outcome().or_else(|| claims_draw.then(claimed).flatten())?;
        Some(Self { termination: Termination::of(&outcome, game.side_to_move()), outcome })
    }
}

#[pymethods]
impl PyOutcome {
    #[getter]
    fn winner(&self) -> Option<bool> {
        self.outcome.winner.map(|winner| winner == Color::White)
    }

    pub fn result(&self) -> &'static str {
        self.outcome.result()
    }

    fn __str__(&self) -> String {
        self.outcome.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Outcome: {}>", self.outcome)
    }
}
