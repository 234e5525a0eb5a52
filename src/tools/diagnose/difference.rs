//! Where another engine goes wrong, in words.

use std::fmt;

use super::test_position::TestPosition;
use crate::rules::board::MoveKind;
use crate::rules::notation::{self, MoveError};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

/// Where an engine goes wrong. It prints as a report with a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Difference {
    /// The name of the rules.
    pub variant: String,
    /// The FEN that the engine was given.
    pub start: String,
    /// The moves from `start` to `fen`.
    pub path: Vec<String>,
    /// The position in which it goes wrong.
    pub fen: String,
    #[cfg_attr(feature = "cli", serde(skip))]
    board: String,
    /// The legal moves that it leaves out.
    pub missing: Vec<ExplainedMove>,
    /// The moves that it has too many.
    pub extra: Vec<ExplainedMove>,
    /// What is known in place of those two, if the engine prints only totals.
    #[cfg_attr(feature = "cli", serde(skip_serializing_if = "Option::is_none"))]
    pub move_count: Option<MoveCount>,
    /// What is to blame.
    #[cfg_attr(feature = "cli", serde(flatten))]
    pub fault: Cause,
}

/// The part of an engine that is to blame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "cli",
    derive(serde::Serialize),
    serde(tag = "fault", rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Cause {
    /// It has the wrong moves even from the bare FEN.
    Generating,
    /// It is right from the FEN after a move, and wrong if it makes that move itself.
    Making {
        /// That move.
        culprit: String,
    },
    /// It counts one subtree in two ways.
    Unmaking {
        /// The subtree's depth.
        depth: u32,
        /// Its count within the divide one move earlier.
        within: u128,
        /// Its count by itself, which is right.
        alone: u128,
    },
    /// It prints only totals, and one is wrong although that after each move is right.
    Summing {
        /// The depth of that total.
        depth: u32,
        /// What it counts.
        total: u128,
        /// What the moves add up to.
        sum: u128,
    },
}

/// A move, and why it is or is not legal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ExplainedMove {
    /// In coordinates.
    #[cfg_attr(feature = "cli", serde(rename = "move"))]
    pub mv: String,
    /// In words.
    pub reason: String,
}

/// A wrong number of moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MoveCount {
    /// How many the engine counts.
    pub counted: u128,
    /// The legal moves, in coordinates and sorted.
    pub legal: Vec<String>,
}

/// What is wrong with an engine's moves in one position.
#[derive(Default)]
pub(super) struct WrongMoves {
    pub missing: Vec<String>,
    pub extra: Vec<String>,
    /// Their number, if it does not list them.
    pub counted: Option<u128>,
}

impl Difference {
    pub(super) fn new(test: &TestPosition, wrong: WrongMoves, fault: Cause) -> Self {
        let (position, WrongMoves { missing, extra, counted }) = (test.position(), wrong);
        let mut legal: Vec<_> = position
            .legal_moves()
            .into_iter()
            .map(|mv| notation::coordinates(position, mv))
            .collect();
        legal.sort_unstable();
        let explain = |moves: Vec<String>, why: fn(&AnyPosition, &str) -> String| {
            moves.into_iter().map(|mv| ExplainedMove { reason: why(position, &mv), mv }).collect()
        };
        Self {
            variant: Variant::of(position).name().into(),
            start: test.start_fen().into(),
            path: test.moves().to_vec(),
            fen: test.fen().into(),
            board: position.to_string(),
            missing: explain(missing, explain_missing),
            extra: explain(extra, explain_extra),
            move_count: counted.map(|counted| MoveCount { counted, legal }),
            fault,
        }
    }
}

fn explain_missing(position: &AnyPosition, text: &str) -> String {
    let Ok(mv) = notation::parse_coordinates(position, text) else { return "it is legal".into() };
    let sort = match mv.kind() {
        MoveKind::Castle => "castling move",
        MoveKind::EnPassant => "capture en passant",
        MoveKind::Promotion(_) => "promotion",
        _ if position.in_check() => "way out of check",
        _ if position.board().victim(mv).is_some() => "capture",
        _ => "move",
    };
    format!("{} is a legal {sort}", notation::san(position, mv))
}

fn explain_extra(position: &AnyPosition, text: &str) -> String {
    match notation::parse_coordinates(position, text).map(|mv| notation::coordinates(position, mv))
    {
        Ok(usual) if usual == text => "it is listed more than once".into(),
        Ok(usual) => format!("outside Chess960, castling is written {usual}"),
        Err(MoveError::Illegal(_, reason)) => reason,
        Err(_) => "it names no move on this board".into(),
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            writeln!(f, "Start: {}\nPath:  {}", self.start, self.path.join(" "))?;
        }
        writeln!(f, "FEN:   {}\n\n{}\n", self.fen, self.board)?;
        for (title, moves) in [("Missing", &self.missing), ("Extra", &self.extra)] {
            if !moves.is_empty() {
                writeln!(f, "{title}:")?;
                moves.iter().try_for_each(|it| writeln!(f, "  {}: {}", it.mv, it.reason))?;
                writeln!(f)?;
            }
        }
        if let Some(MoveCount { counted, legal }) = &self.move_count {
            writeln!(f, "It counts {counted} moves, and lists none. There are {}:", legal.len())?;
            legal.chunks(12).try_for_each(|moves| writeln!(f, "  {}", moves.join(" ")))?;
            writeln!(f)?;
        }
        write!(f, "{}", self.fault)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generating => {
                write!(f, "It is wrong from the bare FEN, so the fault lies in generating moves.")
            }
            Self::Making { culprit } => write!(
                f,
                "It is right from the bare FEN, so the fault lies in making moves.\n\
                 The move that it makes wrongly is {culprit}."
            ),
            Self::Unmaking { depth, within, alone } => write!(
                f,
                "Asked for depth {depth} here it counts {alone}, which is right, but in the divide \
                 one move earlier it counts {within}.\n\
                 So something outlasts a move: the fault lies in unmaking moves, or in a hash table."
            ),
            Self::Summing { depth, total, sum } => write!(
                f,
                "Asked for depth {depth} here it counts {total}, but its totals after each move add up \
                 to {sum}, which is right.\n\
                 So it has one move in place of another, or the fault lies in unmaking moves."
            ),
        }
    }
}
