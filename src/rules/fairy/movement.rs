//! How a piece moves, composed from simple parts.

use std::fmt;
use std::sync::Arc;

use super::betza::{self, BetzaError};
use super::leg::{Gait, Leg, Purpose, Route, UNLIMITED, all_ways};
use crate::rules::board::{Bitboard, Color, Square};

/// Movement that leaps, rides and hops cannot express.
///
/// ```
/// use tabiya::fairy::{Army, Blueprint, MoveRule, Movement};
/// use tabiya::{Bitboard, Color, Position, Square, Variant};
///
/// /// Goes to the square that mirrors its own across the middle of the board.
/// struct Mirror;
///
/// impl MoveRule for Mirror {
///     fn reach(&self, _: Color, from: Square, _: Bitboard) -> Bitboard {
///         Square::new(from.file(), 7 - from.rank()).into_iter().collect()
///     }
/// }
///
/// let army = Army::new(Blueprint::chess("mirrors").piece('m', Movement::rule(Mirror))?)?;
/// let position = Variant::from(army).position("4k3/8/8/8/8/8/8/K3M3 b - - 0 1")?;
/// assert!(position.in_check());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait MoveRule: Send + Sync + 'static {
    /// The squares that a piece of `color` on `from` reaches. It may move to those that are empty
    /// and capture on those that hold an enemy.
    ///
    /// The answer must follow from the arguments alone: check, mate and the piece's value are all
    /// worked out by asking about boards that may never arise.
    fn reach(&self, color: Color, from: Square, occupied: Bitboard) -> Bitboard;
}

/// A [`MoveRule`], and what it is used for.
#[derive(Clone)]
pub(super) struct Custom {
    pub rule: Arc<dyn MoveRule>,
    pub purpose: Purpose,
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Custom").field("purpose", &self.purpose).finish_non_exhaustive()
    }
}

/// How a piece moves and captures. The default cannot move at all.
///
/// Each method that narrows a movement applies to all that has been joined so far. A
/// [rule](Self::rule) is narrowed only by `move_only` and `capture_only`.
///
/// ```
/// use tabiya::fairy::Movement;
/// use tabiya::{Bitboard, Color};
///
/// // The cannon of Chinese chess, twice.
/// let rook = Movement::ride(1, 0);
/// let composed = rook.clone().move_only().or(rook.cannon().capture_only());
/// let written = Movement::betza("mRcpR")?;
///
/// let (a1, a3) = ("a1".parse()?, "a3".parse()?);
/// for cannon in [composed, written] {
///     assert_eq!(cannon.moves(Color::White, a1, Bitboard::of(a3)).count(), 8);
///     assert_eq!(cannon.attacks(Color::White, a1, Bitboard::of(a3)).count(), 5);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Movement {
    pub(super) legs: Vec<Leg>,
    pub(super) customs: Vec<Custom>,
}

impl Movement {
    /// A leap of `one` square count along a rank or file and `other` across it, in every
    /// direction. The knight is `leap(1, 2)`.
    pub fn leap(one: u8, other: u8) -> Self {
        let steps = all_ways(one.min(8) as i8, other.min(8) as i8);
        Self::of(steps.into_iter().map(|step| Leg::new(step, 1)).collect())
    }

    /// A leap repeated in a line until a piece is met. The bishop is `ride(1, 1)`.
    pub fn ride(one: u8, other: u8) -> Self {
        Self::leap(one, other).range(UNLIMITED)
    }

    /// Reads Betza notation, such as `NN` for the nightrider or `mNcB`.
    pub fn betza(notation: &str) -> Result<Self, BetzaError> {
        betza::parse(notation).map(Self::of)
    }

    /// Whatever `rule` says.
    pub fn rule(rule: impl MoveRule) -> Self {
        let custom = Custom { rule: Arc::new(rule), purpose: Purpose::BOTH };
        Self { legs: Vec::new(), customs: vec![custom] }
    }

    /// This movement or `other`, as the player chooses.
    #[must_use]
    pub fn or(mut self, other: Self) -> Self {
        self.legs.extend(other.legs);
        self.customs.extend(other.customs);
        self
    }

    /// Each leap may be repeated in a line, up to this many leaps in all.
    #[must_use]
    pub fn range(self, leaps: u8) -> Self {
        self.with_legs(|leg| leg.range = leaps.min(UNLIMITED))
    }

