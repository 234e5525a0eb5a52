//! A chess clock.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::time_control::TimeControl;
use crate::rules::board::Color;

/// Both sides' time. A [`Game`](crate::Game) presses it after each move.
///
/// ```
/// use std::time::Duration;
/// use tabiya::{Clock, Color, Game};
///
/// let mut game = Game::new();
/// game.set_clock(Clock::with_time_source("40/60+1".parse()?, || Duration::ZERO));
/// game.start_clock();
/// game.play("e2e4")?;
/// let clock = game.clock().unwrap();
/// assert_eq!(clock.remaining(Color::White), Duration::from_secs(61));
/// assert_eq!((clock.running(), clock.moves_to_go(Color::White)), (Some(Color::Black), Some(39)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Clock {
    /// Each side's control. They differ only at time odds, where a side may have none.
    controls: [Option<TimeControl>; 2],
    /// How far a side may overstep its time.
    margin: Duration,
    dials: [Dial; 2],
    /// Whose time runs, and since when.
    running: Option<(Color, Duration)>,
    now: Arc<dyn Fn() -> Duration + Send + Sync>,
}

/// One side's half of the clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dial {
    remaining: Duration,
    moves: u32,
}

impl Dial {
    fn new(control: TimeControl) -> Self {
        Self { remaining: control.starting_time(), moves: 0 }
    }
}

impl Clock {
    /// A stopped clock that reads real time.
    pub fn new(control: TimeControl) -> Self {
        let origin = Instant::now();
        Self::with_time_source(control, move || origin.elapsed())
    }

    /// A stopped clock that asks `now` for the time since any fixed moment.
    pub fn with_time_source(
        control: TimeControl,
        now: impl Fn() -> Duration + Send + Sync + 'static,
    ) -> Self {
        let dial = Dial::new(control);
        let (controls, margin) = ([Some(control); 2], Duration::ZERO);
        Self { controls, margin, dials: [dial; 2], running: None, now: Arc::new(now) }
    }

    /// A clock with a control for White and one for Black, unless neither is timed.
    #[cfg(feature = "cli")]
    pub(crate) fn with_odds(controls: [Option<TimeControl>; 2], margin: Duration) -> Option<Self> {
        let control = controls[0].or(controls[1])?;
        let dials = controls.map(|own| Dial::new(own.unwrap_or(control)));
        Some(Self { controls, margin, dials, ..Self::new(control) })
    }

    /// A side's time control, if it is timed.
    pub(crate) fn control_of(&self, color: Color) -> Option<TimeControl> {
        self.controls[color.index()]
    }

    /// The time until a timed side loses: what remains to it, and the margin.
    pub(crate) fn until_flag_fall(&self, color: Color) -> Option<Duration> {
        let allowed = self.dials[color.index()].remaining.saturating_add(self.margin);
        self.control_of(color).map(|_| allowed.saturating_sub(self.used(color)))
    }

    /// The time that a side has spent on the current move.
    fn used(&self, color: Color) -> Duration {
        let running =
            self.running.filter(|&(side, _)| side == color && self.control_of(side).is_some());
        running.map_or(Duration::ZERO, |(_, since)| (self.now)().saturating_sub(since))
    }

    /// White's time control, or Black's if White has none.
    pub fn control(&self) -> TimeControl {
        self.controls[0].or(self.controls[1]).expect("a clock times some side")
    }

    /// A side's time at this moment. At zero its flag has fallen.
    pub fn remaining(&self, color: Color) -> Duration {
        self.dials[color.index()].remaining.saturating_sub(self.used(color))
    }

    /// The moves left in a side's period, counting the next one.
    pub fn moves_to_go(&self, color: Color) -> Option<u32> {
        self.control_of(color)?
            .moves_per_period()
            .map(|period| period - self.dials[color.index()].moves % period)
    }

    /// The side whose time is running.
    pub fn running(&self) -> Option<Color> {
        self.running.map(|(side, _)| side)
    }

    /// Sets a side's time as of now, to resume a stored game.
    #[cfg(feature = "cli")]
    pub(crate) fn set_remaining(&mut self, color: Color, remaining: Duration) {
        self.dials[color.index()].remaining = remaining;
        if self.running() == Some(color) {
            self.running = Some((color, (self.now)()));
        }
    }

    /// Charges whoever was running, and then runs `side`, if any.
    pub(super) fn run(&mut self, side: Option<Color>) {
        if let Some(color) = self.running() {
            self.dials[color.index()].remaining = self.remaining(color);
        }
        self.running = side.map(|color| (color, (self.now)()));
    }

    /// Ends `mover`'s turn, and returns the dials from before it for `take_back`.
    pub(super) fn press(&mut self, mover: Color) -> [Dial; 2] {
        let before = self.dials;
        self.run(self.running.map(|_| !mover));
        let Some(control) = self.control_of(mover) else { return before };
        let bonus =
            if self.moves_to_go(mover) == Some(1) { control.base() } else { Duration::ZERO };
        let dial = &mut self.dials[mover.index()];
        dial.remaining = dial.remaining.saturating_add(bonus + control.increment());
        dial.moves += 1;
        before
    }

    pub(super) fn take_back(&mut self, mover: Color, dials: Option<[Dial; 2]>) {
        self.run(self.running.map(|_| mover));
        self.dials = dials.unwrap_or(self.dials);
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clock").field("dials", &self.dials).field("running", &self.running).finish()
    }
}
