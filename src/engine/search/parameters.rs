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

// Name = value, range, step. Margins are in evaluation units, exchanges count a pawn as 100,
// reductions are in 1024ths of a ply, and time is in thousandths.
tunables! {
    aspiration_window = 18, 5..=60, 3;

    reverse_futility_depth = 8, 4..=12, 1;
    reverse_futility_margin = 75, 30..=200, 8;
    razor_margin = 300, 100..=700, 30;
    razor_growth = 250, 80..=500, 25;
    null_move_reduction = 4, 2..=6, 1;
    null_move_surplus = 220, 80..=500, 20;
    probcut_margin = 230, 80..=500, 20;

    late_move_count = 3, 1..=8, 1;
    futility_margin = 130, 30..=350, 15;
    futility_growth = 100, 40..=250, 10;
    history_prune_margin = 3500, 1000..=9000, 400;
    quiet_exchange_margin = 25, 8..=80, 4;
    noisy_exchange_margin = 95, 30..=200, 10;
    quiescence_futility_margin = 160, 40..=400, 20;

    singular_depth = 6, 4..=10, 1;
    singular_margin = 20, 8..=64, 3;
    double_extension_margin = 22, 5..=80, 4;

    reduction_base = 900, 0..=2000, 100;
    reduction_growth = 430, 250..=700, 25;
    reduction_noisy = 1100, 0..=2500, 120;
    reduction_cut_node = 1200, 0..=2500, 120;
    reduction_not_improving = 700, 0..=2000, 100;
    reduction_principal = 1000, 0..=2500, 120;
    reduction_check = 900, 0..=2000, 100;
    reduction_table_capture = 700, 0..=2000, 100;
    reduction_history = 110, 30..=250, 12;
    deeper_margin = 50, 15..=150, 8;

    history_bonus = 170, 60..=400, 16;
    history_bonus_limit = 1700, 600..=3500, 150;

    time_share = 30, 15..=70, 3;
    time_increment_share = 750, 400..=1000, 40;
    time_hard_share = 220, 100..=500, 20;
}
