//! FEN syntax, for any set of piece letters. Whether the result is legal is for the rules to say.

use std::fmt::Write;

use super::setup::{EnPassant, Setup, castling_king};
use super::traits::kind_of;
use crate::rules::board::{Bitboard, Board, Color, Kind, Square};
use crate::support::text::excerpt;

/// Counters stop here, which leaves room for any game to go on.
const COUNTER_LIMIT: u64 = 1_000_000_000;

/// Why a FEN was refused.
///
/// ```
/// use tabiya::{Chess, Color, FenError};
///
/// let error = Chess::from_fen("4k3/8/8/8/8/8/8/8 w - - 0 1").unwrap_err();
/// assert_eq!(error, FenError::Kings(Color::White, 0));
/// assert_eq!(error.to_string(), "White has 0 kings, but must have one");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// The named field is absent.
    #[error("the FEN has no {0} field")]
    Missing(&'static str),
    /// The named field is malformed, for the reason given.
    #[error("the FEN's {0} field is wrong: {1}")]
    Field(&'static str, String),
    /// Something follows the sixth field.
    #[error("the FEN goes on after its six fields: '{0}'")]
    Trailing(String),
    /// A side has this many kings.
    #[error("{0} has {1} kings, but must have one")]
    Kings(Color, u32),
    /// A pawn stands on the first or last rank.
    #[error("a pawn stands on {0}, an end rank")]
    PawnOnEndRank(Square),
    /// This side is in check, and it is the other's turn.
    #[error("{0}'s king can be captured")]
    KingCapturable(Color),
    /// A variant's own piece stands on a board for chess.
    #[error("the piece on {0} is not one of chess")]
    UnknownPiece(Square),
    /// There are more pieces than the engine plays with.
    #[error("the board holds {0} pieces, and the limit is 32")]
    TooManyPieces(u32),
}

/// What `K` and `Q` mean in the castling field. A file letter always names its rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CastlingStyle {
    /// The corner rook, with the king on the e-file.
    Standard,
    /// The outermost rook on that side of the king, as in X-FEN.
    Outermost,
}

/// How one variant's FEN is spelled.
#[derive(Clone, Copy)]
pub(crate) struct FenDialect<'a> {
    pub letters: &'a [u8],
    pub castling: CastlingStyle,
}

