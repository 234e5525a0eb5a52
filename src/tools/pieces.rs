//! The pieces of a variant as people know them: by name, and by where they go.

#[cfg(feature = "serve")]
use crate::rules::board::{Bitboard, Color, Square};
use crate::rules::fairy::{Blueprint, PieceType, Role};
use crate::rules::variant::Variant;

/// A variant's pieces and rules as data.
pub(crate) fn blueprint(variant: &Variant) -> Blueprint {
    match variant {
        Variant::Chess | Variant::Chess960 => Blueprint::chess(variant.name()),
        Variant::Fairy(army) => army.blueprint(army.name()),
    }
}

/// The piece that has this letter, in either case.
pub(crate) fn with_letter(blueprint: &Blueprint, letter: char) -> Option<&PieceType> {
    blueprint.pieces.iter().find(|piece| piece.letter.eq_ignore_ascii_case(&letter))
}

/// `knight`, `chancellor`, or `X piece` for one that was given no name.
pub(crate) fn name(piece: &PieceType) -> String {
    match piece.role {
        Role::Pawn => "pawn".into(),
        Role::King | Role::CastlingKing => "king".into(),
        _ if piece.key.is_empty() || piece.key.starts_with("custompiece") => {
            format!("{} piece", piece.letter.to_ascii_uppercase())
        }
        _ => piece.key.clone(),
    }
}

/// The name with `a` or `an`.
pub(crate) fn indefinite(name: &str) -> String {
    // A capital is read as the name of that letter.
    let has_vowel = name.starts_with(|first| "aeiouAEFHILMNORSX".contains(first));
    format!("{} {name}", if has_vowel { "an" } else { "a" })
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => items.concat(),
    }
}

/// Where White's piece moves, and where it captures.
#[cfg(feature = "serve")]
pub(crate) fn reach(piece: &PieceType, from: Square, occupied: Bitboard) -> [Bitboard; 2] {
    let movement = &piece.movement;
    [movement.moves(Color::White, from, occupied), movement.attacks(Color::White, from, occupied)]
}
