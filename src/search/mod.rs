//! The search. It reports typed events and never prints.

mod limits;
mod report;
mod signals;

pub use limits::Limits;
pub(crate) use limits::TimeLeft;
pub use report::{Report, Score};
pub use signals::Cancel;
