//! Move ordering. Moves are generated in stages, since the first one often ends the search.

use super::history::QuietContext;
use super::parameters::good_capture_margin;
use super::quiet_order::QuietScorer;
use super::ranking::packed;
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::rules::board::{Kind, Move};
use crate::rules::position::Scope;
use crate::support::cpu::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy(usize),
    Done,
}

/// Which quiet moves are still wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quiets {
    All,
    Checks,
    None,
}

/// How far one position's moves have been handed out. The moves themselves are in its frame.
pub(super) struct Picker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    /// If set, only captures and promotions that pass this SEE threshold are wanted.
    least_gain: Option<i32>,
    quiets: Quiets,
}

impl Picker {
    /// Every legal move.
    pub fn all(tt_move: Option<Move>, killer: Option<Move>) -> Self {
        let killer = killer.filter(|_| killer != tt_move);
        Self { stage: Stage::TtMove, tt_move, killer, least_gain: None, quiets: Quiets::All }
    }

    /// The captures and promotions that win at least this much.
    pub fn noisy(tt_move: Option<Move>, least_gain: Option<i32>) -> Self {
        Self { least_gain, quiets: Quiets::None, ..Self::all(tt_move, None) }
    }

    /// Also quiet checks that lose no material.
    pub fn with_quiet_checks(self) -> Self {
        Self { quiets: Quiets::Checks, ..self }
    }

    pub fn skip_quiets(&mut self) {
        self.quiets = Quiets::None;
    }

    pub fn skips_quiets(&self) -> bool {
        self.quiets != Quiets::All
    }

