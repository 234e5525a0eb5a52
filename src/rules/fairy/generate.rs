//! Legal moves for any pieces and rules. Only a move that could affect a king is put to the test.

use super::checks::{CheckInfo, Trial};
use super::ending::variant_end;
use super::state::State;
use super::tables::Tables;
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Piece, Square, attacks};
use crate::rules::position::{EnPassant, Scope, Setup, Sink, castling_king};

#[inline(always)]
pub(super) fn generate(tables: &Tables, state: &State, mut scope: Scope, sink: &mut impl Sink) {
    if variant_end(tables, state).is_some() {
        return;
    }
    let generator = Generator::new(tables, &state.setup);
    generator.en_passant(scope, sink);
    if tables.rules.must_capture && generator.can_capture() {
        scope = Scope { to: scope.to & generator.enemies, quiet: false, ..scope };
    }
    generator.pawn_moves(scope, sink);
    generator.piece_moves(scope, sink);
    if scope.quiet {
        generator.castling(scope, sink);
        if tables.rules.drops.allowed {
            generator.drops(state, scope, sink);
        }
    }
}

/// Whether the side to move has a legal capture.
#[inline(always)]
pub(super) fn can_capture(tables: &Tables, setup: &Setup) -> bool {
    Generator::new(tables, setup).can_capture()
}

/// The pawns of the side to move that may take this chance. A pawn that can also walk to the
/// passed square does that instead, because the two moves would have one name.
pub(super) fn en_passant_capturers(tables: &Tables, setup: &Setup, chance: EnPassant) -> Bitboard {
    let (board, us) = (&setup.board, setup.side);
    let pawn = Kind::PAWN.of(us);
    let may_capture = |&from: &Square| {
        let (moves, attacks) = tables.moves_and_attacks(pawn, from, board.occupied());
        (attacks & !moves).contains(chance.passed)
            && Trial::new(tables, board)
                .capture(pawn, from, chance.passed, chance.pawn)
                .is_legal(us)
    };
    let pawns = tables.sources(pawn, chance.passed) & board.pieces(us, Kind::PAWN);
    pawns.into_iter().filter(may_capture).collect()
}

struct Generator<'a> {
    tables: &'a Tables,
    setup: &'a Setup,
    board: &'a Board,
    us: Color,
    occupied: Bitboard,
    enemies: Bitboard,
    own_king: CheckInfo,
    /// The captures that need the test wherever they are, since their explosions reach further.
    explosive: Bitboard,
    /// The enemy king, if it must not be checked.
    enemy_king: Option<(Square, CheckInfo)>,
}

impl<'a> Generator<'a> {
    #[inline(always)]
    fn new(tables: &'a Tables, setup: &'a Setup) -> Self {
        let (rules, board, us) = (&tables.rules, &setup.board, setup.side);
        let enemies = board.of_color(!us);
        let mut enemy_king = None;
        if !rules.checking
            && let Some(king) = tables.king(board, !us)
        {
            let mut info = CheckInfo::new(tables, board, !us);
            if rules.explosions {
                // Kings that touch are not in check, and our king may step away.
                info.departures |= board.of_kind(Kind::KING);
            }
            enemy_king = Some((king, info));
        }
        Self {
            tables,
            setup,
            board,
            us,
            occupied: board.occupied(),
            enemies,
            own_king: CheckInfo::new(tables, board, us),
            explosive: if rules.explosions { enemies } else { Bitboard::EMPTY },
            enemy_king,
        }
    }

