//! The board: a position, and the moves that led to it.

use std::collections::{BTreeMap, BTreeSet};

use pyo3::exceptions::PyIndexError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString, PyType};

use super::arguments::{Count, SquareIndex, Within, color_of};
use super::errors::{move_error, value_error};
use super::interrupt::interruptible;
use super::moves::{PyMove, Shared};
use super::outcome::PyOutcome;
use super::piece::{PieceType, PyPiece};
use super::{svg, variants};
use crate::engine::MAX_THREADS;
use crate::rules::board::{Bitboard, Color, Move, MoveKind, Square};
use crate::rules::chess::Chess;
use crate::rules::game::{Game, Status};
use crate::rules::notation::{self, Coordinates};
use crate::rules::perft;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

/// Stands in for the FEN of a variant's start.
const START: &str = "startpos";
/// A count this shallow is over before a thread for it could start.
const BRIEF_PERFT: u32 = 2;

/// The variant, whether castling is that of Chess960, the first FEN, and the moves.
type Pickled<M> = (String, bool, String, Vec<M>);

/// A legal position of any variant, and the moves that led to it.
#[pyclass(module = "tabiya", subclass)]
#[derive(Clone)]
pub(super) struct Board {
    pub game: Game,
    /// The game's moves, which could otherwise be written only by playing them all again.
    written: Vec<Shared>,
}

impl Board {
    pub fn after(start: AnyPosition, moves: impl IntoIterator<Item = Move>) -> Self {
        let mut board = Self { game: Game::from_position(start), written: Vec::new() };
        moves.into_iter().for_each(|mv| board.play(mv));
        board
    }

    fn read(variant: &Variant, fen: &str, is_shuffled: bool) -> PyResult<Self> {
        let start = match fen {
            START => variant.start_as(is_shuffled),
            _ => variant.read(fen, is_shuffled).map_err(value_error)?,
        };
        Ok(Self::after(start, []))
    }

    fn position(&self) -> &AnyPosition {
        self.game.position()
    }

    #[inline]
    fn play(&mut self, mv: Move) {
        self.written.push(Shared::of(self.position(), mv));
        self.game.branch(mv);
    }

    fn read_san(&self, san: &str) -> PyResult<Move> {
        let found = match san {
            "--" => Coordinates::Null.playable_in(self.position()),
            _ => notation::parse_san(self.position(), san),
        };
        found.map_err(move_error)
    }

    fn read_uci(&self, uci: &str) -> PyResult<Move> {
        PyMove::from_uci(uci)?.find_in(self.position())
    }

    fn squares_of(&self, letter: char, color: bool) -> Bitboard {
        let kind = self.position().kind_of(letter);
        kind.map_or(Bitboard::EMPTY, |kind| self.position().board().pieces(color_of(color), kind))
    }

    /// This board as an object of `class`, which may be a subclass.
    fn into_instance<'py>(self, class: &Bound<'py, PyType>) -> PyResult<Bound<'py, Self>> {
        let instance = class.call_method1(intern!(class.py(), "__new__"), (class,))?;
        let instance = instance.cast_into::<Self>()?;
        *instance.try_borrow_mut()? = self;
        Ok(instance)
    }
}

/// A subclass may name its variant.
fn variant_of(class: &Bound<'_, PyType>) -> PyResult<Variant> {
    let name = class.getattr(intern!(class.py(), "uci_variant"))?;
    name.cast::<PyString>().map_or(Ok(Variant::Chess), |it| variants::named(it.to_str()?))
}

fn indices(squares: impl IntoIterator<Item = Square>) -> BTreeSet<usize> {
    squares.into_iter().map(|square| square.index()).collect()
}

#[pymethods]
impl Board {
    #[new]
    #[classmethod]
    #[pyo3(signature = (fen="startpos", *, chess960=false, variant=None))]
    fn new(
        class: &Bound<'_, PyType>,
        fen: &str,
        chess960: bool,
        variant: Option<&str>,
    ) -> PyResult<Self> {
        Self::read(&variant.map_or_else(|| variant_of(class), variants::named)?, fen, chess960)
    }

