//! Where another engine goes wrong, in words.

use std::fmt;

use serde::Serialize;

use super::line::Line;
use crate::rules::board::MoveKind;
use crate::rules::notation::{self, MoveError};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

#[derive(Serialize)]
pub(super) struct Difference {
    variant: String,
    start: String,
    /// The moves from `start` to `fen`.
    path: Vec<String>,
    fen: String,
    #[serde(skip)]
    board: String,
    missing: Vec<Explained>,
    extra: Vec<Explained>,
    #[serde(flatten)]
    fault: Fault,
}

/// The part of the engine that is to blame.
#[derive(Serialize)]
#[serde(tag = "fault", rename_all = "lowercase")]
pub(super) enum Fault {
    /// It lists the wrong moves even from the bare FEN.
    Generating,
    /// It is right from the FEN after `culprit`, and wrong if it makes that move itself.
    Making { culprit: String },
    /// It counts one subtree in two ways: `within` the divide above, and rightly by itself.
    Unmaking { depth: u32, within: u128, alone: u128 },
}

#[derive(Serialize)]
struct Explained {
    #[serde(rename = "move")]
    mv: String,
    reason: String,
}

impl Difference {
    /// At the end of `line`, the engine left out the moves `missing` and had `extra` too many.
    pub fn new(line: &Line, missing: Vec<String>, extra: Vec<String>, fault: Fault) -> Self {
        let position = line.position();
        let explain = |moves: Vec<String>, why: fn(&AnyPosition, &str) -> String| {
            moves.into_iter().map(|mv| Explained { reason: why(position, &mv), mv }).collect()
        };
        Self {
            variant: Variant::of(position).name().into(),
            start: line.start_fen().into(),
            path: line.moves().to_vec(),
            fen: line.end_fen().into(),
            board: position.to_string(),
            missing: explain(missing, why_wanted),
            extra: explain(extra, why_unwanted),
            fault,
        }
    }
}

fn why_wanted(position: &AnyPosition, text: &str) -> String {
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

fn why_unwanted(position: &AnyPosition, text: &str) -> String {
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
        write!(f, "{}", self.fault)
    }
}

impl fmt::Display for Fault {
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
        }
    }
}
