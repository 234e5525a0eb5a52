//! Drops, which both notations write as `N@f3`.

use super::illegal::{game_over, name_of, objection};
use crate::rules::board::{Bitboard, Color, Kind, Move, MoveKind, Square};
use crate::rules::position::Position;

pub(super) fn write(position: &impl Position, kind: Kind, to: Square) -> String {
    format!("{}@{to}", position.letter(kind.of(Color::White)))
}

/// The drop if it is legal, and otherwise why it is not.
pub(super) fn find(position: &impl Position, kind: Kind, to: Square) -> Result<Move, String> {
    let (us, drop) = (position.side_to_move(), Move::new(to, to, MoveKind::Drop(kind)));
    if position.is_legal(drop) {
        return Ok(drop);
    }
    let (name, pocket) = (name_of(position, kind), position.pocket(us));
    Err(game_over(position).unwrap_or_else(|| match pocket {
        None => "this variant has no drops".into(),
        Some(pocket) if pocket.count(kind) == 0 => format!("{us} has no {name} in hand"),
        _ if position.board().piece_at(to).is_some() => format!("{to} is not empty"),
        _ if kind == Kind::PAWN && Bitboard::END_RANKS.contains(to) => {
            format!("a pawn cannot be dropped on rank {}", to.rank_digit())
        }
        _ => objection(position, drop).unwrap_or(format!("{us} cannot drop on {to}")),
    }))
}
