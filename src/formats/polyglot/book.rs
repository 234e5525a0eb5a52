//! Reading a book, and looking a position up in it.

use std::path::Path;
use std::{fmt, io};

use rand::seq::IndexedRandom;

use super::keys::KEYS;
use crate::rules::board::{Color, Kind, Move, Square, attacks};
use crate::rules::chess::Chess;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;

const ENTRY_BYTES: usize = 16;
const MAX_BYTES: u64 = 1 << 30;

/// An opening book, held in memory. The [module](super) has an example.
#[derive(Clone)]
pub struct Book(
    /// Entries sorted by key. Each is a big-endian key, move, weight and four unused bytes.
    Vec<u8>,
);

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("entries", &(self.0.len() / ENTRY_BYTES)).finish()
    }
}

impl Book {
    /// Reads a `.bin` file of at most 1 GiB.
    pub fn load(path: impl AsRef<Path>) -> io::Result<Self> {
        let metadata = path.as_ref().metadata()?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(io::Error::other("a book must be a file of at most 1 GiB"));
        }
        Self::from_bytes(std::fs::read(path)?)
    }

    /// The book in these bytes, if they are one.
    pub fn from_bytes(bytes: Vec<u8>) -> io::Result<Self> {
        let (entries, rest) = bytes.as_chunks::<ENTRY_BYTES>();
        if !rest.is_empty() || !entries.is_sorted_by_key(key_of) {
            return Err(io::Error::other(
                "it is not a Polyglot book: those are sorted entries of 16 bytes",
            ));
        }
        Ok(Self(bytes))
    }

    /// The book's legal moves with their weights, in its own order. Those of weight 0 are left
    /// out. For `last_move`, see [`key`].
    pub fn moves(&self, position: &Chess, last_move: Option<Move>) -> Vec<(Move, u16)> {
        let (entries, key) = (self.0.as_chunks::<ENTRY_BYTES>().0, key(position, last_move));
        let first = entries.partition_point(|entry| key_of(entry) < key);
        let decoded =
            entries[first..].iter().take_while(|entry| key_of(entry) == key).filter_map(|entry| {
                let [mv, weight] = [8, 10].map(|at| u16::from_be_bytes([entry[at], entry[at + 1]]));
                Some((decode_move(position, mv)?, weight))
            });
        decoded.filter(|&(_, weight)| weight > 0).collect()
    }

    /// One of `moves`, by chance in proportion to its weight.
    pub fn choose(moves: &[(Move, u16)]) -> Option<Move> {
        Self::choose_with(moves, &mut rand::rng())
    }

    pub(crate) fn choose_with(moves: &[(Move, u16)], rng: &mut impl rand::Rng) -> Option<Move> {
        moves.choose_weighted(rng, |&(_, weight)| u64::from(weight)).ok().map(|&(mv, _)| mv)
    }

    /// It tells books apart.
    #[cfg(feature = "cli")]
    pub(crate) fn checksum(&self) -> u32 {
        crc32fast::hash(&self.0)
    }
}

fn key_of(entry: &[u8; ENTRY_BYTES]) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

fn decode_move(position: &Chess, bits: u16) -> Option<Move> {
    let [to, from] = [bits, bits >> 6].map(|square| Square::from_index(square as u8));
    let promotion = ["", "n", "b", "r", "q"].get(usize::from(bits >> 12 & 7))?;
    parse_coordinates(position, &format!("{from}{to}{promotion}")).ok()
}

/// The key that books have for a position.
///
/// It counts an en passant square whenever a pawn stands ready, even if the capture is illegal. A
/// position remembers such a square from its FEN; after a move, give that as `last_move`.
pub fn key(position: &Chess, last_move: Option<Move>) -> u64 {
    let board = position.board();
    let pieces = board.iter().map(|(square, piece)| 64 * (piece.index() ^ 1) + square.index());
    let castling = position.castling_rooks().into_iter().map(|rook| {
        let color = board.mover(rook).color();
        768 + 2 * color.index() + usize::from(rook < board.king(color))
    });
    let en_passant =
        passed_square(position, last_move).map(|square| 772 + usize::from(square.file()));
    let turn = (position.side_to_move() == Color::White).then_some(780);
    pieces.chain(castling).chain(en_passant).chain(turn).fold(0, |key, index| key ^ KEYS[index])
}

