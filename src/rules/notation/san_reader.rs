//! Finds the move that algebraic notation names, however loosely it is spelled.

use super::drops;
use super::illegal::{MoveError, game_over, name_of, why_illegal};
use super::lookup::find;
use super::san::san;
use super::spelling::{Spelling, Travel};
use crate::rules::board::{Bitboard, Kind, Move, MoveKind, Square, attacks};
use crate::rules::position::{Position, STANDARD_LETTERS, castling_king};
use crate::support::text::excerpt;

/// The legal move that SAN names. It also takes coordinates, long algebraic notation, figurines,
/// either case, `0-0`, `e8q`, `@e4` and `e.p.`, and does not mind a wrong `x`, `+` or `#`. Where `b` could
/// be a file or a bishop, it is the file. A capital that is no piece's letter, as in the French `Ff4`,
/// is an error.
///
/// ```
/// use tabiya::Chess;
/// use tabiya::notation::{MoveError, parse_san};
///
/// let position = Chess::from_fen("4k3/8/8/8/8/8/8/1N2KN2 w - - 0 1")?;
/// for text in ["nbd2", "♘bd2", "Nb1-d2", "b1d2"] {
///     assert_eq!(parse_san(&position, text), parse_san(&position, "Nbd2"));
/// }
/// assert!(matches!(parse_san(&position, "Nd2"), Err(MoveError::Ambiguous(..))));
/// # Ok::<(), tabiya::FenError>(())
/// ```
pub fn parse_san(position: &impl Position, text: &str) -> Result<Move, MoveError> {
    let found = match Spelling::of(text) {
        None => Err(Failure::Syntax),
        Some(Spelling::Castle { kingside }) => castle(position, kingside),
        Some(Spelling::Drop { letter, to }) => drop(position, letter, to),
        Some(Spelling::Travel(travel)) => resolve(position, travel),
    };
    found.map_err(|failure| match failure {
        Failure::Syntax => MoveError::Syntax(excerpt(text)),
        Failure::Illegal(reason) => MoveError::Illegal(excerpt(text), reason),
        Failure::Ambiguous(moves) => MoveError::Ambiguous(excerpt(text), moves),
    })
}

enum Failure {
    Syntax,
    Illegal(String),
    Ambiguous(Vec<String>),
}

fn drop(position: &impl Position, letter: Option<u8>, to: Square) -> Result<Move, Failure> {
    let kind = letter.map_or(Some(Kind::PAWN), |letter| position.kind_of(char::from(letter)));
    let kind = kind.ok_or_else(|| unknown_piece(position, [letter]))?;
    drops::find(position, kind, to).map_err(Failure::Illegal)
}

fn castle(position: &impl Position, kingside: bool) -> Result<Move, Failure> {
    let us = position.side_to_move();
    let king = castling_king(position.board(), us);
    let rooks = position.castling_rooks() & position.board().of_color(us);
    let Some(rook) = rooks.into_iter().find(|&rook| (rook > king) == kingside) else {
        let wing = if kingside { "kingside" } else { "queenside" };
        return Err(Failure::Illegal(format!("{us} has no right to castle {wing}")));
    };
    find(position, king, rook, None).ok_or_else(|| {
        Failure::Illegal(why_illegal(position, king, rook, None).unwrap_or_default())
    })
}

/// Tries the first letter as a file and as a piece, in the order that its case suggests.
fn resolve(position: &impl Position, travel: Travel) -> Result<Move, Failure> {
    let read = |as_piece| Query::new(position, travel, as_piece);
    let capital = travel.letters[0].is_some_and(|letter| letter.is_ascii_uppercase());
    let other_way = || read(!capital).filter(|_| !capital || capital_may_be_file(travel));
    let query = read(capital).or_else(other_way).ok_or_else(|| {
        unknown_piece(position, [travel.letters[0].filter(|_| capital), travel.promotion])
    })?;
    if let Some(mv) = query.answer(position)? {
        return Ok(mv);
    }
    let Some(as_piece) = read(true).filter(|_| !capital) else {
        return Err(Failure::Illegal(query.obstacle(position)));
    };
    // No pawn move from the b-file ends on the f-file, so `bf4` must mean the bishop.
    let far = query.file.is_some_and(|file| file.abs_diff(query.to.file()) > 1);
    let meant = if far && query.kind.is_some() { &as_piece } else { &query };
    as_piece.answer(position)?.ok_or_else(|| Failure::Illegal(meant.obstacle(position)))
}

/// `Ff4`, `Cxd4` and `Dxe5` are moves of pieces in other languages, and must not become a pawn's.
fn capital_may_be_file(travel: Travel) -> bool {
    let own_file = b'A' + travel.to.file();
    travel.from_rank.is_some() || travel.all_capitals && travel.letters[0] != Some(own_file)
}

/// The failure for text that has these letters where a piece's would stand.
#[cold]
fn unknown_piece(
    position: &impl Position,
    letters: impl IntoIterator<Item = Option<u8>>,
) -> Failure {
    let mut capitals = letters.into_iter().flatten().filter(u8::is_ascii_uppercase).map(char::from);
    let Some(letter) = capitals.find(|&letter| position.kind_of(letter).is_none()) else {
        return Failure::Syntax;
    };
    let known = position.letters().iter().rev().filter(|&&known| known != 0);
    let known: String =
        known.map(|&known| format!(" {}", char::from(known.to_ascii_uppercase()))).collect();
    let hint =
        if ('A'..='H').contains(&letter) { ", and a pawn's file is in lower case" } else { "" };
    Failure::Illegal(format!(
        "no piece has the letter {letter}; the English letters are{known}{hint}"
    ))
}

