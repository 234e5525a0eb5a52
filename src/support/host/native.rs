//! An operating system, with threads.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
pub(crate) use std::time::Instant;

pub(crate) fn stdout() -> impl Write {
    io::stdout().lock()
}

/// Long work calls this often, with no lock held. Here another thread reads the input.
#[inline(always)]
pub(crate) fn poll_input() {}

pub(crate) fn wait_while<'a, T>(
    changed: &Condvar,
    _: &'a Mutex<T>,
    guard: MutexGuard<'a, T>,
    condition: impl FnMut(&mut T) -> bool,
) -> MutexGuard<'a, T> {
    changed.wait_while(guard, condition).unwrap_or_else(PoisonError::into_inner)
}
