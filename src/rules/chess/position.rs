//! The `Chess` position.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use fearless_simd::dispatch;

use super::generate::{en_passant_capturers, generate};
use super::see;
use super::start::{STANDARD_FEN, chess960_fen};
use super::threats::{attackers, lacks_mating_material};
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, Square};
use crate::rules::position::{
    CastlingStyle, EnPassant, FenDialect, FenError, Position, Record, Rules, STANDARD_LETTERS,
    Scope, Sealed, Setup, Sink, Undo, check_kings_and_pawns,
};
use crate::support::cpu;

/// The NNUE accumulator and the training data are sized for this many pieces.
const PIECE_LIMIT: u32 = 32;

/// A position of standard chess or Chess960. The default is the usual start. It parses from a FEN,
/// and prints as one.
///
/// ```
/// use tabiya::{Chess, Position};
///
/// let position: Chess = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
/// assert_eq!(position.legal_moves().len(), 15);
/// assert_eq!(position.shredder_fen(), "4k3/8/8/8/8/8/8/4K2R w H - 0 1");
/// # Ok::<(), tabiya::FenError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chess {
    setup: Setup,
    chess960: bool,
    given_en_passant: Option<GivenEnPassant>,
}

/// The en passant square of the FEN, even if the capture is illegal, and the moment that it is for.
#[derive(Clone, Copy, Debug)]
struct GivenEnPassant {
    passed: Square,
    key: u64,
    fullmove_number: u32,
}

impl Chess {
    /// Reads the FEN of a standard position. The two counters may be left out.
    ///
    /// A castling right or en passant square that cannot be used is dropped. File letters that
    /// name a rook which only Chess960 could castle with make it a Chess960 position.
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        Self::from_setup(dialect(CastlingStyle::Standard).parse(fen)?)
    }

    /// Reads the X-FEN or Shredder-FEN of a Chess960 position.
    ///
    /// ```
    /// use tabiya::{Chess, Position};
    ///
    /// let position = Chess::from_chess960_fen("1rk5/8/8/8/8/8/8/2K2R1R w Fb - 0 1")?;
    /// assert_eq!(position.fen(), "1rk5/8/8/8/8/8/8/2K2R1R w Fq - 0 1");
    /// # Ok::<(), tabiya::FenError>(())
    /// ```
    pub fn from_chess960_fen(fen: &str) -> Result<Self, FenError> {
        let position = Self::from_setup(dialect(CastlingStyle::Outermost).parse(fen)?)?;
        Ok(Self { chess960: true, ..position })
    }

    /// The Chess960 start with these back ranks, each numbered 0 to 959. Different numbers give
    /// double Chess960.
    ///
    /// ```
    /// use tabiya::{Chess, Position};
    ///
    /// assert_eq!(Chess::chess960(518, 518).unwrap().fen(), Chess::default().fen());
    /// assert!(Chess::chess960(0, 959).unwrap().fen().starts_with("rkrnnqbb/"));
    /// assert_eq!(Chess::chess960(960, 0), None);
    /// ```
    pub fn chess960(white: u32, black: u32) -> Option<Self> {
        Self::from_chess960_fen(&chess960_fen(white, black)?).ok()
    }

    /// The same turn and counters with other pieces. A castling right stays if its king and rook do.
    ///
    /// ```
    /// use tabiya::{Chess, Position, Square};
    ///
    /// let mut board = Chess::default().board().clone();
    /// board.set(Square::A1, None);
    /// let odds = Chess::default().with_board(board)?;
    /// assert!(odds.fen().ends_with("/1NBQKBNR w Kkq - 0 1"));
    /// # Ok::<(), tabiya::FenError>(())
    /// ```
    pub fn with_board(&self, board: Board) -> Result<Self, FenError> {
        if let Some((square, _)) = board.iter().find(|(_, it)| !Kind::STANDARD.contains(&it.kind()))
        {
            return Err(FenError::UnknownPiece(square));
        }
        check_kings_and_pawns(&board)?;
        let (old, rooks) = (self.board(), self.setup.castling.into_iter());
        let stays = |square| board.piece_at(square) == old.piece_at(square);
        let castling =
            rooks.filter(|&it| stays(it) && stays(old.king(old.mover(it).color()))).collect();
        let position = Self::from_setup(Setup { board, castling, en_passant: None, ..self.setup })?;
        Ok(Self { chess960: self.chess960, ..position })
    }

    /// The FEN with each castling right as its rook's file.
    pub fn shredder_fen(&self) -> String {
        dialect(CastlingStyle::Outermost).write(&self.setup, true)
    }

    /// Whether some castling right exists only under the rules of Chess960.
    pub(crate) fn needs_chess960(&self) -> bool {
        self.setup.needs_chess960()
    }

    /// The square that a pawn has just passed, if the capture is legal or the FEN named it.
    pub(crate) fn passed_square(&self) -> Option<Square> {
        let now = (self.key(), self.fullmove_number());
        let given = self.given_en_passant.filter(|given| (given.key, given.fullmove_number) == now);
        self.en_passant_square().or(given.map(|given| given.passed))
    }

    fn from_setup(mut setup: Setup) -> Result<Self, FenError> {
        let (board, us) = (&setup.board, setup.side);
        if board.occupied().count() > PIECE_LIMIT {
            return Err(FenError::TooManyPieces(board.occupied().count()));
        }
        if attackers(board, us, board.king(!us), board.occupied()).any() {
            return Err(FenError::KingCapturable(!us));
        }
        let passed = setup.en_passant.map(|chance| chance.passed);
        setup.en_passant = setup.en_passant.filter(|&chance| {
            chance.passed.file() == chance.pawn.file()
                && en_passant_capturers(board, us, chance).any()
        });
        setup.key = setup.fresh_key();
        let Setup { key, fullmove_number, .. } = setup;
        let given_en_passant = passed.map(|passed| GivenEnPassant { passed, key, fullmove_number });
        let mut position = Self { setup, chess960: false, given_en_passant };
        position.chess960 = position.needs_chess960();
        Ok(position)
    }
}

