//! A Web Worker, with one thread. `assets/wasm/tabiya.js` provides the imports.

#![allow(unsafe_code)]

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

// SAFETY: the script defines each with this signature, and only `read`, `write` and `random` touch
// memory, within the range that they are given.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// Lets the script pass on messages. If `blocks`, it returns only after one.
    safe fn pause(blocks: bool);
    fn read(start: *mut u8, length: usize);
    fn write(start: *const u8, length: usize);
    fn random(start: *mut u8, length: usize);
}

#[derive(Clone, Copy)]
pub(crate) struct Instant(f64);

impl Instant {
    pub fn now() -> Self {
        Self(milliseconds())
    }

    pub fn elapsed(&self) -> Duration {
        Duration::from_micros((1000.0 * (milliseconds() - self.0)) as u64)
    }
}

struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the range is that of `bytes`.
        unsafe { write(bytes.as_ptr(), bytes.len()) };
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn stdout() -> impl Write {
    Stdout
}

/// The bytes of the message that the script is passing on.
pub(crate) fn message(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the range is that of `bytes`.
    unsafe { read(bytes.as_mut_ptr(), length) };
    bytes
}

/// Long work calls this often, with no lock held, so that `stop` is heard.
pub(crate) fn poll_input() {
    pause(false);
}

pub(crate) fn wait_while<'a, T>(
    _: &Condvar,
    mutex: &'a Mutex<T>,
    mut guard: MutexGuard<'a, T>,
    mut condition: impl FnMut(&mut T) -> bool,
) -> MutexGuard<'a, T> {
    while condition(&mut guard) {
        drop(guard);
        pause(true);
        guard = mutex.lock().unwrap_or_else(PoisonError::into_inner);
    }
    guard
}

/// The `custom` backend of the getrandom crate, which passes a range that it may have written.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    start: *mut u8,
    length: usize,
) -> Result<(), getrandom::Error> {
    // SAFETY: the caller vouches for the range.
    unsafe { random(start, length) };
    Ok(())
}
