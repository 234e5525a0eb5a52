//! The settings of a variant file that add and remove pieces.

use super::ini::{LineError, Setting, Span};
use crate::rules::fairy::{ArmyError, Blueprint, Movement, PieceType, Role};

/// The pieces that have a key of their own, besides those of chess, in Betza notation.
const PREDEFINED: [(&str, &str); 30] = [
    ("aiwok", "RNF"),
    ("alfil", "A"),
    ("amazon", "QN"),
    ("archbishop", "BN"),
    ("banner", "RcpRnN"),
    ("bers", "RF"),
    ("biskni", "mBcN"),
    ("breakthrough", "fmWfF"),
    ("cannon", "mRcpR"),
    ("centaur", "KN"),
    ("chancellor", "RN"),
    ("clobber", "cW"),
    ("commoner", "K"),
    ("dragonhorse", "BW"),
    ("elephant", "nA"),
    ("fers", "F"),
    ("fersalfil", "FA"),
    ("gold", "WfF"),
    ("horse", "nN"),
    ("immobile", ""),
    ("janggielephant", "nZ"),
    ("knibis", "mNcB"),
    ("kniroo", "mNcR"),
    ("lance", "fR"),
    ("rookni", "mRcN"),
    ("shogiknight", "fN"),
    ("shogipawn", "fW"),
    ("silver", "FfW"),
    ("soldier", "fsW"),
    ("wazir", "W"),
];

/// The piece that a key stands for, before it has its letter.
pub(super) fn model(key: Span<'_>) -> Option<PieceType> {
    let key = key.text.to_ascii_lowercase();
    let predefined = PREDEFINED.iter().find(|piece| piece.0 == key).map(|piece| piece.1);
    match predefined.or(is_custom(&key).then_some("")) {
        Some(betza) => Some(PieceType::new(&key, '?', Movement::betza(betza).ok()?, Role::Plain)),
        None => PieceType::orthodox(&key),
    }
}

fn is_custom(key: &str) -> bool {
    key.strip_prefix("custompiece").is_some_and(|number| number.parse::<u8>().is_ok())
}

/// Applies all of a section's piece settings at once, so that two pieces can swap letters.
/// Returns the place that defines each new letter.
pub(super) fn apply<'a>(
    blueprint: &mut Blueprint,
    settings: Vec<(Setting<'a>, PieceType)>,
    faults: &mut Vec<LineError>,
) -> Vec<(char, Span<'a>)> {
    let (mut added, mut places) = (Vec::<PieceType>::new(), Vec::new());
    for (Setting { value, .. }, model) in settings {
        let inherited = blueprint.pieces.iter().position(|piece| piece.key == model.key);
        let inherited = inherited.map(|index| blueprint.pieces.remove(index));
        if value.is("-") {
            continue;
        }
        match define(model, inherited, value) {
            Ok(piece) if added.iter().any(|other| other.letter == piece.letter) => {
                faults.push(value.fault(format!("two pieces have the letter '{}'", piece.letter)));
            }
            Ok(piece) => {
                places.push((piece.letter, value));
                added.push(piece);
            }
            Err(fault) => faults.push(fault),
        }
    }
    for mut piece in added {
        blueprint.pieces.retain(|other| other.letter != piece.letter);
        let is_taken = blueprint.pieces.iter().any(|other| other.role == piece.role);
        if is_taken && piece.role == Role::CastlingRook {
            piece.role = Role::Plain;
        }
        if piece.role == Role::King {
            // Only one piece castles as the king, and a real one comes first.
            let stand_ins = blueprint.pieces.iter_mut().filter(|it| it.role == Role::CastlingKing);
            stand_ins.for_each(|stand_in| stand_in.role = Role::Plain);
        }
        blueprint.pieces.push(piece);
    }
    places
}

/// Reads `letter` or `letter:Betza`. An inherited piece keeps its part in the rules.
fn define(
    model: PieceType,
    inherited: Option<PieceType>,
    value: Span<'_>,
) -> Result<PieceType, LineError> {
    let (letter, betza) = value.split(|symbol| symbol == ':');
    let is_custom = is_custom(&model.key);
    let mut piece = inherited.unwrap_or(model);
    piece.letter = match letter.text.chars().collect::<Vec<_>>()[..] {
        [letter] if letter.is_ascii_alphabetic() => letter.to_ascii_lowercase(),
        [other] => return Err(letter.fault(ArmyError::Letter(other))),
        _ => return Err(letter.fault(format!("{} is neither one letter nor '-'", letter.quoted()))),
    };
    match betza {
        Some(betza) if is_custom || piece.role == Role::King => {
            let movement = Movement::betza(betza.text);
            piece.movement = movement.map_err(|error| betza.skip(error.offset()).fault(error))?;
            piece.values = [None; 2];
        }
        Some(betza) => return Err(betza.fault("only customPieceN and king take Betza notation")),
        None if is_custom => {
            return Err(value.fault("a custom piece needs a letter and a movement, as in 'z:NN'"));
        }
        None => {}
    }
    Ok(piece)
}
