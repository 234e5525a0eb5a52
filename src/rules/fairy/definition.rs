//! A blueprint, checked, with each piece given its kind.

use super::blueprint::Blueprint;
use super::error::ArmyError;
use super::piece_type::{PieceType, Role};
use super::rule_set::RuleSet;
use crate::rules::board::{Color, Kind};
use crate::rules::position::{CastlingStyle, FenDialect, GameValue};

/// The piece of each kind, by index.
type PieceTypes = [Option<PieceType>; Kind::LIMIT];

pub(super) struct Definition {
    piece_types: PieceTypes,
    pub letters: [u8; Kind::LIMIT],
    pub rules: RuleSet,
    /// The kinds that do not move as the piece of chess with the same index does.
    pub unorthodox: Vec<Kind>,
    /// Whether the piece of `Kind::KING` can be in check.
    pub royal: bool,
    pub may_castle: bool,
    pub start: Start,
}

/// What the starting position says about all positions of the variant.
pub(super) struct Start {
    pub castling_style: CastlingStyle,
    /// For each side, whether it has a royal king.
    pub has_king: [bool; 2],
    pub has_first_rank_pawns: bool,
    /// How many checks each side needs to win, once that has been read.
    pub checks: Option<[u8; 2]>,
}

impl Definition {
    /// `start` is left as lenient as the rules allow, for reading the starting position itself.
    pub fn new(blueprint: &Blueprint) -> Result<Self, ArmyError> {
        blueprint.pieces.iter().try_for_each(PieceType::check)?;
        let orthodox: Vec<_> = PieceType::all_orthodox().collect();
        let mut piece_types = assign_kinds(blueprint, &orthodox)?;
        let rules = blueprint.rules.clone();
        let role = |kind: Kind| piece_types[kind.index()].as_ref().map(|piece| piece.role);
        let may_castle = rules.castling
            && role(Kind::ROOK) == Some(Role::CastlingRook)
            && matches!(role(Kind::KING), Some(Role::King | Role::CastlingKing));
        if rules.extinction.pseudo_royal {
            make_royal(&mut piece_types, &rules)?;
        }
        let royal = piece_types.iter().flatten().any(|piece| piece.role == Role::King);
        if !royal && !rules.can_end_without_mate() {
            return Err(ArmyError::NoKing);
        }
        let is_orthodox = |index: usize| match (&piece_types[index], orthodox.get(index)) {
            (Some(piece), Some(model)) => piece.movement.is_same_as(&model.movement),
            _ => false,
        };
        let unorthodox = (0..Kind::LIMIT).filter(|&index| !is_orthodox(index));
        Ok(Self {
            letters: piece_types.each_ref().map(|it| it.as_ref().map_or(0, |it| it.letter as u8)),
            unorthodox: unorthodox.map(Kind::from_index).collect(),
            start: Start {
                castling_style: CastlingStyle::Outermost,
                has_king: [!rules.can_end_without_mate(); 2],
                has_first_rank_pawns: true,
                checks: None,
            },
            piece_types,
            rules,
            royal,
            may_castle,
        })
    }

    pub fn piece_type(&self, kind: Kind) -> Option<&PieceType> {
        self.piece_types.get(kind.index())?.as_ref()
    }

    /// The kinds whose piece passes a test.
    pub fn kinds(&self, test: impl Fn(&PieceType) -> bool) -> Vec<Kind> {
        let all = (0..Kind::LIMIT).map(Kind::from_index);
        all.filter(|&kind| self.piece_type(kind).is_some_and(&test)).collect()
    }

    /// The kinds that win the game for `color` by reaching its goal.
    pub fn goal_kinds(&self, color: Color) -> Vec<Kind> {
        let (goal, side) = (&self.rules.goal, color.index());
        self.kinds(|it| goal.regions[side].any() && (goal.any_piece[side] || it.seeks_goal[side]))
    }

    pub fn dialect(&self) -> FenDialect<'_> {
        FenDialect { letters: &self.letters, castling: self.start.castling_style }
    }
}

/// A piece of chess keeps its own kind, and a new piece takes the kind of a piece of chess only
/// when no other is left.
fn assign_kinds(blueprint: &Blueprint, orthodox: &[PieceType]) -> Result<PieceTypes, ArmyError> {
    let shared = [Kind::KNIGHT, Kind::BISHOP, Kind::ROOK, Kind::QUEEN].map(Kind::index);
    let has_king = blueprint.pieces.iter().any(|it| it.reserved_kind() == Some(Kind::KING));
    let own_kind = |piece: &PieceType| {
        let mut own = shared.into_iter().chain((!has_king).then_some(Kind::KING.index()));
        own.find(|&index| piece.movement.is_same_as(&orthodox[index].movement))
    };
    let mut pieces = blueprint.pieces.clone();
    pieces.sort_by_cached_key(|it| (it.reserved_kind().is_none(), own_kind(it).is_none()));
    let mut piece_types = PieceTypes::default();
    for mut piece in pieces {
        let wanted = piece.reserved_kind().map(Kind::index).or_else(|| own_kind(&piece));
        let mut choices = wanted.into_iter().chain(orthodox.len()..Kind::LIMIT).chain(shared);
        let index = choices.find(|&index| piece_types[index].is_none());
        let index = index.ok_or(ArmyError::TooManyKinds(piece.letter))?;
        piece.movement.legs.retain(|leg| blueprint.rules.double_step || !leg.initial);
        piece_types[index] = Some(piece);
    }
    Ok(piece_types)
}

/// A pseudo-royal piece of which there is never a second is simply a king.
fn make_royal(piece_types: &mut PieceTypes, rules: &RuleSet) -> Result<(), ArmyError> {
    let rule = &rules.extinction;
    let is_plain_loss = rule.value == Some(GameValue::Loss) && rule.count == 0 && !rule.all_pieces;
    for (index, piece) in piece_types.iter_mut().enumerate() {
        let Some(piece) = piece.as_mut().filter(|piece| piece.may_go_extinct) else { continue };
        if !is_plain_loss || index != Kind::KING.index() || piece.promoted_to.contains(&true) {
            return Err(ArmyError::PseudoRoyal);
        }
        piece.role = Role::King;
    }
    Ok(())
}
