//! The search's constants. With the `tune` feature each becomes a UCI option.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering};

/// A constant that a tuner may change.
#[cfg(feature = "tune")]
pub(crate) struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    pub step: i32,
    value: AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    pub fn set(&self, value: i32) {
        self.value.store(value, Ordering::Relaxed);
    }
}

/// OpenBench's SPSA line: name, type, value, least, most, final step and final rate.
#[cfg(feature = "tune")]
impl std::fmt::Display for Tunable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { name, default, range, step, .. } = self;
        write!(f, "{name}, int, {default}, {}, {}, {step}, 0.002", range.start(), range.end())
    }
}

macro_rules! tunables {
    ($($name:ident = $value:literal, $range:expr, $step:literal;)*) => {
        #[cfg(feature = "tune")]
        #[allow(non_camel_case_types)]
        enum Index { $($name),* }

        #[cfg(feature = "tune")]
        pub(crate) static TUNABLES: [Tunable; [$($value),*].len()] = [$(
            Tunable { name: stringify!($name), default: $value, range: $range, step: $step, value: AtomicI32::new($value) }
        ),*];

        $(
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return TUNABLES[Index::$name as usize].value.load(Ordering::Relaxed);
                #[cfg(not(feature = "tune"))]
                $value
            }
        )*
    };
}

/// A term of a margin or a reduction that counts only under a condition.
#[inline(always)]
pub(super) fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}

// Name = value, range, SPSA step. Margins are in evaluation units, SEE counts a pawn as 100,
// reductions are in 1024ths of a ply, shares of a bonus in 1024ths, counts of moves in 16ths, and
// time in thousandths.
tunables! {
    aspiration_window = 15, 5..=60, 4;

    reverse_futility_depth = 8, 4..=12, 1;
    reverse_futility_margin = 63, 30..=200, 20;
    reverse_futility_growth = 64, 0..=200, 60;
    reverse_futility_worsening = 9, 0..=60, 22;
    razor_margin = 210, 100..=700, 80;
    razor_growth = 265, 80..=500, 60;
    null_move_margin = 126, 0..=400, 60;
    null_move_margin_slope = 10, 0..=40, 5;
    null_move_tt_pv = 45, 0..=250, 100;
    null_move_base = 5144, 2048..=8192, 1000;
    null_move_growth = 373, 150..=600, 140;
    null_move_surplus = 207, 80..=500, 60;
    probcut_margin = 284, 80..=500, 50;
    tt_probcut_margin = 431, 150..=700, 80;

    late_move_base = 50, 16..=128, 20;
    late_move_growth = 7, 2..=24, 3;
    late_move_base_improving = 87, 16..=200, 35;
    late_move_growth_improving = 13, 4..=32, 5;
    late_move_history = 29, 0..=80, 30;
    futility_margin = 63, 30..=350, 40;
    futility_growth = 85, 40..=250, 30;
    futility_complexity = 493, 0..=1536, 250;
    futility_history = 5, 0..=20, 3;
    capture_futility_margin = 194, 0..=400, 50;
    capture_futility_growth = 140, 40..=300, 30;
    bad_noisy_futility_margin = 73, 40..=250, 30;
    history_pruning_margin = 4407, 1000..=9000, 1100;
    see_quiet_margin = 31, 5..=60, 5;
    see_quiet_history = 33, 0..=150, 60;
    see_check_margin = 76, 0..=250, 100;
    see_noisy_margin = 129, 30..=200, 30;
    see_history = 12, 0..=64, 10;
    good_capture_margin = 60, 0..=200, 60;
    quiescence_futility_margin = 317, 40..=400, 50;
    quiescence_see_margin = 51, 0..=150, 25;
    quiescence_check_lead = 500, 0..=1200, 150;

    singular_depth = 6, 4..=10, 1;
    singular_margin = 14, 6..=64, 3;
    shallow_singular_margin = 40, 0..=150, 25;
    double_extension_margin = 13, 4..=80, 4;
    triple_extension_margin = 62, 30..=250, 20;
    extension_limit = 16, 4..=64, 2;
    shuffle_limit = 16, 6..=100, 2;

    lmr_base = 1191, 0..=2000, 250;
    lmr_growth = 420, 250..=700, 60;
    lmr_history = 105, 30..=250, 30;
    lmr_noisy = 1845, 0..=2500, 400;
    lmr_cut_node = 1808, 0..=3500, 400;
    lmr_no_tt_move = 793, 0..=2500, 400;
    lmr_not_improving = 1020, 0..=2000, 400;
    lmr_tt_capture = 1010, 0..=2000, 400;
    lmr_cutoffs = 940, 0..=2500, 400;
    lmr_alpha_raise = 741, 0..=2000, 300;
    lmr_pv = 699, 0..=2000, 400;
    lmr_tt_pv = 1030, 0..=2500, 400;
    lmr_well_known = 321, 0..=1000, 400;
    lmr_tt_depth = 1067, 0..=2500, 400;
    lmr_deficit = 34, 0..=150, 60;
    lmr_sparseness = 39, 0..=120, 50;
    lmr_killer = 652, 0..=2000, 600;
    lmr_contact = 311, 0..=1200, 500;
    lmr_check = 1209, 0..=2000, 400;
    lmr_forces_capture = 3072, 0..=6000, 600;
    lmr_replies = 90, 0..=160, 20;
    lmr_forced_replies = 40, 0..=160, 15;
    lmr_complexity = 129, 0..=240, 40;
    deeper_margin = 66, 15..=150, 20;
    shallower_margin = 11, 0..=40, 10;
    hindsight_margin = 98, 0..=300, 50;

    quiet_check_bonus = 9120, 0..=20000, 3000;
    history_bonus_slope = 343, 60..=600, 90;
    history_bonus_limit = 2347, 600..=4500, 500;
    history_penalty_slope = 509, 60..=700, 90;
    history_penalty_limit = 1541, 600..=3500, 400;
    history_penalty_decay = 91, 0..=250, 40;
    late_cutoff_bonus = 35, 0..=200, 90;
    capture_bonus_share = 692, 200..=1500, 300;
    tt_move_share = 413, 0..=1200, 250;
    countermove_share = 855, 200..=1600, 400;
    re_search_share = 293, 0..=1200, 250;
    butterfly_share = 1324, 500..=2500, 500;
    continuation_share = 1001, 400..=1600, 400;
    refuted_move_penalty = 766, 0..=2500, 400;
    evaluation_history_slope = 14, 0..=25, 4;
    evaluation_history_offset = 299, -400..=800, 150;
    correction_rate = 39, 16..=96, 16;
    correction_pawn_weight = 11, 4..=32, 5;
    correction_follow_up_weight = 23, 4..=48, 10;
    correction_divisor = 209, 60..=400, 40;
    stagnation_plies = 10, 4..=40, 2;
    stagnation_slope = 16, 0..=40, 3;
    stagnation_limit = 400, 0..=800, 50;

    time_late_share = 60, 25..=100, 6;
    time_increment_share = 750, 400..=1000, 40;
    time_hard_share = 600, 100..=750, 40;
}
