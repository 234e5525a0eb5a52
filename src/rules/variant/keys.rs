//! The keys of a variant file other than pieces, as Fairy-Stockfish names them.

use super::ini::{LineError, Span, is_gap};
use super::values::{
    both, count, fifty_or_none, flag, game_value, game_value_or_none, listed, region,
};
use crate::rules::board::Color::{self, Black, White};
use crate::rules::fairy::{ArmyError, Blueprint, PieceType, Role};

type Apply = fn(&mut Blueprint, Span<'_>) -> Result<(), LineError>;

/// Reads a value into a field of the rules.
macro_rules! set {
    ($read:expr => $($field:tt)+) => {
        |blueprint, value| $read(value).map(|read| blueprint.rules.$($field)+ = read)
    };
}

/// In the order in which they take effect: a key for one side overrides the key for both.
pub(super) const KEYS: &[(&str, Apply)] = &[
    ("startFen", |it, value| {
        it.start_fen = value.text.into();
        Ok(())
    }),
    ("pawnTypes", |it, value| assign(it, value, Role::Pawn)),
    ("pieceValueMg", |it, value| set_values(it, value, 0)),
    ("pieceValueEg", |it, value| set_values(it, value, 1)),
    // Castling.
    ("castling", set!(flag => castling)),
    ("castlingRookPiece", |it, value| assign(it, value, Role::CastlingRook)),
    ("castlingRookPieces", |it, value| assign(it, value, Role::CastlingRook)),
    ("castlingKingPiece", assign_castling_king),
    // Pawns.
    ("doubleStep", set!(flag => double_step)),
    ("doubleStepRegionWhite", set!(region => double_step_regions[0])),
    ("doubleStepRegionBlack", set!(region => double_step_regions[1])),
    ("enPassantRegion", set!(both(region) => en_passant_regions)),
    ("enPassantRegionWhite", set!(region => en_passant_regions[0])),
    ("enPassantRegionBlack", set!(region => en_passant_regions[1])),
    ("promotionPieceTypes", |it, value| promote(it, value, White).and(promote(it, value, Black))),
    ("promotionPieceTypesWhite", |it, value| promote(it, value, White)),
    ("promotionPieceTypesBlack", |it, value| promote(it, value, Black)),
    // Which moves are legal, and what they do.
    ("mustCapture", set!(flag => must_capture)),
    ("checking", set!(flag => checking)),
    ("blastOnCapture", set!(flag => explosions)),
    // Pieces in hand.
    ("pieceDrops", set!(flag => drops.allowed)),
    ("capturesToHand", set!(flag => drops.captures_to_hand)),
    ("dropLoop", set!(flag => drops.keep_promotion)),
    ("firstRankPawnDrops", set!(flag => drops.first_rank_pawns)),
    ("dropChecks", set!(flag => drops.checking)),
    ("whiteDropRegion", set!(region => drops.regions[0])),
    ("blackDropRegion", set!(region => drops.regions[1])),
    ("dropRegionWhite", set!(region => drops.regions[0])),
    ("dropRegionBlack", set!(region => drops.regions[1])),
    // How the game ends.
    ("checkmateValue", set!(game_value => checkmate)),
    ("stalemateValue", set!(game_value => stalemate)),
    ("stalematePieceCount", set!(flag => stalemate_piece_count)),
    ("nMoveRule", set!(fifty_or_none => fifty_move_rule)),
    ("checkCounting", set!(flag => check_counting)),
    ("flagPiece", |it, value| seek_goal(it, value, White).and(seek_goal(it, value, Black))),
    ("flagPieceWhite", |it, value| seek_goal(it, value, White)),
    ("flagPieceBlack", |it, value| seek_goal(it, value, Black)),
    ("flagRegion", set!(both(region) => goal.regions)),
    ("whiteFlag", set!(region => goal.regions[0])),
    ("blackFlag", set!(region => goal.regions[1])),
    ("flagRegionWhite", set!(region => goal.regions[0])),
    ("flagRegionBlack", set!(region => goal.regions[1])),
    ("flagPieceCount", set!(count => goal.count)),
    ("flagMove", set!(flag => goal.reply)),
    ("extinctionValue", set!(game_value_or_none => extinction.value)),
    ("extinctionPieceTypes", set_extinction_pieces),
    ("extinctionPieceCount", set!(count => extinction.count)),
    ("extinctionOpponentPieceCount", set!(count => extinction.opponent_count)),
    ("extinctionPseudoRoyal", set!(flag => extinction.pseudo_royal)),
    // These tell a GUI how to draw the game, and are no part of its rules.
    ("pieceToCharTable", |_, _| Ok(())),
    ("variantTemplate", |_, _| Ok(())),
    ("pocketSize", |_, _| Ok(())),
];

/// The keys that are supported only where they say what holds in chess, with its spellings.
pub(super) const FIXED: &[(&str, &[&str])] = &[
    ("maxRank", &["8"]),
    ("maxFile", &["8", "h"]),
    ("promotionRank", &["8"]),
    ("promotionRegionWhite", &["*8"]),
    ("promotionRegionBlack", &["*1"]),
    ("mandatoryPawnPromotion", &["true"]),
    ("castlingKingsideFile", &["g", "7"]),
    ("castlingQueensideFile", &["c", "3"]),
    ("nFoldRule", &["3"]),
    ("promotionZonePawnDrops", &["false"]),
    ("castlingDroppedPiece", &["false"]),
    ("flagPieceSafe", &["false"]),
    ("extinctionClaim", &["false"]),
    ("chess960", &["false"]),
];

fn piece_named<'a>(
    blueprint: &'a mut Blueprint,
    (letter, place): (char, Span<'_>),
) -> Result<&'a mut PieceType, LineError> {
    blueprint.piece_mut(letter).map_err(|error| place.fault(error))
}

/// Hands a role to the one piece that is listed.
fn assign(blueprint: &mut Blueprint, value: Span<'_>, role: Role) -> Result<(), LineError> {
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

fn assign_castling_king(blueprint: &mut Blueprint, value: Span<'_>) -> Result<(), LineError> {
    if !blueprint.pieces.iter().any(|piece| piece.role == Role::King) {
        return assign(blueprint, value, Role::CastlingKing);
    }
    listed(value)?.try_for_each(|letter| match piece_named(blueprint, letter)?.role {
        Role::King => Ok(()),
        _ => Err(letter.1.fault("castling by a piece other than the king is not supported")),
    })
}

fn seek_goal(blueprint: &mut Blueprint, value: Span<'_>, color: Color) -> Result<(), LineError> {
    if value.is("-") {
        blueprint.rules.goal.any_piece[color.index()] = false;
        blueprint.pieces.iter_mut().for_each(|piece| piece.seeks_goal[color.index()] = false);
        return Ok(());
    }
    let [(letter, place)] = value.letters().collect::<Vec<_>>()[..] else {
        return Err(value.fault(format!("{} is not one letter, '*' or '-'", value.quoted())));
    };
    blueprint.set_goal_piece(color, letter).map_err(|error| place.fault(error))
}

fn set_extinction_pieces(blueprint: &mut Blueprint, value: Span<'_>) -> Result<(), LineError> {
    blueprint.clear_extinction_pieces();
    listed(value)?.try_for_each(|(letter, place)| {
        blueprint.add_extinction_piece(letter).map_err(|error| place.fault(error))
    })
}

fn promote(blueprint: &mut Blueprint, value: Span<'_>, color: Color) -> Result<(), LineError> {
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
fn set_values(blueprint: &mut Blueprint, value: Span<'_>, phase: usize) -> Result<(), LineError> {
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
