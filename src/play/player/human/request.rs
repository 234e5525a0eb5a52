//! What a person can type.

use crate::rules::board::Square;
use crate::rules::game::Game;
use crate::rules::notation::{coordinates, san};
use crate::rules::position::Position;
use crate::support::text::excerpt;

/// Each command as it is typed, and what it does.
const COMMANDS: [(&str, &str); 11] = [
    ("undo", "take back your last move"),
    ("redo", "play it again"),
    ("moves [e2]", "list the legal moves, or those of one piece"),
    ("hint", "ask the engine for a move"),
    ("flip", "turn the board round"),
    ("fen", "print the position as FEN"),
    ("save FILE", "write the game as PGN"),
    ("draw", "offer a draw"),
    ("resign", "give up"),
    ("quit", "stop, and print the game as PGN"),
    ("help", "print this list"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request<'a> {
    Nothing,
    Move(&'a str),
    Undo,
    Redo,
    Moves(Option<Square>),
    Hint,
    Flip,
    Fen,
    Save(&'a str),
    Draw,
    Resign,
    Quit,
    Help,
}

impl<'a> Request<'a> {
    /// Whatever is not a command is taken for a move. The error says how to use a command.
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            ("", _) => Self::Nothing,
            ("undo", "") => Self::Undo,
            ("redo", "") => Self::Redo,
            ("moves", "") => Self::Moves(None),
            ("moves", square) => {
                Self::Moves(Some(square.parse().map_err(|_| {
                    format!("'{}' is not a square; write moves e2.", excerpt(square))
                })?))
            }
            ("hint", "") => Self::Hint,
            ("flip", "") => Self::Flip,
            ("fen", "") => Self::Fen,
            ("save", "") => return Err("Name a file, as in: save game.pgn".into()),
            ("save", path) => Self::Save(path.trim_matches(['"', '\''])),
            ("draw", "") => Self::Draw,
            ("resign", "") => Self::Resign,
            ("quit" | "exit", "") => Self::Quit,
            ("help" | "?", _) => Self::Help,
            _ => Self::Move(without_number(line)),
        })
    }
}

/// `e4` from `1. e4`.
fn without_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches(['.', ' ']) } else { text }
}

pub(super) fn help(game: &Game) -> String {
    let has_pockets = game.position().pocket(game.side_to_move()).is_some();
    let drop = if has_pockets { "N@f3, " } else { "" };
    let lines = COMMANDS.map(|(usage, effect)| format!("\n  {usage:<12}{effect}"));
    format!(
        "Type a move, such as e4, Nf3, O-O, {drop}e8=Q or g1f3, or a command. Tab completes both.{}",
        lines.concat()
    )
}

/// What Tab may complete to: moves in SAN, commands, and moves in coordinates.
pub(super) fn completions(game: &Game) -> [Vec<String>; 2] {
    let (position, moves) = (game.position(), game.legal_moves());
    let commands =
        COMMANDS.iter().filter_map(|(usage, _)| usage.split(' ').next()).map(String::from);
    [
        moves.iter().map(|&mv| san(position, mv)).chain(commands).collect(),
        moves.iter().map(|&mv| coordinates(position, mv)).collect(),
    ]
}
