//! The two faces of a position: one for everybody, and one for the hot loops of this crate.

use std::fmt::Debug;

use super::ending::{EndRule, GameEnd, GameValue};
use super::pocket::Pocket;
use super::setup::{Record, Setup, Undo};
use super::sink::{Scope, Sink};
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, Piece, Square};

/// The letters of the kinds of ordinary chess, in index order.
pub(crate) const STANDARD_LETTERS: &[u8] = b"pnbrqk";

/// Keeps [`Position`] to this crate's types, so that it can grow without breaking anyone. Its methods
/// are no part of the library's promise.
pub trait Sealed {
    #[doc(hidden)]
    fn setup(&self) -> &Setup;

    /// The lower-case letter of each kind, by index; 0 for a kind that the variant lacks.
    #[doc(hidden)]
    fn letters(&self) -> &[u8];

    /// Visits each legal move from one of `from` to one of `to`.
    #[doc(hidden)]
    fn visit_moves(&self, from: Bitboard, to: Bitboard, visit: &mut dyn FnMut(Move));

    // The rest is where variants differ. For chess each is a constant, or nearly so.

    /// The end of the game by a variant's own rule. Such a position has no legal move.
    #[doc(hidden)]
    #[inline(always)]
    fn variant_end(&self) -> Option<GameEnd> {
        None
    }

    /// What checkmate, or else stalemate, is worth to the side to move.
    #[doc(hidden)]
    #[inline(always)]
    fn value_without_moves(&self, in_check: bool) -> GameValue {
        if in_check { GameValue::Loss } else { GameValue::Draw }
    }

    /// How the game has ended, given that there is no legal move.
    #[doc(hidden)]
    fn end_without_moves(&self) -> GameEnd
    where
        Self: Position,
    {
        self.variant_end().unwrap_or_else(|| {
            let in_check = self.in_check();
            let rule = if in_check { EndRule::Checkmate } else { EndRule::Stalemate };
            GameEnd { rule, value: self.value_without_moves(in_check) }
        })
    }

    /// The half-moves that count towards the fifty-move rule: none if there is no such rule.
    #[doc(hidden)]
    #[inline(always)]
    fn fifty_move_count(&self) -> u32 {
        self.setup().halfmove_clock
    }

    /// How many half-moves ago this position could have stood before.
    #[doc(hidden)]
    #[inline(always)]
    fn reversible_plies(&self) -> usize {
        self.setup().halfmove_clock as usize
    }
}

