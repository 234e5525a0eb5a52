//! Where games start: a book in EPD, PGN or Polyglot, or random moves.

use std::collections::BTreeMap;
use std::io::BufRead;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::book::{Book, BookError};
use super::quiet::quiet_opening;
use crate::formats::polyglot;
use crate::rules::board::Move;
use crate::rules::chess::Chess;
use crate::rules::game::{Game, Status};
use crate::rules::position::Position;
use crate::rules::variant::{Variant, Variants};

const RANDOM_PLIES: usize = 8;
/// A Polyglot book may go round in circles.
const POLYGLOT_PLIES: usize = 40;

/// Which of a book's openings come first. By default it is shuffled.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Order {
    pub is_sequential: bool,
    /// So many go to the back of the queue.
    pub skipped: u64,
}

/// Which openings a match wants.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    /// With none, a book speaks for itself and random openings are chess.
    pub variant: Option<Variant>,
    /// The length of a random opening, or where to cut a PGN game.
    pub plies: Option<usize>,
    /// The most that will be played.
    pub count: u64,
    pub seed: u64,
    pub order: Order,
}

/// An opening for every pair of games. The same selection gives the same ones, and a larger
/// count only adds to them, so that a match can be extended.
pub(crate) struct Openings {
    selection: Selection,
    /// Empty if the openings are random.
    book: Vec<Game>,
    /// Guides the random moves.
    polyglot: Option<polyglot::Book>,
    checksum: u32,
}

impl Openings {
    pub fn random(selection: Selection) -> Self {
        let checksum = selection.plies.unwrap_or(RANDOM_PLIES) as u32;
        Self { selection, book: Vec::new(), polyglot: None, checksum }
    }

    /// Random walks through a book, by its weights.
    pub fn polyglot(book: polyglot::Book, selection: Selection) -> Result<Self, BookError> {
        let refuse = |problem: &str| BookError::Unplayable {
            place: "the start".into(),
            problem: problem.into(),
        };
        if selection.variant.as_ref().is_some_and(|variant| variant.name() != "chess") {
            return Err(refuse("a Polyglot book is for standard chess"));
        }
        if book.moves(&Chess::default(), None).is_empty() {
            return Err(refuse("the book has no move there"));
        }
        let checksum = book.checksum() ^ selection.plies.unwrap_or(POLYGLOT_PLIES) as u32;
        Ok(Self { selection, book: Vec::new(), polyglot: Some(book), checksum })
    }

    /// Checks a whole book, and keeps as large a random sample of it as the match can use.
    pub fn read(
        source: impl BufRead,
        variants: Variants,
        selection: Selection,
    ) -> Result<Self, BookError> {
        let mut sample = Sample::new(&selection);
        let book = Book { variants, variant: selection.variant.clone(), plies: selection.plies };
        book.read(source, |opening| sample.offer(opening))?;
        let (mut book, checksum): (Vec<_>, _) =
            (sample.kept.into_values().collect(), sample.checksum.finalize());
        let Order { is_sequential, skipped } = selection.order;
        if skipped >= sample.offered {
            let (place, problem) =
                ("the start".into(), format!("it has only {} openings", sample.offered));
            return Err(BookError::Unplayable { place, problem });
        }
        book.rotate_left(if is_sequential { 0 } else { skipped as usize });
        Ok(Self { selection, book, polyglot: None, checksum })
    }

    /// It tells books apart, and lengths of random openings. The seed and the count play no part.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// An opening of the book that needs `UCI_Chess960` if the first does not, or the reverse.
    pub fn other_castling(&self) -> Option<&Game> {
        let first = self.book.first()?.start().is_chess960();
        self.book.iter().find(|opening| opening.start().is_chess960() != first)
    }

    /// The size of a book that is too small for the match, and so starts again.
    pub fn repeat_after(&self) -> Option<usize> {
        Some(self.book.len()).filter(|&size| (1..self.selection.count).contains(&(size as u64)))
    }

    /// The game after the opening of a pair.
    pub fn game(&self, pair: u64) -> Game {
        if let Some(index) = pair.checked_rem(self.book.len() as u64) {
            return self.book[index as usize].clone();
        }
        let Selection { variant, plies, seed, .. } = &self.selection;
        // Neighbouring seeds must not share openings, so the seed is scrambled first.
        let first: u64 = Xoshiro256PlusPlus::seed_from_u64(*seed).random();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(first.wrapping_add(pair));
        if let Some(book) = &self.polyglot {
            return walk(book, plies.unwrap_or(POLYGLOT_PLIES), &mut rng);
        }
        quiet_opening(&variant.clone().unwrap_or_default(), plies.unwrap_or(RANDOM_PLIES), &mut rng)
    }
}

/// It stops short of a move that would end the game.
fn walk(book: &polyglot::Book, plies: usize, rng: &mut impl RngExt) -> Game {
    let (mut game, mut position) = (Game::new(), Chess::default());
    while game.moves().len() < plies {
        let moves = book.moves(&position, game.moves().next_back());
        let Some(mv) = polyglot::Book::choose_with(&moves, rng) else { break };
        game.advance(mv);
        position.make(mv);
        if !matches!(game.status(), Status::Active | Status::Check) {
            game.undo();
            break;
        }
    }
    game
}

/// Each opening gets a key, and those with the lowest keys are kept, in that order.
struct Sample<'a> {
    selection: &'a Selection,
    /// The one that was asked for, or else that of the first opening.
    variant: Option<Variant>,
    kept: BTreeMap<u128, Game>,
    rng: Xoshiro256PlusPlus,
    offered: u64,
    /// Of every opening, kept or not.
    checksum: crc32fast::Hasher,
}

