//! A game that is being read, and its first fault.

use super::error::Fault;

/// After its first fault, the rest is only skipped.
pub(super) struct Draft<T> {
    pub content: Result<T, Box<Fault>>,
    /// The offset in the source beyond which it is too large.
    pub deadline: u64,
}

impl<T> Draft<T> {
    #[inline]
    pub fn update(&mut self, line: u64, change: impl FnOnce(&mut T) -> Result<(), Box<Fault>>) {
        if let Ok(content) = &mut self.content
            && let Err(mut fault) = change(content)
        {
            fault.line = line;
            self.content = Err(fault);
        }
    }

    pub fn fail(&mut self, line: u64, cause: &str) {
        self.update(line, |_| Err(Fault::new(cause).into()));
    }

    #[inline]
    pub fn check_size(&mut self, line: u64, offset: u64) {
        if offset > self.deadline {
            self.fail(line, "the game is larger than the limit of 16 MiB");
        }
    }
}