/// A legal position: [`Chess`](crate::Chess), [`Fairy`](crate::Fairy), or
/// [either](crate::AnyPosition).
///
/// ```
/// use tabiya::{Chess, Color, Position};
///
/// let mut position = Chess::default();
/// let key = position.key();
/// for mv in position.legal_moves() {
///     let undo = position.make(mv);
///     assert_eq!(position.side_to_move(), Color::Black);
///     assert!(!position.in_check() && !position.is_legal(mv));
///     position.unmake(mv, undo);
/// }
/// assert_eq!((position.key(), position.en_passant_square()), (key, None));
/// ```
pub trait Position: Sealed + Clone + Debug + Send + Sync + 'static {
    /// Plays a move. It must be legal, or [`Move::NULL`] when not in check.
    ///
    /// # Panics
    ///
    /// Any other move may panic or leave nonsense. [`Game`](crate::Game) checks moves first.
    fn make(&mut self, mv: Move) -> Undo;

    /// Takes back the last move made, and restores everything exactly.
    ///
    /// # Panics
    ///
    /// Any other move, or another move's `undo`, may panic or leave nonsense.
    fn unmake(&mut self, mv: Move, undo: Undo);

    /// Passes the turn, unless the side to move is in check. `unmake` takes it back as [`Move::NULL`].
    fn make_null_move(&mut self) -> Option<Undo> {
        (!self.in_check()).then(|| self.make(Move::NULL))
    }

    /// Whether the king of the side to move is attacked.
    fn in_check(&self) -> bool;

    /// Whether `color` lacks the material to mate, or to win in a variant's own way, however badly
    /// the other side plays.
    #[doc(alias = "insufficient material")]
    fn cannot_mate(&self, color: Color) -> bool;

    /// Whether castling is written as the king taking its rook, as in Chess960.
    fn is_chess960(&self) -> bool;

    /// The FEN, with X-FEN castling, and an en passant square only if the capture is legal.
    fn fen(&self) -> String;

    /// Every legal move. Draw rules play no part, but a variant's own ending leaves no move.
    fn legal_moves(&self) -> Vec<Move> {
        self.legal_moves_between(Bitboard::FULL, Bitboard::FULL)
    }

    /// The legal moves from one of the squares `from` to one of the squares `to`. A drop counts as
    /// going from its square to the same.
    fn legal_moves_between(&self, from: Bitboard, to: Bitboard) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.visit_moves(from, to, &mut |mv| moves.push(mv));
        moves
    }

    /// Whether a move, wherever it came from, is legal here.
    fn is_legal(&self, mv: Move) -> bool {
        let mut found = false;
        let (from, to) = (Bitboard::of(mv.from()), Bitboard::of(mv.to()));
        self.visit_moves(from, to, &mut |legal| found |= legal == mv);
        found
    }

    /// Where the pieces stand.
    #[inline(always)]
    fn board(&self) -> &Board {
        &self.setup().board
    }

    /// Whose turn it is.
    #[inline(always)]
    fn side_to_move(&self) -> Color {
        self.setup().side
    }

    /// The squares of the rooks that may still castle.
    #[inline(always)]
    fn castling_rooks(&self) -> Bitboard {
        self.setup().castling
    }

    /// Where a pawn would land to capture en passant, if that is legal.
    fn en_passant_square(&self) -> Option<Square> {
        self.setup().en_passant.map(|chance| chance.passed)
    }

    /// The half-moves since the last capture or pawn move.
    #[inline(always)]
    fn halfmove_clock(&self) -> u32 {
        self.setup().halfmove_clock
    }

    /// The number of the move being played, from 1.
    #[inline(always)]
    fn fullmove_number(&self) -> u32 {
        self.setup().fullmove_number
    }

    /// A hash of all that makes a position a repetition. It may differ between releases.
    #[inline(always)]
    fn key(&self) -> u64 {
        self.setup().key
    }

    /// The pieces that `color` holds in hand, if the variant has pockets.
    fn pocket(&self, _color: Color) -> Option<Pocket> {
        None
    }

    /// The pieces that have been pawns, and would go to the hand as pawns again.
    fn promoted(&self) -> Bitboard {
        Bitboard::EMPTY
    }

    /// How many more checks `color` must give to win, if the variant counts them.
    ///
    /// ```
    /// use tabiya::{Color, Position, Variants};
    ///
    /// let position = Variants::default().get("3check")?.position("k7/8/8/8/8/8/8/KR6 w - - 0 9 +2+0")?;
    /// assert_eq!(Color::ALL.map(|color| position.checks_left(color)), [Some(1), Some(3)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn checks_left(&self, _color: Color) -> Option<u32> {
        None
    }

    /// A piece's letter in FEN: upper case for White, and `?` if the variant has no such piece.
    fn letter(&self, piece: Piece) -> char {
        match self.letters().get(piece.kind().index()) {
            None | Some(0) => '?',
            Some(letter) => char::from(piece.color().choose(letter.to_ascii_uppercase(), *letter)),
        }
    }

    /// The kind of piece that a letter of either case stands for.
    fn kind_of(&self, letter: char) -> Option<Kind> {
        kind_of(self.letters(), letter)
    }
}

pub(crate) fn kind_of(letters: &[u8], letter: char) -> Option<Kind> {
    let wanted = letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() as u8)?;
    letters.iter().position(|&known| known == wanted).map(Kind::from_index)
}

/// What perft and the search need. Every method is inlined into its caller, which passes the side
/// to move as `us`: where that is a constant, the code is specialised for it.
pub(crate) trait Rules: Position {
    fn generate(&self, us: Color, scope: Scope, sink: &mut impl Sink);

    fn make_as(&mut self, us: Color, mv: Move, record: Record) -> Undo;

    fn unmake_as(&mut self, us: Color, mv: Move, undo: Undo, record: Record);

    /// A kind's worth in exchanges, with a pawn near 100.
    fn value_of(&self, kind: Kind) -> i32;

    /// Static exchange evaluation (SEE): whether a legal move wins at least `threshold` once the
    /// captures on its target are over.
    fn see_at_least(&self, mv: Move, threshold: i32) -> bool;

    /// The piece that a legal move moves or drops.
    #[inline(always)]
    fn moved_piece(&self, mv: Move) -> Piece {
        self.board().mover(mv.from())
    }

    /// Whether a side that can capture must.
    #[inline(always)]
    fn forces_captures(&self) -> bool {
        false
    }

    /// Whether the side to move is forced to capture, and so cannot stand pat.
    #[inline(always)]
    fn must_capture(&self) -> bool {
        false
    }

    /// Visits kinds that the side to move has, each with the squares on which it would give check,
    /// explode the king, reach a goal or force a capture. The search works chess out itself.
    #[inline(always)]
    fn visit_forcing_squares(&self, _visit: impl FnMut(Kind, Bitboard)) {}

    /// Whether having the move is nearly always an advantage, which null move pruning assumes.
    #[inline(always)]
    fn is_zugzwang_rare(&self) -> bool {
        true
    }
}
