//! How a game stands, and how it ended.

use std::fmt;

use crate::rules::board::Color;
use crate::rules::position::{EndRule, Position};

/// What the rules say of the position on the board. Mate outranks every draw.
///
/// A variant may give any ending another result, so ask [`Game::outcome`](crate::Game::outcome) who
/// has won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The game goes on.
    Active,
    /// The game goes on, and the side to move is in check.
    Check,
    /// The side to move has lost.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// The position stands for the third time; either side may claim a draw.
    ThreefoldRepetition,
    /// Fifty moves each without a capture or pawn move; either side may claim a draw.
    FiftyMoves,
    /// Neither side can mate. The game is drawn.
    InsufficientMaterial,
    /// The position stands for the fifth time. The game is drawn.
    FivefoldRepetition,
    /// Seventy-five moves each without a capture or pawn move. The game is drawn.
    SeventyFiveMoves,
    /// A side has given the checks that a variant asks for.
    CheckCount,
    /// A side has reached its goal, as in King of the Hill or Racing Kings.
    Goal,
    /// A side has run out of the pieces that matter, as in Horde or Antichess.
    Extinction,
    /// A king has been blown up, as in Atomic.
    Explosion,
}

impl Status {
    pub(super) fn of(rule: EndRule) -> Self {
        match rule {
            EndRule::Checkmate => Self::Checkmate,
            EndRule::Stalemate => Self::Stalemate,
            EndRule::CheckCount => Self::CheckCount,
            EndRule::Goal => Self::Goal,
            EndRule::Extinction => Self::Extinction,
            EndRule::Explosion => Self::Explosion,
        }
    }

    /// Whether a player may end the game now as a draw.
    pub fn is_claimable_draw(self) -> bool {
        matches!(self, Self::ThreefoldRepetition | Self::FiftyMoves)
    }

    /// Whether the game is over without anyone's claim.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Active | Self::Check) && !self.is_claimable_draw()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Active => "active",
            Self::Check => "check",
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::ThreefoldRepetition => "threefold repetition",
            Self::FiftyMoves => "the fifty-move rule",
            Self::InsufficientMaterial => "insufficient material",
            Self::FivefoldRepetition => "fivefold repetition",
            Self::SeventyFiveMoves => "the seventy-five-move rule",
            Self::CheckCount => "the count of checks",
            Self::Goal => "reaching the goal",
            Self::Extinction => "extinction",
            Self::Explosion => "exploding the king",
        })
    }
}

/// Why a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// By the position on the board.
    Rule(Status),
    /// The loser gave up.
    Resignation,
    /// Both sides agreed to a draw.
    Agreement,
    /// This side ran out of time. It is a draw if the other side cannot mate.
    FlagFall(Color),
    /// The loser failed to play, for this reason.
    Forfeit(String),
    /// A referee decided.
    Adjudication,
}

/// The result of a game. It prints as a sentence.
///
/// ```
/// use tabiya::{Color, Ending, Outcome};
///
/// let outcome = Outcome::win(Color::Black, Ending::Resignation);
/// assert_eq!((outcome.result(), outcome.winner), ("0-1", Some(Color::Black)));
/// assert_eq!(outcome.to_string(), "Black wins by resignation");
/// assert_eq!(Outcome::draw(Ending::Agreement).to_string(), "Draw by agreement");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// Why the game ended.
    pub ending: Ending,
}

impl Outcome {
    /// A win.
    pub fn win(winner: Color, ending: Ending) -> Self {
        Self { winner: Some(winner), ending }
    }

    /// A draw.
    pub fn draw(ending: Ending) -> Self {
        Self { winner: None, ending }
    }

    /// That of a position with no legal move.
    pub(crate) fn without_moves(position: &impl Position) -> Self {
        let end = position.end_without_moves();
        let winner = end.value.winner(position.side_to_move());
        Self { winner, ending: Ending::Rule(Status::of(end.rule)) }
    }

    /// `1-0`, `0-1` or `1/2-1/2`.
    pub fn result(&self) -> &'static str {
        self.winner.map_or("1/2-1/2", |winner| winner.choose("1-0", "0-1"))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins")?,
            None => f.write_str("Draw")?,
        }
        match &self.ending {
            Ending::Rule(Status::Goal) if self.winner.is_none() => {
                f.write_str(": both sides reached the goal")
            }
            Ending::Rule(status) => write!(f, " by {status}"),
            Ending::Resignation => f.write_str(" by resignation"),
            Ending::Agreement => f.write_str(" by agreement"),
            Ending::FlagFall(_) if self.winner.is_some() => f.write_str(" on time"),
            Ending::FlagFall(late) => {
                write!(f, ": {late} ran out of time, but {} cannot mate", !*late)
            }
            Ending::Forfeit(reason) => write!(f, " by forfeit: {reason}"),
            Ending::Adjudication => f.write_str(" by adjudication"),
        }
    }
}
