//! The checked rules of a variant.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::blueprint::Blueprint;
use super::definition::Definition;
use super::error::ArmyError;
use super::fen;
use super::tables::Tables;
use crate::rules::board::{Bitboard, Color, Kind};
use crate::rules::position::{CastlingStyle, kind_of};

/// The rules of a variant: its pieces, its starting position and how it is won.
///
/// ```
/// use tabiya::fairy::{Army, Movement};
///
/// let army = Army::new(Army::chess().blueprint("amazons").piece('q', Movement::betza("QN")?)?)?;
/// assert_eq!(army.name(), "amazons");
/// assert!(army.value('q') > Army::chess().value('q'));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("rules", "rule set", "variant definition"))]
pub struct Army {
    blueprint: Blueprint,
    pub(super) definition: Definition,
    /// Built at the first game, so that a file of many variants loads at once.
    tables: OnceLock<Arc<Tables>>,
}

impl Army {
    /// Ordinary chess.
    pub fn chess() -> Self {
        Self::new(Blueprint::chess("chess")).expect("chess is a playable game")
    }

    /// Checks a blueprint.
    pub fn new(blueprint: Blueprint) -> Result<Self, ArmyError> {
        let fits_a_name = |symbol: char| symbol.is_alphanumeric() || "-_+.".contains(symbol);
        let name = &blueprint.name;
        if !(1..=60).contains(&name.chars().count()) || !name.chars().all(fits_a_name) {
            return Err(ArmyError::Name);
        }
        let mut definition = Definition::new(&blueprint)?;
        learn_from_start(&mut definition, &blueprint.start_fen)?;
        Ok(Self { blueprint, definition, tables: OnceLock::new() })
    }

    /// The name that chooses this variant.
    pub fn name(&self) -> &str {
        &self.blueprint.name
    }

    /// A blueprint that starts from these rules, under a new name.
    pub fn blueprint(&self, name: &str) -> Blueprint {
        Blueprint { name: name.into(), ..self.blueprint.clone() }
    }

    /// What the search takes the piece with this letter to be worth, with a pawn near 100. The
    /// king is never traded, and has the value 0.
    pub fn value(&self, letter: char) -> Option<i32> {
        Some(self.tables().value_of(kind_of(&self.definition.letters, letter)?))
    }

    pub(crate) fn start_fen(&self) -> &str {
        &self.blueprint.start_fen
    }

    pub(super) fn tables(&self) -> &Arc<Tables> {
        self.tables.get_or_init(|| Arc::new(Tables::new(&self.definition)))
    }
}

impl fmt::Debug for Army {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Army").field(&self.name()).finish()
    }
}

/// Checks the starting position, and notes what it says about all others.
fn learn_from_start(definition: &mut Definition, text: &str) -> Result<(), ArmyError> {
    let state = fen::read(definition, text).map_err(ArmyError::Start)?;
    if let Some(idle) = idle_right(definition, text).filter(|_| definition.rules.castling) {
        return Err(ArmyError::IdleCastlingRight(idle));
    }
    let (board, start) = (&state.setup.board, &mut definition.start);
    start.has_king = Color::ALL.map(|it| definition.royal && board.pieces(it, Kind::KING).any());
    start.has_first_rank_pawns = (board.of_kind(Kind::PAWN) & Bitboard::END_RANKS).any();
    start.checks = Some(state.checks_left);
    // If the start castles as chess does, `K` and `Q` name only the corner rooks.
    start.castling_style = CastlingStyle::Standard;
    if fen::read(definition, text).is_ok_and(|it| it.setup.castling != state.setup.castling) {
        definition.start.castling_style = CastlingStyle::Outermost;
    }
    Ok(())
}

/// The first castling right of a FEN that reading it would drop.
fn idle_right(definition: &Definition, text: &str) -> Option<char> {
    let [board, side, rights, ..] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    rights.chars().filter(|&right| right != '-').find(|right| {
        let alone = fen::read(definition, &format!("{board} {side} {right} -"));
        alone.is_ok_and(|state| state.setup.castling.is_empty())
    })
}
