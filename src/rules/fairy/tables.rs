//! All that play needs to know about a variant, in a form that is quick to ask.

use std::array::from_fn;
use std::cmp::Reverse;

use super::definition::Definition;
use super::leg::Purpose;
use super::movement::Movement;
use super::pattern::Pattern;
use super::piece_type::{PieceType, Role};
use super::piece_values::{PieceValues, Tapered};
use super::routes::{GoalRoute, PawnPath, pawn_paths};
use super::rule_set::RuleSet;
use crate::rules::board::{Bitboard, Board, Color, Kind, Piece, Square};

/// One side's piece of one kind.
struct PiecePatterns {
    captures: Pattern,
    /// Absent if it moves just as it captures.
    moves: Option<Pattern>,
}

impl PiecePatterns {
    fn new(movement: &Movement, color: Color, home: Bitboard) -> Self {
        let purposes = movement.legs.iter().map(|leg| leg.purpose);
        let mut purposes = purposes.chain(movement.customs.iter().map(|custom| custom.purpose));
        let diverges = purposes.any(|purpose| purpose != Purpose::BOTH);
        Self {
            captures: Pattern::new(movement, Purpose::CAPTURE, color, home),
            moves: diverges.then(|| Pattern::new(movement, Purpose::MOVE, color, home)),
        }
    }

    #[inline(always)]
    fn patterns(&self) -> [&Pattern; 2] {
        [self.moves.as_ref().unwrap_or(&self.captures), &self.captures]
    }
}

/// For each square and kind, where a piece might attack that square from.
type Sources = [[Bitboard; Kind::SLOTS]; 64];

pub(crate) struct Tables {
    pub rules: RuleSet,
    /// Whether the piece of `Kind::KING` can be in check.
    pub royal: bool,
    /// For each side, whether it starts with a royal king.
    pub(super) has_king: [bool; 2],
    /// Whether a game can end while there are moves to make.
    pub(super) has_own_endings: bool,
    /// Whether a move can change more than it would in chess.
    pub(super) moves_have_side_effects: bool,
    /// What counts for extinction: a kind, or with `None` all pieces together.
    pub extinction_kinds: Vec<Option<Kind>>,
    /// For each side, those of the kinds that win by reaching the goal.
    pub goal_routes: [Vec<GoalRoute>; 2],
    /// For each side, where a pawn moves as in chess and cannot promote.
    pub(super) orthodox_pawns: [Bitboard; 2],
    patterns: [[PiecePatterns; Kind::SLOTS]; 2],
    sources: [Box<Sources>; 2],
    /// For each side and square, where a double step leads that can be captured en passant.
    double_steps: [[Bitboard; 64]; 2],
    /// For each side, most valuable first.
    promotions: [Vec<Kind>; 2],
    pawn_paths: [[PawnPath; 64]; 2],
    piece_values: Vec<PieceValues>,
    values: [i32; Kind::SLOTS],
    /// The kinds other than the pawn and a royal king, cheapest first.
    piece_kinds: Vec<Kind>,
}

impl Tables {
    pub(super) fn new(definition: &Definition) -> Self {
        let rules = definition.rules.clone();
        let absent = PieceType::new("", '?', Movement::default(), Role::King);
        let piece_type = |index| definition.piece_type(Kind::from_index(index)).unwrap_or(&absent);
        let home = |color: Color| rules.double_step_regions[color.index()];
        let patterns = Color::ALL.map(|it| {
            from_fn(|index| PiecePatterns::new(&piece_type(index).movement, it, home(it)))
        });
        let patterns_of = |color: Color, kind: Kind| -> [&Pattern; 2] {
            let own: &[PiecePatterns; Kind::SLOTS] = &patterns[color.index()];
            own[kind.index()].patterns()
        };
        let piece_values: Vec<_> = (patterns[0].iter().enumerate())
            .map(|(index, own)| PieceValues::new(piece_type(index), own.patterns(), &rules))
            .collect();
        let values = from_fn(|index| {
            let Tapered(middlegame, endgame) = piece_values[index].value;
            i32::midpoint(middlegame, endgame)
        });
        let mut piece_kinds = definition.kinds(|it| !matches!(it.role, Role::Pawn | Role::King));
        piece_kinds.sort_by_key(|kind| values[kind.index()]);
        let promotions = Color::ALL.map(|color| {
            let mut kinds = definition.kinds(|piece| piece.promoted_to[color.index()]);
            kinds.sort_by_key(|kind| Reverse(values[kind.index()]));
            kinds
        });
        let goal_routes = Color::ALL.map(|color| {
            let goal = rules.goal.regions[color.index()];
            let route = |kind| GoalRoute::new(kind, patterns_of(color, kind)[0], goal);
            definition.goal_kinds(color).into_iter().map(route).collect()
        });
        let pawn = &piece_type(Kind::PAWN.index()).movement;
        Self {
            royal: definition.royal,
            has_king: definition.start.has_king,
            has_own_endings: rules.check_counting
                || rules.explosions
                || rules.has_goal()
                || rules.extinction.value.is_some(),
            moves_have_side_effects: rules.explosions || rules.has_pockets() || !definition.royal,
            extinction_kinds: extinction_kinds(definition),
            orthodox_pawns: Color::ALL.map(|color| orthodox_pawns(definition, color)),
            sources: patterns.each_ref().map(|patterns| sources(patterns)),
            double_steps: Color::ALL.map(|color| double_steps(pawn, color, &rules)),
            pawn_paths: Color::ALL
                .map(|it| pawn_paths(patterns_of(it, Kind::PAWN), patterns_of(!it, Kind::PAWN))),
            rules,
            goal_routes,
            patterns,
            promotions,
            piece_values,
            values,
            piece_kinds,
        }
    }

