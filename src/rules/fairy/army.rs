//! The checked rules of a variant.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::blueprint::{ArmyError, Blueprint, PieceType, Role};
use super::tables::Tables;
use crate::rules::board::{Bitboard, Board, Color, Kind};
use crate::rules::chess::lacks_mating_material;
use crate::rules::position::{CastlingStyle, FenDialect, FenError, Setup};

/// The piece of each kind, by index.
type PieceTypes = [Option<PieceType>; Kind::LIMIT];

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
#[doc(alias("rules", "rule set", "variant definition"))]
pub struct Army {
    blueprint: Blueprint,
    piece_types: PieceTypes,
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
        blueprint.pieces.iter().try_for_each(PieceType::check)?;
        let orthodox: Vec<_> = PieceType::all_orthodox().collect();
        let piece_types = assign_kinds(&blueprint, &orthodox)?;
        let is_orthodox = |index: usize| match (&piece_types[index], orthodox.get(index)) {
            (Some(piece), Some(model)) => piece.movement.is_same_as(&model.movement),
            _ => false,
        };
        let mut army = Self {
            letters: piece_types
                .each_ref()
                .map(|slot| slot.as_ref().map_or(0, |it| it.letter as u8)),
            unorthodox: (0..Kind::LIMIT)
                .filter(|&i| !is_orthodox(i))
                .map(Kind::from_index)
                .collect(),
            castling_style: CastlingStyle::Outermost,
            tables: OnceLock::new(),
            blueprint,
            piece_types,
        };
        army.choose_castling_style()?;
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
        let index = self.piece_types.iter().position(|slot| {
            slot.as_ref().is_some_and(|piece| piece.letter.eq_ignore_ascii_case(&letter))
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
        self.tables.get_or_init(|| Arc::new(Tables::new(&self.piece_types)))
    }

    pub(super) fn dialect(&self) -> FenDialect<'_> {
        FenDialect { letters: &self.letters, castling: self.castling_style }
    }

    /// Reads a FEN and checks it, except for its en passant chance.
    pub(super) fn read(&self, fen: &str) -> Result<Setup, FenError> {
        let mut setup = self.dialect().parse(fen)?;
        if !self.blueprint.castling
            || self.piece_type(Kind::ROOK).is_none_or(|it| it.role != Role::CastlingRook)
        {
            setup.castling = Bitboard::EMPTY;
        }
        let (board, us) = (&setup.board, setup.side);
        let takes_king = |from| {
            self.piece_type(board.mover(from).kind()).is_some_and(|piece| {
                piece.movement.attacks(us, from, board.occupied()).contains(board.king(!us))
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
            return self
                .piece_type(Kind::KING)
                .is_some_and(|king| king.movement.attacks_mutually());
        }
        lacks_mating_material(board, color)
            && self.unorthodox.iter().all(|&kind| board.of_kind(kind).is_empty())
    }

    fn piece_type(&self, kind: Kind) -> Option<&PieceType> {
        self.piece_types.get(kind.index())?.as_ref()
    }

    /// Checks the start. If it castles as chess does, `K` and `Q` name only the corner rooks.
    fn choose_castling_style(&mut self) -> Result<(), ArmyError> {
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
fn assign_kinds(blueprint: &Blueprint, orthodox: &[PieceType]) -> Result<PieceTypes, ArmyError> {
    let own_kinds = [Kind::KNIGHT, Kind::BISHOP, Kind::ROOK, Kind::QUEEN].map(Kind::index);
    let own_kind = |piece: &PieceType| {
        own_kinds.into_iter().find(|&index| piece.movement.is_same_as(&orthodox[index].movement))
    };
    let mut pieces = blueprint.pieces.clone();
    pieces.sort_by_cached_key(|it| (it.reserved_kind().is_none(), own_kind(it).is_none()));
    let mut piece_types = PieceTypes::default();
    for mut piece in pieces {
        let wanted = piece.reserved_kind().map(Kind::index).or_else(|| own_kind(&piece));
        let mut choices = wanted.into_iter().chain(orthodox.len()..Kind::LIMIT).chain(own_kinds);
        let index = choices.find(|&index| piece_types[index].is_none());
        let index = index.ok_or(ArmyError::TooManyKinds(piece.letter))?;
        piece.movement.legs.retain(|leg| blueprint.double_step || !leg.initial);
        piece_types[index] = Some(piece);
    }
    if piece_types[Kind::KING.index()].is_some() { Ok(piece_types) } else { Err(ArmyError::NoKing) }
}
