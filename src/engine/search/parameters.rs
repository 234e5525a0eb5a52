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

// Name = value, range, SPSA step. Margins are in evaluation units, SEE counts a pawn as 100,
// reductions are in 1024ths of a ply, and time is in thousandths.
tunables! {
    aspiration_window = 22, 5..=60, 4;

    reverse_futility_depth = 8, 4..=12, 1;
    reverse_futility_margin = 57, 30..=200, 20;
    razor_margin = 232, 100..=700, 80;
    razor_growth = 252, 80..=500, 60;
    null_move_margin = 114, 0..=400, 60;
    null_move_margin_slope = 16, 0..=40, 5;
    null_move_reduction = 5, 2..=8, 1;
    null_move_surplus = 187, 80..=500, 60;
    probcut_margin = 229, 80..=500, 50;
    tt_probcut_margin = 314, 150..=700, 80;

    late_move_count = 4, 1..=8, 1;
    futility_margin = 55, 30..=350, 40;
    futility_growth = 95, 40..=250, 30;
    futility_complexity = 624, 0..=1536, 250;
    futility_history = 5, 0..=20, 3;
    capture_futility_margin = 150, 0..=400, 50;
    capture_futility_growth = 120, 40..=300, 30;
    bad_noisy_futility_margin = 70, 40..=250, 30;
    history_pruning_margin = 3948, 1000..=9000, 1100;
    see_quiet_margin = 26, 5..=60, 5;
    see_noisy_margin = 107, 30..=200, 30;
    see_history = 10, 0..=64, 10;
    quiescence_futility_margin = 204, 40..=400, 50;
    quiescence_see_margin = 19, 0..=150, 25;
    quiescence_check_lead = 500, 0..=1200, 150;

    singular_depth = 6, 4..=10, 1;
    singular_margin = 12, 6..=64, 3;
    double_extension_margin = 12, 4..=80, 4;
    triple_extension_margin = 92, 30..=250, 20;
    extension_limit = 16, 4..=64, 2;
    shuffle_limit = 16, 6..=100, 2;

    lmr_base = 1020, 0..=2000, 250;
    lmr_growth = 417, 250..=700, 60;
    lmr_history = 110, 30..=250, 30;
    lmr_noisy = 1848, 0..=2500, 400;
    lmr_cut_node = 1930, 0..=3500, 400;
    lmr_no_tt_move = 781, 0..=2500, 400;
    lmr_not_improving = 858, 0..=2000, 400;
    lmr_tt_capture = 1101, 0..=2000, 400;
    lmr_cutoffs = 778, 0..=2500, 400;
    lmr_alpha_raise = 958, 0..=2000, 300;
    lmr_pv = 700, 0..=2000, 400;
    lmr_tt_pv = 1328, 0..=2500, 400;
    lmr_tt_depth = 939, 0..=2000, 400;
    lmr_check = 1046, 0..=2000, 400;
    lmr_forces_capture = 3072, 0..=6000, 600;
    lmr_replies = 90, 0..=160, 20;
    lmr_forced_replies = 40, 0..=160, 15;
    lmr_complexity = 114, 0..=240, 40;
    deeper_margin = 65, 15..=150, 20;
    hindsight_margin = 131, 0..=300, 50;

    quiet_check_bonus = 10444, 0..=20000, 3000;
    history_bonus_slope = 356, 60..=600, 90;
    history_bonus_limit = 2289, 600..=4500, 500;
    history_penalty_slope = 444, 60..=700, 90;
    history_penalty_limit = 1692, 600..=3500, 400;
    history_penalty_decay = 79, 0..=250, 40;
    refuted_move_penalty = 900, 0..=2500, 400;
    evaluation_history_slope = 14, 0..=25, 4;
    evaluation_history_offset = 337, -400..=800, 150;
    correction_divisor = 240, 60..=400, 40;
    stagnation_plies = 10, 4..=40, 2;
    stagnation_slope = 16, 0..=40, 3;
    stagnation_limit = 400, 0..=800, 50;

    time_late_share = 60, 25..=100, 6;
    time_increment_share = 750, 400..=1000, 40;
    time_hard_share = 600, 100..=750, 40;
}
