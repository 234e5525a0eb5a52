//! The `Fairy` position, which decides legality by make, test, unmake.

use std::sync::Arc;

use super::army::Army;
use crate::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Square, attacks};
use crate::chess::lacks_mating_material;
use crate::position::{
    CastlingStyle, EnPassant, FenDialect, FenError, Position, Record, Rules, Scope, Sealed, Setup,
    Sink, Undo,
};

/// A position of an [`Army`].
#[derive(Clone, Debug)]
pub struct Fairy {
    setup: Setup,
    army: Arc<Army>,
}

impl Fairy {
    /// Reads a FEN written with the army's letters.
    pub fn from_fen(army: Arc<Army>, fen: &str) -> Result<Self, FenError> {
        let mut setup = dialect(&army).parse(fen)?;
        let chance = setup.en_passant.take();
        setup.key = setup.fresh_key();
        let mut position = Self { setup, army };
        let them = !position.setup.side;
        if position.is_attacked(position.board(), them, position.board().king(them)) {
            return Err(FenError::KingCapturable(them));
        }
        if let Some(chance) = chance {
            position.offer_en_passant(chance, Record::All);
        }
        Ok(position)
    }

    /// The rules that this position is played by.
    pub fn army(&self) -> &Arc<Army> {
        &self.army
    }

    fn is_attacked(&self, board: &Board, victim: Color, square: Square) -> bool {
        board.of_color(!victim).into_iter().any(|from| {
            let kind = board.mover(from).kind();
            self.army.reach(kind, !victim, from, board.occupied(), true).contains(square)
        })
    }

    fn offer_en_passant(&mut self, chance: EnPassant, record: Record) {
        self.setup.en_passant = Some(chance);
        let moves =
            self.legal_moves_between(self.board().of_kind(Kind::PAWN), Bitboard::of(chance.passed));
        self.setup.en_passant = None;
        if moves.iter().any(|mv| mv.kind() == MoveKind::EnPassant) {
            self.setup.allow_en_passant(chance, record);
        }
    }

    fn candidates(&self, us: Color, from: Square) -> Vec<Move> {
        let board = self.board();
        let (kind, occupied) = (board.mover(from).kind(), board.occupied());
        let attacked = self.army.reach(kind, us, from, occupied, true);
        let mut quiet = self.army.reach(kind, us, from, occupied, false) & !occupied;
        let mut moves = Vec::new();
        if kind == Kind::PAWN {
            quiet |= (quiet & Bitboard::relative_rank(us, 2)).forward(us) & !occupied;
            let chance = self.setup.en_passant.filter(|chance| attacked.contains(chance.passed));
            moves.extend(chance.map(|chance| Move::new(from, chance.passed, MoveKind::EnPassant)));
        } else if kind == Kind::KING {
            let rooks = (self.setup.castling & board.of_color(us)).into_iter();
            moves.extend(
                rooks
                    .map(|rook| Move::new(from, rook, MoveKind::Castle))
                    .filter(|&mv| self.may_castle(us, mv)),
            );
        }
        for to in quiet | attacked & board.of_color(!us) {
            if kind == Kind::PAWN && Bitboard::END_RANKS.contains(to) {
                moves.extend(
                    self.army
                        .promotions
                        .iter()
                        .map(|&kind| Move::new(from, to, MoveKind::Promotion(kind))),
                );
            } else {
                moves.push(Move::new(from, to, MoveKind::Normal));
            }
        }
        moves
    }

    fn may_castle(&self, us: Color, castle: Move) -> bool {
        let span = |from, to| attacks::between(from, to) | Bitboard::of(from) | Bitboard::of(to);
        let (king_to, rook_to) = castle.castling_targets();
        let king_path = span(castle.from(), king_to);
        let others =
            self.board().occupied() ^ Bitboard::of(castle.from()) ^ Bitboard::of(castle.to());
        ((king_path | span(castle.to(), rook_to)) & others).is_empty()
            && !king_path.into_iter().any(|square| self.is_attacked(self.board(), us, square))
    }
}

fn dialect(army: &Army) -> FenDialect<'_> {
    FenDialect { letters: &army.letters, castling: CastlingStyle::Standard }
}

impl Sealed for Fairy {
    #[inline(always)]
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn letters(&self) -> &[u8] {
        &self.army.letters
    }

    fn visit_moves(&self, from: Bitboard, to: Bitboard, mut visit: &mut dyn FnMut(Move)) {
        self.generate(self.setup.side, Scope::between(from, to), &mut visit);
    }
}

impl Position for Fairy {
    fn make(&mut self, mv: Move) -> Undo {
        self.make_as(self.setup.side, mv, Record::All)
    }

    fn unmake(&mut self, mv: Move, undo: Undo) {
        self.unmake_as(!self.setup.side, mv, undo, Record::All);
    }

    fn in_check(&self) -> bool {
        self.is_attacked(self.board(), self.setup.side, self.board().king(self.setup.side))
    }

    fn cannot_mate(&self, color: Color) -> bool {
        lacks_mating_material(self.board(), color)
    }

    fn is_chess960(&self) -> bool {
        false
    }

    fn fen(&self) -> String {
        dialect(&self.army).write(&self.setup, false)
    }
}

impl Rules for Fairy {
    fn generate(&self, us: Color, scope: Scope, sink: &mut impl Sink) {
        let mut trial = self.setup.clone();
        for from in self.board().of_color(us) & scope.from {
            for mv in self.candidates(us, from) {
                let wanted = if self.board().is_noisy(mv) { scope.noisy } else { scope.quiet };
                if wanted && scope.to.contains(mv.to()) {
                    let undo = trial.make(us, mv, Record::RulesOnly);
                    if !self.is_attacked(&trial.board, us, trial.board.king(us)) {
                        sink.one(mv);
                    }
                    trial.unmake(us, mv, undo, Record::RulesOnly);
                }
            }
        }
    }

    fn make_as(&mut self, us: Color, mv: Move, record: Record) -> Undo {
        let undo = self.setup.make(us, mv, record);
        let pawn = mv.to();
        if self.board().of_kind(Kind::PAWN).contains(pawn)
            && mv.from().rank().abs_diff(pawn.rank()) == 2
        {
            self.offer_en_passant(EnPassant { passed: pawn.step(-us.forward()), pawn }, record);
        }
        undo
    }

    fn unmake_as(&mut self, us: Color, mv: Move, undo: Undo, record: Record) {
        self.setup.unmake(us, mv, undo, record);
    }

    fn value_of(&self, kind: Kind) -> i32 {
        [100, 320, 330, 500, 950, 0][kind.index()]
    }

    fn exchange_at_least(&self, mv: Move, threshold: i32) -> bool {
        self.board().victim(mv).map_or(0, |kind| self.value_of(kind)) >= threshold
    }
}
