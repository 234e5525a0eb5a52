//! A position of either implementation.

use std::fmt;

use crate::rules::board::{Bitboard, Color, Move, Square};
use crate::rules::chess::Chess;
use crate::rules::fairy::Fairy;
use crate::rules::position::{GameEnd, GameValue, Pocket, Position, Sealed, Setup, Undo};
#[cfg(feature = "python")]
use crate::rules::{board::attacks, position::castling_king};

/// A position of whichever variant was chosen at run time. It prints as a text board.
///
/// ```
/// use tabiya::{AnyPosition, Chess, Position};
///
/// let position = AnyPosition::from(Chess::default());
/// assert_eq!(position.legal_moves().len(), 20);
/// assert!(position.to_string().starts_with("8  r n b q k b n r\n"));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnyPosition {
    /// Standard chess or Chess960.
    Chess(Chess),
    /// Any other variant.
    Fairy(Fairy),
}

/// Runs generic code on the concrete position, so that hot loops ask for the variant only once.
macro_rules! with_rules {
    ($any:expr, $position:ident => $body:expr) => {
        match $any {
            $crate::rules::variant::AnyPosition::Chess($position) => $body,
            $crate::rules::variant::AnyPosition::Fairy($position) => $body,
        }
    };
}
pub(crate) use with_rules;

impl AnyPosition {
    /// Whether `color` wins if the other side's flag falls.
    pub(crate) fn can_win_on_time(&self, color: Color) -> bool {
        !self.cannot_mate(color) && !matches!(self, Self::Fairy(it) if it.is_locked_out(color))
    }

    /// What the board does not show of a side, as in `in hand P P N` or `2 checks to win`.
    pub(crate) fn holdings(&self, color: Color) -> Option<String> {
        let hand = self.pocket(color).map(|pocket| {
            let letters = pocket.iter().map(|(kind, count)| {
                format!(" {}", self.letter(kind.of(color))).repeat(count as usize)
            });
            match pocket.is_empty() {
                true => "nothing in hand".into(),
                false => format!("in hand{}", letters.collect::<String>()),
            }
        });
        let checks = self.checks_left(color).map(|left| match left {
            1 => "1 check to win".into(),
            _ => format!("{left} checks to win"),
        });
        hand.into_iter().chain(checks).reduce(|hand, checks| format!("{hand}, {checks}"))
    }
}

#[cfg(feature = "python")]
impl AnyPosition {
    /// The squares that the piece on `from` attacks, pinned or not.
    pub(crate) fn attacks(&self, from: Square) -> Bitboard {
        let occupied = self.board().occupied();
        self.board().piece_at(from).map_or(Bitboard::EMPTY, |piece| match self {
            Self::Chess(_) => attacks::of_kind(piece.kind(), piece.color(), from, occupied),
            Self::Fairy(fairy) => fairy.tables().moves_and_attacks(piece, from, occupied).1,
        })
    }

    /// Whether `color` still has the right to castle towards the h-file, or else the a-file.
    pub(crate) fn may_castle(&self, color: Color, is_kingside: bool) -> bool {
        let mut rooks = (self.castling_rooks() & self.board().of_color(color)).into_iter();
        rooks.any(|rook| (rook > castling_king(self.board(), color)) == is_kingside)
    }
}

impl Default for AnyPosition {
    fn default() -> Self {
        Self::Chess(Chess::default())
    }
}

impl From<Chess> for AnyPosition {
    fn from(position: Chess) -> Self {
        Self::Chess(position)
    }
}

impl From<Fairy> for AnyPosition {
    fn from(position: Fairy) -> Self {
        Self::Fairy(position)
    }
}

impl Sealed for AnyPosition {
    #[inline(always)]
    fn setup(&self) -> &Setup {
        with_rules!(self, position => position.setup())
    }

    fn letters(&self) -> &[u8] {
        with_rules!(self, position => position.letters())
    }

    fn visit_moves(&self, from: Bitboard, to: Bitboard, visit: &mut dyn FnMut(Move)) {
        with_rules!(self, position => position.visit_moves(from, to, visit));
    }

    fn variant_end(&self) -> Option<GameEnd> {
        with_rules!(self, position => position.variant_end())
    }

    fn value_without_moves(&self, in_check: bool) -> GameValue {
        with_rules!(self, position => position.value_without_moves(in_check))
    }

    fn fifty_move_count(&self) -> u32 {
        with_rules!(self, position => position.fifty_move_count())
    }

    fn reversible_plies(&self) -> usize {
        with_rules!(self, position => position.reversible_plies())
    }
}

impl Position for AnyPosition {
    fn make(&mut self, mv: Move) -> Undo {
        with_rules!(self, position => position.make(mv))
    }

    fn unmake(&mut self, mv: Move, undo: Undo) {
        with_rules!(self, position => position.unmake(mv, undo));
    }

    fn in_check(&self) -> bool {
        with_rules!(self, position => position.in_check())
    }

    fn cannot_mate(&self, color: Color) -> bool {
        with_rules!(self, position => position.cannot_mate(color))
    }

    fn is_chess960(&self) -> bool {
        with_rules!(self, position => position.is_chess960())
    }

    fn fen(&self) -> String {
        with_rules!(self, position => position.fen())
    }

    fn pocket(&self, color: Color) -> Option<Pocket> {
        with_rules!(self, position => position.pocket(color))
    }

    fn promoted(&self) -> Bitboard {
        with_rules!(self, position => position.promoted())
    }

    fn checks_left(&self, color: Color) -> Option<u32> {
        with_rules!(self, position => position.checks_left(color))
    }
}

impl fmt::Display for AnyPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..8).rev() {
            write!(f, "{} ", rank + 1)?;
            for file in 0..8 {
                let piece = self.board().piece_at(Square::at(file, rank));
                write!(f, " {}", piece.map_or('.', |piece| self.letter(piece)))?;
            }
            writeln!(f)?;
        }
        write!(f, "   a b c d e f g h")?;
        for color in Color::ALL {
            if let Some(holdings) = self.holdings(color) {
                write!(f, "\n{color}: {holdings}")?;
            }
        }
        Ok(())
    }
}
