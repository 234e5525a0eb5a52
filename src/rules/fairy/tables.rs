//! All that play needs to know about an army, in a form that is quick to ask.

use std::array::from_fn;
use std::cmp::Reverse;

use super::blueprint::{PieceType, Role};
use super::leg::Purpose;
use super::movement::Movement;
use super::pattern::Pattern;
use super::pawn_paths::{PawnPath, pawn_paths};
use super::piece_values::{PieceValues, Tapered};
use crate::rules::board::{Bitboard, Board, Color, Kind, Piece, Square};

/// One side's piece of one kind.
struct PiecePatterns {
    captures: Pattern,
    /// Absent if it moves just as it captures.
    moves: Option<Pattern>,
}

impl PiecePatterns {
    fn new(movement: &Movement, color: Color) -> Self {
        let purposes = movement.legs.iter().map(|leg| leg.purpose);
        let mut purposes = purposes.chain(movement.customs.iter().map(|custom| custom.purpose));
        let diverges = purposes.any(|purpose| purpose != Purpose::BOTH);
        Self {
            captures: Pattern::new(movement, Purpose::CAPTURE, color),
            moves: diverges.then(|| Pattern::new(movement, Purpose::MOVE, color)),
        }
    }

    #[inline(always)]
    fn patterns(&self) -> [&Pattern; 2] {
        [self.moves.as_ref().unwrap_or(&self.captures), &self.captures]
    }
}

/// For each square and kind, where a piece might attack that square from.
type Sources = [[Bitboard; Kind::LIMIT]; 64];

pub(crate) struct Tables {
    patterns: [[PiecePatterns; Kind::SLOTS]; 2],
    sources: [Box<Sources>; 2],
    /// For each side and square, where a pawn's double step leads.
    double_steps: [[Bitboard; 64]; 2],
    /// For each side, most valuable first.
    promotions: [Vec<Kind>; 2],
    pawn_paths: [[PawnPath; 64]; 2],
    piece_values: Vec<PieceValues>,
    values: [i32; Kind::SLOTS],
    /// The kinds other than the pawn and the king, cheapest first.
    piece_kinds: Vec<Kind>,
}

impl Tables {
    /// From the piece of each kind, by index.
    pub(super) fn new(piece_types: &[Option<PieceType>]) -> Self {
        let absent = PieceType::new("", '?', Movement::default(), Role::King);
        let piece_type =
            |index: usize| piece_types.get(index).and_then(Option::as_ref).unwrap_or(&absent);
        let patterns =
            Color::ALL.map(|color| from_fn(|i| PiecePatterns::new(&piece_type(i).movement, color)));
        let piece_values: Vec<_> = (patterns[0].iter().enumerate())
            .map(|(index, mover)| PieceValues::new(piece_type(index), mover.patterns()))
            .collect();
        let values = from_fn(|index| {
            let Tapered(middlegame, endgame) = piece_values[index].value;
            i32::midpoint(middlegame, endgame)
        });
        let is_piece =
            |&index: &usize| matches!(piece_type(index).role, Role::Plain | Role::CastlingRook);
        let mut piece_kinds: Vec<_> =
            (0..Kind::LIMIT).filter(is_piece).map(Kind::from_index).collect();
        piece_kinds.sort_by_key(|kind| values[kind.index()]);
        let promotions = Color::ALL.map(|color| {
            let mut kinds = piece_kinds.clone();
            kinds.retain(|kind| piece_type(kind.index()).promoted_to[color.index()]);
            kinds.sort_by_key(|kind| Reverse(values[kind.index()]));
            kinds
        });
        let pawn = |color: Color| patterns[color.index()][Kind::PAWN.index()].patterns();
        Self {
            sources: patterns.each_ref().map(|patterns| sources(patterns)),
            double_steps: Color::ALL
                .map(|it| double_steps(&piece_type(Kind::PAWN.index()).movement, it)),
            pawn_paths: Color::ALL.map(|color| pawn_paths(pawn(color), pawn(!color))),
            patterns,
            promotions,
            piece_values,
            values,
            piece_kinds,
        }
    }

    #[inline(always)]
    fn patterns_of(&self, piece: Piece) -> &PiecePatterns {
        &self.patterns[piece.color().index()][piece.kind().index()]
    }

    #[inline(always)]
    pub(super) fn capture_pattern(&self, piece: Piece) -> &Pattern {
        &self.patterns_of(piece).captures
    }

    /// The squares on which a piece would capture.
    #[inline(always)]
    pub fn attacks(&self, piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
        self.capture_pattern(piece).reach(from, occupied)
    }

    /// The empty squares that a piece can go to, and the squares on which it would capture.
    #[inline(always)]
    pub fn moves_and_attacks(
        &self,
        piece: Piece,
        from: Square,
        occupied: Bitboard,
    ) -> (Bitboard, Bitboard) {
        let attacks = self.attacks(piece, from, occupied);
        let moves = match &self.patterns_of(piece).moves {
            Some(pattern) => pattern.reach(from, occupied),
            None => attacks,
        };
        (moves & !occupied, attacks)
    }

    /// The pieces of `color` that would attack `target` if the other pieces stood right.
    #[inline(always)]
    pub(super) fn possible_attackers(
        &self,
        board: &Board,
        color: Color,
        target: Square,
    ) -> Bitboard {
        let sources = self.sources[color.index()][target.index()].iter().enumerate();
        let placed = sources.map(|(index, &from)| from & board.of_kind(Kind::from_index(index)));
        placed.fold(Bitboard::EMPTY, |all, more| all | more) & board.of_color(color)
    }

    #[inline(always)]
    pub(super) fn is_double_step(&self, color: Color, from: Square, to: Square) -> bool {
        self.double_steps[color.index()][from.index()].contains(to)
    }

    #[inline(always)]
    pub(super) fn promotions(&self, color: Color) -> &[Kind] {
        &self.promotions[color.index()]
    }

    #[inline(always)]
    pub fn pawn_path(&self, color: Color, square: Square) -> &PawnPath {
        &self.pawn_paths[color.index()][square.index()]
    }

    #[inline(always)]
    pub fn piece_values(&self, kind: Kind) -> &PieceValues {
        &self.piece_values[kind.index()]
    }

    /// A kind's worth in exchanges.
    #[inline(always)]
    pub fn value_of(&self, kind: Kind) -> i32 {
        self.values[kind.index()]
    }

    /// The kinds other than the pawn and the king, cheapest first.
    #[inline(always)]
    pub fn piece_kinds(&self) -> &[Kind] {
        &self.piece_kinds
    }
}

fn sources(patterns: &[PiecePatterns]) -> Box<Sources> {
    let mut sources = Box::new([[Bitboard::EMPTY; Kind::LIMIT]; 64]);
    for (index, mover) in patterns.iter().enumerate().take(Kind::LIMIT) {
        for from in Bitboard::FULL {
            for to in mover.captures.range(from) {
                sources[to.index()][index] |= Bitboard::of(from);
            }
        }
    }
    sources
}

/// The targets that only a pawn's first move has, two ranks ahead.
fn double_steps(pawn: &Movement, color: Color) -> [Bitboard; 64] {
    let [first, later] = [true, false].map(|initial| {
        let mut part = pawn.clone();
        part.legs.retain(|leg| leg.initial == initial);
        part
    });
    from_fn(|index| {
        let from = Square::from_index(index as u8);
        let moves = |part: &Movement| part.moves(color, from, Bitboard::EMPTY);
        moves(&first) & !moves(&later) & Bitboard::relative_rank(color, 3)
    })
}