impl<'a> Sample<'a> {
    fn new(selection: &'a Selection) -> Self {
        let variant = selection.variant.clone();
        let rng = Xoshiro256PlusPlus::seed_from_u64(selection.seed);
        Self {
            selection,
            variant,
            kept: BTreeMap::new(),
            rng,
            offered: 0,
            checksum: crc32fast::Hasher::new(),
        }
    }

    fn offer(&mut self, opening: Game) -> Result<(), String> {
        self.check(&opening)?;
        self.checksum.update(opening.position().fen().as_bytes());
        let Selection { count, order: Order { is_sequential, skipped }, .. } = *self.selection;
        let (key, wanted) = match is_sequential {
            true => (self.offered.wrapping_sub(skipped).into(), count),
            false => (self.rng.random(), count.saturating_add(skipped)),
        };
        self.kept.insert(key, opening);
        self.offered += 1;
        if self.kept.len() as u64 > wanted {
            self.kept.pop_last();
        }
        Ok(())
    }

    fn check(&mut self, opening: &Game) -> Result<(), String> {
        let variant = Variant::of(opening.start());
        let expected = self.variant.get_or_insert_with(|| variant.clone()).name();
        if expected != variant.name() {
            let found = variant.name();
            return Err(format!("it is {found}, but the match is {expected}; see --variant"));
        }
        if opening.moves().any(|mv| mv == Move::NULL) {
            return Err("it holds a null move".into());
        }
        match opening.status() {
            Status::Active | Status::Check => Ok(()),
            status if opening.moves().len() == 0 => Err(format!("the game is over by {status}")),
            status => Err(format!("it ends by {status}; cut it short with --opening-plies")),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn read(text: &str, count: u64, seed: u64) -> Result<Openings, String> {
        let selection =
            Selection { variant: None, plies: Some(4), count, seed, order: Order::default() };
        Openings::read(text.as_bytes(), Variants::default(), selection).map_err(|e| e.to_string())
    }

    fn numbered_book() -> String {
        (1..=50).map(|number| format!("4k3/8/8/8/8/8/8/R3K3 w - - 0 {number}\r\n")).collect()
    }

    #[test]
    fn a_small_book_is_played_whole_before_it_repeats() {
        let openings = read(&numbered_book(), 60, 1).unwrap();
        let number = |pair| openings.game(pair).position().fullmove_number();
        assert_eq!((0..50).map(number).collect::<HashSet<_>>().len(), 50);
        assert_eq!((number(53), openings.repeat_after()), (number(3), Some(50)));
    }

    #[test]
    fn a_large_book_is_sampled_from_end_to_end() {
        let pick = |seed| read(&numbered_book(), 1, seed).unwrap().game(0).position().fen();
        assert_eq!(pick(5), pick(5));
        assert_eq!((0..400).map(pick).collect::<HashSet<_>>().len(), 50);
    }

    #[test]
    fn a_longer_match_begins_with_the_same_openings() {
        let [short, long] = [5, 20].map(|count| read(&numbered_book(), count, 1).unwrap());
        let fen = |openings: &Openings, pair| openings.game(pair).position().fen();
        assert!((0..5).all(|pair| fen(&short, pair) == fen(&long, pair)));
    }

    #[test]
    fn a_start_skips_openings_and_comes_round_to_them() {
        let numbers = |is_sequential, skipped| {
            let order = Order { is_sequential, skipped };
            let selection = Selection { variant: None, plies: None, count: 4, seed: 1, order };
            let openings =
                Openings::read(numbered_book().as_bytes(), Variants::default(), selection);
            openings
                .ok()
                .map(|it| [0, 1, 2, 3].map(|pair| it.game(pair).position().fullmove_number()))
        };
        assert_eq!(numbers(true, 48), Some([49, 50, 1, 2]));
        assert_eq!(numbers(false, 0).unwrap()[2..], numbers(false, 2).unwrap()[..2]);
        assert_eq!(numbers(true, 50), None);
    }

    #[test]
    fn pgn_is_recognised_with_or_without_tags_and_is_cut() {
        let with_fen = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n\n1. Ra2 Kd8 2. Ra3 Kc8 3. Ra4 *";
        for text in [with_fen, "1. e4 e5 2. Nf3 Nc6 3. Bb5 *"] {
            assert_eq!(read(text, 1, 1).unwrap().game(0).moves().len(), 4);
        }
    }

    #[test]
    fn a_book_that_starts_as_chess960_stays_so() {
        let openings =
            read("4k3/8/8/8/8/8/8/1R2K3 w B -\n4k3/8/8/8/8/8/8/R3K3 w Q -", 2, 1).unwrap();
        assert!((0..2).all(|pair| openings.game(pair).position().is_chess960()));
    }

    #[test]
    fn a_fault_is_named_with_its_place() {
        let rook = "4k3/8/8/8/8/8/8/R3K3 w - -";
        let cases = [
            (String::new(), "it holds no positions"),
            (format!("{rook}\n8/8/8/8/8/8/8/R3K3 w - -"), "line 2: "),
            (format!("{rook}\n\n7k/5Q2/6K1/8/8/8/8/8 b - -"), "line 3: the game is over by stale"),
            (format!("{rook}\n4k3/8/8/8/8/8/8/1R2K3 w B -"), "line 2: it is chess960, but"),
            ("1. e4 *\n\n1. f3 e5 2. g4 Qh4# 0-1".into(), "game 2: it ends by checkmate"),
            ("1. e4 -- 2. d4 *".into(), "game 1: it holds a null move"),
            ("1. e4 e4 *".into(), "line 1: game 1, move 1... e4"),
        ];
        for (text, expected) in cases {
            let error = read(&text, 9, 1).err().unwrap();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
