//! Names the tactic by which a line wins material or mates. One that the line carries out comes
//! before one that it only threatens.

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
        let plies = (0..self.line.len().min(LATEST_START + 1)).step_by(2);
        let mut plies = plies.take_while(|&ply| ply < 4 || !self.has_cashed_in(ply - 2));
        let found = plies.find_map(|ply| Some((self.tactic_at(ply)?, ply)));
        found.or_else(|| self.promotion()).or_else(|| self.costly_fork().map(|_| (Tactic::Fork, 0)))
    }

    /// The tactic of the first move, if it is one that may take long to pay.
    pub fn slow_tactic(&self) -> Option<Tactic> {
        let found = self.line.first().and_then(|_| self.tactic_at(0));
        found.filter(|it| {
            matches!(it, Tactic::Pin | Tactic::DiscoveredAttack | Tactic::TrappedPiece)
        })
    }

    /// The first move safely threatens two pieces, and the defender gives up something else for them.
    pub fn costly_fork(&self) -> Option<[Kind; 2]> {
        let mv = *self.line.first().filter(|_| !self.ends_in_mate)?;
        let is_safe = with_rules!(&self.positions[0], position => position.see_at_least(mv, 0));
        let mut targets: Vec<_> = self.threatened(0).collect();
        targets.sort_by_key(|&target| -self.worth(1, target));
        let [one, other] = *targets.first_chunk().filter(|_| is_safe)?;
        Some([self.kind(1, one)?, self.kind(1, other)?])
    }

    /// The pieces that a move's piece threatens, unless that is a king.
    fn threatened(&self, ply: usize) -> impl Iterator<Item = Square> {
        let (from, after) = (self.line[ply].to(), ply + 1);
        let is_king = self.kind(after, from) == Some(Kind::KING);
        let targets = (self.reach(after, from) & self.pieces(after)).into_iter();
        targets.filter(move |&target| !is_king && self.threatens(after, from, target))
    }

    /// The fork stands on a square that looks guarded, so the pin is what the defender overlooked.
    fn forks_past_a_pinned_guard(&self, ply: usize) -> bool {
        let (square, after) = (self.line[ply].to(), ply + 1);
        let is_pinned = |guard| {
            self.pin(after, guard).is_some_and(|(_, behind)| Some(behind) == self.king(after))
        };
        self.forked(ply).is_some()
            && self.attackers(after, square, self.defender).into_iter().any(is_pinned)
    }

    /// What follows the win of a piece is beside the point, unless it is mate.
    fn has_cashed_in(&self, ply: usize) -> bool {
        let is_kept = self.line[ply + 1].to() != self.line[ply].to();
        !self.ends_in_mate && is_kept && self.capture(ply).is_some_and(|(_, it)| it != Kind::PAWN)
    }

    pub fn promotion(&self) -> Option<(Tactic, usize)> {
        let mut plies = (0..self.line.len()).step_by(2);
        Some((Tactic::Promotion, plies.find(|&ply| self.line[ply].promotion().is_some())?))
    }

    /// Where a move does several things, the name is that of the most specific.
    fn tactic_at(&self, ply: usize) -> Option<Tactic> {
        type Test<'a> = fn(&Attack<'a>, usize) -> bool;
        let tests: [(Tactic, Test<'a>); 10] = [
            (Tactic::Promotion, |it, ply| it.line[ply].promotion().is_some()),
            (Tactic::DiscoveredAttack, Self::discovers),
            (Tactic::Pin, Self::forks_past_a_pinned_guard),
            (Tactic::Fork, |it, ply| it.forked(ply).is_some()),
            (Tactic::Skewer, Self::skewers),
            (Tactic::HangingPiece, Self::takes_for_nothing),
            (Tactic::Pin, Self::uses_a_pin_to_the_king),
            (Tactic::TrappedPiece, Self::traps),
            (Tactic::RemovedDefender, Self::removes_a_defender),
            (Tactic::Pin, |it, ply| it.pinned_and_lost(ply).next().is_some()),
        ];
        tests.into_iter().find(|(_, test)| test(self, ply)).map(|(tactic, _)| tactic)
    }

    /// Two pieces that the move threatens at once: the dearest other one, and the one that falls.
    pub fn forked(&self, ply: usize) -> Option<[Kind; 2]> {
        let (forker, after) = (self.line[ply].to(), ply + 1);
        let targets = || self.threatened(ply);
        let fallen = targets().find(|&target| self.falls_to(after, target, forker))?;
        let other = targets().filter(|&it| it != fallen).max_by_key(|&it| self.worth(after, it))?;
        Some([self.kind(after, other)?, self.kind(after, fallen)?])
    }

    /// The move opens a line to the king, to a piece that then falls, or to a man taken with mate.
    fn discovers(&self, ply: usize) -> bool {
        let (mv, after) = (self.line[ply], ply + 1);
        let mate =
            self.capture(ply + 2).filter(|_| self.ends_in_mate && ply + 3 == self.line.len());
        let is_struck = |from, target| {
            Some(target) == self.king(after)
                || self.pieces(after).contains(target) && self.falls_to(after, target, from)
                || mate.is_some_and(|(it, _)| (it.from(), it.to()) == (from, target))
        };
        self.board(after).of_color(self.defender).into_iter().any(|target| {
            let mut attackers = self.attackers(after, target, !self.defender).into_iter();
            attackers.any(|from| {
                from != mv.to()
                    && attacks::between(from, target).contains(mv.from())
                    && is_struck(from, target)
            })
        })
    }

    /// A piece steps off the line of the one that has just moved, which takes a cheaper one behind.
    fn skewers(&self, ply: usize) -> bool {
        self.capture(ply + 2).is_some_and(|(capture, taken)| {
            let (after, front) = (ply + 1, self.line[ply + 1].from());
            capture.from() == self.line[ply].to()
                && attacks::between(capture.from(), capture.to()).contains(front)
                && self.line[after].to() != capture.to()
                && self.is_dearest_since(ply, ply + 2)
                && self.worth(after, front) - EVEN > self.material.value(taken)
                && self.threatens(after, capture.from(), front)
        })
    }

    fn takes_for_nothing(&self, ply: usize) -> bool {
        let square = self.line[ply].to();
        ply == 0
            && self.capture(ply).is_some_and(|(_, taken)| taken != Kind::PAWN)
            && self.attackers(ply + 1, square, self.defender).is_empty()
    }

    /// A man that shields its king is lost, or may not make the move that would save the day.
    fn uses_a_pin_to_the_king(&self, ply: usize) -> bool {
        let (moved, after) = (self.line[ply].to(), ply + 1);
        let Some(king) = self.king(after) else { return false };
        let is_mate = self.ends_in_mate && after == self.line.len();
        let blocks = if is_mate { attacks::between(moved, king) } else { Bitboard::EMPTY };
        let is_helpless = |guard| {
            self.pin(after, guard).is_some_and(|(pinner, behind)| {
                let free = attacks::between(pinner, king) | Bitboard::of(pinner);
                let reach = self.reach(after, guard) & !free;
                let could_take = reach.contains(moved) && self.threatens(after, guard, moved);
                let could_block =
                    self.kind(after, guard) != Some(Kind::PAWN) && (reach & blocks).any();
                let is_won = pinner == moved && self.threatens(after, pinner, guard);
                behind == king && (could_take || could_block || is_won)
            })
        };
        self.pinned_and_lost(ply).any(|behind| behind == king)
            || self.board(after).of_color(self.defender).into_iter().any(is_helpless)
    }

    /// What stands behind each pinned piece that the move attacks, and that soon falls.
    fn pinned_and_lost(&self, ply: usize) -> impl Iterator<Item = Square> {
        let after = ply + 1;
        let attacked = self.reach(after, self.line[ply].to()) & self.pieces(after);
        let lost = attacked.into_iter().filter(move |&it| self.soon_taken(after, it).is_some());
        lost.filter_map(move |square| Some(self.pin(after, square)?.1))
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

    /// An attacked piece is lost wherever it goes, and the line takes it.
    fn traps(&self, ply: usize) -> bool {
        let (after, position) = (ply + 1, &self.positions[ply + 1]);
        let is_safe = |mv| with_rules!(position, position => position.see_at_least(mv, -EVEN));
        let is_trapped = |square: Square| {
            let mut attackers = self.attackers(after, square, !self.defender).into_iter();
            let moves = || position.legal_moves_between(Bitboard::of(square), Bitboard::FULL);
            attackers.any(|from| self.threatens(after, from, square))
                && self.pin(after, square).is_none()
                && self.taken(after, square).is_some()
                && !moves().into_iter().any(is_safe)
        };
        !position.in_check() && self.pieces(after).into_iter().any(is_trapped)
    }

    /// The move takes a guard or forces it away, and the next one strikes where it stood guard.
    fn removes_a_defender(&self, ply: usize) -> bool {
        let Some(&[mv, reply, blow]) = self.line.get(ply..ply + 3) else { return false };
        let (target, guards) = (blow.to(), self.attackers(ply, blow.to(), self.defender));
        let is_forced = reply.to() == mv.to() || self.positions[ply + 1].in_check();
        let is_drawn_away = is_forced
            && guards.contains(reply.from())
            && !self.reach(ply + 2, reply.to()).contains(target);
        let is_worth_it = blow.promotion().is_some()
            || self.capture(ply + 2).is_some_and(|(_, it)| it != Kind::PAWN || self.ends_in_mate);
        let is_unguarded = self.attackers(ply + 3, target, self.defender).is_empty()
            || self.worth(ply + 2, target) - EVEN < self.worth(ply + 2, blow.from())
                && wins_exchange(&self.positions[ply + 2], blow);
        (guards.contains(mv.to()) || is_drawn_away)
            && is_worth_it
            && is_unguarded
            && ![mv.to(), reply.to()].contains(&target)
    }

    /// The king is mated along its first rank, and only its own men keep it from stepping forward.
    fn is_back_rank_mate(&self) -> bool {
        let (end, defender) = (self.line.len(), self.defender);
        let Some(king) = self.king(end) else { return false };
        let is_on_rank = |square: Square| square.relative_to(defender).rank() == 0;
        let checkers = self.attackers(end, king, !defender);
        let is_walled = |square| {
            self.board(end).of_color(defender).contains(square)
                && (self.attackers(end, square, !defender) & !checkers).is_empty()
        };
        is_on_rank(king)
            && checkers.into_iter().any(is_on_rank)
            && attacks::king(king).into_iter().filter(|&it| !is_on_rank(it)).all(is_walled)
    }

    /// Whether an attack is a threat: the target is dearer, or is unguarded and cannot strike first.
    fn threatens(&self, ply: usize, from: Square, target: Square) -> bool {
        let owner = self.board(ply).piece_at(target).map_or(self.defender, |piece| piece.color());
        let strikes_first = owner == self.defender && self.reach(ply, target).contains(from);
        self.worth(ply, target) - EVEN > self.worth(ply, from)
            || self.attackers(ply, target, owner).is_empty() && !strikes_first
    }

    /// The ply that takes the defender's piece on `square` before `ply`, wherever it has gone by then.
    fn taken(&self, ply: usize, mut square: Square) -> Option<usize> {
        (ply..self.line.len()).find(|&later| {
            let mv = self.line[later];
            if later % 2 == 1 && mv.from() == square {
                square = mv.to();
            }
            later % 2 == 0 && mv.to() == square
        })
    }

    /// The same within two moves, for a piece that stays or sells its life.
    fn soon_taken(&self, ply: usize, square: Square) -> Option<usize> {
        self.taken(ply, square).filter(|&at| {
            at <= ply + 3
                && (self.line[at].to() == square || self.is_sold_at_a_loss(at, square))
                && self.is_dearest_since(ply + 1, at)
        })
    }

    /// A capture is not the point of a line that has just taken something dearer.
    fn is_dearest_since(&self, first: usize, ply: usize) -> bool {
        let prize = |ply| self.capture(ply).map_or(0, |(_, kind)| self.material.value(kind));
        (first..ply).step_by(2).all(|earlier| prize(earlier) - EVEN < prize(ply))
    }

    /// Whether the piece that is taken at `ply` has just left `square` to take a cheaper one.
    fn is_sold_at_a_loss(&self, ply: usize, square: Square) -> bool {
        self.capture(ply - 1).is_some_and(|(mv, price)| {
            mv.from() == square && self.worth(ply - 1, square) - EVEN > self.material.value(price)
        })
    }

    /// Whether a piece is soon lost to the attack from `attacker`.
    fn falls_to(&self, ply: usize, target: Square, attacker: Square) -> bool {
        self.soon_taken(ply, target).is_some_and(|at| {
            let blow = self.line[at];
            let is_recapture = self.line[at - 1].to() == target;
            if blow.to() == target {
                blow.from() == attacker && !is_recapture
            } else {
                at == ply + 1
            }
        })
    }

    /// The defender's men but for the pawns.
    fn pieces(&self, ply: usize) -> Bitboard {
        self.board(ply).of_color(self.defender) & !self.board(ply).of_kind(Kind::PAWN)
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
