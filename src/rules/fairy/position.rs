//! The `Fairy` position.

use std::fmt;
use std::sync::Arc;

use super::army::Army;
use super::checks::is_attacked;
use super::generate::{en_passant_capturers, generate};
use super::see;
use super::tables::Tables;
use crate::rules::board::{Bitboard, Color, Kind, Move, Square};
use crate::rules::position::{
    EnPassant, FenError, Position, Record, Rules, Scope, Sealed, Setup, Sink, Undo,
};

/// A position of an [`Army`].
///
/// ```
/// use std::sync::Arc;
/// use tabiya::{Fairy, Position, fairy::Army};
///
/// let position = Fairy::from_fen(Arc::new(Army::chess()), "4k3/8/8/8/8/8/8/4K2R w K - 0 1")?;
/// assert_eq!((position.army().name(), position.legal_moves().len()), ("chess", 15));
/// # Ok::<(), tabiya::FenError>(())
/// ```
#[derive(Clone)]
pub struct Fairy {
    setup: Setup,
    army: Arc<Army>,
    tables: Arc<Tables>,
}

impl Fairy {
    /// Reads a FEN written with the army's letters. The two counters may be left out, and a
    /// castling right or en passant square that cannot be used is dropped.
    pub fn from_fen(army: Arc<Army>, fen: &str) -> Result<Self, FenError> {
        let mut setup = army.read(fen)?;
        let chance = setup.en_passant.take();
        setup.key = setup.fresh_key();
        let mut position = Self { setup, tables: Arc::clone(army.tables()), army };
        if let Some(EnPassant { passed, pawn }) = chance {
            let origin = passed.step(passed.index() as i8 - pawn.index() as i8);
            position.offer_en_passant(origin, pawn, Record::All);
        }
        Ok(position)
    }

    /// The rules that this position is played by.
    pub fn army(&self) -> &Arc<Army> {
        &self.army
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Notes the chance to capture the pawn that came from `origin`, if there is one.
    #[inline(never)]
    fn offer_en_passant(&mut self, origin: Square, pawn: Square, record: Record) {
        let passed = Square::from_index(origin.index().midpoint(pawn.index()) as u8);
        let chance = EnPassant { passed, pawn };
        if self.tables.is_double_step(!self.setup.side, origin, pawn)
            && en_passant_capturers(&self.tables, &self.setup, chance).any()
        {
            self.setup.allow_en_passant(chance, record);
        }
    }
}

impl fmt::Debug for Fairy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fairy").field(&self.army.name()).field(&self.fen()).finish()
    }
}

impl Sealed for Fairy {
    #[inline(always)]
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn letters(&self) -> &[u8] {
        self.army.letters()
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
        let (board, us) = (self.board(), self.setup.side);
        is_attacked(&self.tables, board, us, board.king(us))
    }

    fn cannot_mate(&self, color: Color) -> bool {
        self.army.cannot_mate(self.board(), color)
    }

    fn is_chess960(&self) -> bool {
        false
    }

    fn fen(&self) -> String {
        self.army.dialect().write(&self.setup, false)
    }
}

impl Rules for Fairy {
    #[inline(always)]
    fn generate(&self, _: Color, scope: Scope, sink: &mut impl Sink) {
        generate(&self.tables, &self.setup, scope, sink);
    }

    #[inline(never)]
    fn make_as(&mut self, us: Color, mv: Move, record: Record) -> Undo {
        let undo = self.setup.make(us, mv, record);
        if self.tables.is_double_step(us, mv.from(), mv.to())
            && self.board().of_kind(Kind::PAWN).contains(mv.to())
            && undo.captured.is_none()
        {
            self.offer_en_passant(mv.from(), mv.to(), record);
        }
        undo
    }

    #[inline(never)]
    fn unmake_as(&mut self, us: Color, mv: Move, undo: Undo, record: Record) {
        self.setup.unmake(us, mv, undo, record);
    }

    #[inline(always)]
    fn value_of(&self, kind: Kind) -> i32 {
        self.tables.value_of(kind)
    }

    #[inline(always)]
    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        see::at_least(&self.tables, self.board(), mv, threshold)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::board::MoveKind;
    use crate::rules::board::zobrist::scramble;
    use crate::rules::chess::Chess;
    use crate::rules::fairy::blueprint::Blueprint;
    use crate::rules::fairy::movement::Movement;

    #[test]
    fn exchanges_come_out_as_in_chess() {
        let (mut chess, mut blueprint) = (Chess::default(), Blueprint::chess("priced"));
        for (letter, kind) in "pnbrq".chars().zip(Kind::STANDARD) {
            let value = chess.value_of(kind) as u16;
            blueprint = blueprint.value(letter, value, value).unwrap();
        }
        let army = Arc::new(Army::new(blueprint).unwrap());
        for ply in 0..1000 {
            if ply % 100 == 0 || chess.legal_moves().is_empty() {
                chess = Chess::default();
            }
            let fairy = Fairy::from_fen(Arc::clone(&army), &chess.fen()).unwrap();
            let moves = chess.legal_moves();
            for &mv in &moves {
                for threshold in [-500, -220, -100, -10, 0, 1, 100, 230, 500] {
                    let expected = chess.see_at_least(mv, threshold);
                    assert_eq!(fairy.see_at_least(mv, threshold), expected, "{fairy:?} {mv:?}");
                }
            }
            chess.make(moves[scramble(ply) as usize % moves.len()]);
        }
    }

    #[test]
    fn a_cannon_cannot_recapture_once_its_hurdle_has_left() {
        let cannons = Blueprint::chess("cannons").piece('c', Movement::betza("mRcpR").unwrap());
        let army = Arc::new(Army::new(cannons.unwrap()).unwrap());
        let queen_takes_pawn = Move::new(Square::at(0, 5), Square::at(0, 3), MoveKind::Normal);
        for (fen, safe) in
            [("c6k/8/Q7/8/p7/8/8/6K1 w - -", true), ("c6k/p7/Q7/8/p7/8/8/6K1 w - -", false)]
        {
            let position = Fairy::from_fen(Arc::clone(&army), fen).unwrap();
            assert_eq!(position.see_at_least(queen_takes_pawn, 0), safe, "{fen}");
        }
    }
}
