//! Random positions that are rich in pins, castling, en passant and promotion.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::test_position::TestPosition;
use crate::rules::board::{Bitboard, Color, Square, attacks};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

/// One side's pieces. No position has more, since some engines count on that.
const FULL_SET: &str = "kqrrbbnnpppppppp";

/// An endless run of positions. Those of chess and Chess960 are rich in pins, castling, en passant
/// and promotion, and other variants' come from random games. The [module](super) has an example.
#[derive(Clone, Debug)]
pub struct RandomPositions {
    variant: Variant,
    rng: Rng,
}

impl Iterator for RandomPositions {
    type Item = TestPosition;

    fn next(&mut self) -> Option<TestPosition> {
        Some(self.draw())
    }
}

impl RandomPositions {
    /// The same seed gives the same positions.
    pub fn new(variant: Variant, seed: u64) -> Self {
        Self { variant, rng: Rng::seed_from_u64(seed) }
    }

    /// A position as a bare FEN. Any check or en passant square in it comes from a real move.
    fn draw(&mut self) -> TestPosition {
        let mut test = match self.variant {
            Variant::Chess | Variant::Chess960 => self.composed(),
            _ => TestPosition::new(self.variant.start(), None),
        };
        if test.moves().is_empty() {
            let longest = if matches!(self.variant, Variant::Fairy(_)) { 150 } else { 2 };
            for _ in 0..self.rng.random_range(0..=longest) {
                let Some(&mv) = test.position().legal_moves().choose(&mut self.rng) else { break };
                test.push(mv);
            }
        }
        test.skipping(test.moves().len())
    }

    /// A composed position, with its double step played if that is legal.
    fn composed(&mut self) -> TestPosition {
        loop {
            let mut composer =
                Composer::new(&mut self.rng, matches!(self.variant, Variant::Chess960));
            let double_step = composer.set();
            let is_calm = |position: &AnyPosition| !position.in_check();
            let Some(position) = self.variant.position(&composer.fen()).ok().filter(is_calm) else {
                continue;
            };
            let (from, to) = double_step.unwrap_or_default();
            let moves = position.legal_moves_between(from, to);
            let mut test = TestPosition::new(position, None);
            moves.into_iter().for_each(|mv| test.push(mv));
            return test;
        }
    }
}

/// A board that is being set up. A piece whose square is taken is left out.
struct Composer<'a> {
    rng: &'a mut Rng,
    chess960: bool,
    mover: Color,
    letters: [Option<char>; 64],
    /// Each side's pieces that are not on the board.
    spare: [String; 2],
    castling: String,
}

impl<'a> Composer<'a> {
    fn new(rng: &'a mut Rng, chess960: bool) -> Self {
        let (mover, spare) = (Color::ALL[rng.random_range(0..2)], [FULL_SET; 2].map(String::from));
        Self { rng, chess960, mover, letters: [None; 64], spare, castling: String::new() }
    }

    /// Places the pieces, and returns the squares of a double step that invites en passant.
    fn set(&mut self) -> Option<(Bitboard, Bitboard)> {
        let kings = Color::ALL.map(|side| self.place_king(side));
        let defender = kings[(!self.mover).index()];
        let double_step = self.rng.random_bool(0.5).then(|| self.place_en_passant(defender));
        for (side, king) in Color::ALL.into_iter().zip(kings) {
            for _ in 0..self.rng.random_range(0..=3) {
                self.place_pin(side, king, Bitboard::FULL);
            }
            for _ in 0..self.rng.random_range(0..=2) {
                self.scatter(side, "p", Bitboard::relative_rank(side, 6));
            }
            for _ in 0..self.rng.random_range(0..=6) {
                self.scatter(side, FULL_SET, Bitboard::FULL);
            }
        }
        double_step
    }

    fn place_king(&mut self, side: Color) -> Square {
        let home = |file| Square::at(file, 0).relative_to(side);
        if self.rng.random_bool(0.4) {
            // On its fifth rank, en passant can uncover a check along the rank.
            let rank = if self.rng.random() { 4 } else { self.rng.random_range(0..8) };
            let king = Square::at(self.rng.random_range(0..8), rank).relative_to(side);
            self.put(side, 'k', king);
            return king;
        }
        let king = if self.chess960 { self.rng.random_range(1..7) } else { 4 };
        self.put(side, 'k', home(king));
        for (files, corner) in [(king + 1..8, 7), (0..king, 0)] {
            let rook = home(if self.chess960 { self.rng.random_range(files) } else { corner });
            if self.rng.random_bool(0.8) && self.put(side, 'r', rook) {
                self.castling.push(cased(side, rook.file_letter()));
            }
        }
        home(king)
    }

