//! Testing a move generator by [`perft`](crate::perft): another engine's with an
//! [`EngineUnderTest`], which finds the position where it goes wrong, or a file's counts with a
//! [`Suite`].
//!
//! ```
//! use tabiya::Variant;
//! use tabiya::diagnose::{DiagnoseError, Difference, EngineUnderTest, RandomPositions};
//!
//! fn first_fault(command: &str) -> Result<Option<Difference>, DiagnoseError> {
//!     let mut engine = EngineUnderTest::new(command)?;
//!     let mut positions = RandomPositions::new(Variant::Chess, 1).take(1000);
//!     positions.find_map(|position| engine.compare(&position, 3).transpose()).transpose()
//! }
//!
//! let error = first_fault("no-such-engine").unwrap_err();
//! assert!(error.to_string().starts_with("no-such-engine cannot be started"));
//! ```

mod descent;
mod difference;
mod divide_line;
mod engine_under_test;
mod error;
mod perft_client;
mod random;
mod suite;
mod suite_reader;
mod test_position;

pub use difference::{Cause, Difference, ExplainedMove, MoveCount};
#[cfg(feature = "fuzzing")]
pub(crate) use divide_line::DivideLine;
pub use engine_under_test::EngineUnderTest;
pub use error::DiagnoseError;
pub use random::RandomPositions;
pub use suite::{BadLine, Suite, SuiteFailure, SuiteResult};
pub use test_position::TestPosition;
