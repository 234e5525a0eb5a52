//! The limits on what one game holds.

use super::error::Fault;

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
