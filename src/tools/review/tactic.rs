//! Names the tactic by which a line wins material or mates. Each must be carried out in the line:
//! an attack on two pieces is a fork only if one of them is then taken.

use std::fmt;

use super::material::{EVEN, Material, wins_exchange};
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, Square, attacks};
use crate::rules::position::{Position, Rules};
use crate::rules::variant::{AnyPosition, with_rules};

/// A tactic that starts later than this is seldom the point of a line.
const LATEST_START: usize = 4;

/// A way to win material or to mate. It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Tactic {
    /// A piece can be taken for nothing.
    HangingPiece,
    /// One piece attacks two.
    Fork,
    /// A piece cannot leave the line to a dearer one behind it.
    Pin,
    /// A piece must leave the line to a cheaper one behind it.
    Skewer,
    /// A move opens the line of another piece.
    DiscoveredAttack,
    /// An attacked piece has no safe move.
    TrappedPiece,
    /// A defender is taken, or drawn away.
    RemovedDefender,
    /// A king is mated behind its own men.
    BackRankMate,
    /// A pawn gets through.
    Promotion,
}

impl fmt::Display for Tactic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::HangingPiece => "hanging piece",
            Self::Fork => "fork",
            Self::Pin => "pin",
            Self::Skewer => "skewer",
            Self::DiscoveredAttack => "discovered attack",
            Self::TrappedPiece => "trapped piece",
            Self::RemovedDefender => "removed defender",
            Self::BackRankMate => "back-rank mate",
            Self::Promotion => "promotion",
        })
    }
}

/// A line whose even plies are the attacker's.
pub(super) struct Attack<'a> {
    material: &'a Material<'a>,
    line: &'a [Move],
    /// Before each ply, and after the last.
    pub positions: Vec<AnyPosition>,
    defender: Color,
    ends_in_mate: bool,
}

impl<'a> Attack<'a> {
    pub fn new(material: &'a Material<'a>, start: &AnyPosition, line: &'a [Move]) -> Self {
        let mut positions = vec![start.clone()];
        for &mv in line {
            let mut next = positions[positions.len() - 1].clone();
            next.make(mv);
            positions.push(next);
        }
        let end = &positions[line.len()];
        let ends_in_mate = end.in_check() && end.legal_moves().is_empty();
        Self { material, line, positions, defender: !start.side_to_move(), ends_in_mate }
    }

    /// The earliest tactic, with the ply that shows it.
    pub fn tactic(&self) -> Option<(Tactic, usize)> {
        if self.ends_in_mate && self.is_back_rank_mate() {
            return Some((Tactic::BackRankMate, self.line.len() - 1));
        }
        let mut plies = (0..self.line.len()).step_by(2);
        let first = plies.find_map(|ply| Some((self.tactic_at(ply)?, ply)));
        first.filter(|&(_, ply)| ply <= LATEST_START).or_else(|| self.promotion())
    }

    pub fn promotion(&self) -> Option<(Tactic, usize)> {
        let mut plies = (0..self.line.len()).step_by(2);
        Some((Tactic::Promotion, plies.find(|&ply| self.line[ply].promotion().is_some())?))
    }

    fn tactic_at(&self, ply: usize) -> Option<Tactic> {
        type Test<'a> = fn(&Attack<'a>, usize) -> bool;
        let tests: [(Tactic, Test<'a>); 8] = [
            (Tactic::Promotion, |it, ply| it.line[ply].promotion().is_some()),
            (Tactic::DiscoveredAttack, Self::discovers),
            (Tactic::Fork, |it, ply| it.forked(ply).is_some()),
            (Tactic::Skewer, Self::skewers),
            (Tactic::HangingPiece, Self::takes_for_nothing),
            (Tactic::Pin, Self::uses_a_pin),
            (Tactic::TrappedPiece, Self::traps),
            (Tactic::RemovedDefender, Self::removes_a_defender),
        ];
        // What is taken on the way to a mate is beside the point.
        let is_for_material =
            |tactic| matches!(tactic, Tactic::Fork | Tactic::Skewer | Tactic::TrappedPiece);
        let mut tests =
            tests.into_iter().filter(|&(it, _)| !(self.ends_in_mate && is_for_material(it)));
        tests.find(|(_, test)| test(self, ply)).map(|(tactic, _)| tactic)
    }

