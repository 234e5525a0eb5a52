//! A position as another engine is told it: a FEN and some moves.

use crate::formats::uci::Command;
use crate::rules::board::{Kind, Move, Square, attacks};
use crate::rules::game::Game;
use crate::rules::notation::coordinates;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

const EN_PASSANT_FIELD: usize = 3;

/// A position to test an engine on: a start, and the moves that the engine is to make from it.
///
/// ```
/// use tabiya::diagnose::TestPosition;
///
/// let mut game = tabiya::Game::new();
/// game.play("e2e4")?;
/// assert!(TestPosition::from(&game).fen().starts_with("rnbqkbnr/pppppppp/8/8/4P3/"));
/// # Ok::<(), tabiya::PlayError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TestPosition {
    /// The FEN before each move, then that of `position`.
    fens: Vec<String>,
    moves: Vec<String>,
    position: AnyPosition,
}

impl From<AnyPosition> for TestPosition {
    fn from(position: AnyPosition) -> Self {
        Self::new(position, None)
    }
}

impl From<&Game> for TestPosition {
    fn from(game: &Game) -> Self {
        Self::of_game(game, None)
    }
}

impl TestPosition {
    /// A bare position, which may have been read from `fen`.
    pub(super) fn new(position: AnyPosition, fen: Option<&str>) -> Self {
        let position = Variant::for_other_engines(&position);
        let passed = fen.and_then(|fen| fen.split_whitespace().nth(EN_PASSANT_FIELD)?.parse().ok());
        Self { fens: vec![fen_with_en_passant(&position, passed)], moves: Vec::new(), position }
    }

    /// The end of a game, whose start may have been read from `fen`.
    pub(crate) fn of_game(game: &Game, fen: Option<&str>) -> Self {
        let mut position = Self::new(game.start().clone(), fen);
        game.moves().for_each(|mv| position.push(mv));
        position
    }

    pub(super) fn push(&mut self, mv: Move) {
        let (from, to) = (mv.from(), mv.to());
        let is_double_step = self.position.board().of_kind(Kind::PAWN).contains(from)
            && from.rank().abs_diff(to.rank()) == 2;
        let passed = attacks::between(from, to).first().filter(|_| is_double_step);
        self.moves.push(coordinates(&self.position, mv));
        self.position.make(mv);
        self.fens.push(fen_with_en_passant(&self.position, passed));
    }

    /// The same end, reached from the FEN that stands after `plies` of the moves.
    pub(super) fn skipping(&self, plies: usize) -> Self {
        let (fens, moves) = (self.fens[plies..].to_vec(), self.moves[plies..].to_vec());
        Self { fens, moves, position: self.position.clone() }
    }

    pub(super) fn start_fen(&self) -> &str {
        &self.fens[0]
    }

    /// The FEN at the end. It names an en passant square even if the capture is illegal.
    pub fn fen(&self) -> &str {
        &self.fens[self.moves.len()]
    }

    pub(super) fn moves(&self) -> &[String] {
        &self.moves
    }

    /// The position at the end.
    pub fn position(&self) -> &AnyPosition {
        &self.position
    }

    pub(super) fn command(&self) -> Command {
        Command::Position { fen: Some(self.start_fen().into()), moves: self.moves.clone() }
    }
}

/// A FEN that names the square that a pawn has `passed` even if taking it is illegal. Our own FEN
/// would leave it out, and so hide the very fault of an engine that takes it.
fn fen_with_en_passant(position: &AnyPosition, passed: Option<Square>) -> String {
    let AnyPosition::Chess(chess) = position else { return position.fen() };
    let fen = if chess.is_chess960() { chess.shredder_fen() } else { chess.fen() };
    let (board, us) = (chess.board(), chess.side_to_move());
    let is_pseudo_legal = |&passed: &Square| {
        passed.relative_to(us).rank() == 5
            && board.pieces(!us, Kind::PAWN).contains(passed.step(-us.forward()))
            && [passed, passed.step(us.forward())].iter().all(|&at| board.piece_at(at).is_none())
            && (attacks::pawn(!us, passed) & board.pieces(us, Kind::PAWN)).any()
    };
    let Some(passed) = passed.filter(is_pseudo_legal).map(|square| square.to_string()) else {
        return fen;
    };
    let mut fields: Vec<_> = fen.split(' ').collect();
    fields[EN_PASSANT_FIELD] = &passed;
    fields.join(" ")
}
