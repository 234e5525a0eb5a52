//! Picks the instruction set when the program starts, so that one binary is fast everywhere.
//!
//! Vector code is generic over a `Simd` token and compiled once for each level. Large scalar code
//! is generic over a [`Target`], of which there are only two. A function keeps its caller's level
//! only if it is `#[inline(always)]` or `#[simd]`.

use std::sync::OnceLock;

use fearless_simd::Level;

/// The environment variable that forces a level.
const OVERRIDE: &str = "TABIYA_CPU";

/// The level that hot code runs at.
#[inline]
pub(crate) fn level() -> Level {
    chosen().1
}

/// The name of [`level`].
pub(crate) fn level_name() -> &'static str {
    chosen().0
}

/// Every level that this CPU can run, fastest first.
pub(crate) fn available() -> Vec<(&'static str, Level)> {
    let mut levels = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let best = Level::new();
        levels.extend(best.as_avx512().map(|token| ("avx512", Level::Avx512(token))));
        levels.extend(best.as_avx2().map(|token| ("avx2", Level::Avx2(token))));
        levels.extend(best.as_sse4_2().map(|token| ("sse4.2", Level::Sse4_2(token))));
    }
    #[cfg(target_arch = "aarch64")]
    levels.extend(Level::new().as_neon().map(|token| ("neon", Level::Neon(token))));
    levels.push((
        if cfg!(target_feature = "simd128") { "simd128" } else { "baseline" },
        Level::baseline(),
    ));
    levels
}

/// The level that the environment asks for, or else the fastest.
pub(crate) fn requested() -> Result<(&'static str, Level), String> {
    let levels = available();
    let Some(wanted) = std::env::var_os(OVERRIDE).filter(|name| !name.is_empty()) else {
        return Ok(levels[0]);
    };
    levels.iter().copied().find(|(name, _)| wanted.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = levels.iter().map(|(name, _)| *name).collect();
        format!("{OVERRIDE} is {wanted:?}, but this CPU offers {}", names.join(", "))
    })
}

#[inline]
fn chosen() -> (&'static str, Level) {
    static CHOSEN: OnceLock<(&str, Level)> = OnceLock::new();
    *CHOSEN.get_or_init(|| {
        requested().unwrap_or_else(|problem| {
            log::warn!("{problem}");
            available()[0]
        })
    })
}

/// What scalar code is compiled for. It gains from POPCNT and BMI2, which come with AVX2, and from
/// nothing later, so further copies would only lengthen the build.
pub(crate) trait Target: Copy {
    /// Calls `work`, compiled for this target if it is `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// The instructions that every CPU of this architecture has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Target for Baseline {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
impl Target for fearless_simd::Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        fearless_simd::Simd::vectorize(self, work)
    }
}

/// Evaluates an expression with the best [`Target`] that [`level`] allows.
macro_rules! with_target {
    ($target:ident => $body:expr) => {
        match $crate::support::cpu::level() {
            #[cfg(target_arch = "x86_64")]
            level if let Some($target) = level.as_avx2() => $body,
            _ => {
                let $target = $crate::support::cpu::Baseline;
                $body
            }
        }
    };
}
pub(crate) use with_target;

/// Asks for the cache line that holds `value`, which will be read soon.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = Level::baseline().as_sse2() {
        prefetch_line(sse2, std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    #[allow(unsafe_code)]
    // SAFETY: this instruction is only a hint. It changes no register or memory, and cannot fault.
    unsafe {
        let address = std::ptr::from_ref(value);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_line(sse2: Sse2, address: *const i8) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address);
    }
);
