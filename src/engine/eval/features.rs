//! The network's inputs: one for each piece on each square, as either side sees the board, and which
//! others there are.

use super::wdl::Scale;
use crate::rules::board::{Bitboard, Board, Color, Kind, Piece, Square};
#[cfg(feature = "cli")]
use crate::rules::fairy::Fairy;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
#[cfg(feature = "cli")]
use crate::rules::variant::Variant;

/// Inputs come in planes of 64, ours and then theirs.
pub(crate) const PAIR_OF_PLANES: usize = 128;
const FLIP: usize = 56;
const MIRROR: usize = 7;

/// The inputs for the pieces of chess. Each king bucket has its own.
pub(crate) const PIECE_INPUTS: usize = 6 * PAIR_OF_PLANES;
const KING_BUCKETS: usize = 6;
/// By the rank of a side's own king, for the two outer files and the two inner ones.
const KING_BUCKET: [[u8; 2]; 8] = [[0, 1], [2, 3], [4; 2], [4; 2], [5; 2], [5; 2], [5; 2], [5; 2]];

/// What a network for chess sees besides the pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extras {
    None,
    /// Every attack input, even those that cost more time than they earn.
    AllAttacks,
    /// King buckets, pawn pairs, and the attack inputs that earn their time.
    Standard,
}

/// Which inputs a network has, and so which rules it can judge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FeatureSet {
    /// The variant's name, or none for chess and Chess960.
    pub variant: Option<String>,
    /// Each kind of piece has a pair of planes. A variant has one more, for its [`Counters`].
    pub kinds: usize,
    /// Whether Black sees the board upside down.
    pub flips: bool,
    /// Whether a side whose king is on the right sees the board mirrored.
    pub mirrors: bool,
}

impl FeatureSet {
    pub const CHESS: Self = Self { variant: None, kinds: 6, flips: true, mirrors: true };

    pub fn scale(&self) -> Scale {
        if self.variant.is_some() { Scale::Points } else { Scale::HalfWon }
    }

    #[cfg(feature = "cli")]
    pub fn of(variant: &Variant) -> Self {
        let AnyPosition::Fairy(start) = variant.start() else { return Self::CHESS };
        let last_kind = start.tables().piece_kinds().iter().map(|kind| kind.index()).max();
        Self {
            variant: Some(variant.name().into()),
            kinds: last_kind.map_or(0, |index| index + 1).max(Self::CHESS.kinds),
            flips: is_symmetric(&start, FLIP),
            mirrors: is_symmetric(&start, MIRROR),
        }
    }

    pub fn name(&self) -> &str {
        self.variant.as_deref().unwrap_or("chess")
    }

    pub fn suits(&self, position: &AnyPosition) -> bool {
        match position {
            AnyPosition::Chess(_) => self.variant.is_none(),
            AnyPosition::Fairy(fairy) => self.variant.as_deref() == Some(fairy.army().name()),
        }
    }

    /// What a newly trained network sees.
    pub fn extras(&self) -> Extras {
        if self.variant.is_some() { Extras::None } else { Extras::Standard }
    }

    /// The inputs that feed every neuron.
    #[inline(always)]
    pub fn inputs(&self, extras: Extras) -> usize {
        match extras {
            Extras::Standard => KING_BUCKETS * PIECE_INPUTS,
            _ => PAIR_OF_PLANES * (self.kinds + usize::from(self.variant.is_some())),
        }
    }

    /// The input for a square of a [`Counters::plane`].
    #[inline(always)]
    pub fn counter(&self, view: View, owner: Color, square: Square) -> usize {
        PAIR_OF_PLANES * self.kinds + 64 * usize::from(owner != view.color) + square.index()
    }

    #[inline(always)]
    pub fn view(&self, extras: Extras, board: &Board, color: Color) -> View {
        if extras == Extras::Standard {
            return View::of_chess(color, board.king(color), true);
        }
        let king = board.pieces(color, Kind::KING).first();
        let flip = if self.flips { color.choose(0, FLIP) } else { 0 };
        let is_mirrored = self.mirrors && king.is_some_and(|king| king.file() >= 4);
        View { color, turn: (flip | if is_mirrored { MIRROR } else { 0 }) as u8, king_bucket: 0 }
    }
}

