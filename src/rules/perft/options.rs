//! What a count may use, and why it may fail.

/// The deepest count that is accepted. It keeps the recursion within any thread's stack.
///
/// ```
/// use tabiya::{AnyPosition, perft};
///
/// let count = perft::count(&AnyPosition::default(), perft::MAX_DEPTH + 1, &Default::default());
/// assert_eq!(count, Err(perft::PerftError::TooDeep));
/// ```
pub const MAX_DEPTH: u32 = 64;

/// What a count may use. The default is one thread and no hash table.
///
/// ```
/// use tabiya::{AnyPosition, perft};
///
/// let mut options = perft::Options::default();
/// options.threads = 2;
/// options.hash_megabytes = 16;
/// assert_eq!(perft::count(&AnyPosition::default(), 5, &options), Ok(4_865_609));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The most threads to count on, the caller's included.
    pub threads: usize,
    /// The most memory for remembering the counts of transpositions. With 0, each is counted anew.
    pub hash_megabytes: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: 1, hash_megabytes: 0 }
    }
}

/// Why there is no count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PerftError {
    /// The depth is over [`MAX_DEPTH`].
    #[error("the depth of a perft is at most {MAX_DEPTH}")]
    TooDeep,
    /// The machine refused a hash table of so many megabytes.
    #[error("there is not enough memory for a hash table of {0} MB")]
    NoMemory(usize),
}
