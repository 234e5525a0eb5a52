//! The `Fairy` position.

use std::fmt;
use std::sync::Arc;

use super::army::Army;
use super::checks::Trial;
use super::generate::{can_capture, en_passant_capturers, generate};
use super::state::State;
use super::tables::Tables;
use super::{ending, fen, material, see};
use crate::rules::board::{Bitboard, Color, Kind, Move, Piece, Square, attacks};
use crate::rules::position::{
    CastlingStyle, EnPassant, FenError, GameEnd, GameValue, Pocket, Position, Record, Rules, Scope,
    Sealed, Setup, Sink, Undo,
};
use crate::support::cpu::{Target, with_target};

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
    state: State,
    army: Arc<Army>,
    tables: Arc<Tables>,
    chess960: bool,
}

impl Fairy {
    /// Reads a FEN written with the army's letters. The two counters may be left out, and a
    /// castling right or en passant square that cannot be used is dropped. File letters that name a
    /// rook which only Chess960 could castle with make it a Chess960 position.
    ///
    /// Pockets follow the board as `[QNp]` or as a ninth rank, and `~` follows a promoted piece.
    /// Checks are given as those left, `3+3` before the counters, or those made, `+0+0` after them.
    pub fn from_fen(army: Arc<Army>, fen: &str) -> Result<Self, FenError> {
        let state = fen::read(&army.definition, fen)?;
        let is_usual = army.definition.start.castling_style == CastlingStyle::Standard;
        let chess960 = is_usual && state.setup.needs_chess960();
        Ok(Self::of(army, state, chess960))
    }

    /// Reads the FEN of a game from a shuffled start, where `K` and `Q` name the outermost rooks.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use tabiya::{Fairy, Position, fairy::Army};
    ///
    /// let position = Fairy::from_chess960_fen(Arc::new(Army::chess()), "4k3/8/8/8/8/8/8/1R4K1 w Q -")?;
    /// assert!(position.is_chess960() && position.fen().ends_with("w B - 0 1"));
    /// # Ok::<(), tabiya::FenError>(())
    /// ```
    pub fn from_chess960_fen(army: Arc<Army>, fen: &str) -> Result<Self, FenError> {
        let state = fen::read_with(&army.definition, fen, CastlingStyle::Outermost)?;
        Ok(Self::of(army, state, true))
    }

    fn of(army: Arc<Army>, mut state: State, chess960: bool) -> Self {
        let chance = state.setup.en_passant.take();
        state.setup.key = state.fresh_key();
        let mut position = Self { state, tables: Arc::clone(army.tables()), army, chess960 };
        if let Some(EnPassant { passed, pawn }) = chance {
            let origin = passed.step(passed.index() as i8 - pawn.index() as i8);
            position.offer_en_passant(origin, pawn, Record::All);
        }
        position
    }

    /// The rules that this position is played by.
    pub fn army(&self) -> &Arc<Army> {
        &self.army
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// How many pieces a side has of one kind or of all, with those in hand.
    #[inline(always)]
    pub(crate) fn survivors(&self, color: Color, kind: Option<Kind>) -> u32 {
        ending::survivors(&self.state, color, kind)
    }

    /// Whether locked pawns leave `color` no way to win, whatever its material.
    pub(crate) fn is_locked_out(&self, color: Color) -> bool {
        material::is_locked_out(&self.army.definition, &self.state.setup, color)
    }

    /// The rule that forbids a move which its piece could otherwise make.
    pub(crate) fn objection(&self, mv: Move) -> Option<&'static str> {
        let (us, board, rules) = (self.side_to_move(), self.board(), &self.tables.rules);
        let (moves, attacks) =
            self.tables.moves_and_attacks(self.moved_piece(mv), mv.from(), board.occupied());
        let is_drop = mv.dropped().is_some();
        if !is_drop && !(moves | attacks & board.of_color(!us)).contains(mv.to()) {
            return None;
        }
        let trial = Trial::after(&self.tables, &self.state.setup, mv);
        if trial.loses_king(us) {
            Some("the explosion would take the mover's own king")
        } else if trial.in_check(us) {
            Some("the king would be in check")
        } else if trial.in_check(!us) && !rules.checking {
            Some("a move may not give check")
        } else if trial.in_check(!us) && is_drop && !rules.drops.checking {
            Some("a drop may not give check")
        } else {
            (board.victim(mv).is_none() && self.must_capture()).then_some("a capture is compulsory")
        }
    }

