//! The limit on what an archive unpacks to. A few bytes may stand for gigabytes.

use std::cell::Cell;
use std::io::{self, Read};

/// The bytes that all the layers of an archive may give together.
pub(super) struct Budget {
    limit: u64,
    spent: Cell<u64>,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, spent: Cell::new(0) }
    }

    /// Fails unless this many bytes are left.
    pub fn check(&self, bytes: u64) -> io::Result<()> {
        if bytes <= self.limit.saturating_sub(self.spent.get()) {
            return Ok(());
        }
        let cause =
            format!("the archive unpacks to more than the limit of {} MiB", self.limit >> 20);
        Err(io::Error::new(io::ErrorKind::FileTooLarge, cause))
    }

    pub fn meter<'a>(&'a self, source: impl Read + 'a) -> impl Read + 'a {
        Metered { source, budget: self }
    }
}

struct Metered<'a, R> {
    source: R,
    budget: &'a Budget,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.budget.check(length as u64)?;
        self.budget.spent.update(|spent| spent + length as u64);
        Ok(length)
    }
}
