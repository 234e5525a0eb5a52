//! How much time each side gets.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use crate::support::text::excerpt;

/// No time in a control exceeds this, so that sums of them cannot overflow.
const LONGEST: Duration = Duration::from_secs(366 * 24 * 60 * 60);

/// A time control, written `[MOVES/]BASE[+INCREMENT]` in seconds or `minutes:seconds`.
/// With no base, as in `0+1`, each side starts with one increment.
///
/// ```
/// use std::time::Duration;
/// use tabiya::TimeControl;
///
/// let control: TimeControl = "40/1:30+0.5".parse()?;
/// assert_eq!(control.base(), Duration::from_secs(90));
/// assert_eq!(control.increment(), Duration::from_millis(500));
/// assert_eq!(control.moves_per_period(), Some(40));
/// assert_eq!(control.to_string(), "40/90+0.5");
/// # Ok::<(), tabiya::ParseTimeControlError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    base: Duration,
    increment: Duration,
    moves: Option<NonZeroU32>,
}

/// The text is not a time control.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{0}' is not a time control; write seconds as in 300, 2+0.02, 5:00+3 or 40/60")]
pub struct ParseTimeControlError(String);

impl TimeControl {
    /// The time at the start of the game, and added at the start of each later period.
    pub fn base(self) -> Duration {
        self.base
    }

    /// The time added after each move.
    pub fn increment(self) -> Duration {
        self.increment
    }

    /// The moves in a period, unless the whole game is one.
    pub fn moves_per_period(self) -> Option<u32> {
        self.moves.map(NonZeroU32::get)
    }

    /// What a clock shows before the first move.
    pub(super) fn starting_time(self) -> Duration {
        if self.base.is_zero() { self.increment } else { self.base }
    }

    fn parse(text: &str) -> Option<Self> {
        let (moves, times) = match text.split_once('/') {
            Some((moves, times)) => (Some(moves.trim().parse().ok()?), times),
            None => (None, text),
        };
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let control = Self { base: parse_time(base)?, increment: parse_time(increment)?, moves };
        Some(control).filter(|control| !control.starting_time().is_zero())
    }
}

fn parse_time(text: &str) -> Option<Duration> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let minutes = Duration::from_secs(60 * u64::from(minutes.trim().parse::<u32>().ok()?));
    let seconds = Duration::try_from_secs_f64(seconds.trim().parse().ok()?).ok()?;
    minutes.checked_add(seconds).filter(|&time| time <= LONGEST)
}

impl FromStr for TimeControl {
    type Err = ParseTimeControlError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text).ok_or_else(|| ParseTimeControlError(excerpt(text)))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Whole nanoseconds divide to the shortest decimal; a sum of two floats may not.
        let seconds = |time: Duration| time.as_nanos() as f64 / 1e9;
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}
