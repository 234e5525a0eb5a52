//! A Web Worker, with one thread. `assets/wasm/tabiya.js` provides the imports.

#![allow(unsafe_code)]

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

// SAFETY: the script defines each with this signature, and each touches memory only
// within the range that it is given.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// Lets the script pass on messages. If `blocks`, it returns only after one.
    safe fn pause(blocks: bool);
    fn read(start: *mut u8, length: usize);
    fn write(start: *const u8, length: usize);
    /// Readies a file for `read`, and returns its length. After a failure, which it reports, that is 0.
    fn fetch(name: *const u8, length: usize) -> usize;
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

/// What `parse` makes of a file that comes with the script. The client is told of a failure.
pub(crate) fn load<T>(name: &str, parse: impl FnOnce(&[u8]) -> Result<T, String>) -> Option<T> {
    // SAFETY: the range is that of `name`.
    let length = Some(unsafe { fetch(name.as_ptr(), name.len()) }).filter(|&length| length > 0)?;
    let tell = |why: &String| {
        _ = Stdout.write(format!("info string cannot load {name}: {why}\n").as_bytes());
    };
    parse(&message(length)).inspect_err(tell).ok()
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
