//! A movement, worked out for every square.

use super::leg::{Purpose, Route};
use super::movement::{Custom, Movement};
use crate::rules::board::{Bitboard, Color, Square, attacks};

/// Where one side's piece goes, either to move or to capture.
#[derive(Debug)]
pub(super) struct Pattern {
    color: Color,
    squares: Box<[Targets; 64]>,
    customs: Vec<Custom>,
}

/// The targets from one square, sorted by how cheaply they are found.
#[derive(Debug, Default)]
struct Targets {
    /// Nothing can block these.
    leaps: Bitboard,
    /// These are reached if a rook would reach them.
    straight: Bitboard,
    /// These are reached if a bishop would reach them.
    diagonal: Bitboard,
    others: Vec<Route>,
}

impl Targets {
    fn add(&mut self, from: Square, route: Route) {
        let to = Bitboard::of(route.to);
        if route.path.is_empty() {
            self.leaps |= to;
        } else if route.hurdles.any() || route.path != attacks::between(from, route.to) {
            if !self.others.contains(&route) {
                self.others.push(route);
            }
        } else if from.file() == route.to.file() || from.rank() == route.to.rank() {
            self.straight |= to;
        } else {
            self.diagonal |= to;
        }
    }
}

/// The squares that decide whether some pieces attack a target.
#[derive(Clone, Copy, Default)]
pub(super) struct Influence {
    /// The squares on their way.
    pub paths: Bitboard,
    /// Those of `paths` where a newcomer can open an attack, as a hopper's hurdle does.
    pub hurdles: Bitboard,
}

impl Pattern {
    /// A double step starts only from `home`.
    pub fn new(movement: &Movement, purpose: Purpose, color: Color, home: Bitboard) -> Self {
        let squares = Box::new(std::array::from_fn(|index| {
            let (from, mut targets) = (Square::from_index(index as u8), Targets::default());
            movement.routes(purpose, color, from, home).for_each(|route| targets.add(from, route));
            targets
        }));
        Self { color, squares, customs: movement.rules(purpose).cloned().collect() }
    }

    #[inline(always)]
    pub fn reach(&self, from: Square, occupied: Bitboard) -> Bitboard {
        let targets = &self.squares[from.index()];
        let mut reach = targets.leaps;
        if targets.straight.any() {
            reach |= targets.straight & attacks::rook(from, occupied);
        }
        if targets.diagonal.any() {
            reach |= targets.diagonal & attacks::bishop(from, occupied);
        }
        if !(targets.others.is_empty() && self.customs.is_empty()) {
            reach |= self.unusual_reach(from, occupied);
        }
        reach
    }

    #[inline(never)]
    fn unusual_reach(&self, from: Square, occupied: Bitboard) -> Bitboard {
        let mut reach = Bitboard::EMPTY;
        for route in &self.squares[from.index()].others {
            reach |= Bitboard(u64::from(route.is_open(occupied)) << route.to.index());
        }
        for custom in &self.customs {
            reach |= custom.rule.reach(self.color, from, occupied) & !Bitboard::of(from);
        }
        reach
    }

    /// Every square that is reached on some board or other.
    pub fn range(&self, from: Square) -> Bitboard {
        let targets = &self.squares[from.index()];
        let others: Bitboard = targets.others.iter().map(|route| route.to).collect();
        let fixed = targets.leaps | targets.straight | targets.diagonal | others;
        if self.customs.is_empty() { fixed } else { !Bitboard::of(from) }
    }

    /// Says whether `to` is reached from `from`, and adds the squares where one move could change that.
    #[inline(always)]
    pub fn add_influence(
        &self,
        from: Square,
        to: Square,
        occupied: Bitboard,
        influence: &mut Influence,
    ) -> bool {
        let targets = &self.squares[from.index()];
        let mut is_reached = targets.leaps.contains(to);
        if (targets.straight | targets.diagonal).contains(to) {
            let path = attacks::between(from, to);
            if !(path & occupied).several() {
                influence.paths |= path;
                is_reached |= (path & occupied).is_empty();
            }
        }
        for route in targets.others.iter().filter(|route| route.to == to) {
            influence.paths |= route.path;
            influence.hurdles |= route.hurdles;
            is_reached |= route.is_open(occupied);
        }
        if !self.customs.is_empty() {
            *influence = Influence { paths: Bitboard::FULL, hurdles: Bitboard::FULL };
            is_reached |= self.unusual_reach(from, occupied).contains(to);
        }
        is_reached
    }
}