    #[staticmethod]
    fn from_chess960_pos(scharnagl: Within<0, 959>) -> Option<Self> {
        let number = scharnagl.0 as u32;
        Some(Self::after(Chess::chess960(number, number)?.into(), []))
    }

    fn set_fen(&mut self, fen: &str) -> PyResult<()> {
        *self = Self::read(&Variant::of(self.position()), fen, self.chess960())?;
        Ok(())
    }

    fn reset(&mut self) -> PyResult<()> {
        self.set_fen(START)
    }

    #[pyo3(signature = (*, stack=true))]
    fn copy<'py>(slf: &Bound<'py, Self>, stack: bool) -> PyResult<Bound<'py, Self>> {
        let board = slf.try_borrow()?;
        let copy = if stack { board.clone() } else { Self::after(board.position().clone(), []) };
        copy.into_instance(&slf.get_type())
    }

    fn root<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        Self::after(slf.try_borrow()?.game.start().clone(), []).into_instance(&slf.get_type())
    }

    // The position.

    fn fen(&self) -> String {
        self.position().fen()
    }

    fn board_fen(&self) -> String {
        self.fen().chars().take_while(|it| !matches!(it, ' ' | '[')).collect()
    }

    #[getter]
    fn uci_variant(&self) -> &str {
        if let AnyPosition::Fairy(fairy) = self.position() { fairy.army().name() } else { "chess" }
    }

    #[getter]
    fn chess960(&self) -> bool {
        self.position().is_chess960()
    }

    #[getter]
    fn turn(&self) -> bool {
        self.game.side_to_move() == Color::White
    }

    #[getter]
    fn fullmove_number(&self) -> u32 {
        self.position().fullmove_number()
    }

    #[getter]
    fn halfmove_clock(&self) -> u32 {
        self.position().halfmove_clock()
    }

    fn ply(&self) -> u64 {
        2 * u64::from(self.fullmove_number()) - 1 - u64::from(self.turn())
    }

    fn has_legal_en_passant(&self) -> bool {
        self.position().en_passant_square().is_some()
    }

    fn has_kingside_castling_rights(&self, color: bool) -> bool {
        self.position().may_castle(color_of(color), true)
    }

    fn has_queenside_castling_rights(&self, color: bool) -> bool {
        self.position().may_castle(color_of(color), false)
    }

    // The pieces.

    fn piece_at(&self, square: SquareIndex) -> Option<PyPiece> {
        Some(PyPiece::of(self.position(), self.position().board().piece_at(square.square())?))
    }

    fn piece_type_at(&self, square: SquareIndex) -> Option<usize> {
        self.piece_at(square)?.piece_type()
    }

    fn color_at(&self, square: SquareIndex) -> Option<bool> {
        Some(self.piece_at(square)?.color())
    }

    fn piece_map(&self) -> BTreeMap<usize, PyPiece> {
        let pieces = self.position().board().iter();
        pieces.map(|(square, it)| (square.index(), PyPiece::of(self.position(), it))).collect()
    }

    fn pieces(&self, piece_type: PieceType, color: bool) -> BTreeSet<usize> {
        indices(self.squares_of(piece_type.letter(), color))
    }

    fn king(&self, color: bool) -> Option<usize> {
        let kings = self.squares_of('k', color);
        Some(kings.first().filter(|_| kings.count() == 1)?.index())
    }

    fn attacks(&self, square: SquareIndex) -> BTreeSet<usize> {
        indices(self.position().attacks(square.square()))
    }

    fn attackers(&self, color: bool, square: SquareIndex) -> BTreeSet<usize> {
        let own = self.position().board().of_color(color_of(color)).into_iter();
        indices(own.filter(|&from| self.position().attacks(from).contains(square.square())))
    }

    fn is_attacked_by(&self, color: bool, square: SquareIndex) -> bool {
        !self.attackers(color, square).is_empty()
    }

    // Moves.

    #[getter]
    fn legal_moves(slf: Py<Self>) -> LegalMoves {
        LegalMoves(slf)
    }

    #[getter]
    fn move_stack(&self) -> Vec<Shared> {
        self.written.clone()
    }

    fn push(&mut self, r#move: &PyMove) -> PyResult<()> {
        r#move.find_in(self.position()).map(|mv| self.play(mv))
    }

    fn push_san(&mut self, san: &str) -> PyResult<Shared> {
        self.play(self.read_san(san)?);
        self.peek()
    }

    fn push_uci(&mut self, uci: &str) -> PyResult<Shared> {
        self.play(self.read_uci(uci)?);
        self.peek()
    }

    fn peek(&self) -> PyResult<Shared> {
        self.written.last().copied().ok_or_else(|| PyIndexError::new_err("no move was played"))
    }

    fn pop(&mut self) -> PyResult<Shared> {
        let last = self.peek()?;
        self.written.pop();
        self.game.undo();
        Ok(last)
    }

    fn parse_san(&self, san: &str) -> PyResult<Shared> {
        Ok(Shared::of(self.position(), self.read_san(san)?))
    }

    fn parse_uci(&self, uci: &str) -> PyResult<Shared> {
        Ok(Shared::of(self.position(), self.read_uci(uci)?))
    }

    fn san(&self, r#move: &PyMove) -> PyResult<String> {
        Ok(notation::san(self.position(), r#move.find_in(self.position())?))
    }

    fn variation_san(&self, variation: &Bound<'_, PyAny>) -> PyResult<String> {
        let (mut position, mut line) = (self.position().clone(), Vec::new());
        for given in variation.try_iter()? {
            let mv = given?.cast::<PyMove>()?.get().find_in(&position)?;
            position.make(mv);
            line.push(mv);
        }
        Ok(notation::numbered_line(self.position(), &line))
    }

    fn is_legal(&self, r#move: &PyMove) -> bool {
        r#move.0.playable_in(self.position()).is_ok_and(|mv| mv != Move::NULL)
    }

    fn is_capture(&self, r#move: &PyMove) -> PyResult<bool> {
        Ok(self.position().board().victim(r#move.find_in(self.position())?).is_some())
    }

    fn is_castling(&self, r#move: &PyMove) -> PyResult<bool> {
        Ok(r#move.find_in(self.position())?.kind() == MoveKind::Castle)
    }

    fn is_en_passant(&self, r#move: &PyMove) -> PyResult<bool> {
        Ok(r#move.find_in(self.position())?.kind() == MoveKind::EnPassant)
    }

    fn gives_check(&self, r#move: &PyMove) -> PyResult<bool> {
        let mut after = self.position().clone();
        after.make(r#move.find_in(&after)?);
        Ok(after.in_check())
    }

    // The end of the game.

    fn is_check(&self) -> bool {
        self.position().in_check()
    }

    fn is_checkmate(&self) -> bool {
        self.is_check() && self.game.legal_moves().is_empty()
    }

    fn is_stalemate(&self) -> bool {
        self.game.status() == Status::Stalemate
    }

    fn is_insufficient_material(&self) -> bool {
        Color::ALL.into_iter().all(|color| self.position().cannot_mate(color))
    }

    #[pyo3(signature = (count=Within(3)), text_signature = "($self, count=3)")]
    fn is_repetition(&self, count: Count) -> bool {
        self.game.occurrences() as u64 >= count.0
    }

    fn can_claim_draw(&self) -> bool {
        self.game.claimable_draw().is_some()
    }

    #[pyo3(signature = (*, claim_draw=false))]
    fn outcome(&self, claim_draw: bool) -> Option<PyOutcome> {
        PyOutcome::of(&self.game, claim_draw)
    }

    #[pyo3(signature = (*, claim_draw=false))]
    fn is_game_over(&self, claim_draw: bool) -> bool {
        self.outcome(claim_draw).is_some()
    }

    #[pyo3(signature = (*, claim_draw=false))]
    fn result(&self, claim_draw: bool) -> &'static str {
        self.outcome(claim_draw).map_or("*", |outcome| outcome.result())
    }

    // What python-chess has no name for.

    /// The number of sequences of `depth` legal moves.
    #[pyo3(signature = (depth, *, threads=Within(1)), text_signature = "($self, depth, *, threads=1)")]
    fn perft(
        slf: &Bound<'_, Self>,
        depth: Count,
        threads: Within<1, { MAX_THREADS as u64 }>,
    ) -> PyResult<u128> {
        let (position, depth) = (slf.try_borrow()?.position().clone(), depth.0 as u32);
        let options = perft::Options { threads: threads.0 as usize, ..Default::default() };
        if depth <= BRIEF_PERFT {
            return perft::count(&position, depth, &options).map_err(value_error);
        }
        let divide = interruptible(slf.py(), |cancel| {
            perft::divide_until(&position, depth, &options, &|| cancel.is_cancelled())
        })?;
        Ok(divide.map_err(value_error)?.expect("only an exception cancels it").total)
    }

    /// The board as a picture that is `size` pixels wide.
    #[pyo3(signature = (*, flipped=false, size=Within(400)))]
    #[pyo3(text_signature = "($self, *, flipped=False, size=400)")]
    fn svg(&self, flipped: bool, size: Count) -> String {
        svg::draw(&self.game, color_of(!flipped), size.0)
    }

    fn _repr_svg_(&self) -> String {
        self.svg(false, Within(400))
    }

    // Python's protocols.

    fn __str__(&self) -> String {
        self.game.to_string()
    }

    fn __repr__(&self) -> String {
        let shuffled = if self.chess960() { ", chess960=True" } else { "" };
        match self.uci_variant() {
            "chess" => format!("Board('{}'{shuffled})", self.fen()),
            name => format!("Board('{}'{shuffled}, variant='{name}')", self.fen()),
        }
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.uci_variant() == other.uci_variant() && self.fen() == other.fen()
    }

    fn __copy__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        Self::copy(slf, true)
    }

    fn __getstate__(&self) -> Pickled<Shared> {
        let start = self.game.start().fen();
        (self.uci_variant().into(), self.chess960(), start, self.move_stack())
    }

    fn __setstate__(&mut self, state: Pickled<Py<PyMove>>) -> PyResult<()> {
        let (variant, is_shuffled, fen, moves) = state;
        *self = Self::read(&variants::named(&variant)?, &fen, is_shuffled)?;
        moves.iter().try_for_each(|mv| self.push(mv.get()))
    }
}

/// The legal moves of a board, as it stands whenever they are asked for.
#[pyclass(module = "tabiya", frozen)]
pub(super) struct LegalMoves(Py<Board>);

#[pymethods]
impl LegalMoves {
    fn count(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(match self.0.try_borrow(py)?.position() {
            AnyPosition::Chess(chess) => chess.count_moves(),
            position => position.legal_moves().len(),
        })
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.count(py)
    }

    fn __contains__(&self, py: Python<'_>, mv: &Bound<'_, PyAny>) -> PyResult<bool> {
        let board = self.0.try_borrow(py)?;
        Ok(mv.cast::<PyMove>().is_ok_and(|mv| board.is_legal(mv.get())))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let board = self.0.try_borrow(py)?;
        let list = |moves: &[Move]| {
            PyList::new(py, moves.iter().map(|&mv| Shared::of(board.position(), mv)))?.try_iter()
        };
        match board.position() {
            AnyPosition::Chess(chess) => list(&chess.moves()),
            position => list(&position.legal_moves()),
        }
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let board = self.0.try_borrow(py)?;
        let moves = board.game.legal_moves().into_iter();
        let moves: Vec<_> = moves.map(|mv| notation::san(board.position(), mv)).collect();
        Ok(format!("<LegalMoves: {}>", moves.join(" ")))
    }
}
