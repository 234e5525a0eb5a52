//! Turns one section of a variant file into a variant.

use std::collections::HashSet;

use super::ini::{LineError, Section, Setting, Span};
use super::keys::{FIXED, KEYS};
use super::pieces;
use crate::rules::fairy::{Army, ArmyError, Blueprint, PieceType, Role};

/// Applies a section to what it inherits. Every fault is listed, in the order of the file.
pub(super) fn build(
    section: &Section<'_>,
    mut blueprint: Blueprint,
) -> Result<Army, Vec<LineError>> {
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
    if faults.is_empty() {
        faults.extend(exempt_pseudo_royal(&mut blueprint, section).err());
    }
    if !faults.is_empty() {
        faults.sort_by_key(|fault| (fault.line, fault.column));
        return Err(faults);
    }
    Army::new(blueprint).map_err(|error| vec![locate(&error, section, &places)])
}

/// In these files an attack on a pseudo-royal piece is no check to the keys that limit or count checks.
fn exempt_pseudo_royal(blueprint: &mut Blueprint, section: &Section<'_>) -> Result<(), LineError> {
    let is_pseudo_royal = |piece: &PieceType| piece.may_go_extinct && piece.role != Role::King;
    let rules = &mut blueprint.rules;
    if !rules.extinction.pseudo_royal || !blueprint.pieces.iter().any(is_pseudo_royal) {
        return Ok(());
    }
    (rules.checking, rules.drops.checking) = (true, true);
    let place = value_of(section, "checkCounting").unwrap_or(section.name);
    match rules.check_counting {
        true => Err(place.fault("counting checks on a pseudo-royal piece is not supported")),
        false => Ok(()),
    }
}

fn value_of<'a>(section: &Section<'a>, key: &str) -> Option<Span<'a>> {
    section.settings.iter().find(|setting| setting.key.is(key)).map(|setting| setting.value)
}

fn refuse_unless_fixed(Setting { key, value }: Setting<'_>) -> Option<LineError> {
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
fn locate(error: &ArmyError, section: &Section<'_>, pieces: &[(char, Span<'_>)]) -> LineError {
    let place = match *error {
        ArmyError::Start(_) | ArmyError::IdleCastlingRight(_) => value_of(section, "startFen"),
        ArmyError::TooManyKinds(letter)
        | ArmyError::PawnMovement(letter)
        | ArmyError::NotAPawn(letter) => {
            pieces.iter().find(|piece| piece.0 == letter).map(|piece| piece.1)
        }
        ArmyError::NoKing => value_of(section, "king"),
        ArmyError::PseudoRoyal => value_of(section, "extinctionPseudoRoyal"),
        _ => None,
    };
    let advice = match error {
        ArmyError::IdleCastlingRight(_) => {
            "; set castling = false, castlingKingPiece or castlingRookPieces"
        }
        ArmyError::NotAPawn(_) => "; pawnTypes names the pawn",
        ArmyError::NoKing if section.parent.is_none() => "; [name:chess] inherits a king",
        ArmyError::Start(_) if place.is_none() => "; it is inherited, and startFen sets another",
        _ => "",
    };
    place.unwrap_or(section.name).fault(format!("{error}{advice}"))
}
