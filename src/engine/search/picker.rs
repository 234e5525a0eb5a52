//! Move ordering. Moves are generated in stages, since the first one often ends the search.

use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::rules::board::{Bitboard, Kind, Move};
use crate::rules::position::Scope;
use crate::support::cpu::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy(usize),
    Done,
}

/// How far one position's moves have been handed out. The moves themselves are in its frame.
pub(super) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    /// If set, only captures and promotions that win at least this much are wanted.
    least_gain: Option<i32>,
    pub skip_quiet: bool,
}

impl Picker {
    /// Every legal move.
    pub fn all(table_move: Option<Move>, killer: Option<Move>) -> Self {
        let killer = killer.filter(|_| killer != table_move);
        Self { stage: Stage::TableMove, table_move, killer, least_gain: None, skip_quiet: false }
    }

    /// The captures and promotions that win at least `gain`.
    pub fn winning(table_move: Option<Move>, gain: i32) -> Self {
        Self { least_gain: Some(gain), ..Self::all(table_move, None) }
    }
}

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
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
            Stage::TableMove => {
                picker.stage = Stage::GenerateNoisy;
                return picker
                    .table_move
                    .filter(|&mv| self.is_playable(mv) && self.is_wanted(picker, mv));
            }
            Stage::GenerateNoisy => {
                self.generate_noisy();
                picker.stage = Stage::GoodNoisy;
            }
            Stage::GoodNoisy => match take_best(&mut self.frame().untried) {
                Some(mv) if Some(mv) == picker.table_move => {}
                Some(mv) if self.is_good(picker, mv) => return Some(mv),
                Some(mv) => self.frame().postponed.push(mv),
                None if picker.least_gain.is_some() => picker.stage = Stage::Done,
                None => picker.stage = Stage::Killer,
            },
            Stage::Killer | Stage::GenerateQuiet | Stage::Quiet if picker.skip_quiet => {
                picker.stage = Stage::BadNoisy(0);
            }
            Stage::Killer => {
                picker.stage = Stage::GenerateQuiet;
                return picker
                    .killer
                    .filter(|&mv| !self.position.board().is_noisy(mv) && self.is_playable(mv));
            }
            Stage::GenerateQuiet => {
                self.generate_quiet();
                picker.stage = Stage::Quiet;
            }
            Stage::Quiet => match take_best(&mut self.frame().untried) {
                None => picker.stage = Stage::BadNoisy(0),
                Some(mv) if [picker.table_move, picker.killer].contains(&Some(mv)) => {}
                Some(mv) => {
                    self.prefetch_after(mv);
                    return Some(mv);
                }
            },
            Stage::BadNoisy(index) => {
                let mv = self.frame().postponed.get(index).copied();
                picker.stage = if mv.is_some() { Stage::BadNoisy(index + 1) } else { Stage::Done };
                return mv;
            }
            Stage::Done => {}
        }
        None
    }

    /// A remembered move may come from another position.
    #[inline(always)]
    fn is_playable(&self, mv: Move) -> bool {
        self.prefetch_after(mv);
        self.target.run(
            #[inline(always)]
            || {
                let (from, to, mut found) = (Bitboard::of(mv.from()), Bitboard::of(mv.to()), false);
                self.position.generate(self.us(), Scope::between(from, to), &mut |legal| {
                    found |= legal == mv
                });
                found
            },
        )
    }

    #[inline(always)]
    fn is_wanted(&self, picker: &Picker, mv: Move) -> bool {
        picker.least_gain.is_none()
            || (self.position.board().is_noisy(mv) && self.is_good(picker, mv))
    }

    /// A capture with a good record may give up a little material and still be tried early.
    #[inline(always)]
    fn is_good(&self, picker: &Picker, mv: Move) -> bool {
        let gain = picker
            .least_gain
            .unwrap_or_else(|| -20 - self.history.noisy(self.position.board(), mv) / 64);
        !matches!(mv.promotion(), Some(Kind::KNIGHT | Kind::BISHOP | Kind::ROOK))
            && self.see_at_least(mv, gain)
    }

    #[inline(always)]
    pub(super) fn see_at_least(&self, mv: Move, gain: i32) -> bool {
        self.target.run(
            #[inline(always)]
            || self.position.see_at_least(mv, gain),
        )
    }

    /// The biggest victim comes first.
    #[inline(always)]
    fn generate_noisy(&mut self) {
        self.frame().postponed.clear();
        self.generate(Scope::NOISY, |worker, mv| {
            worker.prefetch_after(mv);
            let (board, worth) = (worker.position.board(), |kind| worker.position.value_of(kind));
            let gain = board.victim(mv).map_or(0, worth) + mv.promotion().map_or(0, worth);
            4 * gain + worker.history.noisy(board, mv) / 8
        });
    }

    #[inline(always)]
    fn generate_quiet(&mut self) {
        let (us, recent) = (self.us(), self.recent());
        self.generate(Scope::QUIET, |worker, mv| {
            worker.history.quiet(worker.position.board(), us, mv, recent) / 2
        });
    }

    #[inline(always)]
    fn generate(&mut self, scope: Scope, score: impl Fn(&Self, Move) -> i32) {
        let mut moves = std::mem::take(&mut self.frame().untried);
        moves.clear();
        self.position.generate(self.us(), scope, &mut |mv: Move| moves.push(i32::from(mv.bits())));
        for packed in &mut moves {
            let score = Move::from_bits(*packed as u16).map_or(0, |mv| score(self, mv));
            *packed |= score.clamp(i16::MIN.into(), i16::MAX.into()) << 16;
        }
        self.frame().untried = moves;
    }
}

/// Most lists are dropped after a move or two, so picking beats sorting.
#[inline(always)]
fn take_best(moves: &mut Vec<i32>) -> Option<Move> {
    // With the index in the low half, a plain maximum finds it without a branch.
    let indexed =
        moves.iter().enumerate().map(|(index, &packed)| (packed & !0xffff) | index as i32);
    let best = indexed.fold(i32::MIN, i32::max) as u16;
    if moves.is_empty() {
        None
    } else {
        Move::from_bits(moves.swap_remove(usize::from(best)) as u16)
    }
}
