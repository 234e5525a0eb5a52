//! Turns one section of a variant file into an army.

use std::collections::HashSet;

use super::ini::{Fault, Section, Setting, Span, is_gap};
use super::pieces;
use crate::rules::board::Color;
use crate::rules::fairy::{Army, ArmyError, Blueprint, PieceType, Role};

type Apply = fn(&mut Blueprint, Span<'_>) -> Result<(), Fault>;

/// The keys other than pieces, in the order in which they take effect.
const KEYS: [(&str, Apply); 15] = [
    ("startFen", |it, value| {
        it.start_fen = value.text.into();
        Ok(())
    }),
    ("castling", |it, value| flag(value).map(|on| it.castling = on)),
    ("doubleStep", |it, value| flag(value).map(|on| it.double_step = on)),
    ("pawnTypes", |it, value| assign(it, value, Role::Pawn)),
    ("castlingRookPiece", |it, value| assign(it, value, Role::CastlingRook)),
    ("castlingRookPieces", |it, value| assign(it, value, Role::CastlingRook)),
    ("castlingKingPiece", confirm_king),
    ("promotionPieceTypes", |it, value| {
        Color::ALL.into_iter().try_for_each(|color| promote(it, value, color))
    }),
    ("promotionPieceTypesWhite", |it, value| promote(it, value, Color::White)),
    ("promotionPieceTypesBlack", |it, value| promote(it, value, Color::Black)),
    ("pieceValueMg", |it, value| set_values(it, value, 0)),
    ("pieceValueEg", |it, value| set_values(it, value, 1)),
    // These tell a GUI how to draw the game, and are no part of its rules.
    ("pieceToCharTable", |_, _| Ok(())),
    ("variantTemplate", |_, _| Ok(())),
    ("pocketSize", |_, _| Ok(())),
];

/// The keys that are supported only where they say what holds in chess, with its spellings.
const FIXED: [(&str, &[&str]); 13] = [
    ("maxRank", &["8"]),
    ("maxFile", &["8", "h"]),
    ("promotionRank", &["8"]),
    ("promotionRegionWhite", &["*8"]),
    ("promotionRegionBlack", &["*1"]),
    ("mandatoryPawnPromotion", &["true"]),
    ("doubleStepRegionWhite", &["*2"]),
    ("doubleStepRegionBlack", &["*7"]),
    ("castlingKingsideFile", &["g", "7"]),
    ("castlingQueensideFile", &["c", "3"]),
    ("nMoveRule", &["50"]),
    ("nFoldRule", &["3"]),
    ("chess960", &["false"]),
];

/// Applies a section to what it inherits. Every fault is listed, in the order of the file.
pub(super) fn build(section: &Section<'_>, mut blueprint: Blueprint) -> Result<Army, Vec<Fault>> {
    let mut faults = section.faults.clone();
    let (mut seen, mut models) = (HashSet::new(), Vec::new());
    for &setting @ Setting { key, .. } in &section.settings {
        if !seen.insert(key.text.to_ascii_lowercase()) {
            faults.push(key.fault(format!("{} is set twice", key.quoted())));
        } else if let Some(model) = pieces::model(key) {
            models.push((setting, model));
        } else if !KEYS.iter().any(|(name, _)| key.is(name)) {
            faults.extend(refuse_unless_fixed(setting));
        }
    }
    let places = pieces::apply(&mut blueprint, models, &mut faults);
    // After a fault a piece may be missing, and each mention of it would be a false alarm.
    if faults.is_empty() {
        let given = KEYS.iter().filter_map(|(name, apply)| Some((value_of(section, name)?, apply)));
        faults.extend(given.filter_map(|(value, apply)| apply(&mut blueprint, value).err()));
    }
    if !faults.is_empty() {
        faults.sort_by_key(|fault| (fault.line, fault.column));
        return Err(faults);
    }
    Army::new(blueprint).map_err(|error| vec![locate(&error, section, &places)])
}

fn value_of<'a>(section: &Section<'a>, key: &str) -> Option<Span<'a>> {
    section.settings.iter().find(|setting| setting.key.is(key)).map(|setting| setting.value)
}

fn refuse_unless_fixed(Setting { key, value }: Setting<'_>) -> Option<Fault> {
    match FIXED.iter().find(|(name, _)| key.is(name)) {
        None => Some(key.fault(format!("the key {} is not supported", key.quoted()))),
        Some((_, spellings)) if spellings.iter().any(|spelling| value.is(spelling)) => None,
        Some((name, spellings)) => {
            let (given, only) = (value.quoted(), spellings[0]);
            Some(value.fault(format!("{name} {given} is not supported; it can only be {only}")))
        }
    }
}