    pub fn is_at_bad_noisy(&self) -> bool {
        matches!(self.stage, Stage::BadNoisy(_))
    }
}

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// Finds what the ordering of quiet moves needs. It must come before any is picked.
    #[inline(always)]
    pub(super) fn find_threats(&mut self) {
        self.target.run(
            #[inline(always)]
            || {
                let threats = self.threats();
                let played = |plies| self.frame_back(plies).played.piece_to;
                let earlier = [played(1), played(2), played(4)];
                let (us, frame) = (self.us(), self.frame());
                let pawns = frame.correction_slots.pawns();
                frame.context = QuietContext::new(us, threats.attacked, earlier, pawns);
                frame.threats = threats;
            },
        );
    }

    #[inline(always)]
    pub(super) fn next_move(&mut self, picker: &mut Picker) -> Option<Move> {
        self.target.run(
            #[inline(always)]
            || {
                while picker.stage != Stage::Done {
                    if let Some(mv) = self.advance(picker) {
                        return Some(mv);
                    }
                }
                None
            },
        )
    }

    /// Takes one step, which may or may not come up with a move.
    #[inline(always)]
    fn advance(&mut self, picker: &mut Picker) -> Option<Move> {
        match picker.stage {
            Stage::TtMove => {
                picker.stage = Stage::GenerateNoisy;
                let mv = picker.tt_move?;
                self.prefetch_after(mv);
                return (self.is_legal(mv) && self.is_wanted(picker, mv)).then_some(mv);
            }
            Stage::GenerateNoisy => {
                self.generate_noisy();
                self.prefetch_next();
                picker.stage = Stage::GoodNoisy;
            }
            Stage::GoodNoisy => match self.take_next() {
                Some(mv) if Some(mv) == picker.tt_move => {}
                Some(mv) if self.is_good_noisy(picker, mv) => return Some(mv),
                Some(mv) => self.frame().bad_noisy.push(mv),
                None => picker.stage = Stage::Killer,
            },
            Stage::Killer | Stage::GenerateQuiet | Stage::Quiet
                if picker.quiets == Quiets::None =>
            {
                picker.stage = Stage::BadNoisy(0);
            }
            Stage::Killer => {
                picker.stage = Stage::GenerateQuiet;
                let mv = picker.killer?;
                self.prefetch_after(mv);
                return (!self.position.board().is_noisy(mv) && self.is_legal(mv)).then_some(mv);
            }
            Stage::GenerateQuiet => {
                match picker.quiets {
                    Quiets::Checks => self.generate_quiet_checks(),
                    _ => self.generate_quiet(),
                }
                self.prefetch_next();
                picker.stage = Stage::Quiet;
            }
            Stage::Quiet => match self.take_next() {
                None => picker.stage = Stage::BadNoisy(0),
                Some(mv) if [picker.tt_move, picker.killer].contains(&Some(mv)) => {}
                Some(mv) => return Some(mv),
            },
            Stage::BadNoisy(index) => {
                let mv = self.frame().bad_noisy.get(index).copied();
                let mv = mv.filter(|_| picker.least_gain.is_none());
                picker.stage = if mv.is_some() { Stage::BadNoisy(index + 1) } else { Stage::Done };
                return mv;
            }
            Stage::Done => {}
        }
        None
    }

    /// Each move is chosen a turn early, so that its TT entry arrives while the one before is searched.
    #[inline(always)]
    fn prefetch_next(&mut self) {
        if let Some(mv) = self.frame().untried.peek() {
            self.prefetch_after(mv);
        }
    }

    #[inline(always)]
    fn take_next(&mut self) -> Option<Move> {
        let next = self.frame().untried.take()?;
        self.prefetch_next();
        Some(next)
    }

    #[inline(always)]
    fn is_wanted(&self, picker: &Picker, mv: Move) -> bool {
        if self.position.board().is_noisy(mv) {
            picker.least_gain.is_none() || self.is_good_noisy(picker, mv)
        } else {
            picker.quiets == Quiets::All
                || (picker.quiets == Quiets::Checks && self.gives_check(mv))
        }
    }

    /// A capture with a good history may give up a little material and still be tried early.
    #[inline(always)]
    fn is_good_noisy(&self, picker: &Picker, mv: Move) -> bool {
        let credit = self.history.capture(&self.position, mv) / 64;
        !matches!(mv.promotion(), Some(Kind::KNIGHT | Kind::BISHOP | Kind::ROOK))
            && self.see_at_least(mv, picker.least_gain.unwrap_or(-good_capture_margin()) - credit)
    }

    /// The most valuable victim (MVV) comes first.
    #[inline(always)]
    fn generate_noisy(&mut self) {
        self.frame().bad_noisy.clear();
        let mut moves = self.frame().untried.take_list();
        let (position, worth) = (&self.position, |kind| self.position.value_of(kind));
        position.generate(self.us(), Scope::NOISY, &mut |mv: Move| moves.push(mv.bits().into()));
        for entry in &mut moves {
            let Some(mv) = Move::from_bits(*entry as u16) else { continue };
            let gain =
                position.board().victim(mv).map_or(0, worth) + mv.promotion().map_or(0, worth);
            let score = 4 * gain + self.history.capture(position, mv) / 8;
            *entry = packed(mv.bits(), score.clamp(i16::MIN.into(), i16::MAX.into()));
        }
        self.frame().untried.start(moves);
    }

    #[inline(always)]
    fn generate_quiet(&mut self) {
        let mut moves = self.frame().untried.take_list();
        let (Self { target, position, .. }, frame) = (&*self, self.frame_back(0));
        let (history, threats) = (self.history.rows(&frame.context), &frame.threats);
        history.prefetch(self.us());
        let mut scorer =
            QuietScorer { target: *target, position, history, threats, moves: &mut moves };
        position.generate(self.us(), Scope::QUIET, &mut scorer);
        self.frame().untried.start(moves);
    }

    #[inline(always)]
    fn generate_quiet_checks(&mut self) {
        let scope = Scope { to: self.frame().threats.checking_squares(), ..Scope::QUIET };
        let mut moves = self.frame().untried.take_list();
        self.position.generate(self.us(), scope, &mut |mv: Move| {
            if self.gives_check(mv) && (self.is_out_of_reach(mv) || self.see_at_least(mv, 0)) {
                moves.push(i32::from(mv.bits()));
            }
        });
        self.frame().untried.start(moves);
    }

    /// Static exchange evaluation (SEE): whether the move wins at least `gain`.
    #[inline(always)]
    pub(super) fn see_at_least(&self, mv: Move, gain: i32) -> bool {
        self.target.run(
            #[inline(always)]
            || self.position.see_at_least(mv, gain),
        )
    }

    /// Whether the piece cannot be taken on its target, which spares an SEE. It needs the threats.
    #[inline(always)]
    pub(super) fn is_out_of_reach(&self, mv: Move) -> bool {
        self.frame_back(0).threats.is_out_of_reach(mv)
    }

    /// Whether a move is a direct check, once the threats are found.
    #[inline(always)]
    pub(super) fn gives_check(&self, mv: Move) -> bool {
        self.frame_back(0).threats.gives_check(self.position.moved_piece(mv).kind(), mv)
    }
}