impl FenDialect<'_> {
    /// Reads a FEN. Counters may be absent, and rights that the pieces contradict are dropped.
    /// The caller checks that the en passant capture is legal and then sets the key.
    pub fn parse(self, fen: &str) -> Result<Setup, FenError> {
        let mut setup = self.parse_unchecked(fen)?;
        setup.en_passant.take_if(|chance| chance.passed.relative_to(setup.side).rank() != 5);
        check_kings_and_pawns(&setup.board).map(|()| setup)
    }

    /// Like `parse`, with any number of kings, and with pawns and double steps on any rank.
    pub fn parse_unchecked(self, fen: &str) -> Result<Setup, FenError> {
        let mut fields = fen.trim_start_matches('\u{feff}').split_whitespace();
        let mut field = |name| fields.next().ok_or(FenError::Missing(name));
        let board = self.parse_board(field("board")?).map_err(in_field("board"))?;
        let side = parse_side(field("side to move")?).map_err(in_field("side to move"))?;
        let (castling, en_passant) = (field("castling")?, field("en passant")?);
        let setup = Setup {
            castling: self.parse_castling(castling, &board).map_err(in_field("castling"))?,
            en_passant: parse_en_passant(en_passant, &board, side)
                .map_err(in_field("en passant"))?,
            halfmove_clock: parse_counter(fields.next()).map_err(in_field("half-move clock"))?,
            fullmove_number: parse_counter(fields.next()).map_err(in_field("move number"))?.max(1),
            board,
            side,
            key: 0,
        };
        match fields.next() {
            Some(extra) => Err(FenError::Trailing(excerpt(extra))),
            None => Ok(setup),
        }
    }

    fn parse_board(self, text: &str) -> Result<Board, String> {
        let rank_count = text.split('/').count();
        if rank_count != 8 {
            return Err(format!("it has {rank_count} ranks instead of 8"));
        }
        let mut board = Board::EMPTY;
        for (rank, row) in (0..8).rev().zip(text.split('/')) {
            self.parse_rank(row, rank, &mut board)
                .map_err(|why| format!("rank {} {why}", rank + 1))?;
        }
        Ok(board)
    }

    fn parse_rank(self, row: &str, rank: u8, board: &mut Board) -> Result<(), String> {
        let mut file = 0;
        for symbol in row.chars() {
            let square = Square::new(file, rank).ok_or("has more than 8 squares")?;
            if let Some(gap @ 1..) = symbol.to_digit(10) {
                file += gap as u8;
                continue;
            }
            let kind = kind_of(self.letters, symbol)
                .ok_or_else(|| format!("holds '{}', which is no piece", symbol.escape_debug()))?;
            let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
            board.put(square, kind.of(color));
            file += 1;
        }
        if file == 8 { Ok(()) } else { Err(format!("has {file} squares instead of 8")) }
    }

    fn parse_castling(self, text: &str, board: &Board) -> Result<Bitboard, String> {
        let mut rights = Bitboard::EMPTY;
        for symbol in text.chars().filter(|_| text != "-") {
            let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
            let rook = match symbol.to_ascii_lowercase() {
                'k' => self.flank_rook(board, color, true),
                'q' => self.flank_rook(board, color, false),
                file @ 'a'..='h' => {
                    (home_rooks(board, color) & Bitboard::file(file as u8 - b'a')).first()
                }
                _ => return Err(format!("'{}' is no castling right", symbol.escape_debug())),
            };
            if let Some(rook) = rook {
                let king = castling_king(board, color);
                let rivals = rights & flank(king, rook > king) & !Bitboard::of(rook);
                if rivals.any() {
                    return Err(format!("{color} has two rights on one side of the king"));
                }
                rights |= Bitboard::of(rook);
            }
        }
        Ok(rights)
    }

    fn flank_rook(self, board: &Board, color: Color, kingside: bool) -> Option<Square> {
        let rook = outermost_rook(board, color, kingside)?;
        let is_standard = castling_king(board, color).file() == 4 && matches!(rook.file(), 0 | 7);
        (is_standard || self.castling == CastlingStyle::Outermost).then_some(rook)
    }

    /// The FEN, with file letters for all castling rights if `shredder` is set.
    pub fn write(self, setup: &Setup, shredder: bool) -> String {
        let mut fen = String::with_capacity(90);
        for rank in (0..8).rev() {
            self.write_rank(&setup.board, rank, &mut fen);
            fen.push(if rank == 0 { ' ' } else { '/' });
        }
        fen.push_str(setup.side.choose("w ", "b "));
        self.write_castling(setup, shredder, &mut fen);
        let _ = match setup.en_passant {
            None => write!(fen, " -"),
            Some(EnPassant { passed, pawn }) if passed.file() == pawn.file() => {
                write!(fen, " {passed}")
            }
            Some(EnPassant { passed, pawn }) => {
                write!(fen, " {}{}", passed.min(pawn), passed.max(pawn))
            }
        };
        let _ = write!(fen, " {} {}", setup.halfmove_clock, setup.fullmove_number);
        fen
    }

    fn write_rank(self, board: &Board, rank: u8, fen: &mut String) {
        let mut next_file = 0;
        for square in board.occupied() & Bitboard::rank(rank) {
            write_gap(square.file() - next_file, fen);
            let piece = board.mover(square);
            fen.push(in_case_of(piece.color(), char::from(self.letters[piece.kind().index()])));
            next_file = square.file() + 1;
        }
        write_gap(8 - next_file, fen);
    }

    fn write_castling(self, setup: &Setup, shredder: bool, fen: &mut String) {
        if setup.castling.is_empty() {
            fen.push('-');
        }
        for color in Color::ALL {
            for (kingside, letter) in [(true, 'k'), (false, 'q')] {
                let own = setup.castling & setup.board.of_color(color);
                if let Some(rook) =
                    (own & flank(castling_king(&setup.board, color), kingside)).first()
                {
                    let implied = self.flank_rook(&setup.board, color, kingside) == Some(rook);
                    let letter = if implied && !shredder { letter } else { rook.file_letter() };
                    fen.push(in_case_of(color, letter));
                }
            }
        }
    }
}