    /// Notes the chance to capture the pawn that came from `origin`, if there is one.
    #[inline(never)]
    fn offer_en_passant(&mut self, origin: Square, pawn: Square, record: Record) {
        let passed = Square::from_index(origin.index().midpoint(pawn.index()) as u8);
        let chance = EnPassant { passed, pawn };
        if self.tables.is_double_step(!self.state.setup.side, origin, pawn)
            && en_passant_capturers(&self.tables, &self.state.setup, chance).any()
            && self.variant_end().is_none()
        {
            self.state.setup.allow_en_passant(chance, record);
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
        &self.state.setup
    }

    fn letters(&self) -> &[u8] {
        &self.army.definition.letters
    }

    fn visit_moves(&self, from: Bitboard, to: Bitboard, mut visit: &mut dyn FnMut(Move)) {
        self.generate(self.state.setup.side, Scope::between(from, to), &mut visit);
    }

    #[inline(always)]
    fn variant_end(&self) -> Option<GameEnd> {
        ending::variant_end(&self.tables, &self.state)
    }

    #[inline(always)]
    fn value_without_moves(&self, in_check: bool) -> GameValue {
        ending::value_without_moves(&self.tables, &self.state, in_check)
    }

    #[inline(always)]
    fn fifty_move_count(&self) -> u32 {
        if self.tables.rules.fifty_move_rule { self.halfmove_clock() } else { 0 }
    }

    #[inline(always)]
    fn reversible_plies(&self) -> usize {
        // A captured piece or a pawn that has moved can be dropped where it stood before.
        if self.tables.rules.drops.captures_to_hand {
            usize::MAX
        } else {
            self.halfmove_clock() as usize
        }
    }
}

impl Position for Fairy {
    fn make(&mut self, mv: Move) -> Undo {
        self.make_as(self.state.setup.side, mv, Record::All)
    }

    fn unmake(&mut self, mv: Move, undo: Undo) {
        self.unmake_as(!self.state.setup.side, mv, undo, Record::All);
    }

    fn in_check(&self) -> bool {
        Trial::new(&self.tables, self.board()).in_check(self.side_to_move())
    }

    #[inline(always)]
    fn cannot_mate(&self, color: Color) -> bool {
        material::cannot_win(&self.army.definition, &self.state, color)
    }

    fn is_chess960(&self) -> bool {
        self.chess960
    }

    fn fen(&self) -> String {
        fen::write(&self.army.definition, &self.state)
    }

    #[inline(always)]
    fn pocket(&self, color: Color) -> Option<Pocket> {
        self.tables.rules.has_pockets().then(|| self.state.pockets[color.index()])
    }

    fn promoted(&self) -> Bitboard {
        self.state.promoted
    }

    #[inline(always)]
    fn checks_left(&self, color: Color) -> Option<u32> {
        self.tables.rules.check_counting.then(|| self.state.checks_left[color.index()].into())
    }
}

impl Rules for Fairy {
    #[inline(never)]
    fn generate(&self, _: Color, scope: Scope, sink: &mut impl Sink) {
        with_target!(target => target.run(
            #[inline(always)]
            || generate(&self.tables, &self.state, scope, sink)
        ));
    }

    #[inline(never)]
    fn make_as(&mut self, us: Color, mv: Move, record: Record) -> Undo {
        let mut undo = self.state.make(&self.tables, us, mv, record);
        if self.tables.rules.check_counting && self.in_check() && self.checks_left(us) != Some(0) {
            self.state.count_check(us, &mut undo, record);
        }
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
        self.state.unmake(&self.tables, us, mv, undo, record);
    }

    #[inline(always)]
    fn value_of(&self, kind: Kind) -> i32 {
        self.tables.value_of(kind)
    }

    #[inline(always)]
    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        see::at_least(&self.tables, &self.state, self.moved_piece(mv), mv, threshold)
    }

    #[inline(always)]
    fn moved_piece(&self, mv: Move) -> Piece {
        mv.dropped().map_or_else(|| self.board().mover(mv.from()), |it| it.of(self.side_to_move()))
    }

    #[inline(always)]
    fn forces_captures(&self) -> bool {
        self.tables.rules.must_capture
    }

    #[inline(never)]
    fn must_capture(&self) -> bool {
        self.tables.rules.must_capture && can_capture(&self.tables, &self.state.setup)
    }

    #[inline(always)]
    fn visit_forcing_squares(&self, mut visit: impl FnMut(Kind, Bitboard)) {
        let (tables, board, us) = (&*self.tables, self.board(), self.side_to_move());
        for route in &tables.goal_routes[us.index()] {
            visit(route.kind, route.rings[0]);
        }
        if tables.rules.must_capture && tables.rules.is_losing_chess() {
            let attacks = |from| tables.attacks(board.mover(from), from, board.occupied());
            let offers = board.of_color(!us).into_iter().map(attacks);
            let offers = offers.fold(Bitboard::EMPTY, |all, more| all | more);
            [Kind::PAWN].iter().chain(tables.piece_kinds()).for_each(|&kind| visit(kind, offers));
        }
        let Some(king) = tables.king(board, !us).filter(|_| tables.rules.checking) else { return };
        let mut fuses = Bitboard::EMPTY;
        if tables.rules.explosions {
            fuses = attacks::king(king) & board.of_color(!us);
        }
        for &kind in [Kind::PAWN].iter().chain(tables.piece_kinds()) {
            if self.survivors(us, Some(kind)) > 0 {
                // Black's moves are White's turned round, so these lead back to the king.
                visit(kind, tables.attacks(kind.of(!us), king, board.occupied()) | fuses);
            }
        }
    }

    #[inline(always)]
    fn is_zugzwang_rare(&self) -> bool {
        let rules = &self.tables.rules;
        !(rules.must_capture || rules.is_losing_chess() || rules.checkmate == GameValue::Win)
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
