//! What a line of play wins and loses.

use crate::rules::board::{Bitboard, Color, Kind, Move, Square};
use crate::rules::fairy::Blueprint;
use crate::rules::position::{Position, Rules};
use crate::rules::variant::{AnyPosition, Variant, with_rules};
use crate::tools::pieces::{self, indefinite, listed};

/// Pieces whose values differ by less than this are an even trade.
pub(super) const EVEN: i32 = 50;

/// A gain must stand after the first of two numbers of plies, and last until the second.
const HORIZONS: [(usize, usize); 2] = [(4, 8), (8, 12)];

/// The names, values and attacks of a variant's pieces.
pub(super) struct Material<'a> {
    position: &'a AnyPosition,
    blueprint: Blueprint,
}

/// The pieces that a line wins and loses for the side that begins it, less the even trades.
#[derive(Default)]
pub(super) struct Balance {
    pub won: Vec<Kind>,
    pub lost: Vec<Kind>,
    /// What the pawns of that side and of the other have become.
    pub promoted: [Vec<Kind>; 2],
    /// In all, with a pawn near 100.
    pub gain: i32,
    /// The length of the line that was counted.
    pub plies: usize,
}

struct Capture {
    /// In its line.
    index: usize,
    square: Square,
    victim: Kind,
}

impl<'a> Material<'a> {
    pub fn new(position: &'a AnyPosition) -> Self {
        Self { position, blueprint: pieces::blueprint(&Variant::of(position)) }
    }

    /// Whether a capture takes one piece, and is good for the side that makes it.
    pub fn counts(&self) -> bool {
        !(self.blueprint.rules.explosions || self.blueprint.rules.is_losing_chess())
    }

    pub fn value(&self, kind: Kind) -> i32 {
        with_rules!(self.position, position => position.value_of(kind))
    }

    pub fn name(&self, kind: Kind) -> String {
        let letter = self.position.letter(kind.of(Color::White));
        pieces::with_letter(&self.blueprint, letter).map_or("piece".into(), pieces::name)
    }

    /// `a rook and two pawns`.
    pub fn names(&self, kinds: &[Kind]) -> String {
        let groups = kinds.chunk_by(Kind::eq).map(|same| match (same.len(), self.name(same[0])) {
            (1, name) => indefinite(&name),
            (2, name) => format!("two {name}s"),
            (count, name) => format!("{count} {name}s"),
        });
        listed(&groups.collect::<Vec<_>>(), "and")
    }

    /// The squares that the piece on `from` attacks.
    pub fn attacks(&self, position: &AnyPosition, from: Square, occupied: Bitboard) -> Bitboard {
        let attacks = position.board().piece_at(from).and_then(|piece| {
            let movement = &pieces::with_letter(&self.blueprint, position.letter(piece))?.movement;
            Some(movement.attacks(piece.color(), from, occupied))
        });
        attacks.unwrap_or(Bitboard::EMPTY)
    }

    /// The lasting results of a line, nearest first, without what its first `skipped` plies take. Each
    /// is counted where no exchange is half done, and of a near and a far count it is the more modest.
    pub fn balances(&self, line: &[Move], skipped: usize) -> [Balance; 2] {
        let quiet = self.quiet_plies(line);
        let count = |horizon| {
            let plies = quiet.iter().find(|&&plies| plies >= horizon).or(quiet.last());
            self.count(&line[..plies.copied().unwrap_or(0)], skipped)
        };
        let [near, far] = HORIZONS.map(|(near, far)| {
            let (near, far) = (count(near), count(far));
            if near.gain.abs() <= EVEN || near.gain.signum() != far.gain.signum() {
                Balance::default()
            } else if far.gain.abs() + EVEN < near.gain.abs() {
                far
            } else {
                near
            }
        });
        // Engines disagree about a lone pawn that falls deep in a line.
        let is_a_pawn = [&far.won[..], &far.lost].concat() == [Kind::PAWN];
        [
            near,
            if is_a_pawn && far.promoted.iter().all(Vec::is_empty) {
                Balance::default()
            } else {
                far
            },
        ]
    }

    /// The lengths of the line after which nobody is in check or about to take something.
    fn quiet_plies(&self, line: &[Move]) -> Vec<usize> {
        let mut position = self.position.clone();
        let mut quiet = Vec::new();
        for (index, &mv) in line.iter().enumerate() {
            position.make(mv);
            let board = position.board();
            let is_tactical = |mv: Move| board.victim(mv).is_some() || mv.promotion().is_some();
            let goes_on = match line.get(index + 1) {
                Some(&next) => position.in_check() || is_tactical(next),
                None => position.legal_moves().into_iter().any(|mv| wins_exchange(&position, mv)),
            };
            quiet.extend((!goes_on).then_some(index + 1));
        }
        quiet
    }

    fn count(&self, line: &[Move], skipped: usize) -> Balance {
        let mut position = self.position.clone();
        let mut balance = Balance { plies: line.len(), ..Balance::default() };
        let mut captures = Vec::new();
        for (index, &mv) in line.iter().enumerate() {
            if let Some(victim) = position.board().victim(mv).filter(|_| index >= skipped) {
                captures.push(Capture { index, square: mv.to(), victim });
                balance.gain += [1, -1][index % 2] * self.value(victim);
            }
            if let Some(kind) = mv.promotion() {
                balance.promoted[index % 2].push(kind);
                balance.gain += [1, -1][index % 2] * (self.value(kind) - self.value(Kind::PAWN));
            }
            position.make(mv);
        }
        // A capture and its recapture cancel first, so that what remains is the piece that was won.
        self.cancel(&mut captures, |one, other| {
            one.square == other.square && one.index + 1 == other.index
        });
        self.cancel(&mut captures, |one, other| one.victim == other.victim);
        self.cancel(&mut captures, |_, _| true);
        captures.sort_by_key(|it| (-self.value(it.victim), it.victim));
        for Capture { index, victim, .. } in captures {
            [&mut balance.won, &mut balance.lost][index % 2].push(victim);
        }
        balance
    }

    /// Removes the even trades that `are_paired`, from the end: the first piece to fall is the point.
    fn cancel(&self, captures: &mut Vec<Capture>, are_paired: fn(&Capture, &Capture) -> bool) {
        let is_trade = |one: &Capture, other: &Capture| {
            one.index % 2 != other.index % 2
                && (self.value(one.victim) - self.value(other.victim)).abs() < EVEN
                && are_paired(one, other)
        };
        while let Some((earlier, later)) = (0..captures.len()).rev().find_map(|later| {
            Some((captures[..later].iter().rposition(|it| is_trade(it, &captures[later]))?, later))
        }) {
            captures.remove(later);
            captures.remove(earlier);
        }
    }
}

/// Whether a move gains material by static exchange evaluation.
pub(super) fn wins_exchange(position: &AnyPosition, mv: Move) -> bool {
    with_rules!(position, position => position.see_at_least(mv, EVEN))
}