fn passed_square(position: &Chess, last_move: Option<Move>) -> Option<Square> {
    let (board, us) = (position.board(), position.side_to_move());
    let double_step = last_move.filter(|mv| {
        board.of_kind(Kind::PAWN).contains(mv.to()) && mv.from().distance(mv.to()) == 2
    });
    let passed = double_step.map(|mv| mv.to().step(us.forward())).or(position.passed_square());
    passed.filter(|&square| (attacks::pawn(!us, square) & board.pieces(us, Kind::PAWN)).any())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(moves: &str) -> (Chess, Option<Move>) {
        let mut position = Chess::default();
        let mut last = None;
        for text in moves.split_whitespace() {
            last = parse_coordinates(&position, text).ok();
            position.make(last.unwrap());
        }
        (position, last)
    }

    #[test]
    fn keys_are_those_of_the_format() {
        for (moves, expected) in [
            ("", 0x463b_9618_1691_fc9c),
            ("e2e4", 0x823c_9b50_fd11_4196),
            ("e2e4 d7d5 e4e5 f7f5", 0x22a4_8b5a_8e47_ff78),
            ("e2e4 d7d5 e4e5 f7f5 e1e2 e8f7", 0x00fd_d303_c946_bdd9),
            ("a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3", 0x5c3f_9b82_9b27_9560),
        ] {
            let (position, last) = after(moves);
            assert_eq!(key(&position, last), expected, "{moves}");
            assert_eq!(key(&position, None), expected, "{moves}");
        }
    }

    #[test]
    fn a_pinned_pawn_counts_from_a_fen_as_after_a_move() {
        let mut played: Chess = "4k3/2p5/8/KP5r/8/8/8/8 b - - 0 1".parse().unwrap();
        let double_step = parse_coordinates(&played, "c7c5").unwrap();
        played.make(double_step);
        let mut given: Chess = "4k3/8/8/KPp4r/8/8/8/8 w - c6 0 2".parse().unwrap();
        let without: Chess = "4k3/8/8/KPp4r/8/8/8/8 w - - 0 2".parse().unwrap();
        let expected = key(&without, None) ^ KEYS[772 + 2];
        assert_eq!([key(&given, None), key(&played, Some(double_step))], [expected; 2]);
        assert_eq!(given, without);
        for text in ["a5a4", "e8e7", "a4a5", "e7e8"] {
            given.make(parse_coordinates(&given, text).unwrap());
        }
        assert_eq!(key(&given, None), key(&without, None));
    }

    #[test]
    fn illegal_and_weightless_moves_are_left_out() {
        let (position, last) = after("e2e4 e7e5 g1f3 g8f6 f1c4 f8c5");
        let entry = |from: u16, to: u16, weight: u16| {
            [
                &key(&position, last).to_be_bytes()[..],
                &(from << 6 | to).to_be_bytes(),
                &weight.to_be_bytes(),
                &[0; 4],
            ]
            .concat()
        };
        let book =
            Book::from_bytes([entry(4, 7, 9), entry(4, 63, 5), entry(11, 19, 0)].concat()).unwrap();
        assert_eq!(
            book.moves(&position, last),
            [(parse_coordinates(&position, "e1g1").unwrap(), 9)]
        );
        assert_eq!(book.moves(&Chess::default(), None), []);
        assert!(Book::from_bytes(vec![0; 17]).is_err());
        assert!(Book::from_bytes([[1; 16], [0; 16]].concat()).is_err());
    }
}
