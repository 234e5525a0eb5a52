//! One kind of piece: how it moves, and its part in the rules.

use super::error::ArmyError;
use super::movement::Movement;
use crate::rules::board::Kind;

/// The pieces of chess in the order of their kinds: name, letter, Betza notation and role.
const ORTHODOX: [(&str, char, &str, Role); 6] = [
    ("pawn", 'p', "fmWfceFifmnD", Role::Pawn),
    ("knight", 'n', "N", Role::Plain),
    ("bishop", 'b', "B", Role::Plain),
    ("rook", 'r', "R", Role::CastlingRook),
    ("queen", 'q', "Q", Role::Plain),
    ("king", 'k', "K", Role::King),
];

/// What the rules make of a piece, besides how it moves. Only `Plain` can be shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Pawn,
    /// It castles with the king.
    CastlingRook,
    /// It castles as a king does, but can be captured like any other piece.
    CastlingKing,
    King,
}

/// One kind of piece.
#[derive(Clone, Debug)]
pub(crate) struct PieceType {
    /// Its key in a variant file, by which a variant that inherits it can change it.
    pub key: String,
    /// In lower case.
    pub letter: char,
    pub movement: Movement,
    pub role: Role,
    /// For each side, whether a pawn may become this piece.
    pub promoted_to: [bool; 2],
    /// Its worth in the middlegame and in the endgame, where that is not to be derived.
    pub values: [Option<i32>; 2],
    /// For each side, whether this piece wins by reaching the goal.
    pub seeks_goal: [bool; 2],
    /// Whether the extinction rule is about this kind.
    pub may_go_extinct: bool,
}

impl PieceType {
    pub fn new(key: &str, letter: char, movement: Movement, role: Role) -> Self {
        Self {
            key: key.into(),
            letter,
            movement,
            role,
            promoted_to: [false; 2],
            values: [None; 2],
            seeks_goal: [false; 2],
            may_go_extinct: false,
        }
    }

    /// The piece of chess that has this key.
    pub fn orthodox(key: &str) -> Option<Self> {
        let &(key, letter, betza, role) = ORTHODOX.iter().find(|piece| piece.0 == key)?;
        Some(Self::new(key, letter, Movement::betza(betza).ok()?, role))
    }

    /// The pieces of chess, in the order of their kinds.
    pub(super) fn all_orthodox() -> impl Iterator<Item = Self> {
        ORTHODOX.iter().filter_map(|piece| Self::orthodox(piece.0))
    }

    pub(super) fn check(&self) -> Result<(), ArmyError> {
        let Movement { legs, customs } = &self.movement;
        if self.role == Role::Pawn {
            if !customs.is_empty() || !legs.iter().all(|leg| leg.suits_a_pawn()) {
                return Err(ArmyError::PawnMovement(self.letter));
            }
        } else if legs.iter().any(|leg| leg.initial || leg.en_passant) {
            return Err(ArmyError::NotAPawn(self.letter));
        }
        if matches!(self.role, Role::Pawn | Role::King) && self.promoted_to.contains(&true) {
            return Err(ArmyError::Promotion(self.letter));
        }
        Ok(())
    }

    /// The kind that the rules reserve for this piece's role.
    pub(super) fn reserved_kind(&self) -> Option<Kind> {
        match self.role {
            Role::Plain => None,
            Role::Pawn => Some(Kind::PAWN),
            Role::CastlingRook => Some(Kind::ROOK),
            Role::CastlingKing | Role::King => Some(Kind::KING),
        }
    }
}