/// One reading of a move's text.
struct Query {
    /// `None` for coordinates, which fit any piece.
    kind: Option<Kind>,
    file: Option<u8>,
    rank: Option<u8>,
    to: Square,
    promotion: Option<Kind>,
    /// A bare `d5` is never a capture.
    quiet: bool,
}

impl Query {
    #[inline]
    fn new(position: &impl Position, travel: Travel, as_piece: bool) -> Option<Self> {
        let kind_of = |letter| position.kind_of(char::from(letter));
        let file_of = |letter| Square::from_ascii(letter, b'1').map(Square::file);
        let (kind, file) = match (as_piece, travel.letters) {
            (true, [Some(piece), file]) => (Some(kind_of(piece)?), file),
            (false, [Some(file), None]) if travel.from_rank.is_some() => (None, Some(file)),
            (false, [file, None]) => (Some(Kind::PAWN), file),
            _ => return None,
        };
        Some(Self {
            kind,
            file: if let Some(letter) = file { Some(file_of(letter)?) } else { None },
            rank: travel.from_rank,
            to: travel.to,
            promotion: if let Some(letter) = travel.promotion {
                Some(kind_of(letter)?)
            } else {
                None
            },
            quiet: travel.letters[0].is_none() && !travel.captures,
        })
    }

    /// The pieces that fit what the text says of the mover.
    #[inline]
    fn movers(&self, position: &impl Position) -> Bitboard {
        let board = position.board();
        board.of_color(position.side_to_move())
            & self.kind.map_or(Bitboard::FULL, |kind| board.of_kind(kind))
            & self.file.map_or(Bitboard::FULL, Bitboard::file)
            & self.rank.map_or(Bitboard::FULL, Bitboard::rank)
    }

    #[inline]
    fn fits(&self, position: &impl Position, mv: Move) -> bool {
        mv.promotion() == self.promotion
            && mv.kind() != MoveKind::Castle
            && !(self.quiet && position.board().victim(mv).is_some())
    }

    #[inline]
    fn answer(&self, position: &impl Position) -> Result<Option<Move>, Failure> {
        let (movers, target) = (self.movers(position), Bitboard::of(self.to));
        if self.file.is_some() && self.rank.is_some() {
            return Ok(movers
                .first()
                .and_then(|from| find(position, from, self.to, self.promotion)));
        }
        let (mut found, mut count) = (None, 0);
        position.visit_moves(movers, target, &mut |mv| {
            if self.fits(position, mv) {
                (found, count) = (Some(mv), count + 1);
            }
        });
        if count < 2 {
            return Ok(found);
        }
        let mut moves = position.legal_moves_between(movers, target);
        moves.retain(|&mv| self.fits(position, mv));
        Err(Failure::Ambiguous(moves.into_iter().map(|mv| san(position, mv)).collect()))
    }

    /// Why no legal move fits.
    #[cold]
    fn obstacle(&self, position: &impl Position) -> String {
        if let Some(reason) = game_over(position) {
            return reason;
        }
        let (us, movers) = (position.side_to_move(), self.movers(position));
        let name = self.kind.map_or("piece".into(), |kind| name_of(position, kind));
        let origin = self.file.zip(self.rank).map(|(file, rank)| Square::at(file, rank));
        if movers.is_empty() && (self.kind.is_some() || origin.is_none()) {
            return format!("{us} has no {name}{}", self.place());
        }
        let suspects = match origin {
            Some(from) => Bitboard::of(from),
            None if movers.several() => self.in_line(position, movers),
            None => movers,
        };
        let mut reasons: Vec<_> = suspects
            .into_iter()
            .filter_map(|from| why_illegal(position, from, self.to, self.promotion))
            .collect();
        reasons.dedup();
        if reasons.is_empty() {
            return format!("no {name}{} can move to {}", self.place(), self.to);
        }
        reasons.join("; ")
    }

    /// Those of `movers` that the writer may have had in mind.
    fn in_line(&self, position: &impl Position, movers: Bitboard) -> Bitboard {
        let (straight, diagonal) =
            (attacks::rook(self.to, Bitboard::EMPTY), attacks::bishop(self.to, Bitboard::EMPTY));
        movers
            & match self.kind {
                Some(Kind::PAWN) if self.quiet => Bitboard::file(self.to.file()),
                Some(Kind::PAWN) => attacks::king(self.to),
                _ if position.letters() != STANDARD_LETTERS => Bitboard::FULL,
                Some(Kind::KNIGHT) => attacks::knight(self.to),
                Some(Kind::BISHOP) => diagonal,
                Some(Kind::ROOK) => straight,
                _ => straight | diagonal,
            }
    }

    fn place(&self) -> String {
        let corner = Square::at(self.file.unwrap_or(0), self.rank.unwrap_or(0));
        match (self.file, self.rank) {
            (Some(_), Some(_)) => format!(" on {corner}"),
            (Some(_), None) => format!(" on the {}-file", corner.file_letter()),
            (None, Some(_)) => format!(" on rank {}", corner.rank_digit()),
            (None, None) => String::new(),
        }
    }
}