    /// The dearest other target of a fork, and the one that is taken.
    pub fn forked(&self, ply: usize) -> Option<[Kind; 2]> {
        let (from, after) = (self.line[ply].to(), ply + 1);
        let (forker, (capture, taken)) = (self.kind(after, from)?, self.capture(ply + 2)?);
        let is_threatened = |&square: &Square| {
            let is_dear = self.worth(after, square) - EVEN > self.worth(after, from);
            let is_loose = self.attackers(after, square, self.defender).is_empty();
            self.kind(after, square) != Some(Kind::PAWN) && (is_dear || is_loose)
        };
        let targets = self.reach(after, from) & self.board(after).of_color(self.defender);
        let others = (targets & !Bitboard::of(capture.to())).into_iter().filter(is_threatened);
        let other = others.max_by_key(|&square| self.worth(after, square))?;
        let is_fork = forker != Kind::KING
            && taken != Kind::PAWN
            && targets.contains(capture.to())
            && self.line[after].to() != from
            && self.line[after].to() != capture.to();
        is_fork.then_some([self.kind(after, other)?, taken])
    }

    fn discovers(&self, ply: usize) -> bool {
        let (mv, after) = (self.line[ply], ply + 1);
        let is_opened = |from: Square, to: Square| {
            from != mv.to()
                && attacks::between(from, to).contains(mv.from())
                && self.reach(after, from).contains(to)
        };
        let checks = self.king(after).is_some_and(|king| {
            self.attackers(after, king, !self.defender).into_iter().any(|it| is_opened(it, king))
        });
        let takes = self.capture(ply + 2).is_some_and(|(capture, taken)| {
            let is_recapture = self.line[after].to() == capture.to();
            taken != Kind::PAWN && !is_recapture && is_opened(capture.from(), capture.to())
        });
        let mates = self.ends_in_mate
            && self.line.get(ply + 2).is_some_and(|next| {
                let is_through = attacks::between(next.from(), next.to()).contains(mv.from());
                is_through && next.from() != mv.to()
            });
        checks || takes || mates
    }

    fn skewers(&self, ply: usize) -> bool {
        self.capture(ply + 2).is_some_and(|(capture, taken)| {
            let (after, front) = (ply + 1, self.line[ply + 1].from());
            capture.from() == self.line[ply].to()
                && attacks::between(capture.from(), capture.to()).contains(front)
                && self.worth(after, front) - EVEN > self.material.value(taken)
                && self.worth(after, front) - EVEN > self.worth(after, capture.from())
        })
    }

    fn takes_for_nothing(&self, ply: usize) -> bool {
        let square = self.line[ply].to();
        ply == 0
            && self.capture(ply).is_some_and(|(_, taken)| taken != Kind::PAWN)
            && self.attackers(ply + 1, square, self.defender).is_empty()
    }

    /// A pinned piece is taken, or cannot take the piece that has just moved.
    fn uses_a_pin(&self, ply: usize) -> bool {
        let (mv, after) = (self.line[ply], ply + 1);
        let guards = self.attackers(after, mv.to(), self.defender);
        let is_helpless = |guard| {
            self.pin(after, guard).is_some_and(|(pinner, behind)| {
                let stays = attacks::between(pinner, behind).contains(mv.to()) || pinner == mv.to();
                Some(behind) == self.king(after) && !stays
            })
        };
        let is_lost = |later: usize| {
            self.capture(later).is_some_and(|(capture, taken)| {
                // It may take the pinning piece, and be taken there.
                let reply = self.line[later - 1];
                let square = if reply.to() == capture.to() { reply.from() } else { capture.to() };
                let is_attacked = self.reach(after, mv.to()).contains(square);
                taken != Kind::PAWN && is_attacked && self.pin(after, square).is_some()
            })
        };
        is_lost(ply + 2) || is_lost(ply + 4) || guards.into_iter().any(is_helpless)
    }

