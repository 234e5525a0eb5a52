//! Finds where a game went wrong, and says why.
//!
//! ```
//! use tabiya::review::{Judgement, Review};
//! use tabiya::{Cancel, Color, Searcher, pgn::Record};
//!
//! let mut record: Record = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0".parse()?;
//! let review = Review::of(&record, &mut Searcher::new(), &Cancel::new()).unwrap();
//!
//! let fault = review.moves()[5].fault.as_ref().unwrap();
//! assert_eq!(fault.judgement, Judgement::Blunder);
//! assert_eq!(fault.reason, "Nf6 allows mate with Qxf7#.");
//! assert!(review.tally(Color::White).accuracy() > review.tally(Color::Black).accuracy());
//!
//! review.annotate(&mut record);
//! assert!(record.to_string().contains("Nf6 $4"));
//! # Ok::<(), tabiya::pgn::ReadError>(())
//! ```

#[cfg(feature = "cli")]
pub(crate) mod analyst;
mod annotate;
mod game;
mod judgement;
mod material;
#[cfg(feature = "cli")]
pub(crate) mod problem;
mod pv;
mod reason;
mod schedule;
mod tactic;

#[cfg(feature = "cli")]
pub(crate) use annotate::faults_by_others;
#[cfg(feature = "serve")]
pub(crate) use annotate::{EVALS_TAG, Marks, mark};
pub use game::{Fault, Review, ReviewedMove};
#[cfg(feature = "cli")]
pub(crate) use judgement::winning_chances;
pub use judgement::{Judgement, Tally};
#[cfg(feature = "cli")]
pub(crate) use pv::score_json;
#[cfg(feature = "cli")]
pub(crate) use pv::{MultiPv, Pv};
#[cfg(feature = "cli")]
pub(crate) use schedule::Effort;
#[cfg(feature = "serve")]
pub(crate) use schedule::Progress;
pub use tactic::Tactic;
