//! A game of PGN, and its moves with their annotations.

use std::collections::BTreeSet;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use super::board::Board;
use super::moves::Shared;
use super::score::PyScore;
use crate::formats::pgn::{LineId, Ply, Record};
use crate::rules::board::Move;
use crate::rules::notation::san;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

/// A game with its tags, moves, comments and variations. It prints as PGN.
#[pyclass(name = "Game", module = "tabiya.pgn", frozen)]
pub(super) struct PgnGame {
    record: Arc<Record>,
    /// Made when first asked for. From then on, these are the game's tags.
    headers: PyOnceLock<Py<PyDict>>,
}

impl PgnGame {
    pub fn new(record: Record) -> Self {
        Self { record: Arc::new(record), headers: PyOnceLock::new() }
    }

    /// The record, with the tags as Python has left them.
    pub fn edited(&self, py: Python<'_>) -> PyResult<Record> {
        let mut record = Record::clone(&self.record);
        let Some(headers) = self.headers.get(py) else { return Ok(record) };
        self.record.tags().for_each(|(name, _)| _ = record.remove_tag(name));
        for (name, value) in headers.bind(py).copy()? {
            record.set_tag(name.extract()?, value.str()?.to_str()?);
        }
        Ok(record)
    }
}

#[pymethods]
impl PgnGame {
    #[staticmethod]
    fn from_board(board: &Board) -> Self {
        Self::new(Record::from_game(&board.game))
    }

    #[getter]
    fn headers(&self, py: Python<'_>) -> PyResult<&Py<PyDict>> {
        self.headers.get_or_try_init(py, || {
            let (headers, roster) = (PyDict::new(py), self.record.roster());
            let missing = roster.into_iter().filter(|(name, _)| self.record.tag(name).is_none());
            for (name, value) in self.record.tags().chain(missing) {
                headers.set_item(name, value)?;
            }
            Ok(headers.unbind())
        })
    }

    /// The comments before the first move.
    #[getter]
    fn comments(&self) -> &[String] {
        self.record.main_line().comments()
    }

    fn board(&self) -> Board {
        Board::after(self.record.start().clone(), [])
    }

    fn mainline_moves(&self) -> Vec<Shared> {
        Shared::line(self.record.start(), self.record.moves())
    }

    fn mainline(&self) -> Vec<Node> {
        let (record, start) = (self.record.clone(), self.record.start().clone());
        Stretch { record, id: LineId::MAIN, start, earlier: Vec::new() }.nodes()
    }

    /// The last move of the main line, or the game itself if it has none.
    fn end<'py>(slf: Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        match slf.get().mainline().pop() {
            Some(last) => Ok(Bound::new(slf.py(), last)?.into_any()),
            None => Ok(slf.into_any()),
        }
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.edited(py)?.to_string().trim_end().into())
    }
}

/// The main line or a variation, and how it is reached.
struct Stretch {
    record: Arc<Record>,
    id: LineId,
    start: AnyPosition,
    /// The moves from the game's start to the line's.
    earlier: Vec<Move>,
}

impl Stretch {
    fn plies(&self) -> &[Ply] {
        self.record.line(self.id).plies()
    }

    fn nodes(self) -> Vec<Node> {
        let moves = Shared::line(&self.start, self.plies().iter().map(Ply::mv));
        let line = Arc::new(self);
        (0..).zip(moves).map(|(index, mv)| Node { line: line.clone(), index, mv }).collect()
    }

    /// The moves from the game's start, through so many of the line's own.
    fn path(&self, length: usize) -> impl Iterator<Item = Move> {
        self.earlier.iter().copied().chain(self.plies()[..length].iter().map(Ply::mv))
    }

    fn position(&self, length: usize) -> AnyPosition {
        let mut position = self.start.clone();
        self.plies()[..length].iter().for_each(|ply| _ = position.make(ply.mv()));
        position
    }
}

/// A move of a game, with its annotations.
#[pyclass(module = "tabiya.pgn", frozen)]
pub(super) struct Node {
    line: Arc<Stretch>,
    index: usize,
    #[pyo3(get, name = "move")]
    mv: Shared,
}

impl Node {
    fn ply(&self) -> &Ply {
        &self.line.plies()[self.index]
    }
}

#[pymethods]
impl Node {
    fn san(&self) -> String {
        san(&self.line.position(self.index), self.ply().mv())
    }

    /// The board after the move.
    fn board(&self) -> Board {
        Board::after(self.line.record.start().clone(), self.line.path(self.index + 1))
    }

    #[getter]
    fn comments(&self) -> &[String] {
        self.ply().comments()
    }

    /// The comments before the first move of a variation.
    #[getter]
    fn starting_comments(&self) -> &[String] {
        let starts_variation = self.index == 0 && self.line.id != LineId::MAIN;
        if starts_variation { self.line.record.line(self.line.id).comments() } else { &[] }
    }

    #[getter]
    fn nags(&self) -> BTreeSet<u8> {
        self.ply().nags().iter().copied().collect()
    }

    /// The mover's seconds after the move, from `%clk`.
    fn clock(&self) -> Option<f64> {
        Some(self.ply().clock()?.as_secs_f64())
    }

    /// The worth of the position after the move, from `%eval`.
    fn eval(&self) -> Option<PyScore> {
        let first = self.line.start.side_to_move();
        let mover = if self.index.is_multiple_of(2) { !first } else { first };
        Some(PyScore::of_white(self.ply().eval()?, mover))
    }

    /// The lines that could have been played instead of this move.
    fn alternatives(&self) -> Vec<Vec<Node>> {
        let Self { line, index, .. } = self;
        let variation = |&id| {
            let (record, start) = (line.record.clone(), line.position(*index));
            Stretch { record, id, start, earlier: line.path(*index).collect() }.nodes()
        };
        self.ply().variations().iter().map(variation).collect()
    }
}