    /// Where a side's royal king stands, if it has one.
    #[inline(always)]
    pub fn king(&self, board: &Board, color: Color) -> Option<Square> {
        board.pieces(color, Kind::KING).first().filter(|_| self.royal)
    }

    #[inline(always)]
    pub fn is_royal(&self, kind: Kind) -> bool {
        self.royal && kind == Kind::KING
    }

    /// Whether both sides' goals are for their royal kings alone.
    #[inline(always)]
    pub fn is_king_race(&self) -> bool {
        self.goal_routes.iter().all(|routes| matches!(&routes[..], [it] if self.is_royal(it.kind)))
    }

    #[inline(always)]
    pub(super) fn double_step_region(&self, color: Color) -> Bitboard {
        self.rules.double_step_regions[color.index()]
    }

    /// Where `piece` would attack `target` from, if the other pieces stood right.
    #[inline(always)]
    pub fn sources(&self, piece: Piece, target: Square) -> Bitboard {
        self.sources[piece.color().index()][target.index()][piece.kind().index()]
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

    /// The kinds other than the pawn and a royal king, cheapest first.
    #[inline(always)]
    pub fn piece_kinds(&self) -> &[Kind] {
        &self.piece_kinds
    }
}

fn sources(patterns: &[PiecePatterns]) -> Box<Sources> {
    let mut sources = Box::new([[Bitboard::EMPTY; Kind::SLOTS]; 64]);
    for (index, mover) in patterns.iter().enumerate().take(Kind::LIMIT) {
        for from in Bitboard::FULL {
            for to in mover.captures.range(from) {
                sources[to.index()][index] |= Bitboard::of(from);
            }
        }
    }
    sources
}

fn extinction_kinds(definition: &Definition) -> Vec<Option<Kind>> {
    let kinds = definition.kinds(|piece| piece.may_go_extinct).into_iter().map(Some);
    kinds.chain(definition.rules.extinction.all_pieces.then_some(None)).collect()
}

fn orthodox_pawns(definition: &Definition, color: Color) -> Bitboard {
    if definition.unorthodox.contains(&Kind::PAWN) {
        return Bitboard::EMPTY;
    }
    let leapers = definition.rules.double_step_regions[color.index()];
    !(Bitboard::relative_rank(color, 6) | Bitboard::relative_rank(color, 5) & leapers)
}

/// The targets that only a pawn's first move has, where the other side may capture en passant.
fn double_steps(pawn: &Movement, color: Color, rules: &RuleSet) -> [Bitboard; 64] {
    let home = rules.double_step_regions[color.index()];
    let [with, without] =
        [home, Bitboard::EMPTY].map(|home| Pattern::new(pawn, Purpose::MOVE, color, home));
    from_fn(|index| {
        let from = Square::from_index(index as u8);
        let is_open = |to: &Square| {
            let passed = Square::from_index(index.midpoint(to.index()) as u8);
            to.rank().abs_diff(from.rank()) == 2
                && rules.en_passant_regions[(!color).index()].contains(passed)
        };
        let only_first = with.reach(from, Bitboard::EMPTY) & !without.reach(from, Bitboard::EMPTY);
        only_first.into_iter().filter(is_open).collect()
    })
}