/// Whether every piece moves alike, and has the same goal, when each square is turned by this
/// exclusive or. A flip also swaps the colours.
#[cfg(feature = "cli")]
fn is_symmetric(position: &Fairy, turn: usize) -> bool {
    let tables = position.tables();
    let square = |square: Square| Square::from_index((square.index() ^ turn) as u8);
    let set = |set: Bitboard| {
        set.into_iter().fold(Bitboard::EMPTY, |all, one| all | Bitboard::of(square(one)))
    };
    Color::ALL.into_iter().all(|color| {
        let other = if turn == FLIP { !color } else { color };
        let moves_alike = |kind: Kind, from| {
            let (moves, attacks) = tables.moves_and_attacks(kind.of(color), from, Bitboard::EMPTY);
            let turned = tables.moves_and_attacks(kind.of(other), square(from), Bitboard::EMPTY);
            // A first double step is too small a difference to give up the symmetry for.
            set(attacks) == turned.1 && (kind == Kind::PAWN || set(moves) == turned.0)
        };
        let goals = tables.rules.goal.regions;
        set(goals[color.index()]) == goals[other.index()]
            && tables
                .piece_kinds()
                .iter()
                .all(|&kind| Bitboard::FULL.into_iter().all(|from| moves_alike(kind, from)))
    })
}

/// How one side sees the board: from its own back rank, with its king on the left half. Chess is
/// nearly symmetric both ways, so what is learned of one view serves for four.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct View {
    pub color: Color,
    /// The exclusive or that takes a square to where this side sees it.
    turn: u8,
    king_bucket: u8,
}

impl View {
    /// How many there can be.
    pub const COUNT: usize = 4 * KING_BUCKETS;

    #[inline(always)]
    pub fn of_chess(color: Color, king: Square, has_king_buckets: bool) -> Self {
        let turn = color.choose(0, FLIP) | if king.file() >= 4 { MIRROR } else { 0 };
        let seen = king.index() ^ turn;
        let king_bucket = if has_king_buckets { KING_BUCKET[seen / 8][seen / 2 % 2] } else { 0 };
        Self { color, turn: turn as u8, king_bucket }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        4 * usize::from(self.king_bucket) + 2 * self.color.index() + usize::from(self.turn & 1)
    }

    /// A piece's place among the inputs of one king bucket.
    #[inline(always)]
    pub fn piece(self, piece: Piece, square: Square) -> usize {
        (piece.index() ^ self.color.index()) * 64 + (square.index() ^ usize::from(self.turn))
    }

    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        PIECE_INPUTS * usize::from(self.king_bucket) + self.piece(piece, square)
    }
}

/// What one side has off the board, as eight counts of four bits: its pieces in hand by kind, and
/// last the checks that it must still give.
#[derive(Clone, Copy)]
pub(crate) struct Counters(u32);

impl Counters {
    #[inline(always)]
    pub fn of(position: &impl Position, color: Color) -> Self {
        let mut counts = [0; 8];
        if let Some(pocket) = position.pocket(color) {
            pocket.iter().for_each(|(kind, count)| counts[kind.index().min(6)] += count);
        }
        counts[7] = position.checks_left(color).unwrap_or(0);
        Self(counts.iter().rev().fold(0, |packed, &count| packed << 4 | count.min(8)))
    }

    /// A plane with a rank for each count, on which that many inputs are set.
    #[inline(always)]
    pub fn plane(self) -> Bitboard {
        let (mut plane, mut counts, mut rank) = (0, self.0, 0);
        while counts != 0 {
            plane |= ((1 << (counts & 15)) - 1) << (8 * rank);
            (counts, rank) = (counts >> 4, rank + 1);
        }
        Bitboard(plane)
    }
}

/// Which of `buckets` output layers judges a board with this many pieces.
#[inline(always)]
pub(crate) fn bucket(pieces: u32, buckets: usize) -> usize {
    (pieces.clamp(1, 32) as usize - 1) * buckets / 32
}