    #[inline(always)]
    fn trial(&self) -> Trial<'a> {
        Trial::new(self.tables, self.board)
    }

    /// Those of `targets` that `piece` may go to.
    #[inline(always)]
    fn legal(&self, piece: Piece, from: Square, targets: Bitboard) -> Bitboard {
        let mut doubtful = self.own_king.doubtful(from, targets) | targets & self.explosive;
        let mut legal = if self.own_king.in_check { Bitboard::EMPTY } else { targets & !doubtful };
        if let Some((king, info)) = &self.enemy_king {
            doubtful |= info.doubtful(from, legal) | legal & self.tables.sources(piece, *king);
            legal &= !doubtful;
        }
        for to in doubtful {
            if self.trial().travel(piece, from, to).is_legal(self.us) {
                legal |= Bitboard::of(to);
            }
        }
        legal
    }

    #[inline(always)]
    fn can_capture(&self) -> bool {
        for from in self.board.of_color(self.us) {
            let piece = self.board.mover(from);
            let victims = self.tables.attacks(piece, from, self.occupied) & self.enemies;
            if victims.any() && self.has_legal_move(piece, from, victims) {
                return true;
            }
        }
        self.setup.en_passant.is_some()
    }

    #[inline(never)]
    fn has_legal_move(&self, piece: Piece, from: Square, targets: Bitboard) -> bool {
        let mut found = false;
        match piece.kind() {
            Kind::PAWN => self.pawn_to(from, targets, &mut |_| found = true),
            _ => found = self.legal(piece, from, targets).any(),
        }
        found
    }

    #[inline(always)]
    fn piece_moves(&self, scope: Scope, sink: &mut impl Sink) {
        for from in self.board.of_color(self.us) & !self.board.of_kind(Kind::PAWN) & scope.from {
            let piece = self.board.mover(from);
            let (moves, attacks) = self.tables.moves_and_attacks(piece, from, self.occupied);
            let targets = scope.noisy_to(attacks & self.enemies) | scope.quiet_to(moves);
            sink.piece(from, self.legal(piece, from, targets));
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, scope: Scope, sink: &mut impl Sink) {
        let pawns = self.board.pieces(self.us, Kind::PAWN) & scope.from;
        let free = pawns & self.free_pawns();
        if free.any() {
            self.free_pawn_moves(free, scope, sink);
        }
        for from in pawns & !free {
            let (moves, attacks) =
                self.tables.moves_and_attacks(Kind::PAWN.of(self.us), from, self.occupied);
            let noisy = scope.noisy_to(attacks & self.enemies | moves & Bitboard::END_RANKS);
            self.pawn_to(from, noisy | scope.quiet_to(moves & !Bitboard::END_RANKS), sink);
        }
    }

    /// Where a pawn moves as in chess, needs no test and cannot promote.
    #[inline(always)]
    fn free_pawns(&self) -> Bitboard {
        let king = &self.own_king;
        if king.in_check || king.arrivals.any() || self.enemy_king.is_some() {
            return Bitboard::EMPTY;
        }
        self.tables.orthodox_pawns[self.us.index()]
            & !king.departures
            & !attacks::pawns(!self.us, self.explosive)
    }

    #[inline(always)]
    fn free_pawn_moves(&self, pawns: Bitboard, scope: Scope, sink: &mut impl Sink) {
        let (us, up, empty) = (self.us, self.us.forward(), !self.occupied);
        let victims = scope.noisy_to(self.enemies);
        let single = pawns.forward(us) & empty;
        let may_go_on = self.tables.double_step_region(us).forward(us);
        sink.pawns(up - 1, pawns.west().forward(us) & victims);
        sink.pawns(up + 1, pawns.east().forward(us) & victims);
        sink.pawns(up, scope.quiet_to(single));
        sink.pawns(2 * up, scope.quiet_to((single & may_go_on).forward(us) & empty));
    }

    #[inline(always)]
    fn pawn_to(&self, from: Square, targets: Bitboard, sink: &mut impl Sink) {
        let targets = self.legal(Kind::PAWN.of(self.us), from, targets);
        sink.piece(from, targets & !Bitboard::END_RANKS);
        for to in targets & Bitboard::END_RANKS {
            for &kind in self.tables.promotions(self.us) {
                let promotion = Move::new(from, to, MoveKind::Promotion(kind));
                if self.tables.rules.checking || self.passes_test(promotion) {
                    sink.one(promotion);
                }
            }
        }
    }

    #[inline(always)]
    fn en_passant(&self, scope: Scope, sink: &mut impl Sink) {
        let Some(chance) = self.setup.en_passant else { return };
        if scope.noisy_to(Bitboard::of(chance.passed)).any() {
            for from in en_passant_capturers(self.tables, self.setup, chance) & scope.from {
                sink.one(Move::new(from, chance.passed, MoveKind::EnPassant));
            }
        }
    }

    #[inline(always)]
    fn castling(&self, scope: Scope, sink: &mut impl Sink) {
        let rooks = self.setup.castling & self.board.of_color(self.us) & scope.to;
        if rooks.is_empty() || self.own_king.in_check {
            return;
        }
        let king = castling_king(self.board, self.us);
        for rook in if scope.from.contains(king) { rooks } else { Bitboard::EMPTY } {
            let castle = Move::new(king, rook, MoveKind::Castle);
            let (king_to, rook_to) = castle.castling_targets();
            let others = self.occupied ^ Bitboard::of(king) ^ Bitboard::of(rook);
            if ((span(king, king_to) | span(rook, rook_to)) & others).is_empty()
                && self.is_safe_to_castle(castle)
            {
                sink.one(castle);
            }
        }
    }

    #[inline(never)]
    fn is_safe_to_castle(&self, castle: Move) -> bool {
        let (king, king_to) = (castle.from(), castle.castling_targets().0);
        let (trial, path) = match self.tables.rules.explosions {
            // Beside the enemy king, ours may stand in a line of fire that goes on behind it.
            true => (self.trial().lift(Bitboard::of(king)), attacks::between(king, king_to)),
            false => (self.trial(), span(king, king_to)),
        };
        let is_crossable = |square| !self.tables.royal || !trial.is_check_on(square, self.us);
        path.into_iter().all(is_crossable) && self.passes_test(castle)
    }

    /// A drop's two squares are the same, so both sets of the scope must hold it.
    #[inline(always)]
    fn drops(&self, state: &State, scope: Scope, sink: &mut impl Sink) {
        let (rules, us, pocket) = (&self.tables.rules, self.us, &state.pockets[self.us.index()]);
        if pocket.is_empty() {
            return;
        }
        let targets = scope.from & scope.to & rules.drops.regions[us.index()] & !self.occupied;
        let mut safe = if self.own_king.in_check { Bitboard::EMPTY } else { targets };
        for to in targets & self.own_king.arrivals {
            safe &= !Bitboard::of(to);
            // Any piece shields the king as well as a pawn does.
            if !self.trial().put(Kind::PAWN.of(us), to).in_check(us) {
                safe |= Bitboard::of(to);
            }
        }
        for (kind, _) in pocket.iter() {
            let mut targets = safe;
            if kind == Kind::PAWN {
                targets &= !Bitboard::relative_rank(us, 7);
                if !rules.drops.first_rank_pawns {
                    targets &= !Bitboard::END_RANKS;
                }
            }
            if !(rules.checking && rules.drops.checking) {
                targets = self.drops_without_check(kind.of(us), targets);
            }
            sink.drops(kind, targets);
        }
    }

    #[inline(never)]
    fn drops_without_check(&self, piece: Piece, targets: Bitboard) -> Bitboard {
        targets.into_iter().filter(|&to| !self.trial().put(piece, to).in_check(!self.us)).collect()
    }

    #[inline(never)]
    fn passes_test(&self, mv: Move) -> bool {
        Trial::after(self.tables, self.setup, mv).is_legal(self.us)
    }
}

/// The squares that a castling piece crosses or lands on.
#[inline(always)]
fn span(from: Square, to: Square) -> Bitboard {
    attacks::between(from, to) | Bitboard::of(to)
}
