//! The smallest part of a movement, and the routes that it takes across the board.

use crate::rules::board::{Bitboard, Color, Square};

/// Files to the right and ranks forward, as the piece's owner sees the board.
pub(super) type Step = (i8, i8);

/// The range of a rider that only the edge of the board stops.
pub(super) const UNLIMITED: u8 = 7;

/// How a piece treats what stands in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gait {
    /// It stops on the first occupied square that it lands on.
    Plain,
    /// Like `Plain`, and the squares that each leap passes over must be empty too.
    Lame,
    /// It must jump one piece, and may go on behind it.
    Cannon,
    /// It must jump one piece, and lands right behind it.
    Grasshopper,
}

/// Whether a part of a movement serves to go to empty squares, to capture, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Purpose {
    pub moves: bool,
    pub captures: bool,
}

impl Purpose {
    pub const BOTH: Self = Self { moves: true, captures: true };
    pub const MOVE: Self = Self { moves: true, captures: false };
    pub const CAPTURE: Self = Self { moves: false, captures: true };

    pub fn shared_with(self, other: Self) -> Self {
        Self { moves: self.moves && other.moves, captures: self.captures && other.captures }
    }

    pub fn serves(self, wanted: Self) -> bool {
        self.shared_with(wanted) == wanted
    }
}

/// One step, taken up to `range` times in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leg {
    pub step: Step,
    pub range: u8,
    pub gait: Gait,
    pub purpose: Purpose,
    /// It is open only from some squares, as a pawn's double step is.
    pub initial: bool,
    /// It was marked as a capture en passant, which only a pawn can make.
    pub en_passant: bool,
}

impl Leg {
    pub fn new(step: Step, range: u8) -> Self {
        Self {
            step,
            range,
            gait: Gait::Plain,
            purpose: Purpose::BOTH,
            initial: false,
            en_passant: false,
        }
    }

    /// A route to each square that this leg can reach if the other pieces stand right. An initial
    /// leg starts only from `home`.
    pub fn routes(self, color: Color, from: Square, home: Bitboard) -> Vec<Route> {
        let mut routes = Vec::new();
        if self.initial && !home.contains(from) {
            return routes;
        }
        let step = color.choose(self.step, (-self.step.0, -self.step.1));
        let (mut here, mut path) = (from, Bitboard::EMPTY);
        for _ in 0..self.range {
            let Some(to) = here.offset(step.0, step.1) else { break };
            let last = Bitboard::of(here) & path;
            match self.gait {
                Gait::Plain => routes.push(Route::clear(to, path)),
                Gait::Lame => {
                    path |= passed_over(here, to);
                    routes.push(Route::clear(to, path));
                }
                Gait::Cannon | Gait::Grasshopper if path.is_empty() => {}
                Gait::Cannon => routes.push(Route { to, path, hurdles: path }),
                Gait::Grasshopper => routes.push(Route { to, path, hurdles: last }),
            }
            path |= Bitboard::of(to);
            here = to;
        }
        routes
    }

    /// Whether a pawn may have this leg: it gains ground, and a first move passes one empty square.
    pub fn suits_a_pawn(self) -> bool {
        let is_double_step = match (self.gait, self.step.0.abs(), self.step.1) {
            (Gait::Plain | Gait::Lame, 0 | 1, 1) => self.range <= 2,
            (Gait::Lame, 0 | 2, 2) => self.range == 1,
            _ => false,
        };
        self.step.1 > 0 && (!self.initial || (is_double_step && !self.purpose.captures))
    }
}

/// The squares under a lame leap, which goes straight first and then diagonally.
fn passed_over(mut here: Square, to: Square) -> Bitboard {
    let mut passed = Bitboard::EMPTY;
    loop {
        let files = to.file() as i8 - here.file() as i8;
        let ranks = to.rank() as i8 - here.rank() as i8;
        let longer = files.abs().max(ranks.abs());
        here = here.step(files / longer + 8 * (ranks / longer));
        if here == to {
            return passed;
        }
        passed |= Bitboard::of(here);
    }
}

/// A target, and what must stand on the way there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Route {
    pub to: Square,
    /// The squares on the way. All must be empty, except for a hopper's one hurdle.
    pub path: Bitboard,
    /// The squares of `path` where the hurdle may stand; none unless the piece hops.
    pub hurdles: Bitboard,
}

impl Route {
    fn clear(to: Square, path: Bitboard) -> Self {
        Self { to, path, hurdles: Bitboard::EMPTY }
    }

    #[inline(always)]
    pub fn is_open(&self, occupied: Bitboard) -> bool {
        let met = self.path & occupied;
        (met.any() == self.hurdles.any()) & !met.several() & (met & !self.hurdles).is_empty()
    }
}

/// A leap of so many squares one way and so many the other, in each of its directions.
pub(super) fn all_ways(one: i8, other: i8) -> Vec<Step> {
    let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
    let mut steps: Vec<_> =
        signs.iter().flat_map(|(x, y)| [(x * one, y * other), (x * other, y * one)]).collect();
    steps.sort_unstable();
    steps.dedup();
    steps.retain(|&step| step != (0, 0));
    steps
}