/// Points at the setting that an error is about, or at the header if that is inherited.
fn locate(error: &ArmyError, section: &Section<'_>, pieces: &[(char, Span<'_>)]) -> Fault {
    let place = match *error {
        ArmyError::Start(_) | ArmyError::IdleCastlingRight(_) => value_of(section, "startFen"),
        ArmyError::TooManyKinds(letter)
        | ArmyError::PawnMovement(letter)
        | ArmyError::NotAPawn(letter) => {
            pieces.iter().find(|piece| piece.0 == letter).map(|piece| piece.1)
        }
        ArmyError::NoKing => value_of(section, "king"),
        _ => None,
    };
    let advice = match error {
        ArmyError::IdleCastlingRight(_) => "; set castling = false or castlingRookPieces",
        ArmyError::NotAPawn(_) => "; pawnTypes names the pawn",
        ArmyError::NoKing if section.parent.is_none() => "; [name:chess] inherits one",
        ArmyError::Start(_) if place.is_none() => "; it is inherited, and startFen sets another",
        _ => "",
    };
    place.unwrap_or(section.name).fault(format!("{error}{advice}"))
}

fn flag(value: Span<'_>) -> Result<bool, Fault> {
    let parsed = value.text.to_ascii_lowercase().parse();
    parsed.map_err(|_| value.fault(format!("{} is neither true nor false", value.quoted())))
}

fn piece_named<'a>(
    blueprint: &'a mut Blueprint,
    (letter, place): (char, Span<'_>),
) -> Result<&'a mut PieceType, Fault> {
    blueprint.piece_mut(letter).map_err(|error| place.fault(error))
}

/// The letters of a list, which is `-` when it is empty.
fn listed(value: Span<'_>) -> Result<impl Iterator<Item = (char, Span<'_>)>, Fault> {
    if value.text.is_empty() {
        return Err(value.fault("the value is missing; '-' stands for no piece"));
    }
    Ok(value.letters().filter(move |_| !value.is("-")))
}

/// Hands a role to the one piece that is listed.
fn assign(blueprint: &mut Blueprint, value: Span<'_>, role: Role) -> Result<(), Fault> {
    let mut letters = listed(value)?;
    let chosen = letters.next();
    if let Some((_, place)) = letters.next() {
        return Err(place.fault("more than one piece in this role is not supported"));
    }
    for piece in blueprint.pieces.iter_mut().filter(|piece| piece.role == role) {
        piece.role = Role::Plain;
    }
    let Some(chosen @ (letter, place)) = chosen else { return Ok(()) };
    let piece = piece_named(blueprint, chosen)?;
    if piece.role != Role::Plain {
        return Err(place.fault(format!("'{letter}' is the king, pawn or castling rook already")));
    }
    piece.role = role;
    Ok(())
}

fn confirm_king(blueprint: &mut Blueprint, value: Span<'_>) -> Result<(), Fault> {
    listed(value)?.try_for_each(|letter| match piece_named(blueprint, letter)?.role {
        Role::King => Ok(()),
        _ => Err(letter.1.fault("castling by a piece other than the king is not supported")),
    })
}

fn promote(blueprint: &mut Blueprint, value: Span<'_>, color: Color) -> Result<(), Fault> {
    blueprint.forbid_promotions(color);
    for letter in listed(value)? {
        let piece = piece_named(blueprint, letter)?;
        if matches!(piece.role, Role::Pawn | Role::King) {
            return Err(letter.1.fault(ArmyError::Promotion(piece.letter)));
        }
        piece.promoted_to[color.index()] = true;
    }
    Ok(())
}

/// Reads `n:800 r:1300`. These files count in units of which a knight has about 800.
fn set_values(blueprint: &mut Blueprint, value: Span<'_>, phase: usize) -> Result<(), Fault> {
    const LIMIT: i32 = Blueprint::VALUE_LIMIT * 5 / 2;
    let mut rest = Some(value);
    while let Some(entry) = rest.filter(|entry| !entry.text.is_empty()) {
        let malformed = || entry.fault(format!("{} is not like 'n:800 r:1300'", entry.quoted()));
        let (letter, tail) = entry.split(|symbol| symbol == ':');
        let ([letter], Some(tail)) = (&letter.letters().collect::<Vec<_>>()[..], tail) else {
            return Err(malformed());
        };
        let piece = piece_named(blueprint, *letter)?;
        if piece.role == Role::King {
            return Err(letter.1.fault("the king is never traded, and takes no value"));
        }
        let number;
        (number, rest) = tail.split(is_gap);
        let units = number.text.parse().ok().filter(|units| (0..=LIMIT).contains(units));
        let units: i32 = units.ok_or_else(|| {
            number.fault(format!("{} is not a whole number from 0 to {LIMIT}", number.quoted()))
        })?;
        piece.values[phase] = Some(units * 2 / 5);
    }
    Ok(())
}
