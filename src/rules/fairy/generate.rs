//! Legal moves by make, test, unmake. Only a move that could affect the king needs the test.

use super::checks::{CheckInfo, is_attacked};
use super::tables::Tables;
use crate::rules::board::{Bitboard, Kind, Move, MoveKind, Square, attacks};
use crate::rules::position::{EnPassant, Record, Scope, Setup, Sink};

#[inline(never)]
pub(super) fn generate(tables: &Tables, setup: &Setup, scope: Scope, sink: &mut impl Sink) {
    let (board, us) = (&setup.board, setup.side);
    let mut test = LegalityTest::new(tables, setup);
    let (occupied, enemies) = (board.occupied(), board.of_color(!us));
    let (own, pawns) = (board.of_color(us) & scope.from, board.of_kind(Kind::PAWN));
    for from in own & pawns {
        let (moves, attacks) = tables.moves_and_attacks(Kind::PAWN.of(us), from, occupied);
        let noisy = scope.noisy_to(attacks & enemies | moves & Bitboard::END_RANKS);
        let targets = test.legal(from, noisy | scope.quiet_to(moves & !Bitboard::END_RANKS));
        sink.piece(from, targets & !Bitboard::END_RANKS);
        for to in targets & Bitboard::END_RANKS {
            for &kind in tables.promotions(us) {
                sink.one(Move::new(from, to, MoveKind::Promotion(kind)));
            }
        }
    }
    for from in own & !pawns {
        let (moves, attacks) = tables.moves_and_attacks(board.mover(from), from, occupied);
        let targets = scope.noisy_to(attacks & enemies) | scope.quiet_to(moves);
        sink.piece(from, test.legal(from, targets));
    }
    if let Some(chance) =
        setup.en_passant.filter(|it| scope.noisy_to(Bitboard::of(it.passed)).any())
    {
        for from in en_passant_capturers(tables, setup, chance) & own {
            sink.one(Move::new(from, chance.passed, MoveKind::EnPassant));
        }
    }
    let king = board.king(us);
    if own.contains(king) && !test.check_info.in_check {
        for rook in scope.quiet_to(setup.castling & board.of_color(us)) {
            let castle = Move::new(king, rook, MoveKind::Castle);
            if test.may_castle(castle) {
                sink.one(castle);
            }
        }
    }
}

/// The pawns of the side to move that may take this chance. A pawn that can also walk to the
/// passed square does that instead, because the two moves would have one name.
pub(super) fn en_passant_capturers(tables: &Tables, setup: &Setup, chance: EnPassant) -> Bitboard {
    let (board, us) = (&setup.board, setup.side);
    let may_capture = |&from: &Square| {
        let (moves, attacks) = tables.moves_and_attacks(Kind::PAWN.of(us), from, board.occupied());
        let capture = Move::new(from, chance.passed, MoveKind::EnPassant);
        (attacks & !moves).contains(chance.passed)
            && is_safe(tables, &mut Setup { en_passant: Some(chance), ..setup.clone() }, capture)
    };
    let possible_attackers =
        tables.possible_attackers(board, us, chance.passed) & board.of_kind(Kind::PAWN);
    possible_attackers.into_iter().filter(may_capture).collect()
}

/// Whether a move leaves the mover's king out of check.
fn is_safe(tables: &Tables, trial: &mut Setup, mv: Move) -> bool {
    let us = trial.side;
    let undo = trial.make(us, mv, Record::RulesOnly);
    let safe = !is_attacked(tables, &trial.board, us, trial.board.king(us));
    trial.unmake(us, mv, undo, Record::RulesOnly);
    safe
}

/// Decides which moves of one position are legal.
struct LegalityTest<'a> {
    tables: &'a Tables,
    check_info: CheckInfo,
    /// A copy to make the moves on.
    trial: Setup,
}

impl<'a> LegalityTest<'a> {
    #[inline(always)]
    fn new(tables: &'a Tables, setup: &Setup) -> Self {
        let check_info = CheckInfo::new(tables, &setup.board, setup.side);
        Self { tables, check_info, trial: setup.clone() }
    }

    /// Those of `targets` that the piece on `from` may go to.
    #[inline(always)]
    fn legal(&mut self, from: Square, targets: Bitboard) -> Bitboard {
        let CheckInfo { in_check, departures, arrivals } = self.check_info;
        let doubtful = if departures.contains(from) { targets } else { targets & arrivals };
        let mut legal = if in_check { Bitboard::EMPTY } else { targets & !doubtful };
        for to in doubtful {
            if is_safe(self.tables, &mut self.trial, Move::new(from, to, MoveKind::Normal)) {
                legal |= Bitboard::of(to);
            }
        }
        legal
    }

    fn may_castle(&mut self, castle: Move) -> bool {
        let span = |from, to| attacks::between(from, to) | Bitboard::of(to);
        let (board, us) = (&self.trial.board, self.trial.side);
        let (king_to, rook_to) = castle.castling_targets();
        let king_path = span(castle.from(), king_to);
        let others = board.occupied() ^ Bitboard::of(castle.from()) ^ Bitboard::of(castle.to());
        ((king_path | span(castle.to(), rook_to)) & others).is_empty()
            && !king_path.into_iter().any(|square| is_attacked(self.tables, board, us, square))
            && is_safe(self.tables, &mut self.trial, castle)
    }
}
