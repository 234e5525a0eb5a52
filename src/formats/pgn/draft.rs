//! A game that is being read: its limits, and its first fault.

use super::error::Fault;

/// After its first fault, the rest is only skipped.
pub(super) struct Draft<T> {
    pub content: Result<T, Box<Fault>>,
    /// The offset in the source beyond which it is too large.
    pub deadline: u64,
    /// Nobody wants the rest, so only its end is looked for.
    pub is_passed_over: bool,
}

impl<T> Draft<T> {
    pub fn new(content: Result<T, Box<Fault>>, deadline: u64) -> Self {
        Self { content, deadline, is_passed_over: false }
    }

    #[inline]
    pub fn update(&mut self, line: u64, change: impl FnOnce(&mut T) -> Result<(), Box<Fault>>) {
        if !self.is_passed_over
            && let Ok(content) = &mut self.content
            && let Err(mut fault) = change(content)
        {
            fault.line = line;
            self.content = Err(fault);
        }
    }

    pub fn fail(&mut self, line: u64, cause: &str) {
        if self.content.is_ok() {
            self.content = Err(Fault { line, ..Fault::new(cause) }.into());
        }
    }

    #[inline]
    pub fn check_size(&mut self, line: u64, offset: u64) {
        if offset > self.deadline {
            self.fail(line, "the game is larger than the limit of 16 MiB");
        }
    }
}

/// How many more of something a game may have. Together these keep its memory under 100 MB.
pub(super) struct Allowance {
    left: u32,
    what: &'static str,
}

impl Allowance {
    pub const TAGS: Self = Self { left: 1000, what: "1,000 tags" };
    pub const NOTES: Self = Self { left: 100_000, what: "100,000 comments and glyphs" };
    pub const PLIES: Self = Self { left: 250_000, what: "250,000 plies" };
    pub const VARIATIONS: Self = Self { left: 50_000, what: "50,000 variations" };

    #[inline]
    pub fn spend(&mut self) -> Result<(), Box<Fault>> {
        let exceeded = || Fault::new(format!("the game has more than the limit of {}", self.what));
        self.left = self.left.checked_sub(1).ok_or_else(exceeded)?;
        Ok(())
    }
}