fn dialect(castling: CastlingStyle) -> FenDialect<'static> {
    FenDialect { letters: STANDARD_LETTERS, castling }
}

impl Default for Chess {
    fn default() -> Self {
        Self::from_fen(STANDARD_FEN).expect("the starting position is legal")
    }
}

impl PartialEq for Chess {
    fn eq(&self, other: &Self) -> bool {
        (&self.setup, self.chess960) == (&other.setup, other.chess960)
    }
}

impl Eq for Chess {}

impl Hash for Chess {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.setup, self.chess960).hash(state);
    }
}

impl FromStr for Chess {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Self, FenError> {
        Self::from_fen(fen)
    }
}

impl fmt::Display for Chess {
    /// Chess960 has Shredder's castling letters, by which `parse` knows it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&if self.chess960 { self.shredder_fen() } else { self.fen() })
    }
}

impl Sealed for Chess {
    #[inline(always)]
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn letters(&self) -> &[u8] {
        STANDARD_LETTERS
    }

    fn visit_moves(&self, from: Bitboard, to: Bitboard, mut visit: &mut dyn FnMut(Move)) {
        let scope = Scope::between(from, to);
        dispatch!(cpu::level(), _ => self.generate(self.setup.side, scope, &mut visit));
    }
}

impl Position for Chess {
    #[inline]
    fn make(&mut self, mv: Move) -> Undo {
        self.make_as(self.setup.side, mv, Record::All)
    }

    #[inline]
    fn unmake(&mut self, mv: Move, undo: Undo) {
        self.unmake_as(!self.setup.side, mv, undo, Record::All);
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        let (board, us) = (self.board(), self.setup.side);
        attackers(board, !us, board.king(us), board.occupied()).any()
    }

    #[inline(always)]
    fn cannot_mate(&self, color: Color) -> bool {
        lacks_mating_material(self.board(), color)
    }

    fn is_chess960(&self) -> bool {
        self.chess960
    }

    fn fen(&self) -> String {
        dialect(CastlingStyle::Outermost).write(&self.setup, false)
    }
}

impl Rules for Chess {
    #[inline(always)]
    fn generate(&self, us: Color, scope: Scope, sink: &mut impl Sink) {
        generate(&self.setup, us, scope, sink);
    }

    #[inline(always)]
    fn make_as(&mut self, us: Color, mv: Move, record: Record) -> Undo {
        let undo = self.setup.make(us, mv, record);
        let (board, pawn) = (self.board(), mv.to());
        if mv.from().index() ^ pawn.index() == 16 && board.of_kind(Kind::PAWN).contains(pawn) {
            let chance = EnPassant { passed: pawn.step(-us.forward()), pawn };
            if en_passant_capturers(board, !us, chance).any() {
                self.setup.allow_en_passant(chance, record);
            }
        }
        undo
    }

    #[inline(always)]
    fn unmake_as(&mut self, us: Color, mv: Move, undo: Undo, record: Record) {
        self.setup.unmake(us, mv, undo, record);
    }

    #[inline(always)]
    fn value_of(&self, kind: Kind) -> i32 {
        see::value_of(kind)
    }

    #[inline(always)]
    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        see::at_least(self.board(), self.setup.side, mv, threshold)
    }
}