    /// The piece that pins a defender, and the dearer one behind it.
    fn pin(&self, ply: usize, pinned: Square) -> Option<(Square, Square)> {
        let (position, board) = (&self.positions[ply], self.board(ply));
        self.attackers(ply, pinned, !self.defender).into_iter().find_map(|pinner| {
            let through =
                self.material.attacks(position, pinner, board.occupied() & !Bitboard::of(pinned));
            let behind =
                (through & !self.reach(ply, pinner) & board.of_color(self.defender)).first()?;
            let least = self.worth(ply, pinned).max(self.worth(ply, pinner));
            (self.worth(ply, behind) - EVEN > least).then_some((pinner, behind))
        })
    }

    fn traps(&self, ply: usize) -> bool {
        let Some((capture, taken)) = self.capture(ply + 2) else { return false };
        let (position, reply) = (&self.positions[ply + 1], self.line[ply + 1]);
        let square = if reply.to() == capture.to() { reply.from() } else { capture.to() };
        let is_safe = |mv| with_rules!(position, position => position.see_at_least(mv, -EVEN));
        taken != Kind::PAWN
            && !position.in_check()
            && self.pin(ply + 1, square).is_none()
            && self.attackers(ply + 1, square, !self.defender).any()
            && !position
                .legal_moves_between(Bitboard::of(square), Bitboard::FULL)
                .into_iter()
                .any(is_safe)
            && (square != capture.to() || wins_exchange(&self.positions[ply + 2], capture))
    }

    fn removes_a_defender(&self, ply: usize) -> bool {
        let Some(&[mv, reply, blow]) = self.line.get(ply..ply + 3) else { return false };
        let (target, guards) = (blow.to(), self.attackers(ply, blow.to(), self.defender));
        let is_forced = reply.to() == mv.to() || self.positions[ply + 1].in_check();
        let is_removed = guards.contains(mv.to()) || is_forced && guards.contains(reply.from());
        let is_worth_it = self.capture(ply + 2).is_some_and(|(_, taken)| taken != Kind::PAWN);
        is_removed
            && is_worth_it
            && target != mv.to()
            && target != reply.to()
            && self.attackers(ply + 3, target, self.defender).is_empty()
    }

    fn is_back_rank_mate(&self) -> bool {
        let (end, defender) = (self.line.len(), self.defender);
        let Some(king) = self.king(end) else { return false };
        let is_on_rank = |square: Square| square.relative_to(defender).rank() == 0;
        let mut in_front = attacks::king(king).into_iter().filter(|&square| !is_on_rank(square));
        is_on_rank(king)
            && self.attackers(end, king, !defender).into_iter().any(is_on_rank)
            && in_front.all(|square| self.board(end).of_color(defender).contains(square))
    }

    fn board(&self, ply: usize) -> &Board {
        self.positions[ply].board()
    }

    fn kind(&self, ply: usize, square: Square) -> Option<Kind> {
        self.board(ply).piece_at(square).map(|piece| piece.kind())
    }

    fn king(&self, ply: usize) -> Option<Square> {
        self.board(ply).pieces(self.defender, Kind::KING).first()
    }

    fn worth(&self, ply: usize, square: Square) -> i32 {
        let worth = |kind| if kind == Kind::KING { i32::MAX } else { self.material.value(kind) };
        self.kind(ply, square).map_or(0, worth)
    }

    fn capture(&self, ply: usize) -> Option<(Move, Kind)> {
        let mv = *self.line.get(ply)?;
        Some((mv, self.board(ply).victim(mv)?))
    }

    fn reach(&self, ply: usize, from: Square) -> Bitboard {
        self.material.attacks(&self.positions[ply], from, self.board(ply).occupied())
    }

    fn attackers(&self, ply: usize, square: Square, side: Color) -> Bitboard {
        let pieces = self.board(ply).of_color(side).into_iter();
        let attackers = pieces.filter(|&from| self.reach(ply, from).contains(square));
        attackers.fold(Bitboard::EMPTY, |all, from| all | Bitboard::of(from))
    }
}
