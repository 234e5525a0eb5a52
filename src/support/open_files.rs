//! How many files and sockets this process may hold. Shells often set 256 or 1,024.

/// Some programs close every possible descriptor as they start, and children inherit the limit.
const WANTED: u64 = 16_384;

/// Raises the limit as far as the system allows, and returns it.
pub(crate) fn raise_limit() -> u64 {
    rlimit::increase_nofile_limit(WANTED).unwrap_or_else(|error| {
        log::warn!("the limit on open files cannot be raised: {error}");
        0
    })
}