fn in_field(name: &'static str) -> impl Fn(String) -> FenError {
    move |problem| FenError::Field(name, problem)
}

fn in_case_of(color: Color, letter: char) -> char {
    color.choose(letter.to_ascii_uppercase(), letter)
}

fn write_gap(squares: u8, fen: &mut String) {
    if squares > 0 {
        fen.push(char::from(b'0' + squares));
    }
}

fn parse_side(text: &str) -> Result<Color, String> {
    match text {
        "w" | "W" => Ok(Color::White),
        "b" | "B" => Ok(Color::Black),
        _ => Err(format!("'{}' is neither 'w' nor 'b'", excerpt(text))),
    }
}

fn parse_counter(field: Option<&str>) -> Result<u32, String> {
    let text = field.unwrap_or("0");
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("'{}' is not a whole number", excerpt(text)));
    }
    Ok(text.parse().unwrap_or(u64::MAX).min(COUNTER_LIMIT) as u32)
}

/// Reads the square passed, or both it and the pawn's where pawns step diagonally.
fn parse_en_passant(text: &str, board: &Board, side: Color) -> Result<Option<EnPassant>, String> {
    let squares = match *text.as_bytes() {
        [b'-'] => return Ok(None),
        [file, rank] => {
            Square::from_ascii(file, rank).map(|passed| (passed, passed.step(-side.forward())))
        }
        [a, b, c, d] => Square::from_ascii(a, b)
            .zip(Square::from_ascii(c, d))
            .map(|(x, y)| side.choose((x.max(y), x.min(y)), (x.min(y), x.max(y)))),
        _ => None,
    };
    let (passed, pawn) = squares.ok_or_else(|| format!("'{}' is not a square", excerpt(text)))?;
    let origin = passed.offset(passed.file() as i8 - pawn.file() as i8, side.choose(1, -1));
    let plausible = passed.distance(pawn) == 1
        && pawn.relative_to(side).rank() + 1 == passed.relative_to(side).rank()
        && board.piece_at(pawn) == Some(Kind::PAWN.of(!side))
        && board.piece_at(passed).is_none()
        && origin.is_some_and(|origin| board.piece_at(origin).is_none());
    Ok(plausible.then_some(EnPassant { passed, pawn }))
}

pub(crate) fn check_kings_and_pawns(board: &Board) -> Result<(), FenError> {
    for color in Color::ALL {
        let kings = board.pieces(color, Kind::KING).count();
        if kings != 1 {
            return Err(FenError::Kings(color, kings));
        }
    }
    match (board.of_kind(Kind::PAWN) & Bitboard::END_RANKS).first() {
        Some(square) => Err(FenError::PawnOnEndRank(square)),
        None => Ok(()),
    }
}

/// The squares of the king's rank on one side of it.
fn flank(king: Square, kingside: bool) -> Bitboard {
    let below = Bitboard(Bitboard::of(king).0 - 1);
    Bitboard::rank(king.rank()) & if kingside { !below } else { below }
}

/// A side's rooks on its back rank, if its king is there too.
fn home_rooks(board: &Board, color: Color) -> Bitboard {
    let home = Bitboard::relative_rank(color, 0);
    let king_is_home = (board.pieces(color, Kind::KING) & home).any();
    if king_is_home { board.pieces(color, Kind::ROOK) & home } else { Bitboard::EMPTY }
}

fn outermost_rook(board: &Board, color: Color, kingside: bool) -> Option<Square> {
    let rooks = home_rooks(board, color) & flank(castling_king(board, color), kingside);
    if kingside { rooks.last() } else { rooks.first() }
}