    /// The pawns that could capture are often pinned to their `king`.
    fn place_en_passant(&mut self, king: Square) -> (Bitboard, Bitboard) {
        let (mover, file) = (self.mover, self.rng.random_range(0..8));
        let [from, to] = [1, 3].map(|rank| Square::at(file, rank).relative_to(mover));
        let landing = Bitboard::of(to);
        for _ in 0..2 {
            if let Some(capturer) = self.scatter(!mover, "p", landing.east() | landing.west()) {
                self.place_pin(!mover, king, Bitboard::of(capturer));
            }
        }
        let from = if self.put(mover, 'p', from) { Bitboard::of(from) } else { Bitboard::EMPTY };
        (from, landing)
    }

    /// An enemy slider in line with `side`'s king and one of the squares `through`, and a piece
    /// between them unless one is there.
    fn place_pin(&mut self, side: Color, king: Square, through: Bitboard) {
        let lines = [("qr", attacks::rook_rays(king)), ("qb", attacks::bishop_rays(king))];
        let (sliders, rays) = lines[self.rng.random_range(0..2)];
        let behind = rays.into_iter().filter(|&at| (attacks::between(king, at) & through).any());
        let Some(pinner) = self.scatter(!side, sliders, behind.collect()) else { return };
        let between = attacks::between(king, pinner);
        if between.into_iter().all(|square| self.letters[square.index()].is_none()) {
            self.scatter(side, FULL_SET, between);
        }
    }

    /// Puts one of the pieces `letters` on one of `squares`.
    fn scatter(&mut self, side: Color, letters: &str, squares: Bitboard) -> Option<Square> {
        let letter = letters.chars().filter(|&letter| letter != 'k').choose(self.rng)?;
        let square = squares.into_iter().choose(self.rng)?;
        self.put(side, letter, square).then_some(square)
    }

    fn put(&mut self, side: Color, letter: char, square: Square) -> bool {
        let fits = self.letters[square.index()].is_none()
            && !(letter == 'p' && Bitboard::END_RANKS.contains(square));
        let spare = &mut self.spare[side.index()];
        let Some(index) = spare.find(letter).filter(|_| fits) else { return false };
        self.letters[square.index()] = Some(cased(side, spare.remove(index)));
        true
    }

    fn fen(&self) -> String {
        let rank = |letters: &[Option<char>]| -> String {
            let runs = letters.chunk_by(|one, next| one.is_none() && next.is_none());
            runs.map(|run| run[0].unwrap_or(char::from(b'0' + run.len() as u8))).collect()
        };
        let board: Vec<_> = self.letters.chunks(8).rev().map(rank).collect();
        let castling = if self.castling.is_empty() { "-" } else { &self.castling };
        format!("{} {} {castling} - 0 1", board.join("/"), self.mover.choose('w', 'b'))
    }
}

fn cased(side: Color, letter: char) -> char {
    side.choose(letter.to_ascii_uppercase(), letter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::board::MoveKind;

    #[test]
    fn the_rare_moves_are_common() {
        for variant in [Variant::Chess, Variant::Chess960] {
            let mut random = RandomPositions::new(variant.clone(), 1);
            let tests: Vec<_> = (0..1000).map(|_| random.draw()).collect();
            let allows = |test: &TestPosition, wanted: fn(MoveKind) -> bool| {
                test.position().legal_moves().iter().any(|mv| wanted(mv.kind()))
            };
            let count = |wanted| tests.iter().filter(|test| allows(test, wanted)).count();
            assert!(count(|kind| kind == MoveKind::Castle) > 100);
            assert!(count(|kind| kind == MoveKind::EnPassant) > 100);
            assert!(count(|kind| matches!(kind, MoveKind::Promotion(_))) > 100);
            let names_en_passant = |test: &&TestPosition| test.fen().split(' ').nth(3) != Some("-");
            let named = tests.iter().filter(names_en_passant).count();
            assert!(named > count(|kind| kind == MoveKind::EnPassant) + 5, "some are pinned");
            assert!(tests.iter().all(|test| Variant::of(test.position()).name() == variant.name()));
        }
    }
}