    /// Only the leaps for which `keep(right, forward)` holds, counted in squares as the piece's
    /// owner sees the board.
    ///
    /// ```
    /// use tabiya::fairy::Movement;
    /// use tabiya::{Bitboard, Color};
    ///
    /// let lance = Movement::ride(1, 0).directions(|_, forward| forward > 0);
    /// assert_eq!(lance.moves(Color::Black, "c3".parse()?, Bitboard::EMPTY).count(), 2);
    /// # Ok::<(), tabiya::ParseSquareError>(())
    /// ```
    #[must_use]
    pub fn directions(mut self, keep: impl Fn(i8, i8) -> bool) -> Self {
        self.legs.retain(|leg| keep(leg.step.0, leg.step.1));
        self
    }

    /// Only to empty squares.
    #[must_use]
    pub fn move_only(self) -> Self {
        self.only_to(Purpose::MOVE)
    }

    /// Only to capture.
    #[must_use]
    pub fn capture_only(self) -> Self {
        self.only_to(Purpose::CAPTURE)
    }

    /// A piece under a leap blocks it. The leap goes straight first and then diagonally.
    #[must_use]
    pub fn lame(self) -> Self {
        self.with_legs(|leg| leg.gait = Gait::Lame)
    }

    /// A ride must jump exactly one piece, and may go on behind it.
    #[must_use]
    pub fn cannon(self) -> Self {
        self.with_legs(|leg| leg.gait = Gait::Cannon)
    }

    /// A ride must jump exactly one piece, and ends right behind it.
    #[must_use]
    pub fn grasshopper(self) -> Self {
        self.with_legs(|leg| leg.gait = Gait::Grasshopper)
    }

    /// The empty squares that a piece of `color` can go to from `from`.
    pub fn moves(&self, color: Color, from: Square, occupied: Bitboard) -> Bitboard {
        self.reach(Purpose::MOVE, color, from, occupied) & !occupied
    }

    /// The squares on which a piece of `color` on `from` would capture an enemy.
    pub fn attacks(&self, color: Color, from: Square, occupied: Bitboard) -> Bitboard {
        self.reach(Purpose::CAPTURE, color, from, occupied)
    }

    fn reach(&self, purpose: Purpose, color: Color, from: Square, occupied: Bitboard) -> Bitboard {
        let second_rank = Bitboard::relative_rank(color, 1);
        let open =
            self.routes(purpose, color, from, second_rank).filter(|route| route.is_open(occupied));
        let fixed: Bitboard = open.map(|route| route.to).collect();
        let ruled = self.rules(purpose).map(|custom| custom.rule.reach(color, from, occupied));
        ruled.fold(fixed, |all, more| all | more) & !Bitboard::of(from)
    }

    pub(super) fn routes(
        &self,
        purpose: Purpose,
        color: Color,
        from: Square,
        home: Bitboard,
    ) -> impl Iterator<Item = Route> {
        let legs = self.legs.iter().filter(move |leg| leg.purpose.serves(purpose));
        legs.flat_map(move |leg| leg.routes(color, from, home))
    }

    pub(super) fn rules(&self, purpose: Purpose) -> impl Iterator<Item = &Custom> {
        self.customs.iter().filter(move |custom| custom.purpose.serves(purpose))
    }

    /// Whether two movements are made of the same legs, and of nothing else.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let covers = |one: &Self, other: &Self| {
            one.customs.is_empty() && other.legs.iter().all(|leg| one.legs.contains(leg))
        };
        covers(self, other) && covers(other, self)
    }

    /// Whether it is certain that two enemy pieces of this kind attack each other or neither does.
    pub(super) fn attacks_mutually(&self) -> bool {
        self.customs.is_empty() && self.legs.iter().all(|leg| leg.gait == Gait::Plain)
    }

    fn of(legs: Vec<Leg>) -> Self {
        Self { legs, customs: Vec::new() }
    }

    fn with_legs(mut self, change: impl Fn(&mut Leg)) -> Self {
        self.legs.iter_mut().for_each(change);
        self
    }

    fn only_to(mut self, purpose: Purpose) -> Self {
        for custom in &mut self.customs {
            custom.purpose = custom.purpose.shared_with(purpose);
        }
        self.with_legs(|leg| leg.purpose = leg.purpose.shared_with(purpose))
    }
}
