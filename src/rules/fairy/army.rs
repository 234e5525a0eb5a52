//! The checked rules of a variant.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::blueprint::{ArmyError, Blueprint, Design, Role};
use super::tables::Tables;
use crate::rules::board::{Bitboard, Board, Color, Kind};
use crate::rules::chess::lacks_mating_material;
use crate::rules::position::{CastlingStyle, FenDialect, FenError, Setup};

/// The piece of each kind, by index.
type Roster = [Option<Design>; Kind::LIMIT];

/// The rules of a variant: its pieces, its starting position and what pawns promote to.
///
/// ```
/// use tabiya::fairy::{Army, Movement};
///
/// let army = Army::new(Army::chess().blueprint("amazons").piece('q', Movement::betza("QN")?)?)?;
/// assert_eq!(army.name(), "amazons");
/// assert!(army.value('q') > Army::chess().value('q'));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Army {
    blueprint: Blueprint,
    roster: Roster,
    letters: [u8; Kind::LIMIT],
    castling_style: CastlingStyle,
    /// The kinds that do not move as the piece of chess with the same index does.
    unorthodox: Vec<Kind>,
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
        blueprint.pieces.iter().try_for_each(Design::check)?;
        let orthodox: Vec<_> = Design::all_orthodox().collect();
        let roster = enrol(&blueprint, &orthodox)?;
        let is_orthodox = |index: usize| match (&roster[index], orthodox.get(index)) {
            (Some(design), Some(model)) => design.movement.is_same_as(&model.movement),
            _ => false,
        };
        let mut army = Self {
            letters: roster.each_ref().map(|slot| slot.as_ref().map_or(0, |it| it.letter as u8)),
            unorthodox: (0..Kind::LIMIT)
                .filter(|&i| !is_orthodox(i))
                .map(Kind::from_index)
                .collect(),
            castling_style: CastlingStyle::Outermost,
            tables: OnceLock::new(),
            blueprint,
            roster,
        };
        army.settle_castling()?;
        Ok(army)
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
        let index = self.roster.iter().position(|slot| {
            slot.as_ref().is_some_and(|design| design.letter.eq_ignore_ascii_case(&letter))
        })?;
        Some(self.tables().value_of(Kind::from_index(index)))
    }

    pub(crate) fn start_fen(&self) -> &str {
        &self.blueprint.start_fen
    }

    pub(super) fn letters(&self) -> &[u8] {
        &self.letters
    }

    pub(super) fn tables(&self) -> &Arc<Tables> {
        self.tables.get_or_init(|| Arc::new(Tables::new(&self.roster)))
    }

    pub(super) fn dialect(&self) -> FenDialect<'_> {
        FenDialect { letters: &self.letters, castling: self.castling_style }
    }

    /// Reads a FEN and checks it, except for its en passant chance.
    pub(super) fn read(&self, fen: &str) -> Result<Setup, FenError> {
        let mut setup = self.dialect().parse(fen)?;
        if !self.blueprint.castling
            || self.design(Kind::ROOK).is_none_or(|it| it.role != Role::Castler)
        {
            setup.castling = Bitboard::EMPTY;
        }
        let (board, us) = (&setup.board, setup.side);
        let takes_king = |from| {
            self.design(board.mover(from).kind()).is_some_and(|design| {
                design.movement.attacks(us, from, board.occupied()).contains(board.king(!us))
            })
        };
        if board.of_color(us).into_iter().any(takes_king) {
            return Err(FenError::KingCapturable(!us));
        }
        Ok(setup)
    }

    /// True only where that is known: of a bare king that cannot give check, and with none but
    /// the pieces of chess on the board.
    pub(super) fn cannot_mate(&self, board: &Board, color: Color) -> bool {
        if !board.of_color(color).several() {
            return self.design(Kind::KING).is_some_and(|king| king.movement.attacks_mutually());
        }
        lacks_mating_material(board, color)
            && self.unorthodox.iter().all(|&kind| board.of_kind(kind).is_empty())
    }

    fn design(&self, kind: Kind) -> Option<&Design> {
        self.roster.get(kind.index())?.as_ref()
    }

    /// Checks the start. If it castles as chess does, `K` and `Q` name only the corner rooks.
    fn settle_castling(&mut self) -> Result<(), ArmyError> {
        let fen = self.blueprint.start_fen.clone();
        let rights = self.read(&fen).map_err(ArmyError::Start)?.castling;
        if let Some(idle) = self.idle_right(&fen).filter(|_| self.blueprint.castling) {
            return Err(ArmyError::IdleCastlingRight(idle));
        }
        self.castling_style = CastlingStyle::Standard;
        if self.read(&fen).is_ok_and(|setup| setup.castling != rights) {
            self.castling_style = CastlingStyle::Outermost;
        }
        Ok(())
    }

    /// The first castling right of a FEN that reading it would drop.
    fn idle_right(&self, fen: &str) -> Option<char> {
        let [board, side, rights, ..] = fen.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        rights.chars().filter(|&right| right != '-').find(|right| {
            self.read(&format!("{board} {side} {right} -")).is_ok_and(|it| it.castling.is_empty())
        })
    }
}

impl fmt::Debug for Army {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Army").field(&self.name()).finish()
    }
}

/// Gives each piece a kind. A piece of chess keeps its own, and a new piece takes the kind of a
/// piece of chess only when no other is left.
fn enrol(blueprint: &Blueprint, orthodox: &[Design]) -> Result<Roster, ArmyError> {
    let own_kinds = [Kind::KNIGHT, Kind::BISHOP, Kind::ROOK, Kind::QUEEN].map(Kind::index);
    let own_kind = |design: &Design| {
        own_kinds.into_iter().find(|&index| design.movement.is_same_as(&orthodox[index].movement))
    };
    let mut pieces = blueprint.pieces.clone();
    pieces.sort_by_cached_key(|it| (it.reserved_kind().is_none(), own_kind(it).is_none()));
    let mut roster = Roster::default();
    for mut design in pieces {
        let wanted = design.reserved_kind().map(Kind::index).or_else(|| own_kind(&design));
        let mut choices = wanted.into_iter().chain(orthodox.len()..Kind::LIMIT).chain(own_kinds);
        let index = choices.find(|&index| roster[index].is_none());
        let index = index.ok_or(ArmyError::TooManyKinds(design.letter))?;
        design.movement.legs.retain(|leg| blueprint.double_step || !leg.initial);
        roster[index] = Some(design);
    }
    if roster[Kind::KING.index()].is_some() { Ok(roster) } else { Err(ArmyError::NoKing) }
}
